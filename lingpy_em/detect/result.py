"""What a detection found."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.cognacy import Cognacy, Membership, whole_alignment
from lingpy_em.cognate_table import Form
from lingpy_em.detect.alignments import align_forms
from lingpy_em.detect.clustering import cluster
from lingpy_em.detect.confidence import confidences
from lingpy_em.detect.constraints import constrained
from lingpy_em.detect.corpus import UNJUDGED, Indices
from lingpy_em.detect.model import Fit, Model, SoundTable
from lingpy_em.detect.units import SetId, Units
from lingpy_em.errors import InputError
from lingpy_em.files import PathName
from lingpy_em.lexicon import Word, WordId
from lingpy_em.parallel import Workers
from lingpy_em.weights import Weight

#: A known judgement is doubted below this confidence. The summary shows so many.
DOUBTFUL, DOUBTS_SHOWN = 0.2, 10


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


class Doubt(NamedTuple):
    """A known judgement that the model would not have made."""

    word: Word
    set_id: SetId
    confidence: float


class Parameters(NamedTuple):
    """A language pair's parameters in the paper's terms. `-` is the gap."""

    theta: dict[tuple[str, str], float]
    alpha_a: dict[str, float]
    alpha_b: dict[str, float]
    prior: float


class Iteration:
    """The state after one iteration: its pair probabilities, their sets, and what they taught."""

    def __init__(self, units: Units, model: Model, fit: Fit, number: int) -> None:
        self.lexicon, self.partial = units.lexicon, units.partial
        #: The model, with all its settings.
        self.model = model
        #: Counted from 1.
        self.number = number
        self._units, self._corpus = units, units.corpus
        self._fit = fit

    def __repr__(self) -> str:
        return f"<Iteration {self.number} on {self.lexicon.table.name}>"

    @property
    def _probabilities(self) -> NDArray[np.float32]:
        return self._fit.probabilities[self.number - 1]

    @cached_property
    def _numbers(self) -> dict[str, int | None]:
        unusable: dict[str, int | None] = {str(word.id): None for word in self.lexicon.words}
        # A morpheme's id is its word's, a colon, and its place from 1.
        return (unusable if not self.partial else {}) | {
            str(word.id): i for i, word in enumerate(self._corpus.words)
        }

    @cached_property
    def _constrained(self) -> NDArray[np.float32]:
        return constrained(self._units, self._probabilities)

    @cached_property
    def _labels(self) -> Indices:
        model = self.model
        return cluster(self._corpus, self._constrained, model.threshold, model.cluster_method)

    @cached_property
    def _set_ids(self) -> list[SetId]:
        return self._units.name(self._labels)

    @cached_property
    def _confidences(self) -> list[float | None]:
        """For each unit. Of a known judgement, it is what the model would say without it."""
        corpus = self._corpus
        values = confidences(corpus, np.clip(self._constrained, 0, 1), self._labels)
        if self._units.guided:
            own_view = confidences(corpus, self._probabilities, self._labels)
            values = np.where(self._units.judged == UNJUDGED, values, own_view)
        found = dict(zip(corpus.rows, values.tolist(), strict=True))
        return [found.get(unit) for unit in range(len(self._units.flat))]

    def _by_id(self, values: Iterable) -> dict[WordId, Any]:
        return dict(zip((word.id for word in self.lexicon.words), values, strict=True))

    @cached_property
    def sets(self) -> dict[WordId, Any]:
        """Each word's cognate set, by id, in the input's order. 0 stands for unjudged.

        In a partial detection it is a tuple, with a set for each morpheme.
        """
        return self._by_id(self._units.by_word(self._set_ids) if self.partial else self._set_ids)

    @cached_property
    def confidence(self) -> dict[WordId, float | None]:
        """How likely each word is to be in the right set, or rightly alone. None if unjudged.

        In a partial detection it is that of its least certain morpheme.
        """
        by_word = self._units.by_word(self._confidences)
        return self._by_id(min((x for x in one if x is not None), default=None) for one in by_word)

    def cognate_sets(self) -> dict[SetId, list[Word]]:
        """The words or morphemes of each set, by the set's id."""
        members: dict[SetId, list[Word]] = {}
        for i in np.argsort(self._labels, kind="stable").tolist():
            members.setdefault(self._set_key(self._corpus.rows[i]), []).append(
                self._corpus.words[i]
            )
        return members

    def _set_key(self, unit: int) -> SetId:
        """Without a loan's sign; and with the concept, where the user's ids start anew for each."""
        set_id = self._set_ids[unit]
        set_id = abs(set_id) if isinstance(set_id, int) else set_id
        concept = self.lexicon.words[self._units.flat[unit][0]].concept
        return f"{concept}:{set_id}" if set_id and self._units.ids_are_local else set_id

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
        self, units: Units, model: Model, fit: Fit, weights: Sequence[Weight], workers: Workers
    ) -> None:
        super().__init__(units, model, fit, len(fit.probabilities))
        self._workers = workers
        self.weights = tuple(weights)

    def __repr__(self) -> str:
        return f"<Detection: {self.summary().splitlines()[0]}>"

    @cached_property
    def history(self) -> list[Iteration]:
        return [
            Iteration(self._units, self.model, self._fit, number)
            for number in range(1, self.number + 1)
        ]

    def report(self, output: PathName | None = None, *, force: bool = False) -> str:
        """The evidence as one HTML page, which is also written if a file is named."""
        from lingpy_em.report import write_report  # which builds on this module

        return write_report(self, output, force)

    def _repr_html_(self) -> str:
        from lingpy_em.report import notebook_view

        return notebook_view(self)

    def cognacy(self) -> Cognacy:
        """Each word's parts, labelled with their sets; none where it is unjudged."""
        labelled = (
            tuple(m.part._replace(label=m.unsigned_id) for m in found if m.set_id != "0")
            for found in self.memberships(aligned=False)
        )
        return list(labelled)

    def doubts(self) -> list[Doubt]:
        """The known judgements that the model most doubts, the worst first. None was changed."""
        known = zip(self._corpus.words, self._corpus.rows, self._units.labels, strict=True)
        found = [
            Doubt(w, self._set_ids[unit], self._confidences[unit] or 0.0)
            for w, unit, label in known
            if label
        ]
        return sorted((d for d in found if d.confidence < DOUBTFUL), key=lambda d: d.confidence)

    @cached_property
    def _aligned(self) -> list[Form]:
        """For each unit."""
        words = self.lexicon.words
        forms = [words[row].segments[part.start : part.stop] for row, part in self._units.flat]
        sets: dict[SetId, list[int]] = {}
        for unit in self._corpus.rows:
            sets.setdefault(self._set_key(unit), []).append(unit)
        tasks = [[forms[unit] for unit in members] for members in sets.values()]
        # LingPy holds the interpreter's lock, so more threads would gain nothing.
        aligned = self._workers.serial().map(align_forms, tasks, "Aligning")
        for rows, members in zip(aligned, sets.values(), strict=True):
            for unit, row in zip(members, rows, strict=True):
                forms[unit] = row
        return forms

    @cached_property
    def alignments(self) -> dict[WordId, Form]:
        """Each word's own segments, with the gaps (`-`) that align it with its set."""
        return self._by_id(map(whole_alignment, self.lexicon.words, self.memberships(aligned=True)))

    def memberships(self, aligned: bool) -> list[tuple[Membership, ...]]:
        """For each word, all that was found of each of its parts."""
        found = [
            Membership(
                part,
                str(self._set_ids[unit]),
                str(self._set_key(unit)),
                self._confidences[unit],
                self._aligned[unit] if aligned else None,
            )
            for unit, (_, part) in enumerate(self._units.flat)
        ]
        return self._units.by_word(found)

    @property
    def settings(self) -> dict[str, Any]:
        """All that decided the result besides the data and the version."""
        settings = {"model": self.model.name, **asdict(self.model)}
        settings |= {"partial": True} if self.partial else {}
        settings |= {"known": True} if self._units.guided else {}
        if self.weights:
            settings["weights"] = sorted(weight[:5] for weight in self.weights)
        return settings

    def summary(self) -> str:
        """A line on the data and the sets, then one for each problem in the data."""
        corpus = self._corpus
        sizes = Counter(map(self._set_key, corpus.rows))
        unit = "morpheme" if self.partial else "word"
        alone = sum(size == 1 for size in sizes.values())
        numbers = (len(corpus.words), len(corpus.languages), len(corpus.concepts), len(sizes))
        words, languages, concepts, sets = (
            f"{number:,} {noun}{'s' * (number != 1)}"
            for number, noun in zip(
                numbers,
                (unit, "language", "concept", "cognate set"),
                strict=True,
            )
        )
        found = f"{words}, {languages}, {concepts}: {sets} ({alone:,} with one {unit})"
        return "\n".join([found, *self._on_judgements(), *self.lexicon.problems()])

    def _on_judgements(self) -> list[str]:
        if not self._units.guided:
            return []
        doubts = self.doubts()
        kept = np.count_nonzero(self._units.judged)
        lines = [f"Known judgements kept: {kept:,}; doubted: {len(doubts)}"]
        for word, set_id, confidence in doubts[:DOUBTS_SHOWN]:
            lines.append(
                f"  {word.language} {word.spelling} ‘{word.concept}’ (id {word.id}) "
                f"in set {set_id}: confidence {confidence:.2f}"
            )
        return lines
