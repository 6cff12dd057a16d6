// The desk of a saved report. It keeps its reader's decisions in the browser, for download.
// It only regroups the words. The program weighs and aligns them when it gets the table.

/**
 * A decision as the browser stores it.
 * @typedef {object} Stored
 * @property {DecisionCells} cells
 * @property {number[]} rows
 * @property {number} other Or -1.
 */

/** @typedef {{steps: Stored[][], done: number, skipped: number[], author: string}} Notebook */

/** @implements {Desk} */
class BrowserDesk {
  isEditor = false;
  /** @type {Notebook} */
  book = { steps: [], done: 0, skipped: [], author: "" };
  /** @type {Question[]} */
  questions = [];
  /** The rows whose sets have been decided about. A question on them is out of date. */
  touched = new Set();
  isStored = true;

  async open() {
    this.questions = await part("questions");
    this.readStorage();
    await this.replay(false);
    additions.decisions = () => downloadCard(this);
    // Another tab has the same report, and has decided something.
    addEventListener("storage", async ({ key }) => {
      if (key !== core.id) return;
      this.readStorage();
      await this.replay(true);
      await render();
      showDeskBar();
    });
  }

  readStorage() {
    try {
      this.book = JSON.parse(localStorage.getItem(core.id) ?? "null") ?? this.book;
    } catch {
      this.isStored = false;
    }
  }

  store() {
    try {
      localStorage.setItem(core.id, JSON.stringify(this.book));
    } catch {
      this.isStored = false;
      window.onbeforeunload = (event) => event.preventDefault();
    }
  }

  /** @param {boolean} isAfresh */
  async replay(isAfresh) {
    if (isAfresh) await load();
    this.touched.clear();
    for (const one of this.book.steps.slice(0, this.book.done).flat()) this.follow(one);
  }

  /** @param {Stored} stored */
  follow({ cells: [kind, , , text], rows: numbers, other }) {
    const concerned = numbers.map((n) => rows[n]);
    const all = other < 0 ? concerned : [...concerned, rows[other]];
    if (!["note", "loan", "inherited"].includes(kind)) {
      for (const row of wholeSets(all)) this.touched.add(row.number);
    }
    EFFECTS[kind](concerned, rows[other], text);
  }

  /** @param {Decision[]} step */
  async decide(step) {
    const stored = step.flatMap(spelledOut).map((one) => ({
      cells: cellsOf(one),
      rows: (one.rows ?? []).map((row) => row.number),
      other: one.other?.number ?? -1,
    }));
    if (!stored.length) throw new Error("there is nothing to confirm");
    this.book.steps.splice(this.book.done++, Number.POSITIVE_INFINITY, stored);
    this.store();
    for (const one of stored) this.follow(one);
  }

  /** @param {Move} name */
  async move(name) {
    const { book } = this;
    if (name === "skip") book.skipped.push(this.openQuestions()[0]);
    else if (name === "unskip") book.skipped = [];
    else book.done += name === "undo" ? -1 : 1;
    this.store();
    if (name === "undo" || name === "redo") await this.replay(true);
  }

  /** Their numbers. */
  openQuestions() {
    return [...this.questions.keys()].filter(
      (n) =>
        !this.book.skipped.includes(n) &&
        !this.questions[n].groups.some(([first]) => this.touched.has(first)),
    );
  }

  get progress() {
    const { steps, done, skipped } = this.book;
    const open = this.openQuestions();
    return {
      steps: done,
      undo: (steps[done - 1] ?? []).map(({ cells }) => cells),
      redo: (steps[done] ?? []).map(({ cells }) => cells),
      question: this.questions[open[0]] ?? null,
      skipped: skipped.length,
      doubt: open.length + skipped.length,
      firstDoubt: this.questions.length,
    };
  }

  async decisions() {
    return this.book.steps.slice(0, this.book.done).flatMap((step) => step.map((x) => x.cells));
  }

  status() {
    const place = this.isStored ? "only in this browser" : "lost when you close this page";
    const text = `${count(this.book.done, "decision")}, ${place}: download`;
    return this.book.done > 0 && link("#decisions", text);
  }
}

/**
 * The owner's sets may have changed meanwhile, so a confirmation names all the words that were seen.
 * @param {Decision} decision
 * @returns {Decision[]}
 */
function spelledOut(decision) {
  if (decision.kind !== "confirm") return [decision];
  const seen = wholeSets(decision.rows ?? decision.concept?.rows ?? []);
  const members = seen.filter((row) => row.origin !== "withheld");
  return bySet(members).map(([, own]) => ({ kind: "set", rows: own }));
}

/** @param {Row[]} some */
const membersOf = (some) =>
  wholeSets(some).filter((row) => row.origin !== "withheld" || some.includes(row));

/** @param {Row[]} some */
function settle(some) {
  for (const row of some) {
    if (isYours(row)) continue;
    row.origin = "checked";
    if (row.remark === "withheld") row.remark = "";
  }
}

/**
 * The words lose their gaps, which suited their earlier sets.
 * @param {Row[]} some
 * @param {CognateSet} [set] By default, a new one.
 */
function regroup(some, set = newSet()) {
  for (const row of some.filter((x) => x.set !== set)) {
    row.set.rows = row.set.rows.filter((x) => x !== row);
    row.set.merger = [];
    Object.assign(row, { set, ignored: null, next: [], confidence: null });
    row.cells = row.cells.filter((segment) => segment !== GAP);
    set.rows.push(row);
  }
  const width = Math.max(...set.rows.map((row) => row.cells.length));
  for (const row of set.rows) {
    row.cells = [...row.cells, ...Array(width - row.cells.length).fill(GAP)];
  }
  set.merger = [];
  for (const row of some) row.concept.isRegrouped = true;
}

function newSet() {
  const label = `new ${sets.filter((set) => set.label.startsWith("new ")).length + 1}`;
  sets.push({ label, number: sets.length, merger: [], rows: [], guests: [] });
  return sets[sets.length - 1];
}

/**
 * @param {Row[]} some
 * @param {(some: Row[]) => void} act
 */
function settling(some, act) {
  const before = membersOf(some);
  act(some);
  settle(before);
}

/**
 * What data/deciding.py does to the sets.
 * @type {Record<string, (named: Row[], other: Row, text: string) => void>}
 */
const EFFECTS = {
  move: (named, other) => settling([...named, other], () => regroup(named, other.set)),
  merge: (named) => settling(named, () => regroup(membersOf(named), named[0].set)),
  split: (named) => settling(named, () => regroup(named)),
  set: (named) => settle(named),
  cognate(named) {
    const [[largest]] = bySet(membersOf(named));
    regroup(membersOf(named), largest);
    settle(named);
  },
  apart(named, other) {
    if (named[0].set === other.set) regroup(named);
    settle([named[0], other]);
  },
  withhold: (named) => markWords(named, { origin: "withheld", remark: "withheld" }),
  loan: (named) => markWords(named, { remark: "loan" }),
  inherited: (named) => markWords(named, { remark: "" }),
  note: (named, _, text) => markWords(named, { note: text === NONE ? "" : text }),
};

/**
 * @param {Row[]} some
 * @param {Partial<Row>} fields
 */
function markWords(some, fields) {
  for (const row of some) Object.assign(row, fields);
}

/**
 * As formats/tables/spreadsheet.py writes a cell, so that a spreadsheet sees no formula.
 * @param {string} text
 */
function sheetCell(text) {
  const bare = text.replace(/^'+/, "");
  const marked = /^[-=+@"]/.test(bare) && /[^-\d. ]/.test(bare) ? `'${text}` : text;
  return /["\t\r\n]/.test(marked) ? `"${marked.replaceAll('"', '""')}"` : marked;
}

/** @param {BrowserDesk} own */
function downloadCard(own) {
  const author = make("input", { value: own.book.author, "data-key": "author" });
  async function save() {
    own.book.author = author.value.trim();
    own.store();
    const lines = (await own.decisions()).map(([kind, concept, words, to]) =>
      [kind, concept, words.join("; "), to, "", own.book.author].map(sheetCell).join("\t"),
    );
    const header = "\ufeffDECISION\tCONCEPT\tWORDS\tTO\tNOTE\tAUTHOR";
    download(new Blob([[header, ...lines, ""].join("\n")]), "decisions.tsv");
  }
  return card(
    "Send them to the owner of the list",
    paragraph(
      "This page keeps your decisions in your browser, and the file itself does not change. ",
      "The owner adds your table in the editor, or gives it to a command with --decisions.",
    ),
    controls(
      make("label", {}, "Your name ", author),
      button("Download decisions.tsv", save, { disabled: !own.book.done }),
    ),
  );
}

function startReport() {
  return start(async () => {
    const own = new BrowserDesk();
    desk = own;
    await own.open();
  });
}
