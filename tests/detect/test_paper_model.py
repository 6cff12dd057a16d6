import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.paper import AUTHORS_SCRIPT, armenian_greek, pair_accuracies
from lingpy_em import CategoryWeights, InputError, cognate_detect, read
from lingpy_em.align.pairwise import needleman_wunsch
from lingpy_em.detect.paper import initial_weights
from tests.helpers import EXAMPLE, family


def alignments(a, b, gap):
    if not a and not b:
        yield []
    if a and b:
        yield from ([(a[0], b[0]), *rest] for rest in alignments(a[1:], b[1:], gap))
    if a:
        yield from ([(a[0], gap), *rest] for rest in alignments(a[1:], b, gap))
    if b:
        yield from ([(gap, b[0]), *rest] for rest in alignments(a, b[1:], gap))


words = st.lists(st.integers(0, 3), max_size=5)


@given(words, words, st.integers(0, 1000))
def test_the_alignment_is_the_best_of_all(a, b, seed):
    scores = np.random.default_rng(seed).normal(size=(5, 5))
    columns = np.empty((10, 2), np.int32)
    length = needleman_wunsch(np.int32(a), np.int32(b), scores, np.empty((6, 6)), columns)
    found = [tuple(column) for column in columns[:length][::-1].tolist()]
    candidates = list(alignments(a, b, 4))
    assert found in candidates
    best = max(sum(scores[column] for column in candidate) for candidate in candidates)
    assert sum(scores[column] for column in found) == pytest.approx(best)


def test_the_six_categories():
    sounds = ["t", "d", "dʷ", "dʰ", "m", "a"]
    weights = initial_weights(sounds, CategoryWeights())
    t = dict(zip([*sounds, "-"], weights[0], strict=True))
    assert (t["t"], t["d"], t["dʰ"], t["m"], t["-"], t["a"]) == (25_000, 5_000, 50, 20, 10, 1)


def test_diphthongs_are_not_identical():
    assert initial_weights(["ai", "au", "aː"], CategoryWeights())[0, :3].tolist() == [
        25e3,
        5e3,
        5e3,
    ]


@pytest.mark.parametrize("alpha", ["frequency", "uniform"])
def test_the_first_iteration_by_hand(save, alpha):
    rows = "LANGUAGE,CONCEPT,IPA\nA,x,t\nB,x,t\nA,y,t\nB,y,t\nA,z,a\nB,z,a"
    theta = 25_000 / (2 * 25_000 + 2 * 1 + 4 * 10)
    chance = (2 / 3 if alpha == "frequency" else 1 / 3) ** 2
    found = cognate_detect(save(rows), "paper", alpha=alpha).history[0].probability(1, 2)
    assert found == pytest.approx(0.005 * theta / (0.005 * theta + 0.995 * chance))


@pytest.mark.parametrize("prior", ["fixed", "dynamic"])
def test_an_iteration_follows_the_equations(prior):
    """Redo the second iteration from the first one's parameters, trying every alignment."""
    result = cognate_detect(family(12, syllables=2), "paper", prior=prior, smoothing=0.01)
    first, second = result.history[:2]
    theta, alpha_a, alpha_b, baseline = first.parameters("Alpha", "Beta")
    pairs = [(*sorted(p[:2], key=lambda word: word.language), p[2]) for p in second.pairs()]
    pairs = [p for p in pairs if (p[0].language, p[1].language) == ("Alpha", "Beta")]
    counts, unrelated = Counter(), Counter()
    for a, b, found in pairs:
        best = max(alignments(a.sounds, b.sounds, "-"), key=lambda c: math.prod(map(theta.get, c)))
        cognate = baseline * math.prod(map(theta.get, best))
        chance = (1 - baseline) * math.prod(alpha_a[x] * alpha_b[y] for x, y in best)
        assert found == pytest.approx(cognate / (cognate + chance), abs=1e-6)
        for x, y in best:
            counts[x, y] += cognate / (cognate + chance)
            unrelated[x] += chance / (cognate + chance)

    after = second.parameters("Alpha", "Beta")
    total, added = counts.total(), 0.01 * len(theta)
    for (x, y), value in after.theta.items():
        p_x = sum(n for column, n in counts.items() if column[0] == x) / total
        p_y = sum(n for column, n in counts.items() if column[1] == y) / total
        assert value == pytest.approx((counts[x, y] + added * p_x * p_y) / (total + added))
    assert after.alpha_a == pytest.approx({x: unrelated[x] / unrelated.total() for x in alpha_a})
    share = sum(found for *_, found in pairs) / len(pairs)
    assert after.prior == pytest.approx(share if prior == "dynamic" else 0.005)


def test_sets_are_connected_components():
    result = cognate_detect(EXAMPLE, "paper")
    component = {word_id: {word_id} for word_id in result.sets}
    for a, b, probability in result.pairs():
        assert a.language != b.language
        if probability > 0.1:
            joined = component[a.id] | component[b.id]
            component |= dict.fromkeys(joined, joined)
    for members in result.cognate_sets().values():
        assert {word.id for word in members} == component[members[0].id]


def test_history_holds_what_a_shorter_run_gives():
    history = cognate_detect(EXAMPLE, "paper").history
    assert [state.number for state in history] == [1, 2, 3, 4]
    shorter = cognate_detect(EXAMPLE, "paper", iterations=2)
    assert list(history[1].pairs()) == list(shorter.pairs()) != list(history[3].pairs())
    assert len(cognate_detect(EXAMPLE, "paper", prior="fixed").history) == 5


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("prior", "fixed", "flat"),
        ("alpha", "uniform", 1),
        ("baseline", 0.3, 1),
        ("smoothing", 0.5, -1),
        ("iterations", 1, 0),
        ("category_weights", (9, 5, 4, 3, 2, 1), (1, 2)),
    ],
)
def test_each_setting_acts_and_is_checked(name, good, bad):
    usual = list(cognate_detect(EXAMPLE, "paper").pairs())
    assert list(cognate_detect(EXAMPLE, "paper", **{name: good}).pairs()) != usual
    with pytest.raises(InputError, match=f"^{name} must be"):
        cognate_detect(EXAMPLE, "paper", **{name: bad})


def test_known_reflexes_find_more_armenian_cognates(data):
    lexicon = read(data / "list2014" / "ARM_GRE.csv")
    runs = armenian_greek(lexicon, **AUTHORS_SCRIPT)
    original, lowered, reflexes = (pair_accuracies(lexicon, sets)[0] for sets in runs.values())
    assert original < lowered < reflexes
