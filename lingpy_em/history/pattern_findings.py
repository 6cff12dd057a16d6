"""The correspondence patterns of a family, with the proto-sounds that its history gives them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.data.analysis import Member
from lingpy_em.history.change.cascade import PLACES
from lingpy_em.history.change.conditioning import usual_conditions
from lingpy_em.history.change.environments import best_environment, prices_of, within
from lingpy_em.history.change.notation import environment_text
from lingpy_em.history.findings import Instance, Pattern, Protoform
from lingpy_em.history.lineage import Lineage
from lingpy_em.history.reconstruction.choices import EMPTY
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.reconstruction.steering import NOTHING
from lingpy_em.phonetics.form import Form

ELSEWHERE = "elsewhere"
#: An environment describes a pattern if this share of the sites in each are in the other.
FITTING = 0.7
#: In nats, what it is worth that a site is on the right side of an environment.
_SITE, _FEWEST_SITES = 3.0, 3


class PatternFindings:
    def __init__(
        self,
        model: ProtoModel,
        lineage: Lineage,
        protoforms: Sequence[Protoform],
        fixed: Mapping[int, Form],
        first: int,
    ) -> None:
        """
        :param fixed: The linguist's proto-sounds, by the places of their patterns.
        :param first: The number of the first pattern.
        """
        assert lineage.guess
        self._patterns, self._sites, self._lineage = model.patterns, model.sites, lineage
        self._slots = np.flatnonzero(model.slots.site != EMPTY)
        self._protoforms, self._fixed, self._first = protoforms, fixed, first
        label = np.concatenate([words[0].labels[1:-1] for words in lineage.words])
        #: For each site, what the proto-form has there.
        self._sounds = [lineage.guess.labels[x] for x in label.tolist()]
        # What only some daughters have at an edge, and the proto-form has not, is an affix.
        pattern = model.patterns.of_site
        in_affix = model.sites.at_edge(label == NOTHING, 2) & ~np.isin(pattern, list(fixed))
        #: The sites of each pattern, by its place.
        self._members: dict[int, list[int]] = defaultdict(list)
        for site in np.flatnonzero((pattern != NONE) & ~in_affix).tolist():
            self._members[int(pattern[site])].append(site)

    def words_of(self, pattern: Pattern) -> Iterator[tuple[Member, int]]:
        """Give one for each of its sites, as `AlignedSet.word_with` does."""
        for site in self._members[pattern.number - self._first]:
            number = self._sites.set_of[site]
            yield self._sites.sets[number].word_with(site - self._sites.set_starts[number])

    def support(self, pattern: Pattern, language: str) -> tuple[int, int]:
        """Count the language's words in the pattern that have its usual reflex, and all of them."""
        usual = self._patterns.usual
        at = self._sites.languages.index(language), pattern.number - self._first
        return int(usual.agreeing[at]), int(usual.total[at])

    @cached_property
    def patterns(self) -> list[Pattern]:
        sites, total = self._sites, self._patterns.usual.total
        protos = {
            number: self._fixed.get(
                number, Counter(self._sounds[x] for x in own).most_common(1)[0][0]
            )
            for number, own in sorted(self._members.items())
        }
        environments = self._environments(protos)
        return [
            Pattern(
                number + self._first,
                " ".join(protos[number]) or LOSS,
                number in self._fixed,
                environments.get(number, ""),
                usual_reflexes(self._patterns, number),
                [sites.languages[n] for n in np.flatnonzero(total[:, number] == 1) if own[2:]],
                [
                    (self._protoforms[sites.set_of[x]], " ".join(self._sounds[x]) or LOSS)
                    for x in own
                ],
                list(self._exceptions(own)),
            )
            for number, own in sorted(self._members.items())
        ]

    def _environments(self, protos: Mapping[int, Form]) -> dict[int, str]:
        """State where a pattern stands, if that tells it from the others of its proto-sound."""
        descent, by_proto, stated = self._lineage.descent, defaultdict(list), {}
        inventory, seen = descent.inventory, descent.surroundings()[self._slots]
        for number in filter(protos.__getitem__, protos):
            by_proto[protos[number]].append(number)
        for largest, *others in by_proto.values():
            sites = np.concatenate([self._members[x] for x in (largest, *others)])
            is_left = np.ones(len(sites), bool)
            for number in (x for x in others if len(self._members[x]) >= _FEWEST_SITES):
                is_own, conditions = (
                    self._patterns.of_site[sites] == number,
                    np.zeros(PLACES, np.int32),
                )
                reflexes = usual_reflexes(self._patterns, number).values()
                usual = (usual_conditions(protos[number], (x,) * (x != LOSS)) for x in reflexes)
                tables = (
                    inventory.terms_of,
                    inventory.is_in,
                    prices_of(inventory, set().union(*usual)),
                )
                best_environment(seen[sites], np.where(is_own, _SITE, -_SITE), *tables, conditions)
                is_inside = within(seen[sites], conditions, inventory.is_in)
                both = (is_inside & is_own).sum()
                if conditions.any() and both >= FITTING * max(is_inside.sum(), is_own.sum()):
                    stated[number] = environment_text(conditions.tolist(), inventory)
                    is_left &= ~is_inside
            is_own = self._patterns.of_site[sites] == largest
            if not is_left.all() and (is_left & is_own).sum() >= FITTING * max(
                is_left.sum(), is_own.sum()
            ):
                stated[largest] = ELSEWHERE
        return stated

    def _exceptions(self, own: list[int]) -> Iterator[Instance]:
        sites, is_exception = self._sites, self._patterns.is_exception
        for site in own:
            first, number = sites.cell_starts[site], sites.set_of[site]
            for cell in first + np.flatnonzero(is_exception[first : sites.cell_starts[site + 1]]):
                member = sites.sets[number].members[sites.language[cell]]
                yield Instance(self._protoforms[number], member, sites.symbols[sites.symbol[cell]])


def usual_reflexes(patterns: Patterns, number: int) -> dict[str, str]:
    """Give them by the name of each language that has any."""
    symbols, sites = patterns.usual.symbol[:, number].tolist(), patterns.sites
    named = zip(sites.languages, symbols, strict=True)
    return dict(sorted((name, sites.symbols[x]) for name, x in named if x != NONE))
