"""The record that an output keeps of each word as we wrote it, by which any edit shows later.

It is one cell without spaces, quotes or commas, so that it stays with its row in a spreadsheet and
in EDICTOR, which drops comments. Its fields, with `|` between them, are the format's version, then
those of `Record` in their order, and last a checksum. A membership is written as
`KIND:START:STOP:CONCEPT:LABEL:ORIGIN:PATTERN:BIRTHMARK`; see `_membership_text`.

A record of version 2 lacks the birthmarks, the field `own`, and the flags d, f, k and n.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from lingpy_em.data.analysis import (
    Analysis,
    LocalId,
    Membership,
    Origin,
    SetId,
    label_of,
    set_id_of,
)
from lingpy_em.data.gapped import pattern_of
from lingpy_em.data.lexicon import Lexicon, OwnCells
from lingpy_em.data.own_sets import labels_of
from lingpy_em.data.set_ids import UsedIds
from lingpy_em.data.table import clean, header_key
from lingpy_em.data.word import ExcludedWord, Word
from lingpy_em.formats.columns import headers
from lingpy_em.support.errors import InputError

FORMAT = "v3"
#: Each version that we read has so many fields after its name.
_SIZES = {"v2": 11, FORMAT: 12}
_KINDS = "wm"
_LETTERS = dict(zip(Origin, "gwkxc", strict=True))
_ORIGINS = {letter: origin for origin, letter in _LETTERS.items()}
#: The flags say that the word's language was excluded or a donor; that the run had --one-family or
#: --known; that the own ids hold per concept or per list; and that the minus of one was removed.
EXCLUDED, DONOR, ONE_FAMILY, KNOWN, PER_CONCEPT, PER_LIST, NO_LOAN = "xdfkcln"
#: This one says that the run had --across-meanings, by which its edits are read.
ACROSS = "a"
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
    flags: str
    #: As `Lexicon.transcriptions`.
    transcription: str
    #: The `fingerprint` of the segments; and by `header_key`, that of each cell with a form.
    segments: str
    forms: dict[str, str]
    #: Of whole words, and of morphemes. Each has the pattern of its alignment as its alignment.
    memberships: tuple[list[Membership], list[Membership]]
    #: They go by `partial` and the set's id, and `formats.edits.pasted` says what they are for.
    birthmarks: dict[tuple[bool, SetId], str]
    own: OwnCells

    @property
    def per_concept(self) -> bool | None:
        """This is `Given.per_concept`."""
        return PER_CONCEPT in self.flags if {PER_CONCEPT, PER_LIST} & set(self.flags) else None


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
    birthmarks = [_birthmarks(lexicon, kind) for kind in kinds]
    flags, own_cells = _flags(lexicon, analysis), _own_cells(lexicon)
    for row, word in enumerate(lexicon.words):
        mark, checks = lexicon.output.marks[row] if lexicon.output else ("", False)
        fields = [
            FORMAT,
            _quote(ids[row]),
            used,
            _KINDS[analysis.partial],
            _quote(mark),
            "x" if checks else "",
            next(flags),
            lexicon.transcriptions[row],
            fingerprint(" ".join(word.segments)),
            ":".join(f"{key}={fingerprint(column[row])}" for key, column in forms.items()),
            "/".join(
                _membership_text(word, m, kind.partial, marks[m.set_id])
                for kind, marks in zip(kinds, birthmarks, strict=True)
                for m in kind.memberships[row]
            ),
            _own_text(next(own_cells)),
        ]
        yield "|".join([*fields, fingerprint("|".join(fields))])


def _flags(lexicon: Lexicon, analysis: Analysis) -> Iterator[str]:
    """The settings are in a comment too, but EDICTOR and spreadsheets drop comments."""
    settings, own = analysis.settings, lexicon.given.sets
    of_run = {
        ONE_FAMILY: settings.get("one_family"),
        KNOWN: settings.get("known") or any(m.origin == Origin.KNOWN for _, m in analysis),
        PER_CONCEPT: lexicon.given.per_concept,
        PER_LIST: lexicon.given.per_concept is False,
        ACROSS: analysis.across_meanings,
    }
    for row, word in enumerate(lexicon.words):
        signed = {m.span for sets in own for m in sets.memberships[row] if m.loan}
        is_denied = any(not analysis.is_loan(row, span) for span in signed)
        if signed and of_run[KNOWN]:  # only then did the sign come with the set
            judged = (m for m in analysis.memberships[row] if m.origin.is_linguists)
            spans = {m.span for m in own[analysis.partial].memberships[row] if m.loan}
            is_denied |= any(m.span in spans and not m.loan for m in judged)
        of_word = {
            EXCLUDED: isinstance(word, ExcludedWord),
            DONOR: word.language in settings.get("donor", ()),
            NO_LOAN: is_denied,
        }
        yield "".join(flag for flag, is_set in (of_word | of_run).items() if is_set)


def _own_cells(lexicon: Lexicon) -> Iterator[OwnCells]:
    whole, partial = (sets.memberships if sets else None for sets in lexicon.given.sets)
    earlier = lexicon.output.own_cells if lexicon.output else ()
    for row, alignment in enumerate(lexicon.table.cells(headers.ALIGNMENT)):
        if isinstance(lexicon.words[row], ExcludedWord):  # its own sets were not read
            yield earlier[row] if earlier else OwnCells()
        else:
            yield OwnCells(
                (
                    labels_of(whole[row]) if whole else None,
                    labels_of(partial[row]) if partial else None,
                ),
                fingerprint(alignment) if alignment else "",
            )


def _own_text(own: OwnCells) -> str:
    """The text is `WHOLE/MORPHEMES/ALIGNMENT`, with `:` between ids, and `?` for unknown ones."""
    sets = ("?" if labels is None else ":".join(map(_quote, labels)) for labels in own.sets)
    return "/".join([*sets, own.alignment])


@lru_cache(maxsize=2**12)
def _own_from(text: str) -> OwnCells:
    *sets, alignment = text.split("/")
    whole, partial = (
        None if labels == "?" else tuple(unquote(x) for x in labels.split(":") if x)
        for labels in sets
    )
    return OwnCells((whole, partial), alignment)


def _birthmarks(lexicon: Lexicon, analysis: Analysis) -> dict[SetId, str]:
    """A set of an output without birthmarks gets the same one in every copy of that output."""
    output, words = lexicon.output, lexicon.words
    earlier = output.birthmarks[analysis.partial] if output else {}
    places = analysis.places()
    if output and output.written.partial == analysis.partial:
        places |= output.written.places()
    return {
        set_id: earlier.get(set_id)
        or fingerprint("/".join(sorted(" ".join(words[row].segments) for row, _ in members)))
        for set_id, members in places.items()
    }


def with_lasting_loans(lexicon: Lexicon, analysis: Analysis) -> Analysis:
    """A new mark of a loan becomes a correction, since a guess or a known set is read anew."""
    own = lexicon.given.sets[analysis.partial].memberships

    def is_new(row: int, m: Membership) -> bool:
        if m.origin == Origin.KNOWN:
            return any((x.span, x.set_id) == (m.span, m.set_id) and not x.loan for x in own[row])
        return m.origin == Origin.GUESS

    if not any(m.loan for _, m in analysis):
        return analysis
    return analysis.revised(
        lambda row, m: m._replace(origin=Origin.CHANGED) if m.loan and is_new(row, m) else m
    )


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


def _membership_text(word: Word, m: Membership, partial: bool, birthmark: str) -> str:
    """CONCEPT is that of a `LocalId`. ORIGIN has the letters of the membership's and of its
    alignment's, and then `-` for a loan. After STOP come any skipped segments, with dots.
    If the word's morphemes are our guess, one more field has its `cuts`, with dots too.
    """
    concept = m.set_id.rpartition(":")[0] if isinstance(m.set_id, LocalId) else ""
    origin = _LETTERS[m.origin] + _LETTERS[m.alignment_origin] + "-" * m.loan
    stop = ".".join(map(str, m.span[1:]))
    pattern = m.alignment and pattern_of(m.alignment, word.stretch(m.span))
    fields = _KINDS[partial], m.span[0], stop, _quote(concept), _quote(label_of(m.set_id)), origin
    cuts = [".".join(map(str, m.cuts))] if m.cuts else []
    return ":".join(map(str, (*fields, pattern or "", birthmark, *cuts)))


def read_record(text: str, place: str) -> Record | None:
    """None for a row that was added since."""
    if text in ("", "?", "0", "-"):
        return None
    version, *fields = text.split("|")
    if version not in _SIZES and version[1:].isdecimal() and fingerprint(text[:-7]) == text[-6:]:
        raise InputError(f"{place}: a later release wrote this file; upgrade lingpy-em to read it")
    if len(fields) != _SIZES.get(version) or fingerprint(text[:-7]) != fields[-1]:
        raise InputError(
            f"{place}: our record of this word was changed; if the row's cells have shifted, "
            "put them back; else undo the change, or empty this cell"
        )
    word_id, used, kind, mark, checks, flags, transcription, segments, forms, sets, *own, _ = fields
    memberships: tuple[list[Membership], list[Membership]] = [], []
    birthmarks = {}
    for entry in filter(None, sets.split("/")):
        of, start, stop, concept, label, origin, pattern, *later = entry.split(":")
        partial, set_id = of == _KINDS[True], set_id_of(unquote(label), unquote(concept))
        birthmarks[partial, set_id] = "".join(later[:1])
        memberships[partial].append(
            Membership(
                (int(start), *map(int, stop.split("."))),
                set_id,
                _ORIGINS[origin[0]],
                origin.endswith("-"),
                tuple(pattern) or None,
                _ORIGINS[origin[1]],
                cuts=tuple(int(at) for text in later[1:] for at in text.split(".")),
            )
        )
    return Record(
        unquote(word_id),
        _parse_used(used),
        kind == _KINDS[True],
        unquote(mark),
        bool(checks),
        flags,
        transcription,
        segments,
        {key: value for key, _, value in (f.partition("=") for f in forms.split(":") if f)},
        memberships,
        birthmarks,
        _own_from(own[0]) if own else OwnCells(),
    )
