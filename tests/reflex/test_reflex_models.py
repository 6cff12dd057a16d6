"""What holds for every reflex model."""

import random
from dataclasses import replace

import numpy as np
import pytest

from lingpy_em import InputError, load_model, predict, train
from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.reflex.models import REFLEX_MODELS
from tests.helpers import ROOT, regular_split

BRIEF = {"inpainting": {"members": 6, "epochs": 10}, "neighbours": {"steps": 1500}}
TRAINING, TEST, SOLUTIONS = regular_split()


@pytest.fixture(scope="module", params=list(REFLEX_MODELS))
def trained(request):
    if request.param in BRIEF:
        pytest.importorskip("keras", reason="the extra `neural` is not installed")
    return train(TRAINING, request.param, jobs=2, **BRIEF.get(request.param, {}))


@pytest.fixture(scope="module")
def result(trained):
    return trained.predict(TEST).rows


def test_it_learns_the_sound_laws(result):
    right = [ours[:2] == theirs[:2] for ours, theirs in zip(result, SOLUTIONS.rows, strict=True)]
    assert sum(right) >= 0.9 * len(right)


def test_a_law_that_no_copying_gives(trained):
    best = trained.candidates({"Alpha": "k a t u", "Beta": "x a θ u"}, "Gamma")[0]
    assert best.form == ("r", "o", "t", "u")
    assert 0.4 < best.probability <= 1


def test_a_row_depends_on_no_other_row(trained):
    # An irregular set, whose rows hold each other's answers; and strangers of new segments.
    odd = {"Alpha": ("k", "ø"), "Beta": ("m", "ʕ", "i"), "Gamma": ("s", "ʘ")}
    rows = [Row(t, {k: form for k, form in odd.items() if k != t}, (t,)) for t in odd]
    rows += [Row(f"x{n}", {"Alpha": ("b", "æ") * n, "Beta": ("ʔ",)}, ("Gamma",)) for n in (1, 6)]
    rows += TEST.rows[::7]
    together = trained.rank(replace(TEST, rows=rows))
    assert together == [trained.rank(replace(TEST, rows=[row]))[0] for row in rows]
    assert together == trained.rank(replace(TEST, rows=rows[::-1]))[::-1]


def test_the_order_of_rows_and_columns_and_the_cores_have_no_bearing(trained):
    rows = random.Random(0).sample(TRAINING.rows, len(TRAINING.rows))
    shuffled = CognateTable("shuffled", TRAINING.languages[::-1], rows)
    again = train(shuffled, trained.model.name, jobs=1, **BRIEF.get(trained.model.name, {}))
    np.testing.assert_equal(again.predictor.arrays(), trained.predictor.arrays())


def test_an_unseen_segment_never_stops_a_run(trained):
    for word in "kʰ a t u", "ʘ ☃ ⁵⁵ +", "? ?":
        assert trained.candidates({"Alpha": word}, "Delta")[0].form


def test_a_saved_model_predicts_the_same(trained, result, tmp_path):
    trained.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        assert all(array.dtype != object for array in arrays.values())
    assert predict(tmp_path / "model.npz", TEST).rows == result
    with pytest.raises(InputError, match="exists"):
        trained.save(tmp_path / "model.npz")
    with pytest.raises(InputError, match="keeps its settings"):
        predict(tmp_path / "model.npz", TEST, seed=3)


def test_a_model_saved_in_format_1_still_predicts(trained):
    stored = load_model(ROOT / "tests" / "saved" / f"{trained.model.name}-1.npz")
    best = stored.candidates({"Alpha": "k a t u", "Beta": "x a θ u"}, "Gamma")[0]
    assert best.form == ("r", "o", "t", "u")


def test_other_files_are_not_taken_for_models(save, tmp_path):
    np.savez(tmp_path / "pickled.npz", format_version=1, about=np.array([{}], object))
    np.savez(tmp_path / "later.npz", format_version=99)
    whole = (ROOT / "tests" / "saved" / "inpainting-1.npz").read_bytes()
    for path in tmp_path / "pickled.npz", save("text", "a.npz"), save(whole[:999], "b.npz"):
        with pytest.raises(InputError, match="not a saved model, or a damaged one"):
            load_model(path)
    with pytest.raises(InputError, match="has format 99"):
        load_model(tmp_path / "later.npz")


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        ("inpainting", {"steps": 5}, "has no setting 'steps'"),
        ("inpainting", {"dropout": 1}, "dropout must be"),
        ("neighbours", {"preset": "N3"}, "preset must be one of"),
        ("neighbors", {}, "model must be one of"),
    ],
)
def test_bad_settings(model, settings, message):
    with pytest.raises(InputError, match=message):
        train(TRAINING, model, **settings)
