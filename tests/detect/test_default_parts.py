"""The default model's steps, against their formulas."""

import weakref
from functools import partial

import numpy as np
import pytest
from lingpy import edit_dist
from scipy.spatial.distance import squareform

from lingpy_em import read
from lingpy_em.data.word import Word
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default import em, evidence, graph, neighbours, roles
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.languages import prepare_languages
from lingpy_em.detect.default.links import tone_evidence
from lingpy_em.detect.default.shipped import load_shipped
from lingpy_em.detect.default.similarity import LETTER, SOUND, describe_sounds
from lingpy_em.detect.default.words import INITIAL_LOSS, describe_words
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.support.workers import Workers
from tests.helpers import EXAMPLE, family


def prepared(lexicon):
    corpus = Corpus(lexicon.words)
    return LanguagePairs(corpus, KnownSounds(corpus, []), *load_shipped()[:2], 0, Workers(1))


@pytest.fixture(scope="module")
def european():
    return prepared(read(EXAMPLE))


@pytest.mark.parametrize(
    ("sound", "sca"), [("tʃʰ", "C"), ("ⁿd", "T"), ("mb", "P"), ("ç", "S"), ("ã", "A"), ("中", "?")]
)
def test_classes_that_lingpy_would_get_wrong(sound, sca):
    assert sound_classes(sound).sca == sca


def test_the_shipped_similarity_is_sensible():
    t = load_shipped().similarity.table(describe_sounds(["t", "tʰ", "d", "m", "a"]))[0]
    assert t[0] == pytest.approx(1) and list(t) == sorted(t, reverse=True)


def test_the_prior_agrees_with_both_languages_frequencies():
    a, b, _, _, prior = prepared(family(500)).compare(0, 2)
    assert a.frequencies @ prior == pytest.approx(1, abs=0.2)
    assert prior @ b.frequencies == pytest.approx(1, abs=0.2)


def test_the_m_step_leaves_out_a_concepts_own_counts(european):
    a, b, _, cells, prior = european.compare(0, 1)
    own = np.random.default_rng(0).random(len(cells.x), np.float32) / 4

    def counts_of(chosen):
        counts = np.zeros_like(prior)
        np.add.at(counts, (cells.x[chosen], cells.y[chosen]), own[chosen])
        return counts

    everything = np.ones(len(own), bool)
    odds, _ = em.m_step(cells, own, counts_of(everything), prior, a.frequencies, b.frequencies)
    inside = slice(*cells.concept_starts[3:5])
    everything[inside] = False
    counts, k = counts_of(everything), em.SHRINKAGE
    forward = (counts / b.frequencies + k * prior) / (counts.sum(1, keepdims=True) + k)
    backward = (counts / a.frequencies[:, None] + k * prior) / (counts.sum(0) + k)
    expected = np.sqrt(forward * backward)[cells.x[inside], cells.y[inside]]
    assert odds[inside] == pytest.approx(expected, rel=1e-3)


def test_edit_distances_are_lingpys(european):
    corpus = european.corpus
    inputs = european.evidence(np.array([[0, 1]]), 1)
    for row, (i, j) in zip(inputs, european.compare(0, 1).pairs.T, strict=True):
        words = [corpus.words[i].sounds, corpus.words[corpus.language_starts[1] + j].sounds]
        letters = [[sound_classes(sound).letter for sound in word] for word in words]
        for level, spelt in ((SOUND, words), (LETTER, letters)):
            expected = edit_dist(*map(list, spelt), normalized=True)
            assert row[evidence.DISTANCES + level] == pytest.approx(expected)


def test_neither_language_comes_first(european):
    one, other = np.zeros((2, 36, evidence.WIDTH), np.float32)
    a, b = european.languages[:2]
    table = np.random.default_rng(0).random((len(a.inventory), len(b.inventory)), np.float32)
    evidence.gather_evidence(a, b, table, 2, one)
    evidence.gather_evidence(b, a, table.T.copy(), 2, other)
    assert one == pytest.approx(other, abs=1e-3)


def test_recurring_ends_are_counted_by_concept(european):
    german = european.languages[european.corpus.languages.index("German")]
    words = [word.sounds for word in european.corpus.words if word.language == "German"]
    tails = [(word, word[i:]) for word in words for i in range(len(word))]
    others = [sum(other[-len(tail) :] == tail for other in words) - 1 for _, tail in tails]
    found = roles.role_inputs(german.words, german.labels)[:, roles._RECURRENCE + 3]
    assert max(others) > 5 and found**2 * len(words) == pytest.approx(others, abs=1e-3)


def test_a_loss_is_judged_by_the_other_concepts():
    alpha = prepared(family(40)).languages[0]
    words, firsts = alpha.words, alpha.words.starts[:-1]
    same = words.sounds[firsts] == words.sounds[0]
    matched = np.ones(len(words.sounds), np.float32)
    matched[firsts[same]] = 0
    found = describe_words(
        words, alpha.labels, alpha.roles, np.arange(40), matched, np.ones(40, np.float32)
    )
    lost = same.sum() - 1
    rate = (lost + 3 * (lost + 1) / (39 + 4)) / (lost + 3)
    assert found[:, INITIAL_LOSS] == pytest.approx(same * np.log(rate), abs=1e-5)


def test_regular_tones_score_above_odd_ones():
    tones = np.array([[1, 2]] * 10 + [[2, 1]] * 10 + [[1, 1], [0, 1]])
    found = tone_evidence(tones, np.ones(22, np.float32))[:, 0]
    assert found[0] > found[21] == 0 > found[20]


def test_the_graph_against_numpy_for_a_concept_of_several_parts(monkeypatch):
    monkeypatch.setattr(graph, "_PAIRS_AT_ONCE", 10_000)
    corpus = Corpus([word._replace(concept="one") for word in family(30).words])
    p = np.random.default_rng(0).random(corpus.pair_count, np.float32)
    graphs = graph.graphs_of(corpus, p, p - 1)
    parts = list(graph.graph_inputs(graphs, graph.describe_languages(graphs)))
    found, pairs = np.vstack(parts), np.triu_indices(120, 1)
    direct = squareform(p) + np.eye(120)
    circles = direct**3 / (direct**3).sum(1, keepdims=True)
    same = corpus.language_of[:, None] == corpus.language_of
    assert len(parts) == 2 and (found[:, graph.Z_SCORE] == p - 1).all()
    for table, values in ((graph.DIRECT, direct), (graph.SAME_LANGUAGE, same)):
        between = (circles @ values @ circles.T)[pairs]
        assert found[:, graph.BETWEEN_CIRCLES + table] == pytest.approx(between, abs=1e-5)
    with_circle = circles @ direct
    assert found[:, graph.ONE_SIDED] == pytest.approx(
        np.minimum(with_circle, with_circle.T)[pairs], abs=1e-5
    )


@pytest.mark.parametrize(("size", "error"), [(5, 1e-6), (128, 1e-6), (700, 0.02)])
def test_means_over_neighbours_are_exact_up_to_the_cap_and_then_unbiased(size, error):
    rng = np.random.default_rng(size)
    weights = rng.random((size, size), np.float32) ** 3
    table = np.sort(rng.random((size, size + -size % 16), np.float32), axis=0)
    found, means = neighbours.no_neighbours(size), np.empty_like(table)
    for word, row in enumerate(weights):
        neighbours.choose_neighbours(found, word, row, float(row.sum()))
    neighbours.means_of_rows(found, table, means)
    errors = means - weights @ table / weights.sum(1, keepdims=True)
    assert found.counts.max() <= neighbours.NEIGHBOURS
    assert np.abs(errors).max() < error and abs(errors.mean()) < error / 10


def test_languages_are_prepared_once_for_as_long_as_they_are_in_use():
    corpus, roles = Corpus([Word(0, x, "one", ("p", "a")) for x in "AB"]), load_shipped().roles
    prepare = partial(prepare_languages, corpus, describe_sounds(corpus.sounds), workers=Workers(1))
    first = prepare(roles, 0)
    assert prepare(roles, 0) is first and prepare(roles, 1)[0].draw != first[0].draw
    halved = roles._replace(layers=tuple(layer / 2 for layer in roles.layers))
    assert not np.array_equal(prepare(halved, 0)[0].roles, first[0].roles)
    unused = weakref.ref(prepare(roles, 2))
    assert unused() is None
