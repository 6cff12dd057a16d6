"""What happens to each word on its way from one stage to the next."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.history.change.cascade import (
    CONDITIONS,
    SOURCE,
    Rule,
    applying,
    cascade_of,
    differ,
    edits,
    rule_of,
)
from lingpy_em.history.change.fitting import Descent
from lingpy_em.history.change.inventory import EDGE, SOUND, Words
from lingpy_em.history.change.learning import BranchWords, RuleLearner
from lingpy_em.phonetics.form import Form


class RuleStep(NamedTuple):
    """A rule has changed the word."""

    branch: int
    #: Among the rules of the branch.
    place: int
    before: Form
    after: Form
    #: In nats, what the word would cost more without this step. It is negative for a wrong step.
    gain: float
    #: Whether the word shows it.
    is_example: bool
    #: The rows of the rule whose shifts the word has.
    shifts: list[int]


class Passage(NamedTuple):
    steps: list[RuleStep]
    #: Each sound that the rules give, with the one that the word has instead.
    slips: list[tuple[str, str]]


def passages(descent: Descent) -> list[Passage]:
    """Give one for each stage. That of a root is empty."""
    own, learner, inventory = descent.etymologies, descent.learner, descent.inventory
    steps, slips, chains = defaultdict(list), defaultdict(list), defaultdict(list)
    for stage in np.flatnonzero(own.node).tolist():
        chains[int(own.node[own.parent[stage]]), int(own.node[stage])].append(stage)
    for (upper, lower), members in chains.items():
        stages, rarity = np.array(members), descent.rarity(lower)
        chain = [
            (n, k) for n in own.nodes.between(upper, lower) for k in range(len(descent.rules[n]))
        ]
        rules = [descent.rules[branch][k] for branch, k in chain]
        words, targets = descent.words[own.parent[stages]], descent.words[stages]
        evidence = BranchWords(words, targets, np.ones(len(stages), bool), rarity)
        final = learner.derived(words, rules)
        wrong = np.flatnonzero(differ(final, targets))
        for row, due, found in edits(
            final[wrong], targets[wrong], inventory.costs, rarity
        ).tolist():
            if due != found and EDGE not in (due, found):
                slips[members[wrong[row]]].append((inventory.sounds[due], inventory.sounds[found]))
        for n in np.flatnonzero(
            applying(words, cascade_of(rules), inventory.kinds, inventory.is_in)
        ).tolist():
            after = learner.derived(words, [rules[n]])
            rows = np.flatnonzero(differ(words, after))
            without = learner.derived(words[rows], rules[n + 1 :])
            changed, dearer, cheaper = learner.costs(evidence.only(rows), without, final[rows])
            gains = np.bincount(changed, dearer - cheaper, len(rows))
            olds, news = (inventory.forms(x[rows]) for x in (words, after))
            shifts = _shifts_in(learner, rules[n], words[rows])
            for stage, old, new, gain, used in zip(
                stages[rows].tolist(), olds, news, gains.tolist(), shifts, strict=True
            ):
                # A step may save nothing only because a later one would do its work.
                made = (Counter(new) - Counter(old)).keys() or {LOSS}
                is_kept = gain >= 0 and made.isdisjoint(due for due, _ in slips[stage])
                steps[stage].append(
                    RuleStep(*chain[n], old, new, gain, gain > rarity or is_kept, used)
                )
            words = after
    return [Passage(steps[n], slips[n]) for n in range(len(own.node))]


def _shifts_in(learner: RuleLearner, rule: Rule, words: Words) -> list[list[int]]:
    """Give, for each word that the rule changes, the rows that apply to it."""
    if len(rule) == 1:
        return [[0]] * len(words)
    used: list[list[int]] = [[] for _ in words]
    for n in np.flatnonzero(np.isin(rule[:, SOURCE], words & SOUND)).tolist():
        alone = rule_of(rule[n : n + 1, SOURCE:CONDITIONS], rule[n, CONDITIONS:])
        for row in np.flatnonzero(differ(words, learner.derived(words, [alone]))).tolist():
            used[row].append(n)
    return used
