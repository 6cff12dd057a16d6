"""The sound laws from the proto-language to each daughter."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.history.descent import Descent
from lingpy_em.history.environments import ELSEWHERE, Contexts, Rule, places_in
from lingpy_em.history.findings import Instance, Protoform, SoundLaw
from lingpy_em.phonetics.form import Form

#: For each proto-sound of which a language has any evidence, its rules in their order.
Rules = dict[str, list[Rule]]


class Laws(NamedTuple):
    descent: Descent
    #: By the language's number.
    rules: dict[int, Rules]

    def derive(self, form: Form, language: int) -> Form:
        """What the laws make of a proto-form."""
        return tuple(x for x in self.outcomes(form, language) if x != LOSS)

    def outcomes(self, form: Form, language: int) -> Form:
        """Of each gap and each segment in turn."""
        own, gaps = places_in(form)
        spots = [(LOSS, gaps[0])]
        spots += [x for i, sound in enumerate(form) for x in ((sound, own[i]), (LOSS, gaps[i + 1]))]
        results = (
            next(
                (
                    str(r.outcome)
                    for r in self.rules[language].get(x, ())
                    if r.environment.holds(place)
                ),
                self.descent.unchanged(x),
            )
            for x, place in spots
        )
        return tuple(results)

    def stated(self, protoforms: Sequence[Protoform]) -> Iterator[tuple[SoundLaw, Rule]]:
        """All that are changes, or that block one. :param protoforms: By the set's number."""
        sites = self.descent.sites
        for language, rules in self.rules.items():
            reflexes = self.descent.reflexes[language]
            for sound, own in rules.items():
                for k, rule in enumerate(own):
                    if all(later.outcome == self.descent.unchanged(sound) for later in own[k:]):
                        break
                    instances: tuple[list[Instance], list[Instance]] = [], []
                    for spot in rule.cases.tolist():
                        number = self.descent.spots[spot].set_number
                        member = sites.sets[number].members[language]
                        instance = Instance(protoforms[number], member, reflexes[spot])
                        instances[instance.reflex != rule.outcome].append(instance)
                    where = str(rule.environment) or (ELSEWHERE if k else "")
                    name = sites.languages[language]
                    yield SoundLaw(name, sound, str(rule.outcome), where, *instances), rule


def find_laws(descent: Descent, contexts: Contexts) -> Laws:
    """:param contexts: Of the descent's spots."""
    return Laws(
        descent, {n: _rules(descent, contexts, x) for n, x in sorted(descent.reflexes.items())}
    )


def _rules(descent: Descent, contexts: Contexts, reflexes: Mapping[int, str]) -> Rules:
    spots = defaultdict(list)
    for spot in sorted(reflexes):
        spots[descent.spots[spot].sound].append(spot)
    return {
        sound: contexts.rules(
            np.array(own), [reflexes[spot] for spot in own], descent.unchanged(sound)
        )
        for sound, own in sorted(spots.items())
    }
