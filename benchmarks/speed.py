"""Time against LexStat, on one core and two, and the kernels against the processor's limit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lingpy_em import cognate_detect, read
from lingpy_em.align.pair_hmm import align
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.chance import chance_levels
from lingpy_em.detect.default.em import run_em
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.shipped import load_shipped
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.peers import run_peer
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, spread, total
from lingpy_em.support.workers import Workers
from testbed import data
from testbed.tools import seconds, show

RUNS = 15


def against_lexstat(lexicon: Lexicon) -> None:
    def ours(jobs: int) -> None:
        cognate_detect(lexicon, jobs=jobs).sets  # noqa: B018 (they are worked out when asked for)

    ours(2)
    # In turns, so that a machine whose speed drifts treats both alike.
    times = np.array([[seconds(partial(ours, jobs)) for jobs in (1, 2)] for _ in range(RUNS)])
    lexstat = seconds(lambda: run_peer("lexstat", lexicon))
    rows = [
        [name, one, two, one / two, lexstat, lexstat / two]
        for name, (one, two) in (("median", np.median(times, axis=0)), ("best", times.min(axis=0)))
    ]
    header = [f"of {RUNS} runs", "one core", "two", "ratio", "LexStat, once", "LexStat / two cores"]
    show("Seconds on suite/indoeuropean.tsv", header, rows, digits=2)


@kernel
def multiply_and_add(steps: int, x: float) -> float:
    """Nothing but arithmetic in registers, in enough chains to fill the processor's units."""
    a, b, c, d, e, f = spread(1), spread(2), spread(3), spread(4), spread(5), spread(6)
    for _ in range(steps):
        a, b, c, d, e, f = a * x + x, b * x + x, c * x + x, d * x + x, e * x + x, f * x + x
    return total(a + b + c + d + e + f)


def kernels(lexicon: Lexicon) -> None:
    corpus, parameters = Corpus(lexicon.words), load_shipped()
    family = LanguagePairs(corpus, KnownSounds(corpus, []), *parameters[:2], 0, Workers(1))
    a, b, pairs, cells, prior = comparison = family.compare(0, 1)
    odds = run_em(comparison, 0)[0].odds
    evidence = family.evidence(corpus.language_pair_blocks()[0], 2)
    panel_cells = np.diff(a.words.starts)[np.unique(pairs[0])].sum() * b.panel.sounds.size
    # The operations of each one's formulas; a multiplication and an addition count as two.
    work: dict[str, tuple[Callable[[], object], int]] = {
        "arithmetic alone": (partial(multiply_and_add, 10**5, 0.5), 10**5 * 6 * 2 * LANES),
        "the pair network": (
            lambda: parameters.pair_network(evidence),
            2 * len(evidence) * sum(layer.size for layer in parameters.pair_network.layers),
        ),
        "chance levels": (
            partial(chance_levels, a.words, a.roles, b.panel, prior, pairs[0]),
            11 * panel_cells,
        ),
        "forward-backward": (partial(align, a.roles, b.roles, cells.spans, odds), 24 * len(odds)),
    }
    rates = {
        name: count / min(seconds(run) for _ in range(300)) / 1e9
        for name, (run, count) in work.items()
    }
    rows = [[name, rate, rate / rates["arithmetic alone"]] for name, rate in rates.items()]
    show("Kernels on one core", ["kernel", "GFLOP/s", "share of the limit"], rows, digits=2)


def main() -> None:
    lexicon = read(data.folder("suite") / "indoeuropean.tsv")
    against_lexstat(lexicon)
    kernels(lexicon)


if __name__ == "__main__":
    main()
