"""The linguist's file of sound laws: a law on each line, under the name of its branch.

# A line that begins with this sign is a remark.
Hawaiian:
k > ʔ
t > k   // So is the rest of this line.
"""

import re
from pathlib import Path

from lingpy_em.formats.tables.delimited import read_lines
from lingpy_em.history.change.parsing import ARROW, TypedLaw
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import file_errors
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM, MAX_LAWS, check_limit

#: Within a law, a colon is a mark of length. No sound is a capital letter or a whole name.
_HEADED = re.compile(r"([^>→/]*?):(?:\s+(?![-=>→,])(.*))?|((?:[^\W\d_]{4}|[A-Z])[^>→/:]*):(.*)")
_NUMBERED = re.compile(r"^\(?\d+[.)]\s+")


def read_laws(path: Path) -> list[TypedLaw]:
    with file_errors(path, "read"):
        lines = read_lines(path, "save it as UTF-8")
    laws, branch, heading = [], "", ""
    for number, line in enumerate(lines, 1):
        text, place = line.partition("//")[0].strip().strip('"'), f"{path}, line {number}"
        check_limit(place, len(text), "characters in a line", MAX_CHARACTERS_IN_FORM)
        if text.startswith("#"):
            continue
        if headed := _HEADED.fullmatch(text):
            heading = place
            branch, text = (headed[3] or headed[1]).strip(), headed[2] or headed[4] or ""
        if text and not ARROW.search(text):
            raise InputError(
                f"{place}: {text!r} is neither a law, as in k > tʃ / _ i, nor the name of a "
                "branch with a colon after it"
            )
        laws += [TypedLaw(branch, _NUMBERED.sub("", text), place, heading)] if text else []
    check_limit(str(path), len(laws), "laws", MAX_LAWS)
    if not laws:
        raise InputError(f"{path}: the file has no law")
    return laws
