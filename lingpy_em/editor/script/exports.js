// Getting files out of the work, and a colleague's decisions into it.

views.export = async () => {
  const offers = (await part("exports")).map(([kind, title, file]) => {
    const status = note();
    const node = button("Download", async () => {
      node.disabled = true;
      status.replaceChildren(make("progress", { "aria-label": "Writing" }));
      try {
        const response = await send("export", { method: "POST", body: JSON.stringify({ kind }) });
        download(await response.blob(), file);
        announce(`${file} is among your browser’s downloads.`);
      } catch (error) {
        announce(messageOf(error), true);
      }
      node.disabled = false;
      status.replaceChildren();
    });
    filled(node, { "data-key": kind, "aria-label": `Download ${file}` }, null);
    return make("tr", {}, cell(title, make("div", { class: "note" }, file)), cell(node, status));
  });
  async function stop() {
    /** @type {string} */
    const farewell = await ask("quit", {});
    server.isStopped = true;
    server.hasQuit = true;
    announce(farewell.split("\n")[0]);
    showNotices(server);
  }
  return [
    "Export",
    heading("Export"),
    make(
      "div",
      { class: "columns" },
      card(null, figures(["file", ""], offers)),
      card(
        "The work itself",
        paragraph("It is saved as you go, in ", make("code", {}, server.progress.folder), "."),
        paragraph(
          "There, cognates.tsv has the words with their sets. Every command, a spreadsheet and ",
          "EDICTOR take that file. If you change it, the editor offers to take your changes in.",
        ),
        button("Stop the editor", stop),
      ),
    ),
  ];
};

function workActions() {
  const input = make("input", { type: "file", accept: ".tsv,.csv,.xlsx,.ods,.txt" });
  input.onchange = () => {
    const file = input.files?.[0];
    if (!file) return;
    change(
      () => server.change(() => upload("decisions/file", file, { seen: server.seen })),
      () => "",
    ).then(() => {
      input.value = "";
    });
  };
  function detectAgain() {
    if (confirm("Your decisions stay, but you can no longer undo them. Detect again?")) {
      sending("detect-again")();
    }
  }
  return make(
    "div",
    { class: "columns screen" },
    card(
      "A colleague’s decisions",
      paragraph("They can decide in an exported report, and send you the table that it gives."),
      make("label", {}, "Add a table ", input),
    ),
    card(
      "Let the program learn",
      paragraph("It places all its guesses anew, with your sets, mended forms and new words."),
      button("Detect again", detectAgain),
    ),
  );
}
