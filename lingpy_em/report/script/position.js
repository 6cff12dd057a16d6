// Where the reader is within a view. Each entry of the browser's history has its own position, so
// Back and a reload find the page as it was left.

const KEPT_POSITIONS = 100;
const FOCUSABLE = "a, button, input, select, textarea, summary, [tabindex]";

/** By entry of the history. */
const positions = storedPositions();

/** @returns {Map<string, Position>} */
function storedPositions() {
  try {
    return new Map(JSON.parse(sessionStorage.getItem("positions") ?? "[]"));
  } catch {
    return new Map(); // Some browsers give a local file no storage.
  }
}

function storePositions() {
  try {
    sessionStorage.setItem("positions", JSON.stringify([...positions].slice(-KEPT_POSITIONS)));
  } catch {
    // Then a reload starts at the top.
  }
}

/**
 * The name of the history's present entry. It gets one when it is first shown.
 * @returns {string}
 */
function presentEntry() {
  if (!history.state?.entry) history.replaceState({ entry: `${Math.random()}` }, "");
  return history.state.entry;
}

const listBoxes = () => [...main.querySelectorAll(":is(.wide, .map):not(.panel *)")];
const panelBoxes = () => [...main.querySelectorAll(".panel, .panel .wide")];

/** @returns {Position} */
function presentPosition() {
  /** @param {Element} box */
  const offsets = (box) => [box.scrollLeft, box.scrollTop];
  return {
    top: scrollY,
    boxes: listBoxes().map(offsets),
    panel: panelBoxes().map(offsets),
    opened: { ...openedLists },
    focus: focusOf(document.activeElement),
  };
}

/**
 * What stays of a position when the reader chooses something else from the same list.
 * @param {Position} position
 * @returns {Position}
 */
function withoutPanel(position) {
  const opened = Object.entries(position.opened).filter(([name]) => !name.startsWith("panel"));
  return { ...position, panel: [], opened: Object.fromEntries(opened) };
}

/** @param {Position} position */
function scrollAsIn(position) {
  /**
   * @param {Element[]} boxes
   * @param {number[][]} offsets
   */
  function scrollEach(boxes, offsets) {
    for (const [i, [left, top]] of offsets.entries()) {
      if (left || top) boxes[i]?.scrollTo(left, top);
    }
  }
  scrollEach(listBoxes(), position.boxes);
  scrollEach(panelBoxes(), position.panel);
  scrollTo(0, position.top);
}

/** @param {Element} node */
function markOf(node) {
  return node.getAttribute("data-key") ?? node.getAttribute("href") ?? node.tagName;
}

/** @param {string} mark */
function markedWith(mark) {
  return [...document.querySelectorAll(FOCUSABLE)].filter((node) => markOf(node) === mark);
}

/**
 * @param {Element | null} node
 * @returns {Focus | null}
 */
function focusOf(node) {
  if (!node?.matches(FOCUSABLE)) return null;
  const mark = markOf(node);
  const caret = node instanceof HTMLInputElement ? node.selectionStart : null;
  return { mark, index: markedWith(mark).indexOf(node), caret, cell: node.getAttribute("data-at") };
}

/** @param {Element | null | undefined} node */
function focusOn(node) {
  if (node instanceof HTMLElement || node instanceof SVGElement)
    node.focus({ preventScroll: true });
}

/**
 * Returns whether the view still has that element.
 * @param {Focus | null} focus
 */
function restoreFocus(focus) {
  if (!focus) return false;
  const candidates = markedWith(focus.mark);
  const node = candidates.at(focus.index) ?? candidates.at(0);
  if (node === document.activeElement) return true;
  focusOn(node);
  if (focus.cell) {
    node?.dispatchEvent(new CustomEvent("pointed", { detail: focus.cell.split(",").map(Number) }));
  }
  if (node instanceof HTMLInputElement && focus.caret !== null) {
    node.setSelectionRange(focus.caret, focus.caret);
  }
  return Boolean(node);
}

/** Scrolls no further than it takes to show the reader's choice, and the top of its panel. */
function revealChoice() {
  const chosen = main.querySelector(".chosen:not(.panel *)");
  const details = main.querySelector(".panel");
  // On a phone, the panel covers the lower part of the window.
  const cover = details && getComputedStyle(details).position === "fixed" ? details : null;
  const upper = Math.max(fixture("nav", HTMLElement).getBoundingClientRect().bottom, 0);
  const lower = cover ? cover.getBoundingClientRect().top : innerHeight;
  if (chosen) {
    revealInBox(chosen);
    const { top } = chosen.getBoundingClientRect();
    if (top < upper || top > lower - 40) scrollBy(0, top - lower / 3);
  }
  if (details && !cover) {
    // The end of a list pushes its panel up, behind the tabs.
    const hidden = parseFloat(getComputedStyle(details).top) - details.getBoundingClientRect().top;
    if (hidden > 0) scrollBy(0, -hidden);
  }
}

/**
 * Within a table that scrolls under its own headers.
 * @param {Element} node
 */
function revealInBox(node) {
  const box = node.closest(".wide");
  if (!box || box.scrollHeight <= box.clientHeight) return;
  const headers = box.querySelector("thead")?.offsetHeight ?? 0;
  const below = node.getBoundingClientRect().top - box.getBoundingClientRect().top - headers;
  if (below < 0 || below > box.clientHeight - headers - 30) box.scrollTop += below;
}
