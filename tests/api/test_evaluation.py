import pytest
from hypothesis import given
from hypothesis import strategies as st
from lingpy import Wordlist
from lingpy.evaluate.acd import bcubes

from lingpy_em import InputError, bcubed, evaluate, read
from tests.helpers import EXAMPLE, SMALL, run


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.integers(1, 3), st.integers(1, 3))))
def test_bcubed_against_its_definition_and_lingpy(words):
    words = [("A", 1, 1), ("B", 1, 2), *words]
    rows = {i: [language, "c", "a", g, t] for i, (language, g, t) in enumerate(words, 1)}
    wordlist = Wordlist({0: ["doculect", "concept", "ipa", "cogid", "test"], **rows})
    scores = bcubed(read(wordlist), {i: row[-1] for i, row in rows.items()})
    assert scores.lingpy == pytest.approx(bcubes(wordlist, "cogid", "test", pprint=False))
    for side, found in ((2, scores.all_words.precision), (1, scores.all_words.recall)):
        shares = [
            sum(w[1:] == v[1:] for v in words) / sum(w[side] == v[side] for v in words)
            for w in words
        ]
        assert found == pytest.approx(sum(shares) / len(words))


def test_a_loan_counts_with_its_source_and_unjudged_words_do_not_count(save):
    lexicon = read(save(SMALL.replace("hant\t1", "hant\t-1").replace("mano\t2", "mano\t0")))
    assert bcubed(lexicon, {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1}).all_words == (1, 1, 1)


def test_several_datasets_get_a_mean_for_each_method(save):
    rows = evaluate([EXAMPLE, save(SMALL)], "paper", against=["sca"])
    assert [row.method for row in rows] == ["em (paper)", "sca"] * 3
    assert rows[5].all_words.f == pytest.approx((rows[1].all_words.f + rows[3].all_words.f) / 2)


def test_data_without_judgements_is_refused(save):
    with pytest.raises(InputError, match="no expert judgements"):
        evaluate(save(SMALL.replace("COGID", "NOTE")))


def test_a_peer_leaves_the_stderr_of_a_notebook_open():
    pytest.importorskip("absl", reason="it comes with the extra `neural`")
    code = f"""
import io, sys
sys.stderr = io.StringIO()
import absl.logging, lingpy_em
lingpy_em.evaluate({str(EXAMPLE)!r}, against=["sca"])
print(sys.stderr.closed)
"""
    assert run("python", "-c", code).stdout == "False\n"
