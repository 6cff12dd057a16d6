"""Reading a CLDF Wordlist."""

import html
import json
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from csv import Error as CsvError
from dataclasses import replace
from pathlib import Path

from pycldf import Dataset

from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.lexicon import Columns, Lexicon
from lingpy_em.data.reading import KEPT
from lingpy_em.data.table import Table, clean
from lingpy_em.formats.cldf.borrowings import linguists_marks, linguists_rows, with_notes_on_loans
from lingpy_em.formats.cldf.edits import as_aligned, read_cldf_edits
from lingpy_em.formats.cldf.expert_loans import expert_marks
from lingpy_em.formats.cldf.experts import (
    TableSets,
    judgements_of,
    table_sets,
    with_other_sets,
    with_set_columns,
)
from lingpy_em.formats.cldf.methods import has_first_rules
from lingpy_em.formats.cldf.tables import RECONSTRUCTED, OurTables, as_text, our_tables
from lingpy_em.formats.cldf.version1 import read_cldf_version1
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.families import families_in, with_families
from lingpy_em.formats.columns.ids import label_from
from lingpy_em.formats.columns.judgements import given_in, judgements_in
from lingpy_em.formats.columns.loans import (
    IS_LOAN,
    OVERRULED,
    graded_rows,
    marked_as_inherited,
    marked_loans,
    with_marks,
)
from lingpy_em.formats.columns.own_columns import COGID, parted, settings_from
from lingpy_em.formats.columns.roles import columns_read, roles_by_option, roles_of
from lingpy_em.formats.edits.record import Record, read_record
from lingpy_em.formats.edits.review import Records
from lingpy_em.formats.edits.seal import our_entry
from lingpy_em.formats.edits.version1 import read_version1, with_version1_loans
from lingpy_em.formats.tables.cells import cell, items_in
from lingpy_em.formats.wordlists.named_columns import roles_named, with_named_columns
from lingpy_em.formats.wordlists.options import Options, as_typed
from lingpy_em.formats.wordlists.words import entries_in, per_concept, words_of
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import unpacked_size
from lingpy_em.support.limits import check_file_size

#: The options that name columns, and that a CLDF dataset takes.
_COLUMNS = "form_column", "set_column", "loan_column", "donor_column", "exclude_column"
_LEADS_OUT = re.compile(r"^\w+:|^[/\\]|(^|[/\\])\.\.[/\\]")


@contextmanager
def cldf_errors(path: Path) -> Iterator[None]:
    """Turn whatever pycldf and csvw raise on a damaged dataset into one line."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, CsvError, zipfile.BadZipFile) as e:
        cause = " ".join(str(e).split())
        raise InputError(f"{path}: cannot read this CLDF dataset: {cause}") from e


def open_dataset(metadata: Path) -> Dataset:
    """With no table that is too large, and nothing that reading would fetch from elsewhere."""
    check_file_size(metadata, metadata.stat().st_size)
    description = json.loads(metadata.read_bytes())
    for entry in description, *description.get("tables", ()):
        for link in map(entry.get, ("url", "tableSchema", "dialect")):
            if isinstance(link, str) and _LEADS_OUT.search(link):
                raise InputError(f"{metadata}: {link} is not within the dataset's folder")
    dataset = Dataset.from_metadata(metadata)
    for url in (table.url.string for table in dataset.tables):
        path, archive = (metadata.parent / name for name in (url, f"{url}.zip"))
        if path.is_file():
            check_file_size(path, path.stat().st_size)
        elif archive.is_file():
            check_file_size(archive, unpacked_size(archive))
    return dataset


def read_cldf(metadata: Path, options: Options) -> Lexicon:
    entry = our_entry(metadata.parent)
    settings = settings_from([str(entry.get("dc:description"))])
    if entry:  # an output keeps its columns as they were, so what the user said of them holds
        said = {name: settings[name] for name in _COLUMNS if name in settings}
        options = options.without_layout().with_more(said)
    for name in "sheet", "header_row", "language_column", "concept_column", "language_name", "zero":
        if getattr(options, name) not in (None, ()):
            option = as_typed({name: True})
            raise InputError(f"{metadata}: CLDF's metadata gives its columns; leave out {option}")
    with cldf_errors(metadata):
        dataset = open_dataset(metadata)
        if "FormTable" not in dataset:
            raise InputError(f"{metadata}: not a CLDF Wordlist: it has no FormTable")
        if str(dataset.properties.get("dc:description")).startswith(RECONSTRUCTED):
            # It lacks the words without cognates, and its guesses would pass for the linguist's.
            raise InputError(f"{metadata} is a reconstruction; name the list that it was made from")
        # A row without a concept or a form is invalid CLDF, but can stay unjudged.
        for column in dataset["FormTable"].tableSchema.columns:
            column.required = False
        forms, own = parted(as_text(dataset["FormTable"]))
        id_at, language_at, concept_at, form_at = (
            _required(dataset, forms, term)
            for term in ("id", "languageReference", "parameterReference", "form")
        )
        for i, row in enumerate(forms.rows):
            if not row[id_at]:
                raise InputError(f"{forms.place(i)}: the form has no id")
        segments = dataset.get(("FormTable", "segments"))
        segments_at = (
            forms.header.index(segments.header) if segments else forms.column(["Segments"])
        )
        separator = (segments and segments.inherit("separator")) or " "
        languages, concepts = _names(dataset, "LanguageTable"), _names(dataset, "ParameterTable")
        # A form may have several meanings; it is compared under the first.
        between = dataset["FormTable", "parameterReference"].inherit("separator") or "\0"
        meanings = [row[concept_at].partition(between)[0] for row in forms.rows]
        labels = [
            (
                row[id_at],
                languages.get(row[language_at], clean(row[language_at])),
                concepts.get(meaning, clean(meaning)),
            )
            for row, meaning in zip(forms.rows, meanings, strict=True)
        ]
        ours, family_of = our_tables(dataset), _families(dataset)
        sets = TableSets({}, {}, []) if options.set_column else table_sets(dataset)
        (experts_marks, on_loans), own_loans = expert_marks(dataset), linguists_rows(dataset)
    saved, forms = forms, with_named_columns(forms, options)
    if named := saved.columns_named(options.form_column):
        form_at, segments_at = named[0], forms.column(headers.SEGMENTS)
    elif segments_at in saved.columns_named(options.exclude_column):
        segments_at = None
    columns = Columns(id_at, language_at, concept_at, segments_at, form_at)
    form_ids = [row[id_at] for row in forms.rows]
    records = _records(ours, form_ids) if ours else []
    ids = {(row[language_at], name) for row, (_, name, _) in zip(forms.rows, labels, strict=True)}
    names = LanguageNames((name for _, name in ids), ids)
    found = words_of(forms, columns, labels, options, names, records, separator)
    words, forms, is_version1 = found.words, found.table, bool(ours) and not any(records)
    more = roles_by_option(roles_named(saved, options)) | found.roles
    roles = roles_of(saved, forms, columns, more)
    forms = with_version1_loans(forms) if is_version1 else forms
    own_marks = linguists_marks(own_loans)
    forms = _with_tables_marks(forms, form_ids, experts_marks, own_marks, has_first_rules(dataset))
    forms = with_notes_on_loans(forms, form_ids, own_loans)
    loans = [
        (a or b) and own_marks.get(key) != OVERRULED
        for key, a, b in zip(form_ids, found.loans, marked_loans(forms), strict=True)
    ]
    forms = with_families(forms, [family_of.get(row[language_at], "") for row in forms.rows])
    families, on_families = families_in(forms, words, options.one_family)
    items = [items_in(cell(row, segments_at), separator) for row in forms.rows]
    judgements = judgements_of(words, [sets.experts.get(key, []) for key in form_ids], items)
    if in_table := any(map(label_from, judgements.whole)):
        roles = [x._replace(role=KEPT) if x.role.startswith("sets") else x for x in roles]
    else:
        judgements = judgements_in(forms, words, strict=not is_version1)
    given = given_in(forms, words, loans, judgements, per_concept(options, records))
    if in_table:
        forms, last_id = with_set_columns(forms, words, judgements)
        whole, partial = (replace(sets, retired=last_id) for sets in given.sets)
        given = given._replace(sets=(whole, partial), column="")
    forms = with_other_sets(forms, form_ids, sets.others)
    if sets.notes and not (given.filled or ours):
        objection = f"{forms.name}: no known judgements. {sets.notes[0]}"
        given = given._replace(objections=(objection, objection))
    output, on_edits = None, list[str]()
    if ours and any(records):
        has_cuts = any(m.cuts for x in records if x for m in x.memberships[True])
        as_cut = as_aligned(ours.cognates, words) if has_cuts else ()
        written = Records(given, records, settings, forms.place, as_cut)
        output, on_edits = read_cldf_edits(forms, ours, written)
    else:
        if not own.keys().isdisjoint(COGID):
            forms, output, on_edits = read_version1(forms, own, given, settings)
        if ours:
            output, on_traces = read_cldf_version1(ours, given, output, settings)
            on_edits = on_edits + on_traces
    return Lexicon(
        words,
        given,
        output,
        forms,
        columns,
        found.transcriptions,
        names,
        found.spelt,
        roles,
        metadata.resolve(),
        [columns_read(roles), *found.notes, *on_families, *sets.notes, *on_loans, *on_edits],
        options.recorded(words) | {x: getattr(options, x) for x in _COLUMNS if getattr(options, x)},
        families,
        marked_as_inherited(forms),
        entries=entries_in(forms),
        citations=[_citation(dataset)],
    ).checked()


def _citation(dataset: Dataset) -> str:
    """Some of Lexibank's have HTML's escapes."""
    text = dataset.properties.get("dc:bibliographicCitation")
    return " ".join(html.unescape(text).split()) if isinstance(text, str) else ""


def _with_tables_marks(
    forms: Table,
    form_ids: list[str],
    experts: Mapping[str, str],
    own: Mapping[str, str],
    first_rules: bool,
) -> Table:
    """The marks in the tables of loans join the column LOAN, so that a wordlist has them too."""
    # WOLD's BorrowingTable has the sources of doubtful loans too, and its forms have the degree.
    graded = set() if first_rules else graded_rows(forms)
    marks = ["" if row in graded else experts.get(key, "") for row, key in enumerate(form_ids)]
    marks = [
        x if x == IS_LOAN and own.get(key) != OVERRULED else own.get(key, x)
        for key, x in zip(form_ids, marks, strict=True)
    ]
    return with_marks(forms, marks) if any(marks) else forms


def _records(ours: OurTables, form_ids: list[str]) -> list[Record | None]:
    found = {}
    if table := ours.records:
        cells = zip(table.cells("Form_ID"), table.cells("Record"), strict=True)
        found = {key: read_record(text, table.place(i)) for i, (key, text) in enumerate(cells)}
    return [found.get(form_id) for form_id in form_ids]


def _required(dataset: Dataset, forms: Table, term: str) -> int:
    column = dataset.get(("FormTable", term))
    if column is None:
        raise InputError(f"{forms.name}: the metadata marks no column as CLDF's {term}")
    if column.header not in forms.header:
        raise InputError(f"{forms.name}: no column {column.header}; are commas between the cells?")
    return forms.header.index(column.header)


def _families(dataset: Dataset) -> dict[str, str]:
    """By the language's id. CLDF has no term for them, but Lexibank has a column."""
    if ("LanguageTable", "id") not in dataset:
        return {}
    return {
        str(row["id"]): str(family)
        for row in dataset.iter_rows("LanguageTable", "id")
        for name, family in row.items()
        if family and headers.is_among(name, headers.FAMILY)
    }


def concepticon_ids(metadata: Path) -> dict[str, str]:
    """By the name that each concept has here."""
    with cldf_errors(metadata):
        dataset = open_dataset(metadata)
        if ("ParameterTable", "concepticonReference") not in dataset:
            return {}
        names = _names(dataset, "ParameterTable")
        rows = dataset.iter_rows("ParameterTable", "id", "concepticonReference")
        ids = {str(row["id"]): row["concepticonReference"] for row in rows}
    return {names.get(key, clean(key)): str(x) for key, x in ids.items() if x}


def _names(dataset: Dataset, component: str) -> dict[str, str]:
    """A distinct name for each language or concept, by id."""
    if (component, "name") not in dataset or (component, "id") not in dataset:
        return {}
    rows = dataset.iter_rows(component, "id", "name")
    names = {str(row["id"]): clean(str(row["name"] or row["id"])) for row in rows}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in names.items()}
