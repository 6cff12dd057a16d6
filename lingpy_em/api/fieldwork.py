"""Predicting the words that a wordlist lacks, and checking those that it has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, Unpack

from lingpy_em.api.ancestry import Ancestry
from lingpy_em.api.guidance import Guidance, ancestors_in
from lingpy_em.api.options import (
    ForSets,
    takes_options,
)
from lingpy_em.api.outputs import Content, Destination
from lingpy_em.api.project import Project
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.exports.field_tables import (
    PREDICTIONS,
    SURPRISES,
    prediction_cells,
    surprise_cells,
)
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.history.proposals import proposals
from lingpy_em.reflex.field_list import Prediction, Surprise
from lingpy_em.reflex.gaps import fill_gaps
from lingpy_em.reflex.sets import ReflexSets, chosen_languages
from lingpy_em.reflex.surprises import find_surprises
from lingpy_em.reflex.witnesses import Witnesses
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import PathName

Item = TypeVar("Item")


@dataclass(frozen=True)
class FieldList(Generic[Item]):
    """The list that `fill` or `check` has made.

    Attributes
    ----------
    rows : list of Prediction, or list of Surprise
        The rows of the list.
    notes : list of str
        What was found, and what you should know about the data, one sentence each.
    """

    rows: list[Item]
    notes: list[str]

    def summary(self) -> str:
        """Give the notes as one text, as the command `lingpy-em fill` prints them."""
        return "\n".join(self.notes)


@takes_options
def fill(
    source: Source,
    *,
    language: str | Sequence[str] = (),
    top: int | None = None,
    all_sets: bool = False,
    output: PathName | None = None,
    force: bool = False,
    **options: Unpack[ForSets],
) -> FieldList[Prediction]:
    """Predict the words that a wordlist lacks, as a list to take to the field.

    A language's reflex is predicted for the sets that it lacks, and that are worth asking for.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    language : str or list of str
        Work only on this language, or on these. By default, all languages are used.
    top : int
        Keep only this number of rows, from the top of the list.
    all_sets : bool
        Whether to predict a word for every set that a language lacks. By default, only those are
        predicted that its relatives make worth asking for.
    output : path
        Where to write the list as a table. The name must end in `.tsv` or `.csv`.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.

    Returns
    -------
    FieldList of Prediction
        The predictions, with those first that you are likeliest to hear.

    Examples
    --------
    >>> found = lingpy_em.fill("examples/polynesian.tsv", language="Hawaiian", top=3)
    >>> {row.concepts[0]: "".join(row.form) for row in found.rows}["louse"]
    'ʔuku'
    """
    project = Project(source, **options)
    languages, table = _prepare(project, language, top, output, force)
    reflex_sets, notes = _reflex_sets(project)
    lexicon, workers = project.lexicon, project.workers
    ancestors = [name for name in ancestors_in(lexicon) if name in languages]
    languages = [name for name in languages if name not in ancestors]
    rows = fill_gaps(lexicon, reflex_sets, languages, top, all_sets, workers) if languages else []
    for name in ancestors:
        try:
            rows += _proposals(project, reflex_sets, name)
        except InputError as error:
            if language:
                raise
            notes.append(f"{name} was not reconstructed: {str(error).partition(': ')[2]}")
    rows = sorted(rows, key=lambda row: -row.chance)[:top]
    if table:
        table.write(sheet_bytes(table.path, PREDICTIONS, map(prediction_cells, rows)))
    found = f"Predictions: {len(rows)}; " + (
        f"for concepts not recorded: {sum(not r.recorded for r in rows)}"
        if reflex_sets.has_concepts
        else f"with a similar entry in the dictionary: {sum(bool(r.similar) for r in rows)}"
    )
    if alone := [
        languages[i]
        for i, n in enumerate(reflex_sets.numbers(languages))
        if reflex_sets.relatives[n] <= {n}
    ]:
        notes.insert(0, f"Not predicted, since they share too few sets with others: {some(alone)}")
    return FieldList(rows, [found, *notes])


@takes_options
def check(
    source: Source,
    *,
    language: str | Sequence[str] = (),
    top: int | None = None,
    output: PathName | None = None,
    force: bool = False,
    **options: Unpack[ForSets],
) -> FieldList[Surprise]:
    """List the recorded words that their cognates do not predict well.

    These are often typing errors or wrong judgements. Nothing is changed.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    language : str or list of str
        Work only on this language, or on these. By default, all languages are used.
    top : int
        Keep only this number of rows, from the top of the list.
    output : path
        Where to write the list as a table. The name must end in `.tsv` or `.csv`.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.

    Returns
    -------
    FieldList of Surprise
        The words that have cognates, with the most surprising first.

    Examples
    --------
    >>> found = lingpy_em.check("examples/polynesian.tsv", language="Tongan", top=3)
    >>> {row.member.word.spelling: "".join(row.expected) for row in found.rows}["nima"]
    'lima'
    """
    project = Project(source, **options)
    languages, table = _prepare(project, language, top, output, force)
    reflex_sets, notes = _reflex_sets(project)
    rows = find_surprises(reflex_sets, languages, project.workers)
    if table:
        table.write(sheet_bytes(table.path, SURPRISES, map(surprise_cells, rows[:top])))
    exact = sum(row.expected == row.member.form for row in rows)
    found = f"Words checked: {len(rows)}; as predicted: {exact}"
    return FieldList(rows[:top], [found, *notes])


def _proposals(project: Project, sets: ReflexSets, name: str) -> Iterable[Prediction]:
    """A proto-language's gaps are filled by the model of `reconstruct`."""
    families = Ancestry(project, Guidance(name)).families
    family = next(x for x in families if x.tree.name == name)
    return proposals(family, name, project.lexicon.words, Witnesses(sets.correspondences, name))


def _prepare(
    project: Project,
    language: str | Iterable[str],
    top: int | None,
    output: PathName | None,
    force: bool,
) -> tuple[list[str], Destination | None]:
    """All that can be refused before the work starts."""
    if top is not None and not (isinstance(top, int) and top >= 1):
        raise InputError(f"top must be a whole number, 1 or more, not {top!r}")
    headers = PREDICTIONS, SURPRISES
    table = None if output is None else project.guard(output, Content.TABLE, force, *headers)
    return chosen_languages(project.lexicon, language), table


def _reflex_sets(project: Project) -> tuple[ReflexSets, list[str]]:
    sets = ReflexSets(project.lexicon, project.exported(), project.grouping.of_descent)
    shared = sum(len(reflexes) > 1 for reflexes in sets.reflexes)
    used = (
        f"Learnt from the {project.whose}: {shared} with two languages or more, of {len(sets.sets)}"
    )
    return sets, [used, *project.grouping.notes(), *project.on_exported()]
