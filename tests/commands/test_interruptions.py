"""Signals, closed pipes and a home without room. Each signal is sent from a chosen place."""

import os
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from tests.helpers import EXAMPLE, contents, program, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's signals and pipes")

SIGNALLED = """
import ctypes, os, signal, sys
from cldfbench.__main__ import main

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
signal.signal(signal.SIGHUP, signal.SIG_DFL)
number = int(sys.argv[1])

{}
sys.exit(main(sys.argv[2:]))
"""
PLACES = {
    # The signal is pending when the kernel calls Python to wrap its arrays.
    "a kernel": """
import lingpy_em, numba, numpy
send = getattr(ctypes.CDLL(None), "raise")
send.argtypes = [ctypes.c_int]

@numba.njit(nogil=True)
def kernel(number):
    send(number)
    return numpy.zeros(1), numpy.zeros(1)

lingpy_em.cognate_detect = lambda *_, **__: kernel(number)
""",
    "a callback of the compiler": """
from numba.core.codegen import JITCodeLibrary

JITCodeLibrary._object_getbuffer_hook = lambda *_: signal.raise_signal(number)
""",
    "a scratch folder's removal": """
unsent = [number]

def send(event, arguments):
    if event == "shutil.rmtree" and ".lingpy-em-" in str(arguments[0]) and unsent:
        signal.raise_signal(unsent.pop())

sys.addaudithook(send)
""",
}


def names_in(folder):
    return [path.name for path in folder.iterdir()]


def signalled(code, sent, *command, **options):
    number = getattr(signal, sent).value
    done = run("python", "-c", SIGNALLED.format(code), number, *command, **options)
    assert done.returncode == 128 + number, done.stderr
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
    assert done.stderr.endswith("Interrupted.\n") == (sent == "SIGINT")


@pytest.mark.parametrize(
    ("place", "sent"),
    [*product(PLACES, ["SIGINT", "SIGTERM"]), ("a scratch folder's removal", "SIGHUP")],
)
def test_a_signal_ends_the_command_quietly(tmp_path, place, sent):
    signalled(PLACES[place], sent, "em.detect", EXAMPLE, "-o", tmp_path / "out", "--jobs", 1)
    assert names_in(tmp_path) == ["out"] * ("removal" in place)


def test_a_signal_between_two_renames_puts_the_earlier_folder_back(save, tmp_path):
    code = """
import lingpy_em, pathlib
from lingpy_em.support import files

def write(*_, output, **__):
    with files.staged(pathlib.Path(output)) as new:
        new.mkdir()

lingpy_em.cognate_detect, files._exchange = write, lambda *_: False
sys.addaudithook(
    lambda event, x: event == "os.rename" and x[0].endswith("new") and signal.raise_signal(number)
)
"""
    folder = save("earlier", "out/a.txt").parent
    before = contents(tmp_path)
    signalled(code, "SIGINT", "em.detect", EXAMPLE, "-o", folder)
    assert contents(tmp_path) == before and names_in(tmp_path) == ["out"]


def with_home(folder):
    return os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(folder))


def test_lingpys_import_does_not_swallow_ctrl_c():
    code = """
import os, signal, sys
from lingpy_em.support.on_demand import import_lingpy

signal.signal(signal.SIGINT, signal.default_int_handler)
unsent = [signal.SIGINT]

def send(event, arguments):  # within its `try`
    if event == "open" and str(arguments[0]).endswith(".converter.pkl") and unsent:
        os.kill(os.getpid(), unsent.pop())

sys.addaudithook(send)
try:
    import_lingpy()
except KeyboardInterrupt:
    print("arrived")
"""
    assert run("python", "-c", code).stdout == "arrived\n"


def test_lingpy_needs_no_place_to_cache(save):
    code = """
from lingpy_em.support.on_demand import import_lingpy
lingpy = import_lingpy()
print(*lingpy.tokens2class(list("hant"), "sca"), hasattr(lingpy.Wordlist, "cognate_detect"))
"""
    done = run("python", "-c", code, env=with_home(save("A file is no home, even for root.")))
    assert (done.stdout, done.stderr) == ("H A N T True\n", "")


def test_a_command_needs_no_home(save):
    env = with_home(save("A file is no home, even for root."))
    done = run("cldfbench", "em.evaluate", EXAMPLE, "--against", "sca", env=env)
    assert done.returncode == 0 and "sca" in done.stdout, done.stderr


def detect_printing_to(stream, output, unbuffered):
    return subprocess.run(
        [program("lingpy-em"), "detect", EXAMPLE, "-o", output],
        stdout=stream,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
    )


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_the_command_quietly(tmp_path, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    done = detect_printing_to(writing, tmp_path / "out.tsv", unbuffered)
    os.close(writing)
    assert (done.returncode, done.stderr, names_in(tmp_path)) == (141, b"", ["out.tsv"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_summary_on_a_full_disk_gets_one_line(tmp_path, unbuffered):
    with Path("/dev/full").open("wb") as full:
        done = detect_printing_to(full, tmp_path / "out.tsv", unbuffered)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith(b"Error: cannot print the summary")
