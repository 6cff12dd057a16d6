"""The shipped weights and the code still fit together, on real lists.

These lists are among those that the weights were fitted on, so that no choice rests on a list that
is kept for reporting. Each bound is a little worse than the score when it was last set.
"""

import pytest

from lingpy_em import bcubed, cognate_detect, predict, read, score
from lingpy_em.history.reconstruction.model import ProtoModel
from testbed.protoforms import TUNING, answers, distances, draws, proto_lists


@pytest.mark.parametrize(("name", "lowest"), [("robinsonap", 0.853), ("starostinkaren", 0.922)])
def test_the_detectors_bcubed_f(data, name, lowest):
    lexicon = read(data / "train" / f"{name}.tsv")
    assert bcubed(lexicon, cognate_detect(lexicon).sets).all_words.f > lowest


@pytest.mark.parametrize(("name", "highest"), [("allenbai", 0.54), ("hattorijaponic", 0.74)])
def test_the_predictors_edit_distance(data, name, highest):
    folder = data / "sigtyp" / "dev" / name
    result = predict(folder / "training-0.30.tsv", folder / "test-0.30.tsv")
    assert score(result, folder / "solutions-0.30.tsv")[-1].scores.ed < highest


@pytest.mark.parametrize(
    ("name", "draft", "steered"), [("Tukanoan", 0.43, 0.28), ("Arawan", 0.21, 0.17)]
)
def test_the_distance_of_proto_forms_from_the_experts(data, name, draft, steered):
    (source,) = proto_lists({name: TUNING[name]})
    model = ProtoModel(source.patterns, source.tree)
    for given, highest in ([[]], draft), (draws(source, 25, 1), steered):
        assert distances(answers(source, model, given).pairs).normalised < highest


def test_the_loans_between_turkic_and_iranian(data):
    path, kept = data / "loans" / "tune" / "cals.tsv", {"Tnavdi3", "Uhitoy3", "Kitamga"}
    lexicon = read(path, exclude_language=sorted(set(read(path).languages.names) - kept))
    words, sets = lexicon.words, lexicon.judgements().labels()
    theirs = {(x.concept, sets[n]) for n, x in enumerate(words) if x.language == "Tnavdi3"}
    analysis = cognate_detect(lexicon, donor="Tnavdi3").analysis
    rows = analysis.suspected_loans.keys()
    loans = {n for n in rows if (words[n].concept, sets[n]) in theirs}
    from_donor = {n for n in rows if analysis.suspected_loans[n].probability >= 0.5}
    passed = {n for n, _ in analysis.borrowings} & rows
    for ours, lowest in (from_donor, 0.85), (passed, 0.76):
        assert 2 * len(ours & loans) / (len(ours) + len(loans)) > lowest
