"""Pairwise alignment of words whose sounds are numbered."""

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.arrays import Doubles
from lingpy_em.numeric.kernel import kernel


@kernel
def needleman_wunsch(
    a: NDArray[np.int32],
    b: NDArray[np.int32],
    scores: Doubles,
    best: Doubles,
    columns: NDArray[np.int32],
) -> int:
    """Find the global alignment of highest score (Needleman & Wunsch 1970); return its length.

    `scores[x, y]` is the score of sound x in `a` against y in `b`; the last row and column stand
    for the gap. The alignment's pairs of sounds go into `columns`, from the words' end to their
    start. `best` is working space, one larger than the words each way. Of equal scores, a match
    goes before a gap in `b`, and that before a gap in `a`.
    """
    gap_a, gap_b = scores.shape[0] - 1, scores.shape[1] - 1
    best[0, 0] = 0.0
    for j in range(len(b)):
        best[0, j + 1] = best[0, j] + scores[gap_a, b[j]]
    for i in range(len(a)):
        deletion = scores[a[i], gap_b]
        best[i + 1, 0] = best[i, 0] + deletion
        for j in range(len(b)):
            best[i + 1, j + 1] = max(
                best[i, j] + scores[a[i], b[j]],
                best[i, j + 1] + deletion,
                best[i + 1, j] + scores[gap_a, b[j]],
            )

    i, j, length = len(a), len(b), 0
    while i > 0 or j > 0:
        # Sums that differ only by rounding are ties, or the processor would choose among them.
        reached = best[i, j] - 1e-9
        x, y = gap_a, gap_b
        if i > 0 and j > 0 and best[i - 1, j - 1] + scores[a[i - 1], b[j - 1]] >= reached:
            i, j = i - 1, j - 1
            x, y = a[i], b[j]
        elif j == 0 or (i > 0 and best[i - 1, j] + scores[a[i - 1], gap_b] >= reached):
            i -= 1
            x = a[i]
        else:
            j -= 1
            y = b[j]
        columns[length, 0], columns[length, 1] = x, y
        length += 1
    return length
