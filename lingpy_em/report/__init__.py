"""A detection as one HTML file that works offline."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader

from lingpy_em.detect.result import Detection
from lingpy_em.errors import InputError
from lingpy_em.files import PathName, check_file, staged
from lingpy_em.report.content import CLASSES, details, overview
from lingpy_em.version import PROGRAM, VERSION

#: The words that a notebook shows.
LEAST_CERTAIN = 8


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def check_report(path: PathName, force: bool, inputs: list[Path]) -> Path:
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report is a web page, so end its name in .html")
    check_file(path, force, inputs)
    return path


def write_report(result: Detection, output: PathName | None, force: bool) -> str:
    path = None if output is None else check_report(output, force, result.lexicon.files())
    classes = [*dict.fromkeys(CLASSES.values()), "tone"]
    page = (
        _templates()
        .get_template("page.html")
        .render(
            overview(result), data=details(result), classes=classes, program=f"{PROGRAM} {VERSION}"
        )
    )
    if path:
        with staged(path) as new:
            new.write_bytes(page.encode())
    return page


def notebook_view(result: Detection) -> str:
    words = [(result.confidence[word.id], word) for word in result.lexicon.words if word.usable]
    doubtful = sorted(words, key=lambda item: (item[0] or 0, item[1][1:]))[:LEAST_CERTAIN]
    template = _templates().get_template("notebook.html")
    return template.render(lines=result.summary().splitlines(), words=doubtful, sets=result.sets)
