"""Whether an output may be written. Even `force` spares the input, and anyone's edits."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import header_key
from lingpy_em.data.word import Word
from lingpy_em.formats.columns.own_columns import COGID, COGID_COPY, EMID, RECORD, STAMP
from lingpy_em.formats.edits.form_edits import UNDECIDED
from lingpy_em.formats.edits.seal import COPY, FILES, SEAL, checksum, our_entry, read_seal
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import LITTER, check_file, check_free, file_errors

_OURS = re.compile(rf"{COGID_COPY[False]}|{STAMP} |[\t,;]{EMID[False]}S?\b".encode())
#: The columns that a wordlist output adds, besides ours.
_ADDED = "ID", "DOCULECT", "CONCEPT", "IPA", "TOKENS", COGID[False]
_ADVICE = "choose another name for the output"

#: Reads an output of ours, with all the edits that can be found in it.
Reader = Callable[[Path], Lexicon]


def is_wordlist(path: Path) -> bool:
    return path.suffix.lower() == ".tsv"


def is_our_output(path: Path) -> bool:
    """Tell whether it is a wordlist or a CLDF folder that has our records."""
    if path.is_dir():
        return bool(our_entry(path))
    return path.is_file() and RECORD.encode() in path.read_bytes().replace(b"\0", b"")


def is_source(path: Path, source: Lexicon) -> bool:
    """Whether it is the output of ours that was read, and nobody has changed it since."""
    home = _home(source)
    same = bool(source.checksum) and path.exists() and home.exists() and path.samefile(home)
    return same and read_seal(path).checksum == source.checksum


def seal_for(path: Path, source: Lexicon) -> str:
    """No seal if the output takes the place of the only copy of some edits."""
    if source.edited and is_source(path, source):
        return read_seal(path).kind
    return _edited_in(source) if source.edited else COPY


def _home(source: Lexicon) -> Path:
    return source.cldf_metadata.parent if source.cldf_metadata else Path(source.table.name)


def _edited_in(source: Lexicon) -> str:
    return f"edited-in-{checksum(_home(source).name.encode())[:8]}"


def check_destination(path: Path, force: bool, source: Lexicon, read: Reader) -> None:
    """For the output of a detection, which may take the place of the earlier one that it read."""
    if path.suffix.lower() in (".csv", ".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: end a table's name in .tsv, which spreadsheets open too")
    with file_errors(path, "write"):
        check_free(path, force, [] if source.checksum else [source.table.name])
        if path.exists():
            _check_replaceable(path)
            if not is_source(path, source):
                _check_edits(path, source, read)


def check_other_output(path: Path, force: bool, source: Lexicon, read: Reader) -> None:
    """For any other file that a command writes."""
    check_file(path, force, source.files())
    with file_errors(path, "write"):
        if path.exists() and path.name in our_entry(path.parent).get(FILES, ()):
            raise InputError(f"{path} is part of a CLDF output; choose another name")
        if path.exists():
            _check_edits(path, None, read)


def _check_replaceable(path: Path) -> None:
    if not (path.is_file() if is_wordlist(path) else path.is_dir()):
        kind = "a file" if is_wordlist(path) else "a folder (a wordlist's name ends in .tsv)"
        raise InputError(f"{path} exists, and is not {kind}; choose another name")
    if path.is_dir():
        ours = {path / name for name in our_entry(path).get(FILES, ())}
        for file in path.rglob("*"):
            if not file.is_dir() and file not in ours and file.name not in LITTER:
                raise InputError(
                    f"{path} holds {file.relative_to(path)}, which is not from an earlier run; "
                    "choose another name, or remove the folder yourself"
                )


def _check_edits(path: Path, source: Lexicon | None, read: Reader) -> None:
    """:param source: The input of the detection whose output would replace it."""
    if path.is_dir():
        entry = our_entry(path)
        is_ours, is_sealed = bool(entry), SEAL in entry
    else:
        content = path.read_bytes().replace(b"\0", b"")  # Excel may have saved it as UTF-16
        is_sealed = RECORD.encode() in content
        is_ours = is_sealed or _OURS.search(content) is not None
    if not is_ours or (kind := read_seal(path).kind) == COPY:
        return
    # A round may be run again, from the same input.
    if is_sealed and not (source and source.edited and kind == _edited_in(source)):
        raise InputError(
            f"{path} holds edits, which would be lost; use it as the input, or {_ADVICE}"
        )
    try:
        earlier = read(path)
    except InputError:
        raise InputError(f"{path} was changed after it was written; {_ADVICE}") from None
    lost = _edited_concepts(earlier) - (_edited_concepts(source) if source else set())
    if not is_sealed:
        lost |= _changed_concepts(earlier, source)
        saved_anew = path.is_file() and not any(x.startswith(STAMP) for x in earlier.table.remarks)
        if not lost and (saved_anew or (path.is_file() and _has_more_columns(earlier, source))):
            raise InputError(f"{path} was changed after it was written; {_ADVICE}")
    if lost:
        raise InputError(
            f"{path} holds your edits of {some(sorted(lost), 3)}, which would be lost; "
            f"use it as the input, or {_ADVICE}"
        )


def _changed_concepts(earlier: Lexicon, source: Lexicon | None) -> set[str]:
    """Format version 1 has no checksum, so only its contents can tell."""
    theirs = _own_sets(source) if source else {}
    added = set(earlier.ours(earlier.partial).unplaced())
    return {
        word.concept
        for row, (word, label) in enumerate(zip(earlier.words, _labels(earlier), strict=True))
        if earlier.transcriptions[row] == UNDECIDED
        or (row in added and word._replace(id=0) not in theirs)
        or (label and label not in theirs.get(word._replace(id=0), [label]))
    }


def _labels(lexicon: Lexicon) -> list[str]:
    return lexicon.given.sets[False].labels()


def _own_sets(lexicon: Lexicon) -> dict[Word, list[str]]:
    found = defaultdict(list)
    for word, label in zip(lexicon.words, _labels(lexicon), strict=True):
        found[word._replace(id=0)].append(label)
    return found


def _has_more_columns(earlier: Lexicon, source: Lexicon | None) -> bool:
    known = set(map(header_key, (*_ADDED, *(source.table.header if source else ()))))
    return any(
        header_key(x) not in known and not x.startswith("ORIGINAL_") for x in earlier.table.header
    )


def _edited_concepts(lexicon: Lexicon) -> set[str]:
    return {
        lexicon.words[row].concept
        for analysis in (lexicon.output.sets if lexicon.output else ())
        for row, m in analysis
        if m.is_edited
    }
