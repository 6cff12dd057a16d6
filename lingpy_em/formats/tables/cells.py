"""What the cells of a table mean, in every format."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import TypeVar

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import clean, name_key
from lingpy_em.formats.tables.rows import Merged
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import segment_cell

Item = TypeVar("Item")

# What people, R and spreadsheets write for "no word". In lower case, `na` is a word.
_NO_WORD = re.compile(
    r"NA|NULL|NaN|None|#|/|#[A-Z/0]+[?!]?|(?i:[(\[]none[)\]]|xxx+|[(\[<{]?"
    r"(n/a|n\.[ad]\.|missing|unknown|(see|cf\.|same as) \S.*"
    r"|no (data|word|entry|form|term|item|equivalent|cognate|reflex|response|answer|translation)s?"
    r"( found| known| given| available)?"
    r"|((data|word|entry|form|term|item) )?"
    r"not (known|elicited|recorded|attested|found|given|available|applicable|collected|used))"
    r"\.?[)\]>}]?)"
)
_FORMULA_SIGNS = tuple('=+-@"')
_DITTO = re.compile(r"""[- ]*(["”“〃]|''|,,)[- ]*""")


def cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column].strip()


def is_no_word(text: str) -> bool:
    return _NO_WORD.fullmatch(text) is not None


def is_blank(text: str) -> bool:
    """Whether a cell has no more than a sign for "nothing"."""
    return not text.strip("?-–— \t\n") or is_no_word(text.strip())


def as_text(cell: str) -> str:
    """So that a spreadsheet sees no formula and no quotation. LingPy and EDICTOR drop the space."""
    return " " + cell if cell.startswith(_FORMULA_SIGNS) and cell.strip("-0123456789. ") else cell


def items_in(text: str, between: str) -> list[Form]:
    """The segments in each item of a cell of segments. CLDF may make its items the morphemes."""
    if between == " ":
        return [(segment,) for segment in text.split()]
    return [segment_cell(item) for item in text.split(between) if item.strip()]


def segments_text(segments: Form, between: str) -> str:
    return " ".join(segments).replace(" + ", "+") if between == "+" else between.join(segments)


def written_form(lexicon: Lexicon, row: int) -> str:
    """Give a word's form as the user gave it, or else its segments joined."""
    return cell(lexicon.table.rows[row], lexicon.columns.form) or lexicon.words[row].spelling


def written_forms(lexicon: Lexicon) -> list[str]:
    return [written_form(lexicon, row) for row in range(len(lexicon.words))]


def most(items: Collection[Item], test: Callable[[Item], object], share: float = 0.5) -> bool:
    return sum(bool(test(item)) for item in items) > share * len(items)


def repeats_above(text: str) -> bool:
    return isinstance(text, Merged) or not text.strip() or bool(_DITTO.fullmatch(clean(text)))


def names_in(rows: list[list[str]], column: int, fill_down: bool = False) -> list[str]:
    """Those of languages or concepts. A ditto mark repeats the one above.

    :param fill_down: Whether an empty cell does so too.
    """
    names = [clean(row[column]) for row in rows]
    for i in range(1, len(names)):
        if _DITTO.fullmatch(names[i]) or (fill_down and not names[i]):
            names[i] = names[i - 1]
    return names


def unify_names(names: list[str], partners: list[str]) -> list[str]:
    """Names that differ only by a slip of typing, in their commonest spelling.

    They stay apart if both occur with one partner, as the concepts "Essen" and "essen" would.
    """
    uses = Counter(names)
    keys = {name: name_key(name) for name in uses}
    spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name, partner in set(zip(names, partners, strict=True)):
        spellings[keys[name], partner].add(name)
    distinct = {key for (key, _), found in spellings.items() if len(found) > 1}
    usual = {
        keys[name]: name
        for name in sorted(uses, key=lambda name: (uses[name], -len(name), name.isascii(), name))
    }
    return [name if keys[name] in distinct else usual[keys[name]] for name in names]


def lingpy_id(text: str) -> int | None:
    """The id as a number, if LingPy can hold it unchanged."""
    return int(text) if re.fullmatch(r"[1-9][0-9]{0,14}", text) else None


def free_ids(ids: Sequence[str]) -> "count[int]":
    return count(max((lingpy_id(text) or 0 for text in ids), default=0) + 1)
