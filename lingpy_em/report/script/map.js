// The map of shared cognates. Its cells are the pixels of a canvas, since a large list has a million.

const MOST_WITH_NUMBERS = 30;

function sharedText(a, b) {
  const common = sharing.common[a][b], names = `${core.languages[a]} and ${core.languages[b]}`;
  if (!common) return `${names} have no concept in common.`;
  const figure = `${sharing.cognate[a][b]} of their ${count(common, "common concept")} (${percent(a, b)}%)`;
  if (areApart(a, b)) return `${names} are in different groups. They share a set in ${figure}, by loan or by chance.`;
  return `${names} have ${core.partial ? "a cognate morpheme" : "cognates"} in ${figure}.`;
}

function paint(order) {
  const size = order.length, canvas = make("canvas", { width: size, height: size }), image = new ImageData(size, size);
  const each = (visit) => order.forEach((a, i) => order.forEach((b, j) => a !== b && sharing.common[a][b] && visit(percent(a, b), i * size + j)));
  // The shades span the shares that occur, or close dialects would all look alike.
  let low = 100, high = 0;
  each((share) => { low = Math.min(low, share); high = Math.max(high, share); });
  each((share, at) => {
    const pixel = 4 * at;
    image.data[pixel] = 40; image.data[pixel + 1] = 125; image.data[pixel + 2] = 215;
    image.data[pixel + 3] = 18 + (size > MOST_WITH_NUMBERS ? 237 : 180) * ((share - low) / (high - low || 1)) ** 0.7;
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return [canvas, low <= high ? `From ${low}% (faintest) to ${high}% (strongest).` : ""];
}

/** @param order The languages of one group, as they stand in its tree. */
function sharingMap(order) {
  const size = order.length, [canvas, range] = paint(order), names = order.map((x) => core.languages[x]);
  const left = order.map((x, i) => filled(languageLink(x), { tabindex: -1, title: names[i] }, []));
  const top = names.map((name) => make("span", { title: name }, name));
  const numbers = size <= MOST_WITH_NUMBERS && make("div", { class: "numbers" },
    order.map((a) => order.map((b) => make("span", {}, a !== b && sharing.common[a][b] > 0 && `${percent(a, b)}`))));
  const cursor = make("div", { class: "cursor" }), field = make("div", { class: "field" }, canvas, numbers, cursor);
  const readout = make("p", { class: "readout", "aria-live": "polite" }, note("Point at a cell, or use the arrow keys and Enter."));
  const map = make("div", { class: "map", tabindex: 0, role: "application", "aria-label": "Map of shared cognates", style: `--size: ${size}; --wanted: ${size <= MOST_WITH_NUMBERS ? 28 : 16}px` },
    make("div", { class: "corner" }), make("div", { class: "top" }, top), make("div", { class: "left" }, left), field);
  let at = [0, 1];

  function point(place) {
    at = place.map((x) => Math.max(0, Math.min(size - 1, x)));
    cursor.style.cssText = `--row: ${at[0]}; --column: ${at[1]}`;
    readout.textContent = at[0] === at[1] ? names[at[0]] : sharedText(order[at[0]], order[at[1]]);
  }
  function centre() {
    const side = field.offsetWidth / size, view = [map.clientHeight - top[0].parentNode.offsetHeight, map.clientWidth - left[0].offsetWidth];
    [map.scrollTop, map.scrollLeft] = at.map((x, k) => (x + 0.5) * side - view[k] / 2);
  }
  const open = () => at[0] !== at[1] && (location.hash = pairAddress(order[at[0]], order[at[1]]));
  field.onpointermove = field.onpointerdown = (event) => {
    const box = field.getBoundingClientRect();
    point([event.clientY - box.top, event.clientX - box.left].map((x) => Math.floor((x * size) / box.width)));
  };
  field.onclick = open;
  map.onfocus = () => point(at);
  map.onkeydown = (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-10, 0], PageDown: [10, 0] }[event.key];
    if (event.key === "Enter") open();
    if (!step) return;
    event.preventDefault();
    point([at[0] + step[0], at[1] + step[1]]);
    centre();
  };

  /** Marks the languages that have this in their name, and goes to the first. */
  function find(text) {
    const wanted = fold(text), found = names.map((name) => Boolean(wanted) && fold(name).includes(wanted));
    found.forEach((is, i) => [left[i], top[i]].forEach((label) => label.classList.toggle("match", is)));
    const exact = names.findIndex((name) => fold(name) === wanted), first = exact < 0 ? found.indexOf(true) : exact;
    if (first >= 0) { point([first, first]); centre(); }
    return first >= 0 && map;
  }
  return { nodes: [readout, map, hint(range)], find };
}
