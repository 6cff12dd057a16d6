"""Revising a tree by the innovations that its clades share, and weighing the places of its root.

The tree of shared words is the start. Where that is in doubt, the tree is taken that needs the
fewest and most natural innovations (Sankoff 1975). A *character* is a correspondence pattern, whose
change is paid for once on its branch; or a cognate set, which is gained or lost.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

import numpy as np

from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.sites import symbol_of
from lingpy_em.data.analysis import SetId
from lingpy_em.history.characters import ABSENT, PRESENT, Characters
from lingpy_em.history.clades import Clade
from lingpy_em.history.protolanguages import GivenForm, sounding
from lingpy_em.history.reconstruction.steering import aligned_with, labels_in
from lingpy_em.numeric.arrays import Floats
from lingpy_em.phonetics.sound_changes import change_costs
from lingpy_em.phonetics.sounds import GAP

# These were chosen on simulated families and on Oceanic.
#: A branch of this support is kept.
FIRM = 95
#: In nats: the cost of a change besides its shift; of a word that shows another reflex; and of a
#: set that is gained or lost.
CHANGE, REFLEX, WORD = 3.0, 3.0, 1.0
#: What a new clade must save.
MARGIN = 2.0
#: The root lies about this share of the tree's height from the midpoint.
CLOCK = 0.2
#: Patterns repeat each other's changes, so their costs count by this factor for the root.
TEMPER = 0.3
#: The states of a character; the sites of a pattern that count; and the most branches that one
#: node may have to be resolved.
_STATES, _FEWEST_SITES, _WIDEST = 5, 2, 40
_SWEEPS, _NEVER = 6, 1e4


def subgrouped(
    tree: Clade,
    patterns: Patterns,
    characters: Characters,
    forms: Mapping[SetId, Sequence[GivenForm]],
    kept: Collection[frozenset[str]],
    is_rooted: bool,
) -> Clade:
    """
    :param forms: The linguist's, at the root.
    :param kept: The clades that the linguist has given.
    """
    parsimony = Parsimony(patterns, characters, _proto_sounds(patterns, forms))
    if is_rooted:
        return parsimony.revised(tree, kept)
    tree = parsimony.revised(tree, [*kept, *(x.languages for x in tree.children)])
    # A place is known by the languages on one of its sides.
    places = {
        clade.languages: probability
        for clade, probability in parsimony.roots(tree).items()
        if not any(_is_within(clade.languages, tree, own) for own in kept if own != tree.languages)
    }
    total, best = sum(places.values()) or 1, max(places, key=places.__getitem__)
    present = places[tree.children[0].languages] if len(tree.children) == 2 else total / 4
    if places[best] > 2 * present:
        tree = tree.rooted_at(best) or tree
        tree = parsimony.revised(tree, [*kept, *(x.languages for x in tree.children)])
    for clade in (x for x in tree if x is not tree and x.children):
        turning = (p for side, p in places.items() if p and _is_within(side, tree, clade.languages))
        clade.rooted = round(1 - sum(turning) / total, 3)
    return tree


def _is_within(side: frozenset[str], tree: Clade, languages: frozenset[str]) -> bool:
    return side < languages or tree.languages - side < languages


def _proto_sounds(patterns: Patterns, forms: Mapping[SetId, Sequence[GivenForm]]) -> dict[int, str]:
    """Give each pattern the sound that the linguist's forms most often have in it."""
    sites, sounds = patterns.sites, defaultdict[int, Counter[str]](Counter)
    given = {
        number: form
        for number, one in enumerate(sites.sets)
        if one.set_id in forms and (form := sounding(forms[one.set_id][0].segments))
    }
    for number, rows in aligned_with(sites, given).items() if given else ():
        for site, label in zip(sites.of_set(number), labels_in(rows)[1:-1], strict=True):
            sounds[int(patterns.of_site[site])][symbol_of(label[0] if label else GAP)] += 1
    return {pattern: own.most_common(1)[0][0] for pattern, own in sounds.items()}


class Parsimony:
    """An array of costs is by state and character."""

    def __init__(
        self, patterns: Patterns, characters: Characters, proto_sounds: Mapping[int, str]
    ) -> None:
        """:param proto_sounds: For some patterns, the sound that the linguist has at the root."""
        sites, usual = patterns.sites, patterns.usual
        chosen = np.flatnonzero(usual.size >= _FEWEST_SITES)
        numbers = {symbol: n for n, symbol in enumerate(sites.symbols)}
        given = np.array([numbers.get(proto_sounds.get(x, ""), NONE) for x in chosen.tolist()])
        states = np.full((_STATES, len(chosen)), NONE)
        for column, reflexes, root in zip(states.T, usual.symbol.T[chosen], given, strict=True):
            uses = Counter(sorted(reflexes.tolist())) + Counter({int(root): len(reflexes)})
            own = [x for x, _ in uses.most_common() if x != NONE][:_STATES]
            column[: len(own)] = own
        # A change shows in all patterns of its sound, which so share its cost.
        sizes = usual.size[chosen]
        weights = np.sqrt(sizes / np.bincount(usual.core[chosen], sizes)[usual.core[chosen]])
        shifts = change_costs(sites.symbols)[states[:, None], states] + CHANGE
        sounds = np.where(np.eye(_STATES)[:, :, None], 0, shifts) * weights
        sets = np.hstack([concept.states for concept in characters.concepts])
        sets = sets[:, ((sets == PRESENT).sum(0) > 1) & ((sets == ABSENT).sum(0) > 1)]
        words = np.tile(WORD * (1 - np.eye(_STATES))[:, :, None], sets.shape[1])
        self._steps = np.concatenate([sounds, words], 2).astype(np.float32)
        self._sounds = len(chosen)
        is_other = (states != given) & (given != NONE)
        self._root = self._padded(np.where(states == NONE, _NEVER, is_other * sounds.max((0, 1))))
        self._tips = {name: self._padded(0 * states) for name in characters.languages}
        for n, name in enumerate(sites.languages):
            surplus = np.maximum(2 * usual.agreeing[n, chosen] - usual.total[n, chosen], 0)
            costs = (states != usual.symbol[n, chosen]) * REFLEX * surplus * weights
            self._tips[name] = self._padded(np.where(states == NONE, _NEVER, costs))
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
        if clade not in self._ups:
            below = sum(map(self._up, clade.children)) if clade.children else self._tips[clade.name]
            self._ups[clade] = self._along(np.asarray(below))
        return self._ups[clade]

    def revised(self, tree: Clade, kept: Collection[frozenset[str]]) -> Clade:
        """:param kept: The clades that the linguist has given."""
        for _ in range(_SWEEPS):
            tree, earlier = self._revised(tree, self._root, kept), tree
            self._ups = {clade: self._ups[clade] for clade in tree if clade in self._ups}
            if tree is earlier:
                break
        return tree

    def _revised(self, node: Clade, outside: Floats, kept: Collection[frozenset[str]]) -> Clade:
        """:param outside: The cost of the rest of the tree, for each state of this node."""
        children = list(node.children)
        while better := self._regrouped(children, outside, kept):
            children = better
        for n, child in enumerate(children):
            if child.children:
                rest = outside + sum(self._up(x) for x in children if x is not child)
                children[n] = self._revised(child, (rest[:, None] + self._steps).min(0), kept)
        return (
            node
            if children == node.children
            else Clade(node.name, children, node.length, node.support)
        )

    def _regrouped(
        self, children: list[Clade], outside: Floats, kept: Collection[frozenset[str]]
    ) -> list[Clade] | None:
        """Join two children, or let a child of a doubtful clade trade places with that clade's sister."""
        total = outside + sum(map(self._up, children))
        # Each move has the children that go, and the members of the new clade and of this one.
        moves = [
            ([a, b], [a, b], [])
            for a, b in combinations(children, 2)
            if 2 < len(children) <= _WIDEST
        ]
        for clade, sister in ((a, b) for a in children for b in children if a is not b):
            if clade.languages not in kept and (clade.support or 0) < FIRM:
                for x in clade.children:
                    stay = [y for y in clade.children if y is not x]
                    moves.append(([clade, sister], [*stay, sister], [x]))
        best, least = None, _cost(total) - MARGIN
        for old, joined, freed in moves:
            new = self._along(sum(map(self._up, joined))) + sum(map(self._up, freed))
            if (cost := _cost(total - sum(map(self._up, old)) + new)) < least:
                best, least = (old, joined, freed), cost
        if best is None:
            return None
        old, joined, freed = best
        clade = Clade("", joined, old[0].length if freed else 0.0)
        return [*(x for x in children if x not in old), *freed, clade]

    def roots(self, tree: Clade) -> dict[Clade, float]:
        """Give the probability of the root for the branch above each clade.

        :param tree: Its root is the midpoint, if its branches have lengths.
        """
        depths, costs = {tree: 0.0}, {}
        rests: dict[Clade, Floats | int] = {tree: 0}
        for node in tree:
            for child in node.children:
                others = [self._up(x) for x in node.children if x is not child]
                rest = rests[node] + sum(others)
                # A root of two branches is no node of the unrooted tree.
                rests[child] = rest if node is tree and len(others) == 1 else self._along(rest)
                costs[child] = _cost(
                    (self._root + self._up(child) + rests[child])[:, : self._sounds]
                )
                depths[child] = depths[node] + (child.length or 0)
        spread = CLOCK * max(depths.values()) or 1
        distances = np.array([depths[x] - (x.length or 0) for x in costs])
        scores = TEMPER * np.array(list(costs.values())) + (distances / spread) ** 2 / 2
        odds = np.exp(scores.min() - scores)
        if len(tree.children) == 2:  # they are one branch
            odds[list(costs).index(tree.children[1])] = 0
        return dict(zip(costs, (odds / odds.sum()).round(6).tolist(), strict=True))


def _cost(costs: Floats) -> float:
    return round(float(costs.min(0).sum(dtype=float)), 2)
