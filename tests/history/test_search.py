"""The search for a branch's rules, on cascades that a greedy choice gets wrong."""

import random

import numpy as np

from lingpy_em.history.change.cascade import differ
from lingpy_em.history.change.inventory import Inventory
from lingpy_em.history.change.learning import BranchWords, RuleLearner, numbered_shifts
from lingpy_em.history.change.notation import rule_text
from lingpy_em.history.change.parsing import Law, TypedLaw
from lingpy_em.history.change.search import Search

INVENTORY = Inventory([*"ptkbdgfshmnlrjaeiouə", "tʃ"])
LEARNER = RuleLearner(INVENTORY)


def rules_of(*laws):
    return [Law(TypedLaw("", x, ""), INVENTORY.sounds).rule(INVENTORY) for x in laws]


def branch(*laws, seed=0):
    rng = random.Random(seed)
    roots = [map(rng.choice, ("ptkbdgsmnlr", "aeiou") * rng.choice([2, 3])) for _ in range(300)]
    words = INVENTORY.words([[(x, 0) for x in root] for root in roots])
    return BranchWords(words, LEARNER.derived(words, rules_of(*laws)), np.ones(300, bool), 2.5)


def texts(rules):
    return [rule_text(x, INVENTORY) for x in rules]


def test_revision_derives_more_words_of_a_deep_cascade():
    laws = (
        "k > tʃ / _ i; a > e / _ … i; p, t, k > b, d, g / V _ V; s > h / _ u; o > u / _ … a; "
        "V > ∅ / V … _ C V; n > m / _ [labial]; t > s / _ i; V > ∅ / _ #; b, d, g > p, t, k / _ #; "
        "r > ∅ / _ C; i, u > ə"
    )
    wrong = np.zeros(2, int)
    for seed in range(3):
        evidence = branch(*laws.split("; "), seed=seed)
        cascades = (Search(LEARNER, evidence).cascade(revisions) for revisions in (0, 3))
        wrong += [
            differ(LEARNER.derived(evidence.words, x), evidence.targets).sum() for x in cascades
        ]
    assert wrong[1] < wrong[0] / 2


def test_the_parts_of_one_change_are_joined_and_a_needless_rule_goes():
    search = Search(LEARNER, branch("p, t > f, s / V _"))
    parts = rules_of("p > f / [front] _", "l > r / # _ #", "t > s / V _", "p > f / V _")
    assert texts(search._restated(search._joined(parts))) == ["*p, t > f, s / V _"]


def test_a_rule_moves_to_the_place_where_its_condition_holds():
    search = Search(LEARNER, branch("k > tʃ / _ i", "i > e"))
    moved = search._moved(rules_of("i > e", "k > tʃ / _ e"))
    assert texts(moved) == ["*k > tʃ / _ i", "*i > e"]


def test_no_rule_is_left_that_takes_back_a_law_of_the_linguist():
    fixed = rules_of("k > h")
    search = Search(LEARNER, branch("l > r"), fixed)
    assert texts(search._sparing([*fixed, *rules_of("l > r", "h > k")])) == ["*k > h", "*l > r"]
    assert "*h > k" not in texts(search.cascade(3))


def test_the_search_ends_where_two_rules_gain_by_undoing_each_other(monkeypatch):
    # An insertion before any far front vowel seems to pay here, and then its loss does too.
    monkeypatch.setattr("lingpy_em.history.change.environments.FAR", 0.0)
    roots = "seppib aes rkat libek eet tekjut aar tuej jerkit tsej pier iet"
    words = INVENTORY.words([[(x, 0) for x in root] for root in roots.split()], 20)
    targets = LEARNER.derived(words, rules_of("e > jje", "s > r", "i > ∅"))
    evidence = BranchWords(words, targets, np.ones(12, bool), 2.5)
    rules = Search(RuleLearner(INVENTORY), evidence).cascade(1)
    assert len(set(texts(rules))) == len(rules), texts(rules)
    assert differ(LEARNER.derived(words, rules), targets).sum() < differ(words, targets).sum() / 2


def test_a_usual_condition_is_taken_before_one_that_fits_by_accident():
    # The edge is the simpler condition, and here it fits as well.
    roots = "kil kesa kira ken kimu keta aka toku mako luka saku nok pak raka"
    words = INVENTORY.words([[(x, 0) for x in root] for root in roots.split()])
    targets = LEARNER.derived(words, rules_of("k > tʃ / _ [front]"))
    rules = Search(LEARNER, BranchWords(words, targets, np.ones(14, bool), 2.5)).cascade(1)
    assert texts(rules) == ["*k > tʃ / _ [front]"]


def test_a_rule_does_not_take_words_that_a_later_one_must_change_back():
    roots = ["stal", "spir", "skum", "stor", "spat", "kosta", "aspa", "liska", "sal", "sumi"]
    words = INVENTORY.words([[(x, 0) for x in root] for root in roots * 2])
    later = rules_of("e > ∅ / V _")
    targets = LEARNER.derived(words, [right := rules_of("s > es / # _ C")[0], *later])
    evidence = BranchWords(words, targets, np.ones(20, bool), 2.5)
    proposal = LEARNER.proposal(evidence, numbered_shifts(right), later)
    assert texts([proposal.rule]) == ["*s > es / # _ C"]
