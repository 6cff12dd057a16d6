"""NEXUS (Maddison et al. 1997) in three programs' dialects, and Newick."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from lingpy_em.data.table import unused
from lingpy_em.history.characters import ABSENT, MISSING, Characters, Concept
from lingpy_em.history.trees import Node
from lingpy_em.support.version import PROGRAM, VERSION

_UNACCENTED = str.maketrans("øØłŁđĐðıŋəɛɔɨßæÆ", "oOlLdDdineeoisaA")


def safe_names(names: Iterable[str]) -> list[str]:
    """Distinct, and of ASCII letters, digits and `_`: MrBayes reads no quoted name."""
    taken: list[str] = []
    for name in names:
        spelt = unicodedata.normalize("NFKD", name).translate(_UNACCENTED)
        letters = (c for c in spelt if not unicodedata.combining(c))
        plain = re.sub(r"[^A-Za-z0-9]+", "_", "".join(letters)).strip("_")[:60]
        # A number would be read as a position, and these words as the end of something.
        if not plain[:1].isalpha() or plain.lower() in ("end", "endblock", "matrix", "all"):
            plain = f"x{plain}"
        taken.append(unused(plain, taken))
    return taken


def for_beast(characters: Characters) -> str:
    """Each concept is a partition, and opens with an all-zero column for ascertainment."""
    concepts = []
    for name, sets, states in characters.concepts:
        zeros = np.where((states == MISSING).all(1), MISSING, ABSENT)
        concepts.append(Concept(name, ["ascertainment", *sets], np.c_[zeros, states]))
    ends = np.cumsum([len(concept.sets) for concept in concepts])
    charsets = [
        f"CHARSET {name} = {end - len(concept.sets) + 1}-{end};"
        for name, concept, end in zip(
            safe_names(c.name for c in concepts), concepts, ends, strict=True
        )
    ]
    size = f"NTAX={len(characters.languages)} NCHAR={ends[-1]}"
    return _file(
        characters,
        _block(
            "DATA",
            f"DIMENSIONS {size};",
            _STANDARD,
            *_labels(concepts),
            *_matrix(characters, concepts),
        ),
        _block("ASSUMPTIONS", *charsets),
    )


def for_mrbayes(characters: Characters) -> str:
    """No set is seen in no language, and `noabsencesites` corrects for that."""
    size = f"NTAX={len(characters.languages)} NCHAR={len(characters.sets)}"
    data = [f"DIMENSIONS {size};", "FORMAT DATATYPE=RESTRICTION MISSING=? GAP=-;"]
    text = _file(
        characters,
        _block("DATA", *data, *_matrix(characters, characters.concepts)),
        _block("MRBAYES", "lset coding=noabsencesites;"),
    )
    return text.encode("ascii", "backslashreplace").decode()  # it stops at others, even in comments


def for_splitstree(characters: Characters) -> str:
    taxa, concepts = safe_names(characters.languages), characters.concepts
    data = [f"DIMENSIONS NCHAR={len(characters.sets)};", _STANDARD, *_labels(concepts)]
    return _file(
        characters,
        _block("TAXA", f"DIMENSIONS NTAX={len(taxa)};", "TAXLABELS", *taxa, ";"),
        _block("CHARACTERS", *data, *_matrix(characters, concepts)),
    )


def newick(tree: Node, languages: Sequence[str]) -> str:
    """A name that is not of plain letters and digits is quoted, and so kept as it is."""
    names = [
        x if re.fullmatch("[A-Za-z0-9]+", x) else "'" + x.replace("'", "''") + "'"
        for x in languages
    ]

    def text(node: Node) -> str:
        if node.leaf is not None:
            return names[node.leaf]
        children = ",".join(f"{text(child)}:{child.length:.5f}" for child in node.children)
        return f"({children}){'' if node.support is None else node.support}"

    return text(tree) + ";"  # some readers take a last line break for a second tree


_STANDARD = 'FORMAT DATATYPE=STANDARD SYMBOLS="01" MISSING=? GAP=-;'


def _labels(concepts: list[Concept]) -> list[str]:
    names = safe_names(concept.name for concept in concepts)
    labels = (
        f"{name}__{label}"
        for name, concept in zip(names, concepts, strict=True)
        for label in safe_names(
            f"set {label}" if label[0].isdigit() else label for label in concept.sets
        )
    )
    return ["CHARSTATELABELS", ",\n    ".join(f"{i} {x}" for i, x in enumerate(labels, 1)), ";"]


def _matrix(characters: Characters, concepts: list[Concept]) -> list[str]:
    taxa, states = safe_names(characters.languages), np.hstack([c.states for c in concepts])
    width = max(map(len, taxa))
    rows = ("".join(row) for row in np.array(list("01?"))[states])
    return ["MATRIX", *(f"{x:{width}} {row}" for x, row in zip(taxa, rows, strict=True)), ";"]


def _block(name: str, *lines: str) -> str:
    return "\n    ".join([f"BEGIN {name};", *lines]) + "\nEND;\n"


def renamed(languages: Sequence[str]) -> list[str]:
    names = zip(languages, safe_names(languages), strict=True)
    return [f"{new} is {old}" for old, new in names if old.replace(" ", "_") != new]


def _file(characters: Characters, *blocks: str) -> str:
    # Some readers look for the end of a command or a quotation even within a comment.
    remarks = [f"Written by {PROGRAM} {VERSION}", *renamed(characters.languages)]
    comments = "".join("[" + re.sub(r"[][;'\"]", " ", remark) + "]\n" for remark in remarks)
    return "\n".join([f"#NEXUS\n{comments}", *blocks])
