"""Our guess at where the morphemes end, in languages whose morphemes the linguist has not marked.

A small network weighs each *place* between two sounds. It sees what recurs in the language's other
words, and where a match with another word for the concept starts or stops. Matching places then
share their probabilities, since cognates can only be compared if they are cut alike. Only compounds
are cut: whether an affix is worth a set of its own is a matter on which linguists differ.
`python -m training.boundaries` fits the network.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from math import log
from pathlib import Path

import numpy as np

from lingpy_em.align.scores import VOWEL, Scoring, kind_of, sound_scores
from lingpy_em.data.word import Word, morphemes
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.stems import splits_of
from lingpy_em.numeric.arrays import Doubles, Floats, Indices, logistic, ranges, starts_of
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.network import Network, input_names
from lingpy_em.numeric.shipped import load_arrays, network_from
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.support.memory import no_cycle_search

SHIPPED = Path(__file__).with_name("boundaries.npz")
_OF_A_SIDE = (
    "length", "vowel", "second_vowel", "shared", "shared_further", "variety", "beyond_chance",
    "at_other_end", "is_word", "longest_word", "usual_at_edge", "repeats", "pair_at_edge", "pair",
    "stem_edge",
)  # fmt: skip
_POOLS = "same_start", "same_end", "same_sounds", "same_shape"
_OWN = input_names(("before", "after"), _OF_A_SIDE)
INPUTS = (
    *_OWN, *input_names(["matched"], _OWN),
    *input_names(("share", "weight", *_POOLS), ("starts", "spans", "stops"), ("within", "at_edge")),
    "words_in_language", "words_in_concept",
)  # fmt: skip
# These four were chosen on nine held-out lists, to gain on each of the five with sets of morphemes.
#: A boundary is set from this probability on. It must also be shown by this share of the matches,
#: as the edge of another word, or the usual shapes of morphemes would make us cut `han+d`.
THRESHOLD, _SHOWN = 0.25, 0.5
_SHOWING = [
    INPUTS.index(name)
    for name in input_names(("share", *_POOLS[:2]), ("starts", "stops"), ["at_edge"])
]
#: A part of a compound has at least so many sounds, since a shorter one is often a word by chance.
#: A part counts as another language's word from this share of the matches on.
_SHORTEST_PART, _ELSEWHERE = 3, 0.1
#: A match of sounds must be better than the first to add to a score. At the second score, two
#: words are as likely to share a morpheme as not.
_USUAL_MATCH, _LIKELY, _GAP = 1.5, 7.0, 2.0
#: A list or a language marks its morphemes if this share of its words has a boundary. In such a
#: list we guess only for a language that has none at all, among at least so many words.
_MARKING, _NEVER_MARKED = 0.05, 200


@cache
def shipped_network() -> Network:
    return network_from("places", load_arrays(SHIPPED), INPUTS)


class Places:
    """Each word has one before each sound, and one at its end."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.corpus = corpus = Corpus(words)
        self.firsts = starts_of([len(word.sounds) + 1 for word in corpus.spoken])
        self.is_edge = np.zeros(self.firsts[-1], bool)
        self.is_edge[self.firsts[:-1]] = self.is_edge[self.firsts[1:] - 1] = True
        numbers = {sound: n for n, sound in enumerate(corpus.sounds)}
        self._sounds = np.array([numbers.get(x, 0) for w in corpus.spoken for x in (*w.sounds, "")])
        self._scores = sound_scores(corpus.sounds, Scoring()) - _USUAL_MATCH
        #: Whether the linguist's boundary, or a tone, is there.
        self.is_marked = np.array(
            [a != b for x in corpus.spoken for a, b in pairwise((0, *x.morphemes, x.morphemes[-1]))]
        )

    def inputs(self) -> Floats:
        """A row of `INPUTS` for each place."""
        corpus, edge, lengths = self.corpus, self.is_edge[:, None], np.diff(self.firsts)
        languages = [
            [word.sounds for word in corpus.spoken[first:end]]
            for first, end in pairwise(corpus.language_starts)
        ]
        own = np.concatenate(list(map(_within_language, languages)))
        sums = self._over_matches(np.hstack([~edge, edge, own * ~edge]))
        weights = sums[:, :, :2].reshape(-1, 6)
        shares = weights / (1 + weights.sum(1, keepdims=True))
        matched = (own + sums[:, 1, 2:]) / (1 + sums[:, 1, :1])
        # What the cognates show of an affix in one word holds for like places in others too.
        settings = (x for n, words in enumerate(languages) for w in words for x in _settings(n, w))
        pooled = [_of_others(shares, keys) for keys in zip(*settings, strict=True)]
        sizes = [np.bincount(x)[x].repeat(lengths) for x in (corpus.language_of, corpus.concept_of)]
        columns = own, matched, shares, np.log1p(weights), *pooled, *np.log(sizes)
        return np.column_stack(columns).astype(np.float32)

    def probabilities(self, network: Network, is_open: np.ndarray) -> Doubles:
        """:param is_open: For each word, whether to guess. The others show their own boundaries."""
        is_open = np.repeat(is_open, np.diff(self.firsts))
        inputs = self.inputs()
        own = np.column_stack([logistic(network(inputs)[:, 0]), inputs[:, _SHOWING].sum(1)])
        own = np.column_stack([np.where(is_open, own.T, self.is_marked).T, np.ones(len(own))])
        probabilities, shown, weights = (own + self._over_matches(own)[:, 1]).T
        is_allowed = is_open & (shown >= _SHOWN * weights) & self._joins_words(inputs)
        return probabilities / weights * is_allowed

    def cuts(self, probabilities: Doubles) -> dict[int, tuple[int, ...]]:
        """By a word's row, the segments with which its later morphemes start."""
        padded, found = np.pad(probabilities, 1), defaultdict[int, tuple[int, ...]](tuple)
        # Of two neighbouring places, only the better is taken: they are rivals for one boundary.
        is_peak = (probabilities > padded[:-2]) & (probabilities >= padded[2:])
        for place in np.flatnonzero(is_peak & (probabilities >= THRESHOLD)).tolist():
            number = int(np.searchsorted(self.firsts, place)) - 1
            sizes = [len(pronounce((x,)).sounds) for x in self.corpus.words[number].segments]
            found[self.corpus.rows[number]] += tuple(
                at
                for at, (size, end) in enumerate(zip(sizes, accumulate(sizes), strict=True))
                if size and end - size == place - self.firsts[number]
            )
        return {row: cuts for row, cuts in found.items() if cuts}

    def _joins_words(self, inputs: Floats) -> np.ndarray:
        """For each place, whether the word looks like a compound of its two sides.

        One side must be a word of the language, or both must match other words for the concept.
        """

        def columns(*names: str) -> Floats:
            return inputs[:, [INPUTS.index(name) for name in names]].T

        sizes = np.diff(self.firsts)
        before = np.arange(self.firsts[-1]) - self.firsts[:-1].repeat(sizes)
        shorter = np.minimum(before, (sizes - 1).repeat(sizes) - before)
        at_home = columns("before_is_word", "after_is_word").any(0)
        elsewhere = columns("share_stops_at_edge", "share_starts_at_edge").min(0) >= _ELSEWHERE
        return (at_home | elsewhere) & (shorter >= _SHORTEST_PART)

    def _over_matches(self, values: np.ndarray) -> Floats:
        values = values.astype(np.float32)
        sums = np.zeros((len(values), 3, values.shape[1]), np.float32)
        for words in map(self.corpus.members, range(len(self.corpus.concepts))):
            _add_matches(words, self.firsts, self._sounds, self._scores, values, sums)
        return sums


def unmarked_rows(words: Sequence[Word]) -> set[int]:
    """The words without a boundary, in languages where that does not say that they have none."""
    cut = morphemes(words)
    rows = [row for row, word in enumerate(words) if word.usable]
    sizes = Counter(words[row].language for row in rows)
    # A space between two words is no sign that the linguist has looked for morphemes.
    marks = Counter(
        words[row].language
        for row in rows
        if any(words[row].segments[stop] != "_" for _, stop in cut[row][:-1])
    )
    if marks.total() < _MARKING * sizes.total():
        languages = {x for x in sizes if marks[x] < _MARKING * sizes[x]}
    else:
        languages = {x for x in sizes if not marks[x] and sizes[x] >= _NEVER_MARKED}
    return {
        row for row in rows if words[row].language in languages and cut[row] == [words[row].span]
    }


@no_cycle_search()
def guess_cuts(
    words: Sequence[Word], rows: Collection[int], network: Network | None = None
) -> dict[int, tuple[int, ...]]:
    """For those of these words that we would cut, the segments that start a later morpheme."""
    if not rows:
        return {}
    places = Places(words)
    is_open = np.array([row in rows for row in places.corpus.rows])
    return places.cuts(places.probabilities(network or shipped_network(), is_open))


def _settings(language: int, word: Form) -> Iterator[tuple[Hashable, ...]]:
    """For each place, what it must have in common with others, in the order of `_POOLS`."""
    vowels = tuple(kind_of(sound) == VOWEL for sound in word)
    for i in range(len(word) + 1):
        around = word[i - 1 : i + 1], (min(i, 2), vowels[max(i - 2, 0) : i + 2])
        yield (language, word[:i]), (language, word[i:]), *(around if 0 < i < len(word) else (0, 0))


def _of_others(values: Floats, keys: Iterable[Hashable]) -> Doubles:
    """For each row, the mean of the other rows with its key, drawn towards 0."""
    numbers: dict[Hashable, int] = {}
    group = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    sums = np.column_stack([np.bincount(group, column)[group] for column in values.T])
    return (sums - values) / np.bincount(group)[group, None]


def _within_language(words: list[Form]) -> Floats:
    """A row of `_OWN` for each place in these words."""
    different = sorted(set(words))
    firsts = starts_of([len(word) + 1 for word in different])
    opens, closes = splits_of([(word, ()) for word in different]).edges(firsts)
    before, after = _side(different), _side([word[::-1] for word in different[::-1]])[::-1]
    rows = np.column_stack([before, opens, after, closes]).astype(np.float32)
    first_of = dict(zip(different, firsts.tolist(), strict=False))
    starts, lengths = np.array([(first_of[word], len(word) + 1) for word in words]).T
    return rows[ranges(starts, lengths)]


def _side(words: list[Form]) -> Doubles:
    """For each place, what stands before it: all of `_OF_A_SIDE` but the last."""
    whole, sounds = set(words), Counter(sound for word in words for sound in word)
    starting = Counter(word[:i] for word in words for i in range(1, len(word) + 1))
    ending = Counter(word[i:] for word in words for i in range(1, len(word)))
    pairs = Counter[Form](pair for word in words for pair in pairwise(word))
    variety = Counter(start[:-1] for start in starting)
    chance = {sound: log(count / sounds.total()) for sound, count in sounds.items()}
    rows: list[tuple[float, ...]] = []
    for word in words:
        edge, expected = (0.0,) * (len(_OF_A_SIDE) - 1), log(len(words))
        rows.append(edge)
        for i in range(1, len(word)):
            part, sizes = word[:i], range(2, min(i, 8) + 1)
            expected += chance[part[-1]]
            rows.append(
                (
                    log(i),
                    kind_of(part[-1]) == VOWEL,
                    i > 1 and kind_of(part[-2]) == VOWEL,
                    log(starting[part]),
                    log(starting[word[: i + 1]]),
                    log(variety[part]),
                    log(starting[part] / (1 + np.exp(expected))),
                    log(1 + ending[part]),
                    part in whole,
                    max((n for n in sizes if part[-n:] in whole), default=0),
                    log((0.5 + ending[part[-1:]]) / (1 + sounds[part[-1]])),
                    any(part[-n:] == word[i : i + n] for n in sizes),
                    log((0.5 + ending[part[-2:]]) / (1 + pairs[part[-2:]])),
                    log(pairs[word[i - 1 : i + 1]] / sounds[part[-1]]) - chance[word[i]],
                )
            )
        rows.append(edge)
    return np.array(rows)


@kernel
def _add_matches(
    words: Indices, firsts: Indices, sounds: Indices, scores: Doubles, values: Floats, sums: Floats
) -> None:
    """Align each two words locally (Smith & Waterman 1981), and give each place the other's values.

    They are weighted by the match, and summed apart for where it starts, goes on and stops.
    """
    longest = 0
    for a in words:
        longest = max(longest, firsts[a + 1] - firsts[a])
    best = np.zeros((longest, longest))
    for a in words:
        for b in words:
            if b == a:
                break
            x, y, top, i, j = firsts[a], firsts[b], 0.0, 0, 0
            for m in range(1, firsts[a + 1] - x):
                for n in range(1, firsts[b + 1] - y):
                    match = best[m - 1, n - 1] + scores[sounds[x + m - 1], sounds[y + n - 1]]
                    best[m, n] = max(0.0, match, best[m - 1, n] - _GAP, best[m, n - 1] - _GAP)
                    if best[m, n] > top:
                        top, i, j = best[m, n], m, n
            weight, kind = 1 / (1 + np.exp(_LIKELY - top)), 2
            while top > _LIKELY / 2:
                for k in range(values.shape[1]):
                    sums[x + i, kind, k] += weight * values[y + j, k]
                    sums[y + j, kind, k] += weight * values[x + i, k]
                if kind == 0:
                    break
                if best[i, j] == best[i - 1, j - 1] + scores[sounds[x + i - 1], sounds[y + j - 1]]:
                    i, j = i - 1, j - 1
                elif best[i - 1, j] > best[i, j - 1]:
                    i -= 1
                else:
                    j -= 1
                kind = 1 if best[i, j] > 0 else 0
