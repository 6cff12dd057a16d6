"""The readers' messages in the words of the page. They advise options, where it has menus."""

import re

_ROLES = "change the roles in the grid"
#: By the option that a message advises. Any other option names a row or a column.
_CONTROLS = {
    "layout": "choose another layout",
    "sheet": "choose a sheet",
    "set-ids": "choose another entry under “Set ids”",
    "zero": "choose another entry under “Set 0”",
    "fill-down": "tick “Fill down”",
    "asjp": "choose ASJP under “Forms”",
    "ipa": "choose IPA under “Forms”",
    "profile": "name an orthography profile when you start the editor",
    "language-name": "use the field “Language”",
    "exclude-language": "untick the language",
    "header-row": "make the right row the header",
    "across-meanings": "tick “Compare words with any glosses”",
    "join": "tick its box",
}
_REWORDED = {
    r"(?s)^To match them yourself.*|^--.* was used for .*": "",
    r"its reading needs (?:one|a) column of (\w+)": r"choose the column that holds the \1",
    r"its reading has \"column (\w+) = (.*?)\", but": r"column \1 has the \2, but",
    r"its reading has": "there are",
    r'so write "\w+ of NAME"': "so type a name under its role",
    r'write "row .*': _ROLES,
    r"change the reading|give them a role in the reading.*": _ROLES,
    r"name one IPA, or TOKENS if segmented": _ROLES,
}
#: What `advised` says of any sheet that is not long. The choice of a layout shows its answer.
_NOT_LONG = re.compile(r"row \d+: the header has no \w+ column; add --layout (\w+)")
_LINES = {"wide": "column", "transposed": "row"}


def for_page(message: str, is_followed: bool = False) -> str:
    """:param is_followed: Whether its advice has been taken, and so needs no mention."""
    for pattern, text in _REWORDED.items():
        message = re.sub(pattern, text, message)
    if is_followed:
        message = _NOT_LONG.sub(lambda x: f"each language seems to have a {_LINES[x[1]]};", message)
        message = message.replace(", but is not read", "")
    message = re.sub(r"\(([^()]*--[a-z][^()]*)\)", lambda x: f"({_clause(x[1])})", message)
    clauses = [x.strip() for x in re.split(r";(?: |;|$)", message)]
    clauses = [_clause(x) for x in clauses if not (is_followed and re.match("(add )?--", x))]
    return "; ".join(dict.fromkeys(filter(None, clauses)))


def _clause(text: str) -> str:
    option = re.search(r"(?:^|\s)--([a-z][a-z-]+)", text)
    if not option:
        return text
    action = _CONTROLS.get(option[1], _ROLES)
    if before := re.match(r"((?:if|to|for) .*?), (?:add|name|write|leave) ", text, re.IGNORECASE):
        return f"{before[1]}, {action}"
    place, colon, _ = text[: option.start() + 1].rpartition(": ")
    return place + colon + action
