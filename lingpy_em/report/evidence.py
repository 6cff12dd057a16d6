"""For each row, what speaks for its place and what against it. The page loads one concept's."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.sets import align_forms
from lingpy_em.report.rows import Rows, hundredths
from lingpy_em.report.subject import Subject

#: The words that are shown of each kind.
WITNESSES = 3
#: From this probability on, a word of another set is worth showing.
LIKELY = 0.2
#: A reflex is called usual if so many words have it, and they are this share of all.
FEWEST_WORDS, MOST_WORDS = 3, 2 / 3


def evidence_of(subject: Subject, rows: Rows) -> list[dict[int, dict[str, Any]]]:
    """For each concept, by the row's number."""
    evidence: dict[int, dict[str, Any]] = defaultdict(dict)
    for part in _witnesses(subject, rows), _irregular(subject, rows), _loans(subject, rows):
        for row, name, value in part:
            if value:
                evidence[row].setdefault(name, []).extend(value)
    _align_rivals(evidence, rows)
    concepts: list[dict] = [{} for _ in rows.concepts]
    for row, own in sorted(evidence.items()):
        concepts[rows.concept[subject.analysis.words[rows.placed[row][0]].concept]][row] = own
    return concepts


def _witnesses(subject: Subject, rows: Rows) -> Iterator[tuple[int, str, list]]:
    """Each is another row, with the probability that the two are cognate."""
    units, threshold = subject.weighed.units, subject.weighed.model.threshold
    corpus, probabilities = units.corpus, subject.weighed.fit.probabilities[-1]
    row_of = np.array([rows.at.get((unit.row, unit.span[0]), -1) for unit in units.units])
    set_of = np.array([rows.set[str(m.set_id)] for _, m in rows.placed])
    for concept in range(len(corpus.concepts)):
        own = row_of[corpus.members(concept)]
        pairs, above = (
            np.full((len(own), len(own)), np.nan, np.float32),
            np.triu_indices(len(own), 1),
        )
        pairs[above] = pairs.T[above] = probabilities[corpus.pair_slots(concept)]
        order = np.argsort(own)[(own < 0).sum() :]
        own, pairs = own[order], pairs[np.ix_(order, order)]
        together = set_of[own][:, None] == set_of[own]
        for n in (n for n, row in enumerate(own.tolist()) if rows.placed[row][1].also):
            sets = set(rows.placed[own[n]][1].set_ids)
            together[n] = together[:, n] = [
                not sets.isdisjoint(rows.placed[x][1].set_ids) for x in own
            ]
        mates = together & ~np.isnan(pairs)
        means = np.where(mates, pairs, 0).sum(1, dtype=float) / mates.sum(1).clip(1)
        for n in np.flatnonzero(mates.any(1)).tolist():
            yield int(own[n]), "own", [hundredths(float(means[n]))]
        kinds = {
            "for": np.where(together & (pairs > threshold), -pairs, np.inf),
            "weak": np.where(together & (pairs <= threshold), pairs, np.inf),
            "rivals": np.where(~together & (pairs >= LIKELY), -pairs, np.inf),
        }
        for name, keys in kinds.items():
            # Rounded, since twins differ in their last bits by the order of the file.
            best = np.argsort(keys.round(3), 1, kind="stable")[:, :WITNESSES]
            values = np.abs(np.take_along_axis(keys, best, 1), dtype=float)
            row, rank = np.nonzero(values <= 1)
            # This is `hundredths`, since a hundred times a float32 is exact.
            percents = np.rint(100 * values[row, rank]).astype(int).tolist()
            shown = zip(own[row].tolist(), own[best[row, rank]].tolist(), percents, strict=True)
            yield from ((one, name, [(other, percent)]) for one, other, percent in shown)


def _align_rivals(evidence: dict[int, dict[str, Any]], rows: Rows) -> None:
    """Adds the cells of a word and of its best rival, since they are in no alignment together."""
    pairs = [(row, own["rivals"][0][0]) for row, own in sorted(evidence.items()) if "rivals" in own]
    forms = [rows.analysis.words[i].stretch(m.span) for i, m in rows.placed]
    sets = [CognateForms([forms[a], forms[b]]) for a, b in pairs]
    for (row, _), aligned in zip(pairs, align_forms(sets) if sets else (), strict=True):
        evidence[row]["aligned"] = list(map(rows.cells, aligned))


def _irregular(subject: Subject, rows: Rows) -> Iterator[tuple[int, str, list]]:
    """Each is a pattern's number, the word's sound, its language's usual one, and its support."""
    for family in subject.history.families:
        for pattern, (_, member, reflex) in ((x, y) for x in family.patterns for y in x.exceptions):
            row, language = rows.of_member(member), member.word.language
            agreeing, total = family.of_patterns.support(pattern, language)
            if row is not None and agreeing >= max(FEWEST_WORDS, MOST_WORDS * total):
                usual = pattern.reflexes[language]
                yield row, "irregular", [(pattern.number, reflex, usual, agreeing, total)]


def _loans(subject: Subject, rows: Rows) -> Iterator[tuple[int, str, list]]:
    analysis, passed = subject.analysis, defaultdict[int, list[int]](list)
    for place, number in (analysis.borrowings or {}).items():
        passed[number] += [rows.at[place]] if place in rows.at else []
    family = subject.weighed.lexicon.families
    for own in map(sorted, passed.values()):
        of = {row: family[analysis.words[rows.placed[row][0]].language] for row in own}
        for row in own:
            yield row, "passed", [x for x in own if of[x] != of[row]][:WITNESSES]
    for row, (i, _) in enumerate(rows.placed):
        loan = (analysis.suspected_loans or {}).get(i)
        if loan and loan.source is not None:
            source = analysis.words[loan.source]
            about = hundredths(loan.probability), source.language, source.spelling, loan.reason
            yield row, "loan", list(about)
