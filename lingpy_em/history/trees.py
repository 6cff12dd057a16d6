"""Neighbour joining (Saitou & Nei 1987), supported by resampled concepts (Felsenstein 1985)."""

import sys
from collections import Counter
from collections.abc import Collection
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lingpy_em.data.groups import Groups
from lingpy_em.detect.relatedness.grouping import joined
from lingpy_em.history.characters import PRESENT, Characters
from lingpy_em.history.clades import Clade
from lingpy_em.numeric.arrays import Doubles
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.workers import Workers

REPLICATES = 100
#: Keeps the logarithm from magnifying the noise in low shares. Chosen on simulated families.
DAMPING = 0.2
#: The distance of two languages that share no set.
_FARTHEST = float(np.log(1 / DAMPING + 1))
#: A branch without any length would be taken for a tie.
_SHORTEST = 0.01

#: An unrooted tree: each node's neighbours, with the branches' lengths. The leaves come first.
Graph = dict[int, dict[int, float]]


def build_trees(
    characters: Characters,
    groups: Groups,
    workers: Workers,
    replicates: int = REPLICATES,
    outgroup: Collection[str] = (),
) -> list[Clade]:
    """One for each group, since a branch between two would claim a common ancestor."""
    trees = []
    for group in groups.only(characters.languages):
        if outgroup and set(group) <= set(outgroup):
            apart = "has no shown connection with the others" if len(groups) > 1 else "is all"
            raise InputError(
                f"the outgroup {some(group)} {apart}, so it can root no tree; name another"
                + ", or add --one-family" * (len(groups) > 1)
            )
        outer, inner, own = list[Clade](), list[Clade](), characters.only(group)
        for part in _sharing(own):
            outside = {name for name in part if name in outgroup}
            is_outer = len(outside) == len(part)
            if part[1:]:
                within = own if len(part) == len(group) else own.only(part)
                node = build_tree(within, workers, replicates, () if is_outer else outside)
            else:
                node = Clade(part[0], length=0.0)
            (outer if is_outer else inner).append(node)
        trees.append(without_ties(_hung(outer, inner), outgroup))
    return trees


def _sharing(characters: Characters) -> list[list[str]]:
    """Give the parts that share no set with each other, with the largest first.

    Neighbour joining would unite any two of them, only because both are far from the rest.
    """
    states = characters.states
    sets = (np.flatnonzero(members).tolist() for members in states.T == PRESENT)
    parts = sorted(joined(len(states), filter(None, sets)), key=len, reverse=True)
    return [[characters.languages[n] for n in part] for part in parts]


def _hung(outer: list[Clade], inner: list[Clade]) -> Clade:
    """The parts hang at one root, without support. The outer ones are the outgroup."""
    if not outer and len(inner) == 1:
        return inner[0]

    def height(node: Clade) -> float:
        return max(((x.length or 0) + height(x) for x in node.children), default=0)

    for node in outer + inner:
        node.length = round(max(_FARTHEST / 2 - height(node), _SHORTEST), 5)
    if outer:
        inner = [Clade("", side, 0.0) if side[1:] else side[0] for side in (outer, inner)]
    return Clade("", inner, 0.0)


def without_ties(clade: Clade, outgroup: Collection[str] = ()) -> Clade:
    """A branch without length is only a tie, unless it parts the outgroup from the others."""
    children = []
    for child in map(without_ties, clade.children):
        is_tie = child.children and not child.length and clade.languages.isdisjoint(outgroup)
        children += child.children if is_tie else [child]
    return Clade(clade.name, children, clade.length, clade.support)


def on_unresolved(characters: Characters, groups: Groups) -> list[str]:
    """The notes name the languages that `build_trees` hangs at a root."""
    parts = _sharing(characters)
    divided = (Groups(set(group).intersection(x) for x in parts) for group in groups)
    return [
        f"These share no set with each other, so they hang unresolved at the root: {own}"
        for own in divided
        if len(own) > 1
    ]


def build_tree(
    characters: Characters,
    workers: Workers,
    replicates: int = REPLICATES,
    outgroup: Collection[str] = (),
) -> Clade:
    """Without an outgroup, the root is the midpoint of the longest path, which is only a guess.

    A clade's support is the percentage of the replicates that have its branch.
    """
    size, concepts = len(characters.languages), len(characters.concepts)
    # The tree of many like dialects can be as deep as it is wide, and we walk it by recursion.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 8 * size))
    outside = {n for n, name in enumerate(characters.languages) if name in outgroup}
    graph, _ = join_neighbours(_distances(characters, None), outside)
    a, b, from_a = _above(graph, size, outside) if outgroup else _midpoint(graph, size)
    rng = np.random.default_rng(0)
    draws = rng.multinomial(concepts, [1 / concepts] * concepts, replicates)
    # In one fixed order of the languages, every replicate would break a tie in the same way.
    samples = [(weights, rng.permutation(size)) for weights in draws]

    def branches(sample: tuple[NDArray, NDArray]) -> set[frozenset[int]]:
        weights, order = sample
        _, sides = join_neighbours(_distances(characters, weights)[np.ix_(order, order)])
        return {_side(frozenset(order[list(side)].tolist()), size) for side in sides}

    seen = Counter(chain.from_iterable(workers.map(branches, samples, "Testing the tree")))

    numbers = {name: n for n, name in enumerate(characters.languages)}

    def subtree(node: int, parent: int, length: float) -> Clade:
        if node < size:
            return Clade(characters.languages[node], [], round(length, 5))
        below = (subtree(other, node, far) for other, far in graph[node].items() if other != parent)
        clade = Clade("", sorted(below, key=lambda child: len(child.languages)), round(length, 5))
        side = _side(frozenset(numbers[name] for name in clade.languages), size)
        if replicates and 1 < len(side) < size - 1:
            clade.support = round(100 * seen[side] / replicates)
        return clade

    return Clade("", [subtree(a, b, from_a), subtree(b, a, graph[a][b] - from_a)], 0.0)


def _distances(characters: Characters, weights: NDArray | None) -> Doubles:
    """A word may be replaced more than once, so the share of cognates decays exponentially."""
    distances = np.log((1 + DAMPING) / (characters.shared(weights) + DAMPING))
    np.fill_diagonal(distances, 0)
    # Two languages without a common concept are as far apart as a third is from the farther.
    measured = np.nan_to_num(distances, nan=_FARTHEST)
    for a in np.flatnonzero(np.isnan(distances).any(1)):
        unknown = np.isnan(distances[a])
        distances[a, unknown] = np.maximum(measured[a], measured[unknown]).min(1)
    return distances


def _side(leaves: frozenset[int], size: int) -> frozenset[int]:
    """Of the two sides of a branch, the one without the first language."""
    return frozenset(range(size)) - leaves if 0 in leaves else leaves


def join_neighbours(
    distances: Doubles, outgroup: Collection[int] = ()
) -> tuple[Graph, set[frozenset[int]]]:
    """The tree, and the `_side` of each inner branch that has any length.

    :param outgroup: Leaves that one branch must part from the others.
    """
    size, distances = len(distances), distances.copy()
    graph: Graph = {leaf: {} for leaf in range(size)}
    nodes, below = list(graph), {leaf: frozenset([leaf]) for leaf in graph}
    sides = set()

    def connect(node: int, other: int, length: float) -> None:
        graph[node][other] = graph[other][node] = max(float(length), 0.0)
        if length > 1e-9:  # else only a tie gave it
            sides.add(_side(below[node], size))

    while (count := len(nodes)) > 2:
        sums = distances.sum(1)
        q = (count - 2) * distances - sums[:, None] - sums
        np.fill_diagonal(q, np.inf)
        if outgroup:
            outside = np.array([below[node] <= set(outgroup) for node in nodes])
            if 1 < outside.sum() < count - 1:
                q[outside[:, None] != outside] = np.inf
        i, j = sorted(divmod(int(q.round(9).argmin()), count))
        to_i = distances[i, j] / 2 + (sums[i] - sums[j]) / (2 * (count - 2))
        new = len(graph)
        graph[new], below[new] = {}, below[nodes[i]] | below[nodes[j]]
        connect(nodes[i], new, to_i)
        connect(nodes[j], new, distances[i, j] - to_i)
        joined = (distances[i] + distances[j] - distances[i, j]) / 2
        distances[i], distances[:, i], nodes[i] = joined, joined, new
        others = np.flatnonzero(np.arange(count) != j)
        distances = distances.take(others, 0).take(others, 1)
        del nodes[j]
    connect(nodes[0], nodes[1], distances[0, 1])
    return graph, sides


def _above(graph: Graph, size: int, leaves: set[int]) -> tuple[int, int, float]:
    """As `_midpoint`, for the middle of the branch that parts these leaves from the others."""
    start = next(leaf for leaf in range(size) if leaf not in leaves)
    parents, order = {start: start}, [start]
    for node in order:
        order += (new := [other for other in graph[node] if other not in parents])
        parents |= dict.fromkeys(new, node)
    below = {node: {node} if node < size else set() for node in order}
    for node in order[:0:-1]:
        if below[node] == leaves:
            break
        below[parents[node]] |= below[node]
    return node, parents[node], graph[node][parents[node]] / 2


def _midpoint(graph: Graph, size: int) -> tuple[int, int, float]:
    """The two ends of the branch that holds it, and how far it lies from the first."""

    def paths(start: int) -> dict[int, tuple[float, int]]:
        """For each node, give its distance from the start, and the node before it."""
        reached, waiting = {start: (0.0, start)}, [start]
        for node in waiting:
            for other, length in graph[node].items():
                if other not in reached:
                    reached[other] = reached[node][0] + length, node
                    waiting.append(other)
        return reached

    from_first = paths(0)
    start = max(range(size), key=lambda leaf: from_first[leaf][0])
    way = paths(start)
    node = max((leaf for leaf in range(size) if leaf != start), key=lambda leaf: way[leaf][0])
    half = way[node][0] / 2
    while way[way[node][1]][0] > half:
        node = way[node][1]
    return node, way[node][1], way[node][0] - half
