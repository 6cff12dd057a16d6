"""The one multiple aligner, for the outputs, the report and the predictor.

It aligns all sets by the likeness of their sounds (`scores`), counts which sounds that pairs in
this list, and aligns again with those counts too. `search` has the kernels.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from lingpy_em.align.scores import (
    BOUNDARY,
    POSITIONS,
    TONE,
    Scoring,
    kind_of,
    position_of,
    position_scores,
    sound_of,
    sound_scores,
)
from lingpy_em.align.search import COLUMN, SYMBOL, PackedSets, align_sets
from lingpy_em.numeric.arrays import Doubles, Indices, ranges, starts_of
from lingpy_em.phonetics.form import AlignedForm, Form

# REPETITION and GAP_LEARNING_RATE come from a fit to the same alignments as `Scoring`. The others
# were set by hand. All were checked by the predictor's edit distance on its development sets.
#: A form that n words have weighs this power of n.
REPETITION = 0.6
#: The prior counts for as many sites of each two sounds.
PRIOR_SITES = 2.0
#: How far the scores move towards those that the list's own counts give: of sounds, and of gaps.
LEARNING_RATE, GAP_LEARNING_RATE = 0.5, 0.85

#: Counts are whole numbers of this part of 1, so that their sums are the same in any order.
_UNIT = 2**30
#: Ctrl-C has no effect until a kernel returns.
_SETS_AT_ONCE = 64


class CognateForms(NamedTuple):
    """Those of one set. `AlignedForm`s of one width keep their columns."""

    forms: Sequence[Form]
    #: Further forms, which join the others without moving them, and teach the aligner nothing.
    late: Sequence[Form] = ()


class ColumnNumbers(NamedTuple):
    #: For each segment of each form of each set, in the order that they were given in.
    columns: Indices
    #: For each set.
    widths: Indices


class Batch:
    """Some sets as arrays. Their forms are in an order that follows from the sounds alone."""

    def __init__(self, sets: Sequence[CognateForms]) -> None:
        rows: list[_Row] = []
        counts: list[int] = []
        given: list[int] = []
        block_sizes: list[int] = []
        set_sizes, early = [], []
        for one in sets:
            own = [_row(form, False) for form in one.forms] + [_row(f, True) for f in one.late]
            uses, blocks = Counter(own), defaultdict(list)
            places: dict[_Row, int] = {}
            for row in sorted(uses, key=lambda r: (r.late, -r.width, -len(r.sounds), -uses[r], r)):
                blocks[row.late, row.width or row].append(row)
                places[row] = len(rows) + len(places)
            rows += places
            counts += map(uses.__getitem__, places)
            given += map(places.__getitem__, own)
            block_sizes += map(len, blocks.values())
            set_sizes.append(len(blocks))
            early.append(sum(not late for late, _ in blocks))

        every = list(chain.from_iterable(row.sounds for row in rows))
        self.sounds = sorted(set(every))
        numbers = {sound: n for n, sound in enumerate(self.sounds)}
        sounds = np.fromiter(map(numbers.__getitem__, every), np.int64, len(every))
        columns = np.fromiter(chain.from_iterable(row.columns for row in rows), np.int64)
        lengths = np.array([len(row.sounds) for row in rows], np.int64)
        form_starts, set_starts = starts_of(lengths), starts_of(set_sizes)
        positions, at_edge = _positions(self.sounds, sounds, form_starts)
        self.forms = PackedSets(
            np.stack([sounds * POSITIONS + positions, at_edge, columns], 1),
            form_starts,
            np.array(counts, float) ** REPETITION,
            starts_of(block_sizes),
            set_starts,
            set_starts[:-1] + np.array(early, np.int64),
        )
        #: For each form: the number of words that it teaches for.
        self.words = np.array(counts, np.int64) * [not row.late for row in rows]
        #: For each segment that was given, its place in `forms.segments`.
        self.places = ranges(form_starts[given], lengths[given])


class Aligner:
    """It learns from the sets that it is made with, and can then align others too."""

    def __init__(self, batch: Batch, scoring: Scoring = Scoring()) -> None:  # noqa: B008 (a tuple)
        self._scoring, self._by_position = scoring, position_scores(scoring)
        prior = sound_scores(batch.sounds, scoring)
        observed = _pair_counts(batch, *self._search(batch, prior))
        totals = observed.sum(1)
        expected = np.outer(totals, totals) / max(totals.sum(), 1)
        # Observed over expected, drawn towards the prior where both are small.
        learnt = np.log((observed + PRIOR_SITES * np.exp(prior)) / (expected + PRIOR_SITES))
        self._change = LEARNING_RATE * (learnt - prior)
        losses = np.log((observed[-1] + PRIOR_SITES) / (expected[-1] + PRIOR_SITES))
        self._change[-1] = self._change[:, -1] = GAP_LEARNING_RATE * losses
        self._numbers = {sound: n for n, sound in enumerate(batch.sounds)}

    def align(self, batch: Batch) -> ColumnNumbers:
        """No set has any bearing on another."""
        scores = sound_scores(batch.sounds, self._scoring)
        known = [i for i, sound in enumerate(batch.sounds) if sound in self._numbers]
        numbers = [self._numbers[batch.sounds[i]] for i in known] + [-1]
        scores[np.ix_([*known, -1], [*known, -1])] += self._change[np.ix_(numbers, numbers)]
        columns, widths = self._search(batch, scores)
        return ColumnNumbers(columns[batch.places], widths)

    def _search(self, batch: Batch, scores: Doubles) -> tuple[Indices, Indices]:
        """The column of each of the batch's own segments, and the width of each set."""
        forms = batch.forms._replace(segments=batch.forms.segments.copy())
        widths = np.empty(len(forms.first_late), np.int64)
        for first in range(0, len(widths), _SETS_AT_ONCE):
            stop = first + _SETS_AT_ONCE
            some = forms._replace(
                set_starts=forms.set_starts[first : stop + 1],
                first_late=forms.first_late[first:stop],
            )
            widths[first:stop] = align_sets(some, scores, self._by_position)
        return forms.segments[:, COLUMN], widths


class _Row(NamedTuple):
    sounds: Form
    columns: tuple[int, ...]
    #: That of the linguist's alignment; or 0.
    width: int
    late: bool


def _row(form: Form, late: bool) -> _Row:
    row = _free_row(form, late)
    if isinstance(form, AlignedForm):
        return row._replace(columns=tuple(form.columns), width=form.width)
    return row


@lru_cache(maxsize=2**15)
def _free_row(form: Form, late: bool) -> _Row:
    return _Row(tuple(map(sound_of, form)), tuple(range(len(form))), 0, late)


def _positions(names: list[str], sounds: Indices, starts: Indices) -> tuple[Indices, np.ndarray]:
    """For each segment: its position, and whether a gap before it is at a morpheme's edge."""
    kinds = np.array(list(map(kind_of, names)), np.int64)[sounds]
    before, after = np.append(BOUNDARY, kinds), np.append(kinds, BOUNDARY)
    before[starts] = after[starts] = BOUNDARY
    every = range(kinds.max(initial=BOUNDARY) + 1)
    table = np.array([[[position_of(a, b, c) for c in every] for b in every] for a in every])
    return table[before[:-1], kinds, after[1:]], (before[:-1] >= TONE) | (kinds > TONE)


def _pair_counts(batch: Batch, columns: Indices, widths: Indices) -> Doubles:
    """How often two sounds, or a sound and the gap, share a site. Each site counts for two."""
    forms, size = batch.forms, len(batch.sounds) + 1
    lengths, firsts = np.diff(forms.form_starts), forms.block_starts[forms.set_starts]
    sets = np.repeat(np.repeat(np.arange(len(widths)), np.diff(firsts)), lengths)
    sites, words = starts_of(widths)[sets] + columns, np.repeat(batch.words, lengths)
    rows = np.repeat(np.diff(starts_of(batch.words)[firsts]), widths)
    gaps = rows - np.bincount(sites, words, len(rows))

    sounds = forms.segments[:, SYMBOL] // POSITIONS
    keys = np.append(sites * size + sounds, np.arange(len(rows)) * size + size - 1)
    keys, places = np.unique(keys, return_inverse=True)
    counts, (site, sound) = np.bincount(places, np.append(words, gaps)), np.divmod(keys, size)
    starts = starts_of(np.bincount(site))
    one = np.repeat(np.arange(len(keys)), np.diff(starts)[site])
    other = ranges(starts[site], np.diff(starts)[site])
    pairs, total = counts[one] * (counts[other] - (one == other)), rows[site[one]]
    shares = np.round(2 * _UNIT * pairs / np.maximum(total * (total - 1), 1))
    observed = np.bincount(sound[one] * size + sound[other], shares, size**2).reshape(size, size)
    observed[-1, -1] = 0
    return observed / _UNIT
