// Starting the page.

function listenToSearch() {
  fixture("header form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    focusOn(main.querySelector("h2"));
  };
  // Back leads to where the search began, and not through each of its letters.
  searchBox.oninput = () => {
    const address = addressOf("search", { q: searchBox.value });
    if (here()[0] === "search") history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    render();
  };
}

/** @param {KeyboardEvent} event */
function closeOnEscape(event) {
  const close = main.querySelector(".close");
  if (event.key === "Escape" && close instanceof HTMLElement) close.click();
}

/** While the reader looks at the first view, get ready for those that would take longest. */
async function prepareViews() {
  for (let first = 0; first < rows.length; first += 2000) {
    await new Promise((resume) => setTimeout(resume));
    for (const row of rows.slice(first, first + 2000)) foldedForms(row);
  }
  await part("trees");
  await part("patterns");
  await part("experts");
}

/** @param {() => Promise<void>} openDesk It sets `desk`, once the words are there. */
async function start(openDesk) {
  // The browser would scroll before the view is there.
  history.scrollRestoration = "manual";
  await load();
  await openDesk();
  showDeskBar();
  listenToSearch();
  addEventListener("hashchange", render);
  addEventListener("keydown", closeOnEscape);
  addEventListener("keydown", actOnKey);
  addEventListener("beforeprint", cutForPrint);
  addEventListener("afterprint", removePrintedPieces);
  addEventListener("pagehide", () => {
    rememberPosition();
    storePositions();
  });
  await render();
  prepareViews().catch(() => {}); // a view that needs a missing part will say so
}
