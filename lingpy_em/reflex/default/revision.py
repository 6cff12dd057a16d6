"""Evidence for a second pass, which sees what the first predicted in the other columns.

It asks whether the word is one that the target could have, and counts labels again in the context
of the target's own segments.
"""

import math
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.network import input_names
from lingpy_em.reflex.default.estimates import CANDIDATES, NONE
from lingpy_em.reflex.default.labels import KnownSets, Labels
from lingpy_em.reflex.default.segments import (
    BEGIN,
    CONSONANT,
    FINISH,
    GAP,
    KIND,
    SCA,
    SELF,
    Numbers,
)
from lingpy_em.reflex.default.sites import AlignedSets, grid_of
from lingpy_em.reflex.default.sources import source_weights
from lingpy_em.reflex.default.tally import ONE, Amount, Tally, add, count, mix

#: The n-gram models of the target's words: the trait, the longest history, and whether consonants
#: are skipped, which brings out vowel harmony and the melody of tones.
_N_GRAMS = {
    "bigram": (SELF, 1, 0),
    "four_gram": (SELF, 3, 0),
    "classes": (SCA, 2, 0),
    "kinds": (KIND, 4, 0),
    "vowels": (SELF, 2, 1),
}
MODELS = np.array(list(_N_GRAMS.values()), np.int32)
#: With a source's segment goes the target's segment before, after, or at the start of the word.
NEIGHBOURS = 3
#: What the keys of the one tally start from.
_WHOLE_WORD, _NEIGHBOUR, _N_GRAM = range(3)

#: In the order in which `revise` fills them in.
INPUTS = (
    *input_names(_N_GRAMS, ("log_probability", "log_odds")), "is_a_word", "likeliest_is_a_word",
    *input_names(("beside_last", "beside_next", "beside_first"), ("gain", "log_gain", "support")),
    "first_pass", "log_first_pass", "surest", "surest_before", "surest_after",
    "gap_before", "gap_after", "doubt_elsewhere", "log_word_length",
)  # fmt: skip
WIDTH = len(INPUTS)


class TargetWords(NamedTuple):
    #: What `count_words` has filled.
    tally: Tally
    known: KnownSets
    labels: Labels
    reliability: Floats


@kernel
def count_words(tally: Tally, known: KnownSets, labels: Labels) -> None:
    for number in range(len(known.column_start) - 1):
        _count_word(tally, known, labels, number, np.int64(ONE))


@kernel
def _count_word(
    tally: Tally, known: KnownSets, labels: Labels, number: int, amount: Amount
) -> None:
    sources, grid = grid_of(known.sources, number)
    own, room = known.label[known.column_start[number] : known.column_start[number + 1]], 2
    for label in own:
        room += labels.start[label + 1] - labels.start[label]
    word, ends = np.empty(room, np.int32), np.empty(len(own) + 1, np.int32)
    length = spell(own, labels, word, ends)
    add(tally, _word_key(word[:length]), amount)
    for model in range(len(MODELS)):
        _n_grams(tally, word[:length], labels.traits, model, amount)
    for j in range(len(own)):
        for side in range(NEIGHBOURS):
            neighbour = _neighbour(word, length, ends, j, side)
            for k in range(len(sources)):
                key = _neighbour_key(side, neighbour, sources[k], grid[k, j])
                add(tally, key, amount)
                add(tally, mix(key, own[j]), amount)


@kernel
def spell(chosen: Numbers, labels: Labels, word: Numbers, ends: Numbers) -> int:
    """Write the labels between BEGIN and FINISH. Label j fills `ends[j]` to `ends[j + 1]`."""
    word[0], length = BEGIN, 1
    for j in range(len(chosen)):
        ends[j] = length
        for i in range(labels.start[chosen[j]], labels.start[chosen[j] + 1]):
            word[length] = labels.segments[i]
            length += 1
    word[length], ends[len(chosen)] = FINISH, length
    return length + 1


@kernel
def _neighbour(word: Numbers, length: int, ends: Numbers, j: int, side: int) -> int:
    if side == 2:
        return word[1] if ends[j] > 1 else word[length - 2] if ends[j + 1] < length - 1 else GAP
    return word[ends[j + 1]] if side else word[ends[j] - 1]


@kernel
def _neighbour_key(side: int, neighbour: int, source: int, segment: int) -> int:
    return mix(mix(mix(mix(mix(0, _NEIGHBOUR), side), neighbour), source), segment)


@kernel
def _word_key(word: Numbers) -> int:
    key = mix(0, _WHOLE_WORD)
    for segment in word:
        key = mix(key, segment)
    return key


@kernel
def _n_grams(
    tally: Tally, word: Numbers, traits: Numbers, model: int, amount: Amount
) -> tuple[float, float]:
    """Count the word; or, for 0, give its log probability and log odds against no history."""
    trait, order, skips = MODELS[model, 0], MODELS[model, 1], MODELS[model, 2]
    probability = odds = 1.0
    for i in range(1, len(word)):
        if skips and traits[word[i], KIND] == CONSONANT:
            continue
        key, back, p, alone = mix(mix(0, _N_GRAM), model), i, 0.02, 1.0
        for n in range(order + 1):
            outcome = mix(mix(key, -1), traits[word[i], trait])
            if amount:
                add(tally, key, amount)
                add(tally, outcome, amount)
            else:
                seen = count(tally, key)
                if seen == 0:
                    break
                p = (count(tally, outcome) + 5 * p) / (seen + 5)
                alone = alone if n else p
            back -= 1
            while skips and back > 0 and traits[word[back], KIND] == CONSONANT:
                back -= 1
            if back < 0:
                break
            key = mix(key, traits[word[back], trait])
        probability *= 10 * p  # the factor keeps a long word from underflowing
        odds *= p / alone
    return math.log(probability + 1e-300) - (len(word) - 1) * math.log(10), math.log(odds + 1e-300)


@kernel
def revise(
    questions: AlignedSets,
    left_out: Numbers,
    candidates: Numbers,
    first_pass: Floats,
    target: TargetWords,
) -> Floats:
    """For each candidate, with the likeliest labels of the first pass in the other columns."""
    tally, labels = target.tally, target.labels
    inputs = np.zeros((len(candidates), CANDIDATES, WIDTH), np.float32)
    longest = 1
    for label in range(len(labels.uses)):
        longest = max(longest, labels.start[label + 1] - labels.start[label])
    column = 0
    for s in range(len(left_out)):
        if left_out[s] != NONE:
            _count_word(tally, target.known, labels, left_out[s], np.int64(-ONE))
        sources, grid = grid_of(questions, s)
        width, weights = grid.shape[1], source_weights(sources, target.reliability)[1]
        best, sure, gap = np.zeros(width, np.int32), np.zeros(width + 2), np.zeros(width + 2)
        doubt = 0.0
        for j in range(width):
            for y in range(CANDIDATES):
                gap[j + 1] += first_pass[column + j, y] * (candidates[column + j, y] == GAP)
                if first_pass[column + j, y] > sure[j + 1]:
                    best[j], sure[j + 1] = candidates[column + j, y], first_pass[column + j, y]
            doubt += 1 - sure[j + 1]
        word, ends = np.empty(width * longest + 2, np.int32), np.empty(width + 1, np.int32)
        usual = np.zeros(2 * len(MODELS) + 1, np.float32)
        _fit(tally, word[: spell(best, labels, word, ends)], labels.traits, usual)
        for j in range(width):
            likeliest = best[j]
            for y in range(CANDIDATES):
                label, share, out = candidates[column, y], first_pass[column, y], inputs[column, y]
                if label == NONE:
                    continue
                best[j] = label
                length = spell(best, labels, word, ends)
                _fit(tally, word[:length], labels.traits, out)
                at = len(usual)
                out[at] = usual[at - 1]
                for i in range(at - 1):
                    out[i] -= usual[i]
                for side in range(NEIGHBOURS):
                    neighbour = _neighbour(word, length, ends, j, side)
                    mean = seen = 0.0
                    for k in range(len(sources)):
                        key = _neighbour_key(side, neighbour, sources[k], grid[k, j])
                        total = count(tally, key)
                        found = count(tally, mix(key, label)) if total else 0.0
                        mean += weights[k] * (found + share) / (total + 1)
                        seen += weights[k] * total
                    rest = out[at + 1 + 3 * side :]
                    rest[0], rest[1] = mean - share, math.log((mean + 0.002) / (share + 0.002))
                    rest[2] = math.log1p(seen)
                rest = out[at + 1 + 3 * NEIGHBOURS :]
                rest[0], rest[1], rest[2] = share, math.log(share + 0.0005), sure[j + 1]
                rest[3], rest[4], rest[5], rest[6] = sure[j], sure[j + 2], gap[j], gap[j + 2]
                rest[7], rest[8] = doubt - 1 + sure[j + 1], math.log(length)
            best[j] = likeliest
            column += 1
        if left_out[s] != NONE:
            _count_word(tally, target.known, labels, left_out[s], np.int64(ONE))
    return inputs


@kernel
def _fit(tally: Tally, word: Numbers, traits: Numbers, out: Floats) -> None:
    """Two numbers for each model, and how often the target has this very word."""
    for model in range(len(MODELS)):
        out[2 * model], out[2 * model + 1] = _n_grams(tally, word, traits, model, np.int64(0))
    out[2 * len(MODELS)] = math.log1p(count(tally, _word_key(word)))
