// One file as a grid, with the role of each row and column, and the settings of its reading.

const SHEET_LAYOUTS = [
  ["long", "long: a row for each word"],
  ["wide", "wide: a column for each language"],
  ["transposed", "transposed: a row for each language"],
];
const SHEET_SET_IDS = [
  ["", "as they seem to be"],
  ["per-list", "hold in the whole list"],
  ["per-concept", "start again in each concept"],
  ["per-row", "each row is a set"],
  ["after-forms", "stand after the forms"],
  ["starling", "as in STARLING"],
];
const SHEET_ZEROS = [
  ["", "as it seems to be"],
  ["set", "is a set"],
  ["unjudged", "means not judged"],
];
const SHEET_FORMS = [
  ["", "as they seem to be"],
  ["ipa", "IPA"],
  ["asjp", "ASJP code"],
];
const ROLES_OF_WORDS = ["words", "forms", "segments", "spelling", "sounds"];

/** @param {string} role */
const roleName = (role) => (role === "kept" ? "remarks" : role);

/** @param {string} role */
function roleColour(role) {
  if (ROLES_OF_WORDS.includes(role)) return "role-words";
  if (/^(sets|roots|codes)/.test(role)) return "role-sets";
  if (/^(header|labels)/.test(role)) return "role-header";
  return `role-${["concepts", "languages", "kept", "unused"].includes(role) ? role : "other"}`;
}

/**
 * Keys step through the entries of a closed menu. Only the one that the user stays at is sent.
 * @param {string} label
 * @param {string[][]} entries Each is a value, perhaps with its text and its explanation.
 * @param {string} chosen
 * @param {(value: string) => void} send
 */
function choiceMenu(label, entries, chosen, send) {
  const items = entries.map(([value, text = value, title]) => {
    const option = make("option", { title }, text);
    option.value = value;
    return option;
  });
  const select = make("select", { "aria-label": label, "data-key": label }, items);
  select.value = chosen;
  let [sent, isStepping] = [chosen, false];
  function settle() {
    if (select.value !== sent) send(select.value);
    sent = select.value;
  }
  select.onkeydown = select.onkeypress = (event) => {
    if (event.key === "Enter" && select.value !== sent) {
      event.preventDefault();
      settle();
    }
    isStepping = true;
    setTimeout(() => {
      isStepping = false;
    });
  };
  select.onchange = () => isStepping || settle();
  select.onblur = settle;
  return select;
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {(input: HTMLInputElement) => void} send
 */
function sendingInput(label, attributes, send) {
  const input = make("input", { "aria-label": label, "data-key": label, ...attributes });
  input.onchange = () => send(input);
  return input;
}

/**
 * @param {string} label
 * @param {boolean | undefined} checked
 * @param {(checked: boolean) => void} send
 */
function tickBox(label, checked, send) {
  const box = sendingInput(label, { type: "checkbox", checked }, (x) => send(x.checked));
  return make("label", {}, box, " ", label);
}

/**
 * @param {OpeningView} view
 * @param {OpenedFile} file
 */
function sheetCard({ files, shown }, { doubt, problem, sheets, grid }) {
  /** @type {SheetChange} */
  const send = (action, values) => changeOpening({ action, file: shown, ...values });
  const ofSheets = [...(grid ? [] : [["", "each is a language"]]), ...sheets.map((x) => [x])];
  const sheetMenu = choiceMenu("Sheet", ofSheets, grid?.settings.sheet ?? "", (sheet) =>
    send("sheet", { sheet }),
  );
  return card(
    files[shown].name,
    doubt &&
      make(
        "p",
        { class: "caution", role: "status" },
        make("b", {}, "Please check how we have read this. "),
        asSentence(doubt),
      ),
    problem && make("p", { class: "caution error", role: "alert" }, asSentence(problem)),
    make(
      "div",
      { class: "settings" },
      sheets.length > 1 && make("label", {}, "Sheet", sheetMenu),
      grid && sheetSettings(grid, send),
    ),
    grid
      ? [
          hint("The menus say what each column and each row holds. Change any that is wrong."),
          grid.blocks.map((block, at) => blockGrid(grid, block, at, send)),
          rowFinder(grid, send),
          languageBoxes(grid, send),
        ]
      : paragraph("The format of this source says what it holds, so there are no roles to choose."),
    controls(
      (grid || sheets.length > 1) && button("Undo my changes", () => send("reset")),
      button("Remove this file", () => send("remove")),
    ),
  );
}

/**
 * @param {SheetGrid} grid
 * @param {SheetChange} send
 */
function sheetSettings({ settings, hasLayouts, blocks: [{ columns }] }, send) {
  const { layout, forms } = settings;
  /** @param {string} name */
  const setter = (name) => (/** @type {unknown} */ value) => send("setting", { name, value });
  /** @type {(...values: Parameters<typeof choiceMenu>) => Child} */
  const labelled = (label, ...rest) => make("label", {}, label, choiceMenu(label, ...rest));
  const unfit = { long: ["per-row", "after-forms"], transposed: ["per-row"] }[layout] ?? [];
  const setIds = SHEET_SET_IDS.filter(([value]) => !unfit.includes(value));
  const ofForms = forms === "profile" ? [...SHEET_FORMS, [forms, "by your profile"]] : SHEET_FORMS;
  const nameField = sendingInput("Language", { value: settings.language_name }, (x) =>
    setter("language_name")(x.value),
  );
  return [
    hasLayouts && labelled("Layout", SHEET_LAYOUTS, layout, (x) => send("layout", { layout: x })),
    layout === "long" &&
      !columns.some((x) => x.role === "languages") &&
      make("label", {}, "Language", nameField),
    labelled("Forms", ofForms, forms, setter("forms")),
    labelled("Set ids", setIds, settings.set_ids ?? "", setter("set_ids")),
    labelled("Set 0", SHEET_ZEROS, settings.zero ?? "", setter("zero")),
    make(
      "span",
      {},
      tickBox("Fill down", settings.fill_down, setter("fill_down")),
      hint("An empty gloss or language means the one above."),
    ),
  ];
}

/**
 * @param {SheetGrid} grid
 * @param {SheetBlock} block
 * @param {number} at
 * @param {SheetChange} send
 */
function blockGrid(grid, { columns, rows: lines }, at, send) {
  const colours = columns.map((x) => roleColour(x.role));
  const rowRoles = grid.rowRoles.map((x) => [x, roleName(x)]);
  const body = lines.map(({ number, role, of, cells }, i) => {
    const choice = choiceMenu(`Role of row ${number}`, rowRoles, role, (x) =>
      send("row", { row: number, role: x }),
    );
    const own = role !== "words" && roleColour(role);
    const hasGap = i > 0 && number > lines[i - 1].number + 1;
    const head = make("th", { scope: "row", class: own }, note(number), choice, of && hint(of));
    const texts = cells.map((text, j) => make("td", { class: own || colours[j] }, text));
    return make("tr", { class: hasGap && "after-gap" }, head, texts);
  });
  const heads = columns.map((_, i) => columnHead(grid, columns, i, at, send));
  const names = new Set(columns.map((x) => x.of).filter(Boolean));
  const suggestions = [...names].map((value) => make("option", { value }));
  const head = make("thead", {}, make("tr", {}, cell(), heads));
  return [
    wide(make("table", { class: "sheet" }, head, make("tbody", {}, body))),
    make("datalist", { id: `groups-${at}` }, suggestions),
  ];
}

/**
 * @param {SheetGrid} grid
 * @param {SheetColumn[]} columns
 * @param {number} i
 * @param {number} block
 * @param {SheetChange} send
 */
function columnHead({ columnRoles, settings }, columns, i, block, send) {
  const { letter, header, role, of } = columns[i];
  const place = `column ${letter}${block ? ` in table ${block + 1}` : ""}`;
  /** Sets and loans mostly stand to the right of their words. */
  function ownerAs(/** @type {string} */ next) {
    if (next === "words") return ROLES_OF_WORDS.includes(role) ? of : "";
    if (/^(concepts|languages|roots|codes|families|kept|unused)$/.test(next)) return "";
    const left = columns.slice(0, i).findLast((x) => ROLES_OF_WORDS.includes(x.role));
    return (!ROLES_OF_WORDS.includes(role) && of) || left?.of || left?.header || "";
  }
  const entries = Object.entries(columnRoles).map(([x, meaning]) => [x, roleName(x), meaning]);
  const choice = choiceMenu(`Role of ${place}`, entries, role, (next) =>
    send("column", { block, letter, role: next, of: ownerAs(next) }),
  );
  choice.title = columnRoles[role];
  const owner = sendingInput(
    `${settings.layout === "wide" ? "Language" : "Concept"} of ${place}`,
    {
      value: of,
      list: `groups-${block}`,
      placeholder: ROLES_OF_WORDS.includes(role) ? header || "name" : "whole row",
    },
    (x) => send("column", { block, letter, role, of: x.value }),
  );
  const hasOwner = settings.layout !== "long" && !/^(concepts|languages|roots|codes)$/.test(role);
  return make(
    "th",
    { scope: "col", class: roleColour(role) },
    make("div", {}, letter),
    choice,
    hasOwner && make("label", {}, "of ", owner),
  );
}

/**
 * @param {SheetGrid} grid
 * @param {SheetChange} send
 */
function rowFinder({ blocks: parts, firstRow, lastRow }, send) {
  const input = sendingInput(
    "Show from row",
    { type: "number", min: 1, max: lastRow, value: firstRow },
    (x) => send("show", { row: Math.min(lastRow, Math.max(1, Math.round(x.valueAsNumber) || 1)) }),
  );
  const isWhole = firstRow === 1 && parts.every((x) => x.isWhole);
  return !isWhole && controls(make("label", {}, "Show from row ", input, ` of ${figure(lastRow)}`));
}

/**
 * @param {SheetGrid} grid
 * @param {SheetChange} send
 */
function languageBoxes({ languages, settings }, send) {
  // Several boxes may be ticked before the page is drawn again.
  const leftOut = new Set(settings.exclude_language);
  const boxes = languages.map((name) =>
    tickBox(name, !leftOut.has(name), (isKept) => {
      if (isKept) leftOut.delete(name);
      else leftOut.add(name);
      send("setting", { name: "exclude_language", value: [...leftOut] });
    }),
  );
  return (
    (languages.length > 1 || leftOut.size > 0) && [
      subheading("Languages to compare"),
      make("div", { class: "controls boxes" }, boxes),
    ]
  );
}
