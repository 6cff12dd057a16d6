"""Where the languages that were added to a list stand among the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sources import SOURCE
from lingpy_em.history.findings import Innovation

_RELATIVES, _INNOVATIONS, _NEWCOMERS = 3, 5, 20
#: A language that shares fewer concepts than this part of the most may be near by chance.
_OVERLAP = 0.25


def newcomers(lexicon: Lexicon) -> list[str]:
    """The languages that the main source of a joined list lacks. An output knows them too.

    The main source has the most judged words, or else the most languages.
    """
    if lexicon.table.column([SOURCE]) is None:
        return []
    languages, judged = defaultdict(set), Counter[str]()
    rows = zip(
        lexicon.table.cells(SOURCE),
        lexicon.words,
        lexicon.given.sets[False].memberships,
        strict=True,
    )
    for source, word, sets in rows:
        if word.usable:
            languages[source].add(word.language)
            judged[source] += bool(sets)
    main = max(sorted(languages), key=lambda x: (judged[x], len(languages[x])))
    return sorted(set().union(*languages.values()) - languages[main])


def nearest_relatives(
    names: Sequence[str], sets: Analysis
) -> dict[str, list[tuple[str, int, int]]]:
    """For each, the others: with how many concepts have a cognate, of those that both have."""
    ids: dict[str, dict[str, set]] = defaultdict(lambda: defaultdict(set))
    for row, m in sets if names else ():
        if (word := sets.words[row]).usable and not sets.is_loan(row, m.span):
            ids[word.language][word.concept].update(m.set_ids)
    found = {}
    for name in names:
        counts = []
        for other in ids.keys() - {name}:
            shared = ids[name].keys() & ids[other].keys()
            counts.append(
                (other, sum(bool(ids[name][x] & ids[other][x]) for x in shared), len(shared))
            )
        fewest = _OVERLAP * max((x[2] for x in counts), default=0)
        counts = [x for x in counts if x[1] and x[2] >= fewest]
        found[name] = sorted(counts, key=lambda x: (-x[1] / x[2], x[0]))
    return found


def on_relatives(lexicon: Lexicon, sets: Analysis) -> Iterator[str]:
    for name, found in nearest_relatives(newcomers(lexicon)[:_NEWCOMERS], sets).items():
        texts = (f"{x} ({cognates} of {shared})" for x, cognates, shared in found[:_RELATIVES])
        yield f"Nearest to {name}, by the concepts with a cognate: {', '.join(texts) or 'none'}"


def on_innovations(
    lexicon: Lexicon, sets: Analysis, innovations: Sequence[Innovation]
) -> Iterator[str]:
    """A language lacks what its nearest relatives show, if it does not show that itself."""
    for name, found in nearest_relatives(newcomers(lexicon)[:_NEWCOMERS], sets).items():
        near = {x[0] for x in found[:_RELATIVES]}
        own = [x for x in innovations if name in x.languages]
        shown_too = {x.text for x in innovations if name in x.languages or name in x.also_in}
        concepts = {word.concept for word in sets.words if word.language == name and word.usable}
        lacking = [
            x
            for x in innovations
            if not (near.isdisjoint(x.languages) or x.text in shown_too)
            # Without any word that could show it, nothing is known.
            and any(concepts.intersection(form.concepts) for form in x.examples)
        ]
        for verb, side in ("shares", own), ("lacks", lacking):
            side.sort(key=lambda x: (bool(x.weakness), -len(x.examples), x.clade, x.text))
            whose = " of its nearest relatives" if side is lacking else ""
            # A change that happened on several branches stands once, with the best of them.
            side[:] = [
                next(x for x in side if x.text == text)
                for text in dict.fromkeys(x.text for x in side)
            ]
            shown = f", of which these are the best {_INNOVATIONS}" if side[_INNOVATIONS:] else ""
            yield f"Innovations{whose} that {name} {verb}: {len(side)}{shown}"
            for x in side[:_INNOVATIONS]:
                yield f"  {x.text} (in {x.clade}{'; weak' if x.weakness else ''})"
