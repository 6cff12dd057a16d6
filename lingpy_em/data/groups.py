"""The groups of languages within which a cognate set can be taken for common descent."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lingpy_em.data.analysis import Analysis, LocalId, Membership, SetId
from lingpy_em.support.errors import some


class Groups:
    """The largest comes first, and the languages of each are in the order of the alphabet."""

    def __init__(self, groups: Iterable[Iterable[str]]) -> None:
        self._groups = sorted(filter(None, map(sorted, groups)), key=lambda x: (-len(x), x))
        #: By language, the number of its group.
        self.of = {name: number for number, names in enumerate(self._groups) for name in names}

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def only(self, languages: Iterable[str]) -> "Groups":
        kept = set(languages)
        return Groups(kept.intersection(names) for names in self)

    def __str__(self) -> str:
        shown = [some(names, 4) for names in self._groups[:8]]
        return " | ".join(shown + [f"and {len(self) - 8} more"] * (len(self) > 8))

    def parted(self, analysis: Analysis) -> Analysis:
        """With a set for each group, in place of each set that our guesses spread over several.

        What the linguist has put together stays so.
        """
        if len(self) < 2:
            return analysis
        group = [self.of.get(word.language, -1) for word in analysis.words]
        spread: dict[SetId, set[int]] = defaultdict(set)
        vouched: dict[SetId, set[int]] = defaultdict(set)
        for row, m in analysis:
            spread[m.set_id].add(group[row])
            if m.origin.is_linguists:
                vouched[m.set_id].add(group[row])

        def within_group(row: int, m: Membership) -> Membership:
            if len(spread[m.set_id]) == 1 or group[row] in vouched[m.set_id]:
                return m
            part = f"{m.set_id}.{group[row] + 1}"
            return m._replace(set_id=LocalId(part) if isinstance(m.set_id, LocalId) else part)

        return analysis.revised(within_group)
