"""Measures of one word of a pair: how much of it the other word accounts for."""

import math

import numpy as np

from lingpy_em.align.pair_hmm import WEIGHT
from lingpy_em.detect.corpus import NumberedWords
from lingpy_em.detect.default.labels import MORPHEME, VOWEL
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel

WORD_INPUTS = (
    # Its length; the sum of its sounds' weights; the share of that which is matched; the consonants
    # left over; whether its first and its last sound are matched.
    "length", "content", "coverage", "left_over", "first_matched", "last_matched",
    # The number of its boundaries; the matched share of its best morpheme, and of its worst.
    "boundaries", "best_morpheme", "worst_morpheme",
    # How usual it is, between these two languages, to lose the sounds that are unmatched; the same
    # against other sounds in their places; and the same for the first sound alone.
    "losses", "specific_losses", "initial_loss",
)  # fmt: skip
WORD_MEASURES = len(WORD_INPUTS)
(
    LENGTH, CONTENT, COVERAGE, LEFT_OVER, FIRST_MATCHED, LAST_MATCHED,
    BOUNDARIES, BEST_MORPHEME, WORST_MORPHEME,
    LOSSES, SPECIFIC_LOSSES, INITIAL_LOSS,
) = range(WORD_MEASURES)  # fmt: skip

# Sounds are lost at different rates when first, inside and last.
_PLACES = 3


@kernel
def describe_words(
    words: NumberedWords,
    labels: Floats,
    roles: Floats,
    chosen: Indices,
    matched: Floats,
    posteriors: Floats,
) -> Floats:
    """A row for each chosen word. `matched` has their sounds one after another."""
    measures = np.zeros((len(chosen), WORD_MEASURES), np.float32)
    # For each of those sounds: its kind and place; itself and its place; its pair.
    keys, weights = np.empty((len(matched), 3), np.uint32), np.empty(len(matched), np.float32)
    concept_starts = np.empty(len(chosen) + 1, np.int64)
    at = concepts = highest = 0
    for pair in range(len(chosen)):
        first, end = words.starts[chosen[pair]], words.starts[chosen[pair] + 1]
        if pair == 0 or words.concepts[chosen[pair]] != words.concepts[chosen[pair - 1]]:
            concept_starts[concepts] = at
            concepts += 1
        content = covered = left_over = in_morpheme = size = best = 0.0
        worst = 1.0
        measures[pair, FIRST_MATCHED] = matched[at]
        for i in range(first, end):
            weight, vowel, match = roles[i, WEIGHT], int(labels[i, VOWEL]), matched[at]
            content, covered = content + weight, covered + weight * match
            left_over += weight * (1 - match) * (1 - vowel)
            in_morpheme, size = in_morpheme + match, size + 1
            if i == end - 1 or labels[i + 1, MORPHEME] != labels[i, MORPHEME]:
                best, worst = max(best, in_morpheme / size), min(worst, in_morpheme / size)
                in_morpheme = size = 0.0
            place = (i > first) * (1 + (i == end - 1))
            specific = (words.sounds[i] + 2) * _PLACES + place
            keys[at, 0], keys[at, 1], keys[at, 2] = vowel * _PLACES + place, specific, pair
            weights[at], highest = weight, max(highest, specific)
            at += 1
        measures[pair, LENGTH], measures[pair, CONTENT] = math.sqrt(end - first), math.sqrt(content)
        measures[pair, COVERAGE], measures[pair, LEFT_OVER] = covered / (content + 0.01), left_over
        measures[pair, LAST_MATCHED] = matched[at - 1]
        measures[pair, BOUNDARIES] = labels[end - 1, MORPHEME]
        measures[pair, BEST_MORPHEME], measures[pair, WORST_MORPHEME] = best, worst
    concept_starts[concepts] = at

    # How often each key is seen in cognates, and lost. As in the M-step, a concept is judged
    # without its own counts.
    counts = np.zeros((highest + 1, 2))

    def tally(first, end, sign):  # type: ignore[no-untyped-def]  # see `kernel`
        for i in range(np.uint64(first), np.uint64(end)):
            count = sign * posteriors[keys[i, 2]]
            for k in range(2):
                counts[keys[i, k], 0] += count
                counts[keys[i, k], 1] += count * (1 - matched[i])

    tally(0, at, 1.0)
    for concept in range(concepts):
        first, end = concept_starts[concept], concept_starts[concept + 1]
        tally(first, end, -1.0)
        for i in range(first, end):
            kind, sound, pair, unmatched = keys[i, 0], keys[i, 1], keys[i, 2], 1 - matched[i]
            general = (counts[kind, 1] + 1) / (counts[kind, 0] + 4)
            rate = (counts[sound, 1] + 3 * general) / (counts[sound, 0] + 3)
            loss = unmatched * math.log(np.float32(max(rate, 0.01)))
            measures[pair, LOSSES] += loss * weights[i]
            # To first order, the log likelihood of this sound's rate over the general one.
            variance = general * (1 - general) + 0.05
            measures[pair, SPECIFIC_LOSSES] += (unmatched - general) * (rate - general) / variance
            measures[pair, INITIAL_LOSS] += loss * (kind % _PLACES == 0)
        tally(first, end, 1.0)
    return measures
