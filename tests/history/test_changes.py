"""Sound changes on their branches: their environments, their order, and the linguist's own laws."""

import random
from collections import Counter

import pytest

from lingpy_em import InputError, Project, read, reconstruct
from lingpy_em.formats.exports.pattern_table import listed, reflex_texts
from testbed.changes import Scored, shares
from testbed.sound_change import simulate
from tests.helpers import descendants, rows_of

FOUR = "((A,B)AB,(C,D)CD);"


def laws_of(found):
    return {(law.language, str(law)) for law in found.laws}


def changes_of(found):
    return [(x.clade, x.text) for x in found.changes]


def in_one_daughter(save, *changes, **options):
    return reconstruct(save(descendants({"Old": [], "New": changes})), proto="Old", **options)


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
        (("^s", "e s"), "*s > es / # _"),
        (("e", "j e"), "*e > je"),
        (("s i", "ʃ"), "*si > ʃ"),
        (("a l", "l a"), "*al > la"),
    ],
)
def test_a_change_is_stated_with_its_environment_and_nothing_else_is(save, change, law):
    words = descendants({"Proto": [], "A": [], "B": [change], "C": []})
    assert laws_of(reconstruct(save(words), proto="Proto")) == {("B", law)}


def test_a_series_is_one_change_on_the_branch_above_its_languages(save):
    grimm = [("p", "f"), ("t", "θ"), ("k", "x")]
    words = descendants({"A": grimm, "B": grimm, "C": grimm, "D": [], "E": []})
    found = reconstruct(save(words), tree=save("(((A,B),C)North,D,E);", "tree.nwk"))
    (change,) = found.changes
    assert (change.clade, change.text, change.kind) == ("North", "*k, p, t > x, f, θ", "shift")
    assert change.classes == "[voiceless stop] > [voiceless fricative]"
    assert ("C", "*p > f") in laws_of(found) and 0.5 < change.probability < 1


@pytest.mark.parametrize("long", [("aː", "iː"), ("aa", "ii")])
def test_long_vowels_are_shortened_by_one_change_however_they_are_written(save, long):
    old = [("a", "o"), ("i", "u"), ("o(?= )", long[0]), ("u(?= )", long[1])]
    words = descendants({"Old": old, "New": [*old, (long[0], "a"), (long[1], "i")]})
    (change,) = reconstruct(save(words), proto="Old").changes
    assert change.text == f"*{long[0]}, {long[1]} > a, i"


def test_two_vowels_that_are_written_as_one_segment_lose_neither(save):
    old = [(" [ptk] (?=[iu]$)", " ")]
    words = descendants({"Old": old, "New": [*old, ("(?<=[aeo]) (?=[iu]$)", "")]}, 60)
    found = reconstruct(save(words), proto="Old")
    assert not found.changes and not any(x.astray for x in found.derivations)


def test_a_class_is_not_named_for_a_few_of_its_sounds(save):
    (change,) = in_one_daughter(save, ("[ps]", "h")).changes
    assert (change.text, change.classes) == ("*p, s > h", "")


def test_a_whole_class_goes_by_its_name(save):
    assert changes_of(in_one_daughter(save, ("[aeiou]$", ""))) == [("New", "V > ∅ / _ #")]


def test_unlike_consonants_are_lost_by_one_change_only_with_their_whole_class(save):
    def lost(sounds):
        closed = [("^(.) (.*)", r"\1 \2 \1")]
        words = descendants({"Old": closed, "New": [*closed, (f"[{sounds}]$", "")]})
        return sorted(x.text for x in reconstruct(save(words), proto="Old").changes)

    assert lost("ptkmnsl") == ["C > ∅ / _ #"]
    assert lost("kl") == ["*k > ∅ / _ #", "*l > ∅ / _ #"]
    assert lost("mnk") == ["*k > ∅ / _ #", "*m, n > ∅ / _ #"]


@pytest.mark.parametrize(
    ("change", "kind"),
    [(("t", "k"), "merger"), (("k(?= i)", "tʃ"), "split"), (("t(?= i)", "s"), "split and merger")],
)
def test_mergers_and_splits_are_named(save, change, kind):
    assert [x.kind for x in in_one_daughter(save, change).changes] == [kind]


def test_a_change_may_depend_on_stress(save):
    rng, words = random.Random(0), descendants({"Old": [], "New": []})
    for old, new in zip(words[:150], words[150:], strict=True):
        sounds, at = old["TOKENS"].split(), rng.choice([1, 3])
        old["TOKENS"] = " ".join([*sounds[:at], f"ˈ{sounds[at]}", *sounds[at + 1 :]])
        new["TOKENS"] = old["TOKENS"].replace("ˈo", "w e").replace("ˈ", "")
    assert changes_of(reconstruct(save(words), proto="Old")) == [("New", "*o > we / stressed")]


def test_a_tone_split_is_stated_by_the_first_sound_of_its_syllable(save):
    changes = {
        "Old": [("^(. .).*", r"\1 ³³")],
        "New": [("^(. .).*", r"\1 ³³"), ("^([mnl] .).*", r"\1 ¹¹")],
    }
    (change,) = reconstruct(save(descendants(changes)), proto="Old").changes
    assert change.text == "*³³ > ¹¹ / [voiced] … _"


@pytest.mark.parametrize(
    "changes",
    [
        [("s", "h", "*s > h"), ("t", "s", "*t > s")],
        [("k(?= i)", "tʃ", "*k > tʃ / _ i"), ("i", "e", "*i > e")],
        [("a", "i", "*a > i"), ("t(?= i)", "ts", "*t > ts / _ i")],
    ],
    ids=["a chain shift", "a condition that is lost", "a condition that is made"],
)
def test_an_order_is_stated_with_its_proof_and_no_other_is(save, changes):
    found = in_one_daughter(save, ("l", "r"), *(x[:2] for x in changes))
    by_text = {x.text: x for x in found.changes}
    first, second = (by_text.pop(x[2]) for x in changes)
    (order,) = first.precedes
    assert order.later == second.number and order.end != order.otherwise
    assert order.protoform.segments == order.start
    assert list(by_text) == ["*l > r"] and not second.precedes and not by_text["*l > r"].precedes


def test_the_words_of_one_subgroup_do_not_decide_the_sound_of_the_root(save):
    north = {name: [("k", "h")] for name in "ABCD"}
    words = descendants(north | {"E": [], "F": [], "G": []}, 400)
    words = [x for x in words if x["DOCULECT"] in north or x["COGID"] <= 25]
    found = reconstruct(save(words), tree=save("(((A,B),(C,D))North,(E,(F,G)));", "tree.nwk"))
    assert changes_of(found) == [("North", "*k > h")]


def test_a_change_is_less_probable_with_exceptions_and_between_unknown_ancestors(save):
    words = descendants({"Old": [], "A": [("s", "h")], "B": []})
    (given,) = reconstruct(save(words), proto="Old").changes
    (drafted,) = reconstruct(save(words[150:])).changes
    for old, new in zip(words[:150:4], words[150:300:4], strict=True):
        new["TOKENS"] = old["TOKENS"]
    (broken,) = reconstruct(save(words), proto="Old").changes
    assert given.probability > max(drafted.probability, broken.probability, 0.9)


def test_a_word_under_many_concepts_makes_its_change_no_more_probable(save):
    rows = descendants({"A": [], "B": [], "C": [("s(?= i)", "ʃ")]}, 60)
    concept = next(x["CONCEPT"] for x in rows if "ʃ" in x["TOKENS"])
    word = [x for x in rows if x["CONCEPT"] == concept]
    again = [x | {"CONCEPT": f"again{n}", "COGID": 100 + n} for n in range(20) for x in word]
    (once,), (often,) = (reconstruct(save(x)).changes for x in (rows, rows + again))
    assert often.probability == pytest.approx(once.probability, abs=0.015)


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


@pytest.mark.parametrize(("rare", "common"), [("q", "k"), ("pʰ", "p"), ("kʷ", "k")])
def test_a_contrast_that_one_language_keeps_is_old_though_its_sound_is_rare(save, rare, common):
    daughters = {"A": [("s", rare)]} | {x: [("s", common)] for x in "BCD"}
    assert {x.text for x in reconstruct(save(descendants(daughters))).changes} == {
        f"*{rare} > {common}"
    }


@pytest.mark.parametrize("merging", ["", "D", "CD"])
def test_nasal_vowels_that_no_neighbour_explains_are_old(save, merging):
    nasal, oral = [("e", "ã"), ("o", "ĩ")], [("e", "a"), ("o", "i")]
    rows = descendants({x: oral if x in merging else nasal for x in "ABCD"})
    found = reconstruct(save(rows))
    assert {x.proto for x in found.patterns if x.reflexes["A"] in ("ã", "ĩ")} == {"ã", "ĩ"}


def test_a_merger_is_not_undone_even_in_the_less_natural_direction(save):
    found = reconstruct(save(descendants({"A": [], "B": [("s", "t")]})))
    assert changes_of(found) == [("B", "*s > t")]


def test_random_slips_pay_for_no_law_and_are_a_law_s_exceptions(save):
    words = descendants({"Proto": [], "A": [], "B": [("t", "k")]})
    with_k = [x for x in words if x["DOCULECT"] == "B" and x["TOKENS"].startswith("k")]
    protos = {x["CONCEPT"]: x["TOKENS"] for x in words if x["DOCULECT"] == "Proto"}
    slips = random.Random(0).sample([x for x in with_k if protos[x["CONCEPT"]][0] == "t"], 2)
    for row in slips:
        row["TOKENS"] = "d" + row["TOKENS"][1:]
    found = reconstruct(save(words), proto="Proto")
    (law,) = found.laws
    assert str(law) == "*t > k"
    assert {(x.member.word.concept, x.reflex) for x in law.exceptions} == {
        (x["CONCEPT"], "d") for x in slips
    }
    assert {x.member.word.concept for x in found.derivations if x.astray} == {
        x["CONCEPT"] for x in slips
    }


def test_each_node_has_its_form_and_each_word_its_steps(save, tmp_path):
    changes = {"A": [("p", "f"), ("l", "r")], "B": [("p", "f")], "C": [], "D": []}
    words = descendants({"Proto": [], **changes})
    found = reconstruct(save(words), proto="Proto", tree=save(FOUR, "t.nwk"), output=tmp_path / "x")
    truth = {(x["DOCULECT"], x["CONCEPT"]): tuple(x["TOKENS"].split()) for x in words}
    like = {"Proto": "Proto", "AB": "B", "CD": "C"}
    assert len(found.ancestors) == 450
    assert all(x.segments == truth[like[x.node], x.protoform.concepts[0]] for x in found.ancestors)
    assert all(x.forms[-1].segments == x.member.form and not x.astray for x in found.derivations)
    concept, form = next(
        (c, "".join(x)) for (name, c), x in truth.items() if name == "C" and {*"pl"} < {*x}
    )
    row = next(x for x in rows_of(tmp_path / "x" / "derivations.tsv") if x["CONCEPT"] == concept)
    first, second = form.replace("p", "f"), form.replace("p", "f").replace("l", "r")
    assert row["DERIVATION"] == f"Proto *{form} > {first} (1) > {second} (2)"
    assert [list(x.values()) for x in rows_of(tmp_path / "x" / "isoglosses.tsv")] == [
        ["*p > f", "2", "1", "1", "", ""],
        ["*l > r", "1", "2", "", "", ""],
    ]


@pytest.mark.parametrize("by_tree", [False, True])
def test_an_attested_language_may_be_an_ancestor_even_of_one_daughter(save, by_tree):
    changes = {"Old": [("p", "f")], "New": [("p", "h")], "C": [], "D": []}
    options = (
        {"tree": save("((New)Old,C,D);", "t.nwk")}
        if by_tree
        else {"clade": "Old=New", "outgroup": "D"}
    )
    found = reconstruct(save(descendants(changes)), **options)
    assert changes_of(found) == [("Old", "*p > f"), ("New", "*f > h")]
    assert {x.given for x in found.ancestors if x.node == "Old"} == {True}


def test_forms_may_be_given_for_several_nodes(save):
    changes = {"Proto": [], "Proto-AB": [("p", "ɸ")], "A": [("p", "h")], "B": [("p", "h")], "C": []}
    found = reconstruct(save(descendants(changes)), proto="Proto", clade=["Proto-AB=A,B"])
    assert changes_of(found) == [("Proto-AB", "*p > ɸ"), ("A", "*ɸ > h"), ("B", "*ɸ > h")]
    assert {x.text[0] for x in found.ancestors if x.node == "Proto-AB"} == {"*"}


def test_the_linguist_s_laws_are_held_fixed_and_the_rest_is_learnt_around_them(save):
    laws = save("# Mine\nNew:\n1. t > θ  // first\n*θ → s\n\nk > tʃ / _ {i, e}\n", "laws.txt")
    found = in_one_daughter(save, ("s", "h"), ("t", "s"), ("k(?= i)", "tʃ"), laws=laws)
    texts = [x.text for x in found.changes]
    assert [x.text for x in found.changes if x.given] == ["*t > θ", "*θ > s", "*k > tʃ / _ {i, e}"]
    assert len(texts) == 4 and texts.index("*s > h") < texts.index("*θ > s")
    failing = [x for x in found.derivations if x.astray]
    assert {x.protoform.set_id for x in failing} == {
        x.set_id for x in found.protoforms if "ke" in x.text
    }
    assert all(x.astray.startswith("change 4 (*k > tʃ / _ {i, e}) gives") for x in failing)
    assert "Your laws that have exceptions" in found.summary()


def test_a_law_of_the_linguist_turns_the_proto_forms_round(save):
    words, tree = (
        save(descendants({"A": [], "B": [], "C": [("p", "f")], "D": [("p", "f")]})),
        save(FOUR, "t.nwk"),
    )
    assert changes_of(reconstruct(words, tree=tree)) == [("CD", "*p > f")]
    found = reconstruct(words, tree=tree, laws=save("A, B: f > p", "laws.txt"))
    assert changes_of(found) == [("AB", "*f > p")] and not any(
        "p" in x.text for x in found.protoforms
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p > f", "line 1: say on which branch"),
        ("A, C:\np > f", "line 1: A, C are no clade"),
        ("AC:\np > f", "line 1: there is no language or clade 'AC'"),
        ("A, B, C, D: p > f", "line 1: no branch leads to the root"),
        ("A\np > f", "line 1: 'A' is neither a law"),
        ("# nothing", "the file has no law"),
    ],
)
def test_a_bad_file_of_laws_gets_one_line(save, text, message):
    words = save(descendants({name: [] for name in "ABCD"}, 20))
    with pytest.raises(InputError, match=message):
        reconstruct(words, tree=save(FOUR, "t.nwk"), laws=save(text, "laws.txt"))


def test_the_changes_of_simulated_families_are_found():
    rng = random.Random(0)
    roots = list({tuple(rng.choice(x) for x in ("ptkbdmnsl", "aeiou") * 2): 0 for _ in range(200)})
    counts = sum((Scored(simulate(roots, 6, rng), "Proto").counts for _ in range(3)), Counter())
    assert counts["due"] > 60 and min(map(shares(counts).get, ["precision", "recall"])) > 0.7


@pytest.mark.parametrize("law", ["sk > ʃ", "s > ʃ / _ k"])
def test_a_law_that_fits_no_word_has_no_bearing_on_the_forms(save, law):
    hushing = [("s", "ʃ")]
    words, tree = (
        save(descendants({"A": hushing, "B": [], "C": hushing, "D": hushing})),
        save(FOUR, "t.nwk"),
    )
    found = reconstruct(words, tree=tree, laws=save(f"A:{law}\nCD: {law}", "laws.txt"))
    assert [(x.clade, x.text) for x in found.changes if not x.given] == changes_of(
        reconstruct(words, tree=tree)
    )
    assert "apply to no word" in found.summary()


@pytest.mark.parametrize("law", ["a > ai", "a > ja", "t > d / V _"])
def test_no_change_hides_that_a_law_of_the_linguist_is_false(save, law):
    (change,) = in_one_daughter(save, laws=save(law, "laws.txt")).changes
    assert change.exceptions and not change.examples


def test_each_shift_of_a_chain_counts_all_its_words(save):
    found = in_one_daughter(save, ("i", "ə"), ("e", "i"), laws=save("e, i > i, ə", "laws.txt"))
    for law in found.laws:
        assert len(law.examples) == sum(law.source in x.segments for x in found.protoforms)


def test_no_change_takes_words_away_from_a_law_of_the_linguist(save):
    changes = ("^t(?= a)", "d"), ("t", "θ"), ("l", "r")
    found = in_one_daughter(save, *changes, laws=save("l > r\nt > d / # _ a", "laws.txt"))
    assert [x.text for x in found.changes] == ["*l > r", "*t > d / # _ a", "*t > θ"]
    assert not any(x.astray for x in found.derivations)


def test_a_sound_that_most_branches_lose_is_not_lost_and_reborn(save):
    changes = {"Proto": [], "A": [("k", "ʔ")]} | {x: [("k ", "")] for x in "BCDEF"}
    words = descendants({name: [("[lm] ", ""), *own] for name, own in changes.items()})
    found = reconstruct(save(words), proto="Proto", tree=save("(((((A,B),C),D),E),F);", "t.nwk"))
    assert [x.text for x in found.changes].count("*k > ʔ") == 1
    assert {x.kind for x in found.changes} == {"loss", "shift"}


@pytest.mark.parametrize(("added", "kind"), [("r", "ending"), ("ʔ", "insertion")])
def test_a_consonant_that_is_added_to_words_is_an_ending(save, added, kind):
    suffix = [("a$", f"a {added}")]
    words = descendants({"Proto": [], "A": suffix, "B": suffix, "C": [], "D": []})
    found = reconstruct(save(words), proto="Proto", tree=save(FOUR, "tree.nwk"))
    (change,), (innovation,) = found.changes, found.innovations
    assert (change.text, change.kind) == (f"*a > a{added} / _ #", kind)
    assert ("perhaps an ending" in innovation.weakness) == (kind == "ending")


@pytest.mark.parametrize(("old", "kind"), [("{} n a", "ending"), ("n a {}", "loss")])
def test_a_last_syllable_that_is_lost_is_an_ending(save, old, kind):
    without = [("n", "r")]
    affixed = [*without, ("^(. [aei].*)", old.format(r"\1"))]
    found = reconstruct(save(descendants({"Old": affixed, "New": without})), proto="Old")
    assert [(x.text, x.kind) for x in found.changes] == [("*na > ∅", kind)]


def test_a_change_that_all_daughters_have_is_stated_once(data):
    path = data / "train" / "savelyevturkic.tsv"
    project = Project(read(path), sets="expert", outgroup=["Chuvash"])
    shifts = {(x.clade, x.source, x.outcome, x.environment) for x in project.history.laws}
    assert {x.name for x in project.ancestry.trees[0] if x.children} & {x[0] for x in shifts}
    for clade in (x for x in project.ancestry.trees[0] if x.children):
        own = [{x[1:] for x in shifts if x[0] == child.name} for child in clade.children]
        assert not set.intersection(*own)


def test_grimm_s_law_is_on_the_branch_to_germanic(data):
    found = reconstruct(data / "suite" / "indoeuropean.tsv")
    clade = next(
        x.clade
        for x in found.changes
        if {"ENGLISH", "SWEDISH"} <= set(x.languages) and "LATIN" not in x.languages
    )
    shifts = {(x.source, x.outcome): x.clade for x in found.laws if x.language == "OLD_NORSE"}
    assert shifts["p", "f"] == shifts["k", "h"] == clade
    latin = {(x.source, x.outcome) for x in found.laws if x.language == "LATIN"}
    assert not latin & {("f", "p"), ("h", "k"), ("t", "d")}


def test_vowels_that_break_alike_are_one_change(save):
    found = in_one_daughter(save, ("e", "j e"), ("o", "w e"))
    assert changes_of(found) == [("New", "*e, o > je, we")]


def test_a_word_that_one_language_lacks_still_speaks_for_the_change_of_its_clade(save):
    words = descendants({"Proto": [], **{x: [("p", "f")] for x in "ABC"}, "D": [], "E": []})
    with_f = [x["CONCEPT"] for x in words if x["DOCULECT"] == "A" and "f" in x["TOKENS"]]
    words = [x for x in words if x["DOCULECT"] != "A" or x["CONCEPT"] not in with_f[1:]]
    tree = save("((A,(B,C)BC)North,D,E);", "tree.nwk")
    assert changes_of(reconstruct(save(words), proto="Proto", tree=tree)) == [("North", "*p > f")]


@pytest.mark.parametrize(("plain", "narrow"), [("i", "ɪ"), ("e", "ɛ"), ("a", "ɑ"), ("t", "t̪")])
def test_where_nothing_else_decides_the_draft_takes_the_commoner_sound(save, plain, narrow):
    words = descendants({"A": [(plain, narrow)], "B": [(plain, narrow)], "C": [], "D": []})
    found = reconstruct(save(words), tree=save(FOUR, "tree.nwk"))
    assert changes_of(found) == [("AB", f"*{plain} > {narrow}")]


def test_a_language_that_has_replaced_no_word_does_not_undo_the_changes_of_its_sisters(save):
    modern, kept = [("k", "h")], {x: [] for x in ("Proto", "Old", "E", "F")}
    words = descendants(kept | dict.fromkeys("ABCD", modern))
    tree = save("(((((Old:0,A:1):1,B:1):1,C:1):1,D:1):1,E:1,F:1);", "tree.nwk")
    found = reconstruct(save(words), proto="Proto", tree=tree)
    assert changes_of(found) and not [x for x in found.laws if x.language == "Old"]


def test_no_change_of_a_higher_branch_takes_away_the_words_of_a_law_of_the_linguist(save):
    changes = {"Proto": [], "A": [("k", "s")], "B": [("k", "tʃ")], "C": [("k", "tʃ")], "D": []}
    tree, laws = save("(((A,B)AB,C)ABC,D);", "tree.nwk"), save("A: k > s", "laws.txt")
    found = reconstruct(save(descendants(changes)), proto="Proto", tree=tree, laws=laws)
    assert sorted(changes_of(found)) == [("A", "*k > s"), ("B", "*k > tʃ"), ("C", "*k > tʃ")]
    assert all(x.examples and not x.exceptions for x in found.changes)


def test_a_change_is_less_probable_if_a_distant_branch_has_its_reverse(save):
    def probability(change):
        words = descendants({"Proto": [], "A": [("e", "i")], "B": [], "C": [], "D": [change]})
        found = reconstruct(save(words), proto="Proto", tree=save(FOUR, "tree.nwk"))
        (own,) = (x for x in found.changes if (x.clade, x.text) == ("A", "*e > i"))
        return own.probability

    assert probability(("i", "e")) < probability(("o", "u"))


def test_a_fusion_is_one_change_and_runs_forwards_though_most_branches_have_it(save):
    old = [("^l", "s k")]
    fused = [*old, ("s k", "ʃ")]
    words = descendants({"A": fused, "B": fused, "C": old, "D": old})
    found = reconstruct(save(words), tree=save("(A,B,(C,D));", "tree.nwk"))
    assert changes_of(found) == [("A", "*sk > ʃ"), ("B", "*sk > ʃ")]


def test_a_vowel_breaks_twice_rather_than_once_with_two_losses_of_its_glide(save):
    broken = [("e", "j e")]
    words = descendants({"A": broken, "B": [], "C": broken, "D": [], "E": []})
    found = reconstruct(save(words), tree=save("(((A,B),(C,D)),E);", "tree.nwk"))
    assert changes_of(found) == [("A", "*e > je"), ("C", "*e > je")]


@pytest.mark.parametrize("change", [("s", "h"), ("e", "j e"), ("s ", "")])
def test_the_witnesses_of_a_change_are_the_words_at_its_sites(save, change):
    words = descendants({"Proto": [], "A": [change], "B": [], "C": [], "D": []})
    project = Project(save(words), proto="Proto", tree=save(FOUR, "tree.nwk"))
    changes = project.ancestry.families[0].changes
    (inputs,) = map(changes.odds.inputs, changes.rules)
    assert min(inputs[x] for x in ("witnessed", "new_inside", "old_beside", "old_far")) > 0.9
    assert max(inputs[x] for x in ("old_inside", "new_beside", "new_far")) < 0.1


def test_a_sound_that_is_lost_only_at_the_start_is_not_lost_before_a_vowel(save):
    old = [("^m", "ŋ"), ("a$", "a ŋ")]
    words = descendants({"Old": old, "New": [*old, ("^ŋ ", "")]})
    assert changes_of(reconstruct(save(words), proto="Old")) == [("New", "*ŋ > ∅ / # _")]


def test_a_diphthong_and_its_plain_vowel_give_no_third_form_at_the_root(save):
    words = descendants({"A": [("u", "a w")], "B": [], "C": []})
    found = reconstruct(save(words), tree=save("(A,B,C);", "tree.nwk"))
    assert {x.text for x in found.changes} in ({"*u > aw"}, {"*aw > u"})


def test_two_languages_drift_alike_rather_than_a_third_changing_back(save):
    drift = [("l", "r")]
    words = descendants({"A": drift, "B": [], "C": drift, "D": [], "E": []})
    found = reconstruct(save(words), tree=save("((((A,B),C),D),E);", "tree.nwk"))
    assert changes_of(found) == [("A", "*l > r"), ("C", "*l > r")]


def test_sounds_are_not_lost_just_for_an_affix_to_take_their_place(data):
    """Chuvash `jɯdə` ‘dog’ and `pɯjdə` ‘louse’ keep the stop of `*it` and `*bit`."""
    found = changes_of(reconstruct(data / "train" / "savelyevturkic.tsv"))
    chuvash = [text for clade, text in found if clade == "Chuvash"]
    assert "*k > ∅ / _ #" in chuvash and not any(text.startswith("*it > ∅") for text in chuvash)


def test_both_spanish_diphthongs_arise_under_stress(data):
    found = reconstruct(data.parent / "cases" / "history" / "latin-spanish.tsv", proto="LATIN")
    laws = [
        x for x in found.laws if x.language == "SPANISH" and ", stressed" in f", {x.environment}"
    ]
    assert {("e", "je"), ("o", "we")} <= {(x.source, x.outcome) for x in laws}


def test_germanic_has_its_old_consonants_and_old_norse_has_the_fewest_changes(data):
    found = reconstruct(data.parent / "cases" / "history" / "germanic.tsv")
    forms = {x.concepts[0]: x.segments for x in found.protoforms if len(x.reflexes) == 8}
    assert (forms["stone"][:2], forms["three"][0]) == (("s", "t"), "θ")
    assert forms["fish"][2:4] == ("s", "k")
    german = {text for clade, text in changes_of(found) if clade == "GERMAN"}
    assert german >= {"*sk > ʃ", "*s > ʃ / _ C", "*p, t > f, s / V _"}
    counts = Counter(x.clade for x in found.changes if len(x.languages) == 1)
    assert counts["OLD_NORSE"] <= 3 and counts.most_common()[-1][0] == "OLD_NORSE"


def test_the_endings_of_given_forms_go_neither_before_a_stem_nor_after_its_vowel(data):
    case = data.parent / "cases" / "history"
    found = reconstruct(
        case / "germanic-steered.tsv", proto="Proto-Germanic", tree=case / "germanic.nwk"
    )
    forms = {x.concepts[0]: "".join(x.segments) for x in found.protoforms if len(x.reflexes) > 5}
    assert not any(form.startswith("z") for form in forms.values())
    assert (forms["foot"], forms["bite"]) == ("foːtaz", "biːtanã")
    assert not any(forms[x].endswith("aã") for x in ("dig", "heart", "star"))


def test_a_few_given_forms_take_no_contrast_from_the_other_patterns(data, save):
    path = data.parent / "cases" / "history" / "germanic.tsv"
    given = {"sit": "*sitjan", "warm": "*warmaz", "flow": "*fleutan"}
    rows = [
        {"REFLEXES": listed(reflex_texts(x.reflexes)), "ANSWER": given[x.concepts[0]]}
        for x in reconstruct(path).protoforms
        if x.concepts[0] in given and len(x.reflexes) > 6
    ]
    found = reconstruct(path, answers=save(rows, "answers.tsv")).protoforms
    assert sum(x.given for x in found) == 3
    assert [x.segments[0] for x in found if x.concepts == ["three"]] == ["θ"]


def test_the_mid_vowels_beside_q_are_no_sounds_of_proto_quechua(data):
    kept = (
        "Ayacucho Azuay Chachapoyas Chetilla Cuzco Huallaga Huanca HuarazHuailas Imbabura Inkawasi "
        "Jauja Lamas Napo Pacaraos Pocona Puno Santiagueno Tarma Yanac"
    )
    path = data / "train" / "crossandean.tsv"
    others = sorted(set(read(path).languages.names) - set(kept.split()))
    found = reconstruct(path, sets="expert", exclude_language=others)
    sounds = {x for form in found.protoforms if len(form.reflexes) > 7 for x in form.segments}
    assert {"q", "i", "u"} <= sounds and not {"e", "o"} & sounds


def test_a_given_form_of_only_one_daughter_takes_no_contrast_from_the_draft(save):
    words = descendants({x: [("s", "θ" if x in "AB" else "t")] for x in "ABCDE"})
    lone = [
        words[0] | {"DOCULECT": x, "CONCEPT": "lone", "TOKENS": "m u l u", "COGID": 999}
        for x in ("A", "Mine")
    ]
    steered = reconstruct(save(words + lone), proto="Mine")
    assert {x.text for x in steered.changes} == {"*θ > t"}


def test_no_change_makes_a_sound_just_for_a_law_below_it_to_undo(data, save):
    path, laws = data / "train" / "savelyevturkic.tsv", save("Dolgan, Yakut: d > t", "laws.txt")
    found = reconstruct(path, sets="expert", outgroup=["Chuvash"], laws=laws)
    shifts = {(x.source, x.outcome) for x in found.laws if x.language == "Yakut"}
    assert ("d", "t") in shifts and ("t", "d") not in shifts


def test_a_chain_of_the_linguist_s_laws_turns_the_proto_forms_round(save):
    words = descendants({"A": [], "B": [], "C": [("p", "f")], "D": [("p", "f")]})
    laws = save("AB: f > ɸ\nɸ > p", "laws.txt")
    found = reconstruct(save(words), tree=save(FOUR, "tree.nwk"), laws=laws)
    assert changes_of(found) == [("AB", "*f > ɸ"), ("AB", "*ɸ > p")]


def test_an_index_in_a_law_is_part_of_its_sound(save):
    (change,) = in_one_daughter(save, laws=save("l₂ > l", "laws.txt")).changes
    assert change.text == "*l₂ > l" and change.kind != "fusion"


@pytest.mark.parametrize(
    ("law", "change"), [("ai > e", ("a i", "e")), ("∅ > h / ai _", ("a i", "a i h"))]
)
def test_a_law_may_name_a_diphthong_that_others_write_as_two_vowels(save, law, change):
    old = [(" [ptk] (?=i$)", " ")]
    changes = {"Old": old, "A": [*old, change], "B": [*old, ("a i", "ai")]}
    found = reconstruct(save(descendants(changes)), proto="Old", laws=save(f"A: {law}", "laws.txt"))
    (change,) = found.changes
    assert change.examples and not change.exceptions


def test_the_unit_of_a_tree_s_lengths_has_no_bearing_on_the_changes(data, save):
    def changes(unit):
        tree = "((ENGLISH:{3},(DUTCH:{2},GERMAN:{2}):{1}):{1},(SWEDISH:{2},DANISH:{2},"
        tree += "(FAROESE:{2},(ICELANDIC:{1},OLD_NORSE:0):{1}):{1}):{1});"
        path = save(tree.format(*(n * unit for n in range(4))), "tree.nwk")
        return changes_of(reconstruct(data.parent / "cases/history/germanic.tsv", tree=path))

    assert changes(0.001) == changes(500)


@pytest.mark.parametrize("affix", [("$", " + n i"), ("^", "m a + ")])
def test_a_marked_affix_of_one_language_gives_no_change_and_no_irregular_step(save, affix):
    words = descendants({"A": [("s", "h"), affix], "B": [], "C": [], "D": []})
    found = reconstruct(save(words), tree=save(FOUR, "tree.nwk"))
    assert changes_of(found) == [("A", "*s > h")]
    for word in found.derivations:
        assert len(word.forms[-1].segments) == 4 and not word.astray


@pytest.mark.parametrize("affix", [("$", " + n i"), ("^", "m a + ")])
@pytest.mark.parametrize("proto", ["Old", None])
def test_a_marked_affix_is_left_out_in_the_smallest_families_too(save, affix, proto):
    found = reconstruct(save(descendants({"Old": [], "New": [affix]})), proto=proto)
    assert len(found.derivations) >= 150
    assert not found.changes and not any(x.astray for x in found.derivations)


def test_a_change_of_all_daughters_stays_below_a_recorded_ancestor_that_lacks_it(save):
    words = descendants({"Old": [], "A": [("p", "f")], "B": [("p", "f")], "C": [], "D": []})
    words = [x for x in words if x["DOCULECT"] != "Old" or x["COGID"] <= 100]
    found = reconstruct(save(words), tree=save("((A,B)Old,C,D);", "tree.nwk"))
    assert changes_of(found) == [("A", "*p > f"), ("B", "*p > f")]
    assert not any(x.astray for x in found.derivations)


def test_a_given_form_speaks_for_a_clade_though_only_one_of_its_languages_has_the_word(save):
    words = descendants({"Old": [], **{x: [("p", "f")] for x in "ABC"}, "D": []})
    words = [
        x for x in words if x["DOCULECT"] in ("Old", "D", "ABC"[x["COGID"] % 3]) or x["COGID"] < 4
    ]
    found = reconstruct(save(words), proto="Old", tree=save("((A,B,C)ABC,D);", "tree.nwk"))
    assert changes_of(found) == [("ABC", "*p > f")]


def test_an_ending_may_stand_before_a_tone(save):
    words = descendants({"Old": [("$", " ⁵⁵")], "New": [("$", " n ⁵⁵")]})
    assert [x.kind for x in reconstruct(save(words), proto="Old").changes] == ["ending"]


def test_a_boundary_that_only_one_language_marks_is_no_irregular_step(save):
    found = in_one_daughter(save, ("^(. .)", r"\1 +"))
    assert not found.changes and all(len(x.forms) == 1 for x in found.derivations)
