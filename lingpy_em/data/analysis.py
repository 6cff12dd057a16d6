"""Which stretch of which word is in which cognate set, and who says so.

Readers give an `Analysis`, and a detector completes it. Writers, exports, the report and the
predictor take it. A word that nobody has judged has no membership.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from lingpy_em.data.word import Span, Word, morphemes, overlap
from lingpy_em.phonetics.form import Form, spoken
from lingpy_em.phonetics.sounds import pronounce

#: Unique in the list. It is a number, unless the linguist's own is text.
SetId = int | str


class LocalId(str):
    """`CONCEPT:LABEL`, where the linguist's ids start anew for each concept."""


def set_id_of(label: str, concept: str = "") -> SetId:
    """:param concept: The one within which the label holds, if not throughout the list."""
    if concept:
        return LocalId(f"{concept}:{label}")
    return int(label) if label.isascii() and label.isdecimal() and len(label) < 19 else label


def label_of(set_id: SetId) -> str:
    """As it stands in a table."""
    return set_id.rpartition(":")[2] if isinstance(set_id, LocalId) else str(set_id)


def id_order(set_id: SetId) -> tuple[str, int, str]:
    """A key by which numbers sort as numbers."""
    label = label_of(set_id)
    return str(set_id)[: -len(label) - 1], len(label), label


class Origin(Enum):
    """Whose judgement it is. Outputs hold these values, so they never change."""

    #: Ours. The next detection decides it anew.
    GUESS = "guess"
    #: Ours too, but the linguist has said that the word is to stay out of exports.
    WITHHELD = "withheld"
    #: From a column or table that the linguist brought along.
    KNOWN = "known"
    #: Our guess, which the linguist has marked as right.
    CHECKED = "checked"
    #: In a concept that the linguist has corrected.
    CHANGED = "changed"

    @property
    def is_linguists(self) -> bool:
        return self not in (Origin.GUESS, Origin.WITHHELD)


class Alternative(NamedTuple):
    """Another set of the same concept."""

    set_id: SetId
    #: That its words are cognate with the word, or the set, that it is an alternative for.
    probability: float


class Membership(NamedTuple):
    """A stretch of a word, and the set that it is in. A whole word is one stretch."""

    span: Span
    set_id: SetId
    origin: Origin
    #: Whether its id has a minus. `Analysis.is_loan` knows of the other marks too.
    loan: bool = False
    #: The stretch's segments with gaps; in the linguist's, perhaps with EDICTOR's brackets.
    alignment: Form | None = None
    alignment_origin: Origin = Origin.GUESS
    #: That it is not badly placed. Of the linguist's, it is what the model would say.
    confidence: float | None = None
    next_best: Alternative | None = None

    @property
    def label(self) -> str:
        """As it stands in a wordlist."""
        return "-" * self.loan + label_of(self.set_id)

    @property
    def is_edited(self) -> bool:
        """Whether it holds anything that the linguist has said."""
        return self.origin != Origin.GUESS or self.alignment_origin.is_linguists

    @property
    def given_alignment(self) -> Form | None:
        """The alignment, if it is the linguist's."""
        return self.alignment if self.alignment_origin.is_linguists else None


class Member(NamedTuple):
    """A membership, seen from its set."""

    word: Word
    membership: Membership

    @property
    def form(self) -> Form:
        return spoken(self.word.stretch(self.membership.span))

    @property
    def whole(self) -> bool:
        return self.form == spoken(self.word.segments)


#: A word's memberships, and beside them the word or those morphemes that are in no set.
Stretches = list[tuple[Span, Membership | None]]
#: A word's number, and where in the word a stretch starts.
Place = tuple[int, int]


@dataclass(frozen=True, repr=False)
class Analysis:
    words: Sequence[Word]
    #: For each word, from its first segment to its last.
    memberships: Sequence[tuple[Membership, ...]]
    #: Whether the sets are of morphemes.
    partial: bool = False
    #: By the word's number, the stretches that are marked as loans, whether in a set or not.
    loans: Mapping[int, Sequence[Span]] = field(default_factory=dict)
    #: Each set's likeliest merger.
    mergers: Mapping[SetId, Alternative] = field(default_factory=dict)
    #: No number up to this is free for a new set, even if no set has it any more.
    retired: int = 0
    #: All that decided our part besides the data and the version.
    settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def empty(cls, words: Sequence[Word], partial: bool = False) -> "Analysis":
        return cls(words, [()] * len(words), partial)

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.words)} words in {len(self.places())} sets>"

    def __bool__(self) -> bool:
        return any(self.memberships)

    def __iter__(self) -> Iterator[tuple[int, Membership]]:
        """Each membership, with the number of its word."""
        return ((row, m) for row, found in enumerate(self.memberships) for m in found)

    def revised(self, revise: Callable[[int, Membership], Membership | None]) -> "Analysis":
        """With what the function makes of each membership, and without those that it drops."""
        rows = ((revise(row, m) for m in found) for row, found in enumerate(self.memberships))
        return replace(self, memberships=[tuple(filter(None, found)) for found in rows])

    def judged(self) -> "Analysis":
        """Without our guesses."""
        return self.revised(lambda _, m: m if m.origin.is_linguists else None)

    def exported(self) -> "Analysis":
        """Without the guesses that the linguist has withheld."""
        return self.revised(lambda _, m: None if m.origin == Origin.WITHHELD else m)

    def by_place(self) -> dict[Place, Membership]:
        return {(row, m.span[0]): m for row, m in self}

    def places(self) -> dict[SetId, list[Place]]:
        """Those of each set's members."""
        found = defaultdict(list)
        for row, m in self:
            found[m.set_id].append((row, m.span[0]))
        return dict(found)

    def concepts(self) -> dict[SetId, set[str]]:
        """Those of each set's members."""
        found = defaultdict(set)
        for row, m in self:
            found[m.set_id].add(self.words[row].concept)
        return dict(found)

    def labels(self) -> list[str]:
        """For each word, its sets as text; empty where it has none."""
        return [" ".join(label_of(m.set_id) for m in found) for found in self.memberships]

    @cached_property
    def last_id(self) -> int:
        labels = (set_id_of(label_of(set_id)) for set_id in {m.set_id for _, m in self})
        return max([self.retired, *(n for n in labels if isinstance(n, int))])

    @cached_property
    def stretches(self) -> list[Stretches]:
        cuts = morphemes(self.words) if self.partial else ([word.span] for word in self.words)
        return list(map(_with_unplaced, self.memberships, cuts))

    def unplaced(self) -> list[int]:
        """The words of which a detection could place more."""
        return [
            row
            for row, (word, found) in enumerate(zip(self.words, self.stretches, strict=True))
            if word.usable
            and any(m is None and pronounce(word.stretch(span)).sounds for span, m in found)
        ]

    def is_loan(self, row: int, span: Span) -> bool:
        """Whether any mark, of the word or of a morpheme within this stretch, says so."""
        signed = (m.span for m in self.memberships[row] if m.loan)
        return any(overlap(span, other) for other in (*self.loans.get(row, ()), *signed))

    def is_reflex(self, row: int, membership: Membership) -> bool:
        """Whether it is inherited and recorded, and so is evidence of the languages' history."""
        word = self.words[row]
        return word.usable and not word.is_prediction and not self.is_loan(row, membership.span)

    def reflexes(self) -> dict[SetId, list[Member]]:
        """Each set's inherited and recorded words, in an order that is not the file's.

        They are sorted by language, and a language's shortest stands first.
        """
        sets = defaultdict(list)
        for row, m in self:
            member = Member(self.words[row], m)
            if self.is_reflex(row, m) and pronounce(member.form).sounds:
                sets[m.set_id].append(member)
        return {key: sorted(sets[key], key=_rank) for key in sorted(sets, key=id_order)}


def _with_unplaced(memberships: tuple[Membership, ...], cut: list[Span]) -> Stretches:
    if len(memberships) == len(cut) == 1 and memberships[0].span == cut[0]:
        return [(cut[0], memberships[0])]
    found: Stretches = [(m.span, m) for m in memberships]
    found += [(span, None) for span in cut if not any(overlap(span, m.span) for m in memberships)]
    return sorted(found, key=lambda stretch: stretch[0][0])


def _rank(member: Member) -> tuple:
    form = member.form
    return member.word.language, len(form), form, member.word.concept


def by_language(members: Iterable[Member]) -> dict[str, Member]:
    """Of a set's `reflexes`, the one that stands for each language."""
    found: dict[str, Member] = {}
    for member in members:
        found.setdefault(member.word.language, member)
    return found
