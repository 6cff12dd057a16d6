"""Training a reflex model, and predicting the words of a test file."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from lingpy_em.data.cognate_table import CognateTable
from lingpy_em.formats.shared_task.tables import read_cognate_table, table_bytes
from lingpy_em.reflex.models import MODELS
from lingpy_em.reflex.split import Split
from lingpy_em.reflex.trained import (
    SUFFIX,
    TrainedModel,
    check_apart,
    check_model_file,
    check_test,
    load,
    train_on,
)
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, check_file, staged
from lingpy_em.support.settings import configure
from lingpy_em.support.workers import Workers

TableSource: TypeAlias = PathName | CognateTable


def as_table(source: TableSource) -> CognateTable:
    if isinstance(source, CognateTable):
        return source
    return read_cognate_table(Path(source).expanduser())


def train(
    training: TableSource,
    model: str = "default",
    *,
    jobs: int | None = None,
    progress: bool = False,
    **settings: Any,
) -> TrainedModel:
    """Learn from a table of cognate sets. The arguments are those of `predict`."""
    chosen = configure(MODELS, model, settings)
    return train_on(as_table(training), chosen, Workers(jobs, progress))


def load_model(path: PathName, *, jobs: int | None = None, progress: bool = False) -> TrainedModel:
    """Read what `TrainedModel.save` wrote."""
    return load(Path(path).expanduser(), Workers(jobs, progress))


def predict(
    training: TableSource | TrainedModel,
    test: TableSource,
    model: str | None = None,
    *,
    output: PathName | None = None,
    save_model: PathName | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: bool = False,
    **settings: Any,
) -> CognateTable:
    """Predict the words that `?` marks in the test. All input is checked before the work starts.

    :param training: A table of cognate sets, a trained model, or the path of a saved one.
    :param model: "default", "inpainting" or "neighbours".
    :param output: Where to write the result, in the shared task's format.
    :param save_model: Where to keep the trained model.
    :param force: Whether to replace outputs that exist.
    :param settings: The fields of the model's class, such as `seed`, and no others.
    :raises InputError: With one line that names the cause.
    """
    workers, questions = Workers(jobs, progress), as_table(test)
    paths = [Path(x).expanduser() for x in (training, test) if isinstance(x, str | PathLike)]
    if output is not None:
        _check_result(Path(output).expanduser(), force, paths)
    if save_model is not None:
        check_file(check_model_file(save_model, force), force, paths)
        if output is not None and Path(output).resolve() == Path(save_model).resolve():
            raise InputError(f"{output}: the result and the model need a name each")
    if not isinstance(training, CognateTable | TrainedModel) and paths[0].suffix.lower() == SUFFIX:
        training = load(paths[0], workers)
    if isinstance(training, TrainedModel):
        if model not in (None, training.model.name) or any(
            v is not None for v in settings.values()
        ):
            raise InputError("a trained model keeps its settings; leave them out, or train anew")
        trained = replace(training, workers=workers)
        check_test(questions, trained.languages, "the trained model", trained.model)
    else:
        chosen, table = configure(MODELS, model or "default", settings), as_table(training)
        check_test(questions, table.languages, table.name, chosen)
        check_apart(table, questions)
        trained = train_on(table, chosen, workers)
    if save_model is not None:
        trained.save(save_model, force=force)
    result = trained.predict(questions)
    if output is not None:
        with staged(Path(output).expanduser()) as new:
            new.write_bytes(table_bytes(result))
    return result


def _check_result(path: Path, force: bool, inputs: list[Path]) -> None:
    check_file(path, force, inputs)
    if path.suffix.lower() in (".csv", ".xlsx"):
        raise InputError(f"{path}: the task's format is tab-separated, so end the name in .tsv")
    if path.exists() and path.name.startswith(tuple(f"{kind}-" for kind in Split._fields)):
        raise InputError(f"{path} is one of the task's own files; choose another name")
