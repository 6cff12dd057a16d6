"""The fewest rules over natural contexts that say where a sound has which outcome.

A rule must pay for itself by description length (Rissanen 1978): it must save more bits of
exceptions than it takes to state.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lingpy_em.align.scores import TONE, VOWEL, kind_of, sound_of
from lingpy_em.numeric.arrays import Indices
from lingpy_em.numeric.kernel import kernel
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
#: Costs that differ only by rounding are ties, or the processor would choose among them.
_TIE = 1e-6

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
    """Give the place of each segment; and of each gap, from before the first to after the last."""
    kinds = [kind_of(sound_of(x)) for x in form]
    left, right = _neighbours(form, kinds), _neighbours(form[::-1], kinds[::-1])[::-1]
    gaps = [Place(a, b, far_a, far_b) for (a, far_a), (b, far_b) in zip(left, right, strict=True)]
    own = [Place(a.before, b.after, a.far_before, b.far_after) for a, b in pairwise(gaps)]
    for i in (i for i, kind in enumerate(kinds) if kind == TONE):
        start = max((j + 1 for j in range(i) if kinds[j] >= TONE), default=0)
        own[i] = own[i]._replace(far_before=form[start] if start < i else "", far_after="")
    return own, gaps


def _neighbours(form: Form, kinds: list[int]) -> list[tuple[str, str]]:
    """For each gap: the sound before it in its morpheme, and the vowel beyond a consonant there."""
    neighbours, vowel = [(EDGE, "")], ""
    for segment, kind in zip(form, kinds, strict=True):
        if kind == TONE:
            neighbours.append(neighbours[-1])
        elif kind > TONE:
            neighbours.append((EDGE, ""))
            vowel = ""
        elif kind == VOWEL:
            neighbours.append((segment, ""))
            vowel = segment
        else:
            neighbours.append((segment, vowel))
    return neighbours


@cache
def classes_of(sound: str) -> tuple[str, ...]:
    """The sound itself, and the natural classes that it is in."""
    if sound in ("", EDGE):
        return (sound,) if sound else ()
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


class Side(NamedTuple):
    """The conditions on one side of many places, from "anything" and the narrowest on."""

    #: By place and condition.
    holds: np.ndarray
    #: For each condition.
    is_far: np.ndarray


class Contexts:
    """The conditions that hold at each of many places."""

    def __init__(self, places: Sequence[Place]) -> None:
        self._left_names, self._left = _side([place[::2] for place in places])
        self._right_names, self._right = _side([place[1::2] for place in places])

    def rules(self, cases: Indices, outcomes: Sequence[Hashable], default: Hashable) -> list[Rule]:
        """Find the rules, in their order. The last has no environment, and takes all other cases.

        :param cases: The numbers of some places; and `outcomes`, what happened at each.
        :param default: The outcome that needs no rule.
        """
        names = [name for name, _ in Counter(outcomes).most_common(_OUTCOMES)]
        names = [default, *(name for name in names if name != default)]
        numbers = {name: n for n, name in enumerate(names)}
        seen, rules = np.array([numbers.get(x, -1) for x in outcomes], np.int64), list[Rule]()
        while True:
            i, j, outcome = best_rule(self._left, self._right, cases, seen)
            environment = Environment(self._left_names[i], self._right_names[j])
            if i == j == 0:
                return [*rules, Rule(names[outcome], environment, cases)]
            applies = self._left.holds[cases, i] & self._right.holds[cases, j]
            rules.append(Rule(names[outcome], environment, cases[applies]))
            cases, seen = cases[~applies], seen[~applies]


def _side(neighbours: Sequence[tuple[str, ...]]) -> tuple[list[Condition], Side]:
    """:param neighbours: For each place, the near and the far one on this side."""
    numbers = {pair: n for n, pair in enumerate(dict.fromkeys(neighbours))}
    holding = [
        {Condition(x, bool(k)) for k, sound in enumerate(pair) for x in classes_of(sound)}
        for pair in numbers
    ]
    uses = Counter(condition for own in holding for condition in own)

    def narrowness(x: Condition) -> tuple:
        return x.is_far, x.name not in "CV", x.name.startswith("["), uses[x], x.name

    conditions = [Condition(), *sorted(uses, key=narrowness)]
    columns = {condition: n for n, condition in enumerate(conditions)}
    table = np.zeros((len(holding), len(conditions)), bool)
    for row, own in zip(table, holding, strict=True):
        row[[0, *map(columns.__getitem__, own)]] = True
    holds = table[[numbers[pair] for pair in neighbours]]
    return conditions, Side(holds, np.array([x.is_far for x in conditions]))


@kernel
def best_rule(left: Side, right: Side, cases: Indices, outcomes: Indices) -> tuple[int, int, int]:
    """Find the two conditions and the outcome that save the most bits.

    If no rule saves any, both conditions are 0, and the outcome is that of the last rule.

    :param outcomes: For each case: 0 for the default, or -1 for one that no rule may have.
    """
    totals, rest = np.zeros(_OUTCOMES + 1, np.int64), np.zeros(_OUTCOMES + 1, np.int64)
    for outcome in outcomes:
        if outcome >= 0:
            totals[outcome] += 1
    fewest_bits, last = _last_rule(len(cases), totals)
    best, repeated = (0, 0, last), 0
    for total in totals:
        if total > 1:
            repeated += 1
    if repeated < 2:
        return best

    lefts, rights = _distinct(left.holds, cases), _distinct(right.holds, cases)
    # By outcome and the two conditions. Outcome -1 has the last table.
    counts = np.zeros((len(totals) + 1, len(lefts), len(rights)), np.int64)
    on_right = np.zeros(len(rights), np.int64)
    for n in range(len(cases)):
        for j in range(len(rights)):
            on_right[j] = right.holds[cases[n], rights[j]]
        for i in range(len(lefts)):
            if left.holds[cases[n], lefts[i]]:
                for j in range(len(rights)):
                    counts[outcomes[n], i, j] += on_right[j]

    left_bits, right_bits = math.log2(len(lefts)) + 1, math.log2(len(rights)) + 1
    for i in range(len(lefts)):
        for j in range(len(rights)):
            covered, commonest = counts[-1, i, j], 0
            for outcome in range(len(totals)):
                covered += counts[outcome, i, j]
                rest[outcome] = totals[outcome] - counts[outcome, i, j]
                if counts[outcome, i, j] > counts[commonest, i, j]:
                    commonest = outcome
            hits = counts[commonest, i, j]
            if hits < FEWEST_CASES or hits < REGULARITY * covered:
                continue
            bits, last = _last_rule(len(cases) - covered, rest)
            bits += _bits(covered, hits) + OUTCOME_BITS
            if i:
                bits += left_bits + _FAR_BITS * left.is_far[lefts[i]]
            if j:
                bits += right_bits + _FAR_BITS * right.is_far[rights[j]]
            if commonest != last and bits < fewest_bits - _TIE:
                fewest_bits, best = bits, (lefts[i], rights[j], commonest)
    return best


@kernel
def _distinct(holds: np.ndarray, cases: Indices) -> Indices:
    """List the conditions of two cases or more. Of those with the same cases, the first counts."""
    sizes, kept = np.zeros(holds.shape[1], np.int64), np.zeros(holds.shape[1], np.int64)
    for case in cases:
        for condition in range(len(sizes)):
            sizes[condition] += holds[case, condition]
    count = 0
    for condition in range(len(sizes)):
        is_new = sizes[condition] > 1
        for k in range(count):
            if is_new and sizes[kept[k]] == sizes[condition]:
                n = 0
                while n < len(cases) and holds[cases[n], kept[k]] == holds[cases[n], condition]:
                    n += 1
                is_new = n < len(cases)
        if is_new:
            kept[count], count = condition, count + 1
    return kept[:count]


@kernel
def _bits(cases: int, regular: int) -> float:
    """Count the bits that say which of the cases are exceptions, and what each has."""
    exceptions = cases - regular
    share = (exceptions + 0.1) / (cases + 1.1)  # the pseudo-counts keep both logarithms finite
    return exceptions * (EXCEPTION_BITS - math.log2(share)) - regular * math.log2(1 - share)


@kernel
def _last_rule(cases: int, counts: Indices) -> tuple[float, int]:
    """Give its bits and its outcome. The default is free, and another must have a majority."""
    bits = _bits(cases, counts[0])
    for outcome in range(1, len(counts)):
        if counts[outcome] > 1 and 2 * counts[outcome] > cases:
            other = _bits(cases, counts[outcome]) + OUTCOME_BITS
            if other < bits:
                return other, outcome
    return bits, 0
