"""Which id each detected set gets.

A number means one set in all that is made from a list. So a set takes the id that it had in an
earlier output, or else that of the linguist's own set whose heir it is, or else a number above all
of these. The sets are named after they were found, so the model never sees the linguist's column.
"""

import numpy as np

from lingpy_em.data.analysis import LocalId, SetId
from lingpy_em.data.set_ids import inherit
from lingpy_em.data.word import overlap
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Indices


def name_sets(units: Units, labels: Indices) -> list[SetId]:
    """Give the id of each unit's set. `labels` numbers the sets within each concept."""
    groups = list(zip(units.corpus.concept_of.tolist(), labels.tolist(), strict=True))
    # A word whose cell was emptied has no set now, but the set that we wrote may come back.
    output, given = units.lexicon.output, units.lexicon.given.sets
    is_rerun = output and output.written.partial == units.partial
    before = (output.written.by_place() if output and is_rerun else {}) | units.earlier.by_place()

    # LingPy needs ids that are numbers, and unique without their concept.
    own_sets = given[units.partial]
    own_numbers = {m.set_id for _, m in own_sets if isinstance(m.set_id, int)}
    from_own, from_earlier = [], []
    for i in np.lexsort((labels, units.corpus.concept_of)).tolist():
        group, (row, span, _) = groups[i], units.units[i]
        for m in own_sets.memberships[row]:
            if m.set_id in own_numbers and overlap(m.span, span):
                from_own.append((m.set_id, group))
        earlier = before.get((row, span[0]))
        is_usable = earlier and not isinstance(earlier.set_id, LocalId)
        from_earlier.append((earlier.set_id if earlier and is_usable else None, group))
    # One of the linguist's numbers stays with a set only while that has a word of theirs.
    strays = {pair for pair in from_earlier if pair[0] in own_numbers} - set(from_own)
    from_earlier = [(None, pair[1]) if pair in strays else pair for pair in from_earlier]

    settled = {group: u.kept.set_id for group, u in zip(groups, units.units, strict=True) if u.kept}
    # A judgement of a word that is not compared keeps its id too.
    settled |= {(-1, i): m.set_id for i, (_, m) in enumerate(units.kept)}
    ids = inherit([from_earlier, from_own], settled, units.earlier.last_id)
    return [ids[group] for group in groups]
