"""What tells one release, or one state of a clone, from another."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

PROGRAM = "lingpy-em"
VERSION = version(PROGRAM)


@cache
def source_hash(*parts: str) -> str:
    """A hash of the code and the shipped weights, whatever line ends a clone has.

    :param parts: Only these folders and files of the package; by default, all of it.
    """
    paths = []
    for part in parts or ["."]:
        home = Path(__file__).parents[1] / part
        paths += [path for path in (home, *home.rglob("*")) if path.suffix in (".py", ".npz")]
    content = b"".join(path.read_bytes() for path in sorted(paths, key=Path.as_posix))
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
