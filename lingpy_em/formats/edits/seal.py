"""The checksum with which an output is sealed, so that a later run sees any change."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.formats.columns.own_columns import STAMP
from lingpy_em.support.version import PROGRAM

#: Where a CLDF dataset's metadata has our entry; and in that, its files and its seal.
MADE_BY, FILES, SEAL = "prov:wasGeneratedBy", "dc:hasPart", "dc:provenance"
#: The entry has this key unless the output goes back to a release that trusted others' tables more.
RULES = "dc:conformsTo"
#: The seal of an output whose input nobody had edited. Any other names the input with its edits.
COPY = "copy"
SEAL_LINE = f"{STAMP} checksum"

_LINE = re.compile(rf"^{SEAL_LINE} (.*)\n".encode(), re.MULTILINE)
_IN_METADATA = re.compile(rf'"{SEAL}": "[^"]*"'.encode())


class Seal(NamedTuple):
    #: Of the files as they are.
    checksum: str
    #: Empty if they have no seal, or were changed.
    kind: str


def checksum(*contents: bytes) -> str:
    """Git may change the line ends of a file that nobody has touched."""
    return hashlib.sha256(b"\0".join(contents).replace(b"\r\n", b"\n")).hexdigest()[:16]


def folder_checksum(folder: Path, names: list[str]) -> str:
    """Without the seal in the metadata, which holds it."""
    paths = (folder / name for name in sorted(names))
    contents = (path.read_bytes() if path.is_file() else b"" for path in paths)
    return checksum(*(_IN_METADATA.sub(b"", content) for content in contents))


def read_seal(path: Path) -> Seal:
    if path.is_dir():
        entry = our_entry(path)
        found, sealed = folder_checksum(path, entry.get(FILES, [])), str(entry.get(SEAL))
    else:
        content = path.read_bytes().replace(b"\r\n", b"\n")
        found, line = checksum(_LINE.sub(b"", content)), _LINE.search(content)
        sealed = line[1].decode(errors="replace") if line else ""
    return Seal(found, sealed.removeprefix(f"{found} ") if sealed.startswith(f"{found} ") else "")


def is_our_entry(entry: object) -> bool:
    return isinstance(entry, dict) and entry.get("dc:title") == PROGRAM


def our_entry(folder: Path) -> dict[str, Any]:
    """In the metadata of a folder that we wrote; else empty."""
    for path in folder.glob("*.json"):
        try:
            return next(filter(is_our_entry, json.loads(path.read_bytes())[MADE_BY]), {})
        except (ValueError, LookupError, TypeError):
            continue
    return {}
