"""For each word, the few words of another language that are worth weighing.

A dictionary's words stand on *shelves* of sixteen, sorted by the first two consonants of their
stems. A word is scored only against the shelves whose consonants could correspond to its own, or
that hold a word of like meaning. Their number is fixed, so time grows with the number of words,
and not with that of their pairs.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lingpy_em.align.pair_hmm import WEIGHT
from lingpy_em.detect.across.glosses import rows_of
from lingpy_em.detect.corpus import NumberedWords
from lingpy_em.detect.default.chance import forward
from lingpy_em.detect.default.labels import VOWEL
from lingpy_em.detect.default.languages import Language
from lingpy_em.numeric.arrays import Floats, Indices, starts_of
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, empty_lanes, load, store

#: A longer word stands on its shelf by its beginning. With these two, float32 cannot overflow.
_MOST_SOUNDS, _MOST_ODDS = 16, 60
#: In a word's place, where a shelf or a list of candidates is not full.
NOBODY = -1


class Shelves(NamedTuple):
    #: [shelf, lane]
    words: Indices
    #: As in a `Panel`.
    sounds: Indices
    roles: Floats
    starts: Indices
    #: The two consonants of each word, by its place on the shelves. The inventory's size is none.
    keys: Indices


def shelve(language: Language, in_stem: np.ndarray) -> Shelves:
    words, none = language.words, len(language.inventory)
    lengths = np.diff(words.starts)
    consonants = np.flatnonzero(in_stem & (language.labels[:, VOWEL] == 0))
    firsts = np.searchsorted(consonants, words.starts)
    padded = np.append(words.sounds[consonants], [none, none])
    keys = np.stack([np.where(np.diff(firsts) > k, padded[firsts[:-1] + k], none) for k in (0, 1)])
    order = np.lexsort((lengths, *keys[::-1]))
    shelves = np.append(order, [NOBODY] * (-len(order) % LANES)).astype(int).reshape(-1, LANES)
    lengths = np.where(shelves == NOBODY, 0, np.minimum(lengths[shelves], _MOST_SOUNDS))
    shelf, offset = np.nonzero(np.arange(_MOST_SOUNDS) < lengths.max(1)[:, None])
    inside = offset[:, None] < lengths[shelf]
    places = np.where(inside, words.starts[shelves[shelf]] + offset[:, None], 0)
    roles = (language.roles[places] * inside[:, :, None]).transpose(0, 2, 1)
    return Shelves(
        shelves,
        words.sounds[places].astype(np.int64),
        np.ascontiguousarray(roles),
        starts_of(lengths.max(1)),
        np.ascontiguousarray(keys.T[order], np.int64),
    )


def best_matches(
    language: Language,
    shelves: Shelves,
    table: Floats,
    by_meaning: csr_array,
    handicaps: Floats,
    most_shelves: int,
    count: int,
) -> Indices:
    """Give for each word of the language the best `count` words on the shelves, or NOBODY.

    :param table: The odds of each sound of the language with each sound on the shelves.
    :param by_meaning: For the pairs of like meaning, the log odds that this adds.
    :param handicaps: For each word on the shelves, a factor for its odds.
    """
    words, table = language.words, np.minimum(table, _MOST_ODDS)
    # The best log odds that any sound of each word has with each sound on the shelves.
    reach = np.maximum.reduceat(np.log(table + 0.1)[words.sounds], words.starts[:-1])
    reach = np.pad(reach, ((0, 0), (0, 1)), constant_values=1)
    shelf_of = np.argsort(shelves.words.ravel()[: len(shelves.keys)]) // LANES
    kinds = np.unique(np.column_stack([np.arange(len(shelf_of)) // LANES, shelves.keys]), axis=0)
    profile = (table[:, shelves.sounds] - 1) * shelves.roles[:, WEIGHT]
    best = np.full((len(reach), count), NOBODY)
    _search(
        words,
        language.roles,
        shelves,
        np.ascontiguousarray(profile),
        (reach, kinds, shelf_of),
        rows_of(by_meaning),
        handicaps,
        most_shelves,
        best,
    )
    return best


@kernel
def _search(
    words: NumberedWords,
    roles: Floats,
    shelves: Shelves,
    profile: Floats,
    index: tuple[Floats, Indices, Indices],
    meanings: tuple[Indices, Indices, Floats],
    handicaps: Floats,
    most_shelves: int,
    best: Indices,
) -> None:
    (reach, kinds, shelf_of), (starts, alike, bonus) = index, meanings
    shelved, shelf_starts, size = shelves.words, shelves.starts, len(shelves.words)
    shelf_roles, before = empty_lanes(shelves.roles.size // LANES), empty_lanes(len(shelves.roles))
    for at in range(0, len(shelf_roles), LANES):
        store(shelf_roles, at, load(shelves.roles, at))
    factors, odds, count = handicaps.copy(), empty_lanes(1), best.shape[1]
    promise, values = np.empty(size, np.float32), np.empty(count, np.float32)
    for word in range(len(best)):
        for shelf in range(size):
            promise[shelf] = -9
        for k in range(len(kinds)):
            fit = reach[word, kinds[k, 1]] + reach[word, kinds[k, 2]]
            promise[kinds[k, 0]] = max(promise[kinds[k, 0]], fit)
        for k in range(starts[word], starts[word + 1]):
            other, place = alike[k], shelf_of[alike[k]]
            factors[other] *= np.exp(bonus[k])
            promise[place] = max(promise[place], bonus[k])
        least = _threshold(promise, most_shelves)

        for k in range(count):
            values[k] = 0
        for shelf in range(size):
            if promise[shelf] < least:
                continue
            first, stop = shelf_starts[shelf], shelf_starts[shelf + 1]
            store(odds, 0, forward(words, roles, word, profile, shelf_roles, first, stop, before))
            for lane in range(LANES):
                other, k = shelved[shelf, lane], count - 1
                value = odds[lane] * factors[other]  # an empty lane has the odds 0
                if value > values[k]:
                    while k and value > values[k - 1]:
                        values[k], best[word, k] = values[k - 1], best[word, k - 1]
                        k -= 1
                    values[k], best[word, k] = value, other
        for k in range(starts[word], starts[word + 1]):
            factors[alike[k]] = handicaps[alike[k]]


@kernel
def _threshold(values: Floats, count: int) -> float:
    """Find by bisection a value that so many of these reach, or a few more."""
    low, high = -10.0, 22.0
    for _ in range(10):
        middle, above = (low + high) / 2, 0
        for value in values:
            above += value >= middle
        low, high = (middle, high) if above >= count else (low, middle)
    return low
