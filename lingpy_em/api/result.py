"""What a detection found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from lingpy_em.align.correspondences import Correspondence, CorrespondenceTable
from lingpy_em.align.sets import aligned
from lingpy_em.api.reporting import history_of
from lingpy_em.data.analysis import PROBABLE_LOAN, Analysis, Origin, SetId
from lingpy_em.data.changes import Change, compare, summarise
from lingpy_em.data.gapped import whole_alignment
from lingpy_em.data.weights import Weight
from lingpy_em.data.word import Boundaries, Word, WordId
from lingpy_em.detect.bcubed import bcubed
from lingpy_em.detect.default.sample import FEWEST_CONCEPTS
from lingpy_em.detect.iteration import Iteration, shown_id
from lingpy_em.detect.loans.between_families import borrowings
from lingpy_em.detect.loans.donors import suspected_loans
from lingpy_em.detect.units import Units
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.phonetics.form import Form
from lingpy_em.report import page as report
from lingpy_em.report.subject import Step, Subject
from lingpy_em.support.errors import InputError, counted, some
from lingpy_em.support.files import PathName, staged

#: A known judgement is doubted below this confidence. The summary shows so many.
DOUBTFUL_JUDGEMENT, DOUBTS_SHOWN = 0.2, 10


class Doubt(NamedTuple):
    """One of your judgements that the model would not have made.

    Attributes
    ----------
    word : Word
        The word, or the morpheme.
    set_id : int or str
        The set that you put it in. It is still there.
    confidence : float
        The model's probability that the word is well placed in that set.
    """

    word: Word
    set_id: SetId
    confidence: float


class Detection(Iteration):
    """The result of a cognate detection: the sets, their alignments, and the evidence.

    You get it from `cognate_detect`. In a notebook, it shows its summary and its least certain
    words.

    Attributes
    ----------
    lexicon : Lexicon
        The words that were read.
    partial : bool
        Whether the sets are sets of morphemes.
    weights : tuple of Weight
        The correspondences that you gave to the model.

    Examples
    --------
    >>> result = lingpy_em.cognate_detect("examples/european.tsv")
    >>> result.sets[1] == result.sets[2]  # English and German "hand"
    True
    >>> result.probability(1, 2) > 0.9
    True
    """

    def __init__(
        self, last: Iteration, weights: Sequence[Weight] = (), donors: Sequence[str] = ()
    ) -> None:
        super().__init__(last.units, last.model, last.fit, last.number, last.workers)
        self.weights, self.grouping, self._donors = tuple(weights), last.grouping, list(donors)

    @cached_property
    def analysis(self) -> Analysis:
        """The sets as an `Analysis`, which also says whose judgement each is, and how sure."""
        found, families = self._sets_found(), self.lexicon.families
        if len(set(families.values())) > 1:
            step = self.fit.probabilities[self.model.between_families]
            found = replace(found, borrowings=borrowings(self.units, step, found, families))
        if self._donors:
            inherited = self.lexicon.inherited
            loans = suspected_loans(found, self._donors, families, inherited, self.workers)
            found = replace(found, suspected_loans=loans)
        return found

    @property
    def groups(self) -> list[list[str]]:
        """The languages in their groups: the known families, or those with a shown connection."""
        return list(self.grouping.of_descent)

    def __repr__(self) -> str:
        return f"<Detection: {self.summary().splitlines()[0]}>"

    @cached_property
    def history(self) -> list[Iteration]:
        """The state after each step of the model, as a list of `Iteration`. The last is this."""
        parts = self.units, self.model, self.fit
        return [*(Iteration(*parts, n, self.workers) for n in range(1, self.number)), self]

    def report(self, output: PathName | None = None, *, force: bool = False) -> str:
        """Make the report, which shows the evidence in one HTML page.

        Parameters
        ----------
        output : path, optional
            Where to write the page. The name must end in `.html`.
        force : bool, default=False
            Whether to replace a page that exists already.

        Returns
        -------
        str
            The page, as HTML.
        """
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
        analysis, lines = self.final_analysis(), self.summary().splitlines()
        history = history_of(self.lexicon, analysis, self.grouping.of_descent, self.workers)
        typed = written_forms(self.lexicon)
        page = report.make_page(Subject(analysis, self, history, lines, typed, steps, experts))
        if path:
            with staged(path) as new:
                new.write_bytes(page.encode())
        return page

    def _repr_html_(self) -> str:
        return report.notebook_view(self.analysis, self.summary().splitlines())

    def final_analysis(self, align: bool = True) -> Analysis:
        """Give the analysis as it is written to an output, with its settings.

        Parameters
        ----------
        align : bool, default=True
            Whether to add the alignments.

        Returns
        -------
        Analysis
            The sets, with their alignments if you asked for them.
        """
        return replace(self._aligned if align else self.analysis, settings=self.settings)

    @cached_property
    def _aligned(self) -> Analysis:
        return aligned(self.analysis)

    @cached_property
    def alignments(self) -> dict[WordId, Form]:
        """For each word's id, its segments with the gaps (`-`) that align it with its set."""
        words = zip(self.lexicon.words, self.final_analysis().memberships, strict=True)
        return {word.id: whole_alignment(word, found) for word, found in words}

    def counted_correspondences(self, language_a: str, language_b: str) -> list[Correspondence]:
        """Count the sound correspondences of two languages in the alignments.

        This is the table that the report shows, and that `export` writes. It has losses (∅) and
        tones too. Loans and predictions are not counted.

        Parameters
        ----------
        language_a : str
            The name of a language.
        language_b : str
            The name of another language.

        Returns
        -------
        list of Correspondence
            The most frequent comes first.
        """
        a, b = (self._corpus.languages[n] for n in self._two_languages(language_a, language_b))
        return self._correspondences.of_language(a, {b}).get(b, [])

    @cached_property
    def _correspondences(self) -> CorrespondenceTable:
        return CorrespondenceTable(self.final_analysis())

    def doubts(self) -> list[Doubt]:
        """List those of your judgements that the model doubts. None of them was changed.

        Returns
        -------
        list of Doubt
            The judgements with a confidence below 0.2, with the lowest first.
        """
        placed = self.analysis.by_place()
        units = zip(self._corpus.words, self.units.units, self.units.is_judged, strict=True)
        judged = ((word, placed[unit.row, unit.span[0]]) for word, unit, yes in units if yes)
        found = (Doubt(w, shown_id(m), m.confidence) for w, m in judged if m.confidence is not None)
        return sorted(
            (d for d in found if d.confidence < DOUBTFUL_JUDGEMENT), key=lambda d: d.confidence
        )

    def changes(self) -> list[Change]:
        """List what has changed since the earlier output that was the source of this run.

        Returns
        -------
        list of Change
            Each merge, split, moved word, new word and new id, concept by concept.

        Raises
        ------
        InputError
            If the source was not an earlier output with the same kind of sets.
        """
        return compare(require_earlier(self.units), self.analysis, self.units.earlier)

    @property
    def settings(self) -> dict[str, Any]:
        """A dictionary of all that decided the result, besides the data and the version."""
        settings = {"model": self.model.name, **asdict(self.model)}
        settings |= {"partial": True} if self.partial else {}
        settings |= {"known": True} if self.units.known else {}
        settings |= {"donor": self._donors} if self._donors else {}
        settings |= self.lexicon.reading
        if self.weights:
            settings["weights"] = sorted(
                (w.sound_a, w.sound_b, w.weight, w.language_a, w.language_b) for w in self.weights
            )
        return settings

    def summary(self) -> str:
        """Give the text that the command `lingpy-em detect` prints.

        Returns
        -------
        str
            A line about the data and the sets, then a line for each thing that you should know.
        """
        corpus, unit = self._corpus, "morpheme" if self.partial else "word"
        sizes = Counter(map(len, self.cognate_sets().values()))
        found = (
            f"{counted(len(corpus.words), unit)}, {counted(len(corpus.languages), 'language')}, "
            f"{counted(len(corpus.concepts), 'concept')}: {counted(sizes.total(), 'cognate set')} "
            f"({sizes[1]:,} with one {unit})"
        )
        lines = [found, *(Boundaries.of(self.lexicon.words).notes() if self.partial else ())]
        if _written_before(self.units):
            lines.append(f"Since this file was written: {summarise(self.changes())}")
        lines += [*self._on_uncompared(), *self.grouping.notes(), *self._on_loans()]
        return "\n".join(
            [*lines, *self._on_options(), *self._on_judgements(), *self.lexicon.problems()]
        )

    def _on_uncompared(self) -> list[str]:
        analysis = self.analysis
        rows = {row for row, m in analysis if m.confidence is None} & set(self.units.rows.tolist())
        concepts = sorted({analysis.words[row].concept for row in rows})
        note = (
            "Words without a confidence, since no other language has their concept: "
            f"{len(rows):,} ({some([f'‘{concept}’' for concept in concepts], 5)})"
        )
        return [note] if rows else []

    def _on_loans(self) -> list[str]:
        analysis, lines = self.analysis, []
        if analysis.borrowings is not None:
            count = len(set(analysis.borrowings.values()))
            lines.append(f"Words that may have passed between families: {counted(count, 'set')}")
        if analysis.suspected_loans is not None:
            loans = Counter(
                analysis.words[row].language
                for row, loan in sorted(analysis.suspected_loans.items())
                if loan.probability >= PROBABLE_LOAN
                and not analysis.is_loan(row, analysis.words[row].span)
            )
            ranked = sorted(loans.items(), key=lambda x: (-x[1], x[0]))
            counts = some([f"{name} ({n:,})" for name, n in ranked]) or "none"
            lines.append(
                f"Probable loans from {' or '.join(self._donors)}, as yet unmarked: {counts}"
            )
            if not self.lexicon.families.keys() >= set(self._corpus.languages):
                lines.append(
                    "It was guessed which languages are related to the donor, and that decides "
                    "what counts as a loan; to say it, fill a column FAMILY or add --one-family"
                )
        return lines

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
        for name in "one_family", "donor":
            if output.written.settings.get(name) and name not in self.settings:
                lines.append(
                    f"The file was made with --{name.replace('_', '-')}, but this run is not."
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
            "Judgements that you have marked as doubtful, and that teach the model nothing": sum(
                m.doubtful for _, m in self.analysis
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
        if self.fit.others_unchanged is False and not self.units.hold:
            lines.append(
                "They are a fair sample, so the other concepts follow your way of judging."
            )
        elif self.fit.others_unchanged and kept.any() and not self.units.hold:
            lines.append(
                "They did not change the other concepts. To teach the model your way of judging, "
                f"check {FEWEST_CONCEPTS} concepts or more in a row, the right ones too."
            )
        return lines + counts


def _written_before(units: Units) -> Analysis | None:
    """The sets as the earlier run wrote them, if they are of this run's kind."""
    output = units.lexicon.output
    return output.written if output and output.written.partial == units.partial else None


def require_earlier(units: Units) -> Analysis:
    name, written = units.lexicon.table.name, _written_before(units)
    if written:
        return written
    if written is None and units.lexicon.output:
        advice = "leave out" if units.partial else "add"
        raise InputError(f"{name}: to list the changes, {advice} --partial")
    raise InputError(
        f"{name}: changes can only be listed in a run on an earlier output of lingpy-em detect"
    )
