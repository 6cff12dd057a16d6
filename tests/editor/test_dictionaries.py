"""Sets across meanings in a browser: in the editor, and in a saved report."""

import pytest
from playwright.sync_api import expect

from lingpy_em import Decision, Project, make_report
from lingpy_em.editor.opening import Opening
from lingpy_em.formats.sources.dictionaries import UNMATCHED_NOTE
from testbed.browser import ready, visit
from testbed.editor import PATIENCE, Editor, opened
from tests.api.test_candidates import DICTIONARIES, id_of
from tests.editor.test_main_path import done, enter, go
from tests.report.test_deciding import downloaded

HOUSE = "concept?concept=house&language=German&word=haʊs"
#: The words of each set of the page, with their glosses.
_SETS = """() => sets.map((set) => set.rows.map((x) => `${nameOf(x)} ${x.concept.name}`).sort())
  .filter((own) => own.length)"""


def rows_of_example():
    """Without its sets."""
    return [x.split("\t")[:-1] for x in DICTIONARIES.read_text("utf-8").splitlines() if x[0] != "#"]


@pytest.fixture
def dictionaries(save):
    return save("\n".join(map("\t".join, rows_of_example())))


def sets_in(project):
    sets = {}
    for word in project.lexicon.words:
        sets.setdefault(project.sets[word.id], []).append(f"{word.language} {word.concept}")
    return sorted(map(sorted, sets.values()))


def decide_across_glosses(page):
    expect(go(page, HOUSE).locator(".sets .meaning")).to_contain_text(["‘house, dwelling’"])
    page.get_by_label("Tick German haʊs").check()
    page.keyboard.press("s")
    best = done(page, "split").locator(".candidate").first
    if page.evaluate("desk.isEditor"):  # a saved report knows only the first candidates
        expect(best).to_contain_text("both glosses have ‘house’")
        best.get_by_role("button", name="Join").click()
        done(page, "cognate")
    enter(page, "Other sets", "bicycle")
    page.get_by_label("Tick Dutch fits").check()
    page.get_by_label("Tick German haʊs").check()
    page.keyboard.press("m")
    done(page, "merge")
    for key in "yn":
        glosses = go(page, "questions").evaluate(
            "desk.progress.question.groups.map(([n]) => `‘${rows[n].concept.name}’`)"
        )
        expect(page.locator(".asked strong")).to_contain_text(glosses)
        page.keyboard.press(key)
        done(page, "cognate" if key == "y" else "apart")


def test_a_saved_report_gives_the_sets_that_its_reader_saw(tab, dictionaries, tmp_path):
    make_report(dictionaries, report := tmp_path / "report.html", across_meanings=True)
    visit(tab, report, "search", q="dwelling")
    expect(tab.locator(".sets .meaning")).to_contain_text(["‘house, dwelling’", "‘house’"])
    decide_across_glosses(tab)
    seen, table = tab.evaluate(_SETS), downloaded(tab, report, tmp_path / "decisions.tsv")
    project = Project(dictionaries, across_meanings=True, decisions=table)
    assert sorted(seen) == sets_in(project)
    assert (
        project.sets[id_of(project, "Dutch", "bicycle")]
        == (project.sets[id_of(project, "German", "house")])
    )


def test_the_editor_leads_to_the_option_and_keeps_it(tab, dictionaries, tmp_path):
    with Editor(tmp_path, dictionaries, "--jobs", 1) as editor:
        tab.goto(editor.address)
        box, start = tab.get_by_label("any glosses"), tab.get_by_role("button", name="Start")
        expect(box).to_be_checked(timeout=PATIENCE)
        box.uncheck()
        expect(start).to_be_disabled()
        box.check()
        start.click()
        decide_across_glosses(opened(tab))
        go(tab, "concept?concept=bird&language=English&word=bɜːrd")
        tab.get_by_label("Search for its reflex in").select_option("Dutch")
        ready(tab).locator(".reflexes").get_by_role("button", name="Join").first.click()
        seen = done(tab, "cognate ‘bird’ English bɜːrd; Dutch").evaluate(_SETS)
    with Editor(tmp_path, dictionaries, "--jobs", 1) as editor:
        assert sorted(editor.open(tab).evaluate(_SETS)) == sorted(seen)
        with tab.expect_navigation():
            tab.evaluate("ask('detect-again', {}).then(() => {})")
        assert opened(tab).evaluate("core.across")
        expect(go(tab, HOUSE).locator(".sets .words").first).to_contain_text("‘bicycle’")


def test_a_word_takes_the_senses_of_its_entry_along(tab, save, tmp_path):
    header, *rows = rows_of_example()
    house = next(x for x in rows if x[3] == "haʊs" and x[1] == "German")
    rows = [[*x, x[0]] for x in rows] + [["999", *house[1:4], "building", house[0]]]
    source = save("\n".join(map("\t".join, [[*header, "ENTRY"], *rows])))
    make_report(source, report := tmp_path / "report.html", across_meanings=True)
    visit(tab, report, "concept", concept="house")
    tab.locator("tr", has_text="‘building’").get_by_label("Tick German haʊs").check()
    tab.keyboard.press("s")
    assert ["German building", "German house"] in done(tab, "split").evaluate(_SETS)
    together = downloaded(tab, report, tmp_path / "together.tsv")
    project = Project(source, across_meanings=True, decisions=together)
    assert ["German building", "German house"] in sets_in(project)
    assert "different sets" not in project.summary()
    go(tab, HOUSE).get_by_role("button", name="Split off only this sense").click()
    assert ["German house"] in done(tab, "split ‘house’").evaluate(_SETS)
    project.apply(Decision("split", "house", ["German"]))
    assert project.summary().startswith("189 words, 4 languages, 182 different meanings: ")
    assert "move each of its rows): German haʊs" in project.summary()


def test_dropped_dictionaries_keep_their_glosses(tmp_path):
    opening, rows = Opening([], {}, tmp_path), rows_of_example()
    for name in "German", "Swedish":
        own = [f"{name}\t{x[4]}\t{x[3]}" for x in rows if x[1] == name]
        opening.receive(f"{name}.tsv", "\n".join(["DOCULECT\tGLOSS\tIPA", *own]).encode())
    view = opening.view()
    assert (view["across"], view["obstacle"], view["matches"]) == (True, "", [])
    lexicon, _ = opening.finish(tmp_path / "work")
    assert {x.concept for x in lexicon.words} <= {x[4] for x in rows}
    assert UNMATCHED_NOTE in lexicon.problems()
