"""The comparative method, from cognate sets to all that follows from their proto-forms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.data.analysis import Analysis, Member, SetId, concepts_of, id_order
from lingpy_em.history.clades import Clade
from lingpy_em.history.descent import Descent
from lingpy_em.history.environments import ELSEWHERE, Contexts, Rule
from lingpy_em.history.findings import (
    Innovation,
    Instance,
    OpenQuestion,
    Pattern,
    Protoform,
    SoundLaw,
)
from lingpy_em.history.innovations import find_innovations
from lingpy_em.history.laws import Laws, find_laws
from lingpy_em.history.protolanguages import sounding
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.reconstruction.questions import ranked_questions
from lingpy_em.history.reconstruction.regularity import made_regular, with_proto_sounds
from lingpy_em.history.reconstruction.steering import NOTHING
from lingpy_em.phonetics.form import Form
from lingpy_em.support.workers import Workers

ALTERNATIVES = 3


class Family:
    """Each part is worked out when it is first asked for."""

    def __init__(
        self,
        model: ProtoModel,
        daughters: Analysis,
        tree: Clade,
        given: Mapping[SetId, Sequence[Form]],
        proto_sounds: Mapping[int, Form],
        workers: Workers,
    ) -> None:
        """:param given: The linguist's forms for some sets. The model learns from each set's first.

        :param proto_sounds: The linguist's, by the pattern's number.
        """
        self.model, self.sites, self.tree = model, model.sites, tree
        self._reflexes, self._given, self._fixed = (
            daughters.exported().reflexes(),
            given,
            proto_sounds,
        )
        own = {
            number: form
            for number, one in enumerate(self.sites.sets)
            if one.set_id in given and (form := sounding(given[one.set_id][0]))
        }
        guess = with_proto_sounds(model, model.guess(own, workers), proto_sounds)
        self.guess = made_regular(model, guess, set(proto_sounds))
        #: For each set, its likeliest forms.
        self.words = model.forms(self.guess, range(len(self.sites.sets)))

    @cached_property
    def protoforms(self) -> list[Protoform]:
        """By the set's number; and after those, the linguist's of sets with fewer daughters."""
        found = []
        for number, (one, words) in enumerate(zip(self.sites.sets, self.words, strict=True)):
            forms = [(word.form, word.probability) for word in words]
            if number in self.guess.given:
                found.append(self._of_linguist(one.set_id))
            else:
                others = [x for x in forms[1 : ALTERNATIVES + 1] if x[1] >= 0.005]
                found.append(self._protoform(one.set_id, forms[0][0], forms[0][1], [*others]))
        rest = self._given.keys() - {one.set_id for one in self.sites.sets}
        return found + [
            self._of_linguist(x) for x in sorted(rest, key=id_order) if x in self._reflexes
        ]

    def _of_linguist(self, set_id: SetId) -> Protoform:
        first, *others = self._given[set_id]
        return self._protoform(set_id, first, None, [(form, None) for form in others])

    def _protoform(
        self, set_id: SetId, form: Form, probability: float | None, others: list
    ) -> Protoform:
        members: list[Member] = self._reflexes[set_id]
        node = self.tree.ancestor_of({member.word.language for member in members}).name
        given = probability is None
        return Protoform(
            str(set_id), concepts_of(members), form, given, probability, others, node, members
        )

    @cached_property
    def _labels(self) -> list[list[int]]:
        """For each set, those of its slots."""
        return [words[0].labels for words in self.words]

    @cached_property
    def _descent(self) -> tuple[Descent, Contexts]:
        descent = Descent(self.sites, [[self.guess.labels[x] for x in own] for own in self._labels])
        return descent, Contexts([spot.place for spot in descent.spots])

    @cached_property
    def laws(self) -> Laws:
        return find_laws(*self._descent)

    @cached_property
    def _stated(self) -> list[tuple[SoundLaw, Rule]]:
        return list(self.laws.stated(self.protoforms))

    def sound_laws(self) -> list[SoundLaw]:
        """By language and proto-sound. Those of one sound keep the order in which they apply."""
        return sorted((law for law, _ in self._stated), key=lambda law: law.language)

    def innovations(self) -> list[Innovation]:
        return find_innovations(self.tree, self.laws, self._stated, self.protoforms)

    def questions(self) -> list[OpenQuestion]:
        shown = {pattern.number for pattern in self.patterns}
        return [
            OpenQuestion(self.protoforms[number], [x + 1 for x in patterns if x + 1 in shown][:3])
            for number, patterns in ranked_questions(self.model, self.guess, set(self._fixed))
        ]

    @cached_property
    def patterns(self) -> list[Pattern]:
        sites, patterns = self.sites, self.model.patterns
        label = np.concatenate([own[1:-1] for own in self._labels])
        # What only some daughters have at an edge, and the proto-form has not, is an affix.
        in_affix = sites.at_edge(label == NOTHING, 2) & ~np.isin(
            patterns.of_site, list(self._fixed)
        )
        members = defaultdict(list)
        for site in np.flatnonzero((patterns.of_site != NONE) & ~in_affix).tolist():
            members[int(patterns.of_site[site])].append(site)
        protos = {
            number: self._fixed[number] if number in self._fixed else self._commonest(label, own)
            for number, own in members.items()
        }
        environments = self._environments(members, protos)
        return [
            Pattern(
                number + 1,
                " ".join(protos[number]) or LOSS,
                number in self._fixed,
                environments.get(number, ""),
                usual_reflexes(patterns, number),
                [self.protoforms[sites.set_of[site]] for site in own],
                list(self._exceptions(own)),
            )
            for number, own in sorted(members.items())
        ]

    def _commonest(self, label: np.ndarray, own: list[int]) -> Form:
        """The linguist's forms decide, if any of them has the pattern."""
        theirs = [site for site in own if self.sites.set_of[site] in self.guess.given]
        return self.guess.labels[Counter(label[theirs or own].tolist()).most_common(1)[0][0]]

    def _environments(
        self, members: Mapping[int, list[int]], protos: Mapping[int, Form]
    ) -> dict[int, str]:
        """For the patterns that share a proto-sound, and that a rule tells apart."""
        descent, contexts = self._descent
        by_proto: dict[Form, list[tuple[int, int]]] = defaultdict(list)
        for number, own in sorted(members.items()):
            by_proto[protos[number]] += [
                (descent.spot_of[x], number) for x in own if x in descent.spot_of
            ]
        found: dict[int, list[str]] = defaultdict(list)
        for cases in filter(None, by_proto.values()):
            spots, numbers = zip(*cases, strict=True)
            rules = contexts.rules(np.array(spots), numbers, Counter(numbers).most_common(1)[0][0])
            for rule in rules if rules[1:] else ():
                found[int(str(rule.outcome))].append(str(rule.environment) or ELSEWHERE)
        return {number: "; ".join(texts) for number, texts in found.items()}

    def _exceptions(self, own: list[int]) -> Iterator[Instance]:
        sites, is_exception = self.sites, self.model.patterns.is_exception
        for site in own:
            first, number = sites.cell_starts[site], sites.set_of[site]
            for cell in first + np.flatnonzero(is_exception[first : sites.cell_starts[site + 1]]):
                member = sites.sets[number].members[sites.language[cell]]
                yield Instance(self.protoforms[number], member, sites.symbols[sites.symbol[cell]])


def usual_reflexes(patterns: Patterns, number: int) -> dict[str, str]:
    """By the name of each language that has any."""
    symbols, sites = patterns.usual.symbol[:, number].tolist(), patterns.sites
    found = zip(sites.languages, symbols, strict=True)
    return dict(sorted((name, sites.symbols[x]) for name, x in found if x != NONE))
