"""How sure it is that a word is well placed, and where else it or its set might go.

A word is *badly placed* if half or less of its set are its cognates, or its set holds half or less
of them; the word counts as one of its own. Its confidence is the chance that it is not. So a word
that fits its set well is still doubtful if that set may be half of a larger one.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats, Indices, logistic, starts_of
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import load_arrays, network_from

#: `python -m training.confidence` fitted it to the detector's results on its training lists.
SHIPPED, NETWORK = Path(__file__).with_name("confidence.npz"), "confidence"
#: The same for dictionaries, by `python -m training.across`.
ACROSS = Path(__file__).with_name("across") / "confidence.npz"
#: Where a concept has only one set.
NO_SET = -1
#: In the order in which `placement` gives them. All but the last three are log odds.
INPUTS = (
    "own_set", "precision", "recall", "set_precision", "set_recall", "next_best_set", "merger",
    "middle_member", "weakest_member", "best_outsider", "outsider_at_set_size",
    "log_set_size", "is_alone", "log_concept_size",
)  # fmt: skip


class Placement(NamedTuple):
    """How a concept's words sit in its sets. The probability of a set is the mean of its pairs'."""

    #: For each word: the B-cubed precision and recall to be expected of it.
    precision: Floats
    recall: Floats
    #: For each word: the network's inputs; its next-best set; and that set's probability.
    inputs: Floats
    next_sets: Indices
    next_probabilities: Floats
    #: For each set: its likeliest merger, and the probability of that.
    mergers: Indices
    merger_probabilities: Floats


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """They stay finite at 0 and 1."""
    return np.log((probabilities + 0.003) / (1.003 - probabilities))


def placement(probabilities: Floats, labels: Indices) -> Placement:
    """:param probabilities: Condensed. A pair that was not compared is taken to be as it is set."""
    size, words = len(labels), np.arange(len(labels))
    together = labels[:, None] == labels
    pairs, above = np.zeros((size, size), np.float32), words[:, None] < words
    pairs[above] = pairs.T[above] = probabilities
    pairs = np.where(np.isnan(pairs), together, pairs)
    pairs[words, words] = 1

    sizes, order = np.bincount(labels), np.argsort(labels, kind="stable")
    starts, own = starts_of(sizes)[:-1], sizes[labels]
    sums = np.add.reduceat(pairs[:, order], starts, axis=1)  # BLAS's sums vary with the cores
    inside, everywhere = sums[words, labels], sums.sum(1)
    precision, recall = (inside / own).astype(np.float32), inside / everywhere

    def set_means(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values[order], starts) / sizes.reshape(-1, *[1] * (values.ndim - 1))

    with_sets = sums / sizes
    with_sets[words, labels] = -1
    between_sets = set_means(with_sets)
    next_probabilities, merger_probabilities = (x.max(1).clip(0) for x in (with_sets, between_sets))

    # From the highest down: the word's own set, and then the rest. It is badly placed if the middle
    # of the first is no cognate, or if as many of the rest are cognates as its set has words.
    ranked = np.zeros((size, size + 1), np.float32)
    ranked[:, :size] = np.sort(np.where(together, pairs + 2, pairs), axis=1)[:, ::-1]
    shares = np.array(
        [
            np.where(own > 1, (inside - 1) / np.maximum(own - 1, 1), 0.5),
            precision,
            recall,
            set_means(precision)[labels],
            set_means(recall)[labels],
            next_probabilities,
            merger_probabilities[labels],
            ranked[words, own // 2] - 2,
            ranked[words, own - 1] - 2,
            ranked[words, own],
            ranked[words, np.minimum(2 * own - 1, size)],
        ]
    )
    others = [np.log(own), own == 1, np.full(size, np.log(size))]
    inputs = np.concatenate([log_odds(shares), others]).T
    alone = len(sizes) == 1
    return Placement(
        precision,
        recall,
        inputs.astype(np.float32, order="C"),
        np.full(size, NO_SET) if alone else with_sets.argmax(1),
        next_probabilities,
        np.full(1, NO_SET) if alone else between_sets.argmax(1),
        merger_probabilities,
    )


def confidences(inputs: Floats, of_dictionaries: bool = False) -> Floats:
    """From `Placement.inputs`. The only word for a concept cannot be badly placed.

    :param of_dictionaries: Whether the words are a neighbourhood of dictionaries' entries.
    """
    found = logistic(_network(ACROSS if of_dictionaries else SHIPPED)(inputs)[:, 0])
    return found if of_dictionaries else np.where(inputs[:, -1] == 0, 1, found)


@cache
def _network(path: Path) -> Network:
    return network_from(NETWORK, load_arrays(path), INPUTS)
