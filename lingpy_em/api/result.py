"""What a detection found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from lingpy_em.align.sets import aligned
from lingpy_em.data.analysis import Analysis, Origin, SetId
from lingpy_em.data.changes import Change, compare, summarise
from lingpy_em.data.gapped import whole_alignment
from lingpy_em.data.weights import Weight
from lingpy_em.data.word import Word, WordId
from lingpy_em.detect.bcubed import bcubed
from lingpy_em.detect.default.sample import FEWEST_CONCEPTS
from lingpy_em.detect.iteration import Iteration, shown_id
from lingpy_em.detect.units import Units
from lingpy_em.phonetics.form import Form
from lingpy_em.report import page as report
from lingpy_em.report.content import About, Step
from lingpy_em.support.errors import InputError, counted
from lingpy_em.support.files import PathName

#: A known judgement is doubted below this confidence. The summary shows so many.
DOUBTFUL, DOUBTS_SHOWN = 0.2, 10


class Doubt(NamedTuple):
    """A known judgement that the model would not have made."""

    word: Word
    set_id: SetId
    confidence: float


class Detection(Iteration):
    """The last iteration, with the history that led to it."""

    def __init__(self, last: Iteration, weights: Sequence[Weight] = ()) -> None:
        super().__init__(last.units, last.model, last.fit, last.number, last.workers)
        self._aligned: Analysis | None = None
        self.weights = tuple(weights)

    def __repr__(self) -> str:
        return f"<Detection: {self.summary().splitlines()[0]}>"

    @cached_property
    def history(self) -> list[Iteration]:
        parts = self.units, self.model, self.fit
        return [*(Iteration(*parts, n, self.workers) for n in range(1, self.number)), self]

    def report(self, output: PathName | None = None, *, force: bool = False) -> str:
        """The evidence as one HTML page, which is also written if a file is named."""
        path = None if output is None else report.check_report(output, force, self.lexicon.files())
        # Experts' sets can only be compared with ours if the model has not seen them.
        experts = self.lexicon.given.sets[self.partial]
        experts = experts if not self.units.known else Analysis.empty(self.lexicon.words)
        steps = [
            Step(
                self.model.step_name(step.number),
                len(step.cognate_sets()),
                fmean(x for x in step.confidence.values() if x is not None),
                bcubed(self.lexicon, step.sets).all_words if experts else None,
            )
            for step in ([self] if self.units.hold else self.history)
        ]
        about = About(self.lexicon, self.summary().splitlines(), steps, experts)
        return report.write_report(self.finished(), about, path, self.workers)

    def _repr_html_(self) -> str:
        return report.notebook_view(self.analysis, self.summary().splitlines())

    def finished(self, align: bool = True) -> Analysis:
        """The analysis as it is written: with the settings, and with alignments if asked for."""
        if align and self._aligned is None:
            self._aligned = aligned(self.analysis)
        found = self._aligned if align and self._aligned is not None else self.analysis
        return replace(found, settings=self.settings)

    @cached_property
    def alignments(self) -> dict[WordId, Form]:
        """Each word's own segments, with the gaps (`-`) that align it with its set."""
        words = zip(self.lexicon.words, self.finished().memberships, strict=True)
        return {word.id: whole_alignment(word, found) for word, found in words}

    def doubts(self) -> list[Doubt]:
        """The linguist's judgements that the model doubts, the worst first. None was changed."""
        placed = self.analysis.by_place()
        units = zip(self._corpus.words, self.units.units, self.units.is_judged, strict=True)
        judged = ((word, placed[unit.row, unit.span[0]]) for word, unit, yes in units if yes)
        found = (Doubt(word, shown_id(m), m.confidence or 0.0) for word, m in judged)
        return sorted((d for d in found if d.confidence < DOUBTFUL), key=lambda d: d.confidence)

    def changes(self) -> list[Change]:
        """Each merge, split and moved word since the output that this run has read."""
        require_earlier(self.units)
        assert self.lexicon.output
        return compare(self.lexicon.output.written, self.analysis, self.units.earlier)

    @property
    def settings(self) -> dict[str, Any]:
        """All that decided the result besides the data and the version."""
        settings = {"model": self.model.name, **asdict(self.model)}
        settings |= {"partial": True} if self.partial else {}
        settings |= {"known": True} if self.units.known else {}
        settings |= self.lexicon.reading
        if self.weights:
            settings["weights"] = sorted(weight[:5] for weight in self.weights)
        return settings

    def summary(self) -> str:
        """A line on the data and the sets, then one for each problem in the data."""
        corpus, unit = self._corpus, "morpheme" if self.partial else "word"
        sizes = Counter(map(len, self.cognate_sets().values()))
        found = (
            f"{counted(len(corpus.words), unit)}, {counted(len(corpus.languages), 'language')}, "
            f"{counted(len(corpus.concepts), 'concept')}: {counted(sizes.total(), 'cognate set')} "
            f"({sizes[1]:,} with one {unit})"
        )
        lines = [found]
        if _has_earlier(self.units):
            lines.append(f"Since this file was written: {summarise(self.changes())}")
        return "\n".join(
            [*lines, *self._on_options(), *self._on_judgements(), *self.lexicon.problems()]
        )

    def _on_options(self) -> list[str]:
        """Those that the earlier run had, and that may have been forgotten."""
        output, given, lines = self.lexicon.output, self.lexicon.given, []
        if not output or self.units.hold:
            return []
        if output.written and output.written.partial != self.partial:
            lines.append(
                f"The file was made {'without' if self.partial else 'with'} --partial. Your "
                "judgements of that kind are kept for later, and our guesses are dropped."
            )
        if given.sets[self.partial] and not self.units.known:
            where = f" under {given.column}" if given.column else ""
            lines.append(f"Your own sets{where} were not used; to keep them, add --known.")
        return lines

    def _on_judgements(self) -> list[str]:
        marked = {
            "Words that you keep out of exports": sum(
                m.origin == Origin.WITHHELD for _, m in self.analysis
            ),
            "Words that you have marked as loans": len(self.analysis.loans)
            * bool(self.lexicon.output),
        }
        counts = [f"{what}: {number:,}" for what, number in marked.items() if number]
        if self.units.judged is None:
            return counts
        doubts, kept = self.doubts(), self.units.is_judged
        concepts = counted(len(set(self._corpus.concept_of[kept].tolist())), "concept")
        lines = [f"Known judgements kept: {kept.sum():,}, in {concepts}; doubted: {len(doubts)}"]
        for word, set_id, confidence in doubts[:DOUBTS_SHOWN]:
            lines.append(
                f"  {word.language} {word.spelling} ‘{word.concept}’ (id {word.id}) "
                f"in set {set_id}: confidence {confidence:.2f}"
            )
        if self.fit.spared is False and not self.units.hold:
            lines.append(
                "They are a fair sample, so the other concepts follow your way of judging."
            )
        elif self.fit.spared and kept.any() and not self.units.hold:
            lines.append(
                "They did not change the other concepts. To teach the model your way of judging, "
                f"check {FEWEST_CONCEPTS} concepts or more in a row, the right ones too."
            )
        return lines + counts


def _has_earlier(units: Units) -> bool:
    output = units.lexicon.output
    return bool(output and output.written and output.written.partial == units.partial)


def require_earlier(units: Units) -> None:
    if units.lexicon.output and units.lexicon.output.written.partial != units.partial:
        advice = "leave out" if units.partial else "add"
        raise InputError(f"{units.lexicon.table.name}: to list the changes, {advice} --partial")
    if not _has_earlier(units):
        raise InputError(
            f"{units.lexicon.table.name}: changes can only be listed in a run on an earlier output "
            "of em.detect"
        )
