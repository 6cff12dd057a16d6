"""From each column's probabilities to the likeliest words."""

import math
from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import tone_or_boundary
from lingpy_em.reflex.default.estimates import CANDIDATES
from lingpy_em.reflex.default.segments import Numbers

PATHS = 16
#: In the order in which `word_evidence` gives them.
INPUTS = (
    "log_odds", "behind_best", "probability", "is_best",
    "log_unlisted", "log_columns", "log_sources", "reliability",
)  # fmt: skip


class ScoredWord(NamedTuple):
    form: Form
    probability: float
    #: Its label in each column, on the likeliest path that spells it.
    labels: list[int]


def likeliest_words(labels: Numbers, shares: Floats, forms: Sequence[Form]) -> list[ScoredWord]:
    """For one question's columns, the best first."""
    paths, products = best_paths(shares)
    words: dict[Form, ScoredWord] = {}
    chosen = labels[np.arange(len(labels)), paths].tolist()
    for path, product in zip(chosen, products.tolist(), strict=True):
        form = tidy(tuple(chain.from_iterable(map(forms.__getitem__, path))))
        if form in words:
            words[form] = words[form]._replace(probability=words[form].probability + product)
        elif form and product:
            words[form] = ScoredWord(form, product, path)
    return sorted(words.values(), key=lambda word: -word.probability)[:CANDIDATES]


def word_evidence(words: list[ScoredWord], width: int, sources: int, reliability: float) -> Floats:
    """A row for each of a question's words; the first number is the log odds by its columns."""
    rows = np.zeros((CANDIDATES, len(INPUTS)), np.float32)
    rest = max(1 - sum(word.probability for word in words), 1e-3)
    about = math.log(rest), math.log(width), math.log(sources), reliability
    for place, word in enumerate(words):
        odds, behind = math.log(word.probability / rest), words[0].probability / word.probability
        rows[place] = odds, math.log(behind), word.probability, place == 0, *about
    return rows


def tidy(form: Form) -> Form:
    """Without a boundary that has lost its morpheme."""
    if "+" not in map(tone_or_boundary, form):
        return form
    runs = [(key, list(run)) for key, run in groupby(form, lambda s: tone_or_boundary(s) == "+")]
    kept = (
        run[: int(0 < i < len(runs) - 1)] if boundary else run
        for i, (boundary, run) in enumerate(runs)
    )
    return tuple(chain.from_iterable(kept)) or form


@kernel
def best_paths(shares: Floats) -> tuple[Numbers, np.ndarray]:
    """The likeliest choices of a candidate for each column, and their probabilities."""
    width = len(shares)
    paths, products = np.zeros((PATHS, width), np.int32), np.zeros(PATHS)
    products[0] = 1.0
    for j in range(width):
        grown, grown_products = np.zeros((PATHS, width), np.int32), np.zeros(PATHS)
        # Each candidate extends the paths in their order, so a merge finds the best.
        following = np.zeros(CANDIDATES, np.int32)
        for place in range(PATHS):
            best = 0
            for y in range(CANDIDATES):
                product = products[following[y]] * shares[j, y]
                if product > grown_products[place]:
                    best, grown_products[place] = y, product
            for i in range(j):
                grown[place, i] = paths[following[best], i]
            grown[place, j] = best
            following[best] += 1
        paths, products = grown, grown_products
    return paths, products
