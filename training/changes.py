"""Fit the probability that a sound change is right, on simulated families.

python -m training.changes    # writes lingpy_em/history/change_odds.npz
"""

import random

import numpy as np

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.change_odds import NETWORK, SHIPPED
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from testbed import data
from testbed.changes import Scored, simulated_families
from testbed.sound_change import PROTO
from training.network import fit_classifier
from training.records import as_recorded

FAMILIES, SIZES = 700, (2, 2, 3, 4, 6, 8, 12, 16)
#: The shares of the families whose proto-forms are given, and that have the faults of real lists.
STEERED, RECORDED = 0.3, 0.5


def _without(lexicon: Lexicon, language: str) -> Lexicon:
    """A linguist may have an ancestor with only one daughter."""
    sets = lexicon.judgements().reflexes().items()
    rows = [(x.word, str(n)) for n, own in sets for x in own if x.word.language != language]
    return data.lexicon_of(lexicon.table.name, rows)


def main() -> None:
    rng, rows, outcomes = random.Random(0), list[dict[str, float]](), list[bool]()
    for family in simulated_families(list(data.wordlists("train").values()), FAMILIES, 1, SIZES):
        if rng.random() < RECORDED:
            family = family._replace(lexicon=as_recorded(family.lexicon, rng))
        proto = PROTO if rng.random() < STEERED else None
        if proto and len(family.tree.languages) == 2:
            family = family._replace(lexicon=_without(family.lexicon, min(family.tree.languages)))
        scored = Scored(family, proto)
        rows += map(scored.changes.odds.inputs, scored.changes.rules)
        outcomes += (key in scored.right for key in scored.changes.rules)
    inputs = np.array([list(x.values()) for x in rows], np.float32)
    network = fit_classifier(inputs, np.array(outcomes, np.float32), np.zeros(len(rows), int), 1)
    save_arrays(SHIPPED, network_arrays(NETWORK, network, list(rows[0])))
    print(f"{len(outcomes)} changes, of which {np.mean(outcomes):.1%} are right")


if __name__ == "__main__":
    main()
