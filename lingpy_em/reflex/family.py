"""A wordlist's cognate sets, in the terms of the default predictor."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from lingpy_em.cognacy import CognateSet, Member
from lingpy_em.cognate_table import Form
from lingpy_em.errors import InputError
from lingpy_em.lexicon import Lexicon, languages_named
from lingpy_em.parallel import Workers
from lingpy_em.reflex.default import Counts, DefaultModel
from lingpy_em.reflex.forms import Spellings, in_canonical_order, numbered

#: Two languages that share no more of their sets than this may share them by chance or loan.
KINSHIP = 0.05


def chosen_languages(lexicon: Lexicon, names: str | Iterable[str]) -> list[str]:
    """These, or else all that have words."""
    usable = sorted({word.language for word in lexicon.words if word.usable})
    chosen = languages_named(lexicon.table.name, (w.language for w in lexicon.words), names)
    for name in chosen:
        if name not in usable:
            raise InputError(
                f"{lexicon.table.name}: {name} is excluded, or has no word to learn from"
            )
    return chosen or usable


class Family:
    def __init__(self, lexicon: Lexicon, sets: Sequence[CognateSet]) -> None:
        self.languages, self.sets = chosen_languages(lexicon, []), sets
        self._numbers = {name: number for number, name in enumerate(self.languages)}
        self.reflexes = [numbered(cognates.forms(), self.languages) for cognates in sets]
        if not any(len(reflexes) > 1 for reflexes in self.reflexes):
            raise InputError(
                f"{lexicon.table.name}: no set has words of two languages to learn from"
            )
        self._spellings = Spellings.of(m.form for cognates in sets for m in cognates.members)

    @cached_property
    def relatives(self) -> list[set[int]]:
        """For each language, those that it shares enough sets with to be predicted from."""
        present = np.zeros((len(self.reflexes), len(self.languages)), np.float32)
        for row, reflexes in zip(present, self.reflexes, strict=True):
            row[list(reflexes)] = 1
        shared = present.T @ present  # whole numbers, so exact
        possible = np.minimum.outer(shared.diagonal(), shared.diagonal())
        return [set(np.flatnonzero(row).tolist()) for row in shared > KINSHIP * possible]

    def numbers(self, languages: Iterable[str]) -> list[int]:
        return [self._numbers[name] for name in languages]

    def counts(self, workers: Workers, without: Collection[int] = ()) -> Counts:
        """:param without: The numbers of sets to leave out."""
        sets = (reflexes for i, reflexes in enumerate(self.reflexes) if i not in without)
        return DefaultModel().fit(in_canonical_order(sets), len(self.languages), workers)

    def spelt(self, form: Form) -> Form:
        return self._spellings.spell(form)

    def members(self, cognates: CognateSet, sources: Iterable[int]) -> list[Member]:
        """The word that stands for each of these languages."""
        first = cognates.firsts()
        return [first[self.languages[source]] for source in sources]
