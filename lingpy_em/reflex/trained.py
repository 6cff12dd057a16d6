"""A model that has learnt a table, with the table's own names for languages and segments."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.numeric.shipped import FormatError, load_arrays, prefixed, save_arrays, under
from lingpy_em.phonetics.sounds import segment_cell
from lingpy_em.reflex.forms import Spellings, in_canonical_order, numbered
from lingpy_em.reflex.model import Candidate, Predictor, Question, Reflexes, ReflexModel
from lingpy_em.reflex.models import REFLEX_MODELS
from lingpy_em.support.errors import InputError, did_you_mean
from lingpy_em.support.files import PathName, check_free, file_errors
from lingpy_em.support.settings import configure
from lingpy_em.support.workers import Workers

SUFFIX = ".npz"


def settings_of(model: ReflexModel) -> dict[str, Any]:
    return {"model": model.name, **asdict(model)}


@dataclass(frozen=True, repr=False)
class TrainedModel:
    """A predictor that has learnt the sound correspondences of some languages.

    You get it from `train` or `load_model`.

    Attributes
    ----------
    languages : tuple of str
        The languages that it knows, in alphabetical order.
    model : object
        Its settings. `model.name` is "default", "inpainting" or "neighbours".

    Examples
    --------
    >>> splits = lingpy_em.split("examples/polynesian.tsv", 0.1)
    >>> model = lingpy_em.train(splits.cognates)
    >>> model.candidates({"Maori": "t a ŋ i"}, "Hawaiian")[0].form
    ('k', 'a', 'n', 'i')
    """

    model: ReflexModel
    #: In alphabetical order, so that the order of a table's columns has no bearing.
    languages: tuple[str, ...]
    spellings: Spellings
    predictor: Predictor
    workers: Workers = field(default_factory=Workers)

    def __repr__(self) -> str:
        return f"<TrainedModel {self.model.name!r} of {len(self.languages)} languages>"

    def candidates(
        self, words: Mapping[str, str | Sequence[str]], language: str
    ) -> list[Candidate]:
        """Predict one word from its cognates.

        Parameters
        ----------
        words : dict
            For each language, its word: a list of segments, or a text with spaces between them.
        language : str
            The language whose word you want.

        Returns
        -------
        list of Candidate
            The possible forms, with the most probable first.
        """
        for name in *words, language:
            if name not in self.languages:
                hint = did_you_mean(name, self.languages)
                raise InputError(f"the model knows no language {name!r}{hint}")
        forms = {k: segment_cell(w) if isinstance(w, str) else tuple(w) for k, w in words.items()}
        known = numbered({k: form for k, form in forms.items() if k != language}, self.languages)
        if not known:
            raise InputError("a prediction needs a word of another language")
        question = Question(known, self.languages.index(language))
        return self._answer([question], self.workers.silent())[0]

    def rank(self, test: CognateTable) -> list[list[Candidate]]:
        """Give several possible forms for each hidden word of a test table.

        Parameters
        ----------
        test : CognateTable
            A table of the model's languages, such as the test table from `split`.

        Returns
        -------
        list of lists of Candidate
            A list for each hidden word, with the most probable form first.
        """
        check_test(test, self.languages, "the training data", self.model)
        questions = [
            Question(numbered(row.forms, self.languages), self.languages.index(language))
            for row in test.rows
            for language in row.hidden
        ]
        return self._answer(questions, self.workers)

    def predict(self, test: CognateTable) -> CognateTable:
        """Give the most probable form for each hidden word of a test table.

        Parameters
        ----------
        test : CognateTable
            A table of the model's languages, such as the test table from `split`.

        Returns
        -------
        CognateTable
            The rows of the test, each with only its predicted words.
        """
        answers = iter(self.rank(test))
        rows = [Row(r.id, {name: next(answers)[0].form for name in r.hidden}) for r in test.rows]
        return replace(test, name=f"the result for {test.name}", rows=rows)

    def _answer(self, questions: list[Question], workers: Workers) -> list[list[Candidate]]:
        return [
            [Candidate(self.spellings.spell(form), probability) for form, probability in candidates]
            for candidates in self.predictor.predict(questions, workers)
        ]

    def save(self, path: PathName, *, force: bool = False) -> None:
        """Save the model in a file, which `load_model` can read.

        Parameters
        ----------
        path : path
            Where to save it. The name must end in `.npz`.
        force : bool, default=False
            Whether to replace a file that exists already.
        """
        path = model_path(path)
        with file_errors(path, "write"):
            check_free(path, force)
        about = {"settings": settings_of(self.model), "languages": self.languages}
        text = json.dumps(about | {"spellings": self.spellings})
        save_arrays(path, {"about": np.array(text), **prefixed("model", self.predictor.arrays())})


def model_path(path: PathName) -> Path:
    path = Path(path).expanduser()
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"{path}: the name of a saved model must end in {SUFFIX}")
    return path


def load(path: Path, workers: Workers) -> TrainedModel:
    with file_errors(path, "read"):
        try:
            arrays = load_arrays(path)
            about = json.loads(str(arrays["about"]))
            model = configure(REFLEX_MODELS, about["settings"].pop("model"), about["settings"])
            languages, spellings = tuple(about["languages"]), Spellings(about["spellings"])
            predictor = model.restore(under("model", arrays), len(languages))
        except (InputError, FormatError) as error:
            raise InputError(f"{path}: {error}") from error
        except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as e:
            raise InputError(f"{path}: not a saved model, or a damaged one") from e
    return TrainedModel(model, languages, spellings, predictor, workers)


def train_on(table: CognateTable, model: ReflexModel, workers: Workers) -> TrainedModel:
    languages = tuple(sorted(table.languages))
    spellings = Spellings.of(form for row in table.rows for form in row.forms.values())
    predictor = model.fit(training_sets(table, model), len(languages), workers)
    return TrainedModel(model, languages, spellings, predictor, workers)


def training_sets(table: CognateTable, model: ReflexModel) -> list[Reflexes]:
    """The sets that can teach something, in an order of their own."""
    languages = sorted(table.languages)
    sets = in_canonical_order(numbered(row.forms, languages) for row in table.rows)
    if not sets:
        raise InputError(f"{table.name}: no row has words of two languages to learn from")
    _check_sizes(table, model)
    return sets


def check_test(
    test: CognateTable, languages: Sequence[str], source: str, model: ReflexModel
) -> None:
    test.require_languages(languages, source)
    _check_sizes(test, model)
    for row in test.rows:
        if not row.hidden:
            raise InputError(f"{test.place(row)}: no cell holds ?, which marks the word to predict")
        if not row.forms.keys().isdisjoint(row.hidden):
            raise InputError(f"{test.place(row)}: a word is both given and to be predicted")
        if not numbered(row.forms, languages):
            raise InputError(f"{test.place(row)}: the row has no word to predict from")


def _check_sizes(table: CognateTable, model: ReflexModel) -> None:
    for row in table.rows:
        if (size := sum(map(len, row.forms.values()))) > model.max_segments:
            raise InputError(
                f"{table.place(row)}: the words have {size} segments in all; "
                f"the limit of the {model.name} model is {model.max_segments}"
            )


def check_apart(training: CognateTable, test: CognateTable) -> None:
    """A training file of one proportion holds answers to the test file of another."""
    sets = {row.id: row for row in training.rows}
    for row in test.rows:
        same = sets.get(row.id.rpartition("-")[0])
        if (
            same
            and same.forms.keys() == {*row.forms, *row.hidden}
            and row.forms.items() <= same.forms.items()
        ):
            raise InputError(
                f"{test.place(row)}: the answer is in {training.place(same)}; "
                "are the two files of different splits?"
            )
