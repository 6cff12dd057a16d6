"""What every reflex model has. It knows languages by number, and segments in NFC."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from lingpy_em.numeric.shipped import Arrays
from lingpy_em.phonetics.form import Form
from lingpy_em.support.settings import Settings
from lingpy_em.support.workers import Workers

#: The words of one cognate set, by language, in the order of the languages.
Reflexes = dict[int, Form]


class Question(NamedTuple):
    known: Reflexes
    target: int


class Candidate(NamedTuple):
    """A form that a predicted word may have.

    Attributes
    ----------
    form : tuple of str
        Its segments.
    probability : float
        The probability that it is the right form.
    """

    form: Form
    probability: float


class Predictor(ABC):
    """A model that has learnt from a dataset."""

    @abstractmethod
    def predict(self, questions: Sequence[Question], workers: Workers) -> Iterable[list[Candidate]]:
        """For each question, one form or more, the best first. No other question bears on them."""

    @abstractmethod
    def arrays(self) -> Arrays:
        """All that `restore` needs. Users keep these in files, so their meaning is fixed."""


@dataclass(frozen=True)
class ReflexModel(Settings, ABC):
    name: ClassVar[str]
    #: In all words of one row together.
    max_segments: ClassVar[int] = 100_000

    @abstractmethod
    def fit(self, sets: Sequence[Reflexes], languages: int, workers: Workers) -> Predictor:
        """Learn from sets of two words or more."""

    @abstractmethod
    def restore(self, arrays: Arrays, languages: int) -> Predictor: ...
