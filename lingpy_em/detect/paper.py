"""The model of MacSween & Caines (2020): its settings and its initial weights.

"An Expectation Maximisation Algorithm for Automated Cognate Detection", CoNLL. The defaults are
those of its section 5.2.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from lingpy_em.detect.corpus import Corpus, candidate_pairs
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import MAX_ITERATIONS, Detector, Fit, SoundTable
from lingpy_em.detect.paper_em import run_em
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.phonetics.features import feature_matrix, feature_names
from lingpy_em.phonetics.sounds import VOWELS
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers


class CategoryWeights(NamedTuple):
    """The weights that pairs of sounds have when the paper's model starts.

    The six categories are those of MacSween & Caines (2020, section 4.1.2).

    Attributes
    ----------
    identical : float, default=25000
        For two identical sounds.
    one_feature : float, default=5000
        For sounds that differ in one feature, such as t and d.
    two_features : float, default=50
        For sounds that differ in two features.
    same_syllabicity : float, default=20
        For any other two consonants, or two vowels.
    gap : float, default=10
        For a sound and a gap.
    other : float, default=1
        For a vowel and a consonant.

    Examples
    --------
    >>> weights = lingpy_em.CategoryWeights(identical=8500)
    >>> source = "examples/european.tsv"
    >>> result = lingpy_em.cognate_detect(source, model="paper", category_weights=weights)
    """

    identical: float = 25_000
    one_feature: float = 5_000
    two_features: float = 50
    same_syllabicity: float = 20
    gap: float = 10
    other: float = 1


@dataclass(frozen=True)
class PaperDetector(Detector):
    name: ClassVar[str] = "paper"

    threshold: float = 0.1
    cluster_method: str = "single"
    #: "dynamic" re-estimates each language pair's share of cognates; "fixed" keeps `baseline`.
    prior: str = "dynamic"
    baseline: float = 0.005
    #: None for the paper's: 4 with the dynamic prior, 5 with the fixed one.
    iterations: int | None = None
    #: β of equation 7.
    smoothing: float = 0.0001
    #: Where α starts: "frequency", as in the paper, or "uniform", as in its authors' program.
    alpha: str = "frequency"
    category_weights: CategoryWeights = CategoryWeights()  # noqa: RUF009 (a tuple)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.across_meanings:
            raise InputError("the paper model compares only within concepts; leave out --model")
        self._check_choice("prior", ["dynamic", "fixed"])
        self._check_choice("alpha", ["frequency", "uniform"])
        self._check_number("baseline", lambda value: 0 < value < 1, "above 0 and below 1")
        self._check_number("smoothing", lambda value: value >= 0, "from 0 up")
        if self.iterations is None:
            object.__setattr__(self, "iterations", 4 if self.prior == "dynamic" else 5)
        self._check_whole("iterations", 1, MAX_ITERATIONS)
        given = self.category_weights
        weights = list(given) if isinstance(given, Iterable) else []
        if len(weights) != 6 or not all(isinstance(w, Real) and 0 < w < math.inf for w in weights):
            raise InputError(f"category_weights must be six numbers above 0, not {given!r}")
        object.__setattr__(self, "category_weights", CategoryWeights(*weights))

    def fit(
        self, corpus: Corpus, sounds: KnownSounds, workers: Workers, judged: Indices | None = None
    ) -> Fit:
        """It learns nothing from judgements, though the clustering keeps them."""
        run = _Run(self, corpus, sounds, initial_weights(corpus.sounds, self.category_weights))
        probabilities = np.full((run.iterations, corpus.pair_count), np.nan, np.float32)
        blocks = corpus.language_pair_blocks()
        found = workers.map(run.block, blocks, "Comparing languages")
        for values, block in zip(found, blocks, strict=True):
            probabilities[:, corpus.block_slots(block)] = values
        return Fit(list(probabilities), run.sound_table)


def initial_weights(sounds: list[str], weights: CategoryWeights) -> Doubles:
    """The weight of every pair of sounds (section 4.1.2), with the gap as the last symbol.

    Sounds that PanPhon does not tell apart count as identical, as in the authors' program.
    """
    features = feature_matrix(sounds)
    differences = (features[:, None] != features[None, :]).sum(axis=2)
    # A diphthong has the features of its first vowel, yet `ai` is not `au`.
    vowels = ("".join(c for c in normalize("NFD", sound) if c in VOWELS) for sound in sounds)
    glides = np.array([letters[1:] for letters in vowels])
    differences[(differences == 0) & (glides[:, None] != glides[None, :])] = 1
    syllabic = features[:, feature_names().index("syl")]
    is_ipa = features.any(axis=1)
    table = np.full((len(sounds) + 1, len(sounds) + 1), weights.gap, np.float64)
    table[:-1, :-1] = np.select(
        [
            np.eye(len(sounds), dtype=bool),
            ~np.outer(is_ipa, is_ipa),
            differences == 0,
            differences == 1,
            differences == 2,
            syllabic[:, None] == syllabic[None, :],
        ],
        [weights.identical, weights.other, *weights[:4]],
        weights.other,
    )
    table[-1, -1] = 0
    return table


@dataclass(frozen=True)
class _Run:
    """The model on one corpus. Each pair of languages is a problem of its own."""

    model: PaperDetector
    corpus: Corpus
    known: KnownSounds
    weights: Doubles

    @property
    def iterations(self) -> int:
        assert self.model.iterations is not None
        return int(self.model.iterations)

    def block(self, language_pairs: Indices) -> Floats:
        found = [self._em(a, b, self.iterations)[0] for a, b in language_pairs]
        return np.concatenate(found, axis=1, dtype=np.float32)

    def sound_table(self, a: int, b: int, iteration: int) -> SoundTable:
        return self._em(a, b, iteration + 1)[1]

    def _em(self, a: int, b: int, iterations: int) -> tuple[NDArray, SoundTable]:
        words_a, words_b = self.corpus.numbered[a], self.corpus.numbered[b]
        symbols_a, symbols_b = (np.append(self.corpus.inventories[x], -1) for x in (a, b))
        weights = self.weights[np.ix_(symbols_a, symbols_b)]
        self.known.apply(a, b, weights)
        pairs = candidate_pairs(words_a.concepts, words_b.concepts, False)
        found = run_em(
            words_a,
            words_b,
            pairs,
            weights / weights.sum(),
            self.model.alpha == "uniform",
            float(self.model.baseline),
            self.model.prior == "dynamic",
            float(self.model.smoothing),
            iterations,
        )
        return found[0], SoundTable(*found[1:])
