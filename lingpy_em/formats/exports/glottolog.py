"""Glottolog's labels in a tree, and the Glottocodes by which they are matched with a list."""

import re
from collections import defaultdict
from typing import NamedTuple

from lingpy_em.data.lexicon import Lexicon

CODE = re.compile("[a-z0-9]{4}[0-9]{4}")
_LABEL = re.compile(rf"(.*) \[({CODE.pattern})](?:\[[a-z]{{3}}])?(-l-)?")
#: Glottolog writes these signs in place of those that Newick reserves.
_RESERVED = str.maketrans("{}", "()")


class GlottologLabel(NamedTuple):
    """`Maori [maor1246][mri]-l-` has all three parts. Any other label is only a name."""

    name: str
    code: str = ""
    #: Whether Glottolog calls it a language, and not a family or a dialect.
    is_language: bool = False

    @classmethod
    def of(cls, label: str) -> "GlottologLabel":
        if found := _LABEL.fullmatch(label):
            return cls(found[1].translate(_RESERVED), found[2], bool(found[3]))
        return cls(label)


def languages_by_code(lexicon: Lexicon) -> dict[str, list[str]]:
    """Several varieties of a list may have one Glottocode."""
    names = (word.language for word in lexicon.words)
    pairs = set(zip(lexicon.table.cells("GLOTTOCODE"), names, strict=True))
    if metadata := lexicon.cldf_metadata:
        from lingpy_em.formats.cldf.reader import cldf_errors, open_dataset  # it is slow to import

        with cldf_errors(metadata):
            if ("LanguageTable", "glottocode") in (dataset := open_dataset(metadata)):
                for row in dataset.iter_rows("LanguageTable", "id", "glottocode"):
                    pairs.add((row["glottocode"] or "", lexicon.languages.get(row["id"]) or ""))
    languages = defaultdict(list)
    for code, name in sorted(filter(all, pairs)):
        languages[code].append(name)
    return dict(languages)
