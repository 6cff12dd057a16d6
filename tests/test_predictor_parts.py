import math
import os
import subprocess
import sys
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingpy_em import InputError
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.estimates import CANDIDATES
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.model import DefaultReflexModel
from lingpy_em.reflex.default.segments import FIRST_SEGMENT, Segments
from lingpy_em.reflex.default.tally import ONE, add, count, fill, mix
from lingpy_em.reflex.default.words import PATHS, best_paths, likeliest_words
from lingpy_em.reflex.model import Question
from lingpy_em.support.workers import Workers

FORMS = st.lists(
    st.sampled_from(["p", "t", "kʰ", "a", "iː", "⁵⁵", "+", "☃"]), min_size=1, max_size=7
)
REFLEXES = st.dictionaries(st.integers(0, 3), FORMS.map(tuple), min_size=2)
SETS = st.lists(REFLEXES.map(lambda one: dict(sorted(one.items()))), min_size=1, max_size=6)


def reflexes(*words):
    return {i: tuple(word.split()) for i, word in enumerate(words) if word}


def rows(dataset):
    cells, start = dataset.aligned.segments, dataset.aligned.word_start
    return np.split(cells, start[1:-1])


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 5))))
def test_a_tally_counts_as_a_dictionary_does(pairs):
    def count_all(tally):
        for a, b in pairs:
            add(tally, mix(mix(0, a), b), ONE)

    tally, expected = fill(count_all, size=4), Counter(pairs)
    for a, b in product(range(41), range(6)):
        assert count(tally, mix(mix(0, a), b)) == pytest.approx(expected[a, b])


@pytest.mark.parametrize("width", [1, 2, 4])
def test_the_best_paths_are_those_of_brute_force(width):
    shares = np.random.default_rng(width).dirichlet([0.4] * CANDIDATES, width).astype(np.float32)
    paths, products = best_paths(shares)
    every = sorted((math.prod(map(float, p)) for p in product(*shares)), reverse=True)[:PATHS]
    assert products[: len(every)] == pytest.approx(every)
    assert shares[np.arange(width), paths[: len(every)]].prod(1) == pytest.approx(every, rel=1e-5)


def test_paths_that_spell_one_word_are_summed_and_lone_boundaries_dropped():
    labels, shares = np.zeros((2, CANDIDATES), np.int32), np.zeros((2, CANDIDATES), np.float32)
    labels[:, :2], shares[:, :2] = [[1, 3], [2, 0]], [[0.75, 0.25], [0.5, 0.5]]
    words = likeliest_words(labels, shares, [(), ("a",), ("+",), ("o",)])
    assert [word[:2] for word in words] == [(("a",), 0.75), (("o",), 0.25)]


def test_like_sounds_share_a_column():
    dataset = Dataset([reflexes("s t a n ⁵⁵", "d o ³¹", "ʃ t ai n ə")], 3)
    spelt = [" ".join(dataset.segments.names[s] or "-" for s in row[1:-1]) for row in rows(dataset)]
    assert [row.split()[:4] for row in spelt] == [list("stan"), list("-do-"), ["ʃ", "t", "ai", "n"]]
    assert spelt[0].split().index("⁵⁵") == spelt[1].split().index("³¹")


@given(SETS)
def test_an_alignment_gives_back_its_words(sets):
    dataset = Dataset(sets, 4)
    words = [
        tuple(dataset.segments.names[s] for s in row if s >= FIRST_SEGMENT) for row in rows(dataset)
    ]
    assert words == [form for one in sets for form in one.values()]


@given(SETS, REFLEXES)
def test_a_words_labels_spell_it(sets, question):
    target, answer = question.popitem()
    language = TargetLanguage(Dataset(sets, 4).with_room_for([answer, *question.values()]), target)
    labels = language.true_labels([question], [answer])
    assert sum(labels, ()) == answer
    assert len(labels) == len(language.batch([question]).candidates)


@given(SETS, REFLEXES)
def test_any_question_gets_words_with_probabilities(sets, question):
    target, _ = question.popitem()
    counts = DefaultReflexModel().fit(sets, 4, Workers(1))
    (found,) = counts.predict([Question(question, target)], Workers(1))
    assert all(form for form, _ in found)
    assert 0 < sum(probability for _, probability in found) <= 1 + 1e-6


def predicted(sets, *known):
    counts = DefaultReflexModel().fit(sets, 3, Workers(1))
    (found,) = counts.predict([Question(reflexes("", *known), 0)], Workers(1))
    return " ".join(found[0].form)


SYLLABLES = list(product("ptkmnl", "aiu"))


def test_a_law_that_depends_on_the_next_sound():
    def word(*syllables, shifted=False):
        return " ".join(f"{'tʃ' if shifted and c + v == 'ki' else c} {v}" for c, v in syllables)

    pairs = list(product(SYLLABLES, SYLLABLES))[::5]
    sets = [reflexes(word(*pair, shifted=True), word(*pair)) for pair in pairs]
    assert predicted(sets, "k i k a") == "tʃ i k a"


def test_a_suffix_that_only_the_target_has():
    sets = [reflexes(f"{c} {v} s e n", f"{c} {v} s") for c, v in SYLLABLES]
    assert predicted(sets, "s i s") == "s i s e n"


def test_a_contrast_that_takes_two_languages_to_see():
    series = [("t", "t", "t"), ("d", "t", "d"), ("θ", "d", "t"), ("z", "d", "d")]
    sets = [reflexes(*(f"{x} {v} {c}" for x in row)) for c, v in SYLLABLES[1:] for row in series]
    for target, a, b in series:
        assert predicted(sets, f"{a} a p", f"{b} a p") == f"{target} a p"


def test_a_long_word_and_a_new_segment_are_carried_over():
    sets = [reflexes(f"{c} {v}", f"{c} {v}") for c, v in SYLLABLES]
    word = " ".join(["p", "a", "ʃ", "i"] * 25)
    assert predicted(sets, word) == word


def test_too_many_different_segments_are_refused():
    with pytest.raises(InputError, match="2001 different segments; the limit is 2000"):
        Segments([]).extended([(f"a{n}",) for n in range(2001)])


def test_no_kernel_reaches_outside_its_arrays(tmp_path):
    script = """
import numpy as np
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.language import TargetLanguage
sets = [{0: tuple("pata"), 1: tuple("a"), 2: tuple("ata+ta")}, {0: tuple("i"), 1: tuple("sikt")}]
for target in range(4):
    language = TargetLanguage(Dataset(sets, 5).with_room_for([("z",)]), target)
    batch = language.batch([{4: ("z",)}, {k: w for k, w in sets[0].items() if k != target}])
    assert np.isfinite(batch.second_inputs(np.zeros(batch.candidates.shape, "f4"))).all()
"""
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
