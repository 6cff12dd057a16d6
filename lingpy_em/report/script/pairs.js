// The sound correspondences of two languages, and the words that show each.

views.pair = async (values) => {
  const unknown = [values.a, values.b].find((name) => name && !core.languages.includes(name));
  if (unknown) return missing("language", unknown);
  const a = values.a ? core.languages.indexOf(values.a) : (core.groups[0]?.[0] ?? 0);
  const b = values.b ? core.languages.indexOf(values.b) : (relativesOf(a)[0] ?? a);
  const names = { a: core.languages[a], b: core.languages[b] };
  const closed = { ...names, x: "", y: "", shared: "" };
  const table = a === b || areApart(a, b) ? [] : await correspondences(a, b);
  const all = table ?? [];
  const listed = all.filter(({ sounds }) => !values.sound || sounds.includes(values.sound));
  const chosen = all.find(({ sounds }) => sounds[0] === values.x && sounds[1] === values.y);
  const sounds = new Set([...all.flatMap((one) => one.sounds), values.sound ?? []].flat());

  /** @type {Child} */
  let details =
    listed.length > 0 &&
    make("p", { class: "hint screen optional" }, "Choose a correspondence to see its words.");
  if (chosen) details = examplesPanel([a, b], chosen);
  else if (values.shared) details = sharedPanel(a, b);
  const toShared =
    sharing.cognate[a][b] > 0 &&
    make("a", { class: "screen", href: changed({ ...closed, shared: "yes" }) }, "See the words");
  return [
    `${names.a} and ${names.b}`,
    heading(`Sound correspondences of ${names.a} and ${names.b}`),
    controls(
      menu("Language", "a", core.languages, names.a, { ...closed, sound: "" }),
      menu("and", "b", core.languages, names.b, closed),
      menu("Sound", "sound", [["", "all"], ...[...sounds].sort()], values.sound, closed),
    ),
    paragraph(a === b ? "Choose two different languages." : [sharedText(a, b), " ", toShared]),
    ifMissing("correspondence", values.x && `${values.x} : ${values.y ?? ""}`, chosen),
    split(
      table ? correspondencesCard(listed, chosen, closed) : distantPairCard(),
      details,
      "narrow",
    ),
  ];
};

function distantPairCard() {
  const text = "With so many languages, this page has the correspondences of near relatives only.";
  return card(null, paragraph(text, " For these two, use lingpy-em export or Python."));
}

/**
 * @param {Correspondence[]} listed
 * @param {Correspondence | undefined} chosen
 * @param {NewValues} closed The address of the two languages, without a panel.
 */
function correspondencesCard(listed, chosen, closed) {
  if (!listed.length) return card(null, paragraph("There are no correspondences to show."));
  /** @param {Correspondence} one */
  function show(one) {
    const [x, y] = one.sounds;
    return make(
      "tr",
      { class: one === chosen && "chosen" },
      cell(link(changed({ ...closed, x, y }), ipa(`${x} : ${y}`))),
      numberCell(one.count),
      numberCell(bar(one.strength / 100), decimal(one.strength)),
    );
  }
  return card(
    null,
    paged("correspondences", listed, {
      size: 60,
      first: Math.max(60, chosen ? listed.indexOf(chosen) + 1 : 0),
      show,
      frame: (lines) => figures([`${closed.a} : ${closed.b}`, "#count", "#strength"], lines),
    }),
    hint(
      "Counted in the alignments, without marked loans. ",
      "The strength is 1 where two sounds only ever correspond to each other. ∅ is no sound.",
    ),
  );
}

/**
 * Each column that has the two sounds, with a word of either language.
 * @param {number[]} languages
 * @param {string[]} sounds
 */
function examplesOf(languages, sounds) {
  const counted = rows.filter((row) => row.ignored && languages.includes(row.language));
  const examples = [];
  for (const own of grouped(counted, (row) => row.set).values()) {
    for (const column of own[0].cells.keys()) {
      const [first, second] = languages.map((language, side) =>
        own.find(
          (row) =>
            row.language === language &&
            !row.ignored?.includes(column) &&
            soundAt(row, column) === sounds[side],
        ),
      );
      if (first && second) examples.push({ pair: [first, second], column });
    }
  }
  return examples;
}

/** @param {Row} row */
const exampleHeading = ({ set, concept }) =>
  subheading(setLink(set, core.across ? undefined : concept.name, concept));

/**
 * @param {number[]} languages
 * @param {Correspondence} correspondence
 */
function examplesPanel(languages, { sounds, count: places }) {
  return panel(
    [ipa(sounds.join(" : ")), ` in ${count(places, "place")}`],
    { x: "", y: "" },
    paged("panel examples", examplesOf(languages, sounds), {
      size: 100,
      show: ({ pair, column }) => make("div", {}, exampleHeading(pair[0]), excerpt(pair, [column])),
      frame: blocks,
    }),
  );
}

/**
 * The words of two languages that share a set.
 * @param {Concept | CognateSet} home
 * @param {number} a
 * @param {number} b
 */
function sharedWords(home, a, b) {
  const inherited = home.rows.filter((row) => row.remark !== "loan" && row.remark !== "prediction");
  const [ofA, ofB] = [a, b].map((language) => inherited.filter((row) => row.language === language));
  /** @param {Row} row */
  const setsOf = (row) => [row.set.number, ...row.also];
  /**
   * @param {Row[]} own
   * @param {Row[]} others
   */
  const sharedWith = (own, others) =>
    own.filter((row) => setsOf(row).some((n) => others.flatMap(setsOf).includes(n)));
  return [...sharedWith(ofA, ofB), ...sharedWith(ofB, ofA)];
}

/**
 * @param {number} a
 * @param {number} b
 */
function sharedPanel(a, b) {
  const homes = core.areDictionaries ? sets : concepts;
  const shared = homes.map((home) => sharedWords(home, a, b)).filter((own) => own.length);
  return panel(
    core.areDictionaries
      ? `They share ${count(shared.length, "set")}`
      : `They share a set in ${count(shared.length, "concept")}`,
    { shared: "" },
    paged("panel shared", shared, {
      size: 100,
      show: (own) =>
        make(
          "div",
          {},
          exampleHeading(own[0]),
          bySet(own).map(([, some]) => excerpt(some)),
        ),
      frame: blocks,
    }),
  );
}
