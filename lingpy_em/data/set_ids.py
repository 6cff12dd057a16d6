"""Ids that can be cited: how they pass from one analysis to the next."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import count
from typing import NamedTuple, TypeVar

from lingpy_em.data.analysis import SetId, id_order

Group = TypeVar("Group", bound=Hashable)

_MOST_RANGES = 5


def inherit(
    descents: Iterable[Iterable[tuple[SetId | None, Group]]],
    settled: Mapping[Group, SetId],
    last_id: int,
) -> dict[Group, SetId]:
    """Give each group of words an id. An earlier set passes its id to its largest heir.

    A group that is the largest heir of several sets takes the id of the one that gave it most.

    :param descents: Each has, for each word, its earlier set if it had one, and its group. A later
        descent only names the groups that are left. Ties and new numbers follow this order.
    :param settled: The ids of these groups are not open.
    """
    ids, taken, groups = dict(settled), set(settled.values()), []
    for shared in map(Counter, descents):
        groups += [group for _, group in shared]
        claims = [(set_id, group, n) for (set_id, group), n in shared.items() if set_id is not None]
        largest: dict[SetId, int] = {}
        for set_id, group, size in sorted(claims, key=lambda x: (-x[2], id_order(x[0]))):
            is_heir = size == largest.setdefault(set_id, size)
            if is_heir and group not in ids and set_id not in taken:
                ids[group] = set_id
                taken.add(set_id)
    unnamed = dict.fromkeys(group for group in groups if group not in ids)
    return ids | dict(zip(unnamed, count(last_id + 1), strict=False))


def kin(descent: Iterable[tuple[SetId | None, SetId]]) -> dict[SetId, SetId]:
    """Name the same one of them for all later sets that are connected by sharing earlier sets.

    :param descent: For each word, its earlier set if it had one, and its later set.
    """
    sources: dict[SetId, set[SetId | None]] = defaultdict(set)
    heirs: dict[SetId | None, set[SetId]] = defaultdict(set)
    for earlier, later in descent:
        sources[later] |= {earlier} - {None}
        heirs[earlier].add(later)
    found: dict[SetId, SetId] = {}
    for first in sources:
        waiting = [first]
        while waiting:
            if (later := waiting.pop()) not in found:
                found[later] = first
                waiting += (x for earlier in sources[later] for x in heirs.pop(earlier, ()))
    return found


class UsedIds(NamedTuple):
    """The numbers that any set of a list has had, as ranges with both ends."""

    ranges: tuple[tuple[int, int], ...] = ()

    def __contains__(self, set_id: object) -> bool:
        return isinstance(set_id, int) and any(a <= set_id <= b for a, b in self.ranges)

    def __str__(self) -> str:
        return ".".join(f"{first}-{last}" for first, last in self.ranges)

    @classmethod
    def parse(cls, text: str) -> "UsedIds":
        ends = (item.partition("-") for item in text.split(".") if item)
        return cls(tuple((int(first), int(last)) for first, _, last in ends))

    @property
    def last(self) -> int:
        return self.ranges[-1][1] if self.ranges else 0

    def including(self, ranges: Iterable[tuple[int, int]]) -> "UsedIds":
        """Each row of an output holds them, so of many gaps, the smallest count as used."""
        joined: list[tuple[int, int]] = []
        for first, last in sorted([*self.ranges, *ranges]):
            if joined and first <= joined[-1][1] + 1:
                first, last = joined[-1][0], max(joined.pop()[1], last)
            joined.append((first, last))
        gaps = sorted(range(1, len(joined)), key=lambda i: joined[i - 1][1] - joined[i][0])
        starts = sorted([0, *gaps[: _MOST_RANGES - 1]]) if joined else []
        stops = [*starts[1:], len(joined)]
        return UsedIds(
            tuple((joined[a][0], joined[b - 1][1]) for a, b in zip(starts, stops, strict=False))
        )
