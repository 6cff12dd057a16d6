"""The report, in a real browser."""

import pytest
from playwright.sync_api import expect

from lingpy_em import Analysis, InputError, cognate_detect, export, make_report, read
from lingpy_em.align.sets import aligned
from lingpy_em.report import correspondences
from lingpy_em.report.content import About, details
from lingpy_em.support.workers import Workers
from tests.helpers import EXAMPLE, SMALL, rows_of


@pytest.fixture
def show(browser, tmp_path):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith("file:") or faults.append(request.url)
    )

    def load(source, **options):
        make_report(source, tmp_path / "report.html", **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield load
    page.close()
    assert not faults


def test_search_and_order(show):
    page = show(EXAMPLE)
    titles = page.locator("article h3")
    page.get_by_label("Search").fill("tsaːn")
    expect(titles).to_contain_text(["tooth"])
    expect(titles).to_have_count(1)
    page.get_by_label("Search").fill("")
    page.get_by_label("Order").select_option("doubt")
    assert page.locator("article").first.locator(".doubt").count() >= 3
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(titles).to_have_count(36)


def test_a_correspondence_leads_to_its_words_by_keyboard(show):
    page = show(EXAMPLE)
    page.locator("#first").select_option(label="English")
    page.locator("#second").select_option(label="German")
    page.get_by_role("button", name="t : ts", exact=True).press("Enter")
    assert set(page.locator("#examples .marked").all_inner_texts()) == {"t", "ts"}
    page.locator("#examples").get_by_role("link", name="tooth").press("Enter")
    expect(page.locator("article h3").first).to_contain_text("tooth")


def test_the_page_has_the_exports_table_and_an_example_for_each_count(show, tmp_path):
    cognate_detect(EXAMPLE, output=tmp_path / "sets.tsv")
    export(tmp_path / "sets.tsv", "correspondences", sets="detected", output=tmp_path / "table.tsv")
    page = show(tmp_path / "sets.tsv")
    page.locator("#first").select_option(label="Italian")
    page.locator("#second").select_option(label="French")
    expected = [
        [f"{row['SOUND_B']} : {row['SOUND_A']}", row["COUNT"], row["STRENGTH"]]
        for row in rows_of(tmp_path / "table.tsv")
        if (row["LANGUAGE_A"], row["LANGUAGE_B"]) == ("French", "Italian")
    ]
    shown = page.locator("#pairs tr").all_inner_texts()[1:]
    assert [text.split("\t") for text in shown] == expected and "∅" in expected[0][0]
    examples = page.evaluate(
        """[...document.querySelectorAll("#pairs button")].map((button) => {
          button.click();
          return `${document.querySelectorAll("#examples table").length}`;
        })"""
    )
    assert examples == [count for _, count, _ in expected]


def test_a_very_long_list_has_the_correspondences_of_near_relatives(show, monkeypatch):
    monkeypatch.setattr(correspondences, "MAX_PAIRS", 11)
    page = show(EXAMPLE)
    page.locator("#first").select_option(label="Italian")
    page.locator("#second").select_option(label="Spanish")
    expect(page.get_by_role("button", name="o : o", exact=True)).to_be_visible()
    page.locator("#second").select_option(label="Swedish")
    expect(page.locator("#examples")).to_contain_text("near relatives only")


def test_brackets_in_some_rows_leave_the_columns_in_line(save):
    rows = "A,x,t a k,1,t a k\nB,x,t a g,1,t a g\nC,x,t a k o,2,t a k ( o )\n"
    path = save("DOCULECT,CONCEPT,TOKENS,COGID,ALIGNMENT\n" + rows)
    analysis = cognate_detect(path, known=True).analysis.revised(lambda _, m: m._replace(set_id=1))
    about = About(read(path), [""], [], Analysis.empty(analysis.words))
    ((_, ((_, shown, _),)),) = details(aligned(analysis), about, Workers())["concepts"]
    assert ["".join(row.cells) for row in shown] == ["tak-", "tag-", "tako"]


def test_where_the_experts_differ(show, save):
    page = show(save(SMALL.replace("hant\t1", "hant\t7").replace("peʃːe\t3", "lumo\t4")))
    page.get_by_role("link", name="We differ in 1 of 2 concepts").click()
    expect(page.locator("article h3")).to_contain_text(["hand"])
    expect(page.locator("article")).to_have_count(1)


@pytest.mark.parametrize("options", [{}, {"partial": True}, {"model": "paper"}, {"known": True}])
def test_markup_is_shown_as_text(show, save, options):
    name, form = "<script>", "</script><img/src=x>"
    text = SMALL.replace("IPA", "TOKENS").replace("Italian", name).replace("mano", f"m a {form} ¿")
    page = show(save(text.replace("fish", "<!--"), "<b>.tsv"), **options)
    expect(page.get_by_role("heading", level=1)).to_have_text("Cognates in <b>.tsv")
    expect(page.get_by_role("rowheader", name=name).first).to_be_visible()
    expect(page.locator("article")).to_have_count(2)
    expect(page.locator("article").get_by_text("src=x>").first).to_be_visible()
    assert page.locator("img, b").count() == 0


def test_the_notebook_view_escapes_too(save):
    view = cognate_detect(save(SMALL.replace("Italian", "<script>")))._repr_html_()
    assert "&lt;script&gt;" in view and "<script>" not in view


def test_the_page_is_the_same_whatever_the_row_order(save):
    header, *rows = SMALL.splitlines()
    pages = [cognate_detect(save("\n".join([header, *x]))).report() for x in (rows, rows[::-1])]
    assert pages[0] == pages[1]


def test_a_report_is_no_table(tmp_path):
    with pytest.raises(InputError, match=r"end its name in \.html"):
        make_report(EXAMPLE, tmp_path / "report.tsv")
