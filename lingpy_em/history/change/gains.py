"""What a rule would save in the words of a branch. These kernels serve `learning` and `search`."""

import math

import numpy as np

from lingpy_em.history.change.cascade import (
    CONDITIONS,
    GOES_ON,
    PLACES,
    SOURCE,
    STRESS,
    Rule,
    add_outcome,
    append,
    are_same,
    cost_of_exceptions,
    derive,
    derived,
    differ,
    edits,
    look_around,
    source_ends,
)
from lingpy_em.history.change.environments import (
    TIE,
    best_environment,
    holds,
    price_of,
)
from lingpy_em.history.change.inventory import (
    EDGE,
    NOTHING,
    SOUND,
    TONE,
    Words,
)
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.kernel import inner, kernel

# These were chosen on simulated families, and on Latin from Proto-Italic.
#: An environment must part the cases by this share of its price, or chance may have made it fit.
CONTRAST = 0.6
#: A word whose other exceptions cost so much counts half. It may be a loan, or have another stem.
WAYWARD = 15.0
#: In nats, what it costs a word that a sound changes and then changes back.
DETOUR = 0.5
_ATTEMPTS = 3


@kernel
def needed_shifts(
    words: Words, targets: Words, rarity: float, kinds: Words, costs: Floats
) -> tuple[Doubles, Indices]:
    """List the single edits, and each two beside each other that may be one change.

    A row has the shift as one number, and what it would save. Each sound's uses are counted too.
    """
    pairs, size = edits(words, targets, costs, rarity), len(kinds)
    needs, uses, count = np.zeros((2 * len(pairs), 2)), np.zeros(size, np.int64), 0
    own, totals = np.zeros(len(pairs)), np.zeros(len(words))
    for k in range(len(pairs)):
        n, old, new = pairs[k, 0], pairs[k, 1], pairs[k, 2]
        uses[old] += 1
        uses[NOTHING] += 1
        own[k] = costs[old, new] + rarity if old != new and old != EDGE and new != EDGE else 0.0
        totals[n] += own[k]
    for k in range(len(pairs)):
        for last in range(k, min(k + 2, len(pairs))):
            n, a, c, saving = pairs[k, 0], int(pairs[k, 1]), int(pairs[k, 2]), own[k]
            b, d = NOTHING, NOTHING
            is_one = pairs[last, 0] == n
            if last > k:
                b, d, saving = int(pairs[last, 1]), int(pairs[last, 2]), own[k] + own[last]
                is_fusion = (
                    own[k] > 0 and own[last] > 0 and (c == NOTHING or d == NOTHING or b == NOTHING)
                )
                is_one &= is_fusion or (a == NOTHING) != (b == NOTHING) or (a == d and b == c)
                is_one &= max(kinds[a], kinds[c]) > TONE and max(kinds[b], kinds[d]) > TONE
                a, b = (a, b) if a else (b, NOTHING)
                c, d = (c, d) if c else (d, NOTHING)
            if last > k and last + 1 < len(pairs) and pairs[last + 1, 0] == n and not own[last]:
                # A sound that is lost on one side of another and added on the other has moved.
                old, new, moved = pairs[last + 1, 1], pairs[last + 1, 2], pairs[last, 1]
                if own[k] > 0 and pairs[k, 1] == new and pairs[k, 2] == old and not (old and new):
                    a, b = int(new or moved), int(old or moved)
                    c, d, saving, is_one = b, a, own[k] + own[last + 1], moved != EDGE
            if is_one and saving:
                needs[count, 0] = a + size * (b + size * (c + size * d))
                needs[count, 1] = saving / (1 + (totals[n] - saving) / WAYWARD)
                count += 1
    return needs[:count], uses


@kernel
def paying_shifts(
    needs: Doubles, uses: Indices, costs: Floats, least: float
) -> tuple[Indices, Doubles]:
    """Sum up what `needed_shifts` gives, and leave out the shifts that no rule could pay for.

    A row has two sounds of the source and two of the outcome. Last it says whether most cases of
    the sound lack the shift, which must then also pay for a condition.

    :param least: What a shift must save beyond its own cost.
    """
    order, size = np.argsort(needs[:, 0], kind="mergesort"), len(uses)
    rows, savings = np.zeros((len(needs), 5), np.int64), np.zeros(len(needs))
    count, cases, saving = 0, 0, 0.0
    for k in range(len(order)):
        cases, saving, key = cases + 1, saving + needs[order[k], 1], int(needs[order[k], 0])
        if k + 1 == len(order) or needs[order[k + 1], 0] != key:
            a, b, c, d = key % size, key // size % size, key // size**2 % size, key // size**3
            if saving > least + max(1.0, 0.0 if b or d else costs[a, c]):
                rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = a, b, c, d
                rows[count, 4], savings[count] = cases < uses[a] / 3 and not b, saving
                count += 1
            cases, saving = 0, 0.0
    return rows[:count], savings[:count]


@kernel
def best_rule(
    rule: Rule,
    later: Rule,
    words: Words,
    targets: Words,
    is_sure: np.ndarray,
    rarity: float,
    least: float,
    strictness: float,
    lapse: float,
    regularity: float,
    kinds: Words,
    is_in: np.ndarray,
    terms_of: Words,
    costs: Floats,
    prices: Doubles,
) -> tuple[float, Doubles]:
    """Give the rule its best environment. Return its gain there, and that of each shift.

    :param least: Below this gain, it is not worth the search.
    :param strictness: As `Standard` has it, and so are `lapse` and `regularity`.
    """
    room, width = 0, words.shape[1]
    for n in range(len(words)):
        for start in range(1, words[n, 0] + 2):
            for row in range(len(rule)):
                room += not rule[row, SOURCE] or rule[row, SOURCE] == words[n, start] & SOUND
    seen, shift = np.empty((room, PLACES), np.int32), np.empty(room, np.int32)
    gains, weights, sure = np.empty(room), np.empty(room), np.empty(room, np.bool_)
    table, new = np.empty((width, width), np.float32), np.empty(width, np.int32)
    scratch, around = np.empty(width, np.int32), np.empty(PLACES, np.int32)
    usual = np.empty(width, np.int32)
    count, most, of_shifts = 0, 0.0, np.zeros(len(rule))
    for n in range(len(words)):
        word, before = words[n], -1.0
        for start in range(1, word[0] + 2):
            for row in range(len(rule)):
                if rule[row, SOURCE] and rule[row, SOURCE] != word[start] & SOUND:
                    continue
                stop = source_ends(rule, row, word, start)
                if not stop:
                    continue
                if before < 0:
                    for i in range(word[0] + 1):
                        new[i] = word[i]
                    if len(later):
                        derive(new, later, kinds, is_in, scratch, around)
                    before = cost_of_exceptions(new, targets[n], costs, rarity, table)
                    for i in range(new[0] + 1):
                        usual[i] = new[i]
                look_around(word, start, stop, kinds, seen[count])
                new[0] = 0
                for i in range(1, word[0] + 2):
                    if i == start:
                        add_outcome(rule, row, seen[count, STRESS], kinds, new)
                    if i <= word[0] and not start <= i < stop:
                        append(new, word[i])
                # If a loss leaves less than half of the known word's length, the rest passes for a
                # cheap affix. Such a word is no evidence for the loss, though it may be against it.
                makes_room = new[0] < word[0] and 2 * new[0] < targets[n, 0]
                if len(later):
                    derive(new, later, kinds, is_in, scratch, around)
                    if are_same(new, usual):  # a later rule hides the shift, or takes it back
                        if _uses(new, rule[row, SOURCE]) >= _uses(word, rule[row, SOURCE]):
                            gains[count], weights[count] = -DETOUR, 0.0
                            shift[count], sure[count] = row, False
                            count += 1
                        continue
                after = cost_of_exceptions(new, targets[n], costs, rarity, table)
                # A sound that has some third outcome may yet get a rule of its own.
                weight = 1.0 if after != before else 0.5 * strictness
                weight *= not (makes_room and after < before)
                weights[count] = weight / (1 + min(before, after) / WAYWARD)
                gains[count] = max(before - after, -rarity - lapse) * weights[count]
                shift[count], sure[count] = row, is_sure[n]
                most += max(gains[count], 0.0)
                count += 1
    conditions, weighed = np.zeros(PLACES, np.int32), gains[:count].copy()
    for _ in range(_ATTEMPTS if most > least else 0):
        best_environment(seen[:count], weighed, terms_of, is_in, prices, conditions)
        # By whether a case is in the environment, and whether it has the shift.
        cases, price = np.zeros((2, 2)), price_of(conditions, prices)
        of_shifts, of_sure, gain = np.zeros(len(rule)), np.zeros(len(rule)), -price
        for case in range(count):
            is_inside = holds(seen, case, conditions, is_in)
            of_shifts[shift[case]] += gains[case] * is_inside
            of_sure[shift[case]] += gains[case] * is_inside * sure[case]
            gain += gains[case] * is_inside
            cases[int(is_inside), int(gains[case] > rarity * weights[case])] += weights[case]
        if gain < least or cases[1, 1] <= 1:
            break
        contrast = entropy(cases[0, 0] + cases[1, 0], cases[0, 1] + cases[1, 1])
        contrast -= entropy(cases[0, 0], cases[0, 1]) + entropy(cases[1, 0], cases[1, 1])
        is_regular = cases[1, 1] > regularity * (cases[1, 0] + cases[1, 1])
        if is_regular and contrast + TIE >= CONTRAST * price:
            for row in range(len(rule)):
                for place in range(PLACES):
                    rule[row, CONDITIONS + place] = conditions[place]
                if of_sure[row] <= 0:  # then it may belong to a lower branch
                    of_shifts[row] = 0
            return gain, of_shifts
        # Seek a plainer environment; or a narrower one, where there are too many exceptions.
        for case in range(count):
            weighed[case] *= 0.4 if is_regular else 2.0 if weighed[case] < 0 else 1.0
    return 0.0, of_shifts


@inner
def _uses(word: Words, sound: int) -> int:
    uses = 0
    for i in range(1, word[0] + 1):
        uses += word[i] & SOUND == sound
    return uses


@kernel
def entropy(a: float, b: float) -> float:
    """Give the nats that it takes to say which of a + b cases are the a."""
    return a * math.log((a + b) / a) + b * math.log((a + b) / b) if a and b else 0.0


@kernel
def gains_of_going_first(
    rule: Rule,
    rivals: Rule,
    words: Words,
    targets: Words,
    is_sure: np.ndarray,
    rarity: float,
    kinds: Words,
    is_in: np.ndarray,
    costs: Floats,
) -> Doubles:
    """Give, for each rule of a cascade, what it saves before this rule more than after it."""
    gains, count, first, width = np.zeros(len(rivals)), 0, 0, words.shape[1]
    table, seen = np.empty((width, width), np.float32), np.empty(PLACES, np.int32)
    after, new = derived(words, rule, kinds, is_in), np.empty(width, np.int32)
    early, late = np.empty(width, np.int32), np.empty(width, np.int32)
    is_changed = differ(words, after)
    for last in range(len(rivals)):
        if not rivals[last, GOES_ON]:
            rival = rivals[first : last + 1]
            for n in range(len(words)):
                if not (is_sure[n] and (is_changed[n] or _has_source(words, n, rival))):
                    continue
                for i in range(words[n, 0] + 1):
                    early[i] = words[n, i]
                for i in range(after[n, 0] + 1):
                    late[i] = after[n, i]
                derive(early, rival, kinds, is_in, new, seen)
                derive(early, rule, kinds, is_in, new, seen)
                derive(late, rival, kinds, is_in, new, seen)
                if not are_same(early, late):
                    gains[count] += cost_of_exceptions(late, targets[n], costs, rarity, table)
                    gains[count] -= cost_of_exceptions(early, targets[n], costs, rarity, table)
            count, first = count + 1, last + 1
    return gains[:count]


@inner
def _has_source(words: Words, n: int, rule: Rule) -> bool:
    """Tell whether the word has the first sound of any of the rule's shifts."""
    for row in range(len(rule)):
        for i in range(1, words[n, 0] + 2):
            if not rule[row, SOURCE] or rule[row, SOURCE] == words[n, i] & SOUND:
                return True
    return False
