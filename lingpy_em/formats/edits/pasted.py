"""Telling apart the sets that have one id because their rows come from different outputs.

Two colleagues who each start a set in their own copy get the same number for it. So a record has
the *birthmark* of each set: a fingerprint of the words that it had when it first got its id.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count

from lingpy_em.data.analysis import Analysis, Membership, Origin, SetId, id_order, label_of
from lingpy_em.data.table import name_key
from lingpy_em.data.typed_ids import LINK, Locate
from lingpy_em.formats.edits.record import Record
from lingpy_em.support.errors import InputError, some


class PastedSets:
    """The sets of one kind that we wrote, each with an id of its own."""

    def __init__(
        self, written: Analysis, records: Sequence[Record | None], own_ids: Collection[SetId]
    ) -> None:
        """:param own_ids: The linguist's own column says which words are in these sets."""
        self._as_shown, self._records = written, records
        self._ids: dict[tuple[int, SetId], SetId] = {}
        self.birthmarks: dict[SetId, str] = {}
        self._parted: list[str] = []
        free = count(written.last_id + 1)
        places = written.places()
        for set_id in sorted(places.keys() - own_ids, key=id_order):
            parts = self._parts(set_id, [row for row, _ in places[set_id] if records[row]])
            for n, (birthmark, rows) in enumerate(parts):
                new_id = next(free) if n else set_id
                self.birthmarks[new_id] = birthmark
                self._ids.update({(row, set_id): new_id for row in rows if n})
            if parts[1:]:
                self._parted.append(label_of(set_id))
        self.written = written.revised(self._with_own_id) if self._ids else written

    def _with_own_id(self, row: int, m: Membership) -> Membership:
        return m._replace(set_id=self._ids.get((row, m.set_id), m.set_id))

    def _parts(self, set_id: SetId, rows: list[int]) -> list[tuple[str, list[int]]]:
        """Group the rows by birthmark. The part that keeps the id comes first."""
        words, partial = self._as_shown.words, self._as_shown.partial
        records = {row: record for row in rows if (record := self._records[row])}
        marks = {row: record.birthmarks.get((partial, set_id)) for row, record in records.items()}
        if len(set(marks.values())) == 1 and len({words[row].concept for row in rows}) == 1:
            return [(marks[rows[0]] or "", rows)]
        # A row of format version 2 has no birthmark, so it goes with the others of its concept.
        of_concept = dict(sorted((words[row].concept, x) for row, x in marks.items() if x))
        is_linked = self._was_linked(set_id, list(records.values()), rows)
        parts = defaultdict(list)
        for row, mark in marks.items():
            concept = words[row].concept
            mark = mark or of_concept.get(concept, "")
            parts[mark, "" if mark or is_linked else concept].append(row)

        def rank(key: tuple[str, str]) -> tuple:
            return -len(parts[key]), sorted(words[row].segments for row in parts[key]), key

        return [(key[0], parts[key]) for key in sorted(parts, key=rank)]

    def _was_linked(self, set_id: SetId, records: list[Record], rows: list[int]) -> bool:
        """Tell whether a set without a birthmark can have spanned its concepts in one output."""
        partial, words = self._as_shown.partial, self._as_shown.words
        if len({record.used for record in records}) > 1:
            return False
        if self._as_shown.settings.get("model"):  # the file still has its closing comment
            return True
        memberships = (m for record in records for m in record.memberships[partial])
        if any(m.set_id == set_id and m.origin == Origin.KNOWN for m in memberships):
            return True
        concepts = {words[row].concept for row in rows}
        marked = [
            (word.concept, record.mark)
            for word, record in zip(words, self._records, strict=True)
            if record and record.checks and word.concept in concepts
        ]
        has_link = any(name_key(mark).startswith(LINK) for _, mark in marked)
        return has_link or concepts == {concept for concept, _ in marked}

    def as_meant(self, shown: Analysis, locate: Locate) -> Analysis:
        """Give each id that stands in the file the set that it means in its row."""
        if not self._ids:
            return shown
        words = shown.words
        meanings: dict[tuple[SetId, str], set[SetId]] = defaultdict(set)
        for row, m in self._as_shown:
            meanings[m.set_id, shown.scope(row)].add(self._with_own_id(row, m).set_id)

        def revise(row: int, m: Membership) -> Membership:
            if any(old.set_id == m.set_id for old in self._as_shown.memberships[row]):
                return self._with_own_id(row, m)
            set_id, *others = meanings.get((m.set_id, shown.scope(row)), [m.set_id])
            if others:
                raise InputError(
                    f"{locate(row)}: two outputs have a set {m.set_id} for ‘{words[row].concept}’; "
                    "undo this edit, detect again, and then type the id that the set has got"
                )
            return m._replace(set_id=set_id)

        return shown.revised(revise)

    def notes(self) -> list[str]:
        if not self._parted:
            return []
        return [
            "Sets that had one id in rows from different outputs, and were kept apart: "
            + some(self._parted)
        ]
