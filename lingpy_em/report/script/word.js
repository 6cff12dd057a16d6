// Why is this word here?

const ORIGINS = {
  guess: "The program has put it there.",
  withheld: "The program has put it there, but you keep it out of all exports.",
  known: "This is your own judgement.",
  checked: "The program has put it there, and you have checked it.",
  changed: "You have put it there, or corrected its set.",
};
/** The lesser reason for a doubt is given too, if it concerns this share of the words. */
const NOTABLE_SHARE = 0.1;

/** @param {Row} row */
async function wordPanel(row) {
  const evidence = (await evidenceOf(row.concept)).rows[row.number] ?? {};
  return panel(
    [`${nameOf(row)} `, wholeWord(row), ` ‘${row.concept.name}’`],
    { language: "", word: "", set: "", nth: "", reflex: "" },
    row.typed && hint("Written ", ipa(row.typed)),
    row.pieces.length > 0 && compound(row, row),
    placeOfWord(row),
    await wordActions(row),
    await additions.reflexes(row),
    row.concept.isRegrouped && hint("The evidence below is about the sets before your decisions."),
    probabilitiesOfWord(row, evidence),
    (protoforms[row.set.number] ?? []).map(protoformLine),
    isDoubtful(row) && section("Why it is doubtful", reasonsForDoubt(row, evidence.doubt)),
    core.across && (await candidatesSection(row, evidence)),
    witnessSections(row, evidence),
    await comparisonSections(row, evidence),
    await additions.wordDetails(row),
    await patternsOfWord(row),
    section("Irregular sounds", irregularSounds(row, evidence)),
    section("Loan?", signsOfLoan(row, evidence)),
  );
}

/**
 * It is left out if it has no items.
 * @param {string} title
 * @param {Child[]} items
 */
const section = (title, items) => items.some(Boolean) && [subheading(title), bullets(items)];
/** @param {Witness} witness */
const witnessText = ([row, probability]) => [
  wordLink(rows[row]),
  glossText(rows[row]),
  ` ${decimal(probability)}`,
];
/** @param {Witness} witness */
function witnessInSet(witness) {
  const { set, concept } = rows[witness[0]];
  return [witnessText(witness), " in ", setLink(set, undefined, concept)];
}

/** @param {Row} row */
function placeOfWord(row) {
  const { set, confidence } = row;
  const others = set.rows.length + set.guests.length - 1;
  const further = row.also.map((n) => setLink(sets[n]));
  return paragraph(
    others > 0
      ? `It is in set ${set.label}, with ${count(others, "other")}. `
      : `It is alone in set ${set.label}. `,
    further.length > 0 && ["You have also put it in ", joined(further), ". "],
    ORIGINS[row.origin],
    confidence !== null && [
      " The confidence is ",
      make("strong", { class: isDoubtful(row) && "doubt" }, decimal(confidence)),
      ".",
    ],
  );
}

/**
 * @param {Row} row
 * @param {RowEvidence} evidence
 */
function probabilitiesOfWord(row, { own }) {
  const [next, probability = 0] = row.next;
  const isAcross = spanGroups(row.set.rows);
  return paragraph(
    isAcross && "Its set has words of other groups. A likeness to those is a loan or chance. ",
    own &&
      !isAcross &&
      `It is cognate with the words of its set with a mean probability of ${decimal(own[0])}. `,
    next !== undefined &&
      shareGroup([row], sets[next].rows) && [
        "Its next-best set is ",
        setLink(sets[next], undefined, row.concept),
        `, with a probability of ${decimal(probability)}.`,
      ],
  );
}

/** @param {Protoform} form */
function protoformLine([text, probability, node, size, others]) {
  /**
   * @param {string} form
   * @param {Hundredths | null} p
   */
  const withProbability = (form, p) => [protoform(form), p !== null && ` (${decimal(p)})`];
  return paragraph(
    probability === null ? "Your proto-form is " : "The program guesses the proto-form ",
    withProbability(text, probability),
    others.map((other) => [", or ", withProbability(...other)]),
    ". It is attested up to ",
    link(addressOf("tree", { clade: node }), size > 1 ? `a clade of ${size} languages` : node),
    ".",
  );
}

/**
 * Its set may have words that are not its cognates, or lack some that are. The weightier is first.
 * @param {Row} row
 * @param {Doubt | undefined} doubt
 * @returns {Child[]}
 */
function reasonsForDoubt(row, doubt) {
  if (!doubt?.weakest && !doubt?.nearest) return ["It could not be compared with any other word."];
  const { mates, weakest, nearest } = doubt;
  const [inside, outside] = [doubt.inside / 100, doubt.outside / 100];
  /** @param {Witness} witness */
  const ending = ([other]) =>
    areApart(row.language, rows[other].language)
      ? ", which is of another group: a loan or chance."
      : ".";
  const reasons = [];
  if (weakest) {
    const strangers = `${(mates - inside).toFixed(1)} of its ${figure(mates)} other words`;
    const text = [
      "Its set may be too large. ",
      mates === 1
        ? "Its only other word is "
        : `By the probabilities, ${strangers} would not be cognate with it. The least likely is `,
    ];
    reasons.push({
      share: (mates - inside) / (mates + 1),
      text: [text, witnessText(weakest), ending(weakest)],
    });
  }
  if (nearest && core.across && !nearest[1]) {
    reasons.push({ share: 0, text: "It may have cognates that the search has not found." });
  } else if (nearest) {
    const text = [
      `Its set may be too small. By the probabilities, it would have ${outside.toFixed(1)} `,
      `cognates in other sets, and ${inside.toFixed(1)} in its own. The likeliest outside is `,
    ];
    reasons.push({
      share: outside / (outside + inside + 1),
      text: [text, witnessInSet(nearest), ending(nearest)],
    });
  }
  reasons.sort((a, b) => b.share - a.share);
  const merger = mergerOf(row.set);
  return [
    ...reasons.filter(({ share }, i) => i === 0 || share >= NOTABLE_SHARE).map(({ text }) => text),
    merger && [
      "Its whole set may be ",
      mergerLink(merger, `one with set ${merger.other.label}`),
      ".",
    ],
  ];
}

/**
 * A word of another group is no witness of common descent.
 * @param {Row} row
 * @param {Witness[]} witnesses
 */
function inOwnGroup(row, witnesses = []) {
  return witnesses.filter(([other]) => !areApart(row.language, rows[other].language));
}

/**
 * @param {Row} row
 * @param {RowEvidence} evidence
 * @returns {Child}
 */
function witnessSections(row, { for: friends = [], weak = [], rivals = [] }) {
  if (!friends.length && !weak.length && !rivals.length) {
    if (core.across) return null;
    return hint(
      row.concept.rows.some((other) => other.language !== row.language)
        ? "No other word for this concept resembles it closely."
        : "No other language has a word for this concept, so it was compared with none.",
    );
  }
  const strangers = [...friends, ...rivals].filter(([n]) =>
    areApart(row.language, rows[n].language),
  );
  return [
    section("For: probably cognate, in its set", inOwnGroup(row, friends).map(witnessText)),
    section("Against: improbable, in its set", weak.map(witnessText)),
    section("Against: probable, in another set", inOwnGroup(row, rivals).map(witnessInSet)),
    section(
      "Alike, in another group: a loan or chance",
      strangers.map(([n]) => wordLink(rows[n])),
    ),
  ];
}

/**
 * @param {Row} row
 * @param {RowEvidence} evidence
 */
async function comparisonSections(row, { for: friends, weak, rivals = [], aligned }) {
  const partners = [...inOwnGroup(row, friends).slice(0, 2), ...inOwnGroup(row, weak).slice(0, 1)];
  const inSet = await Promise.all(partners.map(([other]) => comparison(row, rows[other])));
  const [rival] = inOwnGroup(row, rivals.slice(0, 1));
  const withRival = rival && aligned && (await comparison(row, rows[rival[0]], aligned));
  return [
    inSet.some(Boolean) && [subheading("Its correspondences in its set"), inSet],
    withRival && [subheading("With the best word of another set"), withRival],
    (inSet.some(Boolean) || withRival) && countsHint(),
  ];
}

/**
 * @param {number} pattern
 * @param {Row} row
 * @param {Child} text
 */
function patternLink(pattern, row, text) {
  return link(addressOf("patterns", { pattern, language: nameOf(row) }), text);
}

/**
 * Each sound, with the pattern of its column under it.
 * @param {Row} row
 */
async function patternsOfWord(row) {
  if (!core.history.known) return null;
  /** @type {Map<number, Pattern>} */
  const byColumn = new Map();
  for (const pattern of await part("patterns")) {
    for (const [set, column] of pattern.sites) {
      // A set that spans groups has patterns in each.
      if (set === row.set.number && !areApart(row.language, pattern.reflexes[0]?.[1][0])) {
        byColumn.set(column, pattern);
      }
    }
  }
  if (!byColumn.size) return null;
  const sounds = row.cells.map((segment, column) => {
    const [shown, , soundClass] = segments[segment];
    const pattern = byColumn.get(column);
    if (!pattern) return soundClass !== "gap" && make("span", {}, ipa(shown));
    const under = make(
      "span",
      { class: "under" },
      patternLink(pattern.number, row, patternName(pattern)),
    );
    return make("span", {}, ipa(shown), under);
  });
  return [subheading("The pattern of each sound"), make("div", { class: "sites" }, sounds)];
}

/**
 * @param {Row} row
 * @param {RowEvidence} evidence
 */
function irregularSounds(row, { irregular = [] }) {
  return irregular.map(([pattern, has, usual, agreeing, total]) => [
    [ipa(has), `, where ${nameOf(row)} usually has `, ipa(usual), " in "],
    patternLink(pattern, row, `pattern ${pattern}`),
    note(` (${agreeing} of ${total} times)`),
  ]);
}

/**
 * @param {Row} row
 * @param {RowEvidence} evidence
 * @returns {Child[]}
 */
function signsOfLoan(row, { loan, passed = [] }) {
  const signs = [];
  if (row.remark === "loan") signs.push("You have marked it as a loan.");
  else if (loan) {
    const [probability, language, word, reason] = loan;
    signs.push([
      `From ${language} `,
      ipa(word),
      `, with a probability of ${decimal(probability)}: ${reason}.`,
    ]);
  }
  if (passed.length) {
    const others = passed.map((n) => wordLink(rows[n]));
    signs.push(["It may have passed between families. Compare ", joined(others), "."]);
  }
  return signs;
}
