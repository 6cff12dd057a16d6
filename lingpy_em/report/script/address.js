// The address is the page's only state: `#view?name=value`. It has names, not numbers, so that a
// link still holds in a later report on the same list.

/** By name, a function from the address's values to the view's title and its elements. */
const views = {};

function addressOf(view, values = {}) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value || value === 0)).toString();
  return `#${view}${query && "?"}${query}`;
}

function here() {
  const [view, query] = location.hash.slice(1).split("?");
  return [Object.hasOwn(views, view) ? view : "overview", Object.fromEntries(new URLSearchParams(query))];
}

const changed = (values) => addressOf(here()[0], { ...here()[1], ...values });
const link = (href, ...children) => make("a", { href }, children);
const wordValues = (row) => ({ concept: row.concept.name, language: nameOf(row), word: row.word, set: row.set.label });
const wordLink = (row, ...children) => link(addressOf("concept", wordValues(row)), children.length ? children : [nameOf(row), " ", wholeWord(row)]);
const conceptLink = (concept, values) => link(addressOf("concept", { concept: concept.name, ...values }), concept.name);
const languageLink = (language) => link(addressOf("language", { name: core.languages[language] }), core.languages[language]);
const pairAddress = (a, b, values) => addressOf("pair", { a: core.languages[a], b: core.languages[b], ...values });
const setLink = (set, concept = set.rows[0].concept, text = `set ${set.label}`) => link(addressOf("concept", { concept: concept.name, set: set.label }), text);
const mergerLink = (set, concept, text) => link(addressOf("concept", { concept: concept.name, set: set.label, or: sets[set.merger[0]].label }), text);

/** A menu whose choice is the address's value of this name. Options are texts, or values with texts. */
function menu(label, name, options, chosen, others = {}) {
  const items = options.map((option) => (Array.isArray(option) ? new Option(option[1], option[0]) : new Option(option, option)));
  const select = make("select", { "data-key": name, onchange: () => (location.hash = changed({ ...others, [name]: select.value })) }, items);
  select.value = chosen ?? "";
  return make("label", {}, `${label} `, select);
}

/** What the reader has chosen, beside the list that it is from. Without `closed`, it is shown unasked. */
function panel(title, closed, ...children) {
  const close = closed && make("a", { class: "close", href: changed(closed) }, "Close");
  return make("aside", { class: "card panel", tabindex: -1, "aria-label": "Details" }, close, make("h3", {}, title), children);
}
const split = (list, details, kind) => make("div", { class: classes("split", kind) }, list, details);
const missing = (what, name) => [`No such ${what}`, heading(`This report has no ${what} ‘${name ?? ""}’`)];

const scrolls = new Map();
let shownAt = null, turn = 0;

/** Shows the view of the address. Within one list, the page stays where it is. */
async function render() {
  const main = document.querySelector("main"), [view, values] = here(), mine = ++turn;
  main.setAttribute("aria-busy", true);
  const place = [view, values.concept, values.name, values.a, values.b].join("\n"), isSame = place === shownAt?.place;
  listsAt = { place: place + (view === "search" ? values.q : ""), count: 0 };
  const [title, ...content] = await views[view](values);
  if (mine !== turn) return;
  const active = document.activeElement, key = active?.dataset.key, oldHref = main.querySelector(".chosen a")?.getAttribute("href");
  if (shownAt) scrolls.set(shownAt.place, scrollY);
  const offsets = isSame ? [...main.querySelectorAll(":not(.panel *).wide")].map((x) => x.scrollLeft) : [];
  main.replaceChildren(filled(document.createDocumentFragment(), {}, content));
  main.querySelectorAll(":not(.panel *).wide").forEach((x, i) => offsets[i] && (x.scrollLeft = offsets[i]));
  markOverflow();
  document.title = `${title} – ${document.getElementById("name").textContent}`;
  document.getElementById("address").textContent = addressOf(view, values);
  for (const tab of document.querySelectorAll("nav a")) {
    if (tab.hash === `#${view === "concept" ? "concepts" : view}`) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  const search = document.getElementById("search"), details = main.querySelector(".panel");
  if (active !== search || view !== "search") search.value = values.q ?? "";
  const chosen = main.querySelector(".chosen");
  // An entry of the history gets its mark when it is first shown, so one with a mark was gone back to.
  if (!isSame) scrollTo(0, history.state ? scrolls.get(place) ?? 0 : 0);
  if (chosen && !(history.state && !isSame && scrolls.has(place))) bringIntoView(chosen, details);
  history.replaceState("seen", "");
  if (shownAt && active !== search) {
    const earlier = oldHref && [...main.querySelectorAll("a")].find((a) => a.getAttribute("href") === oldHref);
    const target = (key && main.querySelector(`[data-key="${key}"]`)) || details || (isSame && earlier) || main.querySelector("h2");
    target?.focus({ preventScroll: true });
  }
  shownAt = { place };
  main.setAttribute("aria-busy", false);
  main.dispatchEvent(new Event("shown"));
}

/** On a phone, the panel covers the lower part of the window. */
function bringIntoView(node, details) {
  const isBelow = details && getComputedStyle(details).position === "fixed";
  const bottom = isBelow ? details.getBoundingClientRect().top : innerHeight, { top } = node.getBoundingClientRect();
  if (top < 50 || top > bottom - 40) scrollBy(0, top - bottom / 3);
}
