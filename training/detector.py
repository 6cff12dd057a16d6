"""Rebuild the default detector's weights, and score it on families that it has not seen.

Every choice in the model is made by these scores, and by no others.
"""

from argparse import ArgumentParser
from statistics import fmean

from joblib import Parallel, delayed

from benchmarks.calibration import calibration_error
from benchmarks.tools import show
from lingpy_em.detect.default import DefaultModel, judge
from lingpy_em.detect.default.parameters import SHIPPED, Parameters
from training.fitting import WORKERS, fit_parameters, prepare
from training.lists import Sample, Source, sources
from training.variants import FULL, VARIANTS, Variant
from training.variations import unmarked, variations

THRESHOLDS = (0.35, 0.4, 0.45, 0.5, 0.55)
STEPS = ("EM", "pair judge", "graph judge")


def fitted(lists: list[Source], variant: Variant) -> Parameters:
    return fit_parameters([sample for source in lists for sample in variations(source)], variant)


def held_out(lists: list[Source], family: str, variant: Variant) -> dict[str, dict[str, float]]:
    """The scores of a family's lists, with everything fitted on the other families."""
    parameters = fitted([source for source in lists if source.family != family], variant)
    scores = {}
    for source in (source for source in lists if source.family == family):
        sample = Sample(source, source.words if variant.marks else unmarked(source.words), "whole")
        languages = prepare(sample, parameters.similarity, parameters.roles, variant)
        steps = judge(languages, variant.iterations, parameters, WORKERS)
        scores[source.name] = {
            **{
                step: sample.f(p, DefaultModel.threshold)
                for step, p in zip(STEPS, steps, strict=True)
            },
            "calibration error": calibration_error(steps[-1], sample.cognate),
            **{f"at {threshold}": sample.f(steps[-1], threshold) for threshold in THRESHOLDS},
        }
    return scores


def cross_validate(lists: list[Source], name: str) -> dict[str, float]:
    families = sorted({source.family for source in lists})
    # joblib gives each process one BLAS thread.
    folds = Parallel(-1)(delayed(held_out)(lists, family, VARIANTS[name]) for family in families)
    scores = dict(sorted(item for fold in folds for item in fold.items()))
    means = {key: fmean(row[key] for row in scores.values()) for key in scores[lists[0].name]}
    rows = [[source, *row.values()] for source, row in {**scores, "mean": means}.items()]
    show(f"B-cubed F, leaving one family out: {name}", ["list", *means], rows, digits=4)
    return means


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
    if args.variants is not None:
        means = {name: cross_validate(lists, name) for name in args.variants or VARIANTS}
        show(
            "Variants", ["variant", "F"], [[name, row[STEPS[-1]]] for name, row in means.items()], 4
        )
        return
    (parameters,) = Parallel(2)([delayed(fitted)(lists, VARIANTS[FULL])])
    parameters.save(SHIPPED)
    print(f"Written to {SHIPPED}")
    if not args.no_scores:
        cross_validate(lists, FULL)


if __name__ == "__main__":
    main()
