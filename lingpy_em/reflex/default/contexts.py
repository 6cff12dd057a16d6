"""The contexts in which a source's segment is counted against the target's label."""

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.kernel import kernel
from lingpy_em.reflex.default.segments import (
    BOUNDARY,
    FIRST_SEGMENT,
    GAP,
    KIND,
    LETTER,
    MARKS,
    SCA,
    SELF,
    TONE,
    VOWEL,
    Numbers,
)
from lingpy_em.reflex.default.sites import AlignedSets
from lingpy_em.reflex.default.tally import mix

Keys = NDArray[np.int64]

#: The segments that a context can look at. FAR_END is the first of the morpheme (which governs
#: tones), or for that one itself the last. NEXT_VOWEL is in the next syllable, for umlaut.
HERE, BEFORE, AFTER, FAR_END, NEXT_VOWEL, SECOND_BEFORE = range(6)
#: In place of a segment: how many syllables go before and after, up to two.
SYLLABLES = 6
#: In place of a trait of the label: whether it is the same segment, a gap, or something else.
RELATION = -1

_KINDS = [(BEFORE, KIND), (AFTER, KIND)]
# What is looked at, and which trait of the label is counted.
_NARROW = {
    "alone": [],
    "kinds_around": _KINDS,
    "before": [(BEFORE, SELF)],
    "after": [(AFTER, SELF)],
    "both_sides": [(BEFORE, SELF), (AFTER, SELF)],
    "class_before": [(BEFORE, SCA)],
    "class_after": [(AFTER, SCA)],
    "far_end_class": [(FAR_END, SCA)],
    "far_end": [(FAR_END, SELF)],
    "next_vowel": [(NEXT_VOWEL, SCA)],
    "syllables": [(SYLLABLES, SELF), (AFTER, KIND)],
    "two_before": [(BEFORE, SELF), (SECOND_BEFORE, SELF)],
}
_CONTEXTS = {name: ([(HERE, SELF), *more], SELF) for name, more in _NARROW.items()} | {
    "by_class": ([(HERE, SCA), *_KINDS], SELF),
    "by_kind": ([(HERE, KIND), (BEFORE, SELF), (AFTER, KIND)], SELF),
    "letter": ([(HERE, LETTER)], LETTER),
    "marks": ([(HERE, MARKS), (HERE, KIND), *_KINDS], MARKS),
    "class": ([(HERE, SCA)], SCA),
    "relation_by_class": ([(HERE, SCA), *_KINDS], RELATION),
    "relation_by_kind": ([(HERE, KIND), *_KINDS, (SYLLABLES, SELF)], RELATION),
}
CONTEXT_NAMES = tuple(_CONTEXTS)
CONTEXTS, NARROW = len(_CONTEXTS), len(_NARROW)
#: The contexts of the segment alone, and of both its neighbours.
ALONE, BOTH_SIDES = map(CONTEXT_NAMES.index, ("alone", "both_sides"))
#: The first contexts are also counted for all sources together.
POOLED = 5
ALL_SOURCES = -1

LOOKS = np.array(
    [looks + [(-1, -1)] * (4 - len(looks)) for looks, _ in _CONTEXTS.values()], np.int32
)
COUNTED = np.array([trait for _, trait in _CONTEXTS.values()], np.int32)


@kernel
def context_keys(aligned: AlignedSets, traits: Numbers) -> Keys:
    """For each cell, a key for each context."""
    cells, word_start = aligned.segments, aligned.word_start
    keys = np.empty((len(cells), CONTEXTS), np.int64)
    seen = np.empty(SYLLABLES + 1, np.int32)
    for word in range(len(word_start) - 1):
        row = cells[word_start[word] : word_start[word + 1]]
        for j in range(len(row)):
            _look_around(row, j, traits, seen)
            for context in range(CONTEXTS):
                key = mix(0, context)
                for k in range(LOOKS.shape[1]):
                    where, trait = LOOKS[context, k, 0], LOOKS[context, k, 1]
                    if where >= 0:
                        key = mix(
                            key, seen[where] if where == SYLLABLES else traits[seen[where], trait]
                        )
                keys[word_start[word] + j, context] = key
    return keys


@kernel
def _look_around(row: Numbers, j: int, traits: Numbers, seen: Numbers) -> None:
    seen[:] = GAP
    seen[HERE] = row[j]
    first = last = j
    earlier = later = 0
    within = True
    for i in range(j - 1, -1, -1):
        kind = traits[row[i], KIND]
        if kind != GAP:
            if seen[SECOND_BEFORE] == GAP:
                seen[SECOND_BEFORE if seen[BEFORE] != GAP else BEFORE] = row[i]
            within = within and kind >= FIRST_SEGMENT and kind != TONE and kind != BOUNDARY
            first = i if within else first
            earlier += kind == VOWEL
    within = True
    for i in range(j + 1, len(row)):
        kind = traits[row[i], KIND]
        if kind != GAP:
            if seen[AFTER] == GAP:
                seen[AFTER] = row[i]
            elif kind == VOWEL and seen[NEXT_VOWEL] == GAP:
                seen[NEXT_VOWEL] = row[i]
            within = within and kind >= FIRST_SEGMENT and kind != BOUNDARY
            last = i if within else last
            within = within and kind != TONE
            later += kind == VOWEL
    seen[FAR_END] = row[last if first == j else first]
    seen[SYLLABLES] = 3 * min(earlier, 2) + min(later, 2)


@kernel
def counted_trait(context: int, label: int, segment: int, traits: Numbers) -> int:
    if COUNTED[context] != RELATION:
        return traits[label, COUNTED[context]]
    if label == GAP:
        return 1
    if label == segment:
        return 0
    return 2 + (traits[label, KIND] == traits[segment, KIND])
