"""Writing an analysis as CLDF's CognateTable and CognatesetTable, with our record of it."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from pycldf import Dataset

from lingpy_em.data.analysis import (
    DOUBTFUL_GUESS,
    Alternative,
    Analysis,
    Membership,
    Origin,
    SetId,
    id_order,
    set_id_of,
)
from lingpy_em.data.completion import renamed
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import Table
from lingpy_em.formats.cldf.forms import VALID_ID
from lingpy_em.formats.cldf.tables import (
    BORROWINGS,
    CHECKED,
    LOAN,
    METHOD,
    METHODS,
    OURS,
    RECORDS,
    SLICE,
    OurTables,
    add_columns,
    write_all_cells,
)
from lingpy_em.formats.edits.record import records_of, with_lasting_loans
from lingpy_em.support.names import UniqueNames, unused
from lingpy_em.support.version import PROGRAM, VERSION

FILES = {"CognateTable": "cognates", "CognatesetTable": "cognatesets", BORROWINGS: "borrowings"}

_NEXT_BEST, _MERGER = ("Next_Set", "Next_Probability"), ("Merger", "Merger_Probability")
#: Each with its type and description.
_COLUMNS = {
    "CognateTable": {
        METHOD: ("string", ""),
        "Confidence": ("decimal", "That the form is not badly placed."),
        "Doubt": ("boolean", f"A guess below {DOUBTFUL_GUESS}, or a judgement marked so."),
        "Alignment_Method": ("string", ""),
        LOAN: ("boolean", "The form is a loan from this set."),
        CHECKED: ("string", "An x says that the sets of the form's concept are right."),
        _NEXT_BEST[0]: ("string", "The set that the form fits next best."),
        _NEXT_BEST[1]: ("decimal", "That the form is cognate with the forms of that set."),
    },
    "CognatesetTable": {
        METHOD: ("string", ""),
        _MERGER[0]: ("string", "The other set that is likeliest to be cognate with this one."),
        _MERGER[1]: ("decimal", "That it is."),
    },
}
_STANDARD = "ID", "Form_ID", "Cognateset_ID", SLICE, "Alignment"

Row = dict[str, Any]


def add_cognates(
    dataset: Dataset,
    lexicon: Lexicon,
    analysis: Analysis,
    forms: Mapping[str, Sequence[str]],
    form_ids: Sequence[str],
    earlier: OurTables | None,
) -> None:
    """:param forms: The columns of the FormTable.

    :param earlier: The tables that these replace. What the linguist added to them is kept.
    """
    analysis = _with_valid_ids(with_lasting_loans(lexicon, analysis))
    cognates, sets = _cognates(lexicon, analysis, form_ids), _sets(analysis)
    set_aside: dict[str, Row] = {}
    if earlier and lexicon.output:
        set_aside = _keep_notes_on_words(cognates, earlier)
        _keep_notes_on_sets(sets, earlier.sets, _sets(lexicon.output.written))
    description = f"{OURS} {VERSION}, where the method is '{PROGRAM}'."
    for component in "CognatesetTable", "CognateTable":
        dataset.add_component(
            component, url=free_file(dataset, FILES[component]), description=description
        )
    # A reference must have the type of the id that it refers to.
    if (form_id := dataset["FormTable", "id"]).datatype:
        dataset["CognateTable", "formReference"].datatype = form_id.datatype
    for component, rows in ("CognateTable", cognates), ("CognatesetTable", list(sets.values())):
        columns = dict(_COLUMNS[component])
        if CHECKED in columns and analysis.across_meanings:
            columns[CHECKED] = "string", "An x says that the form's set is right."
        add_columns(dataset, dataset[component], columns)
        write_all_cells(dataset, dataset[component], rows)

    records = zip(form_ids, records_of(lexicon, analysis, form_ids, forms), strict=True)
    table = dataset.add_table(
        free_file(dataset, "em_record"), "Form_ID", "Record", primaryKey="Form_ID"
    )
    table.common_props["dc:description"] = f"{RECORDS}, by which it sees edits. Leave it as it is."
    rows = [{"Form_ID": key, "Record": record} | set_aside.get(key, {}) for key, record in records]
    write_all_cells(dataset, table, rows)


def free_file(dataset: Dataset, stem: str) -> str:
    return unused(stem, (path.name.split(".")[0] for path in dataset.directory.iterdir())) + ".csv"


def _with_valid_ids(analysis: Analysis) -> Analysis:
    keys = sorted(analysis.places(), key=id_order)
    ids = {key: set_id_of(str(key)) for key in keys if VALID_ID.fullmatch(str(key))}
    names = UniqueNames(map(str, ids))
    for key in (key for key in keys if key not in ids):
        ids[key] = names.add(re.sub(r"\W+", "-", str(key), flags=re.A))

    return renamed(analysis, ids)


def _cognates(lexicon: Lexicon, analysis: Analysis, form_ids: Sequence[str]) -> list[Row]:
    rows: list[Row] = []
    for word, m in analysis:
        if m.origin != Origin.WITHHELD:
            mark = lexicon.output.marks[word][0] if lexicon.output else ""
            row = {"ID": f"em-{len(rows) + 1}", "Form_ID": form_ids[word], CHECKED: mark}
            rows.append(row | _cognate(m, analysis.partial))
    return rows


def _cognate(m: Membership, partial: bool) -> Row:
    row: Row = {"Cognateset_ID": str(m.set_id), METHOD: METHODS[m.origin], LOAN: m.loan}
    if m.confidence is not None:
        rounded = _decimal(m.confidence)
        row |= {
            "Confidence": rounded,
            "Doubt": float(rounded) < DOUBTFUL_GUESS if m.origin == Origin.GUESS else m.doubtful,
        }
    elif m.doubtful:
        row["Doubt"] = True
    if partial and m.span[1]:
        ends = zip([m.span[0] - 1, *m.span[2:]], [*m.span[2:], m.span[1]], strict=True)
        row[SLICE] = [f"{before + 2}:{stop}" for before, stop in ends if before + 1 < stop]
    if m.alignment:
        method = "expert" if m.given_alignment else PROGRAM
        row |= {"Alignment": list(m.alignment), "Alignment_Method": method}
    return row | _alternative(_NEXT_BEST, m.next_best)


def _sets(analysis: Analysis) -> dict[str, Row]:
    concepts: dict[SetId, set[str]] = defaultdict(set)
    methods: dict[SetId, str] = {}
    for word, m in analysis:
        concepts[m.set_id].add(analysis.words[word].concept)
        if m.origin.is_linguists:
            methods[m.set_id] = max(METHODS[m.origin], methods.get(m.set_id, ""))
    return {
        str(key): {
            "ID": str(key),
            "Description": "; ".join(sorted(concepts[key])),
            METHOD: methods.get(key, PROGRAM),
        }
        | _alternative(_MERGER, analysis.mergers.get(key))
        for key in sorted(concepts, key=id_order)
    }


def _alternative(headers: tuple[str, str], other: Alternative | None) -> Row:
    return {headers[0]: str(other.set_id), headers[1]: _decimal(other.probability)} if other else {}


def _decimal(probability: float) -> Decimal:
    return Decimal(f"{probability:.2f}")


def _notes(table: Table, ours: Iterable[str]) -> list[Row]:
    """For each row, its filled cells in the columns that we leave empty or do not have."""
    theirs = {name: at for at, name in enumerate(table.header) if name not in ours}
    return [{name: row[at] for name, at in theirs.items() if row[at]} for row in table.rows]


def _typed(notes: Row) -> Row:
    return notes | {"Source": notes["Source"].split(";")} if "Source" in notes else notes


def _keep_notes_on_words(rows: list[Row], earlier: OurTables) -> dict[str, Row]:
    """Returns those of the forms that have no row now. They wait beside the form's record."""
    notes = defaultdict(list)
    for table in filter(None, (earlier.cognates, earlier.records)):
        found = _notes(table, {*_STANDARD, *_COLUMNS["CognateTable"], "Record"})
        for form_id, cells in zip(table.cells("Form_ID"), found, strict=True):
            notes[form_id].append(cells)
    last: dict[str, Row] = {}
    for row in rows:  # a word's morphemes take them in turn, and its last takes any that are left
        row |= _typed(notes[row["Form_ID"]].pop(0)) if notes[row["Form_ID"]] else {}
        last[row["Form_ID"]] = row
    left = {form_id: dict(ChainMap(*found)) for form_id, found in notes.items()}
    for form_id, row in last.items():
        row |= {name: x for name, x in _typed(left.pop(form_id)).items() if name not in row}
    return left


def _keep_notes_on_sets(sets: dict[str, Row], earlier: Table, written: dict[str, Row]) -> None:
    """A set that is gone keeps its row if the linguist wrote in it."""
    found = _notes(earlier, {"ID", *_COLUMNS["CognatesetTable"]})
    for key, cells in zip(earlier.cells("ID"), found, strict=True):
        if cells.get("Description") == written.get(key, {}).get("Description"):
            cells.pop("Description", None)
        if cells and VALID_ID.fullmatch(key):
            sets[key] = sets.get(key, {"ID": key}) | _typed(cells)
