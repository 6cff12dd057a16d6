"""What changed from one analysis of a list to a later one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.data.analysis import Analysis, LocalId, Member, Place, SetId, id_order
from lingpy_em.data.word import Word
from lingpy_em.support.errors import counted

MERGE, SPLIT, MOVE, ADDED, RENUMBERED = "merge", "split", "move", "added", "renumbered"
_NOUNS = {
    MERGE: "merge",
    SPLIT: "split",
    MOVE: "moved word",
    ADDED: "new word",
    RENUMBERED: "new id",
}


class Change(NamedTuple):
    """Some words that were in one cognate set, and are now in another.

    Attributes
    ----------
    kind : str
        "merge", "split", "move", "added" or "renumbered".
    earlier : int, str or None
        The id of the earlier set. It is None for a word that had no set.
    later : int or str
        The id of the present set.
    members : list of Member
        The words, or morphemes.
    by_linguist : bool
        Whether you made the change, and not the model.
    """

    kind: str
    earlier: SetId | None
    later: SetId
    members: list[Member]
    by_linguist: bool


def compare(earlier: Analysis, later: Analysis, judged: Analysis | None = None) -> list[Change]:
    """By concept. All have the same words.

    A set lives on in its heir: the set that has its id, or else most of its words. Two sets with
    one heir have merged. Words that left for a set that is nobody's heir have split off, and others
    have moved.

    :param judged: What the linguist had said before the later analysis was made.
    """
    before, now = earlier.by_place(), later.by_place()
    flows: dict[tuple[SetId | None, SetId], list[Place]] = defaultdict(list)
    for place, m in now.items():
        flows[before[place].set_id if place in before else None, m.set_id].append(place)
    known = [(old, new) for old, new in flows if old is not None]
    known.sort(key=lambda f: (f[0] != f[1], -len(flows[f]), id_order(f[0]), id_order(f[1])))
    heirs: dict[SetId, SetId] = {}
    for old, new in known:
        heirs.setdefault(old, new)

    kinds: dict[tuple[SetId | None, SetId], str] = {f: ADDED for f in flows if f[0] is None}
    continued: set[SetId] = set()
    for old, new in sorted(known, key=lambda flow: heirs[flow[0]] != flow[1]):
        if heirs[old] != new:
            kinds[old, new] = MOVE if new in continued else SPLIT
        elif new in continued:
            kinds[old, new] = MERGE
        elif old != new and not isinstance(new, LocalId):  # which is only spelt otherwise
            kinds[old, new] = RENUMBERED
        continued.add(new)

    changes, theirs = [], judged.by_place() if judged else {}
    for flow, kind in kinds.items():
        places = sorted(flows[flow], key=lambda place: _name(later.words[place[0]]))
        for group in [[place] for place in places] if kind in (MOVE, ADDED) else [places]:
            members = [Member(later.words[place[0]], now[place]) for place in group]
            by_linguist = any(p in theirs and theirs[p].set_id == flow[1] for p in group)
            changes.append(Change(kind, *flow, members, by_linguist))
    return sorted(changes, key=_order)


def _order(change: Change) -> tuple:
    word = change.members[0].word
    return word.concept, list(_NOUNS).index(change.kind), id_order(change.later), _name(word)


def _name(word: Word) -> tuple:
    return word.language, word.segments


def summarise(changes: Sequence[Change]) -> str:
    counts = Counter(change.kind for change in changes)
    if not counts:
        return "no set has changed"
    listed = ", ".join(counted(counts[kind], noun) for kind, noun in _NOUNS.items() if counts[kind])
    regrouped = [change for change in changes if change.kind in (MERGE, SPLIT, MOVE)]
    yours = sum(change.by_linguist for change in regrouped)
    return (
        listed
        + f" (regrouped by you: {yours:,}; by the model: {len(regrouped) - yours:,})"
        * bool(regrouped)
    )
