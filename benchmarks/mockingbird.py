"""Our Mockingbird models beside the authors' published scores.

    python -m benchmarks.mockingbird [--all-sets] [SYSTEM ...]

Each dataset's result is kept in `testbed/.cache`, so an interrupted run goes on where it
stopped. Delete a system's folder there after a change to its code.
"""

from argparse import ArgumentParser
from collections.abc import Collection

from lingpy_em.reflex.neural.models import PRESETS, Inpainting, Neighbours
from testbed.sigtyp import MEASURES, kept_results, published
from testbed.tools import MEAN, means, show

SYSTEMS = {"I1": Inpainting(), **{preset: Neighbours(preset) for preset in PRESETS}}
#: A large, a middling and a small training set.
THREE_SETS = ("bodtkhobwa", "wangbai", "bremerberta")


def compare(system: str, partition: str, proportion: str, only: Collection[str] = ()) -> None:
    theirs = published(partition, proportion)
    results = kept_results(system, SYSTEMS[system], partition, proportion, only)
    rows = {
        name: (*figures, *theirs[name][f"Mockingbird-{system}"], seconds)
        for name, (figures, seconds) in results.items()
    }
    rows[MEAN] = means(rows.values())
    show(
        f"{system} on the {partition} sets at {proportion}",
        ["dataset", *MEASURES, *(f"their {measure}" for measure in MEASURES), "seconds"],
        ([name, *figures, round(seconds)] for name, (*figures, seconds) in rows.items()),
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help=f"Of {', '.join(SYSTEMS)}.")
    parser.add_argument("--all-sets", action="store_true", help="N1-B, N1-C and N2 on all ten.")
    args = parser.parse_args()
    for system in args.systems or SYSTEMS:
        on_all = args.all_sets or system in ("I1", "N1-A")
        compare(system, "surprise", "0.10", () if on_all else THREE_SETS)
        if system == "I1":
            compare(system, "surprise", "0.50")
            compare(system, "dev", "0.10")


if __name__ == "__main__":
    main()
