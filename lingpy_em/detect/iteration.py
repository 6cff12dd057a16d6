"""What a model had found after one of its iterations."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.data.analysis import (
    Alternative,
    Analysis,
    Membership,
    SetId,
    id_order,
    without_concept,
)
from lingpy_em.data.word import Word, WordId
from lingpy_em.detect.assignment import cluster, complete
from lingpy_em.detect.fitted import Fitted
from lingpy_em.detect.model import SoundTable
from lingpy_em.detect.numbering import name_sets
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.support.errors import InputError
from lingpy_em.support.memory import no_cycle_search


class Pair(NamedTuple):
    """Two words that were compared.

    Attributes
    ----------
    word_a : Word
        One of the words, or of the morphemes.
    word_b : Word
        The other.
    probability : float
        The probability that they are cognate.
    """

    word_a: Word
    word_b: Word
    probability: float


class ExpectedCorrespondence(NamedTuple):
    """Two sounds of two languages, as the model sees them. `-` is the gap.

    Attributes
    ----------
    sound_a : str
        The sound in the first language.
    sound_b : str
        The sound in the second language.
    expected_count : float
        How often the two are aligned. Each pair of words counts by its probability of being
        cognate, so this is not a whole number.
    probability : float
        The probability θ that a column of an alignment of cognates has these two sounds.
    """

    sound_a: str
    sound_b: str
    expected_count: float
    probability: float


class EmParameters(NamedTuple):
    """What EM has learnt about two languages, in the terms of MacSween & Caines (2020).

    Attributes
    ----------
    theta : dict
        For each pair of sounds, the probability that a column of an alignment of cognates has
        them. `-` is the gap.
    alpha_a : dict
        For each sound of the first language, its probability in words that are not cognate.
    alpha_b : dict
        The same for the second language.
    prior : float
        The share of the pairs of words that are expected to be cognate.
    """

    theta: dict[tuple[str, str], float]
    alpha_a: dict[str, float]
    alpha_b: dict[str, float]
    prior: float


def shown_id(membership: Membership) -> SetId:
    """As in a wordlist: without its concept, and negative for a loan."""
    set_id = without_concept(membership.set_id)
    return -set_id if membership.loan and isinstance(set_id, int) else set_id


def sets_by_word(analysis: Analysis) -> dict[WordId, Any]:
    return _by_word(analysis, lambda m: shown_id(m) if m else 0)


def _by_word(analysis: Analysis, value: Callable[[Membership | None], Any]) -> dict[WordId, Any]:
    """With sets of morphemes, each word gets a tuple with a value for each."""
    if analysis.partial:
        rows = zip(analysis.words, analysis.stretches, strict=True)
        return {word.id: tuple(value(m) for _, m in own) for word, own in rows}
    words = zip(analysis.words, analysis.memberships, strict=True)
    return {word.id: value(own[0] if own else None) for word, own in words}


class Iteration:
    """The state after one step of a model: its probabilities, and the sets that they give.

    You get these from `Detection.history`. A `Detection` has all of these members too.

    Attributes
    ----------
    number : int
        The number of the step. The first is 1.
    """

    def __init__(self, fitted: Fitted, number: int | None = None) -> None:
        """:param number: By default, that of the last step."""
        self.units, self.model, self.fit, _, self.workers, _ = self.fitted = fitted
        self.number = number or len(self.fit.probabilities)
        self.lexicon, self.partial, self._corpus = (
            self.units.lexicon,
            self.units.partial,
            self.units.corpus,
        )

    def __repr__(self) -> str:
        return f"<Iteration {self.number} on {self.lexicon.table.name}>"

    @property
    def _probabilities(self) -> Floats:
        return self.fit.probabilities[self.number - 1]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """A morpheme's id is its word's, a colon, and its place from 1."""
        return {str(word.id): i for i, word in enumerate(self._corpus.words)}

    @cached_property
    def _labels(self) -> Indices:
        return cluster(self.units, self._probabilities, self.model, self.workers)

    @cached_property
    @no_cycle_search()
    def analysis(self) -> Analysis:
        """The sets as an `Analysis`, which also says whose judgement each is, and how sure."""
        ids = name_sets(self.units, self._labels)
        return complete(self.units, self._probabilities, self._labels, ids, self.workers)

    @cached_property
    def sets(self) -> dict[WordId, Any]:
        """Each word's cognate set, by id, in the input's order. 0 stands for unjudged.

        In a partial detection it is a tuple, with a set for each morpheme.
        """
        return sets_by_word(self.analysis)

    @cached_property
    def confidence(self) -> dict[WordId, float | None]:
        """The chance that each word is not badly placed.

        It is None if the word is unjudged, or if no other language has a word for its concept.
        In a partial detection it is that of its least certain morpheme.
        """
        words = zip(self.analysis.words, self.analysis.memberships, strict=True)
        return {
            word.id: min((m.confidence for m in found if m.confidence is not None), default=None)
            for word, found in words
        }

    @cached_property
    def next_best(self) -> dict[WordId, Any]:
        """Each word's next-best set, as an `Alternative`; None if its concept has no other.

        In a partial detection it is a tuple, with one for each morpheme.
        """
        return _by_word(self.analysis, lambda m: m and m.next_best)

    @property
    def mergers(self) -> dict[SetId, Alternative]:
        """Each set's likeliest merger, if its concept has another set."""
        return dict(self.analysis.mergers)

    def cognate_sets(self) -> dict[SetId, list[Word]]:
        """List the members of each cognate set.

        Returns
        -------
        dict
            For each set's id, a list of its words or morphemes.
        """
        members = defaultdict(list)
        for word, m in self.units.placed_in(self.analysis):
            members[m.set_id].append(word)
        return {
            key: sorted(members[key], key=lambda word: word.sort_key)
            for key in sorted(members, key=id_order)
        }

    def probability(self, id_a: WordId, id_b: WordId) -> float | None:
        """Give the probability that two words are cognate.

        Parameters
        ----------
        id_a : int or str
            The id of a word. For a morpheme, write "12:2" for the second morpheme of word 12.
        id_b : int or str
            The id of another word.

        Returns
        -------
        float or None
            None if they were not compared, for example because their concepts differ.
        """
        for word_id in (x for x in (id_a, id_b) if str(x) not in self._numbers):
            if self.lexicon.words[self.lexicon.row_of(word_id)].usable:
                raise InputError(f"these sets are of morphemes, so give an id like '{word_id}:1'")
        a, b = self._numbers.get(str(id_a)), self._numbers.get(str(id_b))
        if a is None or b is None or a == b:
            return None
        if links := self.fitted.links:
            return links.of(self.units.rows[a]).get(self.units.rows[b], 0.0)
        if self._corpus.concept_of[a] != self._corpus.concept_of[b]:
            return None
        value = float(self._probabilities[self._corpus.slots(min(a, b), max(a, b))])
        return None if math.isnan(value) else value

    def pairs(self) -> Iterator[Pair]:
        """Go through all pairs of words that were compared.

        Returns
        -------
        iterator of Pair
            The pairs, concept by concept.
        """
        corpus = self._corpus
        for concept in range(len(corpus.concepts)):
            words = [corpus.words[i] for i in corpus.members(concept)]
            values = self._probabilities[corpus.pair_slots(concept)].tolist()
            for (a, b), value in zip(combinations(words, 2), values, strict=True):
                if not math.isnan(value):
                    yield Pair(a, b, value)

    def correspondences(self, language_a: str, language_b: str) -> list[ExpectedCorrespondence]:
        """List the sound correspondences that the model has learnt for two languages.

        For whole counts from the alignments, see `Detection.counted_correspondences`.

        Parameters
        ----------
        language_a : str
            The name of a language.
        language_b : str
            The name of another language.

        Returns
        -------
        list of ExpectedCorrespondence
            The most frequent comes first.
        """
        symbols_a, symbols_b, table = self._sound_table(language_a, language_b)
        found = [
            ExpectedCorrespondence(
                symbols_a[x], symbols_b[y], float(table.counts[x, y]), float(table.theta[x, y])
            )
            for x, y in np.argwhere(table.counts >= 0.01)
        ]
        return sorted(found, key=lambda item: -item.expected_count)

    def parameters(self, language_a: str, language_b: str) -> EmParameters:
        """Give the model's own parameters for two languages, such as θ.

        Parameters
        ----------
        language_a : str
            The name of a language.
        language_b : str
            The name of another language.

        Returns
        -------
        EmParameters
            The values after this step.
        """
        symbols_a, symbols_b, table = self._sound_table(language_a, language_b)
        theta = {
            (symbols_a[x], symbols_b[y]): float(value)
            for (x, y), value in np.ndenumerate(table.theta)
        }
        alpha_a = dict(zip(symbols_a, table.alpha_a.tolist(), strict=True))
        alpha_b = dict(zip(symbols_b, table.alpha_b.tolist(), strict=True))
        return EmParameters(theta, alpha_a, alpha_b, table.prior)

    def _two_languages(self, name_a: str, name_b: str) -> tuple[int, int]:
        place = self.lexicon.table.name
        a, b = (self._corpus.language_number(name, place) for name in (name_a, name_b))
        if a == b:
            raise InputError("correspondences hold between two different languages")
        return a, b

    def _sound_table(self, name_a: str, name_b: str) -> tuple[list[str], list[str], SoundTable]:
        a, b = self._two_languages(name_a, name_b)
        table = self.fit.sound_table(min(a, b), max(a, b), self.number - 1)
        if a > b:
            table = SoundTable(
                table.counts.T, table.theta.T, table.alpha_b, table.alpha_a, table.prior
            )
        return self._corpus.symbols(a), self._corpus.symbols(b), table
