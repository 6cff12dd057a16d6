"""B-cubed scores of cognate sets against the experts'."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from lingpy_em.errors import InputError
from lingpy_em.lexicon import Lexicon, WordId
from lingpy_em.partitions import BCubed, compare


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
    return Scores(compare(test, gold, range(len(judged))), compare(test, gold, languages))
