"""For each row, what speaks for its place and what against it. The page loads one concept's."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from lingpy_em.report.rows import Rows, hundredths
from lingpy_em.report.subject import Subject

#: The words that are shown of each kind.
WITNESSES = 3
#: From this probability on, a word of another set is worth showing.
LIKELY = 0.2


def evidence_of(subject: Subject, rows: Rows) -> list[dict[int, dict[str, Any]]]:
    """For each concept, by the row's number."""
    found: dict[int, dict[str, Any]] = defaultdict(dict)
    for part in _witnesses(subject, rows), _irregular(subject, rows), _loans(subject, rows):
        for row, name, value in part:
            if value:
                found[row].setdefault(name, []).extend(value)
    concepts: list[dict] = [{} for _ in rows.concepts]
    for row, own in sorted(found.items()):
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
        kinds = {
            "for": np.where(together & (pairs > threshold), -pairs, np.inf),
            "weak": np.where(together & (pairs <= threshold), pairs, np.inf),
            "rivals": np.where(~together & (pairs >= LIKELY), -pairs, np.inf),
        }
        for name, keys in kinds.items():
            # Rounded, since twins differ in their last bits by the order of the file.
            best = np.argsort(keys.round(3), 1, kind="stable")[:, :WITNESSES]
            values = np.abs(np.take_along_axis(keys, best, 1)).tolist()
            for row, others, found in zip(own.tolist(), own[best].tolist(), values, strict=True):
                shown = zip(others, found, strict=True)
                yield row, name, [(other, hundredths(p)) for other, p in shown if p <= 1]


def _irregular(subject: Subject, rows: Rows) -> Iterator[tuple[int, str, list]]:
    """Each is a pattern's number, the word's sound, and its language's usual one."""
    for pattern in (x for family in subject.history.families for x in family.patterns):
        for _, member, reflex in pattern.exceptions:
            if (row := rows.of_member(member)) is not None:
                usual = pattern.reflexes[member.word.language]
                yield row, "irregular", [(pattern.number, reflex, usual)]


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
