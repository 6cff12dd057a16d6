"""The three networks that ship with the package. `python -m training.predictor` fitted them."""

import math
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import load_arrays, network_arrays, network_from, save_arrays
from lingpy_em.reflex.default import evidence, revision, words
from lingpy_em.reflex.default.estimates import NONE
from lingpy_em.reflex.default.segments import Numbers

SHIPPED = Path(__file__).with_name("rankers.npz")
_INPUTS = (
    evidence.INPUTS,
    (*revision.INPUTS, *evidence.INPUTS[evidence.DESCRIPTION :]),
    words.INPUTS,
)


class Rankers(NamedTuple):
    #: Gives each candidate's log odds against "none of these".
    first: Network
    #: Gives what the second pass adds to them.
    second: Network
    #: Corrects whole words' log odds, since the columns of a word are not independent.
    words: Network

    def save(self, path: Path) -> None:
        named = map(network_arrays, self._fields, self, _INPUTS)
        save_arrays(path, {key: array for arrays in named for key, array in arrays.items()})


@cache
def load_rankers() -> Rankers:
    arrays = load_arrays(SHIPPED)
    return Rankers(*map(network_from, Rankers._fields, repeat(arrays), _INPUTS))


def rank(network: Network, inputs: Floats) -> Floats:
    """One number for each column and candidate."""
    return network(inputs.reshape(-1, inputs.shape[-1])).reshape(inputs.shape[:2])


@kernel
def shares(log_odds: Floats, labels: Numbers) -> Floats:
    """Each candidate's probability. What a column lacks of 1 is for labels that are not listed."""
    result = np.zeros(log_odds.shape, np.float32)
    for column in range(len(result)):
        total = 1.0
        for y in range(labels.shape[1]):
            if labels[column, y] != NONE:
                result[column, y] = math.exp(min(max(log_odds[column, y], -30.0), 30.0))
                total += result[column, y]
        for y in range(labels.shape[1]):
            result[column, y] /= total
    return result
