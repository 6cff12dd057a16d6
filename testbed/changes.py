"""Scoring a history's changes against those of a simulated family.

A *shift* is one source with one outcome on one branch. Ours is right if the true tree has that branch,
the shift took place there, and it did so in much the same words.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from testbed.sound_change import Events, Shift

#: A true shift is due from this number of words on. Ours is right with this overlap of words.
FEWEST_CASES, OVERLAP = 3, 0.5


class Shifted(NamedTuple):
    #: The places of the changes that it is part of, in the order of its branch.
    places: frozenset[int]
    sets: frozenset[int]


def bare(shift: Shift) -> Shift:
    """`e > je` and `∅ > j / _ e` say the same."""
    source, outcome = shift
    while source and outcome and source[0] == outcome[0]:
        source, outcome = source[1:], outcome[1:]
    while source and outcome and source[-1] == outcome[-1]:
        source, outcome = source[:-1], outcome[:-1]
    return source, outcome


def net_shifts(events: Events) -> dict[Shift, Shifted]:
    """Where a > b is followed by b > c in one word, the ends of the branch show only a > c."""
    words: dict[int, list[tuple[Shift, frozenset[int]]]] = defaultdict(list)
    for place, change in enumerate(events):
        for shift, sets in change.items():
            for own in map(words.__getitem__, sets):
                fed = [x for x in own if x[0][1] == shift[0] != () and place not in x[1]]
                own[:] = [x for x in own if x not in fed]
                own += [((a, shift[1]), x | {place}) for (a, _), x in fed] or [
                    (shift, frozenset([place]))
                ]
    shifts: dict[Shift, Shifted] = defaultdict(lambda: Shifted(frozenset(), frozenset()))
    for key, own in words.items():
        for shift, places in ((bare(x), y) for x, y in own if x[0] != x[1]):
            shifts[shift] = Shifted(shifts[shift].places | places, shifts[shift].sets | {key})
    return dict(shifts)


def right_shifts(ours: Events, true: Events, visible: Collection[int]) -> dict[Shift, Shifted]:
    """Give the true counterpart of each of our shifts that is right.

    :param visible: The sets that have words both below the branch and outside it.
    """
    theirs, right = net_shifts(true), {}
    for shift, (_, sets) in net_shifts(ours).items():
        if shift in theirs:
            a, b = (x.intersection(visible) for x in (sets, theirs[shift].sets))
            if len(a & b) >= OVERLAP * len(a | b) > 0:
                right[shift] = theirs[shift]
    return right
