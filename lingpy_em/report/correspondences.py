"""The tables of sound correspondences, as the page's script takes them."""

import numpy as np

from lingpy_em.align.correspondences import Correspondence, CorrespondenceTable
from lingpy_em.numeric.arrays import Doubles
from lingpy_em.report.rows import hundredths

#: About as many pairs as 200 languages have. All pairs of a thousand would take 100 MB.
MAX_PAIRS = 20_000


def paired(shares: Doubles) -> np.ndarray:
    """Tell which languages are paired with which later ones. In a long list, only the nearest are.

    :param shares: Of cognates.
    """
    nearest = min(len(shares), 2 * MAX_PAIRS // len(shares))
    chosen = np.argsort(-shares, kind="stable").argsort() < nearest
    return np.triu(chosen | chosen.T, 1)


def tables_of(
    table: CorrespondenceTable, languages: list[str], is_paired: np.ndarray, a: int
) -> dict[int, list]:
    """By each later language: the two sounds, their count and their strength, as four lists."""
    others = np.flatnonzero(is_paired[a]).tolist()
    counted = table.of_language(languages[a], {languages[b] for b in others})
    return {b: columns_of(counted.get(languages[b], [])) for b in others}


def columns_of(correspondences: list[Correspondence]) -> list:
    if not correspondences:
        return []
    sounds_a, sounds_b, counts, strengths = zip(*correspondences, strict=True)
    return [sounds_a, sounds_b, counts, list(map(hundredths, strengths))]
