"""What users have stored in format version 3 means what it meant."""

import json
import shutil

import pycldf
import pytest

from lingpy_em import InputError, cognate_detect, read
from lingpy_em.formats.edits.seal import read_seal
from tests.editing import meaning, without_guesses
from tests.helpers import ROOT

SAVED = ROOT / "tests" / "saved" / "outputs-3"
MEANINGS = json.loads((SAVED / "meanings.json").read_text("utf-8"))


@pytest.mark.parametrize("name", MEANINGS)
def test_it_opens_with_the_same_meaning(name):
    assert meaning(read(SAVED / name)) == MEANINGS[name]


@pytest.mark.parametrize("suffix", [".tsv", ""])
@pytest.mark.parametrize("name", MEANINGS)
def test_a_run_keeps_all_that_the_linguist_has_said(name, suffix, tmp_path):
    output, expected = tmp_path / f"out{suffix}", MEANINGS[name]
    known = name.startswith("own")
    cognate_detect(SAVED / name, partial=expected["partial"], known=known, output=output)
    assert without_guesses(meaning(read(output))) == without_guesses(expected)
    assert suffix or pycldf.Dataset.from_metadata(output / "cldf-metadata.json").validate()


@pytest.mark.parametrize("name", MEANINGS)
def test_its_seal_still_shows_whether_it_was_edited(name):
    assert bool(read_seal(SAVED / name).kind) == ("edited" not in name)


def test_force_spares_its_edits(tmp_path):
    output = shutil.copyfile(SAVED / "whole-edited.tsv", tmp_path / "out.tsv")
    with pytest.raises(InputError, match="holds edits"):
        cognate_detect(SAVED / "own-edited.tsv", output=output, force=True)
