"""A form: a word's segments, in the user's spelling."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from lingpy_em.phonetics.sounds import said, without_signs

Form = tuple[str, ...]
#: In an alignment, EDICTOR's marks around columns that are not to be compared.
BRACKETS = ("(", ")")


class AlignedForm(Form):
    """A form that the linguist has aligned with others of its set."""

    #: For each segment.
    columns: Sequence[int]
    #: Of their alignment.
    width: int

    @classmethod
    def of(cls, by_column: Mapping[int, str], width: int) -> "AlignedForm":
        form = cls(by_column.values())
        form.columns, form.width = list(by_column), width
        return form


def composed(segments: Iterable[str]) -> Form:
    """In NFC, so that segments that look the same are the same."""
    return tuple(unicodedata.normalize("NFC", segment) for segment in segments)


def spoken(segments: Iterable[str]) -> Form:
    """Of Lexibank's `source/sound`, the sound; and no asterisk."""
    return tuple(filter(None, map(_spoken, segments)))


@cache
def _spoken(segment: str) -> str:
    return "".join(without_signs([said(segment)]))
