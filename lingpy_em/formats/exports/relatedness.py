"""The results of the test of relatedness, and their table."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lingpy_em.detect.relatedness.connections import Likeness
from lingpy_em.detect.relatedness.permutation import SMALLEST

HEADER = "LANGUAGE_A", "LANGUAGE_B", "CONCEPTS", "OBSERVED", "EXPECTED", "P", "RELATED", "WORDS"
YES, NO, TOO_FEW = "yes", "no", "too few words"


class PairTest(NamedTuple):
    """The test of two languages, or of two groups as wholes.

    Attributes
    ----------
    language_a : str
        The name of a language. For a group, the names are joined by " + ".
    language_b : str
        The name of the other.
    concepts : int
        The number of concepts for which both have a word that counts.
    observed : float
        How well their words for the same concept match, on average, from 0 to 1.
    expected : float
        The same after the concepts are shuffled.
    p : float
        The chance that a shuffling gives as good a match. It is not corrected.
    related : "yes", "no" or "too few words"
        Whether a connection is shown, after the correction for the number of tests. It may be
        descent or contact. "no" proves nothing.
    words : list of Likeness
        The words that carry the evidence, with the best first.
    """

    language_a: str
    language_b: str
    concepts: int
    observed: float
    expected: float
    p: float
    related: str
    words: list[Likeness]


def pair_rows(pairs: Iterable[PairTest]) -> Iterator[list[str]]:
    for x in pairs:
        are_groups = len({word.language for one in x.words for word in one[:2]}) > 2
        words = (
            " : ".join(f"{word.language} " * are_groups + word.spelling for word in one[:2])
            + " "
            + " : ".join(dict.fromkeys(f"‘{word.concept}’" for word in one[:2]))
            for one in x.words
        )
        p = f"{x.p:.4f}" if x.p >= 0.001 else f"{max(x.p, SMALLEST):.1E}"
        figures = str(x.concepts), f"{x.observed:.3f}", f"{x.expected:.3f}", p
        yield [x.language_a, x.language_b, *figures, x.related, "; ".join(words)]
