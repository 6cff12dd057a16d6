"""Our two Mockingbird models beside the authors' published scores.

    python -m benchmarks.mockingbird [--all-neighbours]

Each dataset's result is kept in `benchmarks/.cache`, so an interrupted run goes on where it
stopped. Delete a model's folder there after a change to its code.
"""

from argparse import ArgumentParser
from collections.abc import Collection

from lingpy_em.reflex.model import ReflexModel
from lingpy_em.reflex.neural.models import Inpainting, Neighbours
from testbed.sigtyp import MEASURES, kept_results, published
from testbed.tools import MEAN, means, show

#: A large, a middling and a small training set.
FOR_NEIGHBOURS = ("bodtkhobwa", "wangbai", "bremerberta")


def compare(
    model: ReflexModel, system: str, partition: str, proportion: str, only: Collection[str] = ()
) -> None:
    theirs = published(partition, proportion)
    rows = {
        name: (*figures, *theirs[name][system], seconds)
        for name, (figures, seconds) in kept_results(model, partition, proportion, only).items()
    }
    rows[MEAN] = means(rows.values())
    show(
        f"{model.name} on the {partition} sets at {proportion}, and then {system}",
        ["dataset", *MEASURES, *(f"their {measure}" for measure in MEASURES), "seconds"],
        ([name, *figures, round(seconds)] for name, (*figures, seconds) in rows.items()),
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--all-neighbours", action="store_true", help="On all ten surprise sets.")
    only = () if parser.parse_args().all_neighbours else FOR_NEIGHBOURS
    for partition, proportion in ("surprise", "0.10"), ("surprise", "0.50"), ("dev", "0.10"):
        compare(Inpainting(), "Mockingbird-I1", partition, proportion)
    compare(Neighbours(), "Mockingbird-N1-A", "surprise", "0.10", only)


if __name__ == "__main__":
    main()
