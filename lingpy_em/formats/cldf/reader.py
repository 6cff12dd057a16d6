"""Reading a CLDF Wordlist."""

import json
import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from csv import Error as CsvError
from pathlib import Path
from typing import NamedTuple

import csvw
from pycldf import Dataset
from pycldf.terms import term_uri

from lingpy_em.data.analysis import Membership, Origin
from lingpy_em.data.lexicon import Columns, Given, Lexicon
from lingpy_em.data.table import Table, clean, unused
from lingpy_em.data.word import Word
from lingpy_em.formats.cldf.edits import read_cldf_edits
from lingpy_em.formats.cldf.tables import (
    FORMERLY,
    METHOD,
    METHODS,
    SLICE,
    OurTables,
    as_text,
    is_automatic,
    is_ours,
    our_tables,
)
from lingpy_em.formats.cldf.version1 import read_cldf_version1
from lingpy_em.formats.columns.judgements import given_in, in_set, label_from, span_of_slice
from lingpy_em.formats.columns.own_columns import COGID, parted, settings_from
from lingpy_em.formats.edits.record import Record, read_record
from lingpy_em.formats.edits.review import Records
from lingpy_em.formats.edits.seal import our_entry
from lingpy_em.formats.edits.version1 import read_version1
from lingpy_em.formats.tables.cells import lingpy_id
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.formats.wordlists.words import columns_read, words_of
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import unpacked_size
from lingpy_em.support.limits import check_file_size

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


def read_cldf(metadata: Path, reading: Reading) -> Lexicon:
    if reading.sheet is not None:
        raise InputError(f"{metadata}: only an .xlsx workbook has sheets; leave out --sheet")
    with cldf_errors(metadata):
        dataset = open_dataset(metadata)
        if "FormTable" not in dataset:
            raise InputError(f"{metadata}: not a CLDF Wordlist: it has no FormTable")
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
        sets, ours = _expert_sets(dataset), our_tables(dataset)
    columns = Columns(id_at, language_at, concept_at, segments_at, form_at)
    records = _records(ours, [row[id_at] for row in forms.rows]) if ours else None
    words, loans, transcriptions, forms, notes = words_of(
        forms, columns, labels, reading, records, separator
    )
    notes = [columns_read(forms, columns), *notes]
    forms, given = _given(forms, words, loans, [sets.get(row[id_at], []) for row in forms.rows])
    settings = settings_from([str(our_entry(metadata.parent).get("dc:description"))])
    output, on_edits = None, list[str]()
    if ours and records and any(records):
        output, on_edits = read_cldf_edits(
            forms, ours, given, Records(words, records, settings, forms.place)
        )
    else:
        if not own.keys().isdisjoint(COGID):
            forms, output, on_edits = read_version1(forms, own, given, settings)
        output = read_cldf_version1(ours, given, output, settings) if ours else output
    return Lexicon(
        words,
        given,
        output,
        forms,
        columns,
        transcriptions,
        metadata.resolve(),
        notes + on_edits,
        reading.recorded(words),
    )


def _records(ours: OurTables, form_ids: list[str]) -> list[Record | None]:
    found = {}
    if table := ours.records:
        cells = zip(table.cells("Form_ID"), table.cells("Record"), strict=True)
        found = {key: read_record(text, table.place(i)) for i, (key, text) in enumerate(cells)}
    return [found.get(form_id) for form_id in form_ids]


class Judgement(NamedTuple):
    set_id: str
    slice: str
    #: The ontology's slices count segments; Lexibank's, which only have that header, morphemes.
    of_segments: bool


def _given(
    forms: Table, words: list[Word], loans: list[bool], cognates: list[list[Judgement]]
) -> tuple[Table, Given]:
    """From the experts' table if there is one, which the forms then get as a column."""
    ids = [[judged.set_id for judged in found] for found in cognates]
    if not any(map(label_from, ids)):
        return forms, given_in(forms, words, loans)
    sliced = any(judged.slice for found in cognates for judged in found)
    slices = list(map(_slices, words, cognates)) if sliced else None
    given = given_in(forms, words, loans, whole_ids=ids, slices=slices)._replace(column="")
    if not sliced:  # nothing says which of a form's several sets is for which morpheme
        given = given._replace(objections=("", given.objections[1]))
    return _with_cogid(forms, list(map(label_from, ids))), given


def _slices(word: Word, cognates: list[Judgement]) -> tuple[Membership, ...]:
    spans = ((x.set_id, span_of_slice(word, x.slice, x.of_segments)) for x in cognates)
    found = (m for set_id, span in spans if span for m in in_set([set_id], span))
    return tuple(sorted(found, key=lambda m: m.span[0]))


def find_column(table: csvw.Table, term: str) -> csvw.Column | None:
    """The column that has this CLDF property, or had it before it was moved aside."""
    for column in table.tableSchema.columns:
        if term_uri(term) in (str(column.propertyUrl), column.common_props.get(FORMERLY)):
            return column
    return None


def _required(dataset: Dataset, forms: Table, term: str) -> int:
    column = dataset.get(("FormTable", term))
    if column is None:
        raise InputError(f"{forms.name}: the metadata marks no column as CLDF's {term}")
    if column.header not in forms.header:
        raise InputError(f"{forms.name}: no column {column.header}; are commas between the cells?")
    return forms.header.index(column.header)


def _names(dataset: Dataset, component: str) -> dict[str, str]:
    """A distinct name for each language or concept, by id."""
    if (component, "name") not in dataset or (component, "id") not in dataset:
        return {}
    rows = dataset.iter_rows(component, "id", "name")
    names = {str(row["id"]): clean(str(row["name"] or row["id"])) for row in rows}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in names.items()}


def _expert_sets(dataset: Dataset) -> dict[str, list[Judgement]]:
    """The experts' sets of each form, from the first table that holds any."""
    uri = term_uri("CognateTable")
    tables = [
        t
        for key in (FORMERLY, "dc:conformsTo")
        for t in dataset.tables
        if t.common_props.get(key) == uri and not is_ours(t)
    ]
    sets: dict[str, list[Judgement]] = defaultdict(list)
    for table in [*tables, dataset["FormTable"]]:
        form = find_column(table, "id" if table is dataset["FormTable"] else "formReference")
        cognate_set = find_column(table, "cognatesetReference")
        if form is None or cognate_set is None:
            continue
        slices = find_column(table, "segmentSlice")
        for row in table:
            method = str(row.get(METHOD) or "")
            if (
                row[cognate_set.header] is not None
                and method != METHODS[Origin.KNOWN]
                and not is_automatic(method)
            ):
                stretch = str(row.get(slices.header if slices else SLICE) or "")
                judged = Judgement(str(row[cognate_set.header]), stretch, bool(slices))
                sets[str(row[form.header])].append(judged)
        if sets:
            break
    return {form_id: sorted(found) for form_id, found in sets.items()}


def _with_cogid(forms: Table, judgements: list[str]) -> Table:
    """The forms with the experts' sets as a column, numbered if LingPy cannot hold their ids."""
    added = {"COGID": judgements}
    if not all(lingpy_id(label) for label in judgements if label):
        numbers = {label: str(i) for i, label in enumerate(sorted(set(judgements) - {""}), 1)}
        added = {"COGID": [numbers.get(x, "") for x in judgements], "ORIGINAL_COGID": judgements}
    header = [
        unused(f"FORM_{name}", forms.header) if name.upper() in added else name
        for name in forms.header
    ]
    rows = [[*row, *more] for row, *more in zip(forms.rows, *added.values(), strict=True)]
    return Table(forms.name, [*header, *added], rows, forms.row_numbers)
