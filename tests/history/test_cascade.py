"""The kernels of the history, against plain Python and brute force."""

import random
import re
from functools import cache
from itertools import product

import numpy as np
import pytest

from lingpy_em import InputError
from lingpy_em.history.attested import with_stress
from lingpy_em.history.change import cascade, environments
from lingpy_em.history.change.ancestors import NONE, Opinion
from lingpy_em.history.change.cascade import PLACES, derived, edits, irregularities, rule_of
from lingpy_em.history.change.environments import best_environment, price_of, prices_of, within
from lingpy_em.history.change.etymologies import Etymologies, Nodes, Witness
from lingpy_em.history.change.fitting import Descent
from lingpy_em.history.change.inventory import EDGE, Inventory
from lingpy_em.history.change.notation import rule_text
from lingpy_em.history.change.parsing import Law, TypedLaw
from lingpy_em.history.clades import Clade
from lingpy_em.support.workers import Workers

SOUNDS = [*"ptkbdgfθxsʃhmnlrjwaeiou", "ts", "tʃ", "aː", "³³", "¹¹"]


def parsed(text):
    law = Law(TypedLaw("", text, "laws.txt, line 1"), SOUNDS)
    inventory = Inventory([*SOUNDS, *law.sounds], law.groups)
    return law.rule(inventory), inventory


def words_of(inventory, texts):
    typed = [tuple(text.split()) for text in texts]
    return inventory.words([with_stress([x.strip("ˈ") for x in own], own) for own in typed])


def applied(law, *texts):
    rule, inventory = parsed(law)
    results = derived(words_of(inventory, texts), rule, inventory.kinds, inventory.is_in)
    return [" ".join(form) for form in inventory.forms(results)]


@pytest.mark.parametrize(
    ("law", "pattern", "outcome"),
    [
        ("k > tʃ / _ [front]", "k(?=[ie])", "tʃ"),
        ("t > d / V_V", "(?<=[aeiou])t(?=[aeiou])", "d"),
        ("sk > ʃ", "sk", "ʃ"),
        ("e > je / C _", "(?<=[^aeiou])e", "je"),
        ("∅ > e / # _ s C", "^(?=s[^aeiou])", "e"),
        ("V > ∅ / _ #", "[aeiou]$", ""),
        ("a > e / _ … i", "a(?=[^aeiou]*i)", "e"),
        ("a > o / # … _", "^([^aeiou]*)a", r"\1o"),
        ("t > θ / [not s] _", "(?<!s)t", "θ"),
        ("k > x / _ {a, u, #}", "k(?=[au]|$)", "x"),
        ("s > h / _ [any] a", "s(?=.a)", "h"),
        ("a > e / in an open syllable", "a(?=$|[^aeiou]?[aeiou]|[tk]r[aeiou])", "e"),
    ],
)
def test_a_rule_does_what_a_regular_expression_does(law, pattern, outcome):
    rng = random.Random(0)
    texts = ["".join(rng.choices("tksraeiu", k=rng.randint(1, 7))) for _ in range(600)]
    expected = [re.sub(pattern, outcome, text) for text in texts]
    assert [x.replace(" ", "") for x in applied(law, *map(" ".join, texts))] == expected != texts


def test_stress_tones_and_boundaries_are_conditions():
    assert applied("ˈe > je", "ˈp e t e", "p e ˈt e", "p e") == ["p j e t e", "p e t j e", "p j e"]
    assert applied("t > d / after the stress", "ˈa t a", "a ˈt a") == ["a d a", "a t a"]
    assert applied("³³ > ¹¹ / [voiced] … _", "b a ³³ p a ³³") == ["b a ¹¹ p a ³³"]
    assert applied("b > p / _ … ¹¹", "b a ¹¹ b a ³³") == ["p a ¹¹ b a ³³"]
    assert applied("n > ∅ / _ #", "a n ³³ + a n a") == ["a ³³ + a n a"]


def test_the_shifts_of_one_rule_apply_at_once():
    assert applied("t, k > k, x", "t a k") == ["k a x"]


def test_a_class_becomes_its_nearest_members_of_another():
    assert applied("[voiced stop] > [voiceless]", "b a d a g") == ["p a t a k"]
    assert applied("[voiceless stop] > [fricative]", "p a k") == ["f a x"]
    assert applied("V > [long] / _ #", "a t a") == ["a t aː"]


def test_any_rule_that_we_write_is_read_as_the_same_rule():
    rng, inventory = random.Random(0), Inventory(SOUNDS)
    numbers = [inventory.numbers[x] for x in SOUNDS[:-2]]
    near = [EDGE, *numbers, *inventory.classes.values()]
    far = [EDGE, inventory.numbers["i"], inventory.classes["[front]"]]
    terms = [near] * 4 + [far] * 2 + [[inventory.numbers["³³"]], [2, 3, 4], [5, 6], [7], [8]]
    for _ in range(300):
        sides = [[*rng.sample(numbers, rng.randint(0, 2)), 0, 0, 0][:3] for _ in range(2)]
        conditions = [rng.choice(own) if rng.random() < 0.2 else 0 for own in terms]
        conditions[0] *= rng.choice([1, -1])
        if sides[0] != sides[1] and (any(conditions) or any(sides[0])):
            rule = rule_of(np.array([sides[0] + sides[1]]), conditions)
            assert parsed(rule_text(rule, inventory))[0].tolist() == rule.tolist()


@pytest.mark.parametrize(
    ("law", "message"),
    [
        ("k >", "a sound on each side"),
        ("p, t > f, θ, x", "2 sounds stand before"),
        ("k > s / _ [frnt]", "did you mean '\\[front\\]'"),
        ("k > s / before i", "no environment"),
        ("k > s / _ i, _ e", "only one environment"),
        ("k > s / _ a b a", "may have two sounds"),
        ("VkV > g", "stands alone"),
        ("∅ > e", "must say where"),
        ("k- > x-", "the place follows a /"),
        ("k > x / _ a, o", "in braces"),
        ("t > d / _ ∅", "cannot stand in an environment"),
        ("t > d / _ … [nasal]", "comes the next vowel"),
        ("ˈa, e > o", "only some sounds"),
    ],
)
def test_a_bad_law_gets_its_line_and_its_cause(law, message):
    with pytest.raises(InputError, match=f"laws.txt, line 1: .*{message}"):
        parsed(law)


def cheapest(word, target, costs, rarity):
    """By trying every alignment, with every affix at each edge."""

    @cache
    def edited(a, b):
        ways = [costs[a[0], 0] + rarity + edited(a[1:], b)] if a else []
        ways += [costs[0, b[0]] + rarity + edited(a, b[1:])] if b else []
        if a and b:
            ways.append(costs[a[0], b[0]] + rarity * (a[0] != b[0]) + edited(a[1:], b[1:]))
        return min(ways, default=0)

    def affix(size):
        return size and rarity + cascade.AFFIX + cascade.AFFIX_SOUND * size

    cuts = [(0, 0), *(x for size in range(2, 7) for x in ((size, 0), (0, size)))]
    return min(
        affix(i + j) + affix(k + m) + edited(word[i : len(word) - k], target[j : len(target) - m])
        for (i, j), (k, m) in product(cuts, cuts)
        if i + k <= len(word) and j + m <= len(target)
    )


def test_the_irregularity_is_the_cheapest_of_all_alignments():
    rng, inventory = random.Random(0), Inventory(SOUNDS)
    texts = [" ".join(rng.choices("tdsai", k=rng.randint(1, 6))) for _ in range(400)]
    words, targets = np.split(words_of(inventory, texts), 2)
    plain = [
        [tuple(inventory.numbers[x] for x in own) for own in inventory.forms(y)]
        for y in (words, targets)
    ]
    expected = [cheapest(a, b, inventory.costs, 2.5) for a, b in zip(*plain, strict=True)]
    assert irregularities(words, targets, inventory.costs, 2.5) == pytest.approx(expected, abs=1e-3)
    pairs = edits(words, targets, inventory.costs, 2.5)
    for n, (a, b) in enumerate(zip(*plain, strict=True)):
        own = pairs[pairs[:, 0] == n, 1:]
        sizes = len(a) + len(b) - np.count_nonzero(own)
        cost = (
            sum(inventory.costs[x, y] + 2.5 * (x != y) for x, y in own)
            + cascade.AFFIX_SOUND * sizes
        )
        assert round((expected[n] - cost) / (2.5 + cascade.AFFIX), 3) in ((1, 2) if sizes else (0,))


@pytest.mark.parametrize("seed", range(6))
def test_the_environment_is_as_good_as_the_best_pair_of_conditions(seed):
    rng, inventory = np.random.default_rng(seed), Inventory("ptmnaeiu")
    prices, seen = prices_of(inventory), np.zeros((150, PLACES), np.int32)
    seen[:, :2] = rng.choice([EDGE, *map(inventory.numbers.get, "ptmnaeiu")], (150, 2))
    terms = [
        0,
        *(x for term in np.flatnonzero(inventory.is_in[seen[:, 0]].any(0)) for x in (term, -term)),
    ]

    def conditions(pair):
        return np.array([*pair, *[0] * (PLACES - 2)], np.int32)

    def net(own):
        return gains[within(seen, own, inventory.is_in)].sum() - price_of(own, prices)

    true = conditions(inventory.classes[x] for x in rng.choice(["V", "C", "[front]", "[nasal]"], 2))
    gains = np.where(within(seen, true, inventory.is_in) ^ (rng.random(150) < 0.04), 5.0, -5.0)
    best = conditions([0, 0])
    gain = best_environment(seen, gains, inventory.terms_of, inventory.is_in, prices, best)
    assert gain == pytest.approx(net(best))
    assert gain >= max(net(conditions(x)) for x in product(terms, terms)) - environments.TIE


@pytest.mark.parametrize("seed", range(4))
def test_a_slot_gets_the_cheapest_labels_at_all_its_stages(seed):
    rng, inventory = random.Random(seed), Inventory("ptkfsa")
    tips = [Clade(name) for name in "ABCDE"]
    tree = Clade("", [Clade("", tips[:2]), Clade("", [tips[2], Clade("", tips[3:])])])
    nodes, labels = Nodes(tree), [inventory.numbers[x] for x in "ptkfs"]
    sounds = [{nodes.numbers[x.name]: rng.choice("ptkfs") for x in tips} for _ in range(20)]
    known = [{n: Witness([(x, 0)], [(x,)]) for n, x in own.items()} for own in sounds]
    own = Etymologies(nodes, known, inventory)
    descent = Descent(inventory, own, np.zeros(20, np.int32), {}, Workers(1))
    priors = np.array([[rng.random() * 3 for _ in labels] + [99, 99] for _ in known])
    descent.choose_forms(Opinion(np.tile(np.array(labels, np.int32), (20, 1)), priors))
    steps = inventory.costs + 2.3 * (1 - np.eye(len(inventory.sounds)))
    inner = [n for n, clade in enumerate(nodes.clades) if clade.children]
    for number, at_tips in enumerate(sounds):

        def cost(states, number=number, at_tips=at_tips):
            every = {n: inventory.numbers[x] for n, x in at_tips.items()} | dict(
                zip(inner, states, strict=True)
            )
            changes = sum(steps[every[nodes.parents[n]], every[n]] for n in every if n)
            return changes + priors[number, labels.index(states[0])]

        least = min(map(cost, product(labels, repeat=len(inner))))
        assert cost(descent.states[own.starts[number] + np.array(inner), 0]) == pytest.approx(
            least, abs=0.01
        )
        costs = descent.root_costs[number][descent.root_labels[number] != NONE]
        assert costs.min() == pytest.approx(least, abs=0.01)
