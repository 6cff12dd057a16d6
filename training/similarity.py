"""Fitting the universal similarity of sounds to the links in the experts' cognates."""

from typing import NamedTuple

import numpy as np

from lingpy_em.detect.default.em import expected_links, run_em
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.similarity import LEVELS, Similarity, Sounds, describe_sounds
from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.learning import Adam


class Links(NamedTuple):
    """For every two sounds of a list: how often cognates link them, and how often chance would."""

    sounds: Sounds
    observed: Floats
    expected: Floats


def plain_similarity() -> Similarity:
    """Where the fit starts: the narrower the class that two sounds share, the likelier the link."""
    affinity = np.zeros((describe_sounds(["a"]).traits.shape[1],) * 2, np.float32)
    sameness = np.array([[0.3, 0.3, 0.6, 0.7, 2.3], [0.25, 0.25, 0.5, 0.6, 3.0]], np.float32)
    return Similarity(sameness, affinity)


def count_links(family: LanguagePairs, cognate: np.ndarray) -> Links:
    observed, expected = np.zeros((2, *[len(family.corpus.sounds)] * 2), np.float32)
    for a, b in family.some_pairs(60):
        comparison = family.compare(a, b)
        gold = cognate[family.corpus.slots_between(a, b, comparison.pairs)].astype(np.float32)
        state, shape = run_em(comparison, 1)[1], comparison.prior.shape
        _, counts = expected_links(comparison.cells, state.odds, state.links, gold, *shape)
        counts /= counts.sum() + 20  # distant languages, for which the table matters, count fully
        cells = np.ix_(comparison.a.inventory, comparison.b.inventory)
        observed[cells] += counts
        expected[cells] += counts.sum() * np.outer(
            comparison.a.frequencies, comparison.b.frequencies
        )
    return Links(family.sounds, observed + observed.T, expected + expected.T)


def fit_similarity(lists: list[Links], penalty: float = 0.002, steps: int = 120) -> Similarity:
    """Poisson regression, with a free term for each sound of each list. Lists count equally."""
    similarity = plain_similarity()
    adam = Adam(similarity, steps, rate=0.03, decay=0)
    scales = [np.ones(len(links.observed), np.float32) for links in lists]
    same = [
        np.stack([level[:, None] == level for level in links.sounds.classes.T], dtype=np.float32)
        for links in lists
    ]
    for _ in range(steps):
        sameness, affinity = np.zeros((2, LEVELS)), penalty * similarity.affinity
        for (sounds, observed, expected), scale, equal in zip(lists, scales, same, strict=True):
            fitted = expected * np.exp(similarity.log_odds(sounds))
            for _ in range(3):
                scale[:] = np.sqrt(scale * (observed.sum(1) + 1e-9) / (fitted @ scale + 1e-12))
            errors = (fitted * scale * scale[:, None] - observed) / (observed.sum() * len(lists))
            affinity += sounds.traits.T @ errors @ sounds.traits
            sameness += np.stack([~sounds.is_vowel, sounds.is_vowel]) @ (equal * errors).sum(2).T
        adam.descend([sameness, (affinity + affinity.T) / 2])
    return similarity
