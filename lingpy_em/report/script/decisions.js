// What have I decided?

views.decisions = async () => {
  const all = await desk.decisions();
  /** @param {[number, DecisionCells]} entry */
  function show([n, [kind, name, words, to, , author]]) {
    const concept = concepts.find((x) => x.name === name);
    return make(
      "tr",
      {},
      numberCell(n + 1),
      cell(kind),
      cell(concept ? conceptLink(concept) : name),
      cell(ipa(kind === "alignment" ? count(words.length, unit()) : words.join("; "))),
      cell(kind !== "alignment" && ipa(to)),
      cell(note(author)),
    );
  }
  const list = paged("decisions", [...all.entries()].reverse(), {
    size: 100,
    show,
    frame: (lines) => figures(["#", "decision", "concept", "words", "to", "by"], lines),
  });
  const nothing = paragraph(
    "You have decided nothing as yet. Answer ",
    link("#questions", "some questions"),
    ", or open ",
    link("#concepts", "a concept"),
    ".",
  );
  return [
    "Decisions",
    heading(count(all.length, "decision")),
    additions.decisions(),
    card(null, all.length ? [hint("The latest stands first."), list] : nothing),
  ];
};
