"""The packages import each other as docs/development.md says."""

import ast

import pytest

from tests.helpers import ROOT

PACKAGE = ROOT / "lingpy_em"
#: Besides the base modules, which are all that those may import.
MAY_IMPORT = {
    "formats": set(),
    "detect": {"report"},  # for `Detection.report`
    "reflex": set(),
    "report": set(),
    "api": {"formats", "detect", "reflex", "report"},
    "plugin": {"api", "formats", "detect"},
}


@pytest.mark.parametrize("layer", ["base", *MAY_IMPORT])
def test_a_layer_imports_only_those_below_it(layer):
    imported = set()
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        name = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if layer == (name if name in MAY_IMPORT else "base"):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            modules = (node.module.split(".") for node in nodes if isinstance(node, ast.ImportFrom))
            imported |= {parts[1] for parts in modules if parts[0] == "lingpy_em" and parts[1:]}
    assert imported and imported & MAY_IMPORT.keys() <= {layer, *MAY_IMPORT.get(layer, ())}
