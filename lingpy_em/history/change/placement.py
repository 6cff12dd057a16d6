"""The search for the outline: which sound each pattern has at each node.

One pattern is placed at a time, on the whole tree and as cheaply as the others allow (Sankoff
1975). That cannot move a change that several patterns share, since the first to leave it would save
nothing. So each such shift is also forbidden in turn, and all its patterns are placed anew. So is
each series of shifts.
"""

from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import NOTHING, Words
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.kernel import inner, kernel

# These were chosen on simulated families and the tuning lists.
#: In nats, what a word costs that must break a rule.
SLIP = 3.0
#: Added to the price of a sound that comes from nothing.
INSERTION = 20.0
#: Added for a return to the root's sound. Sisters more often drift the same way (Sapir 1921).
RETURN = 2.0
#: The price of a further shift in a series that the branch has already.
IN_SERIES = 3.0
#: The networks judge the sites of a pattern alike, so their costs add up only by this power.
OPINION = 0.5
MOST_OPINION = 30.0
#: The times that each pattern is placed, before the changes are moved and again after that.
_SWEEPS = 2
#: Changes are moved until the patterns that were placed anew, times the nodes, are so many. Only
#: a very large family comes to that, and its largest patterns go first.
_MOST_WORK = 200_000
_TIE = 1e-3


class Costs(NamedTuple):
    """All are in nats. A *place* is that of a sound among those that are tried for a pattern."""

    #: By pattern and place, the sounds.
    tried: Words
    #: By pattern, node and place: what the words or the networks have against it there.
    at_nodes: Doubles
    #: By pattern and two places, how unusual that shift is.
    shift_costs: Doubles
    #: By the same, the number of that shift's series, or NONE.
    series: Indices
    #: By two patterns, what it costs them to part. It is -1 if they can never have one sound.
    splits: Floats
    #: For each pattern, as `adjacency.py` gives them.
    partners: Indices
    breakings: Doubles
    #: By pattern and branch, the sites whose sets pass along it.
    passing: Indices
    #: For each branch: the node above it; the price of a rule; and the cost of any exception.
    parents: Indices
    prices: Doubles
    rarities: Doubles
    #: The shifts of the linguist's laws. A row has the branch, source, outcome and pattern.
    free: Indices


def placed(costs: Costs) -> Words:
    """Give the sound of each pattern at each node. The largest patterns must come first."""
    chosen = np.full(costs.at_nodes.shape[:2], NONE, np.int32)
    old, new = costs.tried[:, :, None].astype(np.int64), costs.tried[:, None, :]
    _search(costs, chosen, np.where(old == new, NONE, old * (costs.tried.max() + 1) + new))
    return np.take_along_axis(costs.tried, chosen, 1)


@kernel
def _search(costs: Costs, chosen: Words, shifts: Indices) -> None:
    """
    :param chosen: By pattern and node, the place. A pattern is *out* while its root has NONE.
    :param shifts: By pattern and two places, a number for that shift.
    """
    (count, nodes), of_shifts, of_series = chosen.shape, 0, 0
    for sweep in range(2 * _SWEEPS):
        for p in range(count if sweep == _SWEEPS else 0):
            for branch in range(1, nodes):
                if of_shifts < _MOST_WORK:
                    of_shifts += nodes * _move_change(costs, chosen, p, branch, shifts)
                if of_series < _MOST_WORK:
                    of_series += nodes * _move_change(costs, chosen, p, branch, costs.series)
        for p in range(count):
            _put_in(costs, chosen, p, _steps(costs, chosen, p, 0, shifts, NONE))


@kernel
def _move_change(costs: Costs, chosen: Words, first: int, branch: int, changes: Indices) -> int:
    """Do without this pattern's change on this branch, if that is cheaper for all that have it.

    Give their number. It is 0 if the pattern is alone, or if a larger one has had this turn.

    :param changes: The numbers of the shifts, or those of their series.
    """
    parent = costs.parents[branch]
    change = changes[first, chosen[first, parent], chosen[first, branch]]
    sharing, size = np.empty(len(chosen), np.int64), 0
    for p in range(len(chosen) if change != NONE else 0):
        if changes[p, chosen[p, parent], chosen[p, branch]] == change:
            if p < first:
                return 0
            sharing[size], size = p, size + 1
    if size < 2:
        return 0
    # Each pattern costs what it adds to those before it, so a shared change counts once.
    old, saving = np.empty((size, chosen.shape[1]), np.int32), 0.0
    for k in range(size - 1, -1, -1):
        p = sharing[k]
        for node in range(chosen.shape[1]):
            old[k, node] = chosen[p, node]
        chosen[p, 0] = NONE
        steps = _steps(costs, chosen, p, 0, changes, NONE)
        for node in range(chosen.shape[1]):
            saving += costs.at_nodes[p, node, old[k, node]]
            if node:
                saving += _step(steps, node, old[k, costs.parents[node]], old[k, node], old[k, 0])
    for p in sharing[:size]:
        if saving > _TIE:
            saving -= _put_in(costs, chosen, p, _steps(costs, chosen, p, branch, changes, change))
    for k in range(size if saving <= _TIE else 0):
        for node in range(chosen.shape[1]):
            chosen[sharing[k], node] = old[k, node]
    return size


@kernel
def _steps(
    costs: Costs, chosen: Words, p: int, branch: int, changes: Indices, change: int
) -> Doubles:
    """Give by branch and two places what that step costs the pattern, given the others.

    The last three arguments are a change that must not be a rule.
    """
    tried, passing = costs.tried, costs.passing
    count, nodes, size = costs.at_nodes.shape
    steps, is_paid = np.zeros((nodes, size, size)), np.zeros((nodes, size, size), np.bool_)
    place, own = np.empty(size, np.int64), 0
    for k in range(size):
        own += tried[p, k] != NONE
    for row in range(len(costs.free)):
        node = costs.free[row, 0]
        for a in range(own if costs.free[row, 3] == p else 0):
            for b in range(own):
                if tried[p, a] == costs.free[row, 1] and tried[p, b] == costs.free[row, 2]:
                    is_paid[node, a, b] = True
                    steps[node, a, b] = -MOST_OPINION * passing[p, node] ** OPINION
    for q in range(count):
        if costs.splits[p, q] < 0 or chosen[q, 0] == NONE:
            continue
        for k in range(size):
            place[k] = NONE
            for a in range(own):
                place[k] = a if tried[p, a] == tried[q, k] else place[k]
        for node in range(1, nodes):
            a = place[chosen[q, costs.parents[node]]] if passing[q, node] > 1 else NONE
            if a != NONE and tried[p, a] != NOTHING:
                fewest = min(passing[q, node], max(passing[p, node], 1))
                for b in range(own):
                    if b == place[chosen[q, node]]:
                        is_paid[node, a, b] = True
                    elif steps[node, a, b] >= 0:
                        split = min(costs.splits[p, q], SLIP * fewest)
                        steps[node, a, b] = max(steps[node, a, b], split)
    # A sound that the root seems to have does not come back once it is lost.
    is_old = tried[p, costs.at_nodes[p, 0].argmin()] != NOTHING
    insertion = (INSERTION + SLIP * passing[p].max() * is_old) * (1 - costs.breakings[p])
    q, is_begun = costs.partners[p], _begun_series(costs, chosen, p)
    for node in range(1, nodes):
        old = new = NOTHING  # the partner's sounds
        if q != NONE and chosen[q, 0] != NONE:
            old, new = tried[q, chosen[q, costs.parents[node]]], tried[q, chosen[q, node]]
        for a in range(own):
            for b in range(own):
                if a != b:
                    shift = costs.shift_costs[p, a, b]
                    price = min(costs.prices[node], IN_SERIES if is_begun[node, a, b] else np.inf)
                    price += shift + insertion * (tried[p, a] == NOTHING)
                    if node == branch and changes[p, a, b] == change:
                        price = np.inf
                    elif is_paid[node, a, b]:
                        price = 0.1
                    elif _is_fusion(tried[p, a], tried[p, b], old, new):
                        price, steps[node, a, b] = shift, 0.0  # the partner pays for the rule
                    exceptions = max(passing[p, node], 1) * (costs.rarities[node] + shift)
                    steps[node, a, b] = min(steps[node, a, b] + price, exceptions)
    return steps


@kernel
def _begun_series(costs: Costs, chosen: Words, p: int) -> np.ndarray:
    """Tell by branch and two places whether another pattern has a shift of that series."""
    (count, nodes, size), series, parents = costs.at_nodes.shape, costs.series, costs.parents
    is_begun = np.zeros((nodes, size, size), np.bool_)
    for q in range(count if series[p].max() != NONE else 0):
        for node in range(1, nodes if q != p and chosen[q, 0] != NONE else 0):
            old, new = chosen[q, parents[node]], chosen[q, node]
            if old != new and series[q, old, new] != NONE and costs.passing[q, node] > 1:
                for a in range(size):
                    for b in range(size):
                        is_begun[node, a, b] |= series[p, a, b] == series[q, old, new]
    return is_begun


@inner
def _is_fusion(source: int, outcome: int, old: int, new: int) -> bool:
    """Tell whether one of two sounds changes, and the other is lost."""
    return source != NOTHING != old != new and (outcome == NOTHING) != (new == NOTHING)


@inner
def _step(steps: Doubles, node: int, a: int, b: int, root: int) -> float:
    return steps[node, a, b] + RETURN * (a != b == root)


@kernel
def _put_in(costs: Costs, chosen: Words, p: int, steps: Doubles) -> float:
    """Give the pattern its cheapest sounds, and return their cost."""
    own, parents, best = chosen[p], costs.parents, np.inf
    nodes, size = costs.at_nodes[p].shape
    # What a step costs depends on the root's sound, so each is tried in turn.
    for root in range(size):
        if costs.at_nodes[p, 0, root] == np.inf:
            continue
        below = costs.at_nodes[p].copy()
        for node in range(nodes - 1, 0, -1):
            for a in range(size):
                least = np.inf
                for b in range(size):
                    least = min(least, _step(steps, node, a, b, root) + below[node, b])
                below[parents[node], a] += least
        if below[0, root] < best - _TIE:
            best, own[0] = below[0, root], root
            for node in range(1, nodes):
                least = np.inf
                for b in range(size):
                    cost = _step(steps, node, own[parents[node]], b, root) + below[node, b]
                    if cost < least - _TIE:
                        least, own[node] = cost, b
    return best
