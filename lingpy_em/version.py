"""What tells one release, or one state of a clone, from another."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

PROGRAM = "lingpy-em"
VERSION = version(PROGRAM)


@cache
def source_hash() -> str:
    """Of the code and the shipped weights, whatever line ends a clone has."""
    home = Path(__file__).parent
    paths = sorted([*home.rglob("*.py"), *home.rglob("*.npz")], key=Path.as_posix)
    content = b"".join(path.read_bytes() for path in paths)
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
