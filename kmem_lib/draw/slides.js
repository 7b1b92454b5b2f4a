// A presenter's keys, for a notebook of scenes that jupyterlab-deck shows as slides, and
// the cursor's place after Run All, there and on the course's first page.
//
// The deck binds its keys to a focused notebook, but JupyterLab focuses a cell, so every key would
// reach the notebook's editing shortcuts. This script travels with each scene, so it needs nothing
// of the server. It runs once for each scene on the page.
{
  const TEXT = "textarea, [contenteditable=true], input:is([type=text], [type=number])";
  const CONTROL = `button, select, input, [role=slider], ${TEXT}`;
  const DECK_PARTS = ".jp-Deck, .jp-Deck-Remote, .jp-Deck-DesignTools";
  const FORWARD = ["PageDown", "ArrowRight", "ArrowDown"];
  const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
  const BLANK = ["b", "B", "."];

  /** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
  const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
  const inLecture = () => all(".jp-Deck .kmem-scene").length > 0;
  const blank = (/** @type {boolean} */ on) => document.body.classList.toggle("kmem-blank", on);
  const leaveControl = () =>
    all(".jp-Deck .jp-Cell.jp-mod-active")[0]?.focus({ preventScroll: true });

  /**
   * Press a key for JupyterLab's shortcuts, which go by `keyCode`. Say whether one took it.
   * @type {(target: Element, key: KeyboardEventInit) => boolean}
   */
  const press = (target, { keyCode, shiftKey, ctrlKey, altKey, metaKey }) => {
    const key = { keyCode, shiftKey, ctrlKey, altKey, metaKey, bubbles: true, cancelable: true };
    return !target.dispatchEvent(new KeyboardEvent("keydown", key));
  };

  /** On the deck's corner arrows, Space and Shift+Space do work. @param {boolean} back */
  const turn = (back) => {
    leaveControl();
    press(all(".jp-Deck-Remote")[0], { keyCode: 32, shiftKey: back });
  };

  /** Go round the slide's controls, and never on to the unseen toolbar. @param {boolean} back */
  const tab = (back) => {
    const stops = all(`.jp-deck-mod-visible :is(summary, ${CONTROL})`).filter(
      (stop) => stop.offsetParent && !stop.closest(".cm-editor, .jp-cell-toolbar, :disabled"),
    );
    if (back) stops.reverse();
    const next = stops.slice(stops.findIndex((stop) => stop.matches(":focus")) + 1);
    leaveControl();
    next.some((stop) => (stop.focus(), stop.matches(":focus")));
  };

  /**
   * Whether a key is for the focused part of a slide.
   * @type {(key: string, part: Element) => boolean}
   */
  const isFor = (key, part) => {
    if (!part.closest(".jp-Cell") || /^(Page|Escape|Tab|F5)/.test(key)) return false;
    if (part.matches("summary")) return key === "Enter";
    return part.matches(TEXT) || (part.matches(CONTROL) && !BLANK.includes(key));
  };

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const { key, shiftKey, target } = event;
    if (!event.isTrusted || !(target instanceof Element) || !inLecture()) return;
    if (!target.closest(DECK_PARTS) && !target.querySelector(".jp-Deck")) return; // a dialog, say
    if (target.closest(".cm-editor") && !key.startsWith("Page")) return; // the lecturer's own code

    const wasBlank = document.body.classList.contains("kmem-blank");
    if (key !== "Shift") blank(false); // Shift may be the start of a capital B
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (!chord && isFor(key, target)) {
      const keepFromNotebook = (/** @type {Event} */ e) => e === event && e.stopPropagation();
      target.closest(".jp-Cell")?.addEventListener("keydown", keepFromNotebook, { once: true });
      return;
    }
    event.stopImmediatePropagation();
    if (chord || key === "F11" || key === "F12") {
      // Saving, the command palette and the browser's own keys work. The notebook's do not.
      if (press(document.body, event)) event.preventDefault();
      return;
    }
    event.preventDefault(); // F5, a clicker's "start", would reload the page
    if (key === " ") turn(shiftKey);
    else if (FORWARD.includes(key) || BACK.includes(key)) turn(BACK.includes(key));
    else if (BLANK.includes(key)) blank(!wasBlank);
    else if (key === "Tab") tab(shiftKey);
    else if (key === "Escape") leaveControl();
  };

  /** A double click on a slide would open its source. @param {MouseEvent} event */
  const onDoubleClick = (event) => {
    const onText = event.target instanceof Element && event.target.closest(".jp-MarkdownCell");
    if (onText && inLecture()) event.stopPropagation();
  };

  /** Run All leaves the cursor on the last cell. Move it to the first. @param {string} which */
  const rewind = (which) => {
    for (const notebook of all(`.jp-NotebookPanel:not(.lm-mod-hidden)${which}`)) {
      const cells = all(".jp-Cell", notebook);
      // On a slow computer the last cells are not drawn yet, so look for the cursor elsewhere.
      if (!cells.length || cells.slice(0, -1).some((c) => c.matches(".jp-mod-active"))) continue;
      // The notebook follows this event. focus() would not do: the deck hides the other slides.
      cells[0].dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
      const toTop = () =>
        cells[0].matches(".jp-mod-active") && all(".jp-WindowedPanel-outer", notebook)[0]?.scrollTo(0, 0);
      toTop();
      // Run All's own scroll to the last cell may still be under way. The reader's own must stand.
      const again = [300, 800, 1500].map((delay) => setTimeout(toTop, delay));
      for (const kind of ["wheel", "pointerdown", "keydown"]) {
        notebook.addEventListener(kind, () => again.forEach(clearTimeout), { once: true, passive: true });
      }
    }
  };

  /**
   * JupyterLab 4.6 looks for a link's heading before it has drawn a newly opened notebook. So
   * follow a link of the first page again, once its heading is there.
   * @param {MouseEvent} event
   */
  const followAgain = async ({ isTrusted, target }) => {
    const link = target instanceof Element && target.closest(".jp-Notebook:has(.kmem-when-live) a");
    if (!isTrusted || !(link instanceof HTMLAnchorElement) || !link.hash) return;
    const heading = `[data-jupyter-id="${CSS.escape(decodeURIComponent(link.hash.slice(1)))}"]`;
    for (let tries = 0; tries < 50; tries++) {
      await new Promise((resolve) => setTimeout(resolve, 200));
      const [found] = all(`.jp-NotebookPanel:not(.lm-mod-hidden) ${heading}`);
      if (found) return found.closest(".jp-Cell.jp-mod-active") ? undefined : link.click();
    }
  };

  rewind(":has(.kmem-when-live)"); // the first page, whose scene has just come to life

  if (!document.body.classList.contains("kmem-has-slide-keys")) {
    document.body.classList.add("kmem-has-slide-keys");
    window.addEventListener("keydown", onKey, true);
    window.addEventListener("dblclick", onDoubleClick, true);
    window.addEventListener("click", followAgain, true);
    window.addEventListener("click", () => blank(false), true);
    window.addEventListener("animationstart", ({ animationName }) => {
      if (animationName === "kmem-lecture-opens") rewind(".jp-Deck");
    });
  }
}
