"""How well each word of one language matches the other's word for the same concept, and for others.

A permutation test is sound only if its scores have learnt nothing from the true pairing (Kessler
2001). So these come from the detector's first two steps, which see one language at a time.

The concepts are shuffled within *blocks*. That is as exact as shuffling them all, and the work
grows with the number of concepts, not with its square.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from lingpy_em.align.pair_hmm import WEIGHT
from lingpy_em.detect.corpus import Corpus, NumberedWords
from lingpy_em.detect.default.chance import PANEL_SOUNDS, forward
from lingpy_em.detect.default.em import balance
from lingpy_em.detect.default.languages import Language, prepare_languages
from lingpy_em.detect.default.shipped import load_shipped
from lingpy_em.detect.default.similarity import describe_sounds
from lingpy_em.numeric.arrays import Floats, Indices, starts_of
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, empty_lanes, store
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.support.workers import Workers

BLOCK = 2 * LANES
#: Two words match by half if their odds are this many times those of chance. Chosen for the power
#: of the test on the training lists.
HALF_MATCH = 30.0
#: So many made-up words of a typical score keep the level of chance in bounds, in a short list.
_MADE_UP, _TYPICAL_ROOT = 4.0, 0.3


class Tested(NamedTuple):
    """The words of one language that count, as places among all its words."""

    words: Indices
    #: Where those of each concept start.
    starts: Indices


def is_nursery_word(sounds: Form) -> bool:
    """Such as mama, papa, ata or nana, which are alike all over the world."""
    consonants, vowels = set(), set()
    for classes in map(sound_classes, sounds):
        if classes.dolgopolsky == "V":
            vowels.add(classes.asjp)
        elif classes.dolgopolsky in ("M", "N", "P", "T"):
            consonants.add(classes.dolgopolsky)
        else:
            return False
    return len(consonants) == 1 and vowels == {"a"}


class Matches:
    def __init__(self, corpus: Corpus, ignored: np.ndarray, workers: Workers) -> None:
        """:param ignored: For each word of the corpus, whether it is no evidence."""
        shipped, sounds = load_shipped(), describe_sounds(corpus.sounds)
        self.corpus, self._similarity = corpus, shipped.similarity.table(sounds)
        self._languages = prepare_languages(corpus, sounds, shipped.roles, 0, workers)
        self._tested = [self._choose(number, ignored) for number in range(len(corpus.languages))]
        #: By language and concept.
        self.has = np.array([np.diff(one.starts) > 0 for one in self._tested])
        self._log_lengths = np.zeros(self.has.shape, np.float32)
        for number, (words, starts) in enumerate(self._tested):
            sums = starts_of(np.diff(corpus.numbered[number].starts)[words])[starts]
            self._log_lengths[number] = np.log1p(np.diff(sums) / np.diff(starts).clip(1))

    def _choose(self, language: int, ignored: np.ndarray) -> Tested:
        """A form counts once, or one chance likeness would count for each of its meanings."""
        corpus, first_use = self.corpus, dict[Form, int]()
        start, stop = corpus.language_starts[language : language + 2].tolist()
        for i in range(start, stop):
            if not ignored[i]:
                first_use.setdefault(corpus.spoken[i].sounds, i - start)
        words = np.array([i for x, i in first_use.items() if not is_nursery_word(x)], np.int64)
        counts = np.bincount(corpus.concept_of[start + words], minlength=len(corpus.concepts))
        return Tested(words, starts_of(counts))

    def _words(self, language: int, concept: int) -> Indices:
        words, starts = self._tested[language]
        return words[starts[concept] : starts[concept + 1]]

    def best_words(self, one: Sequence[int], other: Sequence[int], concept: int) -> tuple[int, int]:
        """Of some languages and some others, the two that match best, as places in the corpus."""
        choices = [
            (a, x, b, y)
            for a, b in product(one, other)
            for x, y in product(self._words(a, concept), self._words(b, concept))
        ]

        def match(words: tuple) -> float:
            a, x, b, y = words
            of_a, of_b = (Tested(np.array([word]), np.arange(2)) for word in (x, y))
            return float(self._table_of(a, b, of_a, of_b, places_in_blocks([0]))[0, 0, 0])

        a, x, b, y = max(choices, key=match) if choices[1:] else choices[0]
        return self.corpus.language_starts[a] + x, self.corpus.language_starts[b] + y

    def table(self, a: int, b: int, concepts: Indices) -> Floats:
        """By block, a's concept and b's concept: a match from 0 to 1, or NaN for no word."""
        places = places_in_blocks(concepts)
        table = self._table_of(a, b, self._tested[a], self._tested[b], places)
        # Some concepts have short words everywhere, and words of like length match better. So the
        # part that the lengths explain is taken out, by a regression over all cells of the block.
        u, v = (
            self._centred_lengths(a, places)[:, :, None],
            self._centred_lengths(b, places)[:, None],
        )
        slopes = np.nansum(table * u * v, (1, 2)) / ((u**2).sum((1, 2)) * (v**2).sum((1, 2)) + 1e-3)
        return table - slopes[:, None, None] * u * v

    def _centred_lengths(self, language: int, places: Indices) -> Floats:
        known = self.has[language, places] & (places >= 0)
        lengths = self._log_lengths[language, places] * known
        means = lengths.sum(1, keepdims=True) / known.sum(1, np.float32, keepdims=True).clip(1)
        return (lengths - means) * known

    def _table_of(self, a: int, b: int, of_a: Tested, of_b: Tested, places: Indices) -> Floats:
        one, other = self._languages[a], self._languages[b]
        similarity = self._similarity.take(one.inventory, 0).take(other.inventory, 1)
        return _table(one, other, of_a, of_b, similarity, places)


def places_in_blocks(concepts: Sequence[int] | Indices) -> Indices:
    """By block and place: a concept, or -1. The blocks are about equally full."""
    blocks = -(-len(concepts) // BLOCK)
    places = np.full(blocks * BLOCK, -1, np.int64)
    places[: len(concepts)] = concepts
    return np.ascontiguousarray(places.reshape(BLOCK, blocks).T)


@kernel
def _table(
    a: Language, b: Language, of_a: Tested, of_b: Tested, similarity: Floats, places: Indices
) -> Floats:
    odds = balance(similarity, a, b)
    table = np.zeros((len(places), BLOCK, BLOCK), np.float32)
    profile = empty_lanes(len(odds) * PANEL_SOUNDS).reshape(len(odds), PANEL_SOUNDS, LANES)
    roles, before = empty_lanes(PANEL_SOUNDS * 4), empty_lanes(PANEL_SOUNDS)
    by_lane, columns, words = empty_lanes(1), np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    for block in range(len(places)):
        concepts, size = places[block], 0
        for column in range(BLOCK + 1):
            concept = concepts[column] if column < BLOCK else -1
            first, stop = (
                (of_b.starts[concept], of_b.starts[concept + 1]) if concept >= 0 else (0, 0)
            )
            # One more round at the end of a block does the lanes that are left.
            for k in range(first, stop + (column == BLOCK)):
                if column < BLOCK:
                    words[size], columns[size], size = of_b.words[k], column, size + 1
                if size == LANES or (size and column == BLOCK):
                    rows = _fill_lanes(b.words, b.roles, words[:size], odds, profile, roles)
                    for row in range(BLOCK):
                        own = concepts[row]
                        for i in range(of_a.starts[own], of_a.starts[own + 1] * (own >= 0)):
                            word = of_a.words[i]
                            lanes = forward(a.words, a.roles, word, profile, roles, 0, rows, before)
                            store(by_lane, 0, lanes)
                            for lane in range(size):
                                best = table[block, row, columns[lane]]
                                table[block, row, columns[lane]] = max(best, by_lane[lane], 1e-20)
                    size = 0
        _against_chance(table[block])
    return table


@kernel
def _fill_lanes(
    words: NumberedWords,
    own_roles: Floats,
    chosen: Indices,
    odds: Floats,
    profile: Floats,
    roles: Floats,
) -> int:
    """As for a `Panel`. Returns the number of rows."""
    rows = 0
    for word in chosen:
        rows = max(rows, min(words.starts[word + 1] - words.starts[word], PANEL_SOUNDS))
    for row in range(rows):
        for lane in range(LANES):
            word = chosen[min(lane, len(chosen) - 1)]
            inside = words.starts[word] + row < words.starts[word + 1]
            i = words.starts[word] + row * inside
            for role in range(4):
                roles[(4 * row + role) * LANES + lane] = own_roles[i, role] * inside
            weight, sound = own_roles[i, WEIGHT] * inside, words.sounds[i]
            for x in range(len(odds)):
                profile[x, row, lane] = weight * (odds[x, sound] - np.float32(1))
    return rows


@kernel
def _against_chance(odds: Floats) -> None:
    """Each word's level is the mean root of its odds. Its true partner counts like any other."""
    sums, counts = np.zeros((2, BLOCK), np.float32), np.zeros((2, BLOCK), np.float32)
    for i in range(BLOCK):
        for j in range(BLOCK):
            root, known = np.sqrt(odds[i, j]), np.float32(odds[i, j] > 0)
            sums[0, i] += root
            sums[1, j] += root
            counts[0, i] += known
            counts[1, j] += known
    for side in range(2):
        for i in range(BLOCK):
            sums[side, i] = (sums[side, i] + _MADE_UP * _TYPICAL_ROOT) / (
                counts[side, i] + _MADE_UP
            )
    for i in range(BLOCK):
        for j in range(BLOCK):
            x = odds[i, j]
            odds[i, j] = x / (x + np.float32(HALF_MATCH) * sums[0, i] * sums[1, j]) if x else np.nan
