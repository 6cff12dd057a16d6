"""How well a word matches words of another language that mean something else.

Short words, common sounds and shared affixes make any two words look alike. So each word is scored
against a panel from the other language, by the pair HMM's forward pass, sixteen words at a time.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.align.pair_hmm import END, GAP, SORTED_LENGTHS, START, WEIGHT
from lingpy_em.detect.corpus import NumberedWords
from lingpy_em.numeric.arrays import Floats, Indices, counting_order
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import (
    LANES,
    differs,
    empty_lanes,
    larger,
    load,
    root,
    rough_log,
    spread,
    store,
    total,
)

PANEL_WORDS = 2 * LANES
# A longer word stands in the panel by its beginning, since float32 could overflow.
PANEL_SOUNDS = 12

#: The columns of `chance_levels`. The level is a soft maximum: 2 log mean √odds.
MEAN, DEVIATION, LEVEL = range(3)


class Panel(NamedTuple):
    """Words side by side. Each group of lanes has a row for each sound of its longest word."""

    #: [row, lane]
    sounds: Indices
    #: [row, role, lane]; all 0 past a word's end.
    roles: Floats
    #: The first row of each group, and the end of the last.
    starts: Indices
    #: [group, lane]; -1 in an empty lane.
    concepts: Floats


def choose_panel(words: NumberedWords, roles: Floats, draws: Indices) -> Panel:
    """Lengths at even steps from the shortest to the longest, so that lanes are of like length.

    Of each length, the words with the lowest draws are taken. So a word that is added or mended
    leaves the rest of the panel as it was.
    """
    lengths = np.minimum(np.diff(words.starts), PANEL_SOUNDS)
    size = min(PANEL_WORDS, len(lengths))
    order = np.lexsort((draws, lengths))
    wanted = lengths[order][((np.arange(size) + 0.5) * len(lengths) / size).astype(int)]
    rank = np.arange(size) - np.searchsorted(wanted, wanted)
    chosen = order[np.searchsorted(lengths[order], wanted) + rank]
    groups = np.append(chosen, [-1] * (-size % LANES)).astype(int).reshape(-1, LANES)
    lengths = np.where(groups < 0, 0, lengths[groups])
    group, offset = np.nonzero(np.arange(PANEL_SOUNDS) < lengths.max(1)[:, None])
    inside = offset[:, None] < lengths[group]
    places = np.where(inside, words.starts[groups[group]] + offset[:, None], 0)
    return Panel(
        words.sounds[places].astype(np.int64),
        np.ascontiguousarray((roles[places] * inside[:, :, None]).transpose(0, 2, 1)),
        np.append(0, np.cumsum(lengths.max(1))),
        np.where(groups < 0, -1, words.concepts[groups]).astype(np.float32),
    )


@kernel
def forward(
    words: NumberedWords,
    roles: Floats,
    word: int,
    profile: Floats,
    panel_roles: Floats,
    first: int,
    stop: int,
    before: Floats,
) -> Any:
    """The odds of one word with each of sixteen, as lanes.

    :param profile: By sound, row and lane: the weighted odds of a link, less 1.
    :param first: With `stop`, the rows of these sixteen words. `before` is working space.
    """
    summed = spread(0)
    for row in range(first, stop):
        store(before, row * LANES, spread(0))
    for i in range(words.starts[word], words.starts[word + 1]):
        weight, gap, start = roles[i, WEIGHT], roles[i, GAP], roles[i, START]
        sound = words.sounds[i] * profile.shape[1]
        left = diagonal = ended = spread(0)
        for row in range(first, stop):
            other = row * 4 * LANES
            factor = load(profile, (sound + row) * LANES) * weight + 1
            linked = factor * (diagonal + load(panel_roles, other + START * LANES) * start)
            diagonal = load(before, row * LANES)
            left = linked + diagonal * gap + load(panel_roles, other + GAP * LANES) * left
            store(before, row * LANES, left)
            ended += linked * load(panel_roles, other + END * LANES)
        summed += ended * roles[i, END]
    return summed


@kernel
def chance_levels(
    words: NumberedWords, roles: Floats, panel: Panel, odds: Floats, chosen: Indices
) -> Floats:
    """The log odds that each chosen word reaches by chance. `odds` has a row for their sounds."""
    panel_sounds, unaligned_roles, panel_starts, panel_concepts = panel
    rows, groups = len(panel_sounds), len(panel_concepts)
    panel_roles, before = empty_lanes(4 * rows), empty_lanes(rows)
    profile = empty_lanes(len(odds) * rows).reshape(len(odds), rows, LANES)
    for at in range(0, len(panel_roles), LANES):
        store(panel_roles, at, load(unaligned_roles, at))
    for x in range(len(odds)):
        for row in range(rows):
            for lane in range(LANES):
                profile[x, row, lane] = odds[x, np.uint64(panel_sounds[row, lane])]
        for row in range(rows):
            weights, at = load(panel_roles, (4 * row + WEIGHT) * LANES), (x * rows + row) * LANES
            store(profile, at, weights * (load(profile, at) - 1))

    # A word that is not chosen gets the key 0, and is skipped.
    starts, own_concepts = words.starts, words.concepts
    keys = np.zeros(len(own_concepts), np.int64)
    for word in chosen:
        keys[word] = min(starts[word + 1] - starts[word], SORTED_LENGTHS)
    order = counting_order(keys, SORTED_LENGTHS + 1)
    with_panel = empty_lanes(len(keys) * groups)
    for group in range(groups):
        first, stop = panel_starts[group], panel_starts[group + 1]
        for word in order:
            if keys[word]:
                summed = forward(words, roles, word, profile, panel_roles, first, stop, before)
                store(with_panel, (word * groups + group) * LANES, summed)

    levels = np.empty((len(chosen), 3), np.float32)
    for at in range(len(chosen)):
        word = chosen[at]
        counts = sums = squares = roots = spread(0)
        for group in range(groups):
            summed = load(with_panel, (word * groups + group) * LANES)
            concepts = load(panel_concepts, group * LANES)
            counted = differs(concepts, own_concepts[word]) * differs(concepts, -1)
            scores = rough_log(larger(summed, 1e-20)) * counted
            counts += counted
            sums += scores
            squares += scores * scores
            roots += root(summed) * counted
        # One made-up word of typical score keeps the shortest lists in bounds.
        count = total(counts) + 1
        mean = (total(sums) - 3) / count
        levels[at, MEAN] = mean
        levels[at, DEVIATION] = math.sqrt(max((total(squares) + 12) / count - mean * mean, 0.1))
        levels[at, LEVEL] = 2 * math.log((total(roots) + 0.3) / count)
    return levels
