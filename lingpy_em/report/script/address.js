// The address says what the page shows: `#view?name=value`. It has names, not numbers, so that a
// link still holds in a later report on the same list.

/** @type {Record<string, View>} */
const views = {};

/**
 * @param {string} view
 * @param {NewValues} values
 */
function addressOf(view, values = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value || value === 0) query.set(name, `${value}`);
  }
  return `${query}` ? `#${view}?${query}` : `#${view}`;
}

/** @returns {[view: string, values: Values]} */
function here() {
  const [view, query] = location.hash.slice(1).split("?");
  const values = Object.fromEntries(new URLSearchParams(query));
  return [Object.hasOwn(views, view) ? view : "overview", values];
}

/**
 * The present address, with these values instead.
 * @param {NewValues} values
 */
function changed(values) {
  const [view, present] = here();
  return addressOf(view, { ...present, ...values });
}

/**
 * @param {string} href
 * @param {Child[]} children
 */
const link = (href, ...children) => make("a", { href }, children);

/**
 * The rows that an address cannot tell apart by name, such as the halves of pak+pak.
 * @param {Row} row
 */
function twinsOf(row) {
  const { language, word, set } = row;
  const twins = row.concept.rows.filter(
    (x) => x.language === language && x.word === word && x.set === set,
  );
  return twins.sort((a, b) => a.number - b.number);
}

/** @param {Row} row */
function wordValues(row) {
  const nth = twinsOf(row).findIndex((x) => x.number === row.number) + 1;
  return {
    concept: row.concept.name,
    language: nameOf(row),
    word: row.word,
    set: row.set.label,
    nth: nth > 1 ? nth : "",
  };
}

/**
 * Within a concept, the reader keeps the grouping and the list that led there.
 * @param {NewValues} values
 */
function conceptAddress(values) {
  const [view, { by, differing }] = here();
  return addressOf("concept", view === "concept" ? { ...values, by, differing } : values);
}

/**
 * @param {Row} row
 * @param {Child} text
 */
function wordLink(row, text = [nameOf(row), " ", wholeWord(row)]) {
  return link(conceptAddress(wordValues(row)), text);
}

/**
 * @param {Concept} concept
 * @param {NewValues} values
 * @param {Child} text
 */
function conceptLink(concept, values = {}, text = concept.name) {
  return link(conceptAddress({ concept: concept.name, ...values }), text);
}

/**
 * A set with no rows has no place to lead to.
 * @param {CognateSet} set
 * @param {Child} text
 * @param {Concept} [wanted] If the set has it.
 */
function setLink(set, text = `set ${set.label}`, wanted = undefined) {
  const row = set.rows.find((x) => x.concept === wanted) ?? set.rows.at(0) ?? set.guests.at(0);
  return row ? conceptLink(row.concept, { set: set.label }, text) : text;
}

/** @param {number} language */
function languageLink(language) {
  const name = core.languages[language];
  return link(addressOf("language", { name }), name);
}

/**
 * @param {number} a
 * @param {number} b
 * @param {NewValues} values
 */
function pairAddress(a, b, values = {}) {
  return addressOf("pair", { a: core.languages[a], b: core.languages[b], ...values });
}

/**
 * A menu whose choice is the address's value of this name.
 * @param {string} label
 * @param {string} name
 * @param {MenuOption[]} options
 * @param {string | undefined} chosen
 * @param {NewValues} others They change with it.
 */
function menu(label, name, options, chosen, others = {}) {
  const items = options.map((x) =>
    Array.isArray(x) ? new Option(x[1], `${x[0]}`) : new Option(x, x),
  );
  const select = make("select", { "data-key": name }, items);
  select.value = chosen ?? "";
  // `render` may hand this function on to the menu that the reader is typing in.
  select.onchange = ({ target }) => {
    if (target instanceof HTMLSelectElement)
      location.hash = changed({ ...others, [name]: target.value });
  };
  return make("label", {}, `${label} `, select);
}

/**
 * A box that marks languages in a drawing. Its text is the address's `find`.
 * @param {string | undefined} text
 * @param {(text: string) => Element | undefined} mark Returns what to bring into view.
 */
function languageFinder(text, mark) {
  const input = make("input", {
    type: "search",
    value: text,
    placeholder: "name",
    "data-key": "find",
  });
  input.oninput = () => {
    history.replaceState(history.state, "", changed({ find: input.value }));
    showAddress();
    reveal();
  };
  const reveal = () => mark(input.value)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  input.addEventListener("placed", reveal);
  return make("label", {}, "Find a language ", input);
}

/**
 * What the reader has chosen, beside the list that it is from.
 * @param {Child} title
 * @param {NewValues} closed
 * @param {Child[]} children
 */
function panel(title, closed, ...children) {
  const close = make("a", { class: "close", href: changed(closed) }, "Close");
  const top = make("div", { class: "title" }, make("h3", {}, title), close);
  return make(
    "aside",
    { class: "card panel", tabindex: -1, "aria-label": "Details" },
    top,
    children,
  );
}

/**
 * @param {Child} list
 * @param {Child} details
 * @param {string} [kind]
 */
const split = (list, details, kind) =>
  make("div", { class: classes("split", kind) }, list, details);

/**
 * In place of a view.
 * @param {string} what
 * @param {string} name
 * @returns {Shown}
 */
const missing = (what, name = "") => [
  `No such ${what}`,
  heading(`This report has no ${what} ‘${name}’`),
];

/**
 * Within a view, says that the address asks for something that was not found.
 * @param {string} what
 * @param {string | undefined} name
 * @param {unknown} found
 */
function ifMissing(what, name, found) {
  return name && !found && make("p", { class: "against" }, `This report has no ${what} ‘${name}’.`);
}
