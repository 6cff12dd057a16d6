"""The reconstructed languages of a list. They are the others' ancestors, never their sisters."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from lingpy_em.align.sites import as_cell
from lingpy_em.data.analysis import Analysis, SetId
from lingpy_em.data.word import ExcludedWord, Word
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP

_NAME = re.compile(r"(?i:proto|прото|пра[а-я]+ский)|Ur(?=[A-Za-z]+isch)")


def protolanguages(words: Sequence[Word], forms: Sequence[str]) -> list[str]:
    """Those that are named so, or most of whose forms have an asterisk.

    :param forms: As they were typed.
    """
    sizes, starred = Counter[str](), Counter[str]()
    for word, form in zip(words, forms, strict=True):
        if word.usable:
            sizes[word.language] += 1
            starred[word.language] += "*" in form[:2] or word.segments[0].startswith("*")
    return sorted(x for x in sizes if _NAME.match(x) or 2 * starred[x] > sizes[x])


def without_languages(analysis: Analysis, languages: Collection[str]) -> Analysis:
    words = [ExcludedWord(*w) if w.language in languages else w for w in analysis.words]
    kept = zip(words, analysis.memberships, strict=True)
    memberships = [() if word.language in languages else found for word, found in kept]
    return replace(analysis, words=words, memberships=memberships)


def given_forms(analysis: Analysis, language: str) -> dict[SetId, list[Form]]:
    """The linguist's reconstructions of each set, the shortest first."""
    found = defaultdict(list)
    for set_id, members in analysis.exported().reflexes().items():
        for member in members:
            if member.word.language == language:
                found[set_id].append(member.form)
    return dict(found)


def sounding(form: Form) -> Form:
    """As the models see it. They know nothing of stress, so they guess none."""
    return tuple(x.lstrip("ˈˌ") or x for x in map(as_cell, form) if x != GAP)
