// Making a decision, and taking it back. The editor and a saved report differ only in their `desk`.

/**
 * `start` sets it.
 * @type {Desk}
 */
let desk;
/** @type {Additions} */
const additions = {
  word: async () => null,
  wordDetails: async () => null,
  reflexes: async () => null,
  concept: () => null,
  pattern: () => null,
  branch: async () => null,
  decisions: () => null,
};
/**
 * The keys of the view on the screen. Each view sets its own.
 * @type {Record<string, (() => void) | undefined>}
 */
let viewKeys = {};
/** While a decision is on its way, the page shows what is past, so it takes no other. */
let isDeciding = false;
let wasHurried = false;
const HURRIED = "Your last action came too early, so please do it again.";

/**
 * As docs/manual/decisions.md names a word.
 * @param {Row} row
 * @param {Concept} concept That of the decision.
 */
function wordName(row, concept) {
  const morpheme = row.pieces.findIndex(([, n]) => n === row.number) + 1;
  const parts = [nameOf(row), row.word];
  if (morpheme) parts.push(`#${morpheme}`);
  if (row.concept !== concept) parts.push(`‘${row.concept.name}’`);
  return parts.join(" ").replaceAll(";", ",");
}

/**
 * @param {Decision} decision
 * @returns {DecisionCells}
 */
function cellsOf({ kind, rows: own = [], concept = own[0]?.concept, names, other, text = "" }) {
  const words = names ?? own.map((row) => wordName(row, concept));
  return [kind, concept?.name ?? "", words, other ? wordName(other, concept) : text];
}

/** @param {DecisionCells[]} step */
function stepText(step) {
  const [kind, concept, words, to] = step[0];
  const named = words.length > 2 ? `${words[0]} and ${words.length - 1} more` : words.join("; ");
  const target = kind === "alignment" || !to ? "" : `${kind === "apart" ? "from" : "→"} ${to}`;
  const more = step.length > 1 ? `(and ${step.length - 1} more)` : "";
  return [kind, concept && `‘${concept}’`, named, target, more].filter(Boolean).join(" ");
}

/**
 * It stands at the foot of the window until the next one.
 * @param {string} text
 * @param {boolean} isRefusal
 */
function announce(text, isRefusal = false) {
  const box = fixture("#said", HTMLElement);
  // A new element starts its fading anew.
  box.replaceChildren(text && make("p", { class: isRefusal ? "refusal" : "done" }, text));
}

/**
 * Change the work, and then show it. The page never shows what the desk has not accepted.
 * @param {() => Promise<void>} act
 * @param {() => string} done
 */
async function change(act, done) {
  wasHurried = isDeciding;
  if (isDeciding) return;
  isDeciding = true;
  main.ariaBusy = "true";
  const [chosen, address, ticked] = [chosenWord(), location.hash, [...selected]];
  try {
    await act();
    announce(done());
    for (const number of ticked) selected.delete(number);
    // The address names the word by its form and its set, and either may have changed.
    const now = location.hash === address && chosen && rows[chosen.number];
    if (now) history.replaceState(history.state, "", changed(wordValues(now)));
    await render();
    if (wasHurried) announce(`${HURRIED} ${done()}`, true);
  } catch (error) {
    // The view stays, with whatever was typed into it.
    announce(messageOf(error), true);
    main.ariaBusy = "false";
  } finally {
    isDeciding = false;
    showDeskBar();
  }
}

function chosenWord() {
  const [view, values] = here();
  const concept = view === "concept" && concepts.find((x) => x.name === values.concept);
  return concept ? chosenRow(concept, values) : undefined;
}

/** @param {Decision[]} step They are made together, and undone together. */
function decide(...step) {
  return change(
    () => desk.decide(step),
    () => `Done: ${stepText(desk.progress.undo)}`,
  );
}

/** @param {"undo" | "redo"} name */
function goBackOrOn(name) {
  const step = desk.progress[name];
  if (!step.length) return announce(`There is nothing to ${name}.`);
  return change(
    () => desk.move(name),
    () => `${name === "undo" ? "Undone" : "Done again"}: ${stepText(step)}`,
  );
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {string} key It then does what a click does.
 */
function withKey(node, key) {
  return filled(node, { "data-press": key }, make("kbd", { "aria-hidden": true }, key));
}

/**
 * @param {Child} label
 * @param {() => unknown} act
 * @param {Attributes} attributes `data-press` is the key that does the same.
 */
function button(label, act, attributes = {}) {
  const key = attributes["data-press"];
  const mark = { type: "button", "data-key": typeof label === "string" && label, ...attributes };
  const node = make("button", mark, label);
  node.onclick = act;
  return key ? withKey(node, `${key}`) : node;
}

/**
 * A box for one text, which Enter or the button sends.
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => unknown} send
 * @param {Attributes} attributes
 * @param {string} verb
 */
function textForm(label, value, send, attributes = {}, verb = "Save") {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const input = make("input", { value, "data-key": label, ...plain, ...attributes });
  const form = make(
    "form",
    { class: "entry" },
    make("label", {}, make("span", {}, label), input),
    make("button", { "data-key": `save ${label}`, "aria-label": `${verb}: ${label}` }, verb),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!isDeciding) input.dataset.sent = input.value;
    if (input.value.trim() !== value) send(input.value.trim());
  };
  return form;
}

/** Under TO, it takes back what was said before. */
const NONE = "(none)";

function showDeskBar() {
  for (const name of /** @type {const} */ (["undo", "redo"])) {
    const node = fixture(`#${name}`, HTMLButtonElement);
    const step = desk.progress[name];
    node.disabled = !step.length;
    node.title = step.length ? stepText(step) : "";
    node.onclick = () => goBackOrOn(name);
  }
  const [status, fresh] = [fixture("#status", HTMLElement), make("span", {}, desk.status())];
  if (status.textContent !== fresh.textContent) status.replaceChildren(fresh);
}

/**
 * On a keyboard without Latin letters, or with its digits under Shift, a key goes by its place.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  const byPlace = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return (/^[a-z\d]$/i.test(key) || !byPlace ? key : byPlace).toLowerCase();
}

/** @param {KeyboardEvent} event */
function actOnKey(event) {
  const { target } = event;
  const typing = "input:not([type=checkbox]), textarea, select";
  if (event.altKey || (target instanceof Element && target.matches(typing))) return;
  const key = keyOf(event);
  let act;
  if (event.ctrlKey || event.metaKey) {
    if (key === "z" || key === "y") {
      act = () => goBackOrOn(key === "y" || event.shiftKey ? "redo" : "undo");
    }
  } else {
    const node = main.querySelector(`[data-press="${CSS.escape(key)}"]:not(:disabled)`);
    act = node instanceof HTMLElement ? () => node.click() : viewKeys[key];
  }
  if (!act) return;
  event.preventDefault();
  // A key that is held down would answer questions that nobody has read.
  if (!event.repeat || key.startsWith("arrow")) act();
}

/**
 * @param {Blob} content
 * @param {string} name
 */
function download(content, name) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
