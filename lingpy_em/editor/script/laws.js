// The sound changes of one branch, and the linguist's own laws for it.

views.laws = async ({ clade, change: wanted }) => {
  const [trees, changes] = [await part("trees"), await part("changes")];
  const names = trees.flatMap((tree) => tree.slice(1).map((x) => x.name));
  const asked = names.find((x) => x === clade);
  const name = asked ?? names.find((x) => changes[x]?.length) ?? names[0];
  const branch = await branchNamed(name);
  const own = changes[name] ?? [];
  const chosen = own[Number(wanted) - 1];
  /** @type {MenuOption[]} */
  const options = names.map((x) => [x, `${x} (${changes[x]?.length ?? 0})`]);
  const list = make(
    "div",
    {},
    branch ? changesCard(branch, own, chosen) : card(null, paragraph(core.history.remark)),
    steeringCard(),
  );
  return [
    "Laws",
    heading(branch ? `Sound changes on the branch to ${name}` : "Sound changes"),
    branch &&
      controls(
        menu("Branch", "clade", options, name, { change: "" }),
        link(addressOf("tree", { clade: name }), "In the tree"),
      ),
    core.history.known && ifMissing("branch", clade, asked),
    split(list, chosen && changePanel(chosen)),
  ];
};

/**
 * @param {Branch} branch
 * @param {Change[]} changes
 * @param {Change | undefined} chosen
 */
function changesCard(branch, changes, chosen) {
  const laws = (decidedOn("laws", branch)?.[3] ?? "").split(";").map((x) => x.trim());
  const attributes = { class: "ipa", rows: 5, spellcheck: "false", "data-key": "laws" };
  const box = make("textarea", { ...attributes, "aria-label": "Your laws" }, laws.join("\n"));
  /** @param {Change} change */
  function copy({ text }) {
    box.value = `${box.value.trim()}\n${text}`.trim();
    box.focus();
  }
  const lines = changes.map((one, n) =>
    make(
      "tr",
      { class: classes(one === chosen && "chosen", one.probability === null && "yours") },
      cell(
        link(changed({ clade: branch.name, change: n + 1 }), ipa(one.text)),
        " ",
        one.probability !== null && button("Keep or mend", () => copy(one), { class: "small" }),
      ),
      numberCell(one.probability === null ? "✓ yours" : decimal(one.probability)),
      numberCell(one.examples.length),
      numberCell(one.exceptions.length),
    ),
  );
  return card(
    null,
    changes.length
      ? figures(["change, in order", "#probability", "#examples", "#exceptions"], lines)
      : paragraph("No change is stated on this branch."),
    make(
      "div",
      { class: "screen" },
      subheading("Your laws for this branch"),
      box,
      controls(button("Save the laws", () => saveLaws(branch, box.value))),
      hint(
        "Write one on each line, in their order: ",
        ipa("k > tʃ / _ i"),
        ", or ",
        ipa("p, t > b, d / V _ V"),
        ", or ",
        ipa("h > ∅ / # _"),
        ". They are held fixed, and the program learns the rest around them. ",
        branch.languages.length > 1 && "A clade that has laws is held fixed too.",
      ),
    ),
  );
}

/**
 * @param {Branch} branch
 * @param {string} typed
 */
function saveLaws(branch, typed) {
  const { languages: names, name } = branch;
  const text = typed.split("\n").map((line) => line.trim());
  /** @type {Decision[]} */
  const step = [{ kind: "laws", names, text: text.filter(Boolean).join("; ") || NONE }];
  // The program might else revise the tree, and leave the laws without their branch.
  if (names.length > 1 && typed.trim() && !decidedOn("clade", branch)) {
    step.push({ kind: "clade", names, text: name });
  }
  return decide(...step);
}

/** @param {Change} change */
function changePanel({ text, examples, exceptions }) {
  /** @param {ChangeCase} one */
  function descent([number, before, after]) {
    const set = sets[number];
    const gloss = set.rows.length > 0 && setLink(set, `‘${set.rows[0].concept.name}’`);
    return [ipa(`${before} > ${after}`), " ", gloss];
  }
  return panel(
    ipa(text),
    { change: "" },
    subheading(count(exceptions.length, "exception")),
    paged("panel exceptions", exceptions, {
      size: 50,
      show: (x) => listItem(descent(x), `, but ${x[4]} has `, ipa(x[3])),
      frame: listOf,
    }),
    subheading(count(examples.length, "example")),
    paged("panel examples", examples, {
      size: 50,
      show: (x) => listItem(descent(x)),
      frame: listOf,
    }),
  );
}

/** It does not depend on the history, so a decision that has spoilt that can be taken back here. */
function steeringCard() {
  const items = server.steered.tree.map(([kind, , names, to]) => {
    const withdrawal = kind === "root" ? { kind } : { kind, names, text: NONE };
    const remove = button("Take back", () => decide(withdrawal), { class: "small" });
    return [ipa(stepText([[kind, "", names, to]])), " ", remove];
  });
  return items.length > 0 && card("Your laws, clades and proto-sounds", bullets(items));
}
