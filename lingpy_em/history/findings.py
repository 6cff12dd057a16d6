"""What `lingpy-em reconstruct` finds: forms, patterns, changes, laws and innovations."""

from typing import NamedTuple

from lingpy_em.data.analysis import Member
from lingpy_em.history.change.notation import change_text
from lingpy_em.phonetics.form import Form


class Protoform(NamedTuple):
    """The reconstruction of one cognate set.

    Attributes
    ----------
    set_id : str
        The id of the set.
    concepts : list of str
        The concepts of its words, with the most common first. For dictionaries, it has only the
        gloss that agrees best with the others.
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
    at_node : tuple of str
        Its segments at `node`. Those above are in the sounds of the root.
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
    at_node: Form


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


class Case(NamedTuple):
    """What a `SoundChange` does to the word of one set.

    Attributes
    ----------
    protoform : Protoform
        The reconstruction of the set.
    before : tuple of str
        The word just before the change.
    after : tuple of str
        The word just after it.
    reflex : tuple of str
        The word as it is at `node`.
    node : str
        The next language or ancestor below the change for which the set has evidence.
    """

    protoform: Protoform
    before: Form
    after: Form
    reflex: Form
    node: str


class Order(NamedTuple):
    """The proof that a `SoundChange` came before another of its branch.

    Attributes
    ----------
    later : int
        The number of the other change.
    protoform : Protoform
        The set that proves it.
    start : tuple of str
        Its word at the upper end of the branch.
    end : tuple of str
        Its word at the lower end.
    otherwise : tuple of str
        What the other order would give.
    """

    later: int
    protoform: Protoform
    start: Form
    end: Form
    otherwise: Form


class SoundChange(NamedTuple):
    """A regular change on one branch of the tree, such as *p, t, k > f, θ, h.

    Attributes
    ----------
    number : int
        Its number. The changes of a branch are applied in the order of their numbers, but only
        `precedes` is a claim about their dates.
    clade : str
        The language or the clade at the lower end of its branch.
    languages : list of str
        The languages that have had it.
    text : str
        The change with its environment, in the notation that the option `laws` reads.
    classes : str
        For several sounds, their classes, as in "[voiceless stop] > [fricative]". It may be empty.
    kind : str
        "shift", "merger", "split", "split and merger", "loss", "insertion", "fusion" or "ending".
    given : bool
        Whether it is one of your own laws.
    probability : float or None
        The probability that it took place on this branch. It is None for your own.
    precedes : list of Order
        The changes that must come after it. An order that follows from two others is left out.
    examples : list of Case
        The words that follow it.
    exceptions : list of Case
        The words that it should apply to, but that do not show it.
    """

    number: int
    clade: str
    languages: list[str]
    text: str
    classes: str
    kind: str
    given: bool
    probability: float | None
    precedes: list[Order]
    examples: list[Case]
    exceptions: list[Case]

    def __str__(self) -> str:
        return self.text


class Ancestor(NamedTuple):
    """The form of one cognate set at one inner node of the tree.

    Attributes
    ----------
    protoform : Protoform
        The reconstruction of the set.
    node : str
        The name of the node.
    text : str
        The form. A guess begins with `?*`.
    segments : tuple of str
        Its segments.
    given : bool
        Whether your list has it.
    """

    protoform: Protoform
    node: str
    text: str
    segments: Form
    given: bool


class DerivedForm(NamedTuple):
    """One step of a `Derivation`.

    Attributes
    ----------
    segments : tuple of str
        The word after this step.
    clade : str
        The language or the clade on whose branch the step is.
    change : int or None
        The number of the `SoundChange`. It is None for the first form, and for an irregular step.
    """

    segments: Form
    clade: str
    change: int | None


class Derivation(NamedTuple):
    """The way of one word from its oldest attested ancestor to its language.

    Attributes
    ----------
    protoform : Protoform
        The reconstruction of its set.
    member : Member
        The word.
    forms : list of DerivedForm
        Its forms in turn. The last is the word, without the marked morphemes that the root lacks.
    astray : str
        Where it first goes astray. It is empty if the changes give just this word.
    """

    protoform: Protoform
    member: Member
    forms: list[DerivedForm]
    astray: str


class SoundLaw(NamedTuple):
    """What one sound of a language has become by a `SoundChange`, such as *k > tʃ / _ i.

    Attributes
    ----------
    language : str
        The language.
    source : str
        The sound or the cluster before the change, without an asterisk. It is "∅" for an insertion.
    outcome : str
        What it becomes. It is "∅" for a loss.
    environment : str
        Where it applies, in the sounds of that time. It is empty for "everywhere".
    examples : list of Instance
        The words that follow it.
    exceptions : list of Instance
        The words that it should apply to, but that have another reflex.
    change : int
        The number of the change.
    clade : str
        The language or the clade on whose branch the change took place.
    """

    language: str
    source: str
    outcome: str
    environment: str
    examples: list[Instance]
    exceptions: list[Instance]
    change: int
    clade: str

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
    probability : float or None
        The probability that it is right. It is None in the test of a group that the tree lacks.
    weakness : list of str
        Why it is weak evidence. It is empty for a strong innovation.
    """

    clade: str
    languages: list[str]
    kind: str
    text: str
    examples: list[Protoform]
    also_in: list[str]
    is_common: bool
    probability: float | None
    weakness: list[str]


class CladeTest(NamedTuple):
    """The evidence for and against a group of languages.

    Attributes
    ----------
    languages : list of str
        The group.
    is_in_tree : bool
        Whether it is a clade of the tree.
    favouring : list of Innovation
        What its languages share.
    against : list of Innovation
        What only some of them share, together with other languages.
    """

    languages: list[str]
    is_in_tree: bool
    favouring: list[Innovation]
    against: list[Innovation]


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
