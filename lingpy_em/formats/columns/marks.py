"""The words by which people, and their spreadsheets, say yes or no in a column of marks."""

import re

from lingpy_em.data.analysis import Origin
from lingpy_em.data.table import clean, name_key
from lingpy_em.data.typed_ids import LINK

#: Put under CHECKED by us, so that the linguist sees which concepts count as theirs.
CHANGED = Origin.CHANGED.value


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: With TRUE as Excel saves it in its main languages. A spreadsheet turns one into another.
TRUE = _words(
    """1 1.0 1,0 true wahr vrai verdadero verdadeiro vero waar sant sand tosi igaz prawda pravda
    doğru benar истина"""
)
FALSE = _words(
    """0 0.0 0,0 false falsch faux falso onwaar falskt usann epätosi hamis fałsz nepravda yanlış
    salah ложь"""
)
TICKS = _words("x х × ✓ ✔ ✔️ ☑ ✅ √")
YES = _words("xx + y yes t j ja oui si sí sì sim tak ano evet ya да 是 对 對 はい ○")
NO = _words("n no not f nein nicht non não nee falsk nie ne hayır tidak нет 否 不 いいえ ☐")

#: Only these may have a remark after them: "correct later" and "ok except French" are no checks.
_SIGNS = TICKS | {LINK}
_YES = _words(
    """ok okay checked done good right correct confirmed verified reviewed fixed corrected geprüft
    fertig"""
).union(_SIGNS, TRUE, YES)
_NO = _words(
    f"""- – — na n/a #n/a nan none null todo to-do to tbd tbc later open pending unchecked unsure
    uncertain unclear unknown maybe doubt doubtful recheck ask wip skip wrong {CHANGED} offen"""
).union(NO, FALSE)


# A known judgement is only our copy. Its original is in the linguist's own column.
_ORIGINS = {origin.value: origin for origin in Origin} | {
    Origin.KNOWN.value: Origin.GUESS,
    **dict.fromkeys(("linguist", "expert", "manual", "mine"), Origin.CHANGED),
}


def says_yes(text: str) -> bool | None:
    """None if it says neither. A question says no."""
    key = name_key(clean(text))
    first = re.split(r"[\s:;(]|,(?!\d)", key)[0]
    if not key or "?" in key or first in _NO:
        return False
    return True if key in _YES or first in _SIGNS else None


def origin_named(text: str) -> Origin | None:
    """What the linguist means by a word in a column of origins; None if it is no word for one."""
    if (key := text.casefold()) in _ORIGINS:
        return _ORIGINS[key]
    return {True: Origin.CHECKED, False: Origin.GUESS, None: None}[says_yes(text)]
