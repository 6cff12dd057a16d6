"""For each row, what speaks for its place and what against it. The page loads one concept's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.sets import align_forms
from lingpy_em.data.analysis import DOUBTFUL_GUESS
from lingpy_em.data.groups import Groups
from lingpy_em.detect.cognate_candidates import CognateCandidate, CognateCandidates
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
#: Across meanings, nearly each word has a gloss of its own, so one part serves this many.
GLOSSES_IN_PART = 16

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
    #: The evidence is about so many of the first rows. Across meanings, their witnesses follow.
    size: int


class ConceptEvidence:
    """It works out one concept at a time. `script/types.d.ts` describes the fields."""

    def __init__(
        self,
        rows: Rows,
        weighed: Iteration,
        groups: Groups,
        findings: Findings,
        candidates: CognateCandidates | None,
    ) -> None:
        """:param weighed: The detection that has weighed the pairs of words.

        :param candidates: Across meanings. The evidence is then for GLOSSES_IN_PART at a time.
        """
        self._candidates = candidates
        self._rows, self._weighed, self._groups, self._findings = rows, weighed, groups, findings

    def of(self, concept: int) -> dict[str, Any]:
        """The evidence by the row's number, and the pairs of words for each likely merger."""
        concepts = range(concept, concept + (GLOSSES_IN_PART if self._candidates else 1))
        pairs = self._linked(concepts) if self._candidates else self._pairs(concept)
        by_row = defaultdict[int, dict[str, Any]](dict)
        findings = chain.from_iterable(self._findings.get(n, ()) for n in concepts)
        for row, name, value in chain(self._witnesses(pairs), self._others(pairs), findings):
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
        weighed, rows = self._weighed, self._rows
        corpus, name = weighed.units.corpus, rows.concepts[concept]
        if name not in corpus.concepts:
            nothing = np.zeros(0, int)
            return _Pairs(nothing, nothing, np.zeros((0, 0), np.float32), np.zeros((0, 0), bool), 0)
        number = corpus.concepts.index(name)
        units = (weighed.units.units[i] for i in corpus.members(number).tolist())
        own = np.array([
            rows.at.get((row, span[0]), -1) if weighed.units.has_seen(row, rows.analysis) else -1
            for row, span, _ in units
        ])  # fmt: skip
        pairs = np.full((len(own), len(own)), np.nan, np.float32)
        above = np.triu_indices(len(own), 1)
        pairs[above] = pairs.T[above] = weighed.fit.probabilities[-1][corpus.pair_slots(number)]
        order = np.argsort(own)[(own < 0).sum() :]
        return self._with_sets(own[order], pairs[np.ix_(order, order)], len(order))

    @cached_property
    def _rows_of(self) -> dict[int | str, list[int]]:
        """By the number of a concept, and by the id of a set as text."""
        rows, found = self._rows, defaultdict[int | str, list[int]](list)
        for n, (i, m) in enumerate(rows.placed):
            word = rows.analysis.words[i]
            if self._weighed.units.has_seen(i, rows.analysis):
                found[rows.concept[word.concept]].append(n)
                for set_id in m.set_ids:
                    found[str(set_id)].append(n)
        return found

    def _linked(self, concepts: range) -> _Pairs:
        """The rows of these glosses, then the rest of their sets, and all that they may join."""
        assert self._candidates
        rows, placed, rows_of = self._rows, self._rows.placed, self._rows_of
        first = [n for concept in concepts for n in rows_of[concept]]
        mates = {n for row in first for x in placed[row][1].set_ids for n in rows_of[str(x)]}
        links = {
            (row, other): probability
            for row in mates
            for i, probability in self._candidates.probabilities(
                rows.analysis, placed[row][0]
            ).items()
            for m in rows.analysis.memberships[i]
            if (other := rows.at.get((i, m.span[0]))) is not None
        }
        own = [*first, *sorted(mates.union(other for _, other in links).difference(first))]
        place, pairs = {row: n for n, row in enumerate(own)}, np.zeros((len(own),) * 2, np.float32)
        for (row, other), probability in links.items():
            pairs[place[row], place[other]] = pairs[place[other], place[row]] = probability
        np.fill_diagonal(pairs, np.nan)
        return self._with_sets(np.array(own, int), pairs, len(first))

    def _others(self, pairs: _Pairs) -> Iterator[Finding]:
        """Across meanings, these take the place of the rivals."""
        if not (found := self._candidates):
            return
        rows, analysis = self._rows, self._rows.analysis
        links = [
            x for n in pairs.rows[: pairs.size] for x in found.best(analysis, rows.placed[n][0])
        ]
        for link, one in zip(links, found.explained(analysis.words, links, None), strict=True):
            row, other = map(rows.of_word, link[:2])
            if row is not None and other is not None:
                yield row, "candidates", [candidate_data(other, one, rows)]

    def _with_sets(self, own: Indices, pairs: Floats, size: int) -> _Pairs:
        rows, placed = self._rows, self._rows.placed
        set_of = np.array([rows.set[str(placed[row][1].set_id)] for row in own.tolist()], int)
        together = set_of[:, None] == set_of
        for n in (n for n, row in enumerate(own.tolist()) if placed[row][1].also):
            sets = set(placed[own[n]][1].set_ids)
            together[n] = together[:, n] = [not sets.isdisjoint(placed[x][1].set_ids) for x in own]
        return _Pairs(own, set_of, pairs, together, size)

    def _witnesses(self, of_concept: _Pairs) -> Iterator[Finding]:
        """Each is another row, with the probability that the two are cognate."""
        (own, _, pairs, together, size), threshold = of_concept, self._weighed.model.threshold
        pairs, together = pairs[:size], together[:size]
        mates = together & ~np.isnan(pairs)
        means = np.where(mates, pairs, 0).sum(1, dtype=float) / mates.sum(1).clip(1)
        for n in np.flatnonzero(mates.any(1)).tolist():
            yield int(own[n]), "own", [hundredths(float(means[n]))]
        kinds = {
            "for": np.where(together & (pairs > threshold), -pairs, np.inf),
            "weak": np.where(together & (pairs <= threshold), pairs, np.inf),
            "rivals": np.where(~together & (pairs >= LIKELY), -pairs, np.inf),
        }
        if self._candidates:
            del kinds["rivals"]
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
        for n, row in enumerate(pairs.rows[: pairs.size].tolist()):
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
        for number in np.unique(sets[: pairs.size]).tolist():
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


def candidate_data(row: int, one: CognateCandidate, rows: Rows) -> list:
    return [row, hundredths(one.probability), list(map(rows.cells, one.alignment)), one.meaning]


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
