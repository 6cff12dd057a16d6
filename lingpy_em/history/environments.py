"""The fewest rules over natural contexts that say where a sound has which outcome.

A rule must pay for itself by description length (Rissanen 1978): it must save more bits of
exceptions than it takes to state.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lingpy_em.align.scores import TONE, VOWEL, kind_of, sound_of
from lingpy_em.numeric.arrays import Doubles, Indices
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.form import Form

EDGE, ELSEWHERE = "#", "elsewhere"

# Set by hand. On simulated families, other values do no better.
#: The bits that it takes to name an exception's outcome, and a rule's.
EXCEPTION_BITS, OUTCOME_BITS = 4.0, 6.0
#: The share of its cases that a rule must get right.
REGULARITY = 0.7
#: Among so many environments, some will fit any two words.
FEWEST_CASES = 3
#: Only a sound's commonest outcomes are tried.
_OUTCOMES = 5
#: A neighbour is the likelier cause than a vowel beyond it.
_FAR_BITS = 2

_VOWELS = {
    "[front]": {"back": -1, "lo": -1}, "[back]": {"back": 1}, "[round]": {"round": 1},
    "[high]": {"hi": 1}, "[low]": {"lo": 1}, "[long]": {"long": 1},
}  # fmt: skip
_CONSONANTS = {
    "[voiced]": {"voi": 1}, "[voiceless]": {"voi": -1}, "[labial]": {"lab": 1},
    "[coronal]": {"cor": 1}, "[velar]": {"back": 1, "hi": 1, "lab": -1}, "[sonorant]": {"son": 1},
    "[obstruent]": {"son": -1}, "[stop]": {"son": -1, "cont": -1},
    "[fricative]": {"son": -1, "cont": 1},
}  # fmt: skip


class Place(NamedTuple):
    """A sound's neighbours in a proto-form. Any of them may be empty."""

    before: str
    after: str
    #: The nearest vowels beyond a consonant. For a tone, the first is its syllable's first sound.
    far_before: str
    far_after: str


def places_in(form: Form) -> tuple[list[Place], list[Place]]:
    """That of each segment; and of each gap, from the one before the first segment to the last."""
    kinds = [kind_of(sound_of(x)) for x in form]

    def neighbours(side: Sequence[int]) -> tuple[str, str]:
        sounds = []
        for i in side:
            if kinds[i] > TONE:
                break
            sounds += [i] * (kinds[i] < TONE)
        vowels = [i for i in sounds if kinds[i] == VOWEL]
        far = form[vowels[0]] if vowels and vowels[0] != sounds[0] else ""
        return form[sounds[0]] if sounds else EDGE, far

    def place(left: int, right: int) -> Place:
        before, far_before = neighbours(range(left, -1, -1))
        after, far_after = neighbours(range(right, len(form)))
        return Place(before, after, far_before, far_after)

    own = [place(i - 1, i + 1) for i in range(len(form))]
    for i in (i for i, kind in enumerate(kinds) if kind == TONE):
        start = max((j + 1 for j in range(i) if kinds[j] >= TONE), default=0)
        own[i] = own[i]._replace(far_before=form[start] if start < i else "", far_after="")
    return own, [place(i - 1, i) for i in range(len(form) + 1)]


@cache
def classes_of(sound: str) -> tuple[str, ...]:
    """The sound itself, and the natural classes that it is in."""
    if sound in ("", EDGE):
        return (sound,) * bool(sound)
    values, is_vowel = (features(sound_of(sound)) or {}).items(), kind_of(sound_of(sound)) == VOWEL
    named = (_VOWELS if is_vowel else _CONSONANTS) | {"[nasal]": {"nas": 1}}
    return sound, "CV"[is_vowel], *(name for name, x in named.items() if x.items() <= values)


class Condition(NamedTuple):
    #: A sound or a class; empty for anything.
    name: str = ""
    is_far: bool = False


class Environment(NamedTuple):
    left: Condition = Condition()
    right: Condition = Condition()

    def __str__(self) -> str:
        left, right = self
        parts = left.name, "…" * left.is_far, "_", "…" * right.is_far, right.name
        return " ".join(filter(None, parts)) if left.name or right.name else ""

    def holds(self, place: Place) -> bool:
        sides = (self.left, place[::2]), (self.right, place[1::2])
        return all(not x.name or x.name in classes_of(sounds[x.is_far]) for x, sounds in sides)


class Rule(NamedTuple):
    outcome: Hashable
    environment: Environment
    #: The numbers of the cases that it applies to, whether they follow it or not.
    cases: Indices


class Contexts:
    """The conditions that hold at each of many places."""

    def __init__(self, places: Sequence[Place]) -> None:
        self._sides = [_side([place[k::2] for place in places]) for k in (0, 1)]

    def rules(self, cases: Indices, outcomes: Sequence[Hashable], default: Hashable) -> list[Rule]:
        """In their order. The last has no environment, and is for all cases that are left.

        :param cases: The numbers of some places; and `outcomes`, what happened at each.
        :param default: The outcome that needs no rule.
        """
        names = [name for name, _ in Counter(outcomes).most_common(_OUTCOMES)]
        names = [default, *(name for name in names if name != default)]
        has = np.array([[x == name for name in names] for x in outcomes], np.float32)
        left, found = np.arange(len(cases)), []
        while best := self._best(cases[left], has[left]):
            outcome, environment, applies = best
            found.append(Rule(names[outcome], environment, cases[left[applies]]))
            left = left[~applies]
        last = _default_bits(len(left), has[left].sum(0)).argmin()
        return [*found, Rule(names[last], Environment(), cases[left])]

    def _best(self, cases: Indices, has: np.ndarray) -> tuple[int, Environment, np.ndarray] | None:
        totals = has.sum(0)
        if len(cases) - totals.max() < 2 or np.sort(totals)[-2] < 2:
            return None
        sides, names, bits = [], [], []
        for conditions, table in self._sides:
            # Of the conditions that choose the same cases, only the narrowest counts.
            _, kept = np.unique(np.packbits(table[cases], 0), True, axis=1)
            kept = np.sort(kept[table[cases][:, kept].sum(0) > 1])
            sides.append(table[cases][:, kept].astype(np.float32))
            names.append([conditions[k] for k in kept])
            far = np.array([x.is_far for x in names[-1]])
            bits.append(np.where(kept, math.log2(len(kept)) + 1 + _FAR_BITS * far, 0))
        covered = sides[0].T @ sides[1]  # whole numbers, so exact
        hits = np.stack([(sides[0] * x[:, None]).T @ sides[1] for x in has.T], -1)
        rest = _default_bits(len(cases) - covered[..., None], totals - hits)
        cost = _bits(covered[..., None], hits) + rest.min(-1, keepdims=True)
        cost += np.add.outer(*bits)[..., None] + OUTCOME_BITS
        is_news = np.arange(len(totals)) != rest.argmin(-1)[..., None]
        cost[~is_news | (hits < np.maximum(FEWEST_CASES, REGULARITY * covered[..., None]))] = np.inf
        i, j, outcome = np.unravel_index(cost.round(6).argmin(), cost.shape)
        if cost[i, j, outcome] >= _default_bits(len(cases), totals).min():
            return None
        return (
            int(outcome),
            Environment(names[0][i], names[1][j]),
            sides[0][:, i] * sides[1][:, j] > 0,
        )


def _side(sounds: Sequence[Sequence[str]]) -> tuple[list[Condition], np.ndarray]:
    """The conditions, from "anything" and the narrowest on; and by place, which of them hold."""
    kinds, inverse = np.unique([" ".join(pair) for pair in sounds] or [" "], return_inverse=True)
    own = [
        {
            Condition(x, bool(k))
            for k, sound in enumerate(kind.split(" "))
            for x in classes_of(sound)
        }
        for kind in kinds.tolist()
    ]
    uses = Counter(condition for found in own for condition in found)

    def narrowness(x: Condition) -> tuple:
        return x.is_far, x.name not in "CV", x.name.startswith("["), uses[x], x.name

    conditions = [Condition(), *sorted(uses, key=narrowness)]
    table = np.array([[not x.name or x in found for x in conditions] for found in own])
    return conditions, table[inverse]


def _bits(cases: np.ndarray | int, regular: np.ndarray) -> Doubles:
    """To say which of the cases are exceptions, and what each has."""
    cases, exceptions = np.asarray(cases, float), np.asarray(cases - regular, float)
    share = (exceptions + 0.1) / (cases + 1.1)
    which = -exceptions * np.log2(share) - (cases - exceptions) * np.log2(1 - share)
    return which + exceptions * EXCEPTION_BITS


def _default_bits(cases: np.ndarray | int, counts: np.ndarray) -> Doubles:
    """With each outcome as that of the last rule. The first is free; another must be regular."""
    is_other = np.arange(counts.shape[-1]) > 0
    is_weak = is_other & ((counts < 2) | (2 * counts <= cases))
    return np.where(is_weak, np.inf, _bits(cases, counts) + OUTCOME_BITS * is_other)
