"""Writing a document as one file for XeLaTeX. The tree is drawn within it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lingpy_em.publication.document import (
    PADDING,
    WIDTH,
    Element,
    Figure,
    Heading,
    Paragraph,
    Styled,
    Tabular,
    printable,
)
from lingpy_em.publication.pictures import LINE

_SPECIALS = str.maketrans(
    {x: f"\\{x}" for x in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "\xa0": "~",
    }
)
_HEADINGS = "studytitle", "section", "subsection"


def as_latex(elements: Sequence[Element]) -> bytes:
    body = "\n".join(line for element in elements for line in (*_lines(element), ""))
    preamble = Path(__file__).with_name("preamble.tex").read_text("utf-8")
    guards = "".join(f"\\anyfont{{{ord(x):04X}}}\n" for x in sorted(set(body)) if not x.isascii())
    return f"{preamble}{guards}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n".encode()


def _text(text: str | Styled) -> str:
    if isinstance(text, Styled):
        return rf"\text{'it' if text.style == 'italic' else 'bf'}{{{_text(text.text)}}}"
    return printable(text).translate(_SPECIALS)


def _lines(element: Element) -> Iterator[str]:
    match element:
        case Heading(level, title):
            yield rf"\{_HEADINGS[level]}{{{_text(title)}}}"
        case Paragraph(parts, kind):
            text = "".join(map(_text, parts))
            yield text if kind == "body" else rf"\{kind}{{{text}}}"
        case Tabular():
            yield from _table(element)
        case Figure():
            yield from _figure(element)


def _table(table: Tabular) -> Iterator[str]:
    def row(cells: Sequence[str]) -> str:
        # Without the braces, TeX would take a first * or [ for a part of the command before it.
        return " & ".join(f"{{{x}}}" for x in cells) + r" \tabularnewline"

    widths, upright = table.layout()
    columns = "".join(
        f"{'L' if n < table.stubs else 'C'}{{{x - 2 * PADDING:.1f}pt}}"
        for n, x in enumerate(widths)
    )
    titles = [
        rf"\rotatebox{{90}}{{{_text(x)}}}" if upright and n >= table.stubs else _text(x)
        for n, x in enumerate(table.header)
    ]
    header = rf"\toprule {row(titles)} \midrule"
    # A long table runs over the page, since it would else leave most of one empty.
    yield rf"\keeproom{{{min(len(table.rows), 12) * 12 + upright + 70:.0f}pt}}"
    yield rf"{{\footnotesize\begin{{longtable}}{{{columns}}}"
    yield rf"\caption{{{_text(table.caption)}}} \tabularnewline {header} \endfirsthead"
    yield rf"\caption[]{{(continued)}} \tabularnewline {header} \endhead \bottomrule \endfoot"
    yield from (row(list(map(_text, cells))) for cells in table.rows)
    yield r"\end{longtable}}"


def _figure(figure: Figure) -> Iterator[str]:
    height, size, strokes, letterings = figure.drawing
    yield rf"\begin{{herefigure}}\fontsize{{{size:.1f}}}{{{size:.1f}}}\selectfont"
    yield rf"\begin{{picture}}({WIDTH:g},{height:.2f})"
    for x, y, to_x, to_y in strokes:
        rule = rf"\rule{{{to_x - x + LINE:.2f}pt}}{{{to_y - y + LINE:.2f}pt}}"
        yield rf"\put({x - LINE / 2:.2f},{height - to_y - LINE / 2:.2f}){{{rule}}}"
    for x, y, text, is_bold in letterings:
        label = _text(Styled(text, "bold") if is_bold else text)
        yield rf"\put({x:.2f},{height - y:.2f}){{{label}}}"
    yield rf"\end{{picture}}\small\caption{{{_text(figure.caption)}}}\end{{herefigure}}"
