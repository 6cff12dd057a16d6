"""A word of a list, and the morphemes that it is cut into."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import morpheme_spans, pronounce, said

WordId = int | str
#: Where a stretch of a word's segments starts and stops; and then the places within it of any
#: segments that it skips, as a root skips an infix.
Span = tuple[int, ...]
#: A list marks its morphemes if it has a `+` in this many words for each word that tones would cut.
_MARKING = 0.1
#: In a wordlist, a word's concept is in at least this share of the other languages, on average.
_IN_COMMON = 0.3
#: Or else it has many gaps, but at most this share of its words have a concept of their own.
_ALONE = 0.25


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
        return "".join(map(said, self.segments))

    @property
    def usable(self) -> bool:
        """Whether there is anything to compare. Other words stay unjudged."""
        return bool(self.language and self.concept and pronounce(self.segments).sounds)

    @property
    def is_prediction(self) -> bool:
        """Whether it is marked as one, and so must never count as a record.

        Among other segments, `?h` is EDICTOR's doubtful sound.
        """
        first = self.segments[0] if self.segments else ""
        if not first.startswith("?") or "/" in first or not self.usable:
            return False
        return first == "?" or len(self.segments) == 1

    @property
    def sort_key(self) -> tuple[str, str, Form]:
        """For an order that is not the file's."""
        return self.language, self.concept, self.segments

    @property
    def span(self) -> Span:
        return _whole(len(self.segments))

    def stretch(self, span: Span) -> Form:
        if span[2:]:
            return tuple(self.segments[i] for i in places_in(span))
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


def places_in(span: Span) -> list[int]:
    return [i for i in range(span[0], span[1]) if i not in span[2:]]


def span_over(places: Collection[int]) -> Span:
    start, stop = min(places), max(places) + 1
    return start, stop, *(i for i in range(start, stop) if i not in places)


def overlap(a: Span, b: Span) -> bool:
    if a == b:
        return True
    if a[2:] or b[2:]:
        return not set(places_in(a)).isdisjoint(places_in(b))
    return a[0] < b[1] and b[0] < a[1]


class Boundaries(NamedTuple):
    """How many of a list's words could be cut in each way."""

    #: At any boundary; and at one of morphemes, not merely at a space between words.
    any: int
    marked: int
    #: At a tone that no boundary follows.
    tones: int

    @classmethod
    def of(cls, words: Iterable[Word]) -> "Boundaries":
        found = [0, 0, 0]
        for segments in (word.segments for word in words if word.usable):
            spans = morpheme_spans(segments, at_tones=False)
            found[0] += len(spans) > 1
            found[1] += any(segments[stop] != "_" for _, stop in spans[:-1])
            found[2] += len(morpheme_spans(segments, at_tones=True)) > len(spans)
        return cls(*found)

    @property
    def at_tones(self) -> bool:
        """Whether a tone ends a morpheme. It does not where the linguist has marked them."""
        return self.marked < _MARKING * self.tones

    def notes(self, guessed: int) -> list[str]:
        """For work with morphemes, where they are not simply the marked ones.

        :param guessed: The number of words that we have cut.
        """
        if guessed:
            ours = f"We guessed the morphemes of {guessed:,} of the words without a boundary (+)"
            return [*self._on_tones(), ours]
        if not (self.any or self.tones):
            return ["No word has a boundary (+) or an inner tone, so each word is one morpheme"]
        return self._on_tones()

    def _on_tones(self) -> list[str]:
        if self.at_tones:
            return ["Morphemes end at each tone, since hardly any word has a boundary (+)"]
        marked = f"{self.marked:,} of the words have a boundary (+)"
        return [f"Morphemes do not end at tones, since {marked}"] * bool(self.tones)


def has_concepts(words: Iterable[Word]) -> bool:
    """Tell a wordlist from dictionaries: whether the languages have their glosses in common."""
    return share_concepts({(word.language, word.concept) for word in words if word.usable})


def share_concepts(
    cells: Set[tuple[str, str]], least: float = _IN_COMMON, alone: float = _ALONE
) -> bool:
    """:param cells: Each is a language, and a concept for which it has a word."""
    others = len({language for language, _ in cells}) - 1
    sizes = list(Counter(concept for _, concept in cells).values())
    shared = sum(n * (n - 1) for n in sizes)
    return shared >= least * others * len(cells) or sizes.count(1) <= alone * len(cells)


def without_partners(words: Iterable[Word]) -> int:
    """Count those whose concept no other language has, if they are most. Otherwise give 0."""
    cells = Counter((word.language, word.concept) for word in words if word.usable)
    languages = Counter(concept for _, concept in cells)
    alone = sum(n for (_, concept), n in cells.items() if languages[concept] == 1)
    return alone if 2 * alone > cells.total() else 0


def morphemes(words: Sequence[Word]) -> list[list[Span]]:
    """Every word has one at least."""
    at_tones = Boundaries.of(words).at_tones
    return [morpheme_spans(word.segments, at_tones) or [word.span] for word in words]


def spans_between(word: Word, cuts: Sequence[int]) -> list[Span]:
    """:param cuts: The segments that start a later morpheme, with no boundary before them."""
    return list(pairwise((0, *cuts, len(word.segments))))


def so_many_morphemes(word: Word, count: int) -> list[Span] | None:
    """They end at boundaries, and at tones too if only that gives this number."""
    cuts = (morpheme_spans(word.segments, at_tones) or [word.span] for at_tones in (False, True))
    return next((spans for spans in cuts if len(spans) == count), None)
