"""Reading the user's table of weights for sound correspondences."""

import re
from pathlib import Path

from lingpy_em.data.weights import Weight
from lingpy_em.formats.tables.cells import cell
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.spreadsheet import read_sheet
from lingpy_em.support.errors import InputError

_REQUIRED = ("SOUND_A", "SOUND_B", "WEIGHT")
_OPTIONAL = ("LANGUAGE_A", "LANGUAGE_B")


def read_weights(path: Path) -> list[Weight]:
    table = read_sheet(path, Shape.of(*_REQUIRED))
    columns = [table.column([name]) for name in _REQUIRED + _OPTIONAL]
    for at, name in enumerate(table.header):
        if at not in columns and re.match("lang|doculect|taxon", name, re.I):
            raise InputError(f"{path}: name the column {name!r} {' or '.join(_OPTIONAL)}")
    if not table.rows:
        raise InputError(f"{path}: the table has a header, but no weights")
    weights = []
    for i, (row, count) in enumerate(zip(table.rows, table.cells("COUNT"), strict=True)):
        sound_a, sound_b, weight, language_a, language_b = (cell(row, at) for at in columns)
        place = table.place(i)
        if count and not weight:  # lingpy-em export gives a weight to only some of its rows
            continue
        weights.append(
            Weight(sound_a, sound_b, _number(weight, place), language_a, language_b, place)
        )
    return weights


def _number(text: str, place: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", text):
        raise InputError(
            f"{place}: the weight {text!r} can be read two ways; leave out thousands separators"
        )
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise InputError(f"{place}: the weight {text!r} is not a number") from None
