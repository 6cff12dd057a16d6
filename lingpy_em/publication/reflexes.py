"""The table of reflexes: a row for each proto-sound and condition, a column for each language.

The cells count the aligned words. The conditions are those of the history's sound changes, since
most patterns of one proto-sound differ only by chance, and have no environment.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from lingpy_em.align.sites import symbol_of
from lingpy_em.history.change.cascade import CONDITIONS, PLACES
from lingpy_em.history.change.environments import within
from lingpy_em.history.family import Family
from lingpy_em.history.findings import SoundChange, SoundLaw
from lingpy_em.history.pattern_findings import ELSEWHERE
from lingpy_em.history.reconstruction.choices import EMPTY
from lingpy_em.publication.document import Element, Paragraph, Tabular
from lingpy_em.publication.inventory import FEWEST, ProtoSounds, legible
from lingpy_em.publication.study import Study

#: So many languages fit across a page.
COLUMNS = 10
#: A change gives a condition if it has one of these probabilities, and so many examples.
LIKELY = {0.8: FEWEST, 0.5: 10}
#: A second reflex is shown if this share of the words have it.
SECOND = 0.2


class _Site(NamedTuple):
    reflexes: dict[str, str]
    #: What stands around it in the proto-form, by the places of `cascade.py`.
    surroundings: np.ndarray


def reflexes(study: Study) -> Iterator[Element]:
    if not study.family.model:
        yield Paragraph([f"{study.languages[0]} is the only daughter; see its sound changes."])
        return
    sounds, languages, sites = ProtoSounds(study), study.languages, _sites(study.family)
    changes = {x.number: x for x in study.changes if x.given or _is_likely(x)}
    laws = [x for x in study.family.changes.laws if x.environment and x.change in changes]
    yield Paragraph([
        "Each cell has the commonest reflex in the aligned words. A second reflex follows if at "
        f"least two words and {SECOND:.0%} of the words have it. A reflex in parentheses rests on "
        "one word, ∅ is a loss, and a dash means that there is no word. A condition refers to the "
        "proto-form, and comes from the sound changes that are named after it. A word counts in "
        "the first row whose condition it meets. N counts the occurrences that belong to a "
        "correspondence pattern. It includes guessed proto-forms, even where the sound is our own. "
        f"A guessed sound with fewer than {FEWEST} has no row."
    ])  # fmt: skip
    pages = -(-len(languages) // COLUMNS)
    for page in range(pages):
        own = languages[page * len(languages) // pages : (page + 1) * len(languages) // pages]
        rows, theirs = [], [x for x in laws if x.language in own]
        for sound in sounds.main:
            seen = [x for x in sites[sound] if not x.reflexes.keys().isdisjoint(own)]
            its_laws = [x for x in theirs if x.source == sound]
            parts = _by_condition(study.family, seen, its_laws, changes)
            rows += [
                [sounds.text(sound), where, str(len(part)), *(_cell(part, x) for x in own)]
                for where, part in parts
                if len(part) >= (1 if sound in sounds.given or parts[1:] else FEWEST)
            ]
        which = f" (part {page + 1} of {pages})" * (pages > 1)
        if rows:
            table, stubs = [["Sound", "Condition", "N", *own], *rows], 3
            if not any(row[1] for row in rows):
                table, stubs = [[row[0], *row[2:]] for row in table], 2
            caption = f"Reflexes of the sounds of {study.name}{which}"
            yield Tabular(caption, table[0], table[1:], stubs)


def _is_likely(change: SoundChange) -> bool:
    return any(
        (change.probability or 0) >= p and change.examples[n - 1 :] for p, n in LIKELY.items()
    )


def _sites(family: Family) -> dict[str, list[_Site]]:
    """Give the sites of all patterns, by the sound that their own proto-form has there."""
    assert family.model
    names, sites = family.model.sites.languages, defaultdict(list)
    seen = family.changes.descent.surroundings()[family.model.slots.site != EMPTY]
    columns = {
        (str(one.set_id), one.word_with(j)): _Site(
            {names[n]: symbol_of(row[j]) for n, row in one.rows.items() if not one.absent[n][j]},
            seen[site],
        )
        for number, one in enumerate(family.model.sites.sets)
        for j, site in enumerate(family.model.sites.of_set(number))
    }
    for pattern in family.patterns:
        words = family.of_patterns.words_of(pattern)
        for (form, sound), word in zip(pattern.sets, words, strict=True):
            sites[sound].append(columns[form.set_id, word])
    return sites


def _by_condition(
    family: Family, sites: list[_Site], laws: Sequence[SoundLaw], changes: dict[int, SoundChange]
) -> list[tuple[str, list[_Site]]]:
    """A condition gets a row if a language has another usual reflex there. The largest goes first.

    :param laws: Those that change the sound of these sites.
    """
    by_environment, is_in = defaultdict(list), family.changes.descent.inventory.is_in
    rules = {family.changes.numbers[key]: x for key, x in family.changes.rules.items()}
    for law in sorted(laws, key=lambda x: (-len(x.examples), x.change)):
        by_environment[law.environment].append(law)
    rows = []
    for environment, own in by_environment.items():
        seen = np.array([x.surroundings for x in sites], np.int32).reshape(-1, PLACES)
        is_met = within(seen, rules[own[0].change][0, CONDITIONS:], is_in)
        inside, rest = list(compress(sites, is_met)), list(compress(sites, ~is_met))
        telling = {x.change for x in own if _differ(inside, rest, x.language)}
        if telling:
            numbers = (str(n) + "?" * (not changes[n].given) for n in sorted(telling))
            rows.append((f"{environment} (no.\xa0{', '.join(numbers)})", inside))
            sites = rest
    return [*rows, (ELSEWHERE if rows else "", sites)]


def _ranked(sites: Sequence[_Site], language: str) -> list[tuple[str, int]]:
    counts = Counter(x.reflexes[language] for x in sites if language in x.reflexes)
    return sorted(counts.items(), key=lambda x: (-x[1], x[0]))


def _differ(inside: Sequence[_Site], rest: Sequence[_Site], language: str) -> bool:
    here, there = _ranked(inside, language), _ranked(rest, language)
    return bool(here and there) and here[0][1] >= FEWEST and here[0][0] != there[0][0]


def _cell(sites: Sequence[_Site], language: str) -> str:
    ranked = _ranked(sites, language)
    least = max(2, SECOND * sum(n for _, n in ranked))
    shown = ranked[:1] + [x for x in ranked[1:2] if x[1] >= least]
    return ", ".join(legible(x) if n > 1 else f"({legible(x)})" for x, n in shown) or "–"
