"""Putting the linguist's own sets together with those of an output of ours."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count

from lingpy_em.data.analysis import Analysis, Membership, Origin, SetId, id_order, label_of
from lingpy_em.data.word import overlap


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
    taken = {label_of(set_id) for _, m in given for set_id in m.set_ids}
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


def without_overruled(given: Analysis, ours: Analysis) -> Analysis:
    """An edit of our sets also fixes the words around it. Where the linguist's own sets have those
    otherwise, their own sets hold, and the words are only our guesses there.
    """
    theirs = given.by_place()
    both = {
        p: (m.set_id, theirs[p].set_id) for p, m in ours.judged().by_place().items() if p in theirs
    }
    pairs: dict[SetId, SetId] = {}
    sizes, taken = Counter(both.values()), set()
    for mine, other in sorted(sizes, key=lambda x: (-sizes[x], *map(id_order, x))):
        if mine not in pairs and other not in taken:
            pairs[mine] = other
            taken.add(other)
    overruled = {place for place, (mine, other) in both.items() if pairs.get(mine) != other}
    return ours.revised(
        lambda row, m: m._replace(origin=Origin.GUESS) if (row, m.span[0]) in overruled else m
    )
