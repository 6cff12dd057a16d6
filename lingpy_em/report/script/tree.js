// The tree of each group, and what each clade has innovated.

const LEAF_HEIGHT = 22;
/** Left of the root, there is room for its circle. */
const TREE_MARGIN = 24;

views.tree = async ({ clade: name, find }) => {
  const trees = await part("trees");
  const groups = trees.filter((tree) => tree.length > 1);
  const alone = trees.filter((tree) => tree.length === 1).flatMap(languagesIn);
  const home = trees.find((tree) => tree.some((x) => x.name === name)) ?? [];
  const chosen = home.find((x) => x.name === name);
  const inside = chosen ? cladesBelow(chosen, home) : [];
  const room = roomForTree(Boolean(chosen));
  const list = card(
    null,
    trees.length > 1 &&
      paragraph("No common descent is shown between these groups, so each has its own tree."),
    groups.map((tree, n) => [
      trees.length > 1 && subheading(`Group ${n + 1}`),
      drawTree(tree, inside, room),
    ]),
    alone.length > 0 && [subheading("Alone"), paragraph(joined(alone.map(languageLink)))],
    !trees.length && paragraph("There is no tree. ", core.history.remark),
    hint(
      "A circle has the number of the clade’s innovations. ",
      "The small number before it is the percentage of resampled lists that have the clade. ",
      "Unless you have set the root, it is only a guess.",
    ),
  );
  const clades = groups.flat().filter((x) => x.children.length);
  /** @type {MenuOption[]} */
  const options = clades.map((x) => [x.name, `${x.name} (${x.innovations.length})`]);
  return [
    "Tree",
    heading("What happened in this family?"),
    clades.length > 0 &&
      controls(
        menu("Clade", "clade", [["", "none"], ...options], name),
        languageFinder(find, (text) => markNames([...list.querySelectorAll(".leaf")], text)),
      ),
    ifMissing("clade", name, chosen),
    split(list, chosen && (await cladePanel(chosen, inside))),
  ];
};

/**
 * In pixels, as page.css leaves it.
 * @param {boolean} hasPanel
 */
function roomForTree(hasPanel) {
  const isBeside = hasPanel && innerWidth > 896;
  return Math.min(main.clientWidth, isBeside ? Math.min(innerWidth, 1312) - 470 : 1000) - 70;
}

/**
 * The clade itself is the first.
 * @param {Clade} clade
 * @param {Clade[]} tree
 */
function cladesBelow(clade, tree) {
  const found = [clade];
  for (const one of found) found.push(...one.children.map((n) => tree[n]));
  return found;
}

/**
 * For each clade, its distance from the root.
 * @param {Clade[]} tree
 * @param {(clade: Clade) => number} lengthOf
 */
function depthsIn(tree, lengthOf) {
  const depths = [0];
  for (const [n, { children }] of tree.entries()) {
    for (const child of children) depths[child] = depths[n] + lengthOf(tree[child]);
  }
  return depths;
}

/**
 * A leaf has its own line. A clade stands midway between its children.
 * @param {Clade[]} tree
 */
function heightsIn(tree) {
  let leaves = 0;
  const ys = tree.map(({ children }) => (children.length ? 0 : (0.5 + leaves++) * LEAF_HEIGHT));
  for (let n = tree.length - 1; n >= 0; n--) {
    const { children } = tree[n];
    if (children.length) ys[n] = (ys[children[0]] + ys[children[children.length - 1]]) / 2;
  }
  return ys;
}

/**
 * @param {Clade[]} tree
 * @param {Clade[]} inside The chosen clade, and all below it.
 * @param {number} room
 */
function drawTree(tree, inside, room) {
  const hasLengths = tree.some((clade, n) => n > 0 && clade.length);
  const depths = depthsIn(tree, (clade) => (hasLengths ? Math.max(clade.length ?? 0, 0) : 1));
  const deepest = Math.max(...depths) || 1;
  const forNames = 20 + 9 * Math.max(...tree.map((x) => (x.children.length ? 0 : x.name.length)));
  const scale = Math.max(room - forNames - TREE_MARGIN, 200) / deepest;
  const xs = depths.map((depth) => TREE_MARGIN + depth * scale);
  const ys = heightsIn(tree);
  const branches = tree.flatMap(({ children }, n) =>
    children.map((child) => `M${xs[n]} ${ys[n]}V${ys[child]}H${xs[child]}`),
  );
  const nodes = tree.map((clade, n) =>
    clade.children.length
      ? drawClade(clade, xs[n], ys[n], clade === inside[0])
      : drawLeaf(clade, xs[n], ys[n], inside),
  );
  const width = Math.max(...xs) + forNames;
  const height = Math.max(...ys) + LEAF_HEIGHT / 2;
  const attributes = {
    class: "tree",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "aria-label": "The tree",
  };
  return wide(
    hasLengths
      ? drawScale(deepest, scale, width)
      : hint("This tree has no branch lengths, so all are drawn alike."),
    draw("svg", attributes, draw("path", { d: branches.join("") }), nodes),
  );
}

/**
 * A bar of a round length. It is as wide as its tree, so that print shrinks both alike.
 * @param {number} deepest
 * @param {number} scale Pixels for a length of 1.
 * @param {number} width
 */
function drawScale(deepest, scale, width) {
  const length = Number((deepest / 5).toPrecision(1));
  const end = TREE_MARGIN + length * scale;
  return draw(
    "svg",
    { class: "scale", width, height: 28, viewBox: `0 0 ${width} 28` },
    draw("path", { d: `M${TREE_MARGIN} 8v8m0 -4H${end}m0 -4v8` }),
    draw("text", { x: end + 6, y: 12 }, `branch length ${length}`),
  );
}

/**
 * @param {Clade} leaf
 * @param {number} x
 * @param {number} y
 * @param {Clade[]} inside
 */
function drawLeaf(leaf, x, y, inside) {
  const attributes = {
    href: addressOf("language", { name: leaf.name }),
    class: classes("leaf", inside.includes(leaf) && "inside", leaf === inside[0] && "chosen"),
    tabindex: -1,
  };
  return draw("a", attributes, draw("text", { x: x + 9, y }, leaf.name));
}

/**
 * @param {Clade} clade
 * @param {number} x
 * @param {number} y
 * @param {boolean} isChosen
 */
function drawClade({ name, isNamed, support, innovations }, x, y, isChosen) {
  const radius = innovations.length ? 8 : 4;
  return [
    support !== null && draw("text", { class: "support", x: x - radius, y: y - 7 }, `${support}`),
    draw(
      "a",
      { href: addressOf("tree", { clade: name }), class: isChosen && "chosen", tabindex: -1 },
      draw("title", {}, name),
      draw("circle", { cx: x, cy: y, r: radius }),
      innovations.length > 0 && draw("text", { class: "count", x, y }, `${innovations.length}`),
      isNamed &&
        draw("text", { class: "name", x: Math.max(0, x - 4 - 6.5 * name.length), y: y + 12 }, name),
    ),
  ];
}

/**
 * @param {Clade} clade
 * @param {Clade[]} inside
 */
async function cladePanel(clade, inside) {
  const languages = languagesIn(inside).sort((a, b) => a - b);
  /**
   * @param {string} title
   * @param {Innovation["kind"]} kind
   */
  function innovationsOf(title, kind) {
    const own = clade.innovations.filter((x) => x.kind === kind);
    return [
      subheading(`${title}: ${own.length}`),
      paged(`panel ${kind}`, [...own.entries()], {
        size: 40,
        show: ([n, one]) => innovationItem(one, n),
        frame: listOf,
      }),
    ];
  }
  return panel(
    clade.name,
    { clade: "" },
    pagedText("panel languages", languages, 20, languageLink),
    await additions.branch(clade.name),
    clade.children.length > 0 &&
      core.history.known && [
        innovationsOf("Sound changes", "sound change"),
        innovationsOf("New words", "new word"),
      ],
    hint(core.history.remark),
  );
}

/**
 * @param {Innovation} innovation
 * @param {number} number Among those of its kind.
 */
function innovationItem({ kind, text, weakness, sets: numbers }, number) {
  const own = numbers.map((n) => sets[n]);
  if (kind === "new word" && own.length) return listItem(setLink(own[0], ipa(text)));
  /** @param {CognateSet} set */
  const example = (set) =>
    setLink(set, set.rows.length ? `‘${set.rows[0].concept.name}’` : undefined);
  return listItem(
    ipa(text),
    ` in ${count(own.length, "set")}`,
    weakness.length > 0 && make("span", { class: "against" }, ` (weak: ${weakness.join(", ")})`),
    make("div", { class: "note" }, pagedText(`panel sets ${number}`, own, 30, example)),
  );
}
