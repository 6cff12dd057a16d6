"""The table of correspondence patterns, which comes back with the linguist's proto-sounds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.sites import symbol_of
from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.table import UniqueNames, clean
from lingpy_em.formats.columns.marks import says_yes
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.history.findings import Instance, Pattern, Protoform, starred
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP, NO_WORD, segment_cell, without_signs
from lingpy_em.support.errors import InputError, some

FILE = "patterns.tsv"
_FIRST = "PATTERN", "PROTO", "ENVIRONMENT", "COUNT"
#: GUESS is our copy of what we put under PROTO. It is empty where that is the linguist's.
_LAST = "SETS", "EXCEPTIONS", "CHECKED", "GUESS"
#: A spreadsheet holds 32,767 characters in a cell.
MOST_ITEMS = 500


class TypedPattern(NamedTuple):
    """A row in which the linguist has set the proto-sound."""

    place: str
    number: str
    proto: Form
    reflexes: dict[str, str]


def pattern_header(languages: Sequence[str]) -> list[str]:
    return [*_FIRST, *map(UniqueNames(_FIRST + _LAST).add, languages), *_LAST]


def pattern_rows(
    patterns: Iterable[Pattern], languages: Sequence[str], unmatched: Iterable[TypedPattern]
) -> Iterator[list[str]]:
    """:param unmatched: The linguist's rows that fit no pattern now. They stay, with no sets."""
    for x in patterns:
        sets = dict.fromkeys(map(named, x.sets))
        yield [
            str(x.number),
            starred(x.proto),
            x.environment,
            str(len(x.sets)),
            *(x.reflexes.get(name, "") for name in languages),
            listed(sets),
            listed(f"{one.member.word.language} {with_reflex(one)}" for one in x.exceptions),
            "x" * x.given,
            starred(x.proto) * (not x.given),
        ]
    for row in unmatched:
        reflexes = (row.reflexes.get(name, "") for name in languages)
        yield ["", starred(" ".join(row.proto) or LOSS), "", "0", *reflexes, "", "", "x", ""]


def named(form: Protoform) -> str:
    return f"{form.set_id} ‘{form.concepts[0]}’"


def with_reflex(one: Instance) -> str:
    return f"{''.join(one.member.form)} ‘{one.member.word.concept}’ has {one.reflex}"


def listed(items: Iterable[str], most: int = MOST_ITEMS) -> str:
    found = list(items)
    return "; ".join(found[:most]) + f"; and {len(found) - most} more" * (len(found) > most)


def read_patterns(path: Path, names: LanguageNames) -> list[TypedPattern]:
    """Only the rows whose proto-sound was changed, or is marked as right."""
    table = read_table(path, Shape({"PROTO": ["PROTO"]}))
    usual = {table.column([name]) for name in _FIRST + _LAST}
    # A language that has the name of one of our columns got a number.
    columns = {
        at: name
        for at, header in enumerate(table.header)
        if at not in usual and (name := names.get(header) or names.get(header.removesuffix("_2")))
    }
    if not columns and table.column(["PATTERN"]) is None:
        raise InputError(f"{path}: the table needs the column PATTERN, or those of the languages")
    found = []
    rows = zip(*map(table.cells, ("PATTERN", "PROTO", "CHECKED", "GUESS")), strict=True)
    for row, (number, proto, mark, guess) in enumerate(rows):
        if (checked := says_yes(mark)) is None:
            raise InputError(f"{table.place(row)}: {mark!r} under CHECKED is neither yes nor no")
        if _cell(proto) and (checked or _cell(proto).lstrip("*") != _cell(guess).lstrip("*")):
            cells = {name: _cell(table.rows[row][at]) for at, name in columns.items()}
            reflexes = {name: _reflex(text) for name, text in cells.items() if text}
            label = _label(_cell(proto), table.place(row))
            found.append(TypedPattern(table.place(row), number.removesuffix(".0"), label, reflexes))
    return found


def _cell(text: str) -> str:
    """Without the apostrophe by which we keep a spreadsheet from seeing a formula."""
    return clean(text).removeprefix("'")


def _reflex(text: str) -> str:
    return LOSS if text in (GAP, "0", *NO_WORD) else symbol_of(text)


def _label(text: str, place: str) -> Form:
    if (bare := text.lstrip("*")) in (GAP, "0", *NO_WORD):
        return ()
    label = without_signs(bare.split() if " " in bare or "." in bare else segment_cell(bare))
    if not label or label[3:] or any(symbol_of(x) == "+" for x in label) or set(bare) & set("?,;~"):
        raise InputError(f"{place}: {text!r} under PROTO is no sound; write one, such as *k, or ∅")
    return label


def matched(
    rows: Iterable[TypedPattern], patterns: Sequence[Mapping[str, str]]
) -> tuple[dict[int, Form], list[TypedPattern]]:
    """The proto-sounds by the pattern's number, from 0; and the rows that fit no pattern.

    The numbers change with the list, so a row is known by its reflexes wherever it has them.
    """
    exact = {
        tuple(sorted(reflexes.items())): n for n, reflexes in reversed(list(enumerate(patterns)))
    }
    found: dict[int, tuple[bool, TypedPattern]] = {}
    unmatched = []
    for row in sorted(rows, key=lambda x: tuple(sorted(x.reflexes.items())) not in exact):
        own = int(row.number) - 1 if row.number.isdecimal() else -1
        if not row.reflexes and not 0 <= own < len(patterns):
            raise InputError(f"{row.place}: there is no pattern {row.number!r}")
        is_same = not row.reflexes or (0 <= own < len(patterns) and patterns[own] == row.reflexes)
        number = own if is_same else exact.get(tuple(sorted(row.reflexes.items())))
        is_exact = number is not None
        number = number if is_exact else _nearest(row.reflexes, patterns)
        if number is None or (
            number in found and found[number][1].proto != row.proto and not is_exact
        ):
            unmatched.append(row)
        elif found.setdefault(number, (is_exact, row))[1].proto != row.proto:
            places = some([found[number][1].place, row.place.rpartition(", ")[2]])
            raise InputError(f"{places}: these rows give one pattern two proto-sounds")
    return {number: row.proto for number, (_, row) in found.items()}, unmatched


def _nearest(reflexes: Mapping[str, str], patterns: Sequence[Mapping[str, str]]) -> int | None:
    """The largest of those that agree in most languages, and disagree in none."""
    best, most = None, 1
    for number, other in enumerate(patterns):
        both = reflexes.keys() & other.keys()
        if len(both) > most and all(reflexes[name] == other[name] for name in both):
            best, most = number, len(both)
    return best
