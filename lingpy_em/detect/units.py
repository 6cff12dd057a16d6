"""What is compared: words, or their morphemes; and what the user has said of each."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lingpy_em.arrays import Indices
from lingpy_em.cognacy import Cognacy, morphemes, numbered_within_concepts, whole_word
from lingpy_em.detect.corpus import LOAN, UNJUDGED, Corpus
from lingpy_em.lexicon import Lexicon, Part, Word
from lingpy_em.limits import check_counts

#: A set's id: a number, unless the user's own is text. 0 is none, and a loan's is negative.
SetId = int | str


class Units:
    def __init__(self, lexicon: Lexicon, partial: bool, known: Cognacy | None) -> None:
        """:param known: The user's judgements, which only then are seen by anything."""
        self.lexicon, self.partial, self.guided = lexicon, partial, known is not None
        cut = morphemes(lexicon.words) if partial else [(whole_word(w),) for w in lexicon.words]
        #: For each word. A part has a label where the user gave it one.
        self.parts = list(map(_overlay, cut, known)) if known else cut
        #: For each unit, the number of its word, and its part.
        self.flat = [(row, part) for row, parts in enumerate(self.parts) for part in parts]
        self.corpus = Corpus(self._morphemes() if partial else lexicon.words)
        self.rows = np.array([self.flat[unit][0] for unit in self.corpus.rows], np.int64)
        self.labels = [self.flat[unit][1].label for unit in self.corpus.rows]

    def _morphemes(self) -> list[Word]:
        found = [
            word._replace(id=f"{word.id}:{place}", segments=word.segments[part.start : part.stop])
            for word, parts in zip(self.lexicon.words, self.parts, strict=True)
            for place, part in enumerate(parts, 1)
        ]
        check_counts(self.lexicon.table.name, (w[1:3] for w in found if w.usable), "morphemes")
        return found

    @cached_property
    def judged(self) -> Indices:
        """For each unit of the corpus, a number for the user's set, or UNJUDGED."""
        numbers = {label: n for n, label in enumerate(sorted({"", *self.labels}), UNJUDGED)}
        return np.array([numbers[label] for label in self.labels], np.int64)

    @cached_property
    def teaching(self) -> Indices | None:
        """The same with loans as LOAN, for a model to learn from."""
        if not self.guided:
            return None
        parts = (self.flat[unit] for unit in self.corpus.rows)
        return np.where([self.lexicon.is_loan(*part) for part in parts], LOAN, self.judged)

    @cached_property
    def ids_are_local(self) -> bool:
        """Whether the user's ids start anew for each concept."""
        words = self.lexicon.words
        return numbered_within_concepts([(p.label, words[row]) for row, p in self.flat if p.label])

    def name(self, clusters: Indices) -> list[SetId]:
        """For each unit: the user's id of its cluster, or else a number after all of theirs."""
        names = {c: label for c, label in zip(clusters.tolist(), self.labels, strict=True) if label}
        last = max((int(p.label) for _, p in self.flat if p.label.isdecimal()), default=0)
        fresh = sorted(set(clusters.tolist()) - names.keys())
        ids = {cluster: _set_id(label) for cluster, label in names.items()}
        ids.update(zip(fresh, range(last + 1, last + 1 + len(fresh)), strict=True))
        found = [_set_id(part.label, part.loan) for _, part in self.flat]
        for unit, cluster in zip(self.corpus.rows, clusters.tolist(), strict=True):
            found[unit] = found[unit] or ids[cluster]
        return found

    def by_word(self, values: Sequence) -> list[tuple]:
        each = iter(values)
        return [tuple(next(each) for _ in parts) for parts in self.parts]


def _overlay(ours: tuple[Part, ...], theirs: tuple[Part, ...]) -> tuple[Part, ...]:
    """The user's parts, and those of ours that lie outside them."""
    if not theirs or not ours[0].stop:  # the second is a row without segments
        return theirs or ours
    rest = [p for p in ours if all(p.stop <= t.start or t.stop <= p.start for t in theirs)]
    return tuple(sorted([*rest, *theirs], key=lambda part: (part.start, part.label)))


def _set_id(label: str, loan: bool = False) -> SetId:
    if label.isdecimal():
        return -int(label) if loan else int(label)
    return label or 0
