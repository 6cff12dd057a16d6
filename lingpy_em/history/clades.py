"""A rooted tree as its clades, each with a name."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from lingpy_em.support.names import UniqueNames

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
    #: The probability that the root is not within it, which would turn its changes round.
    rooted: float = 1.0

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

    @property
    def name_by_ends(self) -> str:
        """A clade is named after a language at each of its ends, as Indo-Iranian is."""
        return "-".join(sorted(min(x.languages) for x in (self.children[0], self.children[-1])))

    @staticmethod
    def joining(name: str, children: list["Clade"], length: float | None) -> "Clade | None":
        """A single child takes the clade's place, and its branch grows by that length."""
        if len(children) != 1:
            return Clade(name, children, length) if children else None
        (child,) = children
        total = None if length is None or child.length is None else length + child.length
        return replace(child, length=total)

    def _resolved(self, languages: frozenset[str]) -> "Clade | None":
        """If these are several of one node's children, they get a clade of their own there."""
        node = self.ancestor_of(languages)
        own = [x for x in node.children if x.languages <= languages]
        clade = Clade("", own, None if any(x.length is None for x in own) else 0.0)
        if clade.languages != languages or node.languages == languages:
            return None
        node.children = [clade, *(x for x in node.children if x not in own)]
        return clade

    def allows(self, languages: frozenset[str]) -> bool:
        """Tell whether these are a clade, or could be one without breaking another."""
        others = (x.languages for x in self)
        return all(x <= languages or x >= languages or x.isdisjoint(languages) for x in others)

    def with_clade(self, languages: frozenset[str], is_rooted: bool) -> "Clade":
        """Make these a clade. They gather where most of them are, unless another root is enough."""
        if self.allows(languages):
            self._resolved(languages)
            return self
        if not is_rooted and (turned := self.rooted_at(languages)):
            return turned
        home = max((x for x in self if x.languages <= languages), key=lambda x: len(x.languages))

        def pruned(node: Clade, inside: bool) -> Clade | None:
            if node is home and not inside:
                return pruned(self, True)
            if node.languages <= languages or node.languages.isdisjoint(languages):
                return node if (node.languages <= languages) == inside else None
            children = [x for child in node.children if (x := pruned(child, inside))]
            return Clade.joining("", children, node.length)

        return pruned(self, False) or self

    def with_name(self, name: str, languages: frozenset[str], kept: Collection[str]) -> "Clade":
        """Name the highest node of these languages. A tip or a kept name gets a node above it."""
        if self.languages != languages:
            self.children = [
                x.with_name(name, languages, kept) if x.languages >= languages else x
                for x in self.children
            ]
        elif self.name != name and (self.name in kept or not self.children):
            half = None if self.length is None else self.length / 2
            return Clade(name, [replace(self, length=half)], half)
        else:
            self.name = name
        return self

    def rooted_at(self, outgroup: Collection[str]) -> "Clade | None":
        """The root moves to the middle of the branch that parts the outgroup, if there is one.

        The clades between the old root and the new are turned round, and so lose their names.
        """
        sides = frozenset(outgroup), self.languages.difference(outgroup)
        target = next((x for x in self if x is not self and x.languages in sides), None)
        target = target or self._resolved(sides[0]) or self._resolved(sides[1])
        if target is None:
            return None
        if target in self.children and len(self.children) == 2:
            return self
        half = None if target.length is None else target.length / 2
        clade, rest = self, None
        while clade is not target:
            child = next(x for x in clade.children if x.languages >= target.languages)
            others = [x for x in (*clade.children, rest) if x is not None and x is not child]
            rest = Clade.joining("", others, half if child is target else child.length)
            clade = child
        return Clade("", [replace(target, length=half), *filter(None, [rest])])


def with_names(trees: Sequence[Clade]) -> None:
    """Give a name to each clade that has none."""
    taken = UniqueNames(clade.name for tree in trees for clade in tree if clade.name)
    for tree in trees:
        tree.name = tree.name or (taken.add(ROOT) if len(trees) == 1 else "")
        for clade in (clade for clade in tree if not clade.name):
            clade.name = taken.add(clade.name_by_ends)
