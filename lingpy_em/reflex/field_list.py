"""What `em.fill` finds: words to ask for in the field, and recorded words to ask about again."""

from typing import NamedTuple

from lingpy_em.data.analysis import Member
from lingpy_em.data.word import Word
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import pronounce


class Correspondence(NamedTuple):
    language: str
    #: Empty where its word has nothing in this place.
    segment: str
    #: How often that segment has this reflex in the other sets, and how often it has any.
    agreeing: int
    total: int


class PredictedSound(NamedTuple):
    #: As a rule one; none where the other languages' sound is lost.
    segments: Form
    probability: float
    correspondences: list[Correspondence]


class Prediction(NamedTuple):
    language: str
    #: Those of the set's words, the commonest first.
    concepts: list[str]
    set_id: str
    form: Form
    #: That the reflex has just this form, if the language has one.
    probability: float
    alternatives: list[tuple[Form, float]]
    #: The language's other words for these concepts. If it has any, the reflex may be lost.
    recorded: list[Word]
    #: Its word for another concept that is much like the prediction: the meaning may have shifted.
    similar: Word | None
    based_on: list[Member]
    sounds: list[PredictedSound]

    @property
    def is_recorded(self) -> bool:
        """Whether the language has this very word, though it is not in the set."""
        return any(
            pronounce(word.segments)[:2] == pronounce(self.form)[:2] for word in self.recorded
        )

    @property
    def is_morpheme(self) -> bool:
        return not any(member.whole for member in self.based_on)


class Surprise(NamedTuple):
    member: Member
    set_id: str
    #: How much likelier the expected segments are than the recorded, as a logarithm to base 2.
    bits: float
    expected: Form
    probability: float
    #: What was recorded and what was expected in each stretch that differs.
    departures: list[tuple[Form, Form]]
    based_on: list[Member]
