"""Sound laws, their environments, and the innovations of clades."""

import random

import numpy as np
import pytest

from lingpy_em import reconstruct
from lingpy_em.history.environments import Contexts, Place, places_in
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
