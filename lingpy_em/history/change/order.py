"""Which rules of a branch must precede which, with a word that proves it.

A cascade has some order for all its rules, but the words show only a part of it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.cascade import LONGEST, Rule, differ, is_among
from lingpy_em.history.change.inventory import NOTHING, Words
from lingpy_em.history.change.learning import BranchWords, RuleLearner, numbered_shifts

#: So many words, more than speak against it, prove an order. One may be an accident.
PROOFS = 2
#: In nats, what the other order must cost more, even if its rules are stated anew.
MARGIN = 7.0
#: An order is stated only if both its changes are right with this probability. Then over nine in
#: ten orders are true, on simulated families other than the benchmark's.
LIKELY = 0.88


class Proof(NamedTuple):
    #: The places of the two rules in the cascade.
    earlier: int
    later: int
    #: The word's place in the evidence, and what the other order would make of it.
    word: int
    otherwise: Words


def proven_orders(
    learner: RuleLearner,
    evidence: BranchWords,
    rules: Sequence[Rule],
    fixed: Sequence[Rule],
    probabilities: Sequence[float],
) -> Iterator[Proof]:
    """An order that follows from two others is left out.

    :param fixed: The linguist's rules, which are never stated anew.
    :param probabilities: For each rule, that it is right.
    """
    stages = [evidence.words]
    for rule in rules:
        stages.append(learner.derived(stages[-1], [rule]))
    touched = [differ(a, b) & evidence.is_sure for a, b in pairwise(stages)]
    before: list[set[int]] = []
    for later, second in enumerate(rules):
        before.append(set())
        for earlier in reversed(range(later)):
            if earlier in before[later] or probabilities[earlier] * probabilities[later] < LIKELY:
                continue
            # The two swap as neighbours, so that no third rule is the cause of a difference.
            first, between = rules[earlier], range(earlier + 1, later)
            needed = [rules[k] for k in between if k in before[later]]
            rows = np.flatnonzero(touched[earlier] | touched[later])
            start = learner.derived(stages[earlier][rows], needed)
            ours, swapped = (learner.derived(start, x) for x in ([first, second], [second, first]))
            if (is_other := differ(ours, swapped)).sum() < PROOFS:
                continue
            rest = [*(rules[k] for k in between if k not in before[later]), *rules[later + 1 :]]
            ours, swapped = (learner.derived(x[is_other], rest) for x in (ours, swapped))
            changed, old, new = learner.costs(evidence.only(rows := rows[is_other]), swapped, ours)
            if np.sign(old - new)[abs(old - new) > evidence.rarity].sum() < PROOFS:
                continue
            now = evidence._replace(words=learner.derived(stages[earlier], needed))
            if not _can_be_restated(learner, now, first, second, rest, fixed):
                best = changed[np.lexsort(((old - new).round(3), new == 0))[-1]]
                before[later] |= {earlier, *before[earlier]}
                yield Proof(earlier, later, int(rows[best]), swapped[best])


def _can_be_restated(
    learner: RuleLearner,
    now: BranchWords,
    first: Rule,
    second: Rule,
    rest: list[Rule],
    fixed: Sequence[Rule],
) -> bool:
    """`k > tʃ / _ u` before `u > y` says no more than `u > y` before `k > tʃ / _ y`."""
    own, results = numbered_shifts(first), {x[0]: x[LONGEST] for x in numbered_shifts(second)}
    results.pop(NOTHING, None)
    after, others = now._replace(words=learner.derived(now.words, [second])), []
    if not is_among(first, fixed):
        renamed = [tuple(results.get(sound) or sound for sound in shift) for shift in own]
        renamed = [x for x in renamed if x[:LONGEST] != x[LONGEST:]]
        others += [[second, learner.proposal(after, x, rest).rule] for x in (own, renamed) if x]
    if not is_among(second, fixed):
        others.append([learner.proposal(now, numbered_shifts(second), [first, *rest]).rule, first])
    price = learner.price(first) + learner.price(second)
    return any(
        sum(map(learner.price, pair))
        - price
        - learner.gain(now, [*pair, *rest], [first, second, *rest])
        < MARGIN
        for pair in others
    )
