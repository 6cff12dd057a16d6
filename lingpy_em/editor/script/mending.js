// Mending a word's form, shifting its gaps, and adding a word.

/** @param {Row} row */
async function formEntry(row) {
  const [form, , isCut] = (await part(`forms-${row.concept.number}`))[row.number];
  /** @param {string} text */
  const mend = (text) => decide({ kind: "form", rows: [row], text });
  const keepWhole = () => decide({ kind: "whole", rows: [row] });
  return [
    textForm("Form", form, mend, { class: "ipa", required: true }),
    isCut &&
      paragraph(
        "Its morphemes are a guess. ",
        button("Keep the word whole, in this set", keepWhole, { class: "small" }),
      ),
  ];
}

/**
 * Moves one sound by a column. It pushes its neighbours on, up to the next gap.
 * @param {number[][]} block The rows of a set.
 * @param {number} line
 * @param {number} column
 * @param {number} step 1 or -1.
 * @returns {number[][]}
 */
function shifted(block, line, column, step) {
  // An empty column at each end gives room, and those that stay empty are dropped.
  const widened = block.map((cells) => [GAP, ...cells, GAP]);
  const cells = widened[line];
  const gap = step > 0 ? cells.indexOf(GAP, column + 1) : cells.lastIndexOf(GAP, column + 1);
  cells.splice(gap, 1);
  cells.splice(column + 1, 0, GAP);
  const kept = [...cells.keys()].filter((j) => widened.some((own) => own[j] !== GAP));
  return widened.map((own) => kept.map((j) => own[j]));
}

/**
 * @param {Row} row
 * @param {number} column
 * @param {number} step
 */
async function shiftSound(row, column, step) {
  const members = [...new Set([row, ...membersWith(row)])];
  const forms = await Promise.all(
    members.map(async (x) => (await part(`forms-${x.concept.number}`))[x.number]),
  );
  const before = members.map((x) => x.cells);
  const block = shifted(before, 0, column, step);
  if (`${block}` === `${before}`) return announce("That would change nothing.", true);
  const texts = block.map((cells, n) => {
    const own = cells.map((x) => segments[x][3]);
    for (const [j, bracket] of forms[n][1]) own.splice(j, 0, bracket);
    return own.join(" ");
  });
  return decide({ kind: "alignment", rows: members, text: texts.join("; ") });
}

/**
 * The word over some others of its set. Each of its sounds has an arrow to either side.
 * @param {Row} row
 */
function gapEditor(row) {
  const others = byLanguage(membersWith(row).filter((x) => x !== row)).slice(0, 3);
  if (!others.length) return null;
  let sounds = 0;
  const arrows = row.cells.map((segment, column) => {
    if (segment === GAP) return cell();
    // By its place in the word, an arrow keeps the focus when its sound has moved.
    const name = `${segments[segment][0]}, sound ${++sounds}`;
    /** @type {[sign: string, side: string, step: number][]} */
    const ways = [
      ["‹", "left", -1],
      ["›", "right", 1],
    ];
    const buttons = ways.map(([sign, side, step]) => {
      const label = `Shift ${name}, to the ${side}`;
      const attributes = { "data-key": label, "aria-label": label, title: label };
      return button(sign, () => shiftSound(row, column, step), attributes);
    });
    return make("td", { class: "arrows" }, buttons);
  });
  /** @param {Row} one */
  const line = (one) =>
    make("tr", { class: one === row && "match" }, rowHeader(one), soundCells(one.cells));
  return [
    subheading("Shift a sound"),
    wordsTable([others.map(line), line(row), make("tr", {}, cell(), arrows)]),
  ];
}

/** @param {Concept} concept */
function addingForm(concept) {
  const present = new Set(concept.rows.map(nameOf));
  const lacking = core.languages.filter((name) => !present.has(name));
  const languages = [...lacking, ...core.languages.filter((name) => present.has(name))];
  const language = make(
    "select",
    { "data-key": "new language" },
    languages.map((name) => new Option(present.has(name) ? name : `${name} (has none)`, name)),
  );
  /** @param {string} text */
  const add = (text) => decide({ kind: "add", concept, names: [language.value], text });
  const form = textForm("New word", "", add, { class: "ipa", required: true });
  form.prepend(make("label", {}, make("span", {}, "Language"), language));
  return make(
    "section",
    { class: "card screen" },
    make("h3", {}, "Add a word"),
    form,
    hint("Type it in IPA, or as segments with spaces. It starts in a set of its own."),
  );
}
