"""Which question about the cognate sets is the most useful to ask next.

docs/method/questions.md gives the method and the figures.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Origin, Place, SetId
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.detect.confidence import confidences, placement
from lingpy_em.detect.fitted import Fitted
from lingpy_em.detect.regroupings import (
    Regroupings,
    Standing,
    in_the_light_of_answers,
    regroupings,
    sums_over,
)
from lingpy_em.detect.relatedness.grouping import joined
from lingpy_em.numeric.arrays import Floats, Indices, starts_of


class SetQuestion(NamedTuple):
    concept: str
    is_merger: bool
    #: The most typical words first. In a split, the first group is the one that would leave.
    groups: tuple[list[Place], list[Place]]
    #: That the first words of the two groups are cognate.
    probability: float


class _Concept(NamedTuple):
    #: Of the words that can be asked about, in the order of the corpus.
    places: list[Place]
    pairs: Floats
    found: Regroupings
    doubt: float
    #: The other concepts that have words in its sets.
    linked: set[str]


class Questions:
    """The ranking follows from the fit and the sheet's present state, and from nothing else."""

    def __init__(self, fitted: Fitted, sheet: Worksheet) -> None:
        self._fitted, self._sheet, corpus = fitted, sheet, fitted.units.corpus
        self._numbers = {name: n for n, name in enumerate(corpus.concepts)}
        group, self._are_strangers = fitted.grouping.strangers
        self._group_of = np.array([group[name] for name in corpus.languages])[corpus.language_of]
        self._concepts: dict[str, _Concept] = {}
        self.follow(corpus.concepts)

    def follow(self, concepts: Collection[str]) -> None:
        """Take note that a decision or an undo has changed these concepts."""
        linked = (self._concepts[x].linked for x in concepts if x in self._concepts)
        answers = defaultdict[Place, list[tuple[Place, bool]]](list)
        for (one, other), is_cognate in self._sheet.answers.items():
            answers[one].append((other, is_cognate))
        for name in self._numbers.keys() & set(concepts).union(*linked):
            self._concepts.pop(name, None)
            if concept := self._read(self._numbers[name], answers):
                self._concepts[name] = concept

    @property
    def doubt(self) -> float:
        """The number of words that are expected to be still badly placed."""
        return sum(self._concepts[x].doubt for x in self._numbers if x in self._concepts)

    def ranked(self) -> Iterator[SetQuestion]:
        """Give the questions by their expected gain in B-cubed. Start anew after `follow`."""
        names = [name for name in self._numbers if name in self._concepts]
        if not names:
            return
        every = [self._concepts[name].found for name in names]
        is_merger = np.concatenate([x.is_merger for x in every])
        chances = np.concatenate([x.probabilities for x in every])
        values = np.where(is_merger, chances, 1 - chances) * np.concatenate(
            [x.gains for x in every]
        )
        starts = starts_of([len(x.gains) for x in every])
        for _ in range(len(values)):  # few are taken, so this is quicker than sorting
            values[best := values.argmax()] = -np.inf
            n = starts.searchsorted(best, "right") - 1
            groups = _groups(self._concepts[names[n]], best - starts[n])
            yield SetQuestion(names[n], bool(is_merger[best]), groups, float(chances[best]))

    def _read(self, number: int, answers: dict[Place, list[tuple[Place, bool]]]) -> _Concept | None:
        sheet, units, corpus = self._sheet, self._fitted.units, self._fitted.units.corpus
        members, places, ranks = corpus.members(number), list[Place](), list[int]()
        sets: dict[SetId, int] = {}
        for rank, i in enumerate(members.tolist()):
            row, span, _ = units.units[i]
            # The model has not seen a form that was mended after the fit.
            was_seen = sheet.words[row].segments == units.lexicon.words[row].segments
            if was_seen and (m := sheet.at((row, span[0]))) and m.origin != Origin.WITHHELD:
                places.append((row, span[0]))
                ranks.append(rank)
                sets.setdefault(m.set_id, len(sets))
        if len(places) < 2:
            return None
        own = self._fitted.fit.probabilities[-1][corpus.pair_slots(number)]
        standing, linked = self._standing(places, sets, _square(own, len(members), ranks), answers)
        pairs, labels, ties = in_the_light_of_answers(standing), standing.labels, standing.ties
        found, group = regroupings(standing, pairs), self._group_of[members[ranks]]
        are_strangers = self._are_strangers[np.ix_(group, group)]
        is_known = standing.apart | (ties[:, None] == ties)
        asked = ~(is_known[*found.marked] | (are_strangers[*found.marked] & found.is_merger))
        found = Regroupings(*(x[:, asked] if x.ndim > 1 else x[asked] for x in found))
        doubts = 1 - confidences(
            placement(pairs[np.tri(len(pairs), k=-1, dtype=bool).T], labels).inputs
        )
        is_open = ~is_known.all(1) & corpus.is_compared(number)
        return _Concept(places, pairs, found, float(doubts[is_open].sum()), linked)

    def _standing(
        self,
        places: list[Place],
        sets: dict[SetId, int],
        pairs: Floats,
        answers: dict[Place, list[tuple[Place, bool]]],
    ) -> tuple[Standing, set[str]]:
        """The sets' other words count too: those of other concepts, and those that are new."""
        sheet, size = self._sheet, len(places)
        every = {
            p: m for x in sets for p, m in sheet.members(x).items() if m.origin != Origin.WITHHELD
        }
        order = {place: n for n, place in enumerate(dict.fromkeys([*places, *every]))}
        labels = np.array([sets[every[place].set_id] for place in order])
        is_judged = np.array([every[place].origin.is_linguists for place in order])
        is_settled = is_judged & [place not in sheet.only_asked for place in order]

        alike = defaultdict[object, list[int]](list)
        for (row, start), n in order.items():
            # A word that is given twice has one name, so no decision can part the two.
            alike[labels[n], sheet.words[row][1:], start].append(n)
            if is_settled[n]:
                alike[labels[n]].append(n)
        links, denials = [x for x in alike.values() if x[1:]], []
        for place in order.keys() & answers.keys():
            for other, is_cognate in answers[place]:
                if other in order:
                    pair = [order[place], order[other]]
                    if is_cognate == (labels[pair[0]] == labels[pair[1]]):
                        (links if is_cognate else denials).append(pair)
        ties = np.arange(len(order))
        for tie in joined(len(order), links) if links else ():
            ties[tie] = tie[0]

        rows = np.array([row for row, _ in order])
        apart = np.zeros((len(order), len(order)), bool)
        if sheet.partial:
            denials += np.argwhere(rows[:, None] == rows).tolist()
        first, second = ties[np.array(denials, int).reshape(-1, 2).T]
        apart[first, second] = apart[second, first] = True
        settled = np.unique(ties[is_settled])
        apart[np.ix_(settled, settled)] = True
        np.fill_diagonal(apart, False)
        barred = np.eye(len(sets), dtype=bool)
        barred[*labels[np.array(apart.nonzero())]] = True
        must_stay = np.isin(ties[:size], [*settled, *ties[size:]])
        ties = ties[:size]
        standing = Standing(
            pairs,
            labels[:size],
            ties,
            is_judged[:size],
            must_stay,
            apart[np.ix_(ties, ties)],
            barred,
        )
        return standing, {sheet.words[row].concept for row in rows[size:]}


def _square(condensed: Floats, size: int, kept: list[int]) -> Floats:
    """A pair that was not compared is taken as unrelated, as it is in clustering."""
    pairs, above = np.eye(size, dtype=np.float32), np.tri(size, k=-1, dtype=bool).T
    pairs[above] = pairs.T[above] = np.nan_to_num(condensed)
    return pairs if len(kept) == size else pairs[np.ix_(kept, kept)]


def _groups(concept: _Concept, number: int) -> tuple[list[Place], list[Place]]:
    groups, marked = concept.found.groups[:, number], concept.found.marked[:, number]
    typicality = sums_over(groups, concept.pairs)
    typicality[[0, 1], marked] = np.inf
    orders: Indices = np.argsort(-typicality, kind="stable")
    one, other = (
        [concept.places[i] for i in x[has[x]]] for x, has in zip(orders, groups, strict=True)
    )
    return one, other
