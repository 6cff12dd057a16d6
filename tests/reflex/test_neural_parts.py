from collections import Counter

import numpy as np
import pytest

pytest.importorskip("keras", reason="the extra `neural` is not installed")

from lingpy_em import InputError, load_model, train
from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.reflex.masking import random_subsets
from lingpy_em.reflex.model import Question
from lingpy_em.reflex.neural.backend import keras
from lingpy_em.reflex.neural.inpainter import Inpainter
from lingpy_em.reflex.neural.inpainting_training import macro_word_error_rate
from lingpy_em.reflex.neural.models import Inpainting, Neighbours
from lingpy_em.reflex.neural.neighbours import BeamSearch
from lingpy_em.reflex.neural.packing import STEPS_DRAWN, Examples, packed
from lingpy_em.reflex.neural.synthetic import PairModel
from lingpy_em.reflex.neural.transformer import Transformer
from lingpy_em.reflex.neural.vocabulary import BLANK, END, START, UNKNOWN, Vocabulary
from lingpy_em.reflex.trained import training_sets
from lingpy_em.support.workers import Workers
from tests.helpers import LAWS, ROOT, regular_split


def random_inpainter(width, rescale):
    rng = np.random.default_rng(0)
    settings = Inpainting(embedding=3, filters=5, members=2, kernel_width=width, rescale=rescale)
    network = Inpainter(settings, np.ones((4, 9), bool))
    network.take({k: rng.normal(size=array.shape) for k, array in network.arrays().items()})
    return network, rng.integers(1, 9, (2, 3, 6, 4)).astype(np.int32), rng


@pytest.mark.parametrize(("width", "rescale"), [(1, "none"), (2, "input"), (3, "convolution")])
def test_the_network_is_a_convolution_and_a_deconvolution(width, rescale):
    network, grids, rng = random_inpainter(width, rescale)
    visible = random_subsets(np.ones((2, 3, 4), bool), rng).astype(np.float32)
    weights = {name: array[1] for name, array in network.arrays().items()}

    image = (weights["embedding"][grids[1]] * visible[1][:, None, :, None]).transpose(0, 2, 1, 3)
    scale = 4 / visible[1].sum(1)[:, None, None, None]
    kernel = weights["kernel"].reshape(4, width, 3, 5)
    hidden = keras.ops.conv(image * (scale if rescale == "input" else 1), kernel) + weights["bias"]
    hidden = np.tanh(np.asarray(hidden) * (scale if rescale == "convolution" else 1))
    dekernel = weights["dekernel"].reshape(width, 5, 4, 9).transpose(2, 0, 3, 1)
    logits = np.asarray(keras.ops.conv_transpose(hidden, dekernel)) + weights["debias"]

    ours = np.asarray(network((grids, visible)))[1]
    np.testing.assert_allclose(ours, logits.transpose(0, 2, 1, 3), atol=1e-4)


def test_a_row_is_restored_as_if_it_were_masked():
    network, grids, _ = random_inpainter(2, "convolution")
    restored = np.asarray(network.predict_step((grids,)))
    for language in range(4):
        visible = np.broadcast_to(np.arange(4) != language, (2, 3, 4)).astype(np.float32)
        expected = np.asarray(network((grids, visible))).argmax(-1)
        np.testing.assert_equal(restored[:, :, 2:, language], expected[:, :, 2:, language])


def test_each_number_of_visible_rows_is_equally_likely():
    present = np.tile([True, False, True, True], (9000, 1))
    visible = random_subsets(present, np.random.default_rng(0))
    assert not visible[:, 1].any()
    assert np.bincount(visible.sum(1)) == pytest.approx([0, 3000, 3000, 3000], abs=150)
    assert visible[:, [0, 2, 3]].mean(0) == pytest.approx(2 / 3, abs=0.02)


def test_the_error_rate_weighs_languages_alike():
    word, none = [START, 5, END, BLANK], [BLANK] * 4
    grids = np.array([[word, word, none], [word, none, none], [word, none, none]])
    restored = np.array([[[BLANK, 5, END, 6], [START, 6, END, BLANK], word]] * 3)
    both = (array.transpose(0, 2, 1)[None] for array in (restored, grids))
    assert macro_word_error_rate(*both) == [0.5]


def test_a_long_word_is_not_cut():
    trained = load_model(ROOT / "tests" / "saved" / "inpainting-1.npz")
    words = {"Alpha": ["k", "a"] * 50, "Beta": ["x", "a"] * 50}
    assert trained.candidates(words, "Gamma")[0].form == ("r", "o") * 50


def test_the_search_keeps_each_members_best_settings():
    training = regular_split(60).training
    hopeless = {"embedding": 1, "filters": 1, "members": 2, "epochs": 4}
    trained = train(training, "inpainting", search=2, **hopeless)
    assert '"filters": 1,' not in "".join(trained.predictor.arrays()["networks"])
    assert trained.candidates({"Alpha": "k a t u"}, "Beta")[0].form == ("x", "a", "θ", "u")


def test_an_unseen_segment_is_read_as_the_most_like_it():
    vocabulary = Vocabulary(["a", "k", "t", "⁵⁵"])
    assert vocabulary.decode(vocabulary.encode(("kʰ", "ãː", "d", "⁵⁵"))) == ("k", "a", "t", "⁵⁵")
    assert vocabulary.encode(("☃",)) == [START, UNKNOWN, END]


@pytest.mark.parametrize("kind", ["unigram", "bigram"])
def test_synthetic_pairs_follow_the_sound_laws(kind):
    sets = training_sets(regular_split().training, Neighbours())
    vocabulary, languages = Vocabulary.of(sets), sorted(LAWS)
    drawn = PairModel(kind, sets, 4, vocabulary).draw(2000, np.random.default_rng(0))
    found = Counter()
    for source, word, target, reflex in zip(*drawn, strict=True):
        if languages[source] == "Alpha":
            form, laws = vocabulary.decode(word), LAWS[languages[target]]
            found["pairs"] += 1
            found["regular"] += vocabulary.decode(reflex) == tuple(laws.get(s, s) for s in form)
            found["alternating"] += all((s in "aeiou") == i % 2 for i, s in enumerate(form))
    assert found["regular"] > 0.9 * found["pairs"]
    assert (found["alternating"] == found["pairs"]) == (kind == "bigram")


def test_synthetic_pairs_of_words_that_lingpy_cannot_class():
    sets = [{0: ("☃",), 1: ("+", "⁵⁵")}, {0: ("a", "+", "b"), 1: ("a", "_", "#", "b")}]
    _, words, _, _ = PairModel("bigram", sets, 2, Vocabulary.of(sets)).draw(
        9, np.random.default_rng(0)
    )
    assert (words[:, 0] == START).all()


def test_an_example_is_read_in_a_shared_row_as_if_it_were_alone():
    sets = training_sets(regular_split().training, Neighbours())
    vocabulary, size = Vocabulary.of(sets), 5 * STEPS_DRAWN
    sources, symbols, targets, words = PairModel("unigram", sets, 4, vocabulary).draw(
        size, np.random.default_rng(0)
    )
    places, owners = np.broadcast_arrays(np.arange(symbols.shape[1]), sources[:, None])
    steps = list(packed(iter([Examples(symbols, places, owners, targets, words)])))
    seated = {n for step in steps for n in step.written[3].ravel().tolist()} - {0}
    assert len(steps) == STEPS_DRAWN and len(seated) >= 0.98 * size

    network, (known, written, following) = Transformer(4, len(vocabulary), seed=0), steps[0]
    together = np.asarray(network([[(known, written)]]))
    first_row = set(written[3, 0].tolist()) - {0}
    assert len(first_row) > 1
    for n in first_row:
        alone = tuple(part[:, part[3] == n][:, None] for part in (known, written))
        assert alone[0][0, 0].tolist() == [x for x in symbols[n - 1] if x != BLANK]
        assert following[written[3] == n].tolist() == [x for x in words[n - 1, 1:] if x != BLANK]
        own = together[written[3].ravel() == n]
        np.testing.assert_allclose(own, np.asarray(network([[alone]])), atol=1e-4)


def test_the_beam_finds_what_a_greedy_search_misses():
    class Table(BeamSearch):
        def _next_scores(self, known, target, words):
            # The likelier first segment leads to two words of 0.3, the other to one of 0.4.
            rows = {(START,): {4: 0.6, 5: 0.4}, (START, 4): {4: 0.5, 5: 0.5}}
            rows = [rows.get(tuple(word), {END: 1}) for word in words]
            return np.log([[row.get(symbol, 1e-9) for symbol in range(6)] for row in rows])

    (found,) = Table(None, Vocabulary("ab")).predict([Question({0: ("a",)}, 1)], Workers())
    assert found[0].form == ("b",)
    assert found[0].probability == pytest.approx(0.4)


def test_too_large_a_set_is_refused_at_once():
    languages = tuple("ABCDEFGHIJK")
    table = CognateTable("big", languages, [Row("1", dict.fromkeys(languages, ("a",) * 100))])
    with pytest.raises(InputError, match=r"set 1: .* the limit of the neighbours model is 1000"):
        train(table, "neighbours")
