"""The forms in a cell as people type it: with variants, brackets and remarks."""

import re
from functools import cache

#: Between a cell's forms, as are a line break and ` or `.
SEPARATORS = ",;/~"

_GLOSS = r"""\s(?:"[^"]*"|“[^“”]*”|«[^«»]*»|\{[^{}]*\}|[‘'][^‘’']*[’'](?=\s*(?:$|[,;/(])))"""
#: What opens a remark that runs to the end; and what may stand before a form.
_TRAILING = re.compile(r"\s(?:[<\[/(]|[–—]\s|cf\.)")
_LABEL = re.compile(r"^(?:\d\)|(?:sg|pl|du|masc|fem)\.)\s+")
_ENCLOSED = rf"\([^()]*\)|\[[^\[\]]*\]|(?<![^\s,;~])/[^/\s,;][^/,;]*/(?![^\s,;~])|{_GLOSS}"


@cache
def _variant(separators: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{_ENCLOSED}|(?!\sor\s|(?<=\s)or\s|(?<=\so)r\s)[^\n{separators}])+")


def variants(cell: str, separators: str = SEPARATORS) -> list[str]:
    """Each as it was typed, with its remark: `[mitu] (old), metu` gives two."""
    found: list[str] = []
    cell = re.sub(r"[，；、]|\s\|\s", ", ", cell)
    whole = re.fullmatch(r"\[([^\[\]]*)\]|/([^/]*)/", cell.strip())
    inside = cell if whole is None else whole[1] or whole[2] or ""
    for text in filter(None, map(str.strip, _variant(separators).findall(inside))):
        if found and re.fullmatch(r"\([^()]*\)", text):
            found[-1] += f" {text}"
        else:
            found.append(text)
    return [cell.strip()] if whole and len(found) == 1 else found


def bare(variant: str) -> str:
    """Without brackets, an asterisk or a remark."""
    # Optional sounds, as in (mi)tu, mi(t)u and mit(u), are kept.
    form = re.sub(r"\(([^\s()]+)\)(?=\w)|(?<=\S)\((\w\W?)\)", r"\1\2", variant)
    form = re.sub(rf"\([^()]*\)|{_GLOSS}", "", form).strip() or form.strip("()")
    return _TRAILING.split(_LABEL.sub("", form).lstrip("*[/ "))[0].rstrip("]/ ")
