"""Logistic regression with a few inputs, held near factors that are known beforehand."""

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.arrays import Doubles, logistic


def fit_logistic(
    inputs: Doubles,
    outcomes: NDArray,
    prior: Doubles,
    steps: int,
    penalties: Doubles | float = 1.0,
    weights: Doubles | float = 1.0,
) -> Doubles:
    """Fit the factors by Newton's method. Each step changes none by more than a half.

    :param penalties: How firmly each factor is held to the prior's.
    :param weights: How much each example counts.
    """
    factors, ridge = prior.copy(), np.eye(len(prior)) * penalties
    for _ in range(steps):  # with `einsum`, since BLAS's sums vary with the cores
        p = logistic(np.einsum("pi,i->p", inputs, factors))
        slope = np.einsum("pi,p->i", inputs, weights * (p - outcomes))
        curve = np.einsum("pi,pj->ij", inputs * (weights * p * (1 - p))[:, None], inputs)
        step = np.linalg.solve(curve + ridge, slope + penalties * (factors - prior))
        factors -= step / max(1, 2 * np.abs(step).max())
    return factors
