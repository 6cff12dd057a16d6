"""A detection's recurring correspondences, as weights that a later one can start from."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from lingpy_em.data.weights import Weight
from lingpy_em.detect.default.known import IDENTICAL, POWER
from lingpy_em.detect.iteration import Iteration
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.support.workers import Workers, progress_bar

#: A correspondence is exported if it is expected this often.
RECURRENT = 1.5


def recurrent_weights(result: Iteration, workers: Workers) -> Iterator[tuple[Weight, float, float]]:
    """Each with its count and strength. Sounds that always go together weigh as identical ones."""
    pairs = list(combinations(sorted({w.language for w in result.lexicon.words if w.usable}), 2))
    with progress_bar("Counting correspondences", len(pairs), workers.progress) as bar:
        for a, b in pairs:
            found = result.correspondences(a, b)
            totals: dict[tuple[str, str], float] = defaultdict(float)
            for x, y, count, _ in found:
                totals[a, x] += count
                totals[b, y] += count
            for x, y, count, _ in found:
                if count >= RECURRENT and all(pronounce((s,)).sounds == (s,) for s in (x, y)):
                    strength = 2 * count / (totals[a, x] + totals[b, y])
                    weight = max(round(IDENTICAL * strength ** (1 / POWER)), 1)
                    yield Weight(x, y, weight, a, b), count, strength
            bar.update()
