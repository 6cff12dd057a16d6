"""The checksum with which an output is sealed, so that a later run sees any change."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.columns.own_columns import COGID_COPY, EMID, RECORD, STAMP
from lingpy_em.support.version import PROGRAM, VERSION

#: Where a CLDF dataset's metadata has our entry; and in that, its files and its seal.
MADE_BY, FILES, SEAL = "prov:wasGeneratedBy", "dc:hasPart", "dc:provenance"
#: The entry has this key unless the output goes back to a release that trusted others' tables more.
RULES = "dc:conformsTo"
#: A seal says where else the output's edits are: there are none; or they were decisions,
#: and may be nowhere else. Any other seal names the input that has them.
COPY, DECIDED = "copy", "decided"
SEAL_LINE = f"{STAMP} checksum"
#: This file of a reconstruction has the summary, and the checksum of each file.
ABOUT = "about.txt"

_VERSION_1 = re.compile(rf"{COGID_COPY[False]}|{STAMP} |[\t,;]{EMID[False]}S?\b".encode())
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
    """The seal in the metadata is left out, since it holds this checksum."""
    paths = (folder / name for name in sorted(names))
    contents = (path.read_bytes() if path.is_file() else b"" for path in paths)
    return checksum(*(_IN_METADATA.sub(b"", content) for content in contents))


def read_seal(path: Path) -> Seal:
    if path.is_dir():
        entry = our_entry(path)
        actual, sealed = folder_checksum(path, entry.get(FILES, [])), str(entry.get(SEAL))
    else:
        content = path.read_bytes().replace(b"\r\n", b"\n")
        actual, line = checksum(_LINE.sub(b"", content)), _LINE.search(content)
        sealed = line[1].decode(errors="replace") if line else ""
    return Seal(
        actual, sealed.removeprefix(f"{actual} ") if sealed.startswith(f"{actual} ") else ""
    )


def seal_for(path: Path, source: Lexicon, has_decisions: bool) -> str:
    """An output has no seal if it takes the place of the only copy of some edits."""
    if not source.edited:
        kind = COPY
    else:
        kind = read_seal(path).kind if is_source(path, source) else edited_in(source)
    return DECIDED if kind and has_decisions else kind


def edited_in(source: Lexicon) -> str:
    return f"edited-in-{checksum(_home(source).name.encode())[:8]}"


def is_source(path: Path, source: Lexicon) -> bool:
    """Tell whether it is the output of ours that was read, and nobody has changed it since."""
    home = _home(source)
    same = bool(source.checksum) and path.exists() and home.exists() and path.samefile(home)
    return same and read_seal(path).checksum == source.checksum


def _home(source: Lexicon) -> Path:
    return source.cldf_metadata.parent if source.cldf_metadata else Path(source.table.name)


def is_wordlist(path: Path) -> bool:
    return path.suffix.lower() == ".tsv"


def format_version(path: Path) -> int:
    """Give that of an output of a detection, or 0 for anything else. Version 1 has no seal."""
    if path.is_dir():
        entry = our_entry(path)
        return 2 if SEAL in entry else 1 if entry else 0
    content = path.read_bytes().replace(b"\0", b"")  # Excel may have saved it as UTF-16
    return 2 if RECORD.encode() in content else 1 if _VERSION_1.search(content) else 0


def is_our_output(path: Path) -> bool:
    """Tell whether it is a CLDF folder of ours, or a wordlist that has our records."""
    return bool(our_entry(path)) or (path.is_file() and format_version(path) > 1)


def about_history(summary: str, files: Mapping[str, bytes]) -> bytes:
    """Make `ABOUT`. Its last line has the checksum of all that stands above it."""
    lines = [f"Written by {PROGRAM} {VERSION}.", "", summary, "", "Checksums, by which edits show:"]
    lines += [f"{checksum(content)} {name}" for name, content in files.items()]
    text = "".join(f"{line}\n" for line in lines).encode()
    return text + f"{checksum(text)} {ABOUT}\n".encode()


def files_of_history(folder: Path) -> dict[str, bool]:
    """Name the files that a reconstruction has left here, each with whether it is unchanged."""
    about = (folder / ABOUT).read_bytes() if (folder / ABOUT).is_file() else b""
    if f"Written by {PROGRAM}".encode() not in about:
        return {}
    lines = re.findall(r"(?m)^([0-9a-f]{8,}) ((?:cldf/)?[\w.-]+)", about.decode(errors="replace"))
    intact = {
        name: checksum((folder / name).read_bytes()) == sealed
        for sealed, name in lines
        if (folder / name).is_file()
    }
    *above, last = about.splitlines(keepends=True)
    return intact | {ABOUT: last.strip() == f"{checksum(b''.join(above))} {ABOUT}".encode()}


def is_our_entry(entry: object) -> bool:
    return isinstance(entry, dict) and entry.get("dc:title") == PROGRAM


def our_entry(folder: Path) -> dict[str, Any]:
    """Give our entry in the metadata of a folder. It is empty if we have not written it."""
    for path in folder.glob("*.json"):
        try:
            return next(filter(is_our_entry, json.loads(path.read_bytes())[MADE_BY]), {})
        except (ValueError, LookupError, TypeError):
            continue
    return {}
