"""Writing trees in the part of the Newick format that FigTree, ape and BEAST 2 all read.

That part has no comments and no quotation marks. So a clade's one label holds both its name and
its support, as in `Dutch-German/94`.
"""

from collections.abc import Sequence

from lingpy_em.formats.exports.taxa import TaxonNames, plain
from lingpy_em.history.clades import Clade


def clade_label(name: str) -> str:
    """A clade is in no matrix, so its name can keep its hyphens."""
    return "-".join(plain(part) for part in name.split("-") if part)


def trees_text(trees: Sequence[Clade], taxa: TaxonNames) -> str:
    """Each tree has a line. The last has no line break, which some readers take for a tree."""

    def node(clade: Clade) -> str:
        if not clade.children:
            return taxa[clade.name]
        support = "" if clade.support is None else str(clade.support)
        label = "/".join(filter(None, [clade_label(clade.name), support]))
        return f"({','.join([branch(child) for child in clade.children])}){label}"

    def branch(clade: Clade) -> str:
        return node(clade) if clade.length is None else f"{node(clade)}:{clade.length:.5f}"

    return "\n".join(f"{node(x)};" if x.children else f"({node(x)});" for x in trees)
