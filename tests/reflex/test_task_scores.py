import pytest

from lingpy_em import InputError, score
from testbed.sigtyp import published
from testbed.tools import MEAN

SOLUTIONS = "COGID\tA\tB\tC\n1-1\tp a t\t\t\n2-1\tk ã\t\t\n1-2\t\tf a\t\n"


@pytest.mark.parametrize(
    ("folder", "system"),
    [
        ("baseline", "Baseline-Baseline"),
        ("corpar-svm", "Baseline-Baseline-SVM"),
        ("mockingbird-i1", "Mockingbird-I1"),
    ],
)
def test_the_published_figures(data, folder, system):
    rows = score(data / "sigtyp" / "outputs" / folder, data / "sigtyp")
    totals = {row.dataset: row.scores[:4] for row in rows if row.language is None}
    totals[MEAN] = totals.pop("mean of 10 of 10 surprise")
    expected = {name: figures[system] for name, figures in published("surprise", "0.10").items()}
    assert {name: tuple(round(x, 4) for x in found) for name, found in totals.items()} == expected


def test_a_missing_word_and_a_language_without_solutions(save):
    result = "COGID\tB\tA\tC\n2-1\t\tk a\u0303\t\n1-1\t\tp a\t\n"
    a, b, total = score(save(result, "result.tsv"), save(SOLUTIONS))
    assert (a.scores.ed, a.scores.normalised_ed) == pytest.approx((1 / 2, 1 / 6))
    assert (b.scores.ed, b.scores.bleu, b.scores.missing) == (4, 0, 1)
    assert (total.scores.ed, total.scores.words, total.scores.missing) == (4.5 / 3, 3, 1)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (SOLUTIONS.replace("2-1", "9-1"), "row 3: .* has no row '9-1'"),
        (SOLUTIONS.replace("\tC", "\tD"), "the language 'D' is not in"),
        (SOLUTIONS.replace("\t\tf a", "\tp a\t?"), "row 4: .* is this the test file"),
    ],
)
def test_files_that_do_not_belong_together(save, result, message):
    with pytest.raises(InputError, match=message):
        score(save(result, "result.tsv"), save(SOLUTIONS))


def test_a_mean_says_how_many_datasets_it_covers(save, tmp_path):
    for name in "one", "two":
        save(SOLUTIONS, f"data/{name}/solutions-0.10.tsv")
    save(SOLUTIONS, "ours/one/result-0.10.tsv")
    assert score(tmp_path / "ours", tmp_path / "data")[-1].dataset == "mean of 1 of 2"
    save(SOLUTIONS, "ours/three/result-0.10.tsv")
    with pytest.raises(InputError, match=r"has no three/solutions-0\.10\.tsv"):
        score(tmp_path / "ours", tmp_path / "data")
