// What is this language's place?

views.language = async ({ name = core.languages[0], law, sound }) => {
  const language = core.languages.indexOf(name);
  if (language < 0) return missing("language", name);
  const [sounds, laws] = await Promise.all([part(`sounds-${language}`), part(`laws-${language}`)]);
  const chosenLaw = laws.find((x) => lawName(x, laws) === law);
  const chosenSound = sounds.find(([x]) => x === sound);
  const list = make(
    "div",
    { class: "columns" },
    make("div", {}, relativesCard(language), soundsCard(sounds, chosenSound)),
    lawsCard(language, laws, chosenLaw),
  );
  return [
    name,
    heading(name),
    controls(
      menu("Language", "name", core.languages, name, { law: "", sound: "" }),
      link(addressOf("check", { language: name }), "Its doubtful words"),
    ),
    await additions.branch(name),
    ifMissing(`${name} law`, law, chosenLaw),
    ifMissing(`${name} sound`, sound, chosenSound),
    split(
      list,
      chosenLaw ? lawPanel(chosenLaw) : chosenSound && soundPanel(language, chosenSound[0]),
    ),
  ];
};

/** @param {number} a */
function relativesCard(a) {
  const others = relativesOf(a);
  const relatives = others.filter((b) => !areApart(a, b));
  const strangers = others.filter((b) => areApart(a, b));
  /** @param {number} b */
  function show(b) {
    const counts = `${sharing.cognate[a][b]} of ${sharing.common[a][b]}`;
    return make(
      "tr",
      {},
      cell(languageLink(b)),
      numberCell(bar(percent(a, b) / 100), link(pairAddress(a, b), `${percent(a, b)}%`)),
      numberCell(link(pairAddress(a, b, { shared: "yes" }), counts)),
    );
  }
  return card(
    "Its relatives",
    relatives.length
      ? paged("relatives", relatives, {
          size: 15,
          show,
          frame: (lines) =>
            figures(["language", "#cognates", core.areDictionaries ? "#sets" : "#concepts"], lines),
        })
      : paragraph("No other language of the list has a shown connection with it."),
    strangers.length > 0 && [
      subheading("In other groups"),
      pagedText("strangers", strangers, 30, languageLink),
    ],
  );
}

/**
 * @param {SoundUse[]} sounds
 * @param {SoundUse | undefined} chosen
 */
function soundsCard(sounds, chosen) {
  const chips = sounds.map((use) => {
    const [sound, uses, soundClass] = use;
    const attributes = {
      class: classes(soundClass, use === chosen && "chosen"),
      href: changed({ sound, law: "" }),
    };
    return make("a", attributes, ipa(sound), note(` ${uses}`));
  });
  return card(
    "Its sounds",
    make("div", { class: "chips" }, chips),
    hint("Each with the number of its occurrences."),
  );
}

/**
 * @param {number} language
 * @param {string} sound
 */
function soundPanel(language, sound) {
  const own = rows.filter((row) => row.language === language && row.remark !== "prediction");
  const words = own.filter((row) => row.cells.some((_, column) => soundAt(row, column) === sound));
  const nearest = relativesOf(language).find((other) => !areApart(language, other));
  return panel(
    [ipa(sound), ` in ${count(words.length, unit())}`],
    { sound: "" },
    nearest !== undefined &&
      paragraph(
        link(
          pairAddress(language, nearest, { sound }),
          `Its correspondences in ${core.languages[nearest]}`,
        ),
      ),
    paged("panel words", words, {
      size: 100,
      show: (row) => listItem(wordLink(row, wholeWord(row)), ` ‘${row.concept.name}’`),
      frame: listOf,
    }),
  );
}

/**
 * For the address. A language may have had the same change twice.
 * @param {Law} law
 * @param {Law[]} laws
 */
function lawName(law, laws) {
  return laws.find((x) => x.text === law.text) === law ? law.text : `${law.text} (${law.change})`;
}

/**
 * @param {number} language
 * @param {Law[]} laws
 * @param {Law | undefined} chosen
 */
function lawsCard(language, laws, chosen) {
  const { known, daughters, remark } = core.history;
  if (!laws.length) {
    const reason = daughters.includes(language)
      ? "No change is regular enough to be stated."
      : "It is no daughter of a reconstructed language, so no laws were sought.";
    return card("Its sound laws", known && paragraph(reason), hint(remark));
  }
  const lines = laws.map((law) => {
    const isOwn = law.branch === core.languages[language];
    return make(
      "tr",
      { class: classes(law === chosen && "chosen", law.given && "yours") },
      cell(
        link(changed({ law: lawName(law, laws), sound: "" }), ipa(law.text)),
        law.given && yoursTag(),
      ),
      cell(isOwn ? "its own" : link(addressOf("tree", { clade: law.branch }), law.branch)),
      numberCell(law.examples.length),
      numberCell(law.exceptions.length),
    );
  });
  return card(
    "Its sound laws",
    figures(["law", "branch", "#examples", "#exceptions"], lines),
    hint(remark, " Each law applies to the result of those above it."),
  );
}

/** @param {Law} law */
function lawPanel({ text, examples, exceptions }) {
  /** @param {Instance} instance */
  function descent([number, proto]) {
    const row = rows[number];
    return [ipa(proto), " > ", wordLink(row, ipa(soundsOf(row))), ` ‘${row.concept.name}’`];
  }
  return panel(
    ipa(text),
    { law: "" },
    subheading(count(examples.length, "example")),
    paged("panel examples", examples, {
      size: 100,
      first: 20,
      show: (x) => listItem(descent(x)),
      frame: listOf,
    }),
    subheading(count(exceptions.length, "exception")),
    paged("panel exceptions", exceptions, {
      size: 100,
      show: (x) => listItem(descent(x), " has ", ipa(x[2])),
      frame: listOf,
    }),
  );
}
