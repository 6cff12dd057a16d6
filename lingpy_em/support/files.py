"""Putting an output in place whole, or not at all."""

import ctypes
import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias
from uuid import uuid4

from lingpy_em.support.errors import InputError
from lingpy_em.support.names import unused

PathName: TypeAlias = str | os.PathLike[str]

#: Opens the name of the folder in which an output is put together.
SCRATCH = ".lingpy-em-"
#: This folder, beside an output, has copies of the files that `force` has replaced.
REPLACED = "replaced"
#: Left by file managers in any folder that they show.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
# AT_FDCWD; and RENAME_EXCHANGE, which macOS calls RENAME_SWAP.
_CURRENT_FOLDER, _SWAP = -100, 2
#: Each scratch folder in use, and the output that it is for.
_unfinished: dict[Path, Path] = {}


@contextmanager
def file_errors(path: PathName, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        other = (
            error.filename and error.filename != str(path) and SCRATCH not in str(error.filename)
        )
        culprit = f" ({error.filename})" if other else ""
        may_be_open = os.name == "nt" and isinstance(error, PermissionError)
        advice = (
            "; if it is open in another program, such as Excel, close it" if may_be_open else ""
        )
        cause = str(error.strerror or error).rstrip(".")
        raise InputError(f"{path}: cannot {verb}: {cause}{culprit}{advice}") from error


def unpacked_size(archive: Path) -> int:
    with zipfile.ZipFile(archive) as zipped:
        return sum(member.file_size for member in zipped.infolist())


def check_free(path: Path, force: bool, inputs: Iterable[Path] = (), folder: bool = False) -> None:
    """Refuse a path that is taken. This is the first step of `api.outputs.guard`."""
    if not path.exists():
        parent = next(parent for parent in path.absolute().parents if parent.exists())
        if not parent.is_dir():
            raise InputError(f"{path}: {parent} is a file, not a folder")
    elif any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is the input; choose another name for the output")
    elif not (path.is_dir() if folder else path.is_file()):
        kind = "a folder (a wordlist's name ends in .tsv)" if folder else "a file"
        raise InputError(f"{path} exists, and is not {kind}; choose another name")
    elif not force:
        raise InputError(f"{path} exists; choose another name, or replace it with --force")
    elif os.name == "nt":
        # Windows replaces nothing that a program holds open. This fails in just that case, and
        # changes nothing, so the user learns of it before the work and not after.
        for file in filter(Path.is_file, [path, *path.glob("*")]):
            with file_errors(file, "replace it"):
                file.rename(file)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A place to write to, on the same disk, which takes the path's place if all goes well."""
    with file_errors(path, "write"):
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = path.parent / f"{SCRATCH}{uuid4().hex[:12]}"
        _unfinished[scratch] = path  # before it exists, since a signal may come at any moment
        try:
            # With no mode of its own. On Windows, the output would keep a private folder's rights.
            scratch.mkdir()
            new = scratch / "new"
            yield new
            for file in filter(Path.is_file, [new, *new.rglob("*")]):
                with suppress(OSError):  # a copy has its original's rights; some disks have none
                    file.chmod(scratch.stat().st_mode & 0o666)
                with file.open("rb+") as written:  # a full disk may show only now
                    os.fsync(written.fileno())
            if not path.is_dir():
                new.replace(path)
            elif not _exchange(new, path):
                path.rename(scratch / "old")
                new.rename(path)
        finally:
            _discard(scratch)


def discard_unfinished() -> None:
    """For a process that is about to end without leaving its `staged` blocks."""
    for scratch in list(_unfinished):
        _discard(scratch)


def _discard(scratch: Path) -> None:
    old, path = scratch / "old", _unfinished[scratch]
    if old.exists() and not path.exists():
        old.rename(path)
    # What was replaced may be read-only, and then could not be removed.
    for folder, _, names in os.walk(scratch):
        files = [Path(folder, name) for name in names] if os.name == "nt" else []
        for locked in Path(folder), *files:
            with suppress(OSError):
                locked.chmod(0o700)
    shutil.rmtree(scratch, ignore_errors=True)
    del _unfinished[scratch]


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, so that a kill finds one of them in place. Windows cannot."""
    if os.name != "posix":
        return False
    system, a, b = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    if hasattr(system, "renameat2"):  # Linux
        return system.renameat2(_CURRENT_FOLDER, a, _CURRENT_FOLDER, b, _SWAP) == 0
    return hasattr(system, "renamex_np") and system.renamex_np(a, b, _SWAP) == 0  # macOS


def keep_copy(file: Path, folder: Path) -> str:
    """Copy it into the folder, unless a copy is there. Return the name of the copy."""
    folder.mkdir(exist_ok=True)
    earlier = sorted(x for x in folder.iterdir() if x.suffix == file.suffix)
    for copy in earlier:
        if copy.stem.startswith(file.stem) and is_same(file, copy):
            return copy.name
    name = unused(file.stem, (copy.stem for copy in earlier)) + file.suffix
    copy_whole(file, folder / name)
    return name


def copy_whole(original: Path, copy: Path) -> None:
    with staged(copy) as new:
        if original.is_dir():
            shutil.copytree(original, new, copy_function=shutil.copyfile)
        else:
            shutil.copyfile(original, new)


def is_same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()
