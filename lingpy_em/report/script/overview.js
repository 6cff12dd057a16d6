// What the list is, and how near its languages are to each other.

views.overview = async ({ find }) => [
  "Overview",
  heading("Overview"),
  make(
    "div",
    { class: "columns" },
    card("Where to start", bullets(startingPoints())),
    card(
      "Notes on the data",
      bullets(core.notes.length ? core.notes : ["No problems were found."]),
    ),
  ),
  sharingCard(await groupsAsInTrees(), find),
  core.steps.length > 0 && stepsCard(),
];

/** @returns {Child[]} */
function startingPoints() {
  const { experts, history } = core;
  const doubtful = rows.filter(isDoubtful);
  const yours = doubtful.filter(isYours).length;
  return [
    desk.progress.question && [link("#questions", "Answer questions"), ", the most useful first"],
    !rows.every(isYours) && [
      link("#check", `${count(doubtful.length - yours, unit())} to check`),
      `, with a confidence below ${decimal(core.doubtful)}`,
    ],
    yours > 0 && [
      link("#check?whose=yours", `${figure(yours)} of your own judgements`),
      " that the program is not sure of",
    ],
    experts &&
      link(
        "#concepts?differing=yes",
        `We differ from the experts in ${experts.differing.length} of the `,
        `${count(experts.judged.length, topic())} that they judged`,
      ),
    [
      history.known && [
        link("#patterns", "The correspondence patterns"),
        " and ",
        link("#tree", "the tree"),
        ". ",
      ],
      history.remark,
    ],
  ];
}

/** A proto-language is in no tree, so it stands before its group. */
async function groupsAsInTrees() {
  const leaves = (await part("trees")).flatMap(languagesIn);
  const place = new Map(leaves.map((language, n) => [language, n]));
  return core.groups.map((group) =>
    group.toSorted((a, b) => (place.get(a) ?? -1) - (place.get(b) ?? -1)),
  );
}

/**
 * @param {number[][]} all The groups.
 * @param {string | undefined} find
 */
function sharingCard(all, find) {
  const groups = all.filter((group) => group.length > 1);
  const alone = all.filter((group) => group.length === 1).flat();
  const maps = groups.map((group) => new SharingMap(group));
  /** @param {string} text */
  const mark = (text) => maps.map((map) => map.find(text)).find(Boolean);
  return card(
    "Shared cognates",
    hint(
      core.areDictionaries
        ? "Each cell is the percentage of the smaller dictionary’s sets that the other has too. "
        : "Each cell is the percentage of their common concepts in which two languages share a set. ",
      "A marked loan counts as not cognate. Choose a cell to see the correspondences.",
    ),
    core.languages.length > 12 && controls(languageFinder(find, mark)),
    all.length > 1 &&
      paragraph("No common descent is shown between these groups, so each stands apart."),
    maps.map((map, n) => [
      all.length > 1 && subheading(`Group ${n + 1}: ${count(groups[n].length, "language")}`),
      map.nodes,
    ]),
    alone.length > 0 && [subheading("Alone"), paragraph(joined(alone.map(languageLink)))],
  );
}

function stepsCard() {
  const scores = core.steps[0][3] ? ["#precision", "#recall", "#B-cubed F"] : [];
  const lines = core.steps.map(([name, size, confidence, own]) => {
    const numbers = [size, confidence.toFixed(2), ...(own ?? []).map((x) => x.toFixed(3))];
    return make(
      "tr",
      {},
      cell(name),
      numbers.map((x) => numberCell(x)),
    );
  });
  return card(
    "How the sets came about",
    figures(["step", "#sets", "#mean confidence", ...scores], lines),
    scores.length > 0 &&
      core.experts &&
      hint(
        `Against the experts’ sets, which have ${figure(core.experts.words)} of the words. `,
        "Precision: what we join, they join. Recall: what they join, we join.",
      ),
  );
}
