"""The one spelling of names in our trees and NEXUS files, so that a tree and a matrix match.

A name is of ASCII letters, digits and `_`, and is never quoted. MrBayes reads no quoted name, ape
keeps the quotation marks as a part of the name, and BEAST 2 needs them for any other letter.
"""

import re
from collections.abc import Iterable, Mapping

from anyascii import anyascii

from lingpy_em.support.names import UniqueNames

_KEYWORDS = frozenset(["all", "begin", "end", "endblock", "matrix", "tree"])

#: For each language, its name in these files.
TaxonNames = Mapping[str, str]


def plain(name: str) -> str:
    """The name is spelt as these files need it. Two names may get the same spelling."""
    spelt = re.sub(r"[^A-Za-z0-9]+", "_", anyascii(name)).strip("_")[:60]
    # A number would be read as a position, and a keyword as a command.
    return spelt if spelt[:1].isalpha() and spelt.lower() not in _KEYWORDS else f"x{spelt}"


def safe_names(names: Iterable[str]) -> list[str]:
    """A name gets a number if an earlier one has its spelling."""
    return list(map(UniqueNames().add, map(plain, names)))


def taxa_of(languages: Iterable[str]) -> TaxonNames:
    """:param languages: All those of the list, so that excluding one renames no other."""
    # Those that need no change come first, so that no language gets the real name of another.
    names = sorted(languages, key=lambda x: (plain(x) != x, plain(x) != x.replace(" ", "_"), x))
    return dict(zip(names, safe_names(names), strict=True))


def renamed(languages: Iterable[str], taxa: TaxonNames) -> list[str]:
    """Each phrase names a language whose spelling has changed in more than its spaces."""
    return [f"{taxa[x]} is {x}" for x in languages if taxa[x] != x.replace(" ", "_")]
