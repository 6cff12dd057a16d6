// Why is this word here?

const ORIGINS = {
  guess: "The program has put it there.",
  withheld: "The program has put it there, but you keep it out of all exports.",
  known: "This is your own judgement.",
  checked: "The program has put it there, and you have checked it.",
  changed: "You have corrected this concept.",
};
/** A correspondence speaks for a word if other words show it too. */
const REGULAR = 2;

async function wordPanel(row) {
  const evidence = (await part(`concept-${row.concept.number}`))[row.number] ?? {};
  const { for: friends = [], weak = [], rivals = [], irregular = [], passed = [], loan } = evidence;
  const witness = ([other, p]) => [wordLink(rows[other]), ` ${decimal(p)}`];
  const section = (title, items) => items.length > 0 && [make("h4", {}, title), bullets(items)];
  const partners = [...friends.slice(0, 2), ...weak.slice(0, 1)].map(([other]) => rows[other]).filter((other) => other.language !== row.language);
  const compared = (await Promise.all(partners.map((other) => comparison(row, other)))).filter(Boolean);
  return panel([`${nameOf(row)} `, ipa(row.word)], { language: "", word: "", set: "" },
    row.typed && hint("Written ", ipa(row.typed)),
    morphemesOf(row).length > 1 && compound(row, row),
    make("p", {},
      row.set.rows.length > 1 ? `It is in set ${row.set.label}, with ${count(row.set.rows.length - 1, "other")}. ` : `It is alone in set ${row.set.label}. `,
      row.also.length > 0 && ["You have also put it in ", joined(row.also.map((x) => setLink(sets[x]))), ". "],
      ORIGINS[row.origin],
      row.confidence !== null && [" The confidence is ", make("strong", { class: isDoubtful(row) && "doubt" }, decimal(row.confidence)), "."]),
    row.next.length > 0 && make("p", {}, "Its next-best set is ", setLink(sets[row.next[0]], row.concept), `, with a probability of ${decimal(row.next[1])}.`),
    (protoforms[row.set.number] ?? []).map(protoformLine),
    section("For: probably cognate, in its set", friends.map(witness)),
    section("Against: improbable, in its set", weak.map(witness)),
    section("Against: probable, in another set", rivals.map((x) => [witness(x), " in ", setLink(rows[x[0]].set, row.concept)])),
    !friends.length && !weak.length && !rivals.length && hint("No other word for this concept resembles it."),
    compared.length > 0 && [make("h4", {}, "Its correspondences"), compared, hint("Under each column: how often the two languages show it. A 1 means only here, which speaks against.")],
    section("Irregular sounds", irregular.map(([pattern, has, usual]) =>
      [ipa(has), `, where ${nameOf(row)} usually has `, ipa(usual), " in ", link(addressOf("patterns", { pattern }), `pattern ${pattern}`)])),
    section("Loan?", [
      row.remark === "loan" && "You have marked it as a loan.",
      loan && row.remark !== "loan" && [`From ${loan[1]} `, ipa(loan[2]), `, with a probability of ${decimal(loan[0])}: ${loan[3]}.`],
      passed.length > 0 && ["It may have passed between families. Compare ", joined(passed.map((x) => wordLink(rows[x]))), "."],
    ].filter(Boolean)));
}

function protoformLine([text, p, node, others]) {
  return make("p", {}, p === null ? "Your proto-form is " : "The program guesses the proto-form ", protoform(text), p !== null && ` (${decimal(p)})`,
    others.map(([other, q]) => [", or ", protoform(other), q !== null && ` (${decimal(q)})`]),
    ". It is attested up to ", link(addressOf("tree", { clade: node }), node), ".");
}

/** Two words of one set, with the count of each correspondence. */
async function comparison(row, other) {
  const table = await correspondences(row.language, other.language);
  if (!table) return null;
  const columns = filledColumns([row, other]), isCounted = row.ignored && other.ignored;
  const counts = columns.map((j) => {
    const [x, y] = [row, other].map((one) => core.segments[one.cells[j]][1]);
    if (!x || !y || row.ignored?.includes(j) || other.ignored?.includes(j)) return cell();
    const n = table.find(({ sounds }) => sounds[0] === x && sounds[1] === y)?.count ?? 0;
    const href = pairAddress(row.language, other.language, { x, y }), kind = n >= REGULAR - !isCounted ? "for" : "against doubt";
    return make("td", { class: "under" }, make(n ? "a" : "span", { href: n > 0 && href, class: kind, "aria-label": `${x} : ${y}, ${count(n, "time")}` }, `${n}`));
  });
  const lines = [row, other].map((one) => make("tr", {}, rowHeader(one), soundCells(columns.map((j) => one.cells[j]))));
  return wordsTable([lines, make("tr", {}, cell(), counts)]);
}
