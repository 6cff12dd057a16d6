"""Training the neighbours transformer, and predicting with it (Kirov et al. 2022: section 3)."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.shipped import Arrays, prefixed, under
from lingpy_em.reflex.masking import random_subsets
from lingpy_em.reflex.model import Candidate, Predictor, Question, Reflexes
from lingpy_em.reflex.neural.backend import keras
from lingpy_em.reflex.neural.packing import STEPS_DRAWN, Examples, packed
from lingpy_em.reflex.neural.synthetic import PairModel
from lingpy_em.reflex.neural.transformer import LABEL_SMOOTHING, Transformer, dropout_mask
from lingpy_em.reflex.neural.vocabulary import BLANK, END, FIRST_SEGMENT, START, Vocabulary
from lingpy_em.support.workers import Workers, progress_bar

#: A batch of 32, with about ten synthetic examples for each real one.
REAL, SYNTHETIC = 3, 29
#: The share of real examples that keep all their neighbours.
WHOLE = 0.5
BEAM = 8
#: The rate rises to this in the first share of the steps, and then falls to 0.
LEARNING_RATE, WARM_UP = 0.005, 0.04


def fit(
    sets: Sequence[Reflexes], languages: int, steps: int, kind: str, seed: int, workers: Workers
) -> "BeamSearch":
    vocabulary = Vocabulary.of(sets)
    rng = np.random.default_rng([seed, 1])
    real = _real_examples(sets, languages, vocabulary, rng)
    synthetic = _synthetic_examples(PairModel(kind, sets, languages, vocabulary), rng)

    def batches() -> Iterator[tuple]:
        for parts in islice(zip(packed(real), packed(synthetic), strict=True), steps):
            lengths = [len(row) for part in parts for row in part.known[0]]
            following = np.concatenate([part.following.ravel() for part in parts])
            examples = tuple((part.known, part.written) for part in parts)
            yield (examples, dropout_mask(lengths, rng)), following[None]

    network = Transformer(languages, len(vocabulary), seed)
    rising = int(WARM_UP * steps)
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, steps - rising, warmup_target=LEARNING_RATE, warmup_steps=rising
    )
    adam = keras.optimizers.Adam(rate, beta_1=0.9, beta_2=0.98, epsilon=1e-9)
    network.prepare(adam, steps_at_once=math.gcd(steps, 50))
    with progress_bar("Training", steps, workers.progress) as bar:
        show = keras.callbacks.LambdaCallback(
            on_train_batch_end=lambda step, logs: bar.update(step + 1 - bar.n)
        )
        network.fit(batches(), steps_per_epoch=steps, shuffle=False, verbose=0, callbacks=[show])
    # Anew, so that it predicts exactly as it will when it is loaded from a file.
    return BeamSearch.restore(BeamSearch(network, vocabulary).arrays(), languages)


def _in_sequence(reflexes: Reflexes, vocabulary: Vocabulary, length: int) -> NDArray[np.int32]:
    """Three rows: the symbols of all words, their places, their languages."""
    cells = [
        (symbol, place, language)
        for language, form in reflexes.items()
        for place, symbol in enumerate(vocabulary.encode(form))
    ]
    return np.array(cells + [(BLANK, 0, 0)] * (length - len(cells)), np.int32).T


def _length(reflexes: Reflexes) -> int:
    return sum(len(form) + 2 for form in reflexes.values())


def _real_examples(
    sets: Sequence[Reflexes], languages: int, vocabulary: Vocabulary, rng: np.random.Generator
) -> Iterator[Examples]:
    length = max(map(_length, sets))
    sequences = np.stack([_in_sequence(reflexes, vocabulary, length) for reflexes in sets])
    present = np.array([[i in reflexes for i in range(languages)] for reflexes in sets])
    encoded = [vocabulary.encode(form) for reflexes in sets for form in reflexes.values()]
    longest = max(map(len, encoded))
    words = np.array([word + [BLANK] * (longest - len(word)) for word in encoded])
    word_sets, word_languages = present.nonzero()
    while True:
        drawn = rng.integers(len(words), size=STEPS_DRAWN * REAL)
        targets = word_languages[drawn]
        others = present[word_sets[drawn]] & (np.arange(languages) != targets[:, None])
        whole = rng.random((len(drawn), 1)) < WHOLE
        visible = np.where(whole, others, random_subsets(others, rng))
        symbols, places, owners = sequences[word_sets[drawn]].transpose(1, 0, 2)
        symbols = np.where(np.take_along_axis(visible, owners, 1), symbols, BLANK)
        yield Examples(symbols, places, owners, targets, words[drawn])


def _synthetic_examples(model: PairModel, rng: np.random.Generator) -> Iterator[Examples]:
    while True:
        sources, symbols, targets, words = model.draw(STEPS_DRAWN * SYNTHETIC, rng)
        places, owners = np.broadcast_arrays(np.arange(symbols.shape[1]), sources[:, None])
        yield Examples(symbols, places, owners, targets, words)


class BeamSearch(Predictor):
    def __init__(self, network: Transformer, vocabulary: Vocabulary) -> None:
        self._network, self._vocabulary = network, vocabulary

    def predict(self, questions: Sequence[Question], workers: Workers) -> Iterable[list[Candidate]]:
        # One at a time: in a batch, a question's place could change how its sums are rounded.
        return workers.serial().map(self._search, questions, "Predicting")

    def _search(self, question: Question) -> list[Candidate]:
        known = _in_sequence(question.known, self._vocabulary, _rounded(_length(question.known)))
        # No reflex is this long. Only a network that repeats itself for ever is stopped by it.
        limit = 2 * max(map(len, question.known.values())) + 20
        beam: list[tuple[float, list[int]]] = [(0.0, [START])]
        finished: list[tuple[float, list[int]]] = []
        # A word's score only falls as it grows, so a finished word that leads has won.
        while beam and (not finished or beam[0][0] > max(finished)[0]):
            scores = self._next_scores(known, question.target, [word for _, word in beam])
            scores += np.array([score for score, _ in beam])[:, None]
            allowed = np.arange(scores.shape[1]) >= FIRST_SEGMENT
            allowed &= len(beam[0][1]) <= limit
            allowed[END] = len(beam[0][1]) > 1
            rows, symbols = np.broadcast_to(allowed, scores.shape).nonzero()
            best = np.argsort(-scores[rows, symbols], kind="stable")[:BEAM]
            grown = [(scores[rows[i], symbols[i]], [*beam[rows[i]][1], symbols[i]]) for i in best]
            finished += [(score, word) for score, word in grown if word[-1] == END]
            beam = [(score, word) for score, word in grown if word[-1] != END]
        return [
            Candidate(self._vocabulary.decode(word), math.exp(score))
            for score, word in sorted(finished, reverse=True)[:BEAM]
        ]

    def _next_scores(self, known: np.ndarray, target: int, words: list[list[int]]) -> np.ndarray:
        length = len(words[0])
        beginnings = np.full((BEAM, _rounded(length)), BLANK)
        beginnings[: len(words), :length] = words
        symbols, places, owners = known
        read = symbols, places, target, symbols != BLANK, owners
        written = beginnings.ravel(), np.tile(np.arange(_rounded(length)), BEAM), target, 1
        part = (np.array(np.broadcast_arrays(*x), np.int32)[:, None] for x in (read, written))
        scores = self._network.predict_on_batch([[tuple(part)]])
        scores = scores.reshape(*beginnings.shape, -1)[: len(words), length - 1]
        # Label smoothing is undone, since it would cost each symbol 20%, and favour short words.
        shares = np.maximum(np.exp(scores, dtype=float) - LABEL_SMOOTHING / scores.shape[1], 1e-6)
        return np.log(shares / shares.sum(1, keepdims=True))

    def arrays(self) -> Arrays:
        segments = np.array(self._vocabulary.segments)
        return {"segments": segments, **prefixed("network", self._network.arrays())}

    @classmethod
    def restore(cls, arrays: Arrays, languages: int) -> "BeamSearch":
        vocabulary = Vocabulary(arrays["segments"].tolist())
        network = Transformer(languages, len(vocabulary), seed=0)
        network.take(under("network", arrays))
        network.prepare()
        return cls(network, vocabulary)


def _rounded(length: int) -> int:
    """Up to a power of two, since each size is compiled anew."""
    return max(8, 1 << (length - 1).bit_length())
