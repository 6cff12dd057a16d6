"""What happens to each word on its way from one stage to the next."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.history.change.cascade import applying, cascade_of, differ, edits
from lingpy_em.history.change.fitting import Descent
from lingpy_em.history.change.inventory import EDGE
from lingpy_em.history.change.learning import BranchWords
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


class Passage(NamedTuple):
    steps: list[RuleStep]
    #: Each sound that the rules give, with the one that the word has instead.
    slips: list[tuple[str, str]]
    #: Whether the rules give just the word. If not and there is no slip, an affix has come or gone.
    is_regular: bool


def passages(descent: Descent) -> list[Passage]:
    """Give one for each stage. That of a root is empty."""
    own, learner, inventory = descent.etymologies, descent.learner, descent.inventory
    steps, slips = defaultdict(list), defaultdict(list)
    is_regular, chains = np.ones(len(own.node), bool), defaultdict(list)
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
        is_regular[stages[wrong]] = False
        for n in np.flatnonzero(
            applying(words, cascade_of(rules), inventory.kinds, inventory.is_in)
        ).tolist():
            after = learner.derived(words, [rules[n]])
            rows = np.flatnonzero(differ(words, after))
            without = learner.derived(words[rows], rules[n + 1 :])
            changed, dearer, cheaper = learner.costs(evidence.only(rows), without, final[rows])
            gains = np.bincount(changed, dearer - cheaper, len(rows))
            forms = (inventory.forms(x[rows]) for x in (words, after))
            for stage, old, new, gain in zip(
                stages[rows].tolist(), *forms, gains.tolist(), strict=True
            ):
                # A step may save nothing only because a later one would do its work.
                made = (Counter(new) - Counter(old)).keys() or {LOSS}
                is_kept = gain >= 0 and made.isdisjoint(due for due, _ in slips[stage])
                steps[stage].append(RuleStep(*chain[n], old, new, gain, gain > rarity or is_kept))
            words = after
    return [Passage(steps[n], slips[n], x) for n, x in enumerate(is_regular.tolist())]
