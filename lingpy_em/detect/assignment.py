"""From a model's probabilities to an analysis. Each concept is a problem of its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from lingpy_em.analysis import Alternative, Analysis, LocalId, Membership, Origin, SetId
from lingpy_em.arrays import Floats, Indices
from lingpy_em.detect.confidence import NO_SET, confidences, placement
from lingpy_em.detect.constraints import constrained
from lingpy_em.detect.model import Model
from lingpy_em.detect.units import Units
from lingpy_em.parallel import Workers
from lingpy_em.set_ids import inherit

Result = TypeVar("Result")


def cluster(units: Units, probabilities: Floats, model: Model, workers: Workers) -> Indices:
    """For each unit, the number of its set within its concept."""

    def of_concept(members: Indices, own: Floats) -> Indices:
        return model.cluster(constrained(units, members, own), len(members))

    labels = np.empty(len(units.units), np.int64)
    for members, found in _by_concept(units, probabilities, of_concept, workers, "Clustering"):
        labels[members] = found
    return labels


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


def complete(
    units: Units, probabilities: Floats, labels: Indices, ids: list[SetId], workers: Workers
) -> Analysis:
    """The analysis that has these sets, with confidences and alternatives."""

    def weigh(members: Indices, own: Floats) -> tuple[list, list]:
        sets, set_ids = labels[members], {labels[unit]: ids[unit] for unit in members}
        values = constrained(units, members, own)
        found = placement(own if values is own else values.clip(0, 1), sets)
        inputs, next_sets, next_probabilities = (
            found.inputs,
            found.next_sets,
            found.next_probabilities,
        )
        if (settled := units.settled[members] > 0).any():  # of these, what the model would say
            found = placement(own, sets)
            inputs[settled], next_sets[settled] = found.inputs[settled], found.next_sets[settled]
            next_probabilities[settled] = found.next_probabilities[settled]

        def alternatives(others: Indices, chances: Floats) -> list[Alternative | None]:
            pairs = zip(others.tolist(), chances.tolist(), strict=True)
            return [None if x == NO_SET else Alternative(set_ids[x], p) for x, p in pairs]

        words = zip(
            confidences(inputs).tolist(), alternatives(next_sets, next_probabilities), strict=True
        )
        of_sets = enumerate(alternatives(found.mergers, found.merger_probabilities))
        return list(words), [(set_ids[label], other) for label, other in of_sets if other]

    before, now = units.earlier.by_place(), units.kept.by_place()
    mergers: dict[SetId, Alternative] = {}
    for members, (words, sets) in _by_concept(
        units, probabilities, weigh, workers, "Weighing the words"
    ):
        for i, (confidence, next_best) in zip(members.tolist(), words, strict=True):
            row, span, kept = units.units[i]
            membership = kept or _guess(span, ids[i], before.get((row, span[0])))
            now[row, span[0]] = membership._replace(confidence=confidence, next_best=next_best)
        # A set of the linguist's may span concepts, and have a merger in each.
        for set_id, other in sets:
            if set_id not in mergers or mergers[set_id].probability < other.probability:
                mergers[set_id] = other
    output = units.lexicon.output
    if output and output.written.partial != units.partial:
        # A word of one morpheme keeps the linguist's alignment, whichever way it is compared.
        for place, other in output.sets[not units.partial].by_place().items():
            if other.given_alignment and place in now and now[place].span == other.span:
                now[place] = now[place]._replace(
                    alignment=other.alignment, alignment_origin=other.alignment_origin
                )
    memberships: list[tuple[Membership, ...]] = [()] * len(units.earlier.words)
    for (row, _), membership in sorted(now.items(), key=lambda item: item[0]):
        memberships[row] += (membership,)
    earlier = units.earlier
    return replace(earlier, memberships=memberships, mergers=mergers, retired=earlier.last_id)


def _guess(span: tuple[int, int], set_id: SetId, earlier: Membership | None) -> Membership:
    """What the linguist did to the earlier guess holds for this one too."""
    if earlier is None or earlier.span != span:
        return Membership(span, set_id, Origin.GUESS)
    return earlier._replace(set_id=set_id, loan=False)


def _by_concept(
    units: Units,
    probabilities: Floats,
    work: Callable[[Indices, Floats], Result],
    workers: Workers,
    activity: str,
) -> Iterator[tuple[Indices, Result]]:
    corpus = units.corpus

    def of_block(concepts: range) -> list[tuple[Indices, Result]]:
        parts = ((corpus.members(c), probabilities[corpus.pair_slots(c)]) for c in concepts)
        return [(members, work(members, own)) for members, own in parts]

    # Sending the probabilities to a cluster would take as long as this.
    for found in workers.local().map(of_block, corpus.concept_blocks(), activity):
        yield from found
