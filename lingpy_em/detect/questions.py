"""Which question about the cognate sets is the most useful to ask next.

docs/method/questions.md gives the method and the figures.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Membership, Origin, Place
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.detect.confidence import confidences, log_odds, placement
from lingpy_em.detect.fitted import Fitted
from lingpy_em.detect.regroupings import (
    INPUTS,
    Regroupings,
    Standing,
    after_answers,
    regroupings,
    sums_over,
)
from lingpy_em.detect.relatedness.grouping import joined
from lingpy_em.numeric.arrays import Doubles, Floats, Indices, logistic, starts_of
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.regression import fit_logistic
from lingpy_em.numeric.shipped import load_arrays, network_from
from lingpy_em.support.memory import no_cycle_search

#: `python -m training.questions` fitted it to the experts' answers on the training lists.
SHIPPED = Path(__file__).with_name("questions.npz")
#: Questions go where the detector may be wrong, so its log odds hold for them only by this factor.
_TRUST = 0.7
#: How firmly that factor is held, and how firmly the linguist's leaning is held to 0.
_PENALTIES = np.array([1e4, 1.5])
#: Where even a change is expected to be a loss, the likelier change still comes first.
_LEAST_SHARE = 0.02
#: Confidences were fitted on sets that nobody has checked. An answer takes this share off the doubt
#: of its words' cognates. With it, the doubt matches the errors that remain in the training lists.
_RELIEF = 0.2

#: From rows of INPUTS, the two columns of `Forecast.outputs`.
Forecaster = Callable[[Floats], Floats]
#: Each answer under one of its words: the other word, and whether the two are cognate.
_Answers = Mapping[Place, list[tuple[Place, bool]]]


class SetQuestion(NamedTuple):
    concept: str
    is_merger: bool
    #: The most typical words first. In a split, the first group is the one that would leave.
    groups: tuple[list[Place], list[Place]]
    #: That the first words of the two groups are cognate.
    probability: float


class Forecast(NamedTuple):
    #: The log odds that the two marked words are cognate.
    answer: Network
    #: If the answer changes the sets, it wins a share s of the stake. This is logit((1 + s) / 2).
    share: Network

    def outputs(self, inputs: Floats) -> Floats:
        return np.hstack([self.answer(inputs), self.share(inputs)])


class Shortlist(NamedTuple):
    """All that is kept of one concept."""

    #: Of the words that can be asked about, in the order of the corpus.
    places: list[Place]
    pairs: Floats
    found: Regroupings
    #: For each regrouping: 1 for a merger or -1; the log odds of a yes; and the gain by a change.
    prospects: Doubles
    #: For each answer: the detector's log odds for the two words; and 1 for a yes or 0.
    answered: Doubles
    doubt: float


class Questions:
    """The ranking follows from the fit and the sheet's present state, and from nothing else."""

    def __init__(
        self, fitted: Fitted, sheet: Worksheet, forecast: Forecaster | None = None
    ) -> None:
        """:param forecast: In place of the shipped one."""
        self._fitted, self._sheet, corpus = fitted, sheet, fitted.units.corpus
        self._forecast = forecast or _shipped().outputs
        self._numbers = {name: n for n, name in enumerate(corpus.concepts)}
        group, self._are_strangers = fitted.grouping.strangers
        self._group_of = np.array([group[name] for name in corpus.languages])
        #: In the order of the corpus. None for a concept with fewer than two words to ask about.
        self.shortlists: dict[str, Shortlist | None] = dict.fromkeys(corpus.concepts)
        #: For each of them, the concepts that have words in its sets.
        self._linked: dict[str, set[str]] = {}
        self.follow(corpus.holding)

    @no_cycle_search()
    def follow(self, concepts: Collection[str]) -> None:
        """Take note that a decision or an undo has changed these concepts."""
        answers = defaultdict[Place, list[tuple[Place, bool]]](list)
        for (one, other), is_cognate in self._sheet.answers.items():
            answers[one].append((other, is_cognate))
        corpus, changed = self._fitted.units.corpus, set(concepts)
        names = {corpus.concepts[number] for number in corpus.numbers_of(changed)}
        names |= {name for name, others in self._linked.items() if not changed.isdisjoint(others)}
        for name in names:
            self.shortlists[name] = self._shortlist(name, answers)

    @property
    def doubt(self) -> float:
        """The number of words that are expected to be still badly placed."""
        return sum(x.doubt for x in self.shortlists.values() if x)

    def leaning(self) -> float:
        """Tell how much more readily than expected the linguist says yes, in log odds."""
        answered = [x.answered for x in self.shortlists.values() if x]
        odds, outcomes = np.concatenate([np.empty((2, 0)), *answered], axis=1)
        inputs = np.column_stack([odds, np.ones(len(odds))])
        return float(fit_logistic(inputs, outcomes, np.array([_TRUST, 0]), 8, _PENALTIES)[1])

    def ranked(self) -> Iterator[SetQuestion]:
        """Give the questions by their expected gain in B-cubed. Start anew after `follow`."""
        lists = [(name, x) for name, x in self.shortlists.items() if x]
        prospects = [x.prospects for _, x in lists]
        signs, odds, gains = np.concatenate([np.empty((3, 0)), *prospects], axis=1)
        odds += self.leaning()
        values, starts = logistic(signs * odds) * gains, starts_of([len(x.T) for x in prospects])
        for _ in range(len(values)):  # few are taken, so this is quicker than sorting
            values[best := values.argmax()] = -np.inf
            _, shortlist = lists[n := starts.searchsorted(best, "right") - 1]
            groups = _groups(shortlist, best - starts[n])
            name = self._sheet.words[groups[0][0][0]].concept
            yield SetQuestion(name, bool(signs[best] > 0), groups, float(logistic(odds[best])))

    def _shortlist(self, name: str, answers: _Answers) -> Shortlist | None:
        corpus, number = self._fitted.units.corpus, self._numbers[name]
        members = corpus.members(number)
        every, ranks = self._words(members)
        self._linked[name] = {self._sheet.words[row].concept for row, _ in every}
        if len(ranks) < 2:
            return None
        own = self._fitted.fit.probabilities[-1][corpus.pair_slots(number)]
        order = {place: n for n, place in enumerate(every)}
        said = [
            (*sorted((n, order[other])), is_cognate)
            for place, n in order.items()
            for other, is_cognate in answers.get(place, ())
            if other in order
        ]
        given = np.array(sorted(said), int).reshape(-1, 3)  # so that no sum goes by the rows' order
        languages = corpus.language_of[members[ranks]]
        standing = self._standing(every, given, _square(own, len(members), ranks), languages)

        pairs = after_answers(standing)
        found = regroupings(standing, pairs)
        odds, shares = self._forecast(found.inputs).T
        gains = found.stakes * np.maximum(2 * logistic(shares) - 1, _LEAST_SHARE)
        prospects = np.array([2 * found.is_merger - 1, odds, gains])
        one, other, outcomes = given[given[:, 1] < len(ranks)].T
        answered = np.array([log_odds(standing.pairs[one, other]), outcomes])
        doubt = 0.0
        if corpus.is_compared(number):
            doubt = _doubt(standing, pairs, one, other, corpus.is_of_dictionaries)
        return Shortlist(list(every)[: len(ranks)], pairs, found, prospects, answered, doubt)

    def _words(self, members: Indices) -> tuple[dict[Place, Membership], list[int]]:
        """Give all words of a concept's sets, and the ranks of those that can be asked about.

        These come first. The others are new, mended or of other concepts, but they bind the sets.
        """
        sheet, units = self._sheet, self._fitted.units
        usable, sets_by_name = {}, defaultdict(set)
        for rank, i in enumerate(members.tolist()):
            row, span, _ = units.units[i]
            word, m = sheet.words[row], sheet.at(place := (row, span[0]))
            if units.has_seen(row, sheet) and m and m.origin != Origin.WITHHELD:
                usable[rank] = place, m, (name := (word.language, word.spelling, span[0]))
                sets_by_name[name].add(m.set_id)
        # No decision can name only one of two words that are spelt alike.
        ranks = [rank for rank, (_, _, name) in usable.items() if len(sets_by_name[name]) == 1]
        if units.partial:  # the corpus orders equal morphemes of two synonyms by their rows
            morphemes = [units.corpus.words[i].sort_key for i in members.tolist()]
            first = {key: rank for rank, key in reversed(list(enumerate(morphemes)))}
            ranks.sort(key=lambda rank: (first[morphemes[rank]], usable[rank][2]))
        every = dict(usable[rank][:2] for rank in ranks)
        for set_id in dict.fromkeys(m.set_id for m in every.values()):
            every |= {p: m for p, m in sheet.members(set_id).items() if m.origin != Origin.WITHHELD}
        return every, ranks

    def _standing(
        self, every: dict[Place, Membership], given: Indices, pairs: Floats, languages: Indices
    ) -> Standing:
        """:param given: For each answer, its two words' positions in `every`, and 1 for a yes."""
        sheet, size = self._sheet, len(pairs)
        sets = {x: n for n, x in enumerate(dict.fromkeys(m.set_id for m in every.values()))}
        labels = np.array([sets[m.set_id] for m in every.values()])
        is_judged = np.array([m.origin.is_linguists for m in every.values()])
        is_settled = is_judged & [place not in sheet.only_asked for place in every]

        # A word that is given twice, or a morpheme that is reduplicated, is one tie.
        alike = defaultdict[object, list[int]](list)
        for n, ((row, _), m) in enumerate(every.items()):
            word = sheet.words[row]
            alike[m.set_id, word.language, word.concept, word.spelling].append(n)
            if is_settled[n]:
                alike[m.set_id].append(n)
        ties, is_yes = np.arange(len(every)), given[:, 2] == 1
        links = [x for x in alike.values() if x[1:]] + given[is_yes, :2].tolist()
        for tie in (x for x in joined(len(every), links) if x[1:]) if links else ():
            ties[tie] = tie[0]

        # The two morphemes of a word are apart, and so are the settled words of two sets.
        rows, apart = np.array([row for row, _ in every]), np.zeros((len(every),) * 2, bool)
        one, other = ties[np.vstack([given[~is_yes, :2], np.argwhere(rows[:, None] == rows)]).T]
        apart[one, other] = apart[other, one] = True
        apart[np.ix_(settled := np.unique(ties[is_settled]), settled)] = True
        np.fill_diagonal(apart, False)

        has_group = np.zeros((len(sets), len(self._are_strangers)), bool)
        has_group[labels[:size], self._group_of[languages]] = True
        barred = ~(has_group @ ~self._are_strangers @ has_group.T) | np.eye(len(sets), dtype=bool)
        barred[*labels[np.array(apart.nonzero())]] = True
        must_stay, ties = np.isin(ties[:size], [*settled, *ties[size:]]), ties[:size]
        of_words = languages, labels[:size], ties, is_judged[:size], must_stay
        return Standing(pairs, *of_words, apart[ties][:, ties], barred)


def _square(condensed: Floats, size: int, kept: list[int]) -> Floats:
    """A pair that was not compared is taken as unrelated, as it is in clustering."""
    pairs, above = np.eye(size, dtype=np.float32), np.tri(size, k=-1, dtype=bool).T
    pairs[above] = pairs.T[above] = np.nan_to_num(condensed)
    return pairs if kept == list(range(size)) else pairs[np.ix_(kept, kept)]


def _doubt(
    standing: Standing, pairs: Floats, one: Indices, other: Indices, of_dictionaries: bool
) -> float:
    """:param one: With `other`, the words of each answer."""
    is_known = standing.apart | (standing.ties[:, None] == standing.ties)
    placed = placement(pairs[np.tri(len(pairs), k=-1, dtype=bool).T], standing.labels)
    nearness = np.maximum(standing.pairs[one], standing.pairs[other])
    doubts = (1 - confidences(placed.inputs, of_dictionaries)) * (1 - _RELIEF * nearness).prod(0)
    return float(doubts[~(is_known.all(1) | standing.must_stay)].sum())


def _groups(shortlist: Shortlist, number: int) -> tuple[list[Place], list[Place]]:
    groups = shortlist.found.groups[:, number]
    orders = np.argsort(-sums_over(groups, shortlist.pairs), kind="stable")
    one, other = ([shortlist.places[i] for i in x[groups[n, x]]] for n, x in enumerate(orders))
    return one, other


@cache
def _shipped() -> Forecast:
    arrays = load_arrays(SHIPPED)
    return Forecast(*(network_from(name, arrays, INPUTS) for name in Forecast._fields))
