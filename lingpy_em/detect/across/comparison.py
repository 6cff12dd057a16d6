"""Comparing two dictionaries: EM over their correspondences, and the evidence for each pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from lingpy_em.align.pair_hmm import align
from lingpy_em.detect.across import glosses
from lingpy_em.detect.across.candidates import NOBODY, best_matches, shelve
from lingpy_em.detect.across.glosses import Glosses
from lingpy_em.detect.across.graph import Entries
from lingpy_em.detect.default.chance import DEVIATION, LEVEL, MEAN, chance_levels
from lingpy_em.detect.default.em import (
    Comparison,
    State,
    as_judged,
    balance,
    expected_links,
    lay_out,
    m_step,
)
from lingpy_em.detect.default.evidence import edit_distances
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.languages import Language
from lingpy_em.detect.default.links import LINK_INPUTS, describe_links, tone_evidence
from lingpy_em.detect.default.similarity import LEVEL_NAMES, LEVELS
from lingpy_em.detect.default.words import WORD_INPUTS, describe_words
from lingpy_em.numeric.arrays import Floats, Indices, ranges, starts_of
from lingpy_em.numeric.network import input_names

_OF_WORDS = (
    *WORD_INPUTS,
    # The matched share of its stem; that stem's length; its matched sounds outside the stem; how
    # many words of its language begin as its stem does.
    "stem_matched", "stem_length", "affixes_matched", "word_family",
    # Against chance, and against the word's other candidates in that language.
    "z_score", "share_of_rivals", "behind_best", "behind_by_form", "behind_by_meaning",
    "look_alikes",
)  # fmt: skip
INPUTS = (
    "score", "above_chance", "before_em", "log_odds", "posterior",
    *LINK_INPUTS,
    *input_names(["distance_by"], LEVEL_NAMES),
    # How regular it is that the two have these tones, first two sounds, last two, and lengths.
    *input_names(("tone", "beginning", "ending", "length"), ("log_odds", "same")),
    *glosses.INPUTS, "same_gloss",
    *input_names(_OF_WORDS, ("lower", "higher")),
    "share", "likeness", "significance", "word_families", "same_language",
)  # fmt: skip

# These were set by hand.
#: In the search that starts EM, and in the last: how many shelves are read, and candidates kept.
_FIRST_SEARCH, _LAST_SEARCH = (12, 2), (48, 8)
#: The log odds for two glosses with one term in common, and what equal ones add to that.
_ANY_TERM, _ALL_TERMS = 1.5, 6.0
#: The weights of a gloss's words and of its concepts. Their squares add up to 1.
_BY_WORDS, _BY_CONCEPTS = 0.8, 0.6
#: A term of more entries than this is no clue to where a cognate stands.
_COMMON_TERM = 150
#: Taken off a pair's log odds in the E-step, besides chance and the size of the search.
_MARGIN = 1.5
#: So many sounds at the beginning of their stems make a family of words.
_ROOT = 4


class Searched(NamedTuple):
    comparison: Comparison
    state: State
    #: For each pair: its log odds against none, and the INPUTS of its glosses.
    log_odds: Floats
    meaning: Floats
    #: As `_kinship` gives it.
    kinship: tuple[float, float]


class Dictionaries:
    """A corpus made ready for comparing any word with any other."""

    def __init__(
        self, languages: LanguagePairs, meanings: Glosses, stems: Sequence[tuple[int, int]]
    ) -> None:
        """:param stems: Where that of each word starts and ends among its sounds."""
        self.languages, corpus = languages, languages.corpus
        self.starts = corpus.language_starts
        self._in_stem, self._families, self._terms = [], [], []
        parts = _BY_WORDS * meanings.words, _BY_CONCEPTS * meanings.concepts
        terms = hstack(parts, "csr", np.float32)
        for language, first, end in zip(
            languages.languages, self.starts, self.starts[1:], strict=False
        ):
            words, (begins, ends) = language.words, np.array(stems[first:end]).T
            in_stem = np.zeros(len(words.sounds), bool)
            in_stem[ranges(words.starts[:-1] + begins, ends - begins)] = True
            self._in_stem.append(in_stem)
            places = np.minimum(begins[:, None] + np.arange(_ROOT), ends[:, None] - 1)
            roots = words.sounds[words.starts[:-1, None] + places]
            _, root, sizes = np.unique(roots, axis=0, return_inverse=True, return_counts=True)
            self._families.append(np.log(sizes[root]))
            own = terms[first:end]
            own.data *= np.bincount(own.indices)[own.indices] <= _COMMON_TERM
            own.eliminate_zeros()
            self._terms.append(own)
        families = np.array([own.mean() for own in self._families])
        self.entries = Entries(corpus.language_of, meanings, families)
        self._shelves = list(map(shelve, languages.languages, self._in_stem))

    def compare(self, a: int, b: int, iterations: int) -> Searched:
        """Search, learn the correspondences from what was found, and search again with them."""
        one, other, similarity = self.languages.pair(a, b)
        prior = table = balance(similarity, one, other)
        by_meaning = self._terms[a] @ self._terms[b].T
        by_meaning.data = _bonus(by_meaning.data)
        rounds = [(_FIRST_SEARCH, iterations + 1), (_LAST_SEARCH, 1)]
        for effort, steps in rounds if a != b else [(_LAST_SEARCH, 0)]:
            chance_a, chance_b = (
                chance_levels(x.words, x.roles, y.panel, odds, np.arange(len(x.judged)))
                for x, y, odds in ((one, other, table), (other, one, table.T.copy()))
            )
            if table is prior:
                kinship = _kinship(one, other, prior, by_meaning, chance_a, chance_b)
            there = best_matches(
                one, self._shelves[b], table, by_meaning, np.exp(-chance_b[:, LEVEL] / 2), *effort
            )
            back = there
            if a != b:
                turned, handicaps = csr_array(by_meaning.T), np.exp(-chance_a[:, LEVEL] / 2)
                back = best_matches(other, self._shelves[a], table.T, turned, handicaps, *effort)
            pairs = _pairs_of(there, back, a == b)
            cells = lay_out(one.words, other.words, one.roles, other.roles, pairs)
            comparison = Comparison(one, other, pairs, cells, prior)
            meaning = self.entries.glosses.inputs(
                pairs[0] + self.starts[a], pairs[1] + self.starts[b]
            )
            chances = chance_a[pairs[0]], chance_b[pairs[1]]
            state, log_odds = _e_step(comparison, table[cells.x, cells.y], *chances, meaning)
            for _ in range(steps):
                own, counts = expected_links(
                    cells, state.odds, state.links, state.responsibilities, *table.shape
                )
                odds, table = m_step(cells, own, counts, prior, one.frequencies, other.frequencies)
                state, log_odds = _e_step(comparison, odds, *chances, meaning)
        return Searched(comparison, state, log_odds, meaning, kinship)

    def candidates(self, a: int, b: int, iterations: int) -> tuple[Indices, Floats]:
        """Give pairs of words by their numbers in the corpus, and a row of INPUTS for each."""
        if a == b and self.starts[a + 1] - self.starts[a] == 1:
            return np.empty((2, 0), np.int64), np.empty((0, len(INPUTS)), np.float32)
        searched = self.compare(a, b, iterations)
        pairs = searched.comparison.pairs + self.starts[[a, b], None]
        is_first = pairs[0] < pairs[1]
        return pairs[:, is_first], self._inputs(searched)[is_first]

    def _inputs(self, searched: Searched) -> Floats:
        comparison, state, log_odds, meaning, kinship = searched
        a, b, pairs, cells, prior = comparison
        scores, size = state.scores, pairs.shape[1]
        above = scores - (state.chance_a[:, LEVEL] + state.chance_b[:, LEVEL]) / 2
        before, _ = align(a.roles, b.roles, cells.spans, prior[cells.x, cells.y])
        of_links = np.zeros((size, len(LINK_INPUTS)), np.float32)
        *matched, tones = describe_links(
            a.labels, b.labels, cells, state.odds, state.links, of_links
        )
        distances = np.empty((size, LEVELS), np.float32)
        edit_distances(a.labels, b.labels, cells.spans, distances)

        sides, shapes, nearness = [], [], _nearness(meaning)
        chances = state.chance_a, state.chance_b
        for x, words, linked, chance in zip((a, b), pairs, matched, chances, strict=True):
            lengths = np.diff(x.words.starts)[words]
            in_stem = self._in_stem[x.number][ranges(x.words.starts[words], lengths)]
            stem, inside, outside = np.add.reduceat(
                [in_stem, linked * in_stem, linked * ~in_stem], starts_of(lengths)[:-1], axis=1
            )
            shapes.append(_shapes(x)[:, words])
            behind = _behind(log_odds, words)
            by_form = _behind(above, words)
            columns = [
                describe_words(x.words, x.labels, x.roles, words, linked, state.responsibilities),
                inside / stem,
                np.sqrt(stem),
                outside,
                self._families[x.number][words],
                (scores - chance[:, MEAN]) / chance[:, DEVIATION],
                np.exp(-behind) / np.bincount(words, np.exp(-behind))[words],
                np.log1p(behind),
                np.log1p(by_form),
                _behind(nearness, words),
                np.log(np.bincount(words, np.exp(-by_form / 3))[words]),
            ]
            sides.append(np.column_stack(columns).astype(np.float32))
        families = self.entries.word_families[[a.number, b.number]].mean()
        share = state.posteriors.sum(dtype=float) / (min(len(a.judged), len(b.judged)) + 10)
        columns = [
            *(x / (abs(x) + 10) for x in (scores, above, before, log_odds)),
            state.posteriors,
            of_links,
            distances,
            *(tone_evidence(x, state.responsibilities) for x in (tones, *np.stack(shapes, 2))),
            meaning,
            a.words.concepts[pairs[0]] == b.words.concepts[pairs[1]],
            np.stack([np.minimum(*sides), np.maximum(*sides)], 2).reshape(size, -1),
            np.tile([np.sqrt(share), *kinship, families, a.number == b.number], (size, 1)),
        ]
        return np.concatenate([x.reshape(size, -1) for x in columns], 1, dtype=np.float32)


def _kinship(
    a: Language, b: Language, prior: Floats, by_meaning: csr_array, *chances: Floats
) -> tuple[float, float]:
    """Measure whether words of like meaning sound more alike than others. Nothing is learnt here,
    and no pair is chosen by its forms, so unrelated languages give about 0.

    Returns the mean z-score of the words whose glosses are nearest, and the significance of that.
    """
    alike = by_meaning.tocoo()
    if a.number == b.number or not alike.nnz:
        return 0, 0
    pairs = np.array(alike.coords, np.int64)
    is_best = sum(_behind(alike.data, words) for words in pairs) == 0
    pairs = np.ascontiguousarray(pairs[:, is_best])
    cells = lay_out(a.words, b.words, a.roles, b.roles, pairs)
    scores, _ = align(a.roles, b.roles, cells.spans, prior[cells.x, cells.y])
    sides = zip(chances, pairs, strict=True)
    z = sum((scores - x[words, MEAN]) / x[words, DEVIATION] for x, words in sides) / 2
    # A word with several partners counts once.
    weights = alike.data[is_best] / (_ANY_TERM + _ALL_TERMS)
    weights /= np.maximum(*(np.bincount(words)[words] for words in pairs))
    total, size = float((weights * np.minimum(z, 4)).sum()), float(weights.sum())
    return total / (size + 5), float(np.arcsinh(total / np.sqrt(size + 1)))


def _shapes(language: Language) -> Indices:
    """Give each word numbers above 0 for its first two sounds, its last two, and its length."""
    starts, sounds = language.words.starts, language.inventory[language.words.sounds] + 1
    first, last = starts[:-1], starts[1:] - 1
    places = [[first, np.minimum(first + 1, last)], [np.maximum(last - 1, first), last]]
    one, other = sounds[np.array(places)].transpose(1, 0, 2)
    return np.vstack([(one + other) ** 2 + one, np.diff(starts)])


def _pairs_of(there: Indices, back: Indices, is_one_language: bool) -> Indices:
    """Join the candidates of both sides, in the order of the first language's words."""
    (a, k), (b, n) = np.nonzero(there != NOBODY), np.nonzero(back != NOBODY)
    keys = np.unique(np.append(a * len(back) + there[a, k], back[b, n] * len(back) + b))
    pairs = np.array(np.divmod(keys, len(back)))
    return np.ascontiguousarray(pairs[:, pairs[0] != pairs[1]]) if is_one_language else pairs


def _nearness(meaning: Floats) -> Floats:
    words, concepts = meaning[:, glosses.SAME_WORDS], meaning[:, glosses.SAME_CONCEPTS]
    return _BY_WORDS**2 * words**2 + _BY_CONCEPTS**2 * concepts**2


def _bonus(nearness: Floats) -> np.ndarray:
    return _ANY_TERM * np.minimum(20 * nearness, 1) + _ALL_TERMS * np.sqrt(nearness)


def _e_step(
    comparison: Comparison, odds: Floats, chance_a: Floats, chance_b: Floats, meaning: Floats
) -> tuple[State, np.ndarray]:
    """Each word has one cognate or none, and in a larger dictionary each word is less likely it.

    Returns also the log odds of each pair against none.
    """
    a, b, pairs, cells, _ = comparison
    scores, links = align(a.roles, b.roles, cells.spans, odds)
    level = (chance_a[:, LEVEL] + chance_b[:, LEVEL]) / 2
    search = float(np.log(len(a.judged) * len(b.judged))) / 2
    log_odds = scores - level + _bonus(_nearness(meaning)) - search - _MARGIN
    ratios = np.exp(log_odds, dtype=float)
    rivals = np.maximum(*(np.bincount(words, ratios)[words] for words in pairs))
    posteriors = (ratios / (1 + rivals)).astype(np.float32)
    responsibilities = as_judged(posteriors, a.judged, b.judged, pairs)
    return State(odds, links, scores, posteriors, responsibilities, chance_a, chance_b), log_odds


def _behind(values: Floats, words: Indices) -> Floats:
    """Tell how far each pair's value lies below the best of its word's pairs."""
    best = np.full(words.max() + 1, -np.inf, values.dtype)
    np.maximum.at(best, words, values)
    return best[words] - values
