"""Writing the folder of `lingpy-em reconstruct`.

A form of ours begins with `?*`, and one of the linguist's with `*`. No table has a column of
languages beside one of forms, so no command takes it for a wordlist.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lingpy_em.data.analysis import id_order
from lingpy_em.formats.edits.seal import ABOUT, about_history
from lingpy_em.formats.exports.pattern_table import (
    glossed,
    listed,
    named,
    reflex_texts,
    spelt,
    with_reflex,
)
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.history.change.notation import starred
from lingpy_em.history.findings import (
    Ancestor,
    Case,
    CladeTest,
    Derivation,
    Innovation,
    Order,
    Protoform,
    SoundChange,
    SoundLaw,
)
from lingpy_em.support.names import UniqueNames

PROTOFORMS = (
    "SET", "CONCEPT", "PROTOFORM", "SEGMENTS", "ORIGIN", "PROBABILITY", "ALTERNATIVES", "NODE",
    "REFLEXES",
)  # fmt: skip
ANCESTORS = "SET", "CONCEPT", "NODE", "PROTOFORM", "SOUNDS", "ORIGIN"
CHANGES = (
    "NUMBER", "BRANCH", "CHANGE", "CLASSES", "KIND", "ORIGIN", "PROBABILITY", "COUNT", "PRECEDES",
    "PROOF", "EXAMPLES", "EXCEPTIONS",
)  # fmt: skip
LAWS = (
    "LANGUAGE", "FROM", "TO", "ENVIRONMENT", "COUNT", "LAW", "EXAMPLES", "EXCEPTIONS", "NUMBER",
    "BRANCH",
)  # fmt: skip
DERIVATIONS = "SET", "CONCEPT", "REFLEX", "DERIVATION", "ASTRAY"
INNOVATIONS = (
    "CLADE", "KIND", "INNOVATION", "COUNT", "EVIDENCE", "LANGUAGES", "ALSO_IN", "SETS",
    "PROBABILITY",
)  # fmt: skip
CLADE_TESTS = "GROUP", "SPEAKS", *INNOVATIONS
_EXAMPLES = 8

#: A header and its rows.
Sheet = tuple[Sequence[str], Iterator[list[str]]]


def _by_concept(form: Protoform) -> tuple:
    return form.concepts[0].casefold(), id_order(form.set_id)


def _origin(is_given: bool) -> str:
    return "linguist" if is_given else "guess"


def _figure(probability: float | None) -> str:
    return "" if probability is None else f"{probability:.2f}"


def _surest(form: Protoform) -> tuple[bool, float]:
    return not form.given, -(form.probability or 0)


def protoform_rows(forms: Sequence[Protoform]) -> Iterator[list[str]]:
    for x in sorted(forms, key=_by_concept):
        others = (f"{text} {_figure(p)}".strip() for text, _, p in x.alternatives)
        yield [
            x.set_id,
            listed(x.concepts),
            x.text,
            " ".join(x.segments),
            _origin(x.given),
            _figure(x.probability),
            listed(others),
            x.node,
            listed(glossed(member, x.concepts) for member in x.reflexes),
        ]


def ancestor_rows(ancestors: Sequence[Ancestor]) -> Iterator[list[str]]:
    for form, node, text, segments, given in sorted(ancestors, key=lambda x: _by_concept(x[0])):
        yield [form.set_id, listed(form.concepts), node, text, " ".join(segments), _origin(given)]


def change_rows(changes: Sequence[SoundChange]) -> Iterator[list[str]]:
    def example(x: Case) -> str:
        return f"{spelt(x.before)} > {spelt(x.after)} ‘{x.protoform.concepts[0]}’"

    def proof(x: Order) -> str:
        way = f"{spelt(x.start)} > {spelt(x.end)} ‘{x.protoform.concepts[0]}’"
        return f"{x.later}: {way}, not {spelt(x.otherwise)}"

    for x in changes:
        surest = sorted(x.examples, key=lambda one: (one.node != x.clade, _surest(one.protoform)))
        yield [
            str(x.number),
            x.clade,
            x.text,
            x.classes,
            x.kind,
            _origin(x.given),
            _figure(x.probability),
            str(len(x.examples)),
            listed(str(order.later) for order in x.precedes),
            listed(map(proof, x.precedes)),
            listed(dict.fromkeys(map(example, surest)), _EXAMPLES),
            listed(
                dict.fromkeys(f"{example(y)}, but {y.node} {spelt(y.reflex)}" for y in x.exceptions)
            ),
        ]


def isogloss_sheet(changes: Sequence[SoundChange], languages: Sequence[str]) -> Sheet:
    """A change that took place on several branches has one row, with the number of each."""
    numbers: dict[str, dict[str, str]] = defaultdict(dict)
    for x in changes:
        numbers[x.text] = dict.fromkeys(x.languages, str(x.number)) | numbers[x.text]
    header = ["CHANGE", "COUNT"]
    rows = (
        [text, str(len(own)), *(own.get(x, "") for x in languages)] for text, own in numbers.items()
    )
    return [*header, *map(UniqueNames(header).add, languages)], rows


def law_rows(laws: Sequence[SoundLaw]) -> Iterator[list[str]]:
    for x in laws:
        examples = (
            f"{one.protoform.text} > {''.join(one.member.form)} ‘{one.member.word.concept}’"
            for one in sorted(x.examples, key=lambda one: _surest(one.protoform))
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
            str(x.change),
            x.clade,
        ]


def derivation_rows(derivations: Sequence[Derivation]) -> Iterator[list[str]]:
    for x in sorted(derivations, key=lambda x: (_by_concept(x.protoform), x.member.word.language)):
        first, *later = x.forms
        steps = (f"{spelt(y.segments)} ({y.change or 'irregular'})" for y in later)
        way = " > ".join([f"{first.clade} *{spelt(first.segments)}", *steps])
        yield [x.protoform.set_id, x.member.word.concept, *reflex_texts([x.member]), way, x.astray]


def innovation_rows(innovations: Sequence[Innovation]) -> Iterator[list[str]]:
    for x in innovations:
        yield [
            x.clade,
            x.kind,
            x.text,
            str(len(x.examples)),
            f"weak: {', '.join(x.weakness)}" if x.weakness else "",
            listed(x.languages),
            listed(x.also_in),
            listed(map(named, x.examples), _EXAMPLES),
            _figure(x.probability),
        ]


def clade_test_rows(tests: Sequence[CladeTest]) -> Iterator[list[str]]:
    for x in tests:
        for side, innovations in ("for", x.favouring), ("against", x.against):
            yield from ([listed(x.languages), side, *row] for row in innovation_rows(innovations))


def write_folder(
    path: Path, sheets: Mapping[str, Sheet], others: Mapping[str, bytes], summary: str
) -> None:
    """:param others: The files that are no sheets, by their paths within the folder."""
    files = {name: sheet_bytes(Path(name), *sheet) for name, sheet in sheets.items()}
    files |= others
    files[ABOUT] = about_history(summary, files)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
