import unicodedata

import pytest

from lingpy_em import InputError, predict
from lingpy_em.formats.shared_task.tables import read_cognate_table, table_bytes

TRAINING = "COGID\tA\tB\tC\n1\tp ã\tf a\t\n2\t\tθ o\tt o\n3\tk i\tx i\t\n"
TEST = "COGID\tA\tB\tC\n4-2\tp o\t?\t\n4-1\t?\tf o\t\n"


def content(path):
    table = read_cognate_table(path)
    return table.languages, [row[:3] for row in table.rows]


def test_what_is_read_is_written_back(save):
    for text in TRAINING, TEST:
        assert table_bytes(read_cognate_table(save(text))) == text.encode()


@pytest.mark.parametrize(
    "variant",
    [
        TRAINING.replace("\n", "\r\n").encode("utf-8-sig"),
        TRAINING.encode("utf-16"),
        TRAINING.replace("\t", ","),
        TRAINING.replace("k i", "ki"),
        TRAINING.replace("\t\n", "\n"),
        TRAINING.replace("\t\t", "\tNA\t"),
        TRAINING.replace("\n", "\t\n"),
        TRAINING.replace("\n", "\tNotes\n"),
        TRAINING.replace("\tB", "\t B ").replace("f a", " f  a "),
        "My sets\n\n" + TRAINING.replace("COGID", "cogid") + "\n\t\t\t\n",
    ],
)
def test_files_as_people_save_them(save, variant):
    assert content(save(variant, "variant.tsv")) == content(save(TRAINING))


@pytest.mark.parametrize(
    ("training", "test", "message"),
    [
        (TRAINING.replace("\t\tθ", "\tθ"), TEST, r"a\.tsv, row 3: 3 cells, but the header has 4"),
        (TRAINING.replace("\tk i", "\t\tk i"), TEST, "row 4: 5 cells"),
        (TRAINING, TEST.replace("?\tf o\t", "?\tf o\t\tx"), r"b\.tsv, row 3: more cells"),
        (TRAINING, TEST.replace("\tC", "\tD"), "the language 'D' is not in .*a.tsv"),
        (TRAINING, "COGID\tA\tB\n4\tp o\t?\n", "no column for the language 'C'"),
        (TRAINING, TEST.replace("\t?\tf", "\tp\tf"), r"row 3: no cell holds \?"),
        (TEST, TRAINING, r"row 2: no cell holds \?"),
        (TRAINING, TEST.replace("f o", "-"), "row 3: the row has no word to predict from"),
        (TRAINING, TEST.replace("4-1", "4-2"), "row 3: the id '4-2' is also that of row 2"),
        (TRAINING, TEST.replace("4-1", ""), "row 3: the row has no COGID"),
        (TRAINING.replace("\tC", "\tB"), TEST, "two columns are named 'B'"),
        (
            TRAINING.replace("k i", "k " * 101),
            TEST,
            "row 4: 101 segments in the word of A; the limit is 100",
        ),
        (TRAINING + "4\tp o\tf o\t\n", TEST, r"row 2: the answer is in .*a\.tsv, row 5"),
        ("COGID\tA\tB\tC\n1\ta\t\t\n", TEST, "no row has words of two languages"),
        ("COGID\tA\tB\tC\n", TEST, "needs a row or more"),
        ("DOCULECT\tCONCEPT\tIPA\tCOGID\nA\tI\tmi\t1\n", TEST, "this is a wordlist"),
        ("", TEST, "holds no table"),
    ],
)
def test_a_malformed_file_is_named(save, tmp_path, training, test, message):
    with pytest.raises(InputError, match=message):
        predict(save(training, "a.tsv"), save(test, "b.tsv"), output=tmp_path / "result.tsv")
    assert not (tmp_path / "result.tsv").exists()


def test_no_input_is_overwritten(save):
    training, test = save(TRAINING, "a.tsv"), save(TEST, "b.tsv")
    for path in training, test:
        with pytest.raises(InputError, match="is the input"):
            predict(training, test, output=path, force=True)
    with pytest.raises(InputError, match="exists"):
        predict(training, test, output=save("mine", "c.tsv"))
    with pytest.raises(InputError, match="the task's own files"):
        predict(training, test, output=save("", "solutions-0.10.tsv"), force=True)


def test_a_result_is_spelt_as_the_training_file_is(save):
    rows = "".join(f"{i}\t{c} ã\t{c} ã\n" for i, c in enumerate("ptkmnslr"))
    training = save(unicodedata.normalize("NFD", "COGID\tA\tB\n" + rows), "a.tsv")
    test = save(unicodedata.normalize("NFC", "COGID\tB\tA\n9\t?\tp ã\n"), "b.tsv")
    result = predict(training, test)
    assert result.languages == ("B", "A")
    assert result.rows[0].forms["B"][-1] == "a\u0303"


def test_languages_may_go_by_their_codes(save):
    assert content(save("COGID\ten\tno\tid\n1\ta\te\ti\n"))[0] == ("en", "no", "id")
