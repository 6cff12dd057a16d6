"""The mergers and splits of one concept's sets that may be worth a question, on plain arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.detect.confidence import log_odds
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.network import dense, input_names

Flags = NDArray[np.bool_]

#: So many of a concept's regroupings are weighed at a time. More gave no gain.
SHORTLIST = 24
#: In the order in which `_inputs` gives them. Probabilities are given as log odds.
INPUTS = (
    "is_merger", "is_alone", "log_concept_size", "concept_mean",
    "between", "between_before_answers", "between_highest", "marked_pair",
    *input_names(
        ("log_size", "cohesion", "marked_with_own", "marked_with_other", "outside",
         "shared_languages", "log_synonyms", "log_judged", "marked_is_judged"),
        ("first", "second"),
    ),
)  # fmt: skip


class Standing(NamedTuple):
    """A concept's words: what the model thinks of them, and what the linguist has said."""

    #: For each two words, the probability that they are cognate.
    pairs: Floats
    #: For each word: the numbers of its language, its set, and its *tie*, which no split may cut.
    languages: Indices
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
    #: For each side and regrouping, the word that is most like the rest of its group.
    marked: Indices
    is_merger: Flags
    stakes: Floats
    inputs: Floats


def stakes(one: NDArray, other: NDArray) -> NDArray:
    """Give what the right choice adds to the sum of the words' B-cubed precision and recall.

    If groups of m and n words are all cognate, a merger adds n/(m + n) to the recall of m words,
    and m/(m + n) to that of n words. If they are two sets, a split adds the same to the precision.
    """
    return 2 * one * other / (one + other)


def sums_over(groups: NDArray, values: NDArray) -> Floats:
    """For each group, the sum of its words' rows. BLAS's sums would vary with the cores."""
    layer = np.vstack([values, np.zeros_like(values[:1])])
    return dense(groups.reshape(-1, len(values)), layer).reshape(*groups.shape[:-1], len(layer.T))


def after_answers(standing: Standing) -> Floats:
    """Give the pairs' probabilities, where each word follows the nearest judged word of its set.

    With t as the chance that both words are cognate with theirs, p becomes t·verdict + (1 - t)·p.
    """
    pairs, labels, ties = standing.pairs, standing.labels, standing.ties
    if not standing.is_judged.any():
        return pairs
    nearness = np.where((labels[:, None] == labels) & standing.is_judged, pairs, 0)
    nearness[np.diag_indices(len(pairs))] *= 2  # a judged word is its own nearest
    guides, trust = nearness.argmax(1), nearness.max(1).clip(0, 1)
    together = ties[guides, None] == ties[guides]
    is_known = (together | standing.apart[guides][:, guides]) & (guides[:, None] != guides)
    return pairs + is_known * np.outer(trust, trust) * (together - pairs)


def regroupings(standing: Standing, pairs: Floats) -> Regroupings:
    """:param pairs: The probabilities `after_answers`, of two words or more."""
    sets = np.arange(len(standing.barred))[:, None] == standing.labels
    mergers, splits = _mergers(standing, pairs, sets), _splits(standing, pairs, sets)
    groups = np.concatenate([mergers, splits], axis=1)
    is_merger, sizes = np.arange(groups.shape[1]) < mergers.shape[1], groups.sum(2)
    between = (sums_over(groups[0], pairs) * groups[1]).sum(1) / sizes.prod(0)
    best = _most_promising(np.where(is_merger, between, 1 - between), stakes(*sizes))
    groups, is_merger, sizes = groups[:, best], is_merger[best], sizes[:, best]

    # The smaller group comes first, unless it cannot leave.
    stays = (groups & standing.must_stay).any(2) & ~is_merger
    turned = stays[0] | (~stays[1] & (sizes[0] > sizes[1]))
    groups = np.where(turned[:, None], groups[::-1], groups)
    marked = np.where(groups, sums_over(groups, pairs), -1).argmax(2)
    inputs = _inputs(standing, pairs, groups, marked, is_merger)
    return Regroupings(groups, marked, is_merger, stakes(*sizes), inputs)


def _most_promising(chances: NDArray, stakes: NDArray) -> Indices:
    """No probability is taken as quite sure, since experts part even the closest words."""
    return np.argsort(-(chances + 0.01) * stakes, kind="stable")[:SHORTLIST]


def _mergers(standing: Standing, pairs: Floats, sets: Flags) -> Flags:
    both = np.array(np.nonzero(np.triu(~standing.barred)))
    sizes = sets.sum(1)[both]
    between = sums_over(sets, sums_over(sets, pairs).T)[*both] / sizes.prod(0)
    return sets[both[:, _most_promising(between, stakes(*sizes))]]


def _splits(standing: Standing, pairs: Floats, sets: Flags) -> Flags:
    """Give each branch of a set's UPGMA tree, and the rest of that set."""
    from scipy.cluster.hierarchy import linkage  # slow to import

    size, labels, ties = len(pairs), standing.labels, standing.ties
    # So the ties are made first, and all sets are complete before any two of them join.
    distances = np.where(labels[:, None] != labels, 3, (2 - pairs) * (ties[:, None] != ties))
    steps = linkage(distances[np.tri(size, k=-1, dtype=bool).T], "average")[: size - len(sets)]
    branches, children = np.eye(size + len(steps), size, dtype=bool), steps[:, :2].astype(int)
    for node, (one, other) in enumerate(children.tolist(), size):
        branches[node] = branches[one] | branches[other]
    has_parent = np.bincount(children.ravel(), minlength=len(branches))[size:] > 0
    is_open = steps[:, 2] > 0
    # The two branches at the top of a set make the same split.
    parts = branches[np.append(children[is_open, 0], children[is_open & has_parent, 1])]
    groups = np.stack([parts, sets[labels[parts.argmax(1)]] & ~parts])
    return groups[:, ~(groups & standing.must_stay).any(2).all(0)]


def _inputs(
    standing: Standing, pairs: Floats, groups: Flags, marked: Indices, is_merger: Flags
) -> Floats:
    sizes = groups.sum(2)
    shares = (groups / sizes[..., None]).astype(np.float32)
    means = sums_over(shares, pairs)
    same_language = standing.languages[:, None] == standing.languages

    def between(values: NDArray) -> Floats:
        return (sums_over(shares[0], values) * shares[1]).sum(1)

    def at_marked(values: Floats) -> Floats:
        return np.take_along_axis(values, marked[..., None], 2)[..., 0]

    columns = [
        is_merger,
        sizes[0] == 1,
        np.full(len(is_merger), np.log(len(pairs))),
        np.full(len(is_merger), log_odds(pairs.mean())),
        log_odds((means[0] * shares[1]).sum(1)),
        between(log_odds(standing.pairs)),
        log_odds(between(np.square(np.square(pairs))) ** 0.25),
        log_odds(pairs[*marked]),
        *np.log(sizes),
        *log_odds((means * shares).sum(2)),
        *log_odds(at_marked(means)),
        *log_odds(at_marked(means[::-1])),
        *np.log(0.03 + (means * ~groups.any(0)).sum(2) / sizes),
        *((sums_over(groups, same_language)[::-1] > 0) * shares).sum(2),
        *np.log((shares * same_language.sum(0)).sum(2)),
        *np.log1p((groups & standing.is_judged).sum(2)),
        *standing.is_judged[marked],
    ]
    return np.array(columns, np.float32).T
