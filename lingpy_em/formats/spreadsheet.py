"""Writing a table that is meant for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from lingpy_em.errors import InputError
from lingpy_em.formats.cells import as_text

#: Excel shows IPA only after a byte-order mark. LingPy and EDICTOR read past it.
ENCODING = "utf-8-sig"
_DELIMITERS = {".tsv": "\t", ".csv": ","}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in _DELIMITERS:
        raise InputError(f"{path}: the output is a table, so end its name in .tsv or .csv")


def sheet_bytes(path: Path, header: Sequence[str], rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=_DELIMITERS[path.suffix.lower()], lineterminator="\n")
    writer.writerow(header)
    writer.writerows([as_text(cell, "'") for cell in row] for row in rows)
    return text.getvalue().encode(ENCODING)
