"""NEXUS (Maddison et al. 1997) in three programs' dialects."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from commonnexus import Block, Nexus
from commonnexus.blocks import Assumptions, Data, Taxa

from lingpy_em.data.groups import Groups
from lingpy_em.data.table import UniqueNames
from lingpy_em.history.characters import ABSENT, MISSING, Characters, Concept
from lingpy_em.support.version import PROGRAM, VERSION

_UNACCENTED = str.maketrans("øØłŁđĐðıŋəɛɔɨßæÆ", "oOlLdDdineeoisaA")
_KEYWORDS = frozenset(["all", "begin", "end", "endblock", "matrix", "tree"])

#: Its name, and the rest.
Command = tuple[str, str]
_STANDARD = "FORMAT", 'DATATYPE=STANDARD SYMBOLS="01" MISSING=? GAP=-'


def safe_names(names: Iterable[str]) -> list[str]:
    """Distinct, and of ASCII letters, digits and `_`: MrBayes reads no quoted name."""
    taken, found = UniqueNames(), []
    for name in names:
        spelt = unicodedata.normalize("NFKD", name).translate(_UNACCENTED)
        letters = (c for c in spelt if not unicodedata.combining(c))
        plain = re.sub(r"[^A-Za-z0-9]+", "_", "".join(letters)).strip("_")[:60]
        # A number would be read as a position, and a keyword as a command.
        if not plain[:1].isalpha() or plain.lower() in _KEYWORDS:
            plain = f"x{plain}"
        found.append(taken.add(plain))
    return found


def for_beast(characters: Characters, groups: Groups) -> str:
    """Each concept is a partition, and opens with an all-zero column for ascertainment."""
    concepts = []
    for name, sets, states in characters.concepts:
        zeros = np.where((states == MISSING).all(1), MISSING, ABSENT)
        concepts.append(Concept(name, ["ascertainment", *sets], np.c_[zeros, states]))
    ends = np.cumsum([len(concept.sets) for concept in concepts])
    names = safe_names(concept.name for concept in concepts)
    charsets = [
        ("CHARSET", f"{name} = {end - len(concept.sets) + 1}-{end}")
        for name, concept, end in zip(names, concepts, ends, strict=True)
    ]
    size = "DIMENSIONS", f"NTAX={len(characters.languages)} NCHAR={ends[-1]}"
    data = [size, _STANDARD, _labels(concepts), _matrix(characters, concepts)]
    return _file(characters, groups, Data.from_commands(data), Assumptions.from_commands(charsets))


def for_mrbayes(characters: Characters, groups: Groups) -> str:
    """No set is seen in no language, and `noabsencesites` corrects for that."""
    data = [
        ("DIMENSIONS", f"NTAX={len(characters.languages)} NCHAR={len(characters.sets)}"),
        ("FORMAT", "DATATYPE=RESTRICTION MISSING=? GAP=-"),
        _matrix(characters, characters.concepts),
    ]
    model = Block.from_commands([("lset", "coding=noabsencesites")], name="MRBAYES")
    text = _file(characters, groups, Data.from_commands(data), model)
    return text.encode("ascii", "backslashreplace").decode()  # it stops at others, even in comments


def for_splitstree(characters: Characters, groups: Groups) -> str:
    concepts, size = characters.concepts, ("DIMENSIONS", f"NCHAR={len(characters.sets)}")
    data = [size, _STANDARD, _labels(concepts), _matrix(characters, concepts)]
    taxa = Taxa.from_data(safe_names(characters.languages))
    return _file(characters, groups, taxa, Block.from_commands(data, name="CHARACTERS"))


def _labels(concepts: list[Concept]) -> Command:
    names = safe_names(concept.name for concept in concepts)
    labels = (
        f"{name}__{label}"
        for name, concept in zip(names, concepts, strict=True)
        for label in safe_names(
            f"set {label}" if label[0].isdigit() else label for label in concept.sets
        )
    )
    return "CHARSTATELABELS", ",".join(f"\n    {i} {x}" for i, x in enumerate(labels, 1)) + "\n"


def _matrix(characters: Characters, concepts: list[Concept]) -> Command:
    """commonnexus's own takes an object for each cell, and cannot write RESTRICTION."""
    taxa, states = safe_names(characters.languages), np.hstack([c.states for c in concepts])
    width = max(map(len, taxa))
    rows = ("".join(row) for row in np.array(list("01?"))[states])
    return "MATRIX", "".join(
        f"\n{x:{width}} {row}" for x, row in zip(taxa, rows, strict=True)
    ) + "\n"


def renamed(languages: Sequence[str]) -> list[str]:
    names = zip(languages, safe_names(languages), strict=True)
    return [f"{new} is {old}" for old, new in names if old.replace(" ", "_") != new]


def _file(characters: Characters, groups: Groups, *blocks: Block) -> str:
    # Some readers look for the end of a command or a quotation even within a comment.
    remarks = [f"Written by {PROGRAM} {VERSION}", *renamed(characters.languages)]
    if len(groups) > 1:
        taxa = dict(zip(characters.languages, safe_names(characters.languages), strict=True))
        remarks.append("No common descent is shown between these groups. Analyse each alone.")
        remarks += [
            f"Group {n}: {' '.join(taxa[x] for x in own)}" for n, own in enumerate(groups, 1)
        ]
    comments = "".join("\n[" + re.sub(r"[][;'\"]", " ", remark) + "]" for remark in remarks)
    return str(Nexus.from_blocks(*blocks)).replace("#NEXUS", f"#NEXUS{comments}", 1) + "\n"
