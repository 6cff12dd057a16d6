"""From the premises of a family to its fitted history, and back to proto-forms."""

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import Words
from lingpy_em.history.premises import Premises
from lingpy_em.history.protolanguages import sounding
from lingpy_em.history.reconstruction.choices import EMPTY, Choices
from lingpy_em.history.reconstruction.model import Guess
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.estimates import CANDIDATES
from lingpy_em.reflex.default.words import ScoredWord


class Lineage:
    def __init__(self, premises: Premises) -> None:
        self.nodes, self.members, self.descent = premises.nodes, premises.members, premises.descent
        self.attested, model = premises.attested, premises.model
        #: The labels that each slot of the root may have; and for each set, its likeliest forms.
        self.guess, self.words = premises.guess, list[list[ScoredWord]]()
        root = np.zeros(0, np.int32)
        if model and self.guess:
            self.descent.fit(*premises.opinion())
            self.guess, ours = self._revised(self.guess, premises)
            self.words = model.forms(self.guess, range(len(model.sites.sets)))
            root = ours[[label for words in self.words for label in words[0].labels]]
        self.descent.settle(root)

    def derive(self, form: Form, language: str) -> Form | None:
        """Give what the changes make of a form of the root; or None if it has an unknown sound."""
        descent, (sounds, _) = self.descent, self.attested.whole(0, sounding(form), form)
        if any(sound not in descent.inventory.numbers for sound, _ in sounds):
            return None
        node = self.nodes.numbers[language]
        rules = [x for n in self.nodes.paths[node] for x in descent.rules[n]]
        words = descent.learner.derived(descent.inventory.words([sounds]), rules)
        return self.attested.rejoined(node, descent.inventory.forms(words)[0])

    def _revised(self, guess: Guess, premises: Premises) -> tuple[Guess, Words]:
        """Give the root's labels as the networks and the tree see them.

        With them comes the history's number for each of the labels.
        """
        descent, (candidates, shares), ours = self.descent, guess.choices, [*premises.numbers]
        forms, is_certain = list(descent.etymologies.labels), shares[:, 0] == 1
        theirs = np.full(len(forms) + 1, EMPTY)
        theirs[ours[::-1]] = np.arange(len(ours))[::-1]
        for label in sorted(set(descent.root_labels.ravel().tolist()) - {NONE, *ours}):
            theirs[label] = guess.labels.number(forms[label])  # a sound of the linguist's laws
            ours += [label] * (len(guess.labels) - len(ours))
        odds = premises.shares(descent.root_labels, descent.root_costs)
        odds *= shares.sum(1, keepdims=True)
        order = np.argsort(-odds.round(9), 1, kind="stable")[:, :CANDIDATES]
        odds = np.take_along_axis(odds, order, 1)
        revised = theirs[np.take_along_axis(descent.root_labels, order, 1)]
        # The tree is far too sure, since it knows nothing of affixes, loans or notation. So a label
        # is no likelier than the networks find it and their own best one, in the mean.
        most = (guess.choices.share_of(revised[:, :1]) + shares[:, :1]) / 2
        odds *= np.minimum(most / np.maximum(odds[:, :1], 1e-9), 1)
        revised[is_certain], odds[is_certain] = candidates[is_certain], shares[is_certain]
        return guess._replace(choices=Choices(revised, odds)), np.array(ours, np.int32)
