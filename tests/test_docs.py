"""The manual's examples run, and every link leads somewhere."""

import re
import shlex
import shutil
import tomllib

import docx
import pytest

from lingpy_em.editor.session import Session
from tests.editor.test_work import Page
from tests.helpers import ROOT, rows_of, run_here

DOCS = sorted((ROOT / "docs").rglob("*.md"))
README = ROOT / "README.md"
TUTORIAL = ROOT / "docs" / "manual" / "tutorial.md"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


def commands_in(page):
    """Not those that install anything, need a cluster or the benchmark data, or never end."""
    lines = [x.removeprefix("uv run ") for y in blocks(page, "sh") for x in y.splitlines()]
    ours = [x for x in lines if re.match("lingpy-em (?!edit)", x) and "--scheduler" not in x]
    return [shlex.split(line, comments=True) for line in ours]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", prose(page))
    for path, _, anchor in (x.partition("#") for x in targets if "://" not in x):
        yield (page.parent / path).resolve() if path else page, anchor


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *DOCS], ids=name)
def test_every_link_resolves(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in DOCS} <= {target for target, _ in links(README)}


def table_in(page, header):
    lines = page.read_text("utf-8").partition(f"| {' | '.join(header)} |\n")[2].partition("\n\n")[0]
    cells = (line.strip("|").split("|") for line in lines.splitlines()[1:])
    return [dict(zip(header, map(str.strip, row), strict=True)) for row in cells]


def type_into(path, cells_for):
    """As in a spreadsheet. `cells_for` gives the new cells of a row."""
    header, *lines = path.read_text("utf-8-sig").splitlines()
    for i, row in enumerate(rows_of(path)):
        lines[i] = "\t".join((row | cells_for(row)).values())
    path.write_text("\n".join([header, *lines, ""]), "utf-8")


def own_forms_in(study):
    text = " ".join(x.text for x in docx.Document(study).paragraphs).replace("\u2060", "")
    return set(re.findall(r"(?<!\?)\*\w+", text))


PROTO_FORMS = dict(map(dict.values, table_in(TUTORIAL, ["concept", "proto-form"])))


def test_the_tutorial_leads_through_the_editor_to_a_study(clone, tmp_path_factory):
    inspect, publish, export = commands_in(TUTORIAL)[:3]
    assert run_here(*inspect, cwd=clone).returncode == 0
    source, option, language = blocks(TUTORIAL, "sh")[1].split()[2:]
    assert option == "--exclude-language"
    scratch = tmp_path_factory.mktemp("scratch")
    page = Page(Session([source], None, {"exclude_language": [language]}, scratch))
    page.decide(("root", "", ["Tongan"], ""))
    page.wait(lambda state: state["isReconstructed"], wants="history")
    rows, core = page.ask("GET", "part", name="words")["rows"], page.ask("GET", "part", name="core")
    first = {
        core["concepts"][rows["concept"][row]]: core["languages"][rows["language"][row]]
        for row in map(rows["set"].index, page.ask("GET", "part", name="unreconstructed")[23::-1])
    }
    for concept, form in PROTO_FORMS.items():
        page.decide(("proto-form", concept, [first[concept]], form))
    page.wait(lambda state: state["isReconstructed"], wants="history")
    changes = page.ask("GET", "part", name="changes")
    page.session.close()
    shown = {tuple(x.values()) for x in table_in(TUTORIAL, ["branch", "change"])}
    assert shown and shown <= {(branch, x["text"]) for branch, own in changes.items() for x in own}
    assert [run_here(*command, cwd=clone).returncode for command in (publish, export)] == [0, 0]
    assert set(PROTO_FORMS.values()) <= own_forms_in(clone / publish[-1])


def test_the_tutorial_leads_through_a_spreadsheet_to_a_study(clone):
    detect, reconstruct, publish = commands_in(TUTORIAL)[3:]
    assert run_here(*detect, cwd=clone).returncode == 0
    corrections = table_in(TUTORIAL, ["DOCULECT", "CONCEPT", "COGID", "CHECKED"])
    typed = {(x["DOCULECT"], x["CONCEPT"]): x for x in corrections}
    ids = {(x["DOCULECT"], x["CONCEPT"]): x["COGID"] for x in rows_of(clone / detect[-1])}
    assert [x["COGID"] for x in corrections] == [ids["Tongan", "front"], ids["Tongan", "cry"]]
    type_into(clone / detect[-1], lambda row: typed.get((row["DOCULECT"], row["CONCEPT"]), {}))
    assert run_here(*reconstruct, cwd=clone).returncode == 0
    forms = rows_of(clone / "draft" / "protoforms.tsv")
    assert any(
        "kani" in x["REFLEXES"] and "taŋi" in x["REFLEXES"] for x in forms if "cry" in x["CONCEPT"]
    )
    questions = clone / "draft" / "questions.tsv"
    type_into(questions, lambda row: {"ANSWER": PROTO_FORMS.get(row["CONCEPT"], "")})
    answers = {x["ANSWER"] for x in rows_of(questions)} - {""}
    assert run_here(*publish, cwd=clone).returncode == 0
    assert answers and answers <= own_forms_in(clone / publish[-1])


@pytest.mark.parametrize("page", [x for x in DOCS if commands_in(x) and x != TUTORIAL], ids=name)
def test_the_commands_run(clone, page):
    for command in commands_in(page):
        done = run_here(*command, cwd=clone)
        assert done.returncode == 0, done.stderr
        if "newick" in command and "examples/european.tsv" not in command:
            leaves = re.findall(r"[(,]'?([A-Z][\w-]+)", (clone / command[-1]).read_text("utf-8"))
            assert sorted(leaves) == ["Hawaiian", "Maori", "Samoan", "Tongan"]
        elif "score" in command:
            assert re.search(r"TOTAL +(\d\.\d{4} +){4}\d+ +0", done.stdout)
        elif "fill" in command:
            assert rows_of(clone / command[-1])[0]["PREDICTED"].startswith("?")


def test_the_python_examples_run(clone):
    """The part on LingRex, and reference.md, have tests of their own."""
    text = (ROOT / "docs" / "manual" / "python.md").read_text("utf-8")
    first_part, _ = text.split("## Continuing with LingPy")
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", first_part)), {})


def test_the_readme_s_examples_give_what_it_shows(clone):
    for command in commands_in(README):
        assert run_here(*command, cwd=clone).returncode == 0
    shown = table_in(README, ["DOCULECT", "CONCEPT", "IPA", "EMID", "EM_CONFIDENCE"])
    written = [{key: row[key] for key in shown[0]} for row in rows_of(clone / "cognates.tsv")]
    assert all(row in written for row in shown)
    assert (clone / "paper.docx").exists() and rows_of(clone / "predictions.tsv")
    exec(blocks(README, "python")[0], names := {})
    assert "em_confidence" in names["wordlist"].columns


def test_the_changelog_begins_with_this_release():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    releases = re.findall(r"(?m)^## (\d.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"))
    assert releases[0] == version
