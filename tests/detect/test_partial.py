import lingpy
import pytest
from lingpy.evaluate.acd import partial_bcubes
from pycldf import Dataset

from lingpy_em import bcubed, cognate_detect, evaluate, read
from tests.helpers import EXAMPLE, rows_of, shuffled_text

COMPOUNDS = """ID\tDOCULECT\tCONCEPT\tTOKENS
1\tA\tmoon\tm u n ⁵⁵ + l i ŋ ³¹
2\tB\tmoon\tl i ŋ ³³ _ k a ³³
3\tC\tmoon\tm u n ⁵³
4\tA\tstar\ts i ŋ ⁵⁵ + s i ŋ ³¹
5\tB\tstar\ts i ŋ ³³ + s i n ³³
6\tC\tstar\t?
"""


@pytest.mark.parametrize("text", [COMPOUNDS, COMPOUNDS.replace(" +", "").replace(" _", "")])
def test_morphemes_end_at_boundaries_or_else_at_tones(save, text):
    sets = cognate_detect(save(text), partial=True).sets
    assert sets[1] == (sets[3][0], sets[2][0]) and sets[2][1] not in sets[1]
    assert sets[4][0] == sets[4][1] == sets[5][0] != sets[5][1]
    assert sets[6] == (0,)


def test_tones_end_nothing_in_a_list_with_boundaries(save):
    assert len(cognate_detect(save(COMPOUNDS.replace(" _", "")), partial=True).sets[2]) == 1


def test_an_expert_may_join_two_morphemes_of_a_word(save):
    text = COMPOUNDS.replace("TOKENS\n", "TOKENS\tCOGIDS\n").replace(
        "s i n ³³\n", "s i n ³³\t8 8\n"
    )
    sets = cognate_detect(save(text), partial=True, known="COGIDS").sets
    assert sets[4] == sets[5] == (8, 8)


def test_the_scores_are_lingpys(data, tmp_path):
    path = data / "partial" / "tujia.tsv"
    result = cognate_detect(path, partial=True, output=tmp_path / "out.tsv")
    wordlist = lingpy.Wordlist(str(tmp_path / "out.tsv"))
    scores = bcubed(result.lexicon, result.sets).lingpy
    assert scores == pytest.approx(partial_bcubes(wordlist, "cogids", "emids", pprint=False))
    assert scores.f > 0.9
    ours, sca = evaluate(path, partial=True, against=["sca"])
    assert ours.lingpy == scores and sca.lingpy.f > 0.8


def test_cldf_slices_count_segments_and_read_back(save, tmp_path):
    result = cognate_detect(save(COMPOUNDS), partial=True, output=tmp_path / "out")
    dataset = Dataset.from_metadata(tmp_path / "out" / "cldf-metadata.json")
    assert dataset.validate()
    rows = [row for row in dataset["CognateTable"] if row["Form_ID"] == "1"]
    assert [row["Segment_Slice"] for row in rows] == [["1:4"], ["6:9"]]
    assert [row["Alignment"] for row in rows] == [["m", "u", "n", "⁵⁵"], ["l", "i", "ŋ", "³¹"]]
    assert not read(tmp_path / "out").judgements(partial=True)  # guesses are no judgements
    cognates = tmp_path / "out" / "cognates.csv"
    cognates.write_text(cognates.read_text("utf-8").replace("lingpy-em", "expert"), "utf-8")
    first, second = result.sets[1]
    found = read(tmp_path / "out").judgements(partial=True).memberships[0]
    assert [m[:2] for m in found] == [((0, 4), first), ((5, 9), second)]


def test_a_partial_cognacy_column(save):
    rows = "1,A,moon,x,m u + l i,1 2\n2,B,moon,x,l i,2\n"
    path = save("ID,Language_ID,Parameter_ID,Form,Segments,Partial_Cognacy\n" + rows, "forms.csv")
    assert [[m[:2] for m in found] for found in read(path).analysis(True).memberships] == [
        [((0, 2), 1), ((3, 5), 2)],
        [((0, 2), 2)],
    ]


def test_on_a_wordlist(save):
    wordlist = lingpy.Wordlist(str(save(COMPOUNDS)))
    wordlist.cluster(method="em", partial=True)
    assert wordlist[1, "emids"] == [wordlist[3, "emids"][0], wordlist[2, "emids"][0]]


ODD = "7\tC\tstar\t+ ˈt͡s í/i ☃ ŋ 55 + + ⁵\n8\tC\tmoon\tⁿd a.i ʘ\n"


@pytest.mark.parametrize("partial", [False, True])
def test_an_alignment_gives_back_the_users_segments(save, tmp_path, partial):
    cognate_detect(
        save(COMPOUNDS + ODD), partial=partial, threshold=0.01, output=tmp_path / "out.tsv"
    )
    rows = rows_of(tmp_path / "out.tsv")
    assert any("-" in row["ALIGNMENT"].split() for row in rows)
    for row in rows:
        assert [s for s in row["ALIGNMENT"].split() if s != "-"] == row["TOKENS"].split()


def test_a_sets_rows_are_equally_long_whatever_their_order(save):
    result = cognate_detect(EXAMPLE)
    for words in result.cognate_sets().values():
        assert len({len(result.alignments[word.id]) for word in words}) == 1
    columns = list(zip(*(result.alignments[i] for i in (15, 16, 17)), strict=True))
    assert {("t", "ts", "t"), ("uː", "aː", "ɑ")} <= set(columns)
    assert (
        cognate_detect(save(shuffled_text(EXAMPLE.read_text("utf-8")))).alignments
        == result.alignments
    )
