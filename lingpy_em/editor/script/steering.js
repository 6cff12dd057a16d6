// Steering the history: proto-forms, proto-sounds, clades and the root.

/** Of a set, the list of proto-forms shows so many words. */
const SAMPLE = 5;

/**
 * @param {CognateSet} set
 * @param {Row[]} first The word to name it by, unless that is withheld.
 */
function protoformEntry(set, first = []) {
  const given = server.steered.protoforms[set.number];
  const named = [...first, ...set.rows].find((row) => row.origin !== "withheld") ?? set.rows[0];
  /** @param {string} text */
  const say = (text) => decide({ kind: "proto-form", rows: [named], text: text || NONE });
  return textForm("Proto-form", given ?? "", say, {
    class: "ipa",
    "data-key": `proto-form ${set.number}`,
    placeholder: protoforms[set.number]?.[0]?.[0],
  });
}

views.protoforms = async ({ whose }) => {
  const given = server.steered.protoforms;
  const isListed = (/** @type {number} */ n) => protoforms[n]?.[0]?.[1] === null;
  const numbers = whose
    ? [...sets.keys()].filter((n) => given[n] || isListed(n))
    : await part("unreconstructed");
  /** @param {CognateSet} set */
  function show(set) {
    const own = byLanguage(set.rows);
    const step = Math.max(1, own.length / SAMPLE);
    const sample = own.slice(0, SAMPLE).map((_, n) => own[Math.floor(n * step)]);
    return make(
      "div",
      {},
      subheading(setLink(set, `‘${own[0].concept.name}’`), " ", protoformsOf(set)),
      excerpt(sample),
      andMore(own.length - sample.length, set),
      protoformEntry(set),
    );
  }
  /** @type {MenuOption[]} */
  const options = [
    ["", "guesses, the most instructive first"],
    ["yours", "your own"],
  ];
  const listed = numbers.map((n) => sets[n]).filter((set) => set?.rows.length);
  return [
    "Proto-forms",
    heading("Proto-forms"),
    controls(menu("Show", "whose", options, whose)),
    card(
      null,
      paged("protoforms", listed, { size: 24, show, frame: blocks }),
      hint(core.history.remark, " Type in IPA. Empty a box to take your form back."),
    ),
  ];
};

/** @param {Row} row */
async function derivationOf(row) {
  const derivation = (await part(`derivations-${row.concept.number}`))[row.number];
  if (!derivation) return null;
  const [forms, astray] = derivation;
  const lines = forms.map(([form, clade, law]) =>
    make(
      "tr",
      {},
      cell(ipa(form)),
      cell(law && link(addressOf("laws", { clade }), ipa(law))),
      cell(note(clade)),
    ),
  );
  return [
    subheading("Its derivation", !server.progress.isReconstructed && note(" (out of date)")),
    figures(["form", "by the law", "in"], lines),
    astray && make("p", { class: "against" }, `An exception: ${astray}.`),
  ];
}

/** @param {Pattern} pattern */
function protoSoundEntry(pattern) {
  const names = pattern.reflexes.flatMap(([sound, languages]) =>
    languages.map((language) => `${core.languages[language]} ${sound}`),
  );
  // An earlier decision may name other languages of this pattern. It is the one to change.
  const earlier = server.steered.tree.find(
    ([kind, , words]) => kind === "proto-sound" && words.every((x) => names.includes(x)),
  );
  /** @param {string} text */
  const say = (text) =>
    decide({ kind: "proto-sound", names: earlier?.[2] ?? names, text: text || NONE });
  const attributes = { class: "ipa", placeholder: starred(pattern) };
  return textForm("Proto-sound", earlier?.[3] ?? "", say, attributes);
}

/** @param {string} name */
async function branchNamed(name) {
  for (const tree of await part("trees")) {
    const clade = tree.find((x) => x.name === name);
    if (!clade) continue;
    const languages = languagesIn(cladesBelow(clade, tree)).map((n) => core.languages[n]);
    return { name, languages: languages.sort(), isRoot: clade === tree[0] };
  }
  return null;
}
/** @typedef {NonNullable<Awaited<ReturnType<typeof branchNamed>>>} Branch */

/**
 * The linguist's decision of this kind on exactly these languages.
 * @param {string} kind
 * @param {Branch} branch
 */
function decidedOn(kind, { languages }) {
  return server.steered.tree.find((x) => x[0] === kind && `${x[2].toSorted()}` === `${languages}`);
}

/**
 * By a clade's earlier name, the one that it will have in the next history.
 * @type {Map<string, string>}
 */
const renamed = new Map();

function followRenamedClade() {
  const name = renamed.get(here()[1].clade ?? "");
  if (!server.progress.isReconstructed) return;
  if (name) history.replaceState(history.state, "", changed({ clade: name }));
  renamed.clear();
}

/** @param {string} name Of a clade or a language. */
async function branchActions(name) {
  const branch = await branchNamed(name);
  if (!branch) return null;
  const { languages: names, isRoot } = branch;
  /** @param {string} text */
  function rename(text) {
    renamed.set(name, text);
    return decide({ kind: "clade", names, text: text || NONE });
  }
  const root = decidedOn("root", branch)
    ? button("It is your first split: take that back", () => decide({ kind: "root" }))
    : button("This split off first", () => decide({ kind: "root", names }), {
        title: "Put the root of the tree between this and all others",
      });
  return make(
    "div",
    { class: "screen deciding" },
    names.length > 1 && textForm("Your name for it", decidedOn("clade", branch)?.[3] ?? "", rename),
    !isRoot && controls(root, link(addressOf("laws", { clade: name }), "The laws of its branch")),
  );
}
