// What should I check?

views.check = async ({ language, below = `${core.doubtful}`, whose = rows.every(isYours) ? "yours" : "guesses" }) => {
  const wanted = core.languages.indexOf(language), isOwn = (row) => wanted < 0 || row.language === wanted;
  const words = rows
    .filter((row) => row.confidence !== null && row.confidence < below && isOwn(row) && isYours(row) === (whose === "yours"))
    .sort((a, b) => a.confidence - b.confidence);
  const seen = new Set();
  const mergers = sets.filter((set) => set.merger[1] >= core.likely).sort((a, b) => b.merger[1] - a.merger[1]).filter((set) => {
    const both = [set, sets[set.merger[0]]], key = both.map((x) => x.number).sort().join();
    const isSettled = both.every((x) => x.rows.every(isYours));
    return !seen.has(key) && seen.add(key) && both.some((x) => x.rows.some(isOwn)) && isSettled === (whose === "yours");
  });
  const limits = [...new Set([20, 40, 60, core.doubtful])].map((x) => [x, `below ${decimal(x)}`]);
  return [
    "To check",
    heading("What should I check?"),
    controls(
      menu("Language", "language", [["", "all"], ...core.languages], language),
      menu("Confidence", "below", [...limits, [101, "any"]], below),
      rows.some(isYours) && menu("Of", "whose", [["guesses", "the program's guesses"], ["yours", "your own judgements"]], whose)),
    make("div", { class: "columns doubts" },
      card(`Doubtful ${core.partial ? "morphemes" : "words"}: ${words.length.toLocaleString("en")}`,
        hint("The confidence is the chance that a word is with most of its cognates, and mostly with cognates."),
        paged(words, 40, doubtLine, (lines) => figures(["#confidence", "word"], lines))),
      card(`Sets that may be one: ${mergers.length.toLocaleString("en")}`,
        hint(`Each has a probability of ${decimal(core.likely)} or more that its words are cognate.`),
        paged(mergers, 25, (set) => mergerLine(set, isOwn), (lines) => figures(["#probability", "sets"], lines)))),
  ];
};

function doubtLine(row) {
  return make("tr", {}, number(decimal(row.confidence)), cell(wordLink(row), ` ‘${row.concept.name}’`));
}

function mergerLine(set, isOwn) {
  const other = sets[set.merger[0]], concept = set.rows.find((row) => other.rows.some((x) => x.concept === row.concept))?.concept ?? set.rows[0].concept;
  const sample = (one) => {
    const row = one.rows.find(isOwn) ?? one.rows[0];
    return make("div", {}, note(`set ${one.label}`), ` ${nameOf(row)} `, ipa(soundsOf(row)), one.rows.length > 1 && note(` and ${one.rows.length - 1} more`));
  };
  return make("tr", {}, number(decimal(set.merger[1])), cell(mergerLink(set, concept, `‘${concept.name}’`), sample(set), sample(other)));
}
