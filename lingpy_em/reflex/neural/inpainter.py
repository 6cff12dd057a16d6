"""The inpainting network (Kirov et al. 2022: section 4.1), for several members at once.

Each weight has a first axis for the members, which share nothing. One compiled step then trains
them all. Axes: m member, n cognate set, l language, w position, e embedding, f filter, v output.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lingpy_em.reflex.neural.backend import KerasModel, Tensor, keras, ops
from lingpy_em.reflex.neural.settings import InpaintingSettings
from lingpy_em.reflex.neural.vocabulary import BLANK, FIRST_SEGMENT

_ACTIVATIONS = {"tanh": ops.tanh, "relu": ops.relu, "leaky_relu": ops.leaky_relu}


class Inpainter(KerasModel):
    def __init__(self, settings: InpaintingSettings, inventory: NDArray[np.bool_]) -> None:
        """:param inventory: By language and symbol, whether its row can hold it.

        No other symbol is ever a row's target, so leaving them out halves the work at no loss.
        """
        super().__init__(settings.seed)
        languages, symbols = inventory.shape
        self.settings, self.inventory = settings, inventory
        # Each language's outputs: its own symbols, and after them others that are ruled out.
        self._outputs = np.argsort(~inventory, kind="stable")[:, : inventory.sum(1).max()]
        self._outputs = self._outputs.astype(np.int32)
        self._penalty = np.float32(-1e4) * ~np.take_along_axis(inventory, self._outputs, 1)

        def weight(name: str, bound: float, *size: int) -> Tensor:
            return self.uniform_weight(name, bound, settings.members, *size)

        def glorot(channels: int) -> float:
            return (6 / (languages * width * (channels + filters))) ** 0.5

        width, filters, embedding = settings.kernel_width, settings.filters, settings.embedding
        self.embedding = weight("embedding", 0.05, symbols, embedding)
        self.kernel = weight("kernel", glorot(embedding), languages, width * embedding, filters)
        self.bias = weight("bias", 0, filters)
        self.dekernel = weight("dekernel", glorot(symbols), width * filters, *self._outputs.shape)
        self.debias = weight("debias", 0, symbols)

    def call(self, inputs: tuple[Tensor, Tensor], training: bool = False) -> Tensor:
        """The logits (mnwlv) of every row, from grids (mnwl) and their visible rows (mnl)."""
        grids, visible = inputs
        summed = ops.einsum("mnwle,mlef->mnwf", self._windows(grids, visible), self.kernel)
        scale = grids.shape[-1] / ops.maximum(ops.sum(visible, -1), 1)
        hidden = self._activate(summed, scale[:, :, None, None], training)
        return ops.einsum("mnwf,mflv->mnwlv", self._spread(hidden), self.dekernel) + self._offsets()

    def compute_loss(self, x: Any, y: Tensor, y_pred: Tensor, *_: Any, **__: Any) -> Tensor:
        """The cross-entropy of all attested rows, seen or masked."""
        expected = ops.cast(ops.equal(y[..., None], self._outputs), "float32")
        losses = -ops.sum(expected * ops.log_softmax(y_pred), -1)
        return ops.sum(losses * _attested(y)[:, :, None]) / y.shape[1]

    def predict_step(self, data: Any) -> Tensor:
        """The likeliest symbols (mnwl) of each row of the grids, given all their other rows.

        The convolution is a sum over rows, so leaving one out is a subtraction.
        """
        grids = data[0]
        visible = _attested(grids)
        shares = ops.einsum("mnwle,mlef->mnwlf", self._windows(grids, visible), self.kernel)
        others = ops.sum(visible, -1, keepdims=True) - visible
        scale = grids.shape[-1] / ops.maximum(others, 1)
        summed = ops.sum(shares, 3, keepdims=True) - shares
        hidden = self._activate(summed, scale[:, :, None, :, None], False)
        logits = ops.einsum("mnwlf,mflv->mnwlv", self._spread(hidden), self.dekernel)
        logits += self._offsets()
        first_segment = FIRST_SEGMENT + ops.argmax(logits[:, :, 1:2, :, FIRST_SEGMENT:], -1)
        best = ops.argmax(logits, -1)
        best = ops.concatenate([best[:, :, :1], first_segment, best[:, :, 2:]], 2)
        return ops.sum(ops.one_hot(best, self._outputs.shape[1], dtype="int32") * self._outputs, -1)

    def _offsets(self) -> Tensor:
        return (ops.take(self.debias, self._outputs, 1) + self._penalty)[:, None, None]

    def _windows(self, grids: Tensor, visible: Tensor) -> Tensor:
        """What the kernel covers at each position: the embeddings, side by side."""
        members, symbols, size = self.embedding.shape
        rows = grids + symbols * np.arange(members, dtype=np.int32)[:, None, None, None]
        embedded = ops.take(ops.reshape(self.embedding, (-1, size)), rows, 0)
        embedded *= visible[:, :, None, :, None]
        width = self.settings.kernel_width
        shifted = [embedded[:, :, k : k + 1 - width or None] for k in range(width)]
        return ops.concatenate(shifted, -1)

    def _activate(self, summed: Tensor, scale: Tensor, training: bool) -> Tensor:
        """Partial convolution (Liu et al. 2018): `scale` makes up for the missing rows."""
        bias = ops.reshape(self.bias, (-1, *[1] * (len(summed.shape) - 2), self.settings.filters))
        if self.settings.rescale == "input":
            summed *= scale
        summed += bias
        if self.settings.rescale == "convolution":
            summed *= scale
        if training:
            summed = keras.random.dropout(summed, self.settings.dropout, seed=self.seeds)
        return _ACTIVATIONS[self.settings.activation](summed)

    def _spread(self, hidden: Tensor) -> Tensor:
        """What reaches each position in the deconvolution: the filters' values, side by side."""
        width, later_axes = self.settings.kernel_width, [(0, 0)] * (len(hidden.shape) - 3)
        shifts = [[(0, 0), (0, 0), (k, width - 1 - k), *later_axes] for k in range(width)]
        return ops.concatenate([ops.pad(hidden, shift) for shift in shifts], -1)


def _attested(grids: Tensor) -> Tensor:
    return ops.cast(ops.not_equal(grids[:, :, 0], BLANK), "float32")
