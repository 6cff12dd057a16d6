"""Reading and writing the user's table of sound correspondences."""

import re
from collections.abc import Iterable
from pathlib import Path

from lingpy_em.data.weights import Weight
from lingpy_em.formats.tables.cells import as_text, cell
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.support.errors import InputError

_REQUIRED = ("SOUND_A", "SOUND_B", "WEIGHT")
_OPTIONAL = ("LANGUAGE_A", "LANGUAGE_B")


def read_weights(path: Path) -> list[Weight]:
    table = read_table(path, Shape({name: [name] for name in _REQUIRED}))
    columns = [table.column([name]) for name in _REQUIRED + _OPTIONAL]
    for at, name in enumerate(table.header):
        if at not in columns and re.match("lang|doculect|taxon", name, re.I):
            raise InputError(f"{path}: name the column {name!r} {' or '.join(_OPTIONAL)}")
    if not table.rows:
        raise InputError(f"{path}: the table has a header, but no weights")
    weights = []
    for i, row in enumerate(table.rows):
        sound_a, sound_b, weight, language_a, language_b = (cell(row, at) for at in columns)
        place = table.place(i)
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


def weights_text(rows: Iterable[tuple[Weight, float, float]]) -> str:
    """A table that `read_weights` takes back, with each row's count and strength."""
    lines = ["LANGUAGE_A\tSOUND_A\tLANGUAGE_B\tSOUND_B\tWEIGHT\tCOUNT\tSTRENGTH"]
    for (x, y, weight, a, b, *_), count, strength in rows:
        lines.append(f"{as_text(a)}\t{x}\t{as_text(b)}\t{y}\t{weight}\t{count:.1f}\t{strength:.2f}")
    return "\n".join(lines) + "\n"
