"""From a model's probabilities to an analysis. Each concept is a problem of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from lingpy_em.data.analysis import Alternative, Analysis, Membership, Origin, Place, SetId
from lingpy_em.data.word import Span
from lingpy_em.detect.confidence import NO_SET, Placement, confidences, placement
from lingpy_em.detect.constraints import constrained
from lingpy_em.detect.corpus import UNJUDGED, Corpus
from lingpy_em.detect.model import Detector
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.support.workers import Workers

Result = TypeVar("Result")

#: With fewer pairs in a concept, the work is mostly Python's, and threads only wait for each other.
_PAIRS_FOR_THREADS = 5_000


def cluster(units: Units, probabilities: Floats, model: Detector, workers: Workers) -> Indices:
    """For each unit, the number of its set within its concept."""

    def of_concept(members: Indices, own: Floats) -> Indices:
        return model.cluster(constrained(units, members, own), len(members))

    labels = np.empty(len(units.units), np.int64)
    for members, found in _by_concept(units, probabilities, of_concept, workers, "Clustering"):
        labels[members] = found
    return labels


def complete(
    units: Units, probabilities: Floats, labels: Indices, ids: list[SetId], workers: Workers
) -> Analysis:
    """Make the analysis that has these sets, with confidences and alternatives."""
    earlier, now = units.earlier, units.kept.by_place()
    before, mergers = earlier.by_place(), dict[SetId, Alternative]()
    weigh = partial(_weigh, units, labels)
    for members, placed in _by_concept(units, probabilities, weigh, workers, "Weighing the words"):
        numbers = members.tolist()
        by_label = dict(zip(labels[members].tolist(), map(ids.__getitem__, numbers), strict=True))
        set_ids = [by_label[label] for label in range(len(by_label))]
        of_words, of_sets = opinions(units.corpus, members, placed, set_ids)
        for i, (confidence, next_best) in zip(numbers, of_words, strict=True):
            row, span, kept = units.units[i]
            cuts = units.cuts.get(row, ())
            if m := kept or _earlier_guess(span, ids[i], before.get((row, span[0]))):
                now[row, span[0]] = m._replace(
                    confidence=confidence, next_best=next_best, cuts=cuts
                )
            else:
                now[row, span[0]] = Membership(
                    span,
                    ids[i],
                    Origin.GUESS,
                    confidence=confidence,
                    next_best=next_best,
                    cuts=cuts,
                )
        for set_id, other in zip(set_ids, of_sets, strict=True):
            # A set of the linguist's may span concepts, and have a merger in each.
            if other and other.probability >= mergers.get(set_id, other).probability:
                mergers[set_id] = other
    _take_over_alignments(units, now)
    memberships: list[tuple[Membership, ...]] = [()] * len(earlier.words)
    for place in sorted(now):
        memberships[place[0]] += (now[place],)
    return replace(earlier, memberships=memberships, mergers=mergers, retired=earlier.last_id)


def opinions(
    corpus: Corpus, members: Indices, placed: Placement, set_ids: Sequence[SetId | None]
) -> tuple[Iterable[tuple[float | None, Alternative | None]], list[Alternative | None]]:
    """Give each word of a concept its confidence and next-best set, and each set its merger.

    :param set_ids: For each label of `placed`; None for a word without a set.
    """

    def alternatives(labels: Indices, probabilities: Floats) -> list[Alternative | None]:
        others = (None if label == NO_SET else set_ids[label] for label in labels.tolist())
        pairs = zip(others, probabilities.tolist(), strict=True)
        return [None if other is None else Alternative(other, p) for other, p in pairs]

    sureness = [None] * len(members)
    if corpus.is_compared(corpus.concept_of[members[0]]):
        sureness = confidences(placed.inputs, corpus.is_of_dictionaries).tolist()
    return (
        zip(sureness, alternatives(placed.next_sets, placed.next_probabilities), strict=True),
        alternatives(placed.mergers, placed.merger_probabilities),
    )


def _weigh(units: Units, labels: Indices, members: Indices, own: Floats) -> Placement:
    """A guess is weighed with all that is settled; what is settled, as the model alone sees it."""
    values = constrained(units, members, own)
    found = placement(own if values is own else values.clip(0, 1), labels[members])
    if not (settled := units.settled[members] != UNJUDGED).any():
        return found
    alone = placement(own, labels[members])
    return alone._replace(
        inputs=np.where(settled[:, None], alone.inputs, found.inputs),
        next_sets=np.where(settled, alone.next_sets, found.next_sets),
        next_probabilities=np.where(settled, alone.next_probabilities, found.next_probabilities),
    )


def _take_over_alignments(units: Units, now: dict[Place, Membership]) -> None:
    """A word of one morpheme keeps the linguist's alignment when `--partial` comes or goes."""
    output = units.lexicon.output
    if output and output.written.partial != units.partial:
        for place, other in output.sets[not units.partial].by_place().items():
            if other.given_alignment and place in now and now[place].span == other.span:
                now[place] = now[place]._replace(
                    alignment=other.alignment, alignment_origin=other.alignment_origin
                )


def _earlier_guess(span: Span, set_id: SetId, earlier: Membership | None) -> Membership | None:
    """What the linguist did to the earlier guess holds for this one too."""
    if earlier is None or earlier.span != span:
        return None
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

    workers = workers.local()  # sending the probabilities to a cluster would take as long as this
    if corpus.pair_count < _PAIRS_FOR_THREADS * len(corpus.concepts):
        workers = workers.serial()
    for found in workers.map(of_block, corpus.concept_blocks(), activity):
        yield from found
