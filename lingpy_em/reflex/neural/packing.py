"""Several examples in one row of the transformer's input.

A compiled step has arrays of fixed size. With a row for each example, most of them would be blank.
"""

from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.reflex.neural.vocabulary import BLANK

Numbers = NDArray[np.integer]

#: The steps whose examples are drawn at one go.
STEPS_DRAWN = 100
#: Narrower rows would only mean more of them, and each costs time.
_NARROWEST = 32
#: The share of the examples that may find no room in those steps. They are dropped.
_LEFT_OVER = 0.02


class Examples(NamedTuple):
    """A row for each. BLANK marks the symbols that are not there, or not to be seen."""

    symbols: Numbers
    #: Each symbol's position in its word, and its language.
    places: Numbers
    languages: Numbers
    targets: Numbers
    #: The target's word, from START to END.
    words: Numbers

    def sizes(self) -> Numbers:
        """How many symbols the encoder and the decoder read of each."""
        return np.c_[(self.symbols != BLANK).sum(1), (self.words != BLANK).sum(1) - 1]


class Packed(NamedTuple):
    """The examples of one step."""

    #: By field, row and position: see `Known` and `Written`.
    known: Numbers
    written: Numbers
    #: By row and position: the symbol that should be written next.
    following: Numbers


def packed(draws: Iterator[Examples]) -> Iterator[Packed]:
    """Each draw is spread over STEPS_DRAWN steps, with as few rows as the first one needs."""
    first = next(draws)
    longest, in_step = first.words.shape[1] - 1, len(first.words) // STEPS_DRAWN
    widths = (
        max(first.symbols.shape[1], _NARROWEST),
        max(longest, min(in_step * longest, _NARROWEST)),
    )
    rows = next(
        rows
        for rows in count(1)
        if np.mean(_seats(first.sizes(), rows, widths)[:, 0] < 0) <= _LEFT_OVER
    )
    for draw in chain([first], draws):
        row, read_from, written_from = _seats(draw.sizes(), rows, widths).T
        about = draw.targets[:, None], np.arange(1, len(row) + 1)[:, None]
        known = _laid_out(
            (draw.symbols, draw.places, *about, draw.languages),
            draw.symbols != BLANK,
            row,
            read_from,
            (rows, widths[0]),
        )
        written = _laid_out(
            (draw.words[:, :-1], np.arange(draw.words.shape[1] - 1), *about, draw.words[:, 1:]),
            draw.words[:, 1:] != BLANK,
            row,
            written_from,
            (rows, widths[1]),
        )
        yield from map(Packed, known, written[:, :-1], written[:, -1])


def _seats(sizes: Numbers, rows: int, widths: tuple[int, int]) -> Numbers:
    """Each example's row among those of all steps, or -1, and where its two parts start in it.

    It takes the first row with room, in its own step or a later one.
    """
    used = [[0, 0] for _ in range(STEPS_DRAWN * rows)]
    seats = []
    for i, (read, written) in enumerate(sizes.tolist()):
        for row in range(i * STEPS_DRAWN // len(sizes) * rows, len(used)):
            a, b = used[row]
            if a + read <= widths[0] and b + written <= widths[1]:
                seats.append((row, a, b))
                used[row] = [a + read, b + written]
                break
        else:
            seats.append((-1, 0, 0))
    return np.array(seats)


def _laid_out(
    fields: tuple, kept: np.ndarray, row: Numbers, start: Numbers, shape: tuple[int, int]
) -> Numbers:
    """By step, field, row and position."""
    kept = kept & (row >= 0)[:, None]
    example = kept.nonzero()[0]
    position = start[example] + kept.cumsum(1)[kept] - 1
    cells = np.zeros((STEPS_DRAWN, len(fields), *shape), np.int32)
    step, row = np.divmod(row[example], shape[0])
    for k, field in enumerate(fields):
        cells[step, k, row, position] = np.broadcast_to(field, kept.shape)[kept]
    return cells
