"""What users have stored in format versions 2 and 3 means what it meant."""

import json

import pycldf
import pytest

from lingpy_em import cognate_detect, read
from tests.editing import meaning, without_guesses
from tests.helpers import ROOT

SAVED = ROOT / "tests" / "saved"
MEANINGS = {
    f"{folder}/{name}": expected
    for folder in ("outputs-2", "outputs-3")
    for name, expected in json.loads((SAVED / folder / "meanings.json").read_text("utf-8")).items()
}


@pytest.mark.parametrize("name", MEANINGS)
def test_it_opens_with_the_same_meaning(name):
    assert meaning(read(SAVED / name)) == MEANINGS[name]


@pytest.mark.parametrize("suffix", [".tsv", ""])
@pytest.mark.parametrize("name", MEANINGS)
def test_a_run_keeps_all_that_the_linguist_has_said(name, suffix, tmp_path):
    output, expected = tmp_path / f"out{suffix}", MEANINGS[name]
    options = {"donor": "French"} if name.startswith("outputs-2") else {"known": "/own" in name}
    cognate_detect(SAVED / name, partial=expected["partial"], output=output, **options)
    assert without_guesses(meaning(read(output))) == without_guesses(expected)
    assert suffix or pycldf.Dataset.from_metadata(output / "cldf-metadata.json").validate()
