"""For each row, what speaks for its place and what against it. The page loads one concept's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.sets import align_forms
from lingpy_em.data.analysis import DOUBTFUL_GUESS
from lingpy_em.data.groups import Groups
from lingpy_em.detect.iteration import Iteration
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.report.rows import Rows, hundredths
from lingpy_em.report.subject import History, Subject

#: The words that are shown of each kind.
WITNESSES = 3
#: From this probability on, a word of another set is worth showing, and so is a merger.
LIKELY = 0.2
#: A reflex is called usual if so many words have it, and they are this share of all.
FEWEST_WORDS, MOST_WORDS = 3, 2 / 3

#: A row, the name of a field of its evidence, and some items for that.
Finding = tuple[int, str, list]
Findings = dict[int, list[Finding]]


class _Pairs(NamedTuple):
    """The rows of one concept, each with each."""

    rows: Indices
    sets: Indices
    #: That the two are cognate. It is NaN where they were not compared.
    probabilities: Floats
    #: Whether they share a set.
    together: np.ndarray


class ConceptEvidence:
    """It works out one concept at a time. `script/types.d.ts` describes the fields."""

    def __init__(self, rows: Rows, weighed: Iteration, groups: Groups, findings: Findings) -> None:
        """:param weighed: The detection that has weighed the pairs of words."""
        self._rows, self._weighed, self._groups, self._findings = rows, weighed, groups, findings

    def of(self, concept: int) -> dict[str, Any]:
        """The evidence by the row's number, and the pairs of words for each likely merger."""
        pairs, by_row = self._pairs(concept), defaultdict[int, dict[str, Any]](dict)
        for row, name, value in chain(self._witnesses(pairs), self._findings.get(concept, ())):
            if value:
                by_row[row].setdefault(name, []).extend(value)
        for row, doubt in self._doubts(pairs):
            by_row[row]["doubt"] = doubt
        mergers = dict(self._mergers(pairs))
        rivals = [(row, own["rivals"][0][0]) for row, own in by_row.items() if "rivals" in own]
        cells = self._aligned({*rivals, *((a, b) for own in mergers.values() for a, b, _ in own)})
        for row, rival in rivals:
            by_row[row]["aligned"] = cells[row, rival]
        return {
            "rows": dict(sorted(by_row.items())),
            "mergers": {key: [(*x, cells[x[:2]]) for x in own] for key, own in mergers.items()},
        }

    def _pairs(self, concept: int) -> _Pairs:
        weighed, rows, placed = self._weighed, self._rows, self._rows.placed
        corpus, name = weighed.units.corpus, rows.concepts[concept]
        if name not in corpus.concepts:
            nothing = np.zeros(0, int)
            return _Pairs(nothing, nothing, np.zeros((0, 0), np.float32), np.zeros((0, 0), bool))
        number, words, seen = (
            corpus.concepts.index(name),
            rows.analysis.words,
            weighed.lexicon.words,
        )
        units = (weighed.units.units[i] for i in corpus.members(number).tolist())
        # The model has not seen a form that was mended after the fit.
        own = np.array([
            rows.at.get((row, span[0]), -1) if words[row].segments == seen[row].segments else -1
            for row, span, _ in units
        ])  # fmt: skip
        pairs = np.full((len(own), len(own)), np.nan, np.float32)
        above = np.triu_indices(len(own), 1)
        pairs[above] = pairs.T[above] = weighed.fit.probabilities[-1][corpus.pair_slots(number)]
        order = np.argsort(own)[(own < 0).sum() :]
        own, pairs = own[order], pairs[np.ix_(order, order)]
        set_of = np.array([rows.set[str(placed[row][1].set_id)] for row in own.tolist()], int)
        together = set_of[:, None] == set_of
        for n in (n for n, row in enumerate(own.tolist()) if placed[row][1].also):
            sets = set(placed[own[n]][1].set_ids)
            together[n] = together[:, n] = [not sets.isdisjoint(placed[x][1].set_ids) for x in own]
        return _Pairs(own, set_of, pairs, together)

    def _witnesses(self, of_concept: _Pairs) -> Iterator[Finding]:
        """Each is another row, with the probability that the two are cognate."""
        (own, _, pairs, together), threshold = of_concept, self._weighed.model.threshold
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

    def _doubts(self, pairs: _Pairs) -> Iterator[tuple[int, dict[str, Any]]]:
        """Many small probabilities can make a word doubtful, though no single witness does."""
        for n, row in enumerate(pairs.rows.tolist()):
            confidence = self._rows.placed[row][1].confidence
            if confidence is None or confidence >= DOUBTFUL_GUESS:
                continue
            percents = np.rint(100 * pairs.probabilities[n].astype(float))
            is_compared = ~np.isnan(percents)
            mates = np.flatnonzero(is_compared & pairs.together[n])
            others = np.flatnonzero(is_compared & ~pairs.together[n])
            doubt: dict[str, Any] = {
                "mates": len(mates),
                "inside": int(percents[mates].sum()),
                "outside": int(percents[others].sum()),
            }
            for name, among, best in ("weakest", mates, np.argmin), ("nearest", others, np.argmax):
                if len(among):
                    other = among[best(percents[among])]
                    doubt[name] = int(pairs.rows[other]), int(percents[other])
            yield row, doubt

    def _mergers(self, pairs: _Pairs) -> Iterator[tuple[str, list[tuple[int, int, int]]]]:
        """By the numbers of two sets that may be one: their likeliest pairs within a group."""
        rows, sets = self._rows, pairs.sets
        words = (rows.analysis.words[rows.placed[row][0]] for row in pairs.rows.tolist())
        groups = np.array([self._groups.of.get(word.language, -1) for word in words])
        likely = set()
        for number in np.unique(sets).tolist():
            merger = rows.alternative(rows.analysis.mergers.get(rows.set_ids[number]))
            if merger and merger[1] >= hundredths(LIKELY):
                likely.add(tuple(sorted((number, merger[0]))))
        for one, other in sorted(likely):
            a, b = np.flatnonzero(sets == one), np.flatnonzero(sets == other)
            percents = np.rint(100 * pairs.probabilities[np.ix_(a, b)].astype(float))
            left, right = groups[a][:, None], groups[b]
            is_shown = ~np.isnan(percents) & ((left == right) | (left < 0) | (right < 0))
            i, j = np.nonzero(is_shown)
            best = np.argsort(-percents[i, j], kind="stable")[:WITNESSES]
            found = pairs.rows[a[i[best]]], pairs.rows[b[j[best]]], percents[i[best], j[best]]
            yield f"{one} {other}", list(zip(*(x.astype(int).tolist() for x in found), strict=True))

    def _aligned(self, pairs: set[tuple[int, int]]) -> dict[tuple[int, int], list[list[int]]]:
        """The cells of two rows of different sets, which are in no alignment together."""
        rows, ordered = self._rows, sorted(pairs)
        sets = [
            CognateForms([rows.analysis.words[i].stretch(m.span) for i, m in both])
            for both in ((rows.placed[a], rows.placed[b]) for a, b in ordered)
        ]
        aligned = zip(ordered, align_forms(sets) if sets else (), strict=True)
        return {pair: list(map(rows.cells, own)) for pair, own in aligned}


def by_concept(rows: Rows, *findings: Iterable[Finding]) -> Findings:
    found: Findings = defaultdict(list)
    for finding in (x for x in chain(*findings) if x[0] < len(rows.placed)):
        word = rows.analysis.words[rows.placed[finding[0]][0]]
        found[rows.concept[word.concept]].append(finding)
    return found


def irregular_sounds(history: History, rows: Rows) -> Iterator[Finding]:
    """Each is a pattern's number, the word's sound, its language's usual one, and its support."""
    for family in history.families:
        for pattern, (_, member, reflex) in ((x, y) for x in family.patterns for y in x.exceptions):
            row, language = rows.of_member(member), member.word.language
            agreeing, total = family.of_patterns.support(pattern, language)
            if row is not None and agreeing >= max(FEWEST_WORDS, MOST_WORDS * total):
                usual = pattern.reflexes[language]
                yield row, "irregular", [(pattern.number, reflex, usual, agreeing, total)]


def signs_of_loans(subject: Subject, rows: Rows) -> Iterator[Finding]:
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
