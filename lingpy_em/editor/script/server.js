// The editor's desk: it sends decisions to the server, and keeps the page up with it.

/** In milliseconds. So often the page asks what is new. */
const POLL = 600;
/** The parts that the server works out in the background, by how their names begin. */
const COUNTED = /^(core|sharing|experts|pair|sounds|reflex)/;
const RECONSTRUCTED = /^(core|trees|protoforms|patterns|laws|changes|unrec|deriv|concept|reflex)/;
const STOPPED =
  "the editor has stopped, so nothing can be decided now. " +
  "All that the page has shown as done is saved";

/**
 * @param {string} path
 * @param {RequestInit} [request]
 */
async function send(path, request) {
  const response = await fetch(path, request).catch(() => null);
  // After a restart, the old address is refused.
  if (!response || response.status === 403) throw new Error(STOPPED);
  if (response.status >= 500)
    throw new Error("the editor has failed; the terminal has the details");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template Answer
 * @param {string} path
 * @param {object} [body] With it, this is a change.
 * @returns {Promise<Answer>}
 */
async function ask(path, body) {
  return (await send(path, body && { method: "POST", body: JSON.stringify(body) })).json();
}

/**
 * @template Answer
 * @param {string} path
 * @param {File} file
 * @param {Record<string, string>} values
 * @returns {Promise<Answer>}
 */
async function upload(path, file, values = {}) {
  // The server would cut a longer one off, and the browser would not say why.
  const limit = Number(main.dataset.limit);
  if (file.size > limit * 1e6)
    throw new Error(`${file.name} is too large; the limit is ${limit} MB`);
  const query = new URLSearchParams({ name: file.name, ...values });
  const body = await file.arrayBuffer().catch(() => null);
  if (!body) throw new Error(`${file.name} cannot be read; if it is a folder, drop its files`);
  return (await send(`${path}?${query}`, { method: "POST", body })).json();
}

/** @param {RegExp} names */
function forgetParts(names) {
  for (const name of [...unpacked.keys()]) if (names.test(name)) unpacked.delete(name);
}

/** @implements {Desk} */
class ServerDesk {
  isEditor = true;
  isStopped = false;
  hasQuit = false;
  /** Whether the view on the screen lacks something that the page has learnt. */
  isViewOld = false;
  /** @type {Steered} */
  steered = { protoforms: {}, tree: [] };

  /** @param {DeskState} state */
  constructor(state) {
    this.progress = state;
  }

  get seen() {
    return `${this.progress.edition}.${this.progress.version}`;
  }

  /** @param {Decision[]} step */
  decide(step) {
    return this.change(() => ask("decide", { seen: this.seen, decisions: step.map(cellsOf) }));
  }

  /** @param {Move} name */
  move(name) {
    return this.change(() => ask(name, { seen: this.seen }));
  }

  /** @param {() => Promise<DeskState>} request */
  async change(request) {
    await this.take(await request());
    this.isViewOld = false; // `change` shows it anew
  }

  decisions() {
    return /** @type {Promise<DecisionCells[]>} */ (ask("part?name=decisions"));
  }

  /** @param {DeskState} state */
  async take(state) {
    const before = this.progress;
    if (state.stage !== "ready" || state.edition !== before.edition) return reloadPage();
    if (state.version < before.version) return; // a later answer has overtaken it
    this.progress = state;
    this.steered = state.steered ?? this.steered;
    // An added word was taken back, and the older parts may name it.
    const hasShrunk = state.words && state.words.size < rows.length;
    if (state.words) {
      takeWords(state.words);
      forgetParts(/^(concept|forms|reflex)/);
    }
    const isCounted = state.counted !== before.counted || hasShrunk;
    const isReconstructed = state.reconstructed !== before.reconstructed || hasShrunk;
    if (isCounted) forgetParts(COUNTED);
    if (isReconstructed) forgetParts(RECONSTRUCTED);
    if (state.words || isCounted || isReconstructed || state.skipped !== before.skipped) {
      this.isViewOld = true;
    }
    if (isCounted || isReconstructed) await loadFindings();
  }

  async poll() {
    const { seen } = this;
    try {
      /** @type {DeskState} */
      const state = await ask(`state?seen=${seen}&wants=${wantedByView()}`);
      this.isStopped = false;
      // An answer to a decision brings the same news, and may have brought it already.
      if (isDeciding || seen !== this.seen) return;
      const isElsewhere = state.version > this.progress.version;
      await this.take(state);
      if (isElsewhere) announce("This work was changed in another tab. This page has followed.");
      if (this.isViewOld && (isElsewhere || !isInUse())) {
        this.isViewOld = false;
        followRenamedClade();
        await render();
      }
    } catch (error) {
      this.isStopped = error instanceof Error && error.message === STOPPED;
    } finally {
      showDeskBar();
      showNotices(this);
    }
  }

  status() {
    const { isSaved, unsaved, isReconstructed, reconstructed } = this.progress;
    if (this.isStopped) return make("span", { class: "doubt" }, "Stopped");
    if (unsaved) return "Your decisions are safe";
    if (!isSaved) return "Saved; cognates.tsv follows";
    return isReconstructed || reconstructed < 0 ? "Saved" : "Saved; history out of date";
  }
}

/** Whether a new view would disturb the reader: they have typed something, or opened a menu. */
function isInUse() {
  const boxes = [...main.querySelectorAll("input"), ...main.querySelectorAll("textarea")];
  const hasTyped = boxes.some((box) => box.type !== "checkbox" && box.value !== box.defaultValue);
  const hasMarked = getSelection()?.type === "Range";
  return hasTyped || hasMarked || Boolean(main.querySelector(":active, details[open]"));
}

/** @returns {Promise<never>} */
function reloadPage() {
  location.reload();
  return new Promise(() => {});
}

/**
 * `startEditor` sets it.
 * @type {ServerDesk}
 */
let server;
