"""Ids that can be cited: how they pass from one analysis to the next."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

from lingpy_em.analysis import Analysis, Membership, SetId, id_order, label_of
from lingpy_em.word import overlap

Group = TypeVar("Group", bound=Hashable)


def inherit(
    descent: Iterable[tuple[SetId | None, Group]],
    settled: Mapping[Group, SetId],
    last_id: int,
) -> dict[Group, SetId]:
    """An id for each group of words. An earlier set passes its id to its largest heir.

    A group that is the largest heir of several sets takes the id of the one that gave it most.

    :param descent: For each word, its earlier set if it had one, and its group. Ties and new
        numbers follow this order.
    :param settled: The groups whose ids are not open.
    """
    shared = Counter(descent)
    largest: dict[SetId, int] = defaultdict(int)
    claims = [(set_id, group, n) for (set_id, group), n in shared.items() if set_id is not None]
    for set_id, _, size in claims:
        largest[set_id] = max(largest[set_id], size)
    ids, taken = dict(settled), set(settled.values())
    for set_id, group, size in sorted(claims, key=lambda claim: (-claim[2], id_order(claim[0]))):
        if size == largest[set_id] and group not in ids and set_id not in taken:
            ids[group] = set_id
            taken.add(set_id)
    free = count(last_id + 1)
    for _, group in shared:
        if group not in ids:
            ids[group] = next(free)
    return ids


def completed(given: Analysis, ours: Analysis) -> Analysis:
    """The linguist's own sets, with the other words placed as an output of ours has them.

    Such a word follows most of the words that it shares a set with there.
    """
    if not (given and ours):
        return replace(given or ours, retired=max(given.last_id, ours.last_id))
    votes: dict[SetId, Counter[SetId]] = defaultdict(Counter)
    rest: list[list[Membership]] = [[] for _ in given.words]
    for row, m in ours:
        theirs = [other.set_id for other in given.memberships[row] if overlap(other.span, m.span)]
        votes[m.set_id].update(theirs)
        if not theirs:
            rest[row].append(m)
    last_id = max(given.last_id, ours.last_id)
    taken = {label_of(m.set_id) for _, m in given}
    ids, free = {}, count(last_id + 1)
    for key in sorted({m.set_id for found in rest for m in found}, key=id_order):
        if votes[key]:
            ids[key] = _winner(votes[key])
        else:
            ids[key] = next(free) if label_of(key) in taken else key
    memberships = [
        tuple(
            sorted(
                [*(_with_edits(m, mine) for m in theirs), *(_in(ids, m) for m in others)],
                key=lambda m: m.span,
            )
        )
        for theirs, mine, others in zip(given.memberships, ours.memberships, rest, strict=True)
    ]
    return replace(ours, memberships=memberships, retired=last_id)


def _winner(votes: Counter[SetId]) -> SetId:
    return min(votes, key=lambda set_id: (-votes[set_id], id_order(set_id)))


def _in(ids: Mapping[SetId, SetId], membership: Membership) -> Membership:
    return membership._replace(set_id=ids[membership.set_id])


def _with_edits(given: Membership, ours: Collection[Membership]) -> Membership:
    """What the linguist did to our copy of their judgement lasts too."""
    for copy in ours:
        if copy.span == given.span and copy.origin.is_linguists:
            given = given._replace(origin=copy.origin)
        if copy.span == given.span and copy.given_alignment:
            given = given._replace(alignment=copy.alignment, alignment_origin=copy.alignment_origin)
    return given
