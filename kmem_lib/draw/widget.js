// The browser's half of Screen in live.py: a screen, and what it takes to live in a notebook.
import { showScreen, tellStyle } from "./screen.js";

/**
 * @typedef {import("./screen.js").State} WidgetState
 * @typedef {import("@anywidget/types").AnyModel<WidgetState>} WidgetModel
 */

const KNOB = ".noUi-handle, .ui-slider-handle"; // in ipywidgets 8 and 7

/** @type {import("@anywidget/types").Render<WidgetState>} */
function render({ model, el }) {
  let adopted = false;
  return showScreen(model, el, () => (adopted ||= el.isConnected && adopt(el, model)));
}

/**
 * Look after the whole scene that a screen belongs to. Returns whether it is in one yet.
 * @param {HTMLElement} el @param {WidgetModel} model
 */
function adopt(el, model) {
  const scene = el.closest(".kmem-scene");
  if (!(scene instanceof HTMLElement)) return false;

  // A key in a control is for that control. The notebook's shortcuts match whatever has the focus,
  // before they look at its ancestors, so the mark that stops them must be on the control itself.
  scene.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement) target.dataset.lmSuppressShortcuts = "true";
  });
  scene.addEventListener("keydown", (event) => event.stopPropagation());
  scene.addEventListener("keydown", toTheEnd, true);
  for (const kind of ["mousedown", "click"]) scene.addEventListener(kind, keepFocus, true);
  scene.addEventListener("mousedown", (event) => controlAt(event) && event.stopPropagation());
  // Every view of a scene has the same picture. It suits the one that the reader turns to.
  for (const kind of ["pointerenter", "focusin"]) scene.addEventListener(kind, () => tellStyle(model, el));
  whenKernelGoes(model, () => scene.classList.add("kmem-kernel-gone"));

  describeControls(scene);
  new MutationObserver(() => describeControls(scene)).observe(scene, {
    subtree: true,
    childList: true,
    attributeFilter: ["aria-valuetext", "contenteditable", "title"],
  });

  // Hide the two outputs that stand in for this one when there is no kernel.
  let output = scene;
  while (!output.previousElementSibling && output.parentElement) output = output.parentElement;
  for (const each of [output, output.parentElement]) {
    const hint = each?.previousElementSibling;
    if (!hint?.querySelector(".kmem-hint") || hint.querySelector(".kmem-scene")) continue;
    hint.classList.add("kmem-stand-in");
    hint.previousElementSibling?.classList.add("kmem-stand-in");
  }
  return true;
}

/** The control that a click is meant for. Any part of a slider means its knob. @param {Event} event */
function controlAt({ target }) {
  const part = /** @type {Element} */ (target);
  const knob = part.closest(".widget-hslider")?.querySelector(KNOB);
  return /** @type {HTMLElement | null} */ (knob ?? part.closest("button, select, input, label"));
}

/** Or the next key after a click would be the notebook's. @param {Event} event */
function keepFocus(event) {
  const control = controlAt(event);
  if (control?.matches(KNOB)) event.preventDefault(); // which would focus the cell
  control?.focus({ preventScroll: true });
}

/** noUiSlider's own End key keeps to a slider's first range. @param {KeyboardEvent} event */
function toTheEnd(event) {
  const slider = /** @type {any} */ (event.target).closest(".noUi-target")?.noUiSlider;
  if (!slider || event.key !== "End") return;
  event.preventDefault();
  event.stopPropagation();
  slider.set(slider.options.range.max);
}

/**
 * ipywidgets notices a restart, but neither a shutdown nor a crash. Only JupyterLab's kind of
 * widget manager has a `kernel`.
 * @param {WidgetModel} model @param {() => void} then
 */
function whenKernelGoes(model, then) {
  const { kernel } = /** @type {any} */ (model.widget_manager);
  kernel?.disposed?.connect(then);
  kernel?.statusChanged?.connect(() => /restarting|dead/.test(kernel.status) && then());
}

/**
 * ipywidgets names no knob, announces a stop by its index, and offers a readout to type in that
 * a list of stops cannot answer.
 * @param {HTMLElement} scene
 */
function describeControls(scene) {
  /** @type {(part: Element | null, name: string, value: string | null | undefined) => void} */
  const give = (part, name, value) => {
    if (value && part?.getAttribute(name) !== value) part?.setAttribute(name, value);
  };
  for (const slider of scene.querySelectorAll(".widget-hslider")) {
    const [knob, readout] = [KNOB, ".widget-readout"].map((s) => slider.querySelector(s));
    give(knob, "aria-label", slider.querySelector("label")?.textContent);
    give(knob, "aria-valuetext", readout?.textContent);
    give(readout, "contenteditable", "false");
  }
  for (const button of scene.querySelectorAll("button[title]")) {
    const isSymbol = !/\p{L}/u.test(button.textContent ?? "");
    if (isSymbol) give(button, "aria-label", button.getAttribute("title"));
  }
  for (const menu of scene.querySelectorAll("select")) {
    give(menu, "aria-label", menu.labels[0]?.textContent?.trim() || menu.options[0]?.text);
  }
}

export default { render };
