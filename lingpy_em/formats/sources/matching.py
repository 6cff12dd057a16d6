"""Matching the concepts of several sources, one to one.

A gloss is matched only if it agrees well with one concept, and clearly better than with any other.
Else it stays a concept of its own, since a wrong match is harder to see than a missing one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lingpy_em.data.sources import BY_GLOSS, BY_ID, BY_USER, DOUBTFUL, UNMATCHED, ConceptMatch
from lingpy_em.data.table import name_key
from lingpy_em.formats.columns.glosses import glossed_in
from lingpy_em.formats.sources.meanings import CERTAIN, NEAR, Meaning, agreement, meaning_of
from lingpy_em.support.names import unused

#: The same words alone are not enough ("to bark" and "bark"), nor is a gloss's rarer sense.
_ENOUGH = 0.65
#: By so much it must beat any rival. "fly" is a verb only a little more often than an insect.
_MARGIN = 0.3
_MOST_NEAR = 3
#: From this length on, a word with one other letter may be a slip of typing.
_LONG_WORD = 5
#: Shorter words, such as "of" and "the", link glosses that have nothing in common.
_TELLING_WORD = 4


@dataclass(eq=False)
class _Concept:
    name: str
    #: By source.
    glosses: dict[str, str] = field(default_factory=dict)
    meanings: list[Meaning] = field(default_factory=list)

    def agreement(self, meaning: Meaning) -> float:
        """Where both have an id in Concepticon, nothing else counts."""
        known = [x for x in self.meanings if x.concepticon and meaning.concepticon]
        return max(agreement(meaning, x) for x in known or self.meanings)


def match_concepts(
    sources: Mapping[str, Mapping[str, str]],
    given: Mapping[tuple[str, str], str],
    parts_of_speech: Mapping[tuple[str, str], str] | None = None,
) -> list[ConceptMatch]:
    """:param sources: The glosses of each, with any id in Concepticon. The first gives the names.

    :param given: The user's concept for a source's gloss; an empty one keeps the gloss apart.
    :param parts_of_speech: Those that a source gives beside its glosses.
    """
    matching = _Matching(sources, parts_of_speech or {})
    for (source, gloss), name in sorted(given.items()):
        if name:
            matching.fix(source, gloss, name)
    for name in sorted(set(given.values())):  # a name means the concept that has it already
        taken = {source for (source, _), own in given.items() if own == name}
        owners = [x for x in sources if name in sources[x]]
        if owners and owners[0] not in taken and (owners[0], name) not in given:
            matching.fix(owners[0], name, name)
    for source in sources:
        matching.add(source, {gloss for own, gloss in given if own == source})
    return list(matching.matches())


class _Matching:
    def __init__(
        self, sources: Mapping[str, Mapping[str, str]], kinds: Mapping[tuple[str, str], str]
    ) -> None:
        self._meanings = {}
        for source, glosses in sources.items():
            language = glossed_in(glosses) or "en"
            self._meanings[source] = {
                x: meaning_of(x, language, glosses[x], kinds.get((source, x), ""))
                for x in sorted(glosses)
            }
        self._concepts: dict[str, _Concept] = {}
        self._by_name: dict[str, _Concept] = {}
        self._by_clue: dict[str, list[_Concept]] = defaultdict(list)
        #: For each source's gloss: its concept, and how it came there.
        self._placed: dict[tuple[str, str], tuple[_Concept, str]] = {}
        self._near: dict[tuple[str, str], list[_Concept]] = {}

    def fix(self, source: str, gloss: str, name: str) -> None:
        self._place(source, gloss, self._concept(name), BY_USER)

    def _place(self, source: str, gloss: str, concept: _Concept, how: str) -> None:
        meaning = self._meanings[source][gloss]
        concept.glosses[source] = gloss
        self._placed[source, gloss] = concept, how
        if meaning not in concept.meanings:
            concept.meanings.append(meaning)
            for clue in _clues(meaning):
                self._by_clue[clue].append(concept)

    def add(self, source: str, said: set[str]) -> None:
        """:param said: Its glosses of which the user has spoken."""
        own = {x: y for x, y in self._meanings[source].items() if (source, x) not in self._placed}
        scores = {
            gloss: {
                concept: concept.agreement(meaning)
                for concept in {x for clue in _clues(meaning) for x in self._by_clue.get(clue, ())}
                if source not in concept.glosses
            }
            for gloss, meaning in own.items()
            if gloss not in said
        }
        while sure := list(_clear_pairs(scores)):  # each takes a rival away from the others
            for gloss, concept in sure:
                how = BY_ID if scores.pop(gloss)[concept] >= CERTAIN else BY_GLOSS
                self._place(source, gloss, concept, how)
            scores = {
                gloss: {x: score for x, score in found.items() if source not in x.glosses}
                for gloss, found in scores.items()
            }
        for gloss in (x for x in own if (source, x) not in self._placed):
            found = scores.get(gloss, {})
            near = sorted(found.items(), key=lambda x: (-x[1], x[0].name))
            self._near[source, gloss] = [concept for concept, _ in near[:_MOST_NEAR]]
            how = DOUBTFUL if max(found.values(), default=0) >= NEAR else UNMATCHED
            concept = self._concept(self._new_name(source, gloss))
            self._place(source, gloss, concept, BY_USER if gloss in said else how)

    def _new_name(self, source: str, gloss: str) -> str:
        """Names that differ only in case would be taken for one, unless a source has both."""
        twin = self._by_name.get(name_key(gloss))
        if twin and (gloss in self._concepts or source not in twin.glosses):
            return unused(f"{gloss} ({source})", self._concepts)
        return gloss

    def _concept(self, name: str) -> _Concept:
        concept = self._concepts.setdefault(name, _Concept(name))
        self._by_name.setdefault(name_key(name), concept)
        return concept

    def matches(self) -> Iterator[ConceptMatch]:
        for source, meanings in self._meanings.items():
            for gloss in meanings:
                concept, how = self._placed[source, gloss]
                near = [
                    x.name for x in self._near.get((source, gloss), ()) if source not in x.glosses
                ]
                if how in (UNMATCHED, DOUBTFUL) and len(concept.glosses) > 1:  # a later one came
                    ways = {self._placed[x][1] for x in concept.glosses.items()}
                    how, near = BY_ID if BY_ID in ways else BY_GLOSS, []
                yield ConceptMatch(source, gloss, concept.name, how, near)


def _clues(meaning: Meaning) -> set[str]:
    """Two glosses can agree, or be near, only if they share one of these."""
    text = meaning.words
    words = [x for x in re.findall(r"\w+", text) if len(x) >= _TELLING_WORD]
    # The first letter is seldom mistyped: "rain" is no slip for "brain".
    slips = [text[:i] + text[i + 1 :] for i in range(1, len(text)) if len(text) >= _LONG_WORD]
    senses = [f"#{x}" for x in meaning.senses]
    return {f"={meaning.text}", text, *text.split(", "), *words, *slips, *senses}


def _clear_pairs(scores: Mapping[str, Mapping[_Concept, float]]) -> Iterator[tuple[str, _Concept]]:
    offers: dict[_Concept, list[float]] = defaultdict(list)
    for found in scores.values():
        for concept, score in found.items():
            offers[concept].append(score)
    for gloss, found in scores.items():
        for concept, score in found.items():
            if score >= _ENOUGH and _is_clear(score, list(found.values()), offers[concept]):
                yield gloss, concept


def _is_clear(score: float, *rivals: Sequence[float]) -> bool:
    return all(sum(other > score - _MARGIN for other in own) == 1 for own in rivals)
