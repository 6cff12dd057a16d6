"""An analysis as one HTML file that works offline."""

import base64
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from typing import Any

from lingpy_em.data.analysis import Analysis
from lingpy_em.report.content import in_words, name_of, parts_of
from lingpy_em.report.subject import Subject
from lingpy_em.support.memory import no_cycle_search
from lingpy_em.support.version import PROGRAM, VERSION

#: The words that a notebook shows.
LEAST_CERTAIN = 8
#: The files of the script. They share one scope.
_SCRIPTS = (
    "elements", "data", "address", "position", "render", "alignments", "map", "overview", "check",
    "concepts", "word", "candidates", "merger", "search", "language", "pairs", "tree", "patterns",
    "printing", "deciding", "regrouping", "questions", "decisions", "start",
)  # fmt: skip
#: The views that have a tab, each with its title.
TABS = {
    "overview": "Overview", "questions": "Questions", "check": "To check", "concepts": "Concepts",
    "language": "Languages", "pair": "Correspondences", "patterns": "Patterns", "tree": "Tree",
}  # fmt: skip

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=float).encode


@cache
def _templates() -> Any:
    from jinja2 import Environment, PackageLoader  # here, since the other commands need none

    return Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)


def render_page(script: str, style: str = "", **values: Any) -> str:
    """Fill the template, which the editor uses too. It adds its own script and style."""
    here = files(__package__)
    own = "\n".join((here / "script" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return (
        _templates()
        .get_template("page.html")
        .render(
            program=f"{PROGRAM} {VERSION}",
            style=(here / "page.css").read_text("utf-8") + style,
            script=f"{own}\n{script}",
            **values,
        )
    )


@no_cycle_search()
def make_page(subject: Subject) -> str:
    offline = (files(__package__) / "script" / "offline.js").read_text("utf-8")
    return render_page(
        f"{offline}\nstartReport();",
        name=name_of(subject.weighed.lexicon),
        headline=subject.summary[0],
        settings=in_words(subject.analysis.settings),
        tabs=TABS | {"decisions": "Decisions"},
        parts=_packed_parts(subject),
    )


def _packed_parts(subject: Subject) -> list[tuple[str, str]]:
    """Packed, a part has a fifth of its size, and no character that means anything in HTML."""
    with ThreadPoolExecutor(1) as thread:  # it packs one part while the next is worked out
        parts = [
            (name, thread.submit(zlib.compress, to_json(part).encode()))
            for name, part in parts_of(subject)
        ]
    return [(name, base64.b64encode(packed.result()).decode()) for name, packed in parts]


def notebook_view(analysis: Analysis, summary: list[str]) -> str:
    words = [(analysis.words[row], m) for row, m in analysis if m.confidence is not None]
    words.sort(key=lambda item: (item[1].confidence, item[0].sort_key))
    template = _templates().get_template("notebook.html")
    return template.render(lines=summary, words=words[:LEAST_CERTAIN])
