"""Compiling, and keeping what was compiled."""

import os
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

def here():
    assert twice(1) == 2

def beside():
    assert four_times(1) == 4
"""


def python(code, folder, **variables):
    paths = os.pathsep.join(map(str, (ROOT, folder)))
    environment = os.environ | {"PYTHONPATH": paths} | variables
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_two_halves_are_all_that_a_detection_compiles(tmp_path):
    code = f"""
import gc
import lingpy_em
from lingpy_em.detect.default import first_run
from lingpy_em.numeric.kernel import _Kernel

def compiled():
    kernels = [x for x in gc.get_objects() if type(x) is _Kernel and "_entry" in vars(x)]
    return sum(len(x._entry.signatures) for x in kernels)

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

compile_together(small.here, small.beside)
print(small.four_times(3), len(small.four_times._entry.stats.cache_hits))
"""
    assert python(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == ["12", "1"]


@pytest.mark.skipif(sys.platform != "linux", reason="others find their caches elsewhere")
def test_kernels_run_with_no_place_to_keep_them(tmp_path):
    (tmp_path / "small.py").write_text(KERNEL)
    # A file in each folder's place stops even root from writing there.
    for name in "__pycache__", "home":
        (tmp_path / name).touch()
    code = "import small; print(small.four_times(3), small.can_keep(small.four_times))"
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    assert python(code, tmp_path, **blocked) == ["12", "False"]
