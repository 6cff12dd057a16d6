"""Writing a CLDF dataset whose cognate tables hold our analysis alone.

Other tools cannot tell two analyses in one CognateTable apart, so the experts' tables move aside.
"""

import json
import re
import shutil
import zipfile
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import csvw
from csvw.metadata import Link
from pycldf import Dataset
from pycldf.terms import term_uri

from lingpy_em.cognacy import Membership
from lingpy_em.formats.analysis import Analysis, settings_text
from lingpy_em.formats.cldf import FORMERLY, KEPT, METHOD_COLUMN, cldf_errors, find_column
from lingpy_em.formats.cldf_forms import VALID_ID, new_wordlist
from lingpy_em.table import unused
from lingpy_em.version import PROGRAM, VERSION

_COMPONENTS = {"CognateTable": "cognates", "CognatesetTable": "cognatesets"}
_MADE_BY = "prov:wasGeneratedBy"
_FILES = "dc:hasPart"
#: Below this confidence, a judgement is marked as doubtful.
DOUBT = 0.8


def write_cldf(analysis: Analysis, folder: Path) -> None:
    lexicon = analysis.lexicon
    folder.mkdir()
    if lexicon.cldf_metadata:
        with cldf_errors(lexicon.cldf_metadata):
            dataset = _copy(lexicon.cldf_metadata, folder)
            _make_room(dataset)
        form_ids = [str(word.id) for word in lexicon.words]
    else:
        dataset, form_ids = new_wordlist(lexicon, folder)
    _add_cognates(dataset, analysis, form_ids)
    _record(dataset, analysis)


def files_written(folder: Path) -> set[Path]:
    """The files in a folder that an earlier `write_cldf` put there."""
    for path in folder.glob("*.json"):
        try:
            records = json.loads(path.read_bytes())[_MADE_BY]
            return {
                folder / name for record in records if _is_ours(record) for name in record[_FILES]
            }
        except (ValueError, LookupError, TypeError):
            continue
    return set()


def _is_ours(record: object) -> bool:
    return isinstance(record, dict) and record.get("dc:title") == PROGRAM


def _copy(metadata: Path, folder: Path) -> Dataset:
    dataset = Dataset.from_metadata(Dataset.from_metadata(metadata).copy(folder))
    # The licence goes with the data. A Lexibank repository keeps it above its `cldf` folder.
    homes = [metadata.parent.parent] * (metadata.parent.name == "cldf") + [metadata.parent]
    for licence in (path for home in homes for path in home.glob("LICEN[CS]E*") if path.is_file()):
        shutil.copyfile(licence, folder / licence.name)
    for path in folder.rglob("*"):  # the original may be read-only
        path.chmod(path.stat().st_mode | 0o200)
    return dataset


def _make_room(dataset: Dataset) -> None:
    """Drop our earlier tables, or move anyone else's aside."""
    tables = {dataset[name].url.string: name for name in _COMPONENTS if name in dataset}
    ours = _holds_only_our_rows(dataset)
    for url, component in tables.items():
        table = dataset[url]
        if ours:
            dataset.remove_table(table)
            for path in (dataset.directory / url, dataset.directory / f"{url}.zip"):
                path.unlink(missing_ok=True)
        else:
            table.common_props[FORMERLY] = table.common_props.pop("dc:conformsTo")
            _rename(dataset, table, _free_file(dataset, f"expert_{_COMPONENTS[component]}"))
    # pycldf would tie any column with this property to our CognatesetTable.
    for table in dataset.tables:
        if column := find_column(table, "cognatesetReference"):
            column.propertyUrl = None
            column.common_props[FORMERLY] = term_uri("cognatesetReference")


def _holds_only_our_rows(dataset: Dataset) -> bool:
    tables = [dataset[name] for name in _COMPONENTS if name in dataset]
    methods = {row.get(METHOD_COLUMN) for table in tables for row in table}
    return methods - {KEPT} == {PROGRAM}


def _free_file(dataset: Dataset, stem: str) -> str:
    return unused(stem, (path.name.split(".")[0] for path in dataset.directory.iterdir())) + ".csv"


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


def _add_cognates(dataset: Dataset, analysis: Analysis, form_ids: list[str]) -> None:
    description = f"Detected automatically by {PROGRAM} {VERSION}, unless the method is '{KEPT}'."
    method = {"name": METHOD_COLUMN, "datatype": "string"}
    for component in ("CognatesetTable", "CognateTable"):
        url = _free_file(dataset, _COMPONENTS[component])
        dataset.add_component(component, dict(method), url=url, description=description)
    dataset.add_columns(
        "CognateTable",
        {"name": "Confidence", "datatype": "decimal", "dc:description": "That the set is right."},
        {"name": "Doubt", "datatype": "boolean", "dc:description": f"Confidence below {DOUBT}."},
        {"name": "Alignment_Method", "datatype": "string"},
    )
    # A reference must have the type of the id that it refers to.
    if (form_id := dataset["FormTable", "id"]).datatype:
        dataset["CognateTable", "formReference"].datatype = form_id.datatype

    cognates: list[dict[str, object]] = []
    concepts: dict[str, set[str]] = defaultdict(set)
    for word, form_id, found in zip(
        analysis.lexicon.words, form_ids, analysis.memberships, strict=True
    ):
        for membership in found:
            if membership.set_id != "0":
                concepts[membership.set_key].add(word.concept)
                row = {"ID": f"em-{len(cognates) + 1}", "Form_ID": form_id}
                cognates.append(row | _cognate(membership, analysis.partial))
    ids = _valid_ids(sorted(concepts, key=lambda key: (len(key), key)))
    for cognate in cognates:
        cognate["Cognateset_ID"] = ids[str(cognate["Cognateset_ID"])]
    sets: list[dict[str, object]] = [
        {"ID": set_id, "Description": "; ".join(sorted(concepts[key]))}
        for key, set_id in ids.items()
    ]
    for component, rows in (("CognateTable", cognates), ("CognatesetTable", sets)):
        table = dataset[component]
        table.common_props["dc:extent"] = table.write([{METHOD_COLUMN: PROGRAM} | r for r in rows])


def _cognate(membership: Membership, partial: bool) -> dict[str, object]:
    part, _, key, confidence, alignment = membership
    row: dict[str, object] = {"Cognateset_ID": key}
    if part.label:
        row[METHOD_COLUMN] = KEPT
    if confidence is not None:
        rounded = Decimal(f"{confidence:.2f}")
        row |= {"Confidence": rounded, "Doubt": float(rounded) < DOUBT and not part.label}
    if partial and part.stop:
        row["Segment_Slice"] = [f"{part.start + 1}:{part.stop}"]
    if alignment:
        row |= {"Alignment": list(alignment), "Alignment_Method": "SCA"}
    return row


def _valid_ids(keys: list[str]) -> dict[str, str]:
    ids: dict[str, str] = {}
    taken = {key for key in keys if VALID_ID.fullmatch(key)}
    for key in keys:
        ids[key] = (
            key if VALID_ID.fullmatch(key) else unused(re.sub(r"\W+", "-", key, flags=re.A), taken)
        )
        taken.add(ids[key])
    return ids


def _record(dataset: Dataset, analysis: Analysis) -> None:
    """Write the metadata, with the version, the settings and the files that made up this output."""
    folder = dataset.directory
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    earlier = dataset.properties.get(_MADE_BY, [])
    others = [r for r in (earlier if isinstance(earlier, list) else [earlier]) if not _is_ours(r)]
    ours = {
        "dc:title": PROGRAM,
        "dc:hasVersion": VERSION,
        "dc:description": settings_text(analysis.settings),
        _FILES: sorted(files | {dataset.filename}),
    }
    dataset.properties[_MADE_BY] = [*others, ours]
    dataset.write_metadata()
