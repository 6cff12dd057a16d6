// Search. Each term must fit a word's concept, its language or its form.

/** Without what a keyboard lacks, or what people type in several ways. */
const fold = (text) => text.normalize("NFKD").replace(/[\p{M}\s_ːˑ:ˈˌ+*.-]/gu, "").toLowerCase().replaceAll("ɡ", "g");
/** With plain letters for the IPA letters that look like them. */
const PLAIN = Object.fromEntries([..."ɛəɜɪɨɔɒɑɐæʊʉʌøœɾɹʁʀɫɭʎðɖθʈɣʃʂɕʒʐŋɲɳɦβʋχ"].map((x, i) => [x, "eeeiiooaaauuuoorrrrlllddttgssszznnnhbvx"[i]]));
const loosely = (text) => text.replace(/[^\x00-\x7f]/g, (x) => PLAIN[x] ?? x);
const NO_FIT = 99;

/** How well a term fits a name, from 0: the whole, one of its words, the start of one, or a part. */
function fit(term, name) {
  const whole = fold(name), words = name.split(/[\s_,;/()-]+/).map(fold);
  if (whole === term) return 0;
  if (words.includes(term)) return 1;
  return words.some((word) => word.startsWith(term)) ? 4 : whole.includes(term) ? 6 : NO_FIT;
}

function foldedForms(row) {
  if (row.folded === null) {
    const word = fold(row.word);
    row.folded = ` ${word} ${fold(row.typed)} ${loosely(word)} `;
  }
  return row.folded;
}

/** Returns a function for a row: the lower, the better it fits. */
function ranker(query) {
  const label = /^(?:set\s+(\S+)|(\d+))$/i.exec(query.trim())?.slice(1).find(Boolean);
  const terms = query.split(/\s+/).map(fold).filter(Boolean), phrase = terms.join("");
  const fits = terms.map((term) => {
    // All terms together may be one name, such as Old Norse. That beats any other reading.
    const best = (name) => (fold(name) === phrase ? -1 : fit(term, name));
    return { term, exact: ` ${term} `, concepts: core.concepts.map(best), languages: core.languages.map((name) => best(name) + 0.5) };
  });
  return (row) => {
    if (row.set.label === label) return -NO_FIT;
    let sum = terms.length ? 0 : NO_FIT;
    for (const { term, exact, concepts: ofConcepts, languages } of fits) {
      const forms = foldedForms(row), ofForm = forms.includes(term) ? (forms.includes(exact) ? 2 : 5) : NO_FIT;
      sum += Math.min(ofConcepts[row.concept.number], languages[row.language], ofForm);
    }
    return sum;
  };
}

function matcher(query) {
  const rank = ranker(query);
  return (row) => rank(row) < NO_FIT;
}

views.search = async ({ q = "" }) => {
  const rank = ranker(q), phrase = fold(q);
  const found = concepts.map((concept) => {
    const ranks = concept.rows.map(rank);
    return { concept, best: ranks.reduce((a, b) => Math.min(a, b)), own: concept.rows.filter((_, i) => ranks[i] < NO_FIT) };
  }).filter(({ own }) => own.length).sort((a, b) => a.best - b.best);
  const languages = core.languages.map((_, n) => n).filter((n) => phrase && fit(phrase, core.languages[n]) <= 4);
  return [
    `Search for ${q}`,
    heading(`${count(found.reduce((sum, { own }) => sum + own.length, 0), core.partial ? "morpheme" : "word")} in ${count(found.length, "concept")}`),
    languages.length > 0 && make("p", {}, "Languages: ", joined(languages.slice(0, 12).map(languageLink))),
    !found.length && hint("Each term must fit a concept, a language or a form. Accents and marks of length do not matter."),
    paged(found, 6, ({ concept, own }) => resultCard(concept, own, q)),
  ];
};

/** The sets that hold a match. A large set shows its matches, and a few other words. */
function resultCard(concept, matches, q) {
  const found = [...grouped(matches, (row) => row.set)].sort((a, b) => b[1].length - a[1].length);
  const blocks = found.slice(0, 6).map(([set, own]) => {
    const all = set.rows.filter((row) => row.concept === concept), others = all.filter((row) => !own.includes(row));
    const shown = [...own.slice(0, 8), ...others.slice(0, Math.max(5 - own.length, 0))], columns = filledColumns(shown);
    const lines = shown.map((row) => make("tr", { class: own.includes(row) && "match" },
      rowHeader(row, addressOf("concept", { ...wordValues(row), q })), confidenceCell(row), soundCells(columns.map((j) => row.cells[j]))));
    return make("div", {}, make("h4", {}, `Set ${set.label} `, protoformsOf(set)), wordsTable(lines), all.length > shown.length && note(`and ${all.length - shown.length} more`));
  });
  return make("article", { class: "card" }, make("h3", {}, conceptLink(concept, { q }), found.length > 6 && note(` and ${found.length - 6} more sets`)), make("div", { class: "sets" }, blocks));
}
