"""Putting each unit in a set, with a confidence. Each concept is a problem of its own."""

from typing import NamedTuple

import numpy as np

from lingpy_em.arrays import Doubles, Floats, Indices
from lingpy_em.detect.clustering import LINKAGES, agglomerate
from lingpy_em.detect.confidence import confidences
from lingpy_em.detect.constraints import constrained
from lingpy_em.detect.corpus import UNJUDGED
from lingpy_em.detect.model import Model
from lingpy_em.detect.units import Units
from lingpy_em.parallel import Workers


class Assignment(NamedTuple):
    """For each unit of the corpus."""

    #: Numbered from 1, by concept and then by the set's first word.
    sets: Indices
    #: Of a known judgement, it is what the model would say without it.
    confidences: Doubles


def assign(units: Units, probabilities: Floats, model: Model, workers: Workers) -> Assignment:
    corpus, linkage = units.corpus, LINKAGES.index(model.cluster_method)
    sets, sure = np.empty(len(corpus.words), np.int64), np.empty(len(corpus.words))

    def assign_concept(concept: int) -> None:
        members, own = corpus.members(concept), probabilities[corpus.pair_slots(concept)]
        values = constrained(units, members, own) if units.partial or units.guided else own
        sets[members] = labels = agglomerate(values, len(members), model.threshold, linkage)
        sure[members] = confidences(own if values is own else np.clip(values, 0, 1), labels)
        if units.guided:
            known = units.judged[members] != UNJUDGED
            sure[members[known]] = confidences(own, labels)[known]

    # Sending the probabilities to a cluster would take as long as this.
    blocks = corpus.concept_blocks()
    list(workers.local().map(lambda block: list(map(assign_concept, block)), blocks, "Clustering"))
    counts = np.zeros(len(corpus.concepts), np.int64)
    np.maximum.at(counts, corpus.concept_of, sets + 1)
    return Assignment(sets + 1 + (np.cumsum(counts) - counts)[corpus.concept_of], sure)
