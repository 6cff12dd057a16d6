"""The test of relatedness, and how the defaults use its groups."""

import random
from dataclasses import replace

import newick
import numpy as np
import pytest
from commonnexus import Nexus

from lingpy_em import InputError, cognate_detect, export, fill, read, reconstruct, relate
from lingpy_em.align.pair_hmm import align
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.em import balance, lay_out
from lingpy_em.detect.relatedness import matches
from lingpy_em.detect.relatedness.matches import Matches, is_nursery_word, places_in_blocks
from lingpy_em.detect.relatedness.permutation import permutation_test
from lingpy_em.support.workers import Workers
from tests.helpers import descendants, rows_of, run

EAST = {"A": [], "B": [("p", "f")], "C": [("t", "s"), ("a", "o")]}
WEST = {"X": [("k", "g")], "Y": [("k", "x"), ("l", "r")]}


def two_families(concepts=80, loans=0):
    """With a language alone. X takes its first words from A, which are long."""
    rows = descendants(EAST, concepts) + descendants(WEST, concepts, seed=1)
    rows += descendants({"Z": []}, concepts, seed=2)
    for row in rows:
        if row["DOCULECT"] in "AX" and row.pop("COGID") <= loans:
            rng = random.Random(row["CONCEPT"])
            row["TOKENS"] = " ".join(map(rng.choice, ("ptkmnsl", "aeiou") * 4))
        row.pop("COGID", None)
    return rows


def with_families(rows):
    return [
        x | {"FAMILY": "East" * (x["DOCULECT"] in EAST) or "West" * (x["DOCULECT"] in WEST)}
        for x in rows
    ]


def leaves(text):
    return [sorted(tree.get_leaf_names()) for tree in newick.loads(text, strip_comments=True)]


def test_the_table_of_matches_is_that_of_the_plain_pair_hmm(save):
    rows = two_families(45)
    rows += [row | {"TOKENS": f"{row['TOKENS']} r i"} for row in rows[::3]]  # synonyms
    corpus = Corpus(read(save(rows)).words)
    found = Matches(corpus, np.zeros(len(corpus.words), bool), Workers(1))
    a, b = found._languages[:2]
    concepts = np.flatnonzero(found.has[0] & found.has[1])
    prior = balance(np.ascontiguousarray(found._similarity[np.ix_(a.inventory, b.inventory)]), a, b)

    def odds(one, other):
        pairs = np.array([(x, y) for x in found._words(0, one) for y in found._words(1, other)]).T
        cells = lay_out(a.words, b.words, a.roles, b.roles, np.ascontiguousarray(pairs))
        return np.exp(align(a.roles, b.roles, cells.spans, prior[cells.x, cells.y])[0].max())

    table = found._table_of(0, 1, *found._tested[:2], places_in_blocks(concepts))
    for block, places in zip(table, places_in_blocks(concepts), strict=True):
        own = places[places >= 0]
        plain = np.array([[odds(x, y) for y in own] for x in own])
        made_up = matches._MADE_UP * matches._TYPICAL_ROOT
        levels = [(np.sqrt(plain).sum(k) + made_up) / (len(own) + matches._MADE_UP) for k in (1, 0)]
        expected = plain / (plain + matches.HALF_MATCH * np.outer(*levels))
        assert block[: len(own), : len(own)] == pytest.approx(expected, rel=1e-3)
        assert np.isnan(block[len(own) :]).all()


@pytest.mark.parametrize("lift", [0, 0.04, 0.07, 0.1])
def test_p_is_that_of_many_real_shufflings(lift):
    rng = np.random.default_rng(0)
    table = (rng.beta(0.3, 4, (2, 20, 20)) + lift * np.eye(20)).astype(np.float32)
    orders = rng.permuted(np.tile(np.arange(20), (100_000, 2, 1)), axis=2)
    sums = table[np.arange(2)[:, None], np.arange(20), orders].sum((1, 2))
    found = permutation_test(table)
    assert found.expected == pytest.approx(sums.mean() / 40, rel=0.01)
    assert found.p == pytest.approx((sums >= 40 * found.observed).mean(), rel=0.35, abs=3e-5)


def test_about_one_in_twenty_unrelated_pairs_is_below_five_percent(save):
    rows = [x for n in range(30) for x in descendants({f"L{n}": []}, 60, seed=n)]
    found = relate(save(rows))
    assert 0.025 < np.mean([x.p < 0.05 for x in found.pairs]) < 0.08 and len(found.groups) == 30


def test_like_lengths_are_no_sign_of_a_connection(save):
    rng = random.Random(0)
    rows = [
        {
            "DOCULECT": name,
            "CONCEPT": n,
            "TOKENS": " ".join(map(rng.choice, ("ptkmnsl", "aeiou") * (1 + n % 4))),
        }
        for name in range(20)
        for n in range(100)
    ]
    assert np.mean([x.p < 0.05 for x in relate(save(rows)).pairs]) < 0.1


def test_the_command_finds_the_groups_and_shows_the_evidence(save, tmp_path):
    rows = two_families() + descendants({"Short": []}, 8, seed=3)
    source = save([{k: x[k] for k in ("DOCULECT", "CONCEPT", "TOKENS")} for x in rows])
    done = run("cldfbench", "em.relate", source, "--output", tmp_path / "pairs.tsv")
    assert done.returncode == 0
    for line in "Group 1: A, B, C", "Group 2: X, Y", "connection: Z", "to tell: Short", "contact":
        assert line in done.stdout
    pairs = {(x["LANGUAGE_A"], x["LANGUAGE_B"]): x for x in rows_of(tmp_path / "pairs.tsv")}
    assert [pairs[x]["RELATED"] for x in (("A", "B"), ("A", "X"), ("A", "Short"))] == [
        "yes",
        "no",
        "too few words",
    ]
    assert float(pairs["A", "B"]["P"]) < 1e-9 and pairs["A", "B"]["WORDS"].count(" : ") == 10


def test_the_result_is_the_same_for_other_names_another_order_and_any_cores(save):
    rows = two_families()
    other = [
        x | {"DOCULECT": str(200 - ord(x["DOCULECT"])), "CONCEPT": x["CONCEPT"][::-1]}
        for x in rows[::-1]
    ]
    first, second = (
        sorted(x.p for x in relate(save(own), jobs=n).pairs) for n, own in ((1, rows), (2, other))
    )
    assert first == second


def test_nursery_words_one_form_for_many_concepts_and_marked_loans_show_no_connection(save):
    assert all(
        map(is_nursery_word, map(tuple, ["mama", "papa", "ata", "na"]))
    ) and not is_nursery_word(tuple("mata"))
    rows = [x | {"LOAN": ""} for x in two_families(loans=15) if x["DOCULECT"] in "AX"]
    assert relate(save(rows)).pairs[0].related == "yes"
    for row in rows:
        number = int(row["CONCEPT"][1:])
        row["LOAN"] = "x" * (number < 15 and row["DOCULECT"] == "X")
        row["TOKENS"] = "s i l o k u" if 15 <= number < 30 else row["TOKENS"]
    assert relate(save(rows)).pairs[0].related == "no"


def test_two_groups_as_wholes_show_what_no_pair_shows(save):
    rng, rows = random.Random(0), []
    for n in range(60):
        root = [rng.choice(x) for x in ("ptkmnsl", "aeiou") * 2]
        for language in "ABCDEFUVWXYZ":  # each keeps a sound of the root only now and then
            form = (
                x if rng.random() < 0.22 else rng.choice(own)
                for x, own in zip(root, ("ptkmnsl", "aeiou") * 2, strict=True)
            )
            rows.append(
                {
                    "DOCULECT": language,
                    "CONCEPT": n,
                    "TOKENS": " ".join(form),
                    "FAMILY": f"F{language < 'G'}",
                }
            )
    across = [x.p for x in relate(save(rows)).pairs if x.language_a < "G" < x.language_b]
    (whole,) = relate(save(rows), group=["FTrue", list("UVWXYZ")]).pairs
    assert whole.related == "yes" and whole.p < np.median(across) / 100


@pytest.mark.parametrize(
    ("group", "message"),
    [([["A"]], "two groups"), (["A", ["A", "B"]], "both groups"), (["A", "Q"], "'Q'")],
)
def test_wrong_groups_are_refused(save, group, message):
    with pytest.raises(InputError, match=message):
        relate(save(two_families()), group=group)


def test_kessler_s_list_has_indo_european_and_three_alone(data):
    path = replace(read(data / "cldf" / "kesslersignificance"), families={})
    groups = [
        ["Albanian", "English", "French", "German", "Latin"],
        ["Hawaiian"],
        ["Navajo"],
        ["Turkish"],
    ]
    assert relate(path).groups == groups == leaves(export(path, "newick", sets="detected").text)
    found = cognate_detect(path)
    mothers = {
        x.language: found.sets[x.id] for x in found.lexicon.words if x.concept.lower() == "mother"
    }
    assert mothers["Navajo"] != mothers["Latin"] == mothers["English"]


def test_trees_leave_the_groups_unjoined_unless_they_are_one_family(save):
    source = save(two_families())
    assert leaves(export(source, "newick").text) == [["A", "B", "C"], ["X", "Y"], ["Z"]]
    assert leaves(export(source, "newick", one_family=True).text) == [list("ABCXYZ")]
    text = export(source, "beast").text
    assert "[Group 2: X Y]" in text and len(Nexus(text).characters.get_matrix()) == 6
    with pytest.raises(InputError, match="Z has no shown connection"):
        export(source, "newick", outgroup="Z")


def test_the_linguist_s_sets_connect_and_a_short_list_needs_only_some_evidence(save):
    rows = descendants({"A": []}, 60) + descendants({"Z": []}, 60, seed=1)
    assert leaves(export(save(rows), "newick").text) == [["A", "Z"]]
    short = [x for x in two_families() if x["DOCULECT"] != "Y" or int(x["CONCEPT"][1:]) < 5]
    found = cognate_detect(save(short))
    assert found.groups == [["A", "B", "C"], ["X", "Y"], ["Z"]]
    stranger = [x for x in two_families() if x["DOCULECT"] != "Z" or int(x["CONCEPT"][1:]) < 20]
    assert ["Z"] in leaves(export(save(stranger), "newick").text)


def test_a_few_judged_lookalikes_in_a_long_list_connect_nothing(save):
    rows = descendants({"A": []}, 200) + descendants({"Z": []}, 200, seed=1)
    for links, groups in (3, [["A"], ["Z"]]), (10, [["A", "Z"]]):
        judged = [row | {"COGID": row["COGID"] if row["COGID"] <= links else ""} for row in rows]
        assert cognate_detect(save(judged), known=True).groups == groups


def test_an_output_that_was_made_as_one_family_is_exported_so(save, tmp_path):
    cognate_detect(save(two_families()), one_family=True, output=tmp_path / "out.tsv")
    assert leaves(export(tmp_path / "out.tsv", "newick").text) == [list("ABCXYZ")]
    assert "made with --one-family" in cognate_detect(tmp_path / "out.tsv").summary()


def test_detection_joins_only_clear_loans_across_groups(save):
    found = cognate_detect(save(two_families(300, loans=1)))
    group = {name: n for n, names in enumerate(found.groups) for name in names}
    across = [x for x in found.cognate_sets().values() if len({group[w.language] for w in x}) > 1]
    assert len(found.groups) == 3 and [x[0].concept for x in across] == ["c0"]


def distant_relatives(concepts):
    """A and B are close, and so are X and Y. The two pairs have one root in sixteen in common."""
    east, west = descendants({"A": [], "B": []}, concepts), descendants(WEST, concepts, seed=1)
    old = {x["CONCEPT"]: x["TOKENS"] for x in east[:concepts:16]}
    rows = east + [x | {"TOKENS": old.get(x["CONCEPT"], x["TOKENS"])} for x in west]
    return [{k: x[k] for k in ("DOCULECT", "CONCEPT", "TOKENS")} for x in rows]


def test_a_list_too_short_for_the_test_is_detected_as_one_family(save):
    source = save(distant_relatives(32))
    assert len(relate(source).groups) == 2
    found, as_one = cognate_detect(source), cognate_detect(source, one_family=True)
    assert not found.project.grouping.strangers.apart.any()
    assert all(
        x.probability >= y.probability for x, y in zip(found.pairs(), as_one.pairs(), strict=True)
    )
    hands = {found.sets[x.id] for x in found.lexicon.words if x.concept == "c0"}
    assert len(hands) == 1


def test_only_a_long_list_or_the_linguist_makes_strangers(save):
    def strangers(rows):
        found = cognate_detect(save(rows))
        return (
            found.project.grouping.strangers.apart.sum() // 2,
            "too short to tell" in found.summary(),
        )

    assert strangers(two_families(300)) == (3, False)
    short = [x for x in two_families(32) if x["DOCULECT"] != "Z"]
    assert strangers(short) == (0, True)
    assert strangers(with_families(short)) == (1, False)


def test_many_words_with_few_concepts_in_common_rule_out_nothing(save):
    rows = [
        x
        for x in two_families(300)
        if (int(x["CONCEPT"][1:]) < 160 if x["DOCULECT"] in EAST else int(x["CONCEPT"][1:]) > 140)
        and x["DOCULECT"] != "Z"
    ]
    assert not cognate_detect(save(rows)).project.grouping.strangers.apart.any()


def test_each_group_is_reconstructed_alone_and_nothing_is_predicted_across(save, tmp_path):
    rows = with_families(
        x
        for x in two_families(loans=12)
        if x["DOCULECT"] != "Y" or x["CONCEPT"] not in ("c0", "c20")
    )
    found = reconstruct(save(rows), output=tmp_path / "out")
    assert (
        leaves(found.tree) == [["A", "B", "C"], ["X", "Y"], ["Z"]]
        and "too few sets: Z" in found.summary()
    )
    assert all(len({m.word.language in EAST for m in x.reflexes}) == 1 for x in found.protoforms)
    assert len({x.number for x in found.patterns}) == len(found.patterns)
    assert leaves(reconstruct(save(rows), tree=tmp_path / "out" / "tree.nwk").tree) == leaves(
        found.tree
    )
    predicted = fill(save(rows)).rows
    assert {x.concepts[0] for x in predicted if x.language == "Y"} >= {"c0", "c20"}
    assert all(
        (m.word.language in EAST) == (x.language in EAST) for x in predicted for m in x.based_on
    )
    assert "Z" not in {x.language for x in predicted}


@pytest.mark.parametrize(
    ("outgroup", "at_root"), [((), [1, 1, 3]), ("A", [1, 1, 3]), ("Z", [1, 4])]
)
def test_languages_that_share_no_set_hang_at_the_root(save, outgroup, at_root):
    rows = descendants(EAST | {"Y": [], "Z": []}, 25)
    source = save([x | {"COGID": x["COGID"] + 100 * "YZ".find(x["DOCULECT"]) + 100} for x in rows])
    made, found = (
        export(source, "newick", outgroup=outgroup),
        reconstruct(source, outgroup=outgroup),
    )
    for text, notes in made, (found.tree, found.notes):
        (tree,) = newick.loads(text)
        assert sorted(len(x.get_leaves()) for x in tree.descendants) == at_root
        assert not any("100" in (x.name or "") for x in tree.descendants)
        assert any(x.endswith("at the root: A, B, C | Y | Z") for x in notes)


def test_a_short_list_is_named_also_beside_strangers(save):
    rows = [x for x in two_families(300) if x["DOCULECT"] != "Z" or int(x["CONCEPT"][1:]) < 20]
    notes = export(save(rows), "newick").notes
    (untold,) = [x for x in notes if "too short to tell" in x]
    assert untold.endswith(
        ": (A, B, C) with (Z); (X, Y) with (Z)"
    ) and "no shown connection" in str(notes)
    assert untold in relate(save(rows)).notes


def test_groups_that_pass_as_wholes_are_named_by_relate_too(save):
    source = save(distant_relatives(40))
    for notes in relate(source).notes, export(source, "newick").notes:
        assert "Taken as one group, since they pass the test as wholes: X, Y with A, B" in notes
        assert "Too few words" not in str(notes)
