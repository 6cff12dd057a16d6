// The parts that Python has packed. report/content.py says what each holds.

const unpacked = new Map();
function part(name) {
  if (!unpacked.has(name)) {
    const text = atob(document.getElementById(`part-${name}`).textContent), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    unpacked.set(name, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json());
  }
  return unpacked.get(name);
}

/** These are set before any view is shown. */
let core, sharing, protoforms, rows, sets, concepts;
const groupOf = new Map();

async function load() {
  let words;
  [core, sharing, protoforms, words] = await Promise.all(["core", "sharing", "protoforms", "words"].map(part));
  core.groups.forEach((group, n) => group.forEach((language) => groupOf.set(language, n)));
  concepts = core.concepts.map((name, number) => ({ name, number, rows: [] }));
  sets = words.sets.map(([label, merger], number) => ({ label, merger, number, rows: [], guests: [] }));
  const of = words.rows;
  rows = of.set.map((set, number) => {
    const row = {
      number, set: sets[set], concept: concepts[of.concept[number]], language: of.language[number],
      cells: of.cells[number], ignored: of.ignored[number], word: of.word[number], typed: of.typed[number],
      pieces: of.pieces[number], confidence: of.confidence[number], origin: of.origin[number],
      remark: of.remark[number], next: of.next[number], also: of.also[number], folded: null,
    };
    row.set.rows.push(row);
    row.concept.rows.push(row);
    for (const other of row.also) sets[other].guests.push(row);
    return row;
  });
}

const nameOf = (row) => core.languages[row.language];
const isYours = (row) => !["guess", "withheld"].includes(row.origin);
const isDoubtful = (row) => row.confidence !== null && row.confidence < core.doubtful;
const areApart = (a, b) => groupOf.has(a) && groupOf.has(b) && groupOf.get(a) !== groupOf.get(b);
const percent = (a, b) => Math.round((100 * sharing.cognate[a][b]) / sharing.common[a][b]);
const soundsOf = (row) => row.cells.map((x) => core.segments[x]).filter(([, , kind]) => kind !== "gap").map(([shown]) => shown).join("");

function grouped(items, key) {
  const found = new Map();
  for (const item of items) found.get(key(item))?.push(item) ?? found.set(key(item), [item]);
  return found;
}

/** Each set of a concept with its rows there, the largest first. */
const setsOf = (concept) => [...grouped(concept.rows, (row) => row.set)].sort((a, b) => b[1].length - a[1].length);

/** Nothing is found for two distant languages of a very long list. */
async function correspondences(a, b) {
  const table = (await part(`pairs-${Math.min(a, b)}`))[Math.max(a, b)];
  return table && (table[0] ?? []).map((_, i) => ({
    sounds: a < b ? [table[0][i], table[1][i]] : [table[1][i], table[0][i]], count: table[2][i], strength: table[3][i],
  }));
}

/** The languages that have a concept in common with this one, the nearest first. */
function relativesOf(a) {
  const share = (b) => sharing.cognate[a][b] / sharing.common[a][b];
  return core.languages.map((_, b) => b).filter((b) => b !== a && sharing.common[a][b]).sort((x, y) => share(y) - share(x));
}
