"""The forms in a cell as people type it: with variants, brackets and remarks."""

import re
from functools import cache

#: Between a cell's forms, as are a line break and ` or `. A tilde may also be within a form.
SEPARATORS = ",;/~"

_GLOSS = r"""\s(?:"[^"]*"|“[^“”]*”|«[^«»]*»|[‘'][^‘’']*[’'](?=\s*(?:$|[,;/(])))"""
#: What opens a remark that runs to the end; and what may stand before a form.
_TRAILING = re.compile(r"\s(?:[<\[/(]|[–—=]\s|cf\.|(?<=[a-z] )[A-Z]{3,}$)")
_LABEL = re.compile(r"^(?:\d[.)]|(?:sg|pl|du|masc|fem)\.)\s+")
_REMARK = rf"\([^()]*\)|\{{[^{{}}]*\}}|{_GLOSS}"
_ENCLOSED = rf"{_REMARK}|\[[^\[\]]*\]|<[^<>\s]*>|(?<![^\s,;~>])/[^/\s,;][^/,;]*/(?![^\s,;~])"
#: A number after a slash is no further form. It gives a class, as in `ri³³/1`, or a second tone.
_TONE_CLASS = r"(?<=\S)/[0-9⁰¹²³⁴-⁹]+(?![^\s,;/])"
#: A spelling in angle brackets, and perhaps its sounds: `<mata> [maˈta]`.
_SPELT = re.compile(r"^<([^<>]+)>\s*(?:[\[/]([^\]/]+))?.*")
#: Sounds that may be left out, as in (mi)tu, mi(t)u and mi(tu); but no label of grammar or style.
_OPTIONAL = re.compile(
    r"\(([^\s()]+)\)(?=\w)"
    r"|(?<=[^\s>\]})/])\((?!(?:sg|pl|du|adj|adv|tr|itr|vt|vi|fem|inc|exc|old|lit)\))"
    r"(\w\W?|(?:[^\W\d_A-Z][\u0300-\u036fː]*){2,3})\)"
)
_TIGHT_TILDE = re.compile(r"([^\s,;/~]+)~(?=([^\s,;/~]+))")
#: Stands for a tilde within a form, while the cell is cut.
_INNER_TILDE = "\ue000"


@cache
def _variant(separators: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?:{_ENCLOSED}|{_TONE_CLASS}|(?!\sor\s|(?<=\s)or\s|(?<=\so)r\s)[^\n{separators}])+"
    )


def variants(cell: str, separators: str = SEPARATORS) -> list[str]:
    """Each as it was typed, with its remark: `[mitu] (old), metu` gives two."""
    found: list[str] = []
    cell = re.sub(r"[，；、]|\s[|&]\s|\s(?=[2-9][.)]\s\w)", ", ", cell)
    # Two articles before one noun: `u/ka ji`.
    cell = re.sub(r"^(\w\w?)/(\w\w?) (\w[^\s,;/]*)", r"\1 \3, \2 \3", cell)
    if "~" in cell and "~" in separators:
        cell = _TIGHT_TILDE.sub(_with_inner_tilde, cell)
    whole = re.fullmatch(r"\[([^\[\]]*)\]|/([^/]*)/", cell.strip())
    inside = cell if whole is None else whole[1] or whole[2] or ""
    for text in filter(None, map(str.strip, _variant(separators).findall(inside))):
        if found and re.fullmatch(r"\([^()]*\)", text):
            found[-1] += f" {text}"
        else:
            found.append(text)
    found = [cell.strip()] if whole and len(found) == 1 else found
    return [text.replace(_INNER_TILDE, "~") for text in found]


def _with_inner_tilde(match: re.Match[str]) -> str:
    """`mitu~metu` is two forms. `ki~kila` is one, with a reduplicant (Leipzig Glossing Rule 10)."""
    short, long = sorted(match.groups(), key=len)
    is_copy = short == long or (short in long and len(long) - len(short) > 1)
    return match[1] + (_INNER_TILDE if is_copy or len(short) < 3 else "~")


def bare(variant: str) -> str:
    """Without brackets, an asterisk or a remark."""
    form = re.sub(_REMARK, "", _OPTIONAL.sub(r"\1\2", variant)).strip() or variant.strip("(){}")
    form = _SPELT.sub(lambda spelt: spelt[2] or spelt[1], form)
    form = re.sub(_TONE_CLASS, "", form) if "/" in form else form
    return _TRAILING.split(_LABEL.sub("", form).lstrip("*[/ "))[0].rstrip("]/ ")
