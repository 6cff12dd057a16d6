"""What the readers of our outputs share: from the records to an `Output`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from lingpy_em.data.analysis import Analysis, Membership, Origin, SetId, refitted, set_id_of
from lingpy_em.data.gapped import with_pattern
from lingpy_em.data.lexicon import ByKind, Given, Output, OwnCells
from lingpy_em.data.set_ids import UsedIds
from lingpy_em.data.table import Table, name_key
from lingpy_em.data.typed_ids import LINK, Locate, Mark
from lingpy_em.data.word import Word
from lingpy_em.formats.columns.ids import NOTHING
from lingpy_em.formats.columns.marks import CHANGED, TRUE, says_yes
from lingpy_em.formats.edits.pasted import PastedSets
from lingpy_em.formats.edits.record import (
    ACROSS,
    DONOR,
    EXCLUDED,
    KNOWN,
    NO_LOAN,
    ONE_FAMILY,
    Record,
    fingerprint,
)
from lingpy_em.formats.edits.set_edits import with_edits
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.support.errors import InputError

#: What a spreadsheet leaves of a cell that it took for a formula, such as the alignment `- a n`.
SPOILT = re.compile(r"#\S*[?!]|#N/A|Err:\d+|=.*")
_NUMBER = re.compile(r"!?(-?)0*(\d{1,15})([.,]0+)?")
_NEW = re.compile(r"(-?)(new ?\d*|\d+[a-z])")


class Records:
    """What we wrote of each word, fitted to the word as it is now."""

    def __init__(
        self,
        given: Given,
        records: Sequence[Record | None],
        settings: Mapping[str, Any],
        locate: Locate,
        as_cut: Sequence[str] = (),
    ) -> None:
        """:param as_cut: The cells in which we showed each word with our guess of its morphemes.
        They tell what a mended word was, unless they were edited too.
        """
        words, self._as_cut = given.sets[False].words, as_cut
        self.words, self.records, self._given = words, records, given
        known = [record for record in records if record]
        self.partial = any(record.partial for record in known)
        self.mended = [
            record is not None and record.segments != fingerprint(" ".join(word.segments))
            for word, record in zip(words, records, strict=True)
        ]
        self.copies = self._copies()
        self._refuse_shift(locate)
        settings = dict(settings)
        if all(ONE_FAMILY in record.flags for record in known):
            settings["one_family"] = True
        if self._rows(ACROSS):
            settings["across_meanings"] = True
        self._marked = "set" if settings.get("across_meanings") else "concept"
        if donors := self._languages(DONOR):
            settings["donor"] = sorted(donors)
        self.used = UsedIds().including(x for used in {r.used for r in known} for x in used.ranges)
        whole, partial = (
            Analysis(
                words,
                [self._memberships(row, kind) for row in range(len(words))],
                kind,
                retired=self.used.last,
                settings=settings,
            )
            for kind in (False, True)
        )
        self.written: ByKind = whole, partial
        #: These ids are no numbers. They came with the linguist's own sets.
        self.names = {
            m.set_id
            for analysis in (*self.written, *given.sets)
            for _, m in analysis
            if isinstance(m.set_id, str)
        }

    def _rows(self, flag: str) -> set[int]:
        return {row for row, record in enumerate(self.records) if record and flag in record.flags}

    def _languages(self, flag: str) -> frozenset[str]:
        return frozenset(self.words[row].language for row in self._rows(flag) - self.copies)

    def output(
        self,
        table: Table,
        written: ByKind,
        shown: ByKind,
        marks: Sequence[tuple[str, Mark]],
        locate: Locate,
        in_cogid: bool,
    ) -> tuple[Output, list[str]]:
        """Give the output as the linguist has left it, with notes on how the edits were taken."""
        pasted = [
            PastedSets(ours, self.records, own.concepts())
            for ours, own in zip(written, self._given.sets, strict=True)
        ]
        originals = [None if row in self.copies else x for row, x in enumerate(self.records)]
        recorded = (m for x in originals if x for m in x.memberships[x.partial])
        output = Output(
            pasted[self.partial].written,
            (pasted[False].written, pasted[True].written),
            (),
            in_cogid,
            bool(self._rows(KNOWN)) or any(m.origin == Origin.KNOWN for m in recorded),
            used=self.used,
            excluded=self._languages(EXCLUDED),
            own_cells=[record.own if record else OwnCells() for record in originals],
            no_loans=frozenset(self._rows(NO_LOAN) - self.copies),
            birthmarks=(pasted[False].birthmarks, pasted[True].birthmarks),
        )
        shown = (
            pasted[False].as_meant(shown[False], locate),
            pasted[True].as_meant(shown[True], locate),
        )
        output, notes = with_edits(table, self._given, output, shown, marks, locate)
        return output, [*pasted[False].notes(), *pasted[True].notes(), *notes]

    def _refuse_shift(self, locate: Locate) -> None:
        """A spreadsheet can sort some columns and not others."""
        segments = {str(word.id): word.segments for word in self.words}
        for row, record in enumerate(self.records):
            if record and self.mended[row] and row not in self.copies:
                other = segments.get(record.word_id)
                if other and fingerprint(" ".join(other)) == record.segments:
                    raise InputError(
                        f"{locate(row)}: this row has our record of the word with the id "
                        f"{record.word_id}; if only some of the columns were sorted, undo that"
                    )

    def _copies(self) -> set[int]:
        """The rows that were made by copying another. They are new words."""
        rows = defaultdict(list)
        for row, record in enumerate(self.records):
            if record:
                rows[record.word_id, record.segments].append(row)
        copies: set[int] = set()
        for (word_id, _), same in rows.items():
            if same[1:]:
                same.sort(key=lambda i: (str(self.words[i].id) != word_id, self.mended[i]))
                copies.update(same[1:])
        return copies

    def _memberships(self, row: int, partial: bool) -> tuple[Membership, ...]:
        record, word = self.records[row], self.words[row]
        if not record or row in self.copies or not (found := record.memberships[partial]):
            return ()
        if self.mended[row]:
            text = self._as_cut[row].replace(" + ", " ") if self._as_cut else ""
            earlier = tuple(text.split()) if fingerprint(text) == record.segments else ()
            whole = [found[0]._replace(span=word.span)]
            found = (refitted(found, word, earlier) or []) if partial else whole
        return tuple(
            m._replace(
                # The original of a known judgement is the linguist's own column or table.
                origin=Origin.GUESS if m.origin == Origin.KNOWN else m.origin,
                alignment=with_pattern("".join(m.alignment or ()), word.stretch(m.span)),
                alignment_origin=(
                    Origin.GUESS if m.alignment_origin == Origin.KNOWN else m.alignment_origin
                ),
            )
            for m in found
        )

    def lost(self, row: int, partial: bool) -> list[Membership]:
        """Those of a copied row, or of a word that now has more or fewer morphemes."""
        record = self.records[row]
        fitted = self.written[partial].memberships[row]
        return record.memberships[partial] if record and not fitted else []

    def refuse_loss(self, row: int, partial: bool, locate: Locate) -> None:
        """For a word whose ids stand as we wrote them."""
        if row not in self.copies and any(m.origin.is_linguists for m in self.lost(row, partial)):
            raise InputError(
                f"{locate(row)}: the morphemes of {self.words[row].spelling!r} no longer fit the "
                "sets that you gave them; give each morpheme its set, or remove the word's sets"
            )

    def marks(self, texts: Sequence[str | None], locate: Locate) -> list[tuple[str, Mark]]:
        """:param texts: None where the file has no cell for it."""
        found = []
        for row, (text, record) in enumerate(zip(texts, self.records, strict=True)):
            before, checked = (record.mark, record.checks) if record else ("", False)
            text = before if text is None else "" if text == CHANGED else text
            checks = checked if text == before else says_yes(text)
            if checks is None:
                raise InputError(
                    f"{locate(row)}: {text!r} under CHECKED is neither yes nor no; write x if the "
                    f"{self._marked} is right, or else todo (a remark may follow)"
                )
            is_old = text == before or {name_key(text), name_key(before)} <= TRUE
            links = name_key(text).startswith(LINK)
            found.append((text, Mark(checks, checked, is_old, links)))
        return found

    def realigned(
        self, row: int, old: Membership | None, new: Membership, cut: Form | None
    ) -> Membership:
        """With the alignment that the file shows."""
        if not self.mended[row] or (old and old.given_alignment) or GAP in (cut or ()):
            return new._replace(alignment=cut)
        # EDICTOR puts the bare segments there when they are mended.
        return new._replace(alignment=old and old.alignment)


def edited_id(
    text: str, concept: str, names: Collection[SetId], place: str, column: str
) -> tuple[SetId, bool] | None:
    """The set, and whether it is marked as a loan; None for "no set".

    :param names: The ids besides numbers that the list has. Any other word may be a remark.
    """
    plain = re.sub("^[–—−]", "-", unicodedata.normalize("NFKC", text))
    if number := _NUMBER.fullmatch(plain):
        return (int(number[2]), bool(number[1])) if int(number[2]) else None
    for key in plain.removeprefix("-"), set_id_of(plain.removeprefix("-"), concept):
        if key in names:
            return key, plain.startswith("-")
    if new := _NEW.fullmatch(plain.casefold()):
        return set_id_of(new[2].replace(" ", ""), concept), bool(new[1])
    if plain.casefold() in NOTHING:
        return None
    raise InputError(
        f"{place}: {text!r} under {column} is not one set's id; write a number (with a minus for "
        "a loan), or new, new2 … for a new set; remarks go under CHECKED, after todo"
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
