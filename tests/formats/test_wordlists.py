"""Reading and writing tables."""

import re
import unicodedata

import lingpy
import pytest

from lingpy_em import InputError, __version__, cognate_detect, read, write
from tests.helpers import SMALL, rows_of


def quoted(text, delimiter):
    lines = text.splitlines()
    return "\n".join(delimiter.join(f'"{c}"' for c in line.split("\t")) for line in lines)


SAVED_AS = {
    "commas": SMALL.replace("\t", ","),
    "semicolons, quoted": quoted(SMALL, ";"),
    "tabs, quoted": quoted(SMALL, "\t"),
    "mark and CRLF": SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
    "tabs, a cell quoted by a spreadsheet": SMALL.replace("mano", '"mano, ""mani""\nx"'),
    "ditto marks are no quotation": SMALL.replace("\n", '\t"\n').replace('D\t"', "D\tNOTE"),
    "ditto marks between commas": SMALL.replace("\t", ",").replace("n,hand", 'n,"'),
    "a quotation between commas": SMALL.replace("\t", ",").replace("\n", ',"big" one\n'),
    "a line break between commas": SMALL.replace("\t", ",").replace("mano", '"mano\nmani"'),
    "remarks with commas": SMALL.replace("\t", ",") + "# by A, B, C\n@taxa: A, B, C, D, E, F\n",
    "headers with brackets": SMALL.replace("CONCEPT\tIPA", "Gloss (English)\tForm (IPA)"),
    "CR": SMALL.replace("\n", "\r"),
    "ids as decimals": re.sub(r"\n(\d)", r"\n\1.0", SMALL),
    "UTF-16": SMALL.encode("utf-16"),
    "title and empty rows": "My words\n\n" + SMALL.replace("\n4", "\n\t\t\t\t\n4"),
    "LingPy's remarks": "# DOCULECT, CONCEPT\n@author: me\n" + SMALL.replace("\n4", "\n#\n4"),
    "other headers": SMALL.replace("DOCULECT\tCONCEPT\tIPA", "Language\t gloss\tForm"),
    "stray spaces": SMALL.replace("German\thand", " German\xa0\thand "),
    "a stop, and full-width letters": SMALL.replace("German\thand", "Ｇerman\thand."),
    "slips of case": SMALL.replace("German\thand\th", "German\tHand\tH"),
    "spelling beside the transcription": SMALL.replace("\n", "\tx\n").replace(
        "IPA\tCOGID\tx", "Phonetic\tCOGID\tWord"
    ),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it(save, name):
    clean, saved = read(save(SMALL)), read(save(SAVED_AS[name], "saved.csv"))
    assert (saved.words, saved.judgements().labels()) == (clean.words, clean.judgements().labels())
    assert saved.words[1] == (2, "German", "hand", ("h", "a", "n", "t"))


def test_nfd_is_read_as_nfc(save):
    text = SMALL.replace("Italian", "Português").replace("mano", "mãu")
    assert read(save(unicodedata.normalize("NFD", text))).words[2] == (
        3,
        "Português",
        "hand",
        ("m", "ã", "u"),
    )


def test_concepts_that_one_language_tells_apart_by_case_stay_apart(save):
    lexicon = read(save(SMALL + "7\tGerman\tHand\tx\t\n"))
    assert lexicon.words[6].concept == "Hand"
    assert lexicon.problems()[-1].endswith("kept apart: Hand, hand")


@pytest.mark.parametrize(
    "mark", ["NA", "n/a", "no data", "#NAME?", "#N/A", "(none)", "[no entry]", "xxx", "?", "-"]
)
def test_marks_for_no_word(save, mark):
    assert read(save(SMALL.replace("mano", mark))).words[2].segments == ()


def test_what_was_not_read_is_reported(save):
    problems = "\n".join(
        read(save(SMALL.replace("hænd", "h?nd").replace("\n3", "\n#3"))).problems()
    )
    assert "'CSV UTF-8'?): 2" in problems and "begin with #: 1" in problems


def test_force_spares_the_input_unless_we_wrote_it(save, tmp_path):
    source, output = save(SMALL.replace("COGID", "EM_ID")), tmp_path / "out.tsv"
    with pytest.raises(InputError, match="is the input"):
        cognate_detect(source, output=source, force=True)
    cognate_detect(source, output=output)
    cognate_detect(output, output=output, force=True)
    assert [row["EM_ID"] for row in rows_of(output)] == list("112333")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no table"),
        (SMALL.replace("DOCULECT", "X"), "row 1: the header has no language column"),
        (SMALL.replace("CONCEPT", "X"), "row 1: the header has no concept column"),
        (SMALL.replace("IPA", "X"), "no column of forms"),
        (SMALL.replace("COGID", "ipa"), "two columns are named 'IPA'"),
        ("DOCULECT\tCONCEPT\tIPA\nA\tx\t?\nB\tx\t\n", "no usable form"),
        (SMALL.replace("\n5", "\n2"), "row 6: the id 2 is also that of row 3"),
        (SMALL.replace("mano", "mano\tmani"), "row 4: more cells than the header's 5"),
        (SMALL.replace("mano", '"mano\nmani'), "row 4: a cell seems to hold a line break"),
        (SMALL + "\tA\tx\ta\n" * 101, "101 words of A for the concept 'x'; the limit is 100"),
        (
            SMALL.replace("mano", "(" * 2001),
            "row 4: 2,001 characters in a form; the limit is 2,000",
        ),
        (SMALL.encode("utf-16-le"), "not Unicode text"),
        (SMALL.replace("IPA", "ASJP"), "add --asjp"),
        ("CONCEPT\tA\tB\nhand\ta\tb\n", "add --layout wide"),
        pytest.param(
            SMALL + "".join(f"\t{n}\tx\ta\n" for n in range(5001)), "limit is 5,000", id="many"
        ),
        (SMALL.replace("mano", "ma" * 51), "row 4: 102 sounds in a word; the limit is 100"),
        (SMALL.encode("cp1252", "replace"), "row 2: not Unicode text"),
        (SMALL.replace("\t", ",").replace("mano", '"ma,no'), "row 4: cannot read the row"),
        (
            "LANGUAGE,GLOSS,IPA\nA,I,mi\nB,,me\n",
            "rows 3 have no language or concept; add --fill-down",
        ),
    ],
)
def test_bad_input_is_named(save, content, message):
    with pytest.raises(InputError, match=f"words.tsv.*{message}"):
        read(save(content))


def test_the_output_keeps_the_input_and_reloads(save, tmp_path):
    source = save(SMALL.replace("mano", 'mano "x"') + "7\tDutch\t\t?\t\n")
    result = cognate_detect(source, "paper", output=tmp_path / "out.tsv")
    for before, after in zip(rows_of(source), rows_of(tmp_path / "out.tsv"), strict=True):
        assert list(after)[:9] == [*before, "TOKENS", "EMID", "EM_CONFIDENCE", "EM_ALIGNMENT"]
        assert before.items() <= after.items()
    wordlist = lingpy.Wordlist(str(tmp_path / "out.tsv"))
    assert {i: int(wordlist[i, "emid"]) for i in wordlist} == result.sets
    assert wordlist[7, "em_confidence"] == ""
    assert float(wordlist[3, "em_confidence"]) == round(result.confidence[3], 2)
    stamp = (tmp_path / "out.tsv").read_text("utf-8").splitlines()[-1]
    assert stamp.startswith(f'# lingpy-em {__version__} {{"model": "paper", "threshold": 0.1')


def test_ids_that_lingpy_cannot_hold_are_renumbered(save, tmp_path):
    source = save(SMALL.replace("\n1\t", "\n0\t").replace("\n3\t", "\nit-hand\t"))
    cognate_detect(source, output=tmp_path / "out.tsv")
    rows = rows_of(tmp_path / "out.tsv")
    assert [row["ORIGINAL_ID"] for row in rows] == ["0", "2", "it-hand", "4", "5", "6"]
    assert [row["ID"] for row in rows] == ["7", "2", "8", "4", "5", "6"]
    assert len(lingpy.Wordlist(str(tmp_path / "out.tsv"))) == 6


def test_a_run_on_our_own_output_replaces_our_columns(save, tmp_path, model):
    source = save("Title\n" + SMALL.replace("\n3\t", "\nx\t"))
    cognate_detect(source, threshold=0.4, seed=1, align=False, output=tmp_path / "first.tsv")
    cognate_detect(tmp_path / "first.tsv", model, output=tmp_path / "second.tsv")
    cognate_detect(source, model, output=tmp_path / "direct.tsv")
    second, direct = (rows_of(tmp_path / name) for name in ("second.tsv", "direct.tsv"))
    assert list(second[0]) == list(direct[0])
    for name in "ORIGINAL_ID", "EM_CONFIDENCE", "EM_ALIGNMENT":
        assert [row[name] for row in second] == [row[name] for row in direct]
    assert (tmp_path / "second.tsv").read_text("utf-8").count("Title") == 1


def test_an_output_is_replaced_only_by_force(save):
    result, output = cognate_detect(save(SMALL)), save("mine", "out.tsv")
    with pytest.raises(InputError, match="exists"):
        write(result, output)
    assert output.read_text("utf-8") == "mine"
    write(result, output, force=True)
    assert len(rows_of(output)) == 6


@pytest.mark.parametrize(
    ("other", "sounds"), [("fa'a 'ulu", "ʔ a t e"), ("'mitu", "ʔ a t e"), ("'mitu 'kala", "a t e")]
)
def test_an_opening_apostrophe_is_a_glottal_stop_unless_it_marks_stress(save, other, sounds):
    lexicon = read(save(SMALL.replace("mano", "'ate").replace("peʃːe", other)))
    assert lexicon.words[2].sounds == tuple(sounds.split())
    assert ("stress" in str(lexicon.problems())) == (sounds == "a t e")


def test_a_remark_can_mark_a_loan(save):
    text = SMALL.replace("mano", "mano (loan from Latin)").replace("hant", "hant (loan?)")
    assert read(save(text)).loans().keys() == {2}


def test_what_may_have_been_meant_otherwise_is_reported(save):
    rows = "".join(f"{x},{n % 2},c{n},x\n" for x in "AB" for n in range(4))
    problems = str(read(save(f"Language,Dialect,Gloss,IPA\n{rows}#A,1,c9\n")).problems())
    for finding in "--language-column Dialect", "write ?): x", "begin with #: 1":
        assert finding in problems


def test_a_table_of_another_kind_is_not_made_a_folder(save, tmp_path):
    with pytest.raises(InputError, match=r"end a table's name in \.tsv"):
        cognate_detect(save(SMALL), output=tmp_path / "out.xlsx")


def test_of_two_columns_with_one_header_a_letter_names_that_of_the_concepts(save):
    rows = ["Gloss\tGloss\tDOCULECT\tIPA", "hand\tmano\tEnglish\thænd", "hand\tmano\tGerman\thant"]
    for letter, concept in ("A", "hand"), ("B", "mano"):
        words = read(save("\n".join(rows)), concept_column=letter).words
        assert [word.concept for word in words] == [concept] * 2
