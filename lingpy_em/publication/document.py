"""What a document consists of, in any format. All lengths are in points."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

#: The text area of A4 with margins of 2.5 cm.
MARGIN, WIDTH, HEIGHT = 70.9, 453.0, 700.0
#: The size of the type in a table, and the room on each side of a cell's text.
SMALL, PADDING = 9, 3

# XML forbids most of these, and TeX stops at them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\xad\ud800-\udfff\ufeff\ufffe\uffff]")


class Styled(NamedTuple):
    text: str
    style: Literal["italic", "bold"]


RichText = list[str | Styled]


class Heading(NamedTuple):
    #: The title has the level 0.
    level: int
    text: str


class Paragraph(NamedTuple):
    text: RichText
    #: An entry hangs, and its details are indented below it.
    kind: Literal["body", "entry", "detail"] = "body"


class Tabular(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]
    #: So many columns name the row. They are set flush left, and the others are centred.
    stubs: int = 1

    def layout(self) -> tuple[list[float], float]:
        """Give the columns' widths, and the header's height if it must stand on end, or else 0."""

        def widest(texts: Iterable[str], most: float) -> float:
            return min(most, max(width_of(x, SMALL) for x in texts)) + 2 * PADDING

        columns = list(zip(*self.rows, strict=True))
        titled = [
            widest([*cells, *(title.split() if n >= self.stubs else [title])], 100)
            for n, (title, cells) in enumerate(zip(self.header, columns, strict=True))
        ]
        if sum(titled) <= WIDTH:
            return [x * min(1.4, WIDTH / sum(titled)) for x in titled], 0
        stubs = titled[: self.stubs]
        rest = [widest(["mmm", *cells], 45) for cells in columns[self.stubs :]]
        share = (WIDTH - sum(stubs)) / sum(rest)
        return stubs + [x * share for x in rest], widest(self.header[self.stubs :], 200)


class Stroke(NamedTuple):
    """It runs to the right or downwards. The origin of a drawing is at its top left."""

    x: float
    y: float
    to_x: float
    to_y: float


class Lettering(NamedTuple):
    #: Where its baseline starts.
    x: float
    y: float
    text: str
    is_bold: bool = False


class Drawing(NamedTuple):
    """It is as wide as the text area."""

    height: float
    type_size: float
    strokes: list[Stroke]
    letterings: list[Lettering]


class Figure(NamedTuple):
    caption: str
    drawing: Drawing


Element = Heading | Paragraph | Tabular | Figure


def printable(text: str) -> str:
    """A line break becomes a space, and any other control character is dropped."""
    return _UNPRINTABLE.sub("", re.sub("[\t-\r\x85\u2028\u2029]+", " ", text))


def width_of(text: str, size: float) -> float:
    """Estimate it, since the reader's font is not known. The estimate is rather too high."""
    ems = (
        1.0 if unicodedata.east_asian_width(x) in "WF"
        else 0.75 if x.isupper() or x in "mw>∅"
        else 0.36 if x in " ,.;:()[]/ijl‘’" or unicodedata.category(x) == "Lm"
        else 0.58
        for x in text
        if not unicodedata.combining(x)
    )  # fmt: skip
    return size * sum(ems)


def joined(items: Iterable[Sequence[str | Styled]], between: str) -> RichText:
    return [part for item in items for part in (between, *item)][1:]


def in_words(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
