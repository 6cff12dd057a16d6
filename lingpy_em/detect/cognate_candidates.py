"""The words outside a word's set that may be its cognates, with reasons that can be checked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS, Correspondence, CorrespondenceTable, counted_rows
from lingpy_em.align.sets import SetAligner
from lingpy_em.data.analysis import Analysis, Origin
from lingpy_em.data.word import Word
from lingpy_em.detect.fitted import Fitted
from lingpy_em.phonetics.form import Form
from lingpy_em.support.errors import InputError

#: A word has so many candidates at most, and none that is less probable.
MOST_CANDIDATES, FAINTEST_CANDIDATE = 5, 0.02

#: The rows of two words, and the probability that they are cognate.
Link = tuple[int, int, float]


class CognateCandidate(NamedTuple):
    """A word that may be cognate with another, and the reasons.

    Attributes
    ----------
    word : Word
        The word that was asked about.
    candidate : Word
        The word that may be its cognate.
    probability : float
        That the two are cognate. It is 0 if the detector did not compare them.
    alignment : tuple of two tuples of str
        The segments of both words, with gaps (`-`).
    correspondences : list of Correspondence
        One for each column, with how often the two languages show it in their cognate sets. A
        count of 0 speaks against. The list is empty for two words of one language.
    meaning : str
        What links the two glosses.
    """

    word: Word
    candidate: Word
    probability: float
    alignment: tuple[Form, Form]
    correspondences: list[Correspondence]
    meaning: str


class CognateCandidates:
    """It lasts as long as the fit, so each method takes the sets as they now stand."""

    def __init__(self, fitted: Fitted, aligner: SetAligner) -> None:
        if fitted.units.partial:
            raise InputError("candidates are whole words, but these are sets of morphemes")
        self._fitted, self.aligner = fitted, aligner

    def probabilities(self, analysis: Analysis, row: int) -> dict[int, float]:
        """By the rows of the words that it was compared with, the likeliest first."""
        units, corpus = self._fitted.units, self._fitted.units.corpus
        number = units.number_of.get(row)
        if number is None or not units.has_seen(row, analysis):
            return {}
        if self._fitted.links:
            found = self._fitted.links.of(row)
        else:
            others = np.setdiff1d(corpus.members(corpus.concept_of[number]), number)
            slots = corpus.slots(np.minimum(others, number), np.maximum(others, number))
            values = np.nan_to_num(self._fitted.fit.probabilities[-1][slots])
            order = np.argsort(-values, kind="stable")
            found = dict(
                zip(units.rows[others[order]].tolist(), values[order].tolist(), strict=True)
            )

        return {x: p for x, p in found.items() if units.has_seen(x, analysis)}

    def best(self, analysis: Analysis, row: int) -> list[Link]:
        """Give the likeliest word of each of the likeliest other sets.

        Two words that the linguist has checked, and left in different sets, are settled.
        """

        def is_checked(row: int) -> bool:
            senses = self._fitted.units.lexicon.senses.get(row, [row])
            return any(m.origin == Origin.CHECKED for x in senses for m in analysis.memberships[x])

        links, taken = list[Link](), {x for m in analysis.memberships[row] for x in m.set_ids}
        for other, probability in self.probabilities(analysis, row).items():
            if probability < FAINTEST_CANDIDATE or len(links) == MOST_CANDIDATES:
                break
            sets = [x for m in analysis.memberships[other] for x in m.set_ids]
            if taken.isdisjoint(sets) and not (is_checked(row) and is_checked(other)):
                links.append((row, other, probability))
            taken.update(sets)
        return links

    def explained(
        self, words: Sequence[Word], links: Iterable[Link], table: CorrespondenceTable | None
    ) -> list[CognateCandidate]:
        """:param table: Without it, the correspondences are left out."""

        @cache
        def counted(a: str, b: str) -> dict[tuple[str, str], Correspondence]:
            return {x[:2]: x for x in table.of_language(a, {b}).get(b, [])} if table else {}

        pairs, found = [(words[a], words[b], p) for a, b, p in links], []
        alignments = self.aligner.pairs([(a.segments, b.segments) for a, b, _ in pairs])
        for (a, b, probability), rows in zip(pairs, alignments, strict=True):
            columns = zip(*counted_rows(rows), strict=True) if table else ()
            correspondences = [
                counted(a.language, b.language).get((x, y), Correspondence(x, y, 0, 0.0))
                for x, y in columns
                if x and y and {x, y} != {LOSS} and a.language != b.language
            ]
            meaning = self.meaning(a, b)
            found.append(CognateCandidate(a, b, probability, rows, correspondences, meaning))
        return found

    def meaning(self, a: Word, b: Word) -> str:
        from lingpy_em.detect.across.glosses import shared_meaning  # which imports slow libraries

        languages = self._glossed_in[a.language], self._glossed_in[b.language]
        return shared_meaning(a.concept, b.concept, languages)

    @cached_property
    def _glossed_in(self) -> dict[str, str]:
        from lingpy_em.detect.across.glosses import glossing_language

        glosses = defaultdict(list)
        for word in self._fitted.units.lexicon.words:
            glosses[word.language].append(word.concept)
        return {language: glossing_language(own) for language, own in glosses.items()}
