"""Telling a gloss when we see one, by the glosses that Concepticon's lists have (pysem)."""

import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache

from lingpy_em.data.glossing import GLOSSING, known_glosses
from lingpy_em.phonetics.sounds import IPA_LETTER

#: `benchmarks/glosses.py` gives the shares in real columns of glosses, and of words.
_SHARE = 0.5
#: Any two words may be glosses by chance.
_FEWEST = 3
#: A line shows its kind in so many of its cells.
SAMPLE = 60
_NUMBERING = re.compile(r"^\d+[a-z]?[.):_ -]+(?=\D)")
_ASIDE = re.compile(r"[(\[{（][^)\]}）]*[)\]}）]|[*?!\"“”‘]")
#: One cell may have the gloss twice, in Russian or Chinese and in Latin letters: "花 flower".
_OTHER_SCRIPT = re.compile("[\u0400-\u04ff\u3400-\u9fff]+")


@cache
def verbal_concepts() -> frozenset[str]:
    """Their ids in Concepticon."""
    return frozenset(x[0] for rows in known_glosses("en").values() for x in rows if x[3] == "verb")


@cache
def concept_classes() -> Mapping[str, str]:
    """For each id in Concepticon, its part of speech."""
    return {x[0]: x[3] for rows in known_glosses("en").values() for x in rows}


def plain_gloss(text: str) -> str:
    """Without the number that a list has given it."""
    return " ".join(_NUMBERING.sub("", text).replace("_", " ").split())


@lru_cache(maxsize=2**14)
def languages_of(text: str) -> frozenset[str]:
    """Those in which it is a known gloss. pysem knows numbers too, but here they are none."""
    if not any(map(str.isalpha, text)) or IPA_LETTER.search(text.replace("œ", "")):
        return frozenset()
    whole = plain_gloss(text)
    first = re.split("[,;/]| or ", _ASIDE.sub("", whole))[0].strip(" .’'")
    first = _OTHER_SCRIPT.sub("", first).strip() or first
    bare = re.sub(r"(?i)^(to be|to|the|an?|be) ", "", first)
    forms = {form for x in (whole, first, bare) if x for form in (x, x.lower())}
    return frozenset(x for x in GLOSSING if any(form in known_glosses(x) for form in forms))


def sample_of(texts: Collection[str]) -> list[str]:
    """It does not depend on their order."""
    distinct = sorted(set(texts))
    return distinct[:: 1 + len(distinct) // SAMPLE]


def gloss_shares(texts: Collection[str]) -> dict[str, float]:
    found = list(map(languages_of, sample_of(texts)))
    return {x: sum(x in own for own in found) / max(len(found), _FEWEST) for x in GLOSSING}


def glossed_in(texts: Collection[str]) -> str:
    """The language in which these are glosses, such as "en"; or nothing if they are none."""
    shares = gloss_shares(texts)
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= _SHARE else ""


def of_glosses(lines: Mapping[int, Collection[str]]) -> list[int]:
    """The rows or columns that hold glosses, in their order. The English ones come first."""
    languages = {at: glossed_in(list(filter(None, texts))) for at, texts in lines.items()}
    return sorted((at for at in lines if languages[at]), key=lambda at: languages[at] != "en")
