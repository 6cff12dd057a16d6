"""The reflex commands, through the real `cldfbench`."""

import re
from importlib.util import find_spec

import pytest

from tests.helpers import EXAMPLE, regular_split, run


@pytest.mark.skipif(not find_spec("keras"), reason="the extra `neural` is not installed")
def test_a_neural_model_is_trained_saved_and_used_again(tmp_path):
    regular_split(output=tmp_path)
    options = ["--model", "inpainting", "--members", 2, "--epochs", 8, "--save-model", "model.npz"]
    files = ["training-0.10.tsv", "test-0.10.tsv"]
    done = run("cldfbench", "em.predict", *files, "-o", "a.tsv", *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stderr == ""  # no warning of a library, and no progress bar but on a terminal
    run("cldfbench", "em.predict", "model.npz", files[1], "-o", "b.tsv", cwd=tmp_path)
    solutions = (tmp_path / "solutions-0.10.tsv").read_bytes()
    assert (tmp_path / "a.tsv").read_bytes() == (tmp_path / "b.tsv").read_bytes() == solutions


def test_without_the_extra_one_line_says_what_to_install(tmp_path, monkeypatch, save):
    save("raise ModuleNotFoundError(name='keras')", "hidden/keras.py")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hidden"))
    regular_split(output=tmp_path)
    command = ["em.predict", "training-0.10.tsv", "test-0.10.tsv", "-o", "result.tsv"]
    done = run("cldfbench", *command, "--model", "neighbours", cwd=tmp_path)
    assert done.returncode == 1
    assert re.fullmatch(r'Error: .*pip install "\.\[neural\]".*\n', done.stderr)
    assert run("cldfbench", *command, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["em.predict", EXAMPLE, EXAMPLE, "-o", "out.tsv"], "this is a wordlist"),
        (["em.predict", "nothing.tsv", "-o", "out.tsv"], "name a TEST file too"),
        (["em.score", ".", EXAMPLE], "name two files, or two folders"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, command, message):
    done = run("cldfbench", *command, cwd=tmp_path)
    assert done.returncode == 1
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())
