"""The forms at the inner nodes, given the rules.

One slot of a set is chosen at a time, at all its stages together (Sankoff 1975). A choice costs the
exceptions of the whole word, so a sound is also judged by the changes that it causes beside it.
"""

import numpy as np

from lingpy_em.history.change.cascade import (
    OUTCOME,
    PLACES,
    SOURCE,
    Rule,
    append,
    derive,
    irregularity,
)
from lingpy_em.history.change.inventory import NOTHING, SOUND_BITS, VOWEL, Words
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.kernel import kernel

#: The most labels that are tried in a slot at one stage.
TRIED = 12
#: In place of a label.
NONE = -1
_TIE = 1e-3


@kernel
def cheapest_forms(
    sets: Indices,
    starts: Indices,
    slot_starts: Indices,
    parent: Indices,
    is_known: np.ndarray,
    chains: Indices,
    rarities: Doubles,
    words: Words,
    states: Words,
    spellings: Words,
    stresses: Words,
    proposed: Words,
    priors: Doubles,
    scarcity: Doubles,
    rules: Rule,
    kinds: Words,
    is_in: np.ndarray,
    costs: Floats,
    by_columns: bool,
    root_labels: Words,
    root_costs: Doubles,
) -> Doubles:
    """Revise `words` and `states` for these sets, and note what each label costs at the root.

    Return what mergers would save, as `_note_mergers` describes.

    :param chains: For each stage, the first and the last row of the rules that lead to it.
    :param spellings: The sounds of each label, as a word.
    :param proposed: For each slot, the labels to try at all stages; and `priors`, their costs at
        the root, as `Opinion` has them. `scarcity` adds to those.
    :param by_columns: Whether a word is only this slot. That gives the first forms.
    """
    width, mergers, noted = words.shape[1], np.empty((1024, 4)), 0
    table, seen = np.empty((width, width), np.float32), np.empty(PLACES, np.int32)
    word, new = np.empty(width, np.int32), np.empty(width, np.int32)
    for number in sets:
        first, size = starts[number], starts[number + 1] - starts[number]
        slots, first_slot = slot_starts[number + 1] - slot_starts[number], slot_starts[number]
        tried, counts = np.empty((size, TRIED), np.int32), np.empty(size, np.int64)
        spelt, steps = np.empty((size, TRIED, width), np.int32), np.empty((size, TRIED, TRIED))
        # The cheapest cost of all below a stage; the same seen from its parent; and of all else.
        below, up, above = np.empty((size, TRIED)), np.empty((size, TRIED)), np.empty((size, TRIED))
        for slot in range(slots):
            _list_labels(
                first, slot, proposed[first_slot + slot], parent, is_known, chains, states, rules,
                tried, counts,
            )  # fmt: skip
            for n in range(size):
                for k in range(counts[n]):
                    below[n, k], spelt[n, k, 0] = 0.0, 0
                    if is_known[first + n] and not by_columns:
                        for i in range(words[first + n, 0] + 1):
                            spelt[n, k, i] = words[first + n, i]
                        continue
                    for j in range(slot if by_columns else 0, slot + 1 if by_columns else slots):
                        label = tried[n, k] if j == slot else states[first + n, j]
                        _spell(spellings, label, stresses[first_slot + j], kinds, spelt[n, k])
            for n in range(size - 1, 0, -1):
                stage, higher = first + n, parent[first + n] - first
                chain = rules[chains[stage, 0] : chains[stage, 1]]
                for a in range(counts[higher]):
                    for i in range(spelt[higher, a, 0] + 1):
                        word[i] = spelt[higher, a, i]
                    derive(word, chain, kinds, is_in, new, seen)
                    up[n, a] = np.inf
                    for b in range(counts[n]):
                        step = irregularity(word, spelt[n, b], costs, rarities[stage], table)
                        steps[n, a, b], up[n, a] = step, min(up[n, a], step + below[n, b])
                    below[higher, a] += up[n, a]
            for a in range(TRIED):
                root_labels[first_slot + slot, a] = tried[0, a] if a < counts[0] else NONE
                if a < counts[0]:
                    column = -1 if tried[0, a] == NOTHING else -2
                    for k in range(proposed.shape[1]):
                        if proposed[first_slot + slot, k] == tried[0, a]:
                            column = k
                    above[0, a] = priors[first_slot + slot, column] + scarcity[tried[0, a]]
                    root_costs[first_slot + slot, a] = above[0, a] + below[0, a]
            chosen = np.zeros(size, np.int64)
            for n in range(size):
                higher, least = parent[first + n] - first, np.inf
                for b in range(counts[n]):
                    cost = below[n, b] + (steps[n, chosen[higher], b] if n else above[0, b])
                    if cost < least - _TIE:
                        least, chosen[n] = cost, b
                states[first + n, slot] = tried[n, chosen[n]]
                if n and not by_columns:
                    for a in range(counts[higher]):
                        up[n, a] = above[higher, a] + below[higher, a] - up[n, a]
                    for b in range(counts[n]):
                        above[n, b] = np.inf
                        for a in range(counts[higher]):
                            above[n, b] = min(above[n, b], up[n, a] + steps[n, a, b])
                    if noted + TRIED * (TRIED + 1) > len(mergers):
                        mergers = np.concatenate((mergers, mergers))
                    noted = _note_mergers(
                        first + n, tried[higher, : counts[higher]], tried[n, : counts[n]], up[n],
                        steps[n], below[n], rarities[first + n], mergers, noted,
                    )  # fmt: skip
        for stage in range(first, first + size):
            if not is_known[stage]:
                words[stage, 0] = 0
                for j in range(slots):
                    _spell(
                        spellings, states[stage, j], stresses[first_slot + j], kinds, words[stage]
                    )
    return mergers[:noted]


@kernel
def _spell(spellings: Words, label: int, stress: int, kinds: Words, word: Words) -> None:
    for i in range(1, spellings[label, 0] + 1):
        sound = spellings[label, i]
        append(word, sound | stress << SOUND_BITS if kinds[sound] == VOWEL else sound)


@kernel
def _list_labels(
    first: int,
    slot: int,
    proposed: Words,
    parent: Indices,
    is_known: np.ndarray,
    chains: Indices,
    states: Words,
    rules: Rule,
    tried: Words,
    counts: Indices,
) -> None:
    """A stage tries its own label, the proposed, its neighbours', and what the rules link to those."""
    size = len(counts)
    for n in range(size):
        tried[n, 0], counts[n] = states[first + n, slot], 1
        for label in proposed:
            if label != NONE and not is_known[first + n]:
                _add(tried, counts, n, label)
    for n in range(1, size):
        higher, (start, stop) = (
            parent[first + n] - first,
            (chains[first + n, 0], chains[first + n, 1]),
        )
        if not is_known[first + higher]:
            label = states[first + n, slot]
            _add(tried, counts, higher, label)
            for row in range(stop - 1, start - 1, -1):
                if rules[row, OUTCOME] == label != NOTHING and not rules[row, SOURCE + 1]:
                    _add(tried, counts, higher, rules[row, SOURCE])
        if not is_known[first + n]:
            label = states[first + higher, slot]
            _add(tried, counts, n, label)
            for row in range(start, stop):
                if rules[row, SOURCE] == label != NOTHING and not rules[row, SOURCE + 1]:
                    _add(tried, counts, n, rules[row, OUTCOME])


@kernel
def _add(tried: Words, counts: Indices, n: int, label: int) -> None:
    for k in range(counts[n]):
        if tried[n, k] == label:
            return
    if counts[n] < TRIED:
        tried[n, counts[n]] = label
        counts[n] += 1


@kernel
def _note_mergers(
    stage: int,
    olds: Words,
    news: Words,
    outside: Doubles,
    steps: Doubles,
    below: Doubles,
    rarity: float,
    mergers: Doubles,
    noted: int,
) -> int:
    """Note what this slot would save if an old label always became a new one on the way here.

    The forms are free to follow, which the learning of rules from fixed forms cannot see. A row has
    the stage, the two labels, and the gain. With NONE for the new label, it is the gain of any that
    the slot does not want; another row has only what it gains beyond that.
    """
    best, second, lowest = np.inf, np.inf, np.inf
    for b in range(len(news)):
        lowest = min(lowest, below[b])
    own = np.full(len(olds), np.inf)
    for a in range(len(olds)):
        for b in range(len(news)):
            own[a] = min(own[a], outside[a] + steps[a, b] + below[b])
        best, second = min(best, own[a]), min(second, max(best, own[a]))
    regular = np.inf  # the cost of the word's other exceptions
    for a in range(len(olds)):
        for b in range(len(news)):
            regular = min(regular, steps[a, b])
    for a in range(len(olds)):
        without = second if own[a] == best else best
        unwanted = best - min(without, outside[a] + regular + rarity + 3 + lowest)
        unwanted = min(unwanted, 0.0)
        for b in range(-1, len(news)):
            gain = unwanted
            if b >= 0:
                gain = best - min(without, outside[a] + regular + below[b]) - unwanted
            if abs(gain) > _TIE and (b < 0 or (gain > 0 and news[b] != olds[a])):
                mergers[noted, 0], mergers[noted, 1] = stage, olds[a]
                mergers[noted, 2], mergers[noted, 3] = news[b] if b >= 0 else NONE, gain
                noted += 1
    return noted
