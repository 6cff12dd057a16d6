"""Checking where a result is to go, before any work is spent on it."""

from collections.abc import Iterable
from pathlib import Path

from lingpy_em.api.reading import read
from lingpy_em.api.work import Work
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.edits.destination import check_destination, check_other_output
from lingpy_em.support.files import PathName, check_free


def analysis_path(output: PathName, force: bool, work: Work) -> Path:
    path = Path(output).expanduser()
    check_destination(path, force, work.lexicon, read)
    check_free(path, force, work.files_of_decisions)
    return path


def file_path(output: PathName, force: bool, source: Lexicon, inputs: Iterable[Path] = ()) -> Path:
    path = Path(output).expanduser()
    check_other_output(path, force, source, read)
    check_free(path, force, inputs)
    return path
