"""CLDF's BorrowingTable: the linguist's loans, and those that we suspect.

A row of ours is only a suspicion. It becomes the linguist's mark if they change its method.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from pycldf import Dataset
from pycldf.terms import term_uri

from lingpy_em.data.analysis import PROBABLE_LOAN, Analysis
from lingpy_em.formats.cldf.forms import column_spec
from lingpy_em.formats.cldf.tables import (
    BORROWINGS,
    FORMERLY,
    OURS,
    as_saved,
    find_column,
    is_ours,
    write_table,
)
from lingpy_em.support.version import PROGRAM, VERSION

_TARGET, _SOURCE, _METHOD = "Target_Form_ID", "Source_Form_ID", "Method"
_COLUMNS = {
    _METHOD: ("string", f"'{PROGRAM}' for a suspicion. Any other text marks the form as a loan."),
    "Borrowing_ID": ("string", "Forms with one id passed between families, in either direction."),
    "Probability": ("decimal", "That the form is a loan from a donor that was named."),
    "Reason": ("string", ""),
}

Row = dict[str, Any]


def linguists_rows(dataset: Dataset) -> dict[str, Row]:
    """By form, what they have written in an earlier table of ours."""
    if (table := dataset.get(BORROWINGS)) is None or not is_ours(table):
        return {}
    saved, found = as_saved(table, _TARGET), {}
    for cells in saved.rows:
        row = {name: x.strip() for name, x in zip(saved.header, cells, strict=True) if x.strip()}
        ours = {"ID", _TARGET, *_COLUMNS} - {_METHOD}
        if row.get(_METHOD) == PROGRAM:
            ours.add(_SOURCE)
        if _TARGET in row and (own := {k: x for k, x in row.items() if k not in ours}) != {
            _METHOD: PROGRAM
        }:
            found[row[_TARGET]] = {_METHOD: "expert"} | own
    return found


def borrowed_forms(dataset: Dataset) -> set[str]:
    """The ids of the forms that the linguist has as loans."""
    found = {key for key, row in linguists_rows(dataset).items() if row[_METHOD] != PROGRAM}
    for table in dataset.tables:
        terms = map(table.common_props.get, (FORMERLY, "dc:conformsTo"))
        target = find_column(table, "targetFormReference")
        if term_uri(BORROWINGS) in terms and target and not is_ours(table):
            found |= {str(row[target.header]) for row in table}
    return found


def has_borrowings(analysis: Analysis) -> bool:
    return analysis.borrowings is not None or analysis.suspected_loans is not None


def add_borrowings(
    dataset: Dataset, analysis: Analysis, form_ids: Sequence[str], theirs: dict[str, Row], url: str
) -> None:
    """:param theirs: As `linguists_rows` gave them. They are kept, whatever we now suspect."""
    found: dict[str, Row] = {}
    for row, form_id in enumerate(form_ids):
        cells: Row = {"Borrowing_ID": " ".join(str(x) for x in analysis.borrowing_ids(row) if x)}
        loan = (analysis.suspected_loans or {}).get(row)
        if loan and loan.probability >= PROBABLE_LOAN:
            cells |= {"Probability": Decimal(f"{loan.probability:.2f}"), "Reason": loan.reason}
            cells |= {} if loan.source is None else {_SOURCE: form_ids[loan.source]}
        if any(cells.values()) or form_id in theirs:
            found[form_id] = {_METHOD: PROGRAM} | cells | theirs.get(form_id, {})
    description = f"{OURS} {VERSION}, where the method is '{PROGRAM}'."
    table = dataset.add_component(BORROWINGS, url=url, description=description)
    for term in "targetFormReference", "sourceFormReference":  # the type of the id referred to
        dataset[BORROWINGS, term].datatype = dataset["FormTable", "id"].datatype
    for name, (datatype, text) in _COLUMNS.items():
        about = {"dc:description": text} if text else {}
        dataset.add_columns(table, {"name": name, "datatype": datatype} | about)
    known = {column.header for column in table.tableSchema.columns}
    added = dict.fromkeys(name for row in found.values() for name in row if name not in known)
    dataset.add_columns(table, *map(column_spec, added))
    rows = [{"ID": f"em-{n}", _TARGET: key} | x for n, (key, x) in enumerate(found.items(), 1)]
    for cells in rows:
        cells["Source"] = list(filter(None, cells.get("Source", "").split(";")))
    write_table(table, rows)
