"""Fit the probability that a sound change is right, on simulated families.

python -m training.changes    # prints FACTORS, for lingpy_em/history/sound_changes.py
"""

import random
from collections import Counter

import numpy as np

from lingpy_em.history.sound_changes import FACTORS
from lingpy_em.numeric.regression import fit_logistic
from testbed import data
from testbed.changes import Scored, shares, simulated_families
from testbed.sound_change import PROTO

FAMILIES, SIZES = 120, (3, 4, 6, 8, 12, 16)
#: The share of the families whose proto-forms are given.
STEERED = 0.2


def main() -> None:
    rng, inputs, outcomes, counts = random.Random(0), [], [], Counter[str]()
    for family in simulated_families(list(data.wordlists("train").values()), FAMILIES, 1, SIZES):
        scored = Scored(family, PROTO if rng.random() < STEERED else None)
        counts += scored.counts
        for key in scored.changes.rules:
            inputs.append(list(map(scored.changes.evidence(key).__getitem__, FACTORS)))
            outcomes.append(key in scored.right)
    factors = fit_logistic(np.array(inputs, float), np.array(outcomes), np.zeros(len(FACTORS)), 50)
    print(f"{len(outcomes)} changes; with the present factors: {shares(counts)}")
    print(dict(zip(FACTORS, factors.round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main()
