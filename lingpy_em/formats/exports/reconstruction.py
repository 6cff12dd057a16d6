"""Writing the folder of `lingpy-em reconstruct`.

A form of ours begins with `?*`, and one of the linguist's with `*`. No table has a column of
languages beside one of forms, so no command takes it for a wordlist.
"""

import re
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from lingpy_em.data.analysis import id_order
from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.table import unused
from lingpy_em.formats.edits.seal import checksum
from lingpy_em.formats.exports import pattern_table
from lingpy_em.formats.exports.pattern_table import (
    TypedPattern,
    listed,
    named,
    read_patterns,
    with_reflex,
)
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.history.findings import Innovation, OpenQuestion, Protoform, SoundLaw, starred
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import LITTER, check_free, file_errors, staged
from lingpy_em.support.version import PROGRAM, VERSION

PROTOFORMS = (
    "SET", "CONCEPT", "PROTOFORM", "SEGMENTS", "ORIGIN", "PROBABILITY", "ALTERNATIVES", "NODE",
    "REFLEXES",
)  # fmt: skip
LAWS = "LANGUAGE", "FROM", "TO", "ENVIRONMENT", "COUNT", "LAW", "EXAMPLES", "EXCEPTIONS"
INNOVATIONS = "CLADE", "KIND", "INNOVATION", "COUNT", "EVIDENCE", "LANGUAGES", "ALSO_IN", "SETS"
QUESTIONS = "RANK", "SET", "CONCEPT", "REFLEXES", "GUESS", "PROBABILITY", "PATTERNS"
#: It has the summary, and the checksum of each other file.
ABOUT = "about.txt"
#: The folder for copies of the files that the linguist has edited, and that a run then replaced.
EDITED = "edited"
_EXAMPLES = 8

#: A header and its rows.
Sheet = tuple[Sequence[str], Iterator[list[str]]]


def protoform_rows(forms: Sequence[Protoform]) -> Iterator[list[str]]:
    for x in sorted(forms, key=lambda x: (x.concepts[0].casefold(), id_order(x.set_id))):
        others = (text + ("" if p is None else f" {p:.2f}") for text, _, p in x.alternatives)
        yield [
            x.set_id,
            listed(x.concepts),
            x.text,
            " ".join(x.segments),
            "linguist" if x.given else "guess",
            "" if x.probability is None else f"{x.probability:.2f}",
            listed(others),
            x.node,
            _reflexes(x),
        ]


def _reflexes(form: Protoform) -> str:
    return listed(f"{member.word.language} {''.join(member.form)}" for member in form.reflexes)


def law_rows(laws: Sequence[SoundLaw]) -> Iterator[list[str]]:
    for x in laws:
        surest = sorted(
            x.examples, key=lambda one: (not one.protoform.given, -(one.protoform.probability or 0))
        )
        examples = (
            f"{one.protoform.text} > {''.join(one.member.form)} ‘{one.member.word.concept}’"
            for one in surest
        )
        yield [
            x.language,
            starred(x.source),
            x.outcome,
            x.environment,
            str(len(x.examples)),
            str(x),
            listed(dict.fromkeys(examples), _EXAMPLES),
            listed(f"{one.protoform.text} > {with_reflex(one)}" for one in x.exceptions),
        ]


def innovation_rows(innovations: Sequence[Innovation]) -> Iterator[list[str]]:
    for x in innovations:
        weakness = ["a common change"] * x.is_common + ["also outside the clade"] * bool(x.also_in)
        yield [
            x.clade,
            x.kind,
            x.text,
            str(len(x.examples)),
            f"weak: {', '.join(weakness)}" if weakness else "",
            listed(x.languages),
            listed(x.also_in),
            listed(map(named, x.examples), _EXAMPLES),
        ]


def question_rows(questions: Sequence[OpenQuestion]) -> Iterator[list[str]]:
    for rank, (form, patterns) in enumerate(questions, 1):
        cells = form.set_id, listed(form.concepts), _reflexes(form), form.text
        yield [str(rank), *cells, f"{form.probability:.2f}", listed(map(str, patterns))]


def write_folder(
    path: Path, sheets: Mapping[str, Sheet], texts: Mapping[str, str], summary: str
) -> None:
    """:param texts: The files that are no tables, by name."""
    files = {name: sheet_bytes(Path(name), *sheet) for name, sheet in sheets.items()}
    files |= {name: text.encode() for name, text in texts.items()}
    lines = [f"Written by {PROGRAM} {VERSION}.", "", summary, "", "Checksums, by which edits show:"]
    lines += [f"{checksum(content)} {name}" for name, content in files.items()]
    files[ABOUT] = "".join(f"{line}\n" for line in lines).encode()
    with staged(path) as new:
        new.mkdir()
        for name, content in files.items():
            (new / name).write_bytes(content)
        if (path / EDITED).is_dir():
            shutil.copytree(path / EDITED, new / EDITED, copy_function=shutil.copyfile)
        for file in _edited_files(path):
            (new / EDITED).mkdir(exist_ok=True)
            stem = unused(file.stem, (x.stem for x in (new / EDITED).iterdir()))
            shutil.copyfile(file, new / EDITED / f"{stem}{file.suffix}")


def _checksums(path: Path) -> dict[str, str]:
    """By the file's name; none if the folder is not ours."""
    about = (path / ABOUT).read_text("utf-8", "replace") if (path / ABOUT).is_file() else ""
    found = re.findall(r"(?m)^([0-9a-f]{8,}) (\S+)$", about)
    return {name: x for x, name in found} if about.startswith(f"Written by {PROGRAM}") else {}


def _edited_files(path: Path) -> list[Path]:
    files = ((path / name, x) for name, x in _checksums(path).items() if Path(name).name == name)
    return [file for file, x in files if file.is_file() and checksum(file.read_bytes()) != x]


def check_folder(
    path: Path,
    force: bool,
    names: LanguageNames,
    kept: Collection[TypedPattern],
    inputs: Collection[Path],
) -> None:
    """Even `force` replaces only a folder of ours, and loses no work of the linguist's.

    :param kept: The rows of patterns that the new folder will have too.
    :param inputs: The files that this run reads. If they are in the folder, copies are kept.
    """
    advice = "choose another name for the output"
    with file_errors(path, "write"):
        if path.is_dir() and all(file.name in LITTER for file in path.iterdir()):
            return
        check_free(path, force, [])
        if not path.exists():
            return
        if not (ours := _checksums(path)):
            raise InputError(f"{path} exists, and is no folder of a reconstruction; {advice}")
        for file in sorted(path.iterdir()):
            if file.name not in (ABOUT, *LITTER) and (file.is_file(), file.name) not in (
                (False, EDITED),
                *((True, name) for name in ours),
            ):
                raise InputError(
                    f"{path} holds {file.name}, which is not from an earlier run; {advice}"
                )
        if (table := path / pattern_table.FILE).exists():
            work = [(x.proto, x.reflexes, x.notes) for x in kept]
            if any((x.proto, x.reflexes, x.notes) not in work for x in read_patterns(table, names)):
                raise InputError(
                    f"{table} holds your proto-sounds or notes, which would be lost; "
                    f"add --patterns {table}, or {advice}"
                )
        for file in _edited_files(path):
            if not any(file.samefile(other) for other in inputs):
                raise InputError(f"{file} was changed after it was written; {advice}")
