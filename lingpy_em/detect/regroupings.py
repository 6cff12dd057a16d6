"""The mergers and splits of one concept's sets that are worth a question, on plain arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage

from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.network import dense

Flags = NDArray[np.bool_]

#: Each set is tried with so many others.
PARTNERS = 3


class Standing(NamedTuple):
    """A concept's words: what the model thinks of them, and what the linguist has said."""

    #: For each two words, the probability that they are cognate.
    pairs: Floats
    #: For each word, the number of its set; and that of its *tie*, which no split may cut.
    labels: Indices
    ties: Indices
    #: For each word: whether it is the linguist's; and whether it must stay in its set.
    is_judged: Flags
    must_stay: Flags
    #: For each two words, whether they are known not to be cognate.
    apart: Flags
    #: For each two sets, whether they must not become one.
    barred: Flags


class Regroupings(NamedTuple):
    #: For each side, regrouping and word: whether the word is in that group.
    groups: Flags
    #: For each side and regrouping, the word that is asked about.
    marked: Indices
    is_merger: Flags
    probabilities: Floats
    #: In the sum of the words' B-cubed precision and recall, if the answer changes the sets.
    gains: Floats


def in_the_light_of_answers(standing: Standing) -> Floats:
    """Give the pairs' probabilities, where each word follows the nearest judged word of its set.

    With s as the chance that both words are cognate with theirs, p becomes s·verdict + (1 - s)·p.
    """
    pairs, labels, ties = standing.pairs, standing.labels, standing.ties
    if not standing.is_judged.any():
        return pairs
    nearness = np.where((labels[:, None] == labels) & standing.is_judged, pairs, 0)
    nearness[np.diag_indices(len(pairs))] *= 2  # a judged word is its own nearest
    guides, trust = nearness.argmax(1), nearness.max(1).clip(0, 1)
    together = ties[guides, None] == ties[guides]
    is_known = together | standing.apart[np.ix_(guides, guides)]
    is_known &= guides[:, None] != guides
    return pairs + is_known * np.outer(trust, trust) * (together - pairs)


def regroupings(standing: Standing, pairs: Floats) -> Regroupings:
    """:param pairs: The probabilities in the light of the answers."""
    sets = np.arange(len(standing.barred))[:, None] == standing.labels
    mergers, splits = _mergers(standing, pairs, sets), _splits(standing, pairs, sets)
    groups = np.concatenate([mergers, splits], axis=1)
    is_merger = np.arange(groups.shape[1]) < mergers.shape[1]
    sizes = groups.sum(2, dtype=np.float32)
    means = sums_over(groups.reshape(-1, len(pairs)), pairs).reshape(groups.shape)
    means /= sizes[..., None]
    marked = np.where(groups, means, -1).argmax(2)
    probabilities = (means[0] * groups[1]).sum(1) / sizes[1]
    gains = 2 * sizes.prod(0) / sizes.sum(0)
    return Regroupings(groups, marked, is_merger, probabilities, gains)


def sums_over(groups: Flags, values: Floats) -> Floats:
    """For each group, the sum of its words' rows. BLAS's sums would vary with the cores."""
    return dense(groups.astype(np.float32), np.vstack([values, np.zeros_like(values[:1])]))


def _mergers(standing: Standing, pairs: Floats, sets: Flags) -> Flags:
    sizes = sets.sum(1)
    promise = sums_over(sets, sums_over(sets, pairs).T) / (sizes[:, None] + sizes)
    promise[standing.barred] = -1
    chosen = np.zeros_like(standing.barred)
    np.put_along_axis(chosen, np.argsort(-promise, kind="stable")[:, :PARTNERS], True, 1)
    return sets[np.array(np.nonzero(np.triu((chosen | chosen.T) & ~standing.barred)))]


def _splits(standing: Standing, pairs: Floats, sets: Flags) -> Flags:
    """Each branch of a set's UPGMA tree, against the rest of the set."""
    size, labels, ties = len(pairs), standing.labels, standing.ties
    if size < 2:
        return np.zeros((2, 0, size), bool)
    # So the ties are made first, and the sets are complete before any two of them join.
    distances = np.where(labels[:, None] != labels, 3, (2 - pairs) * (ties[:, None] != ties))
    steps = linkage(distances[np.tri(size, k=-1, dtype=bool).T], "average")[: size - len(sets)]
    branches, children = np.eye(size + len(steps), size, dtype=bool), steps[:, :2].astype(int)
    for node, (one, other) in enumerate(children.tolist(), size):
        branches[node] = branches[one] | branches[other]
    children = children[steps[:, 2] > 0]
    is_top = ~np.isin(np.flatnonzero(steps[:, 2] > 0) + size, children)
    # The two branches at the top of a set make the same split.
    leaving = branches[np.append(children[:, 0], children[~is_top, 1])]
    groups = np.stack([leaving, sets[labels[leaving.argmax(1)]] & ~leaving])
    stays, sizes = (groups & standing.must_stay).any(2), groups.sum(2)
    turned = stays[0] | (~stays[1] & (sizes[0] > sizes[1]))
    return np.where(turned[:, None], groups[::-1], groups)[:, ~stays.all(0)]
