"""Reading a file of trees, in the Newick or the NEXUS format, without regard to any list."""

import re
import sys
from collections.abc import Iterator, Mapping
from math import isfinite
from pathlib import Path

import newick
from commonnexus import Nexus

from lingpy_em.history.clades import Clade
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import file_errors
from lingpy_em.support.limits import MAX_LANGUAGES, check_limit

#: Glottolog's file of all families has far less.
_MAX_MEGABYTES = 5
ONE_TREE = "give one tree for each family, such as the summary from sumt or TreeAnnotator"

_QUOTED_OR_COMMENT = r"('[^']*'|\[[^]]*])"
#: People type a space where Newick wants an underscore.
_SPACE_IN_NAME = re.compile(rf"{_QUOTED_OR_COMMENT}|(?<=\w) +(?=\w)")
#: BEAST 2 and FigTree put a name between these marks, which neither format knows.
_DOUBLE_QUOTED = re.compile(rf'{_QUOTED_OR_COMMENT}|"([^"]*)"')


def labelled_trees(path: Path) -> Iterator[Clade]:
    """A node's name is its label in the file, which may be empty or a number.

    The trees of a NEXUS file are parsed one by one, so that a long sample can be refused early.
    """
    with file_errors(path, "read"):
        if path.stat().st_size > _MAX_MEGABYTES * 10**6:
            raise InputError(f"{path}: the file has more than {_MAX_MEGABYTES} MB; {ONE_TREE}")
        content = path.read_bytes()
    try:
        text = _DOUBLE_QUOTED.sub(_single_quoted, content.decode("utf-8-sig").strip())
        for part, translation in (
            _nexus_parts(text) if text[:6].upper() == "#NEXUS" else [(text, {})]
        ):
            size = max(tree.count("(") for tree in part.split(";"))
            check_limit(str(path), size, "clades", MAX_LANGUAGES)
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 8 * size + 1000))
            nodes = newick.loads(
                _SPACE_IN_NAME.sub(lambda x: x[1] or "_", part), strip_comments=True
            )
            if all(node.is_leaf for node in nodes):
                raise ValueError("it must hold a tree, such as ((A,B),C);")
            for node in nodes:
                has_lengths = any(x.length for x in list(node.walk())[1:])
                yield _clade(node, translation, has_lengths)
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(f"{path}: not Unicode text; save the tree as UTF-8") from None
    # Both libraries check some of their input only by assertions.
    except (ValueError, LookupError, AssertionError, AttributeError, RecursionError) as error:
        cause = str(error) if isinstance(error, ValueError) else "its syntax is broken"
        raise InputError(f"{path}: not a tree in the Newick or NEXUS format: {cause}") from None


def _single_quoted(found: re.Match[str]) -> str:
    return found[1] or "'" + found[2].replace("'", "''") + "'"


def _nexus_parts(text: str) -> list[tuple[str, Mapping[str, str]]]:
    """Each tree comes as Newick, with the names that the labels of its tips stand for."""
    blocks = Nexus(text).blocks.get("TREES", [])
    try:
        parts = [
            (x.newick_string, block.translate_mapping) for block in blocks for x in block.trees
        ]
    except StopIteration:
        raise ValueError("a command TREE has no tree") from None
    if not parts:
        raise ValueError("it has no complete block TREES")
    return parts


def _clade(node: newick.Node, translation: Mapping[str, str], has_lengths: bool) -> Clade:
    label = (node.unquoted_name or "").strip()
    if not isfinite(node.length):
        raise ValueError(f"a branch has the length {node.length}")
    # Only tips are translated, since the support 1 of a clade does not mean the first language.
    return Clade(
        translation.get(label, label) if node.is_leaf else label,
        [_clade(child, translation, has_lengths) for child in node.descendants],
        # The public attribute gives 0 for a length that is missing.
        node.length if has_lengths and node._length else None,
    )
