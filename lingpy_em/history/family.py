"""The comparative method, from cognate sets to all that follows from their proto-forms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, starmap, zip_longest
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.scores import TONE
from lingpy_em.data.analysis import Analysis, Member, SetId, concepts_of, id_order
from lingpy_em.history.clades import Clade
from lingpy_em.history.descent import Descent
from lingpy_em.history.environments import ELSEWHERE, REGULARITY, Contexts, Rule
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
from lingpy_em.history.protolanguages import GivenForm, to_learn_from
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.reconstruction.questions import ranked_questions
from lingpy_em.history.reconstruction.regularity import made_regular, with_proto_sounds
from lingpy_em.history.reconstruction.steering import NOTHING
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.words import ScoredWord
from lingpy_em.support.workers import Workers

ALTERNATIVES = 3


class Steer(NamedTuple):
    """What the linguist has given."""

    #: The model learns from each set's first.
    forms: Mapping[SetId, Sequence[GivenForm]]
    #: By the pattern's place, from 0.
    sounds: Mapping[int, Form]


class Family:
    """Each part is worked out when it is first asked for."""

    def __init__(
        self,
        model: ProtoModel,
        daughters: Analysis,
        tree: Clade,
        steer: Steer,
        workers: Workers,
        first_pattern: int = 1,
    ) -> None:
        """:param first_pattern: Its number, which follows those of the list's other families."""
        self.model, self.sites, self.tree, self._first = model, model.sites, tree, first_pattern
        self._reflexes, (self._given, self._fixed) = daughters.exported().reflexes(), steer
        has_tones = TONE in self.sites.kinds
        own = {
            number: form
            for number, one in enumerate(self.sites.sets)
            if one.set_id in self._given
            and (form := to_learn_from(self._given[one.set_id][0], has_tones))
        }
        guess = with_proto_sounds(model, model.guess(own, workers), self._fixed)
        self.guess = made_regular(model, guess, set(self._fixed))
        #: For each set, its likeliest forms.
        self.words = model.forms(self.guess, range(len(self.sites.sets)))

    @cached_property
    def protoforms(self) -> list[Protoform]:
        """By the set's number; and after those, the linguist's of sets with fewer daughters."""
        set_ids = [one.set_id for one in self.sites.sets]
        rest = sorted((self._given.keys() & self._reflexes.keys()) - set(set_ids), key=id_order)
        return list(starmap(self._protoform, zip_longest(set_ids + rest, self.words)))

    def _protoform(self, set_id: SetId, words: Sequence[ScoredWord]) -> Protoform:
        forms: list[tuple[str, Form, float | None]]
        if given := set_id in self._given:
            forms = [(x.text, x.segments, None) for x in self._given[set_id]]
        else:
            likely = words[:1], (x for x in words[1 : ALTERNATIVES + 1] if x.probability >= 0.005)
            forms = [
                (f"?*{''.join(x.form) or LOSS}", x.form, x.probability) for x in chain(*likely)
            ]
        (text, segments, probability), *others = forms
        members = self._reflexes[set_id]
        node = self.tree.ancestor_of({member.word.language for member in members}).name
        about = str(set_id), concepts_of(members)
        return Protoform(*about, text, segments, given, probability, others, node, members)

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
            OpenQuestion(
                self.protoforms[number],
                [y for x in patterns if (y := x + self._first) in shown][:3],
            )
            for number, patterns in ranked_questions(self.model, self.guess, set(self._fixed))
        ]

    @cached_property
    def _site_labels(self) -> np.ndarray:
        return np.concatenate([own[1:-1] for own in self._labels])

    @cached_property
    def _members(self) -> dict[int, list[int]]:
        """The sites of each pattern, by its place."""
        sites, patterns, label = self.sites, self.model.patterns, self._site_labels
        # What only some daughters have at an edge, and the proto-form has not, is an affix.
        in_affix = sites.at_edge(label == NOTHING, 2) & ~np.isin(
            patterns.of_site, list(self._fixed)
        )
        members = defaultdict(list)
        for site in np.flatnonzero((patterns.of_site != NONE) & ~in_affix).tolist():
            members[int(patterns.of_site[site])].append(site)
        return members

    def words_of(self, pattern: Pattern) -> Iterator[tuple[Member, int]]:
        """For each of its sites, as `AlignedSet.word_with` gives it."""
        for site in self._members[pattern.number - self._first]:
            number = self.sites.set_of[site]
            yield self.sites.sets[number].word_with(site - self.sites.set_starts[number])

    def support(self, pattern: Pattern, language: str) -> tuple[int, int]:
        """The language's words with its usual reflex in the pattern, and all its words there."""
        usual, at = (
            self.model.patterns.usual,
            (self.sites.languages.index(language), pattern.number - self._first),
        )
        return int(usual.agreeing[at]), int(usual.total[at])

    @cached_property
    def patterns(self) -> list[Pattern]:
        sites, patterns, label, members = (
            self.sites,
            self.model.patterns,
            self._site_labels,
            self._members,
        )
        protos = {
            number: self._fixed[number] if number in self._fixed else self._commonest(label, own)
            for number, own in members.items()
        }
        environments = self._environments(members, protos)
        return [
            Pattern(
                number + self._first,
                " ".join(protos[number]) or LOSS,
                number in self._fixed,
                environments.get(number, ""),
                usual_reflexes(patterns, number),
                [sites.languages[n] for n in np.flatnonzero(patterns.usual.total[:, number] == 1)]
                * (len(own) > 2),
                [
                    (
                        self.protoforms[sites.set_of[x]],
                        " ".join(self.guess.labels[label[x]]) or LOSS,
                    )
                    for x in own
                ],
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
        stated: dict[int, list[str]] = defaultdict(list)
        for cases in filter(None, by_proto.values()):
            spots, numbers = zip(*cases, strict=True)
            rules = contexts.rules(np.array(spots), numbers, Counter(numbers).most_common(1)[0][0])
            # A rule may fit only a corner of its pattern, and would then be a false description.
            pattern_of, sizes, covered = dict(cases), Counter(numbers), Counter[object]()
            for rule in rules:
                covered[rule.outcome] += sum(
                    pattern_of[x] == rule.outcome for x in rule.cases.tolist()
                )
            rules = [x for x in rules if covered[x.outcome] >= REGULARITY * sizes[x.outcome]]
            for rule in rules if any(str(x.environment) for x in rules) else ():
                stated[int(str(rule.outcome))].append(str(rule.environment) or ELSEWHERE)
        return {number: "; ".join(texts) for number, texts in stated.items()}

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
    named = zip(sites.languages, symbols, strict=True)
    return dict(sorted((name, sites.symbols[x]) for name, x in named if x != NONE))
