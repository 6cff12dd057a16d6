"""Fit the probability that a sound change is right, on simulated families.

python -m training.changes    # writes lingpy_em/history/change_odds.npz
"""

import random
from itertools import chain

import numpy as np

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.change_odds import NETWORK, SHIPPED
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from lingpy_em.support.errors import InputError
from testbed import data
from testbed.changes import Scored
from testbed.sound_change import PROTO
from training.families import any_kind, family_of, for_seeds
from training.network import fit_classifier

#: The networks of the draft and of the outline have seen none of these seeds.
FAMILIES = range(10_000, 11_500)
#: The share of the families whose proto-forms are given. It is twice that for two languages.
GIVEN_SHARE = 0.3


def _without(lexicon: Lexicon, language: str) -> Lexicon:
    """A linguist may have an ancestor with only one daughter."""
    sets = lexicon.judgements().reflexes().items()
    rows = [(x.word, str(n)) for n, own in sets for x in own if x.word.language != language]
    return data.lexicon_of(lexicon.table.name, rows)


def _examples(seed: int) -> list[tuple[dict[str, float], bool]]:
    """Give the inputs for each change that we find in one family, and whether it is right."""
    rng = random.Random(seed)
    family = family_of(any_kind(rng), rng)
    is_pair = len(family.tree.languages) == 2
    proto = PROTO if rng.random() < GIVEN_SHARE * (1 + is_pair) else None
    if proto and is_pair:
        family = family._replace(lexicon=_without(family.lexicon, min(family.tree.languages)))
    try:
        scored = Scored(family, proto)
    except InputError:  # too few of its sets were recorded
        return []
    return [(scored.changes.odds.inputs(key), key in scored.right) for key in scored.changes.rules]


def main() -> None:
    rows, outcomes = zip(*chain.from_iterable(for_seeds(_examples, FAMILIES)), strict=True)
    inputs = np.array([list(x.values()) for x in rows], np.float32)
    network = fit_classifier(inputs, np.array(outcomes, np.float32), np.zeros(len(rows), int), 1)
    save_arrays(SHIPPED, network_arrays(NETWORK, network, list(rows[0])))
    print(f"{len(outcomes)} changes, of which {np.mean(outcomes):.1%} are right")


if __name__ == "__main__":
    main()
