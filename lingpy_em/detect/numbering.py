"""Which id each detected set gets."""

from lingpy_em.data.analysis import LocalId, SetId
from lingpy_em.data.set_ids import inherit
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Indices


def name_sets(units: Units, labels: Indices) -> list[SetId]:
    """For each unit: the id that its set had, or else a new one."""
    # A word whose cell was emptied has no set now, but the set that we wrote may come back.
    output = units.lexicon.output
    emptied = (
        output.written.by_place() if output and output.written.partial == units.partial else {}
    )
    before = {
        place: m
        for place, m in (emptied | units.earlier.by_place()).items()
        if not isinstance(m.set_id, LocalId)  # ours must be unique without their concept
    }
    groups = list(zip(units.corpus.concept_of.tolist(), labels.tolist(), strict=True))
    settled = {group: u.kept.set_id for group, u in zip(groups, units.units, strict=True) if u.kept}
    # A judgement of a word that is not compared keeps its id too.
    settled |= {(-1, i): m.set_id for i, (_, m) in enumerate(units.kept)}
    earlier = (before.get((unit.row, unit.span[0])) for unit in units.units)
    descent = sorted(
        zip((m and m.set_id for m in earlier), groups, strict=True), key=lambda x: x[1]
    )
    ids = inherit(descent, settled, units.earlier.last_id)
    return [ids[group] for group in groups]
