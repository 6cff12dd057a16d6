"""Checking where a result is to go, before any work is spent on it."""

from pathlib import Path

from lingpy_em.api.reading import read
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.edits.destination import check_destination, check_other_output
from lingpy_em.support.files import PathName


def analysis_path(output: PathName, force: bool, source: Lexicon) -> Path:
    path = Path(output).expanduser()
    check_destination(path, force, source, read)
    return path


def file_path(output: PathName, force: bool, source: Lexicon) -> Path:
    path = Path(output).expanduser()
    check_other_output(path, force, source, read)
    return path
