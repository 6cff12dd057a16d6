"""What a gloss may mean, and how well two glosses agree."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from lingpy_em.data.table import name_key
from lingpy_em.formats.columns.glosses import known_glosses, plain_gloss, verbal_concepts

_BRACKETS = re.compile(r"[(\[]([^)\]]*)[)\]]")
_PARTS_OF_SPEECH = {
    "verb": re.compile(r"to|v|vb|vi|vt|verb[eo]?|(v\.? ?)?(in)?tr(ans(itive)?)?"),
    "noun": re.compile(r"the|an?|n|nn|s|noun|nom|sust|subst"),
    "adjective": re.compile(r"adj(ective|etivo|ectif)?"),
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
#: Both sources name the same concept in Concepticon.
CERTAIN = 10.0


class Meaning(NamedTuple):
    text: str
    #: Without articles, remarks and marks of a part of speech.
    words: str
    remark: str
    part_of_speech: str
    #: For each id in Concepticon, the share of the gloss's uses that have this sense.
    senses: Mapping[str, float]
    #: The one that the source itself gives.
    concepticon: str


def meaning_of(gloss: str, language: str, concepticon: str = "") -> Meaning:
    from pysem.glosses import parse_gloss  # as in `known_glosses`

    text = plain_gloss(gloss) or gloss
    marked = _TRAILING_MARK.sub(
        lambda x: f" ({x[1] or x[2]})", name_key(text) + "." * text.endswith(".")
    )
    kind, remarks = "", list[str]()
    for remark in (x.strip(" .") for x in _BRACKETS.findall(marked)):
        found = next((x for x, marks in _PARTS_OF_SPEECH.items() if marks.fullmatch(remark)), "")
        kind, remarks = kind or found, remarks + ([] if found else [remark])
    bare = _BRACKETS.sub("", marked).strip(" .") or marked
    parts = [x for x in parse_gloss(bare, language=language) if x.main]
    parts = parts[:-1] or parts  # the last of several is all of them again
    kind = kind or next((x.pos for x in parts if x.pos), "")
    words, remark = sorted(x.main for x in parts), ", ".join(remarks)
    whole = ", ".join(x.main for x in parts) + (f" ({remark})" if remark else "")
    senses = _senses([text, text.lower()], language, kind)
    senses = senses or _senses(
        [whole, f"to {whole}", f"the {whole}", whole.upper()], language, kind
    )
    if not senses:
        each = [_senses([x, x.upper()], language, kind) for x in words]
        weight = (_WITH_REMARK if remark else 1) / max(1, sum(map(bool, each)))
        senses = {key: weight * sum(x.get(key, 0) for x in each) for own in each for key in own}
    if concepticon:  # it settles whether "fly" is a verb, but "think" may still be any thinking
        is_verb = concepticon in verbal_concepts()
        senses = {x: y for x, y in senses.items() if (x in verbal_concepts()) == is_verb}
        senses[concepticon] = 1.0
    return Meaning(name_key(text), ", ".join(words) or bare, remark, kind, senses, concepticon)


def _senses(spellings: list[str], language: str, part_of_speech: str) -> dict[str, float]:
    """Those of the first spelling that Concepticon's lists have, as that part of speech."""
    for spelling in spellings:
        rows = known_glosses(language).get(spelling, [])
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
    if a.text == b.text:
        return shared + _SAME_WORDS + _SAME_TEXT
    kinds = {a.part_of_speech, b.part_of_speech} - {""}
    if a.words != b.words or ("verb" in kinds and len(kinds) > 1):
        return shared
    is_unknown = a.remark == b.remark and not (a.senses and b.senses)
    clashes = bool(a.remark and b.remark and a.remark != b.remark)
    return (_UNKNOWN if is_unknown else shared) + (0 if clashes else _SAME_WORDS)
