"""The probability that a sound change took place on its branch.

A change is most in doubt where another one near it has the same sounds. The two might then be
arranged in another way. If any branch has its reverse, one of the two may run backwards.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.history.change.cascade import CONDITIONS, RIGHT, is_among
from lingpy_em.history.change.fitting import Descent
from lingpy_em.history.change.inventory import EDGE, NOTHING
from lingpy_em.history.change.notation import Shift
from lingpy_em.numeric.arrays import Indices, logistic, ranges
from lingpy_em.numeric.shipped import load_arrays, network_from
from lingpy_em.phonetics.form import Form

#: `python -m training.changes` fits it.
SHIPPED, NETWORK = Path(__file__).with_name("change_odds.npz"), "change"
#: So many forms of the linguist's show an ancestor's sounds.
_ENOUGH_FORMS = 25

#: A rule by its branch and its place there.
RuleId = tuple[int, int]

_shipped = cache(load_arrays)


class Stated(NamedTuple):
    #: Its shifts, with the commonest first. If words show any, it is only those.
    shifts: Sequence[Shift]
    #: For each word at the end of the branch that is in its environment, whether it has the change.
    cases: Sequence[bool]
    #: The stages that show it, also further down.
    examples: Sequence[int]
    is_merger: bool


class ChangeOdds:
    def __init__(self, descent: Descent, stated: Mapping[RuleId, Stated]) -> None:
        self._descent, self._stated, own = descent, stated, descent.etymologies
        known = np.bincount(own.node, own.is_known, len(descent.nodes))
        #: For each node, whether it is a recorded language or one that the linguist has given.
        self._known = (known >= _ENOUGH_FORMS) | [not x.children for x in descent.nodes.clades]
        self._of_branches = [set[Shift]() for _ in descent.rules]
        for (branch, _), x in stated.items():
            self._of_branches[branch].update(x.shifts)
        #: By a shift's source and outcome, the paths to the branches that have it.
        self._paths: dict[Form, dict[Form, list[list[int]]]] = {}
        for path, shifts in zip(descent.nodes.paths, self._of_branches, strict=True):
            for source, outcome in shifts:
                self._paths.setdefault(source, {}).setdefault(outcome, []).append(path)
        #: For each rule, the sets that show it.
        self._sets = {key: set(own.set_of[x.examples].tolist()) for key, x in stated.items()}
        repeats = [len(x) for own in self._paths.values() for x in own.values()]
        #: The share of the shifts that another branch has too. A family that drifts misleads more.
        self._drift = sum(x for x in repeats if x > 1) / (sum(repeats) + 1)

    def probabilities(self) -> dict[RuleId, float | None]:
        """A law of the linguist's has none."""
        if not (rows := list(map(self.inputs, self._stated))):
            return {}
        network, descent = network_from(NETWORK, _shipped(SHIPPED), list(rows[0])), self._descent
        shares = logistic(network(np.array([list(x.values()) for x in rows], np.float32))[:, 0])
        return {
            (branch, place): None
            if is_among(descent.rules[branch][place], descent.fixed.get(branch, ()))
            else round(share * descent.nodes.clades[branch].rooted, 3)
            for (branch, place), share in zip(self._stated, shares.tolist(), strict=True)
        }

    def inputs(self, key: RuleId) -> dict[str, float]:
        """Give what speaks for and against a rule."""
        descent, (branch, place) = self._descent, key
        shifts, cases, examples, is_merger = self._stated[key]
        rule, inventory = descent.rules[branch][place], descent.inventory
        source, outcome = shifts[0]
        old, new = (inventory.numbers[x[0] if x else LOSS] for x in (source, outcome))
        forward, backward = inventory.costs[[old, new], [new, old]].tolist()
        is_added = len(outcome) > len(source) and set(source) <= set(outcome)
        return {
            "examples": math.log1p(sum(cases)),
            "exceptions": (len(cases) - sum(cases)) / (len(cases) + 1),
            "rarity": descent.rarity(branch),
            "rarity_in_family": math.log(descent.irregular[1:].mean()),
            "drift": self._drift,
            "loss": not outcome,
            "not_one_sound": len(source) != 1 or len(outcome) > 1,
            "series": len(shifts) > 1,
            "merger": is_merger,
            "cost": min(forward, 8),
            "reversible": min(max(forward - backward, -3), 3),
            "conditions": descent.learner.price_of_conditions(rule),
            "final": rule[0, CONDITIONS + RIGHT] == EDGE,
            "at_root": descent.nodes.parents[branch] == 0,
            "known_above": self._known[descent.nodes.parents[branch]],
            "known_root": self._known[0],
            "known_below": self._known[branch],
            "added": is_added,
            **self._overlaps(key),
            **self._rivals(branch, shifts),
            **self._witnesses(branch, np.array(examples, np.int64), NOTHING if is_added else old),
        }

    def _overlaps(self, key: RuleId) -> dict[str, float]:
        """Two changes that take much the same words may be the halves of one, or a detour."""
        nodes, own, (branch, _) = self._descent.nodes, self._sets[key], key
        parent = nodes.parents[branch]
        below, beside = nodes.children[branch], set(nodes.children[parent]) - {branch}
        places = {"here": [branch], "above": [parent], "below": below, "beside": beside}
        inputs = {}
        for name, branches in places.items():
            keys = ((n, k) for n in branches for k in range(len(self._descent.rules[n])))
            others = (self._sets[x] for x in keys if x != key)
            shares = (len(own & x) / (len(own | x) + 1) for x in others)
            inputs[f"same_words_{name}"] = max(shares, default=0)
        return inputs

    def _witnesses(self, branch: int, examples: Indices, old: int) -> dict[str, float]:
        """Tell which recorded words have the old sound and the new, where we see the change.

        With one daughter the words are not aligned, so there are none.
        """
        own, states, nodes = self._descent.etymologies, self._descent.states, self._descent.nodes
        changed = (states[own.parent[examples]] == old) & (states[examples] != old)
        example, column = np.nonzero(changed)
        sets = own.set_of[examples[example]]
        counts = np.diff(own.starts)[sets]
        stages, columns = ranges(own.starts[sets], counts), np.repeat(column, counts)
        new = np.repeat(states[examples[example], column], counts)
        stages, columns, new = (x[own.is_known[stages]] for x in (stages, columns, new))
        sounds, node = states[stages, columns], own.node[stages]

        def below(top: int) -> np.ndarray:
            return (node >= top) & (node < nodes.stops[top])

        def share(sound: int | np.ndarray, among: np.ndarray) -> float:
            return ((sounds == sound)[among].sum() + 0.15) / (among.sum() + 0.5)

        inside, near = below(branch), below(nodes.parents[branch])
        children = list(map(below, nodes.children[branch])) or [inside]
        inputs = {
            "witnessed": len(example) / (len(examples) + 1),
            "new_in_each_child": min(share(new, x) for x in children),
            "old_in_any_child": max(share(old, x) for x in children),
        }
        for name, among in {"inside": inside, "beside": near & ~inside, "far": ~near}.items():
            inputs |= {f"old_{name}": share(old, among), f"new_{name}": share(new, among)}
            inputs[f"words_{name}"] = math.log1p(among.sum() / (len(example) + 1))
        return inputs

    def _rivals(self, branch: int, shifts: Sequence[Shift]) -> dict[str, float]:
        """Tell where other changes have the sounds of the first shift."""
        nodes, (source, outcome) = self._descent.nodes, shifts[0]
        path, parent = nodes.paths[branch], nodes.parents[branch]
        below, beside = (
            [shift for x in nodes.children[node] if x != branch for shift in self._of_branches[x]]
            for node in (branch, parent)
        )

        def has_same(others: Iterable[Shift]) -> bool:
            return any(a == source or b == outcome for a, b in others)

        others, above = self._of_branches[branch].difference(shifts), self._of_branches[parent]
        reversing = self._paths.get(outcome, {}).get(source, ())
        of_source = self._paths.get(source, {})
        return {
            "chained": any(a == outcome != () or b == source != () for a, b in others),
            "undone_below": any(a == outcome != () for a, _ in below),
            "same_below": has_same(below),
            "undoes_above": any(b == source != () for _, b in above),
            "same_above": has_same(above),
            "beside": has_same(beside),
            "parallels": math.log1p(sum(x != path for x in of_source.get(outcome, ()))),
            "reversed_below": any(branch in x[:-1] for x in reversing),
            "reversed_elsewhere": any(branch not in x and x[-1] not in path for x in reversing),
            "source_beside": any(
                x[: len(path) - 1] == path[:-1] and len(x) >= len(path) and branch not in x
                for own in of_source.values()
                for x in own
            ),
        }
