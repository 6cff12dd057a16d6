"""Putting an output in place whole, or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from lingpy_em.errors import InputError
from lingpy_em.formats.analysis import STAMP
from lingpy_em.formats.cldf_output import files_written
from lingpy_em.table import Table

# Left by file managers in any folder that they show.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
#: Opens the name of the folder in which an output is put together.
SCRATCH = ".lingpy-em-"


def is_wordlist(path: Path) -> bool:
    return path.suffix.lower() == ".tsv"


def check_destination(path: Path, force: bool, source: Table) -> None:
    """Even `force` spares the input and any folder, unless they are an earlier output."""
    if not path.exists():
        parent = next(parent for parent in path.absolute().parents if parent.exists())
        if not parent.is_dir():
            raise InputError(f"{path}: {parent} is a file, not a folder")
    elif _is_original(path, source):
        raise InputError(f"{path} is the input; choose another name for the output")
    elif not force:
        raise InputError(f"{path} exists; choose another name, or replace it with --force")
    elif not (path.is_file() if is_wordlist(path) else path.is_dir()):
        kind = "a file" if is_wordlist(path) else "a folder (a wordlist's name ends in .tsv)"
        raise InputError(f"{path} exists, and is not {kind}; choose another name")
    elif path.is_dir():
        ours = files_written(path)
        for file in path.rglob("*"):
            if not file.is_dir() and file not in ours and file.name not in _LITTER:
                raise InputError(
                    f"{path} holds {file.relative_to(path)}, which is not from an earlier run; "
                    "choose another name, or remove the folder yourself"
                )


def _is_original(path: Path, source: Table) -> bool:
    ours = any(remark.startswith(STAMP) for remark in source.remarks)
    return not ours and Path(source.name).exists() and path.samefile(source.name)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A place to write to, on the same disk, which takes the path's place if all goes well."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=SCRATCH) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        yield new
        try:
            if path.is_dir():  # only a file can be replaced in one step
                path.rename(old)
            new.replace(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
