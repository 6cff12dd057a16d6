"""Compiling a detection's kernels on two cores, by calling them on a made-up word.

The two halves take about equally long. A test checks that they leave nothing to compile.
"""

from functools import cache

import numpy as np

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.sets import align_forms
from lingpy_em.data.word import Word
from lingpy_em.detect.clustering import agglomerate
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.chance import choose_panel
from lingpy_em.detect.default.evidence import expected_and_seen
from lingpy_em.detect.default.graph import describe_languages, graph_inputs, graphs_of
from lingpy_em.detect.default.languages import Language
from lingpy_em.detect.relatedness.matches import Matches
from lingpy_em.numeric.compiling import compile_together
from lingpy_em.numeric.lanes import LANES
from lingpy_em.support.workers import Workers


@cache
def compile_kernels() -> None:
    """Where they are on disk already, this only loads some that are needed anyway."""
    compile_together(compile_em, compile_the_rest)


def compile_em() -> None:
    words, zero = _corpus().numbered[0], np.zeros(1, np.int64)
    roles, labels = np.ones((1, 4), np.float32), np.zeros((1, LANES), np.float32)
    panel, frequencies = choose_panel(words, roles, zero), np.ones(1, np.float32)
    language = Language(
        number=0,
        words=words,
        inventory=zero,
        frequencies=frequencies,
        roles=roles,
        labels=labels,
        panel=panel,
        draw=0,
        judged=zero,
    )
    expected_and_seen(language, language._replace(number=1), np.ones((1, 1), np.float32))


def compile_the_rest() -> None:
    corpus, pair = _corpus(), np.zeros(1, np.float32)
    corpus.block_slots(corpus.language_pair_blocks()[0])
    graphs = graphs_of(corpus, pair, pair)
    list(graph_inputs(graphs, describe_languages(graphs)))
    Matches(corpus, np.zeros(2, bool), Workers(1)).table(0, 1, np.zeros(1, np.int64))
    agglomerate(pair, 2, 0.5, 0)
    list(align_forms([CognateForms([("a",)])]))


def _corpus() -> Corpus:
    return Corpus([Word(0, language, "one", ("a",)) for language in "AB"])
