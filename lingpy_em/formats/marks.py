"""The words by which people, and their spreadsheets, say yes or no in a column of marks."""

import re

from lingpy_em.analysis import Origin
from lingpy_em.corrections import LINK
from lingpy_em.table import clean, name_key

#: Put under CHECKED by us, so that the linguist sees which concepts count as theirs.
CHANGED = Origin.CHANGED.value

# With TRUE and FALSE as Excel saves them in its main languages.
_YES = frozenset(
    f"""x xx х × ✓ ✔ ✔️ ☑ ✅ √ + * ! 1 1.0 1,0 y yes t true ok okay checked check done good right
    correct confirmed verified reviewed fixed corrected {LINK} j ja wahr geprüft fertig oui vrai si
    sí sì verdadero sim verdadeiro vero waar sant sand tosi igaz prawda tak pravda ano doğru evet
    ya benar да истина 是 对 對 はい ○""".split()
)
_NO = frozenset(
    f"""0 0.0 0,0 - – — n no not f false na n/a #n/a nan none null todo to-do to tbd tbc later open
    pending unchecked unsure uncertain unclear unknown maybe doubt doubtful recheck ask wip skip
    wrong {CHANGED} nein falsch offen nicht non faux falso não onwaar nee falskt usann falsk epätosi
    hamis fałsz nie nepravda ne yanlış hayır tidak salah нет ложь 否 不 いいえ ☐""".split()
)


def says_yes(text: str) -> bool | None:
    """None if it says neither. A remark may follow the first word, and a question says no."""
    key = name_key(clean(text))
    first = re.split(r"[\s:;(]|,(?!\d)", key)[0]
    if not key or "?" in key or first in _NO or re.match("check .", key):
        return False
    return True if first in _YES else None


def is_marked(text: str) -> bool:
    """For a column in which any remark counts, unless it says no."""
    return says_yes(text) is True or name_key(clean(text)) not in {"", "?", *_NO}
