"""B-cubed scores (Bagga & Baldwin 1998) of cognate sets against the experts'."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from lingpy_em.errors import InputError
from lingpy_em.lexicon import Lexicon, WordId


class BCubed(NamedTuple):
    precision: float
    recall: float
    f: float


class Scores(NamedTuple):
    all_words: BCubed
    #: As `lingpy.evaluate.acd.bcubes`, which counts only a language's first word in each set.
    lingpy: BCubed


def require_judgements(lexicon: Lexicon) -> None:
    if not any(lexicon.judgements):
        raise InputError(
            f"{lexicon.table.name}: no expert judgements to compare with "
            "(a COGID column, or a CognateTable in CLDF)"
        )


def bcubed(lexicon: Lexicon, sets: Mapping[WordId, Hashable]) -> Scores:
    """Score the words that the experts judged. A word in set 0, or in none, stands alone."""
    require_judgements(lexicon)
    judged = [(w, gold) for w, gold in zip(lexicon.words, lexicon.judgements, strict=True) if gold]
    gold = [(word.concept, label) for word, label in judged]
    test = [(word.concept, sets.get(word.id) or ("alone", word.id)) for word, _ in judged]
    languages = [word.language for word, _ in judged]
    return Scores(score(test, gold, range(len(judged))), score(test, gold, languages))


def score(test: Sequence[Hashable], gold: Sequence[Hashable], voters: Sequence[Hashable]) -> BCubed:
    precision, recall = _purity(test, gold, voters), _purity(gold, test, voters)
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def _purity(
    sets: Sequence[Hashable], other: Sequence[Hashable], voters: Sequence[Hashable]
) -> float:
    """The mean share of a word's set that is with it in the other partition too.

    Only each voter's first word in a set counts.
    """
    counted: dict[tuple[Hashable, Hashable], Hashable] = {}
    for label, other_label, voter in zip(sets, other, voters, strict=True):
        counted.setdefault((label, voter), other_label)
    sizes = Counter(label for label, _ in counted)
    overlaps = Counter((label, other_label) for (label, _), other_label in counted.items())
    return sum(n * n / sizes[label] for (label, _), n in overlaps.items()) / len(counted)
