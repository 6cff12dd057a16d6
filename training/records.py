"""A simulated family as field workers and dictionaries would have recorded it.

The simulation gives each language nearly every root, bare and regular. A real list has derivatives
and compounds, gaps, worn words, look-alikes, and changes that have reached only some words.
Some of its sources leave out length, nasality or the boundaries of morphemes.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.scores import TONE, kind_of, sound_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import outcomes, parts_of
from testbed.data import lexicon_of
from testbed.sound_change import PROTO, is_in, without_mark

_AFFIXES, _LONGEST = 5, 12
#: The shares of the languages whose source neglects a mark; and the boundaries.
_NEGLECTED, _UNPARTED = 0.25, 0.4


class Habits(NamedTuple):
    """Each is a share of a family's words, unless its comment says otherwise."""

    recorded: float
    derived: float
    worn: float
    look_alike: float
    #: Of the added morphemes: those that stand in front, and those that have a boundary.
    in_front: float
    marked: float
    #: In each language, the most changes that have reached only some words.
    diffusing: int


def _habits(rng: random.Random) -> Habits:
    return Habits(
        recorded=rng.choice([1, 1, 0.7, 0.45]),
        derived=rng.choice([0.05, 0.15, 0.3, 0.5]),
        worn=rng.choice([0.02, 0.05, 0.15]),
        look_alike=rng.choice([0, 0.02, 0.06]),
        in_front=rng.choice([0.1, 0.3, 0.6]),
        marked=rng.choice([0, 0, 0.5, 1]),
        diffusing=rng.choice([0, 2, 5]),
    )


def as_recorded(lexicon: Lexicon, rng: random.Random) -> Lexicon:
    """The proto-language stays as it is."""
    habits, languages = _habits(rng), defaultdict(list)
    for set_id, members in lexicon.judgements().reflexes().items():
        for member in members:
            languages[member.word.language].append((member.word, str(set_id)))
    rows = languages.pop(PROTO)
    for name, own in languages.items():
        forms = _recorded([word.segments for word, _ in own], habits, rng)
        share = habits.recorded ** rng.uniform(0.3, 1.7)
        rows += [
            (Word(0, name, word.concept, form), set_id)
            for (word, set_id), form in zip(own, forms, strict=True)
            if rng.random() < share
        ]
    return lexicon_of("simulated", rows)


def _recorded(forms: list[Form], habits: Habits, rng: random.Random) -> list[Form]:
    forms = _as_written(forms, rng)
    for _ in range(rng.randint(0, habits.diffusing)):
        forms = _after_diffusion(forms, rng)
    prefixes = [rng.choice(forms)[: rng.randint(1, 3)] for _ in range(_AFFIXES)]
    suffixes = [rng.choice(forms)[-rng.randint(1, 3) :] for _ in range(_AFFIXES)]
    derived, recorded = habits.derived * rng.uniform(0.3, 1.7), []
    for form in forms:
        if rng.random() < habits.look_alike:
            form = form[: rng.randint(1, 2)] + rng.choice(forms)[1:]
        if rng.random() < habits.worn:
            form = _worn(form, rng.choice(forms), rng)
        chance = derived
        while rng.random() < chance and len(form) < _LONGEST:
            in_front, joint = (
                rng.random() < habits.in_front,
                ("+",) * (rng.random() < habits.marked),
            )
            affix, copy = (
                rng.choice(prefixes if in_front else suffixes),
                form[:2] if in_front else form[-2:],
            )
            (added,) = rng.choices([affix, rng.choice(forms), copy], [0.6, 0.32, 0.08])
            form, chance = added + joint + form if in_front else form + joint + added, derived / 2
        recorded.append(form)
    return recorded


def _as_written(forms: list[Form], rng: random.Random) -> list[Form]:
    sounds = {x for form in forms for x in form if kind_of(sound_of(x)) < TONE}
    for mark in sorted({mark for x in sounds for mark in parts_of(x)[1]}):
        if rng.random() < _NEGLECTED:
            share = rng.choice([0.3, 0.6, 1])
            forms = [
                tuple(without_mark(x, mark) if mark in parts_of(x)[1] else x for x in form)
                if rng.random() < share
                else form
                for form in forms
            ]
    if rng.random() < _UNPARTED:
        return [tuple(x for x in form if x != "+") for form in forms]
    return forms


def _after_diffusion(forms: Sequence[Form], rng: random.Random) -> list[Form]:
    sound, share = rng.choice(rng.choice(forms)), rng.uniform(0.15, 0.6)
    outcome = rng.choice([x for x in outcomes().get(sound, ()) if x != LOSS] or [sound])
    return [
        tuple(outcome if x == sound else x for x in form) if rng.random() < share else form
        for form in forms
    ]


def _worn(form: Form, other: Form, rng: random.Random) -> Form:
    """One sound is lost, or gives way to one of the other word. A vowel remains."""
    i = rng.randrange(len(form))
    alike = [x for x in other if is_in("V", x) == is_in("V", form[i])]
    worn = (*form[:i], *alike[: rng.random() < 0.6], *form[i + 1 :])
    return worn if any(is_in("V", x) for x in worn) else form
