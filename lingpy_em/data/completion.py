"""Putting the linguist's own sets together with those of an output of ours.

The two have one numbering: a set that has one of the linguist's ids is that set. A detection takes
over only ids that are numbers and hold throughout the list, since LingPy needs such ids. So a set
whose own id is text, or starts anew in each concept, may have a number of ours as a second name.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from lingpy_em.data.analysis import Analysis, Membership, Origin, SetId, id_order, label_of
from lingpy_em.data.word import overlap

#: It counts the words of each pair of sets. Ours stands first, and the linguist's second.
Votes = Counter[tuple[SetId, SetId]]


def votes_of(
    given: Analysis, ours: Analysis, counts: Callable[[int, Membership, Membership], bool]
) -> Votes:
    """:param counts: It gets the number of a word, our membership and the linguist's."""
    return Counter(
        (m.set_id, own.set_id)
        for row, m in ours
        for own in given.memberships[row]
        if overlap(own.span, m.span) and counts(row, m, own)
    )


def heirs(votes: Votes) -> dict[SetId, SetId]:
    """Pair each of our sets with one of the linguist's at most, by its id or else by its words."""

    def rank(pair: tuple[SetId, SetId]) -> tuple:
        ours, own = pair
        # CLDF makes the id hand-1 of the linguist's set 1 for ‘hand’.
        is_same = ours == own or (isinstance(ours, str) and ours.endswith(f"-{label_of(own)}"))
        return not is_same, -votes[pair], id_order(ours), id_order(own)

    pairs: dict[SetId, SetId] = {}
    taken = set()
    for ours, own in sorted(votes, key=rank):
        if ours not in pairs and own not in taken:
            pairs[ours] = own
            taken.add(own)
    return pairs


def second_names(given: Analysis, ours: Analysis) -> dict[SetId, SetId]:
    """Give the linguist's id for each of our sets that stands for one of theirs by another name."""
    own_ids = given.concepts().keys()
    if all(isinstance(set_id, int) for set_id in own_ids):
        return {}
    shared = own_ids & ours.concepts().keys()
    votes = votes_of(given, ours, lambda *_: True)
    return {
        set_id: own
        for set_id, own in heirs(votes).items()
        if isinstance(own, str) and shared.isdisjoint((set_id, own))
    }


def completed(given: Analysis, ours: Analysis) -> Analysis:
    """Give the linguist's own sets, with their corrections and our guesses for the other words.

    Where a detection has split a set of theirs, a guess follows most of the words of its part.
    """
    last_id = max(given.last_id, ours.last_id)
    if not (given and ours):
        return replace(given or ours, retired=last_id)
    ids = second_names(given, ours)
    fixed = {*ids, *given.concepts(), *ours.judged().concepts()}
    votes = votes_of(given, ours, lambda _, m, own: m.set_id not in fixed)
    for set_id, own in sorted(votes, key=lambda pair: (-votes[pair], id_order(pair[1]))):
        ids.setdefault(set_id, own)
    memberships = list(map(_of_word, given.memberships, renamed(ours, ids).memberships))
    return replace(ours, memberships=memberships, retired=last_id)


def _of_word(own: tuple[Membership, ...], ours: tuple[Membership, ...]) -> tuple[Membership, ...]:
    """A correction comes before the linguist's own set, and that comes before a guess."""
    by_span, kept = {m.span: m for m in own}, []
    for m in ours:
        if theirs := by_span.get(m.span):
            kept.append(_with_edits(theirs, m))
        elif m.origin != Origin.GUESS or not any(overlap(m.span, span) for span in by_span):
            kept.append(m)
    kept += [m for m in own if not any(overlap(m.span, other.span) for other in kept)]
    return tuple(sorted(kept, key=lambda m: m.span))


def _with_edits(own: Membership, ours: Membership) -> Membership:
    if ours.origin.is_linguists and ours.set_id != own.set_id:
        return ours._replace(loan=ours.loan or own.loan)
    if ours.origin != Origin.GUESS:
        own = own._replace(origin=ours.origin, loan=ours.loan or own.loan)
    if ours.given_alignment:
        own = own._replace(alignment=ours.alignment, alignment_origin=ours.alignment_origin)
    return own


def renamed(analysis: Analysis, ids: Mapping[SetId, SetId]) -> Analysis:
    """Give these sets their new ids, wherever the analysis names them."""
    if all(old == new for old, new in ids.items()):
        return analysis

    def rename(set_id: SetId) -> SetId:
        return ids.get(set_id, set_id)

    def revise(_: int, m: Membership) -> Membership:
        next_best = m.next_best and m.next_best._replace(set_id=rename(m.next_best.set_id))
        return m.with_ids(rename)._replace(next_best=next_best)

    mergers = {
        rename(set_id): other._replace(set_id=rename(other.set_id))
        for set_id, other in analysis.mergers.items()
    }
    return replace(analysis.revised(revise), mergers=mergers, retired=analysis.last_id)
