"""The one object that holds a piece of work. Every command is a short use of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.api.ancestry import Ancestry
from lingpy_em.api.guidance import Guidance, ancestors_in
from lingpy_em.api.history import Reconstruction, reconstruction_of, write_history
from lingpy_em.api.newcomers import on_innovations
from lingpy_em.api.options import ForProject, takes_options
from lingpy_em.api.outputs import Content, Destination, Inputs, files_in, guard
from lingpy_em.api.reporting import history_if_possible, page_of_history, page_of_sets
from lingpy_em.api.studies import format_and_parts, study_file
from lingpy_em.api.summary import summary_of
from lingpy_em.api.work import Work
from lingpy_em.data.gapped import whole_alignment
from lingpy_em.data.word import WordId
from lingpy_em.detect.cognate_candidates import CognateCandidate
from lingpy_em.detect.iteration import sets_by_word
from lingpy_em.formats.dataset import Source, write_analysis
from lingpy_em.formats.edits.seal import is_source, is_wordlist, read_seal, seal_for
from lingpy_em.formats.exports.decision_table import HEADER, decision_rows
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.history.change.parsing import Law
from lingpy_em.history.reflex_search import ReflexSearch, search_reflex
from lingpy_em.phonetics.form import Form
from lingpy_em.report.page import notebook_view
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName


class Project(Work):
    """A wordlist with its cognate sets, your decisions, and all that follows from them.

    The model is fitted once. Each result is made when you first ask for it. A decision changes
    only the sets that it names, and its concept's confidences and alignments follow at once.

    A project starts from the sets that its source has, and detects sets if there are none. With a
    `model`, `known` or a setting of the detector, the sets are detected anew.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    model : "default" or "paper"
        The detector.
    partial : bool
        Whether to work with sets of morphemes, and not of whole words.

    Examples
    --------
    >>> project = lingpy_em.Project("examples/european.tsv", sets="detected")
    >>> project.apply(lingpy_em.Decision("move", "hand", "Italian", to="English"))
    >>> project.sets[5] == project.sets[1]  # Italian and English "hand"
    True
    >>> project.undo().kind
    'move'
    >>> project.sets[5] == project.sets[1]
    False
    """

    _PASSING = (
        *Work._PASSING,
        "sets",
        "alignments",
        "guidance",
        "history",
        "ancestry",
        "correspondence_table",
    )

    @takes_options
    def __init__(
        self,
        source: Source,
        model: str | None = None,
        *,
        partial: bool = False,
        **options: Unpack[ForProject],
    ) -> None:
        super().__init__(source, model, partial, options)
        self._options = options
        self._inputs = Inputs(
            files_in(options), self.as_read, self.guidance.patterns, self.guidance.answers
        )
        self._other_files = files_in({**options, "decisions": None})

    @cached_property
    def guidance(self) -> Guidance:
        decided = self.sheet.on_tree.values() if self.has_decisions else ()
        return Guidance.read(self.lexicon, self._options, decided)

    def _check_guidance(self) -> None:
        self._take_sheet()
        if laws := self.guidance.laws:
            sounds = {sound for word in self.lexicon.words for sound in word.sounds}
            for law in laws:
                sounds |= Law(law, sounds).sounds

    def __repr__(self) -> str:
        return f"<Project on {self.as_read.table.name}>"

    def _repr_html_(self) -> str:
        return notebook_view(self.weighed, summary_of(self))

    @cached_property
    def sets(self) -> dict[WordId, Any]:
        """Each word's cognate set, by its id, as in `Detection.sets`."""
        return sets_by_word(self.chosen)

    @cached_property
    def alignments(self) -> dict[WordId, Form]:
        """For each word's id, its segments with the gaps (`-`) that align it with its set."""
        words = zip(self.analysis.words, self.analysis.memberships, strict=True)
        return {word.id: whole_alignment(word, sets) for word, sets in words}

    @property
    def groups(self) -> list[list[str]]:
        """The languages in their groups: the known families, or those with a shown connection."""
        return list(self.grouping.of_descent)

    @cached_property
    def ancestry(self) -> Ancestry:
        return Ancestry(self, self.guidance)

    @cached_property
    def history(self) -> Reconstruction:
        """The tree, the sound changes and the proto-forms, as `reconstruct` gives them."""
        found = reconstruction_of(self, self.ancestry)
        found.notes.extend(on_innovations(self.lexicon, self.chosen, found))
        return found

    @cached_property
    def correspondence_table(self) -> CorrespondenceTable:
        return CorrespondenceTable(self.final_analysis())

    def candidates(self, word_id: WordId) -> list[CognateCandidate]:
        """List a word's best candidates outside its set, as `Detection.candidates` does."""
        found, analysis = self.cognate_candidates, self.analysis
        links = found.best(analysis, self.lexicon.row_of(word_id))
        return found.explained(analysis.words, links, self.correspondence_table)

    def search_reflex(self, word_id: WordId, language: str) -> ReflexSearch:
        """Predict a word's reflex in another language, and find the words there most like it.

        They may have any gloss. The prediction follows from the set's proto-form by the sound
        laws. Where there is no proto-form, it follows from the sound correspondences.
        """
        row, corpus = self.lexicon.row_of(word_id), self.fitted.units.corpus
        language = corpus.languages[corpus.language_number(language, self.lexicon.table.name)]
        word, found = self.analysis.words[row], self.cognate_candidates
        if word.language == language or not (word.usable and self.analysis.memberships[row]):
            raise InputError(f"word {word_id} must have a set, and must not be of {language}")
        families = history_if_possible(self, self.ancestry).families
        table = self.correspondence_table
        return search_reflex(self.analysis, row, language, families, table, found)[0]

    def summary(self) -> str:
        """Give the text that the command `lingpy-em detect` prints."""
        return "\n".join(summary_of(self))

    def guard(
        self, output: PathName, content: Content, force: bool, *headers: Sequence[str]
    ) -> Destination:
        return guard(output, content, force, self._inputs, *headers)

    def write(self, output: PathName, *, force: bool = False, align: bool = True) -> None:
        """Write a copy of the source with the sets: a table if it ends in `.tsv`, or else CLDF."""
        destination = self.guard(output, Content.ANALYSIS, force)
        analysis, path = self.final_analysis(align), destination.path
        replaces_source = is_source(path, self.lexicon)
        with destination.staged() as new:
            seal = seal_for(path, self.lexicon, self.has_decisions)
            write_analysis(self.lexicon, analysis, new, not is_wordlist(path), seal)
        if replaces_source:  # the project still holds all that is in it, and may save there again
            checksum = read_seal(path).checksum
            self.as_read, self.lexicon = (
                replace(x, checksum=checksum) for x in (self.as_read, self.lexicon)
            )
            self._inputs = self._inputs._replace(lexicon=self.lexicon)

    def write_decisions(self, output: PathName, *, force: bool = False) -> None:
        """Write `decisions` as a table (`.tsv` or `.csv`), which the option `decisions` takes."""
        # Its own table of decisions may grow in this way, unless rows of it were not applied.
        rows, inputs = decision_rows(self.decisions), self._inputs
        if not self._disagreements:
            inputs = inputs._replace(files=self._other_files)
        table = guard(output, Content.TABLE, force, inputs, HEADER)
        table.write(sheet_bytes(table.path, HEADER, rows))

    def report(self, output: PathName | None = None, *, force: bool = False) -> str:
        """Give the report as HTML. It is also written if you name an output (`.html`)."""
        destination = None if output is None else self.guard(output, Content.PAGE, force)
        ancestors, ancestry = ancestors_in(self.lexicon), self.ancestry
        if len(ancestors) == 1 and not self.guidance.placed:  # its forms steer the others
            ancestry = Ancestry(self, self.guidance._replace(proto=ancestors[0]))
        page = page_of_sets(self, ancestry, summary_of(self))
        if destination:
            destination.write(page.encode())
        return page

    def write_history(self, output: PathName, *, force: bool = False) -> None:
        """Write `history` as a folder of tables, as the command `lingpy-em reconstruct` does."""
        folder = self.guard(output, Content.HISTORY, force)
        _ = self.analysis  # before the history, which can then use its alignments
        page = page_of_history(self, self.ancestry, self.history.notes, self._history_settings())
        with folder.staged() as new:
            write_history(new, self.lexicon, self.ancestry, self.history, page)

    def publish(
        self, output: PathName, *, part: str | Sequence[str] = (), force: bool = False
    ) -> list[str]:
        """Write `history` as a study or a tree, as `publish` does, and give notes on it."""
        kind, parts = format_and_parts(Path(output), part)
        _, notes = self.write_study(output, kind, parts, force)
        return [*self.history.notes, f"Parts: {', '.join(parts)}", *notes]

    def write_study(
        self, output: PathName | None, kind: str, parts: Sequence[str], force: bool
    ) -> tuple[bytes, list[str]]:
        destination = None if output is None else self.guard(output, Content.TEXT, force)
        about = self.ancestry, self.history, self._history_settings()
        content, notes = study_file(self, *about, kind, parts)
        if destination:
            destination.write(content)
        return content, notes

    def _history_settings(self) -> dict[str, Any]:
        guidance = self.guidance
        settings = {
            "sets": self.whose,
            "proto": guidance.proto,
            "outgroup": guidance.outgroup or None,
            "clades": list(guidance.clades) or None,
        }
        files = {name: file.name for name, file in guidance.files.items()}
        return settings | files | self.lexicon.settings
