"""Whether the method of a row in a CLDF table means a person or a program.

Anyone's table may name a program that we have never heard of, so there a method must be known to
mean a person. In a table of ours only the linguist changes the method, and may type their initials.
"""

import re
from collections import Counter

from lingpy_em.support.errors import some

_PERSON = re.compile(
    r"(by )?(experts?|manual(ly)?|hand|human|linguists?|authors?|editor(s|ial)?|checked"
    r"|semi automatic|computer assisted|comparative method)"
    r"( s)?( judge?ments?| annotations?| assessments?| cod(ed|ing))?"
)
_PROGRAM = re.compile(
    r"\b(lingpy|lingrex|(?<!semi )automat\w+|lexstat|infomap|sca|turchin|edit ?dist\w*)\b"
)


def _words_in(method: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", method.casefold()))


def means_person(method: str) -> bool:
    """An empty cell does, since Lexibank's default is `expert`."""
    return not method.strip() or _PERSON.fullmatch(_words_in(method)) is not None


def names_program(method: str) -> bool:
    return _PROGRAM.search(_words_in(method)) is not None


def on_methods(what: str, file: str, methods: Counter[str]) -> list[str]:
    """The note names the rows of a table that were not used, and tells how to have them used."""
    if not methods:
        return []
    listed = some([f"{method} ({rows:,})" for method, rows in sorted(methods.items())], 5)
    return [
        f"{what} not used, since their method may be a program (if a person judged them, "
        f"change the method to expert in {file}): {listed}"
    ]
