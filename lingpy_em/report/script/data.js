// The parts that Python has packed. types.d.ts says what each holds.

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/**
 * The editor replaces this, and asks its server.
 * @param {string} name
 * @returns {Promise<unknown>}
 */
let unpack = (name) => {
  const text = atob(document.getElementById(`part-${name}`)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
};

/**
 * @template {keyof Parts} Name
 * @param {Name} name
 */
function part(name) {
  if (!unpacked.has(name)) {
    const promise = unpack(name);
    unpacked.set(name, promise);
    promise.catch(() => unpacked.delete(name)); // a server may answer the next time
  }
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
/** @type {Words["segments"]} */
let segments;
/** The first of the segments. */
const GAP = 0;
/**
 * By language.
 * @type {Map<number, number>}
 */
let groupOf;

async function load() {
  const [words] = await Promise.all([part("words"), loadFindings()]);
  concepts = core.concepts.map((name, number) => ({ name, number, rows: [] }));
  [rows, sets] = [[], []];
  takeWords(words);
}

/** In the editor, these change whenever the server has counted or reconstructed. */
async function loadFindings() {
  [core, sharing, protoforms] = await Promise.all([
    part("core"),
    part("sharing"),
    part("protoforms"),
  ]);
  groupOf = new Map(core.groups.flatMap((group, n) => group.map((language) => [language, n])));
  fixture("#headline", HTMLElement).textContent = core.headline;
  if (core.across) fixture('nav [href="#concepts"]', HTMLElement).textContent = "Sets";
  searchBox.placeholder = `Search: ${topic()}, language, form`;
}

/**
 * Takes all the words, or those that a decision has changed.
 * @param {Words} words
 */
function takeWords({ size, numbers, rows: columns, sets: changedSets, segments: all }) {
  segments = all;
  for (const [number, label, merger] of changedSets) {
    // A set may have come and gone in another tab.
    while (sets.length <= number) {
      sets.push({ number: sets.length, label: "", merger: [], rows: [], guests: [] });
    }
    Object.assign(sets[number], { label, merger });
  }
  const fresh = (columns.set ?? []).map((_, n) => rowFrom(columns, n, numbers?.[n] ?? n));
  // A proto-form that was guessed for other words would mislead until the next history.
  for (const row of numbers ? fresh : []) {
    const before = rows[row.number]?.set;
    for (const set of before === row.set ? [] : [before ?? row.set, row.set]) {
      if (protoforms[set.number]?.[0][1] !== null) delete protoforms[set.number];
    }
  }
  dropRows(new Set([...fresh.flatMap((row) => rows[row.number] ?? []), ...rows.splice(size)]));
  for (const row of fresh) {
    rows[row.number] = row;
    row.set.rows.push(row);
    row.concept.rows.push(row);
    for (const other of row.also) sets[other].guests.push(row);
  }
}

/** @param {Set<Row>} old */
function dropRows(old) {
  /** @param {Row} row */
  const stays = (row) => !old.has(row);
  for (const home of new Set([...old].flatMap((row) => [row.set, row.concept]))) {
    home.rows = home.rows.filter(stays);
  }
  for (const n of [...old].flatMap((row) => row.also))
    sets[n].guests = sets[n].guests.filter(stays);
}

/**
 * @param {Words["rows"]} columns
 * @param {number} n Its place in the columns.
 * @param {number} number
 * @returns {Row}
 */
function rowFrom(columns, n, number) {
  return {
    number,
    set: sets[columns.set[n]],
    concept: concepts[columns.concept[n]],
    language: columns.language[n],
    cells: columns.cells[n],
    ignored: columns.ignored[n],
    word: columns.word[n],
    typed: columns.typed[n],
    note: columns.note[n],
    pieces: columns.pieces[n],
    confidence: columns.confidence[n],
    origin: columns.origin[n],
    isAligned: columns.isAligned[n],
    remark: columns.remark[n],
    next: columns.next[n],
    also: columns.also[n],
    folded: null,
  };
}

/** @param {Concept} concept */
const evidenceOf = ({ number }) => part(`concept-${number - (number % core.conceptsInPart)}`);

/** What the words of a page have in common. */
const topic = () => (core.across ? "gloss" : "concept");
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
const soundAt = (row, column) => segments[row.cells[column]]?.[1];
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
  const own = row.cells.map((x) => segments[x]);
  return own.map(([shown, , soundClass]) => (soundClass === "gap" ? "" : shown)).join("");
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

/** @param {Row[]} some */
const wholeSets = (some) => [...new Set(some.map((row) => row.set))].flatMap((set) => set.rows);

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
 * Whether the linguist has judged a word of each set, and so has kept them apart.
 * @param {Merger} merger
 */
const isRejected = ({ set, other }) => set.rows.some(isYours) && other.rows.some(isYours);

/**
 * The editor replaces this, and asks for one pair only.
 * @param {number} a
 * @param {number} b A later language.
 */
let pairTable = async (a, b) => (await part(`pairs-${a}`))[b];

/**
 * It is null for two distant languages of a very long list.
 * @param {number} a
 * @param {number} b
 * @returns {Promise<Correspondence[] | null>}
 */
async function correspondences(a, b) {
  const table = await pairTable(Math.min(a, b), Math.max(a, b));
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
