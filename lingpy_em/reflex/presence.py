"""How probably a language has a word of a set for the set's concept.

The evidence is which of its relatives have one, and how near they are. Two logistic regressions
weigh this. They are fitted to the list itself, with each language's own words left out in turn.
"""

from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import concepts_of
from lingpy_em.data.sharing import Sharing
from lingpy_em.numeric.arrays import Doubles, Floats, logistic
from lingpy_em.reflex.sets import ReflexSets

#: A relative's vote is its share of cognates to these powers: by the branch, and by the nearest.
_POWERS = 2, 8
#: The weights that a short list stays near: of each vote, of the voters' nearness, and the bias.
_START = np.array([0.6, 0.4, 0.0, 0.0])
#: The bias, where the language has another word.
_SECOND_WORD = -3.0
_MOST_EXAMPLES = 100_000


class Presence(NamedTuple):
    """All by set and language."""

    #: Whether it has any word for the set's commonest concept.
    is_recorded: np.ndarray
    #: The probability that its word is of this set, before we look at any that it has.
    expected: Floats
    #: The same where it has none; else the probability of a second word.
    probability: Floats


def presence_in(sets: ReflexSets) -> Presence:
    concepts = {
        x: n for n, x in enumerate(sorted({m.word.concept for own in sets.sets for m in own}))
    }
    concept = np.array([concepts[concepts_of(members)[0]] for members in sets.sets])
    has = np.zeros((len(sets.sets), len(sets.languages)), bool)
    in_concept = np.zeros((len(concepts), len(sets.languages)), np.int32)
    for row, members in zip(has, sets.sets, strict=True):
        for name, language in {(m.word.concept, m.word.language) for m in members}:
            (number,) = sets.numbers([language])
            row[number] = True
            in_concept[concepts[name], number] += 1
    recorded = in_concept > 0
    for word in sets.analysis.words:  # a loan or an unjudged word is one too
        if word.usable and not word.is_prediction and word.concept in concepts:
            recorded[concepts[word.concept], sets.numbers([word.language])] = True

    inputs = _inputs(has, recorded, concept, Sharing.of(sets.analysis, sets.languages).shares)
    is_recorded, has_other = recorded[concept], in_concept[concept] > has
    # Without the language itself, a set of its own would not be there to ask about.
    is_shared = has.sum(1, keepdims=True) > has
    first, second = (
        logistic(np.einsum("slk,k->sl", inputs, _fitted(inputs[among], has[among], start)))
        for among, start in (
            (is_shared & is_recorded, _START),
            (is_shared & has_other, np.append(_START[:-1], _SECOND_WORD)),
        )
    )
    return Presence(is_recorded, first, np.where(is_recorded, np.minimum(first, second), first))


def _inputs(has: np.ndarray, recorded: np.ndarray, concept: np.ndarray, shares: Doubles) -> Floats:
    inputs = np.ones((*has.shape, len(_START)), np.float32)
    nearness = (shares + 0.01) * ~np.eye(len(shares), dtype=bool)
    for k, power in enumerate(_POWERS):
        # Whole numbers, so that their sums are exact in any order.
        weights = np.round(2**30 * (nearness / nearness.max(0)) ** power)
        votes, voters = has @ weights, (recorded @ weights)[concept]
        share = np.minimum(votes / (voters + 1), 1)
        inputs[..., k] = np.log((share + 0.01) / (1.01 - share))
    inputs[..., len(_POWERS)] = np.log((voters / 2**30) ** (1 / power) * nearness.max(0) + 0.01)
    return inputs


def _fitted(inputs: Floats, outcomes: np.ndarray, start: Doubles) -> Doubles:
    """By Newton's method, with a Gaussian prior around the start."""
    order = np.lexsort((outcomes, *inputs.T))[:: 1 + len(outcomes) // _MOST_EXAMPLES]
    x, y, weights = inputs[order].astype(float), outcomes[order], start
    for _ in range(25):
        p = logistic(np.einsum("nk,k->n", x, weights))
        slope = np.einsum("nk,n->k", x, y - p) - (weights - start)
        curve = np.einsum("nk,nl->kl", x * (p * (1 - p))[:, None], x) + np.eye(len(start))
        weights = weights + np.linalg.solve(curve, slope).clip(-0.5, 0.5)
    return weights
