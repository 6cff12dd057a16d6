"""FigTree, ape, BEAST 2, MrBayes, R and pandas read our files, and we read their trees.

The paths are those of Debian's packages figtree, beast2-mcmc, r-cran-ape and mrbayes.
"""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import newick
import pytest

from lingpy_em import cognate_detect, export, reconstruct
from tests.helpers import ROOT, descendants

SCRIPTS = Path(__file__).with_name("other_programs")
JARS = "/usr/share/java/figtree.jar", "/usr/share/beast2-mcmc/BEAST.base.jar"
#: Two pairs of sisters, and an outgroup.
TAXA = {
    "Hawai'i (O'ahu)": "Hawai_i_O_ahu",
    "Русский": "Russkiy",
    '12 [a;b], "c":': "x12_a_b_c",
    "Māori-N": "Maori_N",
    "End": "xEnd",
}
SISTERS = [{"Hawai_i_O_ahu", "Russkiy"}, {"x12_a_b_c", "Maori_N"}]


def output_of(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", timeout=120, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def nodes_read_by(reader, path):
    """For the tips of each node, its label and its length."""
    if reader == "ape":
        if output_of("Rscript", "-e", "cat(requireNamespace('ape'))") != "TRUE":
            pytest.skip("R's package ape is not installed")
        text = output_of("Rscript", SCRIPTS / "read_trees.R", path)
    else:
        if not all(Path(jar).exists() for jar in JARS):
            pytest.skip("FigTree or BEAST 2 is not installed")
        # Java's encoding on Windows was this one until version 18.
        options = "-Dfile.encoding=cp1252", "-cp", os.pathsep.join(JARS)
        text = output_of("java", *options, SCRIPTS / "ReadTrees.java", reader, path)
    rows = (line.split("\t") for line in text.splitlines())
    return {frozenset(tips): (label, round(float(length), 5)) for label, length, *tips in rows}


@pytest.fixture
def words(save):
    """Each pair of sisters has some words of its own, and so has each language."""
    rows = descendants({name: [] for name in TAXA}, 40)
    for row in rows:
        language, concept = list(TAXA).index(row["DOCULECT"]), row["COGID"]
        if concept % 5 == language // 2:
            row["COGID"] += 100
        elif concept == 4 + 5 * language:
            row["COGID"] += 200
    return save(rows)


@pytest.mark.parametrize("reader", ["figtree", "beast", "ape"])
@pytest.mark.parametrize("command", ["export", "reconstruct"])
def test_a_tree_opens_with_its_names_support_and_lengths(words, tmp_path, command, reader):
    path = tmp_path / "out" / "tree.nwk"
    if command == "export":
        path.parent.mkdir()
        export(words, "newick", outgroup="End", output=path)
    else:
        reconstruct(words, outgroup="End", output=path.parent)
    nodes, (tree,) = nodes_read_by(reader, path), newick.read(path)
    assert nodes == {
        frozenset(x.get_leaf_names()): ((x.name or "") if x.descendants else "", x.length)
        for x in tree.walk()
    }
    assert frozenset(TAXA.values()) in nodes
    label, length = nodes[frozenset(SISTERS[0])]
    assert label == {"export": "100", "reconstruct": "Hawai_i_O_ahu-Russkiy/100"}[command]
    assert length > 0.1


@pytest.mark.parametrize("reader", ["figtree", "beast", "ape"])
def test_a_file_of_several_trees_opens(words, save, tmp_path, reader):
    given = save("((Hawai_i_O_ahu,Russkiy)'Far East',x12_a_b_c,Maori_N);\n(xEnd);", "given.nwk")
    reconstruct(words, tree=given, output=tmp_path / "out")
    nodes = nodes_read_by(reader, tmp_path / "out" / "tree.nwk")
    assert nodes[frozenset(SISTERS[0])][0] == "Far_East" and frozenset(["xEnd"]) in nodes


@pytest.mark.parametrize("reader", ["figtree", "beast", "ape"])
def test_a_tree_without_lengths_and_with_an_ancestor_of_one_daughter_opens(save, tmp_path, reader):
    words = save(descendants({name: [] for name in ("Old", "New", "C", "D", "E")}, 20))
    reconstruct(words, clade="Old=New", output=tmp_path / "out")
    nodes = nodes_read_by(reader, tmp_path / "out" / "tree.nwk")
    assert frozenset(["New", "C", "D", "E"]) in nodes


@pytest.fixture
def sampled(words, tmp_path):
    """The folder has MrBayes's sample of trees, and its consensus in both formats."""
    export(words, "mrbayes", output=tmp_path / "a.nex")
    commands = [
        "set autoclose=yes nowarn=yes seed=1 swapseed=1",
        "execute a.nex",
        "mcmc ngen=2000 samplefreq=50 nruns=1",
        "sumt",
        "sumt conformat=simple outputname=simple",
        "quit\n",
    ]
    output_of("mb", input="\n".join(commands), cwd=tmp_path)
    return tmp_path


def assert_is_the_true_tree(words, path):
    (tree,) = newick.loads(reconstruct(words, tree=path, outgroup="End").tree)
    clades = [set(x.get_leaf_names()) for x in tree.walk()]
    assert all(pair in clades for pair in SISTERS)
    assert "xEnd" in [x.name for x in tree.descendants]


@pytest.mark.parametrize("name", ["a.nex.con.tre", "simple.con.tre"])
def test_the_consensus_of_mrbayes_is_read(words, sampled, name):
    assert_is_the_true_tree(words, sampled / name)


def test_the_summary_of_treeannotator_is_read(words, sampled):
    home = os.environ | {"JAVA_TOOL_OPTIONS": f"-Duser.home={sampled}"}
    output_of("treeannotator2", "-burnin", 25, "a.nex.t", "summary.tree", cwd=sampled, env=home)
    assert_is_the_true_tree(words, sampled / "summary.tree")


def recipe(language, file):
    page = (ROOT / "docs" / "manual" / "output.md").read_text("utf-8")
    (code,) = (x for x in re.findall(rf"(?s)```{language}\n(.*?)```", page) if file in x)
    return code


def read_with_pandas(file, table, folder, monkeypatch):
    pytest.importorskip("pandas", reason="pandas is not installed")
    monkeypatch.chdir(folder)
    exec(recipe("python", file), names := {})
    return names[table].to_dict("list")


def read_with_r(file, table, folder, monkeypatch):
    """A line has a column's class, its name, and its cells."""
    show = f"""
    for (name in names({table})) {{
      column <- {table}[[name]]
      cells <- c(class(column), name, ifelse(is.na(column), "nan", column))
      writeLines(paste(cells, collapse = "\\t"), useBytes = TRUE)
    }}"""
    (folder / "recipe.R").write_text(recipe("r", file) + show, "utf-8")
    lines = (x.split("\t") for x in output_of("Rscript", "recipe.R", cwd=folder).splitlines())
    return {name: list(map(float, x)) if kind == "numeric" else x for kind, name, *x in lines}


@pytest.mark.parametrize("read_table", [read_with_pandas, read_with_r])
@pytest.mark.parametrize("remark", ["", "@author: me\n", "<json>\n1\t2\n</json>\n"])
def test_the_manual_s_recipe_reads_a_wordlist(save, tmp_path, monkeypatch, read_table, remark):
    forms = ["nan", "NA", "ʔa'a", "mɨ"]
    notes = ['"open', "see #3", "'tis", "-an"]
    rows = (f"L{n}\thand\t{x}\tm a\t{notes[n]}\t00{n}\n" for n, x in enumerate(forms))
    words = save(f"{remark}DOCULECT\tCONCEPT\tFORM\tTOKENS\tMY NOTE\tPAGE\n" + "".join(rows))
    cognate_detect(words, output=tmp_path / "cognates.tsv")
    columns = read_table("cognates.tsv", "words", tmp_path, monkeypatch)
    assert (columns["ID"], columns["FORM"], columns["MY NOTE"]) == ([1, 2, 3, 4], forms, notes)
    assert columns["PAGE"] == ["000", "001", "002", "003"]
    assert all(0 < x <= 1 for x in columns["EM_CONFIDENCE"])


@pytest.mark.parametrize("read_table", [read_with_pandas, read_with_r])
def test_the_manual_s_recipe_reads_another_table(save, tmp_path, monkeypatch, read_table):
    changes = {"NA": [("t", "θ")], 'Old "B" #2': [("^p", "f")], "Ka'u": [("l", "r")], "D": []}
    reconstruct(save(descendants(changes, 40)), output=tmp_path / "out")
    columns = read_table("laws.tsv", "laws", tmp_path / "out", monkeypatch)
    with (tmp_path / "out" / "laws.tsv").open(encoding="utf-8-sig", newline="") as file:
        assert columns == {name: x for name, *x in zip(*csv.reader(file, "excel-tab"), strict=True)}
    assert set(columns["LANGUAGE"]) == changes.keys() - {"D"}
