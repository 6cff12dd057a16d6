"""A wordlist's cognate sets, in the terms of the default predictor."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.align.sets import aligned
from lingpy_em.data.analysis import Analysis, Member, by_language, concepts_of, typical_gloss
from lingpy_em.data.gapped import SEGMENT, pattern_of
from lingpy_em.data.groups import Groups
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import has_concepts
from lingpy_em.numeric.arrays import Doubles, Floats
from lingpy_em.phonetics.form import AlignedForm, Form, spoken
from lingpy_em.reflex.default.model import DefaultPredictor, DefaultReflexModel
from lingpy_em.reflex.forms import Spellings, in_canonical_order, plain
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers

#: Set by hand. Two languages that share no more of their sets show too few correspondences.
KINSHIP = 0.05
#: Dictionaries have far more words, and fewer of them have cognates.
KINSHIP_OF_DICTIONARIES = 0.01


def chosen_languages(lexicon: Lexicon, names: str | Iterable[str]) -> list[str]:
    """These, or else all that have words."""
    usable = sorted({word.language for word in lexicon.words if word.usable})
    chosen = lexicon.languages.several(names, lexicon.table.name)
    for name in chosen:
        if name not in usable:
            raise InputError(
                f"{lexicon.table.name}: {name} is excluded, or has no word to learn from"
            )
    return chosen or usable


def reflex(member: Member) -> Form:
    """The form as the models see it, with its columns if the linguist gave them."""
    form, row = plain(member.form), member.membership.given_alignment
    segments = member.word.stretch(member.membership.span)
    if not row or not (pattern := pattern_of(row, segments)):
        return form
    columns = (i for i, sign in enumerate(pattern) if sign == SEGMENT)
    kept = (i for i, segment in zip(columns, segments, strict=True) if spoken([segment]))
    return AlignedForm.of(dict(zip(kept, form, strict=True)), len(row))


class ReflexSets:
    def __init__(self, lexicon: Lexicon, analysis: Analysis, groups: Groups) -> None:
        self.analysis, self.groups, self.languages = analysis, groups, chosen_languages(lexicon, [])
        self.has_concepts = has_concepts(lexicon.words)
        # A set that spans groups is a loan or chance, and is no evidence of their sounds.
        sets = defaultdict(list)
        for set_id, members in analysis.reflexes().items():
            for member in members:
                sets[str(set_id), groups.of[member.word.language]].append(member)
        #: These two, and `reflexes`, have an entry for each set.
        self.ids, self.sets = [set_id for set_id, _ in sets], list(sets.values())
        self._numbers = {name: number for number, name in enumerate(self.languages)}
        self._first = [
            {self._numbers[name]: member for name, member in by_language(members).items()}
            for members in self.sets
        ]
        self.reflexes = [{k: reflex(member) for k, member in one.items()} for one in self._first]
        if not any(len(reflexes) > 1 for reflexes in self.reflexes):
            raise InputError(
                f"{lexicon.table.name}: no set has words of two related languages to learn from"
            )
        self._spellings = Spellings.of(m.form for members in self.sets for m in members)

    @cached_property
    def present(self) -> Floats:
        """By set and language, 1 or 0."""
        present = np.zeros((len(self.reflexes), len(self.languages)), np.float32)
        for row, reflexes in zip(present, self.reflexes, strict=True):
            row[list(reflexes)] = 1
        return present

    @cached_property
    def overlaps(self) -> Doubles:
        """For two languages, the share of the smaller one's sets that both have."""
        shared = (self.present.T @ self.present).astype(float)  # whole numbers, so exact
        return shared / np.minimum.outer(shared.diagonal(), shared.diagonal()).clip(1)

    @cached_property
    def relatives(self) -> list[set[int]]:
        """For each language, those that it shares enough sets with to be predicted from."""
        kinship = KINSHIP if self.has_concepts else KINSHIP_OF_DICTIONARIES
        return [set(np.flatnonzero(row).tolist()) for row in self.overlaps > kinship]

    def concepts(self, number: int) -> list[str]:
        members = self.sets[number]
        return concepts_of(members) if self.has_concepts else [typical_gloss(members)]

    @cached_property
    def correspondences(self) -> CorrespondenceTable:
        return CorrespondenceTable(aligned(self.groups.parted(self.analysis)))

    def numbers(self, languages: Iterable[str]) -> list[int]:
        return [self._numbers[name] for name in languages]

    def counts(self, workers: Workers) -> DefaultPredictor:
        sets = in_canonical_order(self.reflexes)
        return DefaultReflexModel().fit(sets, len(self.languages), workers)

    def spelt(self, form: Form) -> Form:
        return self._spellings.spell(form)

    def members(self, number: int, sources: Iterable[int]) -> list[Member]:
        """The word that stands for each of these languages in the set of this number."""
        return [self._first[number][source] for source in sources]
