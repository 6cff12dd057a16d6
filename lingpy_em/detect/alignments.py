"""Aligning a set's words by LingPy's progressive alignment (List 2012), in their own spelling."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from lingpy import Multiple, rc

from lingpy_em.alignment import needleman_wunsch
from lingpy_em.cognate_table import Form
from lingpy_em.quiet import no_log
from lingpy_em.sound_classes import sound_classes
from lingpy_em.sounds import GAP, pronounce, tone_or_boundary

#: LingPy's time grows with the cube of a set's forms, so it gets only this many that differ in
#: their sound classes. The others are then fitted to its columns.
CORE = 24
#: On the scale of SCA's scores: for a column that a word skips, if all others fill it; and for a
#: sound that needs a column of its own. Chosen to agree with LingPy on the training lists.
SKIPPED, INSERTED = -1.0, -4.0


def align_forms(forms: Sequence[Form]) -> list[Form]:
    """Rows of one length. Without its gaps, each is its form."""
    converter = rc("sca").converter
    spelt = [tuple(map(stand_in, form)) for form in forms]
    classes = {tokens: tuple(map(converter.__getitem__, tokens)) for tokens in sorted(set(spelt))}
    # In an order of their own, which LingPy's result depends on.
    examples: dict[Form, Form] = {}
    for tokens, pattern in classes.items():
        examples.setdefault(pattern, tokens)
    core = patterns = list(examples)
    if len(patterns) > CORE:
        by_length = sorted(patterns, key=len)
        core = [by_length[(2 * k + 1) * len(patterns) // (2 * CORE)] for k in range(CORE)]
    rows = dict(zip(core, map(with_gaps_of, _progressive(core, examples), core), strict=True))
    if len(core) < len(patterns):
        rows = _with_others(rows, patterns)
    return [with_gaps_of(rows[classes[t]], form) for t, form in zip(spelt, forms, strict=True)]


def _progressive(patterns: list[Form], examples: dict[Form, Form]) -> Sequence[Sequence[str]]:
    if len(patterns) == 1:
        return patterns
    with no_log():
        alignment = Multiple([list(examples[pattern]) for pattern in patterns])
        alignment.prog_align()
    return alignment.alm_matrix


def _with_others(core: dict[Form, Form], patterns: list[Form]) -> dict[Form, Form]:
    """Align each other pattern with the profile of the core's columns."""
    scorer, columns = rc("sca").scorer, list(zip(*core.values(), strict=True))
    symbols = {x: i for i, x in enumerate(sorted(set(chain.from_iterable(patterns))))}
    scores = np.full((len(columns) + 1, len(symbols) + 1), INSERTED)
    for row, sounds_above in zip(scores, columns, strict=False):
        filled = [x for x in sounds_above if x != GAP]
        row[:-1] = [sum(scorer[x, y] for x in filled) / len(core) for y in symbols]
        row[-1] = SKIPPED * len(filled) / len(core)

    # A place is a column of the core, and a rank: the last for itself, from 0 for what precedes it.
    last = max(map(len, patterns))
    best, path = np.empty((len(scores), last + 1)), np.empty((len(scores) + last, 2), np.int32)
    places = {p: [(i, last) for i, x in enumerate(row) if x != GAP] for p, row in core.items()}
    for pattern in (pattern for pattern in patterns if pattern not in core):
        sounds = np.array([symbols[x] for x in pattern], np.int32)
        length = needleman_wunsch(
            np.arange(len(columns), dtype=np.int32), sounds, scores, best, path
        )
        places[pattern], column, rank = [], 0, 0
        for x, y in path[:length][::-1].tolist():
            if y < len(symbols):
                places[pattern].append((column, last if x < len(columns) else rank))
            column, rank = (column + 1, 0) if x < len(columns) else (column, rank + 1)
    order = sorted(set(chain.from_iterable(places.values())))
    cells = {pattern: dict(zip(own, pattern, strict=True)) for pattern, own in places.items()}
    return {
        pattern: tuple(own.get(place, GAP) for place in order) for pattern, own in cells.items()
    }


def with_gaps_of(row: Sequence[str], form: Form) -> Form:
    segments = iter(form)
    return tuple(GAP if token == GAP else next(segments) for token in row)


@cache
def stand_in(segment: str) -> str:
    """A token of the segment's class that LingPy knows. It misreads or refuses many real ones."""
    for sound in pronounce((segment,)).sounds[:1]:
        classes = sound_classes(sound)
        if all(classes.letter in rc(scheme).converter for scheme in ("sca", "art")):
            return classes.letter
        return "ə" if classes.dolgopolsky == "V" else "ʔ"
    sign = tone_or_boundary(segment)
    return "¹" if sign.isdecimal() else sign or "ʔ"
