"""Reading the linguist's sound laws, in the notation that `notation.py` writes."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.history.change.cascade import (
    FAR_LEFT,
    LEFT,
    LONGEST,
    OWN_TONE,
    PLACES,
    SECOND_LEFT,
    STRESS,
    STRESS_LEFT,
    STRESS_RIGHT,
    SYLLABLE,
    Rule,
    rule_of,
)
from lingpy_em.history.change.inventory import (
    CLASSES,
    EDGE,
    SIGNS,
    STRESSED,
    TONE,
    VOWEL_CLASSES,
    Inventory,
    classes_of,
    kind_in_rules,
)
from lingpy_em.history.change.notation import ANY, BEYOND, Shift, sounds_in
from lingpy_em.phonetics.features import feature_distances, feature_matrix
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import change_costs, outcomes
from lingpy_em.phonetics.sounds import GAP, NO_WORD
from lingpy_em.support.errors import InputError, did_you_mean

ARROW = re.compile(r"-+>|=>|[>→⟶]")
_TOKEN = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}|[…#_VC]|[^\s\[\]{}…#_VC]+|\S")
#: A comma that is not within braces or brackets.
_COMMA = re.compile(r",(?![^{\[]*[}\]])")
_PHRASES = dict(
    zip(SIGNS[STRESSED:], (*[STRESS] * 3, *[SYLLABLE] * 2, STRESS_LEFT, STRESS_RIGHT), strict=True)
)
_ENVIRONMENTS = "; mark the place with _, and put a choice of sounds in braces, as in _ {a, o}"
#: What a sound takes on to enter a class, if no letter is in it.
_MARKS = "", "ː", "\u0303", "ʰ", "ʲ"


class TypedLaw(NamedTuple):
    #: The language or the clade on whose branch it applies, as the linguist has named it.
    branch: str
    text: str
    #: The file and the line.
    place: str
    #: The same for the name of the branch.
    place_of_branch: str = ""


class Condition(NamedTuple):
    #: A sound, a sign, or the name of a class.
    term: str
    is_negated: bool = False


class Law:
    """It is a rule in words, since its sounds must be known before they can be numbered."""

    def __init__(
        self, typed: TypedLaw, sounds: Collection[str], diphthongs: Mapping[str, Form] = {}
    ) -> None:
        """
        :param sounds: Those of the list, and of the earlier laws.
        :param diphthongs: As `Inventory` has them.
        """
        self.typed, self._sounds, self._diphthongs = typed, sounds, diphthongs
        #: By their places.
        self.conditions: dict[int, Condition] = {}
        #: The members of each class that is written in braces.
        self.groups: dict[str, list[str]] = {}
        text = unicodedata.normalize("NFC", typed.text).replace("*", "").replace("...", BEYOND)
        change, _, environment = re.sub("_+", "_", text).partition("/")
        sides = ARROW.split(change)
        if len(sides) != 2 or not all(map(str.strip, sides)):
            raise self._error("a law needs one > with a sound on each side, as in k > tʃ / _ i")
        if "ˈ" in sides[0]:
            if not all("ˈ" in source for source in sides[0].split(",")):
                raise self._error("only some sounds have a mark of stress; write two laws")
            self.conditions[STRESS] = Condition(SIGNS[STRESSED])
        self.shifts = self._shifts(*sides)
        for part in filter(None, map(str.strip, _COMMA.split(environment))):
            self._add_conditions(part)
        if not (self.conditions or all(source for source, _ in self.shifts)):
            raise self._error("a law that inserts a sound must say where, as in ∅ > e / # _ s")

    @property
    def sounds(self) -> set[str]:
        own = {x for shift in self.shifts for side in shift for x in side}
        terms = {x.term for x in self.conditions.values()} - {*CLASSES, *self.groups}
        return own.union(terms, *self.groups.values())

    def rule(self, inventory: Inventory) -> Rule:
        def numbers(sounds: Form) -> list[int]:
            return [inventory.numbers[x] for x in (*sounds, *[LOSS] * LONGEST)[:LONGEST]]

        conditions = np.zeros(PLACES, np.int32)
        for place, (term, is_negated) in self.conditions.items():
            number = inventory.classes.get(term) or inventory.numbers[term]
            conditions[place] = -number if is_negated else number
        return rule_of(np.array([numbers(a) + numbers(b) for a, b in self.shifts]), conditions)

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.typed.place}: {problem}")

    def _shifts(self, old: str, new: str) -> list[Shift]:
        sources, results = ([x.strip() for x in y.strip(" {}").split(",")] for y in (old, new))
        if len(results) not in (1, len(sources)):
            raise self._error(f"{len(sources)} sounds stand before the >, but {len(results)} after")
        shifts = [
            (source, self._outcome(source, result))
            for text, result in zip(sources, results * len(sources), strict=False)
            for source in self._sources(text)
        ]
        if not (shifts := [(a, b) for a, b in dict(shifts[::-1]).items() if a != b][::-1]):
            raise self._error("this law changes no sound of your list")
        return sorted(shifts, key=lambda shift: -len(shift[0]))  # the first that fits is used

    def _sources(self, text: str) -> list[Form]:
        if (name := self._class(text)) is None:
            return [self._form(text)]
        return [(x,) for x in sorted(self._sounds) if name in classes_of(x)]

    def _outcome(self, source: Form, text: str) -> Form:
        """A class stands for its member that is most like the source, and best one of the list."""
        if (name := self._class(text)) is None:
            return self._form(text)
        if len(source) != 1:
            raise self._error(f"only a single sound can become {name}")
        marked = (unicodedata.normalize("NFC", source[0] + mark) for mark in _MARKS)
        others = {*self._sounds, *outcomes(), *marked, source[0].rstrip("".join(_MARKS))}
        sounds = [*source, *sorted(x for x in others if name in classes_of(x))]
        costs = change_costs(sounds)[0] + feature_distances(feature_matrix(sounds))[0] / 2
        costs += [x not in self._sounds for x in sounds]
        return (sounds[1 + int(costs[1:].round(3).argmin())],)

    def _class(self, text: str) -> str | None:
        if text not in CLASSES and not (text.startswith("[") and text.endswith("]")):
            return None
        name = text if text in CLASSES else f"[{' '.join(text[1:-1].lower().split())}]"
        name = {"[vowel]": "V", "[consonant]": "C", "[nasalized]": "[nasalised]"}.get(name, name)
        if name not in CLASSES:
            hint = did_you_mean(name, CLASSES) or "; list its sounds instead, as in {p, t, k}"
            raise self._error(f"there is no class {text}{hint}")
        return name

    def _form(self, text: str) -> Form:
        if text in (GAP, "0", *NO_WORD):
            return ()
        if set(text) & set("[]{}()#_VC|~?-") and text not in self._sounds:
            raise self._error(
                f"{text!r} is no row of sounds; a class such as V or [long] stands alone, and "
                "the place follows a /, as in q > χ / # _"
            )
        sounds = (x for part in text.split() for x in sounds_in(part, self._sounds))
        form = tuple(y for x in sounds for y in self._diphthongs.get(x, [x]))
        if not 0 < len(form) <= LONGEST or SIGNS[EDGE] in form:
            raise self._error(
                f"{text!r} must be one to {LONGEST} sounds, or ∅; a remark follows //"
            )
        return form

    def _add_conditions(self, text: str) -> None:
        if "_" not in text:
            if (phrase := text.lower()) not in _PHRASES:
                hint = did_you_mean(phrase, _PHRASES) or _ENVIRONMENTS
                raise self._error(f"{text!r} is no environment{hint}")
            self._set(_PHRASES[phrase], Condition(phrase))
            return
        left, _, right = text.partition("_")
        if "_" in right:
            raise self._error("an environment has only one _; write a law for each")
        for side, terms in enumerate([list(self._terms(left))[::-1], list(self._terms(right))]):
            near = [LEFT + side, SECOND_LEFT + side]
            while terms:
                condition = terms.pop(0)
                if condition.term == BEYOND and terms:
                    is_tone = terms[0].term in self._sounds and kind_in_rules(terms[0].term) == TONE
                    if side and not (is_tone or self._may_be_vowel(terms[0].term)):
                        raise self._error(f"after {BEYOND} comes the next vowel, a tone or #")
                    self._set(OWN_TONE if is_tone and side else FAR_LEFT + side, terms.pop(0))
                    near.clear()
                elif not near or condition.term == BEYOND:
                    raise self._error(
                        "each side of the _ may have two sounds, and then … with the next vowel"
                    )
                elif condition.term == ANY:
                    del near[0]
                else:
                    self._set(near.pop(0), condition)

    def _may_be_vowel(self, term: str) -> bool:
        members = self.groups.get(term, [term])
        return term in VOWEL_CLASSES or (
            term not in CLASSES and any(x == SIGNS[EDGE] or "V" in classes_of(x) for x in members)
        )

    def _set(self, place: int, condition: Condition) -> None:
        if self.conditions.setdefault(place, condition) != condition:
            raise self._error("a law has only one environment; write a law for each")

    def _terms(self, text: str) -> Iterator[Condition]:
        for token in _TOKEN.findall(text):
            if token.startswith("[not "):
                inner = token[5:-1].strip()
                terms = list(self._terms(f"[{inner}]" if f"[{inner}]" in CLASSES else inner))
                if len(terms) != 1:
                    raise self._error(f"{token} must name one sound or one class")
                yield Condition(terms[0].term, True)
            elif token in (ANY, BEYOND, "#"):
                yield Condition(token.replace("#", SIGNS[EDGE]))
            elif token.startswith("{") and token.endswith("}"):
                self.groups[token] = [
                    x for item in token[1:-1].split(",") for x in self._members(item)
                ]
                yield Condition(token)
            elif name := self._class(token):
                yield Condition(name)
            elif "ˈ" in token or "ˌ" in token:
                raise self._error("write 'before the stress' or 'after the stress', not a mark")
            elif sounds := self._form(token):
                yield from map(Condition, sounds)
            else:
                raise self._error(
                    f"{token} cannot stand in an environment; the edge of a word is #"
                )

    def _members(self, text: str) -> list[str]:
        sources = [(SIGNS[EDGE],)] if text.strip() == "#" else self._sources(text.strip())
        if any(len(source) != 1 for source in sources):
            raise self._error(f"{text.strip()!r} within braces must be one sound or one class")
        return [source[0] for source in sources]
