"""What clustering must respect: the sets that are kept, and that a word's morphemes differ."""

import numpy as np

from lingpy_em.detect.clustering import APART, TOGETHER
from lingpy_em.detect.corpus import UNJUDGED
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Floats, Indices


def constrained(units: Units, members: Indices, probabilities: Floats) -> Floats:
    """Those of one concept's pairs, with TOGETHER or APART for each that is settled."""
    sets, rows = units.settled[members], units.rows[members]
    if not (units.partial or sets.any()):
        return probabilities
    values = probabilities.copy()
    a, b = np.triu_indices(len(members), 1)
    open_a, open_b = sets[a] == UNJUDGED, sets[b] == UNJUDGED

    # The expert vouches for a set, so a word need be recognised by only one of its members. In
    # dictionaries, nearly any large set would have a look-alike for it.
    judged = units.is_judged[members] & (not units.corpus.is_of_dictionaries)
    joining = np.flatnonzero((open_a & judged[b]) | (open_b & judged[a]))
    keys = np.where(open_a, a, b) * (sets.max() + 1) + np.maximum(sets[a], sets[b])
    groups = np.unique(keys[joining], return_inverse=True)[1]
    best = np.zeros(len(joining), np.float32)
    np.fmax.at(best, groups, values[joining])
    values[joining] = best[groups]

    for pair in np.flatnonzero(rows[a] == rows[b]):
        one, other = (units.corpus.spoken[members[side[pair]]].sounds for side in (a, b))
        values[pair] = 1 if one == other else APART  # a reduplication, whatever its tones
    settled = ~(open_a | open_b)
    values[settled] = np.where(sets[a] == sets[b], TOGETHER, APART)[settled]
    return values
