"""Which rules of a branch must precede which, with a word that proves it.

A cascade has some order for all its rules, but the words show only a part of it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.cascade import Rule, differ
from lingpy_em.history.change.inventory import Words
from lingpy_em.history.change.learning import BranchWords, RuleLearner

#: So many words, more than speak against it, prove an order. One may be an accident.
PROOFS = 2


class Proof(NamedTuple):
    #: The places of the two rules in the cascade.
    earlier: int
    later: int
    #: The word's place in the evidence, and what the other order would make of it.
    word: int
    otherwise: Words


def proven_orders(
    learner: RuleLearner, evidence: BranchWords, rules: Sequence[Rule]
) -> Iterator[Proof]:
    """An order that follows from two others is left out.

    The later rule is moved in front of the earlier, together with the rules that must precede it.
    """
    stages = [evidence.words]
    for rule in rules:
        stages.append(learner.derived(stages[-1], [rule]))
    touched = [differ(a, b) & evidence.is_sure for a, b in zip(stages, stages[1:], strict=False)]
    before: list[set[int]] = []
    for later in range(len(rules)):
        before.append(set())
        for earlier in reversed(range(later)):
            if earlier in before[later]:
                continue
            moved = [k for k in range(earlier, later + 1) if k in before[later] or k == later]
            others = [k for k in range(earlier + 1, later) if k not in moved]
            # The two swap as neighbours, so that no third rule is the cause of a difference.
            rows = np.flatnonzero(touched[earlier] | touched[later])
            start = learner.derived(stages[earlier][rows], [rules[k] for k in moved[:-1]])
            ours, swapped = (
                learner.derived(start, [rules[k] for k in pair])
                for pair in ((earlier, later), (later, earlier))
            )
            if not (is_other := differ(ours, swapped)).any():
                continue
            rest, rows = [*(rules[k] for k in others), *rules[later + 1 :]], rows[is_other]
            ours, swapped = (learner.derived(x[is_other], rest) for x in (ours, swapped))
            changed, old, new = learner.costs(evidence.only(rows), swapped, ours)
            gains = old - new
            if (gains > evidence.rarity).sum() - (gains < -evidence.rarity).sum() >= PROOFS:
                is_regular = ~differ(ours, evidence.targets[rows])[changed]
                best = changed[np.lexsort((gains.round(3), is_regular))[-1]]
                before[later] |= {earlier, *before[earlier]}
                yield Proof(earlier, later, int(rows[best]), swapped[best])
