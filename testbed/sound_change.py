"""Simulated families with known proto-forms and sound laws.

Real words serve as the proto-language. Each branch of a random tree has a few conditioned changes,
most of them of a common kind. It also loses words, adds affixes, and makes some irregular slips.
"""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lingpy_em.align.correspondences import LOSS, counted_as
from lingpy_em.align.scores import TONE, VOWEL, kind_of, sound_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.form import Form, composed
from lingpy_em.phonetics.sound_changes import outcomes, parts_of
from testbed.data import lexicon_of

PROTO = "Proto"
#: The share of a branch's words that get one irregular change, and of its changes that are odd.
SLIPS, ODD = 0.01, 0.15


class Token(NamedTuple):
    sound: str
    #: Its place in the proto-form; None in an affix.
    origin: int | None
    regular: bool = True


#: Whether the sound at this place of a word changes.
Context = Callable[[Sequence[str], int], bool]
Words = dict[int, list[Token]]


class SimulatedFamily(NamedTuple):
    #: With the proto-language. A word's concept is its set.
    lexicon: Lexicon
    protoforms: dict[int, Form]
    #: By language and set.
    histories: dict[str, Words]


def _is(name: str, sound: str) -> bool:
    kind, values = kind_of(sound_of(sound)) if sound else -1, features(sound) or {}
    if name in ("V", "C", "#"):
        return {"V": kind == VOWEL, "C": 0 <= kind < VOWEL, "#": not sound}[name]
    if name == "nasal":
        return values.get("nas") == 1
    front, high = values.get("back") == -1 and values.get("lo") == -1, values.get("hi") == 1
    return kind == VOWEL and {"front": front, "high": high, "round": values.get("round") == 1}[name]


def _between(before: str | None, after: str | None) -> Context:
    def holds(word: Sequence[str], i: int) -> bool:
        sounds = ["", *(x for x in word if kind_of(sound_of(x)) != TONE), ""]
        here = 1 + sum(kind_of(sound_of(x)) != TONE for x in word[:i])
        pairs = (before, sounds[here - 1]), (after, sounds[here + 1])
        return all(name is None or _is(name, sound) for name, sound in pairs)

    return holds


def _context(sound: str, outcome: str, rng: random.Random) -> Context:
    old, new = features(sound) or {}, features(outcome) or {}
    choices: list[tuple[str | None, str | None]]
    if outcome == LOSS:
        weak = sound in "hʔɦɣjwŋʕ"
        choices = [*[(None, "#")] * 3, *[(None, None)] * 3 * weak]
        choices += [("V", "V"), ("#", None), (None, "C")] if not _is("V", sound) else []
    elif _is("V", sound):
        choices = [(None, None)] * 4 + [(None, "#"), (None, "nasal"), ("nasal", None), (None, "C")]
    elif outcome in ("tʃ", "ts", "c", "tɕ", "dʒ", "ʃ", "ɕ", "ɲ", "s", "ʒ") and sound[0] in "ktgdsn":
        choices = [(None, "front")] * 3 + [(None, "high"), (None, None)]
    elif new.get("voi", 0) < old.get("voi", 0):
        choices = [(None, "#"), (None, None), ("#", None)]
    else:
        choices = (
            [(None, None)] * 4 + [("V", "V")] * 3 + [("#", None), (None, "#"), (None, "round")]
        )
    return _between(*rng.choice(choices))


def _change(words: Words, rng: random.Random) -> Callable[[Sequence[str], int], str]:
    """What a word's sound at some place becomes."""
    uses = Counter(token.sound for word in words.values() for token in word)
    sound = rng.choices(list(uses), [n**0.5 for n in uses.values()])[0]
    kind, (letters, marks) = kind_of(sound_of(sound)), parts_of(sound)
    alike = [x for x in uses if (kind_of(sound_of(x)), x != sound) == (kind, True)] or [sound]
    if kind == TONE:
        tones = [*alike, *("".join(rng.choices("¹²³⁴⁵", k=2)) for _ in alike)]
        outcome, voiced = rng.choice(tones), rng.choice([None, None, 1, -1])
        return lambda word, i: (
            outcome
            if word[i] == sound and voiced in (None, (features(word[0]) or {}).get("voi"))
            else word[i]
        )
    if marks and rng.random() < 0.5:  # a whole series loses its mark
        mark = rng.choice(sorted(marks))
        table = {x: _without(x, mark) for x in uses if mark in parts_of(x)[1]}
        return lambda word, i: table.get(word[i], word[i])
    if not marks and rng.random() < 0.08:  # or gains one
        mark, context = rng.choice(_NEW_MARKS[kind == VOWEL])
        series = {x for x in uses if not parts_of(x)[1] and _are_alike(x, sound)}
        return lambda w, i: composed([w[i] + mark])[0] if w[i] in series and context(w, i) else w[i]
    costs = outcomes().get(letters)
    if not costs or rng.random() < ODD:
        outcome = min(rng.sample(alike, min(3, len(alike))), key=lambda x: _distance(x, sound))
    else:
        outcome = rng.choices(list(costs), [2.7**-cost for cost in costs.values()])[0]
    context = _context(letters, outcome, rng)
    if outcome != LOSS and sound.startswith(letters) and len(outcome) == 1:
        outcome = composed([outcome + sound[len(letters) :]])[0]
    return lambda word, i: outcome if word[i] == sound and context(word, i) else word[i]


#: For consonants, and for vowels.
_NEW_MARKS = (
    [("ʰ", _between("#", None)), ("ʲ", _between(None, "front")), ("ʰ", _between(None, None))],
    [("\u0303", _between(None, "nasal")), ("ː", _between(None, "#"))],
)


def _without(sound: str, mark: str) -> str:
    letters, marks = parts_of(sound)
    return composed([letters + "".join(sorted(marks - {mark}))])[0]


def _are_alike(a: str, b: str) -> bool:
    one, other = features(a) or {}, features(b) or {}
    return all(one.get(name) == other.get(name) for name in ("syl", "son", "cont", "voi"))


def _distance(a: str, b: str) -> int:
    return len((features(a) or {}).items() - (features(b) or {}).items())


def _descendant(
    words: Words, rng: random.Random, changes: int, decay: float, affixing: float
) -> Words:
    words = {key: word for key, word in words.items() if rng.random() > decay}
    for _ in range(changes):
        change = _change(words, rng)
        for key, word in words.items():
            sounds = [token.sound for token in word]
            found = [t._replace(sound=change(sounds, i)) for i, t in enumerate(word)]
            kept = [token for token in found if token.sound != LOSS]
            words[key] = kept if any(_is("V", token.sound) for token in kept) else word
    models, affixed = list(words.values()), rng.choice([0, 1, 1, 3]) * affixing
    affixes = [
        [Token(t.sound, None) for t in rng.choice(models)[-rng.randint(1, 3) :]] for _ in range(8)
    ]
    for key, word in words.items():
        if rng.random() < SLIPS:
            i, other = rng.randrange(len(word)), rng.choice(models)
            kind = kind_of(sound_of(word[i].sound))
            sound = next(
                (t.sound for t in other if kind_of(sound_of(t.sound)) == kind), word[i].sound
            )
            words[key] = word = [*word[:i], Token(sound, word[i].origin, False), *word[i + 1 :]]
        if rng.random() < affixed:
            words[key] = (
                word + rng.choice(affixes) if rng.random() < 0.7 else rng.choice(affixes) + word
            )
    return words


def roots_of(lexicon: Lexicon, language: str) -> list[Form]:
    """The first morphemes of a real language's words."""
    roots = set()
    for word in lexicon.words:
        if word.usable and word.language == language:
            sounds = " ".join(counted_as(x) or "+" for x in word.segments).replace(".", " ")
            root = tuple(x for x in sounds.partition("+")[0].split() if x != LOSS)
            roots |= {root} if 2 <= len(root) <= 8 and any(_is("V", x) for x in root) else set()
    return sorted(roots)


def simulate(roots: Sequence[Form], languages: int, rng: random.Random) -> SimulatedFamily:
    protoforms = dict(enumerate(roots, 1))
    first = {key: [Token(x, i) for i, x in enumerate(form)] for key, form in protoforms.items()}
    depth, decay = rng.choice([2, 3, 4, 6]), rng.choice([0.03, 0.08, 0.15])
    affixing = rng.choice([0, 0.01, 0.03, 0.1])
    histories: dict[str, Words] = {}

    def grow(words: Words, leaves: int) -> None:
        if leaves == 1:
            histories[f"L{len(histories) + 1}"] = words
            return
        left = rng.randint(1, leaves - 1)
        for size in left, leaves - left:
            changes = round(rng.expovariate(1 / depth)) + (size == 1)
            grow(_descendant(words, rng, min(changes, 12), decay, affixing), size)

    grow(first, languages)
    rows = [
        (Word(0, name, f"c{key}", tuple(token.sound for token in word)), str(key))
        for name, words in {PROTO: first, **histories}.items()
        for key, word in words.items()
    ]
    return SimulatedFamily(lexicon_of("simulated", rows), protoforms, histories)
