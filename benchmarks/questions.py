"""The experts' sets answer our questions about `suite`: how far does F rise?

`training.questions` gives the figures for the training lists, on families that were left out.
"""

import time
from collections.abc import Collection
from statistics import median

import numpy as np
from joblib import Parallel, delayed

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.questions import Questions
from testbed.data import wordlists
from testbed.subsets import Judged, judged
from testbed.tools import MEAN, means, show
from training.questions import BUDGETS, HEADER, Expert, decision_for, plain_forecast

_TIMED_ANSWERS = 100


class NotLearning(Questions):
    def leaning(self) -> float:
        return 0.0


class AtRandom(NotLearning):
    """Any question of the concepts' shortlists."""

    def follow(self, concepts: Collection[str]) -> None:
        super().follow(concepts)
        rng = np.random.default_rng(len(self._sheet.answers))
        for shortlist in filter(None, self.shortlists.values()):
            shortlist.prospects[1] = 0
            shortlist.prospects[2] = rng.random(len(shortlist.found.stakes))


#: Each way to choose the questions, with its forecast if that is not the shipped one.
WAYS = {
    "as shipped": (Questions, None),
    "without learning from the answers": (NotLearning, None),
    "without the networks too": (NotLearning, plain_forecast),
    "at random": (AtRandom, None),
}


def play(name: str, words: Judged) -> list[list[float]]:
    expert, rows = Expert(name, words), []
    for kind, forecast in WAYS.values():
        rows.append(expert.scores(kind(expert.project.fitted, expert.sheet, forecast)))
        expert.project.undo_last(len(expert.project.decisions))
    return rows


def speed(name: str, lexicon: Lexicon) -> list[float]:
    """Give the seconds to start; and the median and the most milliseconds for the next question."""
    sets = zip(lexicon.words, lexicon.judgements().labels(), strict=True)
    words = [(word, gold or f"unjudged {word.id}") for word, gold in sets if word.usable]
    expert, times = Expert(name, words), []
    start = time.perf_counter()
    questions = Questions(expert.project.fitted, expert.sheet)
    question, starting = next(questions.ranked()), time.perf_counter() - start
    for _ in range(_TIMED_ANSWERS):
        expert.project.apply(decision_for(question, expert.says_yes(question), expert.sheet))
        start = time.perf_counter()
        questions.follow([question.concept])
        question = next(questions.ranked())
        times.append(1000 * (time.perf_counter() - start))
    return [starting, median(times), max(times)]


def main() -> None:
    lists = {name: judged(lexicon) for name, lexicon in wordlists("suite").items()}
    found = Parallel(-1)(delayed(play)(*item) for item in lists.items())
    averages = [means(rows) for rows in zip(*found, strict=True)]
    table = [[name, *rows[0]] for name, rows in zip(lists, found, strict=True)]
    show("By list", ["list", *HEADER], [*table, [MEAN, *averages[0]]], digits=4)
    columns = slice(1 + len(BUDGETS))
    table = [[way, *row[columns]] for way, row in zip(WAYS, averages, strict=True)]
    show("By the choice of questions", ["questions", *HEADER[columns]], table, digits=4)
    table = [[name, *speed(name, x)] for name, x in wordlists("large").items()]
    show(
        "Speed", ["list", "to start (s)", "next question: median (ms)", "slowest"], table, digits=1
    )


if __name__ == "__main__":
    main()
