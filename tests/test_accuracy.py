"""The shipped weights and the code still fit together, on real lists.

These lists are among those that the weights were fitted on, so that no choice rests on a list that
is kept for reporting. Each bound is a little worse than the score when it was last set.
"""

import pytest

from lingpy_em import bcubed, cognate_detect, predict, read, score


@pytest.mark.parametrize(("name", "lowest"), [("robinsonap", 0.853), ("starostinkaren", 0.922)])
def test_the_detectors_bcubed_f(data, name, lowest):
    lexicon = read(data / "train" / f"{name}.tsv")
    assert bcubed(lexicon, cognate_detect(lexicon).sets).all_words.f > lowest


@pytest.mark.parametrize(("name", "highest"), [("allenbai", 0.54), ("hattorijaponic", 0.74)])
def test_the_predictors_edit_distance(data, name, highest):
    folder = data / "sigtyp" / "dev" / name
    result = predict(folder / "training-0.30.tsv", folder / "test-0.30.tsv")
    assert score(result, folder / "solutions-0.30.tsv")[-1].scores.ed < highest
