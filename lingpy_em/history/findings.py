"""What `lingpy-em reconstruct` finds: patterns, proto-forms, sound laws and innovations."""

from typing import NamedTuple

from lingpy_em.data.analysis import Member
from lingpy_em.phonetics.form import Form


class Protoform(NamedTuple):
    """The reconstruction of one cognate set.

    Attributes
    ----------
    set_id : str
        The id of the set.
    concepts : list of str
        The concepts of its words, with the most common first.
    text : str
        The form with its asterisk. Your own is as you typed it. A guess begins with `?*`.
    segments : tuple of str
        Its segments, without an asterisk.
    given : bool
        Whether it is your own reconstruction. If not, it is a guess of the model.
    probability : float or None
        The probability that you would reconstruct exactly this form. It is None for your own.
    alternatives : list of (text, segments, probability)
        Other forms that it may have had.
    node : str
        The lowest node of the tree that is above all its reflexes. The word is attested no higher.
    reflexes : list of Member
        The inherited words of the set.
    """

    set_id: str
    concepts: list[str]
    text: str
    segments: Form
    given: bool
    probability: float | None
    alternatives: list[tuple[str, Form, float | None]]
    node: str
    reflexes: list[Member]


class Instance(NamedTuple):
    """One word that shows a pattern or a sound law, or that is an exception to it.

    Attributes
    ----------
    protoform : Protoform
        The reconstruction of its set.
    member : Member
        The word.
    reflex : str
        The sound that the word has at this place. It is "∅" for a loss.
    """

    protoform: Protoform
    member: Member
    reflex: str


class Pattern(NamedTuple):
    """A correspondence pattern across all languages.

    Attributes
    ----------
    number : int
        Its number. The largest pattern has the number 1.
    proto : str
        Its proto-sound, without an asterisk. It is "∅" if the daughters have added a sound.
    given : bool
        Whether you have set that proto-sound in a table of patterns.
    environment : str
        Where it occurs, if that tells it from the other patterns of its proto-sound.
    reflexes : dict
        The usual reflex of each language that has any. It is "∅" for a loss.
    seen_once : list of str
        The languages whose reflex rests on one word, though the pattern has three sites or more.
    sets : list of (Protoform, str)
        The set of each of its sites, with the sound that its proto-form has there. That may differ
        from the pattern's, which is the commonest.
    exceptions : list of Instance
        The words that have another reflex in it.
    """

    number: int
    proto: str
    given: bool
    environment: str
    reflexes: dict[str, str]
    seen_once: list[str]
    sets: list[tuple[Protoform, str]]
    exceptions: list[Instance]


class SoundLaw(NamedTuple):
    """A regular change from the proto-language to one language, such as *k > tʃ / _ i.

    Attributes
    ----------
    language : str
        The language.
    source : str
        The proto-sound, without an asterisk. It is "∅" for an insertion.
    outcome : str
        Its reflex. It is "∅" for a loss. It is the proto-sound itself where a change is blocked.
    environment : str
        Where it applies, in the sounds of the proto-language. It is empty for "everywhere".
    examples : list of Instance
        The words that follow it.
    exceptions : list of Instance
        The words that it should apply to, but that have another reflex.
    """

    language: str
    source: str
    outcome: str
    environment: str
    examples: list[Instance]
    exceptions: list[Instance]

    def __str__(self) -> str:
        return change_text(self.source, self.outcome, self.environment)


class Innovation(NamedTuple):
    """A sound change or a new word that the languages of a clade share.

    Attributes
    ----------
    clade : str
        The name of the clade in the tree.
    languages : list of str
        Its languages that show the innovation.
    kind : "sound change" or "new word"
        What has changed.
    text : str
        The change, such as "*k > tʃ / _ i"; or the word with its meaning.
    examples : list of Protoform
        The sets that show it.
    also_in : list of str
        The languages outside the clade that have the same change.
    is_common : bool
        Whether the change is common in the languages of the world. Such a change is weak evidence.
    """

    clade: str
    languages: list[str]
    kind: str
    text: str
    examples: list[Protoform]
    also_in: list[str]
    is_common: bool


class OpenQuestion(NamedTuple):
    """A set whose reconstruction by you would teach the model much.

    Attributes
    ----------
    protoform : Protoform
        The model's present guess.
    patterns : list of int
        The numbers of the patterns that your answer would help to settle.
    """

    protoform: Protoform
    patterns: list[int]


def starred(sound: str) -> str:
    return sound if sound == "∅" else f"*{sound}"


def change_text(source: str, outcome: str, environment: str) -> str:
    return f"{starred(source)} > {outcome}" + (f" / {environment}" if environment else "")
