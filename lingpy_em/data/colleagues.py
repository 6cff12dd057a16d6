"""Combining several people's decisions. Where they disagree, neither is chosen."""

from collections import defaultdict
from collections.abc import Sequence

from lingpy_em.data.deciding import Claim, Decider
from lingpy_em.data.decision import Decision
from lingpy_em.data.table import clean, name_key
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.support.errors import InputError

#: One person's decisions, in their order. A later one may overrule an earlier one.
DecisionList = Sequence[Decision]


def apply_together(
    sheet: Worksheet, decider: Decider, tables: Sequence[DecisionList], standing: DecisionList = ()
) -> tuple[list[Decision], list[str]]:
    """Apply what nobody contradicts. Return those decisions, and a note on each disagreement.

    :param standing: These hold on the worksheet already, but the authors have not seen them.
    """
    # The ids of new sets must not depend on the order in which the tables were named.
    agreed, notes = sorted(map(list, tables), key=lambda table: list(map(str, table))), set()
    while pairs := _disagreements(sheet, decider, list(filter(None, [*agreed, standing]))):
        dropped = {id(decision) for pair in pairs for decision in pair}
        agreed = [[x for x in table if id(x) not in dropped] for table in agreed]
        notes |= {"  " + " AGAINST ".join(sorted(map(_cited, pair))) for pair in pairs}
    applied = [decision for table in agreed for decision in table]
    for decision in applied:
        decider.decide(decision)
    return applied, sorted(notes)


def _disagreements(
    sheet: Worksheet, decider: Decider, tables: Sequence[DecisionList]
) -> list[tuple[Decision, Decision]]:
    """Try each table first, and see which decisions of the others undo what it has said."""
    pairs, start = [], sheet.moment
    for table in tables if tables[1:] else ():
        said = [(decision, decider.decide(decision)) for decision in table]
        standing: dict[str, list[tuple[Decision, Claim]]] = defaultdict(list)
        for decision, holds in said:
            if holds():
                standing[_topic(decision)].append((decision, holds))
        for other in (decision for rest in tables if rest is not table for decision in rest):
            moment = sheet.moment
            try:
                decider.decide(other)
            except InputError:  # it may be sound alone; if not, its own turn will show that
                pairs += [(own, other) for own, _ in standing[_topic(other)]]
                continue
            # A set may span concepts, and a decision about it may name any of them.
            mates = (row for x in sheet.sets_changed(moment) for row, _ in sheet.members(x))
            rows = (*sheet.rows_changed(moment), *mates)
            topics = {_topic(other), *(name_key(sheet.words[row].concept) for row in rows)}
            if undone := [own for x in topics for own, holds in standing[x] if not holds()]:
                pairs += [(own, other) for own in undone]
                sheet.go_back(moment)
        sheet.go_back(start)
    return pairs


def _topic(decision: Decision) -> str:
    return name_key(clean(decision.concept))


def _cited(decision: Decision) -> str:
    return f"{decision} ({', '.join(filter(None, (decision.author, decision.place)))})"
