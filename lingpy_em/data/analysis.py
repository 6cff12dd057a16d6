"""Which stretch of which word is in which cognate set, and who says so.

Readers give an `Analysis`, and a detector completes it. Writers, exports, the report and the
predictor take it. A word that nobody has judged has no membership.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import Enum
from functools import cached_property
from itertools import chain, pairwise
from math import fsum
from typing import Any, NamedTuple

from lingpy_em.data.glossing import GLOSS_WORD
from lingpy_em.data.word import (
    Span,
    Word,
    morphemes,
    overlap,
    so_many_morphemes,
    spans_between,
)
from lingpy_em.phonetics.form import Form, spoken
from lingpy_em.phonetics.sounds import pronounce

#: Unique in the list. It is a number, unless the linguist's own is text.
SetId = int | str
#: A guess of a lower confidence is marked as doubtful, in CLDF and in the report.
DOUBTFUL_GUESS = 0.8
#: From this probability on, a word is counted and listed as a suspected loan.
PROBABLE_LOAN = 0.5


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


def without_concept(set_id: SetId) -> SetId:
    """Give the id as a table has it, but as a number if it is one."""
    return set_id if isinstance(set_id, int) else set_id_of(label_of(set_id))


def id_order(set_id: SetId) -> tuple[str, int, str]:
    """A key by which numbers sort as numbers."""
    label = label_of(set_id)
    return str(set_id)[: -len(label) - 1], len(label), label


class Origin(Enum):
    """Who has put a word into its cognate set. Outputs have it in the column EM_ORIGIN.

    Attributes
    ----------
    GUESS : "guess"
        The model. The next detection decides it again.
    WITHHELD : "withheld"
        The model, but you have taken the word out of the set, so exports leave it out.
    KNOWN : "known"
        You, in a column or table of your own.
    CHECKED : "checked"
        The model, and you have marked it as right.
    CHANGED : "changed"
        You, by a correction of this concept; or across meanings, of this set.
    """

    # Outputs hold these values, so they never change.
    GUESS = "guess"
    WITHHELD = "withheld"
    KNOWN = "known"
    CHECKED = "checked"
    CHANGED = "changed"

    @property
    def is_linguists(self) -> bool:
        return self not in (Origin.GUESS, Origin.WITHHELD)


class Alternative(NamedTuple):
    """Another cognate set of the same concept, to which a word or a set might belong.

    Attributes
    ----------
    set_id : int or str
        The id of the other set.
    probability : float
        The probability that its words are cognate with the word, or with the set.
    """

    set_id: SetId
    probability: float


class SuspectedLoan(NamedTuple):
    """What the model thinks of a word as a loan from a donor that you have named.

    Attributes
    ----------
    probability : float
        The probability that it is a loan of a donor's word for the same concept.
    source : int or None
        The position of that word in `Analysis.words`. It is None if a loan is improbable.
    reason : str
        Why it seems to be a loan, such as "p : p, where 7 of 9 inherited words have f".
    """

    probability: float
    source: int | None = None
    reason: str = ""


class Membership(NamedTuple):
    """The fact that a word, or a part of it, is in a cognate set.

    Attributes
    ----------
    span : (start, stop)
        The part of the word, which is `word.segments[start:stop]`. If a slice in a CLDF dataset
        skips some of these segments, their positions follow.
    set_id : int or str
        The id of the set.
    origin : Origin
        Who has put it there.
    loan : bool
        Whether its id has a minus sign. `Analysis.is_loan` knows the other marks of loans too.
    alignment : tuple of str, or None
        Its segments with gaps. Your own alignments can have EDICTOR's brackets too.
    alignment_origin : Origin
        Who has aligned it.
    confidence : float or None
        The model's probability that it is well placed, also where the judgement is yours. It is
        None if no other language has a word for its concept.
    next_best : Alternative or None
        The set that would be the next best for it.
    doubtful : bool
        Whether you have marked your own judgement as doubtful.
    also : tuple of int or str
        The ids of further sets, if you have put the whole word into several.
    cuts : tuple of int
        If the word's morphemes are our guess, the positions of the segments with which its second
        and later morphemes start.
    """

    span: Span
    set_id: SetId
    origin: Origin
    loan: bool = False
    alignment: Form | None = None
    alignment_origin: Origin = Origin.GUESS
    confidence: float | None = None
    next_best: Alternative | None = None
    doubtful: bool = False
    also: tuple[SetId, ...] = ()
    cuts: tuple[int, ...] = ()

    @property
    def set_ids(self) -> tuple[SetId, ...]:
        return self.set_id, *self.also

    def with_ids(self, rename: Callable[[SetId], SetId]) -> "Membership":
        return self._replace(set_id=rename(self.set_id), also=tuple(map(rename, self.also)))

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
    """A word or a morpheme, as a member of a cognate set.

    Attributes
    ----------
    word : Word
        The whole word.
    membership : Membership
        Which part of the word is in which set.
    """

    word: Word
    membership: Membership

    @property
    def form(self) -> Form:
        """The segments of the part that is in the set."""
        return spoken(self.word.stretch(self.membership.span))

    @property
    def whole(self) -> bool:
        """Whether that part is the whole word."""
        return self.form == spoken(self.word.segments)


#: A word's memberships, and beside them the word or those morphemes that are in no set.
Stretches = list[tuple[Span, Membership | None]]
#: A word's number, and where in the word a stretch starts.
Place = tuple[int, int]


@dataclass(frozen=True, repr=False)
class Analysis:
    """Which word or morpheme is in which cognate set, and who says so.

    You get it from `Detection.analysis`. A loop over it gives each `Membership`, with the position
    of its word in `words`.

    Attributes
    ----------
    words : list of Word
        All words, in the order of the source.
    memberships : list of tuples of Membership
        A tuple for each word. It has one item for a whole word, or one for each morpheme. It is
        empty if the word is unjudged.
    partial : bool
        Whether the sets are sets of morphemes.
    mergers : dict
        For each set's id, the `Alternative` with which it would most probably merge.
    borrowings : dict or None
        A number for each word that has passed between families, by its position and the start of
        its span. It is None unless the dataset names two families or more.
    suspected_loans : dict or None
        A `SuspectedLoan` for the position of each word that is not a donor's. It is None unless
        you have named a donor.

    Examples
    --------
    >>> result = lingpy_em.cognate_detect("examples/european.tsv")
    >>> word, (membership,) = result.analysis.words[0], result.analysis.memberships[0]
    >>> word.spelling, membership.origin.value
    ('hænd', 'guess')
    """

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
    borrowings: Mapping[Place, int] | None = None
    suspected_loans: Mapping[int, SuspectedLoan] | None = None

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
        memberships = [
            found and tuple([new for m in found if (new := revise(row, m))])
            for row, found in enumerate(self.memberships)
        ]
        return replace(self, memberships=memberships)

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

    @property
    def across_meanings(self) -> bool:
        return bool(self.settings.get("across_meanings"))

    def scope(self, row: int) -> str:
        """The concept within which an id holds that is typed for this word; empty for the list."""
        return "" if self.across_meanings else self.words[row].concept

    def labels(self) -> list[str]:
        """For each word, its sets as text; empty where it has none."""
        return [" ".join(label_of(m.set_id) for m in found) for found in self.memberships]

    @cached_property
    def last_id(self) -> int:
        every = list(chain.from_iterable(self.memberships))
        ids = {m.set_id for m in every}.union(*(m.also for m in every if m.also))
        return max([self.retired, *(n for n in map(without_concept, ids) if isinstance(n, int))])

    @cached_property
    def stretches(self) -> list[Stretches]:
        cuts = morphemes(self.words) if self.partial else ([word.span] for word in self.words)
        return list(map(_with_unplaced, self.memberships, cuts))

    def cuts(self) -> dict[int, tuple[int, ...]]:
        """Give the `cuts` of each word whose morphemes are our guess, by its position."""
        return {row: m.cuts for row, m in self if m.cuts}

    def unplaced(self) -> list[int]:
        """The words of which a detection could place more."""
        return [
            row
            for row, (word, found) in enumerate(zip(self.words, self.stretches, strict=True))
            if word.usable
            and any(m is None and pronounce(word.stretch(span)).sounds for span, m in found)
        ]

    def is_loan(self, row: int, span: Span) -> bool:
        """Tell whether the part `span` of the word at the position `row` is marked as a loan."""
        for m in self.memberships[row]:
            if m.loan and overlap(span, m.span):
                return True
        return row in self.loans and any(overlap(span, other) for other in self.loans[row])

    def borrowing_ids(self, row: int) -> list[int]:
        """For a word or each of its morphemes, its number in `borrowings`, or 0."""
        return [(self.borrowings or {}).get((row, span[0]), 0) for span, _ in self.stretches[row]]

    def is_reflex(self, row: int, membership: Membership) -> bool:
        """Whether it is inherited and recorded, and so is evidence of the languages' history."""
        word = self.words[row]
        return word.usable and not word.is_prediction and not self.is_loan(row, membership.span)

    def reflexes(self) -> dict[SetId, list[Member]]:
        """Give the members of each set, by its id, without loans and predictions.

        They are sorted by language, and a language's shortest word stands first.
        """
        sets = defaultdict(list)
        for row, m in self:
            member = Member(self.words[row], m)
            if self.is_reflex(row, m) and pronounce(member.form).sounds:
                sets[m.set_id].append(member)
                for set_id in m.also:  # its alignment is that of its first set
                    other = m._replace(set_id=set_id, also=(), alignment=None)
                    sets[set_id].append(member._replace(membership=other))
        return {key: sorted(sets[key], key=_rank) for key in sorted(sets, key=id_order)}


def _with_unplaced(memberships: tuple[Membership, ...], cut: list[Span]) -> Stretches:
    # The two usual cases come first, for speed.
    if not memberships:
        return [(span, None) for span in cut]
    if cuts := max(m.cuts for m in memberships):
        cut = list(pairwise((cut[0][0], *cuts, cut[-1][1])))
    if len(memberships) == len(cut) == 1 and memberships[0].span == cut[0]:
        return [(cut[0], memberships[0])]
    found: Stretches = [(m.span, m) for m in memberships]
    found += [(span, None) for span in cut if not any(overlap(span, m.span) for m in memberships)]
    return sorted(found, key=lambda stretch: stretch[0][0])


def refitted(
    memberships: Sequence[Membership], word: Word, earlier: Form = ()
) -> list[Membership] | None:
    """The sets of a word's morphemes, with their spans in its mended form; None if they do not fit.

    :param earlier: Its segments as they were, if known. Otherwise our cuts fit only if the word is
        as long as it was.
    """
    cuts = max((m.cuts for m in memberships), default=())
    if spans := so_many_morphemes(word, len(cuts) + 1 if cuts else len(memberships)):
        moved: tuple[int, ...] = ()  # the linguist has marked them now
    elif cuts and so_many_morphemes(word, 1) == [word.span]:
        if not earlier and memberships[-1].span[1] != len(word.segments):
            return None
        moved = tuple(_moved(at, earlier, word.segments) for at in cuts) if earlier else cuts
        spans = spans_between(word, moved)
    numbers = [bisect(cuts, m.span[0]) if cuts else n for n, m in enumerate(memberships)]
    if not spans or any(a >= b for a, b in spans) or len(set(numbers)) < len(numbers):
        return None
    return [
        m._replace(span=spans[n], cuts=moved) for m, n in zip(memberships, numbers, strict=True)
    ]


def _moved(cut: int, earlier: Form, now: Form) -> int:
    """A cut keeps its place among the segments that are still there."""
    if earlier[:cut] == now[:cut]:
        return cut
    if now[cut - len(earlier) :] == earlier[cut:]:
        return cut + len(now) - len(earlier)
    edits = SequenceMatcher(None, earlier, now).get_opcodes()
    return next(min(j + cut - i, end) for _, i, stop, j, end in edits if i < cut <= stop)


def _rank(member: Member) -> tuple:
    form = member.form
    return member.word.language, len(form), form, member.word.concept, member.word.segments


def by_language(members: Iterable[Member]) -> dict[str, Member]:
    """Of a set's `reflexes`, the one that stands for each language."""
    found: dict[str, Member] = {}
    for member in members:
        found.setdefault(member.word.language, member)
    return found


def concepts_of(members: Iterable[Member]) -> list[str]:
    """The commonest first."""
    uses = Counter(member.word.concept for member in members)
    return sorted(uses, key=lambda concept: (-uses[concept], concept))


def typical_gloss(members: Sequence[Member]) -> str:
    """Of a set's entries in dictionaries, give the gloss that agrees best with the others.

    Each other language counts once, so that the many derivatives of one do not decide.
    """
    glosses = defaultdict(set)
    for word, _ in members:
        glosses[word.language].add(word.concept)
    words = {  # those of one or two Latin letters seldom carry the meaning
        gloss: {x for x in GLOSS_WORD.findall(gloss.casefold()) if x[2:] or not x.isascii()}
        for own in glosses.values()
        for gloss in own
    }

    def rank(gloss: str) -> tuple[float, int, str]:
        one = words[gloss]
        shares = (
            max(len(one & words[x]) / (len(one | words[x]) or 1) for x in own)
            for own in glosses.values()
        )
        return -fsum(shares), len(gloss), gloss

    return min(words, key=rank)
