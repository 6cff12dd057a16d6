"""B-cubed scores of cognate sets against the experts'."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from lingpy_em.data.analysis import Analysis, label_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import (
    Span,
    Word,
    WordId,
    morphemes,
    places_in,
    spans_between,
)
from lingpy_em.numeric.partitions import BCubed, PairScores, compare, pair_scores, purity
from lingpy_em.support.errors import InputError


class BCubedScores(NamedTuple):
    """B-cubed scores, counted in two ways.

    Attributes
    ----------
    all_words : BCubed
        The scores over all words that the experts judged.
    lingpy : BCubed
        The scores as LingPy computes them. It counts only a language's first word in each set.
    """

    all_words: BCubed
    lingpy: BCubed


def require_judgements(lexicon: Lexicon, partial: bool = False) -> Analysis:
    if found := lexicon.judgements(partial):
        return found
    if objection := lexicon.given.objections[partial]:
        raise InputError(objection)
    if partial:
        raise InputError(
            f"{lexicon.table.name}: no experts' partial sets to compare with "
            "(a COGIDS column, or slices in CLDF)"
        )
    raise InputError(
        f"{lexicon.table.name}: no expert judgements to compare with "
        "(a COGID column, or a CognateTable in CLDF)"
    )


def bcubed(
    lexicon: Lexicon, sets: Mapping[WordId, Any], cuts: Mapping[int, Sequence[int]] | None = None
) -> BCubedScores:
    """Score any cognate sets against the experts' sets, with B-cubed scores.

    Only the words that the experts judged are scored. In a wordlist, each concept is scored by
    itself. In dictionaries, a set counts as a whole, whatever its glosses.

    Parameters
    ----------
    lexicon : Lexicon
        The words with the experts' sets, from `read` or from `Detection.lexicon`.
    sets : dict
        For each word's id, its set; or a tuple with a set for each morpheme. A word that has set
        0, or is missing, counts as a set of its own.
    cuts : dict
        Where words without boundaries were cut into morphemes. For a detection with `partial`,
        give `result.analysis.cuts()`.

    Returns
    -------
    BCubedScores
        Precision, recall and F-score.

    Examples
    --------
    >>> result = lingpy_em.cognate_detect("examples/european.tsv")
    >>> lingpy_em.bcubed(result.lexicon, result.sets).all_words.f > 0.8
    True
    """
    if any(isinstance(found, tuple | list) for found in sets.values()):
        return _partial_bcubed(require_judgements(lexicon, partial=True), sets, cuts or {})
    test, gold, languages = _labels(lexicon, sets, lexicon.has_concepts)
    return BCubedScores(compare(test, gold, range(len(gold))), compare(test, gold, languages))


def pairs_across_meanings(lexicon: Lexicon, sets: Mapping[WordId, Any]) -> PairScores | None:
    """It is None if no experts' set has two meanings, for then they have not judged such pairs."""
    if all(len(own) == 1 for own in require_judgements(lexicon).concepts().values()):
        return None
    return pair_scores(*_labels(lexicon, sets, False))


def _labels(lexicon: Lexicon, sets: Mapping[WordId, Any], by_concept: bool) -> list[list[Hashable]]:
    """For the judged words, give the sets to score, the experts' sets, and the languages."""
    judged = [(lexicon.words[row], m.set_id) for row, m in require_judgements(lexicon)]
    return [
        [
            (by_concept and w.concept, _unsigned(sets.get(w.id)) or ("alone", w.id))
            for w, _ in judged
        ],
        [(by_concept and word.concept, set_id) for word, set_id in judged],
        [word.language for word, _ in judged],
    ]


def _unsigned(set_id: Any) -> Any:
    """A loan counts with its source."""
    return abs(set_id) if isinstance(set_id, int) else set_id


def _partial_bcubed(
    experts: Analysis, sets: Mapping[WordId, Sequence], cuts: Mapping[int, Sequence[int]]
) -> BCubedScores:
    """Within concepts; and as LingPy's `partial_bcubes`, for which an id holds across them."""
    test, gold, words = [], [], []
    every = zip(experts.words, experts.stretches, morphemes(experts.words), strict=True)
    for row, (word, theirs, marked) in enumerate(every):
        found = sets.get(word.id, ())
        spans = [span for span, _ in theirs] if len(found) == len(theirs) else marked
        ours = list(
            zip(spans_between(word, cuts[row]) if row in cuts else spans, found, strict=False)
        )
        for m in filter(None, (m for _, m in theirs)):
            test.append(_unsigned(_set_of_most(m.span, ours)) or ("alone", word.id, m.span))
            gold.append(label_of(m.set_id))
            words.append(word)
    within = ([(w.concept, label) for w, label in zip(words, x, strict=True)] for x in (test, gold))
    lingpy = BCubed.of(_as_lingpy(test, gold, words), _as_lingpy(gold, test, words))
    return BCubedScores(compare(next(within), next(within), range(len(gold))), lingpy)


def _set_of_most(morpheme: Span, ours: Sequence[tuple[Span, Any]]) -> Any:
    """The set of our morpheme that has most of the expert's segments; of equals, the first."""
    places = set(places_in(morpheme))
    shared = [len(places.intersection(places_in(span))) for span, _ in ours]
    return ours[shared.index(max(shared))][1] if any(shared) else 0


def _as_lingpy(sets: Sequence[Hashable], other: Sequence[Hashable], words: list[Word]) -> float:
    """It counts a morpheme as often as its set occurs in its word."""
    keys = list(zip(words, sets, strict=True))
    times = Counter(keys)
    rows = [i for i, key in enumerate(keys) for _ in range(times[key])]
    return purity([sets[i] for i in rows], [other[i] for i in rows], range(len(rows)))
