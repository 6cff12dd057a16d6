"""The words that have passed between families (List & Forkel 2022).

A set that spans families is such a case. A linguist's own sets often end at each family, so two of
those are joined if their words are alike. Joining our own sets so gave no gain on the tuning lists.
"""

import numpy as np

from lingpy_em.data.analysis import Analysis, Origin, Place
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.clustering import LINKAGES, TOGETHER, agglomerate
from lingpy_em.detect.relatedness.matches import is_nursery_word
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Floats

#: The mean probability above which they are. Chosen on `cals` and four training lists.
THRESHOLD = 0.6


def borrowings(
    units: Units,
    probabilities: Floats,
    analysis: Analysis,
    lexicon: Lexicon,
) -> dict[Place, int]:
    """A number from 1 for each such word or morpheme. Those of one origin have the same."""
    corpus, families, placed = units.corpus, lexicon.families, analysis.exported().by_place()
    found, count = dict[Place, int](), 0
    places = [(unit.row, unit.span[0]) for unit in units.units]

    def is_chance(i: int) -> bool:
        return is_nursery_word(corpus.spoken[i].sounds) and not analysis.is_loan(
            *units.units[i][:2]
        )

    for concept in range(len(corpus.concepts)):
        members = [
            i
            for i in corpus.members(concept).tolist()
            if places[i] in placed
            and corpus.words[i].language in families
            and not corpus.words[i].is_prediction
        ]
        keys = [(families[corpus.words[i].language], placed[places[i]].set_id) for i in members]
        parts = {key: n for n, key in enumerate(dict.fromkeys(keys))}
        family, set_id = (np.array([str(key[k]) for key in parts]) for k in (0, 1))
        if len(set(family)) < 2:
            continue
        part, words = np.array([parts[key] for key in keys]), np.array(members)
        known = np.bincount(part, [placed[places[i]].origin == Origin.KNOWN for i in members]) > 0
        a, b = np.triu_indices(len(members), 1)
        values = np.nan_to_num(probabilities[corpus.slots(words[a], words[b])])
        sums = np.bincount(part[a] * len(parts) + part[b], values, len(parts) ** 2)
        sums, sizes = sums.reshape(len(parts), -1), np.bincount(part)
        means = (sums + sums.T) / np.outer(sizes, sizes)
        means[~np.outer(known, known)] = 0
        means[set_id[:, None] == set_id] = TOGETHER
        means[family[:, None] == family] = 0
        condensed = means[np.triu_indices(len(parts), 1)].astype(np.float32)
        labels = agglomerate(condensed, len(parts), THRESHOLD, LINKAGES.index("single"))
        for label in np.flatnonzero(np.bincount(labels) > 1):
            own = words[labels[part] == label].tolist()
            if not all(units.rows[i] in lexicon.inherited or is_chance(i) for i in own):
                count += 1
                found |= {places[i]: count for i in own}
    return found
