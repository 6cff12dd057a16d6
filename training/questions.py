"""Rebuild the networks that rank the questions, and score them on other families.

They are fitted on what the shipped detector finds in the training lists, so rebuild them after it.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed, parallel_config

from lingpy_em import Decision, Project
from lingpy_em.data.word_names import name_of
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.detect.questions import SHIPPED, Forecast, Questions, SetQuestion, Shortlist
from lingpy_em.detect.regroupings import INPUTS, Regroupings
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.partitions import BCubed, word_scores
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from testbed.calibration import calibration_error, well_placed
from testbed.data import lexicon_of
from testbed.subsets import Judged, pick
from testbed.tools import MEAN, means, show
from training.lists import Source, sources
from training.network import fit_classifier

#: The scores are taken after one question for so many words. Examples are gathered for longer.
BUDGETS, WORDS_FOR_A_QUESTION = (20, 10), 7
#: The parts of each list: its most languages and concepts, and the examples that are drawn.
PARTS = (64, 200, 16_000), (6, 200, 4_000)
HEADER = (
    "F", *(f"1 in {x}" for x in BUDGETS), "calibration error",
    "in doubt", "badly placed", "in doubt after", "badly placed after", "doubt falls",
)  # fmt: skip


def decision_for(question: SetQuestion, is_cognate: bool, sheet: Worksheet) -> Decision:
    """This is for sets of whole words."""
    concept = question.concept
    one, other = ([name_of(sheet.words[row], concept) for row, _ in x] for x in question.groups)
    if is_cognate:
        return Decision("cognate", concept, [one[0], other[0]])
    return Decision("apart", concept, one[:1] if question.is_merger else one, to=other[0])


class Expert:
    """Answers by the experts' sets. The project is given the words without them."""

    def __init__(self, name: str, words: Judged) -> None:
        self.project = Project(lexicon_of(name, [(word, "") for word, _ in words]), jobs=1)
        self.sheet, self._concepts = self.project.open_sheet, [word.concept for word, _ in words]
        self.gold = self._numbered([gold for _, gold in words])

    def _numbered(self, sets: Sequence[object]) -> Indices:
        labels = [f"{concept}\t{x}" for concept, x in zip(self._concepts, sets, strict=True)]
        return np.unique(labels, return_inverse=True)[1]

    def says_yes(self, question: SetQuestion) -> bool:
        one, other = (self.gold[group[0][0]] for group in question.groups)
        return bool(one == other)

    def answers(self, questions: Questions) -> Iterator[tuple[SetQuestion, bool]]:
        while question := next(questions.ranked(), None):
            is_cognate = self.says_yes(question)
            self.project.apply(decision_for(question, is_cognate, self.sheet))
            questions.follow([question.concept])
            yield question, is_cognate

    def scores(self, questions: Questions) -> list[float]:
        """Give the figures of HEADER."""

        def state() -> tuple[float, float, float]:
            sets = self._numbered([own[0].set_id for own in self.sheet.memberships])
            f = BCubed.of(*np.mean(word_scores(sets, self.gold), 1)).f
            return f, questions.doubt / len(sets), 1 - well_placed(sets, self.gold).mean()

        states, answers = [state()], self.answers(questions)
        promised, outcomes, doubts = list[float](), list[bool](), [questions.doubt]
        for words in BUDGETS:
            for question, is_cognate in islice(answers, len(self.gold) // words - len(outcomes)):
                promised.append(question.probability)
                outcomes.append(is_cognate)
                doubts.append(questions.doubt)
            states.append(state())
        error, falls = calibration_error(promised, outcomes), np.mean(np.diff(doubts) < 0)
        return [*(x[0] for x in states), error, *states[0][1:], *states[-1][1:], float(falls)]


def plain_forecast(inputs: Floats) -> Floats:
    """Take the groups' mean probability as it is, and expect the whole stake."""
    return np.column_stack([inputs[:, INPUTS.index("between")], np.full(len(inputs), 10)])


def gains(found: Regroupings, gold: Indices) -> Doubles:
    """Give what each change adds to the sum of the words' B-cubed precision and recall."""
    counts = found.groups.astype(int) @ (gold[:, None] == np.unique(gold))
    totals, sizes = np.unique(gold, return_counts=True)[1], counts.sum(2)
    precision = (counts.sum(0) ** 2).sum(1) / sizes.sum(0) - ((counts**2).sum(2) / sizes).sum(0)
    by_merger = precision + 2 * (counts.prod(0) / totals).sum(1)
    return np.where(found.is_merger, by_merger, -by_merger)


class Examples(NamedTuple):
    inputs: Floats
    targets: Floats


def examples_of(source: Source) -> dict[str, Examples]:
    """Give those for each network, from all the shortlists on the way through a list."""
    rng, drawn = np.random.default_rng(0), {name: list[Examples]() for name in Forecast._fields}
    for languages, concepts, count in PARTS:
        words = pick(pick(source.words, "language", languages, rng), "concept", concepts, rng)
        expert = Expert(source.name, words)
        questions = Questions(expert.project.fitted, expert.sheet, plain_forecast)
        lists = list(questions.shortlists.values())
        answers = islice(expert.answers(questions), len(words) // WORDS_FOR_A_QUESTION)
        lists += [questions.shortlists[question.concept] for question, _ in answers]
        parts = [_outcomes(x, expert.gold) for x in lists if x]
        inputs, stakes, is_yes, changes, shares = map(np.concatenate, zip(*parts, strict=True))
        # Large groups are few, but most questions are about them.
        weights, targets = stakes**0.25, (is_yes, (1 + shares.clip(-1, 1)) / 2)
        for name, target, chances in zip(drawn, targets, (weights, weights * changes), strict=True):
            rows = rng.choice(len(inputs), count, p=chances / chances.sum())
            drawn[name].append(Examples(inputs[rows], target[rows].astype(np.float32)))
    return {name: Examples(*map(np.concatenate, zip(*x, strict=True))) for name, x in drawn.items()}


def _outcomes(shortlist: Shortlist, gold: Indices) -> tuple[np.ndarray, ...]:
    found, gold = shortlist.found, gold[[row for row, _ in shortlist.places]]
    is_yes, shares = np.equal(*gold[found.marked]), gains(found, gold) / found.stakes
    return found.inputs, found.stakes, is_yes, is_yes == found.is_merger, shares


def fit(lists: Sequence[Mapping[str, Examples]]) -> Forecast:
    networks = []
    for name in Forecast._fields:
        inputs, targets = map(np.concatenate, zip(*(x[name] for x in lists), strict=True))
        numbers = np.repeat(np.arange(len(lists)), [len(x[name].targets) for x in lists])
        networks.append(fit_classifier(inputs, targets, numbers, 1.0))
    return Forecast(*networks)


def save(forecast: Forecast) -> None:
    arrays: dict[str, np.ndarray] = {}
    for name, network in forecast._asdict().items():
        arrays |= network_arrays(name, network, INPUTS)
    save_arrays(SHIPPED, arrays)


def score(source: Source, forecast: Forecast) -> list[float]:
    expert = Expert(source.name, source.words)
    return expert.scores(Questions(expert.project.fitted, expert.sheet, forecast.outputs))


def main() -> None:
    lists = sources()
    # BLAS rounds differently with the number of its threads, and so the weights would differ.
    with parallel_config("loky", inner_max_num_threads=1):
        data = list(zip(lists, Parallel(-1)(map(delayed(examples_of), lists)), strict=True))
        left_out = [None, *dict.fromkeys(source.family for source in lists)]
        folds = ([x for source, x in data if source.family != out] for out in left_out)
        fitted = dict(zip(left_out, Parallel(-1)(map(delayed(fit), folds)), strict=True))
        save(fitted[None])
        print(f"Written to {SHIPPED}", flush=True)
        rows = Parallel(-1)(delayed(score)(source, fitted[source.family]) for source in lists)
    table = [[source.name, *row] for source, row in zip(lists, rows, strict=True)]
    title = "With these networks fitted on the other families"
    show(title, ["list", *HEADER], [*table, [MEAN, *means(rows)]], digits=4)


if __name__ == "__main__":
    main()
