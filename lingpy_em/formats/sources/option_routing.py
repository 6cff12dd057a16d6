"""With several sources, giving each option to those that need it. Their order has no bearing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.formats.columns import headers
from lingpy_em.formats.sheets.advice import Read
from lingpy_em.formats.tables.workbook import SUFFIXES
from lingpy_em.formats.wordlists.options import COLUMNS, Options, as_names, as_typed
from lingpy_em.support.errors import InputError, some

#: A table that needed one of these likely needs the next too, even if it can be read by then.
_OF_SHAPE = "sheet", *COLUMNS, "layout", "header_row", "fill_down"
_OF_SETS, _OF_SPELLING = ("set_ids", "zero"), ("ipa", "asjp", "profile")


class ListToRead(NamedTuple):
    """One list among the sources."""

    #: The file or the folder that the user has named.
    source: Path
    #: Whether it is a table that we have not written.
    is_foreign: bool
    read: Callable[[Options], Read]


def read_each(members: Sequence[ListToRead], options: Options) -> tuple[list[Read], list[str]]:
    """And notes, which tell the user where each option went."""
    names = *_OF_SHAPE, *_OF_SETS, "language_name", *_OF_SPELLING
    given = {x: getattr(options, x) for x in names if getattr(options, x) != getattr(Options(), x)}
    said = [Options()] * len(members)
    found = first = [_tried(x, Options()) for x in members]
    foreign = [i for i, x in enumerate(members) if x.is_foreign] or list(range(len(members)))
    notes = []
    for name, value in given.items():
        fitting = [i for i in foreign if _fits(name, value, members[i], found[i])] or foreign
        stopped = [i for i in fitting if (first if name in _OF_SHAPE else found)[i].doubts]
        takers, option = stopped or fitting, as_typed({name: value})
        sources = sorted({members[i].source.name for i in takers})
        if takers[1:] if name == "language_name" else sources[1:] and not stopped:
            raise InputError(
                f"{some(sources)}: {option} could be for several of these tables; write their "
                "reading with `inspect --output FILE`, say it there, and add --reading FILE"
            )
        found = list(found)
        for i in takers:
            said[i] = replace(said[i], **{name: value})
            found[i] = _tried(members[i], said[i])
        notes.append(f"{option} was used for {some(sources)}")
    for i, one in enumerate(found):  # the doubt may be of a language that is left out
        there = one.lexicon.languages if one.doubts and one.lexicon else None
        if excluded := [x for x in as_names(options.exclude_language) if there and there.get(x)]:
            found[i] = _tried(members[i], replace(said[i], exclude_language=excluded))
    return found, notes


def _tried(member: ListToRead, options: Options) -> Read:
    try:
        return member.read(options)
    except InputError as error:
        return Read(None, [str(error)])


def _fits(name: str, value: Any, member: ListToRead, found: Read) -> bool:
    """Whether the option can be meant for a table that is so far read in this way."""
    lexicon, reading = found.lexicon, next(iter(found.readings), None)
    titles = [x.header for block in (reading.blocks if reading else ()) for x in block.columns]
    if name == "sheet":
        return member.source.suffix.lower() in SUFFIXES
    if name == "layout":
        return lexicon is None
    if name in COLUMNS:
        return all(headers.is_among(x, titles) for x in value)
    if name in _OF_SETS:
        return bool(found.doubts or (lexicon and lexicon.given.filled))
    if name == "language_name":
        return "language_name" in reading.settings if lexicon and reading else lexicon is None
    if name in _OF_SPELLING:
        return not any(headers.is_among(x, headers.SEGMENTS, headers.IPA) for x in titles)
    return True
