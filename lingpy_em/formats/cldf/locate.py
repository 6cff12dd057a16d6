"""From whatever names a dataset to the file that holds it."""

import os
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

from lingpy_em.support.errors import InputError
from lingpy_em.support.limits import MAX_MEGABYTES

if TYPE_CHECKING:
    from cldfbench.dataset import Dataset as BenchDataset

_ENTRY_POINTS = ("lexibank.dataset", "cldfbench.dataset")


def locate(spec: str | Path) -> Path:
    """A CLDF metadata file (`.json`), a table, or a folder that has no CLDF."""
    path = Path(spec).expanduser()
    if path.is_dir():
        return _in_folder(path)
    if path.is_file() and path.suffix != ".py":
        return _metadata_beside(path) or path
    return _of_cldfbench(_load(spec, path))


def _wordlists_in(folder: Path) -> dict[Path, Path]:
    """The folder's CLDF Wordlists: the file of forms for each metadata file."""
    from pycldf import sniff  # it is slow to import, and a plain table does not need it

    from lingpy_em.formats.cldf.reader import cldf_errors, open_dataset

    found = {}
    for path in sorted(folder.glob("*.json")):
        if path.stat().st_size < MAX_MEGABYTES * 10**6 and b"cldf.clld.org" in path.read_bytes():
            with cldf_errors(path):
                if sniff(path) and "FormTable" in (dataset := open_dataset(path)):
                    found[path] = folder / dataset["FormTable"].url.string
    return found


def _in_folder(folder: Path) -> Path:
    for home in (folder, folder / "cldf"):
        found = list(_wordlists_in(home))
        if len(found) > 1:
            names = ", ".join(path.name for path in found)
            raise InputError(f"{home}: several CLDF Wordlists; name one of {names}")
        if found:
            return found[0]
        if (home / "forms.csv").is_file():
            return home / "forms.csv"
    return folder


def _metadata_beside(path: Path) -> Path | None:
    """A `forms.csv` stands for the dataset that it is part of."""
    if path.name != "forms.csv":
        return None
    return next((key for key, forms in _wordlists_in(path.parent).items() if forms == path), None)


def _load(spec: str | Path, path: Path) -> "BenchDataset":
    # cldfbench imports GitPython, which otherwise refuses to load on a machine without git.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    try:
        dataset = _from_module(path) if path.is_file() else _installed(str(spec))
    except Exception as error:  # the dataset's own code may raise anything
        raise InputError(
            f"{spec}: cannot load the dataset's code ({error!r}); name its CLDF folder instead"
        ) from error
    if dataset is None and path.is_file():
        raise InputError(f"{spec}: this module defines no cldfbench Dataset")
    if dataset is None:
        raise InputError(f"{spec}: no such file, folder or installed dataset")
    return dataset


def _from_module(path: Path) -> "BenchDataset | None":
    from cldfbench.dataset import dataset_from_module

    return dataset_from_module(path)


def _installed(name: str) -> "BenchDataset | None":
    """The name is that of a dataset's entry point, or its id."""
    points = [point for group in _ENTRY_POINTS for point in entry_points(group=group)]
    for point in points:
        if point.name == name:
            return point.load()()
    # Only a dataset's code knows its id. A mistyped file's name should not run the code of all.
    if Path(name).stem == name:
        for point in points:
            with suppress(Exception):  # one broken dataset must not hide the others
                if (dataset := point.load()()).id == name:
                    return dataset
    return None


def _of_cldfbench(dataset: "BenchDataset") -> Path:
    for spec in dataset.cldf_specs_dict.values():
        if Path(spec.metadata_path) in _wordlists_in(Path(spec.dir)):
            return Path(spec.metadata_path)
    return _in_folder(Path(dataset.dir))
