"""The part that each sound plays in its word: is it of the root, or of an affix or a compound?

A fitted map reads this from the sound's place, the morpheme boundaries, and how often the word's
beginnings, ends and morphemes recur under other concepts in the same language. Its outputs give the
pair HMM's factors for the sound.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lingpy_em.align import pair_hmm as hmm
from lingpy_em.detect.corpus import NumberedWords
from lingpy_em.detect.default.labels import MORPHEME, TONE, VOWEL
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.network import input_names

#: The map's outputs. HEAD and TAIL give the log costs of leaving the sound out at either end.
WEIGHT, GAP, HEAD, TAIL, START, END = range(6)

# Four stretches hold each sound: the word up to it; from it on; its morpheme; it with both
# neighbours. Of each: the root of the share of other concepts that have the stretch too, the log of
# how far that exceeds chance, and whether it is a word by itself.
_OF_STRETCHES = input_names(
    ("beginning", "ending", "morpheme", "trigram"), ("recurrence", "above_chance", "is_word")
)
INPUTS = (
    *input_names(("before", "after"), ("consonants", "vowels")),
    "morphemes_before", "morphemes_after", "word_length", "morpheme_length",
    "is_first", "is_last", "opens_morpheme", "closes_morpheme",
    "has_tone", "is_vowel", "follows_vowel", "precedes_vowel", "log_frequency",
    *_OF_STRETCHES,
    *input_names(("previous", "next"), _OF_STRETCHES[:6]),
)  # fmt: skip
_STRETCHES, _RECURRENCE = 4, INPUTS.index("beginning_recurrence")
_NEIGHBOURS = INPUTS.index("previous_beginning_recurrence")


@kernel
def roles_from(outputs: Floats, starts: Indices) -> Floats:
    """The pair HMM's factors for each sound of these words."""
    roles = np.empty((len(outputs), 4), np.float32)
    for word in range(len(starts) - 1):
        head = tail = 0.0
        for i in range(starts[word], starts[word + 1]):
            j = starts[word] + starts[word + 1] - 1 - i  # as far from the end
            roles[i, hmm.WEIGHT] = 1 / (1 + math.exp(-outputs[i, WEIGHT]))
            roles[i, hmm.GAP] = 1 / (1 + math.exp(-outputs[i, GAP]))
            # The bounds keep products of four within float32.
            roles[i, hmm.START] = math.exp(min(max(outputs[i, START] - head, -12), 4))
            roles[j, hmm.END] = math.exp(min(max(outputs[j, END] - tail, -12), 4))
            head += math.log1p(math.exp(outputs[i, HEAD]))
            tail += math.log1p(math.exp(outputs[j, TAIL]))
    return roles


def role_inputs(words: NumberedWords, labels: Floats) -> Floats:
    """A row for each sound of each word of one language."""
    inputs = np.zeros((len(labels), len(INPUTS)), np.float32)
    log_frequencies = np.log(np.bincount(words.sounds) / len(labels))[words.sounds]
    stretches = _describe_places(words.starts, labels, log_frequencies, inputs)
    _describe_stretches(words, log_frequencies, stretches, inputs)
    return inputs


@kernel
def _describe_places(
    starts: Indices, labels: Floats, log_frequencies: NDArray, inputs: Floats
) -> Indices:
    """Returns the first and last sound of each sound's stretches."""
    stretches = np.empty((len(labels), _STRETCHES, 2), np.int64)
    for word in range(len(starts) - 1):
        first, last = starts[word], starts[word + 1] - 1
        for i in range(first, last + 1):
            opening = closing = i
            for other in range(first, last + 1):
                if other != i:  # the vowels and consonants before it, and after
                    inputs[i, 2 * (other > i) + int(labels[other, VOWEL])] += 1
                if labels[other, MORPHEME] == labels[i, MORPHEME]:
                    opening, closing = min(opening, other), max(closing, other)
            inputs[i, 4], inputs[i, 5] = (
                labels[i, MORPHEME],
                labels[last, MORPHEME] - labels[i, MORPHEME],
            )
            inputs[i, 6], inputs[i, 7] = last - first, closing - opening
            for k in range(8):
                inputs[i, k] = math.log1p(inputs[i, k])
            flags = (
                i == first,
                i == last,
                i == opening and i > first,
                i == closing and i < last,
                labels[i, TONE] > 0,
                labels[i, VOWEL] > 0,
                i > first and labels[i - 1, VOWEL] > 0,
                i < last and labels[i + 1, VOWEL] > 0,
            )
            for k in range(8):
                inputs[i, 8 + k] = flags[k]
            inputs[i, 16] = log_frequencies[i]
            ends = (first, i, i, last, opening, closing, max(i - 1, first), min(i + 1, last))
            for k in range(2 * _STRETCHES):
                stretches[i, k // 2, k % 2] = ends[k]
    return stretches


@kernel
def _describe_stretches(
    words: NumberedWords, log_frequencies: NDArray, stretches: Indices, inputs: Floats
) -> None:
    starts, sounds, word_count = words.starts, words.sounds, len(words.concepts)
    places = np.empty(len(sounds), np.int64)
    for kind in range(_STRETCHES):
        column = _RECURRENCE + 3 * kind
        # A hash table of stretches: key, last concept (from 1), number of concepts, whether a word.
        table = np.zeros((2 * len(sounds) + 1, 4), np.int64)
        for word in range(word_count):
            for i in range(starts[word], starts[word + 1]):
                first, end = stretches[i, kind, 0], stretches[i, kind, 1] + 1
                key, log_chance = 1, 0.0
                for k in range(first, end):
                    key = key * 1_000_003 + sounds[k]  # wraps around
                    log_chance += log_frequencies[k]
                place = key % len(table)
                while table[place, 1] and table[place, 0] != key:
                    place = (place + 1) % len(table)
                whole = end - first == starts[word + 1] - starts[word]
                table[place, 2] += table[place, 1] != words.concepts[word] + 1
                table[place, 0], table[place, 1] = key, words.concepts[word] + 1
                table[place, 3] |= whole
                places[i] = place
                inputs[i, column + 1], inputs[i, column + 2] = (
                    word_count * math.exp(log_chance),
                    not whole,
                )
        for i in range(len(sounds)):
            others = table[places[i], 2] - 1
            inputs[i, column] = math.sqrt(others / word_count)
            inputs[i, column + 1] = math.log((others + 0.5) / (inputs[i, column + 1] + 0.5))
            inputs[i, column + 2] *= table[places[i], 3]
    for i in range(1, len(sounds)):
        if stretches[i, 0, 0] < i:  # not a word's first
            for k in range(6):
                inputs[i, _NEIGHBOURS + k] = inputs[i - 1, _RECURRENCE + k]
                inputs[i - 1, _NEIGHBOURS + 6 + k] = inputs[i, _RECURRENCE + k]
