"""The EM algorithm of MacSween & Caines (2020: section 4), for one pair of languages.

θ[x, y] is the probability of sounds x and y as a column of an alignment of cognates; α[x] is that
of x in an unrelated word. The last symbol of each language is the gap.
"""

import math

import numpy as np

from lingpy_em.align.pairwise import needleman_wunsch
from lingpy_em.detect.corpus import NumberedWords
from lingpy_em.numeric.arrays import Doubles, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.support.limits import MAX_SOUNDS_IN_WORD

# Keeps logarithms finite where an expected count underflows, or the user turns smoothing off.
TINY = 1e-300


@kernel
def run_em(
    words_a: NumberedWords,
    words_b: NumberedWords,
    pairs: Indices,
    theta: Doubles,
    uniform_alpha: bool,
    prior: float,
    dynamic: bool,
    smoothing: float,
    iterations: int,
) -> tuple[Doubles, Doubles, Doubles, Doubles, Doubles, float]:
    """Each iteration's probabilities; then the last M-step's counts, θ, both α and the prior."""
    probabilities = np.empty((iterations, pairs.shape[1]))
    alpha_a = np.full(theta.shape[0], 1 / theta.shape[0])
    alpha_b = np.full(theta.shape[1], 1 / theta.shape[1])
    if not uniform_alpha:
        # Section 4.1.2: as in the M-step, taking every pair to be unrelated.
        _, unrelated = e_step(
            words_a, words_b, pairs, theta, alpha_a, alpha_b, 0.0, probabilities[0]
        )
        alpha_a, alpha_b = marginals(unrelated)
    cognate = theta
    for iteration in range(iterations):
        posterior = probabilities[iteration]
        cognate, unrelated = e_step(
            words_a, words_b, pairs, theta, alpha_a, alpha_b, prior, posterior
        )
        theta = m_step(cognate, smoothing)
        alpha_a, alpha_b = marginals(unrelated)  # equation 5
        if dynamic and len(posterior):  # section 5.2
            prior = min(max(posterior.mean(), TINY), 1 - 1e-12)
    return probabilities, cognate, theta, alpha_a, alpha_b, prior


@kernel
def e_step(
    words_a: NumberedWords,
    words_b: NumberedWords,
    pairs: Indices,
    theta: Doubles,
    alpha_a: Doubles,
    alpha_b: Doubles,
    prior: float,
    posterior: Doubles,
) -> tuple[Doubles, Doubles]:
    """The E-step (section 4.1): write each pair's probability of being cognate to `posterior`.

    Returns the expected counts of aligned sounds in cognate pairs and in unrelated ones.
    """
    log_theta = np.empty(theta.shape)
    log_ratio = np.empty(theta.shape)  # a column's share of equation 2 over equation 3
    log_alpha_b = np.empty(len(alpha_b))
    for y in range(len(alpha_b)):
        log_alpha_b[y] = math.log(max(alpha_b[y], TINY))
    for x in range(len(alpha_a)):
        log_alpha_a = math.log(max(alpha_a[x], TINY))
        for y in range(len(alpha_b)):
            log_theta[x, y] = math.log(max(theta[x, y], TINY))
            log_ratio[x, y] = log_theta[x, y] - log_alpha_a - log_alpha_b[y]

    cognate, unrelated = np.zeros(theta.shape), np.zeros(theta.shape)
    best = np.empty((MAX_SOUNDS_IN_WORD + 1, MAX_SOUNDS_IN_WORD + 1))
    columns = np.empty((2 * MAX_SOUNDS_IN_WORD, 2), np.int32)
    prior_log_odds = np.log(prior / (1 - prior))
    for pair in range(pairs.shape[1]):
        i, j = pairs[0, pair], pairs[1, pair]
        a = words_a.sounds[words_a.starts[i] : words_a.starts[i + 1]]
        b = words_b.sounds[words_b.starts[j] : words_b.starts[j + 1]]
        length = needleman_wunsch(a, b, log_theta, best, columns)
        log_odds = prior_log_odds
        for k in range(length):
            log_odds += log_ratio[columns[k, 0], columns[k, 1]]
        # Equation 4. The complement has its own formula because 1 - p would round to 0.
        posterior[pair] = 1 / (1 + np.exp(-log_odds))
        complement = 1 / (1 + np.exp(log_odds))
        for k in range(length):
            cognate[columns[k, 0], columns[k, 1]] += posterior[pair]
            unrelated[columns[k, 0], columns[k, 1]] += complement
    return cognate, unrelated


@kernel
def m_step(counts: Doubles, smoothing: float) -> Doubles:
    """Equation 7, with the added mass βK shared out by the sounds' frequencies in cognates.

    As printed, the equation does not sum to 1. This is the form that does:
    θ(x, y) = (count(x, y) + βK p(x) p(y)) / (N + βK), with K the number of pairs of symbols.
    """
    frequency_a, frequency_b = marginals(counts)
    added = smoothing * counts.size
    total = max(counts.sum() + added, TINY)
    theta = np.empty(counts.shape)
    for x in range(len(frequency_a)):
        for y in range(len(frequency_b)):
            theta[x, y] = (counts[x, y] + added * frequency_a[x] * frequency_b[y]) / total
    return theta


@kernel
def marginals(counts: Doubles) -> tuple[Doubles, Doubles]:
    """The relative frequency of each language's symbols."""
    total = max(counts.sum(), TINY)
    frequency_a, frequency_b = np.zeros(counts.shape[0]), np.zeros(counts.shape[1])
    for x in range(len(frequency_a)):
        for y in range(len(frequency_b)):
            frequency_a[x] += counts[x, y] / total
            frequency_b[y] += counts[x, y] / total
    return frequency_a, frequency_b
