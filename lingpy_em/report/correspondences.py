"""The table of sound correspondences, as the page's script takes it."""

from typing import Any

import numpy as np

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.numeric.arrays import Doubles

#: About as many pairs as 200 languages have. All pairs of a thousand would take 300 MB.
MAX_PAIRS = 20_000


def correspondence_data(
    table: CorrespondenceTable, languages: list[str], shared: Doubles
) -> dict[str, Any]:
    """Under the numbers of two languages, the lower first: for each correspondence in turn, the
    numbers of its two sounds, its count, and its strength in percent.

    :param shared: Their shares of cognates. In a long list, only the nearest are paired.
    """
    nearest = min(len(languages), 2 * MAX_PAIRS // len(languages))
    chosen = np.argsort(-np.nan_to_num(shared), kind="stable").argsort() < nearest
    chosen = np.triu(chosen | chosen.T, 1)
    sounds: dict[str, int] = {}
    pairs = {}
    for a, language in enumerate(languages):
        others = np.flatnonzero(chosen[a]).tolist()
        found = table.of_language(language, {languages[b] for b in others})
        for b in others:
            pairs[f"{a} {b}"] = [
                number
                for x, y, count, strength in found.get(languages[b], ())
                for number in (
                    *(sounds.setdefault(sound, len(sounds)) for sound in (x, y)),
                    *(count, round(100 * round(strength, 2))),
                )
            ]
    return {"sounds": list(sounds), "pairs": pairs}
