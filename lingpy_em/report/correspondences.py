"""The tables of sound correspondences, as the page's script takes them."""

from collections.abc import Iterator

import numpy as np

from lingpy_em.align.correspondences import Correspondence, CorrespondenceTable
from lingpy_em.numeric.arrays import Doubles
from lingpy_em.report.rows import hundredths

#: About as many pairs as 200 languages have. All pairs of a thousand would take 100 MB.
MAX_PAIRS = 20_000


def tables_of(
    table: CorrespondenceTable, languages: list[str], shares: Doubles
) -> Iterator[dict[int, list]]:
    """For each language, by each later one: their two sounds, count and strength, as four lists.

    :param shares: Of cognates. In a long list, only the nearest languages are paired.
    """
    nearest = min(len(languages), 2 * MAX_PAIRS // len(languages))
    chosen = np.argsort(-shares, kind="stable").argsort() < nearest
    chosen = np.triu(chosen | chosen.T, 1)
    for a, language in enumerate(languages):
        others = np.flatnonzero(chosen[a]).tolist()
        counted = table.of_language(language, {languages[b] for b in others})
        yield {b: _columns(counted.get(languages[b], [])) for b in others}


def _columns(correspondences: list[Correspondence]) -> list:
    if not correspondences:
        return []
    sounds_a, sounds_b, counts, strengths = zip(*correspondences, strict=True)
    return [sounds_a, sounds_b, counts, list(map(hundredths, strengths))]
