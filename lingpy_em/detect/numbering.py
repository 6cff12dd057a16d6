"""Which id each detected set gets.

A number means one set in all that is made from a list. So a set takes the id that it had in an
earlier output, or else that of the linguist's own set whose heir it is, or else a number above all
of these. The sets are named after they were found, so the model never sees the linguist's column.
"""

from operator import itemgetter

import numpy as np

from lingpy_em.data.analysis import LocalId, SetId
from lingpy_em.data.set_ids import inherit
from lingpy_em.data.word import overlap
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Indices


def name_sets(units: Units, labels: Indices) -> list[SetId]:
    """Give the id of each unit's set. `labels` numbers the sets within each concept."""
    # The sets of all concepts get provisional numbers, in the order in which new ids are given.
    numbers = units.corpus.concept_of * len(labels) + labels
    groups: list[int] = numbers.tolist()
    # A word whose cell was emptied has no set now, but the set that we wrote may come back.
    output, given = units.lexicon.output, units.lexicon.given.sets
    is_rerun = output and output.written.partial == units.partial
    before = (output.written.by_place() if output and is_rerun else {}) | units.earlier.by_place()

    # LingPy needs ids that are numbers, and unique without their concept.
    own_sets = given[units.partial]
    own_numbers = {m.set_id for _, m in own_sets if isinstance(m.set_id, int)}
    from_own, from_earlier = [], []
    for group, (row, span, _) in zip(groups, units.units, strict=True):
        for m in own_sets.memberships[row]:
            if m.set_id in own_numbers and overlap(m.span, span):
                from_own.append((m.set_id, group))
        if (earlier := before.get((row, span[0]))) and not isinstance(earlier.set_id, LocalId):
            from_earlier.append((earlier.set_id, group))
    # One of the linguist's numbers stays with a set only while that has a word of theirs.
    kept = set(from_own)
    from_earlier = [pair for pair in from_earlier if pair[0] not in own_numbers or pair in kept]

    settled = {group: u.kept.set_id for group, u in zip(groups, units.units, strict=True) if u.kept}
    # A judgement of a word that is not compared keeps its id too.
    settled |= {-1 - i: m.set_id for i, (_, m) in enumerate(units.kept)}
    every = [(None, group) for group in np.unique(numbers).tolist()]
    descents = (sorted(pairs, key=itemgetter(1)) for pairs in (every, from_earlier, from_own))
    ids = inherit(descents, settled, units.earlier.last_id)
    return [ids[group] for group in groups]
