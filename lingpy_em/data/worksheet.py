"""An analysis that is being edited. Every change is recorded, so that it can be taken back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from lingpy_em.data.analysis import Alternative, Analysis, Membership, Place, SetId
from lingpy_em.data.decision import Decision
from lingpy_em.data.word import Span, Word

#: A pattern's reflexes: each is a language and its sound.
Reflexes = frozenset[tuple[str, str]]


class Worksheet:
    """Its tables are changed only through `put`. A value of None stands for no entry."""

    def __init__(self, analysis: Analysis) -> None:
        #: By row: a new form as it was typed; a note; and whether the word was called a loan.
        self.forms: dict[int, str] = {}
        self.notes: dict[int, str] = {}
        self.loan_marks: dict[int, bool] = {}
        #: As they were typed: a proto-form, by a word of its set; a proto-sound, by its pattern.
        self.protoforms: dict[Place, str] = {}
        self.protosounds: dict[Reflexes, str] = {}
        #: The decisions on laws, clades and the root, by their kind and their languages.
        self.on_tree: dict[tuple[str, frozenset[str]], Decision] = {}
        #: Whether two words were called cognate; and the words that are judged only in this way.
        self.answers: dict[tuple[Place, Place], bool] = {}
        self.only_asked: dict[Place, bool] = {}
        self.start_from(analysis)

    def frozen(self) -> "Worksheet":
        """Give a copy to read from, which later changes do not reach."""
        twin = copy(self)
        vars(twin).update((name, copy(value)) for name, value in vars(self).items())
        return twin

    def start_from(self, analysis: Analysis) -> None:
        """Take these sets as they are. What was done before can no longer be taken back."""
        self._start, self.partial = analysis, analysis.partial
        self.words: list[Word] = list(analysis.words)
        self.memberships = list(analysis.memberships)
        self.loans = dict(analysis.loans)
        self.mergers: dict[SetId, Alternative] = dict(analysis.mergers)
        self._last_id = [analysis.last_id]
        self._journal: list[tuple[Any, Any, Any]] = []
        #: For each set, the rows that are in it or ever were.
        self._rows: dict[SetId, list[int]] = defaultdict(list)
        for row, m in analysis:
            self._rows[m.set_id].append(row)

    def analysis(self) -> Analysis:
        return replace(
            self._start,
            words=list(self.words),
            memberships=list(self.memberships),
            loans=dict(self.loans),
            mergers=dict(self.mergers),
            retired=self._last_id[0],
        )

    def part(self, rows: Sequence[int]) -> Analysis:
        """Give an analysis of only these words, in this order."""
        loans = {n: self.loans[row] for n, row in enumerate(rows) if row in self.loans}
        words, memberships = [self.words[x] for x in rows], [self.memberships[x] for x in rows]
        return Analysis(words, memberships, self.partial, loans)

    def put(self, table: Any, key: Any, value: Any) -> None:
        old = table.get(key) if type(table) is dict else table[key] if key < len(table) else None
        self._journal.append((table, key, old))
        _assign(table, key, value)

    @property
    def moment(self) -> int:
        """This names the present state, for `go_back` and `rows_changed`."""
        return len(self._journal)

    def go_back(self, moment: int) -> None:
        while len(self._journal) > moment:
            _assign(*self._journal.pop())

    def rows_changed(self, moment: int) -> set[int]:
        by_row = self.memberships, self.loans
        changes = self._journal[moment:]
        return {key for table, key, _ in changes if any(table is own for own in by_row)}

    def sets_changed(self, moment: int) -> set[SetId]:
        """List the sets that the changed words are in, and those that they have left."""
        changes = self._journal[moment:]
        earlier = [old or () for table, _, old in changes if table is self.memberships]
        now = [self.memberships[row] for row in self.rows_changed(moment)]
        return {m.set_id for memberships in (*earlier, *now) for m in memberships}

    def new_id(self) -> int:
        self.put(self._last_id, 0, self._last_id[0] + 1)
        return self._last_id[0]

    def spans(self, row: int) -> list[Span]:
        """Give the word's stretches: itself, or its morphemes, whether they have a set or not."""
        whole = [self.words[row].span]
        if not self.partial or [m.span for m in self.memberships[row]] == whole:
            return whole
        if row >= len(self._start.words) or self.words[row] is not self._start.words[row]:
            return [m.span for m in self.memberships[row]]
        return [span for span, _ in self._start.stretches[row]]

    def at(self, place: Place) -> Membership | None:
        return next((m for m in self.memberships[place[0]] if m.span[0] == place[1]), None)

    def place(self, row: int, membership: Membership) -> None:
        """Put this in place of whatever starts where it does."""
        others = (m for m in self.memberships[row] if m.span[0] != membership.span[0])
        self.place_all({row: sorted([*others, membership], key=lambda m: m.span)})

    def place_all(self, by_row: Mapping[int, Iterable[Membership]]) -> None:
        for row, memberships in by_row.items():
            self.put(self.memberships, row, tuple(memberships))
            for m in self.memberships[row]:
                if row not in self._rows[m.set_id]:
                    self._rows[m.set_id].append(row)

    def follow_places(self, moved: Mapping[Place, Place]) -> None:
        """The morphemes of a mended word may start elsewhere. What was said of them goes along."""

        def rekey(table: dict, new_key: Callable[[Any], Any]) -> None:
            changed = {key: value for key, value in table.items() if new_key(key) != key}
            for key in changed:
                self.put(table, key, None)
            for key, value in changed.items():
                self.put(table, new_key(key), value)

        for by_place in self.protoforms, self.only_asked:
            rekey(by_place, lambda x: moved.get(x, x))
        rekey(self.answers, lambda pair: tuple(moved.get(x, x) for x in pair))

    def members(self, set_id: SetId) -> dict[Place, Membership]:
        rows = sorted(x for x in self._rows.get(set_id, ()) if x < len(self.words))
        return {(r, m.span[0]): m for r in rows for m in self.memberships[r] if m.set_id == set_id}


def _assign(table: Any, key: Any, value: Any) -> None:
    """A list grows and shrinks only at its end."""
    if type(table) is list:
        table[key : key + 1] = [] if value is None else [value]
    elif value is None:
        table.pop(key, None)
    else:
        table[key] = value
