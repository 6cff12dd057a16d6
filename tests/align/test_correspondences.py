"""The one table. test_report.py compares the page with it."""

from collections import Counter
from itertools import permutations

import pytest

from lingpy_em import InputError, cognate_detect, export, fill, read
from lingpy_em.align.correspondences import CorrespondenceTable, counted_as, counted_rows
from lingpy_em.align.sets import aligned
from tests.helpers import EXAMPLE, ROOT, family, rows_of

WORDS = """DOCULECT,CONCEPT,TOKENS,COGID,LOAN
A,eye,m a t a ⁵⁵,1,
A,eye,m á/a t a ⁵⁵,1,
B,eye,m a k ˩˩,1,
A,ear,t i l a ⁵⁵ + p u ³³,2,
B,ear,k i l ¹¹,2,
A,tea,t e ⁵⁵,3,
B,tea,t e ⁵⁵,3,yes
A,two,t u ⁵⁵,4,
B,two,?tu⁵⁵,4,
"""


def test_the_export_counts_losses_and_tones_but_no_variant_affix_loan_or_prediction(save, tmp_path):
    export(save(WORDS), "correspondences", output=tmp_path / "table.tsv")
    rows = {(r["SOUND_A"], r["SOUND_B"]): r for r in rows_of(tmp_path / "table.tsv")}
    assert {sounds: int(row["COUNT"]) for sounds, row in rows.items()} == {
        ("t", "k"): 2, ("a", "∅"): 2, ("⁵⁵", "¹¹"): 2,
        ("m", "m"): 1, ("a", "a"): 1, ("i", "i"): 1, ("l", "l"): 1,
    }  # fmt: skip
    assert rows["t", "k"]["EXAMPLES"] == "mata⁵⁵ : mak˩˩ ‘eye’; tila⁵⁵+pu³³ : kil¹¹ ‘ear’"
    assert rows["a", "∅"]["STRENGTH"] == "0.80"
    assert {sounds: row["WEIGHT"] for sounds, row in rows.items() if row["WEIGHT"]} == {
        ("t", "k"): "25000"
    }


def test_nothing_counts_between_the_linguists_brackets():
    rows = counted_rows([tuple("ma(no)"), tuple("m-(-u)")])
    assert rows == [["m", "a", "", "", "", ""], ["m", "∅", "", "", "", ""]]


@pytest.mark.parametrize(
    ("row", "other", "counted"),
    [
        ("t a ⁵⁵ n", "t a ²¹ -", ["t", "a", "²¹", "∅"]),
        ("t a ⁵⁵ n a", "t a ²¹ - -", ["t", "a", "²¹", "", ""]),
        ("t a + n", "t a - -", ["t", "a", "", ""]),
        ("t a k", "t a h/∅", ["t", "a", "∅"]),
    ],
)
def test_what_is_a_loss(row, other, counted):
    assert counted_rows([row.split(), other.split()])[1] == counted


def test_a_group_of_sounds_gets_no_weight_that_would_be_refused(save, tmp_path):
    rows = (f"A,{x},{x} a.i n,{x}\nB,{x},{x} e n,{x}\n" for x in "ptk")
    path = save("DOCULECT,CONCEPT,TOKENS,COGID\n" + "".join(rows))
    assert "a.i\tB\te\t\t3" in export(path, "correspondences", output=tmp_path / "w.tsv").text
    assert len(cognate_detect(path, weights=tmp_path / "w.tsv").weights) == 1


def test_the_counts_are_those_of_brute_force_and_each_has_its_words():
    result = cognate_detect(EXAMPLE)
    table = CorrespondenceTable(result.final_analysis())
    for a, b in permutations(table.languages, 2):
        expected = Counter()
        for words in result.cognate_sets().values():
            rows = {word.language: result.alignments[word.id] for word in words}
            if {a, b} <= rows.keys():
                expected.update(zip(*(map(counted_as, rows[x]) for x in (a, b)), strict=True))
        del expected["∅", "∅"]
        found = result.counted_correspondences(a, b)
        assert found == table.of_language(a).get(b, [])
        assert {(x.sound_a, x.sound_b): x.count for x in found} == dict(expected)
        examples = table.examples(a, b)
        assert {sounds: len(words) for sounds, words in examples.items()} == dict(expected)
        for sounds, words in examples.items():
            for *members, column in words:
                assert tuple(counted_as(m.membership.alignment[column]) for m in members) == sounds


def test_a_prediction_cites_the_same_table():
    source = ROOT / "examples" / "polynesian.tsv"
    table = CorrespondenceTable(aligned(cognate_detect(source).analysis))
    cited = 0
    for row in fill(source, sets="detected").rows:
        counts = table.of_language(row.language)
        for sound in row.sounds:
            for language, segment, agreeing, total, reflex in sound.correspondences:
                own = {
                    x.sound_a: x.count for x in counts[language] if x.sound_b == counted_as(segment)
                }
                assert reflex in (sound.segments or [""])
                assert (agreeing, total) == (own.get(counted_as(reflex), 0), sum(own.values()))
                cited += agreeing > 1
    assert cited > 20


@pytest.mark.parametrize("name", ["table.tsv", "table.csv"])
def test_the_export_goes_back_in_as_weights(tmp_path, name):
    export(family(), "correspondences", output=tmp_path / name)
    weights = cognate_detect(family(), weights=tmp_path / name).weights
    found = {(w.sound_a, w.sound_b): w.weight for w in weights if w[3:5] == ("Alpha", "Gamma")}
    assert found["k", "r"] > 20_000 and ("k", "t") not in found


def test_a_loss_can_be_given_a_weight_and_a_forgotten_one_is_refused(save):
    table = save("SOUND_A,SOUND_B,WEIGHT\nn,∅,500\n", "weights.csv")
    as_gap = cognate_detect(EXAMPLE, weights=[("n", "-", 500)])
    assert cognate_detect(EXAMPLE, weights=table).confidence == as_gap.confidence
    assert as_gap.confidence != cognate_detect(EXAMPLE).confidence
    with pytest.raises(InputError, match="row 2: the weight '' is not a number"):
        cognate_detect(EXAMPLE, weights=save("SOUND_A,SOUND_B,WEIGHT\nn,m,\n", "weights.csv"))


def test_languages_without_a_common_set(save):
    with pytest.raises(InputError, match="no two languages share a set"):
        export(read(save("DOCULECT,CONCEPT,IPA,COGID\nA,I,mi,1\nB,I,ku,2\n")), "correspondences")


def test_too_many_languages_for_one_table(save):
    path = save("DOCULECT,CONCEPT,IPA\n" + "".join(f"L{n},I,mi\n" for n in range(501)))
    with pytest.raises(InputError, match="501 languages for a table"):
        export(path, "correspondences")
