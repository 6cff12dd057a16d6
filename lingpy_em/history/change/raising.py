"""A shift that could go first in all daughters of a node is paid for once, above that node."""

from collections.abc import Mapping, Sequence

import numpy as np

from lingpy_em.history.change.cascade import CONDITIONS, SOURCE, Rule, cascade_of, rule_of
from lingpy_em.history.change.learning import BranchWords, RuleLearner


def raise_shared(
    learner: RuleLearner,
    rules: list[list[Rule]],
    node: int,
    known: BranchWords,
    daughters: Mapping[int, BranchWords],
) -> None:
    """Move such shifts to the end of the node's branch. The forms have yet to follow.

    :param rules: For each branch.
    :param known: The words that are recorded or given at the node. They cannot follow.
    """
    first, *others = daughters
    for rule in rules[first]:
        is_shared = np.all([_are_among(rule, rules[n]) for n in others], 0)
        if not (shared := _part(rule, is_shared)):
            continue
        rests = {
            n: [part for x in rules[n] for part in _part(x, ~_are_among(x, shared))]
            for n in daughters
        }
        gain = sum(learner.gain(daughters[n], shared + rests[n], rules[n]) for n in daughters)
        gain += learner.gain(known, rules[node] + shared, rules[node])
        if gain > -learner.fee:
            rules[node] += shared
            for n, rest in rests.items():
                rules[n] = rest


def _are_among(rule: Rule, rules: Sequence[Rule]) -> np.ndarray:
    """Tell for each shift of the rule whether any of these has it, with the same conditions."""
    return (rule[:, None, SOURCE:] == cascade_of(rules)[:, SOURCE:]).all(2).any(1)


def _part(rule: Rule, is_kept: np.ndarray) -> list[Rule]:
    """Give the rule with only some of its shifts, or none."""
    shifts = rule[is_kept, SOURCE:CONDITIONS]
    return [rule_of(shifts, rule[0, CONDITIONS:])] if len(shifts) else []
