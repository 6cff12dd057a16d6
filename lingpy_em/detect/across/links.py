"""The links that the search finds between a list's words, and the fit that is made of them."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy

import numpy as np
from scipy.sparse import csr_array, triu

from lingpy_em.data.weights import Weight
from lingpy_em.data.word import Word
from lingpy_em.detect.across.neighbourhoods import neighbourhoods
from lingpy_em.detect.across.search import (
    FAINTEST,
    prepare,
    revised,
    shipped_networks,
    symmetric,
    weigh_candidates,
)
from lingpy_em.detect.corpus import LOAN, UNJUDGED, Corpus
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.default.sound_table import sound_table
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import Fit, SoundTable
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.support.workers import Workers


class Links:
    """The probability that any two words are cognate. Nearly all are 0, and are not stored.

    The search compares *entries*. All senses of one headword are one entry, and so is a word that
    is given twice.
    """

    def __init__(
        self,
        units: Units,
        model: DefaultDetector,
        weights: Sequence[Weight],
        workers: Workers,
        within_concepts: Floats | None,
    ) -> None:
        """:param within_concepts: In a wordlist, the detector's probabilities. They hold."""
        self.units, self._model = units, model
        entries, self._entry_of = _entries(units)
        judged = None
        if units.judged is not None:
            judged = np.full(len(entries.words), UNJUDGED)
            np.maximum.at(judged, self._entry_of, units.judged)
            judged[self._entry_of[units.judged == LOAN]] = LOAN
        known, networks = KnownSounds(entries, weights), shipped_networks()
        self._dictionaries = prepare(entries, known, model.seed, workers.local(), judged)
        links = weigh_candidates(self._dictionaries, model.iterations, networks.pairs, workers)
        self._of_entries = revised(links, self._dictionaries.entries, networks[1:], workers)

        size = len(self._entry_of)
        senses = csr_array((np.ones(size, np.float32), (np.arange(size), self._entry_of)))
        found = triu(senses @ self._of_entries @ senses.T + senses @ senses.T, 1, "coo")
        pairs, values = np.array(found.coords), found.data
        parts = [(pairs, values)]
        if within_concepts is not None:
            is_across = np.not_equal(*units.corpus.concept_of[pairs])
            is_kept = within_concepts >= FAINTEST
            parts = [
                (pairs[:, is_across], values[is_across]),
                (units.corpus.pairs()[:, is_kept], within_concepts[is_kept]),
            ]
        #: Both ways round, by the words' numbers in `units`.
        self.matrix = symmetric(parts, size)

    def for_units(self, units: Units) -> "Links":
        """:param units: They show the same words, though maybe in other rows and sets."""
        twin = copy(self)
        twin.units = units
        return twin

    def of(self, row: int) -> dict[int, float]:
        """Give the words that may be cognate with this one, by their rows, the likeliest first."""
        if (number := self.units.number_of.get(row)) is None:
            return {}
        own = slice(*self.matrix.indptr[number : number + 2])
        others, values = self.matrix.indices[own], self.matrix.data[own]
        order = np.lexsort((others, -values))
        rows = self.units.rows[others[order]]
        return dict(zip(rows.tolist(), values[order].tolist(), strict=True))

    def among(self, rows: Sequence[int]) -> Floats:
        """Give the probabilities of these words' pairs, as a condensed matrix."""
        numbers = [self.units.number_of[row] for row in rows]
        return self.matrix[numbers][:, numbers].toarray()[np.triu_indices(len(rows), 1)]

    def fit(self) -> tuple[Units, Fit]:
        """Put the words into neighbourhoods, and give the probabilities within those."""
        units, languages = self.units, len(self.units.corpus.languages)
        places = neighbourhoods(self.matrix, units.settled, self._model.threshold, languages)
        regrouped, numbers = units.in_neighbourhoods(places)
        corpus = regrouped.corpus
        found = triu(self.matrix[numbers][:, numbers], 1, "coo")
        one, other = found.coords
        is_inside = corpus.concept_of[one] == corpus.concept_of[other]
        probabilities = np.zeros(corpus.pair_count, np.float32)
        probabilities[corpus.slots(one[is_inside], other[is_inside])] = found.data[is_inside]
        return regrouped, Fit([probabilities], self._sound_table)

    def _sound_table(self, a: int, b: int, step: int) -> SoundTable:
        dictionaries, names = self._dictionaries, self.units.corpus.languages
        both = [dictionaries.languages.corpus.languages.index(names[x]) for x in (a, b)]
        comparison, state, *_ = dictionaries.compare(both[0], both[1], self._model.iterations)
        pairs = comparison.pairs + dictionaries.starts[both, None]
        return sound_table(comparison, state, self._of_entries[pairs[0], pairs[1]])


def _entries(units: Units) -> tuple[Corpus, Indices]:
    """Give a corpus with a word for each entry, and the entry of each unit."""
    words, senses = units.corpus.words, defaultdict(set)
    keys = list(map(units.lexicon.entry_of, units.rows.tolist()))
    for key, word in zip(keys, words, strict=True):
        senses[key].add(word.concept)
    pooled = [
        Word(0, word.language, "; ".join(sorted(senses[key])), word.segments)
        for key, word in zip(keys, words, strict=True)
    ]
    corpus = Corpus(list(dict.fromkeys(pooled)), units.lexicon.languages)
    numbers = {entry: n for n, entry in enumerate(corpus.words)}
    return corpus, np.array([numbers[entry] for entry in pooled])
