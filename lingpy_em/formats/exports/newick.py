"""Trees in the Newick format: the linguist's own, and ours with the names of its clades."""

import re
import sys
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import newick

from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.table import UniqueNames
from lingpy_em.history.clades import Clade
from lingpy_em.history.trees import quoted
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import file_errors
from lingpy_em.support.limits import MAX_LANGUAGES, check_file_size, check_limit

#: Newick wants an underscore there. Quoted names and comments are passed over.
_SPACE_IN_NAME = re.compile(r"('[^']*'|\[[^]]*])|(?<=\w) +(?=\w)")


def read_trees(path: Path, names: LanguageNames, daughters: Collection[str]) -> list[Clade]:
    """One for each group. The list's other languages, such as excluded ones, are left out."""
    with file_errors(path, "read"):
        check_file_size(path, path.stat().st_size, 5)
        content = path.read_bytes()
    check_limit(str(path), content.count(b"("), "clades", MAX_LANGUAGES)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 8 * content.count(b"(") + 1000))
    try:
        text = _SPACE_IN_NAME.sub(lambda x: x[1] or "_", content.decode("utf-8-sig").strip())
        nodes = [] if text.upper().startswith("#NEXUS") else newick.loads(text, strip_comments=True)
        if all(node.is_leaf for node in nodes):
            raise ValueError("it must hold a tree, such as ((A,B),C);")
        taken = UniqueNames(names.names)
        trees = [_clade(node, names, str(path), taken) for node in nodes]
    except InputError:
        raise
    except (ValueError, IndexError, AssertionError) as error:
        raise InputError(f"{path}: not a tree in the Newick format: {error}") from None
    leaves = Counter(clade.name for tree in trees for clade in tree if not clade.children)
    if twice := [name for name, n in leaves.items() if n > 1]:
        raise InputError(f"{path}: the tree has {some(twice)} twice")
    if lacking := sorted(set(daughters) - leaves.keys()):
        raise InputError(
            f"{path}: the tree lacks {some(lacking)}; add each, or use --exclude-language, "
            "or --proto for the proto-language"
        )
    return [found for tree in trees if (found := tree.only(daughters))]


def _clade(node: newick.Node, names: LanguageNames, place: str, taken: UniqueNames) -> Clade:
    label, length = (node.unquoted_name if node.name else "").strip(), node.length or None
    if node.is_leaf:  # Newick writes a space as an underscore
        return Clade(names.get(label) or names.one(label.replace("_", " "), place), [], length)
    label = label if str(node.name).startswith("'") else label.replace("_", " ")
    children = [_clade(child, names, place, taken) for child in node.descendants]
    is_support = re.fullmatch(r"[\d./]*", label)
    return Clade(
        "" if is_support else taken.add(label) if not names.get(label) else label, children, length
    )


def tree_text(tree: Clade) -> str:
    """A clade's support is a comment, as FigTree reads it, since its label is its name."""

    def text(clade: Clade) -> str:
        below = f"({','.join(map(text, clade.children))})" * bool(clade.children)
        support = f"[&support={clade.support}]" * (clade.support is not None)
        has_length = clade.length is not None and clade is not tree
        return below + quoted(clade.name) + support + (f":{clade.length:.5f}" if has_length else "")

    return f"{text(tree)};" if tree.children else f"({quoted(tree.name)});"
