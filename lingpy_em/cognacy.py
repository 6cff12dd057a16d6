"""Which stretch of which word is in which cognate set, and the sets that follow from it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.cognate_table import Form
from lingpy_em.lexicon import Lexicon, Part, Word
from lingpy_em.sounds import GAP, NO_WORD, pronounce

#: For each word of a lexicon, its parts. A whole-word judgement is one part, and none is unjudged.
Cognacy = Sequence[tuple[Part, ...]]


class Member(NamedTuple):
    word: Word
    #: The segments of its part; of Lexibank's `source/sound`, the sound; and no asterisk.
    form: Form
    #: Whether that is all of the word.
    whole: bool


class CognateSet(NamedTuple):
    id: str
    #: By language, and a language's shortest first, so that the file's order has no bearing.
    members: list[Member]

    def forms(self) -> dict[str, Form]:
        """Each language's first."""
        return {member.word.language: member.form for member in reversed(self.members)}


def whole_word(word: Word, label: str = "") -> Part:
    return Part(label, 0, len(word.segments))


def whole_words(lexicon: Lexicon, labels: Sequence[str]) -> Cognacy:
    pairs = zip(lexicon.words, labels, strict=True)
    return [(whole_word(word, label),) if label else () for word, label in pairs]


def cognate_sets(lexicon: Lexicon, cognacy: Cognacy) -> list[CognateSet]:
    """The sets in the order of their ids. A loan is no reflex, and is left out."""
    labelled = [
        (part.label, Member(word, form, form == spoken(word, whole_word(word))))
        for word, parts, loan in zip(lexicon.words, cognacy, lexicon.loans, strict=True)
        for part in parts
        if word.usable and not loan and pronounce(form := spoken(word, part)).sounds
    ]
    labelled = [(label, member) for label, member in labelled if not member.word.is_guess]
    local = _numbered_within_concepts(labelled)
    sets: dict[tuple[str, str], list[Member]] = defaultdict(list)
    for label, member in labelled:
        sets[member.word.concept if local else "", label].append(member)
    # An id that is a number sorts as one.
    keys = sorted(sets, key=lambda key: (key[0], len(key[1]), key[1]))
    return [CognateSet(":".join(filter(None, key)), sorted(sets[key], key=_rank)) for key in keys]


def spoken(word: Word, part: Part) -> Form:
    written = word.segments[part.start : part.stop]
    segments = (segment.rstrip("/").rpartition("/")[2].lstrip("*") for segment in written)
    return tuple(segment for segment in segments if segment not in ("", GAP, *NO_WORD))


def _rank(member: Member) -> tuple:
    return member.word.language, len(member.form), member.form, member.word.concept


def _numbered_within_concepts(labelled: list[tuple[str, Member]]) -> bool:
    """Whether each concept counts its sets anew.

    An affix may occur in most concepts; but then most words have some other part that does not.
    """
    concepts: dict[str, set[str]] = defaultdict(set)
    for label, member in labelled:
        concepts[label].add(member.word.concept)
    half = max(1, len({member.word.concept for _, member in labelled}) / 2)
    particular = {member.word for label, member in labelled if len(concepts[label]) <= half}
    return len(particular) < len({member.word for _, member in labelled}) / 2
