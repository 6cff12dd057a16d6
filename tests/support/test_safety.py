"""Limits, text that looks like a formula, and outputs that survive a full disk or a kill."""

import csv
import json
import os
import signal
import sys
from pathlib import Path

import pytest

from lingpy_em import InputError, cognate_detect, export, read, reconstruct
from lingpy_em.formats.exports.pattern_table import read_patterns
from lingpy_em.formats.exports.weights import read_weights
from lingpy_em.support import files
from lingpy_em.support.limits import check_counts
from tests.helpers import EXAMPLE, SMALL, contents, descendants, run

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits and signals")


def test_a_huge_file_is_refused_unread(save):
    path = save(SMALL)
    with path.open("ab") as file:
        file.truncate(501 * 10**6)
    with pytest.raises(InputError, match="501 MB of data; the limit is 500"):
        read(path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (((str(n), str(n)) for n in range(10_001)), "10,001 languages"),
        (((str(n), str(c)) for n in range(5_000) for c in range(81)), "pairs of words to compare"),
    ],
)
def test_the_limits_on_the_whole_list(words, message):
    with pytest.raises(InputError, match=message):
        check_counts("words.tsv", words)


def test_characters_in_place_of_sounds_are_refused(save):
    rows = "".join(f"\tA\tc{n}\t{chr(0x4E00 + n)}\n" for n in range(5_000))
    with pytest.raises(InputError, match="different sounds; the limit is 5,000"):
        read(save(SMALL + rows))


def test_nothing_in_a_file_is_evaluated(save, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r},'w')"
    lexicon = read(save(f'<csv id="x" dtype="{code}">\na\t1\n</csv>\n{SMALL}'))
    assert len(lexicon.words) == 6 and not (tmp_path / "ran").exists()


def test_names_stay_text_in_a_spreadsheet_and_are_read_back(save, tmp_path):
    names = ["=1+1", "@home", "'Are'are", "'=2", '"Old" -x']
    words, folder = save(descendants({name: [] for name in names}, 20)), tmp_path / "draft"
    notes = save("PATTERN\tPROTO\t=NOTE\t+\n1\tq\t-an\t'tis\n", "notes.tsv")
    reconstruct(words, patterns=notes, output=folder)
    export(words, "correspondences", output=folder / "pairs.tsv")
    for table in folder.glob("*.tsv"):
        rows = csv.reader(table.read_text("utf-8-sig").splitlines(), delimiter="\t")
        assert not [cell for row in rows for cell in row if cell.startswith(tuple('=+-@"'))]
    (row,) = read_patterns(folder / "patterns.tsv", read(words).languages)
    assert row.reflexes.keys() == set(names) and row.notes == {"=NOTE": "-an", "+": "'tis"}
    weights = read_weights(folder / "pairs.tsv")
    assert {name for x in weights for name in (x.language_a, x.language_b)} == set(names)


@pytest.mark.parametrize(("key", "link"), [("url", "../words.tsv"), ("tableSchema", "file:///a")])
def test_a_dataset_reaches_nothing_outside_its_folder(save, tmp_path, key, link):
    cognate_detect(save(SMALL), output=tmp_path / "out")
    path = tmp_path / "out" / "cldf-metadata.json"
    metadata = json.loads(path.read_bytes())
    metadata["tables"][0][key] = link
    path.write_text(json.dumps(metadata))
    with pytest.raises(InputError, match="not within the dataset's folder"):
        read(path.parent)


@posix
@pytest.mark.parametrize("name", ["out.tsv", "out"])
def test_a_full_disk_leaves_the_earlier_output(tmp_path, name):
    import resource

    cognate_detect(EXAMPLE, output=tmp_path / name)
    before = contents(tmp_path)
    done = run(
        *("cldfbench", "em.detect", EXAMPLE, "-o", tmp_path / name, "--force", "--seed", 1),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # the limit would cut it short too
    )
    assert done.returncode == 1 and "cannot write" in done.stderr.splitlines()[-1]
    assert contents(tmp_path) == before


@posix
def test_an_output_has_the_ordinary_rights_whatever_its_input_has(tmp_path):
    cognate_detect(EXAMPLE, output=tmp_path / "in")
    for file in (tmp_path / "in").iterdir():
        file.chmod(0o400)
    cognate_detect(tmp_path / "in", output=tmp_path / "out")
    (tmp_path / "file").touch(), (tmp_path / "folder").mkdir()
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "folder").stat().st_mode
    assert {x.stat().st_mode for x in (tmp_path / "out").iterdir()} == {
        (tmp_path / "file").stat().st_mode
    }


def test_no_folder_is_made_with_private_rights(tmp_path, monkeypatch):
    """On Windows its files would keep them, and Wine cannot show that."""
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(
        os, "mkdir", lambda path, mode=0o777: modes.append(mode) or mkdir(path, mode)
    )
    cognate_detect(EXAMPLE, output=tmp_path / "out")
    assert set(modes) == {0o777}


KILLED = """
import os, signal, sys
from cldfbench.__main__ import main

def kill(event, arguments):
    if event == sys.argv[1] and ".lingpy-em-" in str(arguments[0]):
        sys.argv[1] = ""
        os.kill(os.getpid(), int(sys.argv[2]))

sys.addaudithook(kill)
main(sys.argv[3:])
"""


@posix
@pytest.mark.parametrize(
    ("name", "event", "sent"),
    [("out.tsv", "os.rename", "SIGKILL"), ("out", "open", "SIGKILL"), ("out", "open", "SIGTERM")],
)
def test_a_kill_while_writing_leaves_the_earlier_output(tmp_path, name, event, sent):
    cognate_detect(EXAMPLE, output=tmp_path / name)
    before, number = contents(tmp_path), getattr(signal, sent).value
    command = "em.detect", EXAMPLE, "-o", tmp_path / name, "--force", "--seed", 1
    done = run("python", "-c", KILLED, event, number, *command)
    assert done.returncode in (-number, 128 + number)
    assert before.items() <= contents(tmp_path).items()
    assert sent == "SIGKILL" or list(tmp_path.iterdir()) == [tmp_path / name]


def test_where_folders_cannot_be_swapped_a_failure_puts_the_earlier_back(save, monkeypatch):
    folder, rename = save("earlier", "out/a.txt").parent, Path.rename

    def fail_for_new(source, target):
        if source.name == "new":
            raise OSError(5, "Input/output error")
        return rename(source, target)

    def write():
        with files.staged(folder) as new:
            new.mkdir()
            (new / "b.txt").write_text("later")

    monkeypatch.setattr(files, "_exchange", lambda *_: False)
    with monkeypatch.context() as failing, pytest.raises(InputError, match="cannot write"):
        failing.setattr(Path, "rename", fail_for_new)
        write()
    assert contents(folder) == {Path("a.txt"): b"earlier"}
    write()
    assert contents(folder) == {Path("b.txt"): b"later"}
