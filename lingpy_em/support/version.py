"""What tells one release, or one state of a clone, from another."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

PROGRAM = "lingpy-em"
VERSION = version(PROGRAM)


@cache
def source_hash(*folders: str) -> str:
    """Of the code and the shipped weights, whatever line ends a clone has.

    :param folders: Only those of the package; by default, all of it.
    """
    homes = [Path(__file__).parents[1] / folder for folder in folders or ["."]]
    paths = (path for home in homes for kind in ("*.py", "*.npz") for path in home.rglob(kind))
    content = b"".join(path.read_bytes() for path in sorted(paths, key=Path.as_posix))
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
