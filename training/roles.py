"""Fitting the network of roles, through the pair HMM, to tell cognates from other pairs."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from lingpy_em.align import pair_hmm as hmm
from lingpy_em.detect.corpus import sums_around
from lingpy_em.detect.default.em import run_em
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.roles import (
    END,
    GAP,
    HEAD,
    INPUTS,
    START,
    TAIL,
    WEIGHT,
    role_inputs,
    roles_from,
)
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.learning import Adam, Learner
from lingpy_em.numeric.network import Network

#: Outputs that treat all sounds alike: a gap costs 0.12 inside a word, 0.16 before it, 0.45 after.
PLAIN = np.array([2.2, -2.0, 1.66, 0.2, 0, 0], np.float32)


class Examples(NamedTuple):
    """Pairs of words."""

    #: A row for each sound of each first word, and of each second word.
    inputs_a: Floats
    inputs_b: Floats
    lengths: Indices
    #: For each cell of each pair.
    odds: Floats
    cognate: Floats
    #: The log odds of cognacy for the two languages at large.
    priors: Floats


def ranges(firsts: Indices, lengths: Indices) -> Indices:
    return np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def plain_roles() -> Network:
    nothing = np.zeros(len(INPUTS), np.float32)
    return Network(nothing, nothing, (np.vstack([np.outer(nothing, PLAIN), PLAIN]),))


def draw_examples(family: LanguagePairs, cognate: np.ndarray, count: int) -> Examples:
    """Pairs at random, with the odds that EM finds for them unaided."""
    rng, language_pairs = np.random.default_rng(0), family.some_pairs(50)
    inputs = [role_inputs(language.words, language.labels) for language in family.languages]
    parts = []
    for a, b in language_pairs:
        comparison = family.compare(a, b)
        odds = run_em(comparison, 2)[1].odds
        gold = cognate[family.corpus.slots_between(a, b, comparison.pairs)].astype(np.float32)
        drawn = rng.integers(len(gold), size=count // len(language_pairs) + 1)
        spans = comparison.cells.spans[drawn]
        firsts, lengths = spans[:, :2].T, spans[:, 2:4].T
        rows = [inputs[x][ranges(f, n)] for x, f, n in zip((a, b), firsts, lengths, strict=True)]
        odds = odds[ranges(spans[:, hmm.FIRST_CELL], lengths.prod(0))]
        prior = np.full(len(drawn), logit((gold.sum() + 0.5) / (len(gold) + 1)))
        parts.append(Examples(rows[0], rows[1], lengths.T, odds, gold[drawn], prior))
    return joined(parts)


def joined(parts: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def fit_roles(examples: Examples, steps: int = 1500) -> Network:
    """A linear map: hidden layers fit the training families better, and no others."""
    rng, batch = np.random.default_rng(0), 192
    inputs = np.vstack([examples.inputs_a, examples.inputs_b])
    learner = Learner.anew(inputs, [len(PLAIN)], rng)
    inputs, lengths = learner.standardise(inputs), examples.lengths
    firsts = (np.cumsum(lengths.T) - lengths.T.ravel()).reshape(2, -1).T
    first_cells = np.cumsum(lengths.prod(1)) - lengths.prod(1)
    adam = Adam(learner.layers, steps, rate=0.006, decay=0.3)
    for _ in range(steps):
        pairs = rng.integers(len(lengths), size=batch)
        sizes = lengths[pairs].ravel()
        starts = np.append(0, np.cumsum(sizes))
        spans = np.column_stack([starts[:-1].reshape(-1, 2), lengths[pairs], first_cells[pairs]])
        outputs = learner.forward(inputs[ranges(firsts[pairs].ravel(), sizes)]) + PLAIN
        scores, slopes = score_slopes(outputs, starts, spans, examples.odds)
        errors = expit(scores + examples.priors[pairs]) - examples.cognate[pairs]
        slopes *= np.repeat(np.repeat(errors / batch, 2), sizes)[:, None]
        adam.descend(learner.backward(slopes))
    learner.layers[-1][-1] += PLAIN
    return learner.network()


def score_slopes(
    outputs: Floats, starts: Indices, spans: Indices, odds: Floats
) -> tuple[Floats, Floats]:
    """Each pair's log odds, and their derivative by each output. No word may be in two pairs."""
    roles = roles_from(outputs, starts)
    scores, (by_weight, linked, opens, closes) = _expectations(roles, spans, odds)
    in_head, in_tail = sums_around(opens, starts)[1], sums_around(closes, starts)[0]
    slopes = np.empty_like(outputs)
    slopes[:, WEIGHT] = by_weight * roles[:, hmm.WEIGHT] * (1 - roles[:, hmm.WEIGHT])
    slopes[:, GAP] = (1 - linked - in_head - in_tail) * (1 - roles[:, hmm.GAP])
    slopes[:, HEAD] = -in_head * expit(outputs[:, HEAD])
    slopes[:, TAIL] = -in_tail * expit(outputs[:, TAIL])
    slopes[:, START], slopes[:, END] = opens, closes
    return scores, slopes


@kernel
def _expectations(roles: Floats, spans: Indices, odds: Floats) -> tuple[Floats, Floats]:
    """For each sound: the slope by its weight; the chance that it is linked, first, and last."""
    scores, found = np.empty(len(spans), np.float32), np.zeros((4, len(roles)), np.float32)
    tables, sums, pairs = np.empty(hmm.TABLES_SHAPE), np.empty(len(spans)), np.arange(len(spans))
    links = np.empty(len(odds), np.float32)
    for pair in range(len(spans)):
        hmm.forward_backward(roles, roles, spans, pairs[pair : pair + 1], odds, tables, links, sums)
        summed = sums[pair]
        scores[pair] = math.log(summed)
        cell = spans[pair, hmm.FIRST_CELL]
        for i in range(spans[pair, hmm.LENGTH_A]):
            for j in range(spans[pair, hmm.LENGTH_B]):
                a, b = spans[pair, hmm.FIRST_A] + i, spans[pair, hmm.FIRST_B] + j
                factor, linked = tables[hmm.FACTOR, i + 1, j + 1], tables[hmm.LINKED, i + 1, j + 1]
                opening = factor * roles[a, hmm.START] * roles[b, hmm.START]
                for own, other in ((a, b), (b, a)):
                    found[0, own] += (
                        links[cell] * roles[other, hmm.WEIGHT] * (odds[cell] - 1) / factor
                    )
                    found[1, own] += links[cell]
                    found[2, own] += links[cell] * opening / linked
                    found[3, own] += linked * roles[a, hmm.END] * roles[b, hmm.END] / summed
                cell += 1
    return scores, found
