"""From the tests to groups of languages. Only the tests that could join two groups are run.

Only pairs of languages join groups. Tests of whole groups would also add up what all languages of
the world have in common, such as an l in ‘tongue’.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.groups import Groups
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.relatedness.connections import FEWEST_CONCEPTS, Connections
from lingpy_em.support.workers import Workers

#: The linguist has connected two languages by so many sets, if that is this share of either's.
FEWEST_SETS, SHARE_OF_SETS = 3, 0.05
#: A group with too few words is tried against so many of the largest.
_HOSTS = 8
_IN_TASK = 32

#: Each a list of languages' numbers.
Parts = list[list[int]]


def joined(size: int, links: Iterable[Iterable[int]]) -> Parts:
    """The connected parts, in the order of their first members."""
    part = {n: [n] for n in range(size)}
    for first, *others in map(list, links):
        for other in others:
            if (small := part[other]) is not (large := part[first]):
                small, large = sorted((small, large), key=len)
                large += small
                part.update(dict.fromkeys(small, large))
    return sorted(map(sorted, {id(x): x for x in part.values()}.values()))


def by_pairs(tests: Connections, parts: Parts, workers: Workers) -> Parts:
    """Each group grows by all parts that any of its languages is connected with."""
    found, left = [], list(parts)
    while left:
        group = list(left.pop(0))
        for language in group:  # which grows meanwhile
            others = [x for part in left for x in part]
            tasks = [others[i : i + _IN_TASK] for i in range(0, len(others), _IN_TASK)]

            def partners(task: list[int], language: int = language) -> list[int]:
                return [x for x in task if tests.connects([language], [x])]

            linked = {x for own in workers.map(partners, tasks, "") for x in own} if tasks else ()
            group += [x for part in left if any(x in linked for x in part) for x in part]
            left = [part for part in left if not any(x in linked for x in part)]
        found.append(sorted(group))
    return found


def with_short_lists_placed(tests: Connections, parts: Parts) -> Parts:
    """A group that has too few concepts in common with some others joins the likeliest of those."""
    parts = sorted(map(list, parts), key=lambda x: (tests.has[x].any(0).sum(), len(x), x))
    has = np.array([tests.has[part].any(0) for part in parts])
    for n, part in enumerate(parts):
        untested = n + 1 + np.flatnonzero(has[n + 1 :, has[n]].sum(1) < FEWEST_CONCEPTS)
        if hosts := untested[::-1][:_HOSTS].tolist():
            host = min(hosts, key=lambda x: tests.test(part, parts[x]).p)
            parts[host], parts[n] = parts[host] + part, []
            has[host] |= has[n]
    return [part for part in parts if part]


class Grouping:
    """The groups that the defaults use. What the linguist has said counts, besides the tests."""

    def __init__(
        self,
        analysis: Analysis,
        families: Mapping[str, str],
        workers: Workers,
        corpus: Corpus | None = None,
    ) -> None:
        """:param corpus: That of the analysis's whole words, if it is at hand."""
        self._analysis, self._families = analysis, families
        self._workers, self._at_hand = workers.local().silent(), corpus

    @cached_property
    def _corpus(self) -> Corpus:
        return self._at_hand or Corpus(self._analysis.words)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: n for n, name in enumerate(self._corpus.languages)}

    @cached_property
    def _tests(self) -> Connections:
        return Connections(self._analysis, self._workers, self._corpus)

    @cached_property
    def _known_families(self) -> Parts:
        members = defaultdict(list)
        for name, number in self._numbers.items():
            if name in self._families:
                members[self._families[name]].append(number)
        return sorted(members.values())

    @cached_property
    def _linked_by_linguist(self) -> list[list[int]]:
        sets = list(self._analysis.judged().reflexes().values())
        has = np.zeros((len(sets), len(self._numbers)), np.float32)
        for row, members in zip(has, sets, strict=True):
            row[[self._numbers[member.word.language] for member in members]] = 1
        shared = has.T @ has  # whole numbers, so exact
        fewest = SHARE_OF_SETS * np.minimum.outer(shared.diagonal(), shared.diagonal())
        return np.argwhere(np.triu(shared >= np.maximum(fewest, FEWEST_SETS), 1)).tolist()

    def _tested(self, parts: Parts) -> Parts:
        if len(parts) < 2 or len(self._corpus.concepts) < FEWEST_CONCEPTS:
            return [[x for part in parts for x in part]]
        return by_pairs(self._tests, parts, self._workers)

    def _named(self, parts: Parts) -> Groups:
        return Groups([self._corpus.languages[x] for x in part] for part in parts)

    @cached_property
    def connected(self) -> Groups:
        """By descent or by contact."""
        links = [*self._known_families, *self._linked_by_linguist]
        parts = self._tested(joined(len(self._numbers), links))
        parts = with_short_lists_placed(self._tests, parts) if parts[1:] else parts
        self.__dict__.pop("_tests", None)  # they take much memory, and are rarely needed again
        return self._named(parts)

    def notes(self) -> list[str]:
        """On the groups of descent, if there are several."""
        if len(groups := self.of_descent) < 2:
            return []
        what = "Families" if self._known_families[1:] else "Groups with no shown connection"
        return [f"{what}, which are kept apart (to join them, add --one-family): {groups}"]

    @cached_property
    def of_descent(self) -> Groups:
        """Known families stay apart, since what connects them is contact."""
        if len(families := self._known_families) < 2:
            return self.connected
        found, known = [list(x) for x in families], {x for part in families for x in part}
        for part in self._without_family(known):
            for family in self._closest(part, families):
                found[family] += part
                break
            else:
                found.append(part)
        return self._named(found)

    def _without_family(self, known: set[int]) -> Parts:
        links = [x for x in self._linked_by_linguist if known.isdisjoint(x)]
        parts = [x for x in joined(len(self._numbers), links) if known.isdisjoint(x)]
        return list(filter(None, self._tested(parts)))

    def _closest(self, part: list[int], families: Parts) -> Iterator[int]:
        """The families that it is connected with, or has too few words to tell; the best first."""
        tests = self._tests
        outcomes = [
            min((tests.test([a], [b]) for a in part for b in family), key=lambda x: x.p)
            for family in families
        ]
        is_short = tests.has[part].any(0).sum() < FEWEST_CONCEPTS
        for n in sorted(range(len(families)), key=lambda n: (outcomes[n].p, -outcomes[n].observed)):
            links = ({*link} for link in self._linked_by_linguist)
            is_linked = any(x & {*part} and x & {*families[n]} for x in links)
            if is_short or is_linked or outcomes[n].p <= tests.limit:
                yield n
