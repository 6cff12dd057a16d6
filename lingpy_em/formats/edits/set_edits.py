"""From our sets as they were written and as they stand, to the sets that hold."""

from collections.abc import Sequence
from dataclasses import replace

from lingpy_em.data.analysis import Analysis, Origin, label_of
from lingpy_em.data.completion import renamed, second_names
from lingpy_em.data.corrections import review
from lingpy_em.data.lexicon import ByKind, Given, Output, OwnCells
from lingpy_em.data.own_sets import OwnSets
from lingpy_em.data.table import Table
from lingpy_em.data.typed_ids import Locate, Mark, settle_ids
from lingpy_em.formats.columns.headers import ALIGNMENT
from lingpy_em.formats.columns.judgements import with_alignments
from lingpy_em.formats.edits.record import (
    fingerprint,
)
from lingpy_em.support.errors import some


def with_edits(
    table: Table,
    given: Given,
    unedited: Output,
    shown: ByKind,
    marks: Sequence[tuple[str, Mark]],
    locate: Locate,
) -> tuple[Output, list[str]]:
    """Give the output as the linguist has left it, with notes on how the edits were taken.

    :param unedited: It has the sets of both kinds as we wrote them.
    :param shown: It has them with the ids that stand in the file.
    """
    cells = unedited.own_cells or [OwnCells()] * len(marks)
    last_id = max(analysis.last_id for analysis in (*given.sets, *unedited.sets))
    across = unedited.written.across_meanings
    own_sets = [OwnSets(own, [x.sets[own.partial] for x in cells], across) for own in given.sets]
    no_loans, sets, notes = set(unedited.no_loans), [], []
    for own, written, typed in zip(own_sets, unedited.sets, shown, strict=True):
        theirs = given.sets[written.partial]
        if theirs:
            ids = own.new_ids(written, max(last_id, typed.last_id))
            written, typed = renamed(written, ids), renamed(typed, ids)
        # A new mark is about the sets that the file shows.
        is_shown = written.partial == unedited.written.partial
        own_marks = [mark._replace(is_old=mark.is_old or not is_shown) for _, mark in marks]
        if typed and typed.memberships != written.memberships:
            meant = own.ids_by_label(written)
            typed = replace(typed, retired=max(last_id, typed.last_id))
            typed, on_ids = settle_ids(written, typed, unedited.used, meant, own_marks, locate)
            notes += on_ids
        ours = review(written, typed, own_marks)
        if theirs and ours:
            no_loans |= _signs_removed(written, ours) & _signs_removed(theirs, ours)
            no_loans -= own.retyped
            ours = own.reconciled(written, typed, ours, locate)
            notes += _on_overruled(table, given, ours)
        sets.append(with_alignments(table, _without_older_gaps(table, cells, written, ours)))
    last_id = max(last_id, *(analysis.last_id for analysis in sets))
    whole, partial = (replace(analysis, retired=last_id) for analysis in sets)
    return unedited._replace(
        sets=(whole, partial),
        marks=[(text, mark.checks) for text, mark in marks],
        own_cells=cells,
        no_loans=frozenset(no_loans),
    ), notes


def _signs_removed(earlier: Analysis, later: Analysis) -> set[int]:
    return {
        row
        for row, old in earlier
        for new in (later.memberships[row] if old.loan else ())
        if new.span == old.span and new.origin.is_linguists and not new.loan
    }


def _without_older_gaps(
    table: Table, cells: Sequence[OwnCells], written: Analysis, ours: Analysis
) -> Analysis:
    """A change in the linguist's own alignment of a set ends their earlier edits of ours."""
    texts, before = table.cells(ALIGNMENT), written.by_place()
    realigned = {
        m.set_id
        for row, m in ours
        if texts[row]
        and cells[row] != OwnCells()
        and cells[row].alignment != fingerprint(texts[row])
    }
    for place, m in ours.by_place().items() if realigned else ():
        if m.given_alignment and (place not in before or m.alignment != before[place].alignment):
            realigned.discard(m.set_id)  # they have just edited ours too
    if not realigned:
        return ours
    return ours.revised(
        lambda _, m: (
            m._replace(alignment=None, alignment_origin=Origin.GUESS)
            if m.set_id in realigned
            else m
        )
    )


def _on_overruled(table: Table, given: Given, ours: Analysis) -> list[str]:
    own = given.sets[ours.partial]
    now, names = ours.by_place(), second_names(own, ours)
    rows = {
        row
        for (row, start), theirs in own.by_place().items()
        if (m := now.get((row, start)))
        and m.origin.is_linguists
        and label_of(theirs.set_id) not in (label_of(m.set_id), label_of(names.get(m.set_id, "")))
    }
    where = given.column or "the experts' table"
    note = f"Your corrected set counts, though {where} still has the earlier one, in row "
    return [note + some(table.numbers_of(sorted(rows)))] if rows else []
