"""`--partial` on words without boundaries."""

import pytest

from lingpy_em import Decision, InputError, Project, cognate_detect, evaluate, read
from lingpy_em.data.word import Word
from lingpy_em.detect.boundaries import guess_cuts, unmarked_rows
from tests.helpers import rows_of, shuffled_text

WORDS = {
    "sun": ["matakilu", "mata", "kilu", "mata", "kilu"],
    "moon": ["sinapote", "sina", "pote", "pote", "sina"],
    "eye": ["noka"] * 5,
    "stone": ["batu", "batu", "patu", "batu", "lime"],
    "fire": ["api", "api", "afi", "ahi", "api"],
}
LIST = "ID\tDOCULECT\tCONCEPT\tTOKENS\n" + "".join(
    f"{5 * n + k + 1}\t{'ABCDE'[k]}\t{concept}\t{' '.join(word)}\n"
    for n, (concept, words) in enumerate(WORDS.items())
    for k, word in enumerate(words)
)


@pytest.fixture
def output(save, tmp_path):
    cognate_detect(save(LIST), partial=True, output=tmp_path / "out.tsv")
    return tmp_path / "out.tsv"


def edit(path, word_id="1", **cells):
    lines = [line.split("\t") for line in path.read_text("utf-8-sig").splitlines()]
    header = next(line for line in lines if line[0] == "ID")
    for name, text in cells.items():
        next(line for line in lines if line[0] == word_id)[header.index(name)] = text
    path.write_text("".join("\t".join(line) + "\n" for line in lines), "utf-8")


def first_word(source, **options):
    analysis = cognate_detect(source, partial=True, **options).analysis
    return [(m.span, m.origin.value, m.cuts) for m in analysis.memberships[0]]


def test_a_compound_is_cut_and_keeps_its_form(output, save):
    rows = rows_of(output)
    assert {row["ID"]: row["EM_MORPHEMES"] for row in rows if row["EM_MORPHEMES"]} == {
        "1": "m a t a + k i l u",
        "6": "s i n a + p o t e",
    }
    assert rows[0]["EMIDS"] == f"{rows[1]['EMIDS']} {rows[2]['EMIDS']}"
    assert rows[0]["TOKENS"] == rows[0]["ALIGNMENT"] == "m a t a k i l u"
    result = cognate_detect(save(shuffled_text(LIST)), partial=True)
    assert " ".join(map(str, result.sets[1])) == rows[0]["EMIDS"]
    assert "We guessed the morphemes of 2" in result.summary()


@pytest.mark.parametrize("name", ["out.tsv", "cldf"])
def test_an_output_comes_back_the_same(save, tmp_path, name):
    first = cognate_detect(save(LIST), partial=True, output=tmp_path / name)
    assert read(tmp_path / name).ours(True).cuts() == first.analysis.cuts() == {0: (4,), 5: (4,)}
    again = cognate_detect(tmp_path / name, partial=True)
    assert list(again.sets.values()) == list(first.sets.values())
    assert not again.analysis.judged()


def test_a_correction_keeps_the_cut(output, monkeypatch):
    edit(output, COGIDS=rows_of(output)[1]["EMIDS"] + " new")
    monkeypatch.setattr("lingpy_em.detect.units.guess_cuts", lambda *_: {})
    assert first_word(output) == [((0, 4), "changed", (4,)), ((4, 8), "changed", (4,))]


def test_a_morpheme_without_a_set_stays_a_morpheme(output, tmp_path):
    edit(output, EM_ORIGIN="checked guess")
    assert first_word(output) == [((0, 4), "checked", (4,)), ((4, 8), "guess", (4,))]
    cognate_detect(output, output=tmp_path / "whole.tsv")
    assert first_word(tmp_path / "whole.tsv")[1] == ((4, 8), "guess", (4,))


def test_one_id_makes_the_word_whole(output, tmp_path):
    edit(output, COGIDS=rows_of(output)[1]["EMIDS"])
    assert first_word(output, output=tmp_path / "again.tsv") == [((0, 8), "changed", ())]
    assert first_word(tmp_path / "again.tsv") == [((0, 8), "changed", ())]


@pytest.mark.parametrize(
    ("tokens", "spans", "cuts"),
    [
        ("ʔ a m a t a k i l u", [(0, 6), (6, 10)], (6,)),
        ("m a t + a k i l u", [(0, 3), (4, 9)], ()),
        ("m a t a k i l u n", [(0, 4), (4, 9)], (4,)),
    ],
)
def test_checked_sets_follow_a_mended_form(output, tmp_path, tokens, spans, cuts):
    edit(output, CHECKED="x")
    cognate_detect(output, partial=True, output=(again := tmp_path / "again.tsv"))
    edit(again, TOKENS=tokens)
    assert first_word(again) == [(span, "checked", cuts) for span in spans]


def test_an_emptied_record_asks_for_a_new_guess(output):
    edit(output, EM_RECORD="")
    assert first_word(output) == [((0, 4), "guess", (4,)), ((4, 8), "guess", (4,))]


def test_an_alignment_is_edited_within_a_guessed_morpheme(output):
    edit(output, ALIGNMENT="m a - t a k i l u")
    edit(output, "2", ALIGNMENT="m a - t a")
    first, second = cognate_detect(output, partial=True).analysis.memberships[0]
    assert ("".join(first.given_alignment), second.span) == ("ma-ta", (4, 8))


def test_a_cut_moves_with_a_form_that_is_mended_by_a_decision(output):
    project = Project(output)
    with pytest.raises(InputError, match="more or fewer morphemes"):
        project.apply(Decision("form", "sun", ("A",), "ma"))
    project.apply(Decision("form", "sun", ("A",), "amatakilu"))
    assert [m.span for m in project.analysis.memberships[0]] == [(0, 5), (5, 9)]


def test_a_simple_word_of_a_marked_list_is_not_cut():
    def words(language, plain, marked, boundary="+"):
        forms = [("m", "a", "t", "a")] * plain + [("m", "a", boundary, "t", "a")] * marked
        return [Word(0, language, "sun", form) for form in forms]

    assert not unmarked_rows(words("A", 20, 20) + words("B", 20, 0))
    assert unmarked_rows(words("B", 200, 0) + words("A", 20, 20)) == set(range(200))
    assert unmarked_rows(words("A", 100, 1)) == set(range(100))
    assert unmarked_rows(words("A", 20, 20, "_")) == set(range(20))


@pytest.mark.parametrize(
    ("form", "elsewhere", "at_home", "cuts"),
    [
        ("matakilu", "mata mata", "kilu", {0: (4,)}),
        ("matakilu", "mata kilu", "", {0: (4,)}),
        ("matakilu", "mata mata", "", {}),  # the part that is left over is no word
        ("matakilu", "mata", "kilu", {}),  # one match does not show the boundary
        ("matakil", "mata mata", "kil", {0: (4,)}),
        ("mataki", "mata mata", "ki", {}),  # so short a part may be a word by chance
    ],
)
def test_a_cut_needs_a_compound_that_others_show(monkeypatch, form, elsewhere, at_home, cuts):
    monkeypatch.setattr("lingpy_em.detect.boundaries.logistic", lambda x: 0 * x + 1)
    words = [Word(0, "A", "sun", tuple(form))]
    words += [Word(n, "ABC"[n], "sun", tuple(x)) for n, x in enumerate(elsewhere.split(), 1)]
    words += [Word(3, "A", "day", tuple(x)) for x in at_home.split()]
    assert guess_cuts(words, [0]) == cuts


def test_a_cut_word_is_scored_by_the_part_that_has_most_of_it(save, monkeypatch):
    monkeypatch.setattr("lingpy_em.detect.units.guess_cuts", lambda *_: {0: (2,)})
    rows = ["A\tsun\tk o m a t a", "B\tsun\tm a t a", "C\tsun\tm a t a"]
    text = "DOCULECT\tCONCEPT\tTOKENS\tCOGIDS\n" + "".join(f"{row}\t1\n" for row in rows)
    assert evaluate(save(text), partial=True)[0].all_words == (1, 1, 1)


def test_a_probability_is_of_two_morphemes(save):
    result = cognate_detect(save(LIST), partial=True)
    assert result.probability("1:1", "2:1") > 0.5 > result.probability("1:2", "2:1")
    with pytest.raises(InputError, match="an id like '1:1'"):
        result.probability(1, "2:1")


def mend_in_cldf(folder, segments):
    forms = folder / "forms.csv"
    forms.write_text(forms.read_text("utf-8").replace("m a t a k i l u", segments), "utf-8")


@pytest.mark.parametrize(
    ("segments", "cut"),
    [("ʔ a m a t a k i l u", 6), ("m a t a k i l u n", 4), ("ʔ m a t a k i l u n", 5)],
)
def test_a_cut_moves_with_a_form_that_is_mended_in_cldf(output, tmp_path, segments, cut):
    cognate_detect(output, partial=True, output=(folder := tmp_path / "cldf"))
    mend_in_cldf(folder, segments)
    edit(output, TOKENS=segments)
    assert read(folder).ours(True).cuts()[0] == read(output).ours(True).cuts()[0] == (cut,)


def test_a_cut_that_cannot_be_found_again_is_not_kept(output, tmp_path):
    cognate_detect(output, partial=True, align=False, output=(guessed := tmp_path / "guessed"))
    edit(output, CHECKED="x")
    cognate_detect(output, partial=True, align=False, output=(checked := tmp_path / "checked"))
    for folder in guessed, checked:
        mend_in_cldf(folder, "ʔ a m a t a k i l u")
    assert read(guessed).ours(True).cuts() == {5: (4,)}
    with pytest.raises(InputError, match="no longer fit"):
        read(checked)


def test_a_decision_takes_a_guessed_cut_back(save, tmp_path):
    project = Project(save(LIST), partial=True)
    project.apply(Decision("proto-form", "sun", "A #1", "*mata"))
    project.apply(Decision("whole", "sun", "A #2"))
    (m,) = project.analysis.memberships[0]
    assert (m.span, m.cuts, m.confidence) == ((0, 8), (), None)
    assert project.sets[1] == project.sets[3] and "".join(m.alignment) == "matakilu"
    assert project.sheet.protoforms == {(1, 0): "mata"}
    project.write(tmp_path / "out.tsv")
    assert first_word(tmp_path / "out.tsv") == [((0, 8), "changed", ())]
    project.undo()
    assert [m.span for m in project.analysis.memberships[0]] == [(0, 4), (4, 8)]
    project.apply(Decision("form", "sun", "A", "m a t + a k i l u"))
    with pytest.raises(InputError, match="a boundary of your own"):
        project.apply(Decision("whole", "sun", "A #1"))


def test_a_colleague_keeps_a_word_whole(output, save):
    copy = save(output.read_bytes(), "copy.tsv")
    edit(copy, COGIDS=rows_of(output)[2]["EMIDS"])
    project = Project(output, decisions=copy)
    assert project.sets[1] == project.sets[3]
    table = save("DECISION\tCONCEPT\tWORDS\nset\tsun\tA #2; C; E\n", "table.tsv")
    assert "These decisions disagree" in Project(output, decisions=[copy, table]).summary()
