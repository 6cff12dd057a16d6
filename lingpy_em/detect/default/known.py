"""The user's weights for correspondences, carried over from the paper's scale to this model's."""

import numpy as np

from lingpy_em.align.pair_hmm import END, GAP, START
from lingpy_em.detect.corpus import sums_around
from lingpy_em.detect.default.languages import Language
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.numeric.arrays import Floats

# The paper's weights for identical sounds and for a gap.
IDENTICAL, USUAL_GAP = 25_000, 10
# The paper's scale is far steeper than the fitted one. This power takes its weight for two unlike
# consonants, 20, to about their similarity here.
POWER = 0.6


def weight_of_strength(strength: float) -> int:
    """Sounds that only ever correspond to each other weigh as identical ones."""
    return max(round(IDENTICAL * strength ** (1 / POWER)), 1)


def with_known_sounds(
    known: KnownSounds, a: Language, b: Language, similarity: Floats
) -> tuple[Language, Language, Floats]:
    weights = np.full(np.add(similarity.shape, 1), np.nan)
    known.apply(a.number, b.number, weights)
    given = np.clip(weights[:-1, :-1] / IDENTICAL, 1e-8, 100) ** POWER
    similarity = np.where(np.isnan(given), similarity, given).astype(np.float32)
    return _with_gaps(a, weights[:-1, -1]), _with_gaps(b, weights[-1, :-1]), similarity


def _with_gaps(language: Language, weights: np.ndarray) -> Language:
    """Scale the price of leaving a sound out, inside a word and at its ends. Free is the best."""
    if np.isnan(weights).all():
        return language
    roles = language.roles.copy()
    wished = (
        POWER * np.log(np.nan_to_num(weights, nan=USUAL_GAP) / USUAL_GAP)[language.words.sounds]
    )
    change = np.clip(wished, -3, -np.log(roles[:, GAP]))
    roles[:, GAP] *= np.exp(change)
    for end, left_out in zip((START, END), sums_around(change, language.words.starts), strict=True):
        roles[:, end] *= np.exp(np.clip(left_out, -3, np.maximum(-np.log(roles[:, end]), 0)))
    return language._replace(roles=roles)
