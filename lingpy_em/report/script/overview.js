// What the list is, and how near its languages are to each other.

views.overview = async ({ find }) => {
  // A proto-language is in no tree, so it stands before its group.
  const leaves = (await part("trees")).flat().map((clade) => clade.language), place = new Map(leaves.map((x, n) => [x, n]));
  const orders = core.groups.map((group) => group.toSorted((a, b) => (place.get(a) ?? -1) - (place.get(b) ?? -1)));
  const groups = orders.filter((order) => order.length > 1), alone = orders.filter((order) => order.length === 1).flat();
  const maps = groups.map(sharingMap);
  const search = () => maps.map((map) => map.find(input.value)).find(Boolean)?.scrollIntoView({ block: "nearest" });
  const input = make("input", { type: "search", value: find, oninput: () => {
    history.replaceState(history.state, "", changed({ find: input.value }));
    search();
  } });
  if (find) document.querySelector("main").addEventListener("shown", search, { once: true });
  const doubtful = rows.filter(isDoubtful), yours = doubtful.filter(isYours).length, unit = core.partial ? "morpheme" : "word";
  return [
    "Overview",
    heading("Overview"),
    make("div", { class: "columns" },
      card("Where to start", bullets([
        !rows.every(isYours) && [link("#check", `${count(doubtful.length - yours, unit)} to check`), `, with a confidence below ${decimal(core.doubtful)}`],
        yours > 0 && [link("#check?whose=yours", `${yours.toLocaleString("en")} of your own judgements`), " that the program is not sure of"],
        core.experts && link("#concepts?differing=yes", `We differ from the experts in ${core.experts.differing.length} of the ${count(core.experts.judged.length, "concept")} that they judged`),
        core.history.known ? [link("#patterns", "The correspondence patterns"), " and ", link("#tree", "the tree"), ". ", core.history.remark] : core.history.remark,
      ].filter(Boolean))),
      card("Notes on the data", bullets(core.notes.length ? core.notes : ["No problems were found."]))),
    card("Shared cognates",
      hint("Each cell is the percentage of their common concepts in which two languages share a set. A marked loan counts as not cognate. Choose a cell to see the correspondences."),
      core.languages.length > 12 && controls(make("label", {}, "Find a language ", input)),
      orders.length > 1 && make("p", {}, "No common descent is shown between these groups, so each stands apart."),
      maps.map((map, n) => [orders.length > 1 && make("h4", {}, `Group ${n + 1}: ${count(groups[n].length, "language")}`), map.nodes]),
      alone.length > 0 && [make("h4", {}, "Alone"), make("p", {}, joined(alone.map(languageLink)))]),
    core.steps.length > 0 && stepsCard(),
  ];
};

function stepsCard() {
  const scores = core.steps[0][3] ? ["#precision", "#recall", "#B-cubed F"] : [];
  const lines = core.steps.map(([name, size, confidence, own]) =>
    make("tr", {}, cell(name), number(size), number(confidence.toFixed(2)), own?.map((x) => number(x.toFixed(3)))));
  return card("How the sets came about", figures(["step", "#sets", "#mean confidence", ...scores], lines),
    scores.length > 0 && hint(`Against the experts’ sets, which have ${core.experts.words.toLocaleString("en")} of the words. Precision: what we join, they join. Recall: what they join, we join.`));
}
