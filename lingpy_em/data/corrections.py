"""From what we wrote in an output, and what stands there now, to whose judgement each word is.

Edits are read within what the linguist had in view: a concept; or across meanings, the sets
between which words were moved. This is the same for every format.
docs/manual/corrections.md gives the rules to users.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from lingpy_em.data.analysis import Analysis, Membership, Origin, Place
from lingpy_em.data.set_ids import kin
from lingpy_em.data.typed_ids import Mark
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP


def review(written: Analysis, shown: Analysis, marks: Sequence[Mark]) -> Analysis:
    """Give each membership of `shown` its origin. The typed ids must be settled by now."""
    before, now = written.by_place(), shown.exported().by_place()
    # A mark vouches for its word's concept, or across meanings for its set.
    vouched: list[Hashable] = [word.concept for word in shown.words]
    in_view, linked = vouched, set[Place]()
    if written.across_meanings:
        earlier, sets = written.exported().by_place(), {p[0]: m.set_id for p, m in now.items()}
        related = kin((earlier[p].set_id if p in earlier else None, now[p].set_id) for p in now)
        vouched = [sets.get(row) for row in range(len(marks))]
        in_view = [related[sets[row]] if row in sets else None for row in range(len(marks))]
    else:
        linked = _linked_anew(written, shown)
    views: dict[Hashable, dict[Place, Membership]] = defaultdict(dict)
    for place, m in now.items():
        views[in_view[place[0]]][place] = m
    marked = defaultdict(list)
    for key, mark in zip(vouched, marks, strict=True):
        marked[key].append(mark)
    verdicts = {key: _verdict(own) for key, own in marked.items()}

    origins: dict[Place, Origin] = {}
    by_row = [verdicts[key] for key in vouched]
    for placed in views.values():
        edited = _moved(before, placed) | (linked & placed.keys())
        edited |= {p for p, m in placed.items() if _is_realigned(before.get(p), m)}
        origins |= _origins(before, placed, edited, by_row)
    analysis = shown.revised(
        lambda row, m: m._replace(origin=origins.get((row, m.span[0]), m.origin))
    )
    return _with_their_alignments(before, analysis)


def _moved(before: dict[Place, Membership], now: dict[Place, Membership]) -> set[Place]:
    """Within one view. To give its sets other numbers moves nothing."""
    old = {p: before[p] for p in now if _is_placed(before.get(p))}
    pairs = {(m.set_id, now[p].set_id) for p, m in old.items()}
    regrouped = not len(pairs) == len(dict(pairs)) == len({new for _, new in pairs})
    return {
        p
        for p, m in now.items()
        if p not in old
        or (m.span, m.loan) != (old[p].span, old[p].loan)
        or (regrouped and m.set_id != old[p].set_id)
    }


def _linked_anew(written: Analysis, shown: Analysis) -> set[Place]:
    """The members of sets that have come to span more concepts than any of their sets did."""
    spanned = written.concepts()
    before, found = written.by_place(), set()
    for places in shown.places().values():
        concepts = {shown.words[row].concept for row, _ in places}
        earlier = (spanned[before[p].set_id] for p in places if p in before)
        if len(concepts) > 1 and not any(concepts <= those for those in earlier):
            found.update(places)
    return found


def _is_placed(membership: Membership | None) -> bool:
    return membership is not None and membership.origin != Origin.WITHHELD


def _is_realigned(before: Membership | None, now: Membership) -> bool:
    return now.alignment is not None and now.alignment != (before and before.alignment)


def _verdict(marks: Sequence[Mark]) -> Origin | None:
    """CHECKED if a mark is new, and GUESS if the last one was removed."""
    if any(mark.checks and not mark.is_old for mark in marks):
        return Origin.CHECKED
    lapsed = any(m.checked_before for m in marks) and not any(m.checks for m in marks)
    return Origin.GUESS if lapsed else None


def _origins(
    before: dict[Place, Membership],
    now: dict[Place, Membership],
    edited: set[Place],
    verdicts: Sequence[Origin | None],
) -> Iterator[tuple[Place, Origin]]:
    """Within one view. :param verdicts: By row."""
    theirs = {p for p, m in now.items() if m.origin.is_linguists}
    if edited:
        theirs |= edited | _adopted(before, now, edited)
    for p, m in now.items():
        if edited and p in theirs:
            yield p, Origin.CHANGED
        elif verdicts[p[0]] == Origin.CHECKED and p not in theirs:
            yield p, Origin.CHECKED
        elif verdicts[p[0]] == Origin.GUESS and m.origin == Origin.CHECKED:
            yield p, Origin.GUESS


def _adopted(
    before: dict[Place, Membership], now: dict[Place, Membership], edited: set[Place]
) -> set[Place]:
    """The guesses that become the linguist's with these edits of one view.

    At first that is all of them, since they saw them and left them so. Those that we add later
    stay ours, unless an edit would mean nothing without them.
    """
    if not any(p in before and before[p].origin.is_linguists for p in now):
        return set(now)
    joined = {now[p].set_id for p in edited}
    left = {before[p].set_id for p in edited & before.keys()}
    fixed = {m.set_id for p, m in now.items() if m.origin.is_linguists and p not in edited}
    realigned = {now[p].set_id for p in edited if _is_realigned(before.get(p), now[p])}
    needed = (joined | left) - fixed | realigned
    return {p for p, m in now.items() if m.set_id in needed}


def _with_their_alignments(before: dict[Place, Membership], analysis: Analysis) -> Analysis:
    """A gap means something only beside the set's other rows, so these become theirs with it.

    Ours are dropped: they are made anew for the sets as they are then.
    """
    now = analysis.by_place()
    kept: dict[Place, Form] = {}
    strays: set[Place] = set()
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
        # Nor do the linguist's earlier gaps mean anything once the word has left the others.
        given = [p for p in places if now[p].given_alignment and p in before]
        together = Counter(before[p].set_id for p in given)
        strays |= {
            p
            for p in given
            if together[before[p].set_id] == 1 and before[p].set_id != now[p].set_id
        }
        width = max(map(len, block.values()), default=0)
        kept |= {p: row + (GAP,) * (width - len(row)) for p, row in block.items()}

    def revise(row: int, m: Membership) -> Membership:
        if alignment := kept.get((row, m.span[0])):
            return m._replace(alignment=alignment, alignment_origin=Origin.CHANGED)
        if m.given_alignment and (row, m.span[0]) not in strays:
            return m
        return m._replace(alignment=None, alignment_origin=Origin.GUESS)

    return analysis.revised(revise)
