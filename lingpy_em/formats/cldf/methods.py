"""Whether the method of a row in a CLDF table means a person or a program.

Anyone's table may name a program that we have never heard of, so there a method must be known to
mean a person. In a table of ours only the linguist changes the method, and may type their initials.
"""

import re
from collections import Counter

from pycldf import Dataset

from lingpy_em.formats.edits import seal
from lingpy_em.support.errors import some

_PERSON = re.compile(
    r"(by )?(experts?|manual(ly)?|hand|human|linguists?|authors?|editor(s|ial)?|checked"
    r"|semi automatic|computer assisted|comparative method)"
    r"( s)?( judge?ments?| annotations?| assessments?| cod(ed|ing))?"
)
_PROGRAM = re.compile(
    r"\b(lingpy|lingrex|(?<!semi )automat\w+|lexstat|infomap|sca|turchin|edit ?dist\w*)\b"
)
#: By the first rules, all other methods meant a person. Stored outputs rest on it, so it is fixed.
_FIRST_PROGRAMS = re.compile(
    r"\b(lingpy|(?<!semi-)automat\w+|lexstat|sca|turchin|edit.?dist\w*)\b", re.I
)


def has_first_rules(dataset: Dataset) -> bool:
    """Tell whether this is an output of the first releases, or continues one.

    They took an unknown method for a person, and every row of a BorrowingTable for a loan. The
    linguist's work may rest on that.
    """
    made_by = dataset.properties.get(seal.MADE_BY)
    entries = made_by if isinstance(made_by, list) else []
    return any(seal.is_our_entry(entry) and seal.RULES not in entry for entry in entries)


def _words_in(method: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", method.casefold()))


def means_person(method: str, first_rules: bool = False) -> bool:
    """An empty cell does, since Lexibank's default is `expert`."""
    if first_rules:
        return _FIRST_PROGRAMS.search(method) is None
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
