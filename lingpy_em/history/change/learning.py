"""Learning the ordered rules of one branch, from the words at its two ends.

A rule is paid for once, and an exception each time. The rule that saves most is applied, and the
next is sought in the result, so one rule can feed another (Brill 1995). A rule waits for any other
whose work it would spoil.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.cascade import (
    CONDITIONS,
    GOES_ON,
    LONGEST,
    PLACES,
    SOURCE,
    STRESS,
    Rule,
    add_outcome,
    append,
    cascade_of,
    derive,
    derived,
    differ,
    edits,
    irregularities,
    irregularity,
    look_around,
    rule_of,
    source_ends,
)
from lingpy_em.history.change.environments import (
    TIE,
    best_environment,
    holds,
    price_of,
    prices_of,
)
from lingpy_em.history.change.inventory import (
    CLASSES,
    EDGE,
    NOTHING,
    TONE,
    Inventory,
    Words,
    classes_of,
)
from lingpy_em.numeric.arrays import Doubles, Floats
from lingpy_em.numeric.kernel import kernel

# These were chosen on simulated families, and on Latin from Proto-Italic.
#: In nats: the price of a rule besides its shift; of each further shift; and of a second sound.
RULE, FURTHER_SHIFT, CLUSTER = 7.0, 4.0, 2.0
#: The share of its cases that a rule must get right.
REGULARITY = 0.6
#: An environment must part the cases by this share of its price, or chance may have made it fit.
CONTRAST = 0.6
#: What counts of a gain in a word that may as well have changed on a lower branch.
UNSURE = 0.0
#: So many of the next best rules may go before the best.
RIVALS = 16

#: The sounds of a source and of an outcome, as in a row of a rule.
Shift = tuple[int, ...]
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


class _Proposal(NamedTuple):
    gain: float
    rule: Rule


class Learner:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory, self.prices = inventory, prices_of(inventory)
        self._series_of = cache(self._series_of_shift)

    def learn(self, evidence: BranchWords, fixed: Sequence[Rule] = ()) -> list[Rule]:
        """:param fixed: The linguist's rules, which stay as they are, and in their order."""
        rules, waiting, now = list[Rule](), list(fixed), evidence
        undoing = {_reversed(shift) for rule in fixed for shift in _shifts(rule)}
        known: dict[tuple[Shift, ...], _Proposal] = {}
        fresh, candidates, is_renewed = set(), self._candidates(now, undoing), False
        while True:
            # Most rules leave most gains as they were, so only the best are worked out again.
            for shifts in (x for x in candidates if x not in known):
                known[shifts] = self._proposal(now, shifts)
                fresh.add(shifts)
            ranked = sorted(
                (x for x in candidates if known[x].gain > 0), key=lambda x: -known[x].gain
            )
            if ranked and ranked[0] not in fresh:
                del known[ranked[0]]
                continue
            if not (ranked or waiting):
                if is_renewed or not rules:
                    return self._pruned(evidence, rules, fixed)
                known, is_renewed = {x: known[x] for x in fresh}, True
                continue
            rivals = [known[x].rule for x in ranked[:RIVALS]]
            rule = self._first(now, waiting[0] if waiting else rivals[0], rivals, bool(waiting))
            if waiting and rule is waiting[0]:
                del waiting[0]
            else:
                shifts = next(x for x in ranked if known[x].rule is rule)
                if self.gain(now, [rule]) <= self.price(rule):
                    known[shifts] = _Proposal(0, rule)
                    fresh.add(shifts)
                    continue
                rule = self._widened(now, rule)
            rules.append(rule)
            now = now._replace(words=self.derived(now.words, [rule]))
            fresh, candidates, is_renewed = set(), self._candidates(now, undoing), False

    def derived(self, words: Words, rules: Sequence[Rule]) -> Words:
        cascade = rules[0] if len(rules) == 1 else cascade_of(list(rules))
        return derived(words, cascade, self.inventory.kinds, self.inventory.is_in)

    def gains(
        self, evidence: BranchWords, before: Words, after: Words
    ) -> tuple[np.ndarray, Doubles]:
        """Give the words in which two derivations differ, and what the second saves in each."""
        rows = np.flatnonzero(differ(before, after))
        old, new = (
            irregularities(x[rows], evidence.targets[rows], self.inventory.costs, evidence.rarity)
            for x in (before, after)
        )
        return rows, old - new

    def gain(
        self, evidence: BranchWords, rules: Sequence[Rule], others: Sequence[Rule] = ()
    ) -> float:
        """Give the nats that these rules save, in place of the others."""
        before, after = (self.derived(evidence.words, x) for x in (others, rules))
        rows, gains = self.gains(evidence, before, after)
        return float(np.where((gains < 0) | evidence.is_sure[rows], gains, UNSURE * gains).sum())

    def price(self, rule: Rule) -> float:
        return self._price(_shifts(rule)) + price_of(rule[0, CONDITIONS:], self.prices)

    def _price(self, shifts: Sequence[Shift]) -> float:
        return RULE + sum(map(self._naturalness, shifts)) + FURTHER_SHIFT * (len(shifts) - 1)

    def _naturalness(self, shift: Shift) -> float:
        (a, b), (c, d), costs = shift[:2], shift[LONGEST : LONGEST + 2], self.inventory.costs
        if not (b or d):
            return float(costs[a, c])
        return CLUSTER + float(min(costs[a, c] + costs[b, d], costs[a, d] + costs[b, c], 6))

    def _candidates(self, now: BranchWords, barred: set[Shift]) -> list[tuple[Shift, ...]]:
        """List the shifts that two words or more need, alone and in their series."""
        wrong = now.is_sure & differ(now.words, now.targets)
        pairs = edits(now.words[wrong], now.targets[wrong], self.inventory.costs, now.rarity)
        counts = {x: n for x, n in _needed_shifts(pairs, self.inventory.kinds) if x not in barred}
        series: dict[object, dict[int, Shift]] = defaultdict(dict)
        for shift in sorted(counts, key=counts.__getitem__):  # a sound's commonest is set last
            for name in self._series_of(shift):
                series[name][shift[0]] = shift
        together = {tuple(sorted(x.values())) for x in series.values() if len(x) > 1}
        return [
            *((shift,) for shift, count in counts.items() if count > 1),
            *sorted(x for x in together if sum(map(counts.__getitem__, x)) > 2),
        ]

    def _series_of_shift(self, shift: Shift) -> list[object]:
        """Shifts are of one series if they have one outcome, or change the manner in one way."""
        old, new, sounds = shift[0], shift[LONGEST], self.inventory.sounds
        if shift[1] or shift[LONGEST + 1] or not old or self.inventory.kinds[old] == TONE:
            return []
        before, after = (_MANNERS.intersection(classes_of(sounds[x])) for x in (old, new))
        names: list[object] = [("V" in before, new)]
        if new and before != after and self.inventory.costs[old, new] < 4:
            names.append(("V" in before, frozenset(before - after), frozenset(after - before)))
        return names

    def _proposal(self, now: BranchWords, shifts: Sequence[Shift]) -> _Proposal:
        inventory, rule = self.inventory, rule_of(np.array(shifts))
        tables = inventory.kinds, inventory.is_in, inventory.terms_of, inventory.costs, self.prices
        gain, of_shifts = _best_rule(rule, *now, RULE, *tables)
        kept = of_shifts > [
            (FURTHER_SHIFT + self._naturalness(x)) * (len(shifts) > 1) for x in shifts
        ]
        if gain <= 0 or not kept.any():
            return _Proposal(0, rule)
        if not kept.all():
            return self._proposal(
                now, [x for x, is_kept in zip(shifts, kept, strict=True) if is_kept]
            )
        return _Proposal(round(gain - self._price(shifts), 3), rule)

    def _first(self, now: BranchWords, rule: Rule, rivals: list[Rule], is_fixed: bool) -> Rule:
        """Give this rule, or a rival that does more good if it comes before it."""
        waiting = [x for x in rivals if x is not rule]
        while True:
            tables = self.inventory.kinds, self.inventory.is_in, self.inventory.costs
            others = [x for x in waiting if not _overlap(x, rule)]
            gains = _gains_of_going_first(rule, cascade_of(others), *now, *tables)
            if not len(gains) or gains.max() < (RULE if is_fixed else now.rarity):
                return rule
            rule = others[int(gains.round(3).argmax())]
            waiting = [x for x in waiting if x is not rule]

    def _widened(self, now: BranchWords, rule: Rule) -> Rule:
        """A rule with one outcome for several sounds takes their whole class, if it can."""
        shifts, inventory = _shifts(rule), self.inventory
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
            changed, gains = self.gains(part, without, final[rows])
            gain = gains[(gains < 0) | part.is_sure[changed]].sum()
            if gain > RULE or any(rule is x for x in fixed):
                kept.append(rule)
                evidence = evidence._replace(words=after)
            else:
                final[rows] = without
        return kept


def _shifts(rule: Rule) -> list[Shift]:
    return list(map(tuple, rule[:, SOURCE:CONDITIONS].tolist()))


def _reversed(shift: Shift) -> Shift:
    return shift[LONGEST:] + shift[:LONGEST]


def _overlap(one: Rule, other: Rule) -> bool:
    return not set(_shifts(one)).isdisjoint(_shifts(other))


def _needed_shifts(pairs: Words, kinds: Words) -> Iterator[tuple[Shift, int]]:
    """Count the single edits, and each two beside each other that may be one change."""
    word, old, new = pairs.T
    is_edit, is_sound = old != new, (old != EDGE) & (new != EDGE)
    is_segment = is_sound & (kinds[old] != TONE) & (kinds[new] != TONE)
    is_pair = (word[1:] == word[:-1]) & is_segment[1:] & is_segment[:-1]
    is_added, is_lost = old == NOTHING, new == NOTHING
    is_fusion = is_edit[1:] & is_edit[:-1] & (is_lost[1:] | is_lost[:-1] | is_added[1:])
    is_pair &= (
        is_fusion
        | (is_added[1:] != is_added[:-1])
        | (is_edit[1:] & (old[1:] == new[:-1]) & (new[1:] == old[:-1]))
    )
    single, first = np.flatnonzero(is_edit & is_sound), np.flatnonzero(is_pair)
    rows = np.zeros((len(single) + len(first), 2 * LONGEST), np.int32)
    for column, sounds in (0, old), (LONGEST, new):
        a, b = sounds[first], sounds[first + 1]
        rows[:, column] = np.append(sounds[single], np.where(a, a, b))
        rows[len(single) :, column + 1] = np.where(a, b, NOTHING)
    counts: dict[Shift, int] = defaultdict(int)
    for row in map(tuple, rows.tolist()):
        counts[row] += 1
    return iter(sorted(counts.items()))


@kernel
def _best_rule(
    rule: Rule,
    words: Words,
    targets: Words,
    is_sure: np.ndarray,
    rarity: float,
    least: float,
    kinds: Words,
    is_in: np.ndarray,
    terms_of: Words,
    costs: Floats,
    prices: Doubles,
) -> tuple[float, Doubles]:
    """Give the rule its best environment. Return its gain there, and that of each shift.

    :param least: Below this gain, it is not worth the search.
    """
    room, width = words.size, words.shape[1]
    seen, gains, shift = (
        np.empty((room, PLACES), np.int32),
        np.empty(room),
        np.empty(room, np.int32),
    )
    table, new = np.empty((width, width), np.float32), np.empty(width, np.int32)
    count, most, of_shifts = 0, 0.0, np.zeros(len(rule))
    for n in range(len(words)):
        word, before = words[n], -1.0
        for start in range(1, word[0] + 2):
            for row in range(len(rule)):
                stop = source_ends(rule, row, word, start)
                if stop:
                    if before < 0:
                        before = irregularity(word, targets[n], costs, rarity, table)
                    look_around(word, start, stop, kinds, seen[count])
                    new[0] = 0
                    for i in range(1, word[0] + 2):
                        if i == start:
                            add_outcome(rule, row, seen[count, STRESS], kinds, new)
                        if i <= word[0] and not start <= i < stop:
                            append(new, word[i])
                    gain = before - irregularity(new, targets[n], costs, rarity, table)
                    gains[count] = gain if is_sure[n] or gain < 0 else UNSURE * gain
                    shift[count], most = row, most + max(gains[count], 0.0)
                    count += 1
    if most < least:
        return 0.0, of_shifts
    conditions = np.zeros(PLACES, np.int32)
    gain = best_environment(seen[:count], gains[:count], terms_of, is_in, prices, conditions)
    # By whether a case is in the environment, and whether it has the shift.
    cases = np.zeros((2, 2))
    for case in range(count):
        is_inside = holds(seen, case, conditions, is_in)
        of_shifts[shift[case]] += gains[case] * is_inside
        cases[int(is_inside), int(gains[case] > rarity)] += gains[case] != 0
    for row in range(len(rule)):
        for place in range(PLACES):
            rule[row, CONDITIONS + place] = conditions[place]
    contrast = _entropy(cases[0, 0] + cases[1, 0], cases[0, 1] + cases[1, 1])
    contrast -= _entropy(cases[0, 0], cases[0, 1]) + _entropy(cases[1, 0], cases[1, 1])
    is_regular = cases[1, 1] >= max(REGULARITY * (cases[1, 0] + cases[1, 1]), 2)
    is_sound = is_regular and contrast + TIE >= CONTRAST * price_of(conditions, prices)
    return gain if is_sound else 0.0, of_shifts


@kernel
def _entropy(a: float, b: float) -> float:
    """Give the nats that it takes to say which of a + b cases are the a."""
    return a * math.log((a + b) / a) + b * math.log((a + b) / b) if a and b else 0.0


@kernel
def _gains_of_going_first(
    rule: Rule,
    rivals: Rule,
    words: Words,
    targets: Words,
    is_sure: np.ndarray,
    rarity: float,
    kinds: Words,
    is_in: np.ndarray,
    costs: Floats,
) -> Doubles:
    """Give, for each rule of a cascade, what it saves before this rule more than after it."""
    gains, count, first, width = np.zeros(len(rivals)), 0, 0, words.shape[1]
    table, seen = np.empty((width, width), np.float32), np.empty(PLACES, np.int32)
    after, new = derived(words, rule, kinds, is_in), np.empty(width, np.int32)
    for last in range(len(rivals)):
        if not rivals[last, GOES_ON]:
            rival = rivals[first : last + 1]
            early, late = derived(words, rival, kinds, is_in), derived(after, rival, kinds, is_in)
            is_changed = differ(words, early)
            for n in range(len(words)):
                if is_changed[n]:
                    derive(early[n], rule, kinds, is_in, new, seen)
                else:
                    for i in range(after[n, 0] + 1):
                        early[n, i] = after[n, i]
            is_changed = differ(early, late)
            for n in range(len(words)):
                if is_sure[n] and is_changed[n]:
                    gains[count] += irregularity(late[n], targets[n], costs, rarity, table)
                    gains[count] -= irregularity(early[n], targets[n], costs, rarity, table)
            count, first = count + 1, last + 1
    return gains[:count]
