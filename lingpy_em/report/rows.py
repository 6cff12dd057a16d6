"""The words as the page has them. A *row* is a word or a morpheme in its set."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from functools import cache, lru_cache
from typing import Any

from lingpy_em.align.correspondences import CorrespondenceTable, counted_as
from lingpy_em.align.scores import BOUNDARY, TONE, kind_of, sound_of
from lingpy_em.data.analysis import (
    Alternative,
    Analysis,
    Member,
    Membership,
    Origin,
    SetId,
    id_order,
    label_of,
)
from lingpy_em.phonetics.form import BRACKETS
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.phonetics.sounds import GAP, pronounce, said

#: A word's form as it was typed, and its note.
Typed = tuple[str, str]
#: The classes that get a colour, each with its symbols of ASJP code. A vowel is one too.
CLASSES = {
    "labial": "pbfv", "coronal": "td8", "sibilant": "szSZcCj", "dorsal": "TkgxqGX",
    "nasal": "m4nN", "liquid": "lrL", "glide": "wy", "laryngeal": "7hH",
}  # fmt: skip
#: By the sound's letter, where ASJP code would give it a wrong name.
_EXCEPTIONS = {
    letter: name
    for name, letters in {
        "dorsal": "çʝɟʄȶȡ",
        "nasal": "ɲȵ",
        "laryngeal": "ħʕ",
        "glide": "ɰ",
    }.items()
    for letter in letters
}


@lru_cache(maxsize=2**14)
def hundredths(value: float | None) -> int | None:
    """Rounded as in the outputs, which give two decimals."""
    return None if value is None else round(100 * round(value, 2))


@cache
def class_of(segment: str) -> str:
    if segment == GAP:
        return "gap"
    if not (sounds := pronounce((segment,)).sounds):
        return {TONE: "tone", BOUNDARY: "gap"}.get(kind_of(sound_of(segment)), "other")
    own = sound_classes(sounds[0])
    named = next((name for name, symbols in CLASSES.items() if own.asjp in symbols), "other")
    return "vowel" if own.dolgopolsky == "V" else _EXCEPTIONS.get(own.letter, named)


class Rows:
    """Rows, languages, concepts and sets are numbered in an order that is not the file's.

    In the editor they keep their numbers, and new rows and sets come last.
    """

    def __init__(self, analysis: Analysis) -> None:
        """:param analysis: With alignments."""
        self.analysis, words = analysis, analysis.words
        placed = [(i, m) for i, m in analysis if m.alignment and words[i].usable]
        self.languages = _sorted({words[i].language for i, _ in placed})
        self.concepts = _sorted({words[i].concept for i, _ in placed})
        self.set_ids = sorted({m.set_id for _, m in placed}, key=id_order)
        self.language, self.concept = (
            {name: n for n, name in enumerate(names)} for names in (self.languages, self.concepts)
        )
        self.set = {str(set_id): n for n, set_id in enumerate(self.set_ids)}

        def order(item: tuple) -> tuple:
            word, m = words[item[0]], item[1]
            own = [(x.span, str(x.set_id)) for x in analysis.memberships[item[0]]]
            place = self.concept[word.concept], self.language[word.language]
            return *place, word.segments, own, item[0], m.span

        #: For each row: the number of its word, and its membership.
        self.placed = sorted(placed, key=order)
        self.at = {(i, m.span[0]): n for n, (i, m) in enumerate(self.placed)}
        self._of_member = {(words[i], m.span[0]): n for n, (i, m) in enumerate(self.placed)}
        self._brackets = bracket_columns(analysis)
        #: The morphemes of each compound. Not all need be in a set.
        self._spans = {
            i: [span for span, _ in own] for i, own in enumerate(analysis.stretches) if own[1:]
        }
        self._segments: dict[str, int] = {}
        self.cells([GAP, *sorted({x for i, _ in placed for x in words[i].segments})])

    def follow(self, analysis: Analysis, changed: Collection[int]) -> set[int]:
        """Take a later analysis in which only these words differ, and give their rows."""
        before, self.analysis, touched = self.analysis, analysis, set[int]()
        size = len(self.placed)
        for i in sorted(changed):
            old = before.memberships[i] if i < len(before.words) else ()
            numbers = [self.at.pop((i, m.span[0])) for m in old if (i, m.span[0]) in self.at]
            for m in old:
                self._of_member.pop((before.words[i], m.span[0]), None)
            new = analysis.memberships[i] if i < len(analysis.words) else ()
            new = tuple(m for m in new if m.alignment and analysis.words[i].usable)
            # Rows go only when their step is undone, and so they are the last.
            size -= max(len(numbers) - len(new), 0)
            numbers += range(size, size := size + max(len(new) - len(numbers), 0))
            for n, m in zip(numbers, new, strict=False):
                self._put(n, i, m)
                touched.add(n)
            if new[1:] and (not old or before.words[i] != analysis.words[i]):
                self._spans[i] = [m.span for m in new]
            elif not new:
                self._spans.pop(i, None)
        del self.placed[size:]
        sets = {self.placed[n][1].set_id for n in touched}
        self._brackets.update({set_id: set() for set_id in sets})
        self._brackets.update(bracket_columns(self.placed[n] for n in touched))
        return touched

    def _put(self, number: int, i: int, m: Membership) -> None:
        self.placed[number : number + 1] = [(i, m)]
        self.at[i, m.span[0]] = self._of_member[self.analysis.words[i], m.span[0]] = number
        self.cells(self.analysis.words[i].segments)
        if self.set.setdefault(str(m.set_id), len(self.set_ids)) == len(self.set_ids):
            self.set_ids.append(m.set_id)

    def frozen(self) -> "Rows":
        """Give a copy to read from, which `follow` does not reach."""
        twin = copy(self)
        for name in "placed", "at", "set", "set_ids", "_of_member", "_brackets", "_spans":
            setattr(twin, name, copy(getattr(self, name)))
        return twin

    def of_member(self, member: Member) -> int | None:
        return self._of_member.get((member.word, member.membership.span[0]))

    def of_word(self, word: int) -> int | None:
        """Give the first row of the word with this number."""
        return next((self.at.get((word, m.span[0])) for m in self.analysis.memberships[word]), None)

    def site(self, member: Member, place: int) -> tuple[int, int] | None:
        """The set and the column in which the page shows this segment of a word."""
        if (row := self.of_member(member)) is None:
            return None
        m = self.placed[row][1]
        if m.set_id != member.membership.set_id:  # a word of two sets stands in its first
            return None
        shown = [x for j, x in enumerate(m.alignment or ()) if j not in self._brackets[m.set_id]]
        columns = [j for j, x in enumerate(shown) if x != GAP]
        return (self.set[str(m.set_id)], columns[place]) if place < len(columns) else None

    def _pieces(self, number: int) -> list[tuple[str, int | None]]:
        """Of a compound, each morpheme with its row, unless it is unjudged."""
        word = self.analysis.words[number]
        return [
            ("".join(map(said, word.stretch(span))), self.at.get((number, span[0])))
            for span in self._spans.get(number, ())
        ]

    def brackets(self, row: int) -> list[tuple[int, str]]:
        """Give the cells of its alignment that the page does not show, each with its column."""
        m = self.placed[row][1]
        return [(j, x) for j, x in enumerate(m.alignment or ()) if j in self._brackets[m.set_id]]

    def alternative(self, other: Alternative | None) -> list:
        known = other and str(other.set_id) in self.set
        return (
            [self.set[str(other.set_id)], hundredths(other.probability)] if other and known else []
        )

    def cells(self, segments: Iterable[str]) -> list[int]:
        return [self._segments.setdefault(x, len(self._segments)) for x in segments]

    def words(
        self, numbers: Sequence[int], table: CorrespondenceTable, cells_of: Callable[[int], Typed]
    ) -> dict[str, Any]:
        """Give the part "words", or what the editor has changed of it.

        :param table: It must have the whole sets of these rows.
        """
        columns = self._columns(numbers, table, cells_of)
        return {
            "size": len(self.placed),
            "numbers": None if isinstance(numbers, range) else numbers,
            "rows": columns,
            "sets": self.sets(sorted(set(columns.get("set", ())))),
            "segments": [
                ("–" if x == GAP else said(x) or x, counted_as(x), class_of(x), x)
                for x in list(self._segments)
            ],
        }

    def _columns(
        self, numbers: Iterable[int], table: CorrespondenceTable, cells_of: Callable[[int], Typed]
    ) -> dict[str, list]:
        """A list for each field, which is far shorter than an object for each row."""
        analysis, columns = self.analysis, defaultdict(list)
        for i, m in map(self.placed.__getitem__, numbers):
            word, alignment = analysis.words[i], m.alignment or ()
            spelling, (typed, note) = word.spelling, cells_of(i)
            shown = [j for j in range(len(alignment)) if j not in self._brackets[m.set_id]]
            _, counted = table.rows.get(Member(word, m), (0, None))
            fields: dict[str, Any] = {
                "language": self.language[word.language],
                "concept": self.concept[word.concept],
                "set": self.set[str(m.set_id)],
                "cells": self.cells(alignment[j] for j in shown),
                # The cells that are no evidence of a correspondence; None if none is any.
                "ignored": counted and [k for k, j in enumerate(shown) if not counted[j]],
                "word": spelling,
                "typed": "" if typed == spelling else typed,
                "note": note,
                "pieces": self._pieces(i),
                "confidence": hundredths(m.confidence),
                "origin": m.origin.value,
                "isAligned": m.alignment_origin.is_linguists,
                "remark": _remark(analysis, i, m.span, m.origin),
                "next": self.alternative(m.next_best),
                "also": [self.set[str(x)] for x in m.also if str(x) in self.set],
            }
            for name, value in fields.items():
                columns[name].append(value)
        return dict(columns)

    def sets(self, numbers: Iterable[int]) -> list[list]:
        """Each one's number, its label, and its likeliest merger."""
        mergers, ids = self.analysis.mergers, self.set_ids
        return [[n, label_of(ids[n]), self.alternative(mergers.get(ids[n]))] for n in numbers]

    def inventories(self) -> list[list[tuple[str, int, str]]]:
        """For each language its sounds and tones, with their counts and classes."""
        uses = [Counter[str]() for _ in self.languages]
        for word in (self.analysis.words[i] for i in {i for i, _ in self.placed}):
            if not word.is_prediction:
                uses[self.language[word.language]].update(map(counted_as, word.segments))
        return [
            [(x, n, class_of(x)) for x, n in sorted(own.items(), key=_commonest) if x not in "∅"]
            for own in uses
        ]


def bracket_columns(placed: Iterable[tuple[int, Membership]]) -> dict[SetId, set[int]]:
    """Find each set's columns of brackets, which the page does not show."""
    columns: dict[SetId, set[int]] = defaultdict(set)
    for _, m in placed:
        if m.alignment and not set(BRACKETS).isdisjoint(m.alignment):
            columns[m.set_id] |= {j for j, cell in enumerate(m.alignment) if cell in BRACKETS}
    return columns


def _commonest(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]


def _sorted(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name.casefold(), name))


def _remark(analysis: Analysis, row: int, span: tuple[int, ...], origin: Origin) -> str:
    """Why it is no evidence of the languages' history."""
    if analysis.is_loan(row, span):
        return "loan"
    if origin == Origin.WITHHELD:
        return "withheld"
    return "prediction" if analysis.words[row].is_prediction else ""
