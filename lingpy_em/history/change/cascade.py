"""How ordered rules derive a word, and what it costs that a word differs from its derivation.

A *rule* is some rows of an array, which apply at once. Each row is one *shift*, such as p > f, with
the rule's environment. A *cascade* is the rows of several rules, in the order in which they apply.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lingpy_em.history.change.inventory import (
    AFTER_STRESS,
    BEFORE_STRESS,
    CLOSED,
    EDGE,
    LIQUID,
    NOTHING,
    OPEN,
    SOUND,
    SOUND_BITS,
    STOP,
    STRESSED,
    TONE,
    VOWEL,
    Words,
)
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.kernel import inner, kernel

Rule = NDArray[np.int32]

#: The *places* that a condition can be about: the two neighbours, the two sounds beyond those, and
#: the nearest vowel on each side; the syllable's tone; the stress of the sound itself, its
#: syllable, and the stress of the vowels on each side. For a tone, FAR_LEFT is the onset.
(
    LEFT, RIGHT, SECOND_LEFT, SECOND_RIGHT, FAR_LEFT, FAR_RIGHT,
    OWN_TONE, STRESS, SYLLABLE, STRESS_LEFT, STRESS_RIGHT, PLACES,
) = range(12)  # fmt: skip
#: The most sounds on either side of a shift.
LONGEST = 3
#: The columns of a row. The first says whether the rule goes on in the next row. A condition is a
#: term, or minus a term that must not stand there, or 0.
GOES_ON, SOURCE, OUTCOME, CONDITIONS = 0, 1, 1 + LONGEST, 1 + 2 * LONGEST
COLUMNS = CONDITIONS + PLACES
#: In nats: the cost of an affix that is added or dropped at an edge, and of each of its sounds.
AFFIX, AFFIX_SOUND = 3.0, 2.0


def rule_of(shifts: np.ndarray, conditions: np.ndarray | int = 0) -> Rule:
    """:param shifts: For each, the sounds of its source and of its outcome."""
    rule = np.zeros((len(shifts), COLUMNS), np.int32)
    rule[:-1, GOES_ON], rule[:, SOURCE:CONDITIONS], rule[:, CONDITIONS:] = 1, shifts, conditions
    return rule


def cascade_of(rules: Sequence[Rule]) -> Rule:
    return np.concatenate([np.zeros((0, COLUMNS), np.int32), *rules])


def is_among(rule: Rule, rules: Sequence[Rule]) -> bool:
    """An equal rule is still another one, so a learnt rule is never taken for the linguist's."""
    return any(rule is x for x in rules)


@inner
def look_around(word: Words, start: int, stop: int, kinds: Words, seen: Words) -> None:
    """Note what stands at each place around these sounds of the word. A tone is no neighbour."""
    for place in range(PLACES):
        seen[place] = NOTHING
    for side in range(2):
        step, near = 2 * side - 1, 0
        i = stop if side else start - 1
        while True:
            sound = word[i] & SOUND if 1 <= i <= word[0] else EDGE
            if kinds[sound] == TONE:
                if side and not seen[OWN_TONE]:
                    seen[OWN_TONE] = sound
            else:
                if near < 2:
                    seen[LEFT + 2 * near + side] = sound
                near += 1
                if not seen[FAR_LEFT + side] and (sound == EDGE or kinds[sound] == VOWEL):
                    seen[FAR_LEFT + side] = sound
                    if sound != EDGE and word[i] >> SOUND_BITS == STRESSED:
                        seen[STRESS_LEFT + side] = BEFORE_STRESS if side else AFTER_STRESS
                    if side and stop > start and kinds[word[stop - 1] & SOUND] == VOWEL:
                        onset = kinds[seen[RIGHT]] == STOP and kinds[seen[SECOND_RIGHT]] == LIQUID
                        most = 1 if sound == EDGE else 3 if onset else 2
                        seen[SYLLABLE] = OPEN if near <= most else CLOSED
                if sound == EDGE:
                    break
            i += step
    for i in range(start, stop):
        seen[STRESS] = seen[STRESS] or word[i] >> SOUND_BITS
    if stop > start and kinds[word[start] & SOUND] == TONE:
        i = start
        while i > 1 and kinds[word[i - 1] & SOUND] > TONE:
            i -= 1
        seen[FAR_LEFT], seen[FAR_RIGHT], seen[OWN_TONE] = word[i] & SOUND, NOTHING, NOTHING


@kernel
def surroundings(words: Words, starts: Indices, stops: Indices, kinds: Words) -> Words:
    seen = np.zeros((len(words), PLACES), np.int32)
    for n in range(len(words)):
        look_around(words[n], starts[n], stops[n], kinds, seen[n])
    return seen


@inner
def source_ends(rules: Rule, row: int, word: Words, start: int) -> int:
    """Give the place after the row's source, if that stands here in the word; else 0."""
    for k in range(LONGEST):
        if rules[row, SOURCE + k] == NOTHING:
            return start + k
        if start + k > word[0] or word[start + k] & SOUND != rules[row, SOURCE + k]:
            return 0
    return start + LONGEST


@inner
def add_outcome(rules: Rule, row: int, stress: int, kinds: Words, word: Words) -> None:
    """Add the row's outcome to the end of a word. Its vowels take the stress of the source."""
    for k in range(LONGEST):
        sound = rules[row, OUTCOME + k]
        if sound != NOTHING:
            append(word, sound | stress << SOUND_BITS if kinds[sound] == VOWEL else sound)


@inner
def append(word: Words, sound: int) -> None:
    if word[0] + 2 < len(word):  # the place after the last sound is read too
        word[0] += 1
        word[word[0]] = sound


@inner
def derive(
    word: Words, rules: Rule, kinds: Words, is_in: np.ndarray, new: Words, seen: Words
) -> None:
    """Apply a cascade to the word itself. `new` and `seen` are room to work in."""
    first, present = 0, 0
    while first < len(rules):
        if not present:  # a bit for each of the word's sounds lets us skip most rules at once
            present = 1
            for i in range(1, word[0] + 1):
                present |= 1 << (word[i] & 63)
        last, may_apply = first, present >> (rules[first, SOURCE] & 63) & 1
        while rules[last, GOES_ON]:
            last += 1
            may_apply |= present >> (rules[last, SOURCE] & 63) & 1
        if may_apply:
            new[0], i, present = 0, 1, 0
            while i <= word[0] + 1:
                done = i
                for row in range(first, last + 1):
                    stop = source_ends(rules, row, word, i)
                    if stop:
                        look_around(word, i, stop, kinds, seen)
                        holds = True
                        for place in range(PLACES):
                            term = rules[row, CONDITIONS + place]
                            if term and is_in[seen[place], abs(term)] != (term > 0):
                                holds = False
                        # A sound is inserted before a tone, and not once more after it.
                        if holds and (stop > i or i == 1 or kinds[word[i - 1] & SOUND] != TONE):
                            add_outcome(rules, row, seen[STRESS], kinds, new)
                            done = stop
                            break
                if done == i and i <= word[0]:
                    append(new, word[i])
                i = max(done, i + 1)
            for i in range(new[0] + 1):
                word[i] = new[i]
        first = last + 1


@kernel
def derived(words: Words, rules: Rule, kinds: Words, is_in: np.ndarray) -> Words:
    results, new, seen = (
        words.copy(),
        np.zeros(words.shape[1], np.int32),
        np.zeros(PLACES, np.int32),
    )
    for n in range(len(words)):
        derive(results[n], rules, kinds, is_in, new, seen)
    return results


@kernel
def applying(words: Words, rules: Rule, kinds: Words, is_in: np.ndarray) -> np.ndarray:
    """Tell for each rule of a cascade whether it changes any of the words."""
    results, count, first = np.zeros(len(rules), np.bool_), 0, 0
    for last in range(len(rules)):
        if not rules[last, GOES_ON]:
            after = derived(words, rules[first : last + 1], kinds, is_in)
            for is_changed in differ(words, after):
                results[count] |= is_changed
            words, count, first = after, count + 1, last + 1
    return results[:count]


@inner
def are_same(word: Words, other: Words) -> bool:
    """Stress makes no difference."""
    i = 0
    while i <= word[0] and not (word[i] ^ other[i]) & SOUND:
        i += 1
    return i > word[0]


@kernel
def differ(words: Words, others: Words) -> np.ndarray:
    """Tell for each word whether it has other sounds than its partner."""
    results = np.zeros(len(words), np.bool_)
    for n in range(len(words)):
        results[n] = not are_same(words[n], others[n])
    return results


@inner
def irregularity(word: Words, target: Words, costs: Floats, rarity: float, table: Floats) -> float:
    """Give the cost, in nats, of the cheapest exceptions that turn the word into the target.

    It is an edit distance, whose table is left in `table`. At each edge, an affix may come or go.

    :param rarity: What any exception costs on this branch, besides the cost of its shift.
    """
    n, m = word[0], target[0]
    best = 1e9
    for i in range(n + 1):
        old = word[i] & SOUND
        loss = costs[old, NOTHING] + (rarity if old != EDGE else 0.0) if i else 0.0
        for j in range(m + 1):
            new = target[j] & SOUND
            if i and j:
                cost = table[i - 1, j - 1] + (costs[old, new] + rarity if old != new else 0.0)
            else:
                cost = affix_cost(i + j, rarity)
            if i:
                cost = min(cost, table[i - 1, j] + loss)
            if j:
                gain = costs[NOTHING, new] + (rarity if new != EDGE else 0.0)
                cost = min(cost, table[i, j - 1] + gain)
            table[i, j] = cost
            if i == n or j == m:
                best = min(best, table[i, j] + affix_cost(n - i + m - j, rarity))
    return best


@inner
def cost_of_exceptions(
    word: Words, target: Words, costs: Floats, rarity: float, table: Floats
) -> float:
    """Give `irregularity`, without its table. Most words have no exception."""
    return 0.0 if are_same(word, target) else irregularity(word, target, costs, rarity, table)


@inner
def affix_cost(sounds: int, rarity: float) -> float:
    """One sound alone is no affix."""
    return 0.0 if sounds == 0 else 1e6 if sounds == 1 else rarity + AFFIX + AFFIX_SOUND * sounds


@kernel
def irregularities(words: Words, targets: Words, costs: Floats, rarity: float) -> Doubles:
    table = np.zeros((words.shape[1], targets.shape[1]), np.float32)
    results = np.zeros(len(words))
    for n in range(len(words)):
        results[n] = cost_of_exceptions(words[n], targets[n], costs, rarity, table)
    return results


@kernel
def edits(words: Words, targets: Words, costs: Floats, rarity: float) -> Words:
    """Align each word with its target, as `irregularity` does. Affixes are left out.

    A row has the word's number, a sound of the word, and one of the target. Either may be NOTHING.
    """
    table = np.zeros((words.shape[1], targets.shape[1]), np.float32)
    pairs, count = np.zeros((len(words) * (words.shape[1] + targets.shape[1]), 3), np.int32), 0
    for number in range(len(words) - 1, -1, -1):
        word, target = words[number], targets[number]
        if are_same(word, target):
            for i in range(word[0], 0, -1):
                count += 1
                pairs[-count, 0] = number
                pairs[-count, 1] = pairs[-count, 2] = word[i] & SOUND
            continue
        best, i, j = irregularity(word, target, costs, rarity, table) + 1e-3, word[0], target[0]
        for k in range(word[0] + target[0], -1, -1):
            if k <= word[0] and table[word[0] - k, target[0]] + affix_cost(k, rarity) < best:
                i, j = word[0] - k, target[0]
            if k <= target[0] and table[word[0], target[0] - k] + affix_cost(k, rarity) < best:
                i, j = word[0], target[0] - k
        while (i and j) or (i + j and table[i, j] + 1e-3 < affix_cost(i + j, rarity)):
            old, new = word[i] & SOUND if i else NOTHING, target[j] & SOUND if j else NOTHING
            here = table[i, j] + 1e-3
            if not (
                i and j and table[i - 1, j - 1] + costs[old, new] + rarity * (old != new) < here
            ):
                if i and table[i - 1, j] + costs[old, NOTHING] + rarity * (old != EDGE) < here:
                    new = NOTHING
                else:
                    old = NOTHING
            count += 1
            pairs[-count, 0], pairs[-count, 1], pairs[-count, 2] = number, old, new
            i, j = i - (old != NOTHING), j - (new != NOTHING)
    return pairs[len(pairs) - count :]
