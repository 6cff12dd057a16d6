"""Whether the output of a detection may be written."""

from pathlib import Path

from lingpy_em.errors import InputError
from lingpy_em.files import check_free, file_errors
from lingpy_em.formats.analysis import STAMP
from lingpy_em.formats.cldf_output import files_written
from lingpy_em.table import Table

# Left by file managers in any folder that they show.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def is_wordlist(path: Path) -> bool:
    return path.suffix.lower() == ".tsv"


def check_destination(path: Path, force: bool, source: Table) -> None:
    """Even `force` spares the input and any folder, unless they are an earlier output."""
    if path.suffix.lower() in (".csv", ".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: end a table's name in .tsv, which spreadsheets open too")
    own_output = any(remark.startswith(STAMP) for remark in source.remarks)
    with file_errors(path, "write"):
        check_free(path, force, [] if own_output else [source.name])
        if path.exists():
            _check_replaceable(path)


def _check_replaceable(path: Path) -> None:
    if not (path.is_file() if is_wordlist(path) else path.is_dir()):
        kind = "a file" if is_wordlist(path) else "a folder (a wordlist's name ends in .tsv)"
        raise InputError(f"{path} exists, and is not {kind}; choose another name")
    if path.is_dir():
        ours = files_written(path)
        for file in path.rglob("*"):
            if not file.is_dir() and file not in ours and file.name not in _LITTER:
                raise InputError(
                    f"{path} holds {file.relative_to(path)}, which is not from an earlier run; "
                    "choose another name, or remove the folder yourself"
                )
