"""LingPy's `Alignments` and LingRex's `CoPaR` take our sets, as docs/manual/python.md says."""

import re
import shutil

import lingpy
import pytest
from lingrex.copar import CoPaR
from lingrex.util import add_structure

from lingpy_em import cognate_detect, to_alignments
from tests.helpers import EXAMPLE, ROOT, rows_of

PAGE = ROOT / "docs" / "manual" / "python.md"
RECIPE = PAGE.read_text("utf-8").partition("## Continuing with LingPy")[2]
BLOCKS = re.findall(r"(?s)```python\n(.*?)```", RECIPE)


def table(header, *rows):
    lines = [f"ID|DOCULECT|CONCEPT|{header}", *(f"{i}|{row}" for i, row in enumerate(rows, 1))]
    return "\n".join(lines).replace("|", "\t")


def column(wordlist, name):
    return {i: str(wordlist[i, name]) for i in wordlist}


def patterns_of(alignments, ref):
    add_structure(alignments, model="cv")
    patterns = CoPaR(alignments, ref=ref, minrefs=2)
    patterns.get_sites()
    return {" ".join(reflexes) for _, reflexes in patterns.sites.values()}


def test_the_page_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    (saved, in_memory, direct), names = BLOCKS, {}
    for block in saved, in_memory:
        exec(block, names)
        found = names["patterns"]
        reflexes = (dict(zip(found.cols, pattern, strict=True)) for _, pattern in found.clusters)
        assert ("t", "k") in {(x["Maori"], x["Hawaiian"]) for x in reflexes}
    assert rows_of(tmp_path / "patterns.tsv")
    exec(direct, names)


@pytest.mark.parametrize("in_memory", [False, True])
def test_lingpy_takes_emids_for_sets_of_morphemes(save, tmp_path, in_memory):
    path = save(table("IPA|TOKENS", "A|sun|x|m a t a + r i", "B|sun|x|r i + m a t"))
    if in_memory:
        (source := lingpy.Wordlist(str(path))).cluster(method="em", partial=True)
    else:
        cognate_detect(path, partial=True, output=(source := str(tmp_path / "out.tsv")))
    alignments = lingpy.Alignments(source, ref="emids")
    alignments.align()
    assert column(alignments, "alignment")[2] == "r i + m a t -"
    assert patterns_of(alignments, "emids") == {"m m", "a a", "t t", "a -", "r r", "i i"}


@pytest.mark.parametrize("output", ["out.tsv", "cldf", None])
@pytest.mark.parametrize("boundary", [" ", " _ ", " + + "])
def test_morphemes_get_one_plus_between_them(save, tmp_path, output, boundary):
    rows = f"A|sun|m a ⁵⁵{boundary}l i ²¹", f"B|sun|l i ²¹{boundary}m a ⁵⁵", "C|sun|"
    path = save(table("TOKENS", *rows))
    if output:
        cognate_detect(path, partial=True, output=(source := tmp_path / output))
    else:
        (source := lingpy.Wordlist(str(path))).cluster(method="em", partial=True)
    alignments = to_alignments(source, sets="detected")
    assert column(alignments, "tokens") == {1: "m a ⁵⁵ + l i ²¹", 2: "l i ²¹ + m a ⁵⁵"}
    assert alignments[1, "cogids"] == alignments[2, "cogids"][::-1]
    assert patterns_of(alignments, "cogids") == {
        f"{x} {x}" for x in ["m", "a", "⁵⁵", "l", "i", "²¹"]
    }


def test_only_inherited_words_share_a_set(save):
    rows = ["A|one|t a|x", "B|one|k a|x", "C|one|p a|-x", "D|one|s a|0", "E|one|h a|0"]
    path = save(table("TOKENS|COGID", *rows, "F|one|? t a|x", "G|one|f a|x"))
    alignments = to_alignments(path, sets="expert", exclude_language="G")
    assert column(alignments, "cogid") == {1: "1", 2: "1", 3: "2", 4: "3", 5: "4"}
    assert patterns_of(alignments, "cogid") == {"t k Ø Ø Ø", "a a Ø Ø Ø"}


def test_a_repeated_morpheme_keeps_its_own_segments(save):
    path = save(table("TOKENS|COGIDS", "A|one|t a + t a n|7 7", "B|one|k a|7"))
    alignments = to_alignments(path)
    alignments.align()
    assert column(alignments, "alignment") == {1: "t a + t a n", 2: "k a"}
    assert patterns_of(alignments, "cogids") == {"t k", "a a"}


def test_the_linguists_alignment_is_kept_without_its_brackets(save):
    rows = "A|one|t a n|1|t a - ( n )", "B|one|t a|1|t - a ( - )"
    alignments = to_alignments(save(table("TOKENS|COGID|ALIGNMENT", *rows)))
    assert patterns_of(alignments, "cogid") == {"t t", "a -", "- a", "n -"}


def test_the_sets_of_a_clustered_wordlist_are_not_detected_again():
    wordlist = lingpy.Wordlist(str(EXAMPLE))
    wordlist.cluster(method="em", threshold=0.99)
    assert column(to_alignments(wordlist, sets="detected"), "cogid") == column(wordlist, "emid")
    assert column(to_alignments(wordlist), "cogid") == column(wordlist, "cogid")
