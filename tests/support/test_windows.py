"""What only Windows does: it replaces no file that is open, and removes none that is read-only."""

import stat
import sys
from contextlib import contextmanager

import pytest

from lingpy_em import InputError, cognate_detect, reconstruct, write
from lingpy_em.detect.fitted import Fitted
from lingpy_em.support.files import staged
from tests.helpers import EXAMPLE, ROOT, contents

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows; see .ci/programs")


@contextmanager
def open_in_excel(path):
    """Excel opens a file for reading and writing, and lets others only read it."""
    import _winapi

    access, share_read = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 1
    handle = _winapi.CreateFile(str(path), access, share_read, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@pytest.mark.parametrize(("name", "held"), [("out.tsv", "out.tsv"), ("out", "out/cognates.csv")])
def test_an_open_output_is_named_before_the_work(tmp_path, monkeypatch, name, held):
    found = cognate_detect(EXAMPLE, output=tmp_path / name)
    before = contents(tmp_path)
    monkeypatch.setattr(Fitted, "to", None)
    with (
        open_in_excel(tmp_path / held),
        pytest.raises(InputError, match="Excel, close it") as error,
    ):
        cognate_detect(EXAMPLE, output=tmp_path / name, force=True)
    assert str(error.value).startswith(str(tmp_path / held)) and contents(tmp_path) == before
    write(found, tmp_path / name, force=True)
    assert contents(tmp_path) == before


def test_an_open_table_of_a_reconstruction_is_named(tmp_path):
    source = ROOT / "examples" / "polynesian.tsv"
    reconstruct(source, output=tmp_path / "out")
    with open_in_excel(tmp_path / "out" / "laws.tsv"), pytest.raises(InputError, match="laws"):
        reconstruct(source, output=tmp_path / "out", force=True)


def test_a_file_that_is_opened_during_the_work_stays_whole(save, tmp_path):
    path = save("earlier")
    with open_in_excel(path), pytest.raises(InputError, match="close it"), staged(path) as new:
        new.write_text("later")
    assert list(tmp_path.iterdir()) == [path] and path.read_text("utf-8") == "earlier"


def test_an_open_input_is_read(save):
    path = save(EXAMPLE.read_bytes())
    with open_in_excel(path):
        assert len(cognate_detect(path).sets) == 252


def test_a_replaced_folder_with_read_only_files_leaves_nothing_behind(tmp_path):
    cognate_detect(EXAMPLE, output=tmp_path / "out")
    (tmp_path / "out" / "forms.csv").chmod(stat.S_IREAD)
    cognate_detect(EXAMPLE, output=tmp_path / "out", force=True)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
