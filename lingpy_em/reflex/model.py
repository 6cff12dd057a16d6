"""What every reflex model has. It knows languages by number, and segments in NFC."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from lingpy_em.cognate_table import Form
from lingpy_em.parallel import Workers
from lingpy_em.settings import Settings
from lingpy_em.shipped import Arrays

#: The words of one cognate set, by language, in the order of the languages.
Reflexes = dict[int, Form]


class AlignedForm(Form):
    """A form that the linguist has aligned with others of its set. Any model may ignore that."""

    #: For each segment.
    columns: Sequence[int]


class Question(NamedTuple):
    known: Reflexes
    target: int


class Candidate(NamedTuple):
    form: Form
    probability: float


class Predictor(ABC):
    """A model that has learnt from a dataset."""

    @abstractmethod
    def predict(self, questions: Sequence[Question], workers: Workers) -> Iterable[list[Candidate]]:
        """For each question, one form or more, the best first. No other question bears on them."""

    @abstractmethod
    def arrays(self) -> Arrays:
        """All that `Model.restore` needs. Users keep these in files, so their meaning is fixed."""


@dataclass(frozen=True)
class Model(Settings, ABC):
    name: ClassVar[str]
    #: In all words of one row together.
    max_segments: ClassVar[int] = 100_000

    @abstractmethod
    def fit(self, sets: Sequence[Reflexes], languages: int, workers: Workers) -> Predictor:
        """Learn from sets of two words or more."""

    @abstractmethod
    def restore(self, arrays: Arrays, languages: int) -> Predictor: ...
