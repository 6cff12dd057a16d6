"""A linguist's way through the editor, in a real browser. `.ci/programs` runs it in Firefox too."""

import re
from collections import defaultdict

from playwright.sync_api import expect

from lingpy_em import Origin, Project, read
from testbed.browser import ready
from testbed.editor import PATIENCE, Editor, drop, opened, settled
from tests.detect.test_guessed_morphemes import LIST as COMPOUNDS
from tests.helpers import EXAMPLE, rows_of

NOTE = '<img src=x onerror="alert(1)"> =1+1'
#: For each set on the screen, each word's language, whether it is marked as yours, and its cells.
_SHOWN = """(tables) => tables.map((table) => [...table.rows].map((line) => [
  line.querySelector("th").innerText,
  line.innerText.includes("✓"),
  [...line.querySelectorAll(".cell")].map((x) => x.innerText).join(" "),
]))"""


def wide_sheet():
    forms = defaultdict(dict)
    for row in rows_of(EXAMPLE):
        forms[row["CONCEPT"]][row["DOCULECT"]] = row["IPA"]
    lines = ([concept, *own.values()] for concept, own in forms.items())
    return "\n".join(map(",".join, [["Gloss", *forms["hand"]], *lines]))


def go(page, address):
    page.evaluate("(x) => { location.hash = x }", address)
    return ready(page)


def done(page, text):
    expect(page.locator("#said .done")).to_contain_text(text)
    page.wait_for_function("() => !isDeciding")
    return ready(page)


def tick(page, *languages):
    for language in languages:
        page.get_by_label(f"Tick {language} ").check()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def on_screen(page, concept):
    tables = go(page, f"concept?concept={concept}").locator(".sets .words").evaluate_all(_SHOWN)
    return sorted(sorted(map(tuple, table)) for table in tables)


def in_file(analysis, concept):
    sets = defaultdict(list)
    for word, m in ((analysis.words[row], m) for row, m in analysis):
        cells = " ".join(m.alignment).replace("-", "–")
        sets[m.set_id] += [(word.language, m.origin.is_linguists, cells)] * (
            word.concept == concept
        )
    return sorted(sorted(own) for own in sets.values() if own)


def test_from_a_dropped_sheet_to_an_export(tab, tmp_path):
    with Editor(tmp_path) as editor:
        tab.goto(editor.address)
        drop(tab, "my sheet.csv", wide_sheet())
        expect(tab.locator(".counts")).to_contain_text("252 words", timeout=PATIENCE)
        tab.get_by_role("button", name="Start").click()

        asked = go(opened(tab), "questions").locator("h2").inner_text().split("’")[0][1:]
        tab.keyboard.press("y")
        done(tab, f"cognate ‘{asked}’")
        assert [yours for own in on_screen(tab, asked) for _, yours, _ in own].count(True) == 2

        tick(go(tab, "concept?concept=hand"), "Dutch")
        tab.keyboard.press("2")
        done(tab, "move ‘hand’ Dutch")
        tick(tab, "Italian", "Spanish")
        tab.get_by_role("button", name="New set").click()
        done(tab, "split")
        tab.keyboard.press("Control+z")
        done(tab, "Undone: split")

        go(tab, "concept?concept=blood").get_by_role("link", name="German").click()
        ready(tab).get_by_label("Note", exact=True).fill(NOTE)
        enter(tab, "Form", "bluːte")
        done(tab, "form ‘blood’").get_by_label("Save: Note").click()
        done(tab, "note ‘blood’").get_by_label("Shift b, sound 1, to the left").click()
        done(tab, "alignment ‘blood’").keyboard.press("l")
        enter(done(tab, "loan ‘blood’"), "New word", "ɣoːr")
        done(tab, "add ‘blood’").get_by_role("button", name="Undo").click()
        before = {x: on_screen(done(tab, "Undone: add"), x) for x in ("hand", "blood", asked)}
    # It was killed at once, as by a power cut.
    expect(tab.locator("#notices")).to_contain_text("The editor has stopped")
    tab.keyboard.press("a")
    expect(tab.locator("#said .refusal")).to_contain_text("nothing can be decided")

    with Editor(tmp_path) as editor:
        tab.goto(editor.address)
        tab.get_by_role("button", name="Go on with").click()
        assert {x: on_screen(opened(tab), x) for x in before} == before
        tab.get_by_role("button", name="Redo").click()
        done(tab, "Done again: add")

        go(tab, "concept?concept=tooth&language=German&word=tsaːn")
        tab.get_by_label("Proto-form", exact=True).fill("dant")
        tab.evaluate("render()")  # as when a new history arrives just then
        tab.keyboard.press("Enter")
        expect(done(tab, "proto-form").locator(".sets .own.form")).to_have_text("*dant")
        go(settled(tab), "laws?clade=German").get_by_label("Your laws").fill("t to ts")
        tab.get_by_role("button", name="Save the laws").click()
        expect(tab.locator("#said .refusal")).to_contain_text("a law needs one >")
        tab.get_by_label("Your laws").fill("t > ts / # _")
        tab.get_by_role("button", name="Save the laws").click()
        expect(settled(done(tab, "laws German")).locator("tr.yours")).to_contain_text("*t > ts")
        enter(go(tab, "tree?clade=French-Spanish"), "Your name for it", "Romance")
        expect(settled(done(tab, "clade")).locator(".panel h3")).to_have_text("Romance")
        tab.get_by_role("button", name="This split off first").click()
        go(settled(done(tab, "root")), "patterns?pattern=1")
        enter(tab, "Proto-sound", "ŋ")
        expect(settled(done(tab, "proto-sound")).locator(".panel h3")).to_contain_text(": *ŋ")

        go(tab, "export").get_by_role("button", name="Stop the editor").click()
        assert editor.process.wait(60) == 0

    with Editor(tmp_path, "my sheet-work") as editor:
        editor.open(tab, "export")
        # Not every driver of a browser can tell where a download went.
        tab.evaluate("() => { download = async (blob) => { window.got = await blob.text() } }")
        tab.get_by_role("button", name="Download my sheet-cognates.tsv").click()
        exported = tab.wait_for_function("() => window.got", timeout=PATIENCE).json_value()
        concepts = {row["CONCEPT"] for row in rows_of(EXAMPLE)}
        shown = {x: on_screen(tab, x) for x in concepts}
        assert (
            go(tab, "decisions").get_by_text(NOTE).count() == 1 and not tab.locator("img").count()
        )

    saved = tmp_path / "my sheet-work" / "cognates.tsv"
    (download := tmp_path / "download.tsv").write_text(exported, "utf-8")
    analysis = Project(saved).analysis
    assert analysis == Project(download).analysis and NOTE in read(saved).table.cells("NOTE")
    assert shown == {x: in_file(analysis, x) for x in concepts}
    assert len(analysis.loans) == 1 and Origin.CHANGED in {m.origin for _, m in analysis}


def test_a_second_tab_follows_and_a_file_changed_outside_is_taken_in(tab, browser, plain):
    with Editor(plain.parent, plain.name) as editor, browser.new_page() as second:
        editor.open(second, "concept?concept=hand")
        tick(editor.open(tab, "concept?concept=hand"), "Dutch", "French")
        tab.keyboard.press("m")
        expect(second.locator("#said")).to_contain_text("changed in another tab")
        expect(second.locator(".sets .words")).to_have_count(1)

        saved = plain.with_name("words-work") / "cognates.tsv"
        expect(tab.locator("#status")).to_have_text(
            re.compile("Saved($|; history)"), timeout=PATIENCE
        )
        saved.write_bytes(saved.read_bytes().replace("h ʊ n t".encode(), "h ʊ n d".encode(), 1))
        tab.get_by_role("button", name="Take in its changes").click()
        expect(second.locator("#notices")).to_contain_text("were taken in", timeout=PATIENCE)
        assert len(on_screen(opened(second), "hand")) == 1
        assert "h ʊ n – d" in str(on_screen(second, "dog"))


def test_going_on_before_a_decision_is_made_misleads_nobody(tab, plain):
    with Editor(plain.parent, plain.name) as editor:
        editor.open(tab, "concept?concept=tooth&language=German&word=tsaːn")
        tab.evaluate("""() => {
          const confirm = () => decide({ kind: "confirm", concept: chosenWord().concept });
          confirm();
          confirm();
          location.hash = "concept?concept=dog";
        }""")
        expect(tab.locator("#said .refusal")).to_contain_text("came too early")
        expect(ready(tab).locator("h2")).to_have_text("‘dog’")
        assert tab.evaluate("desk.progress.steps") == 1


def test_a_guessed_cut_is_taken_back_and_that_is_undone(tab, save, tmp_path):
    def pieces():
        return opened(tab).evaluate(
            "rows.filter((x) => x.word === 'matakilu').map((x) => x.set.rows.map(nameOf).sort())"
        )

    with Editor(tmp_path, save(COMPOUNDS), "--partial", "--jobs", 1) as editor:
        go(editor.open(tab), "concept?concept=sun")
        assert pieces() == [["A", "B", "D"], ["A", "C", "E"]]
        tab.locator("table", has_text="C").get_by_role("link", name="A", exact=True).click()
        with tab.expect_navigation():
            tab.get_by_role("button", name="Keep the word whole").click()
        assert pieces() == [["A", "C", "E"]]
        with tab.expect_navigation():
            tab.locator("#undo").click()
        assert pieces() == [["A", "B", "D"], ["A", "C", "E"]]
