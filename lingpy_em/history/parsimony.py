"""The innovations that a tree needs, and the search for the tree that needs the cheapest.

A *character* is a correspondence pattern, whose change is paid for once on its branch; or a cognate
set, which is gained or lost. Its cost is found by Sankoff's (1975) algorithm.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.sites import LOST
from lingpy_em.history.characters import ABSENT, PRESENT, Characters
from lingpy_em.history.clades import Clade
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.phonetics.sound_changes import change_costs

# These were chosen on simulated families and on Oceanic.
#: A branch of this support is kept.
FIRM = 95
#: In nats: the cost of a change besides its shift; and of a set that is gained or lost.
CHANGE, WORD = 2.0, 1.0
#: A sound that appears in some words and not in others is no change, but was lost elsewhere.
FROM_NOTHING = 4.0
#: With 1, patterns would share a change's cost wholly. But they may show it on different branches.
SHARING = 0.7
#: What a new clade must save. To break up another costs besides the second, times its support.
MARGIN, BREAKING = 1.5, 30.0
#: The root lies about this share of the tree's height from the midpoint.
CLOCK = 0.2
#: Patterns repeat each other's changes, so their costs count by this factor for the root.
TEMPER = 0.3
#: In nats, the most that they can say against a root. Beyond that they mislead on real lists.
MOST = 3.0
#: The states of a character; the sites of a pattern that count; and the most branches that one
#: node may have to be resolved.
_STATES, _FEWEST_SITES, WIDEST = 5, 2, 40
#: A pattern of so many sites counts fully.
_FULL_SITES = 10
_SWEEPS, _NEVER = 6, 1e4


class Parsimony:
    """An array of costs is by state and character."""

    def __init__(
        self, patterns: Patterns, characters: Characters, proto_sounds: Mapping[int, str]
    ) -> None:
        """:param proto_sounds: For some patterns, the sound that the linguist has at the root."""
        sites, chosen = patterns.sites, np.flatnonzero(patterns.usual.size >= _FEWEST_SITES)
        numbers = {symbol: n for n, symbol in enumerate(sites.symbols)}
        given = np.array([numbers.get(proto_sounds.get(x, ""), NONE) for x in chosen.tolist()])
        states, sizes = _states(patterns, chosen, given), patterns.usual.size[chosen]
        costs, weights = change_costs(sites.symbols), np.minimum(sizes / _FULL_SITES, 1)
        costs[LOST] *= FROM_NOTHING
        sounds = _steps(states, costs, sizes) * weights
        sets = characters.states  # dictionaries have no state ABSENT, so only their sounds count
        sets = sets[:, ((sets == PRESENT).sum(0) > 1) & ((sets == ABSENT).sum(0) > 1)]
        words = np.tile(WORD * (1 - np.eye(_STATES))[:, :, None], sets.shape[1])
        #: By the old state, the new, and the character. The patterns come first.
        self._steps, self._sounds = (
            np.concatenate([sounds, words], 2).astype(np.float32),
            len(chosen),
        )
        unused = np.where(states == NONE, _NEVER, 0)
        # A sound that few of the languages have in any word is unlikely at the root.
        phones = np.unique(sites.language * len(costs) + sites.symbol)
        having = np.bincount(phones % len(costs), minlength=len(costs))
        scarcity = np.log((len(sites.languages) + 1) / (having + 1))[states] * weights
        is_other = (states != given) & (given != NONE)
        self._root = self._padded(unused + scarcity + is_other * sounds.max((0, 1), initial=0))
        self._tips = {name: self._padded(unused) for name in characters.languages}
        place = np.full(len(patterns) + 1, NONE)
        place[chosen] = np.arange(len(chosen))
        character = place[patterns.of_site[sites.site]]
        for n, name in enumerate(sites.languages):
            cells = np.flatnonzero((sites.language == n) & (character != NONE) & ~sites.absent)
            of_cells = costs[states[:, character[cells]], sites.symbol[cells]]
            sums = np.array([np.bincount(character[cells], x, len(chosen)) for x in of_cells])
            self._tips[name] = self._padded(unused + sums * weights)
        for name, own in zip(characters.languages, sets, strict=True):
            is_other = (np.arange(_STATES)[:, None] != own) & (own >= ABSENT)
            self._tips[name][:, self._sounds :] = _NEVER * is_other
        self._ups: dict[Clade, Floats] = {}

    def _padded(self, of_sounds: np.ndarray) -> Floats:
        costs = np.zeros(self._steps.shape[1:], np.float32)
        costs[:, : self._sounds] = of_sounds
        return costs

    def _along(self, below: Floats) -> Floats:
        """Turn the costs at the lower end of a branch into those at its upper end."""
        return (self._steps + below).min(1)

    def _up(self, clade: Clade) -> Floats:
        """Give the costs of a clade and its branch, by the state above that."""
        if clade not in self._ups:
            below = self._sum(clade.children) if clade.children else self._tips[clade.name]
            self._ups[clade] = self._along(below)
        return self._ups[clade]

    def _sum(self, clades: Iterable[Clade]) -> Floats:
        return sum(map(self._up, clades), np.zeros_like(self._root))

    def cost(self, tree: Clade) -> float:
        return _cost(self._root + self._sum(tree.children))

    def revised(self, tree: Clade, kept: Collection[frozenset[str]]) -> Clade:
        """:param kept: The clades that the linguist has given."""
        for _ in range(_SWEEPS):
            tree, earlier = self._revised(tree, self._root, kept), tree
            self._ups = {clade: self._ups[clade] for clade in tree if clade in self._ups}
            if tree is earlier:
                break
        return tree

    def searched(self, tree: Clade, kept: Collection[frozenset[str]]) -> Clade:
        """Without a start from the words, each clade is also tried at all other places."""
        tree, due = self.revised(tree, kept), {x.languages for x in tree}.intersection(kept)
        for _ in range(_SWEEPS if len(tree.languages) <= WIDEST else 0):
            earlier = tree
            for languages in [x.languages for x in tree][1:]:
                moving = tree.ancestor_of(languages)
                if moving is not tree and (rest := _replaced(tree, moving, None)):
                    others = (_replaced(rest, x, Clade("", [x, moving])) for x in rest)
                    allowed = [x for x in others if x and due <= {y.languages for y in x}]
                    best = min(allowed, key=self.cost, default=tree)
                    tree = best if self.cost(best) < self.cost(tree) - 0.1 else tree
                    self._ups = {clade: self._ups[clade] for clade in tree if clade in self._ups}
            if tree is earlier:
                break
        return self.without_idle(tree, due)

    def without_idle(self, tree: Clade, kept: Collection[frozenset[str]]) -> Clade:
        """A clade that saves too little gives its children to its parent."""
        for languages in [x.languages for x in tree if x.children][:0:-1]:
            clade = tree.ancestor_of(languages)
            parent = next(x for x in tree if clade in x.children)
            children = [*(x for x in parent.children if x is not clade), *clade.children]
            other = _replaced(tree, parent, replace(parent, children=children))
            if other and languages not in kept and self.cost(other) < self.cost(tree) + MARGIN:
                tree = other
        return tree

    def _revised(self, node: Clade, outside: Floats, kept: Collection[frozenset[str]]) -> Clade:
        """:param outside: The cost of the rest of the tree, for each state of this node."""
        children = list(node.children)
        while better := self._regrouped(children, outside, kept):
            children = better
        for n, child in enumerate(children):
            if child.children:
                rest = outside + self._sum(x for x in children if x is not child)
                children[n] = self._revised(child, (rest[:, None] + self._steps).min(0), kept)
        return (
            node
            if children == node.children
            else Clade(node.name, children, node.length, node.support)
        )

    def _regrouped(
        self, children: list[Clade], outside: Floats, kept: Collection[frozenset[str]]
    ) -> list[Clade] | None:
        """Join two children, or swap a doubtful clade's child with that clade's sister."""
        total = outside + self._sum(children)
        # Each move has the children that go, and the members of the new clade and of this one.
        moves: list[tuple[list[Clade], list[Clade], list[Clade]]] = [
            ([a, b], [a, b], [])
            for a, b in combinations(children, 2)
            if 2 < len(children) <= WIDEST
        ]
        for clade, sister in ((a, b) for a in children for b in children if a is not b):
            if clade.languages not in kept and (clade.support or 0) < FIRM:
                for x in clade.children:
                    stay = [y for y in clade.children if y is not x]
                    moves.append(([clade, sister], [*stay, sister], [x]))
        best, least = None, _cost(total) - MARGIN
        for old, joined, freed in moves:
            new = self._along(self._sum(joined)) + self._sum(freed)
            support = (old[0].support or 0) / 100 if freed else 0
            if (cost := _cost(total - self._sum(old) + new) + BREAKING * support) < least:
                best, least = (old, joined, freed), cost
        if best is None:
            return None
        old, joined, freed = best
        clade = Clade("", joined, old[0].length if freed or old[0].length is None else 0.0)
        return [*(x for x in children if x not in old), *freed, clade]

    def roots(self, tree: Clade) -> dict[Clade, float]:
        """Give the probability of the root for the branch above each clade.

        :param tree: Its root is the midpoint, if its branches have lengths.
        """
        depths, costs = {tree: 0.0}, {}
        rests = {tree: self._sum([])}  # the costs of all outside a clade, if the root is above it
        for node in tree:
            for child in node.children:
                others = [x for x in node.children if x is not child]
                rest = rests[node] + self._sum(others)
                # A root of two branches is no node of the unrooted tree.
                rests[child] = rest if node is tree and len(others) == 1 else self._along(rest)
                costs[child] = _cost(
                    (self._root + self._up(child) + rests[child])[:, : self._sounds]
                )
                depths[child] = depths[node] + (child.length or 0)
        spread = CLOCK * max(depths.values()) or 1
        distances = np.array([depths[x] - (x.length or 0) for x in costs])
        of_sounds = TEMPER * (np.array(list(costs.values())) - min(costs.values()))
        scores = MOST * of_sounds / (MOST + of_sounds) + (distances / spread) ** 2 / 2
        odds = np.exp(scores.min() - scores)
        if len(tree.children) == 2:  # they are one branch
            odds[list(costs).index(tree.children[1])] = 0
        return dict(zip(costs, (odds / odds.sum()).round(6).tolist(), strict=True))


def _states(patterns: Patterns, chosen: Indices, given: Indices) -> Indices:
    """Give each pattern the linguist's proto-sound, and its commonest reflexes."""
    states = np.full((_STATES, len(chosen)), NONE)
    for column, reflexes, root in zip(
        states.T, patterns.usual.symbol.T[chosen], given, strict=True
    ):
        uses = Counter(sorted(reflexes.tolist())) + Counter({int(root): len(reflexes)})
        own = [x for x, _ in uses.most_common() if x != NONE][:_STATES]
        column[: len(own)] = own
    return states


def _steps(states: Indices, costs: Floats, sizes: Indices) -> np.ndarray:
    """A change may show in several patterns, which then share its cost by their sizes."""
    pairs = (states[:, None] + 1) * (len(costs) + 1) + states + 1
    totals = np.bincount(pairs.ravel(), np.broadcast_to(sizes, pairs.shape).ravel())
    steps = (costs[states[:, None], states] + CHANGE) * (sizes / totals[pairs]) ** SHARING
    steps[range(_STATES), range(_STATES)] = 0
    return steps


def _replaced(node: Clade, old: Clade, new: Clade | None) -> Clade | None:
    """Give a tree with the new clade in the place of the old. It shares all else with this one."""
    if node is old or not node.languages >= old.languages:
        return new if node is old else node
    children = [x for child in node.children if (x := _replaced(child, old, new))]
    return children[0] if len(children) == 1 else Clade(node.name, children, node.length)


def _cost(costs: Floats) -> float:
    return round(float(costs.min(0).sum(dtype=float)), 2)
