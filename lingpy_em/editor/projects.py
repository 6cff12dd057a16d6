"""From a work's options and outputs to a `Project`."""

from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from lingpy_em.api.guidance import ancestors_in
from lingpy_em.api.options import (
    DetectorOptions,
    HistoryOptions,
    JudgementOptions,
    RunOptions,
    SetOptions,
    among,
)
from lingpy_em.api.outputs import OPTIONS_WITH_FILES
from lingpy_em.api.project import Project
from lingpy_em.api.reading import read_source
from lingpy_em.api.sets import (
    ANEW,
    CHOICES,
    as_in_output,
    choice_for_editing,
)
from lingpy_em.api.work import asks_for_detection
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.columns.headers import SETS, is_among
from lingpy_em.formats.edits.seal import DECIDED
from lingpy_em.formats.wordlists.writer import write_wordlist
from lingpy_em.support.errors import InputError

#: These are used at each start. All other options have done their part once the work has begun.
LASTING = (*HistoryOptions.__annotations__, "weights")


def check_own_sets(options: Mapping[str, Any]) -> None:
    """An output knows only the usual column as the linguist's own. Other sets would be guesses."""
    for name in {options.get("known"), options.get("sets")} - {None, True, False, *CHOICES}:
        if not is_among(str(name), SETS):
            raise InputError(f"in the editor, name your own sets with --set-column {name}")


def first_project(lexicon: Lexicon, options: Mapping[str, Any]) -> Project:
    model, partial = options.get("model"), bool(options.get("partial"))
    groups = DetectorOptions, JudgementOptions, SetOptions, HistoryOptions, RunOptions
    chosen = among(options, *groups)
    # Comparing across meanings is no reason to set the linguist's own sets aside.
    asked = options if lexicon.output else {**options, "across_meanings": False}
    if not (chosen.get("sets") or asks_for_detection(model, asked)):
        chosen["sets"], partial = choice_for_editing(lexicon, partial)
    return Project(lexicon, model, partial=partial, **chosen)


def write_output(project: Project, path: Path, step: int | None = None) -> None:
    """:param step: The serial number of the last step that it has."""
    write_wordlist(project.lexicon, project.final_analysis(), path, DECIDED, step)


def read_output(path: Path) -> Lexicon:
    """Read an output of the work. The languages that were excluded stay so."""
    if not (output := (lexicon := read_source(path, {})).output):
        raise InputError(f"{path} has lost the columns that lingpy-em wrote")
    if excluded := sorted(output.excluded.intersection(lexicon.languages.names)):
        lexicon = read_source(path, {"exclude_language": excluded})
    return lexicon.as_written()


def project_on(output: Lexicon, options: Mapping[str, Any], anew: Project | None = None) -> Project:
    """Take an output's sets as they stand. :param anew: Or detect as this project has done."""
    assert output.output
    chosen = {x: y for x, y in options.items() if x in (*LASTING, *RunOptions.__annotations__)}
    ancestors = ancestors_in(output)
    if len(ancestors) == 1 and not chosen.keys() & {"proto", "clade", "tree"}:
        chosen["proto"] = ancestors[0]
    chosen["sets"] = ANEW if anew else as_in_output(output)
    if anew:
        chosen |= asdict(anew.model) | {"model": anew.model.name, "donor": anew.donors}
        chosen["known"] = output.output.kept_known or None
    return Project(output, partial=output.output.written.partial, **chosen)


def plain_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Give those that decide the result, as JSON keeps them, and with paths that hold anywhere."""

    def plain(name: str, value: Any) -> Any:
        if value and isinstance(value, str | PathLike) and name in OPTIONS_WITH_FILES:
            return str(Path(value).expanduser().resolve())
        if isinstance(value, Mapping):
            return {str(key): plain(name, x) for key, x in value.items()}
        if isinstance(value, list | tuple):
            return [plain(name, x) for x in value]
        return value if isinstance(value, int | float | str) else str(value)

    given = {x: y for x, y in options.items() if y is not None and y is not False}
    return {x: plain(x, y) for x, y in given.items() if x not in RunOptions.__annotations__}
