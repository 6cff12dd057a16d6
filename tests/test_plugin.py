import inspect

import lingpy
import pytest
from lingpy.compare.partial import Partial
from lingpy.evaluate.acd import bcubes

import lingpy_em
from lingpy_em import InputError, plugin
from tests.helpers import EXAMPLE


def column(wordlist, name):
    return {i: wordlist[i, name] for i in wordlist}


@pytest.mark.parametrize("kind", [lingpy.Wordlist, lingpy.LexStat, Partial, lingpy.Alignments])
def test_every_kind_of_wordlist_clusters(kind):
    wordlist = kind(str(EXAMPLE))
    experts = column(wordlist, "cogid")
    assert wordlist.cluster(method="em") is None
    assert bcubes(wordlist, "cogid", "emid", pprint=False)[2] > 0.75
    result = wordlist.cognate_detect(model="paper", prior="fixed")
    assert column(wordlist, "emid") == result.sets
    assert column(wordlist, "em_confidence") == pytest.approx(result.confidence, abs=0.005)
    assert wordlist.params["cluster"] == "em_single_0.10"
    assert column(wordlist, "cogid") == experts


def test_the_column_serves_alignments_trees_and_output(tmp_path):
    wordlist = lingpy.Wordlist(str(EXAMPLE))
    wordlist.cluster(method="em")
    wordlist.calculate("tree", ref="emid")
    clades = [set(node.getTipNames()) for node in wordlist.tree.nontips()]
    assert {"English", "German", "Dutch", "Swedish"} in clades

    wordlist.output("tsv", filename=str(tmp_path / "out"))
    assert "# lingpy-em" in (tmp_path / "out.tsv").read_text("utf-8")
    alignments = lingpy.Alignments(wordlist, ref="emid")
    alignments.align()
    assert list(alignments[2, "alignment"])[:4] == ["h", "a", "n", "t"]
    assert 2 in alignments.msa["emid"][wordlist[1, "emid"]]["ID"]


def test_unjudged_words_are_not_cognate_with_each_other():
    forms = {"A": "hant", "B": "hand", "C": "?", "D": "?"}
    rows = {i: [language, "hand", form, "x"] for i, (language, form) in enumerate(forms.items(), 1)}
    wordlist = lingpy.Wordlist({0: ["doculect", "concept", "ipa", "id"], **rows})
    wordlist.cluster(method="em")
    assert column(wordlist, "emid") == {1: 1, 2: 1, 3: 2, 4: 3}


def test_a_column_is_replaced_only_when_asked():
    wordlist = lingpy.Wordlist(str(EXAMPLE))
    with pytest.raises(InputError, match="'cogid' exists"):
        wordlist.cluster(method="em", ref="COGID")
    wordlist.cluster(method="em", ref="COGID", override=True)
    assert column(wordlist, "cogid") == lingpy_em.cognate_detect(EXAMPLE).sets


def test_the_function_leaves_the_wordlist_alone():
    wordlist = lingpy.Wordlist(str(EXAMPLE))
    lingpy_em.cognate_detect(wordlist)
    assert "emid" not in wordlist.header


@pytest.mark.parametrize("args", [(), ("turchin",), ("edit-dist", "single", 0.5)])
def test_lexstat_keeps_its_own_methods(args):
    plugin.register(lingpy)
    original = lingpys_own_cluster()
    ours, theirs = lingpy.LexStat(str(EXAMPLE)), lingpy.LexStat(str(EXAMPLE))
    ours.cluster(*args, ref="test")
    original(theirs, *args, ref="test")
    assert column(ours, "test") == column(theirs, "test")
    assert ours.params == theirs.params


def lingpys_own_cluster():
    original = inspect.unwrap(lingpy.LexStat.cluster)
    assert original.__module__ == "lingpy.compare.lexstat"
    return original


def test_a_plain_wordlist_points_to_lexstat_for_other_methods():
    with pytest.raises(InputError, match=r"make it a lingpy\.LexStat"):
        lingpy.Wordlist(str(EXAMPLE)).cluster(method="sca")


def test_lexstat_takes_the_keywords_of_its_own_methods_and_warns():
    wordlist = lingpy.LexStat(str(EXAMPLE))
    with pytest.warns(UserWarning, match="does not use gop, inflation, scale, verbose$") as caught:
        wordlist.cluster("em", "single", 0.6, 0.5, gop=-1, inflation=2, verbose=False, ref="new")
    assert caught[0].filename == __file__
    expected = lingpy_em.cognate_detect(wordlist, cluster_method="single", threshold=0.6)
    assert column(wordlist, "new") == expected.sets
    with pytest.raises(TypeError, match="'treshold'"):
        wordlist.cluster(method="em", treshold=0.5)
    with pytest.raises(InputError, match="one of single, upgma, complete, not 'infomap'"):
        wordlist.cluster(method="em", cluster_method="infomap")


def test_lexstat_shows_the_keywords_and_the_help_of_both():
    plugin.register(lingpy)
    both = (inspect.signature(f).parameters for f in (lingpys_own_cluster(), plugin.cluster))
    assert inspect.signature(lingpy.LexStat.cluster).parameters.keys() == set().union(*both)
    assert lingpy.LexStat.cluster.__doc__.count(plugin.cluster.__doc__) == 1
    assert inspect.getdoc(lingpys_own_cluster()) in lingpy.LexStat.cluster.__doc__
