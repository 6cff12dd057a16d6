"""The alignments that format version 1 wrote. Where a file has others, its linguist made them.

That version kept no record of its alignments, so this repeats how it made them, and must never
change. No result comes from here.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from lingpy_em.align.pairwise import needleman_wunsch
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_classes import converter, sca_score, sound_classes
from lingpy_em.phonetics.sounds import GAP, pronounce, tone_or_boundary
from lingpy_em.support.on_demand import import_lingpy
from lingpy_em.support.quiet import no_log

#: LingPy aligned this many forms that differ in their classes. The others were fitted to those.
_CORE = 24
#: For a column that a word skips, if all others fill it; and for a sound in a column of its own.
_SKIPPED, _INSERTED = -1.0, -4.0
#: A column of the core, and a rank: from 0 for what is inserted before it, or `_ITSELF`.
_Place = tuple[int, int]
_ITSELF = 10**6


def version1_alignment(forms: Sequence[Form]) -> list[Form]:
    """Of one set."""
    spelt = [tuple(map(_stand_in, form)) for form in forms]
    classes = {x: tuple(map(converter("sca").__getitem__, x)) for x in sorted(set(spelt))}
    examples: dict[Form, Form] = {}
    for tokens, pattern in classes.items():
        examples.setdefault(pattern, tokens)
    core = patterns = list(examples)
    if len(patterns) > _CORE:
        by_length = sorted(patterns, key=len)
        core = [by_length[(2 * k + 1) * len(patterns) // (2 * _CORE)] for k in range(_CORE)]
    rows = core
    if len(core) > 1:
        with no_log():
            alignment = import_lingpy().Multiple([list(examples[pattern]) for pattern in core])
            alignment.prog_align()
        rows = list(map(_with_gaps_of, alignment.alm_matrix, core))
    places = {
        pattern: [(i, _ITSELF) for i, x in enumerate(row) if x != GAP]
        for pattern, row in zip(core, rows, strict=True)
    }
    places |= {pattern: _fitted(rows, pattern) for pattern in patterns if pattern not in places}
    order = sorted(set(chain.from_iterable(places.values())))
    cells = (
        dict(zip(places[classes[x]], f, strict=True)) for x, f in zip(spelt, forms, strict=True)
    )
    return [tuple(own.get(place, GAP) for place in order) for own in cells]


def _fitted(core: list[Form], pattern: Form) -> list[_Place]:
    """Align a pattern of sound classes with the profile of the core's columns."""
    width, length = len(core[0]), len(pattern)
    scores = np.full((width + 1, length + 1), _INSERTED)
    for row, above in zip(scores, zip(*core, strict=True), strict=False):
        filled = [x for x in above if x != GAP]
        row[:-1] = [sum(sca_score(x, y) for x in filled) / len(core) for y in pattern]
        row[-1] = _SKIPPED * len(filled) / len(core)
    order, path = np.arange(width + length, dtype=np.int32), np.empty((width + length, 2), np.int32)
    steps = needleman_wunsch(order[:width], order[:length], scores, np.empty(scores.shape), path)
    places, column, rank = [], 0, 0
    for x, y in path[:steps][::-1].tolist():
        if y < length:
            places.append((column, _ITSELF if x < width else rank))
        column, rank = (column + 1, 0) if x < width else (column, rank + 1)
    return places


def _with_gaps_of(row: Sequence[str], form: Form) -> Form:
    segments = iter(form)
    return tuple(GAP if token == GAP else next(segments) for token in row)


def _stand_in(segment: str) -> str:
    """A token of the segment's class that LingPy knows."""
    for sound in pronounce((segment,)).sounds[:1]:
        classes = sound_classes(sound)
        if all(classes.letter in converter(scheme) for scheme in ("sca", "art")):
            return classes.letter
        return "ə" if classes.dolgopolsky == "V" else "ʔ"
    sign = tone_or_boundary(segment)
    return "¹" if sign.isdecimal() else sign or "ʔ"
