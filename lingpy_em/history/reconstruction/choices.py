"""The proto-sounds that each site may have, and how a network chooses among them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import load_arrays

SHIPPED = Path(__file__).with_name("networks.npz")
#: In place of a candidate, where a site has fewer than the others.
EMPTY = -1

#: By its name, an input's value for each site and candidate; or one that can be spread so.
Inputs = dict[str, np.ndarray]


class Choices(NamedTuple):
    #: By site and place: the numbers of the candidates, and their probabilities. What a site lacks
    #: of 1 is for sounds that are not listed.
    candidates: Indices
    shares: Doubles

    @property
    def best(self) -> Indices:
        return np.take_along_axis(self.candidates, self.shares.argmax(1)[:, None], 1)[:, 0]

    def of(self, rows: Indices) -> "Choices":
        return Choices(self.candidates[rows], self.shares[rows])

    def share_of(self, wanted: Indices) -> Doubles:
        """:param wanted: By site and place, other candidates."""
        summed = np.zeros(wanted.shape)
        for candidates, shares in zip(self.candidates.T, self.shares.T, strict=True):
            summed += (wanted == candidates[:, None]) * shares[:, None]
        return summed


@cache
def shipped() -> dict[str, np.ndarray]:
    """`python -m training.reconstruction` fitted them."""
    return dict(load_arrays(SHIPPED))


def stacked(inputs: Inputs, candidates: Indices) -> Floats:
    """A row for each candidate that is listed."""
    listed = candidates != EMPTY
    site = np.nonzero(listed)[0]
    rows = np.empty((len(site), len(inputs)), np.float32)
    for column, values in zip(rows.T, map(np.asarray, inputs.values()), strict=True):
        column[:] = values[listed] if values.ndim == 2 else values[site] if values.ndim else values
    return rows


def choose(network: Network, rows: Floats, candidates: Indices) -> Choices:
    """The first input is a plain guess at the log odds against "none"; the network corrects it."""
    odds = np.zeros(candidates.shape)
    odds[candidates != EMPTY] = np.exp(
        (rows[:, 0] + network(rows)[:, 0]).astype(float).clip(-30, 30)
    )
    return Choices(candidates, odds / (1 + odds.sum(1, keepdims=True)))


def group_sums(values: np.ndarray, *keys: np.ndarray) -> Doubles:
    """For each value, the sum of all that have the same keys. A key may be EMPTY."""
    joint = np.zeros((), np.int64)
    for key in keys:
        joint = joint * (key.max(initial=0) + 2) + key + 1
    values, joint = np.broadcast_arrays(values, joint)
    groups = joint.ravel()
    if groups.max(initial=0) > 4 * len(groups):  # sorting is slow, but a huge table is slower
        groups = np.unique(groups, return_inverse=True)[1]
    sums = np.bincount(groups, values.ravel()).astype(float, copy=False)
    return sums[groups].reshape(values.shape)


def log(values: np.ndarray, floor: float = 0.01) -> Doubles:
    return np.log(np.maximum(values, 0) + floor)
