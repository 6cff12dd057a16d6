"""B-cubed scores of cognate sets against the experts'."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from lingpy_em.cognacy import morphemes
from lingpy_em.errors import InputError
from lingpy_em.lexicon import Lexicon, Word, WordId
from lingpy_em.partitions import BCubed, compare, purity


class Scores(NamedTuple):
    all_words: BCubed
    #: As `lingpy.evaluate.acd.bcubes`, which counts only a language's first word in each set.
    lingpy: BCubed


def require_judgements(lexicon: Lexicon, partial: bool = False) -> None:
    if partial and not any(lexicon.parts):
        raise InputError(
            f"{lexicon.table.name}: no experts' partial sets to compare with "
            "(a COGIDS column, or slices in CLDF)"
        )
    if not any(lexicon.judgements):
        raise InputError(
            f"{lexicon.table.name}: no expert judgements to compare with "
            "(a COGID column, or a CognateTable in CLDF)"
        )


def bcubed(lexicon: Lexicon, sets: Mapping[WordId, Any]) -> Scores:
    """Score the words that the experts judged. A word in set 0, or in none, stands alone.

    Where a word has a tuple of sets, their morphemes are scored.
    """
    if any(isinstance(found, tuple | list) for found in sets.values()):
        return _partial_bcubed(lexicon, sets)
    require_judgements(lexicon)
    judged = [(w, gold) for w, gold in zip(lexicon.words, lexicon.judgements, strict=True) if gold]
    gold = [(word.concept, label) for word, label in judged]
    test = [(word.concept, sets.get(word.id) or ("alone", word.id)) for word, _ in judged]
    languages = [word.language for word, _ in judged]
    return Scores(compare(test, gold, range(len(judged))), compare(test, gold, languages))


def _partial_bcubed(lexicon: Lexicon, sets: Mapping[WordId, Sequence]) -> Scores:
    """Within concepts; and as LingPy's `partial_bcubes`, for which an id holds across them."""
    require_judgements(lexicon, partial=True)
    test, gold, words = [], [], []
    for word, theirs, ours in zip(
        lexicon.words, lexicon.parts, morphemes(lexicon.words), strict=True
    ):
        found = sets.get(word.id, ())
        spans = theirs if len(found) == len(theirs) else ours
        for part in (part for part in theirs if part.label):
            # If the two cut the word differently, the morpheme in which the expert's starts.
            ids = [i for i, span in zip(found, spans, strict=False) if span.stop > part.start]
            test.append(next(iter(ids), 0) or ("alone", word.id, part.start))
            gold.append(part.label)
            words.append(word)
    within = ([(w.concept, label) for w, label in zip(words, x, strict=True)] for x in (test, gold))
    lingpy = BCubed.of(_as_lingpy(test, gold, words), _as_lingpy(gold, test, words))
    return Scores(compare(next(within), next(within), range(len(gold))), lingpy)


def _as_lingpy(sets: Sequence[Hashable], other: Sequence[Hashable], words: list[Word]) -> float:
    """It counts a morpheme as often as its set occurs in its word."""
    keys = list(zip(words, sets, strict=True))
    times = Counter(keys)
    rows = [i for i, key in enumerate(keys) for _ in range(times[key])]
    return purity([sets[i] for i in rows], [other[i] for i in rows], range(len(rows)))
