"""A corpus made ready for comparing its languages, with the correspondences that they all share."""

import numpy as np

from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.em import Comparison, compare
from lingpy_em.detect.default.evidence import WIDTH, expected_and_seen, gather_evidence
from lingpy_em.detect.default.known import with_known_sounds
from lingpy_em.detect.default.languages import Language, prepare_languages
from lingpy_em.detect.default.similarity import ASJP_CLASS, Similarity, describe_sounds
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.network import Network
from lingpy_em.support.workers import Workers

# These were set by hand.
#: The pairs of languages that stand for the family, and how many of them are one task.
SURVEYED_PAIRS = 128
SURVEYED_IN_BLOCK = 16
#: The universal table counts for as many links of each two classes.
SURVEY_SHRINKAGE = 4.0


class LanguagePairs:
    """Runs EM on any two languages of a corpus."""

    def __init__(
        self,
        corpus: Corpus,
        known: KnownSounds,
        similarity: Similarity,
        roles: Network,
        seed: int,
        workers: Workers,
        judged: Indices | None = None,
    ) -> None:
        self.corpus, self._known = corpus, known
        self.sounds = describe_sounds(corpus.sounds)
        self.languages = prepare_languages(corpus, self.sounds, roles, seed, workers)
        if judged is not None:
            parts = zip(self.languages, np.split(judged, corpus.language_starts[1:-1]), strict=True)
            self.languages = [language._replace(judged=own) for language, own in parts]
        self._table = similarity.table(self.sounds)

    def compare(self, a: int, b: int) -> Comparison:
        return compare(*self.pair(a, b))

    def pair(self, a: int, b: int) -> tuple[Language, Language, Floats]:
        one, other = self.languages[a], self.languages[b]
        table = self._table.take(one.inventory, 0).take(other.inventory, 1)
        if self._known and a != b:
            return with_known_sounds(self._known, one, other, table)
        return one, other, table

    def some_pairs(self, most: int) -> Indices:
        pairs = np.concatenate(self.corpus.language_pair_blocks())
        draws = np.array([language.draw for language in self.languages], np.uint64)
        # The product wraps around, and is as random as its factors.
        return pairs[np.argsort((draws[pairs] | 1).prod(1), kind="stable")[:most]]

    def survey(self, workers: Workers) -> None:
        """One EM iteration for the family as a whole, over sound classes.

        What is usual between its languages, such as s : h, is then expected of every pair.
        """
        classes = self.sounds.classes[:, ASJP_CLASS].astype(np.int64)
        size = classes.max() + 1

        def count(language_pairs: Indices) -> Floats:
            counts = np.zeros((2, size, size), np.float32)
            for a, b in language_pairs.tolist():
                one, other, table = self.pair(a, b)
                places = (classes[one.inventory, None] * size + classes[other.inventory]).ravel()
                for summed, links in zip(counts, expected_and_seen(one, other, table), strict=True):
                    np.add.at(summed.ravel(), places, links.ravel())  # far faster in one dimension
            return counts

        pairs = self.some_pairs(SURVEYED_PAIRS)
        blocks = np.split(pairs, range(SURVEYED_IN_BLOCK, len(pairs), SURVEYED_IN_BLOCK))
        counts = np.sum(list(workers.map(count, blocks, "Surveying the family")), axis=0)
        partners = 2 * len(pairs) / len(np.unique(pairs))  # each word was counted once for each
        expected, seen = counts + counts.transpose(0, 2, 1) + SURVEY_SHRINKAGE * partners
        self._table *= (seen / expected)[classes[:, None], classes]

    def evidence(self, language_pairs: Indices, iterations: int) -> Floats:
        """Run EM on these pairs of languages: a row for each of their `block_slots`."""
        sizes = self.corpus.word_pairs[tuple(language_pairs.T)]
        inputs = np.zeros((sizes.sum(), WIDTH), np.float32)
        parts = np.split(inputs, np.cumsum(sizes[:-1]))
        for (a, b), rows in zip(language_pairs.tolist(), parts, strict=True):
            gather_evidence(*self.pair(a, b), iterations, rows)
        return inputs
