// Making elements. The user's text reaches the page only as text nodes, never as markup.

/**
 * So a child can be left out by `condition && child`.
 * @param {ParentNode} node
 * @param {Child} child
 */
function addChild(node, child) {
  if (Array.isArray(child)) for (const one of child) addChild(node, one);
  else if (child) node.append(typeof child === "number" ? `${child}` : child);
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0) node.setAttribute(name, `${value}`);
  }
  addChild(node, children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function make(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function draw(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * An element that page.html has.
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} kind
 */
function fixture(selector, kind) {
  const node = document.querySelector(selector);
  if (node instanceof kind) return node;
  throw new Error(`The page has no ${selector}`);
}
const main = fixture("main", HTMLElement);
const searchBox = fixture("#search", HTMLInputElement);

/** @param {number} n */
const figure = (n) => n.toLocaleString("en");
/**
 * @param {number} n
 * @param {string} noun
 */
const plural = (n, noun) => (n === 1 ? noun : noun.endsWith("s") ? `${noun}es` : `${noun}s`);
/** @type {typeof plural} */
const count = (n, noun) => `${figure(n)} ${plural(n, noun)}`;
/** @param {string} text Python's messages are clauses. */
const asSentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;
/** @param {unknown} error */
const messageOf = (error) => asSentence(error instanceof Error ? error.message : `${error}`);
/** @param {Hundredths} hundredths */
const decimal = (hundredths) => (hundredths / 100).toFixed(2);
/**
 * @param {Child[]} items
 * @returns {Child[]}
 */
const joined = (items, between = ", ") => items.map((item, i) => (i ? [between, item] : item));
/** @param {(string | false | undefined)[]} names */
const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Attributes} attributes
 * @returns {(...children: Child[]) => HTMLElement}
 */
function maker(tag, attributes = {}) {
  return (...children) => make(tag, attributes, children);
}
const heading = maker("h2", { tabindex: -1 });
const subheading = maker("h4");
const paragraph = maker("p");
const hint = maker("p", { class: "hint" });
const note = maker("span", { class: "note" });
const ipa = maker("span", { class: "ipa" });
const controls = maker("div", { class: "controls" });
const cell = maker("td");
const listOf = maker("ul");
const listItem = maker("li");
/** Blocks of aligned words, side by side. */
const blocks = maker("div", { class: "sets" });
/** What is too wide scrolls within itself, so that the page never does. */
const wide = maker("div", { class: "wide" });

/**
 * @param {Child} title
 * @param {Child[]} children
 */
function card(title, ...children) {
  return make("section", { class: "card" }, title && make("h3", {}, title), children);
}

/** @param {Child[]} items */
const bullets = (items) => listOf(items.map((item) => item && listItem(item)));
/** @param {number} share */
const bar = (share) => make("meter", { value: share, "aria-hidden": true });

/** @param {Child[]} children */
function numberCell(...children) {
  const texts = children.map((x) => (typeof x === "number" ? figure(x) : x));
  return make("td", { class: "number" }, texts);
}

/**
 * A header that begins with # stands over numbers.
 * @param {(string | Element)[]} headers
 * @param {Child} lines
 */
function figures(headers, lines) {
  const titles = headers.map((header) =>
    typeof header === "string"
      ? make("th", { class: header[0] === "#" && "number" }, header.replace(/^#/, ""))
      : header,
  );
  const head = make("thead", {}, make("tr", {}, titles));
  return wide(make("table", { class: "figures" }, head, make("tbody", {}, lines)));
}

/** A table that goes on to the right says so, or its words would seem to end there. */
function markOverflow() {
  const boxes = [...document.querySelectorAll(".wide")];
  // All are measured before any is changed, so that the page is laid out only once.
  const overflows = boxes.map((box) => box.scrollWidth > box.clientWidth + 1);
  for (const [i, box] of boxes.entries()) box.classList.toggle("overflowing", overflows[i]);
}

/**
 * The first items, and a button for more. So no list is slow.
 * @template Item
 * @param {string} name Unique in its view. Within a panel, it begins with "panel".
 * @param {Item[]} items
 * @param {Paging<Item>} paging
 * @returns {Child}
 */
function paged(name, items, { size, show, frame, first = size }) {
  const nodes = items.slice(0, Math.max(first, openedLists[name] ?? 0)).map((x) => show(x));
  const whole = frame(nodes);
  let shown = nodes.length;
  if (shown === items.length) return whole;

  const more = make("button", { "data-key": `more ${name}` });
  const status = note();
  const end = make("div", {}, more, " ", status);
  function label() {
    more.textContent = `Show more (${figure(items.length - shown)} left)`;
    status.textContent = `${figure(shown)} of ${figure(items.length)} are shown.`;
  }
  more.onclick = () => {
    const added = items.slice(shown, shown + size).map((x) => show(x));
    nodes[0].parentNode?.append(...added);
    shown += added.length;
    openedLists[name] = shown;
    markOverflow();
    // In a table that scrolls within itself, the new lines would else be out of view.
    added[0].querySelector("a")?.focus({ preventScroll: !added[0].closest(".patterns") });
    if (shown < items.length) label();
    else end.remove();
  };
  label();
  return [whole, end];
}

/**
 * A long list of links in running text.
 * @template Item
 * @param {string} name
 * @param {Item[]} items
 * @param {number} size
 * @param {(item: Item) => Child} show
 */
function pagedText(name, items, size, show) {
  return paged(name, [...items.entries()], {
    size,
    show: ([i, item]) => make("span", {}, i > 0 && ", ", show(item)),
    frame: paragraph,
  });
}
