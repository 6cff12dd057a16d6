"""Writing a drawing as SVG, PDF or PNG."""

import io
from functools import cache
from html import escape
from pathlib import Path

from anyascii import anyascii

from lingpy_em.publication.document import WIDTH, Drawing, Figure, printable

#: It has all of the IPA, and comes with Matplotlib. So every computer draws the same.
_FONTS = "DejaVuSans.ttf", "DejaVuSans-Bold.ttf"
LINE, _DOTS_PER_INCH = 0.6, 600


def as_svg(figure: Figure) -> bytes:
    """Its text stays text, so that it can be edited, and any font can fill a gap."""
    height, size, strokes, letterings = figure.drawing
    path = " ".join(f"M{x.x:.2f} {x.y:.2f}L{x.to_x:.2f} {x.to_y:.2f}" for x in strokes)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH:g}pt" height="{height:.2f}pt" '
        f'viewBox="0 0 {WIDTH:g} {height:.2f}" font-size="{size:.2f}" '
        'font-family="DejaVu Sans, Arial, sans-serif">',
        f"<title>{escape(printable(figure.caption))}</title>",
        f'<path d="{path}" stroke="black" stroke-width="{LINE}" stroke-linecap="square"/>',
        *(
            f'<text x="{x:.2f}" y="{y:.2f}" font-weight="{"bold" if is_bold else "normal"}">'
            f"{escape(text)}</text>"
            for x, y, text, is_bold in letterings
        ),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _font(is_bold: bool) -> Path:
    from matplotlib import get_data_path

    return Path(get_data_path(), "fonts", "ttf", _FONTS[is_bold])


@cache
def _letters() -> frozenset[str]:
    from matplotlib.ft2font import FT2Font

    plain, bold = (FT2Font(str(_font(x))).get_charmap() for x in (False, True))
    return frozenset(map(chr, plain.keys() & bold.keys()))


def lacking(drawing: Drawing) -> list[str]:
    """List the characters that `painted` writes in Latin letters, since its font has none."""
    return sorted({x for lettering in drawing.letterings for x in lettering.text} - _letters())


def painted(drawing: Drawing, kind: str) -> bytes:
    """:param kind: "pdf" or "png"."""
    import matplotlib as mpl  # it is slow to import
    from matplotlib import figure, lines

    latin, file = {ord(x): anyascii(x) or "□" for x in lacking(drawing)}, io.BytesIO()
    with mpl.rc_context():
        mpl.rcdefaults()  # the user's own settings must have no bearing
        mpl.rcParams["pdf.fonttype"] = 42  # TrueType, since journals refuse Type 3
        page = figure.Figure((WIDTH / 72, drawing.height / 72))
        for x, y, to_x, to_y in drawing.strokes:
            ends = (x / WIDTH, to_x / WIDTH), (1 - y / drawing.height, 1 - to_y / drawing.height)
            page.add_artist(lines.Line2D(*ends, color="black", linewidth=LINE))
        for x, y, text, is_bold in drawing.letterings:
            at, font = (x / WIDTH, 1 - y / drawing.height), _font(is_bold)
            page.text(
                *at, text.translate(latin), font=font, size=drawing.type_size, parse_math=False
            )
        undated = {"CreationDate": None} if kind == "pdf" else None
        page.savefig(file, format=kind, dpi=_DOTS_PER_INCH, metadata=undated)
    return file.getvalue()
