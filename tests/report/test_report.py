"""The report in a real browser: what each view says, checked against Python."""

import re
from collections import defaultdict
from itertools import combinations

import pytest
from playwright.sync_api import expect

from lingpy_em import InputError, cognate_detect, export, make_report, reconstruct
from lingpy_em.api import reporting
from lingpy_em.report import correspondences
from lingpy_em.report.rows import class_of
from testbed.browser import part_of, ready, visit
from tests.detect.test_loans import related_donor
from tests.detect.test_relate import two_families, with_families
from tests.helpers import EXAMPLE, ROOT, SMALL, descendants, rows_of

POLYNESIAN = ROOT / "examples" / "polynesian.tsv"


@pytest.fixture(scope="module")
def european(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    return path, make_report(EXAMPLE, path)


@pytest.fixture
def show(tab, tmp_path):
    def load(source, view="overview", values=(), **options):
        tab.result = make_report(source, tmp_path / "report.html", force=True, **options)
        tab.goto("about:blank")
        return visit(tab, tmp_path / "report.html", view, **dict(values))

    return load


def lines(page, selector=".figures tbody tr"):
    return [text.split("\t") for text in page.locator(selector).all_inner_texts()]


def choose(page, name, **options):
    page.get_by_role("link", name=name, **options).first.click()
    return ready(page)


def tonal_compounds():
    """With synonyms, and a morpheme that only some words have."""
    rows = descendants({"A": [], "B": [("p", "f")], "C": [("t", "s")]}, 40)
    for n, row in enumerate(rows):
        a, b, c, d = row.pop("TOKENS").split()
        second = f"{c} {d}" if n % 3 else "z ø"
        row["TOKENS"] = f"{a} {b} ⁵⁵ + {second} ²¹" if n % 5 else f"{c} {d} ²¹"
        del row["COGID"]
    return rows + [row | {"TOKENS": row["TOKENS"] + " + w y ³³"} for row in rows[::7]]


def test_a_word_shows_its_confidence_its_witnesses_and_its_next_best_set(tab, european):
    path, result = european
    word = min(result.lexicon.words, key=lambda x: (result.confidence[x.id], x.language))
    visit(tab, path, "concept", concept=word.concept)
    tab.locator(".words tr", has_text=word.language).get_by_role("link").click()
    text, other = ready(tab).locator(".panel").inner_text(), result.next_best[word.id]
    assert f"set {result.sets[word.id]}" in text and "The program has put it there" in text
    assert f"The confidence is {result.confidence[word.id]:.2f}" in text
    assert (
        f"next-best set is set {other.set_id}, with a probability of {other.probability:.2f}"
        in text
    )
    others = {x.language: x for x in result.lexicon.words if x.concept == word.concept}
    witnesses = re.findall(r"(?m)^([A-Z]\w+) \S+ (\d\.\d\d)", text)
    assert witnesses and "Against" in text
    assert all(p == f"{result.probability(word.id, others[x].id):.2f}" for x, p in witnesses)


def test_a_word_shows_its_correspondences_its_irregular_sounds_and_its_proto_form(show):
    page = show(POLYNESIAN, "concept", {"concept": "five", "language": "Tongan", "word": "nima"})
    expect(page.locator(".panel")).to_contain_text("n, where Tongan usually has l in pattern")
    expect(page.locator(".panel")).to_contain_text("Your proto-form is *lima")
    table = page.locator(".panel .words").first
    partner = table.get_by_role("rowheader").last.inner_text()
    counts = {x[:2]: x.count for x in page.result.counted_correspondences("Tongan", partner)}
    ours, theirs, shown = (x.split() for x in table.locator("tr").all_inner_texts())
    assert shown == [str(counts[pair]) for pair in zip(ours[1:], theirs[1:], strict=True)]
    expect(table.locator(".against")).to_have_text(["1"])


def test_two_sets_that_may_be_one_are_aligned_with_each_other(tab, european):
    ready(visit(tab, european[0], "check")).locator(".card:last-child tbody a").first.click()
    expect(tab.locator(".panel h3")).to_contain_text("Are sets")
    names = tab.locator(".panel h4").first.get_by_role("link").all_inner_texts()
    shown = lines(tab, ".panel .words >> nth=0 >> tr")[:2]
    assert [f"{x[0]} {''.join(x[1:]).replace('–', '')}" for x in shown] == names


def test_the_linguist_s_own_sets_are_shown_whole(tab, save, tmp_path):
    """With an unjudged morpheme, and a word in two sets."""
    plain = descendants({"A": [], "B": [("p", "f")]}, 30)
    more = [("A", "m a + k u + l i", "101 0 103"), ("B", "m a + l i", "101 103")]
    rows = plain + [
        plain[0] | {"DOCULECT": a, "CONCEPT": "x", "TOKENS": b, "COGID": c} for a, b, c in more
    ]
    rows = [{k.replace("COGID", "COGIDS"): v for k, v in x.items()} for x in rows]
    reconstruct(save(rows), output=tmp_path / "a")
    visit(tab, tmp_path / "a" / "report.html", "concept", concept="x")
    assert tab.locator(".morphemes").first.inner_text().split() == [
        "ma",
        "101",
        "ku",
        "no",
        "set",
        "li",
        "103",
    ]
    plain[0]["COGID"], plain[30]["COGID"] = "1, 77", 77
    reconstruct(save(plain), outgroup="A", output=tmp_path / "b")
    word = plain[30]["TOKENS"].replace(" ", "")
    panel = visit(
        tab, tmp_path / "b" / "report.html", "concept", concept="c0", language="B", word=word
    ).locator(".panel")
    expect(panel).to_contain_text("set 77, with 1 other")
    expect(panel).not_to_contain_text("in another set")
    expect(tab.locator("footer")).to_contain_text("the experts' sets; outgroup A")


def test_a_pattern_marks_its_own_column_where_a_word_has_its_sound_twice(show, save):
    page = show(save(descendants({"A": [], "B": [], "C": [("a$", "ə")]}, 200)), "patterns")
    page.locator("tbody tr", has_text="ə").get_by_role("link").first.click()
    marked = ready(page).locator(".panel .marked")
    assert marked.count() == page.locator(".panel .marked:last-child").count() > 20


def test_a_word_shows_a_suspected_loan_and_whose_judgement_it_is(show, save):
    rows = related_donor()
    where = {"concept": "0", "language": "North", "word": rows[1]["TOKENS"].replace(" ", "")}
    page = show(save(rows), "concept", where, donor="South")
    loan = page.result.analysis.suspected_loans[1]
    expect(page.locator(".panel")).to_contain_text(f"of {loan.probability:.2f}: {loan.reason}")
    page = show(
        save(SMALL),
        "concept",
        {"concept": "hand", "language": "German", "word": "hant"},
        known=True,
    )
    expect(page.locator(".panel")).to_contain_text("This is your own judgement")


def test_the_doubtful_words_and_the_mergers_come_worst_first_and_can_be_filtered(tab, european):
    path, result = european
    words = [(f"{result.confidence[x.id]:.2f}", x) for x in result.lexicon.words]

    def doubts(below, language=""):
        found = (
            (p, f"{x.language} {x.spelling} ‘{x.concept}’")
            for p, x in words
            if float(p) < below and language in x.language
        )
        return sorted(map(list, found))

    shown = lines(visit(tab, path, "check"), ".card:first-child tbody tr")
    assert sorted(shown) == doubts(0.8) and [x[0] for x in shown] == [x[0] for x in doubts(0.8)]
    best = max(x.probability for x in result.mergers.values())
    assert tab.locator(".card:last-child tbody td").first.inner_text() == f"{best:.2f}"
    tab.get_by_label("Language").select_option("French")
    ready(tab).get_by_label("Confidence").select_option("60")
    assert sorted(lines(ready(tab), ".card:first-child tbody tr")) == doubts(0.6, "French") != []


@pytest.mark.parametrize("partial", [False, True])
def test_the_shares_are_those_of_the_page_s_own_sets(show, save, partial):
    page, sets = show(save(tonal_compounds()), partial=partial), defaultdict(set)
    for row, m in page.result.analysis:
        sets[page.result.lexicon.words[row][1:3]].add(m.set_id)
    for a, b in combinations("ABC", 2):
        shared = sum(bool(sets[a, f"c{n}"] & sets[b, f"c{n}"]) for n in range(40))
        page.evaluate("(x) => (location.hash = x)", f"#pair?a={a}&b={b}")
        expect(page.locator("main")).to_contain_text(f"in {shared} of their 40 common concepts")
        page.evaluate("(x) => (location.hash = x)", f"#language?name={a}")
        expect(page.locator("tr", has_text=f"{shared} of 40").first).to_be_visible()


def test_the_table_of_a_pair_is_the_export_s(show, tmp_path):
    cognate_detect(EXAMPLE, output=tmp_path / "sets.tsv")
    export(tmp_path / "sets.tsv", "correspondences", sets="detected", output=tmp_path / "table.tsv")
    page = show(tmp_path / "sets.tsv", "pair", {"a": "Italian", "b": "French"})
    expected = [
        [f"{row['SOUND_B']} : {row['SOUND_A']}", row["COUNT"], row["STRENGTH"]]
        for row in rows_of(tmp_path / "table.tsv")
        if (row["LANGUAGE_A"], row["LANGUAGE_B"]) == ("French", "Italian")
    ]
    while page.get_by_role("button", name="Show more").count():
        page.get_by_role("button", name="Show more").click()
    assert lines(page) == expected
    page.get_by_label("Sound").select_option("k")
    assert lines(ready(page)) == [x for x in expected if "k" in x[0].split(" : ")] != []


@pytest.mark.parametrize("partial", [False, True])
def test_each_count_has_as_many_examples(show, save, partial):
    page = show(save(tonal_compounds()), "pair", {"a": "A", "b": "B"}, partial=partial)
    found = page.result.counted_correspondences("A", "B")
    assert {"⁵⁵", "∅"} & {x.sound_a for x in found}
    for one in found:
        choose(page, f"{one.sound_a} : {one.sound_b}", exact=True)
        expect(page.locator(".panel table")).to_have_count(one.count)
        assert set(page.locator(".panel .marked").all_inner_texts()) == {
            x.replace("∅", "–") for x in one[:2]
        }


def test_a_compound_is_shown_whole_with_a_set_under_each_morpheme(show, save):
    page = show(save(tonal_compounds()), "concept", {"concept": "c1"}, partial=True)
    word = page.result.lexicon.words[1]
    morphemes = page.locator(".morphemes").first.locator("> span").all_inner_texts()
    assert [x.split() for x in morphemes] == [
        [form, str(set_id)]
        for form, set_id in zip(word.spelling.split("+"), page.result.sets[word.id], strict=True)
    ]


def test_a_language_has_its_relatives_its_sounds_and_its_laws(show):
    page = show(POLYNESIAN, "language", {"name": "Hawaiian"})
    laws = [
        x
        for x in reconstruct(POLYNESIAN, proto="Proto-Polynesian").laws
        if x.language == "Hawaiian"
    ]
    assert lines(page, ".card:has-text('sound laws') tbody tr") == [
        [
            str(x),
            x.clade if x.clade != "Hawaiian" else "its own",
            str(len(x.examples)),
            str(len(x.exceptions)),
        ]
        for x in laws
    ]
    shares = [int(x[1].strip("%")) for x in lines(page, ".card:has-text('relatives') tbody tr")]
    assert len(shares) == 4 and shares == sorted(shares, reverse=True)
    uses = sum(x.segments.count("k") for x in page.result.lexicon.words if x.language == "Hawaiian")
    expect(page.locator(".chips .dorsal")).to_have_text(f"k {uses}")
    expect(choose(page, "*t > k").locator(".panel")).to_contain_text("*mata > maka ‘eye’")


def test_em_reconstruct_writes_the_page_with_its_own_patterns_and_tree(tab, tmp_path):
    found = reconstruct(POLYNESIAN, outgroup="Tongan", output=tmp_path / "out")
    visit(tab, tmp_path / "out" / "report.html", "patterns")
    names = tab.locator("th.turned").all_inner_texts()
    assert [x[1:-1] for x in lines(tab)] == [
        [
            str(len(x.sets)),
            *(f"({x.reflexes[n]})" if n in x.seen_once else x.reflexes.get(n, "") for n in names),
        ]
        for x in found.patterns
    ]
    choose(tab, "?*h")
    assert set(tab.locator(".panel .marked").all_inner_texts()) == {"h", "–"}
    expect(choose(tab, "rain").locator("h4").first).to_contain_text("?*ʔuha")
    choose(tab, "Tree").locator(".tree a", has_text="Hawaiian-Samoan").click()
    texts = [x.text for x in found.innovations if x.clade == "Hawaiian-Samoan"]
    expect(tab.locator(".panel li")).to_contain_text(texts)
    assert texts


def test_unrelated_groups_stand_apart(show, save):
    page = show(save(with_families(two_families(loans=12))))
    maps = [sorted(x.split()) for x in page.locator(".map .left").all_inner_texts()]
    assert maps == [["A", "B", "C"], ["X", "Y"]]
    expect(choose(page, "Tree", exact=True).locator("svg.tree")).to_have_count(2)
    expect(choose(page, "Z").locator("main")).to_contain_text("No other language of the list has")
    page.evaluate("location.hash = '#pair?a=A&b=X'")
    expect(page.locator("main")).to_contain_text("by loan or by chance")


def test_only_the_concepts_that_the_experts_judged_count_and_can_be_grouped_as_theirs(show, save):
    text = SMALL.replace("hant\t1", "hant\t7").replace("peʃːe\t3", "lumo\t4")
    page = show(save(text + "7\tEnglish\tdog\tdɒg\t\n8\tGerman\tdog\thʊnt\t\n"))
    choose(page, "We differ from the experts in 1 of the 2 concepts that they judged")
    expect(page.locator(".index a")).to_have_text(["hand"])
    expect(choose(page, "hand").locator(".expert")).to_have_text(["A", "B", "C"])
    page.get_by_label("Grouped by").select_option("experts")
    expect(page.locator(".sets h4")).to_contain_text(["experts’ 1", "experts’ 7", "experts’ 2"])


def test_classes_and_settings_are_in_a_linguist_s_words(tab, european):
    named = {
        "sibilant": "ts tʃ s",
        "labial": "v p",
        "glide": "w j",
        "nasal": "ɲ ŋ",
        "dorsal": "k c",
    }
    assert all(class_of(x) == name for name, sounds in named.items() for x in sounds.split())
    footer = visit(tab, european[0]).locator("footer").inner_text()
    assert "the default model; threshold 0.45" in footer and not re.search(
        r"[_\[{']|True|None", footer
    )


def test_a_very_long_list_says_what_it_leaves_out(show, monkeypatch):
    monkeypatch.setattr(correspondences, "MAX_PAIRS", 11)
    monkeypatch.setattr(reporting, "MAX_LANGUAGES_IN_HISTORY", 5)
    page = show(EXAMPLE, "pair", {"a": "Italian", "b": "Spanish"})
    expect(page.get_by_role("link", name="o : o", exact=True)).to_be_visible()
    page.get_by_label("and").select_option("Swedish")
    expect(page.locator("main")).to_contain_text("near relatives only")
    expect(choose(page, "Patterns").locator("main")).to_contain_text(
        "for more, use lingpy-em reconstruct"
    )


def test_brackets_in_some_rows_leave_the_columns_in_line(show, save):
    rows = "A,x,t a k o,1,t a k ( o )\nB,x,t a g,1,t a g ( - )\nC,x,t a k,1,\n"
    page = show(
        save("DOCULECT,CONCEPT,TOKENS,COGID,ALIGNMENT\n" + rows),
        "concept",
        {"concept": "x"},
        known=True,
    )
    assert ["".join(x[3:]) for x in lines(page, ".words tr")] == ["tako", "tag–", "tak–"]


@pytest.mark.parametrize("options", [{}, {"partial": True}, {"model": "paper"}, {"known": True}])
def test_markup_is_shown_as_text_in_every_view(show, save, options):
    name, concept = "<b>&#?=", "<!--"
    rows = descendants({"A": [], name: [("p", "f")], "C": []}, 30)
    for row in rows[::30]:
        row |= {"CONCEPT": concept, "TOKENS": "m a </script><img/src=x>"}
    page = show(save(rows, "<i>.tsv"), **options)
    expect(page.get_by_role("heading", level=1)).to_have_text("Cognates in <i>.tsv")
    for view in page.locator("nav a").all_inner_texts():
        assert not choose(page, view, exact=True).locator("img, b, i").count()
    choose(choose(choose(page, "Concepts"), concept), name)
    expect(page.locator(".panel h3")).to_contain_text(name)
    assert not page.locator("img, b, i").count()


def test_the_notebook_view_escapes_too(save):
    view = cognate_detect(save(SMALL.replace("Italian", "<script>")))._repr_html_()
    assert "&lt;script&gt;" in view and "<script>" not in view


def test_the_page_is_the_same_whatever_the_row_order(save):
    rows = tonal_compounds()
    pages = [cognate_detect(save(x), partial=True).report() for x in (rows, rows[::-1])]
    assert pages[0] == pages[1] and part_of(pages[0], "patterns")


def test_a_report_is_no_table(tmp_path):
    with pytest.raises(InputError, match=r"end its name in \.html"):
        make_report(EXAMPLE, tmp_path / "report.tsv")


def test_each_half_of_a_doubled_word_can_be_chosen_and_tones_do_not_hinder_a_search(show, save):
    rows = tonal_compounds()
    for name in "ABC":
        rows.append({"DOCULECT": name, "CONCEPT": "father", "TOKENS": "p a k ⁵ + p a k ⁵"})
        rows.append({"DOCULECT": name, "CONCEPT": "moon", "TOKENS": "y e ⁵¹ + l i a ŋ ⁰"})
    page = show(save(rows), "concept", {"concept": "father"}, partial=True)
    for n in 1, 0:
        page.locator(".sets").get_by_role("link", name="A", exact=True).nth(n).click()
        expect(page.locator(".panel .morphemes > span").nth(n)).to_have_class("chosen")
    for query in "yelian", "liang", "ye51", "ye⁵¹+liaŋ⁰":
        page.get_by_label("Search").fill(query)
        assert ready(page).locator("article h3").all_inner_texts() == ["moon"]


def test_every_doubtful_word_has_a_reason_and_every_merger_has_words(tab, european):
    def panels(card):
        links = visit(tab, european[0], "check").locator(f".card:{card} tbody td > a")
        hrefs = links.evaluate_all("(all) => all.map((x) => x.hash)")
        assert hrefs
        for href in hrefs:
            tab.evaluate("(x) => (location.hash = x)", href)
            yield ready(tab).locator(".panel").inner_text()

    reason = r"Why it is doubtful\s+Its set may be too (large|small)\..* is \w+ \S+ \d\.\d\d"
    assert all(re.search(reason, text) for text in panels("first-child"))
    assert all(re.search(r"\w+ \S+ and \w+ \S+ \d\.\d\d", x) for x in panels("last-child"))


def test_a_count_leads_to_all_its_words_and_a_sound_to_its_pattern(show, save):
    rows = descendants({"A": [], "B": [], "C": [("p", "f")]}, 120)
    words = [x for x in rows if x["DOCULECT"] == "C" and "f" in x["TOKENS"]]
    page = show(save(rows), "language", {"name": "C"})
    choose(page, "*p > f").locator(".panel").get_by_role("button").click()
    examples = int(page.locator("tr.chosen .number").first.inner_text())
    assert page.locator(".panel li").count() == examples >= len(words) > 20
    page.locator(".chips a", has_text="f").click()
    expect(page.locator(".panel li")).to_have_count(len(words))
    ready(page).locator(".panel li a").first.click()
    page.locator(".sites > span", has_text=re.compile("^f")).first.get_by_role("link").click()
    expect(page.locator(".panel h3")).to_contain_text("*p")
    assert set(page.locator(".panel .marked").all_inner_texts()) == {"p", "f"}
    shared = choose(page, "Languages").locator("a[href*=shared]").first
    size = shared.inner_text().split()[0]
    shared.click()
    expect(page.locator(".panel h3")).to_have_text(f"They share a set in {size} concepts")


def test_a_likeness_across_groups_is_a_loan_or_chance(show, save):
    page = show(save(two_families()))
    # Whether the detector joins them is not the matter here, so the page's own data is changed.
    page.evaluate("""() => {
      groupOf.set(core.languages.indexOf("A"), 9);
      for (const set of sets) set.merger = [];
      const [a, x] = ["A", "X"].map((name) => rows.find((row) => nameOf(row) === name).set);
      a.rows = a.rows.filter((row) => nameOf(row) === "A");
      x.rows = x.rows.filter((row) => nameOf(row) === "X");
      a.merger = [x.number, 90];
    }""")
    expect(choose(page, "To check").locator("main")).to_contain_text("Sets that may be one: 0")
    panel = choose(choose(choose(page, "Concepts"), "c50"), "A", exact=True).locator(".panel")
    expect(panel).to_contain_text("Alike, in another group: a loan or chance")
    expect(panel).not_to_contain_text("probably cognate")


def test_the_largest_differences_from_the_experts_come_first_and_are_marked(show, save):
    rows = descendants({name: [] for name in "ABCDE"}, 30)
    moved = {("A", "c1"): 101, ("A", "c7"): 102, ("B", "c7"): 102}
    page = show(
        save([x | {"COGID": moved.get((x["DOCULECT"], x["CONCEPT"]), x["COGID"])} for x in rows]),
        "concepts",
        {"differing": "yes"},
    )
    expect(page.locator(".index a")).to_have_text(["c7", "c1"])
    expect(choose(page, "c7").locator("tr:has(.differs) th")).to_have_text(["A", "B"])
    choose(choose(page, "B", exact=True), "c1 →")
    expect(page.locator("tr:has(.differs) th")).to_have_text(["A"])
    expect(page.locator(".controls a")).to_have_text(["← c7p", "2 of the 2 that differ"])
