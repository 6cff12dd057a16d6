"""A word of a list, and the morphemes that it is cut into."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import morpheme_spans, pronounce

WordId = int | str
#: Where a stretch of a word's segments starts and stops.
Span = tuple[int, int]


class Word(NamedTuple):
    """One word of a wordlist.

    Attributes
    ----------
    id : int or str
        Its id in the source. A morpheme has an id like "12:2", for the second morpheme of word 12.
    language : str
        The name of its language.
    concept : str
        The name of its concept.
    segments : tuple of str
        Its segments, in your own spelling.
    """

    id: WordId
    language: str
    concept: str
    segments: tuple[str, ...]

    @property
    def sounds(self) -> tuple[str, ...]:
        """The sounds that the models compare, without tones and boundaries."""
        return pronounce(self.segments).sounds

    @property
    def spelling(self) -> str:
        """The segments joined into one text."""
        return "".join(segment.rpartition("/")[2] for segment in self.segments)

    @property
    def usable(self) -> bool:
        """Whether there is anything to compare. Other words stay unjudged."""
        return bool(self.language and self.concept and self.sounds)

    @property
    def is_prediction(self) -> bool:
        """Whether it is marked as one, and so must never count as a record."""
        return self.usable and self.segments[0].startswith("?")

    @property
    def sort_key(self) -> tuple[str, str, Form]:
        """For an order that is not the file's."""
        return self.language, self.concept, self.segments

    @property
    def span(self) -> Span:
        return _whole(len(self.segments))

    def stretch(self, span: Span) -> Form:
        return self.segments[span[0] : span[1]]


class ExcludedWord(Word):
    """One of a language that the user wants left unjudged."""

    @property
    def usable(self) -> bool:
        return False


@cache
def _whole(length: int) -> Span:
    """One object for all words of a length, since each of their memberships holds it."""
    return 0, length


def overlap(a: Span, b: Span) -> bool:
    return a == b or (a[0] < b[1] and b[0] < a[1])


def morphemes(words: Sequence[Word]) -> list[list[Span]]:
    """They end at boundaries; in a list that marks none, at tones. Every word has one at least."""
    marked = any(
        len(morpheme_spans(word.segments, at_tones=False)) > 1 for word in words if word.usable
    )
    return [morpheme_spans(word.segments, at_tones=not marked) or [word.span] for word in words]


def so_many_morphemes(word: Word, count: int) -> list[Span] | None:
    """They end at boundaries, and at tones too if only that gives this number."""
    cuts = (morpheme_spans(word.segments, at_tones) or [word.span] for at_tones in (False, True))
    return next((spans for spans in cuts if len(spans) == count), None)
