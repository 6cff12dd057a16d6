"""Our aligner beside LingPy's SCA, on experts' alignments that ours was not fitted to.

python -m benchmarks.alignments
"""

import time
from collections.abc import Callable, Sequence

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.sets import align_forms
from lingpy_em.phonetics.form import Form
from lingpy_em.support.on_demand import import_lingpy
from lingpy_em.support.quiet import no_log_or_bars
from testbed.alignments import Alignment, column_score, expert_alignments, forms_of
from testbed.tools import MEAN, means, show


def ours(sets: Sequence[list[Form]]) -> list[Alignment]:
    return list(align_forms(list(map(CognateForms, sets))))


def sca(sets: Sequence[list[Form]]) -> list[Alignment]:
    """Progressive, with LingPy's default settings."""
    alignments = [import_lingpy().Multiple(list(map(list, forms))) for forms in sets]
    with no_log_or_bars():
        for alignment in alignments:
            alignment.prog_align()
    return [alignment.alm_matrix for alignment in alignments]


def measure(align: Callable, experts: Sequence[Alignment]) -> tuple[float, float]:
    sets, start = list(map(forms_of, experts)), time.perf_counter()
    found = align(sets)
    seconds = time.perf_counter() - start
    return column_score(experts, found), seconds


def main() -> None:
    for align in ours, sca:  # so that no timing includes an import or a compilation
        align([[("a",), ("a", "t")]])
    rows: dict[str, tuple[float, ...]] = {
        name: (*measure(ours, experts), *measure(sca, experts))
        for name, experts in expert_alignments("report").items()
    }
    rows[MEAN] = means(rows.values())
    header = ["dataset", "ours", "seconds", "SCA", "seconds"]
    show("Column score", header, ([name, *row] for name, row in rows.items()))


if __name__ == "__main__":
    main()
