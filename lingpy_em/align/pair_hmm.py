"""The sum over all alignments of two words, and how likely each two sounds are to be linked.

This is the forward-backward algorithm of a pair HMM (Durbin et al. 1998: chapter 4), in odds
against chance, so that the inner loops hold no logarithm. An alignment is a chain of links between
sounds. Its odds are the product of these factors:

- for a link of sounds that correspond with odds R: 1 + w·w'·(R - 1), with w their WEIGHTs;
- for each sound skipped between two links: its GAP (where both words skip, each order counts);
- the START of the two sounds of the first link, and the END of those of the last. They stand for
  all that goes before and after, so an affix or half a compound can be left out at one price.
"""

import math

import numpy as np

from lingpy_em.numeric.arrays import Doubles, Floats, Indices, counting_order
from lingpy_em.numeric.kernel import kernel
from lingpy_em.support.limits import MAX_SOUNDS_IN_WORD

#: The columns of an array of roles, which has a row for each sound of each word.
WEIGHT, GAP, START, END = range(4)
#: Bounds the odds of a link, so that the longest words cannot overflow.
MAX_ODDS = 200.0
#: Longer words are too few to be worth sorting by their lengths.
SORTED_LENGTHS = 16

#: The columns of an array of spans, which has a row for each pair of words: where each word starts
#: in its roles, their lengths, and where the pair's table of cells starts in a flat array.
FIRST_A, FIRST_B, LENGTH_A, LENGTH_B, FIRST_CELL = range(5)


@kernel
def align(roles_a: Floats, roles_b: Floats, spans: Indices, odds: Floats) -> tuple[Floats, Floats]:
    """Each pair's log odds, and for each of its cells the probability of a link."""
    scores, links = np.empty(len(spans), np.float32), np.empty(len(odds), np.float32)
    sums, shapes = np.empty(len(spans)), np.empty(len(spans), np.int64)
    for pair in range(len(spans)):
        n, m = spans[pair, LENGTH_A] % SORTED_LENGTHS, spans[pair, LENGTH_B] % SORTED_LENGTHS
        shapes[pair] = m * SORTED_LENGTHS + n
    order = counting_order(shapes, SORTED_LENGTHS**2)
    forward_backward(roles_a, roles_b, spans, order, odds, np.empty(TABLES_SHAPE), links, sums)
    for pair in range(len(spans)):
        scores[pair] = math.log(sums[pair])
    return scores, links


#: The working tables, by the sounds' places from 1: a link's factor; all chains up to and with it;
#: those that have then skipped to this cell; and all ways on from here to a further link.
FACTOR, LINKED, BEFORE, AFTER = range(4)
TABLES_SHAPE = (4, MAX_SOUNDS_IN_WORD + 2, MAX_SOUNDS_IN_WORD + 2)


@kernel
def forward_backward(
    roles_a: Floats,
    roles_b: Floats,
    spans: Indices,
    pairs: Indices,
    odds: Floats,
    tables: Doubles,
    links: Floats,
    sums: Doubles,
) -> None:
    """Fill in these pairs' `links`, and the `sums` of their odds. `tables` keeps the last one's."""
    # Unsigned indices spare Numba's test for negative ones.
    one = np.uint64(1)
    for pair in pairs:
        a, b = np.uint64(spans[pair, FIRST_A]), np.uint64(spans[pair, FIRST_B])
        n, m = np.uint64(spans[pair, LENGTH_A]), np.uint64(spans[pair, LENGTH_B])
        cell = np.uint64(spans[pair, FIRST_CELL])
        summed = 0.0
        for j in range(m + one):
            tables[BEFORE, 0, j] = 0.0
        for i in range(n):
            weight, gap = roles_a[a + i, WEIGHT], roles_a[a + i, GAP]
            start, end = roles_a[a + i, START], roles_a[a + i, END]
            left = diagonal = 0.0
            for j in range(m):
                factor = 1.0 + weight * roles_b[b + j, WEIGHT] * (odds[cell] - 1.0)
                linked = factor * (diagonal + start * roles_b[b + j, START])
                diagonal = tables[BEFORE, i, j + one]
                left = linked + gap * diagonal + roles_b[b + j, GAP] * left
                tables[FACTOR, i + one, j + one] = factor
                tables[LINKED, i + one, j + one] = linked
                tables[BEFORE, i + one, j + one] = left
                summed += linked * (end * roles_b[b + j, END])
                cell += one

        scale = 1 / summed
        for j in range(m):
            tables[AFTER, n + one, j + one] = 0.0
        for back_i in range(n):
            i = n - one - back_i  # type: ignore[assignment]
            gap, end = roles_a[a + i, GAP], roles_a[a + i, END]
            right = diagonal = 0.0
            for back_j in range(m):
                j = m - one - back_j  # type: ignore[assignment]
                cell -= one
                onward = diagonal + end * roles_b[b + j, END]
                links[cell] = tables[LINKED, i + one, j + one] * onward * scale
                diagonal = tables[AFTER, i + one + one, j + one]
                right = (
                    tables[FACTOR, i + one, j + one] * onward
                    + gap * diagonal
                    + roles_b[b + j, GAP] * right
                )
                tables[AFTER, i + one, j + one] = right
        sums[pair] = summed
