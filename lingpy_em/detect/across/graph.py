"""What the other words say of a pair: cognates have their other cognates in common."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lingpy_em.detect.across import glosses
from lingpy_em.detect.across.glosses import Glosses, rows_of
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.network import input_names

INPUTS = (
    "log_odds", "was_no_candidate", "same_language",
    # By way of a third word, of another language or of one of the two: the sum of all paths, and
    # the best. Then the share of the two words' links that they have in common.
    *input_names(("third_language", "own_language"), ("paths", "best_path")), "overlap",
    *input_names(
        ("links", "best_link", "links_there", "best_there", "shared", "explained"),
        ("lower", "higher"),
    ),
    *glosses.INPUTS,
    "languages", "word_families",
)  # fmt: skip

#: A weaker link is no step of a path. Two words become a pair if a path has the second strength.
_STEP, _PATH = 0.03, 0.1
#: The probability of two words that were not each other's candidates.
UNSEEN = 0.0005


class Entries(NamedTuple):
    """What the graph knows of its words."""

    language_of: Indices
    glosses: Glosses
    #: For each language, the mean logarithm of the size of a word's family. Where a root has dozens
    #: of derivatives, cognates must agree in more than their roots.
    word_families: Floats


class LinkGraph(NamedTuple):
    #: The probability of each pair that was weighed, both ways round.
    links: csr_array
    #: Those that can be a step of a path.
    steps: csr_array
    entries: Entries

    @classmethod
    def of(cls, links: csr_array, entries: Entries) -> "LinkGraph":
        return cls(links, csr_array(links * (links >= _STEP)), entries)

    def inputs(self, words: range) -> tuple[Indices, Floats]:
        """Give the pairs of these words with later ones, and a row of INPUTS for each."""
        steps, (language_of, glosses, families) = rows_of(self.steps), self.entries
        found = _paths(rows_of(self.links), steps, language_of, words.start, words.stop)
        pairs, (own, *paths) = found[:, :2].T.astype(np.int64, order="C"), found[:, 2:].T
        common, sides = paths[0] + paths[2], []
        for one, other in pairs, pairs[::-1]:
            mass, best, there, best_there = _around(steps, language_of, one, other).T
            others = np.maximum(mass - own * (own >= _STEP), 0)
            sides.append([
                np.log1p(others), best, np.log1p(there), best_there,
                common / (others + 0.3), np.minimum(common / (mass + 0.01), 1),
            ])  # fmt: skip
        masses = np.expm1(sides[0][0]) + np.expm1(sides[1][0])
        columns = [
            np.log((np.maximum(own, UNSEEN) + 1e-4) / (1.0001 - own)),
            own == 0,
            language_of[pairs[0]] == language_of[pairs[1]],
            *np.sqrt(paths),
            common / (masses - common + 0.3),
            *(f(a, b) for a, b in zip(*sides, strict=True) for f in (np.minimum, np.maximum)),
            glosses.inputs(*pairs),
            np.full(len(own), np.log(min(language_of[-1] + 1, 12))),
            families[language_of[pairs]].mean(0),
        ]
        return pairs, np.column_stack(columns).astype(np.float32)


Rows = tuple[Indices, Indices, Floats]


@kernel
def _paths(links: Rows, steps: Rows, language_of: Indices, first: int, stop: int) -> np.ndarray:
    """Give a row for each pair: its two words, its link, and the four measures of its paths."""
    starts, others, values = links
    step_starts, next_words, strengths = steps
    sums, reached = np.zeros((len(language_of), 5)), np.empty(len(language_of), np.int64)
    found, size = np.empty((1024, 7)), 0
    for i in range(first, stop):
        count = 0
        for k in range(starts[i], starts[i + 1]):
            if others[k] > i:
                sums[others[k], 0], reached[count] = values[k], others[k]
                count += 1
        for k in range(step_starts[i], step_starts[i + 1]):
            via = next_words[k]
            for n in range(step_starts[via], step_starts[via + 1]):
                j = np.int64(next_words[n])
                if j > i:
                    if sums[j, 0] + sums[j, 1] + sums[j, 3] == 0:
                        reached[count] = j
                        count += 1
                    is_own = (
                        language_of[via] == language_of[i] or language_of[via] == language_of[j]
                    )
                    path, column = strengths[k] * strengths[n], 1 + 2 * is_own
                    sums[j, column] += path
                    sums[j, column + 1] = max(sums[j, column + 1], path)
        while size + count > len(found):
            found = _doubled(found)
        for at in range(count):
            j = reached[at]
            if sums[j, 0] or max(sums[j, 2], sums[j, 4]) >= _PATH:
                found[size, 0], found[size, 1] = i, j
                for k in range(5):
                    found[size, 2 + k] = sums[j, k]
                size += 1
            for k in range(5):
                sums[j, k] = 0
    return found[:size]


@kernel
def _doubled(rows: np.ndarray) -> np.ndarray:
    longer = np.empty((2 * len(rows), 7))
    for row in range(len(rows)):
        for k in range(7):
            longer[row, k] = rows[row, k]
    return longer


@kernel
def _around(steps: Rows, language_of: Indices, words: Indices, partners: Indices) -> Floats:
    """Give the sum of each word's links and the best other one, and both for its partner's."""
    starts, others, values = steps
    found = np.zeros((len(words), 4), np.float32)
    for pair in range(len(words)):
        for k in range(starts[words[pair]], starts[words[pair] + 1]):
            found[pair, 0] += values[k]
            if others[k] != partners[pair]:
                found[pair, 1] = max(found[pair, 1], values[k])
                if language_of[others[k]] == language_of[partners[pair]]:
                    found[pair, 2] += values[k]
                    found[pair, 3] = max(found[pair, 3], values[k])
    return found
