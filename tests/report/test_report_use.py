"""Getting about in the report: addresses, search, phones, dark, the keyboard and print."""

import re

import pytest
from playwright.sync_api import expect

from lingpy_em import make_report
from testbed.browser import ready, visit
from tests.helpers import EXAMPLE, descendants
from tests.report.test_report import choose

VIEWS = [
    ("overview", {}),
    ("check", {"language": "French", "below": 60}),
    ("concepts", {"differing": "yes"}),
    ("concept", {"concept": "tooth", "language": "German", "word": "tsaːn"}),
    ("concept", {"concept": "tooth", "by": "experts"}),
    ("language", {"name": "German", "law": "*s > ʃ"}),
    ("pair", {"a": "English", "b": "German", "sound": "t", "x": "t", "y": "ts"}),
    ("patterns", {"pattern": 3}),
    ("tree", {"clade": "root"}),
    ("search", {"q": "german tsa:n"}),
]


@pytest.fixture(scope="module")
def european(tmp_path_factory):
    make_report(EXAMPLE, path := tmp_path_factory.mktemp("report") / "report.html")
    return path


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Of 70 languages, some with names and words that a search might confuse."""
    names = ["GERMAN", "OLD_NORSE", *(f"Dialect {n}" for n in range(68))]
    rows = descendants({x: [("ptkmnsl"[n % 7], "bdg"[n % 3])] for n, x in enumerate(names)}, 40)
    lines = ["DOCULECT\tCONCEPT\tFORM\tSEGMENTS"]
    for row in rows:
        concept = {"c0": "man", "c1": "old", "c2": "water", "c3": "human"}.get(
            row["CONCEPT"], row["CONCEPT"]
        )
        is_water = (row["DOCULECT"], concept) == ("GERMAN", "water")
        lines.append(
            "\t".join(
                [
                    row["DOCULECT"],
                    concept,
                    *(("Wahter", "w ɔː t ə") if is_water else ("", row["TOKENS"])),
                ]
            )
        )
    (source := tmp_path_factory.mktemp("report") / "many.tsv").write_text("\n".join(lines), "utf-8")
    make_report(source, source.with_suffix(".html"))
    return source.with_suffix(".html")


def state(page):
    menus = page.locator("select, input").evaluate_all("(all) => all.map((x) => x.value)")
    return ready(page).locator("main").inner_text(), menus


def is_in_window(page, locator):
    box, window = locator.bounding_box(), page.viewport_size
    return (
        0 <= box["x"] <= window["width"] - min(box["width"], 300)
        and 0 <= box["y"] < window["height"] - 15
    )


def test_a_link_a_reload_and_back_restore_every_view(tab, european):
    states = [state(visit(tab, european, view, **values)) for view, values in VIEWS]
    assert len({text for text, _ in states}) == len(VIEWS)
    for expected in states[::-1]:
        assert state(ready(tab)) == expected
        tab.reload()
        assert state(ready(tab)) == expected
        tab.go_back()


def test_after_back_the_menus_and_the_table_agree(tab, european):
    visit(tab, european, "pair", a="Dutch", b="Swedish")
    tab.get_by_label("Language").select_option("English")
    ready(tab).get_by_label("and").select_option("German")
    ready(tab).go_back()
    tab.go_back()
    expect(tab.locator("thead th").first).to_have_text("Dutch : Swedish")
    assert state(tab)[1][1:3] == ["Dutch", "Swedish"]


def test_back_finds_a_list_as_far_open_as_it_was(tab, european):
    visit(tab, european, "check", below=101).get_by_role("button").first.click()
    (row := tab.locator("tbody a").nth(60)).click()
    expect(tab.locator(".panel")).to_be_visible()
    tab.go_back()
    expect(row).to_be_in_viewport()


def test_an_address_of_something_that_is_gone_says_so(tab, european):
    expect(visit(tab, european, "concept", concept="zebra").locator("h2")).to_contain_text(
        "no concept ‘zebra’"
    )
    expect(visit(tab, european, "constructor").locator("h2")).to_have_text("Overview")


@pytest.mark.parametrize(
    ("query", "concept", "marked"),
    [
        ("man", "man", None),
        ("old norse", "c10", {"OLD_NORSE"}),
        ("norse water", "water", {"OLD_NORSE"}),
        ("wɔ:tə", "water", {"GERMAN"}),
        ("wote", "water", {"GERMAN"}),
        ("wahter", "water", {"GERMAN"}),
    ],
)
def test_search(tab, many, query, concept, marked):
    visit(tab, many).get_by_label("Search").press_sequentially(query)
    assert ready(tab).locator("article h3 a").first.inner_text() == concept
    assert not marked or set(tab.locator("tr.match th").all_inner_texts()) == marked
    expect(tab.get_by_label("Search")).to_be_focused()
    tab.go_back()
    expect(tab.locator("h2")).to_have_text("Overview")


def test_a_panel_starts_at_its_top_when_its_content_changes(tab, many):
    choose(visit(tab, many, "patterns"), "1: ")
    assert tab.locator(".panel").evaluate("(x) => (x.scrollTop = 500, x.scrollTop)") == 500
    assert choose(tab, "2: ").locator(".panel").evaluate("(x) => x.scrollTop") == 0


def test_the_map_keeps_its_names_in_view_and_can_be_searched(tab, many):
    visit(tab, many).locator(".map").scroll_into_view_if_needed()
    tab.locator(".map").evaluate("(x) => x.scrollTo(9999, 9999)")
    assert all(is_in_window(tab, tab.locator(f".map .{x} > *").last) for x in ("top", "left"))
    tab.get_by_label("Find a language").fill("old norse")
    tab.reload()
    expect(ready(tab).locator(".map .match")).to_have_text(["OLD_NORSE"] * 2)
    assert is_in_window(tab, tab.locator(".map .left .match"))


def test_the_keyboard_reaches_the_map_and_a_correspondence_s_examples(tab, european):
    visit(tab, european)
    for _ in range(15):
        tab.keyboard.press("Tab")
        if tab.locator(".map:focus").count():
            break
    tab.keyboard.press("ArrowRight")
    names = tab.locator(".map .left a").all_inner_texts()
    expect(tab.locator(".readout")).to_contain_text(f"{names[0]} and {names[2]} have cognates")
    tab.keyboard.press("Enter")
    expect(tab.locator("h2")).to_contain_text(f"{names[0]} and {names[2]}")
    first = ready(tab).locator("tbody a").first
    first.press("Enter")
    ready(tab).keyboard.press("Tab")
    tab.keyboard.press("Tab")
    expect(tab.locator(".panel h4 a").first).to_be_focused()
    tab.keyboard.press("Escape")
    expect(first).to_be_focused()


@pytest.mark.parametrize(("view", "values"), VIEWS)
def test_on_a_phone_nothing_is_out_of_view(tab, european, view, values):
    tab.set_viewport_size({"width": 390, "height": 750})
    visit(tab, european, view, **values)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    expect(tab.locator(".panel")).to_have_count(
        len(values.keys() & {"word", "law", "x", "pattern", "clade"})
    )
    assert all(is_in_window(tab, x) for x in tab.locator(".panel h3, tr.chosen").all())
    rights = tab.locator("h2, h3, h4, td.note.doubt").evaluate_all(
        "(all) => all.map((x) => x.getBoundingClientRect().right)"
    )
    assert max(rights) <= 390


def test_a_large_map_does_not_widen_a_phone_s_page(tab, many):
    tab.set_viewport_size({"width": 390, "height": 750})
    for view in "overview", "tree", "patterns":
        assert visit(tab, many, view).evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_follows_the_dark_setting_and_its_sounds_stay_legible(tab, european, scheme):
    def luminance(colour):
        parts = (int(x) / 255 for x in re.findall(r"\d+", colour)[:3])
        return sum(
            w * ((x + 0.055) / 1.055) ** 2.4
            for w, x in zip((0.2126, 0.7152, 0.0722), parts, strict=True)
        )

    tab.emulate_media(color_scheme=scheme)
    colours = (
        visit(tab, european, "concept", concept="tooth")
        .locator("body, .legend span:not(.tone)")
        .evaluate_all(
            "(all) => all.map((x) => getComputedStyle(x)).map((x) => [x.color, x.backgroundColor])"
        )
    )
    for ink, paper in ([luminance(x) + 0.05 for x in pair] for pair in colours):
        assert (ink / paper if scheme == "dark" else paper / ink) > 4.5


def test_printing_gives_the_current_view(tab, european, many):
    def pages():
        return len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format="A4")))

    visit(tab, european, "concept", concept="tooth", language="German", word="tsaːn")
    assert pages() == 1
    visit(tab, many, "concept", concept="water")
    assert pages() <= 3
    visit(tab, many)
    assert pages() <= 3
