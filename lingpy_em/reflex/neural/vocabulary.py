"""Numbers for the segments of the training sets."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_classes import UNKNOWN as NO_CLASS
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.reflex.model import Reflexes

BLANK, START, END, UNKNOWN, FIRST_SEGMENT = range(5)


class Vocabulary:
    def __init__(self, segments: Iterable[str]) -> None:
        """:param segments: The most frequent first."""
        self.segments = list(segments)
        self._numbers: dict[tuple[int, str], int] = {}
        for number, segment in enumerate(self.segments, FIRST_SEGMENT):
            for likeness in _likenesses(segment):
                self._numbers.setdefault(likeness, number)

    @classmethod
    def of(cls, sets: Sequence[Reflexes]) -> "Vocabulary":
        uses = Counter(s for reflexes in sets for form in reflexes.values() for s in form)
        return cls(sorted(uses, key=lambda segment: (-uses[segment], segment)))

    def __len__(self) -> int:
        return FIRST_SEGMENT + len(self.segments)

    def encode(self, form: Form) -> list[int]:
        """START, the segments, END. One that was never seen is read as the most like it."""
        return [START, *map(self._number, form), END]

    def decode(self, symbols: Iterable[int]) -> Form:
        return tuple(self.segments[s - FIRST_SEGMENT] for s in symbols if s >= FIRST_SEGMENT)

    def _number(self, segment: str) -> int:
        return next((self._numbers[k] for k in _likenesses(segment) if k in self._numbers), UNKNOWN)


def _likenesses(segment: str) -> Iterable[tuple[int, str]]:
    """Ever wider senses in which another segment can be the same."""
    yield 0, segment
    for sound in pronounce((segment,)).sounds[:1]:
        names = enumerate([sound, *sound_classes(sound)], 1)
        yield from ((level, name) for level, name in names if name != NO_CLASS)
