"""NEXUS (Maddison et al. 1997) in three programs' dialects."""

import re

import numpy as np
from commonnexus import Block, Nexus
from commonnexus.blocks import Assumptions, Data, Taxa

from lingpy_em.data.groups import Groups
from lingpy_em.formats.exports.taxa import TaxonNames, renamed, safe_names
from lingpy_em.history.characters import ABSENT, MISSING, Characters, Concept
from lingpy_em.support.version import PROGRAM, VERSION

#: Its name, and the rest.
Command = tuple[str, str]
_STANDARD = "FORMAT", 'DATATYPE=STANDARD SYMBOLS="01" MISSING=? GAP=-'


def for_beast(characters: Characters, groups: Groups, taxa: TaxonNames) -> str:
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
    data = [size, _STANDARD, _labels(concepts), _matrix(characters, concepts, taxa)]
    return _file(
        characters, groups, taxa, Data.from_commands(data), Assumptions.from_commands(charsets)
    )


def for_mrbayes(characters: Characters, groups: Groups, taxa: TaxonNames) -> str:
    """No set is seen in no language, and `noabsencesites` corrects for that."""
    data = [
        ("DIMENSIONS", f"NTAX={len(characters.languages)} NCHAR={len(characters.sets)}"),
        ("FORMAT", "DATATYPE=RESTRICTION MISSING=? GAP=-"),
        _matrix(characters, characters.concepts, taxa),
    ]
    model = Block.from_commands([("lset", "coding=noabsencesites")], name="MRBAYES")
    text = _file(characters, groups, taxa, Data.from_commands(data), model)
    return text.encode("ascii", "backslashreplace").decode()  # it stops at others, even in comments


def for_splitstree(characters: Characters, groups: Groups, taxa: TaxonNames) -> str:
    concepts, size = characters.concepts, ("DIMENSIONS", f"NCHAR={len(characters.sets)}")
    data = [size, _STANDARD, _labels(concepts), _matrix(characters, concepts, taxa)]
    names = Taxa.from_data([taxa[x] for x in characters.languages])
    return _file(characters, groups, taxa, names, Block.from_commands(data, name="CHARACTERS"))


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


def _matrix(characters: Characters, concepts: list[Concept], taxa: TaxonNames) -> Command:
    """commonnexus's own takes an object for each cell, and cannot write RESTRICTION."""
    names = [taxa[x] for x in characters.languages]
    states, width = np.hstack([c.states for c in concepts]), max(map(len, names))
    rows = ("".join(row) for row in np.array(list("01?"))[states])
    return "MATRIX", "".join(
        f"\n{x:{width}} {row}" for x, row in zip(names, rows, strict=True)
    ) + "\n"


def _file(characters: Characters, groups: Groups, taxa: TaxonNames, *blocks: Block) -> str:
    # Some readers look for the end of a command or a quotation even within a comment.
    remarks = [f"Written by {PROGRAM} {VERSION}", *renamed(characters.languages, taxa)]
    if len(groups) > 1:
        remarks.append("No common descent is shown between these groups. Analyse each alone.")
        remarks += [
            f"Group {n}: {' '.join(taxa[x] for x in own)}" for n, own in enumerate(groups, 1)
        ]
    comments = "".join("\n[" + re.sub(r"[][;'\"]", " ", remark) + "]" for remark in remarks)
    return str(Nexus.from_blocks(*blocks)).replace("#NEXUS", f"#NEXUS{comments}", 1) + "\n"
