// Searching another language for the reflex that is predicted from a word.

/** @param {Row} row */
async function reflexSearch(row) {
  if (core.partial) return null;
  const others = core.languages.filter((name) => name !== nameOf(row));
  const name = others.find((x) => x === here()[1].reflex);
  const choice = menu("Search for its reflex in", "reflex", [["", "…"], ...others], name);
  return [controls(choice), name && (await reflexesIn(row, name))];
}

/**
 * @param {Row} row
 * @param {string} name Of a language.
 */
async function reflexesIn(row, name) {
  const found = await part(`reflex-${row.number}-${core.languages.indexOf(name)}`);
  const blocks = found.matches.map(([match, one]) =>
    candidateBlock(row, one, `${match}%`, [rows[one[0]], row]),
  );
  const form = make("strong", {}, ipa(found.predicted));
  return make(
    "div",
    { class: "reflexes" },
    found.protoform
      ? paragraph("From ", protoform(found.protoform), `, the laws of ${name} give `, form, ".")
      : paragraph(`In ${name}, the sound correspondences predict `, form, "."),
    hint(
      "These words are most like it, whatever they mean. The percentage says how well the sounds ",
      "match, and is no probability: a large dictionary has look-alikes by chance.",
    ),
    await Promise.all(blocks),
    blocks.length > 0 && countsHint(),
  );
}
