import json
import os
import subprocess
import sys
import zipfile

import lingpy
import pycldf
import pytest

from lingpy_em import InputError, __version__, cognate_detect, read, write
from lingpy_em.formats.cldf import writer as cldf_output
from tests.helpers import EXAMPLE, SMALL, contents, rows_of

LEXIBANK = ["birchallchapacuran", "kahd", "kesslersignificance", "starostintujia"]
LEXIBANK += ["syrjaenenuralic", "utoaztecan"]

MODULE = """
from pathlib import Path
import cldfbench

class Toy(cldfbench.Dataset):
    id = "toy"
    dir = Path(__file__).parent

    def cldf_specs(self):
        return cldfbench.CLDFSpec(dir=self.cldf_dir, module="Wordlist")
"""


@pytest.fixture
def repository(tmp_path, save):
    """A Lexibank repository in small, with the example's sets as its experts'."""
    save(MODULE, "toy/lexibank_toy.py")
    dataset = pycldf.Wordlist.in_dir(tmp_path / "toy" / "cldf")
    dataset.add_component("CognateTable")
    dataset.add_component("CognatesetTable")
    rows = rows_of(EXAMPLE)
    dataset.write(
        FormTable=[
            {"ID": f"f{r['ID']}", "Language_ID": r["DOCULECT"], "Parameter_ID": r["CONCEPT"]}
            | {"Form": r["IPA"]}
            for r in rows
        ],
        CognateTable=[
            {"ID": r["ID"], "Form_ID": f"f{r['ID']}", "Cognateset_ID": f"s{r['COGID']}"}
            for r in rows
        ],
        CognatesetTable=[{"ID": f"s{n}"} for n in sorted({r["COGID"] for r in rows})],
    )
    return tmp_path / "toy"


def valid(folder):
    (metadata,) = folder.glob("*-metadata.json")
    dataset = pycldf.Dataset.from_metadata(metadata)
    assert dataset.validate()
    return dataset


def written_sets(dataset):
    rows = list(dataset["CognateTable"])
    assert {row["Cognate_Detection_Method"] for row in rows} == {"lingpy-em"}
    return {row["Form_ID"]: int(row["Cognateset_ID"]) for row in rows}


@pytest.fixture
def installed(repository, save):
    """Its entry point has another name than its id, and stands after that of a broken dataset."""
    save("Name: lexibank-toy\nVersion: 1\n", "toy/lexibank_toy-1.dist-info/METADATA")
    save(
        "[lexibank.dataset]\nbroken = no_such_module:Toy\nplaything = lexibank_toy:Toy",
        "toy/lexibank_toy-1.dist-info/entry_points.txt",
    )


@pytest.mark.usefixtures("installed")
def test_every_way_to_name_a_dataset(repository, monkeypatch):
    monkeypatch.syspath_prepend(repository)
    metadata = repository / "cldf" / "Wordlist-metadata.json"
    sources = [metadata, metadata.parent, repository, metadata.with_name("forms.csv"), "toy"]
    for source in [
        *sources,
        "plaything",
        repository / "lexibank_toy.py",
        pycldf.Dataset.from_metadata(metadata),
    ]:
        lexicon = read(source)
        assert lexicon.words[1] == ("f2", "German", "hand", ("h", "a", "n", "t"))
        assert lexicon.judgements().labels()[1] == "s1"


WITHOUT_GIT = """
import shutil, sys
from lingpy_em import InputError, cognate_detect, read

assert not shutil.which("git")
cognate_detect("toy", output="out")
for source in "out", "toy/cldf/Wordlist-metadata.json", "wrods.tsv", "toy/lexibank_toy.py":
    try:
        print(len(read(source).words), "cldfbench" in sys.modules)
    except InputError as error:
        print(error, "cldfbench" in sys.modules)
"""


@pytest.mark.usefixtures("installed")
def test_datasets_are_found_without_git(repository, tmp_path):
    def lines(code, folder):
        environment = {k: x for k, x in os.environ.items() if not k.startswith("GIT_PYTHON")}
        environment |= {"PATH": str(tmp_path), "PYTHONPATH": str(repository)}
        command = [sys.executable, "-c", code]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).splitlines()

    count, missing = len(rows_of(EXAMPLE)), "no such file, folder or installed dataset"
    assert lines(WITHOUT_GIT, tmp_path) == [
        f"{count} False",
        f"{count} False",
        f"wrods.tsv: {missing} False",
        f"{count} True",
    ]
    by_id = "import lingpy_em; print(len(lingpy_em.read('toy').words))"
    assert lines(by_id, tmp_path / "out") == [str(count)]


@pytest.mark.usefixtures("installed")
def test_a_broken_or_unknown_dataset_is_named(repository, monkeypatch):
    monkeypatch.syspath_prepend(repository)
    with pytest.raises(InputError, match="broken: cannot load the dataset's code"):
        read("broken")
    with pytest.raises(InputError, match="tyo: no such file, folder or installed dataset"):
        read("tyo")


def test_the_experts_tables_move_aside_and_are_found_again(repository, tmp_path):
    before = contents(repository)
    result = cognate_detect(repository, output=tmp_path / "out")
    assert contents(repository) == before
    dataset = valid(tmp_path / "out")
    assert written_sets(dataset) == result.sets
    doubts = {row["Form_ID"]: row["Doubt"] for row in dataset["CognateTable"]}
    assert doubts == {i: round(value, 2) < 0.8 for i, value in result.confidence.items()}
    assert set(doubts.values()) == {True, False}
    for old in ("forms", "cognates", "cognatesets"):
        new = tmp_path / "out" / ("forms.csv" if old == "forms" else f"expert_{old}.csv")
        assert new.read_bytes() == (repository / "cldf" / f"{old}.csv").read_bytes()
    assert read(tmp_path / "out").judgements().labels() == result.lexicon.judgements().labels()
    (record,) = dataset.properties["prov:wasGeneratedBy"]
    assert record["dc:hasVersion"] == __version__
    assert json.loads(record["dc:description"])["threshold"] == result.model.threshold


def test_a_run_on_our_own_output_replaces_our_tables(repository, tmp_path):
    cognate_detect(repository, threshold=0.99, output=tmp_path / "out")
    result = cognate_detect(tmp_path / "out", output=tmp_path / "out", force=True)
    assert written_sets(valid(tmp_path / "out")) == result.sets
    assert read(tmp_path / "out").judgements().labels() == read(repository).judgements().labels()
    assert len(list((tmp_path / "out").glob("*cognates*.csv"))) == 4


def test_our_sets_never_pass_for_an_experts(save, tmp_path):
    cognate_detect(save(SMALL.replace("COGID", "NOTE")), output=tmp_path / "out")
    assert not any(read(tmp_path / "out").judgements().labels())


def test_zipped_tables(repository, tmp_path):
    expected = read(repository).judgements().labels()
    for path in (repository / "cldf").glob("*.csv"):
        with zipfile.ZipFile(f"{path}.zip", "w") as archive:
            archive.write(path, path.name)
        path.unlink()
    cognate_detect(repository, output=tmp_path / "out")
    valid(tmp_path / "out")
    assert read(tmp_path / "out").judgements().labels() == expected


def test_a_metadata_free_dataset(repository, tmp_path):
    (repository / "cldf" / "Wordlist-metadata.json").unlink()
    forms = repository / "cldf" / "forms.csv"
    for i, source in enumerate([forms, repository, pycldf.Dataset.from_data(forms)]):
        result = cognate_detect(source, output=tmp_path / f"out{i}")
        assert written_sets(valid(tmp_path / f"out{i}")) == result.sets
        assert (tmp_path / f"out{i}" / "forms.csv").read_bytes() == forms.read_bytes()


def test_a_wordlist_becomes_cldf_and_cldf_a_wordlist(save, tmp_path):
    source = save(SMALL.replace("German", "Öst (1)").replace("Italian", "Ost 1") + "x y\tA\t\t\t\n")
    result = cognate_detect(source, output=tmp_path / "out")
    valid(tmp_path / "out")
    again = cognate_detect(tmp_path / "out", output=tmp_path / "back.tsv")
    assert [w[1:] for w in again.lexicon.words] == [w[1:] for w in result.lexicon.words]
    wordlist = lingpy.Wordlist(str(tmp_path / "back.tsv"))
    assert [wordlist[i, "cogid"] for i in range(1, 7)] == [1, 1, 2, 3, 3, 3]
    assert len(lingpy.Alignments(str(tmp_path / "back.tsv"), ref="emid").msa["emid"]) == 2


@pytest.mark.parametrize(
    ("method", "expert"), [("editorial judgement", True), ("LingPy LexStat-Infomap", False)]
)
def test_experts_are_told_from_programs(save, tmp_path, method, expert):
    cognate_detect(save(SMALL.replace("COGID", "my note")), output=tmp_path / "out")
    path = tmp_path / "out" / "cognates.csv"
    path.write_text(path.read_text("utf-8").replace("lingpy-em", method))
    assert any(read(tmp_path / "out").judgements().labels()) == expert
    assert next(iter(valid(tmp_path / "out")["FormTable"]))["my note"] == "1"


def test_a_form_of_several_meanings_counts_under_the_first(repository):
    dataset = valid(repository / "cldf")
    dataset["FormTable", "parameterReference"].separator = ";"
    dataset.write_metadata()
    forms = repository / "cldf" / "forms.csv"
    forms.write_bytes(forms.read_bytes().replace(b"German,hand", b"German,hand;arm"))
    assert read(repository).words[1].concept == "hand"


def test_force_spares_a_folder_that_is_not_ours(repository):
    before = contents(repository)
    with pytest.raises(InputError, match="not from an earlier run"):
        cognate_detect(repository, output=repository / "cldf", force=True)
    assert contents(repository) == before


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_earlier_output(repository, tmp_path, monkeypatch, failure):
    result = cognate_detect(repository, output=tmp_path / "out")
    before = contents(tmp_path)

    def fail(*_):
        raise failure

    monkeypatch.setattr(cldf_output, "_record", fail)
    with pytest.raises(InputError if isinstance(failure, OSError) else KeyboardInterrupt):
        write(result, tmp_path / "out", force=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["Wordlist-metadata.json", "forms.csv"])
def test_a_damaged_dataset_is_named(repository, name):
    path = repository / "cldf" / name
    path.write_bytes(path.read_bytes()[:400] + b"\xff")
    with pytest.raises(InputError, match="cannot read this CLDF dataset"):
        read(repository)


@pytest.mark.parametrize("name", LEXIBANK)
def test_lexibank_datasets(data, tmp_path, name):
    result = cognate_detect(data / "cldf" / name, output=tmp_path / "out")
    assert written_sets(valid(tmp_path / "out")) == {i: n for i, n in result.sets.items() if n}
    for old, new in (("forms.csv", "forms.csv"), ("cognates.csv", "expert_cognates.csv")):
        assert (tmp_path / "out" / new).read_bytes() == (data / "cldf" / name / old).read_bytes()
    write(result, tmp_path / "out.tsv")
    assert len(lingpy.Wordlist(str(tmp_path / "out.tsv"))) == len(result.sets)


def test_a_dataset_as_others_make_them(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "in")
    for component in "LanguageTable", "ParameterTable", "CognateTable":
        dataset.add_component(component)
    for old, new in ("Language_ID", "Lect"), ("Form", "Wort"), ("Segments", "Laute"):
        dataset.rename_column("FormTable", old, new)
    forms = [
        ("a", "p1", "mitu", ["m", "i", "t", "u"]),
        ("b", "p1", "midu", []),
        ("a", "p2", "ko", []),
    ]
    dataset.write(
        LanguageTable=[{"ID": x, "Name": "Kulon"} for x in "ab"],
        ParameterTable=[{"ID": x, "Name": "fly"} for x in ("p1", "p2")],
        FormTable=[
            dict(zip(("ID", "Lect", "Parameter_ID", "Wort", "Laute"), (f"f{i}", *row), strict=True))
            for i, row in enumerate(forms)
        ],
        CognateTable=[{"ID": i, "Form_ID": f"f{i}", "Cognateset_ID": "fly-A"} for i in "01"],
    )
    with (tmp_path / "in" / "forms.csv").open("a") as file:
        file.write("f3,b,,ko\nf4,b,p2,\n,,,\n")
    result = cognate_detect(tmp_path / "in", ipa=True, output=tmp_path / "out")
    assert result.lexicon.words[1] == ("f1", "Kulon (b)", "fly (p1)", ("m", "i", "d", "u"))
    assert result.lexicon.judgements().labels() == ["fly-A", "fly-A", "", "", ""]
    # In a table, fly-A would be set 1.
    assert list(result.sets.values()) in ([2, 2, 3, 0, 0], [3, 3, 2, 0, 0])
    assert read(tmp_path / "out").words == result.lexicon.words
