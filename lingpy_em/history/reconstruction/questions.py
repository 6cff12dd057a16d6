"""The sets whose reconstruction by the linguist would teach the most.

An answer settles the patterns of its sites, and less surely all sites with the same proto-sound.
Each of those is worth the errors that we expect in it. The choice is greedy, as for a set cover.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from lingpy_em.align.patterns import NONE
from lingpy_em.history.reconstruction.choices import EMPTY
from lingpy_em.history.reconstruction.model import Guess, ProtoModel
from lingpy_em.history.reconstruction.steering import NOTHING

# Chosen on the tuning lists.
#: The share of its worth that a pattern keeps after each answer; and the weight of a proto-sound.
REMAINDER, SOUND = 0.25, 0.5
#: Added to each site's chance of an error, since the linguist's notation is not known.
NOTATION = 0.5


def ranked_questions(
    model: ProtoModel, guess: Guess, fixed: set[int]
) -> Iterator[tuple[int, list[int]]]:
    """Each set's number, with the patterns that it would settle most.

    :param fixed: The patterns whose proto-sound the linguist has set.
    """
    sites, pattern = model.sites, model.patterns.of_site
    slots = np.flatnonzero(model.slots.site != EMPTY)
    best, sure = guess.choices.best[slots], guess.choices.shares[slots].max(1)
    # A set of few words is hard to reconstruct, and teaches little of the other languages.
    size = np.diff(sites.cell_starts)
    doubt = (1 - sure + NOTATION * (best != NOTHING)) * ~np.isin(pattern, list(fixed)) * size
    first_sound = len(model.patterns) + 1
    worth = np.append(
        np.bincount(pattern + 1, doubt, first_sound) * (np.arange(first_sound) > 0),
        SOUND * np.bincount(best, doubt) * (np.arange(best.max() + 1) != NOTHING),
    ).tolist()
    topics = [
        Counter([*(pattern[own] + 1).tolist(), *(first_sound + best[own]).tolist()])
        for own in (slice(*sites.set_starts[n : n + 2]) for n in range(len(sites.sets)))
    ]
    coverage = [(len(one.rows) / len(sites.languages)) ** 0.5 for one in sites.sets]

    def gain(number: int) -> float:
        # Two sets with the same topics in another order must tie on every processor.
        return coverage[number] * math.fsum(
            worth[x] * (1 - REMAINDER**n) for x, n in topics[number].items()
        )

    def answer(number: int) -> None:
        for topic, n in topics[number].items():
            worth[topic] *= REMAINDER**n

    for number in sorted(guess.given):
        answer(number)
    waiting = [(-gain(n), n) for n in range(len(sites.sets)) if n not in guess.given]
    heapq.heapify(waiting)
    while waiting:
        _, number = heapq.heappop(waiting)
        if waiting and (now := (-gain(number), number)) > waiting[0]:  # a gain can only fall
            heapq.heappush(waiting, now)
            continue
        own = sorted(
            (x for x in topics[number] if NONE + 1 < x < first_sound), key=lambda x: -worth[x]
        )
        yield number, [x - 1 for x in own]
        answer(number)
