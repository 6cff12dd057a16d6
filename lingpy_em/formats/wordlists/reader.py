"""Reading wordlists: a row for each word, in a file or a `lingpy.Wordlist`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lingpy_em.data.analysis import Origin
from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.lexicon import Columns, Lexicon
from lingpy_em.data.table import Table, header_key
from lingpy_em.data.word import WordId
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.families import families_in
from lingpy_em.formats.columns.judgements import given_in, judgements_in
from lingpy_em.formats.columns.kinds import Kind, kind_of
from lingpy_em.formats.columns.loans import marked_as_inherited, marked_loans
from lingpy_em.formats.columns.numbering import with_plain_ids
from lingpy_em.formats.columns.own_columns import (
    COGID_COPY,
    MORPHEMES,
    ORIGIN,
    OUR_ALIGNMENT,
    RECORD,
    STAMP,
    OwnColumns,
    is_output,
    parted,
    settings_from,
)
from lingpy_em.formats.columns.roles import columns_read, hints, roles_by_option, roles_of
from lingpy_em.formats.edits.record import read_record
from lingpy_em.formats.edits.review import Records
from lingpy_em.formats.edits.version1 import read_version1, with_version1_loans
from lingpy_em.formats.tables.cells import cell, free_ids, lingpy_id, names_in, unify_names
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.wordlists.edits import read_edits
from lingpy_em.formats.wordlists.named_columns import (
    roles_named,
    with_dialects_apart,
    with_named_columns,
)
from lingpy_em.formats.wordlists.options import A_SET, STARLING, Options
from lingpy_em.formats.wordlists.words import entries_in, per_concept, words_of
from lingpy_em.support.errors import InputError, Misreading

if TYPE_CHECKING:
    from lingpy import Wordlist

#: With these, a `forms.csv` is a CLDF Wordlist even without metadata.
FORM_TABLE = ("ID", "Language_ID", "Parameter_ID", "Form")

CONCEPT = headers.CONCEPT + headers.GLOSS_LANGUAGE


def is_form_table(table: Table) -> bool:
    return Path(table.name).name == "forms.csv" and set(FORM_TABLE) <= set(table.header)


def table_of(wordlist: "Wordlist") -> Table:
    def text(value: object) -> str:
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return "" if value is None else str(value)

    names = [name.upper() for name in sorted(wordlist.header, key=wordlist.header.get)]
    # `Wordlist.from_cldf` can have a column "id" besides LingPy's own ids.
    header = ["ID", *("FORM_ID" if header_key(name) == "id" else name for name in names)]
    rows = [[str(i), *map(text, wordlist[i])] for i in wordlist]
    return Table("the Wordlist", header, rows, list(wordlist))


def from_lingpy(wordlist: "Wordlist", options: Options) -> Lexicon:
    return from_table(
        table_of(wordlist),
        options,
        language=[wordlist._col_name],
        concept=[wordlist._row_name],
        # LexStat and Alignments can be told to use other columns.
        segments=[getattr(wordlist, "_segments", "TOKENS"), *headers.SEGMENTS],
        form=[]
        if options.asjp or options.profile
        else [getattr(wordlist, "_transcription", "IPA")],
    )


def from_table(
    table: Table,
    options: Options | None = None,
    language: Sequence[str] = headers.LANGUAGE,
    concept: Sequence[str] = CONCEPT,
    segments: Sequence[str] = headers.SEGMENTS,
    form: Sequence[str] = (),
) -> Lexicon:
    options, saved, ours, on_columns = options or Options(), table, is_output(table), list[str]()
    table, own = parted(table)
    if ours:
        options, concept = options.without_layout(), (*headers.LINGPY_CONCEPT, *concept)
    else:
        if language == headers.LANGUAGE:
            options, on_columns = with_dialects_apart(table, options)
        table = with_named_columns(table, options)
        table = with_plain_ids(table, options.zero == A_SET, options.set_ids == STARLING)
        language = headers.LANGUAGE if options.language_column else language
        concept = CONCEPT if options.concept_column else concept
        segments, form = (headers.SEGMENTS, ()) if options.form_column else (segments, form)
    language_at, concept_at = table.column(language), table.column(concept)
    if language_at is None or concept_at is None:
        raise Shape({"language": language, "concept": concept}).no_header(
            table.name, [(table.header_number, table.header)]
        )
    segments_at = table.column(segments)
    form_at = table.column([*form, *options.transcription.headers])
    columns = Columns(table.column(headers.ID), language_at, concept_at, segments_at, form_at)
    if segments_at is None and form_at is None:
        raise _no_forms(table, columns)
    languages, concepts = (
        names_in(table.rows, at, options.fill_down) for at in (language_at, concept_at)
    )
    languages = unify_names(languages, concepts)
    concepts = unify_names(concepts, languages)
    labels = list(zip(_ids(table, columns.id), languages, concepts, strict=True))
    cells = own.get(RECORD) or [""] * len(labels)
    records = [read_record(text, table.place(row)) for row, text in enumerate(cells)]
    found = words_of(table, columns, labels, options, _names(table, languages), records * ours)
    table, is_version1 = found.table, ours and not any(records)
    if is_version1:
        table = with_version1_loans(table)
    loans = [a or b for a, b in zip(found.loans, marked_loans(table), strict=True)]
    judgements = judgements_in(table, found.words, strict=not is_version1)
    given = given_in(table, found.words, loans, judgements, per_concept(options, records))
    more = roles_by_option(roles_named(saved, options)) | found.roles
    roles = roles_of(saved, table, columns, more)
    first = [columns_read(roles), *([] if options.exclude_column else hints(roles))]
    notes = [*first, *on_columns, *_notes(table), *found.notes]
    if given.of_morphemes and table.column(headers.PARTIAL) is None:
        notes.append(f"{given.column} has an id for each morpheme, so its sets are of morphemes")
    output, on_edits = None, list[str]()
    settings = settings_from(line for line in table.remarks if line.startswith(STAMP))
    if any(records):
        written = Records(given, records, settings, table.place, own.get(MORPHEMES, ()))
        output, on_edits = read_edits(table, own, written)
    elif ours:
        _refuse_lost_records(table, own)
        table, output, on_edits = read_version1(table, own, given, settings)
    families, on_families = families_in(table, found.words, options.one_family)
    return Lexicon(
        found.words,
        given,
        output,
        table,
        columns,
        found.transcriptions,
        found.languages,
        found.spelt,
        roles,
        notes=notes + on_families + on_edits,
        settings=options.recorded(found.words),
        families=families,
        inherited=marked_as_inherited(table),
        entries=entries_in(table),
    ).checked()


def _names(table: Table, languages: list[str]) -> LanguageNames:
    columns = [at for at, x in enumerate(table.header) if headers.is_among(x, headers.LANGUAGE_ID)]
    rows = zip(table.rows, languages, strict=True)
    return LanguageNames(languages, {(row[at], name) for row, name in rows for at in columns})


def _refuse_lost_records(table: Table, own: OwnColumns) -> None:
    """Without them it reads as version 1, where a concept is the linguist's as a whole."""
    origins = {word for text in own.get(ORIGIN, ()) for word in text.split()}
    edited = not origins.isdisjoint(
        x.value for x in (Origin.CHECKED, Origin.CHANGED, Origin.WITHHELD)
    )
    if edited and not own.keys().isdisjoint((*COGID_COPY, OUR_ALIGNMENT)):
        raise InputError(
            f"{table.name}: the column {RECORD} is gone, so your edits cannot be told from our "
            f"guesses; restore it, or delete {ORIGIN} too to make each marked concept wholly yours"
        )


def _no_forms(table: Table, columns: Columns) -> InputError:
    if table.column(["PREDICTED"]) is not None:
        return InputError(f"{table.name}: this is a list of predictions, not of recorded words")
    if table.column(headers.ASJP) is not None:
        return InputError(f"{table.name}: the forms are in ASJP code; add --asjp")
    phonetic = [at for at, name in enumerate(table.header) if headers.PHONETIC.fullmatch(name)]
    if not phonetic and (at := table.column(headers.ORTHOGRAPHY)) is not None:
        return InputError(
            f"{table.name}: the forms are a spelling; add --profile, "
            f"or --form-column {table.reference(at)} if they are IPA"
        )
    others = phonetic or [
        at
        for at, name in enumerate(table.header)
        if not (at in columns or headers.has_role(name) or headers.NOT_A_LANGUAGE.search(name))
        and kind_of(row[at] for row in table.rows) not in (Kind.CODES, Kind.LABELS)
    ]
    ways = (f"--form-column {table.reference(at)}" for at in others[:4])
    advice = f"add {', or '.join(ways)}" if others else "name one IPA, or TOKENS if segmented"
    return Misreading(
        f"{table.name}: no column of forms",
        *([{"form_column": [table.reference(others[0])]}] if len(others) == 1 else []),
        advice=advice,
    )


def _notes(table: Table) -> Iterator[str]:
    is_row = re.compile(r"#\S*[,;].*[,;]|#.*\t.*\t").match
    if hidden := sum(is_row(line) is not None and line[1] != "@" for line in table.remarks):
        yield f"Rows skipped because they begin with #: {hidden}"


def _ids(table: Table, column: int | None) -> list[WordId]:
    """Numbers where they are numbers; a row without an id gets the next free number."""
    # Data frames write whole numbers as 1.0.
    given = [cell(row, column) for row in table.rows]
    if all(re.fullmatch(r"(\d+\.0)?", text) for text in given):
        given = [text.removesuffix(".0") for text in given]
    free = free_ids(given)
    return [lingpy_id(text) or text or next(free) for text in given]
