"""Where our sets differ from the experts'."""

from collections import Counter, defaultdict
from typing import Any

from lingpy_em.align.sets import aligned
from lingpy_em.data.analysis import Analysis, Membership, SetId, label_of
from lingpy_em.report.rows import Rows, bracket_columns


def experts_data(experts: Analysis, rows: Rows, is_across: bool) -> dict[str, Any] | None:
    """A concept counts as judged if they have judged two of its words; across meanings, one.

    For each row of such a concept: their set, its cells in their alignment, and whether we differ.
    """
    theirs: dict[int, dict[int, Membership]] = defaultdict(dict)
    experts = aligned(experts) if experts else experts
    for row, (i, m) in enumerate(rows.placed):
        for other in (x for x in experts.memberships[i] if x.span[0] <= m.span[0] < x.span[1]):
            theirs[rows.concept[experts.words[i].concept]].setdefault(row, other)
    judged = {concept: own for concept, own in sorted(theirs.items()) if is_across or len(own) > 1}
    differing, cells, brackets = [], {}, bracket_columns(experts)
    both = [
        {n: (rows.placed[n][1].set_id, m.set_id) for n, m in x.items()} for x in judged.values()
    ]
    whole = [{row: sets for own in both for row, sets in own.items()}]
    moved = set[int]().union(*map(_to_move, whole if is_across else both))
    for concept, own in judged.items():
        if size := len(moved.intersection(own)):
            differing.append((concept, size))
        for row, m in own.items():
            shown = (x for j, x in enumerate(m.alignment or ()) if j not in brackets[m.set_id])
            cells[row] = label_of(m.set_id), rows.cells(shown), row in moved
    differing.sort(key=lambda item: -item[1])
    return {"judged": list(judged), "differing": differing, "rows": cells} if judged else None


def _to_move(sets: dict[int, tuple[SetId, SetId]]) -> set[int]:
    """The rows that must move to turn our sets into theirs. The largest overlaps stay.

    :param sets: For each row, our set and theirs.
    """
    partners: dict[SetId, SetId] = {}
    for (ours, theirs), _ in Counter(sets.values()).most_common():
        if ours not in partners and theirs not in partners.values():
            partners[ours] = theirs
    return {row for row, (ours, theirs) in sets.items() if partners.get(ours) != theirs}
