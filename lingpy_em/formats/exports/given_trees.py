"""The linguist's own trees, with the labels that other programs write matched to a list."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.exports.glottolog import CODE, GlottologLabel, languages_by_code
from lingpy_em.formats.exports.newick import clade_label
from lingpy_em.formats.exports.taxa import taxa_of
from lingpy_em.formats.exports.tree_file import ONE_TREE, labelled_trees
from lingpy_em.history.clades import Clade
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.names import UniqueNames

#: Figures of support are a whole label, or follow a name: `1.0e+00`, `95/100`, `Tongic/87`.
_SUPPORT = re.compile(r"(^|/)[-+]?\d*\.?\d+([eE][-+]?\d+)?%?(?=/|$)")


class GivenTrees(NamedTuple):
    #: There is one for each group, with the daughter languages as its tips.
    trees: list[Clade]
    #: These are the labels of the tips that the list does not have.
    strangers: list[str]
    #: Programs write an unrooted tree with three branches at a root that has no name.
    may_be_unrooted: bool
    #: These languages of the list stand at inner nodes.
    ancestors: list[str]
    place: str

    def rooted_at(self, outgroup: Sequence[str]) -> tuple[list[Clade], list[str]]:
        """Give the trees with this root, and notes on how they were read."""
        trees, notes, unused = [], [], list[str]()
        for tree in self.trees:
            own = [name for name in outgroup if name in tree.languages]
            if len(own) == len(tree.languages) and self.trees[1:]:
                unused, own = unused + own, []
            if (rooted := tree.rooted_at(own) if own else tree) is None:
                raise InputError(
                    f"{self.place}: no branch of the tree parts {some(own)} from the other "
                    "languages; name another outgroup"
                )
            if turned := set(self.ancestors) & {x.name for x in tree} - {x.name for x in rooted}:
                raise InputError(
                    f"{self.place}: with this outgroup, {some(sorted(turned))} would be no "
                    "ancestor of its languages; leave out --outgroup"
                )
            trees.append(rooted)
        if self.strangers:
            notes.append(
                f"In your tree but not in your list, and left out: {some(self.strangers, 5)}"
            )
        if unused:
            notes.append(
                f"In the outgroup, but a tree of their own, so they root none: {some(unused)}"
            )
        if self.may_be_unrooted and len(unused) == len(outgroup):
            notes.append(
                "Your tree has more than two branches at its root. If it is unrooted, as those of "
                "MrBayes and IQ-TREE mostly are, set the root with --outgroup"
            )
        return trees, notes


class _Labels:
    """This finds the languages of a list that a label stands for."""

    def __init__(self, lexicon: Lexicon, place: str) -> None:
        self._names, self._place = lexicon.languages, place
        self.by_code = languages_by_code(lexicon)
        self._coded = {x for code, own in self.by_code.items() if CODE.fullmatch(code) for x in own}
        self._by_taxon = {taxon: name for name, taxon in taxa_of(self._names.names).items()}
        self._by_letters = defaultdict(list)
        for name in self._names.names:
            self._by_letters[_letters(name)].append(name)

    def named(self, text: str) -> list[str]:
        """If no name fits exactly, signs and accents are ignored, since programs change them."""
        if name := self._by_taxon.get(text) or self._names.get(text):
            return [name]
        return self._by_letters.get(_letters(text), []) if _letters(text) else []

    def of(self, node: Clade) -> list[str]:
        """In Glottolog, a language that has dialects is an inner node."""
        label = GlottologLabel.of(node.name)
        if coded := self.by_code.get(label.code or label.name):
            return coded
        fitting = self.named(label.name) if label.code or not node.children else []
        # A language with another code is only a namesake.
        fitting = [name for name in fitting if not (label.code and name in self._coded)]
        if len(fitting) > 1:
            raise InputError(
                f"{self._place}: {node.name!r} may be {' or '.join(map(repr, fitting))}; "
                "write the name as your list has it, between ' and '"
            )
        return fitting

    def doubt(self, node: Clade) -> tuple[bool, ...]:
        """Of the nodes that fit a language, it takes the least doubtful one."""
        label = GlottologLabel.of(node.name)
        is_coded = (label.code or label.name) in self.by_code
        spellings = {label.name, label.name.replace("_", " ")}
        is_exact = label.name in self._by_taxon or not spellings.isdisjoint(self._names.names)
        return not is_coded, not (is_coded or is_exact), not label.is_language, bool(node.children)


def _letters(name: str) -> str:
    return re.sub("[^a-z0-9]", "", anyascii(name).lower())


def read_trees(path: Path, lexicon: Lexicon, daughters: Collection[str]) -> GivenTrees:
    """Tips that are no daughters are left out. A language that is no tip may be a clade."""
    labels, trees = _Labels(lexicon, str(path)), _distinct_trees(path)
    nodes_of, strangers = defaultdict(list), []
    for node in (node for tree in trees for node in tree):
        for language in (languages := labels.of(node)):
            nodes_of[language].append(node)
        if node.name and not (languages or node.children):
            strangers.append(node.name)
    recorded = {word.language for word in lexicon.words if word.usable} - nodes_of.keys()
    inner = {x: _clade_name(x, labels) for tree in trees for x in tree if x.children}
    ancestors = {node for node, name in inner.items() if name in recorded}
    daughters = set(daughters) - {inner[node] for node in ancestors}
    if lacking := sorted(set(daughters) - nodes_of.keys()):
        raise InputError(f"{path}: the tree lacks {some(lacking)}{_advice(lacking, strangers)}")
    languages_at = defaultdict(list)
    for language in sorted(daughters):
        best, *others = sorted(nodes_of[language], key=labels.doubt)
        if others and labels.doubt(others[0]) == labels.doubt(best):
            both = (
                f", as {best.name!r} and {others[0].name!r}" if others[0].name != best.name else ""
            )
            raise InputError(f"{path}: the tree has {language} twice{both}; remove one")
        languages_at[best].append(language)
        strangers += [node.name for node in others if not node.children]
    placed = [x for tree in trees if (x := _placed(tree, languages_at, ancestors))]
    for tree in placed:
        tree.length = None  # a root has no branch above it
    taken = UniqueNames(daughters)
    for clade in (clade for tree in placed for clade in tree if clade.children):
        name = _clade_name(clade, labels)
        clade.name = taken.add(name) if name else ""
    used = sorted(recorded.intersection(x.name for tree in placed for x in tree if x.children))
    may_be_unrooted = any(x.children[2:] and not x.name for x in trees)
    return GivenTrees(placed, strangers, may_be_unrooted, used, str(path))


def _distinct_trees(path: Path) -> list[Clade]:
    """MrBayes may write its consensus twice, with and without the figures of support."""
    by_tips: dict[frozenset[str], Clade] = {}
    for tree in labelled_trees(path):
        first = by_tips.setdefault(tree.languages, tree)
        if {clade.languages for clade in first} != {clade.languages for clade in tree}:
            raise InputError(
                f"{path}: the file has several trees of the same languages; {ONE_TREE}"
            )
    return list(by_tips.values())


def _advice(lacking: list[str], strangers: list[str]) -> str:
    if any(re.fullmatch(r".*[a-z0-9]{4}[0-9]{4}(].*)?", label) for label in strangers):
        return "; give each its Glottocode in a column GLOTTOCODE, or use --exclude-language"
    hint = LanguageNames(strangers).hint(lacking[0])
    return f"{hint}; add each, or use --exclude-language, or --proto for the proto-language"


def _placed(
    node: Clade, languages_at: Mapping[Clade, list[str]], ancestors: Collection[Clade]
) -> Clade | None:
    """A node's languages become tips. They are the sisters of any of its dialects in the list."""
    kept = [
        Clade(name, [], None if node.length is None else 0.0) for name in languages_at.get(node, [])
    ]
    kept += filter(None, [_placed(child, languages_at, ancestors) for child in node.children])
    if kept and node in ancestors:  # it stays, even with one daughter
        return Clade(node.name, kept, node.length)
    return Clade.joining(node.name, kept, node.length)


def _clade_name(clade: Clade, labels: _Labels) -> str:
    """Our own trees have lost the spelling of some names, and here get it back."""
    text = _SUPPORT.sub("", GlottologLabel.of(clade.name).name).strip("/ ")
    if text in (clade.name_by_ends, clade_label(clade.name_by_ends)):
        return clade.name_by_ends
    fitting = labels.named(text)
    return fitting[0] if len(fitting) == 1 else text.replace("_", " ")
