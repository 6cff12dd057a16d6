"""Each edit of an output counts, or is refused by name; and it lasts."""

import random
import re

import lingpy
import pycldf
import pytest

from lingpy_em import InputError, cognate_detect, export, fill, make_report, read, split, write
from lingpy_em.data.groups import Groups
from lingpy_em.formats.edits.record import fingerprint
from lingpy_em.reflex.sets import ReflexSets
from lingpy_em.support.workers import Workers
from testbed.browser import part_of
from tests.editing import (
    DUTCH,
    LANGUAGES,
    WORDS,
    Project,
    judged,
    memberships,
    opened,
    whole,
    with_own_sets,
)
from tests.helpers import EXAMPLE, contents, rows_of, run

HAND, FOOT = ("French", "hand"), ("French", "foot")


@pytest.fixture(params=[".tsv", ""], ids=["wordlist", "cldf"])
def project(request, tmp_path):
    return Project(tmp_path, request.param)


@pytest.fixture
def wordlist(tmp_path):
    return Project(tmp_path, ".tsv")


@pytest.fixture
def dataset(tmp_path):
    return Project(tmp_path, "")


# Sets


@pytest.mark.parametrize("options", [{}, {"known": True}, {"model": "paper"}, {"threshold": 0.01}])
def test_a_changed_set_lasts_in_any_run(project, options):
    project.sheet.put(HAND, ["500"])
    for suffix in None, "", ".tsv":
        project.rerun(suffix, **options)
        assert project.sheet.sets(*HAND) == ["500"]
        assert judged(project.sheet.path).keys() == whole("hand")


def test_an_edit_of_emid_counts_too(wordlist):
    wordlist.sheet.row(*HAND)["EMID"] = "500"
    wordlist.rerun()
    assert wordlist.sheet.sets(*HAND) == ["500"]
    wordlist.sheet.row(*HAND).update(EMID="600", COGID="700")
    with pytest.raises(InputError, match="row 6: COGID and EMID were changed in different ways"):
        wordlist.rerun()


def test_a_number_replaced_throughout_the_sheet_is_a_merger(wordlist):
    (old,), (new,) = wordlist.sheet.sets(*HAND), wordlist.sheet.sets("German", "hand")
    for row in wordlist.sheet.rows:
        row.update({name: new for name, text in row.items() if text == old and name != "ID"})
    assert judged(wordlist.sheet.save())[HAND] == [int(new)]


@pytest.mark.parametrize("typed", ["new", "NEW2", "new 2", "99", "99.0", "９９", "!99"])
def test_ways_to_ask_for_a_new_set(project, typed):
    project.sheet.put(HAND, [typed])
    (found,) = project.rerun().cognate_sets()[int(project.sheet.sets(*HAND)[0])]
    assert found.language == "French"


@pytest.mark.parametrize("typed", ["3 4", "3, 4", "3.5", "3?", "loan", "todo"])
def test_what_is_no_id_is_refused(project, typed):
    project.sheet.put(HAND, [typed])
    with pytest.raises(
        InputError, match=rf"row 6: '{re.escape(typed)}' under \w+ is not one set's id"
    ):
        project.rerun()


def test_another_concepts_id_is_a_new_set(project):
    foot = project.sheet.sets(*FOOT)
    project.sheet.put(HAND, foot)
    forms = {row.id: row.forms for row in split(project.sheet.save(), 0.5).cognates.rows}
    assert forms[foot[0]]["French"] == ("p", "j", "e")
    assert f"{foot[0]} under ‘hand’" in project.rerun().summary()
    assert project.sheet.sets(*FOOT) == foot != project.sheet.sets(*HAND)
    assert judged(project.sheet.path).keys() == whole("hand")


def test_one_new_id_in_two_concepts_links_nothing(project):
    project.sheet.put(HAND, ["999"])
    project.sheet.put(FOOT, ["999"])
    found = judged(project.sheet.save())
    assert found[HAND] != found[FOOT]


@pytest.mark.parametrize("marks", [{HAND: "link"}, {HAND: "x", ("German", "foot"): "x"}])
def test_two_concepts_are_linked_when_asked(project, marks):
    project.sheet.put(HAND, project.sheet.sets(*FOOT))
    for word, mark in marks.items():
        project.sheet.mark(word, mark)
    for _ in range(2):
        project.rerun(threshold=0.99)
        assert project.sheet.sets(*HAND) == project.sheet.sets("German", "foot")


def test_an_id_of_a_concept_checked_earlier_is_ambiguous(project):
    project.sheet.mark(FOOT, "x")
    project.rerun()
    project.sheet.put(HAND, project.sheet.sets(*FOOT))
    project.sheet.mark(HAND, "x")
    with pytest.raises(InputError, match=r"is a set of ‘foot’; to join it, write link"):
        project.rerun()


def test_a_word_taken_out_of_its_set_stays_out_of_exports(project):
    project.sheet.withhold(*FOOT)
    for suffix in None, "", ".tsv":
        project.rerun(suffix)
        rows = split(project.sheet.path, 0.5).cognates.rows
        assert ("p", "j", "e") not in [row.forms.get("French") for row in rows]
    assert project.sheet.sets(*FOOT) == ["0"] != [project.sheet.row(*FOOT)["EMID"]]
    assert not judged(project.sheet.path)


def test_an_emptied_cell_asks_for_a_guess(project):
    project.sheet.put(HAND, ["500"])
    before = project.rerun().sets
    for word in HAND, *whole("dog"):
        project.sheet.put(word, [""])
    after = project.rerun().sets
    assert project.sheet.sets(*HAND) == project.sheet.sets("Italian", "hand")
    assert judged(project.sheet.path).keys() == whole("hand") - {HAND}
    assert [int(key) for key in before if before[key] != after[key]] == [5]


def test_a_retired_id_is_not_typed_back_into_use(project):
    retired = project.sheet.sets("English", "dog")
    project.sheet.put(("English", "dog"), project.sheet.sets("German", "dog"))
    project.sheet.put(FOOT, ["500"])
    project.rerun()
    project.sheet.put(HAND, retired)
    project.sheet.put(("French", "fish"), ["400"])
    assert "once had were replaced" in project.rerun().summary()
    assert (project.sheet.sets(*HAND), project.sheet.sets("French", "fish")) == (["501"], ["400"])


def test_a_withheld_word_outlasts_a_run_without_its_language(project):
    project.sheet.withhold(*FOOT)
    project.rerun(exclude_language="French")
    assert "Words that you keep out of exports: 1" in project.rerun().summary()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Doubt": "true"}, "Doubt is worked out from the confidence"),
        ({"Form_ID": "77"}, "no form has the id '77'"),
        ({"Form_ID": "1"}, "'hænd' is in two sets"),
        ({"Segment_Slice": "1:2"}, "needs an output of --partial"),
    ],
)
def test_what_cannot_count_in_cldf_is_refused(dataset, cells, message):
    dataset.sheet.rows("German", "hand")[0].update(cells)
    with pytest.raises(InputError, match=f"cognates.csv, row 3: .*{message}"):
        dataset.rerun()


def test_a_changed_slice_counts(tmp_path):
    project = Project(tmp_path, "", partial=True)
    project.sheet.rows("German", "hand")[0].update(Segment_Slice="1:3", Alignment="")
    assert memberships(project.rerun().analysis)["German", "hand"][0].span == (0, 3)


def test_a_new_boundary_in_a_resaved_dataset_is_no_judgement(tmp_path):
    project = Project(tmp_path, "", partial=True)
    project.sheet.mend(("English", "hand"), "hæ-nd")
    assert len(project.rerun(rng=random.Random(0)).sets["1"]) == 2
    assert not judged(project.sheet.path, partial=True)


def test_a_minus_marks_a_loan_in_every_later_output(project):
    project.sheet.put(FOOT, ["-" + project.sheet.sets(*FOOT)[0]])
    for suffix in "", ".tsv":
        project.rerun(suffix, rng=random.Random(0))
        assert (
            "Marked loans, each in a set of its own: 1" in export(project.sheet.path, "beast").notes
        )


# Marks


@pytest.mark.parametrize("mark", ["x", "X", "yes", "WAHR", "✓", "1", "x (MK)", "да"])
def test_marks_that_check(project, mark):
    project.sheet.mark(HAND, mark)
    assert judged(project.sheet.save()).keys() == whole("hand")


@pytest.mark.parametrize("mark", ["todo", "FALSCH", "FAUX", "no", "0", "ok?", "not yet", "ask Ana"])
def test_marks_that_check_nothing_are_kept(project, mark):
    project.sheet.mark(HAND, mark)
    project.rerun(".tsv", known=True)
    assert not judged(project.sheet.path) and project.sheet.row(*HAND)["CHECKED"] == mark


@pytest.mark.parametrize("mark", ["MK", "check", "correct later", "ok except French", "!"])
def test_a_mark_that_might_mean_either_is_refused(project, mark):
    project.sheet.mark(HAND, mark)
    with pytest.raises(InputError, match=f"row 6: '{mark}' under CHECKED is neither yes nor no"):
        project.rerun()


def test_a_check_can_be_taken_back(project):
    project.sheet.mark(HAND, "x")
    project.rerun()
    project.sheet.mark(HAND, "todo")
    assert not judged(project.sheet.save())


def test_one_word_can_be_confirmed(wordlist, tmp_path):
    wordlist.sheet.row(*HAND)["EM_ORIGIN"] = "checked"
    wordlist.rerun("")
    wordlist.sheet.rows(*FOOT)[0]["Cognate_Detection_Method"] = "expert"
    assert judged(wordlist.sheet.save()).keys() == {HAND, FOOT}
    wordlist.sheet.rows(*HAND)[0]["Cognate_Detection_Method"] = "guess"
    assert judged(wordlist.sheet.save()).keys() == {FOOT}


@pytest.mark.parametrize("resaved", ["1.0", "WAHR"])
def test_a_mark_that_a_program_has_respelt_is_not_new(wordlist, resaved):
    wordlist.sheet.mark(HAND, "1")
    wordlist.sheet.add("Dutch", "hand", "hɑnt")
    wordlist.rerun()
    wordlist.sheet.mark(HAND, resaved)
    assert judged(wordlist.sheet.save()).keys() == whole("hand")


# Words that come later


def with_dutch(project):
    for concept, form in DUTCH.items():
        project.sheet.mark(("English", concept), "x")
        project.sheet.add("Dutch", concept, form)


def test_a_new_language_is_placed_in_checked_concepts_as_our_guess(project):
    with_dutch(project)
    assert "?" not in export(project.sheet.save(), "mrbayes").text.split("MATRIX")[1]
    for _ in range(2):
        project.rerun(known=True)
        assert project.sheet.sets("Dutch", "dog") == project.sheet.sets("German", "dog")
        assert len(found := judged(project.sheet.path)) == 30 and ("Dutch", "dog") not in found
        assert "?" not in export(project.sheet.path, "mrbayes").text.split("MATRIX")[1]


def test_a_later_guess_is_adopted_only_by_a_mark_or_an_edit_that_rests_on_it(project):
    with_dutch(project)
    project.sheet.add("Latin", "dog", "lupus")
    project.rerun()
    project.sheet.put(("English", "dog"), project.sheet.sets("Latin", "dog"))
    project.sheet.put(("Swedish", "hand"), ["new"])
    project.sheet.mark(("Dutch", "fish"), "x")
    later = {word for word in judged(project.sheet.save()) if word[0] in ("Dutch", "Latin")}
    assert later == {("Latin", "dog"), ("Dutch", "fish")}


def test_a_copied_row_is_a_new_word(wordlist):
    wordlist.sheet.mark(HAND, "x")
    wordlist.rerun()
    wordlist.sheet.rows.append(
        wordlist.sheet.row(*HAND) | {"ID": "", "DOCULECT": "Dutch", "IPA": "hɑnt"}
    )
    wordlist.rerun()
    assert wordlist.sheet.row("Dutch", "hand")["TOKENS"] == "h ɑ n t"
    assert wordlist.sheet.sets("Dutch", "hand") == wordlist.sheet.sets("German", "hand")
    assert judged(wordlist.sheet.path).keys() == whole("hand")


def test_a_new_language_beside_experts_sets_reaches_exports(save, tmp_path):
    lines = EXAMPLE.read_text("utf-8").splitlines()
    lines[4] = lines[4].rpartition("\t")[0] + "\t"  # far fewer than a tenth are unjudged
    cognate_detect(save("\n".join(lines)), known=True, output=tmp_path / "out.tsv")
    assert "?" not in export(tmp_path / "out.tsv", "mrbayes").text.split("MATRIX")[1]


# Forms


def test_whichever_of_form_and_segments_was_mended_counts(project):
    project.sheet.mend(HAND, "hand")
    project.sheet.mend_segments(FOOT, "p j e d")
    for suffix in None, "", ".tsv":
        words = {word[1:3]: word.segments for word in project.rerun(suffix).lexicon.words}
        assert (words[HAND], words[FOOT]) == (tuple("hand"), tuple("pjed"))
        assert project.sheet.sets(*HAND) == project.sheet.sets("German", "hand")
    assert not judged(project.sheet.path)


def test_a_form_mended_in_the_linguists_own_column_counts(tmp_path):
    project = Project(tmp_path, ".tsv", WORDS.replace("IPA", "FORM"))
    project.sheet.row(*HAND)["FORM"] = "manu"
    project.rerun()
    assert [project.sheet.row(*HAND)[name] for name in ("IPA", "TOKENS")] == ["manu", "m a n u"]


def test_a_form_does_not_overrule_segments_that_the_linguist_made(project):
    project.sheet.mend_segments(("English", "night"), "n aɪ t")
    project.rerun()
    project.sheet.mend(("English", "night"), "nəɪt")
    with pytest.raises(InputError, match=r"row 22: \w+ was changed, but \w+ was not"):
        project.rerun()


def test_judged_morphemes_are_not_dropped_with_a_new_boundary(tmp_path):
    project = Project(tmp_path, ".tsv", partial=True)
    project.sheet.mark(FOOT, "x")
    project.rerun()
    project.sheet.mend(("Italian", "foot"), "pjɛd-e")
    with pytest.raises(InputError, match=r"row 10: the morphemes of .* no longer fit"):
        project.rerun()
    project.sheet.put(("Italian", "foot"), [*project.sheet.sets(*FOOT), "new"])
    assert project.rerun().sets[9][0] == project.result.sets[10][0]


# Alignments

NIGHT = ("Italian", "night")


def realign_night(project):
    """Italian ɔ goes under German x, where no aligner would put it."""
    row = project.sheet.alignment(*NIGHT).split()
    row[row.index("ɔ")] = "-"
    row[project.sheet.alignment("German", "night").split().index("x")] = "ɔ"
    project.sheet.align(NIGHT, " ".join(row))


def column_of(alignments, word, sound):
    return alignments[word][0].alignment.index(sound)


@pytest.mark.parametrize("options", [{}, {"align": False}, {"partial": True}])
def test_an_edited_alignment_lasts_and_takes_in_new_words(project, options):
    realign_night(project)
    project.rerun(**options)
    project.sheet.add("Latin", "night", "noktem")
    found = memberships(project.rerun(rng=random.Random(0)).final_analysis())
    assert column_of(found, NIGHT, "ɔ") == column_of(found, ("German", "night"), "x")
    assert column_of(found, ("Latin", "night"), "t") == column_of(found, ("German", "night"), "t")
    assert len(found["Latin", "night"][0].alignment) == len(found[NIGHT][0].alignment)
    assert judged(project.sheet.path).keys() == whole("night")


def test_an_edited_alignment_reaches_the_report(project):
    realign_night(project)
    edited = project.sheet.alignment(*NIGHT)
    make_report(project.sheet.save(), project.folder / "report.html")
    page = (project.folder / "report.html").read_text("utf-8")
    shown = [x for x, *_ in part_of(page, "words")["segments"]]
    rows = {" ".join(shown[n] for n in cells) for cells in part_of(page, "words")["rows"]["cells"]}
    assert edited.replace("-", "–") in rows


def test_an_edited_alignment_reaches_the_predictor(tmp_path):
    rows = [
        f"A\tc{n}\t{c}a{d}i\nB\tc{n}\t{c}a\n"
        for n, (c, d) in enumerate(zip("ptkmnsl", "ptkmnsl", strict=True))
    ]
    words = "DOCULECT\tCONCEPT\tIPA\n" + "".join(rows) + "A\tasked\tpami\n"
    project = Project(tmp_path, ".tsv", words, threshold=0.01)
    assert fill(project.sheet.path, language="B").rows[0].form == ("p", "a")
    for row in project.sheet.rows:  # it is the second syllable that B has kept
        if row["DOCULECT"] == "B":
            row["ALIGNMENT"] = "- - " + row["TOKENS"]
    lexicon = read(project.sheet.save())
    groups = Groups([lexicon.languages.names])
    aligned = ReflexSets(lexicon, lexicon.analysis(), groups).counts(Workers())._dataset.aligned
    assert {tuple(row == 0) for row in aligned.segments.reshape(-1, 6)[1::2]} == {
        (0, 1, 1, 0, 0, 0)
    }
    assert fill(project.sheet.path, language="B").rows[0].form == ("m", "a")


def test_a_gap_that_is_moved_with_a_mended_segment_counts(project):
    realign_night(project)
    row = project.sheet.alignment(*NIGHT).replace("ɔ", "o")
    project.sheet.align(NIGHT, row)
    project.sheet.mend_segments(NIGHT, "n o tː e")
    project.rerun()
    assert project.sheet.alignment(*NIGHT) == row


def test_a_word_that_leaves_an_aligned_set_is_aligned_with_its_new_one(project):
    realign_night(project)
    project.sheet.put(("English", "night"), ["new"])
    project.rerun()
    project.sheet.put(("German", "night"), project.sheet.sets("English", "night"))
    project.rerun()
    assert len(project.sheet.alignment("German", "night").split()) <= 5
    assert not memberships(project.result.analysis)["German", "night"][0].given_alignment


def test_a_gap_may_have_become_a_dash(project):
    realign_night(project)
    row = project.sheet.alignment(*NIGHT)
    project.sheet.align(NIGHT, row.replace("-", "–"))
    project.rerun()
    assert project.sheet.alignment(*NIGHT) == row


def test_edictors_brackets_stay(wordlist):
    for language in "English", "German", "Swedish":
        word = language, "hand"
        wordlist.sheet.align(word, wordlist.sheet.alignment(*word) + " ( - )")
    wordlist.sheet.add("Dutch", "hand", "hɑnt")
    wordlist.rerun()
    assert wordlist.sheet.alignment("Dutch", "hand") == "h ɑ n t ( - )"
    assert wordlist.sheet.alignment("German", "hand") == "h a n t ( - )"


def test_other_sounds_in_an_alignment_are_refused(project):
    project.sheet.align(HAND, "m a - -")
    with pytest.raises(
        InputError, match=r"row 6: without its gaps, \w+ is not the word's segments"
    ):
        project.rerun()


# Beside the linguist's own sets

OWN = WORDS.replace("IPA\n", "IPA\tCOGID\n").replace("hænd", "hænd\t70").replace("hant", "hant\t70")


@pytest.mark.parametrize("known", [False, True])
def test_an_edit_of_emid_beside_their_own_column(tmp_path, known):
    project = Project(tmp_path, ".tsv", OWN, known=known)
    project.sheet.row(*HAND)["EMID"] = project.sheet.row("German", "hand")["EMID"]
    for options in {"known": True}, {"known": False}:
        sets = project.rerun(**options).sets
        assert sets[5] == sets[2] == 70 and project.sheet.sets(*HAND) == []
    assert "Your own sets under COGID were not used" in project.result.summary()
    german = project.sheet.row("German", "hand")
    for typed in "900", "0":
        german["EMID"] = typed
        assert judged(project.sheet.save()).get(("German", "hand"), [0]) == [int(typed)]
    german.update(EMID="70", COGID="71")
    sets = project.rerun(known=True).sets
    assert sets[5] == sets[1] == 70 and sets[2] == 71


def test_ids_numbered_within_concepts_do_not_seem_to_change(tmp_path):
    lines = (line + "\t1" for line in WORDS.splitlines()[1:])
    project = Project(
        tmp_path, "", "\n".join(["DOCULECT\tCONCEPT\tIPA\tCOGID", *lines]), known=True
    )
    assert not project.rerun(".tsv").changes()
    assert len(set(project.rerun(known=False).sets.values())) == len(project.result.cognate_sets())


def test_notes_in_the_cognate_tables_are_kept(dataset):
    dataset.sheet.rows(*HAND)[0]["My comment"] = "from manus"
    (key,), table = dataset.sheet.sets(*HAND), dataset.sheet.path / "cognatesets.csv"
    table.write_bytes(
        table.read_bytes().replace(f"\n{key},hand".encode(), f"\n{key},*manu-".encode())
    )
    dataset.sheet.rows(*FOOT)[0].update({"Cognateset_ID": "0", "My comment": "ask again"})
    for _ in range(2):
        dataset.rerun()
    assert "ask again" in (dataset.sheet.path / "em_record.csv").read_text("utf-8")
    found = pycldf.Dataset.from_metadata(dataset.sheet.path / "cldf-metadata.json")
    assert found.validate() and dataset.sheet.rows(*HAND)[0]["My comment"] == "from manus"
    assert found.get_row("CognatesetTable", key)["Description"] == "*manu-"


# Rows from several outputs


def pasted(folder, *parts):
    sheet = opened(folder / "round1.tsv")
    sheet.path, sheet.rows = folder / "pasted.tsv", [row for part in parts for row in part]
    for number, row in enumerate(sheet.rows, 1):
        row["ID"] = str(number)
    return sheet


def as_version2(rows):
    """Give the rows the records that they had in format version 2."""
    for row in rows:
        _, *fields, sets, _, _ = row["EM_RECORD"].split("|")
        text = "|".join(["v2", *fields, sets.rpartition(":")[0]])
        row["EM_RECORD"] = f"{text}|{fingerprint(text)}"
    return rows


def corrected_copy(folder, name, word):
    """A colleague starts a set with this word, in their own copy of the first output."""
    sheet = opened(folder / "round1.tsv")
    sheet.path = folder / f"{name}.tsv"
    sheet.put(word, ["new"])
    cognate_detect(sheet.save(), output=sheet.path, force=True)
    return opened(sheet.path)


@pytest.mark.parametrize(
    ("records", "other"), [(list, FOOT), (as_version2, FOOT), (list, ("German", "hand"))]
)
def test_two_colleagues_new_sets_stay_two(wordlist, records, other):
    ann, bob = (corrected_copy(wordlist.folder, *x) for x in [("ann", HAND), ("bob", other)])
    assert ann.sets(*HAND) == bob.sets(*other)
    is_bobs = [(x["DOCULECT"], x["CONCEPT"]) == other or x["CONCEPT"] == "foot" for x in bob.rows]
    rows = [b if yes else a for a, b, yes in zip(ann.rows, bob.rows, is_bobs, strict=True)]
    wordlist.sheet = pasted(wordlist.folder, records(rows))
    wordlist.sheet.put(("Italian", "foot"), wordlist.sheet.sets(*FOOT))
    assert "rows from different outputs, and were kept apart" in wordlist.rerun().summary()
    sets = judged(wordlist.sheet.path)
    assert sets[HAND] != sets[other] and sets["English", "hand"] == sets["Swedish", "hand"]
    assert wordlist.sheet.sets("Italian", "foot") == wordlist.sheet.sets(*FOOT)


@pytest.mark.parametrize("records", [list, as_version2])
def test_stacked_outputs_share_no_set(wordlist, records):
    (folder := wordlist.folder / "other").mkdir()
    forms = {"Maori": "rima toru", "Samoan": "lima tolu"}
    lines = (
        f"{language}\t{concept}\t{form}\n"
        for language, own in forms.items()
        for concept, form in zip(["five", "three"], own.split(), strict=True)
    )
    other = Project(folder, ".tsv", "DOCULECT\tCONCEPT\tIPA\n" + "".join(lines))
    for project in wordlist, other:
        for row in project.sheet.rows:
            row["CHECKED"] = "x"
        project.rerun()
    path = pasted(wordlist.folder, records(wordlist.sheet.rows), records(other.sheet.rows)).save()
    sets = read(path).ours()
    assert all(len(concepts) == 1 for concepts in sets.concepts().values())
    assert [m.origin.value for _, m in sets] == ["checked"] * 34


@pytest.mark.parametrize("marks", [{HAND: "link"}, {HAND: "x", FOOT: "x"}])
def test_a_link_in_format_version_2_is_no_pasted_set(wordlist, marks):
    wordlist.sheet.put(HAND, wordlist.sheet.sets(*FOOT))
    for word, mark in marks.items():
        wordlist.sheet.mark(word, mark)
    wordlist.rerun()
    as_version2(wordlist.sheet.rows)
    sets = judged(wordlist.sheet.save())
    assert sets[HAND] == sets[FOOT]


def test_an_output_with_two_numberings_gets_the_linguists(tmp_path):
    project = Project(tmp_path, ".tsv", with_own_sets())
    for row in as_version2(project.sheet.rows):
        row["COGID"] = {"11": "21", "21": "12", "12": "11"}.get(row["COGID"], row["COGID"])
    project.sheet.row("Swedish", "hand")["EMID"] = "12"
    sets = project.rerun().sets
    assert [sets[n] for n in range(1, 7)] == [21, 21, 11, 11, 11, 12]


def test_settings_that_decide_the_meaning_outlast_the_comments(tmp_path):
    project = Project(tmp_path, ".tsv", one_family=True, donor="French")
    lexicon = read(project.sheet.save())
    assert not lexicon.table.remarks
    assert lexicon.as_written().families == dict.fromkeys(LANGUAGES, "")
    assert lexicon.output.written.settings == {"one_family": True, "donor": ["French"]}


# Exports and the report


def test_sets_are_exported_and_reported_as_they_stand(tmp_path, project, monkeypatch):
    size = len(project.rerun(threshold=0.99).cognate_sets())
    assert len(make_report(project.sheet.path, tmp_path / "a.html").cognate_sets()) == size
    monkeypatch.delattr("lingpy_em.detect.fitted.Fitted.to")
    for choice in None, "detected", "completed", "EMID":
        assert export(project.sheet.path, "beast", sets=choice).notes[0].endswith(f" {size} sets")


def test_excel_and_lingpy_both_read_the_tables(wordlist):
    folder = wordlist.folder
    wordlist.rerun(changes=folder / "changes.tsv")
    export(EXAMPLE, "correspondences", output=folder / "sounds.tsv")
    fill(EXAMPLE, output=folder / "field.tsv")
    write(wordlist.result, folder / "cldf")
    tables = [
        *folder.glob("cldf/*.csv"),
        *(folder / f"{x}.tsv" for x in ("round2", "changes", "sounds", "field")),
    ]
    assert all(path.read_bytes().startswith(b"\xef\xbb\xbf") for path in tables)
    assert lingpy.Wordlist(str(folder / "round2.tsv"))[1, "ipa"] == "hænd"


# Nothing erases an edit

EDITS = {
    "set": lambda sheet: sheet.put(HAND, ["500"]),
    "mark": lambda sheet: sheet.mark(HAND, "todo"),
    "form": lambda sheet: sheet.mend(HAND, "manu"),
    "word": lambda sheet: sheet.add("Dutch", "hand", "hɑnt"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_force_does_not_erase_an_edit(project, edit):
    source, path = project.folder / "words.tsv", project.sheet.path
    cognate_detect(source, output=path, force=True, threshold=0.5)
    sheet = opened(path)
    EDITS[edit](sheet)
    sheet.save()
    for _ in range(2):  # nor once a run on the file itself has taken the edit in
        before = contents(project.folder)
        with pytest.raises(InputError, match="holds edits, which would be lost"):
            cognate_detect(source, output=path, force=True)
        with pytest.raises(InputError, match=r"would be lost|part of a CLDF output"):
            fill(source, output=path if path.suffix else path / "cognates.csv", force=True)
        assert contents(project.folder) == before
        cognate_detect(path, output=path, force=True)


def test_a_round_can_be_run_again_but_not_undone(project):
    first = project.sheet
    first.put(HAND, ["500"])
    project.rerun()
    second = project.sheet.path
    first.put(HAND, ["600"])
    cognate_detect(first.save(), output=second, force=True)
    assert judged(second)[HAND] == [600]
    with pytest.raises(InputError, match="would be lost"):
        cognate_detect(project.folder / "words.tsv", output=second, force=True)
    project.sheet.put(HAND, ["700"])
    project.rerun()
    with pytest.raises(InputError, match="would be lost"):
        cognate_detect(first.path, output=project.sheet.path, force=True)


def test_force_spares_a_title_and_a_column_of_notes(dataset):
    metadata, field = dataset.sheet.path / "cldf-metadata.json", dataset.folder / "field.tsv"
    metadata.write_bytes(metadata.read_bytes().replace(b"{", b'{"dc:title": "Mine",', 1))
    with pytest.raises(InputError, match="would be lost"):
        cognate_detect(EXAMPLE, output=dataset.sheet.path, force=True)
    fill(EXAMPLE, output=field)
    fill(EXAMPLE, output=field, force=True)
    field.write_bytes(field.read_bytes().replace(b"\n", b"\tHEARD\n", 1))
    with pytest.raises(InputError, match="has columns of your own"):
        fill(EXAMPLE, output=field, force=True)


def test_records_that_are_gone_or_shifted_are_named(wordlist):
    wordlist.sheet.mark(HAND, "x")
    wordlist.rerun()
    rows = wordlist.sheet.rows
    rows[0]["EM_RECORD"], rows[9]["EM_RECORD"] = rows[9]["EM_RECORD"], rows[0]["EM_RECORD"]
    with pytest.raises(InputError, match=r"row 2: .* only some of the columns were sorted"):
        wordlist.rerun()
    for row in rows:
        del row["EM_RECORD"]
    with pytest.raises(InputError, match="the column EM_RECORD is gone"):
        wordlist.rerun()


def test_an_edit_that_is_saved_during_a_run_is_not_erased(project):
    result = cognate_detect(project.sheet.path)
    project.sheet.put(HAND, ["500"])
    with pytest.raises(InputError, match="would be lost"):
        write(result, project.sheet.save(), force=True)


def test_a_spoilt_record_is_named(wordlist):
    row = wordlist.sheet.row(*HAND)
    row["EM_RECORD"] = row["EM_RECORD"].replace(":gg:", ":cg:")
    with pytest.raises(InputError, match="row 6: our record of this word was changed"):
        wordlist.rerun()
    row["EM_RECORD"] = ""
    assert not judged(wordlist.sheet.save())


def test_the_plugin_renews_the_record_with_the_sets(wordlist):
    wordlist.sheet.put(HAND, ["500"])
    loaded = lingpy.Wordlist(str(wordlist.sheet.save()))
    loaded.cluster(method="em", threshold=0.999)
    loaded.output("tsv", filename=str(wordlist.folder / "saved"))
    assert loaded[5, "emid"] == 500 and list(loaded[1, "alignment"]) == list("hænd")
    lingpy.Alignments(loaded, ref="emid").align()
    assert judged(wordlist.folder / "saved.tsv").keys() == whole("hand")


def test_the_command_lists_the_changes(wordlist):
    (old,), (new,) = wordlist.sheet.sets(*HAND), wordlist.sheet.sets("German", "hand")
    wordlist.sheet.put(HAND, [new])
    output, changes = wordlist.folder / "next.tsv", wordlist.folder / "changes.tsv"
    done = run("cldfbench", "em.detect", wordlist.sheet.save(), "-o", output, "--changes", changes)
    assert "Since this file was written: 1 moved word (regrouped by you: 1;" in done.stdout
    assert [list(row.values()) for row in rows_of(changes)] == [
        ["move", "hand", old, new, "linguist", "French mɛ̃", "5"]
    ]
    with pytest.raises(InputError, match="only be listed in a run on an earlier output"):
        cognate_detect(EXAMPLE, changes=wordlist.folder / "none.tsv")
