"""Which holds where the linguist's own column and our columns of an output differ.

The later word holds. An output records what the own column said when it was written. If that cell
has changed since, the change is a correction like any other. If it has not, a correction in our
columns holds, and the own column stays as it is. Without such a record, the own column holds
against all but the edits that were just made.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from lingpy_em.data.analysis import (
    Analysis,
    LocalId,
    Membership,
    Origin,
    Place,
    SetId,
    id_order,
    label_of,
)
from lingpy_em.data.completion import Votes, completed, heirs, renamed, second_names, votes_of
from lingpy_em.data.typed_ids import Locate
from lingpy_em.data.word import ExcludedWord, overlap
from lingpy_em.support.errors import InputError

#: These are the ids in a word's own cell, with their signs. None means that they are not known.
Labels = tuple[str, ...] | None


def labels_of(memberships: Sequence[Membership]) -> tuple[str, ...]:
    return tuple(label for m in memberships for label in (m.label, *map(label_of, m.also)))


class OwnSets:
    """The linguist's own sets of one kind, as they are now and as they were when we wrote."""

    def __init__(self, given: Analysis, then: Sequence[Labels] = (), across: bool = False) -> None:
        """:param across: Whether our sets were made across meanings."""
        self._given, self._concepts, self._across = given, given.concepts(), across
        is_global = across and not any(isinstance(key, LocalId) for key in self._concepts)
        #: For each word, the `Analysis.scope` of its own id.
        self._scopes = ["" if is_global else word.concept for word in given.words]
        #: It has only the words for which there is a record.
        self._then = {
            row: labels
            for row, labels in enumerate(then)
            if labels is not None and not isinstance(given.words[row], ExcludedWord)
        }
        #: The own cells of these words were changed since.
        self.retyped = self._retyped()

    def _retyped(self) -> set[int]:
        """If most ids have changed, the column was renumbered, and that alone moves no word."""
        cells = {row: (x, labels_of(self._given.memberships[row])) for row, x in self._then.items()}
        changed = {row for row, (then, now) in cells.items() if then != now}
        filled = {row: (then, now) for row, (then, now) in cells.items() if then and now}
        if 2 * len(changed & filled.keys()) <= len(filled):
            return changed
        votes: dict[str, Votes] = defaultdict(Counter)
        for row, (then, now) in filled.items():
            votes[self._scopes[row]].update(zip(then, now, strict=False))
        new_labels = {concept: heirs(pairs) for concept, pairs in votes.items()}

        def is_renumbered(row: int, then: tuple[str, ...], now: tuple[str, ...]) -> bool:
            has_same_signs = [x.startswith("-") for x in then] == [x.startswith("-") for x in now]
            new = new_labels[self._scopes[row]]
            return has_same_signs and tuple(map(new.get, then)) == now

        return changed - {row for row, labels in filled.items() if is_renumbered(row, *labels)}

    def new_ids(self, written: Analysis, last_id: int) -> dict[SetId, SetId]:
        """Give other ids to those of our sets that do not fit the linguist's numbering.

        That is needed if they have renumbered their sets, or have used one of our numbers in
        another concept, or if the output is from before the two had one numbering.
        """

        def had_their_id(row: int, m: Membership, _: Membership) -> bool:
            labels = (label.removeprefix("-") for label in self._then.get(row, ()))
            return not self._then or label_of(m.set_id) in labels

        concepts_of_label: dict[str, set[str]] = defaultdict(set)
        for set_id, concepts in self._concepts.items():
            concepts_of_label[label_of(set_id)] |= concepts
        ours, votes = written.concepts(), votes_of(self._given, written, had_their_id)
        # The linguist means our set by a number that they type in its concept.
        meant = {key for key in ours if self._then and ours[key] & concepts_of_label[str(key)]}
        if self._across:
            meant |= ours.keys() & {m.set_id for row, m in self._given if row in self.retyped}
        votes.update((key, key) for key in meant - {key for key, _ in votes})
        pairs = heirs(votes)
        ids: dict[SetId, SetId] = {key: own for key, own in pairs.items() if isinstance(own, int)}
        taken, free = set(ids.values()), count(max(last_id, self._given.last_id) + 1)
        for key in sorted(ours.keys() - ids.keys(), key=id_order):
            clashes = isinstance(key, int) and concepts_of_label[str(key)] and key not in meant
            if clashes or key in taken:
                ids[key] = next(free)
        return ids

    def ids_by_label(self, written: Analysis) -> dict[tuple[str, str], SetId]:
        """Tell which set each concept or scope and own id means, under its name in `written`."""
        untouched = self._given.revised(lambda row, m: None if row in self.retyped else m)
        names = {own: ours for ours, own in second_names(untouched, written).items()}

        def everywhere(set_id: SetId) -> set[str]:
            return {""} if self._across and not isinstance(set_id, LocalId) else set()

        return {
            (concept, label_of(set_id)): names.get(set_id, set_id)
            for set_id, concepts in (self._concepts | written.concepts()).items()
            for concept in concepts | self._concepts.get(set_id, set()) | everywhere(set_id)
        }

    def reconciled(
        self, written: Analysis, typed: Analysis, ours: Analysis, locate: Locate
    ) -> Analysis:
        """Give our sets with the changes of the own column, and only the corrections that hold.

        :param typed: It has our columns as they stand, with the origins that were written or typed.
        :param ours: In it, the origins that follow from edits and marks are added.
        """
        if not self.retyped and ours.places() == written.places() and _are_guesses(ours):
            return ours.revised(lambda _, m: m._replace(loan=False) if m.loan else m)
        before, ids = written.by_place(), self.ids_by_label(written)
        labels = [(row, (self._scopes[row], label_of(m.set_id))) for row, m in self._given]
        old_labels = {label for row, label in labels if row not in self.retyped}
        own_ids = {ids[label] for label in old_labels}
        # To give a whole set another number moves nothing, unless the number is of a set of theirs.
        moved = {
            place
            for place, m in ours.by_place().items()
            if _gist(before.get(place)) != _gist(m)
            and (m.origin != Origin.GUESS or m.set_id in own_ids)
        }
        ours = self._with_retyped(ours, moved, ids, locate)
        now = ours.by_place()
        moved = {place for place in moved if place in now}
        moved |= {p for p, m in now.items() if p[0] in self.retyped and m.origin.is_linguists}
        # A word can only stay in a set that is ours alone if the other words of that set stay too.
        placed = (now[place] for place in moved if now[place].origin != Origin.WITHHELD)
        joined = {m.set_id for m in placed} - own_ids
        joined |= {ids[label] for _, label in labels if label not in old_labels}
        moved |= {place for place, m in now.items() if m.set_id in joined}
        ours = ours.revised(lambda row, m: _as_judged(m) if (row, m.span[0]) in moved else m)
        said = {(row, m.span[0]) for row, m in typed if m.origin != Origin.GUESS}
        said |= {place for place, m in now.items() if m.origin == Origin.CHECKED}
        standing = moved | {place for place in said if place[0] in self._then}
        return self._overruled(ours, standing, moved)

    def in_charge_of(self, ours: Analysis) -> Analysis:
        """Give our sets in the linguist's numbering, and with their sets before any correction."""
        return self._overruled(renamed(ours, self.new_ids(ours, ours.last_id)), (), ())

    def _with_retyped(
        self, ours: Analysis, moved: set[Place], ids: dict[tuple[str, str], SetId], locate: Locate
    ) -> Analysis:
        """A word whose own cell was changed takes that set. An emptied cell asks for a guess."""
        memberships = list(ours.memberships)
        for row in sorted(self.retyped):
            concept, earlier = ours.words[row].concept, {m.span: m for m in memberships[row]}
            typed = []
            for own in self._given.memberships[row]:
                set_id, old = ids[concept, label_of(own.set_id)], earlier.get(own.span)
                is_same = old is not None and old.set_id == set_id
                is_moved = old is not None and (row, own.span[0]) in moved
                if old and is_moved and (not is_same or old.origin == Origin.WITHHELD):
                    raise InputError(
                        f"{locate(row)}: your own set for this word and ours were changed in "
                        "different ways; give both the same set"
                    )
                stays = old if old and is_same else Membership(own.span, set_id, Origin.CHANGED)
                typed.append(
                    stays._replace(
                        origin=Origin.CHANGED, loan=own.loan or (is_moved and stays.loan)
                    )
                )
            typed += [
                m if (row, span[0]) in moved else m._replace(origin=Origin.GUESS, loan=False)
                for span, m in earlier.items()
                if not any(overlap(span, other.span) for other in typed)
            ]
            memberships[row] = tuple(sorted(typed, key=lambda m: m.span))
        return replace(ours, memberships=memberships)

    def _overruled(
        self, ours: Analysis, standing: Collection[Place], moved: Collection[Place]
    ) -> Analysis:
        """An edit also fixes the other words of its concept, or across meanings of its own set.

        These are fixed in their own sets.
        """
        firm = ours.revised(
            lambda row, m: m if (row, m.span[0]) in standing else m._replace(origin=Origin.GUESS)
        )
        names = {own: set_id for set_id, own in second_names(self._given, firm).items()}
        proper = completed(self._given, firm).by_place()

        def view(place: Place) -> SetId:
            is_set = self._across and place in proper
            return proper[place].set_id if is_set else ours.words[place[0]].concept

        edited = {
            view(place)
            for place, m in ours.by_place().items()
            if place in moved or (m.origin == Origin.CHANGED and place not in standing)
        }

        def revise(row: int, m: Membership) -> Membership:
            place = row, m.span[0]
            if place in standing:
                return m
            if m.origin == Origin.WITHHELD and not self._given.memberships[row]:
                return m
            if place not in proper or proper[place].span != m.span or m.origin == Origin.WITHHELD:
                return m._replace(origin=Origin.GUESS, loan=False)
            if proper[place].origin == Origin.KNOWN and view(place) in edited:
                m = _as_judged(m)
            if not m.origin.is_linguists:
                return m._replace(loan=False)  # the sign was only copied from the own column
            return m._replace(set_id=names.get(proper[place].set_id, proper[place].set_id))

        return ours.revised(revise)


def _are_guesses(analysis: Analysis) -> bool:
    return all(m.origin == Origin.GUESS for _, m in analysis)


def _gist(m: Membership | None) -> tuple | None:
    return m and (m.span, m.set_id, m.loan, m.origin == Origin.WITHHELD)


def _as_judged(m: Membership) -> Membership:
    return m._replace(origin=Origin.CHANGED) if m.origin == Origin.GUESS else m
