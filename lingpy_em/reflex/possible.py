"""Whether a predicted form could be a word of its language."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

from lingpy_em.align.phonotactics import Phonotactics
from lingpy_em.align.scores import CONSONANT, SYLLABIC, TONE, VOWEL, kind_of, sound_of
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import morpheme_spans

# These were set by hand.
#: A form is impossible if chance would have given its shape to about 20 words, and none has it.
_FIT = 0.05
#: Shapes that come from joining the columns of different words. Each is possible only if over this
#: share of the language's words has it, since the first two are slips in records too.
_ODDITIES = {"lone tone": 0.1, "two stresses": 0.1, "doubled consonant": 0, "heavy onset": 0}
#: With fewer words, a language may lack a shape by chance.
_ENOUGH = 50


class PossibleForms:
    def __init__(self, words: Iterable[Form]) -> None:
        forms = set(words)
        self._shapes = Phonotactics(forms)
        seen = Counter(oddity for form in forms for oddity in _oddities(form))
        self._barred = {
            oddity
            for oddity, share in _ODDITIES.items()
            if seen[oddity] <= share * len(forms) and (share or len(forms) >= _ENOUGH)
        }

    def __contains__(self, form: Form) -> bool:
        return self._barred.isdisjoint(_oddities(form)) and self._shapes.fit(form) >= _FIT


@lru_cache(maxsize=2**14)
def _oddities(form: Form) -> list[str]:
    morphemes = [form[start:stop] for start, stop in morpheme_spans(form, at_tones=True)]
    found = (
        any(_kind(x[-1]) == TONE and not any(map(_bears_tone, x)) for x in morphemes),
        any("".join(x).count("ˈ") > 1 for x in morphemes),
        any(a == b and _kind(a) < SYLLABIC for a, b in pairwise(form)),
        len(form) > 1 and all(_kind(x) == CONSONANT and not _bears_tone(x) for x in form[:2]),
    )
    return [oddity for oddity, has in zip(_ODDITIES, found, strict=True) if has]


def _kind(segment: str) -> int:
    return kind_of(sound_of(segment))


@cache
def _bears_tone(segment: str) -> bool:
    """A vowel, or a sonorant, whose syllabicity many lists leave unmarked."""
    kind, is_sonorant = _kind(segment), (features(sound_of(segment)) or {}).get("son", 0) > 0
    return kind in (SYLLABIC, VOWEL) or (kind == CONSONANT and is_sonorant)
