"""What users have stored in format version 2 means what it meant."""

import json
import shutil

import pycldf
import pytest

from lingpy_em import InputError, cognate_detect, read
from tests.editing import meaning
from tests.helpers import ROOT

SAVED = ROOT / "tests" / "saved" / "outputs-2"
MEANINGS = json.loads((SAVED / "meanings.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["whole-edited", "whole-round2", "partial-edited"])
def test_comments_on_loans_are_kept_and_only_loanwords_stay_targets(name, tmp_path):
    cognate_detect(SAVED / name, partial=MEANINGS[name]["partial"], output=tmp_path / "out")
    dataset = pycldf.Dataset.from_metadata(tmp_path / "out" / "cldf-metadata.json")
    loans = [(x["Target_Form_ID"], x["Comment"], x["Century"]) for x in dataset["BorrowingTable"]]
    others = [(x["Form_ID"], x["Comment"], x["Century"]) for x in dataset["contacts.csv"]]
    assert loans == [("25", "from Old French", "13")]
    assert [row for row in others if row[1]] == [
        ("13", "rejected for the test", "14"),
        ("26", "perhaps from Latin", None),
        ("28", "the source", None),
    ]


def test_force_replaces_it_only_if_it_was_not_edited(tmp_path):
    for name in "whole.tsv", "whole-edited.tsv":
        shutil.copyfile(SAVED / name, tmp_path / name)
    cognate_detect(SAVED / "whole.tsv", output=tmp_path / "whole.tsv", force=True)
    with pytest.raises(InputError, match="holds edits"):
        cognate_detect(SAVED / "whole.tsv", output=tmp_path / "whole-edited.tsv", force=True)


def test_others_tables_keep_their_meaning_in_all_later_rounds(tmp_path):
    source, expected = SAVED / "others-tables", MEANINGS["others-tables"]
    for name, known in ("a", False), ("b", True), ("c", False):
        cognate_detect(source, known=known, output=(source := tmp_path / name))
        lexicon = read(source)
        assert lexicon.judgements().labels() == list(expected["sets"].values())
        assert meaning(lexicon)["loans"] == ["1"]
