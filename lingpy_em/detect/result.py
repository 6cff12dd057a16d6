"""What a detection found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.cognacy import Cognacy, Membership, whole_alignment
from lingpy_em.cognate_table import Form
from lingpy_em.detect.alignments import align_forms
from lingpy_em.detect.iteration import Iteration
from lingpy_em.detect.model import Fit, Model
from lingpy_em.detect.units import SetId, Units
from lingpy_em.files import PathName
from lingpy_em.lexicon import Word, WordId
from lingpy_em.parallel import Workers
from lingpy_em.weights import Weight

#: A known judgement is doubted below this confidence. The summary shows so many.
DOUBTFUL, DOUBTS_SHOWN = 0.2, 10


class Doubt(NamedTuple):
    """A known judgement that the model would not have made."""

    word: Word
    set_id: SetId
    confidence: float


class Detection(Iteration):
    """The last iteration, with the history that led to it."""

    def __init__(
        self, units: Units, model: Model, fit: Fit, weights: Sequence[Weight], workers: Workers
    ) -> None:
        super().__init__(units, model, fit, len(fit.probabilities), workers)
        self._aligned: list[Form] = []
        self.weights = tuple(weights)

    def __repr__(self) -> str:
        return f"<Detection: {self.summary().splitlines()[0]}>"

    @cached_property
    def history(self) -> list[Iteration]:
        parts = self._units, self.model, self._fit
        return [*(Iteration(*parts, n, self.workers) for n in range(1, self.number)), self]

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

    def align(self, workers: Workers) -> None:
        """Work out the alignments now, and not when they are first asked for."""
        words = self.lexicon.words
        forms = [words[row].segments[part.start : part.stop] for row, part in self._units.flat]
        sets: dict[SetId, list[int]] = {}
        for unit in self._corpus.rows:
            sets.setdefault(self._set_key(unit), []).append(unit)
        tasks = [[forms[unit] for unit in members] for members in sets.values()]
        # LingPy holds the interpreter's lock, so more threads would gain nothing.
        aligned = workers.serial().map(align_forms, tasks, "Aligning")
        for rows, members in zip(aligned, sets.values(), strict=True):
            for unit, row in zip(members, rows, strict=True):
                forms[unit] = row
        self._aligned = forms

    @cached_property
    def alignments(self) -> dict[WordId, Form]:
        """Each word's own segments, with the gaps (`-`) that align it with its set."""
        return self._by_id(map(whole_alignment, self.lexicon.words, self.memberships(aligned=True)))

    def memberships(self, aligned: bool) -> list[tuple[Membership, ...]]:
        """For each word, all that was found of each of its parts."""
        if aligned and not self._aligned:
            self.align(self.workers)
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
        settings |= self.lexicon.reading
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
