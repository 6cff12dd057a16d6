"""Writing a CLDF dataset whose cognate tables hold our analysis alone.

Other tools cannot tell two analyses in one CognateTable apart, so the experts' tables move aside.
"""

import shutil
import zipfile
from pathlib import Path

import csvw
from csvw.metadata import Link
from pycldf import Dataset
from pycldf.terms import term_uri

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import ORIGINAL
from lingpy_em.formats.cldf.borrowings import (
    add_borrowings,
    has_loanwords,
    linguists_rows,
    with_methods,
)
from lingpy_em.formats.cldf.cognates import FILES, add_cognates, free_file
from lingpy_em.formats.cldf.forms import Cells, new_wordlist
from lingpy_em.formats.cldf.methods import has_first_rules
from lingpy_em.formats.cldf.reader import cldf_errors
from lingpy_em.formats.cldf.tables import (
    BORROWINGS,
    FORMERLY,
    as_text,
    column_spec,
    find_column,
    is_ours,
    our_tables,
    write_table,
)
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.own_columns import parted, settings_text
from lingpy_em.formats.edits import seal
from lingpy_em.formats.tables.cells import segments_text
from lingpy_em.support.version import PROGRAM, VERSION


def write_cldf(lexicon: Lexicon, analysis: Analysis, folder: Path, kind: str) -> None:
    """:param kind: Of its seal."""
    folder.mkdir()
    if lexicon.cldf_metadata:
        form_ids = [str(word.id) for word in lexicon.words]
        decided = {form_ids[row]: method for row, method in lexicon.decided_loans.items()}
        with cldf_errors(lexicon.cldf_metadata):
            dataset = _copy(lexicon.cldf_metadata, folder)
            earlier = our_tables(dataset)
            own_loans = with_methods(linguists_rows(dataset), decided)
            _make_room(dataset, has_loanwords(analysis, own_loans))
            forms = _updated_forms(dataset, lexicon, analysis.partial and _make_spaced(dataset))
    else:
        (dataset, forms), earlier, own_loans = new_wordlist(lexicon, folder), None, []
        form_ids = forms["ID"]
    add_cognates(dataset, lexicon, analysis, forms, form_ids, earlier)
    add_borrowings(dataset, lexicon, analysis, form_ids, own_loans)
    _record(dataset, analysis, kind)


def _copy(metadata: Path, folder: Path) -> Dataset:
    dataset = Dataset.from_metadata(Dataset.from_metadata(metadata).copy(folder))
    # The licence goes with the data. A Lexibank repository keeps it above its `cldf` folder.
    homes = [metadata.parent.parent] * (metadata.parent.name == "cldf") + [metadata.parent]
    for licence in (path for home in homes for path in home.glob("LICEN[CS]E*") if path.is_file()):
        shutil.copyfile(licence, folder / licence.name)
    for path in folder.rglob("*"):  # the original may be read-only
        path.chmod(path.stat().st_mode | 0o200)
    return dataset


def _make_room(dataset: Dataset, for_borrowings: bool) -> None:
    """Drop our earlier tables, or move anyone else's aside."""
    for table in list(filter(is_ours, dataset.tables)):
        dataset.remove_table(table)
        _delete(dataset, table)
    for component in filter(dataset.__contains__, FILES):
        if component == BORROWINGS and not for_borrowings:
            continue
        table = dataset[component]
        table.common_props[FORMERLY] = table.common_props.pop("dc:conformsTo")
        _rename(dataset, table, free_file(dataset, f"expert_{FILES[component]}"))
    # pycldf would tie any column with this property to our CognatesetTable.
    for table in dataset.tables:
        if column := find_column(table, "cognatesetReference"):
            _move_aside(column, "cognatesetReference")


def _move_aside(column: csvw.Column, term: str) -> None:
    column.propertyUrl = None
    column.common_props[FORMERLY] = term_uri(term)


def _make_spaced(dataset: Dataset) -> bool:
    """Our slices count segments, so Segments cannot stay a list of morphemes. Returns if it was.

    The experts' slices go on counting morphemes, as they do in Lexibank without the property.
    """
    segments = dataset.get(("FormTable", "segments"))
    if segments is None or segments.inherit("separator") != "+":
        return False
    for table in dataset.tables:
        if column := find_column(table, "segmentSlice"):
            _move_aside(column, "segmentSlice")
    segments.separator = " "
    return True


def _delete(dataset: Dataset, table: csvw.Table) -> None:
    for name in table.url.string, f"{table.url.string}.zip":
        (dataset.directory / name).unlink(missing_ok=True)


def _updated_forms(dataset: Dataset, lexicon: Lexicon, spaced: bool) -> Cells:
    """Give the columns of the forms. Their file is written anew only if they have changed.

    :param spaced: Whether Segments must be written anew, with spaces.
    """
    now, table, at = lexicon.table, dataset["FormTable"], lexicon.columns.segments
    if lexicon.mended and at is None and now.column(["Segments"]) is None:
        now, at = now.with_column("Segments", [""] * len(now.rows)), len(now.header)
    if at is not None and (spaced or lexicon.mended):
        segments = dataset.get(("FormTable", "segments"))
        between = (segments and segments.inherit("separator")) or " "
        texts = (
            segments_text(word.segments, between)
            if n in lexicon.mended or (spaced and row[at])
            else row[at]
            for n, (row, word) in enumerate(zip(now.rows, lexicon.words, strict=True))
        )
        now = now.with_cells(at, list(texts))
    forms = now.by_header()
    if not (lexicon.output or spaced or lexicon.mended or lexicon.has_new_notes):
        return forms
    columns = {column.header: column for column in table.tableSchema.columns}
    required = {name: column.required for name, column in columns.items()}
    for column in columns.values():
        column.required = False
    saved = as_text(table)
    theirs, own = parted(saved)
    cells = theirs.by_header()
    # An option may have renamed a column, but has not moved it.
    header = theirs.header + now.header[len(theirs.header) :]
    editable = lexicon.columns.form, at, now.column(headers.NOTE) if lexicon.has_new_notes else None
    edited = {header[n]: [x[n] for x in now.rows] for n in editable if n is not None}
    if own or any(cells.get(name) != texts for name, texts in edited.items()):
        # Version 1 left our columns of a wordlist here. Reading has set aside what fits no word.
        cells |= edited | {x: forms[x] for x in forms if own and x.startswith(ORIGINAL)}
        table.tableSchema.columns = [c for name, c in columns.items() if name in cells]
        dataset.add_columns(table, *(column_spec(name) for name in cells if name not in columns))
        read = {column.header: column.read for column in table.tableSchema.columns}
        _delete(dataset, table)
        write_table(
            table,
            [{name: read[name](x[i]) for name, x in cells.items()} for i in range(len(now.rows))],
        )
    for name, column in columns.items():
        column.required = required[name]
    return forms


def _rename(dataset: Dataset, table: csvw.Table, name: str) -> None:
    old = dataset.directory / table.url.string
    if old.exists():
        old.rename(dataset.directory / name)
    else:  # csvw finds a zipped table by the name inside the archive, so unpack it
        archive = old.with_name(f"{old.name}.zip")
        with zipfile.ZipFile(archive) as zipped:
            member = next(member for member in zipped.namelist() if member.endswith(old.name))
            (dataset.directory / name).write_bytes(zipped.read(member))
        archive.unlink()
    for other in dataset.tables:
        for key in other.tableSchema.foreignKeys:
            if key.reference.resource.string == old.name:
                key.reference.resource = Link(name)
    table.url = Link(name)


def _record(dataset: Dataset, analysis: Analysis, kind: str) -> None:
    """Write the metadata, with the version, the settings and the files that made up this output."""
    folder = dataset.directory
    found = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    files = sorted(found | {dataset.filename})
    earlier = dataset.properties.get(seal.MADE_BY, [])
    others = earlier if isinstance(earlier, list) else [earlier]
    ours = {
        "dc:title": PROGRAM,
        "dc:hasVersion": VERSION,
        "dc:description": settings_text(analysis.settings),
        **({} if has_first_rules(dataset) else {seal.RULES: f"{PROGRAM} reading rules 2"}),
        seal.FILES: files,
        seal.SEAL: "",
    }
    dataset.properties[seal.MADE_BY] = [*(x for x in others if not seal.is_our_entry(x)), ours]
    dataset.write_metadata()
    ours[seal.SEAL] = f"{seal.folder_checksum(folder, files)} {kind}".strip()
    written = dataset.write_metadata()  # with the system's own line ends
    written.write_bytes(written.read_bytes().replace(b"\r\n", b"\n"))
