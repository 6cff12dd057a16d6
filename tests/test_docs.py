"""The manual's examples run, and every link leads somewhere."""

import re
import shlex
import shutil

import pytest

from tests.helpers import ROOT, rows_of, run

DOCS = sorted((ROOT / "docs").rglob("*.md"))


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


def commands_in(page):
    """Not those that install anything, or need a cluster or the benchmark data."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    ours = [line for line in lines if line.startswith("cldfbench") and "--scheduler" not in line]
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


@pytest.mark.parametrize("page", list(filter(commands_in, DOCS)), ids=name)
def test_the_commands_run(clone, page):
    for command in commands_in(page):
        done = run(*command, cwd=clone)
        assert done.returncode == 0, done.stderr
        if "newick" in command and "examples/european.tsv" not in command:
            leaves = re.findall(r"[(,]'?([A-Z][\w-]+)", (clone / command[-1]).read_text())
            assert sorted(leaves) == ["Hawaiian", "Maori", "Samoan", "Tongan"]
        elif "em.score" in command:
            assert re.search(r"TOTAL +(\d\.\d{4} +){4}\d+ +0", done.stdout)
        elif "em.fill" in command:
            assert rows_of(clone / command[-1])[0]["PREDICTED"].startswith("?")


# lingpy.md and reference.md have tests of their own.
@pytest.mark.parametrize("page", ["python.md", "fill.md", "weights.md", "shared-task.md"])
def test_the_python_examples_run(clone, page):
    exec("\n".join(blocks(ROOT / "docs" / "manual" / page, "python")), {})
