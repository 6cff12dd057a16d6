"""Where the public wordlists are. They are not part of this repository."""

import os
import sys
from pathlib import Path

from lingpy_em import read
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import Table
from lingpy_em.data.word import Word
from lingpy_em.formats.wordlists.reader import from_table

EXAMPLE = Path(__file__).parents[1] / "examples" / "european.tsv"
VARIABLE = "LINGPY_EM_SHARED"
DATA = Path(os.environ.get(VARIABLE) or Path(__file__).parents[2] / "shared") / "data"
MISSING = f"{DATA} is missing; set {VARIABLE} to the folder that holds data/"

#: The scored lists of List (2014), in the order of MacSween & Caines's table 2.
LIST2014 = ("PIE", "SLV", "OUG", "GER", "JAP", "ROM", "BAI", "KSL", "IEL", "PAN")
_HEADER = ["DOCULECT", "CONCEPT", "TOKENS", "COGID"]


def folder(name: str) -> Path:
    if not (DATA / name).is_dir():
        sys.exit(MISSING)
    return DATA / name


def list2014() -> dict[str, Lexicon]:
    return {name: read(folder("list2014") / f"{name}.csv") for name in LIST2014}


def wordlists(name: str) -> dict[str, Lexicon]:
    return {path.stem: read(path) for path in sorted(folder(name).glob("*.tsv"))}


def lexicon_of(name: str, judged_words: list[tuple[Word, str]]) -> Lexicon:
    rows = _rows(judged_words)
    return from_table(Table(name, _HEADER, rows, list(range(len(rows)))))


def write_wordlist(path: Path, judged_words: list[tuple[Word, str]]) -> Path:
    lines = ("\t".join(row) + "\n" for row in [_HEADER, *_rows(judged_words)])
    path.write_text("".join(lines), "utf-8")
    return path


def _rows(judged_words: list[tuple[Word, str]]) -> list[list[str]]:
    return [[w.language, w.concept, " ".join(w.segments), gold] for w, gold in judged_words]
