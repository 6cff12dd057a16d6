"""What a rule costs and saves on one branch, and the best environment for some shifts.

A rule is paid for once, and an exception each time. `search.py` builds a cascade from these.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.cascade import (
    CONDITIONS,
    LONGEST,
    SOURCE,
    Rule,
    cascade_of,
    derived,
    differ,
    irregularities,
    rule_of,
)
from lingpy_em.history.change.conditioning import Condition, usual_conditions
from lingpy_em.history.change.environments import (
    PLAIN,
    USUAL,
    price_of,
    prices_of,
)
from lingpy_em.history.change.gains import (
    WAYWARD,
    best_rule,
    needed_shifts,
    paying_shifts,
)
from lingpy_em.history.change.inventory import (
    NOTHING,
    Inventory,
    Words,
    classes_of,
)
from lingpy_em.history.change.series import is_joining, numbered_series, series_of
from lingpy_em.numeric.arrays import Doubles, Indices
from lingpy_em.phonetics.form import Form

# These were chosen on simulated families and the tuning lists.
#: In nats: the price of a rule besides its shift; of each further shift; and of a second sound.
RULE, FURTHER_SHIFT, CLUSTER = 7.0, 4.0, 2.0
#: In nats, the cost of a shift that is not in the table of known changes.
_UNUSUAL = 6.0

#: The sounds of a source and of an outcome, as in a row of a rule.
Numbered = tuple[int, ...]
#: The shifts of one rule.
Series = tuple[Numbered, ...]


class BranchWords(NamedTuple):
    """The words that pass along a branch."""

    words: Words
    #: Each as it is next known below.
    targets: Words
    #: Whether that is at the end of this branch. A rule needs some such word for it.
    is_sure: np.ndarray
    #: In nats, the cost of any exception.
    rarity: float

    def only(self, rows: np.ndarray) -> "BranchWords":
        return BranchWords(self.words[rows], self.targets[rows], self.is_sure[rows], self.rarity)


class Proposal(NamedTuple):
    #: In nats, beyond the rule's price.
    gain: float
    rule: Rule


class Standard(NamedTuple):
    """What is asked of a rule."""

    #: Below 1, rules and their conditions are cheaper.
    strictness: float
    #: In nats, the most that an exception costs beyond the branch's rarity, if a rule only fails
    #: to apply. To undo the change would cost more, and would buy conditions for mere slips.
    lapse: float
    #: The share of its cases that a rule must get right.
    regularity: float
    #: The most times that the last rules of a branch are stated and placed anew.
    revisions: int
    #: In nats, added for a shift that adds a sound. In a draft, that is mostly a sound of the root
    #: that we have missed.
    growth: float


#: A rule may be an artefact of our own proto-forms, and so may its exceptions. Where most words
#: are known at the root neither is, so rarer rules and finer conditions are worth stating.
STRICT = Standard(strictness=1.0, lapse=1.0, regularity=0.65, revisions=1, growth=8.0)
LENIENT = Standard(strictness=0.5, lapse=2.5, regularity=0.5, revisions=3, growth=0.0)
#: Once the forms are settled, a false rule can no longer lead them astray.
SETTLED = STRICT._replace(strictness=0.8)


class RuleLearner:
    def __init__(self, inventory: Inventory, standard: Standard = STRICT) -> None:
        self.inventory, self.standard, strictness = inventory, standard, standard.strictness
        #: In nats, the least that any rule costs.
        self.fee, self._further = strictness * RULE, strictness * FURTHER_SHIFT
        self._series_of, self.naturalness = cache(self._series_of_shift), cache(self._cost_of)
        self._usual = cache(self._usual_for)
        self._prices = cache(lambda usual: strictness * prices_of(inventory, usual))

    def derived(self, words: Words, rules: Sequence[Rule]) -> Words:
        cascade = rules[0] if len(rules) == 1 else cascade_of(rules)
        return derived(words, cascade, self.inventory.kinds, self.inventory.is_in)

    def costs(
        self, evidence: BranchWords, before: Words, after: Words
    ) -> tuple[Indices, Doubles, Doubles]:
        """Give the words in which two derivations differ, and what each of the two costs there."""
        rows = np.flatnonzero(differ(before, after))
        old, new = (
            irregularities(x[rows], evidence.targets[rows], self.inventory.costs, evidence.rarity)
            for x in (before, after)
        )
        return rows, old, new

    def gain(
        self, evidence: BranchWords, rules: Sequence[Rule], others: Sequence[Rule] = ()
    ) -> float:
        """Give the nats that these rules save, in place of the others."""
        return self.saved(evidence, *(self.derived(evidence.words, x) for x in (others, rules)))

    def saved(self, evidence: BranchWords, before: Words, after: Words) -> float:
        _, old, new = self.costs(evidence, before, after)
        gains = np.maximum(old - new, -evidence.rarity - self.standard.lapse)
        return float((gains / (1 + np.minimum(old, new) / WAYWARD)).sum())

    def price(self, rule: Rule) -> float:
        return self._price(numbered_shifts(rule)) + self.price_of_conditions(rule)

    def price_of_conditions(self, rule: Rule) -> float:
        return price_of(rule[0, CONDITIONS:], self._prices_for(numbered_shifts(rule)))

    def _prices_for(self, shifts: Sequence[Numbered]) -> Doubles:
        """Give the price of each term at each place, as a condition of these shifts."""
        return self._prices(frozenset.intersection(*map(self._usual, shifts)))

    def _usual_for(self, shift: Numbered) -> frozenset[Condition]:
        return frozenset(usual_conditions(*self._sides(shift)))

    def _price(self, shifts: Sequence[Numbered]) -> float:
        return self.fee + sum(map(self.naturalness, shifts)) + self._further * (len(shifts) - 1)

    def _cost_of(self, shift: Numbered) -> float:
        """A cluster costs what its two sounds do, but no more than an unusual single shift."""
        (a, b), (c, d), costs = shift[:2], shift[LONGEST : LONGEST + 2], self.inventory.costs
        if is_joining(*self._sides(shift)):
            return 0.0
        growth = self.standard.growth * self._is_growth(shift)
        if not (b or d):
            return growth + float(costs[a, c])
        both = min(costs[a, c] + costs[b, d], costs[a, d] + costs[b, c], _UNUSUAL)
        return growth + CLUSTER + float(both)

    def _is_growth(self, shift: Numbered) -> bool:
        """Tell whether it adds a consonant or a vowel, and does more than make a diphthong."""
        source, outcome = (
            [own for x in side if (own := classes_of(x))] for side in self._sides(shift)
        )
        if len(outcome) <= len(source):
            return False
        is_vocalic = all("V" in x or "[glide]" in x for x in outcome)
        return not (source and "V" in source[0] and is_vocalic)

    def needed(self, now: BranchWords, least: float) -> dict[Numbered, tuple[float, bool]]:
        """Give the shifts that would save more than so much, each with its saving.

        With that comes whether most cases of its sound lack it.
        """
        kinds, costs = self.inventory.kinds, self.inventory.costs
        needs, uses = needed_shifts(now.words, now.targets, now.rarity, kinds, costs)
        rows, savings = (x.tolist() for x in paying_shifts(needs, uses, costs, least))
        return {
            (a, b, NOTHING, c, d, NOTHING): (saving, bool(is_partial))
            for (a, b, c, d, is_partial), saving in zip(rows, savings, strict=True)
        }

    def candidates(self, now: BranchWords) -> list[Series]:
        """List the shifts that might pay for a rule, alone and in their series."""
        surplus = dict[Numbered, tuple[float, float]]()
        condition = self.standard.strictness * USUAL * PLAIN
        for shift, (saving, is_partial) in self.needed(now, self._further).items():
            if (left := saving - self.naturalness(shift) - self._further) > 0:
                surplus[shift] = left, condition * is_partial
        series: dict[object, dict[Numbered, Numbered]] = defaultdict(dict)
        for shift in sorted(surplus, key=surplus.__getitem__):  # a sound's best is set last
            for name in self._series_of(shift):
                series[name][shift[:LONGEST]] = shift
        together = {tuple(sorted(x.values())) for x in series.values() if len(x) > 1}
        return [
            own
            for own in (*((shift,) for shift in surplus), *sorted(together))
            if sum(surplus[x][0] for x in own) + self._further
            > self.fee + max(surplus[x][1] for x in own)
        ]

    def joint_series(self, rule: Rule, other: Rule) -> Series:
        """Give the shifts of both rules, if they could be those of one; else none."""
        shifts = sorted({*numbered_shifts(rule), *numbered_shifts(other)})
        is_series = not shifts[1:] or set.intersection(*(set(self._series_of(x)) for x in shifts))
        return (
            tuple(shifts) if is_series and len({x[:LONGEST] for x in shifts}) == len(shifts) else ()
        )

    def with_member(self, rule: Rule, shift: Numbered) -> Series:
        """Give the rule's shifts with this one, if all change one class in one way; else none."""
        rows = np.array(sorted([*numbered_shifts(rule), shift]))
        if rows[:, [1, LONGEST + 1]].any() or shift[0] in rule[:, SOURCE]:
            return ()
        is_member = numbered_series(self.inventory, rows[:, 0], rows[:, LONGEST]) == 0
        return tuple(map(tuple, rows.tolist())) if is_member.all() else ()

    def _series_of_shift(self, shift: Numbered) -> list[Hashable]:
        return series_of(self.inventory, *self._sides(shift))

    def _sides(self, shift: Numbered) -> tuple[Form, Form]:
        return self.inventory.side(shift[:LONGEST]), self.inventory.side(shift[LONGEST:])

    def proposal(
        self, now: BranchWords, shifts: Sequence[Numbered], later: Sequence[Rule] = ()
    ) -> Proposal:
        """Find the best environment for these shifts, and drop those that do not pay there.

        :param later: The rules that would follow it.
        """
        inventory, rule = self.inventory, rule_of(np.array(shifts))
        strictness, lapse, regularity, *_ = self.standard
        least = self.fee + min(map(self.naturalness, shifts))
        gain, of_shifts = best_rule(
            rule, cascade_of(later), *now, least, strictness, lapse, regularity, inventory.kinds,
            inventory.is_in, inventory.terms_of, inventory.costs, self._prices_for(shifts),
        )  # fmt: skip
        kept = of_shifts > [
            (self._further + self.naturalness(x)) * (len(shifts) > 1) for x in shifts
        ]
        if gain <= 0 or not kept.any():
            return Proposal(0, rule)
        if not kept.all():
            return self.proposal(now, list(compress(shifts, kept)), later)
        return Proposal(round(gain - self._price(shifts), 3), rule)


def numbered_shifts(rule: Rule) -> list[Numbered]:
    return list(map(tuple, rule[:, SOURCE:CONDITIONS].tolist()))
