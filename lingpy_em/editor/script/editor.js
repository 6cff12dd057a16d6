// Starting the editor's page, at whichever stage the server is.

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * Shows the progress until the server has finished, and returns its state then.
 * @param {SessionState} first
 */
async function waitForWork(first) {
  let state = first;
  const [bar, text] = [make("progress", { "aria-label": "Progress" }), paragraph()];
  while (state.progress) {
    const [activity, share] = state.progress;
    if (!bar.isConnected) {
      const remark = hint("The very first time, the program also takes a while to prepare itself.");
      main.replaceChildren(heading("One moment, please"), card(null, text, bar, remark));
    }
    text.textContent = `${activity} …`;
    if (share > 0 && share < 1) bar.value = share;
    else bar.removeAttribute("value");
    await pause(POLL / 3);
    state = await ask("state");
  }
  return state;
}

/** @param {string} [work] An earlier one to go on with. */
async function beginWork(work) {
  await ask("begin", { work });
  await reloadPage();
}

/** @param {DeskState} state */
async function openDesk(state) {
  server = new ServerDesk(state);
  desk = server;
  unpack = (name) => ask(`part?name=${name}`);
  pairTable = (a, b) => part(`pair-${a}-${b}`);
  additions.word = async (row) => [await formEntry(row), protoformEntry(row.set, [row])];
  additions.reflexes = reflexSearch;
  additions.wordDetails = async (row) => [gapEditor(row), await derivationOf(row)];
  additions.concept = addingForm;
  additions.pattern = protoSoundEntry;
  additions.branch = branchActions;
  additions.decisions = workActions;
  givenProtoform = (set) => server.steered.protoforms[set.number];
  main.addEventListener("shown", () => showNotices(server));
  await start(async () => {
    // The words are at least as new as the state, so the next answer repeats some at most.
    server.steered = await part("steered");
  });
  while (!server.hasQuit) {
    await pause(ageOfView(server.progress) ? POLL / 4 : POLL);
    if (!server.hasQuit) await server.poll();
  }
}

async function startEditor() {
  try {
    const state = await waitForWork(await ask("state"));
    // The page's frame has the name of the work, and the views.
    if (state.stage === "ready" && main.dataset.stage !== "ready") await reloadPage();
    if (state.stage === "ready") await openDesk(/** @type {DeskState} */ (state));
    if (state.stage === "failed") throw new Error(state.problem);
    await showOpening();
    if (state.problem) announce(asSentence(state.problem), true);
  } catch (error) {
    main.replaceChildren(heading("The work cannot be opened"), paragraph(messageOf(error)));
  }
  main.ariaBusy = "false";
}
