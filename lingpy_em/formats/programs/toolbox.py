"""A dictionary of Toolbox or Shoebox, with the markers of MDF (Coward & Grimes 2000)."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from clldutils.sfm import Entry

from lingpy_em.formats.columns import headers
from lingpy_em.formats.programs.senses import Sense, sheet_of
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
    senses, unread = list[Sense](), Counter[str]()
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        entry = Entry.from_string("\n".join(lines[start:stop]), keep_empty=True)
        unread.update(f"\\{marker}" for marker, text in entry if text and marker not in _READ)
        source = entry.get("bw", "")
        others = {headers.LOAN[0]: "yes" if source else "", "BORROWED_FROM": source}
        for kind, glosses in _meanings(entry):
            senses.append(Sense(start + 1, entry[0][1], entry.get("ph", ""), glosses, kind, others))
    return sheet_of(path, senses, unread)


def _meanings(entry: Entry) -> Iterator[tuple[str, dict[str, str]]]:
    """Each part of speech and each number begins a sense. Each of its glosses is a meaning."""
    senses: list[tuple[str, dict[str, list[str]], dict[str, str]]] = [("", {}, {})]
    for marker, text in entry:
        kind, glosses, definitions = senses[-1]
        if marker in ("ps", "sn"):
            senses.append((text if marker == "ps" else kind, {}, {}))
        elif text and marker in _GLOSSES:
            # MDF joins the words of a gloss by underscores, and parts two glosses by a semicolon.
            own = filter(None, map(str.strip, text.replace("_", " ").split(";")))
            glosses.setdefault(_GLOSSES[marker], []).extend(own)
        elif text and marker in _DEFINITIONS:
            definitions.setdefault(_DEFINITIONS[marker], text)
    for kind, glosses, definitions in [x for x in senses if x[1] or x[2]] or senses[-1:]:
        found = definitions | {language: "; ".join(own) for language, own in glosses.items()}
        main = "en" if "en" in found else next(iter(glosses), "")
        yield from ((kind, found | {main: gloss}) for gloss in glosses.get(main, ()))
        if not glosses.get(main):
            yield kind, found
