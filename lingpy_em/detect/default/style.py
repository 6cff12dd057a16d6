"""Learning from a linguist's judgements how finely they split, and what evidence they go by."""

from collections.abc import Sequence

import numpy as np

from lingpy_em.detect.corpus import UNJUDGED, Corpus
from lingpy_em.detect.default.graph import describe_languages, graphs_of
from lingpy_em.numeric.arrays import Doubles, Floats, Indices, logistic
from lingpy_em.numeric.regression import fit_logistic
from lingpy_em.phonetics.sound_classes import sound_classes

#: How firmly each factor of `Style._inputs` is held to the shipped model's, which is 1 for the
#: first and 0 for the others. Chosen with every other concept of the training lists known.
RIDGE_PENALTIES = np.array([10.0, 2.0, 20.0, 20.0, 2.0, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0])
#: Of more than these, every n-th is enough for so few factors, and bounds the memory.
ENOUGH_PAIRS = 1_000_000
#: Of a usual word, so that length and the constant are nearly independent.
_USUAL_LOG_LENGTH = 1.6
_NEWTON_STEPS = 12


class Style:
    """A ridge logistic regression on the judged pairs of some concepts."""

    def __init__(
        self, corpus: Corpus, steps: Sequence[Floats], judged: Indices, concepts: Sequence[int]
    ) -> None:
        self._corpus, self._steps = corpus, steps
        # The kinship takes no notice of the z-scores, for which anything can stand.
        kinship = _log_odds(describe_languages(graphs_of(corpus, steps[-1], steps[-1]))[0])
        self._kinship = kinship - kinship[np.triu_indices(len(kinship), 1)].mean()
        np.fill_diagonal(self._kinship, 0)
        self._log_lengths = np.log([len(word.sounds) for word in corpus.spoken])
        self._is_compound = np.array([word.morphemes[-1] > 0 for word in corpus.spoken])
        onsets = [sound_classes(word.sounds[0]).dolgopolsky for word in corpus.spoken]
        self._onsets = np.unique(onsets, return_inverse=True)[1]

        stride = corpus.pair_count // ENOUGH_PAIRS + 1
        inputs, cognate, weights = (
            [np.empty((0, len(RIDGE_PENALTIES)))],
            [np.empty(0)],
            [np.empty(0)],
        )
        for concept in concepts:
            a, b = judged[self._pairs(concept)]
            both = np.flatnonzero(np.minimum(a, b) > UNJUDGED)[concept % stride :: stride]
            inputs.append(self._inputs(concept)[both])
            cognate.append((a == b)[both])
            # Each word counts once.
            weights.append(np.full(len(both), stride / len(corpus.members(concept))))
        examples, shipped = (np.vstack(inputs), np.hstack(cognate)), np.eye(len(RIDGE_PENALTIES))[0]
        self._factors = fit_logistic(
            *examples, shipped, _NEWTON_STEPS, RIDGE_PENALTIES, np.hstack(weights)
        )

    def probabilities(self, concept: int) -> Floats:
        """The last step's for one concept, as the linguist would give them."""
        return logistic((self._inputs(concept) * self._factors).sum(1)).astype(np.float32)

    def _pairs(self, concept: int) -> Indices:
        members = self._corpus.members(concept)
        return members[np.array(np.triu_indices(len(members), 1))]

    def _inputs(self, concept: int) -> Doubles:
        from scipy.cluster.hierarchy import cophenet, linkage  # slow, and most runs need none

        slots, pairs = self._corpus.pair_slots(concept), self._pairs(concept)
        em, pair, last = (_log_odds(step[slots]) for step in self._steps)
        # The weakest link of the best chain between the two. Some experts join through chains.
        distances = 1 - self._steps[-1][slots].astype(float)
        chained = _log_odds(1 - cophenet(linkage(distances, "single"))) if len(last) else last
        languages, lengths = self._corpus.language_of[pairs], self._log_lengths[pairs]
        columns = (
            last,
            np.ones_like(last),
            pair - last,
            (em - last) / 2,
            languages[0] == languages[1],
            chained - last,
            self._kinship[languages[0], languages[1]],
            3 * np.abs(lengths[0] - lengths[1]),
            3 * (lengths.max(0) - _USUAL_LOG_LENGTH),
            self._is_compound[pairs].any(0),
            np.equal(*self._onsets[pairs]),
        )
        return np.stack(columns, 1)


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    bounded = np.clip(probabilities, 1e-3, 1 - 1e-3)
    return np.log(bounded / (1 - bounded))
