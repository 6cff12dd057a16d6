"""Compiling, and keeping what was compiled."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import EXAMPLE, ROOT

KERNEL = """
from lingpy_em.numeric.kernel import can_keep, kernel

@kernel
def twice(x):
    return 2 * x

@kernel
def four_times(x):
    return twice(twice(x))

@kernel
def eight_times(x):
    return twice(four_times(x))

def here():
    assert four_times(1) == 4

def beside():
    assert eight_times(1) == 8
"""


def python(code, folder, **variables):
    paths = os.pathsep.join(map(str, (folder, ROOT)))
    environment = os.environ | {"PYTHONPATH": paths} | variables
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_two_halves_are_all_that_a_detection_compiles(tmp_path):
    code = f"""
import gc
import numba.extending
import lingpy_em
from lingpy_em.detect.default import first_run

def compiled():
    kernels = [x for x in gc.get_objects() if numba.extending.is_jitted(x)]
    return sum(len(x.signatures) for x in kernels if x.__module__.startswith("lingpy_em"))

first_run.compile_em()
first_run.compile_the_rest()
print(compiled())
lingpy_em.cognate_detect({str(EXAMPLE)!r}).final_analysis()
print(compiled())
"""
    before, after = python(code, tmp_path)
    assert before == after != "0"


def test_a_second_process_compiles_its_half(tmp_path):
    (tmp_path / "small.py").write_text(KERNEL)
    code = """
import small
from lingpy_em.numeric.compiling import compile_together
from lingpy_em.numeric.kernel import compile_listeners

compile_together(small.here, small.beside)
compile_listeners.append(lambda: print("compiling"))
print(small.eight_times(3))
print(small.eight_times(0.5))
"""
    printed = python(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    # Whole numbers come from the disk. Nobody has compiled the kernel for floats.
    assert printed[0] == "24" and set(printed[1:-1]) == {"compiling"} and printed[-1] == "4.0"


def test_an_update_of_another_file_replaces_the_machine_code(tmp_path):
    package = tmp_path / "lingpy_em"
    for folder in "numeric", "support":
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "lingpy_em" / folder, package / folder, ignore=skipped)
    (package / "__init__.py").touch()
    # The constant comes by way of another module, and through both forms of import.
    (package / "between.py").write_text("from lingpy_em.numeric.factor import FACTOR")
    (package / "small.py").write_text(
        "from lingpy_em import (\n    between,\n)" + KERNEL.replace("2 * x", "between.FACTOR * x")
    )
    code = "from lingpy_em.small import four_times; print(four_times(1))"
    for factor in 2, 30:
        (package / "numeric" / "factor.py").write_text(f"FACTOR = {factor}")
        assert python(code, tmp_path, NUMBA_CACHE_DIR="") == [str(factor**2)]
        assert len(list(package.rglob("small.*.nbc"))) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of files")
def test_kernels_run_on_a_full_disk(tmp_path):
    (tmp_path / "small.py").write_text(KERNEL)
    code = """
import resource, small
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(small.four_times(3), small.four_times(4))
"""
    assert python(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == ["12", "16"]


@pytest.mark.skipif(sys.platform != "linux", reason="others find their caches elsewhere")
def test_kernels_run_with_no_place_to_keep_them(tmp_path):
    (tmp_path / "small.py").write_text(KERNEL)
    # A file in each folder's place stops even root from writing there.
    for name in "__pycache__", "home":
        (tmp_path / name).touch()
    code = "import small; print(small.four_times(3), small.can_keep(small.here))"
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    assert python(code, tmp_path, **blocked) == ["12", "False"]
