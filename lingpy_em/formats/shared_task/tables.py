"""The tables of the SIGTYP 2022 shared task: training, test, result, solution."""

from pathlib import Path

from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.data.table import UNNAMED, Table, clean, header_key
from lingpy_em.formats.columns.headers import CONCEPT, LANGUAGE, NOTE
from lingpy_em.formats.tables.cells import is_no_word
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.phonetics.sounds import segment_cell
from lingpy_em.support.errors import InputError
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM, MAX_SOUNDS_IN_WORD, check_limit

SET_ID = "COGID"
HIDDEN = "?"
_SET_ID = (SET_ID, "COGNATESET_ID", "COGNATE_SET")
_NOT_LANGUAGES = set(map(header_key, (*_SET_ID, *CONCEPT, *NOTE)))


def read_cognate_table(path: Path) -> CognateTable:
    table = read_table(path, Shape({"cognate set": _SET_ID}, wide=True))
    if table.column(LANGUAGE) is not None and table.column(CONCEPT) is not None:
        raise InputError(f"{path}: this is a wordlist; make the task's files with lingpy-em split")
    at = table.column(_SET_ID)
    assert at is not None
    columns = {
        name: i for i, name in enumerate(table.header) if header_key(name) not in _NOT_LANGUAGES
    }
    for name in columns:
        if name.startswith(UNNAMED):
            raise InputError(f"{path}: column {name.removeprefix(UNNAMED)} has no header; name it")
        if table.header.count(name) > 1:
            raise InputError(f"{path}: two columns are named {name!r}; rename one")
    if len(columns) < 2 or not table.rows:
        raise InputError(f"{path}: the table needs a row or more, and two languages or more")
    rows = [_row(table, i, at, columns) for i in range(len(table.rows))]
    first: dict[str, Row] = {}
    for i, row in enumerate(rows):
        if first.setdefault(row.id, row) is not row:
            raise InputError(
                f"{table.place(i)}: the id {row.id!r} is also that of row {first[row.id].number}; "
                "give each row its own"
            )
    return CognateTable(str(path), tuple(columns), rows)


def _row(table: Table, index: int, id_at: int, columns: dict[str, int]) -> Row:
    cells = table.rows[index]
    if not clean(cells[id_at]):
        raise InputError(f"{table.place(index)}: the row has no {SET_ID}")
    forms = {}
    for name, i in columns.items():
        place, text = table.place(index), cells[i].strip()
        check_limit(place, len(text), f"characters in the word of {name}", MAX_CHARACTERS_IN_FORM)
        forms[name] = () if is_no_word(text) else segment_cell(text)
        check_limit(place, len(forms[name]), f"segments in the word of {name}", MAX_SOUNDS_IN_WORD)
    hidden = tuple(name for name, form in forms.items() if form == (HIDDEN,))
    known = {name: form for name, form in forms.items() if form and name not in hidden}
    return Row(clean(cells[id_at]), known, hidden, table.row_numbers[index])


def table_bytes(table: CognateTable) -> bytes:
    lines = [[SET_ID, *table.languages]]
    for row in table.rows:
        forms = row.forms | dict.fromkeys(row.hidden, (HIDDEN,))
        lines.append([row.id, *(" ".join(forms.get(name, ())) for name in table.languages)])
    return "".join("\t".join(line) + "\n" for line in lines).encode()
