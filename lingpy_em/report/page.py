"""An analysis as one HTML file that works offline."""

from functools import cache
from pathlib import Path
from typing import Any

from lingpy_em.data.analysis import Analysis
from lingpy_em.report.content import CLASSES, About, details, overview
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, check_file, staged
from lingpy_em.support.version import PROGRAM, VERSION
from lingpy_em.support.workers import Workers

#: The words that a notebook shows.
LEAST_CERTAIN = 8


@cache
def _templates() -> Any:
    from jinja2 import Environment, PackageLoader  # here, since the other commands need none

    environment = Environment(
        loader=PackageLoader("lingpy_em.report", "."), autoescape=True, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def check_report(path: PathName, force: bool, inputs: list[Path]) -> Path:
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report is a web page, so end its name in .html")
    check_file(path, force, inputs)
    return path


def write_report(analysis: Analysis, about: About, path: Path | None, workers: Workers) -> str:
    """:param analysis: With alignments and confidences."""
    classes = [*dict.fromkeys(CLASSES.values()), "tone"]
    page = (
        _templates()
        .get_template("page.html")
        .render(
            overview(analysis, about),
            data=details(analysis, about, workers),
            classes=classes,
            program=f"{PROGRAM} {VERSION}",
        )
    )
    if path:
        with staged(path) as new:
            new.write_bytes(page.encode())
    return page


def notebook_view(analysis: Analysis, summary: list[str]) -> str:
    words = [(analysis.words[row], m) for row, m in analysis if m.confidence is not None]
    words.sort(key=lambda item: (item[1].confidence, item[0].sort_key))
    template = _templates().get_template("notebook.html")
    return template.render(lines=summary, words=words[:LEAST_CERTAIN])
