"""Changes that the branches of a simulated family make independently (Sapir 1921).

Most languages of a real family have worn down their words alike, and are written more narrowly than
any proto-language is. So a majority is often wrong. The table is model-labelled.
"""

import random
from collections.abc import Mapping, Sequence

from lingpy_em.align.correspondences import LOSS
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import outcomes
from testbed.sound_change import (
    FUSIONS,
    Change,
    Context,
    Shift,
    Tendency,
    Words,
    between,
    cluster_change,
    dotted_sounds,
    is_in,
    random_change,
    shifting,
)

#: The shares of the tendencies that are any change; and a fusion or a breaking.
_UNLISTED, _CLUSTERS = 0.22, 0.06


def _vowels(sounds: Sequence[str]) -> list[str]:
    return [x for x in sounds if is_in("V", x)]


def _next_vowel(name: str, is_so: bool = True) -> Context:
    return lambda word, i: any(is_in(name, x) == is_so for x in _vowels(word[i + 1 :])[:1])


def _syllable(earlier: range, later: range) -> Context:
    """Give the places that have so many vowels before them, and after them."""
    return lambda w, i: len(_vowels(w[:i])) in earlier and len(_vowels(w[i + 1 :])) in later


def _before_nasal_vowel(word: Sequence[str], i: int) -> bool:
    return any(is_in("nasal", x) for x in _vowels(word[i + 1 : i + 2]))


_NONE, _ONE, _ANY, _SOME, _SEVERAL = range(1), range(1, 2), range(99), range(1, 99), range(2, 99)
_FIRST, _LATER, _LAST = _syllable(_NONE, _ANY), _syllable(_SOME, _ANY), _syllable(_SOME, _NONE)
_ONLY, _SECOND, _PRETONIC = (
    _syllable(_NONE, _NONE),
    _syllable(_ONE, _SOME),
    _syllable(_NONE, _SEVERAL),
)
_ANYWHERE, _INITIAL, _MEDIAL = between(None, None), between("#", None), between("V", "V")
_FINAL, _CLOSING, _AFTER_LAST = between(None, "#"), between(None, "C"), between("C", "#")
_AFTER_VOWEL, _OPENING = between("V", None), between("#", "C")
_V = "a e i o u"
#: The chances that a usual branch has a tendency.
_CHANCES = 0.1, 0.25, 0.5

#: Each has its sounds; their outcomes, or one for all; and the places where it may hold.
_TABLE: list[tuple[str, str, list[Context]]] = [
    # Narrow transcription
    ("i u", "ɪ ʊ", [_ANYWHERE, _CLOSING]),
    ("e o", "ɛ ɔ", [_ANYWHERE, _CLOSING]),
    ("a", "ɑ", [_ANYWHERE]),
    ("a", "ɐ", [_ANYWHERE, _FINAL]),
    ("t d", "t̪ d̪", [_ANYWHERE]),
    ("p t k", "pʰ tʰ kʰ", [_INITIAL, between(None, "V")]),
    ("r", "ɾ", [_ANYWHERE, _MEDIAL]),
    # Umlaut and harmony
    ("a o u", "e ø y", [_next_vowel("front")]),
    ("a", "æ", [_next_vowel("front"), _next_vowel("high")]),
    ("a", "e", [_next_vowel("front"), _next_vowel("high"), _LAST]),
    ("a", "o", [_next_vowel("round")]),
    ("a", "ɔ", [_next_vowel("round")]),
    ("i u", "e o", [_next_vowel("high", False), _LAST]),
    ("e o", "i u", [_next_vowel("high"), _LATER]),
    ("u", "ɨ", [_next_vowel("round", False), _ANYWHERE]),
    # Length and nasality
    (_V, "aː eː iː oː uː", [_FINAL, _INITIAL]),
    (_V, "aː eː iː oː uː", [_ONLY, _FIRST]),
    ("aː eː iː oː uː", _V, [_ANYWHERE]),
    (_V, "ã ẽ ĩ õ ũ", [between(None, "nasal"), between("nasal", None)]),
    ("ã ẽ ĩ õ ũ", _V, [_ANYWHERE]),
    ("b d g w r j", "m n ŋ m n ɲ", [_before_nasal_vowel]),
    # Weak vowels
    (_V, "ə", [_AFTER_LAST]),
    (_V, "ə", [_LATER, _PRETONIC, _SECOND]),
    (_V, LOSS, [_SECOND, _PRETONIC, _INITIAL]),
    (_V, LOSS, [_FINAL]),
    *[(_V, LOSS, [_AFTER_LAST])] * 2,
    ("i u", LOSS, [_SECOND, _AFTER_LAST, _PRETONIC]),
    # Codas and clusters
    ("p t k", "ʔ", [_FINAL]),
    ("m n", "ŋ", [_FINAL]),
    ("p t k s ʔ", LOSS, [_FINAL]),
    ("m n ŋ", LOSS, [_FINAL]),
    ("p t k q s m n ŋ r l ʔ h", LOSS, [_FINAL, _CLOSING]),
    ("r l", LOSS, [between("C", None), _FINAL]),
    ("r l", "j", [between("C", None)]),
    ("b d g", "p t k", [_ANYWHERE, _FINAL]),
    # Lenition and palatalisation
    ("ʔ h", LOSS, [_ANYWHERE]),
    ("w j", LOSS, [_INITIAL, _MEDIAL, _ANYWHERE]),
    ("b d g", "β ð ɣ", [_MEDIAL]),
    ("p t k", "b d g", [_MEDIAL, _ANYWHERE]),
    ("p", "f", [_ANYWHERE]),
    ("p", "v", [_ANYWHERE]),
    ("p f", "h", [_ANYWHERE]),
    ("s", "h", [_ANYWHERE, _INITIAL]),
    ("k", "x", [_ANYWHERE, _MEDIAL]),
    ("k", "ʔ", [_ANYWHERE]),
    ("k", LOSS, [_ANYWHERE, _MEDIAL]),
    ("q", "ʔ", [_ANYWHERE]),
    ("w", "v", [_ANYWHERE]),
    ("w", "β", [_ANYWHERE]),
    ("l", "r", [_ANYWHERE]),
    ("t", "s", [between(None, "front"), between(None, "high")]),
    ("k s n", "c ʃ ɲ", [between(None, "front")]),
    ("p t k", "f s x", [_AFTER_VOWEL]),
    ("p k", "f x", [_CLOSING]),
    ("s", "ʃ", [_CLOSING, _OPENING]),
    ("t", "ts", [_INITIAL, _ANYWHERE]),
    ("f θ s x", "v ð z ɣ", [_MEDIAL, between(None, "V")]),
    # New sounds and diphthongs
    (_V, "ʔ.a ʔ.e ʔ.i ʔ.o ʔ.u", [_INITIAL]),
    ("e i o u", "j.e j.i w.o w.u", [_INITIAL]),
    ("s r", "e.s e.r", [_OPENING]),
    ("r l n", "ə.r ə.l ə.n", [_AFTER_LAST]),
    ("iː uː eː oː", "a.i a.u i.e u.o", [_ANYWHERE]),
    ("eː oː e o", "ei ou ei ou", [_FINAL, _FIRST]),
]


def tendencies(roots: Sequence[Form], count: int, rng: random.Random) -> list[Tendency]:
    words = dict(enumerate(roots))
    return [(_change(words, rng), rng.choice(_CHANCES)) for _ in range(count)]


def wearing_down(contrast: Mapping[str, Form], rng: random.Random) -> Tendency:
    """A marked sound or a cluster is unstable, so most branches lose it in one way or another.

    :param contrast: Those sounds and clusters, each by its plain partner.
    """
    is_merger, table = rng.random() < 0.5, dict[Form, Form]()
    for plain, marked in contrast.items():
        others = marked if marked[1:] else outcomes().get(marked[0], [plain])
        table[marked] = dotted_sounds(
            plain if is_merger else FUSIONS.get(marked) or rng.choice([*others])
        )

    def shift(word: Sequence[str], i: int) -> Shift | None:
        sources = tuple(word[i : i + 2]), (word[i],)
        return next(((x, table[x]) for x in sources if table.get(x, x) != x), None)

    return shift, rng.choice(_CHANCES)


def _change(words: Words, rng: random.Random) -> Change:
    if (kind := rng.random()) < _UNLISTED:
        return random_change(words, rng)
    if kind < _UNLISTED + _CLUSTERS and (change := cluster_change(words, rng)):
        return change
    sounds, outcomes, contexts = rng.choice(_TABLE)
    olds, news, holds = sounds.split(), outcomes.split(), rng.choice(contexts)
    table = dict(zip(olds, news * (len(olds) // len(news)), strict=True))
    return shifting(lambda w, i: table[w[i]] if w[i] in table and holds(w, i) else w[i])
