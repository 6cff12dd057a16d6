"""Whether a guessed form has a shape that the recorded words avoid."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise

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


def _units(form: Form) -> tuple[Form, Form]:
    """Give the form's shapes and its letters, each between two edges."""
    shapes, letters = zip((_EDGE, _EDGE), *map(_shape, form), (_EDGE, _EDGE), strict=True)
    return shapes, letters


def _runs(units: Sequence[str], length: int) -> Iterator[Form]:
    return zip(*(units[k:] for k in range(length)), strict=False)


def _count_runs(words: Iterable[Form], longest: int) -> Counter[Form]:
    # Nobody asks for a run with the empty unit that stands between two words.
    units = [unit for word in words for unit in (*word, "")]
    return Counter(chain.from_iterable(_runs(units, n) for n in range(1, longest + 1)))


class Phonotactics:
    def __init__(self, forms: Iterable[Form]) -> None:
        words = list(map(_units, set(forms)))
        self._shapes = _count_runs((shapes for shapes, _ in words), 3)
        self._letters = _count_runs((letters for _, letters in words), 2)
        self._total = sum(len(shapes) for shapes, _ in words)
        without_nucleus = sum("V" not in shapes for shapes, _ in words)
        self._without_nucleus = (without_nucleus + 0.1) / (len(words) + 0.1)

    def fit(self, form: Form) -> float:
        """1 for a usual form. A run that no word has, though chance would give n, costs 1 + n."""
        fit, (shapes, letters) = self.fit_of_shape(form), _units(form)
        for shape, spelt in zip(pairwise(shapes), pairwise(letters), strict=True):
            if self._shapes[shape]:
                fit /= self._cost_of_pair(self._letters, spelt)
        return fit

    def fit_of_shape(self, form: Form) -> float:
        """As `fit`, but all consonants are alike."""
        (own, _), shapes = _units(form), self._shapes
        fit = 1.0 if "V" in own else min(10 * self._without_nucleus, 1)
        for run in _runs(own, 3):
            if not shapes[run]:
                fit /= 1 + shapes[run[:2]] * shapes[run[1:]] / max(shapes[run[1:2]], 1)
        for pair in pairwise(own):
            fit /= self._cost_of_pair(shapes, pair)
        return fit

    def _cost_of_pair(self, counts: Counter[Form], pair: Form) -> float:
        if counts[pair]:
            return 1
        return 1 + counts[pair[:1]] * counts[pair[1:]] / max(self._total, 1)
