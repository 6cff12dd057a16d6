"""The commands, through the real `cldfbench`."""

import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from tests.helpers import EXAMPLE, ROOT, SMALL, family, program, rows_of, run


def test_the_readme_command(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))  # so that LingPy starts as on a new machine
    readme = (ROOT / "README.md").read_text("utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = run(*shlex.split(re.search(r"uv run (cldfbench em.detect .*)", readme)[1]), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("252 words, 7 languages, 36 concepts")
    assert "%" in done.stderr and "INFO" not in done.stderr
    blood = [row["EMID"] for row in rows_of(tmp_path / "cognates.tsv") if row["CONCEPT"] == "blood"]
    assert blood[0] == blood[1] != blood[4] == blood[5]  # English, German; Italian, Spanish


def test_cldf_output_validates_and_records_the_options(tmp_path):
    options = ["--model", "paper", "--prior", "fixed", "--weights", ROOT / "examples/weights.tsv"]
    assert run("cldfbench", "em.detect", EXAMPLE, "-o", tmp_path / "out", *options).returncode == 0
    metadata = tmp_path / "out" / "cldf-metadata.json"
    assert run("cldf", "validate", metadata).returncode == 0
    assert r"\"prior\": \"fixed\"" in metadata.read_text("utf-8")


def test_evaluate_beside_the_peers():
    done = run(
        "cldfbench", "em.evaluate", EXAMPLE, "--against", "lexstat", "sca", "--format", "tsv"
    )
    header, *rows = (line.split("\t") for line in done.stdout.splitlines())
    assert [row[1] for row in rows] == ["em (default)", "lexstat", "sca"]
    assert all(0.6 < float(row[header.index("F")]) <= 1 for row in rows)
    assert "INFO" not in done.stderr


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


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c(save, tmp_path):
    table = family(100).table
    rows = [[f"{row[0]}{copy}", *row[1:]] for copy in range(60) for row in table.rows]
    words = save("\n".join("\t".join(row) for row in [table.header, *rows]))
    with subprocess.Popen(
        [program("cldfbench"), "em.detect", words, "--output", tmp_path / "out"],
        stderr=subprocess.PIPE,
        # A shell starts background jobs with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.read(1)  # the progress bar: work has begun
        process.send_signal(signal.SIGINT)
        errors = process.stderr.read().decode()
    assert process.returncode == 130
    assert "Interrupted" in errors and "Traceback" not in errors
    assert list(tmp_path.iterdir()) == [words]


def test_the_command_modules_import_nothing_heavy():
    code = (
        "import sys, pkgutil, cldfbench_commands.em as em\n"
        "for m in pkgutil.iter_modules(em.__path__): __import__(f'{em.__name__}.{m.name}')\n"
        "print({'lingpy', 'lingpy_em', 'numba', 'scipy'} & set(sys.modules))"
    )
    assert run("python", "-c", code).stdout == "set()\n"
