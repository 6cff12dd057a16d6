"""The tables that we add to a CLDF dataset, and what tells them from anyone else's."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import csvw
from pycldf import Dataset
from pycldf.terms import term_uri

from lingpy_em.data.analysis import Origin
from lingpy_em.data.table import Table
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.support.version import PROGRAM

# A table or column that we moved aside keeps its former CLDF term under this property.
FORMERLY = "dc:relation"
#: Opens the description of each table of ours.
OURS = f"Detected automatically by {PROGRAM}"
#: Opens that of the table with each form's `Record`.
RECORDS = f"What {PROGRAM} wrote of each form"
#: Opens that of the table with the words that passed between families, and with rejected loans.
CONTACTS = f"Forms that {PROGRAM} has linked to language contact"
#: Opens that of the dataset in the folder of a reconstruction.
RECONSTRUCTED = f"Proto-forms, their reflexes and their tree, written by {PROGRAM}"

BORROWINGS = "BorrowingTable"
METHOD, SLICE, LOAN, CHECKED = "Cognate_Detection_Method", "Segment_Slice", "Loan", "Checked"
#: The original of a known judgement is in a column, or another table. A withheld word has no row.
METHODS = {
    Origin.GUESS: PROGRAM,
    Origin.KNOWN: "known",
    Origin.CHECKED: "checked",
    Origin.CHANGED: "expert",
}


class OurTables(NamedTuple):
    cognates: Table
    sets: Table
    #: None in format version 1.
    records: Table | None
    #: How many rows we gave the first.
    rows_written: int


def find_column(table: csvw.Table, term: str) -> csvw.Column | None:
    """The column that has this CLDF property, or had it before it was moved aside."""
    for column in table.tableSchema.columns:
        if term_uri(term) in (str(column.propertyUrl), column.common_props.get(FORMERLY)):
            return column
    return None


def is_ours(table: csvw.Table) -> bool:
    """One that was moved aside holds judgements of the linguist's, and has become theirs."""
    description = str(table.common_props.get("dc:description"))
    return description.startswith((OURS, RECORDS, CONTACTS)) and FORMERLY not in table.common_props


def table_described(dataset: Dataset, opening: str) -> csvw.Table | None:
    """A table of ours that is no CLDF component is known by the opening of its description."""
    for table in dataset.tables:
        if str(table.common_props.get("dc:description")).startswith(opening):
            return table
    return None


def others_tables(dataset: Dataset, component: str) -> list[csvw.Table]:
    """These are the tables of this kind that are not ours. Any that we moved aside come first."""
    return [
        table
        for key in (FORMERLY, "dc:conformsTo")
        for table in dataset.tables
        if table.common_props.get(key) == term_uri(component) and not is_ours(table)
    ]


def our_tables(dataset: Dataset) -> OurTables | None:
    cognates, sets = dataset.get("CognateTable"), dataset.get("CognatesetTable")
    if cognates is None or sets is None or not is_ours(cognates):
        return None
    records = table_described(dataset, RECORDS)
    return OurTables(
        as_saved(cognates, "Form_ID", "Cognateset_ID"),
        as_saved(sets, "ID"),
        as_saved(records, "Form_ID", "Record") if records else None,
        int(cognates.common_props.get("dc:extent", 0)),
    )


def as_saved(table: csvw.Table, *required: str) -> Table:
    """They are edited in spreadsheets, which keep neither CLDF's delimiter nor its numbers."""
    path = Path(table.url.resolve(table.base))
    if not path.is_file():  # it is zipped
        return as_text(table)
    return read_table(path, Shape.of(*required))


def as_text(table: csvw.Table) -> Table:
    columns = {column.header: column for column in table.tableSchema.columns}
    every = table.iterdicts(with_metadata=True)
    read = [(number, row) for _, number, row in every if any(row.values())]
    header = list(read[0][1] if read else columns)

    def text(name: str, value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return columns[name].write(value)

    rows = [[text(name, row.get(name)) for name in header] for _, row in read]
    return Table(str(table.url.resolve(table.base)), header, rows, [number for number, _ in read])


def column_spec(name: str) -> dict[str, str]:
    """CSVW restricts a column's name, but not its title, which then serves as the header."""
    return {"name" if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else "titles": name}


def add_columns(
    dataset: Dataset, table: csvw.Table, columns: Mapping[str, tuple[str, str]]
) -> None:
    """:param columns: Each with its type, and its description if it has one."""
    for name, (datatype, text) in columns.items():
        described = {"dc:description": text} if text else {}
        dataset.add_columns(table, {"name": name, "datatype": datatype} | described)


def write_all_cells(dataset: Dataset, table: csvw.Table, rows: list[dict[str, Any]]) -> None:
    """The table gets a column for any cell that has none, such as a note of the linguist's."""
    known = {column.header for column in table.tableSchema.columns}
    added = dict.fromkeys(name for row in rows for name in row if name not in known)
    dataset.add_columns(table, *map(column_spec, added))
    write_table(table, rows)


def write_table(table: csvw.Table, rows: list[dict[str, Any]]) -> None:
    """With the byte-order mark by which Excel knows UTF-8. csvw reads past it."""
    table.common_props["dc:extent"] = table.write(rows)
    path = Path(table.url.resolve(table.base))
    path.write_text(path.read_bytes().decode("utf-8-sig"), "utf-8-sig", newline="")
