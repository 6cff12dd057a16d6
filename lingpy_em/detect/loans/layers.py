"""The two layers in which a language's words may resemble a donor's: loans, and inherited words.

Each layer has its own table of P(the language's sound | the donor's sound). That of loans starts
from the nearest sound that the language has, and the inherited one from all usual changes. EM fits
both, and a word is scored without its own counts.

The small numbers here were set by hand. The network was fitted with them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.scores import VOWEL, kind_of
from lingpy_em.numeric.arrays import Doubles, Floats, logistic
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP

ITERATIONS = 6
#: A table's start counts for as many cells of each sound.
SHRINKAGE = 3.0
#: For loans, and for inherited words: the power of the sounds' similarity; and the chance of a gap.
_SHARPNESS, _GAPS = (3.0, 1.0), (0.05, 0.15)
LOANS, INHERITED = range(2)
#: An adaptation of this probability is called usual.
_USUAL = 0.25
#: A word lacks a change if inherited words have that change this much more often than its sound.
_CLEAR_CHANGE = np.log(2.5)


class Trimmed(NamedTuple):
    """Two aligned words, without what only one has at an edge, which may be an affix."""

    columns: list[tuple[str, str]]
    #: The sounds left out of the donor's word, and of the other.
    dropped: int
    added: int

    @classmethod
    def of(cls, source: Form, word: Form) -> "Trimmed":
        columns = list(zip(source, word, strict=True))
        both = [j for j, column in enumerate(columns) if GAP not in column] or [0]
        outside = columns[: both[0]] + columns[both[-1] + 1 :]
        dropped = sum(x != GAP for x, _ in outside)
        return cls(columns[both[0] : both[-1] + 1], dropped, len(outside) - dropped)


class Layers:
    def __init__(
        self,
        pairs: Sequence[Trimmed],
        cognate: Floats,
        sounds: tuple[Sequence[str], Sequence[str]],
        similarity: Floats,
        frequencies: Floats,
    ) -> None:
        """:param cognate: For each pair, the probability that it is in either layer.

        :param sounds: The donor's and the language's. `similarity` and `frequencies` follow them.
        """
        self._sounds = [[*own, GAP] for own in sounds]
        numbers = [{sound: n for n, sound in enumerate(own)} for own in self._sounds]
        self._pair = np.repeat(np.arange(len(pairs)), [len(x.columns) for x in pairs])
        self._x, self._y = (
            np.array([numbers[k][column[k]] for x in pairs for column in x.columns]) for k in (0, 1)
        )
        starts = [_start(similarity, frequencies, *x) for x in zip(_SHARPNESS, _GAPS, strict=True)]
        self._chance = np.log(np.append(frequencies, 0.2))[self._y]
        #: By layer and pair, the log odds against chance: with the tables' start, and in the end.
        self.at_first = np.array([self._summed(x[self._x, self._y]) for x in starts])
        self.at_last, self.share = self.at_first, 0.3
        for _ in range(ITERATIONS):
            odds = (
                self.at_last[LOANS]
                - self.at_last[INHERITED]
                + np.log(self.share / (1 - self.share))
            )
            loan = logistic(odds.clip(-20, 20))
            self.share = float((loan @ cognate + 0.6) / (cognate.sum() + 2))
            weights = loan * cognate, (1 - loan) * cognate
            self._counts, self._cells = zip(*map(self._learnt, starts, weights), strict=True)
            self.at_last = np.array(list(map(self._summed, self._cells)))
        # A gap is less like the donor's sound than any sound is.
        self._nearness = np.pad(similarity, ((0, 1), (0, 1)))
        both = self._counts[LOANS] + self._counts[INHERITED]
        self._as_inherited = weights[INHERITED]
        self._missed = self._missed_changes(self._counts[INHERITED], weights[INHERITED])
        #: For each pair, whether it lacks a change that inherited words show.
        self.lacks_change = np.bincount(self._pair, self._missed > _CLEAR_CHANGE) > 0
        #: The same in degrees: against the inherited words, and against the words of both layers.
        self.missed_changes = [
            np.log1p(np.bincount(self._pair, missed.clip(0)))
            for missed in (self._missed, self._missed_changes(both, cognate))
        ]
        #: The share of the aligned sounds that show a regular change.
        self.changed = self._share_of_changes(both)

    def _summed(self, cells: Doubles) -> Doubles:
        return np.bincount(self._pair, np.log(cells) - self._chance).astype(float)

    def _learnt(self, start: Doubles, weights: Doubles) -> tuple[Doubles, Doubles]:
        """The counts; and each cell's probability, without its own count."""
        counts, own, x, y = np.zeros(start.shape), weights[self._pair], self._x, self._y
        np.add.at(counts, (x, y), own)
        seen, total = np.maximum(counts[x, y] - own, 0), np.maximum(counts.sum(1)[x] - own, 0)
        # The row of insertions keeps its sum, which is the chance that there is any.
        return counts, (seen * start.sum(1)[x] + SHRINKAGE * start[x, y]) / (total + SHRINKAGE)

    def _further(self, counts: Doubles) -> Doubles:
        """For each cell, the counts of the reflexes that are further from the donor's sound."""
        own = self._nearness[self._x, self._y]
        return counts[self._x] * (self._nearness[self._x] < own[:, None])

    def _missed_changes(self, counts: Doubles, weights: Doubles | Floats) -> Doubles:
        """For each cell, the log of how much commoner such a reflex is than its own."""
        own = np.maximum(counts[self._x, self._y] - weights[self._pair], 0)
        return np.log((self._further(counts).max(1) + 1) / (own + 1))

    def _share_of_changes(self, counts: Doubles) -> float:
        sounds, reflexes = np.arange(len(counts) - 1), counts[:-1].argmax(1)
        is_change = reflexes != self._nearness[:-1].argmax(1)
        return float((counts[sounds, reflexes] - 1).clip(0) @ is_change / (counts.sum() + 10))

    def regularity(self, pair: int) -> str:
        usual = self._cells[LOANS][self._pair == pair] >= _USUAL
        return f"{usual.sum()} of {len(usual)} sounds are adapted as is usual in loans"

    def contrast(self, pair: int) -> str:
        """Name the best-attested change that a pair lacks. Vowels vary more, so they come last."""
        (donor, own), further = self._sounds, self._further(self._counts[INHERITED])
        # Loans with the same sound may blur a change, so it need only be commoner, and recur.
        is_attested = (self._missed > 0) & (further.max(1).round() > 1)
        cell = max(
            np.flatnonzero((self._pair == pair) & is_attested),
            key=lambda n: (kind_of(donor[self._x[n]]) != VOWEL, further[n].max()),
        )
        usual, with_sound = (
            further[cell].argmax(),
            (self._x == self._x[cell]) & (self._pair != pair),
        )
        # A word counts as far as it is probably inherited.
        count, total = (
            max(round(self._as_inherited[np.unique(self._pair[cells])].sum()), 1)
            for cells in (with_sound & (self._y == usual), with_sound)
        )
        return (
            f"{donor[self._x[cell]]} : {own[self._y[cell]]}, where {count} of {total} inherited "
            f"words have {own[usual].replace(GAP, LOSS)}"
        )


def _start(similarity: Floats, frequencies: Floats, sharpness: float, gaps: float) -> Doubles:
    """The last row and the last column are the gap."""
    table = similarity.astype(float) ** sharpness * frequencies ** (1 / sharpness)
    table = 0.95 * table / table.sum(1, keepdims=True) + 0.05 * frequencies
    table = np.c_[(1 - gaps) * table, np.full(len(table), gaps)]
    return np.vstack([table, gaps * np.append(frequencies, 0.01)])
