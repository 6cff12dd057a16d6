"""What every model has: its settings, and what it hands back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.detect.clustering import LINKAGES, agglomerate
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.support.settings import MAX_SEED, Settings
from lingpy_em.support.workers import Workers

MAX_ITERATIONS = 100


class SoundTable(NamedTuple):
    """What was learnt of two languages: rows and columns follow `Corpus.symbols`."""

    #: How often the sounds align, each word pair counted by its probability of being cognate.
    counts: NDArray[np.floating]
    #: The probability of the two sounds as a column of an alignment of cognates.
    theta: NDArray[np.floating]
    #: The probability of each symbol of either language in unrelated words.
    alpha_a: NDArray[np.floating]
    alpha_b: NDArray[np.floating]
    #: The share of word pairs that are expected to be cognate.
    prior: float


class Fit(NamedTuple):
    #: For each iteration, a value for each of `Corpus.slots`; NaN where not compared.
    probabilities: list[Floats]
    #: The table of two languages (the lower number first) after an iteration (from 0). It is
    #: worked out when asked for, since all tables together would outgrow the data.
    sound_table: Callable[[int, int, int], SoundTable]
    #: Whether judgements had no bearing on the concepts without any; None if that did not arise.
    others_unchanged: bool | None = None


@dataclass(frozen=True)
class Detector(Settings, ABC):
    name: ClassVar[str]
    #: The step that judges two words of groups with no shown connection, if groups count at all.
    between_groups: ClassVar[int | None] = None
    #: The step that links the linguist's sets of different families.
    between_families: ClassVar[int] = -1

    #: Words share a set where their probability of being cognate exceeds this.
    threshold: float
    #: How the probabilities of pairs make one for two groups of words: one of `LINKAGES`.
    cluster_method: str
    #: For whatever the model draws at random. The paper's draws nothing.
    seed: int = 0
    #: Whether a set may hold words with any glosses. `across/` then searches for them.
    across_meanings: bool = False

    def __post_init__(self) -> None:
        self._check_number("threshold", lambda value: 0 < value < 1, "above 0 and below 1")
        self._check_choice("cluster_method", list(LINKAGES))
        self._check_whole("seed", 0, MAX_SEED)

    def step_name(self, number: int) -> str:
        """That of one of `Fit.probabilities`, counted from 1."""
        return f"iteration {number}"

    def cluster(self, probabilities: Floats, size: int) -> Indices:
        """Labels from 0 for one concept's words."""
        return agglomerate(probabilities, size, self.threshold, LINKAGES.index(self.cluster_method))

    @abstractmethod
    def fit(
        self, corpus: Corpus, sounds: KnownSounds, workers: Workers, judged: Indices | None = None
    ) -> Fit:
        """:param judged: If the user gives any, each word's set, or UNJUDGED, or LOAN."""
