"""Learning from a linguist's judgements, without harm to the concepts that they did not touch."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lingpy_em.detect.confidence import placement
from lingpy_em.detect.corpus import UNJUDGED, Corpus
from lingpy_em.detect.default.sample import LARGE, ConceptErrors, concept_errors, is_fair
from lingpy_em.detect.default.style import Style
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.partitions import word_scores

#: A concept shows the linguist's style if they judged this share of it. If they marked only the
#: words that they were sure of, it would seem that they join everything. Set by hand.
COMPLETE = 0.8

#: Gives each pair's probability after each step of the model.
Run = Callable[[], list[Floats]]


class Learnt(NamedTuple):
    #: Those of the model's steps, and then those that the sets are made of.
    probabilities: list[Floats]
    #: Whether concepts without any judgement were left as they are; None if there are none.
    others_unchanged: bool | None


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
    errors = list(map(concept_errors, own, ours, known))
    compared = [concept for concept in concepts if len(known[concept]) > 1]
    sample = [concept for concept in compared if concept in complete]
    rest = [errors[concept] for concept in compared if concept not in complete]

    def restyled() -> Iterator[ConceptErrors]:
        style = Style(corpus, steps, judged, sample)
        for concept in sample:
            found = style.probabilities(concept)
            yield concept_errors(found, sets(found, concept), known[concept])

    fair = is_fair([errors[concept] for concept in sample], rest, restyled)

    touched = sorted(set(concepts) - set(untouched))
    if untouched and (fair or any(UNJUDGED in known[concept] for concept in touched)):
        steps.clear()  # of a thousand languages, they take a gigabyte
        steps = taught()
    style = Style(corpus, steps, judged, sample) if fair else None
    regrouped = _regrouped(style, untouched, ours, sets) if style else {}
    # No test of a small sample is certain. So it may overturn no more than we held doubtful.
    doubted = sum(errors[concept].expected_errors for concept in untouched)
    if len(sample) < LARGE * len(rest) and sum(regrouped.values()) > doubted:
        style, regrouped = None, {}
    for concept in (*touched, *regrouped):
        slots = corpus.pair_slots(concept)
        last[slots] = style.probabilities(concept) if style else steps[-1][slots]
    return Learnt([*steps, last], style is None if untouched else None)


def _regrouped(
    style: Style,
    concepts: list[int],
    ours: list[Indices],
    sets: Callable[[Floats, int], Indices],
) -> dict[int, float]:
    """The concepts that may take the style, each with the errors that our sets would then have.

    Linkage can tip over on a trifle, so unquestioned sets give way only to better ones.
    """
    found = {}
    for concept in concepts:
        learnt = style.probabilities(concept)
        labels = sets(learnt, concept)
        if _score(learnt, labels) >= _score(learnt, ours[concept]):
            found[concept] = float((1 - np.array(word_scores(ours[concept], labels))).sum())
    return found


def _score(probabilities: Floats, labels: Indices) -> float:
    """The B-cubed precision and recall to be expected."""
    found = placement(probabilities, labels)
    return float((found.precision + found.recall).sum())
