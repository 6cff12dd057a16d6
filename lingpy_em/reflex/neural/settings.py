"""The settings of the inpainting model."""

from dataclasses import dataclass

from lingpy_em.support.settings import MAX_SEED, Settings

ACTIVATIONS = ("tanh", "relu", "leaky_relu")
RESCALINGS = ("convolution", "input", "none")


@dataclass(frozen=True)
class InpaintingSettings(Settings):
    # The six hyperparameters of the paper's appendix B.
    embedding: int = 32
    kernel_width: int = 1
    filters: int = 128
    #: By default from 0.6 for a small table down to 0.25 for a large one.
    dropout: float | None = None
    activation: str = "tanh"
    rescale: str = "input"

    #: The networks that vote, each with an 80/20 split of its own.
    members: int = 10
    epochs: int = 40
    #: How many other choices of the six hyperparameters each member tries.
    search: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        self._check_whole("embedding", 1, 256)
        self._check_whole("kernel_width", 1, 5)
        self._check_whole("filters", 1, 1024)
        if self.dropout is not None:
            self._check_number("dropout", lambda value: 0 <= value < 1, "from 0 to below 1")
        self._check_choice("activation", ACTIVATIONS)
        self._check_choice("rescale", RESCALINGS)
        self._check_whole("members", 1, 100)
        self._check_whole("epochs", 1, 10_000)
        self._check_whole("search", 0, 1_000)
        self._check_whole("seed", 0, MAX_SEED)
