"""Writing the folder of `lingpy-em reconstruct`.

A form of ours begins with `?*`, and one of the linguist's with `*`. No table has a column of
languages beside one of forms, so no command takes it for a wordlist.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lingpy_em.data.analysis import id_order
from lingpy_em.formats.edits.seal import ABOUT, about_history
from lingpy_em.formats.exports.pattern_table import (
    listed,
    named,
    with_reflex,
)
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.history.findings import Innovation, OpenQuestion, Protoform, SoundLaw, starred

PROTOFORMS = (
    "SET", "CONCEPT", "PROTOFORM", "SEGMENTS", "ORIGIN", "PROBABILITY", "ALTERNATIVES", "NODE",
    "REFLEXES",
)  # fmt: skip
LAWS = "LANGUAGE", "FROM", "TO", "ENVIRONMENT", "COUNT", "LAW", "EXAMPLES", "EXCEPTIONS"
INNOVATIONS = "CLADE", "KIND", "INNOVATION", "COUNT", "EVIDENCE", "LANGUAGES", "ALSO_IN", "SETS"
QUESTIONS = "RANK", "SET", "CONCEPT", "REFLEXES", "GUESS", "PROBABILITY", "PATTERNS"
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
        doubts = {"a common change": x.is_common, "also outside the clade": x.also_in}
        weakness = [doubt for doubt, applies in doubts.items() if applies]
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
    files[ABOUT] = about_history(summary, files)
    path.mkdir()
    for name, content in files.items():
        (path / name).write_bytes(content)
