// The first step: the user's files, and the words that they give.

/** Requests wait for each other, so that the last answer is that of the last change. */
let openingQueue = Promise.resolve();
/** @type {OpeningView} */
let openingShown;

async function showOpening() {
  drawOpening(await ask("opening"), []);
  const root = document.documentElement;
  const isOpening = () => Boolean(main.querySelector(".opening"));
  root.ondragover = (event) => {
    if (!isOpening() || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    main.classList.add("dragging");
  };
  root.ondragleave = () => main.classList.remove("dragging");
  root.ondrop = (event) => {
    main.classList.remove("dragging");
    if (!isOpening() || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    const hasFolder = [...event.dataTransfer.items].some((x) => x.webkitGetAsEntry()?.isDirectory);
    if (hasFolder) drawOpening(openingShown, [`A folder cannot be dropped. ${ABOUT_FOLDERS}`]);
    else openFiles([...event.dataTransfer.files]);
  };
}

const ABOUT_FOLDERS = "To open a CLDF dataset, name its folder: lingpy-em edit FOLDER";

/** @param {(() => Promise<OpeningView>)[]} requests One that fails does not stop the others. */
function askOpening(requests) {
  openingQueue = openingQueue.then(async () => {
    let view = openingShown;
    const errors = [];
    main.ariaBusy = "true";
    for (const request of requests) {
      try {
        view = await request();
      } catch (error) {
        errors.push(error instanceof Error ? error.message : `${error}`);
      }
    }
    drawOpening(view, errors);
  });
}

/** @param {Record<string, unknown>} request */
const changeOpening = (request) => askOpening([() => ask("opening", request)]);
/** @param {File[]} files */
const openFiles = (files) => askOpening(files.map((file) => () => upload("opening/file", file)));

/**
 * A change that is still under way comes first, and a refusal is shown as any other is.
 * @param {string} [work]
 */
const leaveOpening = (work) => askOpening([() => beginWork(work).then(() => openingShown)]);

/**
 * @param {OpeningView} view
 * @param {string[]} errors
 */
function drawOpening(view, errors) {
  openingShown = view;
  const position = presentPosition();
  const hadNotes = Boolean(main.querySelector("details[open]"));
  const alerts = errors.map((text) => make("p", { class: "caution error", role: "alert" }, text));
  const { file, result } = view;
  const content = file
    ? [
        fileTabs(view),
        alerts,
        make(
          "div",
          { class: "sides" },
          make("div", {}, sheetCard(view, file), matchesCard(view)),
          make("div", {}, startCard(view), result && samplesCard(result, hadNotes)),
        ),
      ]
    : [alerts, dropZone(), earlierWorks(view.works)];
  main.replaceChildren(make("div", { class: "opening" }, heading("Open your words"), content));
  markOverflow();
  scrollAsIn(position);
  if (position.focus && !restoreFocus(position.focus)) focusOn(main.querySelector("h2"));
  alerts[0]?.scrollIntoView({ block: "nearest" });
  main.ariaBusy = "false";
}

/** @param {string} label */
function fileChooser(label) {
  const input = make("input", { type: "file", multiple: true, hidden: true });
  input.onchange = () => openFiles([...(input.files ?? [])]);
  return [button(label, () => input.click()), input];
}

function dropZone() {
  return make(
    "section",
    { class: "card drop" },
    make("h3", {}, "Drop a wordlist here, or several"),
    fileChooser("Choose files…"),
    paragraph("A sheet (.xlsx, .ods, .xls, .csv, .tsv), a LIFT export or a Toolbox file."),
    hint("It may have a row for each word, or a column or a row for each language."),
    hint("Your files stay on this computer, and are not changed."),
    hint(ABOUT_FOLDERS),
  );
}

/** @param {string[]} works */
function earlierWorks(works) {
  const buttons = works.map((x) => button(`Go on with ${x}`, () => leaveOpening(x)));
  return works.length > 0 && card("Earlier work in this folder", controls(buttons));
}

/** @param {OpeningView} view */
function fileTabs({ files, shown }) {
  const tabs = files.map(({ name, needsLook }, file) =>
    button(
      [name, needsLook && make("span", { class: "tag" }, "check")],
      () => changeOpening({ action: "show", file, row: 1 }),
      { "aria-pressed": `${file === shown}`, "data-key": `file ${file}` },
    ),
  );
  return make("div", { class: "controls files" }, tabs, fileChooser("Add a file…"));
}

/** @param {OpeningView} view */
function startCard({ result, obstacle, files, matches, across, areDictionaries }) {
  const counts = Object.entries(result?.counts ?? {}).filter(([noun, n]) => n || noun !== "loan");
  const items = counts.map(([noun, n]) =>
    listItem(
      make("b", {}, figure(n)),
      ` ${plural(n, noun === "concept" && areDictionaries ? "gloss" : noun)}`,
    ),
  );
  const isWhole = !(obstacle && files.length > 1 && files.some((x) => x.needsLook));
  const doubtful = matches.filter((x) => x.how === "doubtful").length;
  const toGlosses = () => main.querySelector("select[data-key^='Concept of']");
  const showGlosses = button("Show", () => {
    toGlosses()?.scrollIntoView({ block: "center" });
    focusOn(toGlosses());
  });
  return card(
    isWhole ? "What is read" : "What is read of this file",
    make("ul", { class: "counts", role: "status" }, items),
    doubtful > 0 &&
      make("p", { class: "caution" }, `Doubtful glosses: ${figure(doubtful)} `, showGlosses),
    across !== null && acrossChoice(across, areDictionaries),
    obstacle && make("p", { class: "against" }, `Not ready: ${obstacle}.`),
    button("Start", () => leaveOpening(), {
      class: "start",
      disabled: Boolean(obstacle),
    }),
    !obstacle && hint("This finds the cognates, and opens the editor."),
  );
}

/**
 * @param {boolean} isAcross
 * @param {boolean} areDictionaries
 */
function acrossChoice(isAcross, areDictionaries) {
  const box = make("input", { type: "checkbox", checked: isAcross, "data-key": "across" });
  box.onchange = () => changeOpening({ action: "across", value: box.checked });
  return [
    make("label", {}, box, " Compare words with any glosses"),
    hint(
      areDictionaries && "These seem to be dictionaries, since few glosses are shared. ",
      "With this, a set may join words of different meanings, such as deer and Tier.",
    ),
  ];
}

/**
 * @param {OpenedWords} result
 * @param {boolean} hasOpenNotes
 */
function samplesCard({ languages, notes }, hasOpenNotes) {
  const samples = paged("samples", languages, {
    size: 30,
    first: 6,
    show: ({ name, words, examples }) =>
      make(
        "tbody",
        {},
        make("tr", {}, make("th", { colspan: 3 }, name, " ", note(count(words, "word")))),
        examples.map(([concept, form, segments]) => {
          const sounds = segments.map((x) => [make("span", { class: "segment" }, x), " "]);
          return make("tr", {}, cell(note(concept)), cell(ipa(form)), cell(ipa(sounds)));
        }),
      ),
    frame: (nodes) => wide(make("table", { class: "samples" }, nodes)),
  });
  const summary = make("summary", {}, `${count(notes.length, "note")} on the reading`);
  return card(
    "Some words, with their segments",
    hint("These are the words of each language that were hardest to read."),
    samples,
    notes.length > 0 && make("details", { open: hasOpenNotes }, summary, bullets(notes)),
  );
}
