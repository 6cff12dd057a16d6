"""Whether a guessed form has a shape that the recorded words avoid."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from lingpy_em.align.scores import BOUNDARY, SYLLABIC, TONE, VOWEL, kind_of, sound_of
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_classes import sound_classes

_EDGE = "#"


@cache
def _shape(segment: str) -> tuple[str, str]:
    """C, V, T or an edge; and for a consonant its letter, else the same again."""
    kind = kind_of(sound := sound_of(segment))
    shape = {VOWEL: "V", SYLLABIC: "V", TONE: "T"}.get(kind, "C") if kind < BOUNDARY else _EDGE
    return shape, sound_classes(sound).letter if shape == "C" else shape


def _runs(form: Form, length: int, level: int) -> Iterator[tuple]:
    units = [_EDGE, *(_shape(segment)[level] for segment in form), _EDGE]
    return zip(*(units[k:] for k in range(length)), strict=False)


def _has_nucleus(form: Form) -> bool:
    return any(_shape(segment)[0] == "V" for segment in form)


class Phonotactics:
    def __init__(self, forms: Iterable[Form]) -> None:
        words = set(forms)
        self._shapes, self._letters = (
            Counter(
                run for form in words for n in range(1, most + 1) for run in _runs(form, n, level)
            )
            for level, most in enumerate((3, 2))
        )
        self._total = sum(len(form) + 2 for form in words)
        self._without_nucleus = (sum(not _has_nucleus(x) for x in words) + 0.1) / (len(words) + 0.1)

    def fit(self, form: Form) -> float:
        """1 for a usual shape. A run that no word has, though chance would give n, costs 1 + n."""
        fit = 1.0 if _has_nucleus(form) else min(10 * self._without_nucleus, 1)
        shapes, letters = self._shapes, self._letters
        for run in _runs(form, 3, 0):
            if not shapes[run]:
                fit /= 1 + shapes[run[:2]] * shapes[run[1:]] / max(shapes[run[1:2]], 1)
        for shape, spelt in zip(_runs(form, 2, 0), _runs(form, 2, 1), strict=True):
            counts, run = (letters, spelt) if shapes[shape] else (shapes, shape)
            if not counts[run]:
                fit /= 1 + counts[run[:1]] * counts[run[1:]] / max(self._total, 1)
        return fit
