"""The usable words as arrays, which is all that a model sees of the data.

Words are numbered by language, concept and sounds, all in an order that depends on neither the
rows' places nor the names. No judgement is here.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.data.content_order import content_order
from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.word import Word, has_concepts
from lingpy_em.numeric.arrays import Indices, starts_of
from lingpy_em.numeric.kernel import kernel
from lingpy_em.phonetics.sounds import GAP, pronounce
from lingpy_em.support.errors import InputError

#: In place of the number of a word's set, where the user asks the model to learn from them.
LOAN, UNJUDGED = -1, 0

# Few enough to keep every core busy and the progress bar moving; enough to hide a task's cost.
WORD_PAIRS_IN_BLOCK = 8_000


class NumberedWords(NamedTuple):
    """One language's words, in the order of their concepts."""

    #: Word w is `sounds[starts[w]:starts[w + 1]]`, numbered by the language's own inventory.
    sounds: NDArray[np.int32]
    starts: Indices
    concepts: Indices


class Corpus:
    def __init__(
        self,
        words: Sequence[Word],
        names: LanguageNames | None = None,
        neighbourhoods: Indices | None = None,
    ) -> None:
        """:param neighbourhoods: Across meanings, a number from 0 for each word. Words are then
        compared within these, and "concept" means such a neighbourhood throughout this class.
        """
        spoken = [pronounce(word.segments) for word in words]
        usable = {i: word for i, word in enumerate(words) if word.usable}
        self.languages, self.concepts = content_order(list(usable.values()))
        self._names = names or LanguageNames(self.languages)
        language, concept = _places(self.languages), _places(self.concepts)
        keys: dict[int, tuple] = {
            i: (language[w.language], concept[w.concept], spoken[i].sounds, w.segments, str(w.id))
            for i, w in usable.items()
        }
        self.is_across = neighbourhoods is not None
        self.is_of_dictionaries = self.is_across and not has_concepts(words)
        if neighbourhoods is not None:
            self.concepts = list(map(str, range(neighbourhoods.max() + 1)))
            keys = {i: (key[0], neighbourhoods[i], *key[1:]) for i, key in keys.items()}
        #: For each word here, its place among the words given.
        self.rows = sorted(keys, key=keys.__getitem__)
        self.words = [words[row] for row in self.rows]
        self.spoken = [spoken[row] for row in self.rows]
        self.language_of = np.array([keys[row][0] for row in self.rows], np.int64)
        self.concept_of = np.array([keys[row][1] for row in self.rows], np.int64)
        every_sound = list(chain.from_iterable(word.sounds for word in self.spoken))
        self.sounds = sorted(set(every_sound))
        sounds = np.fromiter(map(_places(self.sounds).get, every_sound), np.int64, len(every_sound))
        starts = starts_of(np.array([len(word.sounds) for word in self.spoken]))

        #: The first word of each language, and the end of the last.
        self.language_starts = starts_of(np.bincount(self.language_of))
        #: Each language's sounds, as places in `sounds`.
        self.inventories: list[Indices] = []
        self.numbered: list[NumberedWords] = []
        for first, end in zip(self.language_starts, self.language_starts[1:], strict=False):
            inventory, local = np.unique(sounds[starts[first] : starts[end]], return_inverse=True)
            self.inventories.append(inventory)
            self.numbered.append(
                NumberedWords(
                    local.astype(np.int32),
                    starts[first : end + 1] - starts[first],
                    self.concept_of[first:end],
                )
            )

        # A value for each pair of words of one concept is kept in one flat array: concept after
        # concept, each as SciPy's condensed matrix.
        self._sizes = np.bincount(self.concept_of)
        self._concept_starts = starts_of(self._sizes)
        self._by_concept = np.argsort(self.concept_of, kind="stable")
        rank = np.argsort(self._by_concept) - self._concept_starts[self.concept_of]
        size = self._sizes[self.concept_of]
        self.pair_starts = starts_of(self._sizes * (self._sizes - 1) // 2)
        self._rank = rank
        self._first_slot = self.pair_starts[self.concept_of] + rank * (2 * size - rank - 3) // 2 - 1

    def __getstate__(self) -> dict[str, object]:
        """A cluster's workers need only the arrays, and would take seconds to unpack the words."""
        return {k: v for k, v in vars(self).items() if k not in ("rows", "words", "spoken")}

    @property
    def pair_count(self) -> int:
        return int(self.pair_starts[-1])

    def members(self, concept: int) -> Indices:
        return self._by_concept[self._concept_starts[concept] : self._concept_starts[concept + 1]]

    def is_compared(self, concept: int) -> bool:
        """Tell whether two languages have words for it. Otherwise nothing can be found out."""
        first, last = self.members(concept)[[0, -1]]
        return self.is_across or bool(self.language_of[first] != self.language_of[last])

    @cached_property
    def holding(self) -> dict[str, list[int]]:
        """For the name of each concept of the list, the numbers under which its words stand."""
        found = defaultdict(set)
        for word, number in zip(self.words, self.concept_of.tolist(), strict=True):
            found[word.concept].add(number)
        return {name: sorted(numbers) for name, numbers in found.items()}

    def numbers_of(self, concepts: Iterable[str]) -> list[int]:
        return sorted({number for name in concepts for number in self.holding.get(name, ())})

    def pairs(self) -> Indices:
        """The two words of each slot."""
        members = map(self.members, range(len(self.concepts)))
        return np.hstack([words[np.array(np.triu_indices(len(words), 1))] for words in members])

    def pair_slots(self, concept: int, count: int = 1) -> slice:
        """Those of this concept, or of so many from it on."""
        return slice(self.pair_starts[concept], self.pair_starts[concept + count])

    def slots(self, first: Indices | int, second: Indices | int) -> Indices:
        """Where the values for pairs of words are kept. Each first word precedes its second."""
        return self._first_slot[first] + self._rank[second]

    def slots_between(self, a: int, b: int, pairs: Indices) -> Indices:
        """The same for the `candidate_pairs` of two languages."""
        return self.slots(pairs[0] + self.language_starts[a], pairs[1] + self.language_starts[b])

    def block_slots(self, language_pairs: Indices) -> Indices:
        """The same for several pairs of languages, one after another."""
        slots = np.empty(self.word_pairs[tuple(language_pairs.T)].sum(), np.int64)
        places = self.language_starts, self.concept_of, self._first_slot, self._rank
        _fill_slots(np.ascontiguousarray(language_pairs), *places, slots)
        return slots

    def twin_slots(self) -> Indices:
        """The slots of the pairs that are one word given twice."""
        twins = defaultdict(list)
        repeated = (np.diff(self.concept_of) == 0) & (np.diff(self.language_of) == 0)
        for i in np.flatnonzero(np.append(repeated, False) | np.append(False, repeated)).tolist():
            word, spoken = self.words[i], self.spoken[i]
            twins[word.language, word.concept, spoken.sounds, spoken.tones].append(i)
        pairs = [pair for words in twins.values() for pair in combinations(words, 2)]
        return self.slots(*np.array(pairs, np.int64).reshape(-1, 2).T)

    @cached_property
    def word_pairs(self) -> Indices:
        """How many pairs of words each language has with itself, and with each later one."""
        words = np.stack(
            [np.bincount(x.concepts, minlength=len(self.concepts)) for x in self.numbered]
        )
        shared = np.triu(words @ words.T)
        np.fill_diagonal(shared, (shared.diagonal() - np.diff(self.language_starts)) // 2)
        return shared

    def language_pair_blocks(self, synonyms: bool = False) -> list[Indices]:
        """All pairs of languages that share a concept, in blocks of about equal work.

        :param synonyms: Whether a language that has any is paired with itself too.
        """
        pairs = np.argwhere(np.triu(self.word_pairs, 0 if synonyms else 1))
        return _split_by_work(pairs, self.word_pairs[tuple(pairs.T)])

    def concept_blocks(self) -> list[range]:
        blocks = _split_by_work(np.arange(len(self.concepts)), np.diff(self.pair_starts))
        return [range(block[0], block[-1] + 1) for block in blocks]

    def language_number(self, name: str, place: str) -> int:
        if (name := self._names.one(name, place)) not in self.languages:
            raise InputError(f"{place}: {name} is excluded, or has no word that can be compared")
        return self.languages.index(name)

    def symbols(self, language: int) -> list[str]:
        """The language's sounds in the order of its inventory, and then the gap."""
        return [self.sounds[sound] for sound in self.inventories[language]] + [GAP]


def _split_by_work(items: Indices, word_pairs: Indices) -> list[Indices]:
    block = (np.cumsum(word_pairs) - word_pairs) // WORD_PAIRS_IN_BLOCK
    return np.split(items, np.flatnonzero(np.diff(block)) + 1)


def _places(names: list[str]) -> dict[str, int]:
    return {name: i for i, name in enumerate(names)}


@kernel
def candidate_pairs(concepts_a: Indices, concepts_b: Indices, same: bool) -> Indices:
    """The pairs of words, one of each language, that share a concept: a row for each language.

    Where the two are the `same` language, each pair of its synonyms is given once.
    """
    pairs = np.empty((2, 0), np.int64)
    for fill in (False, True):  # count them first
        count = start = 0
        for i in range(len(concepts_a)):
            while start < len(concepts_b) and concepts_b[start] < concepts_a[i]:
                start += 1
            j = i + 1 if same else start
            while j < len(concepts_b) and concepts_b[j] == concepts_a[i]:
                if fill:
                    pairs[0, count], pairs[1, count] = i, j
                count += 1
                j += 1
        if not fill:
            pairs = np.empty((2, count), np.int64)
    return pairs


@kernel
def _fill_slots(
    language_pairs: Indices,
    starts: Indices,
    concepts: Indices,
    first_slots: Indices,
    ranks: Indices,
    slots: Indices,
) -> None:
    at = 0
    for k in range(len(language_pairs)):
        a, b = language_pairs[k, 0], language_pairs[k, 1]
        of_a, of_b = concepts[starts[a] : starts[a + 1]], concepts[starts[b] : starts[b + 1]]
        pairs = candidate_pairs(of_a, of_b, a == b)
        for pair in range(pairs.shape[1]):
            slots[at] = first_slots[starts[a] + pairs[0, pair]] + ranks[starts[b] + pairs[1, pair]]
            at += 1


def sums_around(values: NDArray, starts: Indices) -> tuple[NDArray, NDArray]:
    """For each sound of these words, the sum of the values before it in its word, and after it."""
    sums, lengths = np.append(0, np.cumsum(values, dtype=np.float64)), np.diff(starts)
    before = sums[:-1] - np.repeat(sums[starts[:-1]], lengths)
    after = np.repeat(sums[starts[1:]], lengths) - sums[1:]
    return before, after
