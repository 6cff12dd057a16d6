"""The kernels of the multiple aligner, which maximise the sum of scores over all pairs of forms.

The forms of a set join its alignment one by one. Then it is cut in two and joined again, in many
ways (Berger & Munson 1991): the forms that fill a column against those that do not, and each form
against the rest. Each side of a cut is a *profile*: the weight of each symbol in each column.
"""

from typing import NamedTuple

import numpy as np

from lingpy_em.align.scores import INNER_GAP, POSITIONS
from lingpy_em.numeric.arrays import Doubles, Indices
from lingpy_em.numeric.kernel import kernel

#: The columns of `PackedSets.segments`. A symbol is a sound in a position, numbered as `sound *
#: POSITIONS + position`. A gap before the segment is at a morpheme's edge if AT_EDGE is 1.
SYMBOL, AT_EDGE, COLUMN = range(3)

_BOTH, _ONE_ONLY, _OTHER_ONLY = range(3)
#: Sums that differ only by rounding are ties, or the processor would choose among them.
_TIE = 1e-7


class PackedSets(NamedTuple):
    """The distinct forms of some sets. Each `starts` has one entry more than there are items.

    A *block* is a form, or several that the linguist has aligned. They keep their columns, and can
    only gain a gap in all of them at once.
    """

    segments: Indices
    form_starts: Indices
    weights: Doubles
    #: Each block's first form, and each set's first block.
    block_starts: Indices
    set_starts: Indices
    #: For each set, the first of the blocks that join only once the others are settled.
    first_late: Indices


@kernel
def align_sets(forms: PackedSets, by_sound: Doubles, by_position: Doubles) -> Indices:
    """Change the segments into cells of their sets' alignments, and return the sets' widths."""
    cells, form_starts, _, block_starts, set_starts, first_late = forms
    widths = np.empty(len(first_late), np.int64)
    # The side of a cut that each form is on: 0 or 1.
    sides = np.empty(len(form_starts), np.int64)
    # Each set numbers its own symbols, so that its profiles are small.
    numbers = np.empty(len(by_sound) * POSITIONS, np.int64)
    symbols = np.empty(len(numbers), np.int64)
    for s in range(len(widths)):
        first, early = block_starts[set_starts[s]], block_starts[first_late[s]]
        own = range(form_starts[first], form_starts[block_starts[set_starts[s + 1]]])
        size = longest = 0
        for i in own:
            numbers[cells[i, SYMBOL]] = -1
        for i in own:
            symbol = cells[i, SYMBOL]
            if numbers[symbol] < 0:
                numbers[symbol], symbols[size], size = size, symbol, size + 1
            cells[i, SYMBOL] = numbers[symbol]
            if cells[i, COLUMN] >= longest:
                longest = cells[i, COLUMN] + 1
        scores = np.zeros((size + 2, size + 2))  # the two gaps come last
        for x in range(size):
            for y in range(size + 2):
                sound = symbols[y] // POSITIONS if y < size else len(by_sound) - 1
                position = symbols[y] % POSITIONS if y < size else INNER_GAP + y - size
                scores[x, y] = scores[y, x] = (
                    by_sound[symbols[x] // POSITIONS, sound]
                    + by_position[symbols[x] % POSITIONS, position]
                )

        width, blocks = 0, range(set_starts[s], first_late[s])
        for joining in range(set_starts[s], set_starts[s + 1]):
            stop = block_starts[joining + 1]
            for form in range(first, stop):
                sides[form] = form >= block_starts[joining]
            width = _join(forms, sides, first, stop, width + longest, scores)
            if stop != early or len(blocks) < 3:
                continue
            column = 0
            while column < width:
                filling = 0
                for block in blocks:
                    fills, one, end = 0, block_starts[block], block_starts[block + 1]
                    for i in range(form_starts[one], form_starts[end]):
                        fills |= cells[i, COLUMN] == column
                    for form in range(one, end):
                        sides[form] = fills
                    filling += fills
                if 1 < filling < len(blocks) - 1:
                    width = _join(forms, sides, first, stop, width, scores)
                column += 1
            for block in blocks:
                for form in range(first, stop):
                    sides[form] = block_starts[block] <= form < block_starts[block + 1]
                width = _join(forms, sides, first, stop, width, scores)
        widths[s] = width
    return widths


@kernel
def _join(
    forms: PackedSets, sides: Indices, first: int, stop: int, width: int, scores: Doubles
) -> int:
    """Align the two sides of these forms with each other, and return the new width."""
    cells, form_starts, weights, gap = (
        forms.segments,
        forms.form_starts,
        forms.weights,
        len(scores) - 2,
    )
    # For each side, each old column's number once the empty ones are dropped.
    kept = np.zeros((2, width + 1), np.int64)
    for form in range(first, stop):
        for i in range(form_starts[form], form_starts[form + 1]):
            kept[sides[form], cells[i, COLUMN] + 1] = 1
    for side in range(2):
        for j in range(width):
            kept[side, j + 1] += kept[side, j]

    # And the weight of each kind of gap that a new column before this one would have.
    profiles, openings = np.zeros((2, width, gap + 2)), np.zeros((2, width + 1, 2))
    for form in range(first, stop):
        side, j = sides[form], 0
        for i in range(form_starts[form], form_starts[form + 1] + 1):
            is_end = i == form_starts[form + 1]
            column = kept[side, width if is_end else cells[i, COLUMN]]
            at_edge = 1 if is_end else cells[i, AT_EDGE]
            while j <= column:
                openings[side, j, at_edge] += weights[form]
                if j < column or not is_end:
                    symbol = gap + at_edge if j < column else cells[i, SYMBOL]
                    profiles[side, j, symbol] += weights[form]
                j += 1

    # Each column against each symbol.
    n, m, against = kept[0, width], kept[1, width], np.zeros((2, width, gap + 2))
    for side in range(2):
        for j in range(kept[side, width]):
            for x in range(gap + 2):
                if profiles[side, j, x]:
                    for y in range(0 if side else gap, gap + 2):
                        against[side, j, y] += profiles[side, j, x] * scores[x, y]

    # Needleman & Wunsch (1970), with a price for each gap that depends on its place.
    best, moves = np.zeros((n + 1, m + 1)), np.zeros((n + 1, m + 1), np.int64)
    for j in range(n + 1):
        for i in range(m + 1):
            both = one = other = -1e30
            if j and i:
                both = best[j - 1, i - 1]
                for x in range(gap + 2):
                    both += profiles[0, j - 1, x] * against[1, i - 1, x]
            if j:
                one = best[j - 1, i] + against[0, j - 1, gap] * openings[1, i, 0]
                one += against[0, j - 1, gap + 1] * openings[1, i, 1]
            if i:
                other = best[j, i - 1] + against[1, i - 1, gap] * openings[0, j, 0]
                other += against[1, i - 1, gap + 1] * openings[0, j, 1]
            score, move = (one, _ONE_ONLY) if one > both + _TIE else (both, _BOTH)
            score, move = (other, _OTHER_ONLY) if other > score + _TIE else (score, move)
            best[j, i], moves[j, i] = score if j or i else 0.0, move

    from_end, steps = np.zeros((2, width), np.int64), 0
    while n or m:
        move, steps = moves[n, m], steps + 1
        if move != _OTHER_ONLY:
            n -= 1
            from_end[0, n] = steps
        if move != _ONE_ONLY:
            m -= 1
            from_end[1, m] = steps
    for form in range(first, stop):
        for i in range(form_starts[form], form_starts[form + 1]):
            cells[i, COLUMN] = steps - from_end[sides[form], kept[sides[form], cells[i, COLUMN]]]
    return steps
