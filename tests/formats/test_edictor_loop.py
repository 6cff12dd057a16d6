"""Detect, correct, and detect again: our guesses must never come back as judgements."""

from importlib.resources import files

import lingpy
import pytest

from lingpy_em import InputError, cognate_detect, evaluate, read
from tests.helpers import ROOT, rows_of

PLAIN = ROOT / "examples" / "polynesian.tsv"


@pytest.fixture(scope="module")
def first_output(tmp_path_factory):
    path = tmp_path_factory.mktemp("loop") / "first.tsv"
    cognate_detect(PLAIN, output=path)
    return path


@pytest.fixture
def rows(first_output):
    return rows_of(first_output)


@pytest.fixture
def edited(save, rows):
    """Saves the rows as an editor would: without our comments."""
    return lambda: save("\n".join("\t".join(row) for row in [rows[0], *(r.values() for r in rows)]))


def row_of(rows, language, concept):
    return next(row for row in rows if (row["DOCULECT"], row["CONCEPT"]) == (language, concept))


def judged_concepts(path):
    lexicon = read(path)
    return {
        word.concept
        for word, gold in zip(lexicon.words, lexicon.judgements().labels(), strict=True)
        if gold
    }


def test_the_guesses_show_at_once_but_count_for_nothing(first_output, rows):
    assert all(row["COGID"] == row["EMID"] and not row["CHECKED"] for row in rows)
    assert lingpy.Alignments(str(first_output), ref="cogid").msa["cogid"]
    with pytest.raises(InputError, match="no expert judgements"):
        evaluate(first_output)
    assert "Known judgements kept: 0" in cognate_detect(first_output, known="COGID").summary()


def test_a_correction_in_the_real_edictor(browser, first_output, rows, tmp_path):
    page, word = browser.new_page(), row_of(rows, "Tongan", "five")
    page.route("http*://**", lambda request: request.abort())
    page.goto((files("edictor") / "app" / "edictor.html").as_uri())
    page.click("#fake .okbutton")  # it says that it has no server
    page.set_input_files("#file", first_output)
    page.wait_for_function("STORE.length > 0")
    page.click("#view")
    header = page.evaluate("WLS.header")
    assert header == [name.replace("_", "") for name in list(word)[1:]]
    page.evaluate(f"showWLS(WLS.rows.map(Number).indexOf({word['ID']}) + 1)")
    page.locator(f"#L_{word['ID']} td.COGID").click()
    page.locator(f"#L_{word['ID']} input").fill("900")
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "saved.tsv")
    page.close()
    assert sorted(read(tmp_path / "saved.tsv").words) == sorted(read(first_output).words)
    assert judged_concepts(tmp_path / "saved.tsv") == {"five"}
    assert cognate_detect(tmp_path / "saved.tsv").sets[int(word["ID"])] == 900


def test_renumbering_is_no_review(rows, edited):
    for row in rows:
        row["COGID"] = str(500 - int(row["COGID"]))
    assert not judged_concepts(edited())


def test_what_counts_as_a_review(rows, edited):
    row_of(rows, "Tongan", "five")["COGID"] = "900"
    row_of(rows, "Maori", "eye")["CHECKED"] = "x"
    row_of(rows, "Maori", "sky")["CHECKED"] = "no"
    row_of(rows, "Maori", "fire")["ALIGNMENT"] += " -"
    row_of(rows, "Maori", "leaf").update(TOKENS="r a o", ALIGNMENT="r a o")
    row_of(rows, "Maori", "bird")["COGID"] = "-" + row_of(rows, "Samoan", "bird")["COGID"]
    assert judged_concepts(edited()) == {"five", "eye", "fire", "bird"}


@pytest.mark.parametrize("options", [{"known": "COGID"}, {}, {"partial": True}, {"align": False}])
def test_corrections_outlast_any_further_runs(rows, edited, options):
    row_of(rows, "Tongan", "five")["COGID"] = "2"
    row_of(rows, "Samoan", "five")["COGID"] = "0"
    row_of(rows, "Maori", "fire")["ALIGNMENT"] = "a h - i"
    path = edited()
    before = read(path).judgements().labels()
    for _ in range(2):
        cognate_detect(path, output=path.with_name("next.tsv"), force=True, **options)
        path = path.with_name("next.tsv")
        assert read(path).judgements().labels() == before
        assert not read(path).judgements(partial=True)
    assert row_of(rows_of(path), "Samoan", "five")["COGID"] == "0"
    assert row_of(rows_of(path), "Maori", "fire")["ALIGNMENT"] == "a h - i"


def test_guesses_stay_guesses_through_cldf(rows, edited, tmp_path):
    row_of(rows, "Maori", "eye")["CHECKED"] = "1"
    cognate_detect(edited(), known="COGID", output=tmp_path / "cldf")
    assert judged_concepts(tmp_path / "cldf") == {"eye"}
    cognate_detect(tmp_path / "cldf", known=True, output=tmp_path / "back.tsv")
    assert judged_concepts(tmp_path / "back.tsv") == {"eye"}


def test_an_alignment_where_we_wrote_none_stays(rows, edited, tmp_path):
    row_of(rows, "Maori", "eye").update(ALIGNMENT="- m a t a", EM_ALIGNED="")
    cognate_detect(edited(), output=tmp_path / "next.tsv")
    assert row_of(rows_of(tmp_path / "next.tsv"), "Maori", "eye")["ALIGNMENT"] == " - m a t a"


def test_what_was_checked_before_any_guess_is_no_review(save, tmp_path):
    path = save("DOCULECT\tCONCEPT\tIPA\tCHECKED\nA\tI\tmi\tyes\nB\tI\tmi\t\n")
    cognate_detect(path, output=tmp_path / "out.tsv")
    row = rows_of(tmp_path / "out.tsv")[0]
    assert (row["COGID"], row["CHECKED"], row["ORIGINAL_CHECKED"]) == ("1", "", "yes")


def test_new_guesses_in_a_wordlist_are_guesses_too(first_output):
    wordlist = lingpy.Wordlist(str(first_output))
    wordlist.cluster(method="em", threshold=0.999, ref="cogid", override=True)
    assert not judged_concepts(wordlist)


def test_the_linguists_own_alignments_stay(save, tmp_path):
    path = save("DOCULECT\tCONCEPT\tTOKENS\tALIGNMENT\nA\tI\tm i\tm i -\nB\tI\tm i\t- m i\n")
    for name in "a.tsv", "b.tsv":
        cognate_detect(path, output=(path := tmp_path / name))
        row = rows_of(path)[0]
        assert (row["ALIGNMENT"], row["EM_ALIGNMENT"]) == ("m i -", "m i")
    assert not judged_concepts(path)


def test_a_corrected_set_is_aligned_anew(rows, edited, tmp_path):
    row_of(rows, "Hawaiian", "ear")["COGID"] = row_of(rows, "Maori", "ear")["COGID"]
    cognate_detect(edited(), known="COGID", output=tmp_path / "next.tsv")
    ears = [row for row in rows_of(tmp_path / "next.tsv") if row["CONCEPT"] == "ear"]
    assert len({len(row["ALIGNMENT"].split()) for row in ears}) == 1


def test_a_review_of_partial_sets_adopts_no_whole_word_guess(first_output, rows, edited, tmp_path):
    cognate_detect(first_output, partial=True, output=tmp_path / "partial.tsv")
    rows[:] = rows_of(tmp_path / "partial.tsv")
    row_of(rows, "Tongan", "five")["COGIDS"] = "900"
    lexicon = read(edited())
    assert {gold for gold in lexicon.judgements(partial=True).labels() if gold} == {
        "900",
        row_of(rows, "Maori", "five")["COGIDS"],
    }
    assert not lexicon.judgements()


def test_a_correction_outlasts_its_mark(rows, edited, tmp_path):
    row_of(rows, "Tongan", "five")["COGID"] = "900"
    cognate_detect(edited(), known="COGID", output=tmp_path / "next.tsv")
    rows[:] = [row | {"CHECKED": ""} for row in rows_of(tmp_path / "next.tsv")]
    assert judged_concepts(edited()) == {"five"}


def test_the_plugin_keeps_the_reviewed_concepts_that_it_was_given(rows, edited):
    row_of(rows, "Tongan", "five")["COGID"] = "900"
    row_of(rows, "Maori", "eye")["CHECKED"] = "x"
    wordlist = lingpy.Wordlist(str(edited()))
    wordlist.cluster(method="em", ref="cogid", override=True, known="cogid")
    assert judged_concepts(wordlist) == {"five", "eye"}
