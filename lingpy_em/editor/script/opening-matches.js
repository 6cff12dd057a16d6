// With several files: which of their glosses are one concept, and which languages are one.

/**
 * A gloss keeps its place in the list when the user has matched it.
 * @type {Map<string, number>}
 */
const glossRanks = new Map();

/** @param {GlossMatch} match */
function glossRank({ source, gloss, how, near }) {
  const key = `${source}\n${gloss}`;
  const rank = how === "doubtful" ? 0 : near.length ? 1 : how === "unmatched" ? 2 : 3;
  if (how !== "by you") glossRanks.set(key, rank);
  return glossRanks.get(key) ?? rank;
}

/** @param {OpeningView} view */
function matchesCard({ matches, inSeveral }) {
  const boxes = inSeveral.map(({ name, joined: isOne }) =>
    tickBox(`Make one language of ${name}`, isOne, (value) =>
      changeOpening({ action: "join", language: name, value }),
    ),
  );
  // The first source gives the names, so any match can be made from one of the others.
  const own = matches.filter((x) => x.source !== matches[0].source);
  const ranked = own.map((match) => ({ match, rank: glossRank(match) }));
  ranked.sort((a, b) => a.rank - b.rank);
  const ways = [...new Set(ranked.map((x) => x.match.how))].map(
    (how) => `${how}: ${figure(own.filter((x) => x.how === how).length)}`,
  );
  return [
    boxes.length > 0 &&
      card(
        "Languages that are in several files",
        hint("Each file’s words are a language of their own, unless you tick its box."),
        controls(boxes),
      ),
    own.length > 0 &&
      card(
        `Glosses, and their concepts in ${matches[0].source}`,
        paragraph(asSentence(ways.join(", "))),
        hint("The words of a gloss without a match are not compared with those of other files."),
        paged("glosses", ranked, {
          size: 100,
          first: 20,
          show: ({ match }) => glossLine(match, matches),
          frame: (lines) => figures(["Gloss", "Concept", "Match"], lines),
        }),
      ),
  ];
}

/**
 * @param {GlossMatch} match
 * @param {GlossMatch[]} matches
 */
function glossLine({ source, gloss, concept, how, near }, matches) {
  const others = () => matches.filter((x) => x.source !== source).map((x) => x.concept);
  const chosen = others().includes(concept) ? concept : "";
  const first = [...new Set([chosen, ...near])].filter(Boolean);
  const choice = choiceMenu(
    `Concept of ${gloss} in ${source}`,
    [["", "(no match)"], ...first.map((x) => [x])],
    chosen,
    (value) => changeOpening({ action: "match", source, gloss, concept: value }),
  );
  // A thousand menus of a thousand concepts would be slow, so each is filled when it is used.
  choice.onfocus = choice.onpointerdown = () => {
    if (choice.querySelector("optgroup")) return;
    const names = [...new Set(others())].filter((x) => !first.includes(x));
    const items = names.sort((a, b) => a.localeCompare(b)).map((x) => new Option(x, x));
    choice.append(make("optgroup", { label: "All other concepts" }, items));
  };
  return make(
    "tr",
    { class: "gloss" },
    cell(gloss, " ", note(source)),
    cell(choice),
    cell(
      make("span", { class: how === "doubtful" && "doubt" }, how),
      near.length > 0 && [" ", note(`near ‘${near[0]}’`)],
    ),
  );
}
