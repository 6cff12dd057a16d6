// Making elements. The user's text reaches the page only as text nodes, never as markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value || value === 0) node.setAttribute(name, value);
  }
  // So a child can be left out by `condition && child`.
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}
const make = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const draw = (tag, attributes, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
/** Python gives probabilities in hundredths. */
const decimal = (hundredths) => (hundredths / 100).toFixed(2);
const joined = (items, between = ", ") => items.flatMap((item, i) => (i ? [between, item] : [item]));
const classes = (...names) => names.filter(Boolean).join(" ");

const heading = (...children) => make("h2", { tabindex: -1 }, children);
const hint = (...children) => make("p", { class: "hint" }, children);
const note = (...children) => make("span", { class: "note" }, children);
const ipa = (...children) => make("span", { class: "ipa" }, children);
const card = (title, ...children) => make("section", { class: "card" }, title && make("h3", {}, title), children);
const controls = (...children) => make("div", { class: "controls" }, children);
const bullets = (items) => make("ul", {}, items.map((item) => make("li", {}, item)));
/** What is too wide scrolls within itself, so that the page never does. */
const wide = (...children) => make("div", { class: "wide" }, children);
const cell = (...children) => make("td", {}, children);
const number = (...children) => make("td", { class: "number" }, children.map((x) => (typeof x === "number" ? x.toLocaleString("en") : x)));
const bar = (share) => make("meter", { value: share, "aria-hidden": true });

/** A header that begins with # stands over numbers. */
function figures(headers, rows) {
  const titles = headers.map((x) => (typeof x === "string" ? make("th", { class: x[0] === "#" && "number" }, x.replace(/^#/, "")) : x));
  return wide(make("table", { class: "figures" }, make("thead", {}, make("tr", {}, titles)), make("tbody", {}, rows)));
}

/** A table that goes on to the right says so, or its words would seem to end there. */
function markOverflow() {
  const all = [...document.querySelectorAll(".wide")], overflows = all.map((x) => x.scrollWidth > x.clientWidth + 1);
  all.forEach((x, i) => x.classList.toggle("overflowing", overflows[i]));
}

/** How far the reader has opened each list, so that Back finds it so. `render` says where we are. */
const opened = new Map();
let listsAt;

/** The first items within what `frame` makes of them, and a button for more. So no list is slow. */
function paged(items, size, show, frame = (nodes) => make("div", {}, nodes), first = size) {
  const key = [listsAt.place, listsAt.count++, items.length].join();
  const nodes = items.slice(0, Math.max(first, opened.get(key) ?? 0)).map(show), whole = frame(nodes), holder = nodes[0]?.parentNode;
  let shown = nodes.length;
  const more = make("button", {});
  const label = () => {
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    left.textContent = `${shown.toLocaleString("en")} of ${items.length.toLocaleString("en")} are shown.`;
  };
  const left = make("span", { class: "note" }), end = make("div", {}, more, " ", left);
  more.onclick = () => {
    const added = items.slice(shown, shown + size).map(show);
    holder.append(...added);
    opened.set(key, (shown += added.length));
    markOverflow();
    added[0].querySelector("a")?.focus({ preventScroll: true });
    if (shown < items.length) label();
    else end.remove();
  };
  label();
  return [whole, shown < items.length && end];
}
