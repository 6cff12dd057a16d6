"""The table of correspondence patterns, which comes back with the linguist's proto-sounds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.sites import symbol_of
from lingpy_em.data.analysis import Member
from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.table import Table, clean
from lingpy_em.formats.columns.marks import FALSE, TICKS, TRUE, says_yes
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.spreadsheet import read_sheet
from lingpy_em.history.change.notation import starred
from lingpy_em.history.findings import Instance, Pattern, Protoform
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP, NO_WORD, segment_cell, without_signs
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.names import UniqueNames

FILE = "patterns.tsv"
_FIRST = "PATTERN", "PROTO", "ENVIRONMENT", "COUNT"
#: GUESS is our copy of what we put under PROTO. It is empty where that is the linguist's.
_LAST = "SETS", "EXCEPTIONS", "CHECKED", "GUESS"
#: A spreadsheet holds 32,767 characters in a cell.
MOST_ITEMS = 500


class TypedPattern(NamedTuple):
    """A row in which the linguist has set the proto-sound, or has written a note."""

    place: str
    #: It is empty where it cannot be trusted without reflexes.
    number: str
    proto: Form | None
    reflexes: dict[str, str]
    notes: dict[str, str]
    #: The text under CHECKED, if it is more than a tick.
    remark: str = ""

    @property
    def work(self) -> tuple[object, ...]:
        """This is what the row says, wherever it stands."""
        return self.proto, self.reflexes, self.notes, self.remark


def pattern_sheet(
    patterns: Sequence[Pattern],
    languages: Sequence[str],
    typed: Sequence[TypedPattern],
    numbers: Sequence[int | None],
) -> tuple[list[str], Iterator[list[str]]]:
    """:param numbers: Of the patterns that the linguist's rows fit. Other rows stay at the end."""
    ours = [*_FIRST, *map(UniqueNames(_FIRST + _LAST).add, languages), *_LAST]
    theirs = list(dict.fromkeys(name for row in typed for name in row.notes))
    by_number, shown = defaultdict(list), {x.number for x in patterns}
    for row, number in zip(typed, numbers, strict=True):
        by_number[number if number in shown else None].append(row)

    def notes(rows: list[TypedPattern]) -> list[str]:
        return ["; ".join(filter(None, (row.notes.get(x) for row in rows))) for x in theirs]

    rows = (_row(x, languages, by_number[x.number]) + notes(by_number[x.number]) for x in patterns)
    left = (_unmatched_row(row, languages) + notes([row]) for row in by_number[None])
    return ours + theirs, chain(rows, left)


def _row(x: Pattern, languages: Sequence[str], typed: Sequence[TypedPattern]) -> list[str]:
    sets = (
        named(form) if own == x.proto else f"{named(form)} with {starred(own)}"
        for form, own in x.sets
    )
    reflexes = x.reflexes | {name: f"({x.reflexes[name]})" for name in x.seen_once}
    return [
        str(x.number),
        starred(x.proto),
        x.environment,
        str(len(x.sets)),
        *(reflexes.get(name, "") for name in languages),
        listed(dict.fromkeys(sets)),
        listed(f"{one.member.word.language} {with_reflex(one)}" for one in x.exceptions),
        _mark(typed, x.given),
        "" if x.given else starred(x.proto),
    ]


def _unmatched_row(row: TypedPattern, languages: Sequence[str]) -> list[str]:
    proto = "" if row.proto is None else starred(" ".join(row.proto) or LOSS)
    reflexes = (row.reflexes.get(name, "") for name in languages)
    return ["", proto, "", "0", *reflexes, "", "", _mark([row], bool(proto)), ""]


def _mark(typed: Sequence[TypedPattern], is_given: bool) -> str:
    """The cell under CHECKED keeps the linguist's remarks, and must never confirm a guess."""
    remarks = "; ".join(dict.fromkeys(row.remark for row in typed if row.remark))
    if not remarks:
        return "x" if is_given else ""
    if says_yes(remarks) in (False, is_given):
        return remarks
    return f"x {remarks}" if is_given else f"no: {remarks}"


def spelt(form: Form) -> str:
    return "".join(form) or LOSS


def named(form: Protoform) -> str:
    return f"{form.set_id} ‘{form.concepts[0]}’"


def reflex_texts(members: Iterable[Member]) -> list[str]:
    return list(map(_reflex_text, members))


@lru_cache(maxsize=2**16)
def _reflex_text(member: Member) -> str:
    return f"{member.word.language} {''.join(member.form)}"


def glossed(member: Member, concepts: Sequence[str]) -> str:
    """A reflex has its gloss, unless that is among those which its row shows."""
    text, gloss = _reflex_text(member), member.word.concept
    return text if gloss in concepts else f"{text} ‘{gloss}’"


def with_reflex(one: Instance) -> str:
    return f"{''.join(one.member.form)} ‘{one.member.word.concept}’ has {one.reflex}"


def listed(items: Iterable[str], most: int = MOST_ITEMS) -> str:
    texts = list(items)
    rest = [f"and {len(texts) - most} more"] if len(texts) > most else []
    return "; ".join(texts[:most] + rest)


def read_patterns(path: Path, names: LanguageNames) -> list[TypedPattern]:
    """Give the rows whose proto-sound was changed or is marked as right, or that have notes."""
    table = read_sheet(path, Shape.of("PROTO"))
    usual = {table.column([name]) for name in _FIRST + _LAST}
    # A language that has the name of one of our columns got a number.
    columns = {
        at: name
        for at, header in enumerate(table.header)
        if at not in usual and (name := names.get(header) or names.get(header.removesuffix("_2")))
    }
    if not columns and table.column(["PATTERN"]) is None:
        raise InputError(f"{path}: the table needs the column PATTERN, or those of the languages")
    typed, others = [], [at for at in range(len(table.header)) if at not in {*usual, *columns}]
    is_ours = _is_ours(table)
    lacks_guesses = is_ours and not any(map(clean, table.cells("GUESS")))
    rows = zip(*map(table.cells, ("PATTERN", "PROTO", "CHECKED", "GUESS")), strict=True)
    for row, texts in enumerate(rows):
        (number, proto, mark, guess), place = map(clean, texts), table.place(row)
        if (checked := says_yes(mark)) is None:
            raise InputError(f"{place}: {mark!r} under CHECKED is neither yes nor no")
        if lacks_guesses and proto and not checked:
            raise InputError(
                f"{place}: the column GUESS is gone or empty, so your proto-sounds cannot be told "
                "from our guesses; put it back, or keep only your own rows, with x under CHECKED"
            )
        is_set = proto and (checked or proto.lstrip("*") != guess.lstrip("*"))
        cells = [clean(text) for text in table.rows[row]]
        notes = {table.header[at]: cells[at] for at in others if cells[at]}
        remark = "" if mark.casefold() in TICKS | TRUE | FALSE else mark
        if is_set or notes or remark:
            reflexes = {name: _reflex(cells[at]) for at, name in columns.items() if cells[at]}
            # We wrote reflexes in every row. If there are none, its languages have left the list.
            number = "" if is_ours and not reflexes else number.removesuffix(".0")
            label = _label(proto, place) if is_set else None
            typed.append(TypedPattern(place, number, label, reflexes, notes, remark))
    return typed


def _is_ours(table: Table) -> bool:
    """A table that the linguist has made has no guesses, and may name patterns by number alone."""
    return any(table.column([name]) is not None for name in ("COUNT", "SETS", "GUESS"))


def decided_pattern(reflexes: Mapping[str, str], proto: str) -> TypedPattern:
    """A decision on a proto-sound counts as a row that has only its reflexes."""
    place = f"the proto-sound *{proto}"
    sounds = {name: _reflex(sound) for name, sound in sorted(reflexes.items())}
    return TypedPattern(place, "", _label(proto, place), sounds, {})


def _reflex(text: str) -> str:
    return LOSS if (bare := text.strip("()")) in (GAP, "0", *NO_WORD) else symbol_of(bare)


def _label(text: str, place: str) -> Form:
    if (bare := text.lstrip("*")) in (GAP, "0", *NO_WORD):
        return ()
    label = without_signs(bare.split() if " " in bare or "." in bare else segment_cell(bare))
    if not label or label[3:] or any(symbol_of(x) == "+" for x in label) or set(bare) & set("?,;~"):
        raise InputError(f"{place}: {text!r} under PROTO is no sound; write one, such as *k, or ∅")
    return label


def matched(
    rows: Sequence[TypedPattern], patterns: Sequence[Mapping[str, str]]
) -> list[int | None]:
    """Give each row the place of its pattern from 0, or None if it fits none.

    The numbers change with the list, so a row is known by its reflexes wherever it has them.
    """
    places = {frozenset(x.items()): n for n, x in reversed(list(enumerate(patterns))) if x}
    numbers: list[int | None] = []
    for row in rows:
        own = int(row.number) - 1 if row.number.isdecimal() else -1
        exists = 0 <= own < len(patterns)
        if row.number and not (row.reflexes or exists):
            raise InputError(f"{row.place}: there is no pattern {row.number!r}")
        is_same = exists and row.reflexes in ({}, patterns[own])
        numbers.append(own if is_same else places.get(frozenset(row.reflexes.items())))
    setters: dict[int, TypedPattern] = {}
    for n in sorted(range(len(rows)), key=lambda n: numbers[n] is None):
        row, number = rows[n], numbers[n]
        if number is None:
            number = numbers[n] = _nearest(row.reflexes, patterns)
            if number in setters and row.proto not in (None, setters[number].proto):
                number = numbers[n] = None
        other = row if number is None or row.proto is None else setters.setdefault(number, row)
        if other.proto != row.proto:
            both = some([other.place, row.place.rpartition(", ")[2]])
            raise InputError(f"{both}: these rows give one pattern two proto-sounds")
    return numbers


def _nearest(reflexes: Mapping[str, str], patterns: Sequence[Mapping[str, str]]) -> int | None:
    """Find the largest of those that agree in most languages, and disagree in none."""
    best, most = None, 1
    for number, other in enumerate(patterns):
        both = reflexes.keys() & other.keys()
        if len(both) > most and all(reflexes[name] == other[name] for name in both):
            best, most = number, len(both)
    return best
