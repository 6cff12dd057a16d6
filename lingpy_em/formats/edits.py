"""What the readers of our outputs share: from the records to an `Output`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lingpy_em.analysis import Analysis, Membership, Origin, SetId, label_of, set_id_of
from lingpy_em.cognate_table import Form
from lingpy_em.corrections import LINK, Mark, review
from lingpy_em.errors import InputError
from lingpy_em.formats.judgements import with_alignments
from lingpy_em.formats.marks import CHANGED, says_yes
from lingpy_em.formats.record import Record, fingerprint
from lingpy_em.gapped import with_pattern
from lingpy_em.lexicon import ByKind, Given, Output
from lingpy_em.table import Table, name_key
from lingpy_em.word import Word, overlap, so_many_morphemes

#: Names a word's row in a message.
Place = Callable[[int], str]

#: What a spreadsheet leaves of a cell that it took for a formula, such as the alignment `- a n`.
SPOILT = re.compile(r"#\S*[?!]|#N/A|Err:\d+|=.*")
_NUMBER = re.compile(r"!?(-?)0*(\d{1,15})([.,]0+)?\??")
_NO_SET = ("0", "?", "-", "na", "none", "n/a", "#n/a", "nan", "null")


class Records:
    """What we wrote of each word, fitted to the word as it is now."""

    def __init__(
        self, words: Sequence[Word], records: Sequence[Record | None], settings: Mapping[str, Any]
    ) -> None:
        self.words, self.records = words, records
        known = [record for record in records if record]
        self.partial = any(record.partial for record in known)
        self.kept_known = any(
            m.origin == Origin.KNOWN for r in known for m in r.memberships[r.partial]
        )
        rows = zip(words, records, strict=True)
        self.excluded = frozenset(word.language for word, x in rows if x and x.excluded)
        self.mended = [
            record is not None and record.segments != fingerprint(" ".join(word.segments))
            for word, record in zip(words, records, strict=True)
        ]
        self.copies = self._copies()
        retired = max((record.last_id for record in known), default=0)
        whole, partial = (
            Analysis(
                words,
                [self._memberships(row, kind) for row in range(len(words))],
                kind,
                retired=retired,
                settings=settings,
            )
            for kind in (False, True)
        )
        self.written: ByKind = whole, partial

    def _copies(self) -> set[int]:
        """The rows that were made by copying another. They are new words."""
        rows = defaultdict(list)
        for row, record in enumerate(self.records):
            if record:
                rows[record.word_id].append(row)
        copies: set[int] = set()
        for word_id, same in rows.items():
            if same[1:]:
                same.sort(key=lambda i: (str(self.words[i].id) != word_id, self.mended[i]))
                copies.update(same[1:])
        return copies

    def _memberships(self, row: int, partial: bool) -> tuple[Membership, ...]:
        record, word = self.records[row], self.words[row]
        if not record or row in self.copies or not (found := record.memberships[partial]):
            return ()
        spans = [m.span for m in found]
        if self.mended[row]:
            spans = (so_many_morphemes(word, len(found)) or []) if partial else [word.span]
        return tuple(
            m._replace(
                span=span,
                # The original of a known judgement is the linguist's own column or table.
                origin=Origin.GUESS if m.origin == Origin.KNOWN else m.origin,
                alignment=with_pattern("".join(m.alignment or ()), word.stretch(span)),
                alignment_origin=(
                    Origin.GUESS if m.alignment_origin == Origin.KNOWN else m.alignment_origin
                ),
            )
            for m, span in zip(found, spans, strict=False)
        )

    def lost(self, row: int, partial: bool) -> list[Membership]:
        """Those of a copied row, or of a word that now has more or fewer morphemes."""
        record = self.records[row]
        fitted = self.written[partial].memberships[row]
        return record.memberships[partial] if record and not fitted else []

    def refuse_loss(self, row: int, partial: bool, place: Place) -> None:
        """For a word whose ids stand as we wrote them."""
        if row not in self.copies and any(m.origin.is_linguists for m in self.lost(row, partial)):
            raise InputError(
                f"{place(row)}: the morphemes of {self.words[row].spelling!r} no longer fit the "
                "sets that you gave them; give each morpheme its set, or remove the word's sets"
            )

    def marks(self, texts: Sequence[str | None], place: Place) -> list[tuple[str, Mark]]:
        """:param texts: None where the file has no cell for it."""
        found = []
        for row, (text, record) in enumerate(zip(texts, self.records, strict=True)):
            before, checked = (record.mark, record.checks) if record else ("", False)
            text = before if text is None else "" if text == CHANGED else text
            checks = checked if text == before else says_yes(text)
            if checks is None:
                raise InputError(
                    f"{place(row)}: {text!r} under CHECKED is neither yes nor no; write x if the "
                    "concept is right, or else todo (a remark may follow either)"
                )
            # A spreadsheet may save `true` as `WAHR`; that checks nothing anew.
            is_old = text == before or (checked and checks and text.isupper() and len(text) > 3)
            links = name_key(text).startswith(LINK)
            found.append((text, Mark(checks, checked, is_old, links)))
        return found

    def realigned(
        self, row: int, old: Membership | None, new: Membership, cut: Form | None
    ) -> Membership:
        """With the alignment that the file shows."""
        if not self.mended[row] or (old and old.given_alignment):
            return new._replace(alignment=cut)
        # To mend a form in its alignment too is no work on the set.
        return new._replace(alignment=old and old.alignment)


def typed_id(text: str, concept: str, place: str, column: str) -> tuple[SetId, bool] | None:
    """The set, and whether it is marked as a loan; None for "no set". A word asks for a new set."""
    plain = re.sub("^[–—−]", "-", unicodedata.normalize("NFKC", text))
    if number := _NUMBER.fullmatch(plain):
        return (int(number[2]), bool(number[1])) if int(number[2]) else None
    if plain.casefold() in _NO_SET:
        return None
    if name := re.fullmatch(r"(-?)(\d*[^\W\d][\w-]*)", plain):
        return set_id_of(name[2], concept), bool(name[1])
    raise InputError(
        f"{place}: {text!r} under {column} is not one set's id; "
        "write a number, or new for a new set"
    )


def retyped(old: Membership | None, new: Membership) -> Membership:
    """The membership that an edited id gives: the old one's origin and alignment go with it."""
    if old is None:
        return new
    origin = Origin.GUESS if old.origin == Origin.WITHHELD else old.origin
    return old._replace(set_id=new.set_id, loan=new.loan, origin=origin)


def misaligned(place: str, column: str, word: Word) -> InputError:
    return InputError(
        f"{place}: without its gaps, {column} is not the word's segments "
        f"({' '.join(word.segments)}); mend the segments too, or empty this cell"
    )


def output_of(
    table: Table,
    given: Given,
    written: ByKind,
    shown: ByKind,
    marks: Sequence[tuple[str, Mark]],
    place: Place,
    *,
    partial: bool,
    in_cogid: bool,
    kept_known: bool,
) -> tuple[Output, list[str]]:
    """With notes on how the edits were taken."""
    sets, notes = [], []
    for kind in (False, True):
        # A new mark is about the sets that the file shows.
        own = [m._replace(is_old=m.is_old or kind != partial) for _, m in marks]
        analysis, moved, said = review(written[kind], shown[kind], own, place)
        for row, m in _contradictions(given.sets[kind], analysis, moved):
            raise InputError(
                f"{place(row)}: this word has a set of your own{given.column and ' under '}"
                f"{given.column}; change that to {label_of(m.set_id)} too, or undo this change"
            )
        if given.sets[kind]:  # a loan's sign was only copied from there
            analysis = analysis.revised(
                lambda _, m: m._replace(loan=m.loan and m.origin.is_linguists)
            )
        sets.append(with_alignments(table, analysis))
        notes += said
    retired = max(analysis.last_id for analysis in sets)
    whole, of_morphemes = (replace(analysis, retired=retired) for analysis in sets)
    texts = [(text, mark.checks) for text, mark in marks]
    return Output(written[partial], (whole, of_morphemes), texts, in_cogid, kept_known), notes


def _contradictions(
    given: Analysis, ours: Analysis, moved: set[tuple[int, int]]
) -> Iterator[tuple[int, Membership]]:
    """The edits of our sets that the linguist's own would overrule."""
    for row, start in sorted(moved):
        for m in (m for m in ours.memberships[row] if m.span[0] == start):
            theirs = (t for t in given.memberships[row] if overlap(t.span, m.span))
            if any(t.label != m.label for t in theirs):
                yield row, m
