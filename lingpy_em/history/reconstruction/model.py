"""The one model of proto-forms: two passes make the draft, and a third steers it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.phonotactics import Phonotactics
from lingpy_em.align.sites import LOST
from lingpy_em.history.clades import Clade
from lingpy_em.history.reconstruction.choices import (
    EMPTY,
    Choices,
    Inputs,
    choose,
    log,
    shipped,
    stacked,
)
from lingpy_em.history.reconstruction.evidence import SiteEvidence
from lingpy_em.history.reconstruction.steering import (
    NOTHING,
    ProtoLabels,
    Slots,
    Steering,
    aligned_with,
)
from lingpy_em.numeric.arrays import Indices
from lingpy_em.numeric.shipped import Arrays, network_from
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.reflex.default.estimates import CANDIDATES
from lingpy_em.reflex.default.words import ScoredWord, likeliest_words
from lingpy_em.support.workers import Workers

#: The names of the networks.
FIRST, SECOND, STEERED, WORDS = "first", "second", "steered", "words"
#: In doubt a draft keeps a sound, so the odds of a loss count by this factor. That comes nearer to
#: the experts' forms on the tuning lists.
LOSS_IN_DRAFT = 0.5


class Guess(NamedTuple):
    """The labels that each slot may have. Those of the linguist's forms are certain."""

    labels: ProtoLabels
    choices: Choices
    #: The numbers of the sets that the linguist has reconstructed.
    given: frozenset[int]
    #: The share of their sites that the draft had right, or a usual share.
    draft_accuracy: float
    #: That of the linguist's forms, which show the usual shapes but are too few for all clusters.
    phonotactics: Phonotactics | None = None


def ranked(name: str, networks: Arrays, inputs: Inputs, candidates: Indices) -> Choices:
    network = network_from(name, networks, list(inputs))
    return choose(network, stacked(inputs, candidates), candidates)


class ProtoModel:
    def __init__(self, patterns: Patterns, tree: Clade, networks: Arrays | None = None) -> None:
        self.patterns, self.sites, self.networks = patterns, patterns.sites, networks or shipped()
        self.tree = tree
        self.evidence = evidence = SiteEvidence(patterns, tree)
        self.slots = Slots.of(self.sites)
        rows = (row for one in self.sites.sets for row in one.rows.values())
        self._phonotactics = Phonotactics(tuple(x for x in row if x != GAP) for row in rows)
        first = evidence.first_inputs()
        second = evidence.second_inputs(
            first, ranked(FIRST, self.networks, first, evidence.candidates)
        )
        self.draft = _keeping(ranked(SECOND, self.networks, second, evidence.candidates))

    def guess(self, given: Mapping[int, Form], workers: Workers) -> Guess:
        """:param given: The linguist's forms, by the numbers of their sets."""
        if not given:
            choices = _best_few(self.slots.of_draft(self.draft))
            return Guess(ProtoLabels(self.sites), choices, frozenset(), Steering.USUAL_ACCURACY)
        asked = [number for number in range(len(self.sites.sets)) if number not in given]
        rows = aligned_with(self.sites, dict(sorted(given.items())))
        return self.steered(Steering(self.evidence, self.draft, rows, asked, workers))

    def steered(self, steering: Steering) -> Guess:
        shape = len(self.slots.site), CANDIDATES
        choices = Choices(np.full(shape, EMPTY), np.zeros(shape))
        choices.candidates[steering.known, 0] = steering.known_labels
        choices.shares[steering.known, 0] = 1
        best = _best_few(ranked(STEERED, self.networks, steering.inputs, steering.candidates))
        choices.candidates[steering.asked], choices.shares[steering.asked] = best
        given = frozenset(self.slots.set_of[steering.known].tolist())
        return Guess(
            steering.labels, choices, given, steering.draft_accuracy, steering.phonotactics
        )

    def with_proto_sounds(self, guess: Guess, sounds: Mapping[int, Form]) -> Guess:
        """Make these patterns' proto-sounds certain, but in the linguist's own forms."""
        candidates, shares = guess.choices.candidates.copy(), guess.choices.shares.copy()
        pattern = self.slots.spread(self.patterns.of_site, NONE)
        is_open = ~np.isin(self.slots.set_of, list(guess.given))
        for number, label in sounds.items():
            own = is_open & (pattern == number)
            candidates[own], shares[own] = EMPTY, 0
            candidates[own, 0], shares[own, 0] = guess.labels.number(label), 1
        return guess._replace(choices=Choices(candidates, shares))

    def spelt(self, guess: Guess, numbers: Sequence[int]) -> list[list[ScoredWord]]:
        """For each of these sets, its likeliest forms, with the products of their slots' shares."""
        candidates, shares = (
            guess.choices.candidates.astype(np.int32),
            guess.choices.shares.astype(np.float32),
        )
        starts = self.slots.starts.tolist()
        spans = (slice(starts[number], starts[number + 1]) for number in numbers)
        likeliest = (likeliest_words(candidates[x], shares[x], guess.labels) for x in spans)
        # The linguist's proto-sounds may leave nothing of a short word.
        empty = (ScoredWord((), 1.0, [NOTHING] * (starts[n + 1] - starts[n])) for n in numbers)
        pairs = zip(likeliest, empty, strict=True)
        return [self._by_shape(x or [nothing], guess.phonotactics) for x, nothing in pairs]

    def _by_shape(self, words: list[ScoredWord], given: Phonotactics | None) -> list[ScoredWord]:
        """Each slot was chosen alone, so together they may make a word of an unknown shape."""
        weights = [x.probability * self._phonotactics.fit(x.form) for x in words]
        if given:
            weights = [p * given.fit_of_shape(x.form) for x, p in zip(words, weights, strict=True)]
        scale = sum(x.probability for x in words) / (sum(weights) or 1)
        weighed = (x._replace(probability=scale * p) for x, p in zip(words, weights, strict=True))
        return sorted(weighed, key=lambda word: -word.probability)

    def forms(self, guess: Guess, numbers: Sequence[int]) -> list[list[ScoredWord]]:
        """With the probability that the linguist would write just this form."""
        words = self.spelt(guess, numbers)
        shares = ranked(WORDS, self.networks, *self.word_inputs(guess, numbers, words)).shares
        # The slots decide the order, since their best form has the fewest wrong segments.
        in_order = np.minimum.accumulate(shares, 1).tolist()
        return [
            [word._replace(probability=p) for word, p in zip(own, row, strict=False)]
            for own, row in zip(words, in_order, strict=True)
        ]

    def word_inputs(
        self, guess: Guess, numbers: Sequence[int], words: Sequence[list[ScoredWord]]
    ) -> tuple[Inputs, Indices]:
        products = np.zeros((len(words), CANDIDATES))
        for row, own in zip(products, words, strict=True):
            row[: len(own)] = [word.probability for word in own]
        rest = np.maximum(1 - products.sum(1, keepdims=True), 1e-3)
        sets = [self.sites.sets[number] for number in numbers]
        inputs = {
            "odds": log(products / rest, 1e-4),
            "product": products,
            "behind": log(products[:, :1], 1e-6) - log(products, 1e-6),
            "width": np.log([one.width for one in sets]),
            "languages": np.log([len(one.rows) for one in sets]),
            "given": np.log1p(np.array(len(guess.given))),
            "draft_accuracy": np.array(guess.draft_accuracy),
        }
        return inputs, np.where(products > 0, np.arange(CANDIDATES), EMPTY)


def _keeping(draft: Choices) -> Choices:
    shares = draft.shares * np.where(draft.candidates == LOST, LOSS_IN_DRAFT, 1)
    return draft._replace(shares=shares * (draft.shares.sum(1) / shares.sum(1))[:, None])


def _best_few(choices: Choices) -> Choices:
    order = np.argsort(-choices.shares, 1, kind="stable")[:, :CANDIDATES]
    return Choices(
        np.take_along_axis(choices.candidates, order, 1),
        np.take_along_axis(choices.shares, order, 1),
    )
