"""ASJP code, orthography profiles, excluded languages, and words that cannot be judged."""

import lingpy
import pytest
import segments
from hypothesis import given
from hypothesis import strategies as st

from lingpy_em import InputError, cognate_detect, evaluate, export, fill, make_report, read, split
from lingpy_em.formats.spelling.asjp import Asjp
from lingpy_em.formats.spelling.orthography import Orthography
from lingpy_em.phonetics.sounds import pronounce
from tests.helpers import EXAMPLE, SMALL, rows_of

PROFILE = "Grapheme\tIPA\nsch\tʃ\nsh\tʃ\nsc\tʃː\ni\tɪ\nx\tk s\n^h\tNULL\nh\th\ne$\tə\n'\tʔ\n"
SPELT = "LANGUAGE,CONCEPT,FORM\nEnglish,fish,fish\nGerman,fish,Fisch\nItalian,fish,pesce\n"


@pytest.mark.parametrize(
    ("code", "sounds"),
    [
        ("Nu7a", "ŋ u ʔ a"),
        ("c3jEy", "ts ə dʒ ɛ j"),
        ('kh~a*t"o', "kʰ ã tʼ o"),
        ("ndy$a 8i", "ndʲ a θ i"),
        ("%Sa5 (old)", "ʃ a ɲ"),
        ("XXX", ""),
    ],
)
def test_asjp_code(code, sounds):
    assert " ".join(pronounce(Asjp().segment(code, "")).sounds) == sounds


@pytest.mark.parametrize("column", ["ASJP", "TOKENS"])
def test_an_asjp_list_and_its_output_are_read_alike(save, tmp_path, column):
    between = " " * (column == "TOKENS")
    rows = "".join(f"{x},I,{between.join(form)}\n" for x, form in enumerate(["yaT", "jaT", "ya"]))
    source, output = save(f"LANGUAGE,CONCEPT,{column}\n{rows}", "a.csv"), tmp_path / "out.tsv"
    result = cognate_detect(source, asjp=True, output=output)
    assert [word.spelling for word in result.lexicon.words] == ["jac", "dʒac", "ja"]
    assert read(output).words == read(output, asjp=True).words == result.lexicon.words
    assert result.settings["asjp"] and lingpy.Alignments(str(output), ref="emid").height == 1


def test_asjp_is_noticed_and_its_loans_are_marked(save):
    path = save("LANGUAGE,CONCEPT,FORM\nA,I,%Nu7a\nB,I,m3n\n", "a.csv")
    assert "add --asjp" in str(read(path).problems())
    assert "add --asjp" not in str(read(EXAMPLE).problems())
    assert read(path, asjp=True).loans().keys() == {0}


def test_a_profile(save, tmp_path):
    source, profile, output = save(SPELT, "a.csv"), save(PROFILE, "p.tsv"), tmp_path / "out.tsv"
    result = cognate_detect(source, profile=profile, output=output)
    assert [row["TOKENS"] for row in rows_of(output)] == ["f ɪ ʃ", "f ɪ ʃ", "p e ʃː ə"]
    assert "p.tsv lacks, so read as IPA: e, f, p" in result.summary()
    assert read(output, profile=profile).words == read(output).words == result.lexicon.words
    assert "no longer" not in str(read(output).problems())
    assert " ".join(Orthography(profile).segment("Hax’aː-ha", "")) == "a k s ʔ aː + h a"


def test_a_profile_for_each_language(save):
    folder = save(PROFILE, "profiles/german.tsv").parent
    found = read(save(SPELT, "a.csv"), profile=folder).words
    assert [word.spelling for word in found] == ["fish", "fɪʃ", "pesce"]
    save(PROFILE, "profiles/Italien.tsv")
    with pytest.raises(InputError, match="no language 'Italien'"):
        read(save(SPELT, "a.csv"), profile=folder)


def test_repeated_graphemes_and_empty_cells_are_read_as_the_segments_library_reads_them(save):
    profile = save("Grapheme\tIPA\na\ta\nh\t\nn\tn\nn\tŋ\n", "p.tsv")
    lexicon = read(save("LANGUAGE,CONCEPT,FORM\nA,x,hana\nB,x,nah\n", "a.csv"), profile=profile)
    theirs = [segments.Tokenizer(str(profile))(x, column="IPA") for x in ("hana", "nah")]
    assert [" ".join(word.segments) for word in lexicon.words] == theirs == ["a n a", "n a"]
    assert lexicon.problems()[1].endswith("repeats, of which the first counts: n")


def test_a_profile_may_be_named_after_its_languages_id(save):
    folder = save(PROFILE, "profiles/deu.tsv").parent
    save(PROFILE, "profiles/xyz.tsv")
    text = "LANGUAGE,LANGUAGE_ID,CONCEPT,FORM\nEnglish,eng,fish,fish\nGerman,deu,fish,Fisch\n"
    lexicon = read(save(text, "a.csv"), profile=folder)
    assert [word.spelling for word in lexicon.words] == ["fish", "fɪʃ"]
    assert "for no language of the data: xyz.tsv" in str(lexicon.problems())


@pytest.fixture(scope="module")
def digraphs(tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "p.tsv"
    path.write_text("Grapheme\tIPA\na\ta\naa\taː\nn\tn\nng\tŋ\nngg\tŋ g\ng\tg\ngh\tɣ\nh\tNULL\n")
    return path


@given(st.text("angh", min_size=1, max_size=12))
def test_forms_are_cut_as_the_segments_library_cuts_them(digraphs, form):
    expected = segments.Tokenizer(str(digraphs))(form, column="IPA")
    assert Orthography(digraphs).segment(form, "") == tuple(expected.split())


def test_a_word_of_many_digraphs_is_cut_at_all(digraphs):
    assert Orthography(digraphs).segment("ngaa" * 40, "") == ("ŋ", "aː") * 40


@pytest.mark.parametrize(
    ("words", "profile", "message"),
    [
        (SPELT, PROFILE + "q\t(silent)\n", "row 11: 'q' has a remark"),
        (SPELT, "Grapheme\tRight\tIPA\nc\t\tk\nc\ti\ttʃ\n", "row 3: contexts, as under Right"),
        (SPELT, "Grapheme\tSound\na\ta\n", "the header has no IPA column"),
        (SPELT.replace("FORM", "TOKENS"), PROFILE, "the profile would change nothing"),
    ],
)
def test_a_faulty_profile_is_named(save, words, profile, message):
    with pytest.raises(InputError, match=message):
        read(save(words, "a.csv"), profile=save(profile, "p.tsv"))


def test_an_excluded_language_is_as_if_absent_but_stays_in_the_output(save, tmp_path):
    lines = EXAMPLE.read_text("utf-8").splitlines()
    absent = save("\n".join(line for line in lines if "\tGerman\t" not in line))
    options, output = {"exclude_language": "german"}, tmp_path / "out.tsv"
    result = cognate_detect(EXAMPLE, output=output, **options)
    assert {i: n for i, n in result.sets.items() if n} == cognate_detect(absent).sets
    german = [row for row in rows_of(output) if row["DOCULECT"] == "German"]
    assert len(german) == 36 and all(row["EMID"] == "0" != row["COGID"] for row in german)
    assert cognate_detect(EXAMPLE, known=True, **options).sets[2] == 0
    assert evaluate(EXAMPLE, **options)[0].all_words == evaluate(absent)[0].all_words
    for sets in "expert", "COGID", "detected":
        texts = (
            export(*x, sets=sets, **o).text
            for *x, o in ((EXAMPLE, "beast", options), (absent, "beast", {}))
        )
        assert next(texts) == next(texts)
    assert fill(EXAMPLE, top=5, **options).rows == fill(absent, top=5).rows
    assert "German" not in split(EXAMPLE, **options).cognates.languages
    with pytest.raises(InputError, match="did you mean 'German'"):
        read(EXAMPLE, exclude_language="Germna")


def test_an_output_with_an_excluded_language_is_exported_as_it_stands(save, tmp_path):
    source, output = save(SMALL.replace("COGID", "NOTE")), tmp_path / "out.tsv"
    cognate_detect(source, exclude_language="Italian", output=output)
    assert export(output, "newick").notes[0].startswith("From the sets in the file: 2 lang")


@pytest.mark.parametrize("column", ["TOKENS", "IPA"])
@pytest.mark.parametrize("partial", [False, True])
def test_odd_words_neither_stop_the_run_nor_get_lost(save, tmp_path, model, column, partial):
    odd = [("hand", "☃ ☃"), ("hand", "? ?"), ("hand", "⁵"), ("hand", "+ k o"), ("", "k o")]
    rows = "".join(f"{i}\tDutch\t{c}\t{form}\t\n" for i, (c, form) in enumerate(odd, 7))
    source = save(SMALL.replace("IPA", column) + rows)
    result = make_report(source, tmp_path / "page.html", model=model, partial=partial)
    assert all(x in result.summary() for x in ("--fill-down): 12", "left unjudged: 8, ", "☃"))
    for name in "out.tsv", "out":
        cognate_detect(source, model, partial=partial, output=tmp_path / name)
        assert len(read(tmp_path / name).words) == 11
    found = [row["EMIDS" if partial else "EMID"] for row in rows_of(tmp_path / "out.tsv")]
    assert [set(ids.split()) != {"0"} for ids in found[6:]] == [False, False, False, True, False]


def test_an_excluded_language_sets_neither_limits_nor_morphemes(save):
    rows = f"A,I,ma⁵ko³\nB,I,ma⁵ku³\nP,I,ma+{'ko' * 60}\n"
    result = cognate_detect(
        save("LANGUAGE,CONCEPT,IPA\n" + rows), partial=True, exclude_language="P"
    )
    assert len(result.sets[1]) == 2
