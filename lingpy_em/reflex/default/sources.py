"""How much each source's word counts in a question."""

import math

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.reflex.default.segments import GAP, Numbers

#: Further ways to weigh them, whose results the ranker sees too. A source counts for more if the
#: tree makes it a near and independent witness, if its word is like the others, if its segment has
#: one sure reflex, or if few others have that segment.
VIEW_NAMES = "by_tree", "typical", "sure", "distinct"
BY_TREE, TYPICAL, SURE, DISTINCT = range(len(VIEW_NAMES))


@kernel
def source_weights(sources: Numbers, reliability: Floats) -> tuple[Floats, Floats]:
    """Each source's weight in a pattern; and in a mean, where the best ones count far more."""
    in_pattern, in_mean = np.empty(len(sources), np.float32), np.empty(len(sources), np.float32)
    total = 0.0
    for k in range(len(sources)):
        in_mean[k] = math.exp(10 * reliability[sources[k]])
        total += in_mean[k]
    for k in range(len(sources)):
        in_mean[k] /= total
        in_pattern[k] = reliability[sources[k]] * (0.5 + math.sqrt(in_mean[k]))
    return in_pattern, in_mean


@kernel
def word_views(
    grid: Numbers, sources: Numbers, weights: Floats, paths: Floats, target: int
) -> Floats:
    """By view and source. SURE and DISTINCT are left to `column_views`."""
    views = np.zeros((len(VIEW_NAMES), len(sources)), np.float32)
    tree_weights(sources, paths, target, views[BY_TREE])
    for k in range(len(sources)):
        agreement = 0.0
        for other in range(len(sources)):
            alike = 0
            for j in range(grid.shape[1] if other != k else 0):
                x, y = grid[k, j], grid[other, j]
                alike += 2 * (x == y) + 4 * ((x == GAP) == (y == GAP))
            agreement += alike * weights[other] / (1 - weights[k] + 1e-6)
        views[TYPICAL, k] = math.sqrt(weights[k]) * math.exp(min(agreement / grid.shape[1], 6))
    return views


@kernel
def column_views(column: Numbers, estimates: Floats, weights: Floats, views: Floats) -> None:
    """:param estimates: By source and candidate."""
    for k in range(len(column)):
        best, same = 0.0, 0
        for estimate in estimates[k]:
            best = max(best, estimate)
        for segment in column:
            same += segment == column[k]
        views[SURE, k] = math.sqrt(weights[k]) * (best + 0.02) ** 3
        views[DISTINCT, k] = math.sqrt(weights[k]) / same


@kernel
def tree_weights(sources: Numbers, paths: Floats, target: int, weights: Floats) -> None:
    """Those of the best linear guess at a trait that drifts along the tree (Felsenstein 1985).

    Two sources covary by the stretch that their paths from the target share. The weights solve
    C w = 1, by the Gauss-Seidel method, and are kept from falling below 0.
    """
    for _ in range(30):
        for k, a in enumerate(sources):
            rest = 1.0
            for other, b in enumerate(sources):
                if other != k:
                    rest -= weights[other] * (paths[target, a] + paths[target, b] - paths[a, b]) / 2
            weights[k] = max(rest / (paths[target, a] + 0.02), 1e-4)
