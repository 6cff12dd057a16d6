// The map of shared cognates. Its cells are the pixels of a canvas, since a large list has a million.

const MOST_WITH_NUMBERS = 30;
/**
 * In rows and columns.
 * @type {Record<string, number[] | undefined>}
 */
const MAP_KEYS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
};

/**
 * @param {number} a
 * @param {number} b
 */
function sharedText(a, b) {
  const common = sharing.common[a][b];
  const names = `${core.languages[a]} and ${core.languages[b]}`;
  if (core.areDictionaries && common) {
    const sets = `${count(sharing.cognate[a][b], "set")} (${percent(a, b)}% of the smaller dictionary)`;
    return `${names} share ${sets}${areApart(a, b) ? ", by loan or by chance" : ""}.`;
  }
  if (!common) return `${names} have no concept in common.`;
  const ofCommon = `of their ${count(common, "common concept")}`;
  const share = `${sharing.cognate[a][b]} ${ofCommon} (${percent(a, b)}%)`;
  if (areApart(a, b)) {
    return `${names} are in different groups. They share a set in ${share}, by loan or by chance.`;
  }
  return `${names} have ${core.partial ? "a cognate morpheme" : "cognates"} in ${share}.`;
}

/**
 * @param {number} a
 * @param {number} b
 */
const hasShare = (a, b) => a !== b && sharing.common[a][b] > 0;

/**
 * The canvas, and what its shades mean.
 * @param {number[]} order
 */
function paint(order) {
  const size = order.length;
  /** @param {(share: number, pixel: number) => void} visit */
  function eachCell(visit) {
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) {
        if (hasShare(order[i], order[j])) visit(percent(order[i], order[j]), 4 * (i * size + j));
      }
    }
  }
  // The shades span the shares that occur, or close dialects would all look alike.
  let [low, high] = [100, 0];
  eachCell((share) => {
    low = Math.min(low, share);
    high = Math.max(high, share);
  });
  const image = new ImageData(size, size);
  // Under numbers, the shades must stay light.
  const strongest = size > MOST_WITH_NUMBERS ? 237 : 180;
  eachCell((share, pixel) => {
    image.data[pixel] = 40;
    image.data[pixel + 1] = 125;
    image.data[pixel + 2] = 215;
    image.data[pixel + 3] = 18 + strongest * ((share - low) / (high - low || 1)) ** 0.7;
  });
  const canvas = make("canvas", { width: size, height: size });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return { canvas, range: low <= high && `From ${low}% (faintest) to ${high}% (strongest).` };
}

/** @param {number[]} order */
function mapNumbers(order) {
  const cells = order.map((a) =>
    order.map((b) => make("span", {}, hasShare(a, b) && `${percent(a, b)}`)),
  );
  return make("div", { class: "numbers" }, cells);
}

/**
 * Marks the labels that have this in their text, and returns the best.
 * @template {Element} Label
 * @param {Label[]} labels
 * @param {string} text
 */
function markNames(labels, text) {
  const wanted = fold(text);
  /** @param {Label} label */
  const nameIn = (label) => fold(label.textContent ?? "");
  const found = labels.filter((label) => wanted && nameIn(label).includes(wanted));
  for (const label of labels) label.classList.toggle("match", found.includes(label));
  return found.find((label) => nameIn(label) === wanted) ?? found.at(0);
}

class SharingMap {
  /** @param {number[]} order The languages of one group, as they stand in its tree. */
  constructor(order) {
    const hasNumbers = order.length <= MOST_WITH_NUMBERS;
    const { canvas, range } = paint(order);
    const names = order.map((x) => core.languages[x]);
    this.order = order;
    /** The row and the column of the cursor. */
    this.at = [0, 1];
    this.left = order.map((x, i) => filled(languageLink(x), { tabindex: -1, title: names[i] }, []));
    this.top = names.map((name) => make("span", { title: name }, name));
    this.cursor = make("div", { class: "cursor" });
    this.field = make(
      "div",
      { class: "field" },
      canvas,
      hasNumbers && mapNumbers(order),
      this.cursor,
    );
    this.readout = make(
      "p",
      { class: "readout", "aria-live": "polite" },
      note("Point at a cell, or use the arrow keys and Enter."),
    );
    this.box = make(
      "div",
      {
        class: "map",
        tabindex: 0,
        role: "application",
        "aria-label": "Map of shared cognates",
        style: `--size: ${order.length}; --wanted: ${hasNumbers ? 28 : 16}px`,
      },
      make("div", { class: "corner" }),
      make("div", { class: "top" }, this.top),
      make("div", { class: "left" }, this.left),
      this.field,
    );
    this.nodes = [this.readout, this.box, hint(range)];
    this.field.onpointermove = (event) => this.followPointer(event);
    this.field.onpointerdown = (event) => this.followPointer(event);
    this.field.onclick = () => this.open();
    this.box.onkeydown = (event) => this.followKey(event);
    this.box.onfocus = () => this.point(this.at);
    // The cursor is part of the focus, so it is kept with that.
    this.box.addEventListener("pointed", (event) => {
      if (event instanceof CustomEvent) this.point(event.detail);
    });
  }

  /** @param {number[]} place */
  point(place) {
    this.at = place.map((x) => Math.max(0, Math.min(this.order.length - 1, x)));
    this.box.dataset.at = this.at.join();
    this.cursor.style.cssText = `--row: ${this.at[0]}; --column: ${this.at[1]}`;
    const [a, b] = this.at.map((n) => this.order[n]);
    this.readout.textContent = a === b ? core.languages[a] : sharedText(a, b);
  }

  /** Scrolls the cursor to the middle of what the names leave free. */
  centre() {
    const side = this.field.offsetWidth / this.order.length;
    const height = this.box.clientHeight - (this.top[0].parentElement?.offsetHeight ?? 0);
    const width = this.box.clientWidth - this.left[0].offsetWidth;
    const [y, x] = this.at.map((n) => (n + 0.5) * side);
    this.box.scrollTo(x - width / 2, y - height / 2);
  }

  open() {
    const [a, b] = this.at.map((n) => this.order[n]);
    if (a !== b) location.hash = pairAddress(a, b);
  }

  /** @param {PointerEvent} event */
  followPointer({ clientX, clientY }) {
    const { top, left, width } = this.field.getBoundingClientRect();
    const side = width / this.order.length;
    this.point([Math.floor((clientY - top) / side), Math.floor((clientX - left) / side)]);
  }

  /** @param {KeyboardEvent} event */
  followKey(event) {
    if (event.key === "Enter") this.open();
    const step = MAP_KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    this.point([this.at[0] + step[0], this.at[1] + step[1]]);
    this.centre();
  }

  /**
   * Goes to a language, and returns the map if it has any of that name.
   * @param {string} text
   */
  find(text) {
    markNames(this.top, text);
    const label = markNames(this.left, text);
    if (!label) return undefined;
    const place = this.left.indexOf(label);
    this.point([place, place]);
    this.centre();
    return this.box;
  }
}
