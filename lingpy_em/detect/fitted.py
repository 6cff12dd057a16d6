"""A detector that has been fitted to a list, and so can weigh any sets of its words."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lingpy_em.data.analysis import Alternative, Membership, Place, SetId
from lingpy_em.data.weights import Weight
from lingpy_em.data.word import has_concepts
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.detect.assignment import opinions
from lingpy_em.detect.confidence import placement
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import Detector, Fit
from lingpy_em.detect.relatedness.grouping import Grouping
from lingpy_em.detect.relatedness.strangers import judge_as_loans
from lingpy_em.detect.units import Units
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.support.workers import Workers

if TYPE_CHECKING:
    from lingpy_em.detect.across.links import Links


class Fitted(NamedTuple):
    units: Units
    model: Detector
    fit: Fit
    grouping: Grouping
    #: These are local, since a result outlives the cluster that it came from.
    workers: Workers
    #: Across meanings. `units` and `fit` then go by neighbourhoods, and not by concepts.
    links: "Links | None" = None

    @classmethod
    def to(
        cls,
        units: Units,
        model: Detector,
        weights: Sequence[Weight],
        workers: Workers,
        earlier: "Fitted | None" = None,
    ) -> "Fitted":
        """:param earlier: One with the same weights. It is used again if it saw the same data."""
        if earlier and earlier.model == model:
            links = earlier.links
            if links and links.units.shows_the_same(units):
                links = links.for_units(units)
                units, fit = links.fit()
                return earlier._replace(units=units, fit=fit, links=links)
            if not links and earlier.units.shows_the_same(units):
                return earlier._replace(units=units)
        corpus, here = units.corpus, replace(workers.local(), watch=None)
        of_words = None if units.partial else corpus
        grouping = Grouping(units.earlier, units.lexicon.families, workers, of_words)

        def within_concepts() -> Fit:
            fit = model.fit(corpus, KnownSounds(corpus, weights), workers, units.judged)
            if (step := model.between_groups) is not None:
                steps = fit.probabilities
                judge_as_loans(corpus, steps[-1], steps[step], grouping.strangers)
            return fit

        if not model.across_meanings:
            return cls(units, model, within_concepts(), grouping, here)
        from lingpy_em.detect.across.links import Links  # which imports slow libraries

        assert isinstance(model, DefaultDetector)
        own = within_concepts().probabilities[-1] if has_concepts(corpus.words) else None
        links = Links(units, model, weights, workers, own)
        units, fit = links.fit()
        return cls(units, model, fit, grouping, here, links)

    def weigh(self, sheet: Worksheet, concepts: Collection[str]) -> None:
        """Give these concepts' words their confidences, and their sets their likeliest mergers."""
        corpus, mergers = self.units.corpus, defaultdict[SetId, list[Alternative]](list)
        for members, own in self._seen_together(sheet, corpus.numbers_of(concepts)):
            units = [self.units.units[i] for i in members.tolist()]
            placed: list[Membership | None] = [sheet.at((x.row, x.span[0])) for x in units]
            # A word without a set counts as a set of its own, which nobody can be told to join.
            keys: list[SetId | Place] = [m.set_id if m else (0, n) for n, m in enumerate(placed)]
            numbers = {key: n for n, key in enumerate(dict.fromkeys(keys))}
            ids = [None if isinstance(key, tuple) else key for key in numbers]
            labels = np.array([numbers[key] for key in keys])
            of_words, of_sets = opinions(corpus, members, placement(own, labels), ids)
            for unit, m, (confidence, next_best) in zip(units, placed, of_words, strict=True):
                if m and self.units.has_seen(unit.row, sheet):
                    sheet.place(unit.row, m._replace(confidence=confidence, next_best=next_best))
            for set_id, merger in zip(ids, of_sets, strict=True):
                if set_id is not None:
                    mergers[set_id] += [merger] if merger else []
        for set_id, choices in mergers.items():
            sheet.put(
                sheet.mergers, set_id, max(choices, key=lambda x: x.probability, default=None)
            )

    def _seen_together(
        self, sheet: Worksheet, numbers: list[int]
    ) -> Iterator[tuple[Indices, Floats]]:
        """Give the words of each concept, and their pairs' probabilities.

        Neighbourhoods count as one where a decision has put words of both into one set.
        """
        units, corpus, done = self.units, self.units.corpus, set[int]()
        for first in (number for number in numbers if number not in done):
            group = [first]
            for number in group if self.links else ():  # which grows meanwhile
                rows = units.rows[corpus.members(number)].tolist()
                sets = {m.set_id for row in rows for m in sheet.memberships[row]}
                mates = {units.number_of.get(row) for x in sets for row, _ in sheet.members(x)}
                group += {int(corpus.concept_of[x]) for x in mates if x is not None} - set(group)
            done.update(group)
            members = np.concatenate([corpus.members(number) for number in sorted(group)])
            if self.links and group[1:]:
                yield members, self.links.among(units.rows[members].tolist())
            else:
                yield members, self.fit.probabilities[-1][corpus.pair_slots(first)]
