"""What cells of sets and loans mean; spellings beside IPA; and the habits of a transcription."""

import pycldf
import pytest

from lingpy_em import InputError, cognate_detect, export, fill, read
from lingpy_em.data.word import morphemes
from lingpy_em.history.characters import Characters
from tests.helpers import SMALL, rows_of


def with_sets(*cells):
    rows = (f"L{i}\tsun\tma{'ptkmnslr'[i]}a\t{text}\n" for i, text in enumerate(cells))
    return "DOCULECT\tCONCEPT\tIPA\tCOGID\n" + "".join(rows)


@pytest.mark.parametrize(
    ("text", "sets", "marks"),
    [
        *((x, None, "") for x in ("#N/A", "nan", "NULL", "–", "0,0", "n/a", "?", "unclear")),
        *((x, (3,), "") for x in ("3", "3.0", "3,0", "!3", "003")),
        *((x, (3,), "doubtful") for x in ("3?", "?3", "(3)", "3 ?", "3 (?)")),
        *((x, (3,), "loan") for x in ("-3", "–3")),
        *((x, (3, 12), "") for x in ("3 12", "12,3", "3; 12", "3/12", "3, 12?")),
        ("3b", ("3b",), ""),
    ],
)
def test_a_cell_of_sets(save, text, sets, marks):
    found = read(save(with_sets("1", "2", "2", text))).judgements().memberships[3]
    expected = [(sets, marks == "doubtful", marks == "loan")] if sets else []
    assert [(m.set_ids, m.doubtful, m.loan) for m in found] == expected


@pytest.mark.parametrize("text", ["#REF!", "loan", "see above", "3 or so", "2026-03-01", "1,234"])
def test_what_is_no_plausible_id_is_refused(save, text):
    path = save(with_sets("1", "2", "2", text))
    with pytest.raises(InputError, match=f"row 5: '{text}' under COGID"):
        read(path)
    assert not read(path, exclude_column="COGID").judgements()


def test_ids_may_be_words_where_most_are(save):
    labels = read(save(with_sets("to eat-1", "to eat-2", "*mata", "*mata"))).judgements().labels()
    assert labels == ["to-eat-1", "to-eat-2", "*mata", "*mata"]


@pytest.mark.parametrize("name", ["", "out.tsv", "out"])
def test_a_word_in_two_sets_shares_both(save, tmp_path, name):
    source = save(with_sets("91", "92", "91 92", "93", ""))
    if name:
        result = cognate_detect(source, known=True, threshold=0.99, output=tmp_path / name)
        assert list(result.sets.values()) == [91, 92, 91, 93, 94]
        source = tmp_path / name
    (concept,) = Characters(read(source).judgements(), "").concepts
    assert concept.states.tolist() == [[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]]
    assert "L0\tp\tL2\tk" in export(source, "correspondences").text
    assert "L2" in str(fill(source, language="L0", sets="expert").rows)


@pytest.mark.parametrize(("said", "shared"), [("per-list", True), ("per-concept", False)])
def test_the_user_says_where_ids_hold_and_the_output_remembers(save, tmp_path, said, shared):
    source = save(SMALL.replace("\t3\n", "\t1\n") if shared else SMALL.replace("e\t3", "e\t2"))
    assert len(read(source).judgements().places()) == 3  # by the ids alone
    for name in "out.tsv", "out":
        cognate_detect(source, set_ids=said, output=tmp_path / name)
        assert len(read(tmp_path / name).judgements().places()) == (2 if shared else 4)


def with_loan(text):
    lines = zip(SMALL.splitlines(), ["LOAN", "", "", text, "", "", ""], strict=True)
    return "".join(f"{line}\t{mark}\n" for line, mark in lines)


NO_LOANS = "N/A", "inherited", "nein", "FALSCH", "5. no evidence for borrowing", "0", "maybe", "?"
LOANS = "x", "TRUE", "1", "yes, Latin", "Loan", "< Latin", "2. probably borrowed", "from Latin"


@pytest.mark.parametrize("text", NO_LOANS + LOANS)
def test_a_cell_of_loans(save, text):
    assert read(save(with_loan(text))).loans().keys() == ({2} if text in LOANS else set())


@pytest.mark.parametrize("text", ["loan unlikely", "borrowed: no", "non-native", "not inherited"])
def test_a_mark_that_may_mean_the_opposite_is_refused(save, text):
    with pytest.raises(InputError, match="neither yes nor no"):
        read(save(with_loan(text)))


@pytest.mark.parametrize("text", ["Latin?", "Non-Austronesian", "Native American"])
def test_any_source_marks_a_loan(save, text):
    assert read(save(with_loan(text)), donor_column="LOAN").loans().keys() == {2}


def test_one_compound_does_not_make_all_sets_those_of_morphemes(save):
    rows = "A,hand,li-ma,1 2\nB,hand,rima,1\nA,dog,a-su,3\nB,dog,ahu,3\n"
    lexicon = read(save("DOCULECT,CONCEPT,IPA,COGID\n" + rows))
    assert not lexicon.partial and all(lexicon.judgements().memberships)


def test_any_other_text_is_refused_unless_the_column_has_donors(save, tmp_path):
    source = save(with_loan("Latin"))
    with pytest.raises(InputError, match=r"row 4: under LOAN, 'Latin' .* --donor-column LOAN"):
        read(source)
    cognate_detect(source, donor_column="LOAN", output=tmp_path / "out.tsv")
    assert read(tmp_path / "out.tsv").loans().keys() == {2}
    assert rows_of(tmp_path / "out.tsv")[2]["DONOR"] == "Latin"


def test_a_remark_still_marks_a_loan_in_an_output_of_version_1(save, tmp_path):
    lines = zip(with_loan("Latin").splitlines(), ["EMID", *"112333"], strict=True)
    earlier = save("".join(f"{line}\t{cell}\n" for line, cell in lines))
    cognate_detect(earlier, output=tmp_path / "out.tsv")
    assert read(earlier).loans().keys() == read(tmp_path / "out.tsv").loans().keys() == {2}


def dataset_of(folder, forms, cognates=(), separator=" ", borrowed=()):
    """:param forms: Language, form, segments and phonemic segments."""
    dataset = pycldf.Wordlist.in_dir(folder)
    dataset["FormTable", "Segments"].separator = separator
    dataset.add_columns("FormTable", "Phonemic_Segments")
    for component in "LanguageTable", "CognateTable", "BorrowingTable":
        dataset.add_component(component)
    dataset.add_columns("CognateTable", {"name": "Doubt", "datatype": "boolean"})
    dataset.write(
        LanguageTable=[{"ID": x[:3].lower(), "Name": x} for x in sorted({x[0] for x in forms})],
        FormTable=[
            {"ID": str(i), "Language_ID": name[:3].lower(), "Parameter_ID": "knee", "Form": form}
            | {"Segments": cut.split(separator) if cut else [], "Phonemic_Segments": phonemic}
            for i, (name, form, cut, phonemic) in enumerate(forms)
        ],
        CognateTable=[
            {"ID": str(i), "Form_ID": str(form), "Cognateset_ID": key.strip("?")}
            | {"Segment_Slice": numbers.split(), "Doubt": "?" in key}
            for i, (form, key, numbers) in enumerate(cognates)
        ],
        BorrowingTable=[{"ID": str(i), "Target_Form_ID": str(i)} for i in borrowed],
    )
    return folder


KNEES = [
    ("German", "Knie", "k n iː", ""),
    ("English", "knee", "", "n iː"),
    ("Swedish", "knä", "k n ɛː", ""),
    ("Old Norse", "kné", "", ""),
]


def and_outputs(source, tmp_path, names=("out.tsv", "out"), **options):
    """The source's reading; that of both kinds of output; and that of an output's output."""
    yield read(source, **{k: v for k, v in options.items() if k not in ("partial", "known")})
    run = {k: v for k, v in options.items() if k in ("partial", "known")}
    for name in names:
        cognate_detect(source, output=tmp_path / name, **options)
        cognate_detect(tmp_path / name, output=tmp_path / f"again-{name}", **run)
        yield from (read(tmp_path / x) for x in (name, f"again-{name}"))
    assert pycldf.Dataset.from_metadata(next((tmp_path / "out").glob("*.json"))).validate()


@pytest.mark.parametrize("ipa", [False, True])
def test_a_spelling_is_not_taken_for_ipa_beside_real_ipa(tmp_path, ipa):
    for lexicon in and_outputs(dataset_of(tmp_path / "in", KNEES), tmp_path, ipa=ipa):
        assert [word.spelling for word in lexicon.words] == ["kniː", "niː", "knɛː", "kné" * ipa]
        assert ("add --ipa): Old Norse (1)" in str(lexicon.problems())) != ipa


@pytest.mark.parametrize("ipa", [False, True])
def test_nor_is_it_in_a_table(save, tmp_path, ipa):
    source = save("LANGUAGE,CONCEPT,FORM,IPA\nA,I,ich,ɪç\nB,I,ik,ɪk\nC,I,jag,\n", "a.csv")
    assert ("add --ipa): C (1)" in str(read(source, ipa=ipa).problems())) != ipa
    for lexicon in and_outputs(source, tmp_path, ipa=ipa):
        assert [word.spelling for word in lexicon.words] == ["ɪç", "ɪk", "jag" * ipa]


def test_a_column_of_a_cldf_dataset_can_be_named(tmp_path):
    forms = [(*row[:3], text) for row, text in zip(KNEES, ["kni", "ni", "kne", ""], strict=True)]
    source = dataset_of(tmp_path / "in", forms)
    for lexicon in and_outputs(source, tmp_path, form_column="Phonemic_Segments"):
        assert [word.spelling for word in lexicon.words] == ["kni", "ni", "kne", ""]


def test_borrowings_doubts_and_two_sets_of_a_cldf_dataset(tmp_path):
    cognates = [(0, "a?", ""), (1, "b", ""), (1, "a", ""), (2, "b", "")]
    source = dataset_of(tmp_path / "in", KNEES[:3], cognates, borrowed=[2])
    for lexicon in and_outputs(source, tmp_path, known=True):
        first, both, last = (found[0] for found in lexicon.judgements().memberships)
        assert both.set_ids == (first.set_id, last.set_id)
        assert (first.doubtful, both.doubtful, list(lexicon.loans())) == (True, False, [2])
    assert "em-1,0,a,,k n iː,,known" in (
        text := (tmp_path / "out" / "cognates.csv").read_text("utf-8")
    )
    assert ",true,lingpy-em," in text.splitlines()[1]


@pytest.mark.parametrize(
    ("separator", "segments", "slices", "expected"),
    [
        ("+", "s o n+b l u m", ["1", "2"], ["son", "blum"]),
        ("+", "s o n+b l u m+e", ["1:2", "3"], ["son+blum", "e"]),
        (" ", "s o n + b l u m", ["1:3", "5:8"], ["son", "blum"]),
        (" ", "s o n+ b l u m", ["1:2", "4:7"], ["so", "blum"]),
        (" ", "s u u m l a t", ["1:2 5:7", "3:4"], ["sulat", "um"]),
    ],
)
def test_slices(tmp_path, separator, segments, slices, expected):
    forms = [(name, "x", segments, "") for name in ("Aru", "Beko")]
    cognates = [(form, f"s{i}", x) for form in (0, 1) for i, x in enumerate(slices)]
    source = dataset_of(tmp_path / "in", forms, cognates, separator)
    # A wordlist can hold only the slices that are morphemes.
    names = ["out.tsv"] * (expected == ["son", "blum"]) + ["out"]
    for lexicon in and_outputs(source, tmp_path, names, partial=True, known=True):
        sets = lexicon.judgements(True).reflexes()
        assert ["".join(members[0].form) for members in sets.values()] == expected
    written = pycldf.Dataset.from_metadata(next((tmp_path / "out").glob("*.json")))
    theirs = ["".join(written.get_subsequence(row)) for row in written["CognateTable"]]
    assert theirs == expected * 2


def test_a_language_goes_by_its_id_or_name_and_near_ones_are_suggested(tmp_path):
    source = dataset_of(tmp_path / "in", KNEES)
    for lexicon in and_outputs(source, tmp_path):
        assert lexicon.languages.one("ENG", "") == "English"
    assert not read(source, exclude_language="eng").words[1].usable
    result = cognate_detect(source, weights=[("iː", "ɛː", 5, "ger", "swedish")])
    assert result.counted_correspondences("ger", "swe")
    with pytest.raises(InputError, match="did you mean 'Old Norse'"):
        fill(source, language="Norse")


def test_a_column_of_segments_without_spaces_is_cut(save):
    lexicon = read(save(SMALL.replace("IPA", "SEGMENTS").replace("mano", "ai")))
    assert lexicon.words == read(save(SMALL.replace("mano", "ai"))).words


def test_a_boundary_that_is_stuck_to_a_segment(save):
    lexicon = read(save("LANGUAGE,CONCEPT,TOKENS\nA,x,m a+ r i\nB,x,m a + r i\n"))
    assert lexicon.words[0].segments == lexicon.words[1].segments


TONAL = "LANGUAGE,CONCEPT,IPA\n" + "".join(
    f"{x},c{i},{c}a⁵⁵{d}i²¹\n"
    for x in "AB"
    for i, (c, d) in enumerate(zip("ptkmnslr", "srlnmktp", strict=True))
)


@pytest.mark.parametrize("mark", " -")
def test_one_boundary_does_not_stop_tones_from_ending_morphemes(save, mark):
    lexicon = read(save(TONAL.replace("⁵⁵", f"⁵⁵{mark}", 1)))
    assert set(map(len, morphemes(lexicon.words))) == {2}


def test_partial_says_where_morphemes_end(save):
    marked = save(TONAL.replace("⁵⁵", "⁵⁵-", 4), "marked.csv")
    plain = save("DOCULECT,CONCEPT,IPA\nA,sun,mata\nB,sun,mata\n", "plain.csv")
    summaries = (cognate_detect(x, partial=True).summary() for x in (save(TONAL), marked, plain))
    for expected in "end at each tone", "not end at tones, since 4", "each word is one morpheme":
        assert expected in next(summaries)


@pytest.mark.parametrize(
    ("others", "form", "sounds", "note"),
    [
        ("mata lima", "wa7at", "w a ʔ a t", "7 was read as ʔ"),
        ("mata lima", "9aka", "ʕ a k a", "9 as ʕ"),
        ("ma2 li5", "sik7", "s i k", ""),
        ("mata lima", "Futo", "f u t o", ""),
        ("aFa noFu", "Futo", "F u t o", "first capital"),
        (" ".join(f"{c}?uʃi" for c in "ptkbdgmnsl"), "?uʃi", "ʔ u ʃ i", "? was read as ʔ"),
        (" ".join(f"{c}?usi" for c in "ptkbdgmnsl"), "k?us", "k u s", "not saved as"),
    ],
)
def test_a_symbol_is_read_as_its_language_uses_it(save, others, form, sounds, note):
    rows = "".join(f"A,c{i},{x}\n" for i, x in enumerate([form, *others.split()]))
    lexicon = read(save(f"LANGUAGE,CONCEPT,IPA\n{rows}B,c0,ma\n"))
    assert lexicon.words[0].sounds == tuple(sounds.split())
    assert note in str(lexicon.problems()) if note else len(lexicon.problems()) == 1
