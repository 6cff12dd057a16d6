"""The reading of a table with a row for each word. Its usual headers are our proposal."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lingpy_em.data import reading as roles
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import HEADER, KEPT, UNUSED, Block, ColumnRole, Reading, RowRole
from lingpy_em.data.table import UNNAMED, Table, header_key, name_key
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.glosses import of_glosses
from lingpy_em.formats.columns.kinds import Kind, kind_of
from lingpy_em.formats.columns.roles import HEADERS, columns_read
from lingpy_em.formats.sheets.blocks import check_rows, columns_of
from lingpy_em.formats.sheets.grid import start_of
from lingpy_em.formats.sheets.homonyms import has_repeats
from lingpy_em.formats.sheets.proposal import rows_above
from lingpy_em.formats.tables.cells import names_in
from lingpy_em.formats.tables.rows import NO_HEADER, Shape, Sheet, tabulate
from lingpy_em.formats.wordlists.named_columns import named_or_usual
from lingpy_em.formats.wordlists.options import AFTER_FORMS, PER_ROW, TRANSPOSED, WIDE, Options
from lingpy_em.formats.wordlists.reader import CONCEPT, from_table, is_form_table
from lingpy_em.support.errors import InputError, Misreading, some

#: Where fewer of the rows have a gloss of their own, they are not all of one language.
_DISTINCT_GLOSSES = 0.6


def _usual_headers(options: Options) -> dict[str, Sequence[str]]:
    return {**HEADERS, roles.FORMS: options.transcription.headers}


def propose_long(
    sheet: Sheet, table: Table, options: Options, read: Sequence[ColumnRole]
) -> Reading:
    """:param read: The roles with which it was read, if it could be."""
    rows = {} if options.header_rows == [NO_HEADER] else {sheet.header: HEADER}
    rows, cells = rows_above(sheet, sheet.header) | rows, dict(sheet.records)
    usual, titles = _usual_headers(options), _titles(table)
    columns = list(read) or [
        ColumnRole(
            table.letter(at), x, next((r for r in usual if headers.is_among(x, usual[r])), KEPT)
        )
        for at, x in enumerate(titles)
    ]
    if rows:  # among columns with headers, one without any is a surprise
        said = {table.letter(at) for at in table.columns_named(options.exclude_column)}
        columns = [
            x._replace(role=UNUSED)
            if (x.role, x.header) == (KEPT, "") and x.letter not in said
            else x
            for x in columns
        ]
    block = Block([RowRole(n, start_of(cells[n]), role) for n, role in rows.items()], columns)
    return Reading(sheet.name, options.settings(sheet.title), [block])


def _titles(table: Table) -> list[str]:
    return ["" if name.startswith(UNNAMED) else name for name in table.header]


def is_of_one_language(table: Table, options: Options) -> bool:
    """Whether it has glosses and one column of words, as a fieldworker's own list does."""
    forms = table.columns_named(options.form_column) or [
        at
        for at, name in enumerate(table.header)
        if headers.is_among(name, headers.SEGMENTS, options.transcription.headers)
    ]
    concept = named_or_usual(table, options.concept_column, CONCEPT)
    if options.language_column or table.column(headers.LANGUAGE) is not None:
        return False
    if concept is None or not forms or concept in forms[:1]:
        return False
    glosses = list(filter(None, names_in(table.rows, concept, options.fill_down)))
    named = {concept, *forms, *table.columns_named(options.exclude_column)}
    return len(set(glosses)) > _DISTINCT_GLOSSES * len(glosses) and not any(
        kind_of(row[at] for row in table.rows) == Kind.WORDS
        for at, name in enumerate(table.header)
        if not (at in named or headers.NOT_A_LANGUAGE.search(name))
        and not headers.is_among(name, headers.OF_DICTIONARY)
    )


def read_long(table: Table, options: Options) -> Lexicon:
    if options.header_rows[1:] or options.set_ids in (PER_ROW, AFTER_FORMS):
        option = (
            "a header of two rows" if options.header_rows[1:] else f"--set-ids {options.set_ids}"
        )
        raise Misreading(
            f"{table.name}: {option} is not for a table with a row for each word",
            {"layout": WIDE},
            {"layout": TRANSPOSED},
        )
    if options.language_name:
        excluded = table.columns_named(options.exclude_column)
        at = named_or_usual(table, options.language_column, headers.LANGUAGE)
        if at is not None and at not in excluded:
            raise InputError(
                f"{table.name}: the column {table.title(at)} names the languages, so leave out "
                f"--language-name; or add --exclude-column {table.reference(at)}"
            )
        table, width = _with_homonyms_apart(table, options), len(table.header)
        table = table.with_column("", [options.language_name] * len(table.rows))
        lexicon = read_long(
            table.renamed(width, headers.LANGUAGE[0]), replace(options, language_name=None)
        )
        own = lexicon.roles[:width]
        return replace(lexicon, roles=own, notes=[columns_read(own), *lexicon.notes[1:]])
    needed = Shape({"language": headers.LANGUAGE, "concept": CONCEPT}).lacking(table.header)
    if lacking := [noun for noun in needed if not getattr(options, f"{noun}_column")]:
        raise _no_column(table, options, lacking)
    if is_form_table(table) and not (options.language_column or options.concept_column):
        return from_table(table, options, ["Language_ID"], ["Parameter_ID"])
    return from_table(table, options)


def _with_homonyms_apart(table: Table, options: Options) -> Table:
    """In one language, the noun "fly" and the verb "fly" are two concepts."""
    at = named_or_usual(table, options.concept_column, CONCEPT)
    kind_at = table.column(headers.PART_OF_SPEECH)
    if at is None or kind_at is None:
        return table
    glosses, own = names_in(table.rows, at, options.fill_down), names_in(table.rows, kind_at)
    kinds = defaultdict[str, set[str]](set)
    for gloss, kind in zip(glosses, own, strict=True):
        kinds[name_key(gloss)] |= {name_key(kind)} - {""}
    cells = [
        f"{gloss} ({kind})" if gloss and kind and len(kinds[name_key(gloss)]) > 1 else row[at]
        for gloss, kind, row in zip(glosses, own, table.rows, strict=True)
    ]
    return table.with_cells(at, cells)


def _no_column(table: Table, options: Options, lacking: list[str]) -> Misreading:
    forms = headers.SEGMENTS + options.transcription.headers
    nouns = (
        lacking if options.form_column or table.column(forms) is not None else [*lacking, "form"]
    )
    columns = [f"{table.letter(at)} {x}" for at, x in enumerate(_titles(table)) if x]
    # A table with one column of forms is no grid.
    is_long = sum(headers.is_among(x, headers.SEGMENTS, headers.IPA) for x in table.header) == 1
    remedies: list[dict] = [] if is_long else [{"layout": WIDE}, {"layout": TRANSPOSED}]
    languages = table.column(headers.LANGUAGE)
    if lacking == ["concept"] and has_repeats(names_in(table.rows, languages or 0)):
        cells = {at: names_in(table.rows, at) for at in range(len(table.header))}
        remedies = [
            {"concept_column": [table.reference(at)]} for at in of_glosses(cells)[:1]
        ] or remedies
    return Misreading(
        f"{table.name}, row {table.header_number}: the header has no {lacking[0]} column",
        *remedies,
        advice=f"add {' and '.join(f'--{noun}-column' for noun in nouns)} with a header or "
        f"letter ({some(columns, 6)}); or --layout wide if each language has a column, "
        "or --layout transposed if each has a row",
    )


def follow_long(sheet: Sheet, reading: Reading, options: Options) -> Lexicon:
    """The columns get the headers of their roles, and lose any that would give them another."""
    if reading.blocks[1:]:
        raise InputError(f"{sheet.name}: only a wide or transposed sheet has several blocks")
    block = reading.blocks[0]
    check_rows(sheet, block, needs_header=False)
    remarks = {*block.numbers(KEPT), *block.numbers(UNUSED)}
    first = next(n for n, cells in sheet.records if n >= sheet.header and n not in remarks)
    sheet = sheet._replace(header=next(iter(block.numbers(HEADER)), first))
    below = [sheet.line(x) for n, x in sheet.records if n in remarks and n > sheet.header]
    records = [x for x in sheet.records if x[0] <= sheet.header or x[0] not in remarks]
    shape = Shape({}, row=None if block.numbers(HEADER) else NO_HEADER)
    table = tabulate(sheet._replace(records=records, remarks=[*below, *sheet.remarks]), shape)
    columns, usual = columns_of(table, _titles(table), block), _usual_headers(options)
    places = {x.role: [at for at, y in enumerate(columns) if y.role == x.role] for x in columns}
    for role, own in places.items():
        if own[1:] and role not in (KEPT, UNUSED, roles.LANGUAGES, roles.SOUNDS):
            raise InputError(f"{table.name}: its reading has several columns of {role}; keep one")
    for role in [roles.CONCEPTS] if options.language_name else [roles.CONCEPTS, roles.LANGUAGES]:
        if role not in places:
            raise InputError(f"{table.name}: its reading needs a column of {role}")
    table = table.set_aside(at for at, x in enumerate(columns) if _would_mislead(x, columns, usual))
    for at, column in enumerate(columns):
        if column.role == roles.SOUNDS and not headers.PHONETIC.fullmatch(table.header[at]):
            table = table.renamed(at, "PHON")
        elif column.role in usual and not headers.is_among(table.header[at], usual[column.role]):
            is_named = column.role == roles.LANGUAGES  # by an option, since there may be several
            table = table if is_named else table.renamed(at, usual[column.role][0])
    said = {"language_column": roles.LANGUAGES, "donor_column": roles.DONORS}
    letters = {name: [f"{x}-{x}" for x, _, r, _ in columns if r == said[name]] for name in said}
    return replace(read_long(table, options.with_more(letters)), roles=columns)


def _would_mislead(
    column: ColumnRole, columns: Sequence[ColumnRole], usual: dict[str, Sequence[str]]
) -> bool:
    """Whether its header would give it a role that the reading gives to another, or to none."""
    name = header_key(column.header)
    for role, names in usual.items():
        order = list(map(header_key, names))
        if name in order and role != column.role:
            others = [header_key(x.header) for x in columns if x.role == role]
            # Of these, only the first of the usual headers is read.
            is_outranked = role in (roles.LANGUAGES, roles.CONCEPTS, roles.FORMS) and any(
                x not in order or order.index(x) < order.index(name) for x in others
            )
            if not is_outranked:
                return True
    is_phonetic = bool(headers.PHONETIC.fullmatch(column.header))
    return is_phonetic and column.role not in (roles.SOUNDS, roles.FORMS, roles.SEGMENTS)
