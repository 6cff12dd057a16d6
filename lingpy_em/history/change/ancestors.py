"""The forms at the inner nodes, given the rules.

One slot of a set is chosen at a time, at all its stages together (Sankoff 1975). A choice costs the
exceptions of the whole word, so a sound is also judged by the changes that it causes beside it.
"""

from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.cascade import (
    OUTCOME,
    PLACES,
    SOURCE,
    Rule,
    append,
    cost_of_exceptions,
    derive,
)
from lingpy_em.history.change.inventory import NOTHING, SOUND_BITS, VOWEL, Words
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.kernel import inner, kernel

#: The most labels that are tried in a slot at one stage.
TRIED = 12
#: In place of a label.
NONE = -1
#: In nats, the cost of a label that the root must not have.
NEVER = 1e4
#: One word at a time, an early loss seems cheaper than the same loss on several branches, though
#: that is paid for only once on each. So in nats, this is added if a sound of a known root is lost
#: and comes back.
REBIRTH = 15.0
_TIE = 1e-3


class Opinion(NamedTuple):
    """What is thought of the root's label in each slot, before the tree is asked."""

    #: By slot and place. A label may be NONE.
    labels: Words
    #: In nats. The last two columns are for any other sound, and for none.
    costs: Doubles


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
) -> None:
    """Revise `states` for these sets, and note what each label costs at the root.

    :param chains: For each stage, where the rows of the rules that lead to it start and stop.
    :param spellings: The sounds of each label, as a word.
    :param proposed: For each slot, the labels to try at all stages; and `priors`, their costs at
        the root, as `Opinion` has them. `scarcity` adds to those.
    :param by_columns: Whether a word is only this slot. That gives the first forms.
    """
    width = words.shape[1]
    table, seen = np.empty((width, width), np.float32), np.empty(PLACES, np.int32)
    word, new = np.empty(width, np.int32), np.empty(width, np.int32)
    for number in sets:
        first, size = starts[number], starts[number + 1] - starts[number]
        slots, first_slot = slot_starts[number + 1] - slot_starts[number], slot_starts[number]
        tried, counts = np.empty((size, TRIED), np.int32), np.empty(size, np.int64)
        spelt, steps = np.empty((size, TRIED, width), np.int32), np.empty((size, TRIED, TRIED))
        below = np.empty((size, TRIED))  # the cheapest cost of all below a stage
        prior, chosen = np.empty(TRIED), np.zeros(size, np.int64)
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
            has_sound = states[first, slot] != NOTHING and is_known[first]
            for n in range(size - 1, 0, -1):
                stage, higher = first + n, parent[first + n] - first
                chain = rules[chains[stage, 0] : chains[stage, 1]]
                for a in range(counts[higher]):
                    for i in range(spelt[higher, a, 0] + 1):
                        word[i] = spelt[higher, a, i]
                    derive(word, chain, kinds, is_in, new, seen)
                    least = np.inf
                    for b in range(counts[n]):
                        if below[n, b] >= least:  # no step could make it the best
                            steps[n, a, b] = np.inf
                            continue
                        step = cost_of_exceptions(word, spelt[n, b], costs, rarities[stage], table)
                        if has_sound and higher and tried[higher, a] == NOTHING != tried[n, b]:
                            step += REBIRTH
                        steps[n, a, b], least = step, min(least, step + below[n, b])
                    below[higher, a] += least
            for a in range(TRIED):
                root_labels[first_slot + slot, a] = tried[0, a] if a < counts[0] else NONE
                if a < counts[0]:
                    column = -1 if tried[0, a] == NOTHING else -2
                    for k in range(proposed.shape[1]):
                        if proposed[first_slot + slot, k] == tried[0, a]:
                            column = k
                    prior[a] = priors[first_slot + slot, column] + scarcity[tried[0, a]]
                    root_costs[first_slot + slot, a] = prior[a] + below[0, a]
            for n in range(size):
                higher, least = parent[first + n] - first, np.inf
                for b in range(counts[n]):
                    cost = below[n, b] + (steps[n, chosen[higher], b] if n else prior[b])
                    if cost < least - _TIE:
                        least, chosen[n] = cost, b
                states[first + n, slot] = tried[n, chosen[n]]


@kernel
def spell_stages(
    set_of: Indices,
    slot_starts: Indices,
    is_known: np.ndarray,
    states: Words,
    spellings: Words,
    stresses: Words,
    kinds: Words,
    words: Words,
) -> None:
    """Give each stage that is not known the word that its labels spell."""
    for stage in range(len(words)):
        if not is_known[stage]:
            words[stage, 0], first = 0, slot_starts[set_of[stage]]
            for slot in range(first, slot_starts[set_of[stage] + 1]):
                _spell(spellings, states[stage, slot - first], stresses[slot], kinds, words[stage])


@inner
def _spell(spellings: Words, label: int, stress: int, kinds: Words, word: Words) -> None:
    for i in range(1, spellings[label, 0] + 1):
        sound = spellings[label, i]
        append(word, sound | stress << SOUND_BITS if kinds[sound] == VOWEL else sound)


@inner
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
    """A stage tries its own label, the proposed, its neighbours', and what rules link to those."""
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


@inner
def _add(tried: Words, counts: Indices, n: int, label: int) -> None:
    for k in range(counts[n]):
        if tried[n, k] == label:
            return
    if counts[n] < TRIED:
        tried[n, counts[n]] = label
        counts[n] += 1
