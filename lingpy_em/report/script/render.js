// Showing the view of the address.

/**
 * The entry of the history that is on the screen, and which list it shows.
 * @type {{entry: string, list: string} | null}
 */
let onScreen = null;
/** Each call of `render` is a turn. Only the latest is shown. */
let latestTurn = 0;
let shownTurn = 0;
/**
 * How far each list is open. `paged` reads and raises it.
 * @type {Position["opened"]}
 */
let openedLists = {};

function rememberPosition() {
  if (onScreen) positions.set(onScreen.entry, presentPosition());
}

/** It can be called again at any time. The scroll, the open lists and the focus then stay. */
async function render() {
  const [view, values] = here();
  const turn = ++latestTurn;
  const entry = presentEntry();
  const query = view === "search" && values.q;
  const list = [view, values.concept, values.name, values.a, values.b, query].join("\n");
  const isSameList = list === onScreen?.list;
  main.ariaBusy = "true";

  // While another turn is under way, `openedLists` is already that turn's.
  if (shownTurn === turn - 1) rememberPosition();
  const before = isSameList && onScreen ? positions.get(onScreen.entry) : undefined;
  const isKnown = positions.has(entry);
  let position = positions.get(entry) ?? (before && withoutPanel(before));
  openedLists = { ...position?.opened };
  viewKeys = {};
  const [title, ...content] = await views[view](values).catch(cannotShow);
  if (turn !== latestTurn) return;

  // The reader may have moved on while the view was made.
  if (entry === onScreen?.entry) position = presentPosition();
  const earlierChoice = isSameList ? focusOf(main.querySelector(".chosen a")) : null;
  const menuFocus =
    document.activeElement instanceof HTMLSelectElement ? focusOf(document.activeElement) : null;
  const drafts = entry === onScreen?.entry ? unsentTexts() : [];
  replaceView(make("main", {}, content));
  for (const [mark, text] of drafts) {
    const [box] = markedWith(mark);
    if (box instanceof HTMLInputElement) box.value = text;
  }
  markOverflow();
  updateFrame(title, view, values);
  if (!position) scrollTo(0, 0);
  if (values.find) main.querySelector("[data-key=find]")?.dispatchEvent(new Event("placed"));
  if (position) scrollAsIn(position);
  if (!isKnown) revealChoice();

  if (isKnown) restoreFocus(position?.focus ?? null);
  else if (onScreen && document.activeElement !== searchBox) focusNewView(menuFocus, earlierChoice);
  onScreen = { entry, list };
  shownTurn = turn;
  main.ariaBusy = "false";
  main.dispatchEvent(new Event("shown"));
}

/** What the reader has typed into the view's boxes and not yet saved, each with its mark. */
function unsentTexts() {
  const boxes = [...main.querySelectorAll("input")].filter(
    (box) => box.form && box.value !== box.defaultValue && box.value !== box.dataset.sent,
  );
  return boxes.map((box) => [markOf(box), box.value]);
}

/**
 * The editor's server may have stopped.
 * @param {Error} error
 * @returns {Shown}
 */
function cannotShow(error) {
  if (error instanceof TypeError) reportError(error);
  return ["Not shown", heading("This view cannot be shown"), paragraph(messageOf(error))];
}

/**
 * @param {Focus | null} menuFocus
 * @param {Focus | null} earlierChoice
 */
function focusNewView(menuFocus, earlierChoice) {
  if (restoreFocus(menuFocus)) return;
  const details = main.querySelector(".panel");
  if (details) focusOn(details);
  else if (!restoreFocus(earlierChoice)) focusOn(main.querySelector("h2"));
}

/**
 * A menu in use stays in the page, or the browser would forget the letters typed into it.
 * @param {HTMLElement} fresh
 */
function replaceView(fresh) {
  const used = document.activeElement;
  const menus = [...fresh.querySelectorAll("select")];
  const twin = used instanceof HTMLSelectElement && menus.find((x) => markOf(x) === markOf(used));
  const [oldPath, newPath] = twin ? [pathTo(used, main), pathTo(twin, fresh)] : [[], []];
  if (!twin || oldPath.length !== newPath.length) {
    main.replaceChildren(...fresh.childNodes);
    return;
  }
  const { value } = twin;
  for (const [depth, kept] of oldPath.entries()) takeSiblings(kept, newPath[depth]);
  if (used.innerHTML !== twin.innerHTML) used.replaceChildren(...twin.childNodes);
  used.value = value;
  used.onchange = twin.onchange;
}

/**
 * The node and its ancestors below the root.
 * @param {Element} node
 * @param {Element} root
 * @returns {Element[]}
 */
function pathTo(node, root) {
  return node === root || !node.parentElement ? [] : [node, ...pathTo(node.parentElement, root)];
}

/**
 * @param {Element} kept
 * @param {Element} twin Its siblings replace those of `kept`.
 */
function takeSiblings(kept, twin) {
  while (kept.previousSibling) kept.previousSibling.remove();
  while (kept.nextSibling) kept.nextSibling.remove();
  const siblings = [...(twin.parentNode?.childNodes ?? [])];
  const place = siblings.indexOf(twin);
  kept.before(...siblings.slice(0, place));
  kept.after(...siblings.slice(place + 1));
}

/**
 * All that is outside the view.
 * @param {string} title
 * @param {string} view
 * @param {Values} values
 */
function updateFrame(title, view, values) {
  document.title = `${title} – ${fixture("#name", HTMLElement).textContent}`;
  showAddress();
  const present = `#${view === "concept" ? "concepts" : view}`;
  for (const tab of document.querySelectorAll("nav a")) {
    if (tab.getAttribute("href") === present) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  if (document.activeElement !== searchBox || view !== "search") searchBox.value = values.q ?? "";
}

function showAddress() {
  fixture("#address", HTMLElement).textContent = addressOf(...here());
}
