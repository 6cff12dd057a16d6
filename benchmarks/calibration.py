"""How far probabilities are from the frequencies that they promise."""

import numpy as np
from numpy.typing import ArrayLike


def calibration_error(probabilities: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> float:
    """The mean gap between probability and frequency, over bins of equal width, by their sizes."""
    promised = np.asarray(probabilities, float)
    places = np.minimum((promised * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, promised - np.asarray(outcomes))).sum() / len(promised))
