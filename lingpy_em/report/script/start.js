// Starting the page.

load().then(async () => {
  const search = document.getElementById("search");
  search.form.onsubmit = (event) => {
    event.preventDefault();
    document.querySelector("main h2").focus();
  };
  // Back leads to where the search began, and not through each of its letters.
  search.oninput = () => {
    history[here()[0] === "search" ? "replaceState" : "pushState"](null, "", addressOf("search", { q: search.value }));
    render();
  };
  addEventListener("hashchange", render);
  addEventListener("keydown", (event) => event.key === "Escape" && document.querySelector(".close")?.click());
  await render();
  // While the reader looks at the first view, get ready for those that would take longest.
  for (let first = 0; first < rows.length; first += 5000) {
    await new Promise((resume) => setTimeout(resume));
    rows.slice(first, first + 5000).forEach(foldedForms);
  }
  for (const name of ["trees", "patterns", "experts"]) await part(name);
});
