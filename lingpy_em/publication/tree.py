"""The tree as a drawing: to scale, with the innovations of each clade."""

import math
from collections import Counter
from collections.abc import Iterator

from lingpy_em.history.clades import Clade
from lingpy_em.history.innovations import SOUND_CHANGE
from lingpy_em.publication.document import (
    HEIGHT,
    WIDTH,
    Drawing,
    Element,
    Figure,
    Lettering,
    Paragraph,
    Stroke,
    in_words,
    printable,
    width_of,
)
from lingpy_em.publication.study import Study
from lingpy_em.support.errors import counted

#: The least and the greatest height of a row, and the room that a page has for the rows.
_TIGHT, _LOOSE, _ROOM = 7.0, 14.0, HEIGHT - 125
_LEFT, _GAP = 2.0, 3.0


class TreeDrawing:
    """Each node has a row, between its children's. So the room to its right is free for text."""

    def __init__(self, study: Study) -> None:
        self._study, tree = study, study.tree
        self.rows = _in_rows(tree)
        self._pitch = max(_TIGHT, min(_LOOSE, _ROOM / len(self.rows)))
        self._size = min(9.0, 0.9 * self._pitch)
        branches, changes = list(tree)[1:], Counter(x.clade for x in study.changes)
        self.has_lengths = None not in (own := [x.length for x in branches]) and any(own)
        self._depths = {tree: 0.0}
        for node in tree:
            for x in node.children:
                length = max(x.length or 0, 0) if self.has_lengths else changes[x.name]
                self._depths[x] = self._depths[node] + length
        names = max(width_of(x.name, self._size) for x in self.rows if not x.children)
        reach = max(0.2 * WIDTH, min(0.5 * WIDTH, WIDTH - names - _LEFT - _GAP))
        self._deepest = max(self._depths.values()) or 1
        self._scale = reach / self._deepest

    def drawn(self, start: int, stop: int) -> Drawing:
        """Draw these rows, with the scale below them."""
        y = {node: (n - start + 0.5) * self._pitch for n, node in enumerate(self.rows)}
        x = {node: _LEFT + depth * self._scale for node, depth in self._depths.items()}
        shown, strokes, letterings = self.rows[start:stop], [], []
        bottom = len(shown) * self._pitch
        for node in (node for node in self.rows if node.children):
            ends = [y[node], *(y[child] for child in node.children)]
            if (top := max(min(ends), 0)) < (end := min(max(ends), bottom)):
                strokes.append(Stroke(x[node], top, x[node], end))
            strokes += [Stroke(x[node], y[c], x[c], y[c]) for c in node.children if c in shown]
        for node in shown:
            at = x[node] + _GAP, y[node] + 0.33 * self._size
            if text := self._label(node, WIDTH - at[0]):
                letterings.append(Lettering(*at, text, not node.children))
        unit = 10 ** math.floor(math.log10(self._deepest / 2))
        unit = unit if self.has_lengths else max(unit, 1)
        text = f"{unit:g}" if self.has_lengths else counted(unit, "sound change")
        strokes.append(Stroke(_LEFT, bottom + 9, end := _LEFT + unit * self._scale, bottom + 9))
        letterings.append(Lettering(end + _GAP, bottom + 9 + 0.33 * self._size, text))
        return Drawing(bottom + 16, self._size, strokes, letterings)

    def _label(self, node: Clade, room: float) -> str:
        """It has as many sound changes as fit, with the strongest first."""
        study, name = self._study, node.name
        if not node.children or node is study.tree:
            return printable(name) * (not node.children or name in study.named)
        name += "" if node.support is None else f" {node.support}%"
        own = [x for x in study.innovations if x.clade == node.name]
        sounds = [
            f"({study.text_of(x)})" if x.weakness else study.text_of(x)
            for x in sorted(own, key=lambda x: (bool(x.weakness), -len(x.examples)))
            if x.kind == SOUND_CHANGE
        ]
        words = [counted(len(own) - len(sounds), "new word")] * (len(own) > len(sounds))
        for size in range(len(sounds), -1, -1):
            rest = counted(len(sounds) - size, "more change" if size else "sound change")
            items = sounds[:size] + [rest] * (size < len(sounds)) + words
            text = printable(": ".join(filter(None, [name, "; ".join(items)])))
            if width_of(text, self._size) <= room:
                return text
        return printable(name)

    @property
    def caption(self) -> str:
        study = self._study
        whose = "as we assume it" if study.is_tree_given else "as the program proposes it"
        scale = "the number of its sound changes"
        if self.has_lengths:
            evidence = "shared words" if study.family.has_concepts else "the sounds of cognates"
            scale = "as in our tree" if study.is_tree_given else f"the distance in {evidence}"
        has_support = any(x.support is not None for x in self.rows if x.children)
        assumed = [x.name for x in study.subgroups if study.is_assumed(x)]
        if assumed and not study.is_tree_given:
            whose += f", given that we assume {in_words(assumed)}"
        return (
            f"The tree below {study.name}, {whose}. "
            + "Its root is only a guess. " * (not study.is_root_given)
            + f"The length of a branch is {scale}. "
            + "Percentages are bootstrap support. " * has_support
            + "Each subgroup has its innovations: a question mark shows a guess of the program, "
            "and parentheses show weak evidence."
        )


def _in_rows(clade: Clade) -> list[Clade]:
    parts, half = list(map(_in_rows, clade.children)), len(clade.children) // 2
    return [node for part in (*parts[:half], [clade], *parts[half:]) for node in part]


def tree(study: Study) -> Iterator[Element]:
    drawing = TreeDrawing(study)
    size, inner = len(drawing.rows), sum(bool(x.children) for x in drawing.rows) - 1
    groups = counted(inner, "subgroup") if inner else "no subgroups"
    yield Paragraph([f"The tree has {counted(len(study.languages), 'language')} and {groups}."])
    pages = math.ceil(size / (_ROOM // _TIGHT + 2))
    for page in range(pages):
        part = f" Part {page + 1} of {pages}." * (pages > 1)
        rows = page * size // pages, (page + 1) * size // pages
        yield Figure(drawing.caption + part, drawing.drawn(*rows))


def whole_trees(studies: list[Study]) -> Figure:
    """Put all trees into one drawing of any height, each below the last."""
    trees, top, strokes, letterings = list(map(TreeDrawing, studies)), 0.0, [], []
    parts = [x.drawn(0, len(x.rows)) for x in trees]
    for part in parts:
        strokes += [x._replace(y=x.y + top, to_y=x.to_y + top) for x in part.strokes]
        letterings += [x._replace(y=x.y + top) for x in part.letterings]
        top += part.height + _LOOSE
    drawing = Drawing(top - _LOOSE, min(x.type_size for x in parts), strokes, letterings)
    return Figure("\n".join(x.caption for x in trees), drawing)
