// The list of concepts, and the sets of one.

const letter = (n) => (n >= 26 ? letter(Math.floor(n / 26) - 1) : "") + String.fromCharCode(65 + (n % 26));
const differs = (concept) => Boolean(core.experts?.differing.includes(concept.number));
/** A concept with more rows shows its first sets, and a button for the others. */
const ROWS_AT_ONCE = 300;

views.concepts = async ({ differing }) => {
  const item = (concept) => make("li", {}, conceptLink(concept), note(` ${count(grouped(concept.rows, (row) => row.set).size, "set")}`), !differing && differs(concept) && make("span", { class: "tag" }, "differs"));
  const shown = concepts.filter((concept) => !differing || differs(concept));
  return [
    "Concepts",
    heading(count(shown.length, "concept")),
    core.experts && controls(menu("Show", "differing", [["", "all concepts"], ["yes", "only where the experts differ"]], differing)),
    card(null, paged(shown, 600, item, (items) => make("ul", { class: "index" }, items))),
  ];
};

views.concept = async (values) => {
  const concept = concepts.find((x) => x.name === values.concept);
  if (!concept) return missing("concept", values.concept);
  const ofLanguage = concept.rows.filter((row) => values.word && nameOf(row) === values.language), exact = ofLanguage.filter((row) => row.word === values.word);
  const named = exact.length ? exact : ofLanguage.filter((row) => fold(row.word) === fold(values.word));
  const chosen = named.find((row) => row.set.label === values.set) ?? named[0];
  const theirs = core.experts?.judged.includes(concept.number) ? await part("experts") : null;
  const letters = [...new Set(setsOf(concept).flatMap(([, own]) => own.map((row) => theirs?.[row.number]?.[0])))].filter(Boolean);
  const matches = values.q ? matcher(values.q) : () => false;

  const line = (row, cells, ...notes) => make("tr", { class: classes(row === chosen && "chosen", matches(row) && "match") },
    rowHeader(row, changed({ ...wordValues(row), or: "" })), notes, soundCells(cells), row.pieces.length > 0 && noteCell(wholeWord(row)), row.remark && noteCell(row.remark));
  const ourLine = (row) => line(row, row.cells, confidenceCell(row), differs(concept) &&
    make("td", { class: "note expert", title: "the experts’ set" }, theirs[row.number] && letter(letters.indexOf(theirs[row.number][0]))));
  const ourSet = ([set, own]) => make("div", {}, setHeading(set, concept, !chosen && set.label === values.set), wordsTable(own.map(ourLine)),
    set.guests.length > 0 && hint("Also in this set: ", joined(set.guests.map((row) => wordLink(row)))));
  const theirSet = ([label, own]) => make("div", {},
    make("h4", {}, label ? [`Set ${letter(letters.indexOf(label))} `, note(`(the experts’ ${label})`)] : "Not judged by the experts"),
    wordsTable(own.map((row) => line(row, label ? theirs[row.number][1] : row.cells, noteCell(`our ${row.set.label}`)))));

  const byExperts = theirs && values.by === "experts";
  const blocks = byExperts ? [...grouped(concept.rows, (row) => theirs[row.number]?.[0])].sort((a, b) => !a[0] - !b[0] || b[1].length - a[1].length) : setsOf(concept);
  let left = ROWS_AT_ONCE;
  const first = 1 + blocks.findLastIndex(([set, own]) => (left -= own.length) + own.length > 0 || own.includes(chosen) || set?.label === values.set);
  const step = (n, text) => concepts[concept.number + n] && link(addressOf("concept", { concept: concepts[concept.number + n].name, by: values.by }), text(concepts[concept.number + n].name));
  const list = make("div", {},
    card(null,
      paged(blocks, 50, byExperts ? theirSet : ourSet, (nodes) => make("div", { class: "sets" }, nodes), first),
      legend(),
      hint(make("span", { class: "screen" }, "Choose a language’s name to see why its word is there. "), !byExperts && `The number is the word’s confidence${differs(concept) ? ", and the letter is the experts’ set" : ""}.`)),
    core.partial && compoundsCard(concept));
  return [
    concept.name,
    heading(`‘${concept.name}’`, differs(concept) && make("span", { class: "tag" }, "the experts differ")),
    controls(step(-1, (name) => `← ${name}`), step(1, (name) => `${name} →`), theirs && menu("Grouped by", "by", [["", "our sets"], ["experts", "the experts’ sets"]], values.by)),
    values.word && !chosen && make("p", { class: "against" }, `This report has no word ${values.word} of ${values.language} for this concept.`),
    split(list, chosen ? await wordPanel(chosen) : values.or && await mergerPanel(concept, values.set, values.or)),
  ];
};

function setHeading(set, concept, isChosen) {
  const others = [...new Set(set.rows.map((row) => row.concept))].filter((x) => x !== concept);
  const isOpen = set.merger[1] >= core.likely && set.rows.some((row) => !isYours(row));
  return make("h4", { class: isChosen && "chosen" }, make("span", { class: isChosen && "marked" }, `Set ${set.label}`), " ", protoformsOf(set),
    isOpen && note(" or one with ", mergerLink(set, concept, `set ${sets[set.merger[0]].label}`), ` (probability ${decimal(set.merger[1])})`),
    others.length > 0 && note(" also for ", joined(others.slice(0, 5).map((x) => conceptLink(x, { set: set.label })))));
}

function compoundsCard(concept) {
  const words = concept.rows.filter((row) => row.pieces.find(([, n]) => n !== null)?.[1] === row.number);
  const line = (row) => make("tr", {}, cell(nameOf(row)), cell(compound(row)));
  return words.length > 0 && card("Compounds as wholes", paged(words, 40, line, (lines) => figures(["language", "morphemes, each with its set"], lines)));
}
