"""The files of a folder that holds no CLDF, but a list for each language."""

import re
from pathlib import Path

from lingpy_em.formats.tables.workbook import SUFFIXES
from lingpy_em.support.errors import InputError

_LISTS = (*SUFFIXES, ".tsv", ".tab", ".csv", ".txt", ".qlc", ".lift", ".sfm", ".db")
#: Hidden files, the locks of open workbooks, and what comes with any published folder.
_LITTER = re.compile(r"(?i)\.|~\$|(readme|licen[cs]e|citation|changelog|thumbs)\b")


def lists_in(folder: Path) -> tuple[list[Path], list[str]]:
    """And the names of the other files and folders."""
    found = sorted(x for x in folder.iterdir() if not _LITTER.match(x.name))
    lists = [x for x in found if x.is_file() and x.suffix.lower() in _LISTS]
    if not lists:
        raise InputError(
            f"{folder}: no CLDF Wordlist in this folder, nor in a folder 'cldf' within it; "
            "and no table"
        )
    return lists, [x.name for x in found if x not in lists]
