"""Telling glosses from the names of languages, and from words."""

import re
from collections.abc import Collection

#: Concepts that nearly every list of basic vocabulary has.
_BASIC = frozenset(
    """all ash ashes bark belly big bird bite black blood bone breast burn child cloud cold come day
    die dog drink dry ear earth eat egg eye father feather fire fish five fly foot four full give
    good green hair hand head hear heart horn house kill knee know leaf liver long louse man meat
    moon mother mountain mouth name neck new night nose one path person rain red road root round
    salt sand say see seed sit skin sky sleep small smoke snake stand star stone sun swim tail three
    tongue tooth tree two walk warm water white wind woman yellow""".split()  # noqa: SIM905
)

#: In lower case, the languages in which words are commonly elicited and glossed.
GLOSSING_LANGUAGES = frozenset(
    """english spanish french portuguese german dutch italian russian chinese mandarin japanese
    indonesian malay thai vietnamese hindi nepali swahili hausa arabic latin bislama español
    castellano français português deutsch inglés anglais""".split()  # noqa: SIM905
) | {"tok pisin"}


def is_basic_gloss(text: str) -> bool:
    words = re.findall("[a-z]+(?![^\\W\\d_])", re.sub(r"^(to|the|a) ", "", text.strip().casefold()))
    return bool(words) and words[0] in _BASIC and text.isascii()


def are_glosses(texts: Collection[str]) -> bool:
    """In English. However long a list is, it has many of the basic concepts."""
    found = sum(map(is_basic_gloss, set(texts)))
    return found >= max(min(3, len(texts)), 0.4 * min(len(set(texts)), len(_BASIC)), 2)
