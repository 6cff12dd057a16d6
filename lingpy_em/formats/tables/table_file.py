"""The one way from a file to a table, whatever is in it."""

from pathlib import Path

from lingpy_em.data.table import Table
from lingpy_em.formats.tables.delimited import read_delimited
from lingpy_em.formats.tables.rows import Shape, Sheet, tabulate
from lingpy_em.formats.tables.workbook import SUFFIXES, read_workbook
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import file_errors


def read_table(path: Path, shape: Shape) -> Table:
    return tabulate(read_rows(path, shape), shape)


def read_rows(path: Path, shape: Shape, sheet: str | None = None) -> Sheet:
    with file_errors(path, "read"):
        if path.suffix.lower() in SUFFIXES:
            return read_workbook(path, shape, sheet)
        if path.suffix.lower() == ".numbers":
            raise InputError(f"{path}: save the sheet as .xlsx or 'CSV UTF-8', and name that file")
        if path.suffix.lower() == ".zip":
            raise InputError(f"{path}: unpack it, and name the table or the folder within")
        if sheet is not None:
            raise InputError(f"{path}: only a workbook has sheets; leave out --sheet")
        return read_delimited(path, shape)
