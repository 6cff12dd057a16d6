// Why is this word here?

const ORIGINS = {
  guess: "The program has put it there.",
  withheld: "The program has put it there, but you keep it out of all exports.",
  known: "This is your own judgement.",
  checked: "The program has put it there, and you have checked it.",
  changed: "You have corrected this concept.",
};

async function wordPanel(row) {
  const evidence = (await part(`concept-${row.concept.number}`))[row.number] ?? {};
  const { for: friends = [], weak = [], rivals = [], irregular = [], passed = [], own = [], aligned, loan } = evidence;
  const witness = ([other, p]) => [wordLink(rows[other]), ` ${decimal(p)}`];
  const section = (title, items) => items.length > 0 && [make("h4", {}, title), bullets(items)];
  const partners = [...friends.slice(0, 2), ...weak.slice(0, 1)].map(([other]) => rows[other]).filter((other) => other.language !== row.language);
  const compared = (await Promise.all(partners.map((other) => comparison(row, other)))).filter(Boolean);
  const rival = aligned && await comparison(row, rows[rivals[0][0]], aligned), others = row.set.rows.length + row.set.guests.length - 1;
  return panel([`${nameOf(row)} `, ipa(row.word)], { language: "", word: "", set: "" },
    row.typed && hint("Written ", ipa(row.typed)),
    row.pieces.length > 0 && compound(row, row),
    make("p", {},
      others > 0 ? `It is in set ${row.set.label}, with ${count(others, "other")}. ` : `It is alone in set ${row.set.label}. `,
      row.also.length > 0 && ["You have also put it in ", joined(row.also.map((x) => setLink(sets[x]))), ". "],
      ORIGINS[row.origin],
      row.confidence !== null && [" The confidence is ", make("strong", { class: isDoubtful(row) && "doubt" }, decimal(row.confidence)), "."]),
    make("p", {},
      own.length > 0 && `It is cognate with the words of its set with a mean probability of ${decimal(own[0])}. `,
      row.next.length > 0 && ["Its next-best set is ", setLink(sets[row.next[0]], row.concept), `, with a probability of ${decimal(row.next[1])}.`]),
    (protoforms[row.set.number] ?? []).map(protoformLine),
    section("For: probably cognate, in its set", friends.map(witness)),
    section("Against: improbable, in its set", weak.map(witness)),
    section("Against: probable, in another set", rivals.map((x) => [witness(x), " in ", setLink(rows[x[0]].set, row.concept)])),
    !friends.length && !weak.length && !rivals.length && hint(row.concept.rows.some((other) => other.language !== row.language)
      ? "No other word for this concept resembles it." : "No other language has a word for this concept, so it was compared with none."),
    compared.length > 0 && [make("h4", {}, "Its correspondences in its set"), compared],
    rival && [make("h4", {}, "With the best word of another set"), rival],
    (compared.length > 0 || rival) && countsHint(),
    section("Irregular sounds", irregular.map(([pattern, has, usual, agreeing, total]) =>
      [ipa(has), `, where ${nameOf(row)} usually has `, ipa(usual), " in ", link(addressOf("patterns", { pattern }), `pattern ${pattern}`), note(` (${agreeing} of ${total} times)`)])),
    section("Loan?", [
      row.remark === "loan" && "You have marked it as a loan.",
      loan && row.remark !== "loan" && [`From ${loan[1]} `, ipa(loan[2]), `, with a probability of ${decimal(loan[0])}: ${loan[3]}.`],
      passed.length > 0 && ["It may have passed between families. Compare ", joined(passed.map((x) => wordLink(rows[x]))), "."],
    ].filter(Boolean)));
}

function protoformLine([text, p, node, size, others]) {
  return make("p", {}, p === null ? "Your proto-form is " : "The program guesses the proto-form ", protoform(text), p !== null && ` (${decimal(p)})`,
    others.map(([other, q]) => [", or ", protoform(other), q !== null && ` (${decimal(q)})`]),
    ". It is attested up to ", link(addressOf("tree", { clade: node }), size > 1 ? `a clade of ${size} languages` : node), ".");
}

const countsHint = () => hint("Under each column: how often the two languages show it in their sets. Red means in no other word, which speaks against.");

/** Two words with the count of each correspondence. Those of two sets need `aligned` of their own. */
async function comparison(row, other, aligned) {
  const table = row.language !== other.language && await correspondences(row.language, other.language);
  if (!table) return null;
  const pair = aligned ? [row, other].map((one, k) => ({ ...one, cells: aligned[k], ignored: null })) : [row, other];
  if (pair[0].cells.length !== pair[1].cells.length || (!aligned && row.set !== other.set)) return null;
  const columns = filledColumns(pair), itself = pair.every((one) => one.ignored) ? 1 : 0;
  const counts = columns.map((j) => {
    const [x, y] = pair.map((one) => core.segments[one.cells[j]][1]);
    if (!x || !y || pair.some((one) => one.ignored?.includes(j))) return cell();
    const n = table.find(({ sounds }) => sounds[0] === x && sounds[1] === y)?.count ?? 0;
    const href = n > 0 && pairAddress(row.language, other.language, { x, y }), kind = n > itself ? "for" : "against doubt";
    return make("td", { class: "under" }, make(n ? "a" : "span", { href, class: kind, "aria-label": `${x} : ${y}, ${count(n, "time")}` }, `${n}`));
  });
  const lines = pair.map((one) => make("tr", {}, rowHeader(one), soundCells(columns.map((j) => one.cells[j]))));
  return wordsTable([lines, make("tr", {}, cell(), counts)]);
}

/** Are these two sets one? The pairs of their words that are likeliest to be cognate. */
async function mergerPanel(concept, ...labels) {
  const evidence = await part(`concept-${concept.number}`), seen = new Set();
  const pairs = concept.rows.flatMap((row) => {
    const { rivals, aligned } = evidence[row.number] ?? {}, other = rows[rivals?.[0][0]];
    const isAcross = other && [row, other].every((x) => labels.includes(x.set.label));
    return isAcross ? [{ row, other, aligned, p: rivals[0][1] }] : [];
  }).sort((a, b) => b.p - a.p).filter(({ row, other }) => !seen.has(`${other.number} ${row.number}`) && seen.add(`${row.number} ${other.number}`));
  const blocks = pairs.slice(0, 5).map(async ({ row, other, aligned, p }) =>
    [make("h4", {}, wordLink(row), " and ", wordLink(other), note(` ${decimal(p)}`)), await comparison(row, other, aligned)]);
  return panel(`Are sets ${labels.join(" and ")} one?`, { or: "" },
    pairs.length ? [await Promise.all(blocks), countsHint()] : hint("The words of these two sets each resemble those of a third set more."));
}
