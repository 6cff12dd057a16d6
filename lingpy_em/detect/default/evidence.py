"""What is known of a pair of words once EM has run: the inputs of the pair network.

Where each word has a value, the lower and the higher are given, so that neither word comes first.
"""

import math

import numpy as np

from lingpy_em.align.pair_hmm import FIRST_A, FIRST_B, LENGTH_A, LENGTH_B
from lingpy_em.detect.default.chance import DEVIATION, LEVEL, MEAN
from lingpy_em.detect.default.em import Comparison, State, compare, expected_links, run_em
from lingpy_em.detect.default.languages import Language
from lingpy_em.detect.default.links import LINK_INPUTS, describe_links, tone_evidence
from lingpy_em.detect.default.similarity import LEVEL_NAMES, LEVELS
from lingpy_em.detect.default.words import WORD_INPUTS, WORD_MEASURES, describe_words
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, differs, load, smaller, spread, store
from lingpy_em.numeric.network import input_names
from lingpy_em.support.limits import MAX_SOUNDS_IN_WORD

INPUTS = (
    *input_names(("before_em", "after_em"), ("score", "above_chance", "lower_z", "higher_z")),
    "posterior", "z_score",
    *LINK_INPUTS,
    *input_names(WORD_INPUTS, ("lower", "higher")),
    *input_names(["distance_by"], LEVEL_NAMES),
    "tone_log_odds", "same_tone",
    # Of the two languages: their share of cognates by EM, and by `below_chance`; their mean
    # z-score; how many pairs they have; whether they are the same language.
    "share", "share_below_chance", "mean_z_score", "log_pairs", "same_language",
)  # fmt: skip
WIDTH = len(INPUTS)
#: The first column of each group of inputs.
BEFORE_EM, AFTER_EM, POSTERIOR, Z_SCORE = map(
    INPUTS.index, ("before_em_score", "after_em_score", "posterior", "z_score")
)
LINKS, WORDS, DISTANCES, TONES, LANGUAGES = map(
    INPUTS.index, (LINK_INPUTS[0], "length_lower", "distance_by_sound", "tone_log_odds", "share")
)
SHARE, SHARE_BELOW, MEAN_Z_SCORE, SIZE, SYNONYMS = range(LANGUAGES, WIDTH)

# With this many pairs, EM has all that it needs; more would only tell the training lists apart.
_ENOUGH_PAIRS = 150
_NO_INPUTS, _NO_LINKS = np.empty((0, WIDTH), np.float32), np.empty((0, 0, 0), np.float32)


def gather_evidence(
    a: Language, b: Language, similarity: Floats, iterations: int, inputs: Floats
) -> None:
    """Run EM, and fill in a row of zeros for each pair of words."""
    tones, responsibilities = _gather(a, b, similarity, iterations, inputs, _NO_LINKS)
    if np.count_nonzero(tones):
        inputs[:, TONES:LANGUAGES] = tone_evidence(tones, responsibilities)


def expected_and_seen(a: Language, b: Language, similarity: Floats) -> Floats:
    """For each two sounds: the links that the prior leads one to expect, and those of an E-step."""
    links = np.empty((2, *similarity.shape), np.float32)
    _gather(a, b, similarity, 0, _NO_INPUTS, links)
    return links


@kernel
def _gather(
    a: Language, b: Language, similarity: Floats, iterations: int, inputs: Floats, links: Floats
) -> tuple[Indices, Floats]:
    """Run EM, and fill in `links` if it is not empty, or else `inputs`.

    It is all one kernel, since threads wait for each other at every return to Python, and since a
    second kernel that runs EM would add seconds to the first compilation.
    """
    comparison = compare(a, b, similarity)
    pairs, cells = comparison.pairs, comparison.cells
    first, last = run_em(comparison, iterations)
    if len(links):
        _count_links(comparison, last, links)
        return pairs, last.responsibilities
    for column, state in ((BEFORE_EM, first), (AFTER_EM, last)):
        _against_chance(state, inputs, column)
    matched_a, matched_b, tones = describe_links(
        a.labels, b.labels, cells, last.odds, last.links, inputs[:, LINKS:WORDS]
    )
    of_a = describe_words(a.words, a.labels, a.roles, pairs[0], matched_a, last.responsibilities)
    of_b = describe_words(b.words, b.labels, b.roles, pairs[1], matched_b, last.responsibilities)
    for pair in range(len(inputs)):
        for k in range(WORD_MEASURES):
            inputs[pair, WORDS + 2 * k] = min(of_a[pair, k], of_b[pair, k])
            inputs[pair, WORDS + 2 * k + 1] = max(of_a[pair, k], of_b[pair, k])
    edit_distances(a.labels, b.labels, cells.spans, inputs[:, DISTANCES:TONES])
    _describe_languages(inputs, a.number == b.number)
    return tones, last.responsibilities


@kernel
def _count_links(comparison: Comparison, state: State, links: Floats) -> None:
    a, b, _, cells, prior = comparison
    _, seen = expected_links(cells, state.odds, state.links, state.responsibilities, *prior.shape)
    total = 0.0
    for x in range(len(a.inventory)):
        for y in range(len(b.inventory)):
            total += seen[x, y]
    for x in range(len(a.inventory)):
        for y in range(len(b.inventory)):
            links[0, x, y] = total * prior[x, y] * a.frequencies[x] * b.frequencies[y]
            links[1, x, y] = seen[x, y]


@kernel
def _against_chance(state: State, inputs: Floats, column: int) -> None:
    """The score, and how far it lies above each word's level of chance."""
    scores, a, b = state.scores, state.chance_a, state.chance_b
    for pair in range(len(scores)):
        score = np.float64(scores[pair])
        z_a = (score - a[pair, MEAN]) / a[pair, DEVIATION]
        z_b = (score - b[pair, MEAN]) / b[pair, DEVIATION]
        above = score - (a[pair, LEVEL] + b[pair, LEVEL]) / 2
        for k, value in enumerate((score, above, min(z_a, z_b), max(z_a, z_b))):
            inputs[pair, column + k] = value / (abs(value) + 10)  # high scores all mean the same
        inputs[pair, POSTERIOR] = state.posteriors[pair]
        inputs[pair, Z_SCORE] = min((z_a + z_b) / 2, 4)


@kernel
def below_chance(z_score: float) -> float:
    """A soft test for z < 0.

    Half of the unrelated pairs pass it and hardly any cognates, so its mean gives their share
    even where many cognates cannot be recognised (Storey 2002).
    """
    return 1 / (1 + math.exp(np.float32(3) * z_score))


@kernel
def _describe_languages(inputs: Floats, synonyms: bool) -> None:
    pairs = len(inputs)
    cognates = below = z_scores = 0.0
    for pair in range(pairs):
        cognates += inputs[pair, POSTERIOR]
        below += below_chance(inputs[pair, Z_SCORE])
        z_scores += min(inputs[pair, Z_SCORE], 2)
    share, size = (cognates + 0.5) / (pairs + 5), _ENOUGH_PAIRS if synonyms else pairs
    log_size = math.log(min(size, _ENOUGH_PAIRS))
    for pair in range(pairs):
        inputs[pair, SHARE_BELOW], inputs[pair, MEAN_Z_SCORE] = smoothed_means(
            below, z_scores, pairs
        )
        inputs[pair, SHARE], inputs[pair, SIZE], inputs[pair, SYNONYMS] = share, log_size, synonyms


@kernel
def smoothed_means(below: float, z_scores: float, pairs: float) -> tuple[float, float]:
    """The means of these two sums, with five made-up pairs of typical value."""
    return (below + 1.5) / (pairs + 5), (z_scores + 2.5) / (pairs + 5)


@kernel
def edit_distances(labels_a: Floats, labels_b: Floats, spans: Indices, distances: Floats) -> None:
    """Levenshtein distances over the longer length, with a lane for each level of sound classes."""
    row = np.empty((MAX_SOUNDS_IN_WORD, LANES), np.float32)
    for pair in range(len(spans)):
        n, m = spans[pair, LENGTH_A], spans[pair, LENGTH_B]
        for j in range(m):
            store(row, j * LANES, spread(j + 1))
        for i in range(n):
            sound = load(labels_a, (spans[pair, FIRST_A] + i) * LANES)
            diagonal, left = spread(i), spread(i + 1)
            for j in range(m):
                changed = differs(sound, load(labels_b, (spans[pair, FIRST_B] + j) * LANES))
                above = load(row, j * LANES)
                left = smaller(diagonal + changed, smaller(above, left) + 1)
                store(row, j * LANES, left)
                diagonal = above
        for level in range(LEVELS):
            distances[pair, level] = row[m - 1, level] / max(n, m)
