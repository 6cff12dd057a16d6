"""Aligning a set's words by LingPy's progressive alignment (List 2012), in their own spelling."""

from collections.abc import Sequence
from functools import cache

from lingpy import Multiple, rc

from lingpy_em.cognate_table import Form
from lingpy_em.quiet import no_log
from lingpy_em.sound_classes import sound_classes
from lingpy_em.sounds import GAP, pronounce, tone_or_boundary


def align_forms(forms: Sequence[Form]) -> list[Form]:
    """Rows of one length. Without its gaps, each is its form."""
    spelt = [tuple(map(stand_in, form)) for form in forms]
    distinct = sorted(set(spelt))  # in an order of their own, which LingPy's result depends on
    rows: Sequence[Sequence[str]] = distinct
    if len(distinct) > 1:
        with no_log():
            alignment = Multiple([list(tokens) for tokens in distinct])
            alignment.prog_align()
        rows = alignment.alm_matrix
    aligned = dict(zip(distinct, rows, strict=True))
    return [with_gaps_of(aligned[tokens], form) for tokens, form in zip(spelt, forms, strict=True)]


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
