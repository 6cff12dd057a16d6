"""Each cognate set on the tree: the nodes at which it has a form of its own, as arrays.

A *stage* is a set at one node. A set has a stage at the root, at each node where its form is known,
and wherever it parts into several branches. Between two stages its form follows from the rules, so
the exceptions of a whole chain of branches count on the last of them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.inventory import Inventory, Words
from lingpy_em.history.clades import Clade
from lingpy_em.numeric.arrays import Indices, starts_of
from lingpy_em.phonetics.form import Form

#: In place of the parent of the root, and of a set's first stage.
NO_PARENT = -1
#: A sound with its sign of stress, or 0.
Stressed = tuple[str, int]


class Witness(NamedTuple):
    """A recorded word, or one that the linguist has reconstructed."""

    sounds: Sequence[Stressed]
    #: What it has in each slot of its set.
    labels: Sequence[Form]


class Nodes:
    """The nodes of a tree, numbered from the root, each before its children."""

    def __init__(self, tree: Clade) -> None:
        self.clades = list(tree)
        self.numbers = {clade.name: n for n, clade in enumerate(self.clades)}
        place = {clade: n for n, clade in enumerate(self.clades)}
        self.parents = [NO_PARENT] * len(self.clades)
        self.children = [[place[x] for x in clade.children] for clade in self.clades]
        #: For each node, those from below the root down to itself.
        self.paths: list[list[int]] = [[] for _ in self.clades]
        for n, children in enumerate(self.children):
            for child in children:
                self.parents[child], self.paths[child] = n, [*self.paths[n], child]
        #: For each node, the number after the last of those below it.
        self.stops = np.array([n + len(list(x)) for n, x in enumerate(self.clades)])

    def __len__(self) -> int:
        return len(self.clades)

    def sums_below(self, values: np.ndarray, axis: int = 0) -> np.ndarray:
        """Sum a value of each node over that node and all below it."""
        sums = np.moveaxis(values, axis, 0).copy()
        for node in range(len(self) - 1, 0, -1):
            sums[self.parents[node]] += sums[node]
        return np.moveaxis(sums, 0, axis)

    def above_all(self, nodes: Iterable[int]) -> int:
        """Give the lowest node that has all these at or below it."""
        steps = zip(*(self.paths[node] for node in nodes), strict=False)
        return max((own[0] for own in steps if len(set(own)) == 1), default=0)

    def between(self, upper: int, lower: int) -> list[int]:
        """List the branches of a chain. A branch has the number of the node at its lower end."""
        return self.paths[lower][len(self.paths[upper]) :]


class Etymologies:
    """The stages of one set follow each other, each after its parent."""

    def __init__(
        self, nodes: Nodes, witnesses: Sequence[Mapping[int, Witness]], inventory: Inventory
    ) -> None:
        """:param witnesses: For each set, by their nodes."""
        self.nodes = nodes
        #: The labels that slots have, by their numbers. The first are the single sounds.
        self.labels: dict[Form, int] = {(): 0}
        self.labels |= {(x,): n for n, x in enumerate(inventory.sounds) if n}
        stages = [_stages(nodes, own) for own in witnesses]
        self.starts = starts_of(list(map(len, stages)))
        #: For each stage.
        self.set_of = np.repeat(np.arange(len(stages)), np.diff(self.starts))
        self.node = np.array([node for own in stages for node, _ in own], np.int64)
        parents = np.array([parent for own in stages for _, parent in own], np.int64)
        self.parent = np.where(parents == NO_PARENT, parents, parents + self.starts[self.set_of])
        known = [own.get(node) for own, x in zip(witnesses, stages, strict=True) for node, _ in x]
        self.is_known = np.array([x is not None for x in known])
        widths = [len(next(iter(own.values())).labels) for own in witnesses]
        self.slot_starts = starts_of(widths)
        self.words: Words = inventory.words([x.sounds if x else () for x in known], max(widths))
        #: By stage and slot, the number of the label.
        self.states = np.zeros((len(known), max(widths)), np.int32)
        for row, witness in zip(self.states, known, strict=True):
            if witness:
                row[: len(witness.labels)] = list(map(self.label, witness.labels))
        children = np.bincount(self.parent[self.parent != NO_PARENT], minlength=len(known))
        #: Whether there is evidence of the word at this stage. At the root there may be none.
        self.is_attested = self.is_known | (children > 1)
        passing = defaultdict(list)
        for stage in np.flatnonzero(self.parent != NO_PARENT).tolist():
            if self.is_attested[parent := self.parent[stage]]:
                for branch in nodes.between(self.node[parent], self.node[stage]):
                    passing[branch].append(stage)
        #: For each branch, the stages at the ends of the chains that it is part of.
        self.passing: list[Indices] = [np.array(passing[n], np.int64) for n in range(len(nodes))]

    def reach(self) -> Indices:
        """Count for each slot the languages below the oldest node that has evidence of its set."""
        roots, sizes = self.starts[:-1], np.array([len(x.languages) for x in self.nodes.clades])
        oldest = self.node[roots + ~self.is_attested[roots]]
        return np.repeat(sizes[oldest], np.diff(self.slot_starts))

    def known_below(self) -> Indices:
        """Count for each stage the known forms of its set at or below it."""
        firsts, known = self.set_of * len(self.nodes), starts_of(self.is_known)
        stops = np.searchsorted(firsts + self.node, firsts + self.nodes.stops[self.node])
        return known[stops] - known[:-1]

    def label(self, form: Form) -> int:
        return self.labels.setdefault(form, len(self.labels))


def _stages(nodes: Nodes, known: Mapping[int, Witness]) -> list[tuple[int, int]]:
    """Give each stage's node, and the place of its parent among these."""
    reached, own = {0}, {0, *known}
    for node in known:
        while node not in reached:
            reached.add(node)
            node = nodes.parents[node]
        own.add(node)
    places = {node: n for n, node in enumerate(sorted(own))}
    stages = [(0, NO_PARENT)]
    for node in list(places)[1:]:
        parent = nodes.parents[node]
        while parent not in places:
            parent = nodes.parents[parent]
        stages.append((node, places[parent]))
    return stages
