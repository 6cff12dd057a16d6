"""A reading: what each row and each column of a sheet holds. It is plain data.

The program proposes a reading, and the user may change it and give it back.
A wide or transposed sheet is a *grid*. Each name across its top heads a *group*: a column of
words, and perhaps others beside it.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

CONCEPTS, LANGUAGES, WORDS, FORMS, SEGMENTS = "concepts", "languages", "words", "forms", "segments"
SPELLING, SOUNDS, IDS, FAMILIES = "spelling", "sounds", "ids", "families"
SETS, MORPHEME_SETS, ROOTS, CODES = "sets", "sets of morphemes", "roots", "codes"
LOANS, DONORS, DOUBTS, ALIGNMENTS = "loans", "sources of loans", "doubts", "alignments"
ENTRIES = "entries"
HEADER, LABELS = "header", "labels"
#: The cells of both stay in the output. Those of the first are remarks; the others are reported.
KEPT, UNUSED = "kept", "unused"
#: Of a column that we have added to an output.
OURS = "ours"

_EVERYWHERE = {
    CONCEPTS: "the glosses",
    LANGUAGES: "the names of the languages; several such columns give one name together",
    SEGMENTS: "sounds with spaces between them",
    SETS: "the ids of cognate sets",
    MORPHEME_SETS: "an id for each morpheme",
    LOANS: "yes or no",
    DONORS: "any text marks a loan",
    FAMILIES: "the family of each language",
    KEPT: "remarks, which stay in the output",
    UNUSED: "not understood; it stays in the output, and the summary names it",
}
#: The roles that a column may have, each with what its cells are.
IN_LONG_TABLE = {
    FORMS: "the words",
    SOUNDS: "IPA, for the words that have no other",
    IDS: "the ids of the words",
    DOUBTS: "yes, if the word's set is doubtful",
    ALIGNMENTS: "your own alignments",
    ENTRIES: "the same name for all senses of one entry of a dictionary",
} | _EVERYWHERE
IN_GRID = {
    WORDS: "the words",
    SPELLING: "words that are not in IPA",
    ROOTS: "each row is a cognate set, and this column names it",
    CODES: "a letter for each language in turn, such as aab",
} | _EVERYWHERE
#: A row that a reading does not name holds words.
OF_ROWS = {
    HEADER: "the names of the columns",
    LABELS: "the second row of a header",
    WORDS: 'as every row that is not named here; "words of X" gives the row another name',
    SETS: "the ids of the sets of the words above",
    FAMILIES: "the family of each language",
    KEPT: _EVERYWHERE[KEPT],
    UNUSED: _EVERYWHERE[UNUSED],
}


class ColumnRole(NamedTuple):
    """What one column of a table was read as.

    Attributes
    ----------
    letter : str
        Its name in a spreadsheet, such as "C".
    header : str
        Its header in the file. It is empty if there is none.
    role : str
        What it was read as, such as "concepts", "words" or "sets". It is "kept" for remarks, and
        "unused" if the column was not understood.
    of : str
        In a wide or transposed table, the language or concept that the column belongs to.
    """

    letter: str
    header: str
    role: str
    of: str = ""


class RowRole(NamedTuple):
    """What one row of a table was read as.

    Attributes
    ----------
    number : int
        Its number in a spreadsheet.
    start : str
        The beginning of its first cell that is not empty.
    role : str
        What it was read as, such as "header", "sets" or "kept".
    of : str
        For a row of words, the name that it gets in place of its own.
    """

    number: int
    start: str
    role: str
    of: str = ""


class Block(NamedTuple):
    """A part of a sheet that has a header of its own. Most sheets have only one.

    Attributes
    ----------
    rows : list of RowRole
        The header, and each other row that does not simply hold words.
    columns : list of ColumnRole
        Each column that is not empty.
    """

    rows: Sequence[RowRole]
    columns: Sequence[ColumnRole]

    def numbers(self, role: str) -> list[int]:
        """Give the numbers of the rows that have this role."""
        return [row.number for row in self.rows if row.role == role]


class Reading(NamedTuple):
    """How one file is read. You can change it, and give it back as the option `reading`.

    Attributes
    ----------
    source : str
        The path of the file.
    settings : dict
        The options that hold for the whole file, such as `layout` and `set_ids`.
    blocks : list of Block
        The roles of the rows and the columns, from the top of the sheet down.
    doubts : list of str
        What we could not settle. The reading is refused until you have emptied this list.
    """

    source: str
    settings: Mapping[str, Any]
    blocks: Sequence[Block]
    doubts: Sequence[str] = ()
