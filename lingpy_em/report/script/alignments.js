// Tables of aligned words.

const noteCell = maker("td", { class: "note" });
/** @param {string} text A guess begins with a question mark. */
const protoform = (text) =>
  make("span", { class: classes("ipa form", text[0] === "*" && "own") }, text);
const yoursTag = (text = "yours") => make("span", { class: "tag own" }, `✓ ${text}`);
/**
 * One that the linguist has typed in the editor. The history may not have it as yet.
 * @type {(set: CognateSet) => string | undefined}
 */
let givenProtoform = () => undefined;
/** @param {Child} lines */
const wordsTable = (lines) => wide(make("table", { class: "words" }, lines));

/**
 * @param {number[]} cells
 * @param {number[]} marked
 */
function soundCells(cells, marked = []) {
  return cells.map((segment, i) => {
    // A view has thousands of these, and `make` is slower.
    const [shown, , soundClass] = segments[segment];
    const node = document.createElement("td");
    node.className = marked.includes(i) ? `cell marked ${soundClass}` : `cell ${soundClass}`;
    node.textContent = shown;
    return node;
  });
}

/** @param {Row} row */
function rowHeader(row, href = conceptAddress(wordValues(row))) {
  return make("th", { scope: "row", title: nameOf(row) }, link(href, nameOf(row)));
}

/**
 * Across meanings, each word shows its own.
 * @param {Row} row
 */
const glossCell = ({ concept: { name } }) =>
  core.across && make("td", { class: "note meaning", title: name }, `‘${name}’`);
/** @param {Row} row */
const glossText = (row) => core.across && ` ‘${row.concept.name}’`;

/**
 * It stands before the sounds, so that it is in view beside a long word.
 * @param {Row} row
 */
function confidenceCell(row) {
  if (isYours(row)) return make("td", { class: "note own", title: "your judgement" }, "✓");
  const text = row.confidence !== null && decimal(row.confidence);
  return make("td", { class: classes("note", isDoubtful(row) && "doubt") }, text);
}

/**
 * The columns in which any of these rows of one set has a sound.
 * @param {Row[]} some
 */
function filledColumns(some) {
  const columns = [...(some[0]?.cells.keys() ?? [])];
  return columns.filter((j) => some.some((row) => soundAt(row, j) !== "∅"));
}

/**
 * Some rows of one set.
 * @param {Row[]} some
 * @param {number[]} marked Columns.
 * @param {Child} below A last line. With it, the glosses are left out.
 */
function excerpt(some, marked = [], below = null) {
  const columns = filledColumns(some);
  const places = marked.map((j) => columns.indexOf(j));
  const lines = some.map((row) => {
    const cells = columns.map((j) => row.cells[j]);
    return make("tr", {}, rowHeader(row), soundCells(cells, places), !below && glossCell(row));
  });
  return wordsTable([lines, below]);
}

/**
 * Leads to the rows that an excerpt leaves out.
 * @param {number} left
 * @param {CognateSet} set
 * @param {Concept} [concept]
 */
const andMore = (left, set, concept) => left > 0 && note(setLink(set, `and ${left} more`, concept));

/**
 * Of a compound, the morpheme that this row is stands out.
 * @param {Row} row
 */
function wholeWord(row) {
  if (!row.pieces.length) return ipa(row.word);
  const pieces = row.pieces.map(([text, n]) =>
    n === row.number ? make("strong", {}, text) : text,
  );
  return ipa(joined(pieces, "+"));
}

/** @param {CognateSet} set */
function protoformsOf(set) {
  const given = givenProtoform(set);
  const texts = given ? [`*${given}`] : (protoforms[set.number] ?? []).map(([text]) => text);
  return joined(texts.map(protoform));
}

function legend() {
  const chips = core.classes.map((name) => make("span", { class: name }, name));
  return make("div", { class: "chips legend" }, chips);
}

/**
 * A compound as a whole, with the set of each morpheme under it.
 * @param {Row} row
 * @param {Row} [chosen]
 */
function compound(row, chosen) {
  const morphemes = row.pieces.map(([text, n]) => {
    const set = n === null ? "no set" : wordLink(rows[n], rows[n].set.label);
    const under = make("span", { class: "under" }, set);
    return make("span", { class: n === chosen?.number && "chosen" }, ipa(text), under);
  });
  return make("div", { class: "morphemes" }, morphemes);
}

/**
 * Two words with the count of each correspondence.
 * @param {Row} row
 * @param {Row} other
 * @param {number[][]} [aligned] Their cells, if they are in two sets.
 */
async function comparison(row, other, aligned) {
  if (!aligned && (row.set !== other.set || row.cells.length !== other.cells.length)) return null;
  const pair = [row, other].map((one, k) =>
    aligned ? { ...one, cells: aligned[k], ignored: null } : one,
  );
  const isCounted = row.language !== other.language && !areApart(row.language, other.language);
  const table = isCounted && (await correspondences(row.language, other.language));
  if (!table) return aligned ? excerpt(pair) : null;
  const counts = filledColumns(pair).map((column) => countCell(pair, column, table));
  return excerpt(pair, [], make("tr", {}, cell(), counts));
}

/**
 * @param {Row[]} pair
 * @param {number} column
 * @param {Correspondence[]} table
 */
function countCell(pair, column, table) {
  const [x, y] = pair.map((row) => soundAt(row, column));
  if (!x || !y || pair.some((row) => row.ignored?.includes(column))) return cell();
  const n = table.find(({ sounds }) => sounds[0] === x && sounds[1] === y)?.count ?? 0;
  const byItself = pair.every((row) => row.ignored) ? 1 : 0;
  const attributes = {
    href: n > 0 && pairAddress(pair[0].language, pair[1].language, { x, y }),
    class: n > byItself ? "for" : "against doubt",
    "aria-label": `${x} : ${y}, ${count(n, "time")}`,
  };
  return make("td", { class: "under" }, make(n ? "a" : "span", attributes, `${n}`));
}

function countsHint() {
  return hint(
    "Under each column: how often the two languages show it in their sets. ",
    "Red means in no other word, which speaks against.",
  );
}
