"""Searching for the ordered rules of one branch, from the words at its two ends.

The rule that saves most is applied, and the next is sought in the result, so one rule can feed
another (Brill 1995). A rule waits for any other whose work it would spoil. An early rule is still
chosen in ignorance of the later ones, so each is then stated and placed anew.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse, product

import numpy as np

from lingpy_em.align.scores import LARYNGEAL, kind_of, sound_of
from lingpy_em.history.change.cascade import (
    CONDITIONS,
    LONGEST,
    OUTCOME,
    SOURCE,
    Rule,
    cascade_of,
    differ,
    is_among,
    rule_of,
)
from lingpy_em.history.change.environments import TIE
from lingpy_em.history.change.gains import gains_of_going_first
from lingpy_em.history.change.inventory import CLASSES, NOTHING, SOUND, Words, classes_of
from lingpy_em.history.change.learning import (
    BranchWords,
    Numbered,
    Proposal,
    RuleLearner,
    Series,
    numbered_shifts,
)

#: So many of the next best rules may go before the best.
RIVALS = 16
#: In nats, what a new statement or place of a rule must save, so that a tie changes nothing.
_BETTER = 1.0
#: The most times that one rule may stand in a cascade.
_REPEATS = 2
_SORTS = {"[stop]", "[fricative]", "[nasal]", "[liquid]", "[glide]"}


class Search:
    def __init__(
        self,
        learner: RuleLearner,
        evidence: BranchWords,
        fixed: Sequence[Rule] = (),
        below: Sequence[Rule] = (),
    ) -> None:
        """
        :param fixed: The linguist's rules, which stay as they are, and in their order.
        :param below: Those of lower branches.
        """
        self._learner, self._evidence, self._fixed = learner, evidence, fixed
        self._derived, self._below = learner.derived, below

    def cascade(self, revisions: int = 0) -> list[Rule]:
        rules = self._extended([], self._fixed)
        for _ in range(revisions if rules else 0):
            revised = self._moved(self._restated(self._joined(self._earlier(rules) + rules)))
            if list(map(id, revised)) == list(map(id, rules)):
                break
            rules = self._extended(revised)
        rules = self._completed(self._fused(self._parted(rules))) if revisions else rules
        return self._sparing(self._pruned(rules))

    def _is_fixed(self, rule: Rule) -> bool:
        return is_among(rule, self._fixed)

    def _after(self, evidence: BranchWords, rules: Sequence[Rule]) -> BranchWords:
        return evidence._replace(words=self._derived(evidence.words, rules))

    def _extended(self, rules: list[Rule], due: Sequence[Rule] = ()) -> list[Rule]:
        """Add rules at the end while any pays. :param due: The fixed that are yet to come."""
        learner, now, waiting = self._learner, self._after(self._evidence, rules), list(due)
        known, fresh = dict[Series, Proposal](), set[Series]()
        candidates = learner.candidates(now)
        while True:
            # Most rules leave most gains as they were, so only the best are worked out again.
            for series in (x for x in candidates if x not in known):
                known[series] = learner.proposal(now, series)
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
            rivals = [x for x in rivals if not self._forestalls(now.words, x, waiting)]
            if not (rivals or waiting):
                known |= {x: known[x]._replace(gain=0) for x in ranked[:RIVALS]}
                fresh.update(ranked[:RIVALS])
                continue
            rule = self._first(now, waiting[0] if waiting else rivals[0], rivals)
            if waiting and rule is waiting[0]:
                del waiting[0]
            elif (series := next(x for x in ranked if known[x].rule is rule)) not in fresh:
                del known[series]
                continue
            # Its cases in one word may interfere, so it can gain less than they did alone.
            elif learner.gain(now, [rule]) <= learner.price(rule) or self._undoes(rules, rule):
                known[series] = Proposal(0, rule)
                continue
            else:
                rule = self._widened(now, rule)
                # A rule pays only a lapse for what it spoils, so two could undo each other forever.
                if sum(np.array_equal(x, rule) for x in rules) >= _REPEATS:
                    known[series] = Proposal(0, rule)
                    continue
            rules.append(rule)
            now = self._after(now, [rule])
            fresh, candidates = set(), learner.candidates(now)

    def _first(self, now: BranchWords, rule: Rule, rivals: list[Rule]) -> Rule:
        """Give this rule, or a rival that does more good if it comes before it."""
        inventory, waiting = self._learner.inventory, [x for x in rivals if x is not rule]
        least = self._learner.fee if self._is_fixed(rule) else now.rarity
        while True:
            tables = inventory.kinds, inventory.is_in, inventory.costs
            others = [x for x in waiting if not _share_work(x, rule)]
            gains = gains_of_going_first(rule, cascade_of(others), *now, *tables)
            if not len(gains) or gains.max() < least:
                return rule
            rule = others[int(gains.round(3).argmax())]
            waiting = [x for x in waiting if x is not rule]

    def _widened(self, now: BranchWords, rule: Rule, later: Sequence[Rule] = ()) -> Rule:
        """A rule with one outcome for several sounds takes their whole class, if it can."""
        shifts, inventory = numbered_shifts(rule), self._learner.inventory
        if len(shifts) < 3 or len(outcomes := {x[LONGEST:] for x in shifts}) > 1:
            return rule
        (outcome,) = outcomes
        for name in CLASSES:
            members = [x for x in inventory.members(inventory.classes[name]) if x != outcome[0]]
            if {x[0] for x in shifts} <= set(members):
                rows = [(x, *[NOTHING] * (LONGEST - 1), *outcome) for x in members]
                wider = rule_of(np.array(rows), rule[0, CONDITIONS:])
                if self._learner.gain(now, [wider, *later], [rule, *later]) > -TIE:
                    return wider
        return rule

    def _forestalls(self, words: Words, rule: Rule, later: Sequence[Rule]) -> bool:
        """Tell whether it would take any word away from a law of the linguist's that follows it.

        From a law of a lower branch it may take some words, but not most.
        """
        if not ((self._fixed and later) or self._below):
            return False
        after = self._derived(words, [rule])
        for law in self._below:
            without, with_it = (differ(x, self._derived(x, [law])).sum() for x in (words, after))
            if 2 * with_it < without:
                return True
        rows = differ(words, after)
        ways = words[rows], after[rows]
        for other in later:
            results = self._derived(ways[0], [other]), self._derived(ways[1], [other])
            without, with_it = map(differ, ways, results)
            if (without & ~with_it).any() and self._is_fixed(other):
                return True
            ways = results
        return False

    def _undoes(self, rules: Sequence[Rule], rule: Rule) -> bool:
        """Tell whether it mostly takes back a law of the linguist's, and so hides its failure."""
        if not self._fixed:
            return False
        before = self._derived(self._evidence.words, rules)
        rows = differ(before, after := self._derived(before, [rule]))
        for law in filter(self._is_fixed, rules):
            without = self._derived(self._evidence.words[rows], [x for x in rules if x is not law])
            if 2 * (~differ(without, after[rows])).sum() >= rows.sum():
                return True
        return False

    def _sparing(self, rules: list[Rule]) -> list[Rule]:
        """A rule may come to work against a law of the linguist's only when another has gone."""
        words = self._evidence.words
        for k, rule in enumerate(rules if self._fixed or self._below else ()):
            earlier, later = rules[:k], rules[k + 1 :]
            if not self._is_fixed(rule) and self._hinders(words, rule, earlier, later):
                return self._sparing([*earlier, *later])
            words = self._derived(words, [rule])
        return rules

    def _hinders(
        self, words: Words, rule: Rule, earlier: Sequence[Rule], later: Sequence[Rule]
    ) -> bool:
        return self._forestalls(words, rule, later) or self._undoes(earlier, rule)

    def _between(
        self, now: BranchWords, series: Series, earlier: Sequence[Rule], later: Sequence[Rule]
    ) -> list[Rule]:
        """Give the best rule with these shifts at this place, or none. It spares the fixed."""
        gain, rule = self._learner.proposal(now, series, later)
        return [] if gain <= 0 or self._hinders(now.words, rule, earlier, later) else [rule]

    def _earlier(self, rules: list[Rule]) -> list[Rule]:
        """Find the rules that must come first, since the others wipe out their conditions."""
        learner, evidence = self._learner, self._evidence
        candidates = learner.candidates(self._after(evidence, rules))
        gains = {x: learner.proposal(evidence, x, rules).gain for x in candidates}
        earlier: list[Rule] = []
        for series in sorted((x for x in gains if gains[x] > 0), key=lambda x: -gains[x]):
            for rule in self._between(evidence, series, [], later := [*earlier, *rules]):
                if learner.gain(evidence, [rule, *later], later) > learner.price(rule):
                    earlier.insert(0, rule)
        return earlier

    def _joined(self, rules: list[Rule]) -> list[Rule]:
        """Let a rule take over the work of later ones of its series, if one environment will do."""
        learner, now, k = self._learner, self._evidence, 0
        while k < len(rules):
            rule, later = rules[k], rules[k + 1 :]
            partners = defaultdict(list)
            for x in () if self._is_fixed(rule) else filterfalse(self._is_fixed, later):
                partners[learner.joint_series(rule, x)].append(x)
            for series, own in partners.items():
                rest = [x for x in later if not is_among(x, own)]
                for new in self._between(now, series, rules[:k], rest) if series else ():
                    prices = sum(map(learner.price, [rule, *own])) - learner.price(new)
                    if learner.gain(now, [new, *rest], [rule, *later]) + prices > _BETTER:
                        rules = [*rules[:k], new, *rest]
                if rules[k] is not rule:
                    break
            else:
                now, k = self._after(now, [rule]), k + 1
        return rules

    def _restated(self, rules: list[Rule]) -> list[Rule]:
        """Give each rule its best statement in view of the later ones. That may be none."""
        learner, now, done = self._learner, self._evidence, list[Rule]()
        for k, rule in enumerate(rules):
            best, later, most = [rule], rules[k + 1 :], _BETTER - learner.price(rule)
            if not self._is_fixed(rule):
                part = now.only(_open_to(rule, now.words))
                final = self._derived(part.words, [rule, *later])
                for own in self._statements(part, rule, done, later):
                    gain = learner.saved(part, final, self._derived(part.words, [*own, *later]))
                    if (gain := round(gain - sum(map(learner.price, own)), 3)) > most:
                        best, most = own, gain
            done += best
            now = self._after(now, best)
        return done

    def _statements(
        self, now: BranchWords, rule: Rule, earlier: list[Rule], later: list[Rule]
    ) -> Iterator[list[Rule]]:
        """It may go, or have another environment; and one of its shifts may have its own."""
        shifts = numbered_shifts(rule)
        yield []
        yield self._between(now, tuple(shifts), earlier, later)
        for k, shift in enumerate(shifts if shifts[1:] else ()):
            rest = rule_of(np.delete(rule[:, SOURCE:CONDITIONS], k, 0), rule[0, CONDITIONS:])
            own = self._between(self._after(now, [rest]), (shift,), [*earlier, rest], later)
            yield [rest, *own]

    def _moved(self, rules: list[Rule]) -> list[Rule]:
        """Try each rule as the first and as the last, with the best environment for that place."""
        learner, evidence = self._learner, self._evidence
        for rule in [x for x in rules if not self._is_fixed(x)]:
            rest, most = [x for x in rules if x is not rule], _BETTER - learner.price(rule)
            final = self._derived(evidence.words, rules)
            for k in {0, len(rest)} - {next(k for k, x in enumerate(rules) if x is rule)}:
                now = self._after(evidence, rest[:k])
                for new in self._between(now, tuple(numbered_shifts(rule)), rest[:k], rest[k:]):
                    gain = learner.saved(now, final, self._derived(now.words, [new, *rest[k:]]))
                    if (gain := round(gain - learner.price(new), 3)) > most:
                        rules, most = [*rest[:k], new, *rest[k:]], gain
        return rules

    def _parted(self, rules: list[Rule]) -> list[Rule]:
        """Unlike consonants may share a loss only to save a price. A linguist would part them.

        This comes last, since the search finds the big losses of a long branch only as wholes.
        """
        learner, now, done = self._learner, self._evidence, list[Rule]()
        for k, rule in enumerate(rules):
            own, later = [rule], rules[k + 1 :]
            sorts = [] if self._is_fixed(rule) else self._lost_sorts(rule)
            if sorts[1:] and self._widened(now, rule, later) is rule:
                parts = list[Rule]()
                for series in sorts:
                    parts += self._between(self._after(now, parts), series, done + parts, later)
                if learner.gain(now, parts + later, [rule, *later]) > -learner.price(rule):
                    own = parts
            done += own
            now = self._after(now, own)
        return done

    def _fused(self, rules: list[Rule]) -> list[Rule]:
        """A loss may be half of a fusion, whose other half a wider rule has done by the way.

        Where both explain the words about as well, a linguist would state the fusion.
        """
        learner, evidence = self._learner, self._evidence
        losses = [x for x in rules if len(x) == 1 and not (x[0, OUTCOME] or self._is_fixed(x))]
        single = [x for x in learner.candidates(evidence) if len(x) == 1] if losses else []
        for loss in losses:
            rest, (half,) = [x for x in rules if x is not loss], numbered_shifts(loss)
            fusions = (x for x in single if x[0][LONGEST] and _is_part_of(half, x[0]))
            for new in (x for own in fusions for x in self._between(evidence, own, [], rest)):
                saving = learner.price(loss) - learner.price(new)
                if learner.gain(evidence, [new, *rest], rules) + saving > -_BETTER:
                    rules = [new, *rest]
                    break
        return rules

    def _completed(self, rules: list[Rule]) -> list[Rule]:
        """A series makes its other members likely, so two words are enough for one of those."""
        learner, now, done = self._learner, self._evidence, list[Rule]()
        needed = learner.needed(self._after(now, rules), now.rarity) if rules else {}
        for k, rule in enumerate(rules):
            best, later = rule, rules[k + 1 :]
            for shift in () if self._is_fixed(rule) else needed:
                if series := learner.with_member(best, shift):
                    wider = rule_of(np.array(series), rule[0, CONDITIONS:])
                    gain = learner.gain(now, [wider, *later], [best, *later])
                    if gain > now.rarity + learner.naturalness(shift) + TIE:
                        best = wider
            done.append(best)
            now = self._after(now, [best])
        return done

    def _lost_sorts(self, rule: Rule) -> list[Series]:
        """Group the shifts of a loss by the manner of their sounds."""
        shifts, sorts = numbered_shifts(rule), defaultdict(list)
        for shift in () if any(x[LONGEST] for x in shifts) else shifts:
            sorts[_sort_of(self._learner.inventory.sounds[shift[0]])].append(shift)
        return list(map(tuple, sorts.values()))

    def _pruned(self, rules: list[Rule]) -> list[Rule]:
        """A later rule may have made an earlier one needless."""
        learner, now = self._learner, self._evidence
        kept, final = list[Rule](), self._derived(now.words, rules)
        for k, rule in enumerate(rules):
            after = self._after(now, [rule])
            part = now.only(rows := np.flatnonzero(differ(now.words, after.words)))
            without = self._derived(part.words, rules[k + 1 :])
            if learner.saved(part, without, final[rows]) > learner.fee or self._is_fixed(rule):
                kept.append(rule)
                now = after
            else:
                final[rows] = without
        return kept


def _sort_of(sound: str) -> str:
    if kind_of(sound_of(sound)) == LARYNGEAL:
        return "laryngeal"
    return next((x for x in classes_of(sound) if x in _SORTS), "")


def _open_to(rule: Rule, words: Words) -> np.ndarray:
    """Tell for each word whether the rule's shifts could change it in any environment."""
    return np.isin(words[:, 1:] & SOUND, rule[:, SOURCE]).any(1) | (rule[0, SOURCE] == NOTHING)


def _share_work(one: Rule, other: Rule) -> bool:
    """Tell whether a shift of either is one of the other's, alone or within a cluster."""
    pairs = product(numbered_shifts(one), numbered_shifts(other))
    return any(a == b or _is_part_of(a, b) or _is_part_of(b, a) for a, b in pairs)


def _is_part_of(shift: Numbered, whole: Numbered) -> bool:
    is_cluster = bool(whole[1] or whole[LONGEST + 1])
    return is_cluster and shift[0] in whole[:2] and shift[LONGEST] in whole[LONGEST:]
