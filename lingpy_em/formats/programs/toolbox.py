"""A dictionary of Toolbox or Shoebox, with the markers of MDF (Coward & Grimes 2000)."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from clldutils.sfm import Entry

from lingpy_em.formats.columns import headers
from lingpy_em.formats.programs.senses import Sense, Texts, sheet_of
from lingpy_em.formats.tables.delimited import read_lines
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.support.errors import InputError

#: Glosses and definitions: in English, and in the national and the regional language.
_GLOSSES = {"ge": "en", "gn": "national", "gr": "regional"}
_DEFINITIONS = {"de": "en", "dn": "national", "dr": "regional"}
#: An entry begins with its lexeme. A subentry is a word of its own too.
_WORD = re.compile(r"\s*\\(lx|se)(\s|$)")
_READ = {"lx", "se", "ph", "ps", "sn", "bw", *_GLOSSES, *_DEFINITIONS}


def read_toolbox(path: Path) -> Sheet:
    lines = read_lines(path, "convert the dictionary to Unicode")
    if not (starts := [i for i, line in enumerate(lines) if _WORD.match(line)]):
        raise InputError(
            f"{path}: this Toolbox file is no dictionary with the markers \\lx and \\ge; rename "
            "the markers of words and glosses, or export them as a table"
        )
    senses, unread, homonyms = list[Sense](), Counter[str](), Counter[str]()
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        entry = Entry.from_string("\n".join(lines[start:stop]), keep_empty=True)
        unread.update(f"\\{marker}" for marker, text in entry if text and marker not in _READ)
        source = "; ".join(filter(None, entry.getall("bw")))
        homonyms[entry[0][1]] += 1
        others = {
            headers.ENTRY[0]: f"{entry[0][1]} {homonyms[entry[0][1]]}",
            headers.LOAN[0]: "yes" if source else "",
            "BORROWED_FROM": source,
        }
        spoken = list(dict.fromkeys(filter(None, entry.getall("ph"))))
        for kind, glosses, definitions in _meanings(entry):
            senses.append(Sense(start + 1, entry[0][1], spoken, glosses, definitions, kind, others))
    return sheet_of(path, senses, unread)


def _meanings(entry: Entry) -> Sequence[tuple[str, Texts, Texts]]:
    """Each part of speech and each number begins a sense, with its glosses and definitions."""
    senses: list[tuple[str, dict[str, list[str]], dict[str, list[str]]]] = [("", {}, {})]
    for marker, text in entry:
        kind, glosses, definitions = senses[-1]
        if marker in ("ps", "sn"):
            senses.append((text if marker == "ps" else kind, {}, {}))
        elif text and marker in _GLOSSES:  # MDF joins the words of a gloss by underscores
            glosses.setdefault(_GLOSSES[marker], []).append(text.replace("_", " "))
        elif text and marker in _DEFINITIONS:
            definitions.setdefault(_DEFINITIONS[marker], []).append(text)
    return [x for x in senses if x[1] or x[2]] or senses[-1:]
