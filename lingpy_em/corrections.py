"""From what we wrote in an output, and what stands there now, to whose judgement each word is.

This is the same for every format. docs/corrections.md gives the rules to users.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lingpy_em.analysis import (
    Analysis,
    LocalId,
    Membership,
    Origin,
    Place,
    SetId,
    id_order,
    label_of,
)
from lingpy_em.cognate_table import Form
from lingpy_em.errors import InputError, some
from lingpy_em.set_ids import inherit
from lingpy_em.sounds import GAP
from lingpy_em.word import Word

#: The mark by which a word joins a set of another concept.
LINK = "link"


class Mark(NamedTuple):
    """What a word has under CHECKED."""

    checks: bool = False
    #: Whether it had such a mark when we wrote it; and whether this is that same mark.
    checked_before: bool = False
    is_old: bool = False
    links: bool = False


class Reviewed(NamedTuple):
    analysis: Analysis
    #: The stretches that the linguist has put in another set since we wrote them.
    moved: set[Place]
    notes: list[str]


def review(
    written: Analysis, shown: Analysis, marks: Sequence[Mark], place: Callable[[int], str]
) -> Reviewed:
    """:param shown: With the ids as they were typed.

    :param place: Names a word's row in a message.
    """
    before = written.by_place()
    shown, notes = _with_settled_ids(written, shown, marks, place)
    now, concepts = shown.by_place(), defaultdict(list)
    for key in now:
        concepts[shown.words[key[0]].concept].append(key)
    marked: dict[str, list[Mark]] = defaultdict(list)
    for word, mark in zip(shown.words, marks, strict=True):
        marked[word.concept].append(mark)

    moved: set[Place] = set()
    origins: dict[Place, Origin] = {}
    linked = _linked_anew(written, shown)
    for concept, places in concepts.items():
        placed = {p: now[p] for p in places if now[p].origin != Origin.WITHHELD}
        edited = _moved(before, placed) | (linked & placed.keys())
        moved |= edited
        edited |= {p for p, m in placed.items() if _is_realigned(before.get(p), m)}
        origins |= _origins(before, placed, edited, marked[concept])
    analysis = shown.revised(
        lambda row, m: m._replace(origin=origins.get((row, m.span[0]), m.origin))
    )
    return Reviewed(_with_their_alignments(before, analysis), moved, notes)


def _moved(before: dict[Place, Membership], now: dict[Place, Membership]) -> set[Place]:
    """Within one concept. To give its sets other numbers moves nothing."""
    old = {p: before[p] for p in now if p in before and before[p].origin != Origin.WITHHELD}
    pairs = {(m.set_id, now[p].set_id) for p, m in old.items()}
    regrouped = not len(pairs) == len(dict(pairs)) == len({new for _, new in pairs})
    return {
        p
        for p, m in now.items()
        if p not in old or m.loan != old[p].loan or (regrouped and m.set_id != old[p].set_id)
    }


def _linked_anew(written: Analysis, shown: Analysis) -> set[Place]:
    """The members of sets that have come to span more concepts than any of their sets did."""
    spanned = _concepts_of(written)
    before, found = written.by_place(), set()
    for places in shown.places().values():
        concepts = {shown.words[row].concept for row, _ in places}
        earlier = (spanned[before[p].set_id] for p in places if p in before)
        if len(concepts) > 1 and not any(concepts <= those for those in earlier):
            found.update(places)
    return found


def _is_realigned(before: Membership | None, now: Membership) -> bool:
    return now.alignment is not None and now.alignment != (before and before.alignment)


def _origins(
    before: dict[Place, Membership],
    now: dict[Place, Membership],
    edited: set[Place],
    marks: list[Mark],
) -> Iterator[tuple[Place, Origin]]:
    """Within one concept."""
    theirs = {p for p, m in now.items() if m.origin.is_linguists}
    if edited:
        reviewed = any(p in before and before[p].origin.is_linguists for p in now)
        # Words that we placed in a reviewed concept stay guesses, unless an edit rests on them.
        touched = {now[p].set_id for p in edited} | {
            before[p].set_id for p in edited if p in before
        }
        touched -= {now[p].set_id for p in theirs - edited}
        touched |= {now[p].set_id for p in edited if _is_realigned(before.get(p), now[p])}
        theirs |= edited | {p for p, m in now.items() if not reviewed or m.set_id in touched}
    is_new = any(mark.checks and not mark.is_old for mark in marks)
    lapsed = any(m.checked_before for m in marks) and not any(m.checks for m in marks)
    for p, m in now.items():
        if edited and p in theirs:
            yield p, Origin.CHANGED
        elif is_new and p not in theirs:
            yield p, Origin.CHECKED
        elif lapsed and m.origin == Origin.CHECKED:
            yield p, Origin.GUESS


def _with_their_alignments(before: dict[Place, Membership], analysis: Analysis) -> Analysis:
    """A gap means something only beside the set's other rows, so these become theirs with it.

    Ours are dropped: they are made anew for the sets as they are then.
    """
    now = analysis.by_place()
    kept: dict[Place, Form] = {}
    for places in analysis.places().values():
        rows = {p: now[p].alignment or () for p in places if now[p].origin != Origin.WITHHELD}
        edited = [p for p in rows if _is_realigned(before.get(p), now[p])]
        # A word that was moved here still has the gaps that suited its earlier set.
        came_from = {before[p].set_id for p in edited if p in before}
        widths = {len(rows[p]) for p in edited}
        block = {
            p: row
            for p, row in rows.items()
            if row and (len(row) in widths or (p in before and before[p].set_id in came_from))
        }
        width = max(map(len, block.values()), default=0)
        kept |= {p: row + (GAP,) * (width - len(row)) for p, row in block.items()}

    def revise(row: int, m: Membership) -> Membership:
        if alignment := kept.get((row, m.span[0])):
            return m._replace(alignment=alignment, alignment_origin=Origin.CHANGED)
        if m.given_alignment:
            return m
        return m._replace(alignment=None, alignment_origin=Origin.GUESS)

    return analysis.revised(revise)


def _concepts_of(analysis: Analysis) -> dict[SetId, set[str]]:
    found = defaultdict(set)
    for row, m in analysis:
        found[m.set_id].add(analysis.words[row].concept)
    return found


def _with_settled_ids(
    written: Analysis, shown: Analysis, marks: Sequence[Mark], place: Callable[[int], str]
) -> tuple[Analysis, list[str]]:
    """Whoever types a number for a new set cannot see that another concept has it too.

    So a typed id holds within its concept, unless a link is asked for. A `LocalId` that we did not
    write stands for a new set, and gets a number.
    """
    words, before, had = shown.words, written.by_place(), _concepts_of(written)
    own = {(concept, label_of(key)): key for key, concepts in had.items() for concept in concepts}
    shown = shown.revised(
        lambda row, m: m._replace(
            set_id=own.get((words[row].concept, label_of(m.set_id)), m.set_id)
        )
    )
    checked = {w.concept for w, mark in zip(words, marks, strict=True) if mark.checks}
    anew = {
        w.concept for w, mark in zip(words, marks, strict=True) if mark.checks and not mark.is_old
    }

    groups: dict[Place, Hashable] = {}
    settled: dict[Hashable, SetId] = {}
    apart = []
    for key, places in shown.places().items():
        rows: dict[str, list[int]] = defaultdict(list)
        for row, _ in places:
            rows[words[row].concept].append(row)
        linking = {c for c in rows if any(marks[row].links for row in rows[c])}
        largest = max(rows, key=lambda c: (c not in linking, len(rows[c]), _forms(words, rows[c])))
        owners = had.get(key, set()) & rows.keys() or {largest}
        for concept in rows.keys() - owners:
            if concept in linking or owners & linking or {concept, *owners} <= anew:
                continue
            if {concept, *owners} <= checked:
                raise InputError(
                    f"{place(rows[concept][0])}: {label_of(key)} is a set of ‘{min(owners)}’; to "
                    f"join it, write {LINK} under CHECKED, or for a new set, write the id as new"
                )
            apart.append(f"{label_of(key)} under ‘{concept}’")
            groups |= {p: (key, concept) for p in places if words[p[0]].concept == concept}
        groups |= {p: (key,) for p in places if p not in groups}
        if key in had or not isinstance(key, LocalId):
            settled[(key,)] = key

    now, last_id = shown.by_place(), max(written.last_id, shown.last_id)
    order = sorted(groups, key=lambda p: (id_order(now[p].set_id), words[p[0]].segments, p[1]))
    descent = ((before[p].set_id if p in before else None, groups[p]) for p in order)
    ids = inherit(descent, settled, last_id)
    found = shown.revised(lambda row, m: m._replace(set_id=ids[groups[row, m.span[0]]]))
    note = (
        "Ids that another concept has too were taken for new sets (to join that set, write "
        f"{LINK} under CHECKED): {some(sorted(apart))}"
    )
    return replace(found, retired=last_id), [note] * bool(apart)


def _forms(words: Sequence[Word], rows: list[int]) -> list[tuple[str, ...]]:
    return sorted(words[row].segments for row in rows)
