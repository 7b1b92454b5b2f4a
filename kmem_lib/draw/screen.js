// The browser's half of view/session.py, in a notebook or on a page. It paints, and passes events on.
import { Painter } from "./paint.js";

/**
 * @typedef {[control: string, index: number, label: string, x: number, y: number]} Handle
 * @typedef {{
 *   backdrop: import("./paint.js").Backdrop,
 *   frame: import("./paint.js").Layer & {alt: string, handles: Handle[]},
 *   download: {name: string, dpi: number, backdrop: State["backdrop"], frame: import("./paint.js").Layer},
 *   playing: boolean, error: string, notice: string, asleep: string, again: string[],
 *   narrow: boolean, dark: boolean, drag: (string | number)[], tick: number,
 * }} State
 * @typedef {{
 *   get: <K extends keyof State>(name: K) => State[K],
 *   set: <K extends keyof State>(name: K, value: State[K]) => void,
 *   save_changes: () => void, on: (event: `change:${string}`, then: () => void) => void,
 * }} Model The part of a widget's model that a screen needs.
 */

const PHONE = 560; // pixels: any narrower, and the panels are stacked
const PACE = 450; // milliseconds a step
const RUN = 50; // milliseconds: frames that come closer together than this are a run, as in a drag
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {<K extends keyof State>(model: Model, name: K, value: State[K]) => void} */
function tell(model, name, value) {
  model.set(name, value);
  model.save_changes();
}

/** What kind of screen an element is on. It is dark if its text is light. @param {Element} el */
export function styleOf(el) {
  const [red, green, blue] = getComputedStyle(el).color.match(/[\d.]+/g) ?? [];
  return { narrow: el.clientWidth < PHONE, dark: Number(red) + Number(green) + Number(blue) > 384 };
}

/** Ask for a picture that suits this element. @param {Model} model @param {Element} el */
export function tellStyle(model, el) {
  const { narrow, dark } = styleOf(el);
  model.set("dark", dark);
  tell(model, "narrow", el.classList.toggle("kmem-narrow", narrow));
}

/**
 * Fill an element with a model's picture, and keep it so. Returns a function that stops.
 * @param {Model} model @param {HTMLElement} el @param {() => void} [measured] After each layout.
 */
export function showScreen(model, el, measured) {
  el.classList.add("kmem-screen");
  el.innerHTML = `<div class="kmem-picture"><canvas role="img"></canvas></div>
    <p class="kmem-again" role="status"><span></span><code></code></p>
    <p class="kmem-error" role="alert"></p><p class="kmem-notice" role="status"></p>
    <p class="kmem-asleep" role="alert"></p>`;
  const [stage, again, ...lines] = /** @type {HTMLElement[]} */ ([...el.children]);
  const canvas = /** @type {HTMLCanvasElement} */ (stage.firstChild);
  const [painter, placeHandles] = [new Painter(canvas), handlesOn(stage, model)];
  /** @type {[State["backdrop"], number] | []} */
  let prepared = [];
  let [pixels, clock, style, painted, booked] = [0, 0, "", -Infinity, 0];

  function paint() {
    const [backdrop, frame] = [model.get("backdrop"), model.get("frame")];
    if (backdrop !== prepared[0] || pixels !== prepared[1]) {
      stage.style.setProperty("--aspect", String(backdrop.size[0] / backdrop.size[1]));
      stage.style.setProperty("--widest", `${(backdrop.size[0] * 100) / 72}px`);
      if (!pixels) return; // it is not on the page yet
      painter.prepare(backdrop, pixels);
      prepared = [backdrop, pixels];
    }
    painter.paint(frame);
    placeHandles(frame.handles);
    canvas.setAttribute("aria-label", frame.alt);
    painted = performance.now();
  }

  /**
   * A run is painted once for each refresh of the screen. The next move is then sent first, so
   * Python works on it while the browser paints.
   */
  function paintInTurn() {
    cancelAnimationFrame(booked);
    if (performance.now() - painted > RUN) paint();
    else booked = requestAnimationFrame(paint);
  }

  /** Paint as many pixels as the screen has, and tell Python what kind of screen it is. */
  function measure() {
    measured?.();
    if (!el.clientWidth) return;
    const now = JSON.stringify(styleOf(el));
    if (now !== style) tellStyle(model, el); // only then, or two views of one scene would take turns
    style = now;
    const wanted = Math.round(stage.getBoundingClientRect().width * devicePixelRatio);
    if (wanted !== pixels) {
      pixels = wanted;
      paint();
    }
  }

  function keepTime() {
    clearInterval(clock);
    if (model.get("playing")) clock = setInterval(() => tell(model, "tick", Date.now()), PACE);
  }

  for (const [i, name] of /** @type {const} */ (["error", "notice", "asleep"]).entries()) {
    const write = () => (lines[i].textContent = model.get(name));
    model.on(`change:${name}`, write);
    write();
  }
  model.on("change:again", () => {
    const texts = model.get("again");
    if (texts.length) el.closest(".kmem-scene")?.append(again); // last, so that it moves no control
    for (const [i, part] of [...again.children].entries()) part.textContent = texts[i] ?? "";
  });
  model.on("change:frame", paintInTurn);
  model.on("change:backdrop", paintInTurn);
  model.on("change:playing", keepTime);
  model.on("change:download", () => download(model.get("download")));
  paint();
  keepTime();
  const observer = new ResizeObserver(measure);
  observer.observe(el);
  observer.observe(stage);
  const themes = new MutationObserver(measure); // a page names its theme in an attribute
  for (const root of [document.documentElement, document.body]) themes.observe(root, { attributes: true });
  window.addEventListener("resize", measure); // a zoom
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", measure);
  return () => {
    clearInterval(clock);
    cancelAnimationFrame(booked);
    observer.disconnect();
    themes.disconnect();
    window.removeEventListener("resize", measure);
    system.removeEventListener("change", measure);
  };
}

/** @param {State["download"]} picture */
function download({ name, dpi, backdrop, frame }) {
  const painter = new Painter(document.createElement("canvas"));
  painter.prepare(backdrop, Math.round((backdrop.size[0] * dpi) / 72));
  painter.paint(frame);
  const href = painter.canvas.toDataURL("image/png");
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/**
 * Returns a function that puts a button over each place that can be dragged.
 * @param {HTMLElement} stage @param {Model} model
 */
function handlesOn(stage, model) {
  /** @type {Map<string, {button: HTMLButtonElement, place: number[]}>} */
  const made = new Map();

  /** @param {string} control @param {number} index */
  function make(control, index) {
    const button = stage.appendChild(document.createElement("button"));
    const handle = { button, place: [0, 0] };
    let [asked, when] = [[0, 0], 0];
    const moveTo = (/** @type {number[]} */ ...place) => {
      [asked, when] = [place, performance.now()];
      tell(model, "drag", [control, index, ...place, when]);
    };
    button.className = "kmem-handle";
    button.onpointerdown = (event) => button.setPointerCapture(event.pointerId);
    button.onpointermove = (event) => {
      if (!button.hasPointerCapture(event.pointerId)) return;
      const box = stage.getBoundingClientRect();
      const points = model.get("backdrop").size[0] / box.width;
      moveTo((event.clientX - box.left) * points, (event.clientY - box.top) * points);
    };
    button.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      // In a quick run of presses, go on from the last one, which may not be drawn yet.
      const [x, y] = performance.now() - when < 150 ? asked : handle.place;
      const [[dx, dy], stride] = [ARROWS[event.key], event.shiftKey ? 18 : 4.5];
      moveTo(x + dx * stride, y + dy * stride);
    };
    return handle;
  }

  return (/** @type {Handle[]} */ handles) => {
    const [width, height] = model.get("backdrop").size;
    const unused = new Map(made);
    for (const [control, index, label, x, y] of handles) {
      const key = `${control} ${index}`;
      const handle = made.get(key) ?? make(control, index);
      made.set(key, handle);
      unused.delete(key);
      handle.place = [x, y];
      if (handle.button.title !== label) handle.button.title = label; // widget.js watches titles
      handle.button.style.left = `${(100 * x) / width}%`;
      handle.button.style.top = `${(100 * y) / height}%`;
    }
    for (const [key, { button }] of unused) {
      button.remove();
      made.delete(key);
    }
  };
}
