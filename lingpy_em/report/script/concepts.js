// The list of concepts, and the sets of one.

/** A concept with more rows shows its first sets, and a button for the others. */
const ROWS_AT_ONCE = 300;

/**
 * The number of words that the experts place otherwise.
 * @param {Concept} concept
 */
const differenceIn = (concept) =>
  core.experts?.differing.find(([n]) => n === concept.number)?.[1] ?? 0;

/** @param {Concept} concept */
function differenceTag(concept) {
  const words = differenceIn(concept);
  const text = `${count(words, unit())} ${words === 1 ? "differs" : "differ"}`;
  return words > 0 && make("span", { class: "tag" }, text);
}

/**
 * All, or those where the experts differ, with the largest difference first.
 * @param {string | undefined} differing
 */
function listedConcepts(differing) {
  return differing ? (core.experts?.differing ?? []).map(([n]) => concepts[n]) : concepts;
}

/** Across meanings, a set stands beside a gloss's own from this probability on. */
const NEARBY = 5;
/** So many sets that the reader has searched for stand there too. */
const SETS_BESIDE = 6;

/**
 * The sets on a concept's page, each with the rows that are shown. Across meanings the sets are
 * whole. After them come those that the reader has asked for, and those that they may belong with.
 * @param {Concept} concept
 */
function setsOn(concept) {
  if (!core.across) return bySet(concept.rows);
  const own = wholeSets(concept.rows);
  const near = own
    .flatMap((row) => [row.next, row.set.merger])
    .flatMap(([n, probability = 0]) => (n === undefined ? [] : { set: sets[n], probability }))
    .filter(({ probability }) => probability >= NEARBY)
    .sort((a, b) => b.probability - a.probability);
  const { beside } = here()[1];
  const asked = beside ? setsFound(resultsOf(beside)).slice(0, SETS_BESIDE) : [];
  const all = [...bySet(own), ...asked].map(([set]) => set).concat(near.map((x) => x.set));
  return [...new Set(all)].flatMap((set) => bySet(set.rows));
}

/**
 * Any two sets can then be merged, and any word moved.
 * @param {string} text
 */
function besideForm(text = "") {
  /** @param {string} beside */
  function show(beside) {
    if (beside && !resultsOf(beside).length) return announce(`No word fits ‘${beside}’.`, true);
    location.hash = changed({ beside });
  }
  const placeholder = "a gloss, a form, or set 12";
  return textForm("Other sets", text, show, { placeholder }, "Show");
}

/** @param {Concept} concept */
const rowsOn = (concept) => setsOn(concept).flatMap(([, own]) => own);

/** @param {Row} row */
const panelAddress = (row) => changed({ ...wordValues(row), or: "" });

/**
 * Across meanings, the glosses are too many to list, so the sets stand in their place.
 * @type {View}
 */
async function allSets({ language, size = "2" }) {
  const listed = sets
    .filter((set) => (size === "1" ? set.rows.length === 1 : set.rows.length > 1))
    .filter((set) => !language || set.rows.some((row) => nameOf(row) === language))
    .sort((a, b) => b.rows.length - a.rows.length || a.number - b.number);
  /** @type {MenuOption[]} */
  const sizes = [
    ["2", "sets of several words"],
    ["1", "words that stand alone"],
  ];
  return [
    "Sets",
    heading(count(listed.length, size === "1" ? "word" : "set")),
    controls(
      menu("Show", "size", sizes, size),
      menu("Language", "language", [["", "all"], ...core.languages], language),
    ),
    card(
      null,
      hint("The largest come first. Choose a set to change it, or a language’s name to see why."),
      paged("all sets", listed, { size: 40, show: (set) => wholeSet(set), frame: blocks }),
    ),
  ];
}

/**
 * @param {CognateSet} set
 * @param {Row[]} matches Of a search.
 */
function wholeSet(set, matches = []) {
  const lines = byLanguage(set.rows).map((row) =>
    make("tr", { class: classes(matches.includes(row) && "match", isYours(row) && "yours") }, [
      rowHeader(row),
      confidenceCell(row),
      soundCells(row.cells),
      glossCell(row),
    ]),
  );
  const title = setLink(set, `Set ${set.label}`, matches[0]?.concept);
  return make("div", {}, subheading(title, " ", protoformsOf(set)), wordsTable(lines));
}

views.concepts = async (values) => {
  const { differing } = values;
  if (core.across && !differing) return allSets(values);
  const listed = listedConcepts(differing);
  /** @param {Concept} concept */
  function show(concept) {
    const size = new Set(concept.rows.map((row) => row.set)).size;
    return listItem(
      conceptLink(concept, { differing }),
      note(` ${count(size, "set")} `),
      concept.rows.every(isYours) && make("span", { class: "own", title: "all yours" }, "✓"),
      differenceTag(concept),
    );
  }
  /** @type {MenuOption[]} */
  const options = [
    ["", "all concepts"],
    ["yes", "only where the experts differ"],
  ];
  return [
    "Concepts",
    heading(count(listed.length, topic())),
    core.experts && controls(menu("Show", "differing", options, differing)),
    card(
      null,
      differing && hint("The largest differences come first."),
      paged("concepts", listed, {
        size: 600,
        show,
        frame: (items) => make("ul", { class: "index" }, items),
      }),
    ),
  ];
};

/**
 * What all lines of a concept need to know.
 * @typedef {object} ConceptView
 * @property {Concept} concept
 * @property {Row | undefined} chosen
 * @property {CognateSet | undefined} chosenSet
 * @property {(row: Row) => boolean} matches Whether it fits the search that led here.
 * @property {Parts["experts"]} theirs
 * @property {string[]} labels Of the experts' sets, in the order of their letters.
 */

views.concept = async (values) => {
  const concept = concepts.find((x) => x.name === values.concept);
  if (!concept) return missing("concept", values.concept);
  const chosen = chosenRow(concept, values);
  const [chosenSet, otherSet] = [values.set, values.or].map((label) =>
    sets.find((x) => x.label === label),
  );
  const isJudged = core.experts?.judged.includes(concept.number);
  const theirs = isJudged ? await part("experts") : {};
  const inOrder = rowsOn(concept);
  const labels = [...new Set(inOrder.flatMap((row) => theirs[row.number]?.[0] ?? []))];
  const view = { concept, chosen, chosenSet, theirs, labels, matches: matcher(values.q ?? "") };

  const byExperts = isJudged && values.by === "experts";
  useConceptKeys(concept);
  const list = make(
    "div",
    {},
    card(
      null,
      regroupingBar(concept),
      byExperts ? theirSets(view) : ourSets(view),
      core.across && make("div", { class: "screen" }, besideForm(values.beside)),
      legend(),
      conceptHint(concept, byExperts),
      keysHint(),
    ),
    additions.concept(concept),
    core.partial && compoundsCard(concept),
  );
  const details = chosen
    ? await wordPanel(chosen)
    : chosenSet && otherSet && (await mergerPanel(concept, chosenSet, otherSet));
  /** @type {MenuOption[]} */
  const groupings = [
    ["", "our sets"],
    ["experts", "the experts’ sets"],
  ];
  return [
    concept.name,
    heading(`‘${concept.name}’`, differenceTag(concept)),
    controls(
      neighbourLinks(concept, values.differing),
      isJudged && menu("Grouped by", "by", groupings, values.by),
    ),
    ifMissing(`${values.language ?? ""} word`, values.word, chosen),
    !values.word && ifMissing("set", values.set, chosenSet),
    ifMissing("set", values.or, otherSet),
    split(list, details),
  ];
};

/**
 * @param {Concept} concept
 * @param {Values} values
 */
function chosenRow(concept, { language, word, set, nth }) {
  if (!word) return undefined;
  const own = concept.rows.filter((row) => nameOf(row) === language);
  const exact = own.filter((row) => row.word === word);
  const named = exact.length ? exact : own.filter((row) => fold(row.word) === fold(word));
  const found = named.find((row) => row.set.label === set) ?? named.at(0);
  return found && (twinsOf(found)[Number(nth ?? 1) - 1] ?? found);
}

/**
 * By the guesses that are expected to be badly placed.
 * @param {Concept} except
 */
function mostDoubtful(except) {
  /** @param {Row} row */
  const doubt = (row) => (isYours(row) || !isDoubtful(row) ? 0 : 100 - (row.confidence ?? 100));
  const sums = concepts.map((x) => (x === except ? 0 : x.rows.reduce((n, y) => n + doubt(y), 0)));
  const most = Math.max(...sums);
  return most > 0 && concepts[sums.indexOf(most)];
}

/**
 * Within the list that the reader came from.
 * @param {Concept} concept
 * @param {string | undefined} differing
 */
function neighbourLinks(concept, differing) {
  const listed = listedConcepts(differenceIn(concept) ? differing : undefined);
  const place = listed.indexOf(concept);
  const isInOrder = !core.across || listed !== concepts; // the next gloss has nothing to do with it
  const [previous, next] = isInOrder ? [listed[place - 1], listed[place + 1]] : [];
  const doubtful = listed === concepts && mostDoubtful(concept);
  return [
    previous && withKey(conceptLink(previous, {}, `← ${previous.name}`), "p"),
    next && withKey(conceptLink(next, {}, `${next.name} →`), "n"),
    doubtful && withKey(conceptLink(doubtful, {}, `The most doubtful other ${topic()}`), "d"),
    listed !== concepts &&
      link("#concepts?differing=yes", `${place + 1} of the ${listed.length} that differ`),
  ];
}

/**
 * @param {Concept} concept
 * @param {boolean | undefined} byExperts
 */
function conceptHint(concept, byExperts) {
  const differs = differenceIn(concept) > 0;
  return hint(
    make("span", { class: "screen" }, "Choose a language’s name to see why its word is there. "),
    !byExperts && "The number is the word’s confidence, and ✓ is your own judgement. ",
    !byExperts && differs && "The letter is the experts’ set. ",
    differs && "The words with × would have to move for the two to agree.",
  );
}

/**
 * A to Z, then AA.
 * @param {number} n
 * @returns {string}
 */
function letter(n) {
  return (n >= 26 ? letter(Math.floor(n / 26) - 1) : "") + String.fromCharCode(65 + (n % 26));
}

/**
 * @param {ConceptView} view
 * @param {Row} row
 * @param {number[]} cells
 * @param {Child} notes
 */
function wordLine({ concept, chosen, matches, theirs }, row, cells, notes) {
  const differs = theirs[row.number]?.[2];
  const mark = { class: "note differs", title: "the experts place it otherwise" };
  return make(
    "tr",
    {
      class: classes(row === chosen && "chosen", matches(row) && "match", isYours(row) && "yours"),
      "data-row": row.number,
    },
    tickCell(row),
    rowHeader(row, panelAddress(row)),
    notes,
    differenceIn(concept) > 0 && (differs ? make("td", mark, "×") : cell()),
    soundCells(cells),
    glossCell(row),
    row.pieces.length > 0 && noteCell(wholeWord(row)),
    row.remark && noteCell(row.remark),
    row.note && make("td", { class: "note", title: row.note, "aria-label": "has a note" }, "✎"),
  );
}

/**
 * The first sets are shown, and at least those up to the reader's choice.
 * @template Key
 * @param {ConceptView} view
 * @param {[Key, Row[]][]} all
 * @param {(set: [Key, Row[]]) => Element} show
 */
function pagedSets({ chosen, chosenSet }, all, show) {
  let first = 0;
  let before = 0;
  for (const [n, [key, own]] of all.entries()) {
    const isChosen = (chosen && own.includes(chosen)) || (chosenSet && key === chosenSet);
    if (before < ROWS_AT_ONCE || isChosen) first = n + 1;
    before += own.length;
  }
  return paged("sets", all, { size: 50, show, frame: blocks, first });
}

/** @param {ConceptView} view */
function ourSets(view) {
  const { concept, chosen, chosenSet, theirs, labels } = view;
  /** @param {Row} row */
  function expertCell(row) {
    const label = theirs[row.number]?.[0];
    return make(
      "td",
      { class: "note expert", title: "the experts’ set" },
      label && letter(labels.indexOf(label)),
    );
  }
  const differs = differenceIn(concept) > 0;
  const all = setsOn(concept);
  return pagedSets(view, all, ([set, own]) => {
    const lines = own.map((row) =>
      wordLine(view, row, row.cells, [confidenceCell(row), differs && expertCell(row)]),
    );
    const guests = set.guests.map((row) => wordLink(row));
    const place = all.findIndex(([x]) => x === set);
    const block = make(
      "div",
      {},
      setHeading(set, concept, !chosen && set === chosenSet),
      wordsTable(lines),
      guests.length > 0 && hint("Also in this set: ", joined(guests)),
    );
    block.firstElementChild?.prepend(
      wordsBox(own, `tick set ${set.number}`, `Tick set ${set.label}`),
    );
    block.firstElementChild?.append(moveButton(set, concept, place));
    return withDragging(block, set, concept);
  });
}

/** @param {ConceptView} view */
function theirSets(view) {
  const { concept, theirs, labels } = view;
  const all = [...grouped(byLanguage(rowsOn(concept)), (row) => theirs[row.number]?.[0])];
  // The words that they have not judged come last.
  all.sort((a, b) => Number(!a[0]) - Number(!b[0]) || b[1].length - a[1].length);
  return pagedSets(view, all, ([label, own]) => {
    const title = label
      ? [`Set ${letter(labels.indexOf(label))} `, note(`(the experts’ ${label})`)]
      : "Not judged by the experts";
    const lines = own.map((row) =>
      wordLine(view, row, theirs[row.number]?.[1] ?? row.cells, noteCell(`our ${row.set.label}`)),
    );
    return make("div", {}, subheading(title), wordsTable(lines));
  });
}

/**
 * @param {CognateSet} set
 * @param {Concept} concept
 * @param {boolean} isChosen
 */
function setHeading(set, concept, isChosen) {
  const others = [...new Set(set.rows.map((row) => row.concept))].filter((x) => x !== concept);
  const isGuess = !set.rows.every(isYours);
  const merger = isGuess && mergerOf(set);
  return make(
    "h4",
    { class: isChosen && "chosen" },
    make("span", { class: isChosen && "marked" }, `Set ${set.label}`),
    !isGuess && yoursTag(),
    set.rows.some((row) => row.isAligned) && yoursTag("your gaps"),
    " ",
    protoformsOf(set),
    isGuess && spanGroups(set.rows) && note(" across groups: a loan or chance"),
    merger &&
      !isRejected(merger) &&
      note(
        " or one with ",
        mergerLink(merger, `set ${merger.other.label}`),
        ` (probability ${decimal(merger.probability)})`,
      ),
    core.across
      ? set.rows.every((row) => row.concept !== concept) && note(" (for comparison)")
      : others.length > 0 &&
          note(" also for ", joined(others.map((x) => conceptLink(x, { set: set.label })))),
  );
}

/** @param {Concept} concept */
function compoundsCard(concept) {
  /**
   * Each compound is listed by one of its rows.
   * @param {Row} row
   */
  const isFirst = (row) => row.pieces.find(([, n]) => n !== null)?.[1] === row.number;
  const words = byLanguage(concept.rows.filter(isFirst));
  if (!words.length) return null;
  return card(
    "Compounds as wholes",
    paged("compounds", words, {
      size: 40,
      show: (row) => make("tr", {}, cell(nameOf(row)), cell(compound(row))),
      frame: (lines) => figures(["language", "morphemes, each with its set"], lines),
    }),
  );
}
