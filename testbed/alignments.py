"""Experts' multiple alignments (List & Prokić 2014), and how near others come to them."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from testbed.data import folder

#: The rows of one set.
Alignment = Sequence[Sequence[str]]


def expert_alignments(part: str) -> dict[str, list[list[Form]]]:
    """By dataset.

    :param part: "tune" or "report".
    """
    names = "DATASET", "COGID", "ALIGNMENT"
    table = read_table(folder("alignments") / f"{part}.tsv", Shape({x: [x] for x in names}))
    found: dict[str, dict[str, list[Form]]] = defaultdict(lambda: defaultdict(list))
    for dataset, set_id, row in zip(*map(table.cells, names), strict=True):
        found[dataset][set_id].append(tuple(row.split()))
    return {dataset: list(sets.values()) for dataset, sets in sorted(found.items())}


def forms_of(alignment: Alignment) -> list[Form]:
    return [tuple(cell for cell in row if cell != GAP) for row in alignment]


def column_score(experts: Sequence[Alignment], found: Sequence[Alignment]) -> float:
    """The share of the experts' columns that were found whole (Thompson et al. 1999), by set."""
    scores = []
    for theirs, ours in zip(experts, found, strict=True):
        columns = set(zip(*ours, strict=True))
        filled = (column for column in zip(*theirs, strict=True) if set(column) != {GAP})
        scores.append(fmean(column in columns for column in filled))
    return fmean(scores)
