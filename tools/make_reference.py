"""Write docs/manual/reference.md from the docstrings: `python tools/make_reference.py`."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import lingpy_em
from lingpy_em import plugin
from lingpy_em.api.options import GROUPS, groups_of

PAGE = Path(__file__).parents[1] / "docs" / "manual" / "reference.md"

INTRODUCTION = """# Python reference

<!-- Made from the docstrings by tools/make_reference.py. Edit those, and run it again. -->

This page describes every public function and class. `help(lingpy_em.fill)` shows the same text.
The examples run in a clone of the project, after these lines:

```python
import lingpy
import lingpy_em
```
"""

#: Users meet only these members of the classes that the package also uses for its own work.
ONLY = {
    "Analysis": ["is_loan", "reflexes"],
    "BCubed": [],
    "Block": [],
    "CognateTable": [],
    "Decision": [],
    "Lexicon": ["problems"],
    "Membership": [],
    "Origin": [],
    "Project": [
        "alignments",
        "analysis",
        "apply",
        "decisions",
        "groups",
        "history",
        "lexicon",
        "report",
        "sets",
        "settings",
        "summary",
        "undo",
        "write",
        "write_decisions",
        "write_history",
    ],
    "Word": ["sounds", "spelling"],
}


def chapters() -> dict[str, dict[str, Any]]:
    """By their titles, the public objects by their names."""
    public = {name: getattr(lingpy_em, name) for name in lingpy_em.__all__}
    methods = plugin.cluster, plugin.cognate_detect
    return {
        "Methods of LingPy's wordlists": {f"Wordlist.{f.__name__}": f for f in methods},
        "Functions": {name: x for name, x in public.items() if inspect.isfunction(x)},
        "Shared options": {group.__name__: group for group in GROUPS},
        "Classes": {name: x for name, x in public.items() if inspect.isclass(x)},
    }


def members(kind: type) -> dict[str, Any]:
    """The public methods and properties, with those that it inherits from our own classes."""
    found = {
        name: member
        for base in reversed(kind.__mro__)
        if base.__module__.startswith("lingpy_em")
        for name, member in vars(base).items()
        if inspect.isfunction(member) or isinstance(member, property | cached_property)
    }
    names = ONLY.get(kind.__name__, [name for name in found if not name.startswith("_")])
    return {name: found[name] for name in sorted(names)}


def page() -> str:
    parts = [INTRODUCTION.strip()]
    for title, objects in chapters().items():
        links = (f"[`{name}`](#{name.lower().replace('.', '')})" for name in objects)
        parts += [f"## {title}", ", ".join(links)]
        for name, thing in objects.items():
            parts += _entry("###", name, thing)
            for member_name, member in members(thing).items() if inspect.isclass(thing) else ():
                parts += _entry("####", f"{name}.{member_name}", member)
    return "\n\n".join(parts) + "\n"


def _entry(level: str, name: str, thing: Any) -> Iterator[str]:
    yield f"{level} {name}"
    function = thing.__init__ if thing is lingpy_em.Project else thing
    if inspect.isfunction(function):
        thing = inspect.unwrap(thing)
        yield f"```text\n{_call(name, inspect.unwrap(function))}\n```"
    description, *sections = re.split(r"(?m)^(\w+)\n-+\n", inspect.cleandoc(thing.__doc__ or ""))
    if description:
        yield description.strip()
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        yield f"**{title}**"
        yield f"```pycon\n{text.strip()}\n```" if title == "Examples" else _as_list(text)
        if title == "Parameters" and hasattr(function, "__wrapped__"):
            links = (f"[{x.__name__}](#{x.__name__.lower()})" for x in groups_of(function))
            yield f"The `options` are those of {', '.join(links)}."


def _call(name: str, function: Any) -> str:
    """The signature in lines of 100 characters. The types are told in plain words below it."""
    signature = inspect.signature(function)
    plain = [p.replace(annotation=p.empty) for n, p in signature.parameters.items() if n != "self"]
    text = name + str(inspect.Signature(plain)).replace("'", '"')
    return "\n    ".join(line.strip() for line in re.findall(r".{1,95}(?:, |$)", text))


def _as_list(section: str) -> str:
    items = []
    for head, text in re.findall(r"(?m)^(\S.*)\n?((?: .+\n?)*)", section):
        name, _, kind = head.partition(" : ")
        label = f"`{name}` ({kind})" if kind else name
        items.append(f"- {label}{': ' * bool(text)}{' '.join(text.split())}")
    return "\n".join(items)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
