"""pyproject.toml declares what the package imports, and no more."""

import ast
import hashlib
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lingpy_em.phonetics import features
from tests.helpers import ROOT

tomllib = pytest.importorskip("tomllib", reason="came with Python 3.11")

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
REQUIRED = [Requirement(text) for text in SETTINGS["project"]["dependencies"]]
NOT_IMPORTED = {
    "igraph": "LingPy calls it for Infomap, but does not require it",
    "panphon": "we read its data files",
    "ilt-panphon": "the same files, from Python 3.13",
    "tensorflow": "Keras runs on it, but does not require it",
}
#: The only modules that may import what an extra installs.
EXTRAS = {"cluster": "lingpy_em/support/dask_pool.py", "neural": "lingpy_em/reflex/neural/"}


def imports():
    """The file and the distribution of each import of another project, also within functions."""
    ours, providers = ["lingpy_em", "cldfbench_commands"], packages_distributions()
    for path in (path for folder in ours for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [x.name for x in node.names] if type(node) is ast.Import else [node.module]
                for top in {x.split(".")[0] for x in names} - {*ours, *sys.stdlib_module_names}:
                    name = canonicalize_name(providers.get(top, [top])[0])
                    yield path.relative_to(ROOT).as_posix(), name


def names_in(extra):
    requirements = map(Requirement, SETTINGS["project"]["optional-dependencies"][extra])
    return {name for x in requirements for name in (x.name, *x.extras)}  # dask[distributed]


def test_every_import_is_declared():
    required = {x.name for x in REQUIRED}
    assert not [
        (path, name)
        for path, name in imports()
        if name not in required
        and not any(path.startswith(at) and name in names_in(x) for x, at in EXTRAS.items())
    ]


def test_every_dependency_is_imported_or_has_its_reason():
    declared = {x.name for x in REQUIRED}.union(*map(names_in, EXTRAS))
    assert declared - {name for _, name in imports()} == NOT_IMPORTED.keys()


@pytest.mark.parametrize("name", ["numba", "llvmlite"])
def test_a_library_with_which_we_write_llvm_code_has_an_upper_limit(name):
    ranges = [x.specifier for x in REQUIRED if x.name == name]
    assert ranges and all({part.operator for part in one} & {"<", "=="} for one in ranges)


def test_panphons_files_are_those_that_the_weights_were_fitted_on():
    names = "ipa_all.csv", "ipa_bases.csv", "diacritic_definitions.yml"
    text = "".join(map(features._panphon_file, names))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "3b1869890d4172b9"
