// Deciding about the sets of one concept: choosing words, and what can be done with them.

/**
 * The numbers of the rows whose box is ticked.
 * @type {Set<number>}
 */
const selected = new Set();
/** So many sets can be reached by a digit. */
const SETS_WITH_KEY = 9;

/**
 * The words that an action is about: those ticked, else the one in focus, else the one chosen.
 * @param {Concept} concept
 */
function targetsIn(concept) {
  const ticked = rowsOn(concept).filter((row) => selected.has(row.number));
  if (ticked.length) return ticked;
  const line = document.activeElement?.closest("tr[data-row]");
  const row = line ? rows[Number(line.getAttribute("data-row"))] : chosenWord();
  return row ? [row] : [];
}

/**
 * @param {Concept} concept
 * @param {(targets: Row[]) => unknown} act
 */
function withTargets(concept, act) {
  return () => {
    const targets = targetsIn(concept);
    return targets.length ? act(targets) : announce("First tick the box of a word.", true);
  };
}

/** @param {Row[]} some */
const oneOfEachSet = (some) => bySet(some).map(([, own]) => own[0]);

/**
 * A word takes along the other senses of its entry that are in its set.
 * @param {Row[]} some
 */
function withSenses(some) {
  const senses = some.flatMap((row) => {
    const entry = core.senses.find((own) => own.includes(row.number)) ?? [];
    return entry.map((n) => rows[n]).filter((other) => other.set === row.set);
  });
  return [...new Set([...some, ...senses])];
}

/**
 * @param {Row[]} some
 * @param {CognateSet} set
 */
function moveTo(some, set) {
  const [{ concept }] = some;
  const others = set.rows.filter((row) => !some.includes(row));
  const other = others.find((row) => row.concept === concept) ?? others[0];
  const moved = withSenses(some).filter((row) => row.set !== set);
  if (!moved.length) return announce("That is in this set already.", true);
  return decide({ kind: "move", rows: moved, other: other ?? set.rows[0] });
}

/** @param {Row[]} some */
function mergeSets(some) {
  const named = oneOfEachSet(some);
  if (named.length < 2) return announce("Tick a word in each of two sets.", true);
  return decide({ kind: "merge", rows: named });
}

/** @param {Row[]} some */
function markLoans(some) {
  const areLoans = some.every((row) => row.remark === "loan");
  return decide({ kind: areLoans ? "inherited" : "loan", rows: some });
}

/** @param {Concept} concept */
function regroupingBar(concept) {
  /** @param {Row[]} some */
  const confirm = (some) => decide({ kind: "confirm", rows: oneOfEachSet(some) });
  /** @param {Row[]} some */
  const splitOff = (some) => decide({ kind: "split", rows: withSenses(some) });
  /** @type {[label: string, key: string, act: (some: Row[]) => unknown, title: string][]} */
  const actions = [
    ["New set", "s", splitOff, "The ticked words leave their sets, and form a new one"],
    ["Merge", "m", mergeSets, "The sets of the ticked words become one"],
    ["Confirm", "c", confirm, "The sets of the ticked words are right"],
    ["Loan", "l", markLoans, "Mark the ticked words as loans, or take the mark away"],
  ];
  const all = () => decide({ kind: "confirm", concept });
  return make(
    "div",
    { class: "actions", role: "toolbar", "aria-label": "Decide" },
    actions.map(([label, key, act, title]) =>
      button(label, withTargets(concept, act), { "data-press": key, title }),
    ),
    button("All is right", all, {
      "data-press": "a",
      title: `Confirm every set of this ${topic()}`,
    }),
  );
}

/**
 * It takes the ticked words. The style shows it only while there are some.
 * @param {CognateSet} set
 * @param {Concept} concept
 * @param {number} place Among the sets on the page.
 */
function moveButton(set, concept, place) {
  return button(
    "Move here",
    withTargets(concept, (some) => moveTo(some, set)),
    {
      class: "move",
      "data-key": `move ${set.number}`,
      "data-press": place < SETS_WITH_KEY && `${place + 1}`,
    },
  );
}

/**
 * @param {Row[]} some
 * @param {string} key
 * @param {string} label
 */
function wordsBox(some, key, label) {
  const box = make("input", { type: "checkbox", "data-key": key, "aria-label": label });
  box.checked = some.every((row) => selected.has(row.number));
  box.onchange = () => {
    for (const row of some) {
      if (box.checked) selected.add(row.number);
      else selected.delete(row.number);
      const own = main.querySelector(`[data-key="tick ${row.number}"]`);
      if (own instanceof HTMLInputElement) own.checked = box.checked;
    }
  };
  return box;
}

/** @param {Row} row */
function tickCell(row) {
  const box = wordsBox([row], `tick ${row.number}`, `Tick ${nameOf(row)} ${row.word}`);
  return make("td", { class: "tick" }, box);
}

/**
 * Lets a word be dragged by its language's name from this block of a set, or into it.
 * @param {HTMLElement} block
 * @param {CognateSet} set
 * @param {Concept} concept
 */
function withDragging(block, set, concept) {
  const type = "application/x-lingpy-em-row";
  block.ondragstart = ({ target, dataTransfer }) => {
    const line = target instanceof Element && target.closest("tr[data-row]");
    if (line) dataTransfer?.setData(type, line.getAttribute("data-row") ?? "");
  };
  block.ondragover = (event) => {
    if (event.dataTransfer?.types.includes(type)) event.preventDefault();
  };
  block.ondrop = (event) => {
    event.preventDefault();
    const row = rows[Number(event.dataTransfer?.getData(type) || Number.NaN)];
    if (row) moveTo(selected.has(row.number) ? targetsIn(concept) : [row], set);
  };
  return block;
}

/** @param {number} step */
function focusNextWord(step) {
  const boxes = [...main.querySelectorAll("tr[data-row] [type=checkbox]")];
  const line = document.activeElement?.closest("tr[data-row]") ?? main.querySelector("tr.chosen");
  const at = boxes.findIndex((box) => line?.contains(box));
  const next = boxes[at < 0 ? 0 : Math.max(0, Math.min(boxes.length - 1, at + step))];
  if (next instanceof HTMLElement) next.focus();
}

/** @param {Concept} concept */
function useConceptKeys(concept) {
  const shown = new Set(rowsOn(concept));
  for (const number of selected) if (!shown.has(rows[number])) selected.delete(number);
  viewKeys = {
    j: () => focusNextWord(1),
    k: () => focusNextWord(-1),
    e: withTargets(concept, ([row]) => {
      location.hash = panelAddress(row);
    }),
  };
}

function keysHint() {
  /** @param {string} name */
  const key = (name) => make("kbd", {}, name);
  return make(
    "p",
    { class: "hint screen" },
    "Tick some words, and choose what to do; or drag a word by its language to another set. ",
    "The sets that a decision touches become yours. ",
    make("span", { class: "optional" }, [
      ["By keyboard: ", key("j"), " and ", key("k"), " go from word to word, "],
      [key("space"), " ticks one, ", key("e"), " explains it, and a digit moves it."],
    ]),
  );
}

/**
 * In the panel of a word.
 * @param {Row} row
 */
async function wordActions(row) {
  const senses = withSenses([row]);
  const withhold = () => decide({ kind: "withhold", rows: senses });
  const takeBack = () =>
    decide({ kind: "set", rows: [...new Set([...membersWith(row), ...senses])] });
  const partSense = () => decide({ kind: "split", rows: [row] });
  /** @param {string} text */
  const saveNote = (text) => decide({ kind: "note", rows: [row], text: text || NONE });
  return make(
    "div",
    { class: "screen deciding" },
    await additions.word(row),
    textForm("Note", row.note, saveNote),
    paragraph(
      row.origin === "withheld"
        ? button("Put it back into its set", takeBack, { class: "small" })
        : button("Leave it out of all exports", withhold, { class: "small" }),
      senses.length > 1 && [
        " ",
        button("Split off only this sense", partSense, { class: "small" }),
      ],
    ),
  );
}

/** @param {Row} row */
const membersWith = (row) => row.set.rows.filter((x) => x === row || x.origin !== "withheld");
