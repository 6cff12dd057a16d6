// The correspondence patterns across all languages, and the words that show each.

/** With more languages, a pattern's reflexes are summed up in one cell. */
const MOST_COLUMNS = 45;
/** A later pattern is shown above the first ones, since all before it would take too long. */
const FAR_PATTERN = 160;
const WORDS_OF_SITE = 8;

/** @param {Pattern} pattern */
const starred = ({ proto, given }) => (proto === "∅" ? "∅" : `${given ? "" : "?"}*${proto}`);
/** @param {Pattern} pattern */
const patternName = (pattern) => [`${pattern.number}: `, ipa(starred(pattern))];
const unbrokenCell = maker("td", { class: "whole" });

/**
 * By language.
 * @param {Pattern} pattern
 */
function reflexesOf({ reflexes }) {
  return new Map(reflexes.flatMap(([sound, languages]) => languages.map((x) => [x, sound])));
}

views.patterns = async ({ pattern: wanted, sound, language }) => {
  const title = heading("Correspondence patterns");
  if (!core.history.known) return ["Patterns", title, card(null, paragraph(core.history.remark))];
  const [all, trees] = await Promise.all([part("patterns"), part("trees")]);
  const languages = trees.filter((tree) => tree.length > 1).flatMap(languagesIn);
  const columns = languages.length <= MOST_COLUMNS ? languages : null;
  const chosen = all.find((x) => `${x.number}` === wanted);
  const sounds = [...new Set(all.map((x) => x.proto))].sort();
  const listed = all.filter((x) => !sound || x.proto === sound);
  return [
    "Patterns",
    title,
    controls(menu("Proto-sound", "sound", [["", "all"], ...sounds], sound, { pattern: "" })),
    ifMissing("pattern", wanted, chosen),
    ifMissing("proto-sound", sound, listed.length),
    split(
      patternsCard(listed, chosen, columns),
      chosen && patternPanel(chosen, !columns, language),
    ),
  ];
};

/**
 * @param {Pattern[]} patterns
 * @param {Pattern | undefined} chosen
 * @param {number[] | null} columns The languages, if each gets one.
 */
function patternsCard(patterns, chosen, columns) {
  const place = chosen ? patterns.indexOf(chosen) : -1;
  const isFar = chosen && place >= FAR_PATTERN;
  const listed = isFar ? [chosen, ...patterns.filter((x) => x !== chosen)] : patterns;
  const names = columns?.map((x) =>
    make("th", { class: "turned" }, make("span", {}, core.languages[x])),
  );
  const headers = [
    "pattern",
    "#sites",
    ...(names ?? ["reflexes, in so many languages"]),
    "environment",
  ];
  /** @param {Pattern} pattern */
  const show = (pattern) =>
    make(
      "tr",
      { class: pattern === chosen && "chosen" },
      unbrokenCell(link(changed({ pattern: pattern.number }), patternName(pattern))),
      numberCell(pattern.count),
      columns ? reflexCells(pattern, columns) : reflexSummary(pattern),
      unbrokenCell(ipa(pattern.environment)),
    );
  return card(
    null,
    paged("patterns", listed, {
      size: 40,
      first: isFar ? 40 : Math.max(40, place + 1),
      show,
      frame: (lines) => make("div", { class: "patterns" }, figures(headers, lines)),
    }),
    hint(`${core.history.remark} ∅ is a loss. A reflex in brackets rests on one word.`),
  );
}

/**
 * @param {Pattern} pattern
 * @param {number[]} languages
 */
function reflexCells(pattern, languages) {
  const reflexes = reflexesOf(pattern);
  return languages.map((language) => {
    const reflex = reflexes.get(language);
    return make(
      "td",
      { class: "reflex" },
      pattern.once.includes(language) ? `(${reflex})` : reflex,
    );
  });
}

/** @param {Pattern} pattern */
function reflexSummary({ reflexes }) {
  const commonest = reflexes
    .slice(0, 4)
    .map(([sound, own]) => [ipa(sound), note(` in ${own.length}`)]);
  return unbrokenCell(joined(commonest), reflexes.length > 4 && ", …");
}

/**
 * @param {Pattern} pattern
 * @param {boolean} withReflexes
 * @param {string | undefined} language Its word comes first in each set.
 */
function patternPanel(pattern, withReflexes, language) {
  const { exceptions } = pattern;
  const usual = reflexesOf(pattern);
  /** @param {[CognateSet, Pattern["sites"]]} sites */
  function showSet([set, sites]) {
    const own = byLanguage(set.rows.filter((row) => row.ignored && usual.has(row.language)));
    if (!own.length) return subheading(setLink(set));
    own.sort((a, b) => Number(nameOf(b) === language) - Number(nameOf(a) === language));
    const { concept } = own[0];
    const columns = sites.map(([, column]) => column);
    return make(
      "div",
      {},
      subheading(setLink(set, concept.name, concept), " ", protoformsOf(set)),
      excerpt(own.slice(0, WORDS_OF_SITE), columns),
      andMore(own.length - WORDS_OF_SITE, set, concept),
    );
  }
  return panel(
    [`Pattern ${pattern.number}: `, ipa(starred(pattern)), ` in ${count(pattern.count, "site")}`],
    { pattern: "", language: "" },
    additions.pattern(pattern),
    withReflexes && reflexList(pattern),
    exceptions.length > 0 && [
      subheading(count(exceptions.length, "exception")),
      paged("panel exceptions", exceptions, {
        size: 50,
        first: 5,
        show: exceptionItem,
        frame: listOf,
      }),
    ],
    paged("panel sites", [...grouped(pattern.sites, ([n]) => sets[n])], {
      size: 12,
      show: showSet,
      frame: blocks,
    }),
  );
}

/** @param {Pattern} pattern */
function reflexList({ reflexes }) {
  const items = reflexes.map(([sound, own]) => [
    ipa(sound),
    ": ",
    joined(own.map((x) => core.languages[x])),
  ]);
  return make("details", {}, make("summary", {}, "The reflex of each language"), bullets(items));
}

/** @param {Instance} exception */
function exceptionItem([row, , reflex]) {
  return listItem(wordLink(rows[row]), ` ‘${rows[row].concept.name}’ has `, ipa(reflex));
}
