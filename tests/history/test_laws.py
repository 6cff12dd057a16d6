"""Sound laws, their environments, and the innovations of clades."""

import math
import random
from itertools import product

import numpy as np
import pytest
from lingpy_em.history.environments import Contexts, Place, Side, best_rule, places_in

from lingpy_em import reconstruct
from lingpy_em.history import environments
from testbed.patterns_and_laws import law_counts
from testbed.sound_change import simulate
from tests.helpers import descendants


def laws_of(found):
    return {(law.language, str(law)) for law in found.laws}


@pytest.mark.parametrize(
    ("change", "law"),
    [
        (("k(?= i)", "tʃ"), "*k > tʃ / _ i"),
        (("k(?= [ie])", "tʃ"), "*k > tʃ / _ [front]"),
        (("(?<=[aeiou] )t(?= [aeiou])", "d"), "*t > d / V _"),
        (("^p", "f"), "*p > f / # _"),
        (("a$", ""), "*a > ∅ / _ #"),
        (("a(?= . i)", "e"), "*a > e / _ … i"),
        (("s", "h"), "*s > h"),
        (("^s", "e s"), "∅ > e / # _ s"),
    ],
)
def test_a_change_is_stated_with_its_environment_and_nothing_else_is(save, change, law):
    words = descendants({"Proto": [], "A": [], "B": [change], "C": []})
    assert laws_of(reconstruct(save(words), proto="Proto")) == {("B", law)}


def test_the_draft_gives_complementary_patterns_one_sound(save):
    change = "k(?= i)", "tʃ"
    found = reconstruct(save(descendants({"A": [change], "B": [change], "C": [change], "D": []})))
    own = {(x.proto, x.environment) for x in found.patterns if x.reflexes["D"] == "k"}
    assert own == {("k", "_ i"), ("k", "elsewhere")}
    assert laws_of(found) == {(name, "*k > tʃ / _ i") for name in "ABC"}


def test_a_sound_that_all_languages_keep_is_not_joined_to_one_that_is_never_initial(save):
    changes = [("^s", "h"), ("(?<= )s", "ɣ")]
    found = reconstruct(save(descendants(dict.fromkeys("ABC", changes))))
    assert not found.laws and {"h", "ɣ"} <= {x.proto for x in found.patterns}


def test_the_draft_keeps_a_contrast_that_most_languages_have_merged(save):
    daughters = {"A": [("s", "θ")], "B": [("s", "θ")], "C": [("s", "t")], "D": [("s", "t")]}
    found = reconstruct(save(descendants(daughters | {"E": [("s", "t")]})))
    assert {x.reflexes["A"]: x.proto for x in found.patterns if x.reflexes["C"] == "t"} == {
        "t": "t",
        "θ": "θ",
    }


def test_random_slips_pay_for_no_law_and_are_a_law_s_exceptions(save):
    words = descendants({"Proto": [], "A": [], "B": [("t", "k")]})
    with_k = [x for x in words if x["DOCULECT"] == "B" and x["TOKENS"].startswith("k")]
    protos = {x["CONCEPT"]: x["TOKENS"] for x in words if x["DOCULECT"] == "Proto"}
    slips = random.Random(0).sample([x for x in with_k if protos[x["CONCEPT"]][0] == "t"], 2)
    for row in slips:
        row["TOKENS"] = "d" + row["TOKENS"][1:]
    (law,) = reconstruct(save(words), proto="Proto").laws
    assert str(law) == "*t > k"
    assert {x.member.word.concept for x in law.exceptions} == {x["CONCEPT"] for x in slips}


def test_a_tone_split_is_stated_by_the_first_sound_of_its_syllable():
    rng = random.Random(0)
    forms = [(rng.choice("ptkbdg"), rng.choice("aiu"), "³³") for _ in range(60)]
    contexts = Contexts([places_in(form)[0][2] for form in forms])
    outcomes = ["¹¹" if form[0] in "bdg" else "³³" for form in forms]
    rule, _ = contexts.rules(np.arange(len(forms)), outcomes, "³³")
    assert (rule.outcome, str(rule.environment)) == ("¹¹", "[voiced] … _")


@pytest.mark.parametrize("seed", range(5))
def test_each_rule_has_just_the_cases_that_its_environment_holds_for(seed):
    rng = random.Random(seed)
    places = [Place(*(rng.choice(x) for x in ("#ptmai", "#knsiu", "ai", "iu"))) for _ in range(300)]
    outcomes = [
        2 if x.after == "i" else int(x.before == "m") + (rng.random() < 0.03) for x in places
    ]
    left = set(range(len(places)))
    rules = Contexts(places).rules(np.arange(len(places)), outcomes, 0)
    for rule in rules:
        assert set(rule.cases) == {n for n in left if rule.environment.holds(places[n])}
        left -= set(rule.cases)
    assert not left and [str(x.environment) for x in rules] == ["_ i", "m _", ""]


def test_a_sound_s_neighbours_skip_tones_and_end_at_boundaries():
    own, gaps = places_in(("p", "a", "⁵⁵", "s", "t", "i", "+", "k", "u"))
    assert own[3] == Place("a", "t", "", "i") and own[4] == Place("s", "i", "a", "")
    assert own[5] == Place("t", "#", "a", "") and own[7] == Place("#", "u", "", "")
    assert own[2] == Place("a", "s", "p", "")
    assert gaps[0] == Place("#", "p", "", "a") and gaps[8] == Place("k", "u", "", "")


def cheapest_rule(left, right, cases, outcome_of):
    """By trying every two conditions with every outcome."""

    def bits(chosen, outcome):
        wrong = sum(outcome_of[x] != outcome for x in chosen)
        share = (wrong + 0.1) / (len(chosen) + 1.1)
        chance = share**wrong * (1 - share) ** (len(chosen) - wrong)
        price = environments.OUTCOME_BITS
        return wrong * environments.EXCEPTION_BITS - math.log2(chance), len(chosen) - wrong, price

    def last_rule(chosen):
        others = [(bits(chosen, x), x) for x in (1, 2)]
        regular = [(b + p, x) for (b, hits, p), x in others if hits > max(1, len(chosen) / 2)]
        return min([(bits(chosen, 0)[0], 0), *regular])

    def conditions(side):
        firsts = {}
        for k, column in enumerate(side.holds.T):
            if len(chosen := frozenset(x for x in cases if column[x])) > 1:
                firsts.setdefault(chosen, k)
        price = math.log2(len(firsts)) + 1
        return [(k, x, price + 2 * side.is_far[k] if k else 0) for x, k in firsts.items()]

    cost, outcome = last_rule(cases)
    choices = [(round(cost, 6), 0, 0, outcome)]
    for (i, a, price_a), (j, b, price_b), x in product(*map(conditions, (left, right)), range(3)):
        (own, hits, price), (rest, last) = bits(a & b, x), last_rule(set(cases) - (a & b))
        if x != last and hits >= max(3, environments.REGULARITY * len(a & b)):
            choices.append((round(own + rest + price + price_a + price_b, 6), i, j, x))
    return min(choices)[1:]


def test_the_best_rule_is_the_cheapest_of_all():
    rng, kinds = np.random.default_rng(0), set()
    for _ in range(60):
        holds = rng.random((2, 80, 7)) < rng.random((2, 1, 7))
        holds[:, :, 0], holds[:, :, 4] = True, holds[:, :, 2]
        left, right = (Side(table, np.arange(7) > 4) for table in holds)
        follows = left.holds[:, rng.integers(7)] & right.holds[:, rng.integers(7)]
        outcomes = np.where(follows, *rng.permutation(3)[:2])
        outcomes[:4] = 0, 0, 1, 1
        slips = rng.integers(4, 80, 12)
        outcomes[slips] = rng.integers(-1, 3, 12)
        cases = np.r_[:4, 4 + np.flatnonzero(rng.random(76) < 0.8)]
        rule = best_rule(left, right, cases, outcomes[cases])
        assert rule == cheapest_rule(left, right, cases.tolist(), outcomes)
        kinds.add((rule[0] > 0, rule[1] > 0))
    assert len(kinds) == 4


def test_the_laws_of_simulated_families_are_found():
    rng = random.Random(0)
    roots = list({tuple(rng.choice(x) for x in ("ptkbdmnsl", "aeiou") * 2): 0 for _ in range(200)})
    right, stated, found, due = np.sum([law_counts(simulate(roots, 4, rng)) for _ in range(4)], 0)
    assert due > 40 and right / stated > 0.85 and found / due > 0.85


def test_a_clade_has_the_changes_and_words_that_only_its_languages_share(save):
    rare = [("t", "k")]
    words = descendants(
        {"Proto": [], "A": [*rare, ("s", "h")], "B": rare, "C": [], "D": [("s", "h")], "E": []}
    )
    for row in words:
        if row["CONCEPT"] == "c0" and row["DOCULECT"] in "AB":
            row |= {"TOKENS": "w a w a", "COGID": 999}
    tree = save("(((A,B)East,C)Core,(D,E)West);", "tree.nwk")
    found = reconstruct(save(words), proto="Proto", tree=tree)
    changes, (new,) = found.innovations[:-1], found.innovations[-1:]
    assert [(x.clade, x.text, x.is_common) for x in changes] == [("East", "*t > k", False)]
    assert (new.clade, new.kind, new.examples[0].text) == ("East", "new word", "?*wawa")
    assert {x.set_id: x.node for x in found.protoforms}["999"] == "East"


def test_a_clade_shares_a_change_only_where_all_its_languages_have_it(save):
    words = descendants({"Proto": [], "A": [("t", "s")], "B": [("t(?= i)", "s")], "C": [], "D": []})
    found = reconstruct(save(words), proto="Proto", tree=save("((A,B),(C,D));", "tree.nwk"))
    assert [(x.clade, x.text) for x in found.innovations] == [("A-B", "*t > s / _ i")]
