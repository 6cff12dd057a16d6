"""Fit the aligner's `Scoring` to experts' alignments, and print them for align/scores.py.

The column score has no gradient, so this is an evolution strategy (Hansen & Ostermeier 2001)
with steps of a fixed size.
"""

from argparse import ArgumentParser
from collections.abc import Sequence

import numpy as np

from lingpy_em.align.multiple import Aligner, Batch, CognateForms
from lingpy_em.align.scores import Scoring
from lingpy_em.numeric.arrays import starts_of
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from testbed.alignments import expert_alignments, forms_of
from testbed.tools import MEAN, means, show

#: Guesses, from which the search starts and towards which it is drawn.
START = Scoring(
    consonants=-0.5, vowels=0.5, glides=0.5, syllabics=0.5, glide_vowel=-0.8, glide_consonant=-1,
    syllabic_consonant=-0.5, syllabic_vowel=-1.5, laryngeal_consonant=-0.5, laryngeal_vowel=-2,
    same_letter=0.3, same_sca_class=0.4, same_dolgopolsky_class=0.4, sca_score=0.5,
    both_sonorants=0.3, both_codas=0.5, features=1.5, vowel_features=1, consonant_gap=-1.2,
    laryngeal_gap=-0.8, glide_gap=-0.8, vowel_gap=-1.1, tone_gap=-1, initial_gap=-0.2,
    coda_gap=0.2, edge_gap=0.3,
)  # fmt: skip
GENERATIONS, TRIALS, STEP, PENALTY = 20, 24, 0.22, 0.002


class Dataset:
    def __init__(self, alignments: list[list[Form]]) -> None:
        self._batch = Batch([CognateForms(forms_of(rows)) for rows in alignments])
        cells = [
            (number, column)
            for number, rows in enumerate(alignments)
            for row in rows
            for column, cell in enumerate(row)
            if cell != GAP
        ]
        sites, self._sites, self._sizes = np.unique(
            cells, axis=0, return_inverse=True, return_counts=True
        )
        self._sets, self._set_of_site = np.array(cells)[:, 0], sites[:, 0]

    def scores(self, weights: Scoring) -> tuple[float, float]:
        """The column score, and a smoother one that gives credit for a column nearly found."""
        columns, widths = Aligner(self._batch, weights).align(self._batch)
        ours, size = starts_of(widths)[self._sets] + columns, widths.sum()
        both, shared = np.unique(self._sites * size + ours, return_counts=True)
        overlap = shared**2 / (self._sizes[both // size] * np.bincount(ours)[both % size])
        sets, sites = self._set_of_site[both // size], np.bincount(self._set_of_site)
        whole, nearly = ((np.bincount(sets, x) / sites).mean() for x in (overlap == 1, overlap**2))
        return whole, nearly


def fit(datasets: Sequence[Dataset]) -> Scoring:
    rng, weights = np.random.default_rng(0), np.array(START, float)
    shares = np.log((TRIALS // 4 + 0.5) / np.arange(1, TRIALS // 4 + 1))
    for _ in range(GENERATIONS):
        steps = rng.normal(0, STEP, (TRIALS // 2, len(weights)))
        steps = np.r_[steps, -steps]
        merits = [
            np.mean([dataset.scores(Scoring(*trial)) for dataset in datasets])
            - PENALTY * np.square(trial - START).sum()
            for trial in weights + steps
        ]
        best = steps[np.argsort(merits)[::-1][: len(shares)]]
        weights += 0.7 * np.average(best, 0, shares)
    return Scoring(*weights.round(2).tolist())


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--no-scores", action="store_true", help="Only print the weights.")
    args = parser.parse_args()
    datasets = {name: Dataset(found) for name, found in expert_alignments("tune").items()}
    weights = fit(list(datasets.values()))
    print(weights, flush=True)
    if not args.no_scores:
        rows: dict[str, tuple[float, ...]] = {}
        for name, dataset in datasets.items():
            without = fit([other for other in datasets.values() if other is not dataset])
            rows[name] = tuple(dataset.scores(x)[0] for x in (START, without, weights))
        rows[MEAN] = means(rows.values())
        header = ["dataset", "guesses", "fitted without it", "fitted with it"]
        show("Column score", header, ([name, *row] for name, row in rows.items()))


if __name__ == "__main__":
    main()
