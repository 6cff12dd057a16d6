"""The record that an output keeps of each word as we wrote it, by which any edit shows later.

It is one cell without spaces, quotes or commas, so that it stays with its row in a spreadsheet and
in EDICTOR, which drops comments. Its fields, with `|` between them, are the format's version, then
those of `Record` in their order, and last a checksum. A membership is written as
`KIND:START:STOP:CONCEPT:LABEL:ORIGIN:PATTERN`; see `_membership_text`.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from lingpy_em.data.analysis import Analysis, LocalId, Membership, Origin, label_of, set_id_of
from lingpy_em.data.gapped import pattern_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.set_ids import UsedIds
from lingpy_em.data.table import clean, header_key
from lingpy_em.data.word import ExcludedWord, Word
from lingpy_em.formats.columns import headers
from lingpy_em.support.errors import InputError

FORMAT = "v2"
_KINDS = "wm"
_LETTERS = dict(zip(Origin, "gwkxc", strict=True))
_ORIGINS = {letter: origin for origin, letter in _LETTERS.items()}
_NUMBERINGS = {None: "", False: "l", True: "c"}
_FORM_KEYS = {
    header_key(name) for name in headers.IPA + headers.FORM + headers.ASJP + headers.ORTHOGRAPHY
}


class Record(NamedTuple):
    word_id: str
    used: UsedIds
    partial: bool
    #: The text under CHECKED, and whether it checks the concept.
    mark: str
    checks: bool
    #: Whether its language was excluded.
    excluded: bool
    #: As `Given.per_concept`. Its letter stands in the same field.
    per_concept: bool | None
    #: As `Lexicon.transcriptions`.
    transcription: str
    #: The `fingerprint` of the segments; and by `header_key`, that of each cell with a form.
    segments: str
    forms: dict[str, str]
    #: Of whole words, and of morphemes. Each has the pattern of its alignment as its alignment.
    memberships: tuple[list[Membership], list[Membership]]


def fingerprint(text: str) -> str:
    return f"{zlib.crc32(clean(text).encode()) & 0xFFFFFF:06x}"


def form_columns(header: Sequence[str]) -> dict[str, int]:
    return {key: at for at, key in enumerate(map(header_key, header)) if key in _FORM_KEYS}


def records_of(
    lexicon: Lexicon, analysis: Analysis, ids: Sequence[str], columns: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    """:param ids: The words' ids in the output; and `columns`, its columns by header."""
    cells = list(columns.values())
    forms = {key: cells[at] for key, at in form_columns(list(columns)).items()}
    kinds = analysis, other_kind(lexicon, analysis)
    used = str(_used_ids(lexicon, kinds))
    for row, word in enumerate(lexicon.words):
        mark, checks = lexicon.output.marks[row] if lexicon.output else ("", False)
        fields = [
            FORMAT,
            _quote(ids[row]),
            used,
            _KINDS[analysis.partial],
            _quote(mark),
            "x" * checks,
            "x" * isinstance(word, ExcludedWord) + _NUMBERINGS[lexicon.given.per_concept],
            lexicon.transcriptions[row],
            fingerprint(" ".join(word.segments)),
            ":".join(f"{key}={fingerprint(column[row])}" for key, column in forms.items()),
            "/".join(
                _membership_text(word, m, kind.partial)
                for kind in kinds
                for m in kind.memberships[row]
            ),
        ]
        yield "|".join([*fields, fingerprint("|".join(fields))])


def _used_ids(lexicon: Lexicon, kinds: Sequence[Analysis]) -> UsedIds:
    numbers = {set_id_of(label_of(m.set_id)) for kind in kinds for _, m in kind}
    numbers |= {kind.last_id for kind in kinds}
    earlier = lexicon.output.used if lexicon.output else UsedIds()
    return earlier.including((n, n) for n in numbers if isinstance(n, int) and n)


_parse_used = cache(UsedIds.parse)


def other_kind(lexicon: Lexicon, analysis: Analysis) -> Analysis:
    """Corrections of whole words outlast a run with `--partial`, and the other way round."""
    if not lexicon.output:
        return Analysis.empty(lexicon.words, not analysis.partial)
    other = lexicon.output.sets[not analysis.partial]
    return other.revised(lambda _, m: m if m.is_edited else None)


@lru_cache(maxsize=2**12)
def _quote(text: str) -> str:
    return quote(text, safe="")


def _membership_text(word: Word, m: Membership, partial: bool) -> str:
    """CONCEPT is that of a `LocalId`. ORIGIN has the letters of the membership's and of its
    alignment's, and then `-` for a loan. After STOP come any skipped segments, with dots.
    """
    concept = m.set_id.rpartition(":")[0] if isinstance(m.set_id, LocalId) else ""
    origin = _LETTERS[m.origin] + _LETTERS[m.alignment_origin] + "-" * m.loan
    stop = ".".join(map(str, m.span[1:]))
    pattern = m.alignment and pattern_of(m.alignment, word.stretch(m.span))
    fields = _KINDS[partial], m.span[0], stop, _quote(concept), _quote(label_of(m.set_id)), origin
    return ":".join(map(str, (*fields, pattern or "")))


def read_record(text: str, place: str) -> Record | None:
    """None for a row that was added since."""
    if text in ("", "?", "0", "-"):
        return None
    version, *fields = text.split("|")
    if version != FORMAT and version[1:].isdecimal() and fingerprint(text[:-7]) == text[-6:]:
        raise InputError(f"{place}: a later release wrote this file; upgrade lingpy-em to read it")
    if len(fields) != 11 or fingerprint(text[:-7]) != fields[-1]:
        raise InputError(
            f"{place}: our record of this word was changed; if the row's cells have shifted, "
            "put them back; else undo the change, or empty this cell"
        )
    word_id, used, kind, mark, checks, flags, transcription, segments, forms, found, _ = fields
    memberships: tuple[list[Membership], list[Membership]] = [], []
    for entry in filter(None, found.split("/")):
        of, start, stop, concept, label, origin, pattern = entry.split(":")
        memberships[_KINDS.index(of)].append(
            Membership(
                (int(start), *map(int, stop.split("."))),
                set_id_of(unquote(label), unquote(concept)),
                _ORIGINS[origin[0]],
                origin.endswith("-"),
                tuple(pattern) or None,
                _ORIGINS[origin[1]],
            )
        )
    return Record(
        unquote(word_id),
        _parse_used(used),
        kind == _KINDS[True],
        unquote(mark),
        bool(checks),
        "x" in flags,
        next(key for key, letter in _NUMBERINGS.items() if letter == flags.lstrip("x")),
        transcription,
        segments,
        {key: value for key, _, value in (f.partition("=") for f in forms.split(":") if f)},
        memberships,
    )
