// What should I check?

views.check = async (values) => {
  const { language, below = `${core.doubtful}` } = values;
  const whose = values.whose ?? (rows.every(isYours) ? "yours" : "guesses");
  const wanted = core.languages.indexOf(language ?? "");
  if (language && wanted < 0) return missing("language", language);
  /** @param {Row} row */
  const isOwn = (row) => wanted < 0 || row.language === wanted;
  const words = rows
    .filter((row) => row.confidence !== null && row.confidence < Number(below))
    .filter((row) => isOwn(row) && isYours(row) === (whose === "yours"))
    .sort((a, b) => (a.confidence ?? 0) - (b.confidence ?? 0));
  const mergers = likelyMergers().filter((merger) => {
    const both = [...merger.set.rows, ...merger.other.rows];
    return both.some(isOwn) && isRejected(merger) === (whose === "yours");
  });
  return [
    "To check",
    heading("What should I check?"),
    checkMenus(language, below, whose),
    make("div", { class: "columns doubts" }, doubtsCard(words), mergersCard(mergers, isOwn)),
  ];
};

/**
 * @param {string | undefined} language
 * @param {string} below
 * @param {string} whose
 */
function checkMenus(language, below, whose) {
  /** @type {MenuOption[]} */
  const limits = [...new Set([20, 40, 60, core.doubtful])].map((x) => [x, `below ${decimal(x)}`]);
  /** @type {MenuOption[]} */
  const owners = [
    ["guesses", "the program's guesses"],
    ["yours", "your own judgements"],
  ];
  return controls(
    menu("Language", "language", [["", "all"], ...core.languages], language),
    menu("Confidence", "below", [...limits, [101, "any"]], below),
    rows.some(isYours) && menu("Of", "whose", owners, whose),
  );
}

/** The likeliest first. Two sets that name each other are listed once. */
function likelyMergers() {
  const all = sets.flatMap((set) => mergerOf(set) ?? []);
  all.sort((a, b) => b.probability - a.probability);
  return [...grouped(all, ({ set, other }) => mergerKey(set, other)).values()].map((own) => own[0]);
}

/** @param {Row[]} words */
function doubtsCard(words) {
  return card(
    `Doubtful ${unit()}s: ${figure(words.length)}`,
    hint(
      "The confidence is the chance that a word is with most of its cognates, ",
      "and mostly with cognates.",
    ),
    paged("doubts", words, {
      size: 40,
      show: doubtLine,
      frame: (lines) => figures(["#confidence", "word"], lines),
    }),
  );
}

/** @param {Row} row */
function doubtLine(row) {
  const word = cell(wordLink(row), ` ‘${row.concept.name}’`);
  return make("tr", {}, numberCell(decimal(row.confidence ?? 0)), word);
}

/**
 * @param {Merger[]} mergers
 * @param {(row: Row) => boolean} isOwn
 */
function mergersCard(mergers, isOwn) {
  return card(
    `Sets that may be one: ${figure(mergers.length)}`,
    hint(`Each has a probability of ${decimal(core.likely)} or more that its words are cognate.`),
    paged("mergers", mergers, {
      size: 25,
      show: (merger) => mergerLine(merger, isOwn),
      frame: (lines) => figures(["#probability", "sets"], lines),
    }),
  );
}

/**
 * @param {Merger} merger
 * @param {(row: Row) => boolean} isOwn
 */
function mergerLine(merger, isOwn) {
  const concept = conceptOfMerger(merger);
  /**
   * @param {CognateSet} set
   * @param {CognateSet} partner
   */
  function sample(set, partner) {
    const related = set.rows.filter((row) => shareGroup([row], partner.rows));
    const row = related.find(isOwn) ?? related[0];
    const word = [` ${nameOf(row)} `, ipa(soundsOf(row)), glossText(row), " "];
    return make(
      "div",
      {},
      note(`set ${set.label}`),
      word,
      andMore(set.rows.length - 1, set, concept),
    );
  }
  const { set, other, probability } = merger;
  const both = cell(
    mergerLink(merger, core.across ? "Compare the two sets" : `‘${concept.name}’`),
    sample(set, other),
    sample(other, set),
  );
  return make("tr", {}, numberCell(decimal(probability)), both);
}
