"""What is made of sets that span meanings: groups, trees, predictions, exports and scores."""

import csv
import random

import lingpy
import pytest

import lingpy_em
from lingpy_em import InputError
from lingpy_em.data.analysis import Member, typical_gloss
from lingpy_em.data.word import Word, has_concepts
from lingpy_em.numeric.partitions import pair_scores
from tests.helpers import ROOT, descendants, run_here

DICTIONARIES = ROOT / "examples" / "dictionaries.tsv"
WEST, EAST = [("p", "f"), ("k", "x")], [("t", "r"), ("s", "h")]
CHANGES = {"A": WEST, "B": [*WEST, ("u", "y")], "C": EAST, "D": [*EAST, ("e", "i")], "E": []}


def dictionaries(changes, size=60, seed=0, has=lambda language, root: True):
    """Hardly any gloss is the same in two languages, but their first senses agree."""
    return [
        row
        | {"CONCEPT": f"sense{n}" + f"; {row['DOCULECT']}{n} (rare)" * (n < size)}
        | {"COGID": 1000 * seed + n}
        for row in descendants(changes, size, seed)
        if has(row["DOCULECT"], n := row["COGID"])
    ]


def without_sets(rows):
    return [{key: x for key, x in row.items() if key != "COGID"} for row in rows]


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), delimiter="\t"))


def test_a_wordlist_with_many_gaps_still_has_concepts():
    def words(gloss):
        return [Word(0, f"L{n + k}", gloss(n, k), ("a",)) for n in range(20) for k in (0, 1)]

    assert has_concepts(words(lambda n, k: f"c{n}"))
    assert not has_concepts(words(lambda n, k: f"c{n}.{k * (n % 2)}"))


def test_dictionaries_are_grouped_by_the_entries_whose_senses_agree(save, tmp_path):
    rows = dictionaries({"A": WEST, "C": EAST}) + dictionaries({"X": WEST, "Y": EAST}, seed=1)
    path = save(without_sets(rows))
    found = lingpy_em.relate(path, output=tmp_path / "tests.tsv")
    assert found.groups == [["A", "C"], ["X", "Y"]]
    one = found.pairs[0].words[0]
    assert one.word_a.concept.replace("A", "C") == one.word_b.concept
    assert (
        f"‘{one.word_a.concept}’ : ‘{one.word_b.concept}’"
        in table(tmp_path / "tests.tsv")[0]["WORDS"]
    )
    random.Random(0).shuffle(rows)
    again = lingpy_em.relate(save(without_sets(rows), "shuffled.tsv"))
    assert [x.p for x in again.pairs] == [x.p for x in found.pairs]
    assert lingpy_em.Project(save(rows, "sets.tsv")).groups == found.groups


def test_the_tree_rests_on_sounds_and_not_on_which_words_were_recorded(save, tmp_path):
    # The entries that are missing would join A with C, and B with D.
    rows = dictionaries(CHANGES, 45, has=lambda x, n: x not in ("", "AC", "BD")[n % 3])
    rows += [
        {"DOCULECT": "A", "CONCEPT": f"agent {n}", "TOKENS": f"m a + {rows[0]['TOKENS']} + {n}"}
        | {"COGID": rows[0]["COGID"]}
        for n in ("n a", "l i", "m u")
    ]
    found = lingpy_em.reconstruct(save(rows), outgroup="E", output=tmp_path / "out")
    assert {"A-B", "C-D"} <= {x.clade for x in found.innovations}
    assert {x.kind for x in found.innovations} == {"sound change"}
    assert any("tree rests only on the sounds" in x for x in found.notes)
    number = rows[0]["COGID"]
    (form,) = (x for x in found.protoforms if x.set_id == str(number))
    assert " ".join(form.segments) == descendants({"E": []}, 45)[number - 1]["TOKENS"]
    assert form.concepts == [f"sense{number}; A{number} (rare)"]
    (row,) = (x for x in table(tmp_path / "out/protoforms.tsv") if x["SET"] == str(number))
    assert "‘agent n a’" in row["REFLEXES"]


def test_a_dictionary_without_cognates_stays_out_of_the_tree(save):
    rows = dictionaries({"A": WEST, "C": EAST}, 40) + dictionaries({"X": []}, 40, seed=1)
    found = lingpy_em.reconstruct(save(rows))
    assert len(found.tree.splitlines()) == 2 and len(found.protoforms) == 40
    assert "Not reconstructed, since their group has too few sets: X" in found.notes


def test_a_gloss_that_two_branches_share_makes_no_new_word(save):
    rows = dictionaries(CHANGES, 20, has=lambda x, n: (n, x) not in {(1, "A"), (1, "B")})
    new = {"CONCEPT": "", "TOKENS": "l o m b u", "COGID": 99}
    rows += [{"DOCULECT": x} | new for x in "AB"]
    rows = [x | {"CONCEPT": "dog"} if x["COGID"] in (1, 99) else x for x in rows]
    tree = save("(E,((A,B),(C,D)));", "tree.nwk")

    def kinds(rows, name):
        return {x.kind for x in lingpy_em.reconstruct(save(rows, name), tree=tree).innovations}

    assert kinds(rows, "dictionaries.tsv") == {"sound change"}
    wordlist = [x | {"CONCEPT": x["CONCEPT"].split(";")[0]} for x in rows]
    assert kinds(wordlist, "wordlist.tsv") == {"sound change", "new word"}


def test_the_derivatives_of_one_language_do_not_decide_the_meaning():
    glosses = [("A", f"apply for {x}") for x in ("work", "leave", "help")]
    glosses += [("A", "to call"), ("B", "call, shout"), ("C", "call out; shout")]
    members = [Member(Word(0, *x, ("a",)), None) for x in glosses]
    assert typical_gloss(members) == "call, shout"


def test_fill_predicts_the_reflex_that_a_dictionary_lacks(save):
    lacking = {1: "B", 2: "BCD", 3: "BCDE"}
    rows = dictionaries(
        CHANGES, has=lambda x, n: x not in lacking.get(n, "") and (n < 40 or (x in "CD") == n % 2)
    )
    due = {x["COGID"]: x["TOKENS"] for x in descendants({"B": CHANGES["B"]}, 60)}
    for n, form in (1, due[1]), (2, "ʒ" + due[2][1:]):
        rows.append({"DOCULECT": "B", "CONCEPT": f"other {n}", "TOKENS": form, "COGID": 100 + n})
    found = lingpy_em.fill(path := save(rows), language="B")
    by_set = {int(x.set_id): x for x in found.rows}
    assert [" ".join(by_set[n].form) for n in (1, 2)] == [due[1], due[2]]
    assert by_set[1].concepts == ["sense1; A1 (rare)"]
    assert by_set[1].similar.concept == "other 1" and by_set[2].similar is None
    assert 3 not in by_set  # only one language has it
    every = {int(x.set_id): x for x in lingpy_em.fill(path, language="B", all_sets=True).rows}
    assert every[1].presence > 0.5 > every[41].presence  # B lacks what only C and D have


def test_check_finds_a_typo_in_a_dictionary(save):
    rows = dictionaries(CHANGES)
    rows[7]["TOKENS"] = "ʒ" + rows[7]["TOKENS"][1:]
    (first,) = lingpy_em.check(save(rows), top=1).rows
    assert first.member.word.concept == rows[7]["CONCEPT"]


@pytest.mark.parametrize("kind", ["beast", "mrbayes", "splitstree", "newick"])
def test_exports_by_concept_refuse_dictionaries(kind):
    with pytest.raises(InputError, match=r"counts cognates by concept.*reconstruct$"):
        lingpy_em.export(DICTIONARIES, kind)


def test_a_set_with_two_concepts_gives_a_character_in_each(save):
    rows = descendants({"A": WEST, "C": EAST}, 10)
    apart = lingpy_em.export(save(rows), "splitstree")
    rows = [x | {"COGID": 1} if x["COGID"] == 2 else x for x in rows]
    joined = lingpy_em.export(save(rows, "joined.tsv"), "splitstree")
    assert "10 concepts, 10 sets" in joined.notes[0] and joined.notes[0] == apart.notes[0]


def test_correspondences_of_dictionaries_serve_as_weights(tmp_path):
    made = lingpy_em.export(DICTIONARIES, "correspondences", output=tmp_path / "sounds.tsv")
    assert "English\tGerman\tθ\td\t" in made.text or "English\tθ\tGerman\td\t" in made.text
    found = lingpy_em.cognate_detect(
        DICTIONARIES, across_meanings=True, weights=tmp_path / "sounds.tsv"
    )
    assert found.weights and found.sets[25] == found.sets[65]  # house, Haus


def test_pairs_are_of_different_languages():
    assert pair_scores([1, 1, 1, 2], [1, 1, 2, 2], "ABAB") == (0.5, 0.5, 0.5)


def test_evaluate_scores_the_pairs_across_meanings(save):
    (row,) = lingpy_em.evaluate(DICTIONARIES, across_meanings=True)
    assert row.pairs.f > 0.5 and 0.5 < row.all_words.f < 1
    printed = run_here("lingpy-em", "evaluate", DICTIONARIES, "--across-meanings").stdout
    assert "pairs F" in printed and f"{row.pairs.f:.3f}" in printed
    alone = lingpy_em.bcubed(lingpy_em.read(DICTIONARIES), {})
    assert alone.all_words.recall < 0.5
    # These experts have judged only within concepts.
    (row,) = lingpy_em.evaluate(save(descendants(CHANGES, 10)), across_meanings=True)
    assert row.pairs is None


def test_what_needs_concepts_says_so(save):
    with pytest.raises(InputError, match="--donor compares words for the same concept"):
        lingpy_em.cognate_detect(DICTIONARIES, across_meanings=True, donor="German")
    with pytest.raises(InputError, match="takes the output of detect"):
        lingpy_em.fill(DICTIONARIES, sets="anew")


def test_words_that_passed_between_families_of_dictionaries(save):
    rows = without_sets(dictionaries({"A": [], "B": WEST}, 40) + dictionaries({"X": []}, 40, 1))
    loans = ["k a r t o f e l", "t e l e f o n i", "m a ʃ i n a d u"]
    for n, form in enumerate(loans):
        rows += [{"DOCULECT": x, "CONCEPT": f"loan{n}, {x}", "TOKENS": form} for x in "ABX"]
    rows = [x | {"FAMILY": "two" if x["DOCULECT"] == "X" else "one"} for x in rows]
    found = lingpy_em.cognate_detect(save(rows), across_meanings=True)
    passed = {" ".join(found.analysis.words[row].segments) for row, _ in found.analysis.borrowings}
    assert found.groups == [["A", "B"], ["X"]] and passed >= set(loans)


def test_a_lingpy_wordlist_is_clustered_across_meanings(save):
    rows = without_sets(dictionaries({"A": WEST, "E": []}, 40))
    wordlist = lingpy.Wordlist(str(save([{"ID": n} | x for n, x in enumerate(rows, 1)])))
    wordlist.cluster(method="em", across_meanings=True)
    assert sum(wordlist[n, "emid"] == wordlist[n + 40, "emid"] for n in range(1, 41)) > 30


def test_a_wordlist_that_looks_like_dictionaries_takes_a_donor_and_an_export(save):
    rows = descendants(CHANGES, 60)
    # Half of the concepts are in one language, and the others in two.
    pairs = "AB", "C", "AC", "D", "AD", "E", "AE", "B"
    rows = [x for x in rows if x["DOCULECT"] in pairs[x["COGID"] % 8]]
    path = save(rows)
    assert not lingpy_em.read(path).has_concepts
    loans = lingpy_em.cognate_detect(path, donor="A").analysis.suspected_loans
    assert len(loans) == sum(x["DOCULECT"] != "A" for x in rows)
    assert any(x.probability > 0 for x in loans.values())
    assert "60 concepts" in lingpy_em.export(path, "splitstree").notes[0]
    spanning = save([x | {"COGID": x["COGID"] // 2 + 1} for x in rows], "spanning.tsv")
    for source, options in (spanning, {}), (path, {"across_meanings": True}):
        with pytest.raises(InputError, match="these are dictionaries"):
            lingpy_em.Project(source, donor="A", **options)
    with pytest.raises(InputError, match="these are dictionaries"):
        lingpy_em.export(spanning, "newick")
