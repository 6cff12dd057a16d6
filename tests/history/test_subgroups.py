"""Subgroups by their innovations, the linguist's clades, and what the root leaves open."""

import re

import newick
import pytest

from lingpy_em import InputError, reconstruct
from tests.helpers import ROOT, descendants, rows_of, run

RARE = [("t", "k")]


def clades_of(found):
    (tree,) = newick.loads(found.tree)
    return {"".join(sorted(x.get_leaf_names())): x.name for x in tree.walk() if x.descendants}


def with_new_word(words, languages, concepts=("c0",)):
    for row in words:
        if row["CONCEPT"] in concepts and row["DOCULECT"] in languages:
            row |= {"TOKENS": "w a w a", "COGID": row["COGID"] + 998}
    return words


def test_a_clade_has_the_changes_and_words_that_only_its_languages_share(save):
    words = descendants(
        {"Proto": [], "A": [*RARE, ("s", "h")], "B": RARE, "C": [], "D": [("s", "h")], "E": []}
    )
    tree = save("(((A,B)East,C)Core,(D,E)West);", "tree.nwk")
    found = reconstruct(save(with_new_word(words, "AB")), proto="Proto", tree=tree)
    changes, (new,) = found.innovations[:-1], found.innovations[-1:]
    assert [(x.clade, x.text, x.is_common) for x in changes] == [("East", "*t > k", False)]
    assert (new.clade, new.kind, new.examples[0].text) == ("East", "new word", "?*wawa")
    assert {x.set_id: x.node for x in found.protoforms}["999"] == "East"


def test_a_clade_shares_a_change_only_where_all_its_languages_have_it(save):
    words = descendants({"Proto": [], "A": [("t", "s")], "B": [("t(?= i)", "s")], "C": [], "D": []})
    found = reconstruct(save(words), proto="Proto", tree=save("((A,B),(C,D));", "tree.nwk"))
    laws = {(x.language, str(x)) for x in found.laws}
    assert ("B", "*t > s / _ i") in laws and ("A", "*t > s") in laws
    assert {x.text for x in found.innovations} <= {"*t > s / _ i"}


def test_a_word_that_the_linguist_has_at_the_root_or_that_is_like_the_older_is_not_new(save):
    words = descendants({"Proto": [], "A": [], "B": [], "C": [], "D": []}, 30)
    for row in words:
        if (row["CONCEPT"], row["DOCULECT"] in "AB") == ("c1", True):
            row["COGID"] = 500
    words = with_new_word(words, ["A", "B", "Proto"])
    words.append(words[0] | {"TOKENS": words[90]["TOKENS"], "COGID": 1})
    found = reconstruct(save(words), proto="Proto", tree=save("((A,B),C,D);", "tree.nwk"))
    assert not found.innovations


@pytest.mark.parametrize("languages", ["AB", "ABC"])
def test_the_root_is_a_guess_only_among_three_languages_or_more(save, languages):
    found = reconstruct(save(descendants({name: [] for name in languages}, 30)))
    assert ("only a guess" in found.summary()) == (len(languages) > 2)


def test_a_new_word_is_no_surer_than_its_clade():
    found = reconstruct(ROOT / "examples" / "european.tsv")
    support = {name: int(x) for name, x in re.findall(r"\)([\w-]+)/(\d+)", found.tree)}
    words = [x for x in found.innovations if x.kind == "new word" and x.clade in support]
    assert any(support[x.clade] < 100 for x in words)
    assert all(x.probability <= support[x.clade] / 100 for x in words)


def test_a_doubtful_set_proves_no_innovation(save):
    words = with_new_word(descendants({name: [] for name in "ABCDE"}, 30), "AB")
    tree = save("(((A,B),C),(D,E));", "tree.nwk")
    assert [x.kind for x in reconstruct(save(words), tree=tree).innovations] == ["new word"]
    doubted = [x | {"COGID": "999?"} if x["COGID"] == 999 else x for x in words]
    assert not reconstruct(save(doubted), tree=tree).innovations


def test_shared_changes_make_clades_where_the_words_show_nothing(save):
    other = [("p", "f"), ("l", "r")]
    changes = {"A": RARE, "B": other, "C": [*RARE, ("s", "h")], "D": other, "E": [], "F": []}
    assert clades_of(reconstruct(save(descendants(changes)))).keys() == {"AC", "BD", "ABCDEF"}


def test_one_language_is_no_outgroup_for_sounds_that_it_alone_has(save):
    east, west = [("p", "f")], [("l", "r")]
    odd = [*west, ("^", "ʔ "), ("a$", "a h")]
    words = descendants({"A": east, "B": east, "C": west, "D": west, "E": odd})
    assert clades_of(reconstruct(save(words))).keys() == {"AB", "CDE", "ABCDE"}


def test_a_shared_retention_makes_no_clade(save):
    changes = {"A": [], "B": [], "C": [("s ", "")], "D": RARE, "E": [("p", "f")]}
    assert list(clades_of(reconstruct(save(descendants(changes))))) == ["ABCDE"]


def test_nothing_is_claimed_that_another_likely_root_would_reverse(save):
    changes = {
        name: [("l", "r")] * (name in "CD") + [("e", "i")] * (name in "BCD") for name in "ABCD"
    }
    words = descendants(changes)
    # The words make a star of long branches, so the root may lie on any of them.
    for n, name in enumerate("ABCD"):
        with_new_word(words, name, [f"c{k}" for k in range(30 * n, 30 * n + 30)])
    with_new_word(words, "CD", ["c130", "c131", "c132"])
    guessed, rooted = (reconstruct(save(words), outgroup=x) for x in ((), "A"))
    assert ("C-D", "*l > r") in [(x.clade, x.text) for x in rooted.innovations]
    assert not guessed.innovations and "no innovation is claimed" in guessed.summary()


def test_the_linguist_names_clades_and_they_hold_against_the_data(save):
    words = save(descendants({"A": RARE, "B": RARE, "C": [], "D": [], "E": []}))
    clades = clades_of(reconstruct(words, clade=["Outer=inner,d", "Inner = B, C"]))
    assert (clades["BC"], clades["BCD"]) == ("Inner", "Outer") and "AB" not in clades


def test_a_clade_may_resolve_the_linguist_s_tree(save):
    words, tree = save(descendants({name: [] for name in "ABCD"}, 20)), save("(A,B,C,D);", "t.nwk")
    assert clades_of(reconstruct(words, tree=tree, clade="X=A,C"))["AC"] == "X"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clade": "A,B"}, "needs a name"),
        ({"clade": "X=A,Q"}, "no language or clade 'Q'"),
        ({"clade": ["X=A,B", "Y=B,C"]}, "both have B"),
        ({"clade": ["X=A,Y", "Y=X,C"]}, "within itself"),
        ({"clade": "X=A,B", "outgroup": "A"}, "both of the outgroup and of the rest"),
        ({"clade": "X=A,C", "tree": "((A,B),(C,D));"}, "contradicts the clade X"),
        ({"test_clade": "A"}, "two or more languages"),
    ],
)
def test_a_bad_clade_gets_one_line(save, options, message):
    options |= {"tree": save(options["tree"], "t.nwk")} if "tree" in options else {}
    with pytest.raises(InputError, match=message):
        reconstruct(save(descendants({name: [] for name in "ABCD"}, 20)), **options)


def test_the_command_tests_a_group_that_the_tree_lacks(save, tmp_path):
    changes = {
        "Proto": [],
        "A": RARE,
        "B": [*RARE, ("m", "ŋ")],
        "C": [("m", "ŋ")],
        "D": [],
        "E": [],
    }
    words, tree = save(with_new_word(descendants(changes), "BC")), save("((A,B),C,D,E);", "t.nwk")
    options = "--proto", "Proto", "--tree", tree, "--test-clade", "B,C", "--test-clade", "A,B"
    done = run("cldfbench", "em.reconstruct", words, *options, "-o", tmp_path / "x")
    assert "The group B, C is not a clade" in done.stdout and "A, B is a clade" in done.stdout
    rows = rows_of(tmp_path / "x" / "clade_tests.tsv")
    assert [(x["GROUP"], x["SPEAKS"], x["INNOVATION"].split(" ‘")[0]) for x in rows] == [
        ("B; C", "for", "*m > ŋ"),
        ("B; C", "for", "?*wawa"),
        ("B; C", "against", "*t > k"),
        ("A; B", "for", "*t > k"),
    ]


@pytest.mark.parametrize("proto", [None, "Proto-Polynesian"])
def test_polynesian_divides_into_tongic_and_nuclear_polynesian(data, proto):
    others = (
        "Arosi Bauan Bugotu Gela Kwaio Lau Manam Mota Motu Nakanai Raga Rotuman Sa’a Tolai Wayan"
    )
    path = data / "stages" / "tune" / "oceanic.tsv"
    found = reconstruct(path, proto=proto, exclude_language=[*others.split(), "Proto-Oceanic"])
    assert {"Niuean", "Tongan"} in [
        set(x.get_leaf_names()) for x in newick.loads(found.tree)[0].descendants
    ]
    assert {"*r > ∅", "*s > h"} <= {
        x.text for x in found.innovations if x.languages == ["Niuean", "Tongan"]
    }
    assert len({(x.clade, x.text) for x in found.innovations}) == len(found.innovations)
    for pattern in found.patterns:
        sounds = [sound for _, sound in pattern.sets]
        assert sounds.count(pattern.proto) == max(map(sounds.count, sounds))


def test_the_european_tooth_keeps_its_stops():
    found = reconstruct(ROOT / "examples" / "european.tsv")
    (tooth,) = (x.segments for x in found.protoforms if x.concepts == ["tooth"])
    assert tooth[0] == "d" and tooth[2:4] in (("n", "t"), ("n", "d"))


@pytest.mark.parametrize(
    ("older", "newer", "is_new"),
    [
        ("s u h t u", "s i t o", False),
        ("t a", "t a s i", False),
        ("s u h t u", "s i m o", True),
        ("a i", "u m o", True),
    ],
)
def test_a_word_is_not_new_if_only_a_laryngeal_or_its_end_is_unlike_the_older(
    save, older, newer, is_new
):
    words = descendants(dict.fromkeys("ABCDE", ()), 30)
    words += [{"DOCULECT": x, "CONCEPT": "new", "TOKENS": newer, "COGID": 500} for x in "AB"]
    words += [{"DOCULECT": x, "CONCEPT": "new", "TOKENS": older, "COGID": 501} for x in "CDE"]
    found = reconstruct(save(words), tree=save("(((A,B),C),D,E);", "tree.nwk"))
    assert len(found.innovations) == is_new
