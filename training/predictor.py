"""Rebuild the default reflex predictor's weights, and score it on sets that it has not seen.

Every choice in the model is made by these scores, and by no others.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from lingpy_em.reflex.default.rankers import SHIPPED, Rankers, rank, shares
from lingpy_em.reflex.scoring import score_words
from lingpy_em.support.workers import Workers
from testbed.calibration import calibration_error
from testbed.sigtyp import published
from testbed.tools import MEAN, means, show
from training.episodes import episodes, same_family
from training.rankers import Example, examples_of, fit_rankers

PROPORTIONS = ("0.10", "0.30", "0.50")


def score(examples: Sequence[Example], rankers: Rankers) -> tuple[float, ...]:
    """One episode's ED after each pass; then its B-cubed F and calibration error."""
    rows, outcomes = [], []
    for episode, batch, answers, _ in examples:
        first = shares(rank(rankers.first, batch.inputs), batch.candidates)
        scores = []
        for found in batch.words(first), batch.rank(rankers).words:
            best = [words[0] for words in found]
            scores.append(score_words([(a, w.form) for a, w in zip(answers, best, strict=True)]))
        rows.append(np.array([scores[0].ed, scores[1].ed, scores[1].bcubed_f]) / episode.languages)
        outcomes += [(w.probability, w.form == a) for a, w in zip(answers, best, strict=True)]
    return *np.sum(rows, 0), calibration_error([p for p, _ in outcomes], [x for _, x in outcomes])


def cross_validate(examples: list[Example], workers: Workers) -> None:
    scored: dict[str, dict[str, list[Example]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        if example.episode.proportion:
            scored[example.episode.dataset][example.episode.proportion].append(example)

    def held_out(name: str) -> list[tuple[float, ...]]:
        rankers = fit_rankers([x for x in examples if not same_family(x.episode.dataset, name)])
        return [score(scored[name][proportion], rankers) for proportion in PROPORTIONS]

    folds = list(workers.map(held_out, list(scored), "Leaving each set out"))
    for proportion, scores in zip(PROPORTIONS, zip(*folds, strict=True), strict=True):
        rows, theirs = dict(zip(scored, scores, strict=True)), published("dev", proportion)
        rows[MEAN] = means(scores)
        show(
            f"Development sets at {proportion}, each with rankers that were fitted without it",
            ["dataset", "ED, first pass", "ED", "B-cubed F", "calibration error", "winner's ED"],
            ([name, *row, theirs[name]["Mockingbird-I1"][0]] for name, row in rows.items()),
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--no-scores", action="store_true", help="Only rebuild the weights.")
    parser.add_argument("--no-weights", action="store_true", help="Only print the scores.")
    args, workers = parser.parse_args(), Workers(progress=True)
    parts = workers.map(lambda episode: list(examples_of(episode)), list(episodes()), "Counting")
    examples = [example for part in parts for example in part]
    with threadpool_limits(1):  # or the weights would depend on the number of cores
        if not args.no_weights:
            fit_rankers(examples).save(SHIPPED)
            print(f"Wrote {SHIPPED}")
        if not args.no_scores:
            cross_validate(examples, workers)


if __name__ == "__main__":
    main()
