"""Simulated families with a known tree, known proto-forms and known ordered changes.

Real words serve as the proto-language. Each branch of a random tree has a few conditioned changes,
most of them of a common kind. It also loses and replaces words, adds affixes, and makes some
irregular slips. No code of the model applies these changes.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lingpy_em.align.correspondences import LOSS, counted_as
from lingpy_em.align.scores import TONE, VOWEL, kind_of, sound_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word
from lingpy_em.history.clades import Clade
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.form import Form, composed
from lingpy_em.phonetics.sound_changes import outcomes, parts_of
from testbed.data import lexicon_of

PROTO = "Proto"
#: The shares of a branch's words that may get one irregular change.
SLIPS = 0.01, 0.03, 0.1
#: The shares of the changes that are odd; that take two sounds or give two; and that take a series.
ODD, CLUSTERS, SERIES = 0.15, 0.1, 0.15


#: Whether the sound at this place of a word changes.
Context = Callable[[Sequence[str], int], bool]
#: Some sounds, and what they become.
Shift = tuple[Form, Form]
#: The shift at this place of a word, if there is one.
Change = Callable[[Sequence[str], int], Shift | None]
#: A change that any branch may make, and the chance that a usual one does.
Tendency = tuple[Change, float]
#: By their sets.
Words = dict[int, Form]
#: For each change of a branch in turn, the sets in which each of its shifts took place.
Events = list[dict[Shift, set[int]]]


class SimulatedFamily(NamedTuple):
    #: With the proto-language.
    lexicon: Lexicon
    #: The words of each inner node, by the languages below it.
    words: dict[frozenset[str], Words]
    tree: Clade
    #: By the languages below each branch.
    events: dict[frozenset[str], Events]
    #: For each new word's set, the languages below the branch on which it arose.
    births: dict[int, frozenset[str]]


@cache
def is_in(name: str, sound: str) -> bool:
    kind, values = kind_of(sound_of(sound)) if sound else -1, features(sound) or {}
    if name in ("V", "C", "#"):
        return {"V": kind == VOWEL, "C": 0 <= kind < VOWEL, "#": not sound}[name]
    if name == "nasal":
        return values.get("nas") == 1
    front, high = values.get("back") == -1 and values.get("lo") == -1, values.get("hi") == 1
    return kind == VOWEL and {"front": front, "high": high, "round": values.get("round") == 1}[name]


def between(before: str | None, after: str | None) -> Context:
    def holds(word: Sequence[str], i: int) -> bool:
        sounds = ["", *(x for x in word if kind_of(sound_of(x)) != TONE), ""]
        here = 1 + sum(kind_of(sound_of(x)) != TONE for x in word[:i])
        pairs = (before, sounds[here - 1]), (after, sounds[here + 1])
        return all(name is None or is_in(name, sound) for name, sound in pairs)

    return holds


def _context(sound: str, outcome: str, rng: random.Random) -> Context:
    old, new = features(sound) or {}, features(outcome) or {}
    choices: list[tuple[str | None, str | None]]
    if outcome == LOSS:
        weak = sound in "hʔɦɣjwŋʕ"
        choices = [*[(None, "#")] * 3, *[(None, None)] * 3 * weak]
        choices += [("V", "V"), ("#", None), (None, "C")] if not is_in("V", sound) else []
    elif is_in("V", sound):
        choices = [(None, None)] * 4 + [(None, "#"), (None, "nasal"), ("nasal", None), (None, "C")]
    elif outcome in ("tʃ", "ts", "c", "tɕ", "dʒ", "ʃ", "ɕ", "ɲ", "s", "ʒ") and sound[0] in "ktgdsn":
        choices = [(None, "front")] * 3 + [(None, "high"), (None, None)]
    elif new.get("voi", 0) < old.get("voi", 0):
        choices = [(None, "#"), (None, None), ("#", None)]
    else:
        choices = (
            [(None, None)] * 4 + [("V", "V")] * 3 + [("#", None), (None, "#"), (None, "round")]
        )
    return between(*rng.choice(choices))


def random_change(words: Words, rng: random.Random) -> Change:
    kind = rng.random()
    if kind < CLUSTERS and (change := cluster_change(words, rng)):
        return change
    series = _of_series(words, rng) if kind > 1 - SERIES else None
    return shifting(series or _of_one_sound(words, rng))


def dotted_sounds(text: str) -> Form:
    """A dot parts a cluster."""
    return tuple(x for x in text.split(".") if x != LOSS)


def shifting(outcome_at: Callable[[Sequence[str], int], str]) -> Change:
    def shift(word: Sequence[str], i: int) -> Shift | None:
        outcome = outcome_at(word, i)
        return None if outcome == word[i] else ((word[i],), dotted_sounds(outcome))

    return shift


def cluster_change(words: Words, rng: random.Random) -> Change | None:
    """Two sounds fuse, or a vowel breaks."""
    pairs = Counter[Form](pair for word in words.values() for pair in pairwise(word))
    shifts: list[Shift] = [(pair, (fused,)) for pair, fused in FUSIONS.items() if pairs[pair] >= 5]
    vowels = {x for pair in pairs for x in pair}
    shifts += [((x,), (glide, x)) for x, glide in _BREAKINGS.items() if x in vowels]
    if not shifts:
        return None
    source, _ = shift = rng.choice(shifts)
    context = between(None, None) if source[1:] else between(rng.choice("C#"), None)
    return lambda w, i: shift if tuple(w[i : i + len(source)]) == source and context(w, i) else None


def _of_series(words: Words, rng: random.Random) -> Callable[[Sequence[str], int], str] | None:
    """All sounds of a class change in one way, as in Grimm's law."""
    sounds = {x for word in words.values() for x in word}
    olds, news, contexts = rng.choice(_SERIES)
    table = {x: y for x, y in zip(olds.split(), news.split(), strict=True) if x in sounds}
    context = between(*rng.choice(contexts))
    if len(table) < 2:
        return None
    return lambda word, i: table[word[i]] if word[i] in table and context(word, i) else word[i]


FUSIONS: dict[Form, str] = {
    ("s", "k"): "ʃ", ("s", "j"): "ʃ", ("t", "j"): "tʃ", ("k", "j"): "tʃ", ("n", "j"): "ɲ",
    ("a", "i"): "e", ("a", "u"): "o", ("a", "j"): "e", ("a", "w"): "o", ("k", "w"): "p",
    ("a", "n"): "ã", ("a", "ŋ"): "ã", ("u", "a"): "o", ("i", "a"): "e",
}  # fmt: skip
_BREAKINGS = {"e": "j", "ɛ": "j", "o": "w", "ɔ": "w"}
_ANYWHERE, _MEDIAL, _FINAL = (None, None), ("V", "V"), (None, "#")
_SERIES: list[tuple[str, str, list[tuple[str | None, str | None]]]] = [
    ("p t k", "b d g", [_MEDIAL, ("nasal", None)]),
    ("p t k", "f θ x", [_ANYWHERE, _MEDIAL]),
    ("b d g", "p t k", [_ANYWHERE, _FINAL]),
    ("b d g", "β ð ɣ", [_MEDIAL]),
    ("e o", "i u", [_ANYWHERE, _FINAL, (None, "nasal")]),
    ("k g", "tʃ dʒ", [(None, "front")]),
    ("p t k", "ʔ ʔ ʔ", [_FINAL]),
    ("i u", f"{LOSS} {LOSS}", [("C", "#")]),
]


def _of_one_sound(words: Words, rng: random.Random) -> Callable[[Sequence[str], int], str]:
    """What a word's sound at some place becomes."""
    uses = Counter(sound for word in words.values() for sound in word if sound != "+")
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
        table = {x: without_mark(x, mark) for x in uses if mark in parts_of(x)[1]}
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
    [("ʰ", between("#", None)), ("ʲ", between(None, "front")), ("ʰ", between(None, None))],
    [("\u0303", between(None, "nasal")), ("ː", between(None, "#"))],
)


def without_mark(sound: str, mark: str) -> str:
    letters, marks = parts_of(sound)
    return composed([letters + "".join(sorted(marks - {mark}))])[0]


def _are_alike(a: str, b: str) -> bool:
    one, other = features(a) or {}, features(b) or {}
    return all(one.get(name) == other.get(name) for name in ("syl", "son", "cont", "voi"))


def _distance(a: str, b: str) -> int:
    return len((features(a) or {}).items() - (features(b) or {}).items())


def _changed(word: Form, change: Change) -> tuple[Form, list[Shift]]:
    """A word never loses its last vowel."""
    sounds, shifts, i = list[str](), [], 0
    while i < len(word):
        shift = change(word, i)
        shifts += [shift] if shift else []
        source, outcome = shift or (word[i : i + 1], word[i : i + 1])
        sounds += outcome
        i += len(source)
    return (tuple(sounds), shifts) if any(is_in("V", x) for x in sounds) else (word, [])


def _after_changes(
    words: Words, rng: random.Random, changes: int, drifts: Sequence[Change]
) -> tuple[Words, Events]:
    words, events = dict(words), Events()
    for place in range(changes + len(drifts)):
        change = random_change(words, rng) if place < changes else drifts[place - changes]
        events.append(defaultdict(set))
        for key, word in words.items():
            words[key], shifts = _changed(word, change)
            for shift in shifts:
                events[-1][shift].add(key)
    return words, events


def _after_accidents(words: Words, rng: random.Random, slips: float, affixing: float) -> Words:
    words, models = dict(words), list(words.values())
    affixed = rng.choice([0, 1, 1, 3]) * affixing
    affixes = [rng.choice(models)[-rng.randint(1, 3) :] for _ in range(8)]
    for key, word in words.items():
        if rng.random() < slips:
            i, other = rng.randrange(len(word)), rng.choice(models)
            kind = kind_of(sound_of(word[i]))
            sound = next((x for x in other if kind_of(sound_of(x)) == kind), word[i])
            words[key] = word = (*word[:i], sound, *word[i + 1 :])
        if rng.random() < affixed:
            affix = rng.choice(affixes)
            words[key] = word + affix if rng.random() < 0.7 else affix + word
    return words


def _coined(words: Words, rng: random.Random) -> Form:
    """A new word has the beginning of one word and the end of another, so it sounds native."""
    one, other = rng.choices(list(words.values()), k=2)
    cuts = [next(i for i, x in enumerate(word) if is_in("V", x)) for word in (one, other)]
    return one[: cuts[0]] + other[cuts[1] :]


def roots_of(lexicon: Lexicon, language: str) -> list[Form]:
    """The first morphemes of a real language's words."""
    roots = set()
    for word in lexicon.words:
        if word.usable and word.language == language:
            sounds = " ".join(counted_as(x) or "+" for x in word.segments).replace(".", " ")
            root = tuple(x for x in sounds.partition("+")[0].split() if x != LOSS)
            roots |= {root} if 2 <= len(root) <= 8 and any(is_in("V", x) for x in root) else set()
    return sorted(roots)


def simulate(
    roots: Sequence[Form],
    languages: int,
    rng: random.Random,
    tendencies: Sequence[Tendency] = (),
    old_share: float = 0.0,
) -> SimulatedFamily:
    """Each root is the word for one concept. Half of the words that are lost get a successor.

    :param tendencies: They recur on any branch, the more so the longer it is.
    :param old_share: So many of the inner nodes are recorded too, as Latin and Old Norse are.
    """
    protoforms = dict(enumerate(roots, 1))
    depth, decay = rng.choice([2, 3, 4, 6]), rng.choice([0.03, 0.08, 0.15])
    affixing, slips = rng.choice([0, 0.01, 0.03, 0.1]), rng.choice(SLIPS)
    concepts, daughters = {key: key for key in protoforms}, dict[str, Words]()
    events, births = dict[frozenset[str], Events](), dict[int, frozenset[str]]()
    of_nodes = dict[frozenset[str], Words]()

    def descend(older: Words, leaves: int) -> Clade:
        changes = min(round(rng.expovariate(1 / depth)) + (leaves == 1), 12)
        words = {key: word for key, word in older.items() if rng.random() > decay}
        for key in sorted(older.keys() - words.keys()):
            if rng.random() < 0.5:
                concepts[len(concepts) + 1] = concepts[key]
                words[len(concepts)] = _coined(older, rng)
        length = min(changes / depth, 1.5) * (1 if leaves == 1 else 0.4)
        drifts = [change for change, chance in tendencies if rng.random() < chance * length]
        words, own = _after_changes(words, rng, changes, drifts)
        clade = grow(_after_accidents(words, rng, slips, affixing), leaves)
        events[clade.languages] = own
        births.update(dict.fromkeys(words.keys() - older.keys(), clade.languages))
        return clade

    def grow(words: Words, leaves: int) -> Clade:
        if leaves == 1:
            daughters[name := f"L{len(daughters) + 1}"] = words
            return Clade(name)
        left = rng.randint(1, leaves - 1)
        children = [descend(words, size) for size in (left, leaves - left)]
        if old_share and leaves < languages and rng.random() < old_share:
            children.append(old := grow(_after_accidents(words, rng, slips, affixing), 1))
            events[old.languages] = []
        of_nodes[(clade := Clade("", children)).languages] = words
        return clade

    tree = grow(protoforms, languages)
    rows = [
        (Word(0, name, f"c{concepts[key]}", word), str(key))
        for name, words in {PROTO: protoforms, **daughters}.items()
        for key, word in words.items()
    ]
    return SimulatedFamily(lexicon_of("simulated", rows), of_nodes, tree, events, births)
