"""The reconstructed languages of a list. They are the others' ancestors, never their sisters."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from lingpy_em.align.scores import TONE, kind_of, sound_of
from lingpy_em.align.sites import as_cell, bracketed
from lingpy_em.data.analysis import Analysis, Origin, SetId
from lingpy_em.data.word import ExcludedWord, Word
from lingpy_em.phonetics.form import AlignedForm, Form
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


def in_each_set(analysis: Analysis) -> Analysis:
    """With a copy of a word for each further set that it is in, so that it is aligned there too."""
    copies = [(row, m, x) for row, m in analysis for x in m.also if analysis.is_reflex(row, m)]
    found = analysis.revised(lambda _, m: m._replace(also=()) if m.also else m)
    more = [
        (m._replace(set_id=x, also=(), alignment=None, alignment_origin=Origin.GUESS),)
        for _, m, x in copies
    ]
    words = [*analysis.words, *(analysis.words[row] for row, _, _ in copies)]
    return replace(found, words=words, memberships=[*found.memberships, *more])


class GivenForm(NamedTuple):
    """One of the linguist's reconstructions."""

    segments: Form
    #: As they typed it, with one asterisk before it.
    text: str = ""
    #: If they have aligned it.
    row: Form | None = None


def given_forms(
    analysis: Analysis, language: str, words: Sequence[Word], typed: Sequence[str]
) -> dict[SetId, list[GivenForm]]:
    """For each set, the shortest first.

    :param typed: The text of each of these words.
    """
    found, texts = defaultdict(list), dict(zip(words, typed, strict=True))
    for set_id, members in analysis.exported().reflexes().items():
        for member in (member for member in members if member.word.language == language):
            text = texts[member.word] if member.whole else "".join(member.form)
            text = text if "*" in text[:2] else f"*{text}"
            found[set_id].append(GivenForm(member.form, text, member.membership.given_alignment))
    return dict(found)


def sounding(form: Form) -> Form:
    """As the models see it."""
    return tuple(x for x in map(as_cell, form) if x != GAP)


def _is_index(segment: str, has_tones: bool) -> bool:
    """Unless there are tones, the 1 of *t₁ is an index, and belongs to the sound before it."""
    return not has_tones and kind_of(sound_of(segment)) == TONE


def with_indices(form: Form, has_tones: bool) -> Form:
    segments: list[str] = []
    for segment in form:
        if segments and _is_index(segment, has_tones):
            segments[-1] += segment
        else:
            segments.append(segment)
    return tuple(segments)


def to_learn_from(given: GivenForm, has_tones: bool) -> Form:
    """With the linguist's columns, if any. An index joins its sound."""
    row, hidden = given.row or given.segments, bracketed([given.row or ()])
    cells: dict[int, str] = {}
    for j, cell in enumerate(map(as_cell, row)):
        if cells and cell != GAP and _is_index(cell, has_tones):
            cells[max(cells)] += cell
        elif cell != GAP and j not in hidden:
            cells[j] = cell
    return AlignedForm.of(cells, len(row)) if given.row else tuple(cells.values())
