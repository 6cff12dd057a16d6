"""What a cell in the linguist's column of sets may hold."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lingpy_em.data.table import NARROW, clean
from lingpy_em.support.errors import InputError

#: In lower case, what people, R, pandas and spreadsheets write for nothing.
NOTHING = frozenset(
    """0 # ? ?? ??? - -- --- – — − * . na n/a n.a. #n/a #na #nv <na> nan null
    none""".split()  # noqa: SIM905
)
UNJUDGED = NOTHING | {"nil", "n.d.", "unknown", "unclear", "unjudged", "unsure", "missing", "todo"}

# EDICTOR puts ! before the id of an irregular reflex. A minus marks a loan.
_ID = re.compile(r"!?(?P<before>\??)(?P<minus>[-–−]?)(?P<label>\*?\w.*?)(?P<after>\?*|\(\?\))")
_PLAIN = re.compile("[1-9][0-9]*")
_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:[.,]0+)?")
_BETWEEN = re.compile(r"\s*[,;/&+]\s*(?!0+\b)|\s+(?!\(?\?\)?(?:$|[,;]))")
#: Beside others in a cell, or among numbers, only these are ids, and no remark or part of one.
_CODE = re.compile(r"[^\W\d_]?[A-Z]?|[IVX]+|[\w.:-]*\d[\w.:'-]*")
#: Where sets go by letters, `aa` follows `z`.
_LETTERS = re.compile(rf"{_CODE.pattern}|[a-z]{{2}}")
_TEXT = re.compile(r"[^=#@\"<>!]{1,100}")
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?([./])\d\d?\1\d{4}|\d\d?:\d\d:\d\d.*"
    r"|\d\d?[-. ]+(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b.*"
)
_THOUSANDS = re.compile(r"-?[1-9]\d?[,\u00a0\u202f]\d{3}")


class TypedId(NamedTuple):
    #: Empty for a morpheme that is not judged.
    label: str
    loan: bool = False
    doubtful: bool = False


#: Those of one cell.
Ids = tuple[TypedId, ...]


def label_from(ids: Ids) -> str:
    """One label for a word, made of those of its morphemes; empty if none is judged."""
    return "-".join(x.label or "0" for x in ids) if any(x.label for x in ids) else ""


@lru_cache(maxsize=2**16)
def ids_from(text: str, of_morphemes: bool = False) -> Ids:
    """:param of_morphemes: Whether a space always stands between two ids, whatever they are."""
    if _PLAIN.fullmatch(text):  # nearly all are
        return (TypedId(text),)
    if not (text := clean(text.translate(NARROW))):
        return ()
    if not of_morphemes and (ways := text.split(" or "))[1:] and all(map(_CODE.fullmatch, ways)):
        return tuple(typed_id(x)._replace(doubtful=True) for x in ways)
    if text.casefold() not in UNJUDGED:
        pieces = text.split() if of_morphemes else filter(None, _BETWEEN.split(text))
        ids = tuple(map(typed_id, pieces))
        if of_morphemes or all(_CODE.fullmatch(x.label) for x in ids):
            return ids
    return (typed_id(text),)


def typed_id(text: str) -> TypedId:
    if text.casefold() in UNJUDGED:
        return TypedId("")
    bracketed = re.fullmatch(r"\(([^()]+)\)", text)
    if not (found := _ID.fullmatch(bracketed[1] if bracketed else text)):
        return TypedId("-".join(text.split()))
    label = "-".join(found["label"].split())
    number = _WHOLE_NUMBER.fullmatch(label)
    label = number[1] if number else label
    doubtful = bool(bracketed or found["before"] or found["after"])
    return TypedId("") if label == "0" else TypedId(label, bool(found["minus"]), doubtful)


@lru_cache(maxsize=2**16)
def is_code(text: str) -> bool:
    """Whether it holds only numbers or single letters, as no word does."""
    if " " in text and "," not in text and sum(map(str.islower, text.split())) > 1:
        return False  # segments
    return text.isdecimal() or all(
        re.fullmatch(r"[A-Za-z]?|[IVX]+|[A-Z]{0,3}[\d.]+[a-z]?", x.label) for x in ids_from(text)
    )


def refuse_strange_ids(
    cells: Sequence[str], header: str, of_morphemes: bool, place: Callable[[int], str]
) -> None:
    """Any remark would else be a set. A word can be an id only where most ids are words."""
    uses = Counter(cells)
    distinct = {text: ids_from(text, of_morphemes) for text in uses if not _PLAIN.fullmatch(text)}
    judged = Counter(
        {x: n for x, n in uses.items() if x not in distinct or label_from(distinct[x])}
    )
    coded = sum(n for text, n in judged.items() if all(map(is_code, text.split())))
    lettered = sum(n for text, n in judged.items() if len(text) == 1 and text.islower())
    half = judged.total() / 2
    plausible = _LETTERS if lettered > half else _CODE if coded > half else _TEXT
    advice = {}
    for text, ids in distinct.items():
        if _DATE.fullmatch(text):
            advice[text] = "is a date, which a spreadsheet may have made of an id; type it as text"
        elif _THOUSANDS.fullmatch(text):
            advice[text] = "can be one id or two; remove the separator, or put ', ' between two ids"
        elif not all(plausible.fullmatch(x.label) for x in ids if x.label) or (
            plausible is not _TEXT and len(ids) == 1 and re.search(r"\w \w", text) and ids[0].label
        ):
            advice[text] = (
                "is not the id of a set; write an id such as 12 (12? if doubtful, -12 for a loan), "
                "or leave it empty"
            )
    for row, text in enumerate(cells):
        if text in advice:
            raise InputError(
                f"{place(row)}: {text!r}{f' under {header}' * bool(header)} {advice[text]}"
            )
