// What is this language's place?

views.language = async ({ name = core.languages[0], law }) => {
  const own = core.languages.indexOf(name);
  if (own < 0) return missing("language", name);
  const { sounds, laws } = await part(`language-${own}`), others = relativesOf(own);
  const relatives = others.filter((b) => !areApart(own, b)), strangers = others.filter((b) => areApart(own, b));
  const relative = (b) => make("tr", {}, cell(languageLink(b)),
    number(bar(percent(own, b) / 100), link(pairAddress(own, b), `${percent(own, b)}%`)), number(`${sharing.cognate[own][b]} of ${sharing.common[own][b]}`));
  // A language may have had the same change twice.
  const idOf = (x) => (laws.find((y) => y.text === x.text) === x ? x.text : `${x.text} (${x.change})`);
  const chosen = laws.find((x) => idOf(x) === law), nearest = relatives[0];
  const lawLine = (x) => make("tr", { class: x === chosen && "chosen" }, cell(link(changed({ law: idOf(x) }), ipa(x.text))), cell(x.branch === name ? "its own" : link(addressOf("tree", { clade: x.branch }), x.branch)), number(x.count), number(x.exceptions.length));
  const chip = ([sound, n, kind]) => make(nearest === undefined ? "span" : "a", { class: kind, href: nearest !== undefined && pairAddress(own, nearest, { sound }) }, ipa(sound), note(` ${n}`));
  const list = make("div", { class: "columns" },
    make("div", {},
      card("Its relatives",
        relatives.length ? paged(relatives, 15, relative, (lines) => figures(["language", "#cognates", "#concepts"], lines)) : make("p", {}, "No other language of the list has a shown connection with it."),
        strangers.length > 0 && [make("h4", {}, "In other groups"), paged(strangers, 30, (b) => make("span", {}, languageLink(b), " · "), (nodes) => make("p", {}, nodes))]),
      card("Its sounds", make("div", { class: "chips" }, sounds.map(chip)), hint("Each with the number of its occurrences."))),
    card("Its sound laws",
      laws.length ? figures(["law", "branch", "#examples", "#exceptions"], laws.map(lawLine)) : core.history.known && make("p", {}, core.history.daughters.includes(own) ? "No change is regular enough to be stated." : "It is no daughter of a reconstructed language, so no laws were sought."),
      hint(core.history.remark, laws.length > 0 && " Each law applies to the result of those above it.")));
  return [
    name,
    heading(name),
    controls(menu("Language", "name", core.languages, name, { law: "" }), link(addressOf("check", { language: name }), "Its doubtful words")),
    split(list, chosen && lawPanel(chosen)),
  ];
};

function lawPanel({ text, count: size, examples, exceptions }) {
  const item = ([row, proto]) => [ipa(proto), " > ", wordLink(rows[row], ipa(soundsOf(rows[row]))), ` ‘${rows[row].concept.name}’`];
  return panel(ipa(text), { law: "" },
    make("h4", {}, examples.length < size ? `${examples.length} of its ${size} examples` : count(size, "example")), bullets(examples.map(item)),
    make("h4", {}, count(exceptions.length, "exception")), bullets(exceptions.map((x) => [item(x), " has ", ipa(x[2])])));
}
