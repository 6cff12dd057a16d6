"""Rebuild the default detector's weights, and score it on families that it has not seen.

Every choice in the model is made by these scores, and by no others.
"""

from argparse import ArgumentParser
from functools import lru_cache, partial

import numpy as np
from joblib import Parallel, delayed, parallel_config

from lingpy_em.detect.default.model import DefaultDetector, pair_probabilities
from lingpy_em.detect.default.shipped import SHIPPED, Shipped
from testbed.calibration import calibration_error
from testbed.tools import show
from training.fitting import WORKERS, fit_and_align, fit_networks, fit_shipped, prepare
from training.lists import Sample, Source, sources
from training.variants import FULL, VARIANTS, Variant
from training.variations import unmarked, variations

THRESHOLDS = (0.35, 0.4, 0.45, 0.5, 0.55)
STEPS = ("EM", "pair network", "graph network")


Scores = dict[str, float]


def samples_of(lists: list[Source]) -> list[Sample]:
    return [sample for source in lists for sample in variations(source)]


def score(source: Source, parameters: Shipped, variant: Variant) -> Scores:
    sample = Sample(source, source.words if variant.marks else unmarked(source.words), "whole")
    family = prepare(sample, parameters.similarity, parameters.roles, variant)
    steps = pair_probabilities(family, variant.iterations, parameters, WORKERS)
    scores = {
        step: sample.f(p, DefaultDetector.threshold) for step, p in zip(STEPS, steps, strict=True)
    }
    scores["calibration error"] = calibration_error(steps[-1], sample.cognate)
    return scores | {f"at {threshold}": sample.f(steps[-1], threshold) for threshold in THRESHOLDS}


def held_out(lists: list[Source], family: str, names: list[str]) -> dict[tuple[str, str], Scores]:
    """Each variant's scores on a family's lists, with everything fitted on the other families."""
    samples = samples_of([source for source in lists if source.family != family])
    align = lru_cache(maxsize=1)(partial(fit_and_align, samples))
    scores = {}
    for name in names:
        variant = VARIANTS[name]
        shared = variant._replace(marks=True, hidden_from_pairs=(), hidden_from_graph=())
        parameters = fit_networks(align(shared), variant)
        for source in lists:
            if source.family == family:
                scores[name, source.name] = score(source, parameters, variant)
    return scores


def cross_validate(lists: list[Source], names: list[str]) -> None:
    families = sorted({source.family for source in lists})
    folds = Parallel(-1)(delayed(held_out)(lists, family, names) for family in families)
    scores = {key: row for fold in folds for key, row in fold.items()}
    columns, means = list(next(iter(scores.values()))), []
    for name in names:
        rows = [list(scores[name, source.name].values()) for source in lists]
        means.append([name, *np.mean(rows, axis=0)])
        if name == FULL:
            named = [[source.name, *row] for source, row in zip(lists, rows, strict=True)]
            show("B-cubed F, leaving one family out", ["list", *columns], named, digits=4)
    show("Means", ["variant", *columns], means, digits=4)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--no-scores", action="store_true", help="Only rebuild the weights.")
    parser.add_argument(
        "--variants",
        nargs="*",
        choices=list(VARIANTS),
        help="Only score these variants of the model; all, if none is named.",
    )
    args, lists = parser.parse_args(), sources()
    # BLAS rounds differently with the number of its threads, and so the weights would differ.
    with parallel_config("loky", inner_max_num_threads=1):
        if args.variants is None:
            (fitted,) = Parallel(2)([delayed(fit_shipped)(samples_of(lists), VARIANTS[FULL])])
            fitted.save(SHIPPED)
            print(f"Written to {SHIPPED}")
        if not args.no_scores:
            cross_validate(
                lists, [FULL] if args.variants is None else args.variants or list(VARIANTS)
            )


if __name__ == "__main__":
    main()
