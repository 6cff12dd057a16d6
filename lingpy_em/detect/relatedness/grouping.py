"""From the tests to groups of languages. Only the tests that could join two groups are run.

Two groups are *connected* if a pair of their languages passes the test. They are *strangers* if the
list is long enough to have shown even a distant relation. Between the two, the list cannot tell.
Detection then gives them the benefit of the doubt, but a tree needs some evidence to join them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.groups import Groups
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.relatedness.connections import (
    FEWEST_CONCEPTS,
    LEVEL,
    Connections,
    rule_out_relation,
    weight_of_evidence,
)
from lingpy_em.detect.relatedness.senses import tested_corpus
from lingpy_em.detect.relatedness.strangers import Strangers
from lingpy_em.support.errors import some
from lingpy_em.support.workers import Workers

#: The linguist has connected two languages by so many sets, if that is this share of the concepts
#: that both have. A few judged look-alikes in a long list are no more than chance or loans.
FEWEST_SETS, SHARE_OF_SETS = 3, 0.05
#: A group that no pair connects is tried, as a whole, against so many of the largest.
_HOSTS = 8
#: If it has too few words for the test, this P is enough to put it in another's tree.
SOME_EVIDENCE = 0.05
_IN_TASK = 32
#: A note names so many pairs of groups.
_SHOWN = 8

#: Each a list of languages' numbers.
Parts = list[list[int]]


class Join(NamedTuple):
    """Two groups that no pair of languages connects are taken as one."""

    part: list[int]
    host: list[int]
    #: Whether they pass the test as wholes. Otherwise the first has too few words for it.
    is_sure: bool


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
                return [x for x in task if tests.pair(language, x).p <= tests.limit]

            linked = {x for own in workers.map(partners, tasks, "") for x in own} if tasks else ()
            group += [x for part in left if any(x in linked for x in part) for x in part]
            left = [part for part in left if not any(x in linked for x in part)]
        found.append(sorted(group))
    return found


def likely_relatives(tests: Connections, parts: Parts, with_family: Collection[int]) -> list[Join]:
    """Join each group to the likeliest larger one, if the two pass the test as wholes.

    Wholes also add up what all languages have in common, such as an l in ‘tongue’. So a low P is
    not enough: they must also match more like distant relatives than like strangers.

    :param with_family: The languages of a known family. Two of their groups are never joined.
    """

    def concepts(part: list[int]) -> int:
        return int(tests.has[part].any(0).sum())

    def may_join(one: list[int], other: list[int]) -> bool:
        are_known = all(any(x in with_family for x in part) for part in (one, other))
        return not are_known and weight_of_evidence(tests.between(one, other)) > 0

    parts = sorted(map(list, parts), key=lambda part: (concepts(part), len(part), part))
    long_lists = sum(concepts(part) >= FEWEST_CONCEPTS for part in parts)
    limit = LEVEL / max(long_lists * (long_lists - 1) // 2, 1)
    joins = []
    for n, part in enumerate(parts[:-1]):
        hosts = [x for x in range(len(parts) - 1, n, -1)[:_HOSTS] if may_join(part, parts[x])]
        p, host = min(((tests.test(part, parts[x]).p, x) for x in hosts), default=(1, n))
        is_long = concepts(part) >= FEWEST_CONCEPTS
        if p <= (limit if is_long else SOME_EVIDENCE):
            joins.append(Join(part, parts[host], is_long))
            parts[host], parts[n] = parts[host] + part, []
    return joins


def with_nearest_family(tests: Connections, families: Parts, links: Sequence[list[int]]) -> Parts:
    """Each other language joins the family of its nearest relative. The closest pair goes first.

    A neighbour of another family may be connected too, but matches less well.
    """
    family = {x: n for n, part in enumerate(families) for x in part}
    others = [x for x in range(len(tests.has)) if x not in family]
    pairs = {(min(a, b), max(a, b)) for a in others for b in range(len(tests.has)) if a != b}
    outcomes = {pair: tests.pair(*pair) for pair in sorted(pairs)}
    linked = set(map(tuple, links))
    shown = [pair for pair, x in outcomes.items() if x.p <= tests.limit or pair in linked]
    part = {x: [x] for x in range(len(tests.has))} | {
        x: own for own in map(list, families) for x in own
    }
    for a, b in sorted(shown, key=lambda x: (x not in linked, -outcomes[x].observed)):
        if part[a] is not part[b] and not (part[a][0] in family and part[b][0] in family):
            kept, added = sorted((part[a], part[b]), key=lambda own: own[0] not in family)
            kept += added
            part.update(dict.fromkeys(added, kept))
    return sorted({id(x): x for x in part.values()}.values())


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
        return tested_corpus(self._analysis.words, self._at_hand)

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
        concept_of, language_of = self._corpus.concept_of, self._corpus.language_of
        has_word = np.zeros((len(self._corpus.concepts), len(self._numbers)), np.float32)
        has_word[concept_of, language_of] = 1
        fewest = SHARE_OF_SETS * (has_word.T @ has_word)
        return np.argwhere(np.triu(shared >= np.maximum(fewest, FEWEST_SETS), 1)).tolist()

    def _named(self, parts: Parts) -> Groups:
        return Groups([self._corpus.languages[x] for x in part] for part in parts)

    @cached_property
    def _shown(self) -> Parts:
        """By descent or by contact."""
        parts = joined(len(self._numbers), [*self._known_families, *self._linked_by_linguist])
        if len(parts) < 2 or len(self._corpus.concepts) < FEWEST_CONCEPTS:
            return [sorted(self._numbers.values())]
        if len(parts := by_pairs(self._tests, parts, self._workers)) < 2:
            del self._tests  # they take much memory
        return parts

    @cached_property
    def _with_family(self) -> set[int]:
        return {language for family in self._known_families for language in family}

    def _are_strangers(self, one: list[int], other: list[int]) -> bool:
        if not (self._with_family.isdisjoint(one) or self._with_family.isdisjoint(other)):
            return True
        return rule_out_relation(self._tests.between(one, other))

    @cached_property
    def strangers(self) -> Strangers:
        """For detection. Families in contact are no strangers, since they share words."""
        parts = self._shown
        apart = np.zeros((len(parts), len(parts)), bool)
        for a, b in combinations(range(len(parts)), 2):
            apart[a, b] = apart[b, a] = self._are_strangers(parts[a], parts[b])
        group = {self._corpus.languages[x]: n for n, part in enumerate(parts) for x in part}
        return Strangers(group, apart)

    @cached_property
    def _before_guesses(self) -> Parts:
        if len(families := self._known_families) < 2:
            return self._shown
        if sum(map(len, families)) == len(self._numbers):
            return families
        return with_nearest_family(self._tests, families, self._linked_by_linguist)

    @cached_property
    def _joins(self) -> list[Join]:
        if len(parts := self._before_guesses) <= max(len(self._known_families), 1):
            return []
        return likely_relatives(self._tests, parts, self._with_family)

    @cached_property
    def of_descent(self) -> Groups:
        """For all else. Known families stay apart, since what connects them is contact."""
        links = [*self._before_guesses, *(x.part + x.host for x in self._joins)]
        return self._named(joined(len(self._numbers), filter(None, links)))

    @cached_property
    def _untold(self) -> list[tuple[list[str], list[str]]]:
        """These are the pairs of groups of descent that the list does not show to be strangers."""
        if self._known_families[1:] or len(self.of_descent) < 2:
            return []
        part, apart = self.strangers
        return [
            (one, other)
            for one, other in combinations(self.of_descent, 2)
            if not apart[np.ix_([part[x] for x in one], [part[x] for x in other])].all()
        ]

    def on_wholes(self) -> list[str]:
        """Tell what became of the groups that no pair of languages connects."""

        def joins(is_sure: bool) -> list[str]:
            pairs = (x[:2] for x in self._joins if x.is_sure == is_sure)
            return sorted(" with ".join(str(self._named([x])) for x in pair) for pair in pairs)

        groups = self.of_descent
        untold = [f"({Groups([one])}) with ({Groups([other])})" for one, other in self._untold]
        findings = {
            "Taken as one group, since they pass the test as wholes": joins(True),
            "Too few words for a sure test, and put with their likeliest relatives": joins(False),
            "The list is too short to tell whether these groups are related. They may share sets, "
            "but no tree (for one tree, add --one-family)": (
                [str(groups)] if untold and len(untold) == comb(len(groups), 2) else untold
            ),
        }
        return [
            f"{what}: {'; '.join(x[:_SHOWN])}" + f"; and {len(x) - _SHOWN} more" * (len(x) > _SHOWN)
            for what, x in findings.items()
            if x
        ]

    def notes(self) -> list[str]:
        """On the groups of descent, and on the languages whose group is only a guess."""
        groups, families, notes = self.of_descent, self._families, []
        if self._known_families[1:]:
            sizes = Counter(families[name] for name in self._numbers if name in families)
            names = some([f"{name} ({size})" for name, size in sorted(sizes.items())])
            notes.append(
                f"Families, which are kept apart (if they are one, add --one-family): {names}"
            )
        elif len(self._untold) < comb(len(groups), 2):
            notes.append(
                f"Groups with no shown connection (to join them, add --one-family): {groups}"
            )
        guessed = [
            f"{name} ({known[0]})"
            for group in self._named(self._before_guesses)
            for known in [[families[x] for x in group if x in families]]
            for name in group
            if known and name not in families
        ]
        if guessed:
            notes.append(
                f"Without a known family, and put with their nearest relative: {some(guessed)}"
            )
        return notes + self.on_wholes()

    def cautions(self) -> list[str]:
        """For a tree or a reconstruction from sets that the linguist has not judged."""
        if self._families or self._linked_by_linguist:
            return []
        if len(self._corpus.concepts) < FEWEST_CONCEPTS:
            return ["The languages are taken as related, since there are too few concepts to test"]
        return [
            "Loans count as descent here. If the list has several families, add a column FAMILY"
        ]
