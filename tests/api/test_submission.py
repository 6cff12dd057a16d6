from dataclasses import dataclass

import pytest

from lingpy_em import InputError, predict_submission, score, split
from lingpy_em.reflex.model import Candidate, Predictor, ReflexModel
from lingpy_em.reflex.models import REFLEX_MODELS
from tests.helpers import contents, family


class Copier(Predictor):
    def predict(self, questions, workers):
        return [[Candidate(min(question.known.values()), 1.0)] for question in questions]

    def arrays(self):
        return {}


@pytest.fixture
def fits(monkeypatch):
    """A quick model, and the list of its runs. It is interrupted where the list holds None."""
    runs = []

    @dataclass(frozen=True)
    class Copying(ReflexModel):
        name = "copying"
        seed: int = 0

        def fit(self, sets, languages, workers):
            if runs and runs[0] is None and len(runs) == 3:
                raise KeyboardInterrupt
            runs.append(len(sets))
            return Copier()

        def restore(self, arrays, languages):
            return Copier()

    monkeypatch.setitem(REFLEX_MODELS, "copying", Copying)
    return runs


@pytest.fixture
def task(tmp_path):
    for seed, folder in enumerate(["data/one", "data-surprise/two"]):
        split(family(20, seed=seed), [0.1, 0.5], output=tmp_path / "task" / folder)
    return tmp_path / "task"


def test_the_tree_is_that_of_the_task(task, tmp_path, fits):
    paths = predict_submission(task, tmp_path / "ours", "copying")
    assert [path.relative_to(tmp_path / "ours").as_posix() for path in paths] == [
        f"{folder}/result-{proportion}.tsv"
        for folder in ("training/one", "surprise/two")
        for proportion in ("0.10", "0.50")
    ]
    means = score(tmp_path / "ours", task)[-4:]
    assert {(row.dataset, row.scores.missing) for row in means} == {
        ("mean of 1 of 1 surprise", 0),
        ("mean of 1 of 1 training", 0),
    }
    (path,) = predict_submission(task / "data", tmp_path / "part", "copying", proportion=0.5)
    assert path == tmp_path / "part" / "one" / "result-0.50.tsv"


def test_an_interrupted_run_goes_on(task, tmp_path, fits):
    fits.append(None)
    with pytest.raises(KeyboardInterrupt):
        predict_submission(task, tmp_path / "ours", "copying")
    assert len(list((tmp_path / "ours").rglob("*.tsv"))) == 2
    fits.clear()
    assert all(path.exists() for path in predict_submission(task, tmp_path / "ours", "copying"))
    assert len(fits) == 2


@pytest.mark.parametrize("change", ["settings", "training", "result"])
def test_results_of_another_run_are_neither_mixed_in_nor_lost(task, tmp_path, fits, change):
    first, *_ = predict_submission(task, tmp_path / "ours", "copying")
    changed = {"training": task / "data/one/training-0.10.tsv", "result": first}.get(change)
    if changed:
        changed.write_bytes(changed.read_bytes() + b"\n")
    before, seed = contents(tmp_path / "ours"), int(change == "settings")
    with pytest.raises(InputError, match="is not what these files and settings gave"):
        predict_submission(task, tmp_path / "ours", "copying", seed=seed)
    assert contents(tmp_path / "ours") == before
    predict_submission(task, tmp_path / "ours", "copying", seed=seed, force=True)
    assert len(fits) == (8 if change == "settings" else 5)


def test_every_file_is_checked_before_the_first_is_learnt(task, tmp_path, fits):
    (task / "data-surprise/two/training-0.50.tsv").unlink()
    with pytest.raises(InputError, match=r"training-0\.50\.tsv: cannot read"):
        predict_submission(task, tmp_path / "ours", "copying")
    assert not fits
