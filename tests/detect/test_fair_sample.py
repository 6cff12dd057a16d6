"""Each way in which a linguist's concepts are a fair sample, and what spoils it."""

import numpy as np
import pytest

from lingpy_em.detect.corpus import UNJUDGED
from lingpy_em.detect.default.sample import ConceptErrors, concept_errors, is_fair


def concepts(number, lowest=0.0, highest=1.0, splits=0.0, merges=0.0, wrong=1):
    """Their doubts are spread evenly. Every `wrong`-th has these errors."""
    doubts = np.linspace(lowest, highest, number).tolist()
    return [
        ConceptErrors(x, x, *((0.0, 0.0) if n % wrong else (splits, merges)))
        for n, x in enumerate(doubts)
    ]


BOTH = {"splits": 2.0, "merges": 2.0}
CASES = {
    "all concepts": (concepts(3), 0, False, True),
    "the most doubtful": (concepts(20, 1, 2, **BOTH), 100, False, True),
    "too few of the most doubtful": (concepts(19, 1, 2, **BOTH), 100, False, False),
    "the most doubtful, only merged": (concepts(20, 1, 2, merges=2.0), 100, False, False),
    "the most doubtful, only split": (concepts(20, 1, 2, splits=2.0), 100, False, False),
    "all that was doubtful, which is most": (concepts(60, 1, 2, **BOTH), 50, False, False),
    "rather doubtful ones, all wrong": (concepts(20, 0.5, 1.5, **BOTH), 100, False, False),
    "ordinary ones, mostly right": (concepts(21, **BOTH, wrong=3), 100, False, True),
    "the surest ones, mostly right": (concepts(21, 0, 0.4, **BOTH, wrong=3), 100, False, False),
    "rather doubtful, mostly right": (concepts(21, 0.5, 1, **BOTH, wrong=3), 100, False, False),
    "a few ordinary ones, half wrong": (concepts(20, **BOTH, wrong=2), 100, False, False),
    "half of the list, half wrong": (concepts(100, **BOTH, wrong=2), 100, False, True),
    "half of the list, in another style": (concepts(100, merges=2.0), 100, True, True),
    "half of the list, in no style": (concepts(100, merges=2.0), 100, False, False),
    "a few in another style": (concepts(30, merges=2.0), 100, True, False),
    "a doubtful half in another style": (concepts(100, 0.22, 1, merges=2.0), 100, True, False),
}


@pytest.mark.parametrize(("sample", "rest", "explained", "expected"), CASES.values(), ids=CASES)
def test_a_sample_is_fair_if_it_was_not_chosen_for_its_errors(sample, rest, explained, expected):
    share = 0.4 if explained else 0.6
    restyled = [x._replace(splits=share * x.splits, merges=share * x.merges) for x in sample]
    assert bool(is_fair(sample, concepts(rest), lambda: restyled)) == expected


def test_errors_are_counted_among_the_judged_words():
    probabilities, ours = np.full(6, 0.5, np.float32), np.array([0, 0, 1, 1])
    merged = concept_errors(probabilities, ours, np.array([1, 1, 1, UNJUDGED]))
    assert (merged.splits, merged.merges) == pytest.approx((0, 1 / 3 + 1 / 3 + 2 / 3))
    split = concept_errors(probabilities, ours, np.array([1, 2, 3, 3]))
    assert (split.splits, split.merges) == pytest.approx((1, 0))
    assert split.expected_errors == pytest.approx(4 * (0.25 + 0.4)) and 0 < split.doubt < 1
