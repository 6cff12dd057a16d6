"""The ways in which a grid gives its cognate sets besides a column beside each word.

Their ids are replaced by numbers that hold in the whole list, so that an output needs no option.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import ids_from, is_code
from lingpy_em.formats.tables.cells import most

_UNJUDGED = "*?-–0."
_SET_ROW = re.compile(r"(?i)\b(cog\w*|sets?|class(es)?|codes?)\b")

#: Names a set within its concept; None for a word that is not judged.
Code = Hashable | None


def codes_length(cells: Sequence[str]) -> int:
    """Of a column like `aaab`, which has a code for each language in turn; 0 for any other."""
    if not cells:
        return 0
    length = Counter(map(len, cells)).most_common(1)[0][0]
    allowed = {*"abcdefghijklmnopqrstuvwxyz"[:length], *"123456789"[:length], *_UNJUDGED}
    fitting = sum(len(text) == length and set(text.casefold()) <= allowed for text in cells)
    return length if length > 1 and fitting >= 0.8 * len(cells) else 0


def code_at(codes: str, position: int) -> str:
    return "" if codes[position] in _UNJUDGED else codes[position]


def is_row_of_codes(key: str, above: str, cells: Sequence[str]) -> bool:
    """Whether it has the sets of the words above it, under no name or a name like theirs."""
    name, other = (re.sub(r"[\W_]+", "", text).casefold() for text in (key, above))
    follows = not name or name == other or bool(_SET_ROW.search(key))
    return follows and any(cells) and all(map(is_code, cells))


def names_sets(header: str, keys: Sequence[str]) -> bool:
    """A root beside a concept's only row says nothing of which words come from it."""
    return bool(headers.ROOT.fullmatch(header)) and len(set(keys)) < len(keys)


def are_numbers(cells: Sequence[str]) -> bool:
    return most(cells, lambda text: all(x.label.isdecimal() for x in ids_from(text) if x.label))


def numbered(concepts: Sequence[str], cells: Sequence[str], whole: bool) -> list[str]:
    """:param whole: Whether a cell is one name, such as a root, and not a cell of ids."""

    def parts(text: str) -> list[tuple[str, str, str]]:
        if whole:
            return [("", text, "")] * bool(any(x.label for x in ids_from(text)))
        found = (x for x in ids_from(text) if x.label)
        return [("-" * x.loan, x.label.casefold(), "?" * x.doubtful) for x in found]

    found = list(zip(concepts, map(parts, cells), strict=True))
    keys = sorted({(concept, label) for concept, own in found for _, label, _ in own})
    numbers = {key: number for number, key in enumerate(keys, 1)}
    return [
        ", ".join(f"{minus}{numbers[concept, label]}{doubt}" for minus, label, doubt in own)
        for concept, own in found
    ]
