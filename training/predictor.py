"""Rebuild the default reflex predictor's weights, and score it on sets that it has not seen.

Every choice in the model is made by these scores, and by no others.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

from threadpoolctl import threadpool_limits

from lingpy_em.reflex.default.adaptation import adapted, exercises
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.rankers import SHIPPED, Rankers
from lingpy_em.reflex.scoring import score_words
from lingpy_em.support.workers import Workers
from testbed.calibration import calibration_error
from testbed.sigtyp import published
from testbed.tools import MEAN, means, show
from training.episodes import episodes, same_family
from training.rankers import Example, examples_of, fit_rankers

PROPORTIONS = ("0.10", "0.30", "0.50")
#: The development sets are left out in this many parts.
FOLDS = 2


def score(examples: Sequence[Example], rankers: Rankers) -> tuple[float, ...]:
    """One episode's ED, B-cubed F and calibration error."""
    rows, outcomes = [], []
    for _, batch, answers, _ in examples:
        best = [words[0] for words in batch.rank(rankers).words]
        scores = score_words([(a, w.form) for a, w in zip(answers, best, strict=True)])
        rows.append((scores.ed, scores.bcubed_f))
        outcomes += [(w.probability, w.form == a) for a, w in zip(answers, best, strict=True)]
    return *means(rows), calibration_error([p for p, _ in outcomes], [x for _, x in outcomes])


def cross_validate(examples: list[Example], workers: Workers) -> None:
    scored: dict[str, dict[str, list[Example]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        if example.episode.proportion:
            scored[example.episode.proportion][example.episode.dataset].append(example)
    names = list(scored[PROPORTIONS[0]])

    def without(fold: int) -> Rankers:
        left_out = names[fold::FOLDS]
        return fit_rankers(
            [x for x in examples if not any(same_family(x.episode.dataset, y) for y in left_out)]
        )

    fitted = list(workers.map(without, range(FOLDS), "Leaving sets out"))
    for proportion in PROPORTIONS:
        rows, theirs = {}, published("dev", proportion)
        for name, rankers in zip(names, cycle(fitted)):
            own = scored[proportion][name]
            sets, languages = own[0].episode.sets, own[0].episode.languages
            practice = exercises(sets, Dataset(sets, languages), workers.silent())
            rows[name] = score(own, rankers)[0], *score(own, adapted(rankers, practice))
        rows[MEAN] = means(rows.values())
        show(
            f"Development sets at {proportion}, each with rankers that were fitted without it",
            ["dataset", "ED, not adapted", "ED", "B-cubed F", "calibration error", "winner's ED"],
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
