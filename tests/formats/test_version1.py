"""What users have stored in format version 1 means what it meant."""

import json
import shutil

import pycldf
import pytest

from lingpy_em import InputError, cognate_detect, export, read
from lingpy_em.detect.fitted import Fitted
from lingpy_em.formats.edits.seal import format_version
from tests.editing import Dataset, Wordlist, judged, whole
from tests.helpers import ROOT, rows_of

SAVED = ROOT / "tests" / "saved" / "outputs-1"
MEANINGS = json.loads((SAVED / "meanings.json").read_text("utf-8"))
#: The edits in `cognates.csv` that the release which wrote it overlooked.
OVERLOOKED = {"whole-edited": {"hand", "dog"}, "partial-edited": {"rainbow"}}


def meaning(lexicon, partial):
    found = lexicon.judgements(partial).labels()
    return {str(word.id): label for word, label in zip(lexicon.words, found, strict=True) if label}


def check_meaning(lexicon, name):
    expected, words = MEANINGS[name], {str(word.id): word for word in lexicon.words}
    assert {key: " ".join(word.segments) for key, word in words.items()} == expected["segments"]
    assert [str(lexicon.words[row].id) for row in lexicon.loans()] == list(
        map(str, expected["loans"])
    )
    partial = name.startswith("partial")
    found = meaning(lexicon, partial)
    more = {words[key].concept for key in found.keys() - expected["judged"].keys()}
    assert expected["judged morphemes" if partial else "judged"].items() <= found.items()
    assert more == OVERLOOKED.get(name, set())
    assert not meaning(lexicon, not partial)


@pytest.mark.parametrize("name", MEANINGS)
def test_it_opens_with_the_same_meaning_and_no_model(name, monkeypatch):
    monkeypatch.delattr(Fitted, "to")
    check_meaning(read(SAVED / name), name)


@pytest.mark.parametrize("suffix", [".tsv", ""])
@pytest.mark.parametrize("name", MEANINGS)
def test_a_run_carries_the_meaning_into_the_present_format(name, suffix, tmp_path):
    output, partial = tmp_path / f"out{suffix}", name.startswith(("partial", "both"))
    cognate_detect(SAVED / name, partial=partial, output=output)
    check_meaning(read(output), name)
    assert suffix or pycldf.Dataset.from_metadata(output / "cldf-metadata.json").validate()


@pytest.mark.parametrize(
    "name", ["whole.tsv", "whole", "partial.tsv", "partial", "whole-round2.tsv"]
)
def test_its_sets_are_exported_as_they_stand_and_keep_their_ids(name):
    table = SAVED / name
    if table.suffix:
        ids = {
            x.lstrip("-")
            for row in rows_of(table)
            for x in row.get("EMID", row.get("EMIDS")).split()
        }
    else:
        ids = {row["Cognateset_ID"] for row in Dataset(table).cognates}
    loans = len(MEANINGS[name]["loans"])
    assert export(table, "beast").notes[0].endswith(f" {len(ids) + loans} sets")
    result = cognate_detect(table, partial=name.startswith("partial"))
    assert len(ids - set(map(str, result.cognate_sets()))) <= len(result.changes()) <= 2


@pytest.mark.parametrize("name", ["whole-round2.tsv", "whole-round2", "whole-edited.tsv"])
def test_new_words_and_edited_alignments_come_through(name):
    result = cognate_detect(SAVED / name)
    sets, rows = (
        {int(key): x for key, x in found.items()} for found in (result.sets, result.alignments)
    )
    assert sets[45] == sets[22] == sets[24] == 3
    assert rows[30].index("ɥ") == rows[27].index("x")


@pytest.fixture
def copy(tmp_path):
    def make(name):
        copier = shutil.copyfile if (SAVED / name).is_file() else shutil.copytree
        copier(SAVED / name, tmp_path / name)
        return tmp_path / name

    return make


@pytest.mark.parametrize("mark", ["", "x"])
def test_an_edit_of_emid_counts(copy, mark):
    sheet = Wordlist(copy("whole.tsv"))
    sheet.row("French", "hand").update(EMID="500", CHECKED=mark)
    assert judged(sheet.save())["French", "hand"] == [500]


def test_initials_were_a_mark_and_stay_one_but_todo_is_none(copy, tmp_path):
    sheet = Wordlist(copy("whole.tsv"))
    sheet.mark(("French", "hand"), "MK")
    sheet.mark(("French", "foot"), "todo")
    cognate_detect(sheet.save(), output=tmp_path / "next.tsv")
    assert judged(tmp_path / "next.tsv").keys() == whole("hand")


def test_ids_that_were_typed_for_each_concept_link_nothing(copy):
    sheet, numbers = Wordlist(copy("whole.tsv")), {}
    for row in sheet.rows:
        own = numbers.setdefault(row["CONCEPT"], {})
        row["COGID"] = str(own.setdefault(row["COGID"], len(own) + 1))
    found = read(sheet.save()).analysis().reflexes().values()
    assert all(len({member.word.concept for member in members}) == 1 for members in found)


def test_a_word_that_was_moved_beside_the_experts_sets_counts(copy):
    sheet = Wordlist(copy("experts.tsv"))
    sheet.row("French", "foot")["EMID"] = sheet.row("English", "hand")["EMID"]
    assert "count as yours: foot, hand" in str(read(sheet.save()).problems())


def test_renaming_and_deleting_judge_nothing(copy):
    path = copy("whole")
    for name, old, new in ("parameters", ",hand", ",arm"), ("cognatesets", ",foot", ",*pod-"):
        table = path / f"{name}.csv"
        table.write_bytes(table.read_bytes().replace(old.encode(), new.encode()))
    assert not cognate_detect(path).analysis.judged()
    sheet = Dataset(path)
    sheet.forms = [row for row in sheet.forms if row["Language_ID"] != "Italian"]
    assert not cognate_detect(sheet.save()).analysis.judged()


@pytest.mark.parametrize(("name", "file"), [("whole.tsv", ""), ("whole", "forms.csv")])
def test_force_keeps_a_copy_since_no_seal_shows_a_note(copy, tmp_path, name, file):
    path = copy(name)
    edited = (path / file).read_bytes().replace(b"\n", b"\tNOTE\n" if not file else b",NOTE\n", 1)
    (path / file).write_bytes(edited)
    cognate_detect(SAVED / "whole.tsv", output=path, force=True)
    assert (tmp_path / "replaced" / name / file).read_bytes() == edited


def test_cells_that_fit_no_word_are_kept_and_named(copy, tmp_path):
    sheet = Wordlist(copy("whole.tsv"))
    sheet.align(("French", "hand"), "m a - -")
    sheet.mend(("French", "foot"), "pjed")
    assert (
        "kept under ORIGINAL_ALIGNMENT: 6"
        in cognate_detect(sheet.save(), output=tmp_path / "next.tsv").summary()
    )
    assert Wordlist(tmp_path / "next.tsv").row("French", "hand")["ORIGINAL_ALIGNMENT"] == "m a - -"
    assert "(empty it to use the form): 11" in str(read(tmp_path / "next.tsv").problems())


@pytest.mark.parametrize("name", ["whole.tsv", "whole", "whole-edited.tsv", "whole-edited"])
def test_force_replaces_it_only_if_it_was_not_edited(copy, name):
    path = copy(name)
    if "edited" in name:
        with pytest.raises(InputError, match="holds your edits of dog"):
            cognate_detect(SAVED / "whole.tsv", output=path, force=True)
    else:
        cognate_detect(SAVED / "whole.tsv", output=path, force=True)
        assert format_version(path) == 2
