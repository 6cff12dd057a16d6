"""The public docstrings are complete, their examples run, and the reference page shows them."""

import doctest
import inspect
import re
import shutil
from dataclasses import fields

import lingpy
import pytest

import lingpy_em
from lingpy_em.api.options import GROUPS, DetectorOptions, PredictorOptions
from lingpy_em.detect.models import DETECTORS
from lingpy_em.reflex.models import REFLEX_MODELS
from tests.helpers import ROOT
from tools.make_reference import PAGE, chapters, members, page

PUBLIC = {name: inspect.unwrap(x) for own in chapters().values() for name, x in own.items()}
CLASSES = chapters()["Classes"] | chapters()["Shared options"]


def section(thing, title):
    """The entries of a section by their names, each with its text in one line."""
    found = re.search(rf"(?ms)^{title}\n-+\n(.*?)(?=^\w+\n-+$|\Z)", inspect.getdoc(thing))
    entries = re.findall(r"(?m)^(\w+).*\n?((?: .+\n?)*)", found[1] if found else "")
    return {name: " ".join(text.split()) for name, text in entries}


@pytest.mark.parametrize("name", sorted(PUBLIC.keys() - CLASSES.keys()))
def test_a_function_documents_parameters_result_and_an_example(name):
    function = PUBLIC[name]
    parameters = section(function, "Parameters")
    assert list(parameters) == [
        p for p in inspect.signature(function).parameters if p not in ("self", "options")
    ]
    assert all(parameters.values())
    assert section(function, "Returns")
    assert doctest.DocTestParser().get_examples(function.__doc__)


@pytest.mark.parametrize("name", sorted(CLASSES.keys()))
def test_a_class_documents_its_fields_and_members(name):
    kind = CLASSES[name]
    assert not kind.__doc__.startswith(f"{name}("), "Python's own docstring"
    if issubclass(kind, tuple):
        assert tuple(section(kind, "Attributes")) == kind._fields
    if kind in GROUPS:
        assert list(section(kind, "Attributes")) == list(kind.__annotations__)
    own = {key: x for key, x in members(kind).items() if key in vars(kind)}
    assert not [key for key, member in own.items() if not member.__doc__]


@pytest.mark.parametrize(
    ("group", "models"), [(DetectorOptions, DETECTORS), (PredictorOptions, REFLEX_MODELS)]
)
def test_the_documented_defaults_are_those_of_the_models(group, models):
    texts = section(group, "Attributes")
    for field in (field for model in models.values() for field in fields(model)):
        if type(field.default) in (int, float, str):
            told = re.findall(r'\d+(?:\.\d+)?|(?<=")[\w-]+(?=")', texts[field.name])
            assert str(field.default) in told, field.name


@pytest.mark.parametrize("name", [name for name, x in PUBLIC.items() if ">>>" in x.__doc__])
def test_the_example_runs(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"lingpy": lingpy, "lingpy_em": lingpy_em}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, 0)
    assert not doctest.DocTestRunner(verbose=False).run(example).failed


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page(), "run `python tools/make_reference.py`"
