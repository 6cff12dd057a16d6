"""The units of a detection: the words, or with `partial` their morphemes, that are put in sets."""

from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Analysis, Membership, id_order
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import ExcludedWord, Span, Word, spans_between
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.detect.boundaries import guess_cuts, unmarked_rows
from lingpy_em.detect.corpus import LOAN, UNJUDGED, Corpus
from lingpy_em.numeric.arrays import Indices
from lingpy_em.support.limits import check_counts
from lingpy_em.support.memory import no_cycle_search


class Unit(NamedTuple):
    #: The number of its word.
    row: int
    span: Span
    #: The membership that it keeps, if any.
    kept: Membership | None


class Units:
    """All units of a list, each with the set that it must keep, if it has one."""

    @no_cycle_search()
    def __init__(
        self, lexicon: Lexicon, earlier: Analysis, known: bool = False, hold: bool = False
    ) -> None:
        """:param earlier: Its judgements are kept, and its guesses pass on their ids.

        :param known: Whether the linguist's own sets were asked for, and so are in `earlier`.
        :param hold: Whether our guesses are kept too, so that only words without a set are placed.
        """
        self.lexicon, self.earlier, self.partial = lexicon, earlier, earlier.partial
        self.known, self.hold, words = known, hold, lexicon.words
        self.kept = earlier.revised(
            lambda row, m: (
                m if m.origin.is_linguists or (hold if words[row].usable else m.is_edited) else None
            )
        )
        stretches = replace(self.kept).stretches  # of a copy, or they would stay in memory
        #: By row, where the morphemes are our guess. A word that keeps a set keeps its cuts too.
        self.cuts = self.kept.cuts()
        if self.partial:
            for row, cuts in self._guessed_cuts().items():
                stretches[row] = [(span, None) for span in spans_between(words[row], cuts)]
                self.cuts[row] = cuts
        every = [
            (Unit(row, *stretch), place)
            for row, found in enumerate(stretches)
            for place, stretch in enumerate(found, 1)
        ]
        self.corpus = Corpus(self._morphemes(every) if self.partial else words, lexicon.languages)
        #: In the order of the corpus's words.
        self.units = [every[i][0] for i in self.corpus.rows]
        self.rows = np.array([unit.row for unit in self.units], np.int64)

    @classmethod
    def holding(
        cls, lexicon: Lexicon, analysis: Analysis, known: bool = False, unused: Collection[str] = ()
    ) -> "Units":
        """To place only the words that have no set, unless an earlier run was to leave them out."""
        lexicon = lexicon.as_written()
        if excluded := {*unused, *(lexicon.output.excluded if lexicon.output else ())}:
            words = [ExcludedWord(*w) if w.language in excluded else w for w in lexicon.words]
            lexicon, analysis = replace(lexicon, words=words), replace(analysis, words=words)
        return cls(lexicon, analysis, known, hold=True)

    def in_neighbourhoods(self, neighbourhoods: Indices) -> tuple["Units", Indices]:
        """Give the units in the order of these groups, and the number that each had here."""
        regrouped = copy(self)
        regrouped.corpus = Corpus(self.corpus.words, self.lexicon.languages, neighbourhoods)
        numbers = np.array(regrouped.corpus.rows)
        regrouped.units, regrouped.rows = [self.units[i] for i in numbers], self.rows[numbers]
        for name in "number_of", "settled", "is_judged", "judged":
            vars(regrouped).pop(name, None)
        return regrouped, numbers

    def placed_in(self, analysis: Analysis) -> Iterator[tuple[Word, Membership]]:
        """Go through the words or morphemes that have a set in this analysis."""
        for word, (row, span, _) in zip(self.corpus.words, self.units, strict=True):
            for m in analysis.memberships[row]:
                if m.span[0] == span[0]:
                    yield word, m

    def has_seen(self, row: int, sets: Analysis | Worksheet) -> bool:
        """The model has not seen a word that was added, mended or made whole after the fit."""
        word, words = sets.words[row], self.lexicon.words
        if row in self.cuts and any(m.span == word.span for m in sets.memberships[row]):
            return False
        return row < len(words) and word.segments == words[row].segments

    def shows_the_same(self, other: "Units") -> bool:
        """Tell whether a model would see the same words, families and judgements in both."""

        def seen(units: Units) -> tuple:
            judged = None if units.judged is None else units.judged.tolist()
            return [x.sort_key for x in units.corpus.words], units.lexicon.families, judged

        return seen(self) == seen(other)

    def _guessed_cuts(self) -> dict[int, tuple[int, ...]]:
        """The guess does not depend on any sets, so a correction changes no other word's cuts."""
        words, kept = self.lexicon.words, self.kept.memberships
        if all(kept[row] for row, word in enumerate(words) if word.usable):
            return {}
        return {
            r: cuts for r, cuts in guess_cuts(words, unmarked_rows(words)).items() if not kept[r]
        }

    def _morphemes(self, every: list[tuple[Unit, int]]) -> list[Word]:
        words = ((self.lexicon.words[unit.row], unit.span, place) for unit, place in every)
        found = [w._replace(id=f"{w.id}:{n}", segments=w.stretch(span)) for w, span, n in words]
        check_counts(
            self.lexicon.table.name,
            ((w.language, w.concept) for w in found if w.usable),
            "morphemes",
        )
        return found

    @cached_property
    def number_of(self) -> dict[int, int]:
        """For the row of each whole word, the number of its unit."""
        return {row: number for number, row in enumerate(self.rows.tolist())}

    @cached_property
    def settled(self) -> Indices:
        """For each unit, a number for the set that it keeps, or UNJUDGED."""
        ids = sorted({unit.kept.set_id for unit in self.units if unit.kept}, key=id_order)
        numbers = {set_id: n for n, set_id in enumerate(ids, UNJUDGED + 1)}
        return np.array([numbers[u.kept.set_id] if u.kept else UNJUDGED for u in self.units])

    @cached_property
    def is_judged(self) -> np.ndarray:
        return np.array([bool(u.kept and u.kept.origin.is_linguists) for u in self.units])

    @cached_property
    def judged(self) -> Indices | None:
        """For a model to learn from: `settled` without our guesses, and with loans as LOAN.

        A doubtful judgement, or a word of two sets, teaches as little as a loan.
        """
        if not (self.known or self.is_judged.any()):
            return None
        loans = [
            self.earlier.is_loan(row, span) or bool(kept and (kept.doubtful or kept.also))
            for row, span, kept in self.units
        ]
        return np.where(loans, LOAN, np.where(self.is_judged, self.settled, UNJUDGED))
