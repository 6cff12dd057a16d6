"""What a project holds: the words, the sets, the decisions, and the model that is fitted once.

    source -> Lexicon -> Start -> (mended forms and loans) -> Fitted -> (other decisions)
           -> `chosen` sets -> `weighed`, with confidences -> `analysis`, with alignments

A new detection on an earlier output takes all decisions before it is fitted, as it takes edits.
Each step is made when it is first asked for. So an export of the experts' sets fits no model.
"""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any, Self

from lingpy_em.align.sets import SetAligner
from lingpy_em.api.options import DetectorOptions, RunOptions, among
from lingpy_em.api.reading import read_decisions, read_source, read_weights_from
from lingpy_em.api.sets import ANEW, Placing, starting_sets
from lingpy_em.data.analysis import Analysis, Origin
from lingpy_em.data.colleagues import apply_together
from lingpy_em.data.deciding import Decider
from lingpy_em.data.decision import OF_HISTORY, Decision
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Boundaries, without_partners
from lingpy_em.data.word_names import WordNames
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.detect.cited_ids import with_cited_sets
from lingpy_em.detect.cognate_candidates import CognateCandidates
from lingpy_em.detect.default.model import FOR_DICTIONARIES
from lingpy_em.detect.fitted import Fitted
from lingpy_em.detect.iteration import Iteration
from lingpy_em.detect.loans.between_families import borrowings
from lingpy_em.detect.loans.donors import Suspicions, suspected_loans
from lingpy_em.detect.model import Detector
from lingpy_em.detect.models import DETECTORS
from lingpy_em.detect.relatedness.grouping import Grouping
from lingpy_em.detect.units import Units
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.edits.decided import with_decided_cells
from lingpy_em.formats.tables.cells import written_form
from lingpy_em.reflex.sets import chosen_languages
from lingpy_em.support.errors import InputError
from lingpy_em.support.limits import check_search
from lingpy_em.support.settings import configure, fields_in
from lingpy_em.support.workers import Watcher, Workers

#: A file's decisions of these kinds are applied before the model is fitted. It must know of the
#: first four. The others need no sets, and so a mistake in them shows at once.
_BEFORE_FITTING = "form", "add", "loan", "inherited", "laws", "clade", "root"


class Work:
    #: These are made anew after a decision. All else that is cached lasts.
    _PASSING: tuple[str, ...] = "lexicon", "grouping", "suspicions", "_with_loans"

    def __init__(
        self, source: Source, model: str | None, partial: bool, options: Mapping[str, Any]
    ) -> None:
        self.workers = Workers(**among(options, RunOptions), scheduler=options.get("scheduler"))
        settings = fields_in(options, *DETECTORS.values())
        self.model = configure(DETECTORS, model or "default", settings)
        lexicon, known = read_source(source, options), options.get("known")
        is_open = self.model.across_meanings and "threshold" not in settings
        if is_open and not lexicon.has_concepts:
            self.model = replace(self.model, threshold=FOR_DICTIONARIES)
        asks_detection = asks_for_detection(model, options)
        choice = options.get("sets") or (ANEW if asks_detection else None)
        if known and choice != ANEW:
            raise InputError("known is for a new detection; leave out sets")
        if choice == ANEW and lexicon.joining and lexicon.joining.has_corrections:
            known = known or True  # they stand in the joined column of sets
        self.start = starting_sets(lexicon, choice, bool(partial), known)
        if self.model.across_meanings and self.start.analysis.partial:
            raise InputError("--across-meanings finds sets of whole words; leave out --partial")
        donors = options.get("donor") or ()
        if choice != ANEW and lexicon.output:  # its sets are weighed as they were made
            written, lexicon = lexicon.output.written.settings, lexicon.as_written()
            present = chosen_languages(lexicon, [])
            donors = donors or [name for name in written.get("donor", ()) if name in present]
            if not asks_detection:
                self.model = _model_in(lexicon)
        if self.model.across_meanings:
            check_search(lexicon.table.name, [x.language for x in lexicon.words if x.usable])
        self.as_read, self.donors = lexicon, _donors(lexicon, donors)
        if self.donors:
            self.refuse_dictionaries("--donor compares words for the same concept", "leave it out")
        self.weights = tuple(read_weights_from(options.get("weights")))
        given = read_decisions(options.get("decisions"), lexicon, self.start.analysis)
        self._tables, self._on_tables, self._unseen = given
        self._applied: list[Decision] = []
        self._disagreements: list[str] = []
        #: For each decision that can be taken back, the worksheet's moment before it.
        self._moments: list[int] = []
        #: Languages that must have no bearing on the fit. They are set before it is asked for.
        self.unused: Collection[str] = ()
        #: This too. It saves the time of a second fit on the same words.
        self.earlier_fit: Fitted | None = None
        #: Decisions are about the sets that their author saw, which a new detection may change.
        self._decides_first = choice == ANEW and bool(lexicon.ours(self.start.analysis.partial))
        if self._tables:
            if self._decides_first:
                self._start_sheet(self._as_shown())
            self._apply_tables(before_fitting=True)
            self.start = self.start._replace(analysis=self.sheet.analysis())

    def refuse_dictionaries(self, reason: str, advice: str) -> None:
        """A wordlist with many gaps may look like them, but its sets keep to their concepts."""
        lexicon, start = self.as_read, self.start
        if not lexicon.has_concepts and (
            (self.model.across_meanings and start.placing != Placing.NONE)
            or any(len(own) > 1 for own in start.analysis.concepts().values())
            or without_partners(lexicon.words)
        ):
            raise InputError(
                f"{lexicon.table.name}: {reason}, but these are dictionaries, "
                f"with few glosses in common; {advice}"
            )

    @cached_property
    def sheet(self) -> Worksheet:
        return Worksheet(self.start.analysis)

    @property
    def has_decisions(self) -> bool:
        return bool(self._tables or self._applied)

    @cached_property
    def _decider(self) -> Decider:
        lexicon, sheet = self.as_read, self.sheet
        typed = partial(written_form, lexicon)
        names = WordNames(lexicon.words, typed, lexicon.languages, lambda: sheet.words)
        return Decider(sheet, names, lexicon, self.model.across_meanings or lexicon.across_meanings)

    def _as_shown(self) -> Analysis:
        """Give an output's sets as a report shows them, with a place for any word added since."""
        sets = self.start.analysis
        if not sets.unplaced():
            return sets
        units = Units.holding(self.as_read, sets, self.start.known)
        model = _model_in(self.as_read)
        placed = Iteration(Fitted.to(units, model, self.weights, self.workers)).analysis
        return replace(placed, words=sets.words)

    def _start_sheet(self, sets: Analysis) -> None:
        needs_gaps = any(x.kind == "alignment" for table in self._tables for x in table)
        self.sheet.start_from(SetAligner(sets).aligned if needs_gaps else sets)

    def _apply_tables(self, before_fitting: bool) -> None:
        def is_due(x: Decision) -> bool:
            is_of_word = x.kind in _BEFORE_FITTING and "#" not in str(x.words)
            return (is_of_word or self._decides_first) == before_fitting

        *tables, standing = (list(filter(is_due, x)) for x in (*self._tables, self._unseen))
        applied, disagreements = apply_together(self.sheet, self._decider, tables, standing)
        self._applied += applied
        self._disagreements += disagreements

    @cached_property
    def lexicon(self) -> Lexicon:
        """The words, with the forms that you have mended and the loans that you have marked."""
        return with_decided_cells(self.as_read, self.sheet) if self.has_decisions else self.as_read

    @cached_property
    def fitted(self) -> Fitted:
        self.workers.check()
        start = self.start
        if start.placing == Placing.ALL_GUESSES and not self.unused:
            units = Units(self.lexicon, start.analysis, start.known)
        else:
            sets = (
                start.analysis.judged() if start.placing == Placing.ALL_GUESSES else start.analysis
            )
            if start.placing == Placing.THOSE_WITHOUT:
                sets = with_cited_sets(self.lexicon, sets, self.unused, self.model, self.workers)
            units = Units.holding(self.lexicon, sets, start.known, self.unused)
        is_new = start.placing == Placing.ALL_GUESSES or not self.as_read.output
        if is_new and self._needs_placing and not self.model.across_meanings:
            _require_concepts(units)
        return Fitted.to(units, self.model, self.weights, self.workers, self.earlier_fit)

    @cached_property
    def _needs_placing(self) -> bool:
        start, output = self.start, self.as_read.output
        if start.placing != Placing.THOSE_WITHOUT:
            return start.placing == Placing.ALL_GUESSES
        excluded = {*self.unused, *(output.excluded if output else ())}
        return any(
            start.analysis.words[x].language not in excluded for x in start.analysis.unplaced()
        )

    @cached_property
    def chosen(self) -> Analysis:
        """These are the sets with all decisions. They may lack confidences and alignments."""
        sets = Iteration(self.fitted).analysis if self._needs_placing else self.start.analysis
        if not self._tables:
            return sets
        self._start_sheet(sets)
        self._apply_tables(before_fitting=False)
        vars(self).pop("lexicon", None)  # a morpheme's mark may have changed its word's
        return self.sheet.analysis()

    @cached_property
    def weighed(self) -> Analysis:
        """These are the sets with their confidences."""
        sets = self.chosen
        if self._needs_placing and not self._tables:
            return sets
        rows = self.sheet.rows_changed(0) if self._needs_placing else range(len(sets.words))
        scratch = Worksheet(sets)
        self.fitted.weigh(scratch, {sets.words[row].concept for row in rows})
        return scratch.analysis()

    @cached_property
    def _aligner(self) -> SetAligner:
        return SetAligner(self.weighed)

    @cached_property
    def cognate_candidates(self) -> CognateCandidates:
        return CognateCandidates(self.fitted, self._aligner)

    @cached_property
    def analysis(self) -> Analysis:
        """The sets as an `Analysis`, with confidences and alignments, and who has judged each."""
        return self._aligner.aligned

    @property
    def decisions(self) -> list[Decision]:
        """The decisions that hold, in their order. Those that it was opened with come first."""
        self.check_decisions()
        return list(self._applied)

    def apply(self, decision: Decision) -> None:
        """Make a decision. Only its own concept is weighed again, and only its sets are aligned.

        Raises
        ------
        InputError
            If it names a word that the list lacks, or cannot be followed. Nothing is changed then.
        """
        self.apply_all([decision])

    def apply_all(self, decisions: Sequence[Decision]) -> set[int]:
        """Make all these decisions or none, and give the positions of the words that changed."""
        sheet, count = self.open_sheet, len(self._moments)
        moment = sheet.moment
        try:
            for decision in decisions:
                self._decide(decision)
            if any(x.kind in OF_HISTORY for x in decisions):
                self._check_guidance()
        except InputError:
            self.undo_last(len(self._moments) - count)
            raise
        self._take_sheet()
        return sheet.rows_changed(moment)

    def _check_guidance(self) -> None:
        """Refuse a worksheet whose decisions on the history contradict each other."""

    @cached_property
    def open_sheet(self) -> Worksheet:
        """This is the worksheet once it has the confidences and the alignments."""
        analysis = self.analysis  # first, since it may itself use the worksheet
        self.sheet.start_from(analysis)
        _ = self._decider  # now, or the first decision would wait for it
        return self.sheet

    def _decide(self, decision: Decision) -> None:
        sheet, moment = self.sheet, self.sheet.moment
        self._decider.decide(decision)
        changed, sets = sheet.rows_changed(moment), sheet.sets_changed(moment)
        self.fitted.weigh(sheet, {sheet.words[row].concept for row in changed})
        rows = sorted({row for set_id in sets for row, _ in sheet.members(set_id)})
        part = sheet.part(rows).revised(lambda _, m: m if m.set_id in sets else None)
        for n, m in self._aligner.align(part) if part else ():
            sheet.place(rows[n], m)
        self._applied.append(decision)
        self._moments.append(moment)

    def undo(self) -> Decision:
        """Take back the last decision that `apply` has made, and return it."""
        if not self._moments:
            raise InputError("there is no decision to take back")
        last = self._applied[-1]
        self.undo_last(1)
        return last

    def undo_last(self, count: int) -> set[int]:
        """Take back so many decisions, and give the positions of the words that changed."""
        if not count:
            return set()
        rows = self.sheet.rows_changed(moment := self._moments[-count])
        self.sheet.go_back(moment)
        del self._moments[-count:], self._applied[-count:]
        self._take_sheet()
        return rows

    def watched(self, watch: Watcher | None) -> None:
        self.workers = replace(self.workers, watch=watch)

    def frozen(self) -> Self:
        """Give a copy to read from in another thread. Later decisions do not reach it."""
        twin = copy(self)
        twin.sheet = twin.open_sheet = self.open_sheet.frozen()
        twin._applied = list(self._applied)
        del twin._decider
        return twin

    def _take_sheet(self) -> None:
        for name in self._PASSING:
            vars(self).pop(name, None)
        self.chosen = self.weighed = self.analysis = self.sheet.analysis()

    @cached_property
    def grouping(self) -> Grouping:
        sets = self.chosen
        if "fitted" in vars(self) and not self.has_decisions:
            return self.fitted.grouping
        return Grouping(sets, self.lexicon.families, self.workers)

    @cached_property
    def _with_loans(self) -> dict[str, Any]:
        sets, lexicon, loans = self.weighed, self.lexicon, dict[str, Any]()
        if len(set(lexicon.families.values())) > 1:
            steps = self.fitted.fit.probabilities
            step = steps[-1 if self.model.across_meanings else self.model.between_families]
            loans["borrowings"] = borrowings(self.fitted.units, step, sets, lexicon)
        if self.donors:
            loans["suspected_loans"] = self.suspicions.loans
        return loans

    @cached_property
    def suspicions(self) -> Suspicions:
        lexicon, workers = self.lexicon, self.workers.local()
        return suspected_loans(
            self.weighed, self.donors, lexicon.families, lexicon.inherited, workers
        )

    def final_analysis(self, align: bool = True) -> Analysis:
        """Give the analysis as an output has it: with the suspected loans and the settings."""
        sets = self.analysis if align else self.weighed
        if not align and "sheet" in vars(self):  # decisions are made beside the alignments
            sets = sets.revised(lambda _, m: m._replace(alignment=m.given_alignment))
        return replace(sets, settings=self.settings, **self._with_loans)

    @property
    def settings(self) -> dict[str, Any]:
        """A dictionary of all that decided the result, besides the data and the version."""
        asked = {
            "partial": self.start.analysis.partial,
            "known": self.start.known,
            "donor": self.donors,
        }
        settings = {"model": self.model.name, **asdict(self.model)}
        asked["across_meanings"] = settings.pop("across_meanings")
        settings |= {name: value for name, value in asked.items() if value} | self.as_read.settings
        if self.weights:
            settings["weights"] = sorted(map(tuple, self.weights))
        return settings

    @property
    def whose(self) -> str:
        """Say whose sets they are, as part of a sentence."""
        return (
            f"{self.start.whose}, with your decisions" if self.has_decisions else self.start.whose
        )

    def check_decisions(self) -> None:
        """Apply those of the files now, so that a mistake in one shows at once."""
        if self._tables:
            _ = self.chosen

    def on_decisions(self) -> list[str]:
        self.check_decisions()
        lines = [f"Decisions applied: {len(self._applied):,}"] if self.has_decisions else []
        if self._disagreements:
            lines.append("These decisions disagree, so none of them was followed:")
        return lines + self._disagreements + self._on_tables

    def exported(self) -> Analysis:
        """Give the sets for an export, a prediction or a reconstruction."""
        if not (sets := self.chosen.exported()):
            raise InputError(
                f"{self.lexicon.table.name}: there are no {self.whose}; try --sets anew"
            )
        return sets

    def on_exported(self) -> list[str]:
        """Tell which words `exported` leaves out, and what else is to be known of the data."""
        sets, words = self.chosen, self.lexicon.words
        unjudged = (word for word, own in zip(words, sets.memberships, strict=True) if not own)
        counts = {
            "Words left out as unjudged (--sets completed would use them)": sum(
                word.usable and word.language not in self.unused for word in unjudged
            ),
            "Words left out, since you took them out of their set": len(
                {row for row, m in sets if m.origin == Origin.WITHHELD}
            ),
            "Judgements that are marked as doubtful, and count like the others": sum(
                m.doubtful for _, m in sets
            ),
            "Words left out as predictions, since they begin with ?": sum(
                word.is_prediction for word in words
            ),
        }
        notes = [f"{what}: {n}" for what, n in counts.items() if n]
        if sets.partial and self.start.whose == "detected sets":
            notes += Boundaries.of(words).notes(len(sets.cuts()))
        return self.on_decisions() + notes + self.lexicon.problems()


def asks_for_detection(model: str | None, options: Mapping[str, Any]) -> bool:
    settings = among(options, DetectorOptions).keys() - {"scheduler", "across_meanings"}
    return bool(model or options.get("known") or options.get("across_meanings") or settings)


def _require_concepts(units: Units) -> None:
    corpus = units.corpus
    if corpus.languages[1:] and (alone := without_partners(corpus.words)):
        instead = " in place of --partial" if units.partial else ""
        raise InputError(
            f"{units.lexicon.table.name}: {alone:,} of the {len(corpus.words):,} words have a "
            "gloss that no other language has, so there is nothing to compare them with; "
            f"to compare words with any glosses, add --across-meanings{instead} "
            "(a command without this option takes the output of detect)"
        )


def _model_in(lexicon: Lexicon) -> Detector:
    """Give the detector with which an output was made, or the default if it does not say."""
    written = lexicon.output.written.settings if lexicon.output else {}
    if (name := written.get("model")) not in DETECTORS:
        name, written = "default", {"across_meanings": lexicon.across_meanings}
    return configure(DETECTORS, name, fields_in(written, DETECTORS[name]))


def _donors(lexicon: Lexicon, names: str | Sequence[str]) -> list[str]:
    donors = chosen_languages(lexicon, names) if names else []
    if donors and donors == chosen_languages(lexicon, []):
        raise InputError(f"{lexicon.table.name}: all languages are donors, so none can have a loan")
    return donors
