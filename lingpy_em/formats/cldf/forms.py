"""Making a new CLDF Wordlist of a plain table."""

import re
from collections.abc import Iterable
from pathlib import Path

from clldutils.misc import slug
from pycldf import Dataset, Wordlist
from pycldf.terms import term_uri

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import ORIGINAL
from lingpy_em.formats.cldf.tables import column_spec, write_table
from lingpy_em.formats.columns.own_columns import SEGMENTED, STAMP
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.formats.wordlists.reader import is_form_table
from lingpy_em.support.names import UniqueNames, unused

_TERMS = {
    "ID": "id",
    "Language_ID": "languageReference",
    "Parameter_ID": "parameterReference",
    "Form": "form",
    "Segments": "segments",
}
VALID_ID = re.compile(r"[a-zA-Z0-9_-]+")

Cells = dict[str, list[str]]


def new_wordlist(lexicon: Lexicon, folder: Path) -> tuple[Dataset, Cells]:
    """The metadata is yet to be saved. Returns the dataset and the columns of its forms."""
    # A dataset takes the name of its metadata from the file that it is read from.
    metadata = Wordlist.from_metadata(folder).write_metadata(folder / "cldf-metadata.json")
    dataset = Wordlist.from_metadata(metadata)
    dataset.properties.pop("dc:source", None)
    remarks = [r for r in lexicon.table.remarks if not r.startswith((STAMP, SEGMENTED))]
    if remarks:
        dataset.properties["rdfs:comment"] = "\n".join(remarks)
    if is_form_table(lexicon.table):
        forms = _with_columns({}, lexicon, used=[])
        forms["ID"] = [str(word.id) for word in lexicon.words]
    else:
        forms = _from_words(dataset, lexicon)

    table = dataset["FormTable"]
    # No column is required, since a row that we could not use is still the user's data.
    table.tableSchema.columns = []
    dataset.add_columns(table, *map(_column, forms))
    rows = [dict(zip(forms, cells, strict=True)) for cells in zip(*forms.values(), strict=True)]
    for row in rows:
        row["Segments"] = row.get("Segments", "").split()
    write = (
        type(table).write if is_form_table(lexicon.table) else write_table
    )  # a copy stays as it is
    write(table, [{name: row[name] for name in forms} for row in rows])
    return dataset, forms


def _column(name: str) -> dict[str, str]:
    column = column_spec(name)
    if name in _TERMS:
        column["propertyUrl"] = term_uri(_TERMS[name])
    return column | {"separator": " "} if name == "Segments" else column


def _from_words(dataset: Dataset, lexicon: Lexicon) -> Cells:
    words, at = lexicon.words, lexicon.columns
    ids = [str(word.id) for word in words]
    ids_valid = all(map(VALID_ID.fullmatch, ids))
    languages = _add_names(dataset, "LanguageTable", (word.language for word in words))
    concepts = _add_names(dataset, "ParameterTable", (word.concept for word in words))
    forms = {
        "ID": ids if ids_valid else [str(number) for number in range(1, len(words) + 1)],
        "Language_ID": [languages.get(word.language, "") for word in words],
        "Parameter_ID": [concepts.get(word.concept, "") for word in words],
        "Form": written_forms(lexicon),
        "Segments": [" ".join(word.segments) for word in words],
    }
    used = [at.id if ids_valid else None, at.language, at.concept, at.form, at.segments]
    return _with_columns(forms, lexicon, used)


def _with_columns(forms: Cells, lexicon: Lexicon, used: list[int | None]) -> Cells:
    """The forms with the table's other columns."""
    for position, name in enumerate(lexicon.table.header):
        if position not in used:
            if unused(name, forms) != name:
                name = unused(ORIGINAL + name.upper(), forms)
            forms[name] = [row[position] for row in lexicon.table.rows]
    return forms


def _add_names(dataset: Dataset, component: str, names: Iterable[str]) -> dict[str, str]:
    """Write a table of languages or concepts, and return their ids by name."""
    ids: dict[str, str] = {}
    taken = UniqueNames()
    for name in sorted(set(names) - {""}):
        plain = name if VALID_ID.fullmatch(name) else slug(name, lowercase=False)
        ids[name] = taken.add(plain or str(len(ids) + 1))
    write_table(
        dataset.add_component(component), [{"ID": x, "Name": name} for name, x in ids.items()]
    )
    return ids
