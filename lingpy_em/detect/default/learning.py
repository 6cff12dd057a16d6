"""Learning from a linguist's judgements, without harm to the concepts that they did not touch."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lingpy_em.arrays import Floats, Indices
from lingpy_em.detect.confidence import placement
from lingpy_em.detect.corpus import UNJUDGED, Corpus
from lingpy_em.detect.default.sample import Verdict, is_fair, verdict
from lingpy_em.detect.default.style import Style

#: A concept shows the linguist's style if they judged this share of it. If they marked only the
#: words that they were sure of, it would seem that they join everything.
COMPLETE = 0.8

#: Gives each pair's probability after each step of the model.
Run = Callable[[], list[Floats]]


class Learnt(NamedTuple):
    #: Those of the model's steps, and then those that the sets are made of.
    probabilities: list[Floats]
    #: Whether concepts without any judgement were left as they are; None if there are none.
    spared: bool | None


def learn(
    corpus: Corpus,
    judged: Indices,
    plain: Run,
    taught: Run,
    cluster: Callable[[Floats, int], Indices],
) -> Learnt:
    """Judgements always help to place the other words of their own concepts. They bear on other
    concepts only if they are a fair sample.

    :param plain: The model without the judgements; and `taught`, with them in its E-steps.
    """
    concepts = range(len(corpus.concepts))
    known = [judged[corpus.members(concept)] for concept in concepts]
    untouched = [concept for concept in concepts if known[concept].max() <= UNJUDGED]
    # A language that has no judgement yet makes no concept incomplete.
    started = np.isin(corpus.language_of, corpus.language_of[judged != UNJUDGED])
    complete = {
        concept
        for concept in set(concepts) - set(untouched)
        if np.count_nonzero(known[concept]) >= COMPLETE * started[corpus.members(concept)].sum()
    }
    steps = plain() if untouched else taught()
    last = steps[-1].copy()

    def sets(probabilities: Floats, concept: int) -> Indices:
        return cluster(probabilities, len(known[concept]))

    own = [last[corpus.pair_slots(concept)] for concept in concepts]
    ours = list(map(sets, own, concepts))
    verdicts = list(map(verdict, own, ours, known))
    compared = [concept for concept in concepts if len(known[concept]) > 1]
    sample = [concept for concept in compared if concept in complete]
    rest = [verdicts[concept] for concept in compared if concept not in complete]

    def restyled() -> Iterator[Verdict]:
        style = Style(corpus, steps, judged, sample)
        for concept in sample:
            found = style.probabilities(concept)
            yield verdict(found, sets(found, concept), known[concept])

    fair = is_fair([verdicts[concept] for concept in sample], rest, restyled)

    spared = set() if fair else set(untouched)
    to_place = any(UNJUDGED in known[concept] for concept in concepts if concept not in spared)
    if untouched and (fair or to_place):
        steps.clear()  # of a thousand languages, they take a gigabyte
        steps = taught()
    style = Style(corpus, steps, judged, sample) if fair else None
    for concept in (concept for concept in concepts if concept not in spared):
        learnt = style.probabilities(concept) if style else steps[-1][corpus.pair_slots(concept)]
        # Linkage can tip over on a trifle, so unquestioned sets give way only to better ones.
        gain = _score(learnt, sets(learnt, concept)) - _score(learnt, ours[concept])
        if gain >= 0 or known[concept].max() > UNJUDGED:
            own[concept][:] = learnt
    return Learnt([*steps, last], not fair if untouched else None)


def _score(probabilities: Floats, labels: Indices) -> float:
    """The B-cubed precision and recall to be expected."""
    found = placement(probabilities, labels)
    return float((found.precision + found.recall).sum())
