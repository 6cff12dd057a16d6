"""The editor's first step, in a browser."""

import pytest
from playwright.sync_api import expect

from testbed.editor import Editor, drop
from tests.editor.test_opening import MINE, WITH_SETS


@pytest.fixture
def page(tab, tmp_path):
    with Editor(tmp_path) as editor:
        tab.set_viewport_size({"width": 390, "height": 800})
        tab.goto(editor.address)
        yield tab


def test_roles_and_matches_are_changed_on_a_phone_and_by_keys(page, save):
    counts = page.locator(".counts")
    drop(page, "notes.csv", WITH_SETS.replace("Cela", "<b>Cela") + "white,puti,1,,,,\n")
    expect(counts).to_have_text("13 words3 languages5 concepts7 sets", timeout=20_000)
    expect(page.locator(".sheet td", has_text="<b>Cela")).to_have_count(1)

    # The entries on the way would make this the column of concepts.
    role = page.get_by_label("Role of column F")
    role.focus()
    for key in *["ArrowDown"] * 4, "End", "ArrowUp", "Enter":
        page.keyboard.press(key)
    expect(counts).to_have_text("9 words2 languages5 concepts5 sets")
    expect(role).to_be_focused()

    page.get_by_label("Role of column A").select_option("kept")
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    page.get_by_role("button", name="Undo my changes").click()
    expect(counts).to_contain_text("3 languages")
    page.set_input_files(".opening [type=file]", save(MINE, "Dumo.csv"))
    expect(counts).to_contain_text("4 languages7 concepts")
    expect(page.locator(".gloss").first).to_contain_text("doubtful")
    page.get_by_label("Concept of white (of hair)").select_option("white")
    expect(counts).to_contain_text("4 languages6 concepts")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
