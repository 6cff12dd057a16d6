"""The reader of a saved report decides, and the owner of the list takes their table."""

import random

import pytest
from playwright.sync_api import expect

from lingpy_em import cognate_detect, make_report
from testbed.browser import ready, visit
from tests.editor.test_main_path import done, enter, in_file, on_screen, tick
from tests.helpers import EXAMPLE, rows_of

CONCEPTS = "hand", "blood", "dog"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    make_report(EXAMPLE, path := tmp_path_factory.mktemp("report") / "report.html")
    return path


def downloaded(page, report, path):
    visit(page, report, "decisions").get_by_label("Your name").fill("=A")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(path)
    return path


def test_the_table_gives_the_sets_that_the_reader_saw(tab, report, tmp_path):
    rng, asked = random.Random(1), []
    for key in "ynynsy":
        asked.append(visit(tab, report, "questions").locator("h2").inner_text().split("’")[0][1:])
        tab.keyboard.press(key)
    for concept in CONCEPTS * 8:
        visit(tab, report, "concept", concept=concept)
        tick(tab, *rng.sample(["Dutch", "English", "French", "German", "Italian"], 2))
        tab.keyboard.press(rng.choice("12smcl"))
        for box in ready(tab).locator(".tick :checked").all()[::-1]:  # it may have been refused
            box.uncheck()
        if rng.random() < 0.2:
            tab.keyboard.press("Control+z")
    tab.reload()

    def without_gaps(sets):
        return sorted([word[:2] for word in own] for own in sets)

    seen = {x: without_gaps(on_screen(ready(tab), x)) for x in (*CONCEPTS, *asked)}
    table = downloaded(tab, report, tmp_path / "decisions.tsv")
    analysis = cognate_detect(EXAMPLE, decisions=table).final_analysis()
    assert len(rows_of(table)) > 15
    assert seen == {x: without_gaps(in_file(analysis, x)) for x in seen}


def test_a_word_can_be_dragged_and_a_note_stays_text_in_the_table(tab, report, tmp_path):
    visit(tab, report, "concept", concept="hand")
    tab.get_by_role("link", name="Dutch").drag_to(tab.get_by_role("link", name="French"))
    done(tab, "move ‘hand’ Dutch").get_by_role("link", name="Dutch").click()
    enter(ready(tab), "Note", '=HYPERLINK("x")')
    expect(done(tab, "note").locator("#status")).to_contain_text(
        "2 decisions, only in this browser"
    )
    table = downloaded(tab, report, tmp_path / "decisions.tsv")
    assert '\t"\'=HYPERLINK(""x"")"\t\t\'=A\n' in table.read_text("utf-8")
    notes = cognate_detect(EXAMPLE, decisions=table).project.lexicon.table.cells("NOTE")
    assert '=HYPERLINK("x")' in notes
