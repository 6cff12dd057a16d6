"""The settings of the Mockingbird models."""

from collections.abc import Sequence
from dataclasses import dataclass

from lingpy_em.parallel import Workers
from lingpy_em.reflex.model import Model, Predictor, Reflexes
from lingpy_em.settings import MAX_SEED
from lingpy_em.shipped import Arrays

ACTIVATIONS = ("tanh", "relu", "leaky_relu")
RESCALINGS = ("convolution", "input", "none")
#: The steps and the kind of synthetic sets in the paper's four submissions (section 5).
PRESETS = {
    "N1-A": (25_000, "unigram"),
    "N1-B": (35_000, "unigram"),
    "N1-C": (100_000, "unigram"),
    # The authors stopped N2 by eye, and give no number.
    "N2": (25_000, "bigram"),
}


@dataclass(frozen=True)
class Inpainting(Model):
    name = "inpainting"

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

    def fit(self, sets: Sequence[Reflexes], languages: int, workers: Workers) -> Predictor:
        from lingpy_em.reflex.neural.inpainting_training import fit

        return fit(self, sets, languages, workers)

    def restore(self, arrays: Arrays, languages: int) -> Predictor:
        from lingpy_em.reflex.neural.inpainting import Ensemble

        return Ensemble.restore(arrays)


@dataclass(frozen=True)
class Neighbours(Model):
    name = "neighbours"
    # Attention compares every two of them.
    max_segments = 1_000

    preset: str = "N1-A"
    #: In place of the preset's number.
    steps: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        self._check_choice("preset", list(PRESETS))
        if self.steps is not None:
            self._check_whole("steps", 1, 1_000_000)
        self._check_whole("seed", 0, MAX_SEED)

    def fit(self, sets: Sequence[Reflexes], languages: int, workers: Workers) -> Predictor:
        from lingpy_em.reflex.neural.neighbours import fit

        steps, pair_model = PRESETS[self.preset]
        return fit(sets, languages, self.steps or steps, pair_model, self.seed, workers)

    def restore(self, arrays: Arrays, languages: int) -> Predictor:
        from lingpy_em.reflex.neural.neighbours import BeamSearch

        return BeamSearch.restore(arrays, languages)
