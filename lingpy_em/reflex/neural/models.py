"""The Mockingbird models. Keras takes seconds to import, so that waits until one is run."""

from collections.abc import Sequence
from dataclasses import dataclass

from lingpy_em.numeric.shipped import Arrays
from lingpy_em.reflex.model import Predictor, Reflexes, ReflexModel
from lingpy_em.reflex.neural.settings import InpaintingSettings
from lingpy_em.support.settings import MAX_SEED
from lingpy_em.support.workers import Workers

#: The steps and the kind of synthetic sets in the paper's four submissions (section 5).
PRESETS = {
    "N1-A": (25_000, "unigram"),
    "N1-B": (35_000, "unigram"),
    "N1-C": (100_000, "unigram"),
    # The authors stopped N2 by eye, and give no number.
    "N2": (25_000, "bigram"),
}


@dataclass(frozen=True)
class Inpainting(InpaintingSettings, ReflexModel):
    name = "inpainting"

    def fit(self, sets: Sequence[Reflexes], languages: int, workers: Workers) -> Predictor:
        from lingpy_em.reflex.neural.inpainting_training import fit

        return fit(self, sets, languages, workers)

    def restore(self, arrays: Arrays, languages: int) -> Predictor:
        from lingpy_em.reflex.neural.inpainting import Ensemble

        return Ensemble.restore(arrays)


@dataclass(frozen=True)
class Neighbours(ReflexModel):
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
