// What the linguist must know about the work as a whole. It stands above every view.

/** The views that show what the server works out in the background. */
const VIEWS_OF_HISTORY = ["language", "patterns", "tree", "laws", "protoforms"];
const VIEWS_OF_COUNTS = ["overview", "pair"];

/** The server does this first. For the other views it waits, since it would slow each key. */
function wantedByView() {
  const [view, { word }] = here();
  if (VIEWS_OF_HISTORY.includes(view) || (view === "concept" && word)) return "history";
  return VIEWS_OF_COUNTS.includes(view) ? "counts" : "";
}

/**
 * @param {string} path
 * @returns {() => Promise<void>}
 */
function sending(path) {
  return () =>
    change(
      () => server.change(() => ask(path, {})),
      () => "",
    );
}

/**
 * @param {ServerDesk} own
 * @returns {[kind: string, ...content: Child[]][]}
 */
function noticesOf({ isStopped, progress }) {
  if (isStopped) {
    const command = make("code", {}, `lingpy-em edit "${progress.folder}"`);
    return [["refusal", asSentence(STOPPED), " To go on, run ", command]];
  }
  const { changedOutside, unsaved, problem, notices } = progress;
  /** @type {[kind: string, ...content: Child[]][]} */
  const found = [];
  if (changedOutside) {
    found.push([
      "refusal",
      "Another program has changed cognates.tsv, so the editor does not write to it now. ",
      "Your decisions here are safe. With either choice, a copy of that file is kept. ",
      "If you take its changes in, your decisions stay, but you can no longer undo them. ",
      button("Take in its changes", sending("take-in")),
      button("Set it aside", sending("keep-mine")),
    ]);
  } else if (unsaved) {
    found.push(["refusal", `Your decisions are safe, but ${unsaved}. The editor will try again.`]);
  }
  const texts = [problem && asSentence(problem), ...notices].filter(Boolean);
  if (texts.length)
    found.push([
      "told",
      texts.map((text) => make("span", { class: "line" }, text)),
      button("Close", sending("dismiss")),
    ]);
  return found;
}

/** @param {DeskState} state */
function ageOfView({ isCounted, isReconstructed, reconstructed }) {
  const [view] = here();
  if (VIEWS_OF_COUNTS.includes(view) && !isCounted) {
    return "These counts are out of date. New ones are being made.";
  }
  if (!VIEWS_OF_HISTORY.includes(view) || (isReconstructed && !server.isViewOld)) return "";
  if (isReconstructed) return "This view is out of date. It waits until you have finished typing.";
  return reconstructed < 0
    ? "The history is being made. You can go on meanwhile."
    : "The laws, proto-forms and tree on this page are out of date. New ones are being made.";
}

/** @param {ServerDesk} own */
function showNotices(own) {
  const box = fixture("#notices", HTMLElement);
  const nodes = noticesOf(own).map(([kind, ...content]) => make("p", { class: kind }, content));
  // To make the same notice anew would take away its button from under the pointer.
  if (box.textContent !== nodes.map((node) => node.textContent).join("")) {
    box.replaceChildren(...nodes);
  }
  fixture("#age", HTMLElement).textContent = own.isStopped ? "" : ageOfView(own.progress);
}
