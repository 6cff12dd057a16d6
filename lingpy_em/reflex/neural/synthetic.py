"""Made-up pairs of cognates, for the neighbours model (Kirov et al. 2022: sections 3.1 and 5)."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from lingpy_em.align.pairwise import needleman_wunsch
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.reflex.model import Reflexes
from lingpy_em.reflex.neural.vocabulary import BLANK, END, FIRST_SEGMENT, START, Vocabulary
from lingpy_em.support.on_demand import import_lingpy

Numbers = NDArray[np.int64]
#: The columns of an alignment of two forms, as symbols, with BLANK for a gap.
Aligner = Callable[[Form, Form], list[tuple[int, int]]]


class Conditional:
    """Draws outcomes as often as they were counted under a condition."""

    def __init__(self, counts: Counter[tuple[int, int]]) -> None:
        keys = sorted(counts)
        self._conditions, self._outcomes = np.array(keys).T
        self._below = np.cumsum([0, *(counts[key] for key in keys)])

    def draw(self, conditions: Numbers, unseen: Numbers | int, rng: np.random.Generator) -> Numbers:
        """:param unseen: The outcome where a condition was never counted."""
        low = self._below[np.searchsorted(self._conditions, conditions)]
        high = self._below[np.searchsorted(self._conditions, conditions, "right")]
        drawn = np.searchsorted(self._below, low + rng.random(low.shape) * (high - low), "right")
        return np.where(
            high > low, self._outcomes[np.minimum(drawn, len(self._outcomes)) - 1], unseen
        )


class PairModel:
    """Draws a neighbour's word, and then for each segment one that it was aligned with.

    The unigram model (N1) draws the segments one by one, and aligns by Levenshtein distance. The
    bigram model (N2) draws them from a Markov chain, and aligns by sound classes.
    """

    def __init__(
        self, kind: str, sets: Sequence[Reflexes], languages: int, vocabulary: Vocabulary
    ) -> None:
        self._bigram, self._languages, self._symbols = kind == "bigram", languages, len(vocabulary)
        align = cache((_by_sound_class if self._bigram else _by_levenshtein)(vocabulary))
        matches: Counter[tuple[int, int]] = Counter()
        bigrams: Counter[tuple[int, int]] = Counter()
        lengths: Counter[tuple[int, int]] = Counter()
        for reflexes in sets:
            for language, form in reflexes.items():
                lengths[language, len(form)] += 1
                for before, after in pairwise(vocabulary.encode(form)):
                    bigrams[language * self._symbols + before, after] += 1
            for a, b in combinations(reflexes, 2):
                for x, y in align(reflexes[a], reflexes[b]):
                    matches[(a * languages + b) * self._symbols + x, y] += x != BLANK
                    matches[(b * languages + a) * self._symbols + y, x] += y != BLANK
        matches = +matches
        # As in the authors' program, each segment is equally likely, so rare ones are practised.
        unigrams = Counter({divmod(condition, self._symbols) for condition, _ in matches})
        self._pairs = np.unique([pair for pair, _ in unigrams])
        self._longest = max(length for _, length in lengths)
        self._matches, self._bigrams = Conditional(matches), Conditional(bigrams)
        self._unigrams, self._lengths = Conditional(unigrams), Conditional(lengths)

    def draw(
        self, size: int, rng: np.random.Generator
    ) -> tuple[Numbers, Numbers, Numbers, Numbers]:
        """The neighbours' languages and words, and the targets'. Words run from START to END."""
        pairs = rng.choice(self._pairs, size)
        sources, targets = np.divmod(pairs, self._languages)
        words = self._chains(sources, rng) if self._bigram else self._bags(pairs, sources, rng)
        reflexes = self._matches.draw(pairs[:, None] * self._symbols + words, words, rng)
        return sources, _framed(words), targets, _framed(reflexes)

    def _bags(self, pairs: Numbers, sources: Numbers, rng: np.random.Generator) -> Numbers:
        segments = self._unigrams.draw(np.tile(pairs[:, None], self._longest), BLANK, rng)
        lengths = self._lengths.draw(sources, 0, rng)
        return np.where(np.arange(self._longest) < lengths[:, None], segments, BLANK)

    def _chains(self, sources: Numbers, rng: np.random.Generator) -> Numbers:
        symbols = [np.full(len(sources), START)]
        for _ in range(self._longest):
            symbols.append(self._bigrams.draw(sources * self._symbols + symbols[-1], BLANK, rng))
        return np.stack(symbols[1:], 1)


def _framed(words: Numbers) -> Numbers:
    """START, the segments without gaps, END."""
    other = words < FIRST_SEGMENT
    closed = np.take_along_axis(np.where(other, BLANK, words), other.argsort(kind="stable"), 1)
    framed = np.pad(closed, ((0, 0), (1, 1)), constant_values=((0, 0), (START, BLANK)))
    framed[np.arange(len(words)), (~other).sum(1) + 1] = END
    return framed


def _by_levenshtein(vocabulary: Vocabulary) -> Aligner:
    gap = len(vocabulary)
    scores = np.eye(gap + 1) - 1

    def align(a: Form, b: Form) -> list[tuple[int, int]]:
        x, y = (np.array(vocabulary.encode(form)[1:-1], np.int32) for form in (a, b))
        columns = np.empty((len(a) + len(b), 2), np.int32)
        length = needleman_wunsch(x, y, scores, np.empty((len(a) + 1, len(b) + 1)), columns)
        return list(map(tuple, np.where(columns == gap, BLANK, columns)[:length].tolist()))

    return align


def _by_sound_class(vocabulary: Vocabulary) -> Aligner:
    fallback = _by_levenshtein(vocabulary)

    def align(a: Form, b: Form) -> list[tuple[int, int]]:
        try:
            pair = import_lingpy().Pairwise(list(a), list(b))
            pair.align()
        except (ValueError, LookupError):  # a word in which LingPy knows no sound
            return fallback(a, b)
        rows = []
        for form, row in zip((a, b), pair.alignments[0], strict=False):
            symbols = iter(vocabulary.encode(form)[1:-1])
            rows.append([BLANK if segment == GAP else next(symbols) for segment in row])
        return list(zip(*rows, strict=True))

    return align
