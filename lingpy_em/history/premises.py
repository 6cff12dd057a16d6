"""What a history starts from: the words, the linguist's guidance, and the networks' opinion."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Member, SetId, by_language
from lingpy_em.history.attested import Attested, labels_of, slot_stresses, stem
from lingpy_em.history.change.ancestors import NEVER, NONE, Opinion
from lingpy_em.history.change.etymologies import Etymologies, Nodes, Witness
from lingpy_em.history.change.fitting import Descent
from lingpy_em.history.change.inventory import NOTHING, Inventory, Words
from lingpy_em.history.change.parsing import Law, TypedLaw
from lingpy_em.history.clades import Clade
from lingpy_em.history.outline.cells import SlotPatterns
from lingpy_em.history.protolanguages import GivenForm, to_learn_from
from lingpy_em.history.reconstruction import steering
from lingpy_em.history.reconstruction.choices import Choices
from lingpy_em.history.reconstruction.model import Guess, ProtoModel
from lingpy_em.numeric.arrays import Doubles, logistic
from lingpy_em.phonetics.form import Form
from lingpy_em.support.workers import Workers

# These were chosen on simulated families and the tuning lists.
#: How much the networks' opinion counts beside the tree's: on which sound a slot has, and on
#: whether it has any. They know more of affixes and losses, and more of all if they are steered.
DRAFT, STEERED = (2.5, 6.0), (10.0, 20.0)
#: With so many given forms, a pattern that none of them shows is half a draft.
HALF_STEERED = 15
#: The share of a label that the networks do not list. No rarer label is tried at all stages.
UNLISTED = 0.003
_PROPOSED = 6


class Steer(NamedTuple):
    """What the linguist has given."""

    #: At the root. The model learns from each set's first.
    forms: Mapping[SetId, Sequence[GivenForm]] = {}
    #: By the pattern's place, from 0.
    sounds: Mapping[int, Form] = {}
    #: By the name of the node below their branch.
    laws: Mapping[str, Sequence[TypedLaw]] = {}


class Premises:
    """The sets of the model come first, and then those that have only one daughter."""

    def __init__(
        self,
        model: ProtoModel | None,
        tree: Clade,
        steer: Steer,
        lone: Mapping[SetId, Sequence[Member]],
        workers: Workers,
    ) -> None:
        """
        :param model: It is None where the family has only one daughter.
        :param lone: The words of the other sets that the linguist has reconstructed.
        """
        self.model = model
        self.nodes, sets = Nodes(tree), model.sites.sets if model else []
        #: For each set, the word that stands for each language, by its node.
        self.members = [
            {self.nodes.numbers[x.word.language]: x for x in members}
            for members in chain(
                (one.members.values() for one in sets),
                (by_language(x).values() for x in lone.values()),
            )
        ]
        typed = [{node: x.form for node, x in own.items()} for own in self.members]
        for own, set_id in zip(typed, [*(x.set_id for x in sets), *lone], strict=True):
            if set_id in steer.forms:
                own[0] = steer.forms[set_id][0].segments
        self.attested = Attested(typed, [self.nodes.numbers[name] for name in tree.languages])
        #: The labels that each slot of the root may have.
        self.guess: Guess | None = None
        known = list[dict[int, Witness]]()
        if model:
            self.guess = self._guess(model, steer, workers)
            known += self._aligned(model, self.guess, steer)
        known += self._unaligned(self.members[len(sets) :], [steer.forms[x][0] for x in lone])
        of_root = list(map(self.attested.sounds, self.guess.labels if self.guess else ()))
        sounds = {x for own in known for witness in own.values() for x, _ in witness.sounds}
        sounds.update(*of_root)
        #: It is not yet fitted.
        self.descent = self._descent(known, sounds, steer, workers)
        #: For each of the networks' labels, the number that the history has for it.
        self.numbers = list(map(self.descent.etymologies.label, of_root))

    def opinion(self) -> tuple[Opinion, SlotPatterns]:
        """Give that of the networks, with the patterns of its slots."""
        assert self.model and self.guess
        candidates, shares = self.guess.choices
        labels = np.where(shares > UNLISTED, np.array(self.numbers, np.int32)[candidates], NONE)
        costs = _costs(self.guess.choices, *self._weights)
        costs[shares[:, 0] == 1, -2:] = NEVER
        return Opinion(np.ascontiguousarray(labels[:, :_PROPOSED]), costs), self._patterns

    @cached_property
    def _patterns(self) -> SlotPatterns:
        """A given form steers its own patterns. One alone says little of the others."""
        assert self.model and self.guess
        slots, given = self.model.slots, list(self.guess.given)
        pattern = slots.spread(self.model.patterns.of_site, NONE)
        is_shown = np.isin(pattern, pattern[np.isin(slots.set_of, given)]) & (pattern != NONE)
        return SlotPatterns(pattern, ~is_shown * HALF_STEERED / (HALF_STEERED + len(given)))

    def shares(self, labels: Words, costs: np.ndarray) -> np.ndarray:
        """This undoes `opinion`. So where the tree has none, the networks' shares come back."""
        of_sound, of_presence = self._weights
        sounds = -np.where(labels > NOTHING, costs, 100 * NEVER) / of_sound
        any_sound = np.logaddexp.reduce(sounds, 1, keepdims=True)
        nothing = np.where(labels == NOTHING, costs, 100 * NEVER).min(1, keepdims=True)
        present = logistic((nothing + of_sound * any_sound) / of_presence)
        return np.where(
            labels == NOTHING, 1 - present, present * np.exp(sounds - any_sound) * (labels != NONE)
        )

    @property
    def _weights(self) -> Doubles:
        """The two weights of the networks' opinion, each as a column with a row for each slot."""
        drafted = self._patterns.drafted
        return (np.outer(DRAFT, drafted) + np.outer(STEERED, 1 - drafted))[:, :, None]

    def _aligned(
        self, model: ProtoModel, guess: Guess, steer: Steer
    ) -> Iterator[dict[int, Witness]]:
        """Give the words of each set by their nodes, with the linguist's form if there is one."""
        best, starts = guess.choices.best.tolist(), model.slots.starts.tolist()
        for number, one in enumerate(model.sites.sets):
            root = [guess.labels[x] for x in best[starts[number] : starts[number + 1]]]
            witnesses = {}
            for row, member in zip(one.rows.values(), one.members.values(), strict=True):
                node = self.nodes.numbers[member.word.language]
                labels = [(), *labels_of(row), ()]
                witnesses[node] = stem(self.attested.witness(node, labels, member.form), root)
            if number in guess.given:
                witnesses[0] = self.attested.witness(0, root, steer.forms[one.set_id][0].segments)
            yield witnesses

    def _unaligned(
        self, sets: Sequence[Mapping[int, Member]], given: Sequence[GivenForm]
    ) -> Iterator[dict[int, Witness]]:
        roots = [to_learn_from(x, self.attested.has_tones) for x in given]
        pairs = zip(sets, roots, strict=True)
        stems = self.attested.stems(
            [(n, x.form, root) for own, root in pairs for n, x in own.items()]
        )
        for members, root, form in zip(sets, roots, given, strict=True):
            witnesses = {node: next(stems) for node in members}
            yield witnesses | {0: self.attested.whole(0, root, form.segments)}

    def _guess(self, model: ProtoModel, steer: Steer, workers: Workers) -> Guess:
        forms = {
            number: form
            for number, one in enumerate(model.sites.sets)
            if one.set_id in steer.forms
            and (form := to_learn_from(steer.forms[one.set_id][0], self.attested.has_tones))
        }
        return model.with_proto_sounds(model.guess(forms, workers), steer.sounds)

    def _descent(
        self, known: list[dict[int, Witness]], sounds: set[str], steer: Steer, workers: Workers
    ) -> Descent:
        laws: dict[int, list[Law]] = {}
        for node, clade in enumerate(self.nodes.clades):
            for typed in steer.laws.get(clade.name, ()):
                law = Law(typed, frozenset(sounds), self.attested.diphthongs)
                laws.setdefault(node, []).append(law)
                sounds |= law.sounds
        groups = {name: x for own in laws.values() for law in own for name, x in law.groups.items()}
        inventory = Inventory(sounds, groups, self.attested.diphthongs)
        fixed = {node: [law.rule(inventory) for law in own] for node, own in laws.items()}
        etymologies = Etymologies(self.nodes, known, inventory)
        return Descent(inventory, etymologies, slot_stresses(known), fixed, workers)


def _costs(choices: Choices, of_sound: Doubles, of_presence: Doubles) -> np.ndarray:
    """Give them as `Opinion` has them."""
    is_nothing = choices.candidates == steering.NOTHING
    nothing = (choices.shares * is_nothing).sum(1, keepdims=True)
    sounds = np.hstack([choices.shares[:, :_PROPOSED], 0 * nothing]) / (1 + 1e-6 - nothing)
    costs = -of_sound * np.log(sounds + UNLISTED) - of_presence * np.log(1 - nothing + UNLISTED)
    of_nothing = -of_presence * np.log(nothing + UNLISTED)
    costs[:, :-1] = np.where(is_nothing[:, :_PROPOSED], of_nothing, costs[:, :-1])
    return np.hstack([costs, of_nothing])
