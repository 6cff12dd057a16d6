"""Telling which program has written a file, by its beginning or else by its name."""

import re
from pathlib import Path
from typing import Any

import webencodings

from lingpy_em.formats.programs.asjp_list import LANGUAGE_LINE, read_asjp
from lingpy_em.formats.programs.lift import read_lift
from lingpy_em.formats.programs.toolbox import read_toolbox
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.support.errors import InputError

_HEAD = 4_096
_AS_TABLE = "copy its table into a spreadsheet, and save that as .xlsx"
_AS_LIFT = "in FLEx, export the lexicon as LIFT"
#: What we know but do not read: its suffixes, its beginning, its name, and what to do.
_OTHERS = (
    (".wsv .mdb", r"\AWordSurv version", "WordSurv's", "export the comparison to Excel"),
    (".cogx", r"<CogProject", "Cog's", "export the word lists as tab-delimited text"),
    (".fwdata .fwbackup", r"<languageproject", "a project of FLEx", _AS_LIFT),
    (".flextext", r"<interlinear-text", "an interlinear text of FLEx", _AS_LIFT),
    (".lift-ranges", r"<lift-ranges", "only the lists of a LIFT export", "name the .lift file"),
    (".eaf", r"<ANNOTATION_DOCUMENT", "ELAN's", "export the tiers as tab-delimited text"),
    (".dbf .var", None, "STARLING's own database", "export the table to Excel or as text"),
    (".nex .nexus", r"\A#NEXUS", "NEXUS, which has no words", "name the list that it is from"),
    (".sqlite .sqlite3", r"\ASQLite format", "a database", "export the list as a table"),
    (".docx .doc .odt .rtf", r"\A\{\\rtf", "a word processor's", _AS_TABLE),
    (".pdf", r"\A%PDF", "a PDF", _AS_TABLE),
    (".html .htm", r"(?i)\A\s*<(!doctype )?html", "a web page", _AS_TABLE),
)


def sheet_of_program(path: Path) -> tuple[Sheet, dict[str, Any]] | None:
    """With the settings that its format implies. It is None for any table."""
    with path.open("rb") as file:
        head, _ = webencodings.decode(file.read(_HEAD), "utf-8")
    for suffixes, beginning, name, advice in _OTHERS:
        if path.suffix.lower() in suffixes.split() or (beginning and re.search(beginning, head)):
            raise InputError(f"{path}: this file is {name}; {advice}")
    if path.suffix.lower() == ".lift" or re.search(r"(?s)\A\s*<.*?\blift\s[^<>]*version", head):
        return read_lift(path), {"language_name": path.stem}
    if re.match(r"\s*\\\w+\s", head) or re.search(r"(?m)^\\lx ", head):
        return read_toolbox(path), {"language_name": path.stem}
    if re.match(rf"(.*[\r\n]+)?\(I\d|\s*{LANGUAGE_LINE.pattern}", head):
        return read_asjp(path), {"asjp": True}
    return None
