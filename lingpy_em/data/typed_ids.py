"""Which set the linguist means by an id that they have typed.

Whoever types a number for a new set cannot see that another concept has it, or once had it. So an
id holds within its concept unless a link is asked for, and a retired one is replaced. In an output
across meanings, sets have nothing to do with concepts, and an id holds throughout the list.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lingpy_em.data.analysis import Analysis, LocalId, Membership, Place, SetId, id_order, label_of
from lingpy_em.data.set_ids import UsedIds, inherit
from lingpy_em.support.errors import InputError, some

#: The mark by which a word joins a set of another concept.
LINK = "link"
#: Across meanings, this label asks for a new set for the words that leave one set.
_NEW = "new"

#: Names a word's row in a message.
Locate = Callable[[int], str]


class Mark(NamedTuple):
    """What a word has under CHECKED."""

    checks: bool = False
    #: Whether it had such a mark when we wrote it; and whether this is that same mark.
    checked_before: bool = False
    is_old: bool = False
    links: bool = False


def settle_ids(
    written: Analysis,
    shown: Analysis,
    used: UsedIds,
    meant: Mapping[tuple[str, str], SetId],
    marks: Sequence[Mark],
    locate: Locate,
) -> tuple[Analysis, list[str]]:
    """Give the sets that are meant, with notes on the ids that were not taken as they stand.

    :param shown: In it, a `LocalId` that no set has asks for a new set.
    :param meant: It has every set that exists, by its concept or scope and by each of its labels.
    """
    words, before, had = shown.words, written.by_place(), defaultdict(set)
    for (concept, _), set_id in meant.items():
        had[set_id].add(concept)

    def resolved(row: int, m: Membership) -> Membership:
        label, set_id = label_of(m.set_id), m.set_id
        if shown.across_meanings and isinstance(set_id, LocalId):
            left = old.set_id if (old := before.get((row, m.span[0]))) else words[row].sort_key
            set_id = LocalId(f"{left if label == _NEW else ''}:{label}")
        set_id = meant.get((shown.scope(row), label), set_id)
        return m._replace(set_id=meant.get((words[row].concept, label), set_id))

    shown = shown.revised(resolved)
    concepts = _Concepts(shown, marks, locate)
    groups: dict[Place, Hashable] = {}
    settled: dict[Hashable, SetId] = {}
    findings: dict[str, list[str]] = defaultdict(list)
    for key, places in shown.places().items():
        apart, linked = concepts.claim(key, places, had.get(key, set()))
        for row, start in places:
            groups[row, start] = key, shown.scope(row) * (shown.scope(row) in apart)
        if key not in had and key in used:
            findings[_RETIRED].append(label_of(key))
        elif key in had or not isinstance(key, LocalId):
            settled[key, ""] = key
        findings[_TAKEN] += [f"{label_of(key)} under ‘{concept}’" for concept in apart]
        findings[_LINKED] += [f"{label_of(key)} under ‘{concept}’" for concept in linked]

    now, last_id = shown.by_place(), max(written.last_id, shown.last_id)
    order = sorted(groups, key=lambda p: (id_order(now[p].set_id), words[p[0]].segments, p[1]))
    descent = ((before[p].set_id if p in before else None, groups[p]) for p in order)
    ids = inherit([descent], settled, last_id)
    found = shown.revised(lambda row, m: m._replace(set_id=ids[groups[row, m.span[0]]]))
    notes = [f"{what}: {some(sorted(items))}" for what, items in findings.items() if items]
    return replace(found, retired=last_id), notes


_RETIRED = "Ids that another set once had were replaced, so that they can still be cited"
_TAKEN = (
    "Ids of another concept's set were replaced, and the words are not in that set "
    f"(to join it, also write {LINK} under CHECKED)"
)
_LINKED = "Words that you have put in a set of another concept"


class _Concepts:
    def __init__(self, shown: Analysis, marks: Sequence[Mark], locate: Locate) -> None:
        self._words, self._scope = shown.words, shown.scope
        self._marks, self._locate = marks, locate
        marked = [
            (word, mark) for word, mark in zip(shown.words, marks, strict=True) if mark.checks
        ]
        self._checked = {word.concept for word, _ in marked}
        self._checked_anew = {word.concept for word, mark in marked if not mark.is_old}

    def claim(
        self, key: SetId, places: Sequence[Place], earlier: Collection[str]
    ) -> tuple[set[str], set[str]]:
        """Of the concepts that newly share this id: those that stay apart, and those that join."""
        rows: dict[str, list[int]] = defaultdict(list)
        for row, _ in places:
            rows[self._scope(row)].append(row)
        linking = {name for name in rows if any(self._marks[row].links for row in rows[name])}

        def size(name: str) -> tuple:
            forms = sorted(self._words[row].segments for row in rows[name])
            return name not in linking, len(forms), forms

        owners = rows.keys() & earlier or {max(rows, key=size)}
        apart, linked = set(), set()
        for name in sorted(rows.keys() - owners):
            if linking & {name, *owners} or {name, *owners} <= self._checked_anew:
                linked.add(name)
            elif {name, *owners} <= self._checked:
                raise InputError(
                    f"{self._locate(rows[name][0])}: {label_of(key)} is a set of ‘{min(owners)}’; "
                    f"to join it, write {LINK} under CHECKED, or for a new set, write the id as new"
                )
            else:
                apart.add(name)
        return apart, linked
