"""Whether the concepts that a linguist has judged are a fair sample of their list.

People correct what is wrong. Someone who has only merged five concepts does not join everything,
and the concepts that they passed over may be right as they are. The bounds here were chosen on
the training lists, also with the experts' sets of some concepts all merged.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.detect.confidence import confidences, placement
from lingpy_em.detect.corpus import UNJUDGED
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.partitions import word_scores

FEWEST_CONCEPTS = 20
#: Bounds for the chance that a judged concept is more doubtful than another: if they were chosen
#: without regard to that, and if they were chosen by that alone.
_EVEN, _BY_DOUBT = (0.3, 0.65), 0.96
#: Shares of the judged concepts that have no more errors than we expected. Fair samples of the
#: training lists had 0.55 or more, and errors that were picked out of sure concepts 0.28 at most.
#: The lower bound is for a large sample.
_SOME_AS_EXPECTED, _MOST_AS_EXPECTED = 0.375, 0.55
#: A sample this large, against the rest, may be unlike all that we expected.
LARGE = 0.8


class ConceptErrors(NamedTuple):
    """On our sets of one concept. Errors are what its words lose of precision and recall."""

    #: The mean chance of a word to be badly placed.
    doubt: float
    expected_errors: float
    #: By the linguist's sets: from words that they part, and from words that they join.
    splits: float
    merges: float


def concept_errors(probabilities: Floats, ours: Indices, judged: Indices) -> ConceptErrors:
    found, known = placement(probabilities, ours), judged > UNJUDGED
    precision, recall = word_scores(ours[known], judged[known])
    return ConceptErrors(
        1 - confidences(found.inputs).mean(),
        (2 - found.precision - found.recall).sum(),
        (1 - precision).sum(),
        (1 - recall).sum(),
    )


def is_fair(
    sample: Sequence[ConceptErrors],
    rest: Sequence[ConceptErrors],
    restyled: Callable[[], Iterable[ConceptErrors]],
) -> bool:
    """It is if the concepts were chosen before anyone knew whether they were wrong.

    :param restyled: Gives the sample as it would be in the style that it teaches.
    """
    if not rest:
        return True
    if len(sample) < FEWEST_CONCEPTS:
        return False
    doubts, expected, splits, merges = np.array(sample).T
    other_doubts, other_expected, *_ = np.array(rest).T
    errors, more_doubtful = splits + merges, _chance_of_more(expected, other_expected)
    # That chance's standard error, if the concepts were drawn at random.
    spread = math.sqrt((len(sample) + len(rest) + 1) / (12 * len(sample) * len(rest)))
    nearly_even = _EVEN[0] < more_doubtful < _EVEN[1]
    even = nearly_even and more_doubtful < 0.5 + 2 * spread
    is_large = len(sample) >= LARGE * len(rest)
    # Whoever looks for one kind of error leaves the other kind standing, as if they agreed.
    if splits.any() and merges.any():
        if len(sample) < len(rest) and _chance_of_more(doubts, other_doubts) > _BY_DOUBT:
            return True
        # Our worst errors may lie where we had no doubt, so evenness alone shows nothing.
        as_expected = np.mean(errors <= expected)
        if nearly_even and as_expected >= (
            _SOME_AS_EXPECTED if even and is_large else _MOST_AS_EXPECTED
        ):
            return True
    return even and is_large and sum(x.splits + x.merges for x in restyled()) < errors.sum() / 2


def _chance_of_more(values: np.ndarray, others: np.ndarray) -> float:
    """That one of the values exceeds one of the others, with ties as half (Mann & Whitney 1947)."""
    ordered = np.sort(others)
    below = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return float(below.mean() / (2 * len(others)))
