"""Partial cognates, and detection with known judgements.

python -m benchmarks.experts
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from statistics import fmean

from lingpy_em import cognate_detect, evaluate
from lingpy_em.data.word import WordId
from testbed.data import lexicon_of, wordlists
from testbed.subsets import Judged, judged
from testbed.tools import means, show

#: So many languages of each list are left unjudged in turn, evenly spread over the alphabet.
NEW_LANGUAGES = 3


def partial_cognates() -> None:
    lists = wordlists("partial")
    rows = evaluate(list(lists.values()), against=["lexstat"], partial=True, progress=True)
    pairs = zip([*lists, "mean"], zip(rows[::2], rows[1::2], strict=True), strict=True)
    show(
        "Partial B-cubed F, as LingPy's partial_bcubes",
        ["list", "ours", "partial_cluster"],
        ([name, ours.lingpy.f, theirs.lingpy.f] for name, (ours, theirs) in pairs),
    )


def with_known(words: Judged, hidden: Collection[int]) -> dict[WordId, int]:
    """The sets, from a list that holds no trace of the hidden judgements."""
    shown = [(word, "" if i in hidden else gold) for i, (word, gold) in enumerate(words)]
    return cognate_detect(lexicon_of("part", shown), known=True).sets


def share_placed(words: Judged, sets: Mapping[WordId, int], new: Collection[int]) -> float:
    """A new word is put right if most of the old words in its set are of its expert set.

    Where no old word is of its expert set, it is put right if none is in its set.
    """
    mates, old = defaultdict(list), set()
    for i, ((word, gold), found) in enumerate(zip(words, sets.values(), strict=True)):
        if i not in new:
            mates[word.concept, found].append(gold)
            old.add((word.concept, gold))
    right = []
    for i, ((word, gold), found) in enumerate(zip(words, sets.values(), strict=True)):
        if i in new:
            golds = mates[word.concept, found]
            right.append(
                2 * golds.count(gold) > len(golds) if (word.concept, gold) in old else not golds
            )
    return fmean(right)


def one_language(words: Judged, plain: Mapping[WordId, int]) -> list[float]:
    languages, rows = sorted({word.language for word, _ in words}), []
    for k in range(NEW_LANGUAGES):
        language = languages[(2 * k + 1) * len(languages) // (2 * NEW_LANGUAGES)]
        new = {i for i, (word, _) in enumerate(words) if word.language == language}
        rows.append([share_placed(words, sets, new) for sets in (plain, with_known(words, new))])
    return list(means(rows))


def known_judgements() -> None:
    rows = {}
    for name, source in wordlists("suite").items():
        words = judged(source)
        lexicon = lexicon_of(name, words)
        plain = cognate_detect(lexicon).sets
        rows[name] = one_language(words, plain)
    rows["mean"] = list(means(rows.values()))
    show(
        "The share of a new language's words that are put right",
        ["list", "plain", "known"],
        ([name, *row] for name, row in rows.items()),
    )


if __name__ == "__main__":
    partial_cognates()
    known_judgements()
