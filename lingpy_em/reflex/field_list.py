"""What `fill` finds: words to ask for in the field, and recorded words to ask about again."""

from typing import NamedTuple

from lingpy_em.data.analysis import Member
from lingpy_em.data.word import Word
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import pronounce


class ReflexCount(NamedTuple):
    """How often another language's segment corresponds to a predicted sound.

    Attributes
    ----------
    language : str
        The other language.
    segment : str
        Its segment at this place of the word. It is empty if the word has nothing there.
    agreeing : int
        How often this segment has the predicted sound as its reflex in other sets.
    total : int
        How often it has any reflex there.
    reflex : str
        The predicted segment that was counted. If a place has several, it is the one with the
        highest count. It is empty for a loss.
    """

    language: str
    segment: str
    agreeing: int
    total: int
    reflex: str


class PredictedSound(NamedTuple):
    """One place in a predicted word, with the evidence for it.

    Attributes
    ----------
    segments : tuple of str
        Usually one segment. It is empty if the sound of the other languages is lost.
    probability : float
        The probability that this is right.
    correspondences : list of ReflexCount
        The correspondences that support it.
    """

    segments: Form
    probability: float
    correspondences: list[ReflexCount]


class Prediction(NamedTuple):
    """A language's predicted reflex of a cognate set in which it has no word.

    Attributes
    ----------
    language : str
        The language that lacks the word.
    concepts : list of str
        The concepts of the words in the set, with the most common first. For dictionaries, it has
        only the gloss that agrees best with the others.
    set_id : str
        The id of the cognate set.
    form : tuple of str
        The predicted segments. It is empty if no possible form was found.
    probability : float
        The probability that the reflex has exactly this form, if the language has a reflex.
    presence : float
        The probability that the language has a reflex with this meaning, by which of its relatives
        have one. If it has another word for the concept, this would be a second word. For
        dictionaries, it is how often this one has a reflex, with any meaning, of such a set.
    alternatives : list of (form, probability)
        Other forms that it may have.
    recorded : list of Word
        The language's other words for these concepts. If it has any, the reflex may be lost.
    similar : Word or None
        The language's word for another concept, if one is much like the prediction. Its meaning may
        have shifted.
    based_on : list of Member
        The cognates that were used.
    sounds : list of PredictedSound
        The evidence for each place in the word.
    """

    language: str
    concepts: list[str]
    set_id: str
    form: Form
    probability: float
    presence: float
    alternatives: list[tuple[Form, float]]
    recorded: list[Word]
    similar: Word | None
    based_on: list[Member]
    sounds: list[PredictedSound]

    @property
    def chance(self) -> float:
        """The probability that you hear just this form when you ask. The list is ordered by it."""
        return self.presence * self.probability

    @property
    def is_recorded(self) -> bool:
        """Whether the language has this very word, though it is not in the set."""
        predicted = pronounce(self.form)
        spoken = (pronounce(word.segments) for word in self.recorded)
        return any(x.sounds == predicted.sounds and x.tones == predicted.tones for x in spoken)

    @property
    def is_morpheme(self) -> bool:
        """Whether the prediction is for a part of a word, and not for a whole word."""
        return not any(member.whole for member in self.based_on)


class Surprise(NamedTuple):
    """A recorded word, compared with what its cognates predict.

    Attributes
    ----------
    member : Member
        The recorded word, or morpheme.
    set_id : str
        The id of its cognate set.
    kind : str
        `irregular sound`, `added or missing part` or `probably the wrong set`. It is empty if there
        is no doubt about the word.
    bits : float
        The surprise at the oddest place in the morphemes that the set shares. 0 means that nothing
        is odd, and 10 that the expected sound is about 1,000 times more probable.
    expected : tuple of str
        The predicted segments.
    probability : float
        The probability of that prediction.
    departures : list of (recorded, expected)
        The segments of each stretch in which the two forms differ.
    based_on : list of Member
        The cognates that were used.
    """

    member: Member
    set_id: str
    kind: str
    bits: float
    expected: Form
    probability: float
    departures: list[tuple[Form, Form]]
    based_on: list[Member]
