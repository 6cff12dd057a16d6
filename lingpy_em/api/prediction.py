"""Training a reflex model, and predicting the words of a test file."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias, Unpack

from lingpy_em.api.options import (
    ForPrediction,
    PredictorOptions,
    RunOptions,
    among,
    takes_options,
)
from lingpy_em.api.outputs import Content, Inputs, guard
from lingpy_em.data.cognate_table import CognateTable
from lingpy_em.formats.shared_task.tables import read_cognate_table, table_bytes
from lingpy_em.reflex.models import REFLEX_MODELS
from lingpy_em.reflex.trained import (
    SUFFIX,
    TrainedModel,
    check_apart,
    check_test,
    load,
    model_path,
    train_on,
)
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName
from lingpy_em.support.settings import configure
from lingpy_em.support.workers import Workers

TableSource: TypeAlias = PathName | CognateTable


def as_table(source: TableSource) -> CognateTable:
    if isinstance(source, CognateTable):
        return source
    return read_cognate_table(Path(source).expanduser())


@takes_options
def train(
    training: TableSource, model: str = "default", **options: Unpack[ForPrediction]
) -> TrainedModel:
    """Learn to predict words from their cognates.

    Parameters
    ----------
    training : path or CognateTable
        A table with a row for each cognate set, and a column for each language.
    model : "default", "inpainting" or "neighbours"
        The predictor. The last two are the neural models of Kirov, Sproat & Gutkin (2022). They
        need the extra `neural`, and take minutes.

    Returns
    -------
    TrainedModel
        A model of these languages, which you can ask for words, and save.

    Examples
    --------
    >>> splits = lingpy_em.split("examples/polynesian.tsv", 0.1)
    >>> training, test, solutions = splits.by_proportion[0.1]
    >>> model = lingpy_em.train(training)
    >>> model.candidates({"Maori": "t a ŋ i", "Samoan": "t a ŋ i"}, "Hawaiian")[0].form
    ('k', 'a', 'n', 'i')
    """
    chosen = configure(REFLEX_MODELS, model, among(options, PredictorOptions))
    return train_on(as_table(training), chosen, Workers(**among(options, RunOptions)))


@takes_options
def load_model(path: PathName, **options: Unpack[RunOptions]) -> TrainedModel:
    """Read a model that was saved. The file holds only numbers and text, so no code is run.

    Parameters
    ----------
    path : path
        A file from `TrainedModel.save`, or from the option `save_model` of `predict`.

    Returns
    -------
    TrainedModel
        The model, which predicts as it did before it was saved.

    Examples
    --------
    >>> splits = lingpy_em.split("examples/polynesian.tsv", 0.1)
    >>> lingpy_em.train(splits.cognates).save("polynesian.npz")
    >>> "Hawaiian" in lingpy_em.load_model("polynesian.npz").languages
    True
    """
    return load(Path(path).expanduser(), Workers(**among(options, RunOptions)))


@takes_options
def predict(
    training: TableSource | TrainedModel,
    test: TableSource,
    model: str | None = None,
    *,
    output: PathName | None = None,
    save_model: PathName | None = None,
    force: bool = False,
    **options: Unpack[ForPrediction],
) -> CognateTable:
    """Predict the words that `?` marks in a test table of the SIGTYP 2022 shared task.

    Parameters
    ----------
    training : path, CognateTable or TrainedModel
        A table of cognate sets to learn from, a trained model, or the path of a saved model. A
        trained model keeps its own settings.
    test : path or CognateTable
        A table of the same languages. In each row, `?` marks the word to predict.
    model : "default", "inpainting" or "neighbours"
        The predictor. The last two are the neural models of Kirov, Sproat & Gutkin (2022). They
        need the extra `neural`, and take minutes.
    output : path
        Where to write the result, in the format of the shared task.
    save_model : path
        Where to save the trained model. The name must end in `.npz`.
    force : bool
        Whether to replace files that exist already.

    Returns
    -------
    CognateTable
        The rows of the test, each with only its predicted words.

    Raises
    ------
    InputError
        If a table, a setting or an output cannot be used. This is checked before the work starts.

    Examples
    --------
    >>> splits = lingpy_em.split("examples/polynesian.tsv", 0.1)
    >>> training, test, solutions = splits.by_proportion[0.1]
    >>> result = lingpy_em.predict(training, test)
    >>> list(result.rows[0].forms) == list(test.rows[0].hidden)
    True
    """
    settings = among(options, PredictorOptions)
    workers, questions = Workers(**among(options, RunOptions)), as_table(test)
    paths = [Path(x).expanduser() for x in (training, test) if isinstance(x, str | PathLike)]
    table_file = (
        None if output is None else guard(output, Content.PREDICTIONS, force, Inputs(paths))
    )
    if save_model is not None:
        guard(model_path(save_model), Content.MODEL, force, Inputs(paths))
        if output is not None and Path(output).resolve() == Path(save_model).resolve():
            raise InputError(f"{output}: the result and the model need a name each")
    if not isinstance(training, CognateTable | TrainedModel) and paths[0].suffix.lower() == SUFFIX:
        training = load(paths[0], workers)
    if isinstance(training, TrainedModel):
        if model not in (None, training.model.name) or settings:
            raise InputError("a trained model keeps its settings; leave them out, or train anew")
        trained = replace(training, workers=workers)
        check_test(questions, trained.languages, "the trained model", trained.model)
    else:
        chosen, table = configure(REFLEX_MODELS, model or "default", settings), as_table(training)
        check_test(questions, table.languages, table.name, chosen)
        check_apart(table, questions)
        trained = train_on(table, chosen, workers)
    if save_model is not None:
        trained.save(save_model, force=force)
    result = trained.predict(questions)
    if table_file:
        table_file.write(table_bytes(result))
    return result
