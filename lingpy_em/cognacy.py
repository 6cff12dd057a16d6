"""Which stretch of which word is in which cognate set, and the sets that follow from it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.cognate_table import Form
from lingpy_em.lexicon import Lexicon, Part, Word
from lingpy_em.sounds import morpheme_spans, pronounce, without_signs

#: For each word of a lexicon, its parts. A whole-word judgement is one part, and none is unjudged.
Cognacy = Sequence[tuple[Part, ...]]


class Membership(NamedTuple):
    """What a detection found of one part of a word."""

    part: Part
    #: As it is written in a wordlist; "0" for none.
    set_id: str
    #: The same for all of a set, and for no other.
    set_key: str
    confidence: float | None
    alignment: Form | None

    @property
    def unsigned_id(self) -> str:
        """A loan's is that of its source."""
        return self.set_id[1:] if self.part.loan and self.set_id[:1] == "-" else self.set_id


def whole_alignment(word: Word, memberships: Sequence[Membership]) -> Form:
    """The alignments of the parts, with the word's other segments between them."""
    segments: list[str] = []
    done = 0
    for part, *_, alignment in memberships:
        if alignment is not None and part.start >= done:
            segments += [*word.segments[done : part.start], *alignment]
            done = part.stop
    return (*segments, *word.segments[done:])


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

    def firsts(self) -> dict[str, Member]:
        """The member that stands for each language."""
        return {member.word.language: member for member in reversed(self.members)}

    def forms(self) -> dict[str, Form]:
        return {language: member.form for language, member in self.firsts().items()}


def whole_word(word: Word, label: str = "") -> Part:
    return Part(label, 0, len(word.segments))


def whole_words(lexicon: Lexicon, labels: Sequence[str]) -> Cognacy:
    pairs = zip(lexicon.words, labels, strict=True)
    return [(whole_word(word, label),) if label else () for word, label in pairs]


def morphemes(words: Sequence[Word]) -> list[tuple[Part, ...]]:
    """They end at boundaries; in a list that marks none, at tones. Every word has one at least."""
    marked = any(
        len(morpheme_spans(word.segments, at_tones=False)) > 1 for word in words if word.usable
    )
    spans = (morpheme_spans(word.segments, at_tones=not marked) for word in words)
    return [
        tuple(Part("", *span) for span in found) or (whole_word(word),)
        for word, found in zip(words, spans, strict=True)
    ]


def cognate_sets(lexicon: Lexicon, cognacy: Cognacy) -> list[CognateSet]:
    """The sets in the order of their ids. A loan is no reflex, and is left out."""
    labelled = [
        (part.label, Member(word, form, form == spoken(word, whole_word(word))))
        for row, (word, parts) in enumerate(zip(lexicon.words, cognacy, strict=True))
        for part in parts
        if word.usable
        and part.label
        and not lexicon.is_loan(row, part)
        and pronounce(form := spoken(word, part)).sounds
    ]
    labelled = [(label, member) for label, member in labelled if not member.word.is_guess]
    local = numbered_within_concepts([(label, member.word) for label, member in labelled])
    sets: dict[tuple[str, str], list[Member]] = defaultdict(list)
    for label, member in labelled:
        sets[member.word.concept if local else "", label].append(member)
    # An id that is a number sorts as one.
    keys = sorted(sets, key=lambda key: (key[0], len(key[1]), key[1]))
    return [CognateSet(":".join(filter(None, key)), sorted(sets[key], key=_rank)) for key in keys]


def spoken(word: Word, part: Part) -> Form:
    written = word.segments[part.start : part.stop]
    return without_signs(segment.rstrip("/").rpartition("/")[2] for segment in written)


def _rank(member: Member) -> tuple:
    return member.word.language, len(member.form), member.form, member.word.concept


def numbered_within_concepts(labelled: list[tuple[str, Word]]) -> bool:
    """Whether each concept counts its sets anew.

    An affix may occur in most concepts; but then most words have some other part that does not.
    """
    concepts: dict[str, set[str]] = defaultdict(set)
    for label, word in labelled:
        concepts[label].add(word.concept)
    half = max(1, len({word.concept for _, word in labelled}) / 2)
    particular = {word for label, word in labelled if len(concepts[label]) <= half}
    return len(particular) < len({word for _, word in labelled}) / 2
