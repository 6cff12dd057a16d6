"""Learning from a user's judgements how finely they split, and what evidence they go by."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from lingpy_em.arrays import Floats, Indices
from lingpy_em.detect.corpus import UNJUDGED, Corpus

#: A concept shows the user's style if they judged this share of it. If they marked only the words
#: that they were sure of, it would seem that they join everything.
COMPLETE = 0.8
#: How firmly each factor of `_inputs` is held to the shipped model's, which is 1 for the first.
STIFFNESS = np.array([10.0, 2.0, 20.0, 20.0, 2.0])
#: Of more than these, every n-th is enough for five factors, and bounds the memory.
ENOUGH_PAIRS = 2_000_000


def in_users_style(corpus: Corpus, steps: Sequence[Floats], judged: Indices) -> Floats:
    """The last step's probabilities, corrected by a ridge logistic regression on judged pairs."""
    # A language that has no judgement yet makes no concept incomplete.
    started = np.isin(corpus.language_of, corpus.language_of[judged != UNJUDGED])
    stride = corpus.pair_count // ENOUGH_PAIRS + 1
    inputs, cognate, weights = [np.empty((0, len(STIFFNESS)))], [np.empty(0)], [np.empty(0)]
    for concept in range(len(corpus.concepts)):
        members = corpus.members(concept)
        if np.count_nonzero(judged[members]) >= COMPLETE * started[members].sum():
            a, b = judged[members][np.array(np.triu_indices(len(members), 1))]
            both = np.flatnonzero(np.minimum(a, b) > UNJUDGED)[concept % stride :: stride]
            inputs.append(_inputs(corpus, steps, concept)[both])
            cognate.append((a == b)[both])
            weights.append(np.full(len(both), stride / len(members)))  # each word counts once
    factors = _regress(np.concatenate(inputs), np.concatenate(cognate), np.concatenate(weights))
    found = np.empty(corpus.pair_count, np.float32)
    for concept in range(len(corpus.concepts)):
        log_odds = (_inputs(corpus, steps, concept) * factors).sum(1)
        found[corpus.pair_slots(concept)] = expit(log_odds)
    return found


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
