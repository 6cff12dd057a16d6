"""Opening a file at the row that seems to be its header."""

from contextlib import suppress
from pathlib import Path

from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.own_columns import is_output
from lingpy_em.formats.tables.rows import NO_HEADER, Shape, Sheet, tabulate
from lingpy_em.formats.tables.table_file import read_rows
from lingpy_em.formats.wordlists.options import LONG, TRANSPOSED, WIDE, Options
from lingpy_em.formats.wordlists.reader import CONCEPT
from lingpy_em.support.errors import InputError, Misreading


def open_sheet(path: Path, options: Options, follows: bool) -> tuple[Sheet, Table | None]:
    """With its table, if it is to be read by its headers: it has a row for each word, or is ours.

    :param follows: Whether the user's reading will be followed.
    """
    row = next(iter(options.header_rows), None)
    if options.layout == LONG:
        names = options.language_column or headers.LANGUAGE, options.concept_column or CONCEPT
        shape = Shape({"language": names[0], "concept": names[1]}, loose=True, row=row)
    elif row == NO_HEADER:
        raise InputError(f"{path}: this layout needs a header, which names its columns")
    else:
        keys = options.concept_column or headers.CONCEPT
        keys = keys if options.layout == WIDE else options.language_column or headers.LANGUAGE
        shape = Shape({"key": keys}, wide=True, loose=True, row=row)
    if row is not None:
        with suppress(InputError):  # an output has its header in the first row
            sheet = read_rows(path, plain := shape._replace(row=None), options.sheet)
            if is_output(_head(sheet)):
                return sheet, tabulate(sheet, plain)
    sheet = read_rows(path, shape, options.sheet)
    forms = headers.SEGMENTS + options.transcription.headers
    long = Shape({"language": headers.LANGUAGE, "concept": headers.CONCEPT, "form": forms})
    is_long = options.layout == LONG or not long.lacking(_head(sheet).header)
    if not (is_output(_head(sheet)) or (is_long and not follows)):
        return sheet, None
    try:
        return sheet, tabulate(sheet, shape._replace(wide=False))
    except InputError as error:
        if len(long.lacking(_head(sheet).header)) < 2:
            raise
        # The rows of a grid may be longer than its header.
        raise Misreading(str(error), {"layout": WIDE}, {"layout": TRANSPOSED}) from None


def _head(sheet: Sheet) -> Table:
    return tabulate(sheet.part(sheet.header, sheet.header + 1), Shape({}))
