"""A form: a word's segments, in the user's spelling."""

import unicodedata
from collections.abc import Iterable, Sequence

from lingpy_em.phonetics.sounds import without_signs

Form = tuple[str, ...]


class AlignedForm(Form):
    """A form that the linguist has aligned with others of its set."""

    #: For each segment.
    columns: Sequence[int]


def composed(segments: Iterable[str]) -> Form:
    """In NFC, so that segments that look the same are the same."""
    return tuple(unicodedata.normalize("NFC", segment) for segment in segments)


def spoken(segments: Iterable[str]) -> Form:
    """Of Lexibank's `source/sound`, the sound; and no asterisk."""
    return without_signs(segment.rstrip("/").rpartition("/")[2] for segment in segments)
