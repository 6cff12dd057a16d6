"""A rough test of cognacy, by which a reading is checked before any model is fitted.

Two words are *alike* if they begin with two consonants of the same classes (Turchin, Peiros &
Gell-Mann 2010).
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache

from lingpy_em.data.word import Word
from lingpy_em.formats.columns.kinds import CLEARLY, FEWEST
from lingpy_em.formats.tables.cells import is_blank, most
from lingpy_em.phonetics.sound_classes import sound_classes

#: Unrelated words are alike in about one pair of fifty. This share is far beyond chance.
RELATED = 0.2
#: With fewer pairs, a few cognates decide.
_FEWEST_PAIRS = 25


@cache
def _consonant_class(sound: str) -> str:
    return sound_classes(sound).dolgopolsky.strip("V")


def opening(sounds: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(_consonant_class, sounds)))[:2]


def has_vowel(sounds: Sequence[str]) -> bool:
    return any(sound_classes(sound).dolgopolsky == "V" for sound in sounds)


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(n * (n - 1) // 2 for n in Counter(keys).values())


def likeness(words: Sequence[Word], of: str) -> float:
    """Among the words of one "language" or one "concept": the share of pairs that are alike."""
    keys = [(getattr(word, of), opening(word.sounds)) for word in words]
    pairs = _pairs(name for name, _ in keys)
    return _pairs(key for key in keys if key[1][1:]) / pairs if pairs > _FEWEST_PAIRS else 0


def resemble(
    words: Iterable[tuple[str, Sequence[str]]], others: Iterable[Word], share: float
) -> bool:
    """Whether this share of the words, each with its concept, is like another word for it."""
    known = {(word.concept, opening(word.sounds)) for word in others}
    keys = [(concept, opening(sounds)) for concept, sounds in words]
    return most(keys, lambda key: key[1][1:] and key in known, share)


def follow_likeness(words: Sequence[Word], cells: Sequence[str]) -> bool:
    """Whether the words that are alike mostly have one text, and the others mostly do not."""
    rows = [(w, x) for w, x in zip(words, cells, strict=True) if w.usable and not is_blank(x)]
    by_language = defaultdict(set)
    for word, text in rows:
        by_language[word.language].add(text)
    if all(len(texts) == 1 for texts in by_language.values()):  # subgroups are so too
        return False
    keys = [(word.concept, opening(word.sounds), text) for word, text in rows]
    every, same = _pairs(x[0] for x in keys), _pairs((x[0], x[2]) for x in keys)
    alike, both = _pairs(x[:2] for x in keys), _pairs(keys)
    return alike >= FEWEST and both > CLEARLY * alike and same - both < CLEARLY * (every - alike)
