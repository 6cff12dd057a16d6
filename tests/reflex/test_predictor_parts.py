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
from lingpy_em.reflex.default import patterns
from lingpy_em.reflex.default.adaptation import adapted, exercises
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.estimates import CANDIDATES
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.model import DefaultReflexModel
from lingpy_em.reflex.default.rankers import load_rankers, rank, shares
from lingpy_em.reflex.default.segments import FINISH, FIRST_SEGMENT, GAP, Segments
from lingpy_em.reflex.default.sites import grid_of, some_sets
from lingpy_em.reflex.default.sources import tree_weights
from lingpy_em.reflex.default.tally import ONE, add, count, fill, mix
from lingpy_em.reflex.default.words import PATHS, best_paths, likeliest_words
from lingpy_em.reflex.forms import in_canonical_order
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

    tally, expected = fill(count_all, room=2), Counter(pairs)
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


def random_sets(count, languages=4, longest=20):
    rng = np.random.default_rng(count)
    words = [rng.choice(list("ptkmnaiu"), rng.integers(2, longest)).tolist() for _ in range(count)]
    return [
        {
            int(k): tuple(x if rng.random() < 0.8 else "s" for x in word[rng.integers(2) :])
            for k in sorted(rng.permutation(languages)[: rng.integers(2, languages + 1)])
        }
        for word in words
    ]


def votes_by_brute_force(grid, sources, weights, known, phones, labels):
    def measures(j, languages, column):
        same = different = corresponding = 0.0
        x_of, edge = (
            dict(zip(sources, zip(grid[:, j], weights, strict=True), strict=True)),
            GAP < grid[0, j] <= FINISH,
        )
        for language, y in zip(languages, column, strict=True):
            if language in x_of:
                x, weight = x_of[language]
                same += (x == y) * weight * (0.4 if x <= FINISH else 1)
                different += (x != y) * weight * np.clip(1 - phones.scores[x, y] / 4, 0.4, 1.2)
            if edge or GAP < y <= FINISH:
                corresponding += 1.5 if y == grid[0, j] else -9
            elif y != GAP:
                row = phones.scores[phones.number[language, y], phones.number[sources, grid[:, j]]]
                filled = grid[:, j] > FINISH
                corresponding += (weights * row)[filled].sum() / (
                    weights @ np.where(filled, 1, 0.3)
                )
        return same, different, corresponding / len(column)

    width, grids = (
        grid.shape[1],
        [grid_of(known.sources, s) for s in range(len(known.column_start) - 1)],
    )
    found = [[measures(j, k, x) for j in range(width)] for k, cells in grids for x in cells.T]
    same, different, corresponding = np.moveaxis(found, 2, 0)
    agreement = (same + 0.1 * corresponding.clip(0, 3)) / (same + different + 0.4)
    of_sets = np.maximum.reduceat(agreement, known.column_start[:-1])[:, 1:-1].mean(1)
    whole = np.repeat(of_sets, np.diff(known.column_start))[:, None] + 0 * same
    padded = np.pad(agreement, 1)
    terms = same, different, corresponding, padded[:-2, :-2], padded[2:, 2:], whole, 1 + 0 * same
    counts = (100 * np.maximum(corresponding - 0.7, same - 0.3 * different)).clip(0, 1)
    votes = np.zeros((labels, len(patterns.WEIGHTINGS), width))
    each = np.exp(np.einsum("bt,tcj->cbj", patterns.WEIGHTINGS, terms)) * counts[:, None]
    np.add.at(votes, known.label, each)
    return votes


def test_the_votes_of_like_columns_are_those_of_brute_force():
    dataset = Dataset(random_sets(12), 4)
    language = TargetLanguage(dataset, 0)
    known, phones = language.target.known, patterns.phones_of(dataset.scores, np.array([1, 2]))
    everyone, widths = np.ones(len(language.sets), bool), set()
    for s in range(len(everyone)):
        sources, grid = grid_of(known.sources, s)
        weights, size = np.linspace(1, 0.4, len(sources), dtype="f4"), len(language.forms)
        votes, totals = patterns.vote(grid, sources, weights, everyone, known, phones, size)
        expected = votes_by_brute_force(grid, sources, weights, known, phones, size)
        assert votes[..., : grid.shape[1]] == pytest.approx(expected, rel=0.04, abs=1e-3)
        assert totals == pytest.approx(1 + votes.sum(0), rel=1e-4)
        widths.add(votes.shape[2])
    assert widths == {16, 32}


def test_in_a_long_list_only_the_most_similar_sets_vote():
    dataset = Dataset(random_sets(3 * patterns.MAX_VOTERS, languages=2, longest=8), 2)
    known = TargetLanguage(dataset, 0).target.known
    voters = patterns.Voters(known, dataset.traits).of(some_sets(known.sources, np.arange(20)))
    assert voters.diagonal().all()
    assert voters.sum(1) == pytest.approx(patterns.MAX_VOTERS, abs=3)


def test_twins_share_the_weight_that_one_language_would_have():
    paths = np.array([[0, 4, 4, 4], [4, 0, 0, 4], [4, 0, 0, 4], [4, 4, 4, 0]], "f4") / 10
    paths[1, 2] = paths[2, 1] = 0.1
    weights = np.zeros(3, "f4")
    tree_weights(np.array([1, 2, 3], "i4"), paths, 0, weights)
    shared = (paths[0, 1:, None] + paths[0, 1:] - paths[1:, 1:]) / 2 + 0.02 * np.eye(3)
    assert weights == pytest.approx(np.linalg.solve(shared, np.ones(3)), rel=0.01)
    assert weights[0] < 0.7 * weights[2]


def test_a_set_that_is_left_out_teaches_nothing_and_is_not_lost():
    sets = [reflexes(f"{c} {v}", f"{c} {v}") for c, v in SYLLABLES] + [reflexes("ʘ a", "ʃ a")]
    language = TargetLanguage(Dataset(sets, 2), 0)
    (own,) = language.own_batch(np.array([len(sets) - 1]))[0].rank(load_rankers()).words
    (asked,) = language.batch([reflexes("", "ʃ a")]).rank(load_rankers()).words
    assert own[0].form != asked[0].form == ("ʘ", "a")


def test_adapting_helps_with_words_that_it_has_not_practised():
    sets = random_sets(900, longest=8)
    practice = exercises(sets, Dataset(sets, 4), Workers(1))

    def log_loss(rankers):
        found = [shares(rank(rankers.first, x.inputs), x.candidates)[y] for x, y in practice[::2]]
        return -np.log(np.concatenate(found)).mean()

    assert log_loss(adapted(load_rankers(), practice[1::2])) < 0.99 * log_loss(load_rankers())
    assert not exercises(sets[:100], Dataset(sets[:100], 4), Workers(1))


def test_the_names_of_the_languages_have_no_bearing():
    def answers(order):
        sets = [
            dict(sorted((order[k], x) for k, x in one.items())) for one in random_sets(400, 4, 8)
        ]
        model = DefaultReflexModel().fit(in_canonical_order(sets[5:]), 4, Workers(1))
        known = [{k: x for k, x in one.items() if k != order[0]} for one in sets[:5]]
        return [x[0] for x in model.predict([Question(one, order[0]) for one in known], Workers(2))]

    for a, b in zip(answers([0, 1, 2, 3]), answers([3, 1, 0, 2]), strict=True):
        assert a.form == b.form and a.probability == pytest.approx(b.probability, abs=1e-3)


def test_sources_of_which_nothing_is_known_are_ranked_by_their_words():
    def sources(a, b):
        sets = [{0: ("p", "a"), 1: ("b", "a")}, {1: ("t", "i"), a: ("d", "i"), b: ("t", "e")}]
        language = TargetLanguage(Dataset(in_canonical_order(sets), 4), 0)
        return language.batch([{2: ("d", "a"), 3: ("d", "a")}]).questions.language.tolist()

    assert (sources(2, 3), sources(3, 2)) == ([2, 3], [3, 2])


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
    for one in [batch, language.own_batch(np.arange(len(language.sets)))[0]][: 1 + (target < 3)]:
        assert np.isfinite(one.second_inputs(np.zeros(one.candidates.shape, "f4"))).all()
"""
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    env["NUMBA_OPT"] = "0"  # the checks are the same, and compile sooner
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
