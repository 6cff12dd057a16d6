"""The folders import each other as docs/development.md says, and no module imports itself."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from tests.helpers import ROOT

#: A folder imports only from the rows above its own.
ROWS = [
    ["lingpy_em.support", "lingpy_em.phonetics"],
    ["lingpy_em.numeric", "lingpy_em.data"],
    ["lingpy_em.align"],
    ["lingpy_em.detect", "lingpy_em.reflex"],
    ["lingpy_em.history"],
    ["lingpy_em.formats", "lingpy_em.report", "lingpy_em.publication"],
    ["lingpy_em.api"],
    ["lingpy_em.plugin", "lingpy_em.editor"],
    ["lingpy_em"],
    ["cldfbench_commands", "testbed"],
    ["training", "lingpy_em.__main__"],
    ["benchmarks"],
]
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for top in ROW_OF
    if "." not in top
    for path in (ROOT / top).rglob("*.py")
}


def imports_of(module):
    """Those inside functions and for type checkers too."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {name if name in MODULES else node.module for name in inner}
    return names & MODULES.keys()


IMPORTS = {module: imports_of(module) for module in MODULES}


def folder_of(module):
    return ".".join(module.split(".")[: 2 if module.startswith("lingpy_em") else 1])


def test_every_module_has_its_place():
    assert {folder_of(module) for module in MODULES} == ROW_OF.keys()


@pytest.mark.parametrize("folder", ROW_OF)
def test_a_folder_imports_only_from_the_rows_above_it(folder):
    assert not [
        (module, other)
        for module, others in IMPORTS.items()
        for other in others
        if folder == folder_of(module) != folder_of(other)
        and ROW_OF[folder_of(other)] >= ROW_OF[folder]
    ]


def test_no_modules_import_each_other():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_no_folders_of_formats_import_each_other():
    folders = {}
    for module, others in IMPORTS.items():
        if module.startswith("lingpy_em.formats."):
            inner = {x.split(".")[2] for x in others if x.startswith("lingpy_em.formats.")}
            own = module.split(".")[2]
            folders.setdefault(own, set()).update(inner - {own})
    assert next(TopologicalSorter(folders).static_order()) == "tables"


def test_no_two_classes_of_the_package_have_one_name():
    trees = (ast.parse(path.read_bytes()) for path in (ROOT / "lingpy_em").rglob("*.py"))
    names = Counter(
        node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert len(names) > 100 and not [x for x, n in names.items() if n > 1 and x[0] != "_"]
