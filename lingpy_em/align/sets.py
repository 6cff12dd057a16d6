"""Aligning a set's words by LingPy's progressive alignment (List 2012), in their own spelling."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from lingpy import Multiple, rc

from lingpy_em.align.pairwise import needleman_wunsch
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.gapped import BRACKETS
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.phonetics.sounds import GAP, pronounce, tone_or_boundary
from lingpy_em.support.quiet import no_log
from lingpy_em.support.workers import Workers

#: LingPy's time grows with the cube of a set's forms, so it gets only this many that differ in
#: their sound classes. The others are then fitted to its columns.
CORE = 24
#: On the scale of SCA's scores: for a column that a word skips, if all others fill it; and for a
#: sound that needs a column of its own. Chosen to agree with LingPy on the training lists.
SKIPPED, INSERTED = -1.0, -4.0

#: A column of the core, and a rank: from 0 for what is inserted before it, or `_ITSELF`.
_Place = tuple[int, int]
_ITSELF = 10**6


def aligned(analysis: Analysis, workers: Workers) -> Analysis:
    """With an alignment for every membership. The linguist's own keep their columns."""
    placed, sets = analysis.by_place(), list(analysis.places().values())
    words = analysis.words
    # A word that is not compared stays as it is, though the linguist may have put it in a set.
    sets = [[p for p in places if words[p[0]].usable] for places in sets]
    tasks = [
        [(words[p[0]].stretch(placed[p].span), placed[p].given_alignment) for p in places]
        for places in sets
    ]
    # LingPy holds the interpreter's lock, so more threads would gain nothing.
    found = workers.serial().map(align_set, tasks, "Aligning")
    rows = dict(zip(chain.from_iterable(sets), chain.from_iterable(found), strict=True))
    return analysis.revised(
        lambda row, m: m._replace(
            alignment=rows.get((row, m.span[0])) or m.alignment or words[row].stretch(m.span)
        )
    )


def align_set(members: Sequence[tuple[Form, Form | None]]) -> list[Form]:
    """:param members: Each form, with the linguist's row for it if they gave one.

    Their rows of one length are a block, which can only gain gaps in all of its rows at once.
    """
    blocks = defaultdict(list)
    for _, row in members:
        if row:
            blocks[len(row)].append(row)
    if not blocks:
        return align_forms([form for form, _ in members]) if members else []
    core, *others = sorted(blocks.values(), key=lambda rows: (-len(rows), -len(rows[0])))
    # Each other block, and each other word, is fitted to the core's columns as one pattern.
    patterns = {len(rows[0]): _consensus(rows) for rows in others}
    fitted = [
        None if row and len(row) == len(core[0]) else patterns[len(row)] if row else _classes(form)
        for form, row in members
    ]
    profile = [
        tuple(GAP if x in (GAP, *BRACKETS) else _classes((x,))[0] for x in row) for row in core
    ]
    places = _fitted(profile, sorted(set(filter(None, fitted))))
    kept = [(i, _ITSELF) for i in range(len(core[0]))]
    order = sorted({*kept, *chain.from_iterable(places.values())})
    brackets = {place: x for place, x in zip(kept, min(core), strict=True) if x in BRACKETS}
    found = []
    for (form, row), pattern in zip(members, fitted, strict=True):
        cells = brackets | dict(zip(places[pattern] if pattern else kept, row or form, strict=True))
        found.append(tuple(cells.get(place, GAP) for place in order))
    return found


def _classes(form: Form) -> Form:
    return tuple(rc("sca").converter[stand_in(segment)] for segment in form)


def _consensus(rows: list[Form]) -> Form:
    """The commonest class in each column."""
    columns = ([x for x in column if x != GAP] or ["ʔ"] for column in zip(*rows, strict=True))
    return tuple(
        Counter(sorted(_classes(tuple(column)))).most_common(1)[0][0] for column in columns
    )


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
    places = {p: [(i, _ITSELF) for i, x in enumerate(row) if x != GAP] for p, row in core.items()}
    places |= _fitted(list(core.values()), [p for p in patterns if p not in core])
    order = sorted(set(chain.from_iterable(places.values())))
    cells = {pattern: dict(zip(own, pattern, strict=True)) for pattern, own in places.items()}
    return {
        pattern: tuple(own.get(place, GAP) for place in order) for pattern, own in cells.items()
    }


def _fitted(core: list[Form], patterns: list[Form]) -> dict[Form, list[_Place]]:
    """Align each pattern of sound classes with the profile of the core's columns."""
    scorer, columns = rc("sca").scorer, list(zip(*core, strict=True))
    symbols = {x: i for i, x in enumerate(sorted(set(chain.from_iterable(patterns))))}
    scores = np.full((len(columns) + 1, len(symbols) + 1), INSERTED)
    for row, sounds_above in zip(scores, columns, strict=False):
        filled = [x for x in sounds_above if x != GAP]
        row[:-1] = [sum(scorer[x, y] for x in filled) / len(core) for y in symbols]
        row[-1] = SKIPPED * len(filled) / len(core)
        if not filled:  # it holds the linguist's brackets
            row[:-1] = 10 * INSERTED

    longest = max(map(len, patterns), default=0)
    best, path = (
        np.empty((len(scores), longest + 1)),
        np.empty((len(scores) + longest, 2), np.int32),
    )
    places: dict[Form, list[_Place]] = {}
    for pattern in patterns:
        sounds = np.array([symbols[x] for x in pattern], np.int32)
        length = needleman_wunsch(
            np.arange(len(columns), dtype=np.int32), sounds, scores, best, path
        )
        places[pattern], column, rank = [], 0, 0
        for x, y in path[:length][::-1].tolist():
            if y < len(symbols):
                places[pattern].append((column, _ITSELF if x < len(columns) else rank))
            column, rank = (column + 1, 0) if x < len(columns) else (column, rank + 1)
    return places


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
