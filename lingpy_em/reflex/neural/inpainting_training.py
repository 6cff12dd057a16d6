"""Training the inpainting networks (Kirov et al. 2022: section 4.2)."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.arrays import Doubles
from lingpy_em.reflex.masking import random_subsets
from lingpy_em.reflex.model import Reflexes
from lingpy_em.reflex.neural.backend import keras
from lingpy_em.reflex.neural.inpainter import Inpainter
from lingpy_em.reflex.neural.inpainting import Ensemble, grids_of, width_for, words_in
from lingpy_em.reflex.neural.settings import ACTIVATIONS, RESCALINGS, InpaintingSettings
from lingpy_em.reflex.neural.vocabulary import BLANK, FIRST_SEGMENT, Vocabulary
from lingpy_em.support.errors import needs_extra
from lingpy_em.support.workers import Workers, progress_bar

HELD_OUT = 0.2
#: An epoch draws about 500 sets, as the paper's does; but in batches, at a higher rate that falls.
STEPS, BATCH, LEARNING_RATE = 16, 32, 0.012
#: The members that are trained as one network. It is fixed, so that the cores change no result.
TEAM = 5

Grids = NDArray[np.int32]


def fit(
    settings: InpaintingSettings, sets: Sequence[Reflexes], languages: int, workers: Workers
) -> Ensemble:
    vocabulary = Vocabulary.of(sets)
    grids = grids_of(sets, languages, vocabulary, max(width_for(sets), settings.kernel_width))
    if settings.dropout is None:
        settings = replace(settings, dropout=dropout_for(sum(map(len, sets))))
    size = 1 if settings.search else TEAM
    firsts = range(0, settings.members, size)
    seeds = np.random.SeedSequence(settings.seed).generate_state(len(firsts)).tolist()
    teams = [
        replace(settings, members=min(size, settings.members - first), seed=seed)
        for first, seed in zip(firsts, seeds, strict=True)
    ]
    if settings.search:
        runs = _search(teams, grids, len(vocabulary), workers)
    else:
        runs = _train(teams, grids, len(vocabulary), workers, "Training")
    return Ensemble([run.network for run in runs], vocabulary)


def dropout_for(words: int) -> float:
    """The authors' tuning mostly chose 0.6, but that keeps a large table from being learnt."""
    return round(min(max(0.6 - 0.125 * math.log2(words / 1_200), 0.25), 0.6), 2)


class Run:
    """A team's splits, which depend on its seed alone, and each member's best checkpoint."""

    def __init__(self, settings: InpaintingSettings, grids: Grids, symbols: int) -> None:
        self._rng = np.random.default_rng([settings.seed, 1])
        orders = [self._rng.permutation(len(grids)) for _ in range(settings.members)]
        held_out = max(round(HELD_OUT * len(grids)), 1)
        self._grids, self._held_out = grids, grids[np.array(orders)[:, :held_out]]
        self._training = np.array(orders)[:, min(held_out, len(grids) - 1) :]
        self.network = Inpainter(settings, inventory_of(grids, symbols))
        rate = keras.optimizers.schedules.CosineDecay(LEARNING_RATE, STEPS * settings.epochs)
        self.network.prepare(keras.optimizers.Adam(rate))
        self.best = self.network.arrays()
        self.errors = np.full(settings.members, np.inf)

    def epoch(self) -> None:
        members, sets = self._training.shape
        for drawn in self._rng.integers(sets, size=(STEPS, members, BATCH)):
            grids = self._grids[np.take_along_axis(self._training, drawn, 1)]
            visible = random_subsets(grids[:, :, 0] != BLANK, self._rng)
            self.network.train_on_batch((grids, visible.astype(np.float32)), grids)
        errors = macro_word_error_rate(self._restore_held_out(), self._held_out)
        improved = errors <= self.errors
        self.errors[improved] = errors[improved]
        for name, weights in self.network.arrays().items():
            self.best[name][improved] = weights[improved]

    def _restore_held_out(self) -> Grids:
        sets = self._held_out.shape[1]
        # The last batch is filled up, since each size is compiled anew.
        batches = (np.arange(sets + -sets % BATCH) % sets).reshape(-1, BATCH)
        restored = [self.network.predict_on_batch(self._held_out[:, batch]) for batch in batches]
        return np.concatenate(restored, 1)[:, :sets]


def inventory_of(grids: Grids, symbols: int) -> NDArray[np.bool_]:
    inventory = np.zeros((grids.shape[-1], symbols), bool)
    inventory[np.arange(len(inventory)), grids] = True
    inventory[:, : FIRST_SEGMENT + 1] = True  # even a language without words needs a segment
    return inventory


def macro_word_error_rate(restored: Grids, grids: Grids) -> Doubles:
    """For each member, the mean over languages of the share of words that are not exactly right."""
    attested = grids[:, :, 0] != BLANK
    wrong = (words_in(restored) != words_in(grids)).any(2) & attested
    words = attested.sum(1)
    return (wrong.sum(1) / np.maximum(words, 1)).sum(1) / (words > 0).sum(1)


def _train(
    teams: list[InpaintingSettings], grids: Grids, symbols: int, workers: Workers, activity: str
) -> list[Run]:
    runs = [Run(team, grids, symbols) for team in teams]
    with progress_bar(activity, teams[0].epochs, workers.progress) as bar:
        for _ in range(teams[0].epochs):
            list(workers.silent().map(Run.epoch, runs, activity))
            bar.update()
    for run in runs:
        run.network.take(run.best)
    return runs


def _search(
    members: list[InpaintingSettings], grids: Grids, symbols: int, workers: Workers
) -> list[Run]:
    """Tune each member on its own split, with Optuna in place of the paper's Vizier."""
    with needs_extra("neural"):
        import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    studies = [
        optuna.create_study(sampler=optuna.samplers.TPESampler(seed=m.seed)) for m in members
    ]
    rounds = members[0].search
    best = _train(members, grids, symbols, workers, "Training")
    for number in range(1, rounds + 1):
        trials = [study.ask() for study in studies]
        tried = list(map(_suggest, members, trials))
        runs = _train(tried, grids, symbols, workers, f"Trial {number} of {rounds}")
        for study, trial, run in zip(studies, trials, runs, strict=True):
            study.tell(trial, run.errors[0])
        best = [min(pair, key=lambda run: run.errors[0]) for pair in zip(best, runs, strict=True)]
    return best


def _suggest(member: InpaintingSettings, trial: Any) -> InpaintingSettings:
    return replace(
        member,
        embedding=trial.suggest_int("embedding", 8, 64, step=8),
        kernel_width=trial.suggest_int("kernel_width", 1, 3),
        filters=trial.suggest_int("filters", 32, 256, step=32),
        dropout=trial.suggest_float("dropout", 0, 0.8, step=0.1),
        activation=trial.suggest_categorical("activation", ACTIVATIONS),
        rescale=trial.suggest_categorical("rescale", RESCALINGS),
    )
