"""Writing the folder of `em.reconstruct`.

A form of ours begins with `?*`, and one of the linguist's with `*`. No table has a column of
languages beside one of forms, so no command takes it for a wordlist.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from lingpy_em.data.analysis import id_order
from lingpy_em.data.languages import LanguageNames
from lingpy_em.formats.edits.seal import checksum
from lingpy_em.formats.exports import pattern_table
from lingpy_em.formats.exports.pattern_table import (
    TypedPattern,
    listed,
    named,
    read_patterns,
    with_reflex,
)
from lingpy_em.formats.tables.spreadsheet import check_notes, sheet_bytes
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
_EXAMPLES = 8

#: A header and its rows.
Sheet = tuple[Sequence[str], Iterator[list[str]]]


def protoform_rows(forms: Sequence[Protoform]) -> Iterator[list[str]]:
    for x in sorted(forms, key=lambda x: (x.concepts[0].casefold(), id_order(x.set_id))):
        others = (
            x._replace(segments=form).text + ("" if p is None else f" {p:.2f}")
            for form, p in x.alternatives
        )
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


def write_folder(path: Path, sheets: Mapping[str, Sheet], tree: str, summary: str) -> None:
    files = {name: sheet_bytes(Path(name), *sheet) for name, sheet in sheets.items()}
    files["tree.nwk"] = tree.encode()
    lines = [f"Written by {PROGRAM} {VERSION}.", "", summary, "", "Checksums, by which edits show:"]
    lines += [f"{checksum(content)} {name}" for name, content in files.items()]
    files[ABOUT] = "".join(f"{line}\n" for line in lines).encode()
    with staged(path) as new:
        new.mkdir()
        for name, content in files.items():
            (new / name).write_bytes(content)


def check_folder(
    path: Path,
    force: bool,
    names: LanguageNames,
    header: Sequence[str],
    kept: Collection[TypedPattern],
    inputs: Collection[Path],
) -> None:
    """Even `force` replaces only a folder of ours, with no work of the linguist's in it.

    :param header: That of the table of patterns.
    :param kept: The rows of patterns that the new folder will have too.
    """
    advice = "choose another name for the output"
    with file_errors(path, "write"):
        if path.is_dir() and all(file.name in LITTER for file in path.iterdir()):
            return
        check_free(path, force, [])
        if not path.exists():
            return
        about = (path / ABOUT).read_text("utf-8", "replace") if (path / ABOUT).is_file() else ""
        if not about.startswith(f"Written by {PROGRAM}"):
            raise InputError(f"{path} exists, and is no folder from em.reconstruct; {advice}")
        sums = {name: x for x, name in re.findall(r"(?m)^([0-9a-f]{8,}) (\S+)$", about)}
        for file in sorted(path.iterdir()):
            if file.name in (ABOUT, *LITTER):
                continue
            if file.name not in sums or not file.is_file():
                raise InputError(
                    f"{path} holds {file.name}, which is not from an earlier run; {advice}"
                )
            is_input = any(file.samefile(other) for other in inputs)
            if file.name == pattern_table.FILE:
                theirs = {(x.proto, *sorted(x.reflexes.items())) for x in kept}
                rows = read_patterns(file, names)
                if any((x.proto, *sorted(x.reflexes.items())) not in theirs for x in rows):
                    raise InputError(
                        f"{file} holds your proto-sounds, which would be lost; "
                        f"add --patterns {file}, or {advice}"
                    )
                check_notes(file, header)
            elif checksum(file.read_bytes()) != sums[file.name] and not (
                is_input and file.suffix == ".nwk"
            ):
                raise InputError(f"{file} was changed after it was written; {advice}")
