"""The functions' keywords, the dataclasses of settings and the commands' options agree."""

import inspect
from argparse import ArgumentParser
from dataclasses import fields
from importlib import import_module

import pytest

import lingpy_em
from lingpy_em import InputError, cognate_detect, make_report, plugin
from lingpy_em.api.options import ReadingOptions
from lingpy_em.detect.models import DETECTORS
from lingpy_em.formats.wordlists.options import Options
from lingpy_em.reflex.models import REFLEX_MODELS
from tests.helpers import EXAMPLE

FUNCTIONS = {
    name: function
    for name, function in vars(lingpy_em).items()
    if name in lingpy_em.__all__ and inspect.isfunction(function)
}
METHODS = {"Wordlist.cluster": plugin.cluster, "Wordlist.cognate_detect": plugin.cognate_detect}
#: For each command: its functions, its options that they lack, and their keywords that it lacks.
COMMANDS = {
    "detect": (["cognate_detect"], [], []),
    "edit": (["edit"], [], ["say"]),
    "evaluate": (["evaluate"], ["format"], []),
    "export": (["export"], [], []),
    "fill": (["fill", "check"], ["check"], []),
    "inspect": (["inspect"], [], []),
    "predict": (["predict", "predict_submission"], [], ["report"]),
    "publish": (["publish"], [], []),
    "reconstruct": (["reconstruct"], [], []),
    "relate": (["relate"], [], []),
    "report": (["make_report"], [], []),
    "score": (["score"], ["format", "totals"], []),
    "split": (["split"], [], []),
}


def defaults_of(function):
    return {name: p.default for name, p in inspect.signature(function).parameters.items()}


def options_of(command):
    parser = ArgumentParser(add_help=False)
    import_module(f"cldfbench_commands.em.{command}").register(parser)
    return {action.dest: action for action in parser._actions if action.option_strings}


@pytest.mark.parametrize("name", FUNCTIONS | METHODS)
def test_every_keyword_is_named(name):
    assert inspect.getfullargspec((FUNCTIONS | METHODS)[name]).varkw is None


@pytest.mark.parametrize(
    ("models", "names"),
    [
        (DETECTORS, ["cognate_detect", "evaluate", "make_report", *METHODS]),
        (REFLEX_MODELS, ["predict", "predict_submission", "train"]),
    ],
)
def test_every_setting_is_a_keyword_that_leaves_the_default_to_the_model(models, names):
    settings = {field.name: None for model in models.values() for field in fields(model)}
    for name in names:
        assert settings.items() <= defaults_of((FUNCTIONS | METHODS)[name]).items(), name


def test_every_function_with_a_source_has_the_options_for_reading():
    reading = dict.fromkeys(ReadingOptions.__annotations__)
    assert list(reading) == [field.name for field in fields(Options)]
    takes_source = [f for f in FUNCTIONS.values() if {"source", "sources"} & defaults_of(f).keys()]
    assert cognate_detect in takes_source
    for function in takes_source:
        assert reading.items() <= defaults_of(function).items(), function.__name__


@pytest.mark.parametrize("method", METHODS)
def test_the_methods_have_the_keywords_of_the_function(method):
    ours, function = defaults_of(METHODS[method]), defaults_of(cognate_detect)
    lacking = {name for name, _ in function.items() - ours.items()}
    assert lacking == {"source"}
    assert ours.keys() - function.keys() <= {"self", "method", "ref", "override"}


def test_train_has_no_keyword_that_predict_lacks():
    assert defaults_of(lingpy_em.train).keys() < defaults_of(lingpy_em.predict).keys()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_the_keywords_of_its_functions(command):
    names, only_there, only_here = COMMANDS[command]
    keywords = {keyword for name in names for keyword in defaults_of(FUNCTIONS[name])}
    inputs = {"source", "sources", "training", "test", "data", "result", "solutions"}
    expected = keywords - inputs - {"progress", *only_here}
    assert options_of(command).keys() == expected | set(only_there)


@pytest.mark.parametrize(("command", "models"), [("detect", DETECTORS), ("predict", REFLEX_MODELS)])
def test_a_command_offers_every_model(command, models):
    assert options_of(command)["model"].choices == list(models)


def test_a_misspelt_keyword_is_named():
    with pytest.raises(TypeError, match="unexpected keyword argument 'layot'"):
        cognate_detect(EXAMPLE, layot="wide")


def test_a_keyword_of_another_function_is_refused_and_help_describes_the_others():
    with pytest.raises(TypeError, match=r"fill\(\) got an unexpected keyword argument 'threshold'"):
        lingpy_em.fill(EXAMPLE, threshold=0.3)
    assert "header_row : int or str" in lingpy_em.fill.__doc__


def test_a_setting_of_another_model_points_to_that_model():
    with pytest.raises(InputError, match="no setting 'prior'; it is for the paper model"):
        cognate_detect(EXAMPLE, prior="fixed")


def test_a_setting_of_zero_counts_as_given(tmp_path):
    cognate_detect(EXAMPLE, seed=5, align=False, output=(earlier := tmp_path / "earlier.tsv"))
    assert make_report(earlier, tmp_path / "a.html").settings["seed"] == 5
    assert make_report(earlier, tmp_path / "b.html", seed=0).settings["seed"] == 0
