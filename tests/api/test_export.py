import random
import shutil
import subprocess

import newick
import numpy as np
import pytest
from commonnexus import Nexus

from benchmarks.trees import quartet_distance
from lingpy_em import InputError, cognate_detect, export, read
from lingpy_em.api.exports import KINDS
from lingpy_em.formats.exports.newick import trees_text
from lingpy_em.formats.exports.taxa import taxa_of
from lingpy_em.history.characters import Characters, Concept
from lingpy_em.history.trees import build_tree, join_neighbours
from lingpy_em.support.workers import Workers
from tests.helpers import EXAMPLE, descendants

WORDS = """DOCULECT\tCONCEPT\tIPA\tCOGID\tLOAN
A (x)\thand\tmano\t1\t
A x\thand\tmano\t1\t
A x\thand\tkeir\t2\t
Ñu; [end]\thand\tkeir\t2\t
12\thand\tmano\t-1\t
A (x)\t1 'eye'\toko\t1\t
A x\t1 'eye'\toko\t1\tyes
Ñu; [end]\t1 'eye'\tmata\t2\t
Ñu; [end]\t1 'eye'\toko\t0\t
"""
#: eye: 1, 2, a loan; hand: 1, 2, a loan.
STATES = {"x12": "???001", "A_x_2": "100100", "A_x": "001110", "Nu_end": "?1?010"}


def states(text):
    matrix = Nexus(text).characters.get_matrix()
    return {taxon: "".join(s or "?" for s in row.values()) for taxon, row in matrix.items()}


def test_splitstree_has_missing_data_synonyms_and_loans_right(save):
    assert states(export(save(WORDS), "splitstree", sets="expert").text) == STATES


def test_beast_has_an_ascertainment_column_for_each_concept(save):
    text = export(save(WORDS), "beast", sets="expert").text
    zero = {taxon: "?" if taxon == "x12" else "0" for taxon in STATES}
    assert states(text) == {t: f"{zero[t]}{row[:3]}0{row[3:]}" for t, row in STATES.items()}
    assert "CHARSET x1_eye = 1-4;" in text and "CHARSET hand = 5-8;" in text


def test_a_marked_loan_is_not_shared_by_detection_either(save):
    rows = states(export(save(WORDS), "splitstree", sets="detected").text)
    assert not any(a == b == "1" for a, b in zip(rows["x12"], rows["A_x_2"], strict=True))


def test_partial_sets_are_characters(save):
    path = save("DOCULECT\tCONCEPT\tTOKENS\nA\tmoon\tm u n + l i\nB\tmoon\tl i\n")
    assert sorted(states(export(path, "splitstree", partial=True).text)["B"]) == ["0", "1"]


@pytest.mark.skipif(not shutil.which("mb"), reason="MrBayes is not installed")
def test_mrbayes_sums_up_trees_of_languages_named_like_its_commands(save, tmp_path):
    rows = (f"{name},I,mi,{n % 2 + 1}\n" for n, name in enumerate(["begin", "Tree", "end", "all"]))
    export(
        save("DOCULECT,CONCEPT,IPA,COGID\n" + "".join(rows)), "mrbayes", output=tmp_path / "a.nex"
    )
    commands = "set autoclose=yes\nexecute a.nex\nmcmc ngen=200 samplefreq=20\nsumt\nquit\n"
    done = subprocess.run(
        ["mb"], input=commands, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert "Clade credibility" in done.stdout and "Error" not in done.stdout


@pytest.mark.skipif(not shutil.which("mb"), reason="MrBayes is not installed")
def test_mrbayes_runs_a_chain(save, tmp_path):
    export(save(WORDS), "mrbayes", sets="expert", output=tmp_path / "sets.nex")
    commands = "set autoclose=yes nowarn=yes\nexecute sets.nex\nmcmc ngen=200 samplefreq=50\nquit\n"
    done = subprocess.run(
        ["mb"], input=commands, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert "Analysis completed" in done.stdout and "Error" not in done.stdout
    assert "Defining new matrix with 4 taxa and 6 characters" in done.stdout
    assert "noabsencesites" in done.stdout.lower()


@pytest.mark.parametrize("seed", range(5))
def test_neighbour_joining_recovers_an_additive_tree(seed):
    rng, size = np.random.default_rng(seed), 9
    groups = [frozenset([leaf]) for leaf in range(size)]
    clades = list(groups)
    while len(groups) > 2:
        rng.shuffle(groups)
        groups.append(groups.pop() | groups.pop())
        clades.append(groups[-1])
    inside = np.array([[leaf in clade for leaf in range(size)] for clade in clades])
    distances = np.tensordot(
        rng.uniform(0.1, 1, len(clades)), inside[:, :, None] != inside[:, None], 1
    )
    expected = {frozenset(range(size)) - clade if 0 in clade else clade for clade in clades}
    assert join_neighbours(distances)[1] == expected


def test_the_tree_has_the_families_with_support():
    (tree,) = newick.loads(export(EXAMPLE, "newick", sets="detected").text)
    assert {frozenset(child.get_leaf_names()): child.name for child in tree.descendants} == {
        frozenset(["English", "German", "Dutch", "Swedish"]): "100",
        frozenset(["Italian", "Spanish", "French"]): "100",
    }


@pytest.mark.parametrize("names", ["AB", "ABC", "ABCDE"])
def test_trees_of_few_and_identical_languages(save, names):
    path = save("DOCULECT,CONCEPT,IPA,COGID\n" + "".join(f"{name},I,mi,1\n" for name in names))
    (tree,) = newick.loads(export(path, "newick").text)
    assert sorted(tree.get_leaf_names()) == list(names)
    assert "100" not in [node.name for node in tree.walk()]


def test_the_quartet_distance_counts_what_the_gold_tree_resolves():
    names = list("abcde")
    assert quartet_distance("(((a,b),c),(d,e));", names, "((a,b),c,d,e);", names) == 0
    assert quartet_distance("(((a,c),b),(d,e));", names, "((a,b),c,d,e);", names) == pytest.approx(
        2 / 3
    )


@pytest.mark.parametrize("kind", [x for x in KINDS if x != "pdf"])  # it has no text
def test_the_order_of_rows_has_no_bearing(save, kind):
    header, *rows = (line for line in EXAMPLE.read_text("utf-8").splitlines() if line[0] != "#")
    assert export(save("\n".join([header, *rows[::-1]])), kind).text == export(EXAMPLE, kind).text


def test_the_input_is_spared():
    with pytest.raises(InputError, match="is the input"):
        export(EXAMPLE, "beast", output=EXAMPLE, force=True)


def test_a_borrowed_morpheme_is_not_shared(save):
    path = save("DOCULECT,CONCEPT,TOKENS,COGIDS\nA,moon,m u + l i,1 2\nB,moon,m u + l i,1 -2\n")
    rows = states(export(path, "splitstree", sets="detected", partial=True).text)
    assert sum(a == b == "1" for a, b in zip(rows["A"], rows["B"], strict=True)) == 1


def test_missing_data_gives_no_support(save):
    words = ["A,x", "O'o,x", "A,y", "汉语,y", "D,x", "D,y"]
    made = export(
        save("DOCULECT,CONCEPT,IPA,COGID\n" + "".join(f"{w},mi,1\n" for w in words)), "newick"
    )
    (tree,) = newick.loads(made.text)
    assert {leaf.unquoted_name for leaf in tree.get_leaves()} == {"A", "O_o", "HanYu", "D"}
    assert not any(int(node.name or 0) > 50 for node in tree.walk() if node.descendants)
    assert any("estimated: O'o and 汉语" in note for note in made.notes)


def test_a_language_has_one_name_in_the_tree_and_the_matrix_whoever_is_excluded(save):
    names = ["A x", "A_x", "A (x)", "Hawai'i", "Русский"]
    path = save("DOCULECT,CONCEPT,IPA,COGID\n" + "".join(f"{name},I,mi,1\n" for name in names))
    tree, matrix = (export(path, to, exclude_language="A x") for to in ("newick", "beast"))
    taxa = {"A_x", "A_x_3", "Hawai_i", "Russkiy"}
    assert set(newick.loads(tree.text)[0].get_leaf_names()) == states(matrix.text).keys() == taxa
    assert "Renamed: A_x_3 is A (x), Hawai_i is Hawai'i, Russkiy is Русский" in tree.notes


def supports(save, concepts, languages, concept_names):
    """By the places of a clade's languages. Each concept is a string of their sets."""
    forms = (row["TOKENS"] for row in descendants({"any": []}, len(concepts)))
    rows = [
        {"DOCULECT": name, "CONCEPT": concept, "TOKENS": form, "COGID": f"{n + 1}{x}"}
        for n, (concept, form, sets) in enumerate(zip(concept_names, forms, concepts, strict=True))
        for name, x in zip(languages, sets, strict=True)
    ]
    (tree,) = newick.loads(export(save(rows), "newick", one_family=True).text)
    return {
        frozenset(map(languages.index, node.get_leaf_names())): int(node.name)
        for node in tree.walk()
        if node.descendants and node.name
    }


def test_the_names_of_concepts_and_languages_have_no_bearing_on_support(save):
    rng = random.Random(0)
    concepts = ["".join(rng.choices("001", k=6)) for _ in range(20)]
    names = [f"c{n}" for n in range(20)]
    expected = supports(save, concepts, "ABCDEF", names)
    assert any(10 < support < 90 for support in expected.values())
    assert supports(save, concepts, "ABCDEF", names[::-1]) == expected
    assert supports(save, concepts, "DFBEAC", names) == expected


def test_a_tie_between_two_trees_supports_neither_more():
    """A and B share as much as A and C do, in any sample of the concepts."""
    states = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1]], np.int8)
    characters = object.__new__(Characters)
    characters.languages, characters.concepts = list("ABCD"), [Concept("I", list("1234"), states)]
    found = [x.support for x in build_tree(characters, Workers(1)) if x.support is not None]
    assert found and all(35 < support < 65 for support in found)


def test_an_output_of_ours_is_exported_as_it_stands(save, tmp_path):
    plain = save(EXAMPLE.read_text("utf-8").replace("COGID", "OLD"))
    result = cognate_detect(
        plain, exclude_column="OLD", threshold=0.95, output=tmp_path / "sets.tsv"
    )
    assert (
        export(tmp_path / "sets.tsv", "mrbayes")
        .notes[0]
        .endswith(f" {len(result.cognate_sets())} sets")
    )


def test_an_unfinished_list_is_completed(save):
    made = export(save(WORDS), "splitstree")
    assert "completed by detection" in made.notes[0]
    assert "?" not in states(made.text)["Nu_end"]


def test_a_tree_as_deep_as_it_is_wide(save):
    lexicon = read(
        save("DOCULECT,CONCEPT,IPA,COGID\n" + "".join(f"L{n},I,mi,1\n" for n in range(600)))
    )
    characters = Characters(lexicon.analysis(), "dialects")
    tree = build_tree(characters, Workers(), replicates=0)
    assert trees_text([tree], taxa_of(characters.languages)).count("L") == 600
