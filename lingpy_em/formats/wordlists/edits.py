"""Reading the sets in a wordlist of ours, with whatever the linguist has done to them."""

import re
from dataclasses import replace

from lingpy_em.data.analysis import Analysis, Membership, Origin
from lingpy_em.data.gapped import cut_alignment, pattern_of, whole_alignment
from lingpy_em.data.lexicon import Output
from lingpy_em.data.table import Table
from lingpy_em.data.word import so_many_morphemes
from lingpy_em.formats.columns.headers import ALIGNMENT
from lingpy_em.formats.columns.ids import ids_from
from lingpy_em.formats.columns.judgements import as_a_whole, by_morpheme
from lingpy_em.formats.columns.marks import origin_named
from lingpy_em.formats.columns.own_columns import (
    ALIGNMENT_COPY,
    CHECKED,
    COGID,
    COGID_COPY,
    EMID,
    MORPHEMES,
    ORIGIN,
    OUR_ALIGNMENT,
    STEP,
    OwnColumns,
)
from lingpy_em.formats.edits.review import (
    SPOILT,
    Records,
    edited_id,
    misaligned,
    retyped,
)
from lingpy_em.formats.wordlists.result_columns import id_cell, origin_cell
from lingpy_em.support.errors import InputError


def read_edits(table: Table, own: OwnColumns, records: Records) -> tuple[Output, list[str]]:
    whole, partial = (_with_copies(own, records, kind) for kind in (False, True))
    reader = _Reader(table, own, records)
    marks = records.marks(own.get(CHECKED) or [None] * len(table.rows), table.place)
    shown = reader.shown(whole), reader.shown(partial)
    in_cogid = any(name in own for name in COGID_COPY)
    output, notes = records.output(table, (whole, partial), shown, marks, table.place, in_cogid)
    return output._replace(steps=own.get(STEP, ())), notes


def _with_copies(own: OwnColumns, records: Records, partial: bool) -> Analysis:
    """Where a record was emptied, our other columns still tell that the set was a guess."""
    written, copies = records.written[partial], own.get(COGID_COPY[partial], ())
    memberships = list(written.memberships)
    for row, text in enumerate(copies):
        if text and not records.records[row]:
            word, ids = written.words[row], ids_from(text, True)
            found = by_morpheme(word, ids) if partial else as_a_whole(ids, word.span)
            memberships[row] = tuple(m._replace(origin=Origin.GUESS) for m in found)
    return replace(written, memberships=memberships)


class _Reader:
    def __init__(self, table: Table, own: OwnColumns, records: Records) -> None:
        self._place, self._own, self._records = table.place, own, records

    def shown(self, written: Analysis) -> Analysis:
        current = written.partial == self._records.partial
        if not (current or written or COGID[written.partial] in self._own):
            return written
        memberships = [self._sets(written, row, current) for row in range(len(written.words))]
        if current:
            memberships = [self._origins(written, *item) for item in enumerate(memberships)]
            memberships = [self._alignments(written, *item) for item in enumerate(memberships)]
        return replace(written, memberships=memberships)

    def _cell(self, name: str, row: int) -> str:
        return self._own[name][row] if name in self._own else ""

    def _typed(self, written: Analysis, row: int, current: bool) -> tuple[str, list[str]] | None:
        """The column in which the word's ids were changed, and what stands there."""
        partial, edits = written.partial, {}
        lost = [m.label for m in self._records.lost(row, partial)]
        if not self._records.records[row] and self._cell(MORPHEMES, row):
            lost = self._cell(EMID[partial], row).split()  # our cuts went with the record
        names = [name for name in (COGID[partial], EMID[partial]) if name in self._own]
        for name in names[: 1 + current]:
            text = self._own[name][row]
            ours = id_cell(written.stretches[row], withheld=name in EMID)
            ids = [re.sub(r"[.,]0+$", "", item) for item in text.split()]
            nonzero = [item for item in ids if item != "0"]
            # A word that was mended may have other morphemes without a set than it had.
            recut = (
                partial
                and self._records.mended[row]
                and nonzero == [x for x in ours.split() if x != "0"]
            )
            if ids == ours.split() or recut or (nonzero == lost and not written.memberships[row]):
                continue
            # A spreadsheet may read `1 234` as one number. Only the first column can be emptied.
            if text != ours.replace(" ", "") and (text or name == names[0]):
                edits[name] = ids
        if len(set(map(tuple, edits.values()))) > 1:
            raise InputError(
                f"{self._place(row)}: {' and '.join(edits)} were changed in different ways; "
                "give both the same set"
            )
        return next(iter(edits.items()), None)

    def _sets(self, written: Analysis, row: int, current: bool) -> tuple[Membership, ...]:
        word, before = written.words[row], written.memberships[row]
        if not (typed := self._typed(written, row, current)):
            self._records.refuse_loss(row, written.partial, self._place)
            return before
        (column, ids), stretches = typed, written.stretches[row]
        if ids == ["0"]:
            ids = ids * len(stretches)
        if ids and not written.partial:
            ids = [" ".join(ids)]
        if ids and len(ids) != len(stretches):
            if not (spans := so_many_morphemes(word, len(ids))):
                raise InputError(
                    f"{self._place(row)}: {column} needs an id for each of the {len(stretches)} "
                    f"morphemes of {' '.join(word.segments)!r}, but has {' '.join(ids)!r}"
                )
            stretches = [(span, None) for span in spans]
        found = []
        for text, (span, old) in zip(ids, stretches, strict=False):
            if old and text == old.label and (old.origin != Origin.WITHHELD or column in EMID):
                found.append(old)
            elif new := edited_id(
                text, word.concept, self._records.names, self._place(row), column
            ):
                found.append(retyped(old, Membership(span, new[0], Origin.GUESS, new[1])))
            elif old:
                found.append(old._replace(origin=Origin.WITHHELD, loan=False))
        return tuple(found)

    def _origins(
        self, written: Analysis, row: int, found: tuple[Membership, ...]
    ) -> tuple[Membership, ...]:
        typed = self._cell(ORIGIN, row).casefold().split()
        ours = origin_cell(written.stretches[row]).replace(Origin.KNOWN.value, Origin.GUESS.value)
        record = self._records.records[row]
        recut = record and (
            not written.memberships[row] or (written.partial and self._records.mended[row])
        )
        if not typed or typed == ours.split() or recut:
            return found
        stretches = written.stretches[row]
        typed = typed * len(stretches) if len(typed) == 1 else typed
        origins = {}
        for text, was, (span, _) in zip(typed, ours.split(), stretches, strict=False):
            origin = origin_named(text)
            if origin is None and text != was:
                raise InputError(
                    f"{self._place(row)}: {text!r} under {ORIGIN} is neither guess nor checked"
                )
            if origin and text != was and origin.value != was:
                origins[span] = origin
        return tuple(m._replace(origin=origins.get(m.span, m.origin)) for m in found)

    def _alignments(
        self, written: Analysis, row: int, found: tuple[Membership, ...]
    ) -> tuple[Membership, ...]:
        column = next((name for name in (ALIGNMENT, OUR_ALIGNMENT) if name in self._own), None)
        if not column or not found or SPOILT.fullmatch(text := self._own[column][row]):
            return found
        word, cells, before = written.words[row], text.split(), written.memberships[row]
        copy = self._own[ALIGNMENT_COPY][row] if ALIGNMENT_COPY in self._own else text
        if before and not self._records.records[row] and text == copy:
            return found
        if not cells:
            return tuple(m._replace(alignment=None) for m in found)
        pattern = pattern_of(cells, word.segments)
        if pattern == pattern_of(whole_alignment(word, before), word.segments):
            return found
        old = {m.span: m for m in before}
        widths = [len(old[m.span].alignment or ()) if m.span in old else 0 for m in found]
        pieces = cut_alignment(cells, word, [m.span for m in found], widths)
        if pieces is None:
            if self._records.mended[row] or row in self._records.copies:
                return found
            raise misaligned(self._place(row), column, word)
        return tuple(
            self._records.realigned(row, old.get(m.span), m, piece)
            if width or piece != word.stretch(m.span) or len(found) == 1
            else m
            for m, piece, width in zip(found, pieces, widths, strict=True)
        )
