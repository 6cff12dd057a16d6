// The most useful question next. An answer is about the two marked words, and the others follow.

/**
 * @param {Question} question
 * @param {boolean} isYes
 * @returns {Decision}
 */
function answerTo({ isMerger, groups }, isYes) {
  const [group, [other]] = groups.map((numbers) => numbers.map((n) => rows[n]));
  if (isYes) return { kind: "cognate", rows: [group[0], other] };
  const leaving = isMerger ? [group[0]] : withSenses(group);
  // The question may be about two senses of one entry.
  return { kind: "apart", rows: leaving.includes(other) ? group : leaving, other };
}

views.questions = async () => {
  const { question, skipped } = desk.progress;
  const unskip = () =>
    change(
      () => desk.move("unskip"),
      () => "",
    );
  return [
    "Questions",
    question ? await questionCard(question) : [noQuestion(), doubtLeft()],
    skipped > 0 && paragraph(button(`Ask the ${count(skipped, "skipped question")} again`, unskip)),
  ];
};

function noQuestion() {
  const reason = rows.every(isYours)
    ? "All sets are your own. "
    : "The program has no more that are worth your time. ";
  const others = link("#check", "the doubtful words");
  return [heading("No question is left"), paragraph(reason, "You can still look at ", others, ".")];
}

function doubtLeft() {
  const { doubt, firstDoubt } = desk.progress;
  if (!firstDoubt) return null;
  const share = Math.min(1, doubt / firstDoubt);
  const text = desk.isEditor
    ? `About ${count(doubt, unit())} may still be badly placed. At first there were ${figure(firstDoubt)}.`
    : `${figure(doubt)} of this report’s ${count(firstDoubt, "question")} are open.`;
  const meter = make("progress", { value: share, "aria-label": "Doubt left" });
  return make(
    "div",
    { class: "doubt-left" },
    `Doubt left: ${Math.round(100 * share)}% `,
    meter,
    make("div", { class: "note" }, text),
  );
}

/** @param {Question} question */
async function questionCard(question) {
  const [one, other] = question.groups.map(([first]) => rows[first]);
  const isOneWord = question.groups[0].length === 1;
  const title = question.isMerger
    ? "Are these two sets one?"
    : `Does this ${isOneWord ? unit() : "group"} belong?`;
  const skip = () =>
    change(
      () => desk.move("skip"),
      () => "Skipped",
    );
  const answers = make(
    "div",
    { class: "actions answers" },
    button("Yes", () => decide(answerTo(question, true)), { "data-press": "y" }),
    button("No", () => decide(answerTo(question, false)), { "data-press": "n" }),
    button("Skip", skip, { "data-press": "s" }),
    conceptLink(
      one.concept,
      wordValues(one),
      core.across ? "See the sets" : "See the whole concept",
    ),
    doubtLeft(),
  );
  /** @param {Row} row */
  const marked = (row) => make("strong", {}, `${nameOf(row)} `, wholeWord(row), glossText(row));
  return [
    heading(core.across ? title : `‘${one.concept.name}’: ${title}`),
    make("p", { class: "asked" }, "Is ", marked(one), " cognate with ", marked(other), "?"),
    answers,
    make(
      "div",
      { class: "columns" },
      card(null, groupsTable(question), effectHint(question)),
      card("The evidence", await evidenceFor(question, one, other)),
    ),
  ];
}

/** @param {Question} question */
function groupsTable({ isMerger, groups, cells }) {
  const lines = groups.map((numbers, side) => {
    const { set } = rows[numbers[0]];
    const title = isMerger
      ? `Set ${set.label}`
      : side
        ? `The rest of set ${set.label}`
        : "In doubt";
    const shown = cells[side].map((own, n) => {
      const row = rows[numbers[n]];
      const attributes = { class: classes(n === 0 && "match", isYours(row) && "yours") };
      const whole = row.pieces.length > 0 && noteCell(wholeWord(row));
      const remark = row.remark && noteCell(row.remark);
      return make("tr", attributes, rowHeader(row), soundCells(own), glossCell(row), whole, remark);
    });
    const span = { colspan: 2 + cells[0][0].length };
    const more = andMore(numbers.length - shown.length, set, rows[numbers[0]].concept);
    return [
      make("tr", {}, make("td", span, subheading(title, " ", isMerger && protoformsOf(set)))),
      shown,
      more && make("tr", {}, make("td", span, more)),
    ];
  });
  return wordsTable(lines);
}

/** @param {Question} question */
function effectHint({ isMerger }) {
  return hint(
    "Your answer settles only the two marked words. ",
    isMerger
      ? "After a yes, the two sets are joined, and their other words stay guesses."
      : "After a no, the upper words leave the set together.",
  );
}

/**
 * @param {Question} question
 * @param {Row} one
 * @param {Row} other
 */
async function evidenceFor({ isMerger, groups, cells, probability, meaning }, one, other) {
  const [some, others] = groups.map((own) => new Set(own.map((n) => rows[n].language)));
  const inBoth = [...some].filter((language) => others.has(language));
  const names = inBoth.slice(0, 4).map((language) => core.languages[language]);
  const compared = await comparison(one, other, isMerger ? [cells[0][0], cells[1][0]] : undefined);
  const [a, b] = [one.language, other.language];
  const notes = [one, other].filter((row) => row.note);
  return [
    paragraph(
      "The program gives a yes the probability ",
      make("strong", {}, decimal(probability)),
      ".",
    ),
    compared,
    a !== b && countsHint(),
    meaning && paragraph(`Meaning: ${meaning}.`),
    a !== b && !core.across && paragraph(sharedText(a, b)),
    inBoth.length > 0 &&
      paragraph(
        `${names.join(", ")}${inBoth.length > names.length ? " and others" : ""} `,
        `${inBoth.length > 1 ? "have" : "has"} a word on both sides.`,
      ),
    notes.map((row) => paragraph(`The note on ${nameOf(row)}: `, row.note)),
  ];
}
