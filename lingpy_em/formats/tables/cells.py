"""What the cells of a table mean, in every format."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import clean, name_key

# What people, R and spreadsheets write for "no word". In lower case, `na` is a word.
_NO_WORD = re.compile(
    r"NA|NULL|NaN|None|#[A-Z/0]+[?!]?|(?i:\(none\)|xxx+|[(\[]?"
    r"(n/a|n\.[ad]\.|no (data|word|entry|form)|not (known|elicited|recorded|attested)"
    r"|missing|unknown)[)\]]?)"
)
_FORMULA_SIGNS = tuple('=+-@"')
_DITTO = re.compile(r"""[- ]*(["”“〃]|''|,,)[- ]*""")


def cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column].strip()


def is_no_word(text: str) -> bool:
    return _NO_WORD.fullmatch(text) is not None


def as_text(cell: str, mark: str = " ") -> str:
    """So that a spreadsheet sees no formula and no quotation. LingPy and EDICTOR drop the space."""
    return mark + cell if cell.startswith(_FORMULA_SIGNS) and cell.strip("-0123456789. ") else cell


def written_forms(lexicon: Lexicon) -> list[str]:
    """Each word's form as the user gave it, or else its segments joined."""
    rows = zip(lexicon.table.rows, lexicon.words, strict=True)
    return [cell(row, lexicon.columns.form) or word.spelling for row, word in rows]


def names_in(rows: list[list[str]], column: int) -> list[str]:
    """Those of languages or concepts. A ditto mark repeats the one above."""
    names = [clean(row[column]) for row in rows]
    for i in range(1, len(names)):
        if _DITTO.fullmatch(names[i]):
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
