"""Fit the network that guesses where morphemes end. `benchmarks.stems` scores it.

python -m training.boundaries
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from lingpy_em import read
from lingpy_em.data.word import Word
from lingpy_em.detect.boundaries import INPUTS, SHIPPED, Places
from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from lingpy_em.phonetics.sounds import pronounce
from testbed import data
from testbed.morphemes import has_sound, unmarked
from testbed.subsets import pick
from training.network import fit_classifier

#: Those of `train/` that mark their morphemes, and not mainly by tones or by syllables.
LISTS = (
    "blumpanotacana", "bodtkhobwa", "crossandean", "davletshinaztecan", "kahd", "lairgyalrong",
    "lieberherrkhobwa", "mixtecansubgrouping", "robinsonap", "tuled", "utoaztecan",
)  # fmt: skip
#: Parts of each list, as so many languages and concepts at most; and the places taken from each.
PARTS, PLACES = ((24, 1000), (8, 200), (3, 1000), (5, 60)), 6000

Examples = tuple[Floats, np.ndarray]


def examples_of(name: str) -> Examples:
    """The inputs of some places, and whether the experts have a boundary there."""
    rng = np.random.default_rng(0)
    words = [(x, "") for x in read(data.folder("train") / f"{name}.tsv").words if x.usable]
    found = []
    for languages, concepts in PARTS:
        part = pick(pick(words, "language", languages, rng), "concept", concepts, rng)
        places = Places([unmarked(word) for word, _ in part])
        given = [part[row][0] for row in places.corpus.rows]
        labels = np.array([x for word in given for x in _boundaries(word)], np.float32)
        chosen = rng.permutation(np.flatnonzero(~places.is_edge))[:PLACES]
        found.append((places.inputs()[chosen], labels[chosen]))
    inputs, labels = map(np.concatenate, zip(*found, strict=True))
    return inputs, labels


def _boundaries(word: Word) -> Iterator[bool]:
    """For each place. Tones do not count."""
    kept = (x for x in word.segments if x in ("+", "_") or has_sound(x))
    morphemes = pronounce(tuple(kept)).morphemes
    return (a != b for a, b in pairwise((0, *morphemes, morphemes[-1])))


def fit(examples: Iterable[Examples]) -> Network:
    inputs, labels = zip(*examples, strict=True)
    lists = np.repeat(np.arange(len(labels)), list(map(len, labels)))
    return fit_classifier(np.concatenate(inputs), np.concatenate(labels), lists, style=1.0)


def main() -> None:
    save_arrays(SHIPPED, network_arrays("places", fit(map(examples_of, LISTS)), INPUTS))


if __name__ == "__main__":
    main()
