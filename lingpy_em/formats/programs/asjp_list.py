"""The text format of the ASJP database, as its own library, pyasjp, describes and reads it.

After a preamble, each list has a line with its name and its families, a line of figures, and a
line for each concept: `12 two<tab>dua, %rua // a remark`.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path

from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.glosses import languages_of
from lingpy_em.formats.tables.delimited import read_lines
from lingpy_em.formats.tables.rows import Record, Sheet
from lingpy_em.support.errors import InputError

LANGUAGE_LINE = re.compile(r"([^{}\t\r\n,;]+)\{([^|{}\t\r\n]*)\|")
#: Two spaces end the words too, and a few lists have only one slash.
_WORD_LINE = re.compile(r"\s*(\d+)\.?\s+([^\t]*)\t\s*(.*?)(?:(?://|\s/|/\s*$|\s\s)(.*))?")
#: The columns of the ISO code in the line of figures.
_ISO = slice(39, 42)
#: WALS's "family" of creoles, pidgins and the like.
_NO_FAMILY = "Oth"
_HEADER = [
    headers.LANGUAGE[0],
    headers.CONCEPT[0],
    headers.ASJP[0],
    headers.FAMILY[0],
    "ISO",
    "NOTES",
]


def read_asjp(path: Path) -> Sheet:
    records: list[Record] = [(1, _HEADER)]
    # The number counts, since lists spell their glosses differently.
    glosses: dict[str, Counter[str]] = defaultdict(Counter)
    name, family, iso, named_at = "", "", "", 0
    for number, line in enumerate(read_lines(path, "save it as UTF-8"), 1):
        if found := LANGUAGE_LINE.match(line):
            name, family, iso, named_at = found[1].strip(), found[2].partition(".")[0], "", number
        elif name and (found := _WORD_LINE.fullmatch(line.rstrip(" "))):
            concept = str(int(found[1]))
            glosses[concept].update(filter(None, [found[2].strip()]))
            about = "" if family == _NO_FAMILY else family, iso, (found[4] or "").strip(" /")
            records += [(number, [name, concept, x.strip(), *about]) for x in found[3].split(",")]
        elif name and number == named_at + 1:
            iso = line[_ISO].strip()
        elif name and line.strip():
            raise InputError(
                f"{path}, row {number}: expected a number, a gloss, a tab and the words; or the "
                "name of a list, as in NAME{FAMILY.GENUS|…}"
            )
    if not records[1:]:
        raise InputError(f"{path}: this file is ASJP's, but has no list of words")
    names = {concept: _usual(own) or concept for concept, own in glosses.items()}
    for _, cells in records[1:]:
        cells[1] = names[cells[1]]
    return Sheet(str(path), records, 1)


def _usual(glosses: Counter[str]) -> str:
    """The commonest; or else an English one, a short one, and one in small letters."""
    return min(
        glosses,
        key=lambda x: (-glosses[x], "en" not in languages_of(x), len(x), x.swapcase()),
        default="",
    )
