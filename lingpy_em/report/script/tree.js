// The tree of each group, and what each clade has innovated.

const LEAF_HEIGHT = 22;

views.tree = async ({ clade: name }) => {
  const trees = await part("trees"), groups = trees.filter((tree) => tree.length > 1);
  const home = groups.find((tree) => tree.some((x) => x.name === name)), chosen = home?.find((x) => x.name === name);
  const inside = chosen ? below(home, chosen) : [], alone = trees.filter((tree) => tree.length === 1).map(([x]) => x.language);
  const clades = groups.flat().filter((x) => x.children.length).map((x) => [x.name, `${x.name} (${x.innovations.length})`]);
  const room = Math.min(document.querySelector("main").clientWidth, innerWidth > 896 && chosen ? Math.min(innerWidth, 1312) - 470 : 1000) - 70;
  const list = card(null,
    trees.length > 1 && make("p", {}, "No common descent is shown between these groups, so each has its own tree."),
    groups.map((tree, n) => [trees.length > 1 && make("h4", {}, `Group ${n + 1}`), wide(drawTree(tree, chosen, new Set(inside), room))]),
    alone.length > 0 && [make("h4", {}, "Alone"), make("p", {}, joined(alone.filter((x) => x !== null).map(languageLink)))],
    !trees.length && make("p", {}, "There are too few languages for a tree."),
    hint("A circle has the number of the clade’s innovations. The small number before it is the percentage of resampled lists that have the clade. Unless you have set the root, it is only a guess."));
  return [
    "Tree",
    heading("What happened in this family?"),
    clades.length > 0 && controls(menu("Clade", "clade", [["", "none"], ...clades], name)),
    split(list, chosen && cladePanel(chosen, inside)),
  ];
};

function below(tree, clade) {
  const found = [clade];
  for (const one of found) found.push(...one.children.map((n) => tree[n]));
  return found;
}

function drawTree(tree, chosen, inside, room) {
  const longest = Math.min(170, 20 + 8 * Math.max(...tree.map((x) => (x.children.length ? 0 : x.name.length))));
  // Each branch has room for its circle. What is left of the width shows the lengths.
  const steps = [0], lengths = [0], step = 26, ys = [];
  tree.forEach((clade, n) => clade.children.forEach((child) => {
    steps[child] = steps[n] + (tree[child].children.length ? step : 14);
    lengths[child] = lengths[n] + (tree[child].length ?? 0);
  }));
  const scale = Math.max(room - longest - 16 - Math.max(...steps), 60) / (Math.max(...lengths) || 1);
  const xs = tree.map((_, n) => 12 + steps[n] + lengths[n] * scale);
  let leaves = 0, path = "";
  tree.forEach((clade, n) => clade.children.length || (ys[n] = (0.7 + leaves++) * LEAF_HEIGHT));
  for (let n = tree.length; n--; ) {
    const { children } = tree[n];
    if (children.length) ys[n] = (ys[children[0]] + ys[children.at(-1)]) / 2;
    for (const child of children) path += `M${xs[n]} ${ys[n]}V${ys[child]}H${xs[child]}`;
  }
  const nodes = tree.map((clade, n) => {
    const [x, y] = [xs[n], ys[n]];
    if (!clade.children.length) return draw("a", { href: addressOf("language", { name: clade.name }), class: inside.has(clade) && "inside", tabindex: -1 }, draw("text", { x: x + 5, y }, clade.name));
    return [
      clade.support !== null && draw("text", { class: "support", x: x - 9, y: y - 7 }, `${clade.support}`),
      draw("a", { href: addressOf("tree", { clade: clade.name }), class: clade === chosen && "chosen", tabindex: -1 }, draw("title", {}, clade.name),
        draw("circle", { cx: x, cy: y, r: clade.innovations.length ? 9 : 5 }), clade.innovations.length > 0 && draw("text", { class: "count", x, y }, `${clade.innovations.length}`)),
    ];
  });
  const width = Math.max(...xs) + longest, height = (leaves + 0.4) * LEAF_HEIGHT;
  return draw("svg", { class: "tree", width, height, viewBox: `0 0 ${width} ${height}`, "aria-label": "The tree" }, draw("path", { d: path }), nodes);
}

function cladePanel(clade, inside) {
  const leaves = inside.filter((x) => x.language !== null).map((x) => x.language).sort((a, b) => a - b);
  const example = (n) => setLink(sets[n], undefined, `‘${sets[n].rows[0].concept.name}’`);
  const item = (x) => make("li", {}, x.kind === "new word" && x.sets.length ? setLink(sets[x.sets[0]], undefined, ipa(x.text)) : [
    ipa(x.text), ` in ${count(x.count, "set")}`, x.weakness.length > 0 && make("span", { class: "against" }, ` (weak: ${x.weakness.join(", ")})`),
    make("div", { class: "note" }, joined(x.sets.map(example))),
  ]);
  const section = (title, kind) => {
    const own = clade.innovations.filter((x) => x.kind === kind);
    return [make("h4", {}, `${title}: ${own.length}`), paged(own, 40, item, (items) => make("ul", {}, items))];
  };
  return panel(clade.name, { clade: "" },
    make("p", {}, joined(leaves.slice(0, 20).map(languageLink)), leaves.length > 20 && ` and ${leaves.length - 20} more`),
    core.history.known && [section("Sound changes", "sound change"), section("New words", "new word")],
    hint(core.history.remark));
}
