"""Learning the ordered rules of one branch, from the words at its two ends.

A rule is paid for once, and an exception each time. The rule that saves most is applied, and the
next is sought in the result, so one rule can feed another (Brill 1995). A rule waits for any other
whose work it would spoil.
"""

from collections import defaultdict
from collections.abc import Sequence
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
from lingpy_em.history.change.environments import (
    PLAIN,
    TIE,
    price_of,
    prices_of,
)
from lingpy_em.history.change.gains import (
    LAPSE,
    WAYWARD,
    best_rule,
    gains_of_going_first,
    needed_shifts,
)
from lingpy_em.history.change.inventory import (
    CLASSES,
    NOTHING,
    TONE,
    Inventory,
    Words,
    classes_of,
)
from lingpy_em.numeric.arrays import Doubles, Indices

# These were chosen on simulated families, and on Latin from Proto-Italic.
#: In nats: the price of a rule besides its shift; of each further shift; and of a second sound.
RULE, FURTHER_SHIFT, CLUSTER = 7.0, 4.0, 2.0
#: So many of the next best rules may go before the best.
RIVALS = 16
#: In nats: below this cost a shift is in the table of known changes; and the cost of any other.
_KNOWN, _UNUSUAL = 4.0, 6.0

#: The sounds of a source and of an outcome, as in a row of a rule.
Numbered = tuple[int, ...]
#: The shifts of one rule.
Series = tuple[Numbered, ...]
_MANNERS = {"[stop]", "[fricative]", "[voiced]", "[nasal]", "[liquid]", "[aspirated]", "[palatal]"}
_MANNERS |= {"[long]", "[nasalised]", "[high]", "[low]", "V"}


class BranchWords(NamedTuple):
    """The words that pass along a branch."""

    words: Words
    #: Each as it is next known below.
    targets: Words
    #: Whether that is at the end of this branch. If not, a word can only speak against a rule.
    is_sure: np.ndarray
    #: In nats, the cost of any exception.
    rarity: float

    def only(self, rows: np.ndarray) -> "BranchWords":
        return BranchWords(self.words[rows], self.targets[rows], self.is_sure[rows], self.rarity)


class Proposal(NamedTuple):
    #: In nats, beyond the rule's price.
    gain: float
    rule: Rule


class RuleLearner:
    def __init__(self, inventory: Inventory, strictness: float = 1.0) -> None:
        """:param strictness: Below 1, rules are cheaper, and may have more exceptions."""
        self.inventory, self.prices = inventory, strictness * prices_of(inventory)
        self._strictness, self._rule, self._further = (
            strictness * x for x in (1, RULE, FURTHER_SHIFT)
        )
        self._series_of, self._naturalness = cache(self._series_of_shift), cache(self._cost_of)

    def learn(
        self, evidence: BranchWords, fixed: Sequence[Rule] = (), is_last: bool = True
    ) -> list[Rule]:
        """
        :param fixed: The linguist's rules, which stay as they are, and in their order.
        :param is_last: Whether these rules are kept, and so are worth a longer search.
        """
        rules = self._extended(evidence, [], fixed, fixed)
        if is_last and rules and (earlier := self._earlier_rules(evidence, rules, fixed)):
            rules = self._extended(evidence, earlier + rules, (), fixed)
        return self._pruned(evidence, rules, fixed)

    def _extended(
        self, evidence: BranchWords, rules: list[Rule], due: Sequence[Rule], fixed: Sequence[Rule]
    ) -> list[Rule]:
        """Add rules at the end while any pays. :param due: The fixed that are yet to come."""
        now, waiting = evidence._replace(words=self.derived(evidence.words, rules)), list(due)
        known, fresh = dict[Series, Proposal](), set[Series]()
        candidates = self._candidates(now)
        while True:
            # Most rules leave most gains as they were, so only the best are worked out again.
            for series in (x for x in candidates if x not in known):
                known[series] = self.proposal(now, series)
                fresh.add(series)
            ranked = [x for x in candidates if known[x].gain > 0]
            ranked.sort(key=lambda x: -known[x].gain)
            if not (ranked or waiting):
                if fresh.issuperset(candidates):
                    return rules
                known = {x: known[x] for x in fresh}
                continue
            if ranked and ranked[0] not in fresh:
                del known[ranked[0]]
                continue
            rivals = [known[x].rule for x in ranked[:RIVALS]]
            rivals = [x for x in rivals if not self._forestalls(now.words, x, waiting, fixed)]
            rule = self._first(now, waiting[0] if waiting else rivals[0], rivals, bool(waiting))
            if waiting and rule is waiting[0]:
                del waiting[0]
            elif (series := next(x for x in ranked if known[x].rule is rule)) not in fresh:
                del known[series]
                continue
            # Its cases in one word may interfere, so it can gain less than they did alone.
            elif self.gain(now, [rule]) <= self.price(rule) or self._undoes(
                evidence.words, rules, rule, fixed
            ):
                known[series] = Proposal(0, rule)
                continue
            else:
                rule = self._widened(now, rule)
            rules.append(rule)
            now = now._replace(words=self.derived(now.words, [rule]))
            fresh, candidates = set(), self._candidates(now)

    def _forestalls(
        self, words: Words, rule: Rule, later: Sequence[Rule], fixed: Sequence[Rule]
    ) -> bool:
        """Tell whether it would take any word away from a law of the linguist's that follows it."""
        if not (fixed and later):
            return False
        after = self.derived(words, [rule])
        rows = differ(words, after)
        ways = words[rows], after[rows]
        for other in later:
            results = self.derived(ways[0], [other]), self.derived(ways[1], [other])
            without, with_it = map(differ, ways, results)
            if (without & ~with_it).any() and any(other is x for x in fixed):
                return True
            ways = results
        return False

    def _undoes(self, words: Words, rules: list[Rule], rule: Rule, fixed: Sequence[Rule]) -> bool:
        """Tell whether it mostly takes back a law of the linguist's, and so hides its failure."""
        if not fixed:
            return False
        before = self.derived(words, rules)
        rows = differ(before, after := self.derived(before, [rule]))
        for law in (x for x in fixed if any(x is y for y in rules)):
            without = self.derived(words[rows], [x for x in rules if x is not law])
            if 2 * (~differ(without, after[rows])).sum() >= rows.sum():
                return True
        return False

    def _earlier_rules(
        self, evidence: BranchWords, rules: list[Rule], fixed: Sequence[Rule]
    ) -> list[Rule]:
        """Find the rules that must come first, since the others wipe out their conditions."""
        final = evidence._replace(words=self.derived(evidence.words, rules))
        gains = {x: self.proposal(evidence, x, rules).gain for x in self._candidates(final)}
        earlier: list[Rule] = []
        for series in sorted((x for x in gains if gains[x] > 0), key=lambda x: -gains[x]):
            gain, rule = self.proposal(evidence, series, later := [*earlier, *rules])
            pays = gain > 0 and self.gain(evidence, [rule, *later], later) > self.price(rule)
            if pays and not self._forestalls(evidence.words, rule, later, fixed):
                earlier.insert(0, rule)
        return earlier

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
        return self._saved(evidence, *(self.derived(evidence.words, x) for x in (others, rules)))

    def _saved(self, evidence: BranchWords, before: Words, after: Words) -> float:
        rows, old, new = self.costs(evidence, before, after)
        most = np.where(evidence.is_sure[rows], np.inf, 0)
        gains = np.clip(old - new, -evidence.rarity - LAPSE, most)
        return float((gains / (1 + np.minimum(old, new) / WAYWARD)).sum())

    def price(self, rule: Rule) -> float:
        return self._price(numbered_shifts(rule)) + price_of(rule[0, CONDITIONS:], self.prices)

    def _price(self, shifts: Sequence[Numbered]) -> float:
        return self._rule + sum(map(self._naturalness, shifts)) + self._further * (len(shifts) - 1)

    def _cost_of(self, shift: Numbered) -> float:
        """A cluster costs what its two sounds do, but no more than an unusual single shift."""
        (a, b), (c, d), costs = shift[:2], shift[LONGEST : LONGEST + 2], self.inventory.costs
        if not (b or d):
            return float(costs[a, c])
        return CLUSTER + float(min(costs[a, c] + costs[b, d], costs[a, d] + costs[b, c], _UNUSUAL))

    def _candidates(self, now: BranchWords) -> list[Series]:
        """List the shifts that might pay for a rule, alone and in their series."""
        inventory = self.inventory
        needs, uses = needed_shifts(*now, inventory.kinds, inventory.costs)
        keys, inverse = np.unique(needs[:, 0], return_inverse=True)
        sounds = keys.astype(np.int64)[:, None] // len(uses) ** np.arange(4) % len(uses)
        shifts = [(a, b, NOTHING, c, d, NOTHING) for a, b, c, d in sounds.tolist()]
        savings = np.bincount(inverse, needs[:, 1], len(keys))
        # A shift that most cases of its sound lack must also pay for a condition.
        counts = np.bincount(inverse, minlength=len(keys))
        is_partial = (counts < uses[sounds[:, 0]] / 3) & (sounds[:, 1] == NOTHING)
        rows = zip(
            shifts, savings.tolist(), (self._strictness * PLAIN * is_partial).tolist(), strict=True
        )
        surplus: dict[Numbered, tuple[float, float]] = {
            shift: (saving - self._naturalness(shift) - self._further, condition)
            for shift, saving, condition in rows
            if saving > self._further + 1
        }
        series: dict[object, dict[int, Numbered]] = defaultdict(dict)
        for shift in sorted(surplus, key=surplus.__getitem__):  # a sound's best is set last
            for name in self._series_of(shift) if surplus[shift][0] > 0 else ():
                series[name][shift[0]] = shift
        together = {tuple(sorted(x.values())) for x in series.values() if len(x) > 1}
        return [
            own
            for own in (*((shift,) for shift in surplus), *sorted(together))
            if sum(surplus[x][0] for x in own) + self._further
            > self._rule + max(surplus[x][1] for x in own)
        ]

    def _series_of_shift(self, shift: Numbered) -> list[object]:
        """Shifts are of one series if they have one outcome, or change the manner in one way."""
        old, new, sounds = shift[0], shift[LONGEST], self.inventory.sounds
        if shift[1] or shift[LONGEST + 1] or not old or self.inventory.kinds[old] == TONE:
            return []
        before, after = (_MANNERS.intersection(classes_of(sounds[x])) for x in (old, new))
        names: list[object] = [("V" in before, new)]
        if new and before != after and self.inventory.costs[old, new] < _KNOWN:
            names.append(("V" in before, frozenset(before - after), frozenset(after - before)))
        return names

    def proposal(
        self, now: BranchWords, shifts: Sequence[Numbered], later: Sequence[Rule] = ()
    ) -> Proposal:
        """Find the best environment for these shifts, and drop those that do not pay there.

        :param later: The rules that would follow it.
        """
        inventory, rule = self.inventory, rule_of(np.array(shifts))
        least = self._rule + min(map(self._naturalness, shifts))
        gain, of_shifts = best_rule(
            rule, cascade_of(later), *now, least, self._strictness, inventory.kinds,
            inventory.is_in, inventory.terms_of, inventory.costs, self.prices,
        )  # fmt: skip
        kept = of_shifts > [
            (self._further + self._naturalness(x)) * (len(shifts) > 1) for x in shifts
        ]
        if gain <= 0 or not kept.any():
            return Proposal(0, rule)
        if not kept.all():
            return self.proposal(now, list(compress(shifts, kept)), later)
        return Proposal(round(gain - self._price(shifts), 3), rule)

    def _first(self, now: BranchWords, rule: Rule, rivals: list[Rule], is_fixed: bool) -> Rule:
        """Give this rule, or a rival that does more good if it comes before it."""
        waiting = [x for x in rivals if x is not rule]
        while True:
            tables = self.inventory.kinds, self.inventory.is_in, self.inventory.costs
            others = [x for x in waiting if not _does_work_of(x, rule)]
            gains = gains_of_going_first(rule, cascade_of(others), *now, *tables)
            if not len(gains) or gains.max() < (self._rule if is_fixed else now.rarity):
                return rule
            rule = others[int(gains.round(3).argmax())]
            waiting = [x for x in waiting if x is not rule]

    def _widened(self, now: BranchWords, rule: Rule) -> Rule:
        """A rule with one outcome for several sounds takes their whole class, if it can."""
        shifts, inventory = numbered_shifts(rule), self.inventory
        if len(shifts) < 3 or len(outcomes := {x[LONGEST:] for x in shifts}) > 1:
            return rule
        (outcome,) = outcomes
        for name in CLASSES:
            members = [x for x in inventory.members(inventory.classes[name]) if x != outcome[0]]
            if {x[0] for x in shifts} <= set(members):
                rows = [(x, *[NOTHING] * (LONGEST - 1), *outcome) for x in members]
                wider = rule_of(np.array(rows), rule[0, CONDITIONS:])
                if self.gain(now, [wider], [rule]) > -TIE:
                    return wider
        return rule

    def _pruned(
        self, evidence: BranchWords, rules: list[Rule], fixed: Sequence[Rule]
    ) -> list[Rule]:
        """A later rule may have made an earlier one needless."""
        kept, final = list[Rule](), self.derived(evidence.words, rules)
        for k, rule in enumerate(rules):
            after = self.derived(evidence.words, [rule])
            rows = np.flatnonzero(differ(evidence.words, after))
            part = evidence.only(rows)
            without = self.derived(part.words, rules[k + 1 :])
            if self._saved(part, without, final[rows]) > self._rule or any(
                rule is x for x in fixed
            ):
                kept.append(rule)
                evidence = evidence._replace(words=after)
            else:
                final[rows] = without
        return kept


def numbered_shifts(rule: Rule) -> list[Numbered]:
    return list(map(tuple, rule[:, SOURCE:CONDITIONS].tolist()))


def _does_work_of(rival: Rule, rule: Rule) -> bool:
    """Tell whether it has one of the rule's shifts, alone or within a cluster."""
    return any(
        theirs == ours
        or (
            (theirs[1] or theirs[LONGEST + 1])
            and ours[0] in theirs[:2]
            and ours[LONGEST] in theirs[LONGEST:]
        )
        for theirs in numbered_shifts(rival)
        for ours in numbered_shifts(rule)
    )
