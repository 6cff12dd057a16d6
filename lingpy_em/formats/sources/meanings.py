"""What a gloss may mean, and how well two glosses agree."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from lingpy_em.data.glossing import known_glosses
from lingpy_em.data.table import name_key
from lingpy_em.formats.columns.glosses import (
    concept_classes,
    plain_gloss,
    verbal_concepts,
)

_BRACKETS = re.compile(r"[(\[]([^)\]]*)[)\]]")
_PARTS_OF_SPEECH = {
    "verb": re.compile(r"to|v|vb|v\.? ?[it]|(\w+ )?verb[eo]?|(v\.? ?)?(in)?tr(ans(itive)?)?"),
    "noun": re.compile(r"the|an?|n|nn|s|(\w+ )?noun|nom|sust(antivo)?|subst"),
    "adjective": re.compile(r"adj(ective|etivo|ectif)?"),
    "adverb": re.compile(r"adv(erb(e|io)?)?"),
}
_TRANSITIVITY = re.compile(r"\b(?:v\.? ?)?(?:(in)?tr|(?<=v)(i)\b|(?<=v)t\b)")
#: A list may have taken its translations from an English homonym: "ласточка" for "to swallow". So
#: one list alone does not make a verb of a gloss without such an ending.
_INFINITIVES = {
    "ru": re.compile(r"(ть|ти|чь)(ся|сь)?\b"),
    "de": re.compile(r"n\b"),
    "fr": re.compile(r"re?\b"),
    **dict.fromkeys(("es", "pt"), re.compile(r"r(se)?\b")),
}
#: As in "eat v." and "eat, to".
_TRAILING_MARK = re.compile(r"(?:, ?(to|the)|,? (v|vb|n|adj)\.)$")

#: Two glosses agree by the share of their senses that they have in common, which is up to 1. To
#: that, the same main words add so much; and the very same text, so much more.
_SAME_WORDS, _SAME_TEXT = 0.5, 1.0
#: If Concepticon knows only one of them, or neither, this stands for the share of senses.
_UNKNOWN = 0.25
#: A remark that no list has may change the sense, as in "hand (of a clock)".
_WITH_REMARK = 0.1
#: Below this, two glosses have met only in a stray list. A noun and a verb agree no better.
NEAR = 0.1
#: A bare gloss has a part of speech if this share of its uses has it: "eat" does, "fly" does not.
_USUALLY = 0.9
#: Both sources name the same concept in Concepticon.
CERTAIN = 10.0


class Meaning(NamedTuple):
    text: str
    #: Without articles, remarks and marks of a part of speech.
    words: str
    remark: str
    part_of_speech: str
    #: None unless the gloss says it.
    is_transitive: bool | None
    #: That of the source's glosses.
    language: str
    #: For each id in Concepticon, the share of the gloss's uses that have this sense.
    senses: Mapping[str, float]
    #: The one that the source itself gives.
    concepticon: str


def part_of_speech(mark: str) -> str:
    """Such as "verb" for "v.t."; nothing for a mark that we do not know."""
    mark = mark.casefold().strip(" .")
    return next((x for x, marks in _PARTS_OF_SPEECH.items() if marks.fullmatch(mark)), "")


def meaning_of(gloss: str, language: str, concepticon: str = "", said: str = "") -> Meaning:
    """:param said: The part of speech that the source gives beside the gloss."""
    from pysem.glosses import parse_gloss  # as in `known_glosses`

    text = plain_gloss(gloss) or gloss
    marked = _TRAILING_MARK.sub(
        lambda x: f" ({x[1] or x[2]})", name_key(text) + "." * text.endswith(".")
    )
    kind, remarks, is_transitive = "", list[str](), None
    for remark in (x.strip(" .") for x in _BRACKETS.findall(marked)):
        found = part_of_speech(remark)
        if found == "verb" and (mark := _TRANSITIVITY.search(remark)):
            is_transitive = not any(mark.groups())
        kind, remarks = kind or found, remarks + ([] if found else [remark])
    bare = _BRACKETS.sub("", marked).strip(" .") or marked
    parts = [x for x in parse_gloss(bare, language=language) if x.main]
    parts = parts[:-1] or parts  # the last of several is all of them again
    kind = kind or next((x.pos for x in parts if x.pos), "")
    if said and not kind:  # the same text without it may be another word
        kind, text = said, f"{text} ({said})"
    words, remark = sorted(x.main for x in parts), ", ".join(remarks)
    whole = ", ".join(x.main for x in parts) + (f" ({remark})" if remark else "")
    senses = _senses([text, text.lower()], language, kind)
    plain = _senses([whole, f"to {whole}", f"the {whole}", whole.upper()], language, kind)
    if kind == "verb" and verbal_concepts().isdisjoint(plain):  # "fish" is known only as a noun
        plain = _senses([f"to {whole}"], language, kind) or plain
    senses = senses or plain
    if not senses:
        each = [_senses([x, x.upper()], language, kind) for x in words]
        weight = (_WITH_REMARK if remark else 1) / max(1, sum(map(bool, each)))
        senses = {key: weight * sum(x.get(key, 0) for x in each) for own in each for key in own}
    if concepticon:  # it settles whether "fly" is a verb, but "think" may still be any thinking
        is_verb = concepticon in verbal_concepts()
        senses = {x: y for x, y in senses.items() if (x in verbal_concepts()) == is_verb}
        senses[concepticon] = 1.0
    return Meaning(
        name_key(text),
        ", ".join(words) or bare,
        remark,
        kind,
        is_transitive,
        language,
        senses,
        concepticon,
    )


def _senses(spellings: list[str], language: str, part_of_speech: str) -> dict[str, float]:
    """Those of the first spelling that Concepticon's lists have, as that part of speech."""
    for spelling in spellings:
        rows = known_glosses(language).get(spelling, [])
        if language in _INFINITIVES and not _INFINITIVES[language].search(spelling.lower()):
            rows = [x for x in rows if x[3] != "verb" or x[2] > 1]
        # Concepticon has only one part of speech for a sense, so only verbs are told apart.
        if part_of_speech in ("verb", "noun") and len(rows) > 1:
            rows = [x for x in rows if (x[3] == "verb") == (part_of_speech == "verb")] or rows
        uses = Counter[str]()
        for key, _, number, *_ in rows:
            uses[key] += number
        if uses:
            return {key: number / uses.total() for key, number in uses.items()}
    return {}


def agreement(a: Meaning, b: Meaning) -> float:
    if a.concepticon and b.concepticon:
        # A source may have one id for two concepts. Their glosses then decide.
        return CERTAIN + _SAME_TEXT * (a.text == b.text) if a.concepticon == b.concepticon else 0
    shared = min(1, sum(min(share, b.senses.get(key, 0)) for key, share in a.senses.items()))
    score = _of_glosses(a, b, shared)
    if _is_surely(a, b.part_of_speech) and _is_surely(b, a.part_of_speech):
        return score
    return min(score, NEAR * (1 + shared))


def _is_surely(meaning: Meaning, kind: str) -> bool:
    """Whether a gloss that states no part of speech has the one that another gloss states."""
    if meaning.part_of_speech or not kind:
        return True
    if meaning.concepticon:
        return (meaning.concepticon in verbal_concepts()) == (kind == "verb")
    fitting = sum(x for key, x in meaning.senses.items() if _may_be(key, kind))
    return fitting > 0 and fitting >= _USUALLY * sum(meaning.senses.values())


def _may_be(concept: str, kind: str) -> bool:
    """Of Concepticon's classes, only those of verbs, nouns and adjectives are relied on."""
    own = concept_classes().get(concept)
    if "verb" in (own, kind) or {own, kind} == {"noun", "adjective"}:
        return own == kind
    return True


def _of_glosses(a: Meaning, b: Meaning, shared: float) -> float:
    """:param shared: The share of their senses that they have in common."""
    if _differ(a.part_of_speech or None, b.part_of_speech or None) or _differ(
        a.is_transitive, b.is_transitive
    ):
        return NEAR if shared or a.words == b.words else 0
    if a.language != b.language and (a.senses or b.senses):  # the Spanish "pie" is a foot
        return shared
    if a.text == b.text:
        return shared + _SAME_WORDS + _SAME_TEXT
    if a.words != b.words:  # "hand" is near "arm, hand"
        is_part = not set(a.words.split(", ")).isdisjoint(b.words.split(", "))
        return max(shared, NEAR) if is_part else shared
    # Concepticon's lists give "to know" and "know" different senses, but the marks say the same.
    marks = [(x.part_of_speech, x.is_transitive) for x in (a, b)]
    is_alike = not (a.senses and b.senses) or (a.part_of_speech and marks[0] == marks[1])
    if is_alike and a.remark == b.remark:
        shared = max(shared, _UNKNOWN)
    return shared + (0 if _differ(a.remark or None, b.remark or None) else _SAME_WORDS)


def _differ(a: object, b: object) -> bool:
    """Only what both glosses say can differ."""
    return None not in (a, b) and a != b
