"""Moving the draft towards the linguist's own reconstructions.

The reflex predictor learns from them as from any language. A network weighs its answer against the
draft, and against what the linguist has done in the same pattern or with the same draft sound.

A *slot* is a site, or one of the two edges of a set. Its *label* is what the proto-form has there:
nothing, a segment, or several where it has more than the daughters.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.phonotactics import Phonotactics
from lingpy_em.align.scores import SYLLABIC, TONE, VOWEL, kind_of, sound_of
from lingpy_em.align.sets import align_forms
from lingpy_em.align.sites import AlignedSet, Sites, symbol_of
from lingpy_em.data.gapped import gapless
from lingpy_em.history.reconstruction.choices import EMPTY, Choices, Inputs, group_sums, log
from lingpy_em.history.reconstruction.evidence import SiteEvidence, descriptions
from lingpy_em.numeric.arrays import Doubles, Indices, ranges
from lingpy_em.phonetics.form import AlignedForm, Form
from lingpy_em.phonetics.sounds import GAP, has_index
from lingpy_em.reflex.default.model import DefaultReflexModel
from lingpy_em.reflex.model import Question, Reflexes
from lingpy_em.support.workers import Workers

#: The number of the empty label, which is also that of a loss among the symbols.
NOTHING = 0
#: The candidates that come from the predictor, and from the draft.
_PREDICTED, _DRAFTED = 6, 4


class ProtoLabels(list[Form]):
    """Numbers them as they come. The first are the daughters' symbols, in their order."""

    def __init__(self, sites: Sites, given: Sequence[Form] = ()) -> None:
        # The linguist's own way to write a sound replaces ours.
        plain = sorted({x for form in given for x in form if not has_index(x)}, reverse=True)
        spellings = {symbol_of(x): x for x in plain}
        super().__init__([(), *((spellings.get(x, x),) for x in sites.symbols[1:])])
        self._numbers = {label: number for number, label in enumerate(self)}

    def number(self, label: Form) -> int:
        if label not in self._numbers:
            self._numbers[label] = len(self)
            self.append(label)
        return self._numbers[label]


class Slots(NamedTuple):
    #: Where those of each set start.
    starts: Indices
    #: For each: its set, and its site or EMPTY.
    set_of: Indices
    site: Indices

    @classmethod
    def of(cls, sites: Sites) -> "Slots":
        starts = sites.set_starts + 2 * np.arange(len(sites.set_starts))
        site = np.full(starts[-1], EMPTY)
        site[np.arange(len(sites)) + 2 * sites.set_of + 1] = np.arange(len(sites))
        return cls(starts, np.repeat(np.arange(len(sites.sets)), np.diff(starts)), site)

    def of_sets(self, numbers: Sequence[int]) -> Indices:
        chosen = np.array(numbers, np.int64)
        return ranges(self.starts[chosen], np.diff(self.starts)[chosen])

    def spread(self, values: np.ndarray, edge: object) -> np.ndarray:
        """From the sites to the slots."""
        found = values[self.site]
        found[self.site == EMPTY] = edge
        return found

    def of_draft(self, draft: Choices) -> Choices:
        places = np.arange(draft.candidates.shape[1])
        candidates = self.spread(draft.candidates, np.where(places, EMPTY, NOTHING))
        return Choices(candidates, self.spread(draft.shares, places == 0))


def _fixed(row: Form) -> AlignedForm:
    return AlignedForm.of({j: x for j, x in enumerate(row) if x != GAP}, len(row))


def aligned_with(sites: Sites, given: Mapping[int, Form]) -> dict[int, list[Form]]:
    """By the set's number: the daughters' rows, and last that of the linguist's form."""
    sets = [CognateForms([*map(_fixed, sites.sets[n].uncut), form]) for n, form in given.items()]
    found = zip(given, align_forms(sets), strict=True)
    return {n: _without_false_gaps(_without_hidden(sites.sets[n], rows)) for n, rows in found}


def _without_hidden(one: AlignedSet, rows: list[Form]) -> list[Form]:
    """What the linguist has bracketed in the daughters is no part of the proto-form's evidence."""
    places = (j for j, x in enumerate(zip(*one.uncut, strict=True)) if set(x) != {GAP})
    columns = zip(*rows, strict=True)
    kept = [x for x in columns if set(x[:-1]) == {GAP} or next(places) not in one.hidden]
    return list(zip(*kept, strict=True))


def _without_false_gaps(rows: list[Form]) -> list[Form]:
    """The aligner may put the form's sound beside a column that few daughters fill.

    A sound that all have lost, next to one of its kind that some have added, is one sound.
    """

    def fits(lone: Form, other: Form) -> bool:
        kinds = {_kind(x) for x in (lone[-1], *other) if x != GAP}
        return set(lone[:-1]) == {GAP} and other[-1] == GAP and len(kinds) == 1

    columns: list[Form] = []
    for column in zip(*rows, strict=True):
        if columns and fits(column, columns[-1]):
            columns[-1] = *columns[-1][:-1], column[-1]
        elif columns and fits(columns[-1], column):
            columns[-1] = *column[:-1], columns[-1][-1]
        else:
            columns.append(column)
    return list(zip(*columns, strict=True))


def _kind(segment: str) -> int:
    """All consonants are of one kind here."""
    return max(kind_of(sound_of(segment)), SYLLABIC)


def labels_in(rows: list[Form]) -> list[Form]:
    """The last row's label for each slot. What no daughter has goes with the site before it."""
    shared = [j for j, column in enumerate(zip(*rows[:-1], strict=True)) if set(column) != {GAP}]
    starts, stops = [0, *shared, shared[-1] + 1], [*shared, shared[-1] + 1, len(rows[-1])]
    return [tuple(x for x in rows[-1][a:b] if x != GAP) for a, b in zip(starts, stops, strict=True)]


def _reflexes(one: AlignedSet) -> Reflexes:
    return {language: _fixed(row) for language, row in one.rows.items()}


class Steering:
    """The evidence for the slots of some sets that the linguist has not reconstructed."""

    #: The share of sites that a draft has right, until the linguist's forms show it.
    USUAL_ACCURACY = 0.7

    def __init__(
        self,
        evidence: SiteEvidence,
        draft: Choices,
        rows: Mapping[int, list[Form]],
        asked: Sequence[int],
        workers: Workers,
    ) -> None:
        """:param rows: As `aligned_with` gives them."""
        sites, self._evidence = evidence.sites, evidence
        self._slots = slots = Slots.of(sites)
        self._draft, self._given = slots.of_draft(draft), len(rows)
        given = [found[-1] for found in rows.values()]
        self.labels = ProtoLabels(sites, given)
        self.phonotactics = Phonotactics(map(gapless, given))
        #: The slots of the linguist's forms, with their labels; and those that are asked for.
        self.known, self.asked = slots.of_sets(list(rows)), slots.of_sets(asked)
        found = (label for one in rows.values() for label in labels_in(one))
        self.known_labels = np.array(list(map(self.labels.number, found)), np.int64)
        self._predicted = self._predict(rows, asked, workers)
        self._at_start = np.isin(np.arange(len(slots.site)), slots.starts)
        at_edge, core = slots.site == EMPTY, sites.commonest[slots.site]
        # An affix often has one shape beside a vowel, and another beside a consonant.
        beside = np.where(self._at_start, np.roll(core, -1), np.roll(core, 1))
        edge = 2 * self._at_start + (sites.kinds[beside] == VOWEL)
        self._keys = {
            "pattern": np.where(at_edge, edge, 4 + evidence.group[slots.site]),
            "draft": np.where(at_edge, edge, 4 + self._draft.best),
            "core": np.where(at_edge, edge, 4 + core),
        }
        self.candidates = self._candidates()
        self.inputs = self._inputs()

    def _predict(
        self, rows: Mapping[int, list[Form]], asked: Sequence[int], workers: Workers
    ) -> Choices:
        sites = self._evidence.sites
        target = len(sites.languages)
        known: list[Reflexes] = [
            dict(zip([*sites.sets[n].rows, target], map(_fixed, found), strict=True))
            for n, found in rows.items()
        ]
        predictor = DefaultReflexModel().fit(known, target + 1, workers)
        questions = [Question(_reflexes(sites.sets[n]), target) for n in asked]
        candidates = np.full((len(self.asked), _PREDICTED), EMPTY)
        shares = np.zeros(candidates.shape)
        columns = (x for found in predictor.columns(questions, workers) for x in found)
        for slot, column in zip(range(len(candidates)), columns, strict=True):
            for place, (label, share) in enumerate(column[:_PREDICTED]):
                candidates[slot, place], shares[slot, place] = self.labels.number(label), share
        return Choices(candidates, shares)

    def _counts(self, name: str, candidates: Indices) -> tuple[Doubles, Indices]:
        """Among the linguist's slots with the same key: those with each candidate, and all."""
        keys, width = self._keys[name], candidates.shape[1]
        key = np.append(keys[self.known], np.repeat(keys[self.asked], width))
        label = np.append(self.known_labels, candidates)
        is_known = np.arange(len(key)) < len(self.known)
        found = group_sums(is_known, key, label)[~is_known].reshape(candidates.shape)
        return found, np.bincount(keys[self.known], minlength=keys.max() + 1)[
            keys[self.asked], None
        ]

    def _commonest(self, name: str) -> Indices:
        """The linguist's commonest label among the slots with the same key."""
        keys, found = self._keys[name], np.full(self._keys[name].max() + 1, EMPTY)
        counts = group_sums(np.ones(len(self.known)), keys[self.known], self.known_labels)
        for place in np.lexsort((self.known_labels, counts)).tolist():
            found[keys[self.known[place]]] = self.known_labels[place]
        return found[keys[self.asked], None]

    def _candidates(self) -> Indices:
        draft = self._draft.of(self.asked)
        order = np.argsort(-draft.shares, 1, kind="stable")[:, :_DRAFTED]
        found = np.hstack([
            np.full((len(order), 1), NOTHING),
            np.take_along_axis(draft.candidates, order, 1),
            np.where(self._predicted.shares > 0.003, self._predicted.candidates, EMPTY),
            *map(self._commonest, ("pattern", "draft")),
        ])  # fmt: skip
        for place in range(1, found.shape[1]):
            found[(found[:, :place] == found[:, place, None]).any(1), place] = EMPTY
        return found

    def _inputs(self) -> Inputs:
        evidence, slots, found, known = self._evidence, self._slots, self.candidates, self.known
        site = slots.site[self.asked]
        draft = self._draft.of(self.asked)
        drafted, predicted = draft.share_of(found), self._predicted.share_of(found)
        inputs = {
            "start": (log(drafted, 0.01) + log(predicted, 0.01)) / 2 + 3,
            "drafted": log(drafted, 1e-3),
            "draft": drafted,
            "is_draft": found == draft.best[:, None],
            "surest_draft": draft.shares.max(1),
            "predicted": log(predicted, 1e-3),
            "prediction": predicted,
            "surest_prediction": self._predicted.shares.max(1),
            "unpredicted": 1 - self._predicted.shares.sum(1),
            "given": log(np.array(self._given)),
            "at_edge": site == EMPTY,
            "at_start": self._at_start[self.asked],
        }
        for name in self._keys:
            count, total = self._counts(name, found)
            inputs |= {
                f"{name}_count": np.log1p(count),
                f"{name}_total": np.log1p(total[:, 0]),
                f"{name}_share": (count + 0.5 * drafted) / (total + 0.5),
            }
        # How the draft has done on the linguist's forms, which it has not seen.
        inner, size = slots.site[known] != EMPTY, len(self.labels)
        right = (self._draft.best[known] == self.known_labels) & inner
        promised = self._draft.shares[known].max(1) * inner
        kinds = evidence.sites.kinds[evidence.sites.commonest][slots.site]
        by_kind = (np.bincount(kinds[known], x, kinds.max() + 1) for x in (right, promised))
        uses = np.bincount(self.known_labels, minlength=size)
        listed = self._draft.candidates[known] != EMPTY
        due = np.bincount(
            self._draft.candidates[known][listed], self._draft.shares[known][listed], size
        )
        self.draft_accuracy = (right.sum() + 10 * self.USUAL_ACCURACY) / (inner.sum() + 10)
        inputs |= {
            "draft_accuracy": np.array(self.draft_accuracy),
            "draft_accuracy_of_kind": ((next(by_kind) + 2) / (next(by_kind) + 2))[
                kinds[self.asked]
            ],
            "uses": np.log1p(uses)[found],
            "uses_due": np.log1p(due)[found],
            "uses_over_due": np.log((uses + 0.5) / (due + 0.5))[found],
            "length": np.array(list(map(len, self.labels)))[found],
            "is_new": found >= len(evidence.sites.symbols),
        }
        # The languages that have agreed with the linguist, in sites of this kind.
        inputs["trusted_share"] = self._trusted_share(found, kinds)
        described = descriptions(["∅", *(symbol_of(label[0]) for label in self.labels[1:])])
        for name in "loss", "vowel", "tone", "boundary", "marks", "laryngeal":
            inputs[name] = described[name][found]
        for name in "share", "share_in_pattern":
            inputs[name] = Choices(
                evidence.candidates[site], evidence.support[name][site]
            ).share_of(found)
            inputs[name] *= (site != EMPTY)[:, None]
        for name in "languages", "lost", "absent", "pattern_size":
            inputs[name] = evidence.support[name][site] * (site != EMPTY)
        for name, kind in ("of_vowels", VOWEL), ("of_tones", TONE):
            inputs[name] = (kinds[self.asked] == kind) & (site != EMPTY)
        both = (drafted[:, 0] + predicted[:, 0]) / 2
        return inputs | {"lost_before": np.roll(both, 1), "lost_after": np.roll(both, -1)}

    def _trusted_share(self, found: Indices, kinds: Indices) -> Doubles:
        sites, slots = self._evidence.sites, self._slots
        slot = np.flatnonzero(slots.site != EMPTY)[sites.site]
        label = np.full(len(slots.site), EMPTY)
        label[self.known] = self.known_labels
        seen, key = label[slot] != EMPTY, (sites.language, kinds[slot])
        right = group_sums(seen & (label[slot] == sites.symbol), *key)
        # Set by hand before the fit. The power lets a faithful language outvote several others.
        weights = ((right + 2) / (group_sums(seen, *key) + 3)) ** 6
        weights /= sites.summed(weights)[sites.site]
        place = np.full(len(slots.site), EMPTY)
        place[self.asked] = np.arange(len(self.asked))
        cells = np.flatnonzero(place[slot] != EMPTY)
        shares = np.zeros(found.shape)
        shown = found[place[slot[cells]]] == sites.symbol[cells, None]
        np.add.at(shares, place[slot[cells]], shown * weights[cells, None])
        return shares
