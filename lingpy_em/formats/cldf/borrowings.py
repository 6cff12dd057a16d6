"""CLDF's BorrowingTable: the linguist's loans, and those that we suspect.

A row of ours is only a suspicion. The linguist confirms or rejects it by changing its method.
"""

from collections import defaultdict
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
from lingpy_em.formats.columns.loans import denies_loan
from lingpy_em.support.version import PROGRAM, VERSION

_TARGET, _SOURCE, _METHOD = "Target_Form_ID", "Source_Form_ID", "Method"
_OUR_ID = "em-"
_COLUMNS = {
    _METHOD: (
        "string",
        f"'{PROGRAM}' for a suspicion; 'inherited' for no loan; any other text for a loan.",
    ),
    "Borrowing_ID": ("string", "Forms with one id passed between families, in either direction."),
    "Probability": ("decimal", "That the form is a loan from a donor that was named."),
    "Reason": ("string", ""),
}

Row = dict[str, Any]


def linguists_rows(dataset: Dataset) -> list[Row]:
    """What they have written in an earlier table of ours: their own rows, and notes on ours."""
    if (table := dataset.get(BORROWINGS)) is None or not is_ours(table):
        return []
    saved, found = as_saved(table, _TARGET), []
    for cells in saved.rows:
        row = {name: x.strip() for name, x in zip(saved.header, cells, strict=True) if x.strip()}
        row.setdefault(_METHOD, PROGRAM if row.get("ID", "").startswith(_OUR_ID) else "expert")
        is_suspicion = row[_METHOD].casefold() == PROGRAM
        ours = {"ID", "Borrowing_ID", "Probability", *([_SOURCE, "Reason"] * is_suspicion)}
        own = {name: x for name, x in row.items() if name not in ours}
        if _TARGET in own and (len(own) > 2 or not is_suspicion):
            found.append(own | {_METHOD: PROGRAM} if is_suspicion else own)
    return found


def marks_in(dataset: Dataset) -> tuple[set[str], set[str]]:
    """The ids of the forms that the linguist has as loans; and of those that they have rejected."""
    judged = [row for row in linguists_rows(dataset) if row[_METHOD] != PROGRAM]
    found = {row[_TARGET] for row in judged if not denies_loan(row[_METHOD])}
    for table in dataset.tables:
        terms = map(table.common_props.get, (FORMERLY, "dc:conformsTo"))
        target = find_column(table, "targetFormReference")
        if term_uri(BORROWINGS) in terms and target and not is_ours(table):
            found |= {str(row[target.header]) for row in table}
    return found, {row[_TARGET] for row in judged} - found


def has_borrowings(analysis: Analysis) -> bool:
    return analysis.borrowings is not None or analysis.suspected_loans is not None


def add_borrowings(
    dataset: Dataset, analysis: Analysis, form_ids: Sequence[str], theirs: list[Row], url: str
) -> None:
    """:param theirs: As `linguists_rows` gave them. They are kept, whatever we now suspect."""
    found, by_form = list[Row](), defaultdict(list)
    for own in theirs:
        by_form[own[_TARGET]].append(own)
    for row, form_id in enumerate(form_ids):
        cells: Row = {"Borrowing_ID": " ".join(str(x) for x in analysis.borrowing_ids(row) if x)}
        is_marked = analysis.is_loan(row, analysis.words[row].span)
        loan = (analysis.suspected_loans or {}).get(row)
        if loan and loan.probability >= PROBABLE_LOAN and not is_marked:
            cells |= {"Probability": Decimal(f"{loan.probability:.2f}"), "Reason": loan.reason}
            cells |= {} if loan.source is None else {_SOURCE: form_ids[loan.source]}
        suspicion = [{_TARGET: form_id, _METHOD: PROGRAM}] * any(cells.values())
        found += [cells | x if x[_METHOD] == PROGRAM else x for x in by_form[form_id] or suspicion]
    description = f"{OURS} {VERSION}, where the method is '{PROGRAM}'."
    table = dataset.add_component(BORROWINGS, url=url, description=description)
    for term in "targetFormReference", "sourceFormReference":  # the type of the id referred to
        dataset[BORROWINGS, term].datatype = dataset["FormTable", "id"].datatype
    for name, (datatype, text) in _COLUMNS.items():
        about = {"dc:description": text} if text else {}
        dataset.add_columns(table, {"name": name, "datatype": datatype} | about)
    known = {column.header for column in table.tableSchema.columns}
    added = dict.fromkeys(name for row in found for name in row if name not in known)
    dataset.add_columns(table, *map(column_spec, added))
    rows = [{"ID": f"{_OUR_ID}{n}"} | x for n, x in enumerate(found, 1)]
    for cells in rows:
        cells["Source"] = list(filter(None, cells.get("Source", "").split(";")))
    write_table(table, rows)
