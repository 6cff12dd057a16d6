"""Predicting the words that a wordlist lacks, and checking those that it has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from lingpy_em.api.outputs import file_path
from lingpy_em.api.recovery import with_recovered_edits
from lingpy_em.api.sets import choose_sets
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.dataset import Source, read
from lingpy_em.formats.exports.field_tables import (
    PREDICTIONS,
    SURPRISES,
    write_predictions,
    write_surprises,
)
from lingpy_em.formats.tables.spreadsheet import check_name, check_notes
from lingpy_em.reflex.family import Family, chosen_languages
from lingpy_em.reflex.field_list import Prediction, Surprise
from lingpy_em.reflex.gaps import fill_gaps
from lingpy_em.reflex.surprises import find_surprises
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import PathName
from lingpy_em.support.workers import Workers

Item = TypeVar("Item")


@dataclass(frozen=True)
class FieldList(Generic[Item]):
    rows: list[Item]
    #: What was found, and what the user should know of the data, a sentence each.
    notes: list[str]

    def summary(self) -> str:
        return "\n".join(self.notes)


def fill(
    source: Source,
    *,
    language: str | Sequence[str] = (),
    top: int | None = None,
    sets: str | None = None,
    output: PathName | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: bool = False,
    **reading: Any,
) -> FieldList[Prediction]:
    """Predict each language's reflex of each cognate set in which it has no word.

    :param language: Only this one, or these.
    :param top: Only this many, from the likeliest down.
    :param sets: "expert", "partial", "completed", "detected", or a column.
    :param output: A table to write, `.tsv` or `.csv`.
    :param reading: The options of `read`.
    """
    lexicon, workers = read(source, **reading), Workers(jobs, progress)
    languages, path = _prepare(lexicon, language, top, output, force)
    family, notes = _family(lexicon, sets, workers)
    rows = fill_gaps(lexicon, family, languages, top, workers)
    if path:
        write_predictions(path, rows)
    found = (
        f"Predictions: {len(rows)}; for concepts not recorded: {sum(not r.recorded for r in rows)}"
    )
    if alone := [
        languages[i] for i, n in enumerate(family.numbers(languages)) if family.relatives[n] <= {n}
    ]:
        notes.insert(0, f"Not predicted, since they share too few sets with others: {some(alone)}")
    return FieldList(rows, [found, *notes])


def check(
    source: Source,
    *,
    language: str | Sequence[str] = (),
    top: int | None = None,
    sets: str | None = None,
    output: PathName | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: bool = False,
    **reading: Any,
) -> FieldList[Surprise]:
    """Predict each recorded word from its cognates, and list them from the most surprising down.

    The arguments are those of `fill`.
    """
    lexicon, workers = read(source, **reading), Workers(jobs, progress)
    languages, path = _prepare(lexicon, language, top, output, force)
    family, notes = _family(lexicon, sets, workers)
    rows = find_surprises(family, languages, workers)
    if path:
        write_surprises(path, rows[:top])
    exact = sum(row.expected == row.member.form for row in rows)
    found = f"Words checked: {len(rows)}; as predicted: {exact}"
    return FieldList(rows[:top], [found, *notes])


def _prepare(
    lexicon: Lexicon,
    language: str | Iterable[str],
    top: int | None,
    output: PathName | None,
    force: bool,
) -> tuple[list[str], Path | None]:
    """All that can be refused before the work starts."""
    if top is not None and not (isinstance(top, int) and top >= 1):
        raise InputError(f"top must be a whole number, 1 or more, not {top!r}")
    if output is not None:
        check_name(Path(output))
    path = None if output is None else file_path(output, force, lexicon)
    if path:
        check_notes(path, PREDICTIONS)
        check_notes(path, SURPRISES)
    return chosen_languages(lexicon, language), path


def _family(lexicon: Lexicon, sets: str | None, workers: Workers) -> tuple[Family, list[str]]:
    lexicon = with_recovered_edits(lexicon, workers, moves=sets in ("expert", "partial"))
    whose, analysis, notes = choose_sets(lexicon, sets, False, workers)
    family = Family(lexicon, analysis)
    shared = sum(len(reflexes) > 1 for reflexes in family.reflexes)
    used = f"Learnt from the {whose}: {shared} with two languages or more, of {len(family.sets)}"
    return family, [used, *notes, *lexicon.problems()]
