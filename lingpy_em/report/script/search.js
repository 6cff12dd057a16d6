// Search. Each term must fit a word's concept, its language, its form or its proto-form.

/** How well a term fits. The lower, the better. */
const FIT = {
  phrase: -1,
  name: 0,
  wordOfName: 1,
  form: 2,
  looseForm: 3,
  startOfName: 4,
  partOfForm: 5,
  partOfName: 6,
  partOfLooseForm: 7,
  none: 99,
};
/** Of a result, so many sets are shown, and so many matches of each. */
const SETS_OF_RESULT = 6;
const MATCHES_OF_SET = 8;

/** For each plain letter, the IPA letters that people would type it for. */
const LOOKALIKES = {
  a: "ɑɐæ",
  b: "βɓ",
  d: "ðɖɗ",
  e: "ɛəɜɘɤ",
  f: "ɸ",
  g: "ɣɢ",
  h: "ɦħ",
  i: "ɪɨıɿʅ",
  l: "ɫɭʎɬ",
  m: "ɱ",
  n: "ŋɲɳȵɴ",
  o: "ɔɒøœɵ",
  r: "ɾɹʁʀɽɻ",
  s: "ʃʂɕ",
  t: "θʈ",
  u: "ʊʉʌɯ",
  v: "ʋ",
  x: "χ",
  y: "ʏɥ",
  z: "ʒʐʑ",
  "": "ʔʕʼ",
};
const PLAIN = new Map(
  Object.entries(LOOKALIKES).flatMap(([plain, all]) => [...all].map((sound) => [sound, plain])),
);

/**
 * Without what a keyboard lacks, what people type in several ways, and what the page adds.
 * @param {string} text
 */
function fold(text) {
  const bare = text.normalize("NFKD").replace(/[\p{M}\s_ːˑ:ˈˌ+*?.,;()[\]'"‘’“”–-]/gu, "");
  return bare.toLowerCase().replaceAll("ɡ", "g");
}

/**
 * In plain letters. Terms and forms both pass through it, so ŋ, ng and n all meet.
 * @param {string} folded
 */
function loosely(folded) {
  const plain = folded.replace(/\P{ASCII}/gu, (sound) => PLAIN.get(sound) ?? sound);
  return plain.replace(/ng+/g, "n").replace(/([ptksz])h/g, "$1");
}

/**
 * `fold` has turned raised digits into plain ones.
 * @param {string} folded
 */
const withoutTones = (folded) => folded.replace(/[\d˥-˩]/g, "");

/**
 * Each form stands between spaces.
 * @param {string[]} forms
 * @returns {Folded}
 */
function foldAll(forms) {
  const folded = forms.filter(Boolean).map(fold);
  const strict = ` ${[...new Set([...folded, ...folded.map(withoutTones)])].join(" ")} `;
  return { strict, loose: loosely(strict) };
}

/** @type {Map<string, string>} */
const foldedNames = new Map();

/** @param {string} name A dictionary has thousands, and each key of a search asks for all. */
function foldedName(name) {
  if (!foldedNames.has(name)) foldedNames.set(name, fold(name));
  return foldedNames.get(name) ?? "";
}

/** @param {Row} row */
function foldedForms(row) {
  row.folded ??= foldAll([row.word, row.typed]);
  return row.folded;
}

/**
 * @param {string} term
 * @param {string} name
 */
function fitOfName(term, name) {
  const whole = foldedName(name);
  if (whole === term) return FIT.name;
  if (!whole.includes(term)) return FIT.none;
  const words = name.split(/[\s_,;/()-]+/).map(fold);
  if (words.includes(term)) return FIT.wordOfName;
  return words.some((word) => word.startsWith(term)) ? FIT.startOfName : FIT.partOfName;
}

/**
 * @param {string} term
 * @returns {(forms: Folded) => number}
 */
function formFitter(term) {
  const plain = loosely(term);
  const [whole, plainWhole] = [` ${term} `, ` ${plain} `];
  return ({ strict, loose }) => {
    if (strict.includes(whole)) return FIT.form;
    // One plain letter would fit far too much, where the reader has typed a special one.
    if (plain.length > 1 && loose.includes(plainWhole)) return FIT.looseForm;
    if (strict.includes(term)) return FIT.partOfForm;
    return plain.length > 1 && loose.includes(plain) ? FIT.partOfLooseForm : FIT.none;
  };
}

/**
 * @param {string} typed One term.
 * @param {string} phrase All terms together.
 * @returns {(row: Row) => number}
 */
function termFitter(typed, phrase) {
  const term = fold(typed);
  const fitOfForm = formFitter(term);
  // All terms together may be one name, such as Old Norse. That beats any other reading.
  /** @param {string} name */
  const best = (name) => (foldedName(name) === phrase ? FIT.phrase : fitOfName(term, name));
  const ofConcepts = core.concepts.map(best);
  const ofLanguages = core.languages.map((name) => best(name) + 0.5);
  /**
   * An asterisk asks for a proto-form too.
   * @param {CognateSet} set
   */
  const fitOfProtoform = (set) =>
    fitOfForm(foldAll((protoforms[set.number] ?? []).map(([text]) => text)));
  const ofSets = typed.includes("*") ? sets.map(fitOfProtoform) : [];
  return (row) =>
    Math.min(
      ofConcepts[row.concept.number],
      ofLanguages[row.language],
      ofSets[row.set.number] ?? FIT.none,
      fitOfForm(foldedForms(row)),
    );
}

/**
 * The lower, the better a row fits. From `FIT.none` on, it does not.
 * @param {string} query
 * @returns {(row: Row) => number}
 */
function ranker(query) {
  const label = /^\s*(?:set\s+(\S+)|(\d+)\s*$)/i.exec(query)?.slice(1).find(Boolean);
  // A line that is copied from the page has a confidence too.
  const terms = query.split(/\s+/).filter((term) => fold(term) && !/^\(?[01]\.\d\d\)?$/.test(term));
  const phrase = fold(terms.join(""));
  const fitters = terms.map((term) => termFitter(term, phrase));
  const wholeForm = ` ${phrase} `;
  return (row) => {
    if (row.set.label === label) return -FIT.none;
    if (!terms.length) return FIT.none;
    // The sounds of one form may be typed with spaces between them.
    if (terms.length > 1 && foldedForms(row).strict.includes(wholeForm)) return FIT.form;
    let sum = 0;
    for (const fitOf of fitters) {
      const fit = fitOf(row);
      if (fit >= FIT.none) return FIT.none;
      sum += fit;
    }
    return Math.min(sum, FIT.none - 1);
  };
}

/**
 * @param {string} query
 * @returns {(row: Row) => boolean}
 */
function matcher(query) {
  const rank = ranker(query);
  return (row) => rank(row) < FIT.none;
}

/**
 * The concepts with their matches, the best first.
 * @param {string} query
 */
function resultsOf(query) {
  const rank = ranker(query);
  const results = concepts.map((concept) => {
    const ranks = concept.rows.map(rank);
    const matches = concept.rows.filter((_, i) => ranks[i] < FIT.none);
    return { concept, matches, best: ranks.reduce((a, b) => Math.min(a, b), FIT.none) };
  });
  return results.filter(({ matches }) => matches.length).sort((a, b) => a.best - b.best);
}

/**
 * The sets with their matches, the best first.
 * @param {{matches: Row[]}[]} results
 */
function setsFound(results) {
  const matches = results.flatMap((x) => x.matches);
  return [...grouped(matches, (row) => row.set)];
}

views.search = async ({ q = "" }) => {
  const results = resultsOf(q);
  const total = results.reduce((sum, { matches }) => sum + matches.length, 0);
  const phrase = fold(q);
  const found = core.across ? setsFound(results) : [];
  const places = core.across ? count(found.length, "set") : count(results.length, "concept");
  const languages = [...core.languages.keys()].filter(
    (n) => phrase && fitOfName(phrase, core.languages[n]) <= FIT.startOfName,
  );
  return [
    `Search for ${q}`,
    heading(`${count(total, unit())} in ${places}`, q && ` for ‘${q}’`),
    languages.length > 0 && [
      subheading("Languages"),
      pagedText("languages", languages, 12, languageLink),
    ],
    !total &&
      hint(
        `Each term must fit a ${topic()}, a language or a form. `,
        "Accents, tones and marks of length do not matter.",
      ),
    core.across
      ? total > 0 &&
        card(
          null,
          paged("results", found, { size: 20, show: (x) => wholeSet(...x), frame: blocks }),
        )
      : paged("results", results, {
          size: 6,
          show: ({ concept, matches }) => resultCard(concept, matches, q),
          frame: maker("div"),
        }),
  ];
};

/**
 * The sets that hold a match.
 * @param {Concept} concept
 * @param {Row[]} matches
 * @param {string} q
 */
function resultCard(concept, matches, q) {
  const found = bySet(matches);
  const left = found.length - SETS_OF_RESULT;
  const more = left > 0 && note(" ", conceptLink(concept, { q }, `and ${count(left, "more set")}`));
  const shown = found.slice(0, SETS_OF_RESULT).map(([set, own]) => resultSet(concept, set, own, q));
  return make(
    "article",
    { class: "card" },
    make("h3", {}, conceptLink(concept, { q }), more),
    blocks(shown),
  );
}

/**
 * A large set shows its matches, and a few other words.
 * @param {Concept} concept
 * @param {CognateSet} set
 * @param {Row[]} matches
 * @param {string} q
 */
function resultSet(concept, set, matches, q) {
  const all = byLanguage(set.rows.filter((row) => row.concept === concept));
  const others = all.filter((row) => !matches.includes(row));
  const shown = [
    ...matches.slice(0, MATCHES_OF_SET),
    ...others.slice(0, Math.max(5 - matches.length, 0)),
  ];
  const columns = filledColumns(shown);
  const lines = shown.map((row) =>
    make(
      "tr",
      { class: matches.includes(row) && "match" },
      rowHeader(row, addressOf("concept", { ...wordValues(row), q })),
      confidenceCell(row),
      soundCells(columns.map((j) => row.cells[j])),
    ),
  );
  const left = all.length - shown.length;
  const more = left > 0 && note(conceptLink(concept, { set: set.label, q }, `and ${left} more`));
  return make(
    "div",
    {},
    subheading(`Set ${set.label} `, protoformsOf(set)),
    wordsTable(lines),
    more,
  );
}
