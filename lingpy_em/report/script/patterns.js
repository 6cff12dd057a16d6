// The correspondence patterns across all languages, and the words that show each.

/** With more languages, a pattern's reflexes are summed up in one cell. */
const MOST_COLUMNS = 45;
const starred = (pattern) => (pattern.proto === "∅" ? "∅" : `${pattern.given ? "" : "?"}*${pattern.proto}`);
const reflexesOf = (pattern) => new Map(pattern.reflexes.flatMap(([sound, languages]) => languages.map((x) => [x, sound])));

views.patterns = async ({ pattern: wanted, sound }) => {
  const title = heading("Correspondence patterns");
  if (!core.history.known) return ["Patterns", title, card(null, make("p", {}, core.history.remark))];
  const [all, trees] = await Promise.all(["patterns", "trees"].map(part));
  const order = trees.filter((tree) => tree.length > 1).flat().map((x) => x.language).filter((x) => x !== null), inColumns = order.length <= MOST_COLUMNS;
  const shown = all.filter((x) => !sound || x.proto === sound), chosen = all.find((x) => `${x.number}` === wanted);
  const reflexCells = (pattern) => {
    const own = reflexesOf(pattern), text = (x) => (pattern.once.includes(x) ? `(${own.get(x)})` : own.get(x));
    if (inColumns) return order.map((x) => make("td", { class: "reflex" }, text(x)));
    return make("td", { class: "whole" }, joined(pattern.reflexes.slice(0, 4).map(([reflex, languages]) => [ipa(reflex), note(` in ${languages.length}`)])), pattern.reflexes.length > 4 && ", …");
  };
  const line = (x) => make("tr", { class: x === chosen && "chosen" },
    make("td", { class: "whole" }, link(changed({ pattern: x.number }), `${x.number}: `, ipa(starred(x)))), number(x.count), reflexCells(x), make("td", { class: "whole" }, ipa(x.environment)));
  const names = inColumns ? order.map((x) => make("th", { class: "turned" }, make("span", {}, core.languages[x]))) : ["reflexes, in so many languages"];
  // A far pattern is shown above the first ones, since all before it would take too long.
  const listed = shown.indexOf(chosen) >= 160 ? [chosen, ...shown.filter((x) => x !== chosen)] : shown;
  return [
    "Patterns",
    title,
    controls(menu("Proto-sound", "sound", [["", "all"], ...[...new Set(all.map((x) => x.proto))].sort()], sound, { pattern: "" })),
    split(
      card(null, paged(listed, 40, line, (lines) => figures(["pattern", "#sites", ...names, "environment"], lines), Math.max(40, listed.indexOf(chosen) + 1)),
        hint(`${core.history.remark} ∅ is a loss. A reflex in brackets rests on one word.`)),
      chosen && patternPanel(chosen, inColumns)),
  ];
};

function patternPanel(pattern, inColumns) {
  const usual = reflexesOf(pattern);
  const block = ([set, sites]) => {
    const own = set.rows.filter((row) => row.ignored && usual.has(row.language)), shown = own.slice(0, 8);
    if (!own.length) return make("h4", {}, setLink(set));
    return make("div", {}, make("h4", {}, setLink(set, own[0].concept, own[0].concept.name), " ", protoformsOf(set)),
      excerpt(shown, sites.map(([, column]) => column)), own.length > shown.length && note(`and ${own.length - shown.length} more`));
  };
  const exception = ([row, , reflex]) => make("li", {}, wordLink(rows[row]), ` ‘${rows[row].concept.name}’ has `, ipa(reflex));
  const reflex = ([sound, languages]) => [ipa(sound), `: ${languages.map((x) => core.languages[x]).join(", ")}`];
  return panel([`Pattern ${pattern.number}: `, ipa(starred(pattern)), ` in ${count(pattern.count, "site")}`], { pattern: "" },
    !inColumns && make("details", {}, make("summary", {}, "The reflex of each language"), bullets(pattern.reflexes.map(reflex))),
    pattern.exceptions.length > 0 && [make("h4", {}, count(pattern.exceptions.length, "exception")), paged(pattern.exceptions, 5, exception, (items) => make("ul", {}, items))],
    paged([...grouped(pattern.sites, ([n]) => sets[n])], 12, block, (nodes) => make("div", { class: "sets" }, nodes)));
}
