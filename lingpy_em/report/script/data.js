// The parts that Python has packed. types.d.ts says what each holds.

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/**
 * @param {string} name
 * @returns {Promise<unknown>}
 */
function unpack(name) {
  const text = atob(document.getElementById(`part-${name}`)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/**
 * @template {keyof Parts} Name
 * @param {Name} name
 */
function part(name) {
  if (!unpacked.has(name)) unpacked.set(name, unpack(name));
  return /** @type {Promise<Parts[Name]>} */ (unpacked.get(name));
}

// `load` sets these before any view is shown.
/** @type {Core} */
let core;
/** @type {Parts["sharing"]} */
let sharing;
/** @type {Parts["protoforms"]} */
let protoforms;
/** @type {Row[]} */
let rows;
/** @type {CognateSet[]} */
let sets;
/** @type {Concept[]} */
let concepts;
/**
 * By language.
 * @type {Map<number, number>}
 */
let groupOf;

async function load() {
  const parts = await Promise.all([
    part("core"),
    part("sharing"),
    part("protoforms"),
    part("words"),
  ]);
  const words = parts[3];
  [core, sharing, protoforms] = parts;
  groupOf = new Map(core.groups.flatMap((group, n) => group.map((language) => [language, n])));
  concepts = core.concepts.map((name, number) => ({ name, number, rows: [] }));
  sets = words.sets.map(([label, merger], number) => ({
    label,
    merger,
    number,
    rows: [],
    guests: [],
  }));
  rows = words.rows.set.map((_, number) => rowFrom(words.rows, number));
  for (const row of rows) {
    row.set.rows.push(row);
    row.concept.rows.push(row);
    for (const other of row.also) sets[other].guests.push(row);
  }
}

/**
 * @param {Parts["words"]["rows"]} columns
 * @param {number} number
 * @returns {Row}
 */
function rowFrom(columns, number) {
  return {
    number,
    set: sets[columns.set[number]],
    concept: concepts[columns.concept[number]],
    language: columns.language[number],
    cells: columns.cells[number],
    ignored: columns.ignored[number],
    word: columns.word[number],
    typed: columns.typed[number],
    pieces: columns.pieces[number],
    confidence: columns.confidence[number],
    origin: columns.origin[number],
    remark: columns.remark[number],
    next: columns.next[number],
    also: columns.also[number],
    folded: null,
  };
}

/** What a row is. */
const unit = () => (core.partial ? "morpheme" : "word");
/** @param {Row} row */
const nameOf = (row) => core.languages[row.language];
/** @param {Row} row */
const isYours = (row) => row.origin !== "guess" && row.origin !== "withheld";
/** @param {Row} row */
const isDoubtful = (row) => row.confidence !== null && row.confidence < core.doubtful;
/**
 * The sound that a cell counts as.
 * @param {Row} row
 * @param {number} column
 */
const soundAt = (row, column) => core.segments[row.cells[column]]?.[1];
/**
 * Of the common concepts of two languages.
 * @param {number} a
 * @param {number} b
 */
const percent = (a, b) => Math.round((100 * sharing.cognate[a][b]) / sharing.common[a][b]);

/**
 * Whether two languages are in groups with no shown connection.
 * @param {number} a
 * @param {number} b
 */
const areApart = (a, b) => groupOf.has(a) && groupOf.has(b) && groupOf.get(a) !== groupOf.get(b);

/**
 * Whether any of these rows could be cognate with any of the others.
 * @param {Row[]} some
 * @param {Row[]} others
 */
function shareGroup(some, others) {
  return some.some((row) => others.some((other) => !areApart(row.language, other.language)));
}

/** @param {Row[]} some */
const spanGroups = (some) => some.some((row) => areApart(row.language, some[0].language));

/** @param {Row} row */
function soundsOf(row) {
  const segments = row.cells.map((x) => core.segments[x]);
  return segments.map(([shown, , soundClass]) => (soundClass === "gap" ? "" : shown)).join("");
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function grouped(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const found = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const own = found.get(key);
    if (own) own.push(item);
    else found.set(key, [item]);
  }
  return found;
}

/** @param {Row[]} some */
const byLanguage = (some) =>
  some.toSorted((a, b) => a.language - b.language || a.number - b.number);

/**
 * Each set with those of these rows that it has, the largest first.
 * @param {Row[]} some
 */
function bySet(some) {
  return [...grouped(byLanguage(some), (row) => row.set)].sort((a, b) => b[1].length - a[1].length);
}

/**
 * The set that this one may be one with. Across groups, nothing is proposed.
 * @param {CognateSet} set
 */
function mergerOf(set) {
  if (set.merger.length === 0 || set.merger[1] < core.likely) return null;
  const other = sets[set.merger[0]];
  return shareGroup(set.rows, other.rows) ? { set, other, probability: set.merger[1] } : null;
}
/** @typedef {NonNullable<ReturnType<typeof mergerOf>>} Merger */

/**
 * It is null for two distant languages of a very long list.
 * @param {number} a
 * @param {number} b
 * @returns {Promise<Correspondence[] | null>}
 */
async function correspondences(a, b) {
  const table = (await part(`pairs-${Math.min(a, b)}`))[Math.max(a, b)];
  if (!table) return null;
  if (table.length === 0) return [];
  const [first, second, counts, strengths] = table;
  return counts.map((count, i) => ({
    sounds: a < b ? [first[i], second[i]] : [second[i], first[i]],
    count,
    strength: strengths[i],
  }));
}

/**
 * The languages that have a concept in common with this one, the nearest first.
 * @param {number} a
 */
function relativesOf(a) {
  /** @param {number} b */
  const share = (b) => sharing.cognate[a][b] / sharing.common[a][b];
  const others = [...core.languages.keys()].filter((b) => b !== a && sharing.common[a][b]);
  return others.sort((x, y) => share(y) - share(x));
}

/** @param {Clade[]} tree */
const languagesIn = (tree) => tree.flatMap((clade) => clade.language ?? []);
