"""What was learnt of two languages, in the form that users see."""

import numpy as np

from lingpy_em.align.pair_hmm import LENGTH_A, LENGTH_B
from lingpy_em.detect.default.em import SHRINKAGE, Comparison, State
from lingpy_em.detect.model import SoundTable
from lingpy_em.numeric.arrays import Floats


def sound_table(comparison: Comparison, state: State, probabilities: Floats) -> SoundTable:
    """The links, with each pair of words counted by its probability. Unlinked sounds are gaps."""
    a, b, _, cells, prior = comparison
    counts = np.zeros(np.add(prior.shape, 1))
    lengths_a, lengths_b = cells.spans[:, LENGTH_A], cells.spans[:, LENGTH_B]
    per_cell = np.repeat(probabilities, lengths_a * lengths_b)
    np.add.at(counts, (cells.x, cells.y), per_cell * state.links)
    for table, sounds, lengths in ((counts, cells.x, lengths_b), (counts.T, cells.y, lengths_a)):
        # A sound has a cell for each sound of the other word.
        shares = per_cell / np.repeat(lengths, lengths_a * lengths_b)
        present = np.bincount(sounds, shares, len(table) - 1)
        table[:-1, -1] = np.maximum(present - table[:-1, :-1].sum(1), 0)
    theta = counts.copy()
    theta[:-1, :-1] += SHRINKAGE * prior * np.outer(a.frequencies, b.frequencies)
    alpha_a, alpha_b = np.append(a.frequencies, 0), np.append(b.frequencies, 0)
    share = float(probabilities.mean()) if len(probabilities) else 0.0
    return SoundTable(counts, theta / theta.sum(), alpha_a, alpha_b, share)
