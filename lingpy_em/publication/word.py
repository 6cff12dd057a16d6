"""Writing a document for Word. Each kind of paragraph has a style, which the user can change."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from lingpy_em.publication.document import (
    MARGIN,
    PADDING,
    SMALL,
    WIDTH,
    Element,
    Figure,
    Heading,
    Paragraph,
    Styled,
    Tabular,
    printable,
)
from lingpy_em.publication.pictures import painted

#: Windows and macOS have it, with the IPA. Word takes what it lacks from another font.
FONT = "Times New Roman"
#: For each style: its size, the room above and below, its indent, and that of its first line.
_STYLES = {
    "Normal": (11, 0, 6, 0, 0),
    "Title": (17, 0, 12, 0, 0),
    "Heading 1": (14, 16, 6, 0, 0),
    "Heading 2": (11.5, 12, 3, 0, 0),
    "Caption": (10, 10, 5, 0, 0),
    "Entry": (11, 5, 0, 16, -16),
    "Detail": (10, 0, 0, 16, 0),
    "Cell": (SMALL, 1, 1, 0, 0),
}
_HEADINGS = "Title", "Heading 1", "Heading 2"
#: A table of more rows may run over a page. Word repeats only rows, so its caption becomes one.
_UNBROKEN = 30
#: LibreOffice would end a line after the ? of a guess and never before it; or within a word before
#: a stress mark. These signs mend that. They are hidden, since Word's fonts may lack them.
_BREAK, _JOIN = "\u200b", "\u2060"
_SIGNS = (r"(?<= )(?=\?\*)", _BREAK), (r"(?<=.\?)(?=\*)|(?<=\S)(?=[ˈˌ])", _JOIN)


def as_word(elements: Sequence[Element]) -> bytes:
    writer = _Writer()
    for element, following in zip(elements, [*elements[1:], None], strict=True):
        match element:
            case Heading(level, title):
                writer.paragraph(_HEADINGS[level], [title])
            case Paragraph(parts, kind):
                paragraph = writer.paragraph("Normal" if kind == "body" else kind.title(), parts)
                if kind == "entry" and getattr(following, "kind", "") == "detail":
                    paragraph.paragraph_format.keep_with_next = True
            case Tabular():
                writer.table(element)
            case Figure():
                writer.figure(element)
    return writer.saved()


def _write(paragraph: Any, text: str, style: str = "") -> None:
    """`add_run` would go through the text letter by letter, which is slow in a dictionary."""
    text = printable(text)
    for place, sign in _SIGNS:
        text = re.sub(place, sign, text)
    for piece in filter(None, re.split(f"([{_BREAK}{_JOIN}])", text)):
        run = _add(paragraph._p, "r")
        if tag := "vanish" if piece in (_BREAK, _JOIN) else style[:1]:  # i or b
            _add(_add(run, "rPr"), tag)
        run.add_t(piece)


def _add(parent: Any, tag: str, **values: object) -> Any:
    """Add an element of WordprocessingML for which python-docx has no method."""
    parent.append(new := OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(x) for k, x in values.items()}))
    return new


def _field(paragraph: Any, code: str, value: int) -> None:
    _add(paragraph._p, "fldSimple", instr=code).append(paragraph.add_run(str(value))._r)


def _put_in_header(paragraph: Any, table: Any) -> None:
    row = table.add_row()
    cell = row.cells[0].merge(row.cells[-1])._tc
    cell.replace(cell.p_lst[0], paragraph._p)
    for mark in "cantSplit", "tblHeader":
        _add(row._tr.get_or_add_trPr(), mark)
    table.rows[0]._tr.addprevious(row._tr)


class _Writer:
    def __init__(self) -> None:
        self._file: Any = docx.Document()
        self._numbers, self._ids, self._after_table = Counter[str](), dict[str, str](), False
        styles, page = self._file.styles, self._file.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(MARGIN)
        for name, (size, *lengths) in _STYLES.items():
            style = (
                styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            )
            style.element._remove_rPr()  # the template's colours, fonts and rules
            for border in style.element.xpath(".//w:pBdr"):
                border.getparent().remove(border)
            style.font.size, style.font.bold = Pt(size), name in _HEADINGS or None
            if name == "Normal":
                style.font.name = FONT
                style.element.rPr.rFonts.set(qn("w:cs"), FONT)
            else:
                style.base_style = styles["Normal"]
            form, self._ids[name] = style.paragraph_format, style.style_id
            form.space_before, form.space_after, form.left_indent, form.first_line_indent = map(
                Pt, lengths
            )
            form.line_spacing, form.widow_control = 1, True
        (footer := page.footer.paragraphs[0]).alignment = WD_ALIGN_PARAGRAPH.CENTER
        _field(footer, "PAGE", 1)
        self._end = self._file.add_paragraph()  # to append would search the whole text each time

    def paragraph(self, style: str, parts: Sequence[str | Styled]) -> Any:
        paragraph = self._end.insert_paragraph_before()
        paragraph._p.style = self._ids[style]
        if self._after_table and style == "Normal":
            paragraph.paragraph_format.space_before = Pt(8)
        self._after_table = False
        for style_of_run, own in groupby(parts, lambda x: getattr(x, "style", "")):
            _write(paragraph, "".join(getattr(x, "text", x) for x in own), style_of_run)
        return paragraph

    def _caption(self, kind: str, text: str) -> Any:
        self._numbers[kind] += 1
        paragraph = self.paragraph("Caption", [f"{kind} "])
        _field(paragraph, f"SEQ {kind} \\* ARABIC", self._numbers[kind])
        _write(paragraph, f": {text}")
        return paragraph

    def table(self, tabular: Tabular) -> None:
        follows_table = self._after_table
        caption = self._caption("Table", tabular.caption)
        caption.paragraph_format.keep_with_next = True
        (widths, upright), rows = tabular.layout(), [tabular.header, *tabular.rows]
        table = self._file.add_table(len(rows), len(widths))
        self._end._p.addprevious(table._tbl)
        table.autofit = False
        table._tbl.tblPr.remove_all("w:tblLook")
        margins = _add(table._tbl.tblPr, "tblCellMar")
        for side in "left", "right":
            _add(margins, side, w=Pt(PADDING).twips, type="dxa")
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Pt(width)
        for n, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
            is_last = n == len(rows) - 1
            _add(row._tr.get_or_add_trPr(), "cantSplit")
            if not n:
                row.height = Pt(upright) if upright else None
                _add(row._tr.trPr, "tblHeader")
            for j, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                cell.width, (paragraph,) = Pt(widths[j]), cell.paragraphs
                paragraph._p.style, is_turned = (
                    self._ids["Cell"],
                    upright and not n and j >= tabular.stubs,
                )
                _write(paragraph, text)
                if j >= tabular.stubs and not is_turned:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
                if not is_last and (n < 10 or len(rows) <= _UNBROKEN):
                    paragraph.paragraph_format.keep_with_next = True
                if not n or is_last:
                    borders = _add(cell._tc.tcPr, "tcBorders")
                    for side in ["top"] * (not n) + ["bottom"]:
                        _add(borders, side, val="single", sz=6, color="000000")
                if is_turned:
                    paragraph.paragraph_format.left_indent = Pt(PADDING)
                    _add(cell._tc.tcPr, "textDirection", val="btLr")
                    cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
                elif not n:
                    cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
        if len(rows) > _UNBROKEN:
            if follows_table:  # or Word would make one table of the two
                caption.insert_paragraph_before(style="Cell")
            _put_in_header(caption, table)
        self._after_table = True

    def figure(self, figure: Figure) -> None:
        paragraph = self.paragraph("Normal", [])
        paragraph.paragraph_format.keep_with_next = True
        picture = paragraph.add_run().add_picture(
            io.BytesIO(painted(figure.drawing, "png")), Pt(WIDTH)
        )
        picture._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice indents it
        picture._inline.docPr.set("descr", "; ".join(x.text for x in figure.drawing.letterings))
        self._caption("Figure", figure.caption).paragraph_format.keep_together = True

    def saved(self) -> bytes:
        """It has no author, date or preview of the template's, and no time or system of its own."""
        if not self._after_table:  # Word wants a paragraph after a last table
            self._end._p.getparent().remove(self._end._p)
        self._file.core_properties._element.clear()
        links = self._file.part.package.rels
        del links[next(key for key, x in links.items() if x.reltype == RELATIONSHIP_TYPE.THUMBNAIL)]
        self._file.save(dated := io.BytesIO())
        with zipfile.ZipFile(dated) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
            for name in old.namelist():
                (member := zipfile.ZipInfo(name)).create_system = 0
                new.writestr(member, old.read(name), zipfile.ZIP_DEFLATED)
        return file.getvalue()
