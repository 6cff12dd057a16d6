"""A colleague's table of decisions. It may settle guesses, but never overrules the linguist."""

from collections.abc import Sequence

from lingpy_em.api.project import Project
from lingpy_em.data.decision import Decision
from lingpy_em.data.worksheet import Worksheet


def agreeing(project: Project, table: Sequence[Decision]) -> tuple[list[Decision], list[Decision]]:
    """Part the decisions that can be followed from the others. The project stays as it is."""
    sheet, followed, refused = project.open_sheet, list[Decision](), list[Decision]()
    own, rows = sheet.frozen(), set[int]()
    try:
        for decision in table:
            changed = project.apply_all([decision])
            if _overrules(own, sheet, rows | changed):
                project.undo_last(1)
                refused.append(decision)
            else:
                rows |= changed
                followed.append(decision)
    finally:
        project.undo_last(len(followed))
    return followed, refused


def _overrules(own: Worksheet, now: Worksheet, rows: set[int]) -> bool:
    """:param rows: Those that differ. They hold each changed concept whole."""
    pairs = set()
    for row in (row for row in rows if row < len(own.words)):
        if row in own.loans and row not in now.loans:
            return True
        was_cut = len(own.memberships[row]) > len(now.memberships[row])
        if was_cut and any(m.origin.is_linguists for m in own.memberships[row]):
            return True
        for old, new in zip(own.memberships[row], now.memberships[row], strict=False):
            is_settled = old.origin.is_linguists and (row, old.span[0]) not in own.only_asked
            is_realigned = old.given_alignment and old.given_alignment != new.given_alignment
            if is_realigned or (old.origin.is_linguists and not new.origin.is_linguists):
                return True
            pairs |= {(own.words[row].concept, old.set_id, new.set_id)} if is_settled else set()
    # The settled words are grouped as before if each old set goes with just one new set.
    if not len(pairs) == len({x[:2] for x in pairs}) == len({x[::2] for x in pairs}):
        return True
    tables = "answers", "forms", "notes", "loan_marks", "protosounds", "on_tree"
    is_kept = all(getattr(own, x).items() <= getattr(now, x).items() for x in tables)
    return not (is_kept and set(own.protoforms.values()) <= set(now.protoforms.values()))
