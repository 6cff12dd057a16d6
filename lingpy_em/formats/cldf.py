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
from typing import Any, NamedTuple

import csvw
from pycldf import Dataset
from pycldf.terms import term_uri

from lingpy_em.errors import InputError
from lingpy_em.files import unpacked_size
from lingpy_em.formats.cells import lingpy_id
from lingpy_em.formats.judgements import judgement, loans_in, part_by_slice, parts_in, set_ids_in
from lingpy_em.formats.reading import Reading
from lingpy_em.formats.words import columns_read, words_of
from lingpy_em.lexicon import Columns, Lexicon, Part, Word
from lingpy_em.limits import check_file_size
from lingpy_em.table import Table, clean, unused

# A table or column that we moved aside keeps its former CLDF term under this property.
FORMERLY = "dc:relation"
METHOD_COLUMN = "Cognate_Detection_Method"
#: The method of our copy of a known judgement. Its original is in a column, or in another table.
KEPT = "known"
_LEADS_OUT = re.compile(r"^\w+:|^[/\\]|(^|[/\\])\.\.[/\\]")
_AUTOMATIC = re.compile(
    r"\b(lingpy|(?<!semi-)automat\w+|lexstat|sca|turchin|edit.?dist\w*)\b", re.I
)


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
        forms = _as_text(dataset["FormTable"])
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
        sets = _expert_sets(dataset)
    columns = Columns(id_at, language_at, concept_at, segments_at, form_at)
    words, marked, notes = words_of(forms, columns, labels, reading, separator)
    notes = [columns_read(forms, columns), *notes]
    cognates = [sets.get(row[id_at], []) for row in forms.rows]
    set_ids = [[judged.set_id for judged in found] for found in cognates]
    if any(m.slice for found in cognates for m in found):
        parts = list(map(_parts, words, cognates))
    else:
        parts = parts_in(forms, words)
    if any(judgements := list(map(judgement, set_ids))):
        forms = _with_cogid(forms, judgements)
    else:
        set_ids = set_ids_in(forms, words)
        judgements = list(map(judgement, set_ids))
    experts = judgements, parts, loans_in(forms, set_ids, marked)
    return Lexicon(words, *experts, forms, columns, metadata.resolve(), notes, reading.recorded())


class Judgement(NamedTuple):
    set_id: str
    slice: str
    #: The ontology's slices count segments; Lexibank's, which only have that header, morphemes.
    of_segments: bool


def _parts(word: Word, cognates: list[Judgement]) -> tuple[Part, ...]:
    parts = (part_by_slice(word, *judged) for judged in cognates)
    return tuple(sorted(filter(None, parts), key=lambda part: part.start))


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


def _as_text(table: csvw.Table) -> Table:
    columns = {column.header: column for column in table.tableSchema.columns}
    every = table.iterdicts(with_metadata=True)
    read = [(number, row) for _, number, row in every if any(row.values())]
    header = list(read[0][1] if read else columns)

    def text(name: str, value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return columns[name].write(value)

    rows = [[text(name, row.get(name)) for name in header] for _, row in read]
    return Table(str(table.url.resolve(table.base)), header, rows, [number for number, _ in read])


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
        if t.common_props.get(key) == uri
    ]
    sets: dict[str, list[Judgement]] = defaultdict(list)
    for table in [*tables, dataset["FormTable"]]:
        form = find_column(table, "id" if table is dataset["FormTable"] else "formReference")
        cognate_set = find_column(table, "cognatesetReference")
        if form is None or cognate_set is None:
            continue
        slices = find_column(table, "segmentSlice")
        for row in table:
            method = str(row.get(METHOD_COLUMN) or "")
            if (
                row[cognate_set.header] is not None
                and method != KEPT
                and not _AUTOMATIC.search(method)
            ):
                stretch = str(row.get(slices.header if slices else "Segment_Slice") or "")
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
