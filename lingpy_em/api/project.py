"""The one object that holds a piece of work. Every command is a short use of it."""

from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

from lingpy_em.api.ancestry import Ancestry, Guidance, ancestors_in
from lingpy_em.api.history import Reconstruction, reconstruction_of, write_history
from lingpy_em.api.options import ForProject, takes_options
from lingpy_em.api.outputs import analysis_path, file_path
from lingpy_em.api.reporting import page_of_history, page_of_sets
from lingpy_em.api.summary import summary_of
from lingpy_em.api.work import Work
from lingpy_em.data.gapped import whole_alignment
from lingpy_em.data.word import WordId
from lingpy_em.detect.iteration import sets_by_word
from lingpy_em.formats.dataset import Source, write_analysis
from lingpy_em.formats.exports import decision_table
from lingpy_em.formats.exports.reconstruction import check_folder
from lingpy_em.formats.tables.spreadsheet import check_name, sheet_bytes
from lingpy_em.phonetics.form import Form
from lingpy_em.report.page import check_report, notebook_view
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, staged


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

    _PASSING = (*Work._PASSING, "sets", "alignments", "history", "_ancestry")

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
        self.guidance = Guidance.read(self.lexicon, options)

    def __repr__(self) -> str:
        return f"<Project on {self._as_read.table.name}>"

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
    def _ancestry(self) -> Ancestry:
        return Ancestry(self, self.guidance)

    @cached_property
    def history(self) -> Reconstruction:
        """The patterns, proto-forms, sound laws and tree, as `reconstruct` gives them."""
        return reconstruction_of(self, self._ancestry)

    def summary(self) -> str:
        """Give the text that the command `lingpy-em detect` prints."""
        return "\n".join(summary_of(self))

    def file_path(self, output: PathName, force: bool) -> Path:
        return file_path(output, force, self.lexicon, self.files_of_decisions)

    def write(self, output: PathName, *, force: bool = False, align: bool = True) -> None:
        """Write a copy of the source with the sets: a table if it ends in `.tsv`, or else CLDF."""
        analysis = self.final_analysis(align)  # first, since the linguist may save edits meanwhile
        write_analysis(self.lexicon, analysis, analysis_path(output, force, self))

    def write_decisions(self, output: PathName, *, force: bool = False) -> None:
        """Write `decisions` as a table (`.tsv` or `.csv`), which the option `decisions` takes."""
        check_name(Path(output))
        path, decisions = file_path(output, force, self.lexicon), self.decisions
        if path.exists() and (
            lost := set(decision_table.read_table_of_decisions(path)) - set(decisions)
        ):
            raise InputError(
                f"{min(x.place for x in lost)}: this decision would be lost; choose another name"
            )
        with staged(path) as new:
            new.write_bytes(
                sheet_bytes(path, decision_table.HEADER, decision_table.decision_rows(decisions))
            )

    def report(self, output: PathName | None = None, *, force: bool = False) -> str:
        """Give the report as HTML. It is also written if you name an output (`.html`)."""
        path = None if output is None else check_report(output, force, self.lexicon.files())
        ancestors, ancestry = ancestors_in(self.lexicon), self._ancestry
        if len(ancestors) == 1 and not self.guidance.proto:  # its forms steer the others
            ancestry = Ancestry(self, self.guidance._replace(proto=ancestors[0]))
        page = page_of_sets(self, ancestry, summary_of(self))
        if path:
            with staged(path) as new:
                new.write_bytes(page.encode())
        return page

    def write_history(self, output: PathName, *, force: bool = False) -> None:
        """Write `history` as a folder of tables, as the command `lingpy-em reconstruct` does."""
        path, guidance = Path(output).expanduser(), self.guidance

        def check() -> None:
            inputs = list(guidance.files.values())
            check_folder(path, force, self.lexicon.languages, guidance.patterns, inputs)

        check()
        settings = {
            "sets": self.whose,
            "proto": guidance.proto,
            "outgroup": guidance.outgroup or None,
        }
        settings |= {
            name: file.name for name, file in guidance.files.items()
        } | self.lexicon.reading
        _ = self.analysis  # before the history, which can then use its alignments
        page = page_of_history(self, self._ancestry, self.history.notes, settings)
        check()  # it may have been edited since
        write_history(path, self, self._ancestry, self.history, page)
