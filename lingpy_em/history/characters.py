"""Cognate sets as the binary characters from which trees are built."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lingpy_em.align.sites import Sites
from lingpy_em.data.analysis import Analysis, label_of
from lingpy_em.data.content_order import content_order
from lingpy_em.data.word import ExcludedWord, Word
from lingpy_em.numeric.arrays import Doubles, Floats
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.support.errors import InputError

ABSENT, PRESENT, MISSING = 0, 1, -1
#: Opens the name of a loan's set. No id has a space.
LOAN_PREFIX = "loan "


class Concept(NamedTuple):
    name: str
    sets: list[str]
    #: By language and set.
    states: NDArray[np.int8]


class Characters:
    """A set is a character within one concept. A marked loan is a set of its own."""

    def __init__(self, analysis: Analysis, place: str) -> None:
        """:param place: How messages refer to the dataset."""
        members: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        unjudged: set[tuple[str, str]] = set()
        self._words: list[Word] = []
        for row, (word, found) in enumerate(zip(analysis.words, analysis.stretches, strict=True)):
            if (
                word.is_prediction
                or isinstance(word, ExcludedWord)
                or not (word.language and word.concept)
            ):
                continue
            self._words.append(word)
            labels = []
            for span, m in found:
                if not (m or pronounce(word.stretch(span)).sounds or not analysis.partial):
                    continue
                if analysis.is_loan(row, span):
                    labels.append(f"{LOAN_PREFIX}{word.language}")
                else:
                    labels += map(label_of, m.set_ids) if m else [""]
            for label in filter(None, labels):
                members[word.concept][label].add(word.language)
            if word.usable and not all(labels):
                unjudged.add((word.language, word.concept))
        self.languages = sorted(
            {x for sets in members.values() for one in sets.values() for x in one}
        )
        if len(self.languages) < 2:
            raise InputError(f"{place}: fewer than two languages have cognate sets")
        self.concepts = []
        for name, sets in sorted(members.items()):
            labels = sorted(sets, key=lambda label: (len(label), label))
            states = np.array(
                [[x in sets[label] for label in labels] for x in self.languages], np.int8
            )
            # An unjudged synonym might be in any of the sets.
            unsure = np.array([(language, name) in unjudged for language in self.languages])
            unsure |= ~states.any(1)
            states[unsure[:, None] & (states == ABSENT)] = MISSING
            self.concepts.append(Concept(name, labels, states))

    def only(self, languages: Collection[str]) -> Self:
        """These are the characters of some languages, in an order that no name has a bearing on.

        That order decides ties in a tree, and which concepts a sample draws.
        """
        kept = set(languages)
        words = [word for word in self._words if word.language in kept]
        ranks = {name: n for n, name in enumerate(content_order(words).languages)}
        rows = [n for n, name in enumerate(self.languages) if name in kept]
        present = (self.states[rows] == PRESENT).astype(np.float32)
        # Two languages with the same words may yet differ in how many sets they share with others.
        overlaps = dict(zip(rows, np.sort(present @ present.T).tolist(), strict=True))
        rows.sort(key=lambda n: (overlaps[n], ranks[self.languages[n]]))
        concepts = [x._replace(states=x.states[rows]) for x in self.concepts]
        concepts = [x for x in concepts if (x.states == PRESENT).any()]
        concepts.sort(key=lambda x: sorted(x.states.T[(x.states == PRESENT).any(0)].tolist()))
        part = object.__new__(type(self))
        part.languages, part.concepts = [self.languages[n] for n in rows], concepts
        part._words = words
        return part

    @property
    def states(self) -> NDArray[np.int8]:
        """By language, those of all concepts."""
        none = np.empty((len(self.languages), 0), np.int8)
        return np.hstack([none, *(concept.states for concept in self.concepts)])

    @property
    def sets(self) -> list[str]:
        return [label for concept in self.concepts for label in concept.sets]

    @cached_property
    def _overlaps(self) -> tuple[Floats, NDArray[np.bool_]]:
        """By concept and two languages: how far their sets are the same, and if both have any."""
        shape = len(self.concepts), len(self.languages), len(self.languages)
        shared, compared = np.empty(shape, np.float32), np.empty(shape, bool)
        for i, concept in enumerate(self.concepts):
            present = (concept.states == PRESENT).astype(np.float32)
            fewer = np.minimum.outer(present.sum(1), present.sum(1))
            shared[i], compared[i] = present @ present.T / np.maximum(fewer, 1), fewer > 0
        return shared, compared

    def shared(self, weights: NDArray | None = None) -> Doubles:
        """For two languages, the share of their common concepts that are cognate; NaN for none.

        :param weights: How often each concept counts.
        """
        times = np.ones(len(self.concepts)) if weights is None else weights.astype(float)
        shared, compared = (np.einsum("c,cab->ab", times, table) for table in self._overlaps)
        return np.divide(shared, compared, out=np.full(shared.shape, np.nan), where=compared > 0)


class SoundCharacters(Characters):
    """For dictionaries, in which a missing word is no sign of a loss. Only the forms count.

    A set takes the place of a concept, and each sound at each of its sites that of a set. So
    `shared` is the share of the sites at which two languages' cognates have the same sound.
    """

    def __init__(self, analysis: Analysis, place: str) -> None:
        """:param analysis: With alignments."""
        reflexes = analysis.reflexes().values()
        self._words = [member.word for members in reflexes for member in members]
        self.languages, self.concepts = sorted({word.language for word in self._words}), []
        if not (sites := Sites.of(analysis)).sets:
            raise InputError(f"{place}: no two languages share a cognate set")
        rows = np.array([self.languages.index(name) for name in sites.languages])[sites.language]
        keys = sites.site * len(sites.symbols) + sites.symbol
        counts = ~(sites.absent | sites.is_affix[sites.site])
        for one, (start, stop) in zip(
            sites.sets, pairwise(sites.cell_starts[sites.set_starts]), strict=True
        ):
            cells = start + np.flatnonzero(counts[start:stop])
            sounds, columns = np.unique(keys[cells], return_inverse=True)
            states = np.full((len(self.languages), len(sounds)), MISSING, np.int8)
            states[rows[cells], columns] = PRESENT
            self.concepts.append(Concept(str(one.set_id), list(map(str, sounds)), states))
