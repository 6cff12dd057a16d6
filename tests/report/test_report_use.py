"""Getting about in the report: addresses, search, phones, dark, the keyboard and print."""

import re

import pytest
from playwright.sync_api import expect

from lingpy_em import make_report
from testbed.browser import part_of, ready, visit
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
    visit(tab, european, "check", below=101).get_by_role("button", name="Show more").first.click()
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
        ("wɔte", "water", {"GERMAN"}),
        ("GERMAN wɔːtə ‘water’", "water", {"GERMAN"}),
        ("GERMAN 0.55 w ɔː – t ə", "water", {"GERMAN"}),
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
    for _ in range(20):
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


#: For each text, its colour and the nearest background behind it.
_COLOURS = """(all) => all
  .filter((x) => [...x.childNodes].some((y) => y.nodeType === 3 && y.data.trim()))
  .map((x) => {
    let below = x;
    while (getComputedStyle(below).backgroundColor === "rgba(0, 0, 0, 0)") below = below.parentNode;
    return [getComputedStyle(x).color, getComputedStyle(below).backgroundColor];
  })"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_follows_the_dark_setting_and_all_text_stays_legible(tab, european, scheme):
    def luminance(colour):
        parts = (int(x) / 255 for x in re.findall(r"\d+", colour)[:3])
        return sum(
            w * ((x + 0.055) / 1.055) ** 2.4
            for w, x in zip((0.2126, 0.7152, 0.0722), parts, strict=True)
        )

    tab.emulate_media(color_scheme=scheme)
    for view, values in VIEWS:
        texts = visit(tab, european, view, **values).locator("main :not(svg *)")
        for pair in set(map(tuple, texts.evaluate_all(_COLOURS))):
            ink, paper = (luminance(x) + 0.05 for x in pair)
            assert (ink / paper if scheme == "dark" else paper / ink) >= 4.5, (view, pair)


def test_printing_gives_the_current_view(tab, european, many):
    def pages():
        return len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format="A4")))

    visit(tab, european, "concept", concept="tooth", language="German", word="tsaːn")
    assert pages() == 1
    visit(tab, many, "concept", concept="water")
    assert pages() <= 3
    visit(tab, many)
    assert pages() <= 3


def test_letters_typed_into_a_closed_menu_add_up(tab, many):
    visit(tab, many, "language").get_by_label("Language").focus()
    for letter in "dialect 42":
        ready(tab).keyboard.press(letter)
    expect(tab.locator("h2")).to_have_text("Dialect 42")
    expect(tab.get_by_label("Language")).to_be_focused()


def test_the_panel_of_the_last_word_is_clear_of_the_tabs_and_names_the_concept(tab, many):
    visit(tab, many, "concept", concept="water")
    last = tab.locator(".words th a").last.get_attribute("href")
    tab.goto("about:blank")
    tab.goto(many.as_uri() + last)
    title, tabs = ready(tab).locator(".panel h3"), tab.locator("nav").bounding_box()
    expect(title).to_contain_text("‘water’")
    assert title.bounding_box()["y"] >= tabs["y"] + tabs["height"]
    expect(tab.locator("tr.chosen")).to_be_in_viewport()


def position(page):
    return ready(page).evaluate("""() => [
      scrollY,
      document.activeElement.outerHTML.slice(0, 300),
      document.querySelectorAll("main a").length,
      [...document.querySelectorAll(".panel, .map, .wide")].map((x) => [x.scrollLeft, x.scrollTop]),
    ]""")


@pytest.mark.parametrize(
    ("view", "values", "target"),
    [
        ("check", {"below": 101}, "tbody a >> nth=70"),
        ("patterns", {"pattern": 1}, ".panel h4 a >> nth=-1"),
        ("overview", {}, ".map"),
    ],
)
def test_back_a_reload_and_a_new_rendering_keep_the_position(tab, many, view, values, target):
    visit(tab, many, view, **values)
    if view != "overview":
        tab.get_by_role("button", name="Show more").nth(0 if view == "check" else -1).click()
    tab.locator(target).focus()
    if view == "overview":
        for key in ["PageDown"] * 6 + ["ArrowRight"]:
            tab.keyboard.press(key)
    before = position(tab)
    assert before[0] or any(top for _, top in before[3])
    tab.evaluate("render()")
    assert position(tab) == before
    tab.keyboard.press("Enter")
    expect(tab.locator("#address")).not_to_contain_text(f"#{view}")
    ready(tab).go_back()
    assert position(tab) == before
    tab.reload()
    assert position(tab) == before


def test_the_tree_is_to_scale_and_can_be_searched(tab, european, many):
    (tree,) = part_of(european.read_text("utf-8"), "trees")
    depths = {0: 0.0}
    for n, clade in enumerate(tree):
        depths |= {child: depths[n] + tree[child]["length"] for child in clade["children"]}
    length = float(visit(tab, european, "tree").locator(".scale").text_content().split()[-1])
    scale = tab.locator(".scale path").evaluate("(x) => x.getBBox().width") / length
    xs = tab.locator(".leaf text").evaluate_all("(all) => all.map((x) => +x.getAttribute('x'))")
    leaves = [depths[n] for n, clade in enumerate(tree) if not clade["children"]]
    assert [x - xs[0] for x in xs] == pytest.approx(
        [scale * (x - leaves[0]) for x in leaves], abs=0.1
    )
    last = visit(tab, many, "tree").locator(".leaf").last.text_content()
    tab.get_by_label("Find a language").fill(last)
    expect(tab.locator(".leaf.match").last).to_be_in_viewport()


def as_printed(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    return page


def test_a_long_tree_is_printed_in_strips_that_fit_a_sheet(tab, many):
    whole = float(visit(tab, many, "tree").locator(".tree").get_attribute("height"))
    strips = [
        float(x.get_attribute("height")) for x in as_printed(tab).locator(".tree:visible").all()
    ]
    assert sum(strips) == whole and max(strips) < 500 < whole


def test_the_patterns_keep_their_headers_and_print_every_language(tab, save, tmp_path):
    names = [f"Dialect {n}" for n in range(32)]
    rows = descendants({x: [("ptkmnsl"[n % 7], "bdg"[n % 3])] for n, x in enumerate(names)}, 30)
    make_report(save(rows), path := tmp_path / "report.html")
    tab.set_viewport_size({"width": 900, "height": 400})
    box = visit(tab, path, "patterns").locator(".patterns .wide")
    box.scroll_into_view_if_needed()
    assert all(box.evaluate("(x) => (x.scrollTo(9999, 9999), [x.scrollLeft, x.scrollTop])"))
    expect(tab.locator(".turned").last).to_be_in_viewport()
    expect(tab.locator("tbody a").last).to_be_in_viewport()
    headers = as_printed(tab).locator(".turned:visible")
    assert sorted(headers.all_inner_texts()) == sorted(names)
    assert max(x.bounding_box()["x"] + x.bounding_box()["width"] for x in headers.all()) <= 700


def test_print_shows_the_filters(tab, european):
    as_printed(visit(tab, european, "check", language="French"))
    expect(tab.get_by_label("Language")).to_be_visible()
    expect(visit(tab, european, "search", q="tooth").locator("h2")).to_contain_text("for ‘tooth’")


@pytest.mark.parametrize(
    ("view", "values"),
    [
        ("tree", {"clade": "zebra"}),
        ("language", {"law": "zebra"}),
        ("patterns", {"pattern": "zebra"}),
        ("check", {"language": "zebra"}),
        ("pair", {"x": "zebra", "y": "t"}),
        ("concept", {"concept": "tooth", "set": "zebra"}),
    ],
)
def test_every_unknown_name_in_an_address_is_said(tab, european, view, values):
    text = visit(tab, european, view, **values).locator("main").inner_text()
    assert re.search("This report has no .*‘zebra", text)


def test_the_views_allow_for_any_order_of_rows_empty_sets_and_no_history(tab, european):
    before = state(visit(tab, european, "concept", concept="tooth"))
    tab.evaluate("for (const x of [...concepts, ...sets]) x.rows.reverse(); render()")
    assert state(tab) == before
    tab.evaluate("for (const x of sets) if (x.number % 2) x.rows = []")
    for known in "true", "false":
        tab.evaluate(f"core.history.known = {known}")
        for view, values in VIEWS:
            expect(visit(tab, european, view, **values).locator("h2")).to_be_visible()
