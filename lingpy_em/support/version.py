"""What tells one release, or one state of a clone, from another."""

import hashlib
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

PROGRAM = "lingpy-em"
VERSION = version(PROGRAM)

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"\nfrom (lingpy_em[\w.]*) import (\([^)]*|.*)")


@cache
def source_hash() -> str:
    """A hash of the code and the shipped weights, whatever line ends a clone has."""
    paths = (path for kind in ("*.py", "*.npz") for path in _PACKAGE.rglob(kind))
    content = b"".join(path.read_bytes() for path in sorted(paths, key=Path.as_posix))
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


@cache
def hash_with_imports(source: Path) -> str:
    """A hash of a module, and of all our modules that it imports, even by way of others."""
    if not source.is_file():
        return ""
    text, imported = source.read_text("utf-8"), []
    for module, names in _IMPORT.findall("\n" + text):
        imported += _sources(module, names)
    hashes = "".join(map(hash_with_imports, imported))
    return hashlib.sha256((text + hashes).encode()).hexdigest()[:12]


def _sources(module: str, names: str) -> list[Path]:
    """The files that `from module import names` may read."""
    home = _PACKAGE.parent.joinpath(*module.split("."))
    if home.is_dir():
        return [home / f"{name}.py" for name in re.findall(r"\w+", names)]
    return [home.with_suffix(".py")]
