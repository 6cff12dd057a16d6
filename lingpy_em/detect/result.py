"""What a detection found."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.detect.clustering import cluster
from lingpy_em.detect.confidence import confidences
from lingpy_em.detect.corpus import Corpus, Indices
from lingpy_em.detect.model import Fit, Model, SoundTable
from lingpy_em.errors import InputError
from lingpy_em.lexicon import Lexicon, Word, WordId
from lingpy_em.weights import Weight


class Pair(NamedTuple):
    word_a: Word
    word_b: Word
    probability: float


class Correspondence(NamedTuple):
    sound_a: str
    sound_b: str
    #: How often the two align, each word pair counted by its probability of being cognate.
    expected_count: float
    #: θ: the probability of the two as a column of an alignment of cognates.
    probability: float


class Parameters(NamedTuple):
    """A language pair's parameters in the paper's terms. `-` is the gap."""

    theta: dict[tuple[str, str], float]
    alpha_a: dict[str, float]
    alpha_b: dict[str, float]
    prior: float


class Iteration:
    """The state after one iteration: its pair probabilities, their sets, and what they taught."""

    def __init__(
        self, lexicon: Lexicon, corpus: Corpus, model: Model, fit: Fit, number: int
    ) -> None:
        self.lexicon = lexicon
        #: The model, with all its settings.
        self.model = model
        #: Counted from 1.
        self.number = number
        self._corpus = corpus
        self._fit = fit

    def __repr__(self) -> str:
        return f"<Iteration {self.number} on {self.lexicon.table.name}>"

    @property
    def _probabilities(self) -> NDArray[np.float32]:
        return self._fit.probabilities[self.number - 1]

    @cached_property
    def _numbers(self) -> dict[str, int | None]:
        unusable: dict[str, int | None] = {str(word.id): None for word in self.lexicon.words}
        return unusable | {str(word.id): i for i, word in enumerate(self._corpus.words)}

    @cached_property
    def _labels(self) -> Indices:
        model = self.model
        return cluster(self._corpus, self._probabilities, model.threshold, model.cluster_method)

    def _by_id(self, values: NDArray, unjudged: Any) -> dict[WordId, Any]:
        found = dict.fromkeys((word.id for word in self.lexicon.words), unjudged)
        found.update(zip((word.id for word in self._corpus.words), values.tolist(), strict=True))
        return found

    @cached_property
    def sets(self) -> dict[WordId, int]:
        """Each word's cognate set, by id, in the input's order. 0 stands for unjudged."""
        return self._by_id(self._labels, 0)

    @cached_property
    def confidence(self) -> dict[WordId, float | None]:
        """How likely each word is to be in the right set, or rightly alone. None if unjudged."""
        return self._by_id(confidences(self._corpus, self._probabilities, self._labels), None)

    def cognate_sets(self) -> dict[int, list[Word]]:
        """The words of each set, by the set's number."""
        members: dict[int, list[Word]] = {}
        for word in self._corpus.words:
            members.setdefault(self.sets[word.id], []).append(word)
        return dict(sorted(members.items()))

    def probability(self, id_a: WordId, id_b: WordId) -> float | None:
        """The probability that two words are cognate; None if they were not compared."""
        for word_id in (id_a, id_b):
            if str(word_id) not in self._numbers:
                raise InputError(f"{self.lexicon.table.name}: no word has the id {word_id!r}")
        a, b = self._numbers[str(id_a)], self._numbers[str(id_b)]
        concept_of = self._corpus.concept_of
        if a is None or b is None or a == b or concept_of[a] != concept_of[b]:
            return None
        value = float(self._probabilities[self._corpus.slots(min(a, b), max(a, b))])
        return None if math.isnan(value) else value

    def pairs(self) -> Iterator[Pair]:
        """Every pair of words that was compared, concept by concept."""
        corpus = self._corpus
        for concept in range(len(corpus.concepts)):
            words = [corpus.words[i] for i in corpus.members(concept)]
            values = self._probabilities[corpus.pair_slots(concept)].tolist()
            for (a, b), value in zip(combinations(words, 2), values, strict=True):
                if not math.isnan(value):
                    yield Pair(a, b, value)

    def correspondences(self, language_a: str, language_b: str) -> list[Correspondence]:
        """The sounds that align in two languages' cognates, the most frequent first."""
        symbols_a, symbols_b, table = self._sound_table(language_a, language_b)
        found = [
            Correspondence(
                symbols_a[x], symbols_b[y], float(table.counts[x, y]), float(table.theta[x, y])
            )
            for x, y in np.argwhere(table.counts >= 0.01)
        ]
        return sorted(found, key=lambda item: -item.expected_count)

    def parameters(self, language_a: str, language_b: str) -> Parameters:
        symbols_a, symbols_b, table = self._sound_table(language_a, language_b)
        theta = {
            (symbols_a[x], symbols_b[y]): float(value)
            for (x, y), value in np.ndenumerate(table.theta)
        }
        alpha_a = dict(zip(symbols_a, table.alpha_a.tolist(), strict=True))
        alpha_b = dict(zip(symbols_b, table.alpha_b.tolist(), strict=True))
        return Parameters(theta, alpha_a, alpha_b, table.prior)

    def _sound_table(self, name_a: str, name_b: str) -> tuple[list[str], list[str], SoundTable]:
        place = self.lexicon.table.name
        a, b = (self._corpus.language_number(name, place) for name in (name_a, name_b))
        if a == b:
            raise InputError("correspondences hold between two different languages")
        table = self._fit.sound_table(min(a, b), max(a, b), self.number - 1)
        if a > b:
            table = SoundTable(
                table.counts.T, table.theta.T, table.alpha_b, table.alpha_a, table.prior
            )
        return self._corpus.symbols(a), self._corpus.symbols(b), table


class Detection(Iteration):
    """The last iteration, with the history that led to it."""

    def __init__(
        self, lexicon: Lexicon, corpus: Corpus, model: Model, fit: Fit, weights: Sequence[Weight]
    ) -> None:
        super().__init__(lexicon, corpus, model, fit, len(fit.probabilities))
        self.weights = tuple(weights)

    def __repr__(self) -> str:
        return f"<Detection: {self.summary().splitlines()[0]}>"

    @cached_property
    def history(self) -> list[Iteration]:
        return [
            Iteration(self.lexicon, self._corpus, self.model, self._fit, number)
            for number in range(1, self.number + 1)
        ]

    @property
    def settings(self) -> dict[str, Any]:
        """All that decided the result besides the data and the version."""
        settings = {"model": self.model.name, **asdict(self.model)}
        if self.weights:
            settings["weights"] = sorted(weight[:5] for weight in self.weights)
        return settings

    def summary(self) -> str:
        """A line on the data and the sets, then one for each problem in the data."""
        corpus = self._corpus
        sizes = Counter(label for label in self.sets.values() if label)
        alone = sum(size == 1 for size in sizes.values())
        numbers = (len(corpus.words), len(corpus.languages), len(corpus.concepts), len(sizes))
        words, languages, concepts, sets = (
            f"{number:,} {noun}{'s' * (number != 1)}"
            for number, noun in zip(
                numbers, ("word", "language", "concept", "cognate set"), strict=True
            )
        )
        found = f"{words}, {languages}, {concepts}: {sets} ({alone:,} with one word)"
        return "\n".join([found, *self.lexicon.problems()])
