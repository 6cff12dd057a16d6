"""Rows of alignments: a form with gaps, and perhaps EDICTOR's brackets for the unalignable."""

from collections.abc import Iterable, Sequence

from lingpy_em.data.analysis import Membership
from lingpy_em.data.word import Span, Word
from lingpy_em.phonetics.form import BRACKETS, Form, composed
from lingpy_em.phonetics.sounds import GAP

_FILLERS = (GAP, *BRACKETS)
#: What a spreadsheet makes of a gap that is typed between spaces.
_DASHES = ("–", "—", "−")
#: In a pattern, for a segment.
SEGMENT = "x"


def gapless(row: Iterable[str]) -> Form:
    return composed(segment for segment in row if segment not in _FILLERS)


def pattern_of(row: Sequence[str], form: Form) -> str | None:
    """Where the row has segments and gaps, such as `xx-x`; None if it is not of this form."""
    if GAP not in form and tuple(cell for cell in row if cell != GAP) == form:  # as nearly always
        return "".join([GAP if cell == GAP else SEGMENT for cell in row])
    pattern, waiting = "", list(reversed(composed(form)))
    for cell in composed(row):
        if waiting and cell == waiting[-1]:
            pattern += SEGMENT
            waiting.pop()
        elif cell in _FILLERS or cell in _DASHES:
            pattern += GAP if cell in _DASHES else cell
        else:
            return None
    return None if waiting else pattern


def with_pattern(pattern: str, form: Form) -> Form | None:
    """None if the pattern is for a form of another length."""
    if not pattern or pattern.count(SEGMENT) != len(form):
        return None
    segments = iter(form)
    return tuple(next(segments) if sign == SEGMENT else sign for sign in pattern)


def whole_alignment(word: Word, memberships: Iterable[Membership]) -> Form:
    """The alignments of the stretches, with the word's other segments between them.

    A stretch that skips segments has no place in such a row.
    """
    segments: list[str] = []
    done = 0
    for m in memberships:
        if m.alignment is not None and m.span[0] >= done and not m.span[2:]:
            segments += [*word.segments[done : m.span[0]], *m.alignment]
            done = m.span[1]
    return (*segments, *word.segments[done:])


def cut_alignment(
    row: Sequence[str], word: Word, spans: Sequence[Span], widths: Sequence[int] = ()
) -> list[Form | None] | None:
    """The reverse of `whole_alignment`; None if the row is not of this word.

    :param widths: Those of the stretches' earlier alignments. Where no boundary stands between two
        morphemes, they decide which of the two a gap belongs to.
    """
    if (pattern := pattern_of(row, word.segments)) is None:
        return None
    # For each segment its column, and then the end of the row.
    columns = [i for i, sign in enumerate(pattern) if sign == SEGMENT] + [len(pattern)]
    pieces: list[Form | None] = []
    done = 0
    for k, (start, stop, *skipped) in enumerate(spans):
        if skipped:
            pieces.append(None)
            continue
        first, end = max(done, columns[start - 1] + 1 if start else 0), columns[stop]
        if spans[k + 1 :] and spans[k + 1][0] == stop:
            end = min(end, max(columns[stop - 1] + 1, first + sum(widths[k : k + 1])))
        pieces.append(with_pattern(pattern[first:end], word.stretch((start, stop))))
        done = end
    return pieces
