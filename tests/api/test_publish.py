"""A study says what the tables of `reconstruct` say, and keeps every text as it is."""

import io
import os
import re
import subprocess
import zipfile
from collections import Counter
from xml.etree import ElementTree

import docx
import newick
import pytest
from pycldf import Dataset
from pycldf.trees import TreeTable

import lingpy_em
from lingpy_em import Decision, InputError, Project, export, publish
from lingpy_em.phonetics.chart import cell_of
from lingpy_em.publication import reflexes, tree
from lingpy_em.publication.document import HEIGHT, Tabular
from lingpy_em.publication.latex import as_latex
from lingpy_em.publication.word import as_word
from tests.helpers import EXAMPLE, descendants, rows_of, run, run_here, shuffled_text

POLYNESIAN = EXAMPLE.with_name("polynesian.tsv")
ODD, NOTE = "[D] $x_1$ & <b>", r"\input{x} 50% #1 ^^M ~ -- ?` ʔŋ̊a̰˥˩ ȵɿ"
CHANGES = {"A": [], "B": [("p", "f")], "C": [("p", "f"), ("k", "ʔ")], ODD: [("t i", "s i")]}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Set 1 has a note, and one word with another gloss. Set 2 has the linguist's proto-form."""
    rows = descendants(CHANGES, 90)
    numbers = {x: n for n, x in enumerate(dict.fromkeys(row["CONCEPT"] for row in rows), 1)}
    lines, concepts = ["DOCULECT\tCONCEPT\tTOKENS\tCOGID\tNOTE"], list(numbers)
    for row in rows:
        language, concept, number = row["DOCULECT"], row["CONCEPT"], numbers[row["CONCEPT"]]
        about = ("shifted", f"{NOTE}\x07") if (language, number) == ("B", 1) else (concept, "")
        lines.append("\t".join([language, about[0], row["TOKENS"], str(number), about[1]]))
    (path := tmp_path_factory.mktemp("study") / "words.tsv").write_text("\n".join(lines), "utf-8")
    made = Project(path, outgroup="A", clade="West=B,C", jobs=1)
    made.apply(Decision("proto-form", concepts[1], "A", to="h₂aRa"))
    return made


@pytest.fixture(scope="module")
def out(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    project.write_history(folder / "tables")
    for name in "study.docx", "study.tex", "tree.svg", "tree.pdf":
        project.publish(folder / name)
    return folder


def visible(text):
    return re.sub("[\u200b\u2060]", "", text).replace("\xa0", " ")


def sections(path):
    """Give the paragraphs under each main heading."""
    found, title = {}, ""
    for x in docx.Document(path).paragraphs:
        if x.style.name == "Heading 1":
            title = x.text
        else:
            found.setdefault(title, []).append(visible(x.text))
    return found


def tables(path):
    every = docx.Document(path).tables
    return [[[visible(x.text) for x in row.cells] for row in t.rows] for t in every]


def test_the_dictionary_has_each_proto_form_with_its_mark_and_its_words(out):
    text, rows = sections(out / "study.docx"), rows_of(out / "tables" / "protoforms.tsv")
    heads = [n for n, x in enumerate(text["Etymologies"]) if "’ (set " in x]
    for n, row in zip(heads, rows, strict=True):
        head, words = text["Etymologies"][n : n + 2]
        assert head.startswith(f"{row['PROTOFORM']} ‘") and f"(set {row['SET']}" in head
        assert head.startswith("*") == (row["ORIGIN"] == "linguist")
        assert re.findall(r"prob\. ([\d.]+)", head) == row["PROBABILITY"].split()
        assert all(x.split(" ‘")[0] in words for x in row["REFLEXES"].split("; "))
        assert ("‘shifted’" in words) == (row["SET"] == "1") and re.search("; West [BC] ", words)
    assert f"Note on B: {NOTE}" in text["Etymologies"]
    bold = {r.text for x in docx.Document(out / "study.docx").paragraphs for r in x.runs if r.bold}
    assert {x for x in bold if "*" in x} == {"*h₂aRa"}


def test_the_changes_the_subgroups_and_the_method_have_the_figures_of_the_tables(out):
    text, changes = sections(out / "study.docx"), rows_of(out / "tables" / "changes.tsv")
    heads = [x for x in text["Sound changes"] if re.match(r"\d+\. ", x)]
    for head, x in zip(heads, changes, strict=True):
        assert head.startswith(f"{x['NUMBER']}. ?{x['CHANGE']} ({x['KIND']}, {x['COUNT']} example")
        assert head.endswith(f"prob. {x['PROBABILITY']})")
    innovations = rows_of(out / "tables" / "innovations.tsv")
    assert innovations and [x.split(" sure set")[0] for x in text["Subgroups"] if x[0] == "?"] == [
        f"?{x['INNOVATION']} (sound change in {x['COUNT']}" for x in innovations
    ]
    words, method = rows_of(out / "tables" / "derivations.tsv"), " ".join(text["Method"])
    assert f"derive {sum(not x['ASTRAY'] for x in words)} of {len(words)} words" in method
    assert f"0 of the {len(changes)} sound changes" in method and "1 of the 90 proto-f" in method
    assert f"lingpy-em {lingpy_em.__version__}" in method and "outgroup = A" in method
    assert "MacSween" not in str(text) and any("Saitou" in x for x in text["References"])


def test_the_reflexes_have_a_row_for_each_sound_and_real_condition(out):
    consonants, vowels, (header, *rows) = tables(out / "study.docx")
    cells = {
        (row[0].lstrip("?"), row[1].split(" (")[0]): dict(zip(header, row, strict=True))
        for row in rows
    }
    assert [where for _, where in cells if where] == ["_ i", "elsewhere"]
    assert [cells["*t", x][ODD] + cells["*t", x]["A"] for x in ("_ i", "elsewhere")] == ["st", "tt"]
    assert [cells["*p", ""][x] for x in "ABC"] == ["p", "f", "f"]
    forms = [x["SEGMENTS"] for x in rows_of(out / "tables" / "protoforms.tsv")]
    sizes = Counter(" ".join(forms).split())
    assert cells["*t", "_ i"]["N"] == str(sum(x.count("t i") for x in forms))
    assert all(cells[f"*{x}", ""]["N"] == str(sizes[x]) for x in "pkmnsleiou")
    assert consonants[:2] == [["", "Bilabial", "Alveolar", "Velar"], ["Stop", "?*p", "?*t", "?*k"]]
    assert vowels[-1] == ["Open", "", "*a", ""]  # the linguist's form has it
    assert "Other sounds: *R, *h₂." in sections(out / "study.docx")["Proto-sounds"]


def test_the_linguists_laws_and_lower_proto_forms_have_no_question_mark(save, tmp_path):
    rows = descendants({"Proto-West": CHANGES["B"]} | {x: CHANGES[x] for x in "ABC"}, 30)
    laws = save("Proto-West:\np > f", "laws.txt")
    publish(save(rows), path := tmp_path / "a.docx", clade="Proto-West=B,C", laws=laws)
    text, form = sections(path), rows[0]["TOKENS"].replace(" ", "")
    assert text["Etymologies"][3].startswith(f"Proto-West *{form}; ")
    assert text["Sound changes"][2] == "Languages: B and C."
    assert text["Sound changes"][3].startswith("1. *p > f (")
    assert text["Sound changes"][4].count("’ > *") == 3


@pytest.fixture(scope="module")
def chained(tmp_path_factory):
    """In D, *k > q is undone. B lacks every third word. Each root is there for two meanings."""
    laws = {"A": [], "B": [("^p", "f")], "C": [], "D": [("m", "b")]}
    rows = [x for x in descendants(laws, 60) if x["DOCULECT"] != "B" or x["COGID"] % 3]
    lines = [
        f"{x['DOCULECT']}\t{lead}{x['CONCEPT']}{tail}\t{x['TOKENS']}\t{x['COGID'] + shift}"
        for x in rows
        for lead, tail, shift in (("", "", 0), ("to ", "x", 100))
    ]
    folder = tmp_path_factory.mktemp("chained")
    (path := folder / "a.tsv").write_text(
        "\n".join(["DOCULECT\tCONCEPT\tTOKENS\tCOGID", *lines]), "utf-8"
    )
    (folder / "laws.txt").write_text("B:\np > f / # _\nD:\nk > q\nq > k", "utf-8")
    made = Project(path, outgroup="A", laws=folder / "laws.txt", jobs=1)
    made.publish(folder / "a.docx")
    return made, folder / "a.docx"


def test_a_condition_has_its_words_even_where_the_changing_language_lacks_them(chained):
    made, path = chained
    forms = [x.segments for x in made.history.protoforms]
    initial = sum(x[0] == "p" for x in forms)
    rows = {row[1]: int(row[2]) for row in tables(path)[-1] if row[0] == "?*p"}
    assert rows == {"# _ (no. 1)": initial, "elsewhere": sum(x.count("p") for x in forms) - initial}


def test_an_example_shows_its_change_and_is_quoted_once(chained):
    text = sections(chained[1])["Sound changes"]
    for law, way in (
        ("*k > q", r"> \?\*\w*q\w* > \w+ \(no\. 3\)"),
        ("*q > k", r"q\w* \(no\. 2\) > \w+"),
    ):
        (at,) = (n for n, x in enumerate(text) if f". {law} (" in x)
        examples = text[at + 1].removeprefix("Examples: ").split("; ")
        assert len({x.split()[0] for x in examples}) == 3
        assert all(re.search(way + r"\.?$", x) for x in examples)


def test_an_example_with_an_irregular_step_is_quoted_only_for_want_of_others(save, tmp_path):
    def examples(rows, name):
        publish(save(rows, f"{name}.tsv"), tmp_path / f"{name}.docx", outgroup="A", laws=laws)
        return sections(tmp_path / f"{name}.docx")["Sound changes"][3]

    def word(number, form, reflex):
        own = rows[0] | {"CONCEPT": f"x{number}", "COGID": 100 + number}
        return [own | {"DOCULECT": x, "TOKENS": reflex if x == "D" else form} for x in "ABCD"]

    laws, rows = save("D:\nʒ > ʃ", "laws.txt"), descendants(dict.fromkeys("ABCD", ()), 30)
    rows += word(1, "ʒ a l u m i", "ʃ a l u m o")
    assert examples(rows, "one") == "Examples: ?*ʒalumi ‘x1’ > ?*ʃalumi > ʃalumo (irregular)."
    rows += word(2, "ʒ u t a", "ʃ u t a")
    assert examples(rows, "two") == "Examples: ?*ʒuta ‘x2’ > ʃuta."


def test_the_study_says_what_is_ours_and_speaks_to_its_reader(chained):
    text = sections(chained[1])
    (name,) = re.findall(r"may have more: (\S+) has 3", text[""][1])
    assert text["Subgroups"][1] == name and "We assume this subgroup." in text["Subgroups"][2]
    assert f"given that we assume {name}." in text["The tree"][-1]
    assert "We supplied the cognate sets." in text["Method"][0]
    assert not re.search(r"\byour\b|experts|\bp [=<]|Irregular", str(text))


def test_the_method_cites_a_cldf_dataset(save, tmp_path):
    lingpy_em.cognate_detect(POLYNESIAN, output=(folder := tmp_path / "cldf"))
    publish(folder, tmp_path / "without.docx", part="method")
    dataset = Dataset.from_metadata(folder / "cldf-metadata.json")
    dataset.properties["dc:bibliographicCitation"] = "Ann &amp; Bo (2020):\n Words. Here"
    dataset.write_metadata()
    rows = (x for x in rows_of(POLYNESIAN) if x["DOCULECT"] == "Maori")
    other = save([{"DOCULECT": "New", "CONCEPT": x["CONCEPT"], "IPA": x["IPA"]} for x in rows])
    without = sections(tmp_path / "without.docx")["Method"]
    assert not any("source" in x for x in without)
    for name, source, whose in ("a", folder, "The"), ("b", [folder, other], "Some of the"):
        publish(source, tmp_path / f"{name}.docx", part="method")
        cited = f"{whose} words are from this source: Ann & Bo (2020): Words. Here."
        assert cited in sections(tmp_path / f"{name}.docx")["Method"]


def test_a_table_that_may_run_over_a_page_repeats_its_caption_in_word():
    short, long = (Tabular(x, ["a", "b"], [["1", "2"]] * n) for x, n in (("One", 3), ("Two", 80)))
    file = docx.Document(io.BytesIO(as_word([short, long])))
    repeated = [
        "".join(x._tr.xpath(".//w:t/text()"))
        for x in file.tables[1].rows
        if x._tr.xpath("w:trPr/w:tblHeader")
    ]
    assert repeated == ["Table 2: Two", "ab"] and len(file.tables[1].rows) == 82
    assert [x.text for x in file.paragraphs if x.text] == ["Table : One"]  # without its field


def test_the_dictionary_is_not_sorted_by_articles(chained):
    glosses = re.findall(r"‘([^’]+)’ \(set", str(sections(chained[1])["Etymologies"]))
    assert glosses[:2] == ["c0", "to c0x"]


def test_the_method_counts_no_meanings_in_dictionaries(tmp_path):
    publish(EXAMPLE.with_name("dictionaries.tsv"), path := tmp_path / "a.docx", part="method")
    counts = "from 188 words in 4 languages. Of these words, 177 are in a reconstructed set."
    assert counts in sections(path)["Method"][0]


def test_many_languages_are_divided_over_tables_and_pages(project, tmp_path, monkeypatch):
    monkeypatch.setattr(reflexes, "COLUMNS", 2)
    monkeypatch.setattr(tree, "_ROOM", 14)
    project.publish(path := tmp_path / "a.docx", part=["reflexes", "tree"])
    assert sorted(x for (row, *_) in tables(path) for x in row[-2:]) == sorted(CHANGES)
    text = sections(path)
    assert list(text) == ["", "The tree", "Reflexes"] and "question mark" in text[""][1]
    assert "See Figures 1–2." in text["The tree"][0] and "See Tables 1–2." in text["Reflexes"][0]


@pytest.mark.parametrize(
    ("sound", "cell"),
    [
        ("tʃʰ", ("Affricate", "Postalveolar")),
        ("kʷ", ("Stop", "Labiovelar")),
        ("mb", ("Stop", "Bilabial")),
        ("n̪", ("Nasal", "Dental")),
        ("ç", ("Fricative", "Palatal")),
        ("ss", ("Fricative", "Alveolar")),
        ("ɔ̃ː", ("Open-mid", "Back")),
        ("ai", ()),
    ],
)
def test_a_sound_has_its_place_in_the_chart(sound, cell):
    assert (cell_of(sound) or ())[:2] == cell


def test_the_tree_is_to_scale_and_has_its_innovations(out, tmp_path):
    def labels(svg):
        texts = ElementTree.fromstring(svg).findall("{*}text")
        return {x.text: float(x.get("x")) for x in texts}

    drawn = labels((out / "tree.svg").read_bytes())
    assert ODD in drawn and any(re.match(r"West: \(?\?\*p > f", x) for x in drawn)
    assert b"/FontFile2" in (out / "tree.pdf").read_bytes()
    (given := tmp_path / "t.nwk").write_text(
        "(Tongan:1,(Samoan:1,(Maori:1,Hawaiian:6):1)中:1);", "utf-8"
    )
    publish(POLYNESIAN, tmp_path / "t.svg", tree=given)
    at = labels((tmp_path / "t.svg").read_bytes())
    unit = at["Samoan"] - at["Tongan"]
    assert [round((at[x] - at["Tongan"]) / unit, 2) for x in ("Maori", "Hawaiian", "1")] == [
        2,
        7,
        0,
    ]
    assert publish(POLYNESIAN, tmp_path / "t.pdf", tree=given)[-1].endswith(": 中")


def test_the_same_words_give_the_same_bytes(tmp_path):
    (other := tmp_path / "other.tsv").write_text(
        shuffled_text(POLYNESIAN.read_text("utf-8")), "utf-8"
    )
    projects = Project(POLYNESIAN), Project(other)
    for name in "a.docx", "a.tex", "a.pdf":
        for n, one in enumerate(projects):
            one.publish(tmp_path / f"{n}{name}", part=() if name != "a.pdf" else "tree")
        assert (tmp_path / f"0{name}").read_bytes() == (tmp_path / f"1{name}").read_bytes()
    assert {x.date_time[0] for x in zipfile.ZipFile(tmp_path / "0a.docx").infolist()} == {1980}
    assert b"CreationDate" not in (tmp_path / "0a.pdf").read_bytes()


def test_latex_takes_no_text_for_a_command(out):
    text = (out / "study.tex").read_text("utf-8")
    assert r"\textbackslash{}input\{x\} 50\% \#1 \textasciicircum{}" in text
    assert r"{[D] \$x\_1\$ \& <b>}" in text and "\x07" not in text and r"\anyfont{2082}" in text


def test_a_long_table_in_latex_does_not_ask_for_a_page_of_its_own():
    text = as_latex([Tabular("Long", ["a", "b"], [["x", "y"]] * 50)]).decode()
    assert int(re.findall(r"keeproom{(\d+)pt}", text)[0]) < HEIGHT / 2


def test_the_commands_write_and_keep_what_they_replace(tmp_path):
    arguments = POLYNESIAN, "--part", "inventory,changes", "-o", (path := tmp_path / "a.tex")
    path.write_text("my edits")
    assert run_here("lingpy-em", "publish", *arguments).returncode == 1
    assert (
        "Parts: inventory, changes" in run("cldfbench", "em.publish", *arguments, "--force").stdout
    )
    assert (tmp_path / "replaced" / "a.tex").read_text() == "my edits"
    assert re.findall(r"\\section{(.*)}", path.read_text("utf-8")) == [
        "Proto-sounds", "Sound changes", "Subgroups",
    ]  # fmt: skip
    publish(POLYNESIAN, svg := tmp_path / "a.svg", outgroup="Tongan")
    assert export(POLYNESIAN, "svg", outgroup="Tongan").text == svg.read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "part", "message"),
    [
        ("a.odt", (), "end the name in .docx or .tex"),
        ("a.tex", "reflex", "did you mean 'reflexes'"),
        ("a.pdf", "method", "only the tree"),
    ],
)
def test_a_mistake_is_refused(project, tmp_path, name, part, message):
    with pytest.raises(InputError, match=message):
        project.publish(tmp_path / name, part=part)
    assert not list(tmp_path.iterdir())


def test_the_cldf_dataset_has_the_proto_forms_and_the_tree(project, out):
    dataset = Dataset.from_metadata(out / "tables" / "cldf" / "cldf-metadata.json")
    assert dataset.validate()
    names = {x["ID"]: x["Name"] for x in dataset["LanguageTable"]}
    forms = {x["ID"]: x for x in dataset["FormTable"]}
    found = {
        (x["Cognateset_ID"], names[form["Language_ID"]], form["Form"], form["Origin"])
        for x in dataset["CognateTable"]
        if (form := forms[x["Form_ID"]])["Origin"] != "record"
    }
    rows = rows_of(out / "tables" / "ancestors.tsv")
    assert found == {(x["SET"], x["NODE"], x["PROTOFORM"], x["ORIGIN"]) for x in rows}
    assert len(forms) == len(found) + 360
    (root,) = (x.newick() for x in TreeTable(dataset))
    ours = newick.loads(project.history.tree)[0]
    assert [len(x.descendants) for x in root.walk()] == [len(x.descendants) for x in ours.walk()]
    assert {names[x.name] for x in root.get_leaves()} == set(CHANGES)
    with pytest.raises(InputError, match="is a reconstruction"):
        lingpy_em.read(out / "tables")
    project.write_history(out / "tables", force=True)


@pytest.mark.skipif(not os.environ.get("LINGPY_EM_TYPESET"), reason="it is for .ci/programs")
@pytest.mark.parametrize("kind", ["docx", "tex"])
def test_a_typeset_study_has_its_text(out, tmp_path, kind):
    def call(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert not done.returncode, done.stdout
        return done.stdout

    if kind == "tex":
        log = call("xelatex", "-interaction=nonstopmode", out / "study.tex")
        assert not re.search("Missing character|No font has|Overfull", log)
    else:
        home = f"-env:UserInstallation={(tmp_path / 'home').as_uri()}"
        call("soffice", home, "--headless", "--convert-to", "pdf", out / "study.docx")
    lines, raw = (call("pdftotext", x, "study.pdf", "-") for x in ("-layout", "-raw"))
    assert not re.search(r"\?\s+\*", lines)  # a guess would look like the linguist's form
    forms = [x["PROTOFORM"] for x in rows_of(out / "tables" / "protoforms.tsv")]
    text = re.sub(r"\s", "", lines + raw)  # each way of reading misplaces some small signs
    assert not [x for x in (NOTE, ODD, *forms) if x.replace(" ", "") not in text]
