// Tables of aligned words.

function soundCells(cells, marked = []) {
  return cells.map((segment, i) => {
    const [shown, , kind] = core.segments[segment], node = document.createElement("td");
    node.className = marked.includes(i) ? `cell marked ${kind}` : `cell ${kind}`;
    node.textContent = shown;
    return node;
  });
}

const noteCell = (...children) => make("td", { class: "note" }, children);
const wordsTable = (lines) => wide(make("table", { class: "words" }, lines));
const rowHeader = (row, href = addressOf("concept", wordValues(row))) => make("th", { scope: "row", title: nameOf(row) }, link(href, nameOf(row)));

/** It stands before the sounds, so that it is in view beside a long word. */
function confidenceCell(row) {
  if (isYours(row)) return noteCell("yours");
  return make("td", { class: classes("note", isDoubtful(row) && "doubt") }, row.confidence !== null && decimal(row.confidence));
}

/** Some rows of one set, without the columns that none of them fills. Returns those columns too. */
function filledColumns(some) {
  return some[0].cells.map((_, j) => j).filter((j) => some.some((row) => core.segments[row.cells[j]][1] !== "∅"));
}

function excerpt(some, marked = []) {
  const columns = filledColumns(some), places = marked.map((j) => columns.indexOf(j));
  return wordsTable(some.map((row) => make("tr", {}, rowHeader(row), soundCells(columns.map((j) => row.cells[j]), places))));
}

/** Of a compound, the morpheme that this row is stands out. */
function wholeWord(row) {
  return ipa(row.pieces.length ? joined(row.pieces.map(([text, n]) => (n === row.number ? make("strong", {}, text) : text)), "+") : row.word);
}

const protoform = (text) => make("span", { class: "ipa form" }, text);

function protoformsOf(set) {
  return joined((protoforms[set.number] ?? []).map(([text]) => protoform(text)));
}

const legend = () => make("div", { class: "chips legend" }, core.classes.map((name) => make("span", { class: name }, name)));

/** A compound as a whole, with the set of each morpheme under it. */
function compound(row, chosen) {
  return make("div", { class: "morphemes" }, row.pieces.map(([text, n]) =>
    make("span", { class: n === chosen?.number && "chosen" }, ipa(text), make("span", { class: "under" }, n === null ? "no set" : wordLink(rows[n], rows[n].set.label)))));
}
