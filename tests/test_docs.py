"""The manual's examples run, and every link leads somewhere."""

import re
import shlex
import shutil

import pytest

from lingpy_em.editor.session import Session
from tests.editor.test_work import Page
from tests.helpers import ROOT, rows_of, run_here

DOCS = sorted((ROOT / "docs").rglob("*.md"))
TUTORIAL = ROOT / "docs" / "manual" / "tutorial.md"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


def commands_in(page):
    """Not those that install anything, need a cluster or the benchmark data, or never end."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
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


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS], ids=name)
def test_every_link_resolves(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in DOCS} <= {target for target, _ in links(ROOT / "README.md")}


def table_in(page, header):
    lines = page.read_text("utf-8").partition(f"| {' | '.join(header)} |\n")[2].partition("\n\n")[0]
    cells = (line.strip("|").split("|") for line in lines.splitlines()[1:])
    return [dict(zip(header, map(str.strip, row), strict=True)) for row in cells]


def test_the_tutorial_leads_from_a_list_to_ten_proto_forms_and_the_laws(clone, tmp_path_factory):
    source, option, language = blocks(TUTORIAL, "sh")[0].split()[2:]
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
    for concept, form in map(dict.values, table_in(TUTORIAL, ["concept", "proto-form"])):
        page.decide(("proto-form", concept, [first[concept]], form))
    page.wait(lambda state: state["isReconstructed"], wants="history")
    changes = page.ask("GET", "part", name="changes")
    page.session.close()
    shown = {tuple(x.values()) for x in table_in(TUTORIAL, ["branch", "change"])}
    assert shown and shown <= {(branch, x["text"]) for branch, own in changes.items() for x in own}
    assert [run_here(*command, cwd=clone).returncode for command in commands_in(TUTORIAL)] == [0]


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


# lingpy.md and reference.md have tests of their own.
@pytest.mark.parametrize(
    "page",
    [
        "python.md",
        "readings.md",
        "decisions.md",
        "fill.md",
        "weights.md",
        "shared-task.md",
        "reconstruct.md",
    ],
)
def test_the_python_examples_run(clone, page):
    exec("\n".join(blocks(ROOT / "docs" / "manual" / page, "python")), {})
