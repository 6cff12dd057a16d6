"use strict";
// The user's text reaches the page only as text nodes, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const segments = new Map(Object.entries(data.segments));
const byId = (id) => document.getElementById(id);
const LIKELY = 0.2, PAGE = 15;

function make(tag, attributes, ...children) {
  const svg = ["svg", "rect", "text", "path", "title"].includes(tag);
  const node = svg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const fold = (text) => text.normalize("NFD").replace(/[\p{M}\s]/gu, "").toLowerCase();

const concepts = data.concepts.map(([name, found]) => {
  const sets = found.map(([id, rows, merger]) => ({
    id,
    merger,
    rows: rows.map((values) => ({ concept: name, ...Object.fromEntries(data.rowFields.map((field, i) => [field, values[i]])) })),
  }));
  const rows = sets.flatMap((set) => set.rows), judged = rows.filter((row) => row.expert);
  const theirs = [...new Set(judged.map((row) => row.expert))];
  const overlaps = sets.map((set) => new Set(set.rows.map((row) => row.expert).filter(Boolean)).size);
  const differs = overlaps.some((n) => n > 1) || overlaps.filter(Boolean).length !== theirs.length;
  const doubt = rows.reduce((sum, row) => sum + (row.yours ? 0 : 1 - row.confidence), 0) / rows.length;
  return { name, sets, theirs, differs, doubt };
});

function wordRow(row, marked, ...notes) {
  const cells = row.cells.map((segment, i) => {
    const [shown, , kind] = segments.get(segment);
    return make("td", { class: `cell ${kind}${marked.includes(i) ? " marked" : ""}`, title: kind }, shown);
  });
  const whole = data.partial ? [make("td", { class: "note" }, row.word)] : [];
  return make("tr", {}, make("th", { scope: "row" }, data.languages[row.language]), cells, whole, notes.flat());
}

// Overview

function drawMap() {
  const size = data.languages.length, cell = Math.max(11, Math.min(36, Math.floor(760 / size)));
  const font = Math.min(12, cell - 1), treeWidth = 190;
  const labels = Math.min(190, 14 + 0.62 * font * Math.max(...data.languages.map((name) => name.length)));
  const left = treeWidth + labels, top = labels, order = [], parts = [], supports = [];
  const depth = ([, length, , children]) => length + Math.max(0, ...children.map(depth));
  const scale = (treeWidth - 30) / (depth(data.tree) || 1);
  (function branch([leaf, length, support, children], from) {
    const x = from + length * scale;
    const ys = children.map((child) => branch(child, x));
    const y = leaf === null ? (ys[0] + ys.at(-1)) / 2 : top + (order.push(leaf) - 0.5) * cell;
    parts.push(make("path", { class: "branch", d: `M${from} ${y}H${x}` + (ys.length ? `M${x} ${ys[0]}V${ys.at(-1)}` : "") }));
    if (leaf !== null) parts.push(make("path", { class: "guide", d: `M${x} ${y}H${treeWidth}` }));
    if (support !== null && length * scale > (support < 100 ? 11 : 16)) {
      supports.push(make("text", { x: x - 2, y: y - 6, "text-anchor": "end", "font-size": 9, fill: "#556270" }, `${support}`));
    }
    return y;
  })(data.tree, 18);
  // The shades span the shares that occur, or close dialects would all look alike.
  const shares = data.shared.flatMap((row, a) => row.filter((share, b) => a !== b && share >= 0));
  const low = shares.reduce((x, y) => Math.min(x, y), 100), high = shares.reduce((x, y) => Math.max(x, y), 0);
  byId("range").textContent = `from ${low}% (lightest) to ${high}% (darkest)`;
  order.forEach((a, i) => {
    const name = data.languages[a], short = name.length > 26 ? `${name.slice(0, 25)}…` : name, at = (i + 0.5) * cell;
    parts.push(make("text", { x: treeWidth + 4, y: top + at, "font-size": font }, short));
    parts.push(make("text", { transform: `translate(${left + at} ${top - 5}) rotate(-90)`, "font-size": font }, short));
    order.forEach((b, j) => {
      const share = data.shared[a][b], x = left + j * cell, y = top + i * cell, blank = a === b || share < 0;
      const lightness = 93 - 65 * (share - low) / (high - low || 1);
      const fill = blank ? "#fff" : `hsl(211 62% ${lightness}%)`;
      const box = make("rect", { x, y, width: cell - 1, height: cell - 1, fill });
      parts.push(box);
      if (blank) return;
      box.append(make("title", {}, `${name} and ${data.languages[b]}: ${share}%`));
      box.onclick = () => { choosePair(a, b); byId("correspondences").scrollIntoView(); };
      if (cell >= 21) {
        const ink = lightness < 50 ? "#fff" : "#000";
        parts.push(make("text", { x: x + cell / 2, y: y + cell / 2, "text-anchor": "middle", "font-size": cell < 28 ? 10 : 12, fill: ink }, `${share}`));
      }
    });
  });
  const width = left + size * cell, height = top + size * cell;
  const about = "A tree of the languages, and their shares of cognates. Each share is also given under Sound correspondences.";
  byId("map").append(make("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": about }, parts, supports));
}

// Correspondences

// Python has counted them. Nothing is found for two distant languages of a very long list.
function correspondences(a, b) {
  const { sounds: names, pairs } = data.correspondences, numbers = pairs[a < b ? `${a} ${b}` : `${b} ${a}`];
  return numbers && Array.from({ length: numbers.length / 4 }, (_, i) => {
    const [x, y, n, percent] = numbers.slice(4 * i, 4 * i + 4), sounds = (a < b ? [x, y] : [y, x]).map((s) => names[s]);
    return { key: sounds.join(" : "), languages: [a, b], sounds, n, strength: percent / 100 };
  });
}

const countedSets = [];
for (const concept of concepts) for (const set of concept.sets) for (const row of set.rows) {
  const [number, ...ignored] = row.counted;
  if (number !== undefined) (countedSets[number] ??= []).push({ ...row, ignored });
}

// Each column that has the two sounds, with a word of either language.
function examplesOf({ languages, sounds }) {
  return countedSets.flatMap((set) => set[0].cells.flatMap((_, column) => {
    const rows = languages.map((language, side) => set.find((row) =>
      row.language === language && !row.ignored.includes(column) && segments.get(row.cells[column])[1] === sounds[side]));
    return rows.every(Boolean) ? [{ concept: rows[0].concept, rows, column }] : [];
  }));
}

function showExamples(entry, button) {
  for (const other of byId("pairs").querySelectorAll("button")) other.setAttribute("aria-pressed", other === button);
  const blocks = examplesOf(entry).map(({ concept, rows, column }) => {
    const link = make("a", { href: "#sets" }, concept);
    link.onclick = () => setFilters(concept, false);
    const used = rows[0].cells.map((_, i) => i).filter((i) => rows.some((row) => row.cells[i] !== "-"));
    const lines = rows.map((row) => wordRow({ ...row, cells: used.map((i) => row.cells[i]) }, [used.indexOf(column)]));
    return make("div", {}, make("h4", {}, link), make("table", { class: "words" }, lines));
  });
  byId("examples").replaceChildren(make("h3", {}, `${entry.key} in ${count(blocks.length, "place")}`), make("div", { class: "sets examples" }, blocks));
}

function choosePair(a, b) {
  byId("first").value = a;
  byId("second").value = b;
  const found = a === b ? [] : correspondences(a, b), names = [a, b].map((i) => data.languages[i]), share = data.shared[a][b];
  byId("pair-summary").textContent = a === b ? "Choose two different languages."
    : `${names.join(" and ")} have ${share < 0 ? "no concept in common" : `cognates for ${share}% of their common concepts`}.`;
  const rows = (found ?? []).map((entry) => {
    const button = make("button", {}, entry.key);
    button.onclick = () => showExamples(entry, button);
    const strength = [make("meter", { value: entry.strength, "aria-hidden": true }), entry.strength.toFixed(2)];
    return make("tr", {}, make("td", {}, button), make("td", {}, `${entry.n}`), make("td", {}, strength));
  });
  byId("pairs").replaceChildren(make("tr", {}, [names.join(" : "), "count", "strength"].map((text) => make("th", {}, text))), ...rows);
  byId("examples").replaceChildren(make("p", { class: "hint" }, found ? "These two share no cognates."
    : "With so many languages, this page has the correspondences of near relatives only. For these two, use em.export or Python."));
  byId("pairs").querySelector("button")?.click();
}

// Cognate sets

const letter = (n) => (n >= 26 ? letter(Math.floor(n / 26) - 1) : "") + String.fromCharCode(65 + (n % 26));

const likely = (words, [id, probability]) => (probability >= LIKELY ? `${words} ${id} (${probability.toFixed(2)})` : "");

function conceptCard(concept, sets) {
  const blocks = sets.map(({ id, rows, merger }) => {
    const open = rows.length > 1 && rows.some((row) => !row.yours);
    const lines = rows.map((row) => {
      const doubtful = !row.yours && row.confidence < data.doubtful;
      const confidence = make("td", { class: doubtful ? "note doubt" : "note" }, row.yours ? "yours" : row.confidence.toFixed(2) + (doubtful ? " ?" : ""));
      const expert = concept.differs && row.expert ? [make("td", { class: "note expert", title: `the experts’ set ${row.expert}` }, letter(concept.theirs.indexOf(row.expert)))] : [];
      const notes = [row.remark, row.yours ? "" : likely("or set", row.next)].filter(Boolean);
      return wordRow(row, [], confidence, expert, notes.map((text) => make("td", { class: "note" }, text)));
    });
    return make("div", {}, make("h4", {}, `Set ${id} `, make("span", { class: "note" }, open ? likely("or one with set", merger) : "")), make("table", { class: "words" }, lines));
  });
  const tag = concept.differs ? [make("span", { class: "tag" }, "the experts differ")] : [];
  return make("article", { class: "card" }, make("h3", {}, concept.name, tag), make("div", { class: "sets" }, blocks));
}

let waiting = [];

function showMore(most) {
  const cards = waiting.splice(0, most).map(([concept, sets]) => conceptCard(concept, sets));
  for (const card of cards) byId("concepts").append(card);
  byId("more").hidden = !waiting.length;
  return cards;
}

function listConcepts() {
  const query = fold(byId("search").value), named = data.languages.map((name) => fold(name).includes(query));
  const matches = (row) => named[row.language] || (row.folded ??= fold(row.word)).includes(query);
  // A concept's name shows all its sets, and a language or form the sets that hold it.
  const rank = (concept) => (fold(concept.name) === query ? 0 : fold(concept.name).includes(query) ? 1 : 2);
  const byDoubt = byId("order").value === "doubt";
  waiting = concepts
    .filter((concept) => concept.differs || !byId("differing")?.checked)
    .sort((a, b) => rank(a) - rank(b) || (byDoubt ? b.doubt - a.doubt : 0))
    .map((concept) => [concept, concept.sets.filter((set) => rank(concept) < 2 || set.rows.some(matches))])
    .filter(([, sets]) => sets.length);
  byId("found").textContent = `${waiting.length} of ${count(concepts.length, "concept")}.`;
  byId("concepts").replaceChildren();
  showMore(PAGE);
}

function setFilters(query, differing) {
  byId("search").value = query;
  if (byId("differing")) byId("differing").checked = differing;
  listConcepts();
}

drawMap();
for (const id of ["first", "second"]) {
  byId(id).append(...data.languages.map((name, i) => make("option", { value: i }, name)));
  byId(id).onchange = () => choosePair(+byId("first").value, +byId("second").value);
}
const pairs = data.shared.flatMap((row, a) => row.slice(0, a).map((share, b) => [share, b, a]));
choosePair(...pairs.reduce((x, y) => (y[0] > x[0] ? y : x)).slice(1));
for (const id of ["search", "order", "differing"]) byId(id)?.addEventListener("input", listConcepts);
byId("more").onclick = () => {
  const [first] = showMore(PAGE);
  first.tabIndex = -1;
  first.focus();
};
if (byId("differences")) {
  byId("differences").textContent = `We differ in ${concepts.filter((c) => c.differs).length} of ${count(concepts.length, "concept")}`;
  byId("differences").onclick = () => setFilters("", true);
}
addEventListener("beforeprint", () => showMore(Infinity));
listConcepts();
