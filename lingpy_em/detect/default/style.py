"""Learning from a user's judgements how finely they split, and what evidence they go by."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from lingpy_em.arrays import Floats, Indices
from lingpy_em.detect.corpus import UNJUDGED, Corpus

#: How firmly each factor of `_inputs` is held to the shipped model's, which is 1 for the first.
STIFFNESS = np.array([10.0, 2.0, 20.0, 20.0, 2.0])
#: Of more than these, every n-th is enough for five factors, and bounds the memory.
ENOUGH_PAIRS = 2_000_000


def fit_style(
    corpus: Corpus, steps: Sequence[Floats], judged: Indices, concepts: Sequence[int]
) -> np.ndarray:
    """The factors of a ridge logistic regression on the judged pairs of these concepts."""
    stride = corpus.pair_count // ENOUGH_PAIRS + 1
    inputs, cognate, weights = [np.empty((0, len(STIFFNESS)))], [np.empty(0)], [np.empty(0)]
    for concept in concepts:
        members = corpus.members(concept)
        a, b = judged[members][np.array(np.triu_indices(len(members), 1))]
        both = np.flatnonzero(np.minimum(a, b) > UNJUDGED)[concept % stride :: stride]
        inputs.append(_inputs(corpus, steps, concept)[both])
        cognate.append((a == b)[both])
        weights.append(np.full(len(both), stride / len(members)))  # each word counts once
    return _regress(np.concatenate(inputs), np.concatenate(cognate), np.concatenate(weights))


def in_style(corpus: Corpus, steps: Sequence[Floats], concept: int, factors: np.ndarray) -> Floats:
    """The last step's probabilities for one concept, as the linguist would give them."""
    return expit((_inputs(corpus, steps, concept) * factors).sum(1)).astype(np.float32)


def _inputs(corpus: Corpus, steps: Sequence[Floats], concept: int) -> np.ndarray:
    slots = corpus.pair_slots(concept)
    em, pair, last = (logit(np.clip(step[slots], 1e-3, 1 - 1e-3)) for step in steps)
    languages = corpus.language_of[corpus.members(concept)]
    a, b = languages[np.array(np.triu_indices(len(languages), 1))]
    return np.stack([last, np.ones_like(last), pair - last, (em - last) / 2, a == b], 1)


def _regress(inputs: np.ndarray, cognate: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By Newton's method in short steps; with `einsum`, since BLAS's sums vary with the cores."""
    shipped = np.eye(len(STIFFNESS))[0]
    factors = shipped.copy()
    for _ in range(12):
        p = expit(np.einsum("pi,i->p", inputs, factors))
        slope = np.einsum("pi,p->i", inputs, weights * (p - cognate))
        curve = np.einsum("pi,pj->ij", inputs * (weights * p * (1 - p))[:, None], inputs)
        step = np.linalg.solve(curve + np.diag(STIFFNESS), slope + STIFFNESS * (factors - shipped))
        factors -= step / max(1, 2 * np.abs(step).max())
    return factors
