"""A rooted tree as its clades, each with a name."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from newick import Node

from lingpy_em.data.table import UniqueNames

ROOT = "root"


@dataclass(eq=False)
class Clade:
    """A language, or a group of languages with a common ancestor."""

    name: str
    children: list["Clade"] = field(default_factory=list)
    #: Of the branch above it, if known.
    length: float | None = None
    support: int | None = None
    languages: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        below = (child.languages for child in self.children)
        self.languages = frozenset().union(*below) or frozenset([self.name])

    def __iter__(self) -> Iterator["Clade"]:
        """It and all below it, each before its children."""
        waiting = [self]
        while waiting:
            yield (clade := waiting.pop())
            waiting += reversed(clade.children)

    def ancestor_of(self, languages: Collection[str]) -> "Clade":
        """The lowest that has them all."""
        clade = self
        while below := [x for x in clade.children if x.languages.issuperset(languages)]:
            clade = below[0]
        return clade

    def only(self, languages: Collection[str]) -> "Clade | None":
        """Without the other languages, and without the nodes that then have one child."""
        if not self.children:
            return self if self.name in languages else None
        kept = [x for x in (child.only(languages) for child in self.children) if x]
        if len(kept) != 1:
            return Clade(self.name, kept, self.length, self.support) if kept else None
        lengths = self.length, kept[0].length
        length = None if None in lengths else sum(filter(None, lengths))
        return Clade(kept[0].name, kept[0].children, length, kept[0].support)


def from_node(node: Node, has_outgroup: bool = False) -> Clade:
    """For a tree of ours. A branch without length is only a tie, but at an outgroup."""
    if node.is_leaf:
        return Clade(node.unquoted_name, [], node.length)
    if len(node.descendants) == 1:  # a language alone
        return from_node(node.descendants[0])
    children = []
    for child in map(from_node, node.descendants):
        is_tie = child.children and not child.length and not has_outgroup
        children += child.children if is_tie else [child]
    return Clade("", children, node.length, int(node.name) if node.name else None)


def with_names(trees: Sequence[Clade], roots: Mapping[Clade, str]) -> None:
    """A clade is named after a language at each of its ends, as Indo-Iranian is.

    :param roots: Those that have a proto-language, with its name.
    """
    taken = UniqueNames(clade.name for tree in trees for clade in tree if clade.name)
    for tree in trees:
        tree.name = roots.get(tree) or tree.name or (ROOT if len(trees) == 1 else "")
        for clade in (clade for clade in tree if not clade.name):
            ends = sorted(min(x.languages) for x in (clade.children[0], clade.children[-1]))
            clade.name = taken.add("-".join(ends))
