// The sound correspondences of two languages, and the words that show each.

views.pair = async (values) => {
  const named = [values.a, values.b].map((name) => core.languages.indexOf(name));
  if (values.a && named[0] < 0) return missing("language", values.a);
  if (values.b && named[1] < 0) return missing("language", values.b);
  const a = named[0] < 0 ? core.groups[0]?.[0] ?? 0 : named[0], b = named[1] < 0 ? relativesOf(a)[0] ?? a : named[1];
  const names = { a: core.languages[a], b: core.languages[b] }, reset = { ...names, x: "", y: "" };
  const table = a === b || areApart(a, b) ? [] : await correspondences(a, b), all = table ?? [];
  const shown = all.filter(({ sounds }) => !values.sound || sounds.includes(values.sound));
  const chosen = all.find(({ sounds }) => sounds[0] === values.x && sounds[1] === values.y);
  const line = (one) => make("tr", { class: one === chosen && "chosen" },
    cell(link(changed({ ...names, x: one.sounds[0], y: one.sounds[1] }), ipa(one.sounds.join(" : ")))), number(one.count), number(bar(one.strength / 100), decimal(one.strength)));
  const sounds = [...new Set([...all.flatMap((one) => one.sounds), values.sound])].filter(Boolean).sort();
  const list = card(null,
    !table && make("p", {}, "With so many languages, this page has the correspondences of near relatives only. For these two, use lingpy-em export or Python."),
    shown.length > 0 ? paged(shown, 60, line, (lines) => figures([`${names.a} : ${names.b}`, "#count", "#strength"], lines), Math.max(60, shown.indexOf(chosen) + 1))
      : table && make("p", {}, "There are no correspondences to show."),
    hint("Counted in the alignments, without marked loans. The strength is 1 where two sounds only ever correspond to each other. ∅ is no sound."));
  return [
    `${names.a} and ${names.b}`,
    heading(`Sound correspondences of ${names.a} and ${names.b}`),
    controls(menu("Language", "a", core.languages, names.a, { ...reset, sound: "" }), menu("and", "b", core.languages, names.b, reset),
      menu("Sound", "sound", [["", "all"], ...sounds], values.sound, reset)),
    make("p", {}, a === b ? "Choose two different languages." : sharedText(a, b)),
    split(list, chosen ? examplesPanel([a, b], chosen) : shown.length > 0 && make("p", { class: "hint screen optional" }, "Choose a correspondence to see its words."), "narrow"),
  ];
};

/** Each column that has the two sounds, with a word of either language. */
function examplesOf(languages, sounds) {
  const counted = rows.filter((row) => row.ignored && languages.includes(row.language));
  return [...grouped(counted, (row) => row.set).values()].flatMap((own) => own[0].cells.flatMap((_, column) => {
    const shows = (row, side) => row.language === languages[side] && !row.ignored.includes(column) && core.segments[row.cells[column]][1] === sounds[side];
    const pair = [0, 1].map((side) => own.find((row) => shows(row, side)));
    return pair.every(Boolean) ? [{ pair, column }] : [];
  }));
}

function examplesPanel(languages, { sounds, count: size }) {
  const block = ({ pair, column }) => make("div", {}, make("h4", {}, setLink(pair[0].set, pair[0].concept, pair[0].concept.name)), excerpt(pair, [column]));
  return panel([ipa(sounds.join(" : ")), ` in ${count(size, "place")}`], { x: "", y: "" },
    paged(examplesOf(languages, sounds), 100, block, (nodes) => make("div", { class: "sets" }, nodes)));
}
