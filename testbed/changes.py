"""Scoring a history's changes against those of a simulated family.

A *shift* is one source with one outcome on one branch. Ours is right if the true tree has that
branch, the shift took place there, and it did so in much the same words.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from lingpy_em import Project
from lingpy_em.api.ancestry import Ancestry
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.change.inventory import Inventory
from lingpy_em.history.change_odds import RuleId
from lingpy_em.history.innovations import NEW_WORD
from lingpy_em.history.sound_changes import SoundChanges
from testbed.sound_change import PROTO, Events, Shift, SimulatedFamily, roots_of, simulate

#: A true shift is due from this number of words on. Ours is right with this overlap of words.
FEWEST_CASES, OVERLAP = 3, 0.5


def simulated_families(
    lists: Sequence[Lexicon], count: int, seed: int, languages: Sequence[int] = (12,)
) -> Iterator[SimulatedFamily]:
    """Each has 200 roots. :param languages: The sizes that a family may have."""
    rng = random.Random(seed)
    while count:
        lexicon = rng.choice(lists)
        if len(roots := roots_of(lexicon, rng.choice(lexicon.languages.names))) >= 200:
            yield simulate(rng.sample(roots, 200), rng.choice(languages), rng)
            count -= 1


class Shifted(NamedTuple):
    #: The places of the changes that it is part of, in the order of its branch.
    places: frozenset[int]
    sets: frozenset[int]


def bare(shift: Shift) -> Shift:
    """`e > je` and `∅ > j / _ e` say the same."""
    source, outcome = shift
    while source and outcome and source[0] == outcome[0]:
        source, outcome = source[1:], outcome[1:]
    while source and outcome and source[-1] == outcome[-1]:
        source, outcome = source[:-1], outcome[:-1]
    return source, outcome


def net_shifts(events: Events) -> dict[Shift, Shifted]:
    """Where a > b is followed by b > c in one word, the ends of the branch show only a > c."""
    words: dict[int, list[tuple[Shift, frozenset[int]]]] = defaultdict(list)
    for place, change in enumerate(events):
        for shift, sets in change.items():
            for own in map(words.__getitem__, sets):
                fed = [x for x in own if x[0][1] == shift[0] != () and place not in x[1]]
                own[:] = [x for x in own if x not in fed]
                own += [((a, shift[1]), x | {place}) for (a, _), x in fed] or [
                    (shift, frozenset([place]))
                ]
    shifts: dict[Shift, Shifted] = defaultdict(lambda: Shifted(frozenset(), frozenset()))
    for key, own in words.items():
        for shift, places in ((bare(x), y) for x, y in own if x[0] != x[1]):
            shifts[shift] = Shifted(shifts[shift].places | places, shifts[shift].sets | {key})
    return dict(shifts)


def right_shifts(ours: Events, true: Events, visible: Collection[int]) -> dict[Shift, Shifted]:
    """Give the true counterpart of each of our shifts that is right.

    :param visible: The sets that have words both below the branch and outside it.
    """
    theirs, right = net_shifts(true), {}
    for shift, (_, sets) in net_shifts(ours).items():
        if shift in theirs:
            a, b = (x.intersection(visible) for x in (sets, theirs[shift].sets))
            if len(a & b) >= OVERLAP * len(a | b) > 0:
                right[shift] = theirs[shift]
    return right


def project_of(family: SimulatedFamily, proto: str | None, is_rooted: bool = True) -> Project:
    """:param proto: PROTO, if its forms are to be given too."""
    outgroup = sorted(min(family.tree.children, key=lambda x: len(x.languages)).languages)
    if not is_rooted or len(set(family.lexicon.languages.names) - {PROTO}) == 1:
        outgroup = []
    return Project(family.lexicon, outgroup=outgroup, proto=proto, jobs=1)


class Scored:
    """A simulated family, as we reconstruct it from its daughters' sets and its root's place."""

    def __init__(self, family: SimulatedFamily, proto: str | None = None) -> None:
        project = project_of(family, proto)
        ancestry = Ancestry(project, project.guidance)
        self.family, self.changes = family, ancestry.families[0].changes
        self._ancestry = ancestry
        self._having = {
            int(set_id): {x.word.language for x in members} - {PROTO} | {proto} - {None}
            for set_id, members in project.exported().reflexes().items()
        }
        #: For each of our changes that is right, the places of the true ones in their branch.
        self.right: dict[RuleId, frozenset[int]] = {}
        self._counts = Counter[str]()
        inventory = self.changes.descent.inventory
        self._true = {x: [_spelt(y, inventory) for y in own] for x, own in family.events.items()}
        for branch, clade in enumerate(self.changes.lineage.nodes.clades):
            self._score_branch(branch, clade.languages)
        for languages, events in self._true.items():
            self._counts["due"] += len(self._due(languages, events))

    def _visible(self, languages: frozenset[str]) -> set[int]:
        return {key for key, own in self._having.items() if own & languages and own - languages}

    def _due(self, languages: frozenset[str], events: Events) -> set[Shift]:
        visible = self._visible(languages)
        return {
            x for x, own in net_shifts(events).items() if len(own.sets & visible) >= FEWEST_CASES
        }

    def _score_branch(self, branch: int, languages: frozenset[str]) -> None:
        events, true = _events(self.changes, branch), self._true.get(languages, [])
        ours, right = net_shifts(events), right_shifts(events, true, self._visible(languages))
        # A step that we take back, or that only leads to another, is false unless it is a true one.
        steps = defaultdict(set)
        for place, change in enumerate(true):
            for shift in change:
                steps[bare(shift)].add(place)
        detours = {bare(x) for change in events for x in change} - ours.keys() - steps.keys()
        self._counts.update(stated=len(ours) + len(detours), right=len(right))
        self._counts.update(found=len(self._due(languages, true) & right.keys()))
        for place in range(len(events)):
            own = {x: len(shifted.sets) for x, shifted in ours.items() if place in shifted.places}
            direct = [bare(x) for x in sorted(events[place], key=lambda x: -len(events[place][x]))]
            is_right = 2 * sum(own[x] for x in own.keys() & right.keys()) > sum(own.values())
            if is_right and direct[0] not in detours:
                best = max(own.keys() & right.keys(), key=lambda x: (own[x], x))
                # Where a > b feeds b > c, each of the two has its own place and not that of both.
                self.right[branch, place] = frozenset(steps.get(direct[0], right[best].places))

    @cached_property
    def counts(self) -> Counter[str]:
        """An order or an innovation is false if any change that it names is."""
        counts = self._counts.copy()
        changes, clades = self.changes.ordered, self.changes.lineage.nodes.clades
        places = {changes[key].number: own for key, own in self.right.items()}
        for change in changes.values():
            for order in change.precedes:
                a, b = (places.get(x) for x in (change.number, order.later))
                counts.update(orders=1, orders_of_right=bool(a and b))
                counts.update(true_orders=bool(a and b and a != b and min(a) < max(b)))
        true = {(changes[key].clade, changes[key].text) for key in self.right}
        languages = {clade.name: clade.languages for clade in clades}
        for x in (x for x in self._ancestry.innovations[0].of_clades if not x.weakness):
            if x.kind == NEW_WORD:
                is_true = self.family.births.get(int(x.examples[0].set_id)) == languages[x.clade]
                counts.update(new_words=1, true_new_words=is_true)
            else:
                counts.update(strong=1, true_strong=(x.clade, x.text) in true)
        return counts


def _spelt(change: Mapping[Shift, set[int]], inventory: Inventory) -> dict[Shift, set[int]]:
    """Write a diphthong as two vowels where the history does, since `ai > e` is `a i > e`."""
    shifts = defaultdict[Shift, set[int]](set)
    for shift, sets in change.items():
        source, outcome = (tuple(y for x in side for y in inventory.parts(x)) for side in shift)
        shifts[source, outcome] |= sets
    return shifts


def _events(changes: SoundChanges, branch: int) -> Events:
    events = Events()
    for place in range(len(changes.descent.rules[branch])):
        events.append(defaultdict(set))
        for stage, step in changes.steps[branch, place]:
            set_id = changes.protoforms[changes.descent.etymologies.set_of[stage]].set_id
            for shift in changes.used(step):
                events[-1][shift].add(int(set_id))
    return events


def shares(counts: Counter[str]) -> dict[str, float]:
    fractions = {
        "precision": ("right", "stated"),
        "recall": ("found", "due"),
        "true orders": ("true_orders", "orders"),
        "the same, of right changes": ("true_orders", "orders_of_right"),
        "true strong changes": ("true_strong", "strong"),
        "true strong new words": ("true_new_words", "new_words"),
    }
    return {name: counts[a] / max(counts[b], 1) for name, (a, b) in fractions.items()}
