"""Measures of the links between two words: which sounds correspond, and how well."""

import math

import numpy as np

from lingpy_em.align.pair_hmm import FIRST_A, FIRST_B, FIRST_CELL, LENGTH_A, LENGTH_B
from lingpy_em.detect.default.em import Cells
from lingpy_em.detect.default.labels import TONE, VOWEL
from lingpy_em.detect.default.similarity import LEVEL_NAMES, LEVELS
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, differs, load, spread, store
from lingpy_em.numeric.network import input_names

LINK_INPUTS = (
    # The links' log odds; the number of those that are regular, and of the others.
    *input_names(("log_odds", "regular", "irregular"), ("consonants", "vowels")),
    # The log odds of the first sounds; that they are linked; those of the first two consonants.
    "initial_odds", "initial_link", "first_consonant_odds", "second_consonant_odds",
    # The share of the links that join different sounds, at each level of classes.
    *input_names(["unlike"], LEVEL_NAMES),
)  # fmt: skip
LOG_ODDS, REGULAR, IRREGULAR = (
    LINK_INPUTS.index(f"{name}_consonants") for name in ("log_odds", "regular", "irregular")
)
INITIAL_ODDS, INITIAL_LINK, CONSONANT_ODDS, UNLIKE = map(
    LINK_INPUTS.index, ("initial_odds", "initial_link", "first_consonant_odds", "unlike_sound")
)

_NEGLIGIBLE = 0.02


@kernel
def describe_links(
    labels_a: Floats, labels_b: Floats, cells: Cells, odds: Floats, links: Floats, inputs: Floats
) -> tuple[Floats, Floats, Indices]:
    """Add the measures to `inputs`.

    Returns, for each sound of each pair's first word, the probability that it has a regular link;
    the same for the second words; and the tones of the two morphemes that are linked best.
    """
    spans, weights = cells.spans, cells.weights
    sounds_a = sounds_b = 0
    for pair in range(len(spans)):
        sounds_a, sounds_b = sounds_a + spans[pair, LENGTH_A], sounds_b + spans[pair, LENGTH_B]
    matched_a, matched_b = np.zeros(sounds_a, np.float32), np.zeros(sounds_b, np.float32)
    tones, sums = np.zeros((len(spans), 2), np.int64), np.empty(LANES, np.float32)
    at_a = at_b = 0
    for pair in range(len(spans)):
        a, b, first = spans[pair, FIRST_A], spans[pair, FIRST_B], spans[pair, FIRST_CELL]
        n, m = spans[pair, LENGTH_A], spans[pair, LENGTH_B]
        best, linked, unlike = 0.0, 1e-3, spread(0)
        for i in range(n):
            for j in range(m):
                cell = first + i * m + j
                link = links[cell]
                if link < _NEGLIGIBLE:
                    continue
                regular = link * odds[cell] / (odds[cell] + 1)
                matched_a[at_a + i] += regular
                matched_b[at_b + j] += regular
                vowel = int(max(labels_a[a + i, VOWEL], labels_b[b + j, VOWEL]))
                inputs[pair, LOG_ODDS + vowel] += link * weights[cell] * _log(odds[cell])
                inputs[pair, REGULAR + vowel] += regular
                inputs[pair, IRREGULAR + vowel] += link - regular
                linked += link
                one, other = load(labels_a, (a + i) * LANES), load(labels_b, (b + j) * LANES)
                unlike += differs(one, other) * link
                if regular * weights[cell] > best:
                    best = regular * weights[cell]
                    tones[pair, 0], tones[pair, 1] = labels_a[a + i, TONE], labels_b[b + j, TONE]
        store(sums, 0, unlike)
        for level in range(LEVELS):
            inputs[pair, UNLIKE + level] = sums[level] / linked
        inputs[pair, INITIAL_ODDS], inputs[pair, INITIAL_LINK] = _log(odds[first]), links[first]
        i = j = 0
        for k in range(2):
            while i < n and labels_a[a + i, VOWEL]:
                i += 1
            while j < m and labels_b[b + j, VOWEL]:
                j += 1
            if i < n and j < m:
                inputs[pair, CONSONANT_ODDS + k] = _log(odds[first + i * m + j])
            i, j = i + 1, j + 1
        at_a, at_b = at_a + n, at_b + m
    return matched_a, matched_b, tones


@kernel
def _log(odds: float) -> float:
    return math.log(odds + np.float32(0.04))  # one bad link must not outweigh all others


def tone_evidence(tones: Indices, posteriors: Floats) -> Floats:
    """The log odds of each pair's two tones in the other cognates, and whether they are equal."""
    x, y = tones.T
    tonal = (x > 0) & (y > 0)
    own = posteriors * tonal
    both = np.unique(x * (y.max() + 1) + y, return_inverse=True)[1]
    with_x, with_y, with_both = (np.bincount(key, own)[key] - own for key in (x, y, both))
    by_chance = with_x * with_y / (own.sum() - own + 1)
    regularity = np.log((with_both + 1) / (by_chance + 1))
    return np.stack([tonal * regularity, tonal * np.where(x == y, 1, -0.25)], 1)
