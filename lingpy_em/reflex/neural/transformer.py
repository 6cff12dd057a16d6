"""The neighbours transformer (Kirov et al. 2022: section 3.2; Vaswani et al. 2017).

The encoder reads all known words of a set in one sequence. A language has no name, only a learnt
vector, which is added to each symbol of its word. One network serves all target languages.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.reflex.neural.backend import KerasModel, Tensor, ops
from lingpy_em.reflex.neural.vocabulary import BLANK

LAYERS, HEADS, WIDTH = 3, 2, 32
DROPOUT, LABEL_SMOOTHING = 0.1, 0.2
#: In a layer of the encoder and one of the decoder: three attentions and two feed-forward blocks.
_DENSE, _NORMS = 3 * 4 + 2 * 2, 3 + 2
#: Where the dropouts of one step start in its mask.
_STARTS = range(0, 5_000, 101)


class Known(NamedTuple):
    """The neighbours' words, all by row and position. A row may hold several examples."""

    symbols: Tensor
    #: Each symbol's position in its word.
    places: Tensor
    targets: Tensor
    #: The number of its example, from 1; 0 where the row is blank.
    examples: Tensor
    languages: Tensor


class Written(NamedTuple):
    """Beginnings of the target words, from START on. An example may have several."""

    symbols: Tensor
    places: Tensor
    targets: Tensor
    examples: Tensor


class Transformer(KerasModel):
    def __init__(self, languages: int, symbols: int, seed: int) -> None:
        super().__init__(seed)
        bound = (3 / WIDTH) ** 0.5
        self.symbols = self.uniform_weight("symbols", bound, symbols, WIDTH)
        self.sources = self.uniform_weight("sources", bound, languages, WIDTH)
        self.targets = self.uniform_weight("targets", bound, languages, WIDTH)
        self.output_bias = self.uniform_weight("output_bias", 0, symbols)
        # One weight for all layers, in the order of their use: hundreds would slow down each step.
        self.matrices = self.uniform_weight("matrices", bound, LAYERS * _DENSE, WIDTH, WIDTH)
        self.biases = self.uniform_weight("biases", 0, LAYERS * _DENSE, WIDTH)
        self.gains = self.uniform_weight("gains", 0, LAYERS * _NORMS + 2, WIDTH, centre=1)

    def call(self, inputs: Any) -> Tensor:
        """The log probabilities of the symbol after each of every beginning's, as one list.

        :param inputs: Pairs of `Known` and `Written`, each pair with rows of its own width; and
            after them, in training, a `dropout_mask`.
        """
        known = [Known(*ops.unstack(part[0], len(Known._fields))) for part in inputs[0]]
        written = [Written(*ops.unstack(part[1], len(Written._fields))) for part in inputs[0]]
        layers = _Layers(self, known, inputs[1] if len(inputs) > 1 else None)
        encoded = layers.encode(
            [self._vectors(part) + _embed(self.sources, part.languages) for part in known],
            list(map(_same_example, known, known)),
        )
        decoded = layers.decode(
            list(map(self._vectors, written)),
            list(map(_earlier, written)),
            encoded,
            list(map(_same_example, written, known)),
        )
        logits = ops.matmul(decoded, ops.transpose(self.symbols)) + self.output_bias
        return ops.log_softmax(logits)

    def compute_loss(self, x: Any, y: Tensor, y_pred: Tensor, *_: Any, **__: Any) -> Tensor:
        """Cross-entropy with label smoothing. `y` holds all next symbols in its one row."""
        symbols = y_pred.shape[-1]
        wanted = ops.one_hot(y[0], symbols) * (1 - LABEL_SMOOTHING) + LABEL_SMOOTHING / symbols
        counted = ops.cast(ops.not_equal(y[0], BLANK), "float32")
        return -ops.sum(ops.sum(wanted * y_pred, -1) * counted) / ops.sum(counted)

    def _vectors(self, part: Known | Written) -> Tensor:
        vectors = _embed(self.symbols, part.symbols) + _embed(self.targets, part.targets)
        return vectors + _sinusoids(part.places)


def _same_example(reading: Known | Written, known: Known) -> Tensor:
    return ops.equal(reading.examples[:, None, :, None], known.examples[:, None, None])


def _earlier(part: Written) -> Tensor:
    """A symbol sees its own word, up to itself."""
    order = ops.arange(ops.shape(part.places)[1])
    distance = order[:, None] - order
    return ops.logical_and(distance >= 0, distance <= part.places[:, None, :, None])


class _Layers:
    """One pass through the network. Only attention takes the parts apart; the rest see one list."""

    def __init__(self, network: Transformer, parts: list[Known], kept: Tensor) -> None:
        self._matrices, self._biases, self._gains = (
            iter(ops.unstack(weight))
            for weight in (network.matrices, network.biases, network.gains)
        )
        self._rows = [ops.shape(part.symbols)[0] for part in parts]
        self._mask = None if kept is None else ops.cast(kept[0], "float32") / (1 - DROPOUT)
        self._starts = iter(_STARTS)

    def encode(self, vectors: Sequence[Tensor], seen: Sequence[Tensor]) -> Tensor:
        self._read = [ops.shape(part)[1] for part in vectors]
        states = _in_one_list(vectors)
        for _ in range(LAYERS):
            normed = self._norm(states)
            states += self._attend(normed, self._read, normed, self._read, seen)
            states += self._feed(self._norm(states))
        return self._norm(states)

    def decode(
        self,
        vectors: Sequence[Tensor],
        earlier: Sequence[Tensor],
        memory: Tensor,
        seen: Sequence[Tensor],
    ) -> Tensor:
        written = [ops.shape(part)[1] for part in vectors]
        states = _in_one_list(vectors)
        for _ in range(LAYERS):
            normed = self._norm(states)
            states += self._attend(normed, written, normed, written, earlier)
            states += self._attend(self._norm(states), written, memory, self._read, seen)
            states += self._feed(self._norm(states))
        return self._norm(states)

    def _attend(
        self, states: Tensor, lengths: list, memory: Tensor, sizes: list, allowed: Sequence[Tensor]
    ) -> Tensor:
        queries = self._heads(self._dense(states) * (WIDTH // HEADS) ** -0.5, lengths)
        keys, values = (self._heads(self._dense(memory), sizes) for _ in range(2))
        read = []
        for query, key, value, mask in zip(queries, keys, values, allowed, strict=True):
            scores = ops.where(mask, ops.einsum("bqhd,bkhd->bhqk", query, key), -1e9)
            read.append(ops.einsum("bhqk,bkhd->bqhd", self._dropout(ops.softmax(scores)), value))
        return self._dropout(self._dense(_in_one_list(read)))

    def _heads(self, values: Tensor, lengths: list) -> Iterator[Tensor]:
        start = 0
        for rows, length in zip(self._rows, lengths, strict=True):
            part = values[start : start + rows * length]
            yield ops.reshape(part, (rows, length, HEADS, WIDTH // HEADS))
            start += rows * length

    def _feed(self, states: Tensor) -> Tensor:
        return self._dropout(self._dense(self._dropout(ops.relu(self._dense(states)))))

    def _dense(self, values: Tensor) -> Tensor:
        return ops.matmul(values, next(self._matrices)) + next(self._biases)

    def _norm(self, values: Tensor) -> Tensor:
        """Without a bias, since a dense layer with one follows."""
        centred = values - ops.mean(values, -1, keepdims=True)
        variance = ops.mean(centred * centred, -1, keepdims=True)
        return centred * ops.rsqrt(variance + 1e-6) * next(self._gains)

    def _dropout(self, values: Tensor) -> Tensor:
        if self._mask is None:
            return values
        start = next(self._starts)
        return values * ops.reshape(self._mask[start : start + ops.size(values)], ops.shape(values))


def dropout_mask(lengths: Sequence[int], rng: np.random.Generator) -> np.ndarray:
    """For one step on rows of these lengths. Each dropout takes another stretch of it.

    Drawing a mask for each within the network would double the time of a step.
    """
    largest = sum(length * max(HEADS * length, WIDTH) for length in lengths)
    return rng.random((1, largest + _STARTS.stop), np.float32) >= DROPOUT


def _in_one_list(parts: Sequence[Tensor]) -> Tensor:
    return ops.concatenate([ops.reshape(part, (-1, WIDTH)) for part in parts])


def _embed(table: Tensor, numbers: Tensor) -> Tensor:
    return ops.matmul(ops.one_hot(numbers, table.shape[0]), table) * WIDTH**0.5


def _sinusoids(places: Tensor) -> Tensor:
    """Vaswani et al. (2017: section 3.5), which hold for a word of any length."""
    rates = 10_000 ** -np.linspace(0, 1, WIDTH // 2, dtype=np.float32)
    angles = ops.cast(places, "float32")[..., None] * rates
    return ops.concatenate([ops.sin(angles), ops.cos(angles)], -1)
