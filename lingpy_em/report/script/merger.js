// Are these two sets one?

/** Of each set, the panel shows so many words. */
const MERGER_WORDS = 6;

/**
 * @param {CognateSet} a
 * @param {CognateSet} b
 */
const mergerKey = (a, b) => `${Math.min(a.number, b.number)} ${Math.max(a.number, b.number)}`;

/**
 * One in which both sets have words, if there is any.
 * @param {Merger} merger
 */
function conceptOfMerger({ set, other }) {
  const theirs = new Set(other.rows.map((row) => row.concept));
  return (set.rows.find((row) => theirs.has(row.concept)) ?? set.rows[0]).concept;
}

/**
 * @param {Merger} merger
 * @param {Child} text
 */
function mergerLink(merger, text) {
  return conceptLink(
    conceptOfMerger(merger),
    { set: merger.set.label, or: merger.other.label },
    text,
  );
}

/**
 * The pairs of their words that are likeliest to be cognate, and then each set.
 * @param {Concept} concept
 * @param {CognateSet} set
 * @param {CognateSet} other
 */
async function mergerPanel(concept, set, other) {
  const pairs = (await evidenceOf(concept)).mergers[mergerKey(set, other)] ?? [];
  const compared = pairs.map(async ([a, b, probability, aligned]) => [
    subheading(
      wordLink(rows[a]),
      glossText(rows[a]),
      " and ",
      wordLink(rows[b]),
      glossText(rows[b]),
      note(` ${decimal(probability)}`),
    ),
    await comparison(rows[a], rows[b], aligned),
  ]);
  /** @param {CognateSet} one */
  const wordsOf = (one) => [
    subheading(`Set ${one.label} `, protoformsOf(one)),
    excerpt(byLanguage(one.rows).slice(0, MERGER_WORDS)),
    andMore(one.rows.length - MERGER_WORDS, one, concept),
  ];
  const isAcross =
    set.rows.length > 0 && other.rows.length > 0 && !shareGroup(set.rows, other.rows);
  return panel(
    `Are sets ${set.label} and ${other.label} one?${core.across ? "" : ` ‘${concept.name}’`}`,
    { or: "" },
    isAcross && paragraph("They are in different groups, so a likeness is a loan or chance."),
    set.rows.length > 0 && other.rows.length > 0 && set !== other && mergerActions(set, other),
    await Promise.all(compared),
    pairs.length > 0 && countsHint(),
    wordsOf(set),
    wordsOf(other),
  );
}

/**
 * @param {CognateSet} set
 * @param {CognateSet} other
 */
function mergerActions(set, other) {
  const both = [set.rows[0], other.rows[0]];
  /** @param {string} kind */
  async function settleBoth(kind) {
    await decide({ kind, rows: both });
    location.hash = changed({ set: "", or: "" });
  }
  return make(
    "div",
    { class: "controls screen" },
    button("Merge them", () => settleBoth("merge")),
    button("Confirm both as they are", () => settleBoth("confirm")),
  );
}
