"""Where our sets differ from the experts'."""

from collections import defaultdict
from typing import Any

from lingpy_em.align.sets import aligned
from lingpy_em.data.analysis import Analysis, Membership, label_of
from lingpy_em.report.rows import Rows, bracket_columns


def experts_data(experts: Analysis, rows: Rows) -> dict[str, Any] | None:
    """A concept counts as judged if they have judged two of its words.

    For each row of such a concept: their set, and the word's cells in their alignment.
    """
    theirs: dict[int, dict[int, Membership]] = defaultdict(dict)
    experts = aligned(experts) if experts else experts
    for row, (i, m) in enumerate(rows.placed):
        for other in (x for x in experts.memberships[i] if x.span[0] <= m.span[0] < x.span[1]):
            theirs[rows.concept[experts.words[i].concept]].setdefault(row, other)
    judged = {concept: own for concept, own in sorted(theirs.items()) if len(own) > 1}
    differing, cells, brackets = [], {}, bracket_columns(experts)
    for concept, own in judged.items():
        pairs = {(rows.placed[row][1].set_id, m.set_id) for row, m in own.items()}
        if any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True)):
            differing.append(concept)
        for row, m in own.items():
            shown = (x for j, x in enumerate(m.alignment or ()) if j not in brackets[m.set_id])
            cells[row] = label_of(m.set_id), rows.cells(shown)
    return {"judged": list(judged), "differing": differing, "rows": cells} if judged else None
