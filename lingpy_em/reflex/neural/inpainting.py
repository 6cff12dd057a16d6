"""Predicting by the vote of several inpainting networks (Kirov et al. 2022: section 5)."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.shipped import Arrays, prefixed, under
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.model import Candidate, Predictor, Question, Reflexes
from lingpy_em.reflex.neural.inpainter import Inpainter
from lingpy_em.reflex.neural.settings import InpaintingSettings
from lingpy_em.reflex.neural.vocabulary import BLANK, FIRST_SEGMENT, Vocabulary
from lingpy_em.support.workers import Workers

#: A question's grid is widened to a multiple of this, since each width is compiled anew.
_WIDTH_STEP = 8


def grids_of(
    sets: Sequence[Reflexes], languages: int, vocabulary: Vocabulary, width: int
) -> NDArray[np.int32]:
    """The paper's images: a symbol for each set, position and language."""
    grids = np.full((len(sets), width, languages), BLANK, np.int32)
    for grid, reflexes in zip(grids, sets, strict=True):
        for language, form in reflexes.items():
            grid[: len(form) + 2, language] = vocabulary.encode(form)
    return grids


def width_for(sets: Sequence[Reflexes]) -> int:
    return 2 + max(len(form) for reflexes in sets for form in reflexes.values())


def words_in(grids: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each row's segments up to its first other symbol. What follows may be untrained."""
    symbols = grids[..., 1:, :]
    return np.where(np.logical_and.accumulate(symbols >= FIRST_SEGMENT, -2), symbols, BLANK)


class Ensemble(Predictor):
    def __init__(self, networks: list[Inpainter], vocabulary: Vocabulary) -> None:
        self._networks, self._vocabulary = networks, vocabulary
        self._inventory = networks[0].inventory

    def predict(self, questions: Sequence[Question], workers: Workers) -> Iterable[list[Candidate]]:
        # One at a time: in a batch, a question's place could change how its sums are rounded.
        return workers.serial().map(self._vote, questions, "Predicting")

    def _vote(self, question: Question) -> list[Candidate]:
        # The word may be longer than all that are known, by as much as the kernels can reach.
        reach = 2 * max(network.settings.kernel_width for network in self._networks)
        width = width_for([question.known]) + reach
        width += -width % _WIDTH_STEP
        grid = grids_of([question.known], len(self._inventory), self._vocabulary, width)
        forms: list[Form] = []
        for network in self._networks:
            symbols = network.predict_on_batch(np.stack([grid] * network.settings.members))
            forms += map(self._vocabulary.decode, words_in(symbols)[:, 0, :, question.target])
        votes = Counter(forms)

        def agreement(form: Form) -> int:
            """Breaks ties in favour of the form that has most in common with the others."""
            return sum(a == b for other in forms for a, b in zip(form, other, strict=False))

        ranked = sorted(
            votes, key=lambda form: (-votes[form], len(form) * len(forms) / 2 - agreement(form))
        )
        return [Candidate(form, votes[form] / len(forms)) for form in ranked]

    def arrays(self) -> Arrays:
        arrays = {
            "segments": np.array(self._vocabulary.segments),
            "inventory": self._inventory,
            "networks": np.array([json.dumps(asdict(net.settings)) for net in self._networks]),
        }
        for i, network in enumerate(self._networks):
            arrays |= prefixed(f"network{i}", network.arrays())
        return arrays

    @classmethod
    def restore(cls, arrays: Arrays) -> "Ensemble":
        networks = []
        for i, settings in enumerate(arrays["networks"]):
            networks.append(
                Inpainter(InpaintingSettings(**json.loads(settings)), arrays["inventory"])
            )
            networks[-1].take(under(f"network{i}", arrays))
            networks[-1].prepare()
        return cls(networks, Vocabulary(arrays["segments"].tolist()))
