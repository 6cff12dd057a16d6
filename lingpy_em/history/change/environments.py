"""The simplest environment that parts the cases where a rule gains from those where it loses.

Each condition has a price in nats, and must gain more than that (Rissanen 1978).
"""

import math
from collections.abc import Collection

import numpy as np

from lingpy_em.history.change.cascade import (
    FAR_LEFT,
    FAR_RIGHT,
    OWN_TONE,
    PLACES,
    SECOND_LEFT,
    SECOND_RIGHT,
    STRESS_LEFT,
    STRESS_RIGHT,
)
from lingpy_em.history.change.conditioning import Condition
from lingpy_em.history.change.inventory import NOTHING, SIGNS, Inventory, Words
from lingpy_em.numeric.arrays import Doubles
from lingpy_em.numeric.kernel import inner, kernel

# These were chosen on simulated families and the tuning lists.
#: The price of an edge, a stress, V or C; of another class; and of a single sound.
PLAIN, CLASS, ONE_SOUND = 4.5, 6.0, 6.5
#: Added for a place that is no neighbour, and for a condition that says what must not be there.
FAR, NEGATION = 8.0, 3.5
#: A condition that is usual for its change costs only this share.
USUAL = 0.35
#: The search starts from so many first conditions, since one alone may gain nothing.
_STARTS = 3
#: Gains that differ only by rounding are ties, or the processor would choose among them.
TIE = 1e-4


def prices_of(inventory: Inventory, usual: Collection[Condition] = ()) -> Doubles:
    """Give the price of each term at each place."""
    prices = np.full(len(inventory.terms), ONE_SOUND)
    prices[len(inventory.sounds) :] = CLASS
    prices[[*range(len(SIGNS)), inventory.classes["V"], inventory.classes["C"]]] = PLAIN
    table = np.tile(prices, (PLACES, 1))
    table[[SECOND_LEFT, SECOND_RIGHT, FAR_LEFT, FAR_RIGHT, OWN_TONE]] += FAR
    # Each has only one term, so it seldom fits by accident.
    table[[STRESS_LEFT, STRESS_RIGHT]] = CLASS
    table[[SECOND_LEFT, SECOND_RIGHT]] += (
        0.1  # where both fit, the next vowel is the likelier cause
    )
    numbers = inventory.numbers | inventory.classes
    for place, term in usual:
        table[place, numbers.get(term, NOTHING)] *= USUAL
    table[:, NOTHING] = np.inf
    return table


@kernel
def best_environment(
    seen: Words, gains: Doubles, terms_of: Words, is_in: np.ndarray, prices: Doubles, best: Words
) -> float:
    """Put the best conditions into `best`, and give their net gain.

    :param seen: For each case, what stands at each place.
    """
    sums, conditions = np.zeros((2, PLACES, prices.shape[1])), np.zeros(PLACES, np.int32)
    terms = _terms_seen(seen, terms_of, sums[1])
    most, losses = _add_up(seen, gains, conditions, terms, terms_of, is_in, sums), 0.0
    for place in range(PLACES):
        best[place] = 0
    for gain in gains:
        losses -= min(gain, 0.0)
    if losses <= prices.min():
        return most
    for first_place, first_term in _starts(sums, most, len(gains), terms, prices):
        for place in range(PLACES):
            conditions[place] = first_term if place == first_place else 0
        # In turn, a condition is added, and each is given up for the best that can take its place.
        net, turn, unchanged = -np.inf, PLACES, 0
        while unchanged <= PLACES:
            unchanged += 1
            if turn == PLACES or conditions[turn]:
                kept = conditions[turn % PLACES]
                if turn < PLACES:
                    conditions[turn] = 0
                total = _add_up(seen, gains, conditions, terms, terms_of, is_in, sums)
                gain, place, term = _best_condition(sums, total, conditions, terms, prices)
                gain -= price_of(conditions, prices)
                if gain > net + TIE:
                    net, unchanged = gain, 0
                    conditions[place] += term
                else:
                    conditions[turn % PLACES] = kept
            turn = (turn + 1) % (PLACES + 1)
        if net > most + TIE:
            most = net
            for place in range(PLACES):
                best[place] = conditions[place]
    return most


@kernel
def price_of(conditions: Words, prices: Doubles) -> float:
    price = 0.0
    for place in range(PLACES):
        term = conditions[place]
        if term:
            price += prices[place, abs(term)] + (NEGATION if term < 0 else 0.0)
    return price


def within(seen: Words, conditions: Words, is_in: np.ndarray) -> np.ndarray:
    """Tell for each case whether the conditions hold."""
    return ((is_in[seen, abs(conditions)] == (conditions > 0)) | (conditions == 0)).all(1)


@inner
def holds(seen: Words, case: int, conditions: Words, is_in: np.ndarray) -> bool:
    for place in range(PLACES):
        term = conditions[place]
        if term and is_in[seen[case, place], abs(term)] != (term > 0):
            return False
    return True


@kernel
def _terms_seen(seen: Words, terms_of: Words, marks: Doubles) -> Words:
    """List each place with each term that any case has there, in the order of their numbers."""
    for case in range(len(seen)):
        for place in range(PLACES):
            sound = seen[case, place]
            if sound != NOTHING and not marks[place, sound]:
                for k in range(1, terms_of[sound, 0] + 1):
                    marks[place, terms_of[sound, k]] = 1
    terms, count = np.empty((marks.size, 2), np.int32), 0
    for place in range(PLACES):
        for term in range(marks.shape[1]):
            if marks[place, term]:
                terms[count, 0], terms[count, 1] = place, term
                count += 1
    return terms[:count]


@inner
def _add_up(
    seen: Words,
    gains: Doubles,
    conditions: Words,
    terms: Words,
    terms_of: Words,
    is_in: np.ndarray,
    sums: Doubles,
) -> float:
    """For the cases in the environment, sum the gains and count the cases by place and term."""
    total = 0.0
    for n in range(len(terms)):
        sums[0, terms[n, 0], terms[n, 1]] = sums[1, terms[n, 0], terms[n, 1]] = 0.0
    for case in range(len(gains)):
        is_inside = True
        for place in range(PLACES):
            term = conditions[place]
            if term and is_in[seen[case, place], abs(term)] != (term > 0):
                is_inside = False
                break
        if is_inside:
            total += gains[case]
            for place in range(PLACES):
                sums[0, place, seen[case, place]] += gains[case]
                sums[1, place, seen[case, place]] += 1
    for n in range(len(terms)):
        place, sound = terms[n, 0], terms[n, 1]
        if sound < len(terms_of) and sums[1, place, sound]:
            for k in range(2, terms_of[sound, 0] + 1):  # the first is the sound itself
                sums[0, place, terms_of[sound, k]] += sums[0, place, sound]
                sums[1, place, terms_of[sound, k]] += sums[1, place, sound]
    return total


@inner
def _best_condition(
    sums: Doubles, total: float, conditions: Words, terms: Words, prices: Doubles
) -> tuple[float, int, int]:
    """Give the net gain with one more condition, and its place and term. The term may be 0."""
    best = total, 0, 0
    for n in range(len(terms)):
        place, term = int(terms[n, 0]), int(terms[n, 1])
        if sums[1, place, term] and not conditions[place]:
            inside = sums[0, place, term] - prices[place, term]
            outside = total - sums[0, place, term] - prices[place, term] - NEGATION
            if inside > best[0] + TIE:
                best = inside, place, term
            if outside > best[0] + TIE and place < SECOND_LEFT:
                best = outside, place, -term
    return best


@kernel
def _starts(sums: Doubles, total: float, cases: int, terms: Words, prices: Doubles) -> Words:
    """List the conditions that go most with a gain, each at another place."""
    starts, scores = np.zeros((PLACES, 2), np.int32), np.zeros(PLACES)
    for n in range(len(terms)):
        place, term = terms[n, 0], terms[n, 1]
        count = sums[1, place, term]
        if count > 1 and count < cases:
            excess = sums[0, place, term] - count * total / cases
            score = excess / math.sqrt(count * (1 - count / cases)) - prices[place, term] / 10
            if score > scores[place] + TIE:
                scores[place], starts[place, 0], starts[place, 1] = score, place, term
    for k in range(_STARTS):
        best = k
        for other in range(k + 1, PLACES):
            best = other if scores[other] > scores[best] + TIE else best
        scores[k], scores[best] = scores[best], scores[k]
        for column in range(2):
            starts[k, column], starts[best, column] = starts[best, column], starts[k, column]
    return starts[:_STARTS]
