"""What users have stored in format version 3 means what it meant."""

import json
import shutil

import pytest

from lingpy_em import InputError, cognate_detect
from lingpy_em.formats.edits.seal import read_seal
from tests.helpers import ROOT

SAVED = ROOT / "tests" / "saved" / "outputs-3"
MEANINGS = json.loads((SAVED / "meanings.json").read_text("utf-8"))


@pytest.mark.parametrize("name", MEANINGS)
def test_its_seal_still_shows_whether_it_was_edited(name):
    assert bool(read_seal(SAVED / name).kind) == ("edited" not in name)


def test_force_spares_its_edits(tmp_path):
    output = shutil.copyfile(SAVED / "whole-edited.tsv", tmp_path / "out.tsv")
    with pytest.raises(InputError, match="holds edits"):
        cognate_detect(SAVED / "own-edited.tsv", output=output, force=True)
