// Words of other sets, with any gloss, that may be a word's cognates.

/**
 * @param {Row} row
 * @param {RowEvidence} evidence
 */
async function candidatesSection(row, { candidates = [] }) {
  // The reader of a saved report may have joined some of them.
  const open = candidates.filter(([other]) => rows[other].set !== row.set);
  const blocks = open.map((one) => candidateBlock(row, one, decimal(one[1]), [row, rows[one[0]]]));
  return [
    subheading("Its best other candidates"),
    open.length ? [await Promise.all(blocks), countsHint()] : hint("No other word is likely."),
  ];
}

/**
 * @param {Row} row
 * @param {Candidate} candidate
 * @param {Child} score
 * @param {[moved: Row, other: Row]} joining
 */
async function candidateBlock(row, [number, , aligned, meaning], score, joining) {
  const other = rows[number];
  const size = other.set.rows.length;
  return make(
    "div",
    { class: "candidate" },
    make("div", {}, make("strong", {}, score), " ", wordLink(other), ` ‘${other.concept.name}’`),
    await comparison(row, other, aligned),
    hint(
      `Meaning: ${meaning}. `,
      other.set === row.set
        ? "The two are in one set."
        : size > 1 && ["It is in ", setLink(other.set), `, with ${count(size - 1, "other")}.`],
    ),
    other.set !== row.set && joinButtons(...joining),
  );
}

/**
 * @param {Row} moved
 * @param {Row} other
 */
function joinButtons(moved, other) {
  const isAlone = moved.set.rows.length === 1;
  /** @param {string} name */
  const small = (name) => ({
    class: "small",
    "data-key": `${name} ${moved.number} ${other.number}`,
  });
  const join = () => decide({ kind: "cognate", rows: [other, moved] });
  const move = () => moveTo([moved], other.set);
  return make(
    "div",
    { class: "actions screen" },
    button(
      isAlone || other.set.rows.length === 1 ? "Join" : "Join the two sets",
      join,
      small("join"),
    ),
    !isAlone &&
      button(
        `Move only ${nameOf(moved)} ${moved.word} to set ${other.set.label}`,
        move,
        small("move"),
      ),
  );
}
