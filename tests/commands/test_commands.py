"""The commands, through the real `lingpy-em` and the real `cldfbench`."""

import os
import pkgutil
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from cldfbench_commands import em
from cldfbench_commands.em.shared.main import NAMES
from lingpy_em import __version__
from tests.helpers import EXAMPLE, ROOT, SMALL, contents, family, program, rows_of, run
from tools.every_command import COMMANDS, run_all

README = (ROOT / "README.md").read_text("utf-8")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's terminals and signals")


def command_in(page, start):
    return shlex.split(re.search(f"(?m)^(?:uv run )?({start} .*)", page)[1])


def test_the_readme_s_detection_needs_no_git(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    words = command_in(README, "lingpy-em detect")
    environment = os.environ | {"PATH": str(tmp_path), "PYTHONPROFILEIMPORTTIME": "1"}
    done = run(*words, cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("252 words, 7 languages, 36 concepts")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    slow = {"cldfbench", "git", "lingpy", "pycldf", "csvw", "segments", "jinja2", "scipy.linalg"}
    assert "numba" in imported and not slow & imported
    blood = [row["EMID"] for row in rows_of(tmp_path / "cognates.tsv") if row["CONCEPT"] == "blood"]
    assert blood[0] == blood[1] != blood[4] == blood[5]  # English, German; Italian, Spanish


def test_the_manual_s_command_for_a_lexibank_dataset(data, tmp_path):
    words = command_in((ROOT / "docs/manual/install.md").read_text("utf-8"), "cldfbench em.detect")
    shutil.copytree(data / "cldf" / words[2], tmp_path / words[2] / "cldf")
    done = run(*words, cwd=tmp_path)
    assert done.returncode == 0 and "8 languages" in done.stdout, done.stderr
    assert run("cldf", "validate", tmp_path / words[-1] / "cldf-metadata.json").returncode == 0


def test_every_command_writes_the_same_through_both_programs(tmp_path):
    modules = {x.name for x in pkgutil.iter_modules(em.__path__) if not x.ispkg}
    # The editor does not end by itself. tests/editor runs it through both programs.
    assert modules == set(NAMES) == {"edit", *(line.split()[0] for line in COMMANDS)}
    run_all([program("lingpy-em")], tmp_path / "ours")
    run_all([program("cldfbench")], tmp_path / "theirs", prefix="em.")
    assert contents(tmp_path / "ours") == contents(tmp_path / "theirs")


def test_the_help_is_short_and_names_every_command():
    lines = run("lingpy-em", "--help").stdout.splitlines()
    assert len(lines) < 30 and set(NAMES) <= {line.split()[0] for line in lines if line}
    assert run("python", "-m", "lingpy_em", "--version").stdout == f"lingpy-em {__version__}\n"
    usage = run("lingpy-em", "detect", "-h").stdout.splitlines()[0]
    assert usage == "usage: lingpy-em detect -o OUT DATASET [DATASET ...] [OPTIONS]"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("em.detect words.tsv", "did you mean 'detect'"),
        ("detect words.tsv -o my out.tsv", "out.tsv (put a name with spaces between quotation"),
        ("words.tsv", "the first word must be a command"),
        ("detect words.tsv", "required: -o/--output; see `lingpy-em detect --help`"),
    ],
)
def test_a_mistyped_command_gets_one_line(words, message):
    done = run("lingpy-em", *words.split())
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode == 2 and message in line


def test_cldf_output_validates_and_records_the_options(tmp_path):
    options = ["--model", "paper", "--prior", "fixed", "--weights", ROOT / "examples/weights.tsv"]
    assert run("cldfbench", "em.detect", EXAMPLE, "-o", tmp_path / "out", *options).returncode == 0
    metadata = tmp_path / "out" / "cldf-metadata.json"
    assert run("cldf", "validate", metadata).returncode == 0
    assert r"\"prior\": \"fixed\"" in metadata.read_text("utf-8")


def test_evaluate_beside_the_peers(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))  # so that LingPy starts as on a new machine
    done = run(
        "cldfbench", "em.evaluate", EXAMPLE, "--against", "lexstat", "sca", "--format", "tsv"
    )
    header, *rows = (line.split("\t") for line in done.stdout.splitlines())
    assert [row[1] for row in rows] == ["em (default)", "lexstat", "sca"]
    assert all(0.6 < float(row[header.index("F")]) <= 1 for row in rows)
    assert done.stderr == ""  # neither a log nor, in a file, a progress bar


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [("absent.tsv", "out", "absent.tsv: no such file"), ("words.tsv", "words.tsv", "is the input")],
)
def test_bad_input_gets_one_line(save, tmp_path, source, output, message):
    words = save(SMALL)
    done = run("cldfbench", "em.detect", source, "--output", output, cwd=tmp_path)
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode == 1 and message in line
    assert list(tmp_path.iterdir()) == [words] and words.read_text("utf-8") == SMALL


@posix
def test_ctrl_c_in_a_terminal(save, tmp_path):
    import termios

    table = family(100).table
    rows = [[f"{row[0]}{copy}", *row[1:]] for copy in range(60) for row in table.rows]
    words = save("\n".join("\t".join(row) for row in [table.header, *rows]))
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [program("cldfbench"), "em.detect", words, "--output", tmp_path / "out"],
        stderr=terminal,
        # A shell starts background jobs with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        shown = os.read(screen, 1000)  # the progress bar: work has begun
        process.send_signal(signal.SIGINT)
    shown += os.read(screen, 10_000)
    os.close(screen), os.close(terminal)
    assert process.returncode == 130
    assert b"%" in shown and b"Interrupted" in shown and b"Traceback" not in shown
    assert list(tmp_path.iterdir()) == [words]


def test_the_command_modules_import_nothing_heavy():
    code = (
        "import sys, pkgutil, cldfbench_commands.em as em\n"
        "for m in pkgutil.iter_modules(em.__path__): __import__(f'{em.__name__}.{m.name}')\n"
        "print({'lingpy', 'lingpy_em', 'numba', 'scipy'} & set(sys.modules))"
    )
    assert run("python", "-c", code).stdout == "set()\n"
