"""The editor's first step, without a browser."""

import json

import pytest

import lingpy_em
from lingpy_em import InputError
from lingpy_em.editor import opening as module
from lingpy_em.editor.opening import Opening
from lingpy_em.editor.opening_messages import for_page
from lingpy_em.editor.projects import first_project

WIDE = """Gloss,Aru,Beko,Cela
hand,lima,rima,lima
water,wai,vai,danum
stone,batu,fatu,watu
fire,api,afi,apuj
dog,asu,ahu,kuri
white,puti,futi,putih
"""
WITH_SETS = """Gloss,Aru,,Beko,,Cela,
hand,lima,1,rima,1,lima,1
water,wai,1,vai,1,danum,2
stone,batu,1,fatu,1,watu,1
dog,asu,1,ahu,1,kuri,2
"""
LONG = """Language,Concept,IPA,Other
Aru,hand,lima,tangan
Beko,hand,rima,tanan
Aru,water,wai,danum
Beko,water,vai,ranum
"""
MINE = "Gloss,IPA\nhand,nima\nwater,wae\nwhite (of hair),uban\nboat,waka\n"


@pytest.fixture
def opened(tmp_path):
    def opened(*named, options=(), **dropped):
        (scratch := tmp_path / "scratch").mkdir(exist_ok=True)
        found = Opening(named, dict(options), scratch)
        for name, text in dropped.items():
            found.receive(f"{name}.csv", text.encode())
        return found

    return opened


def do(opening, action, **request):
    opening.change({"action": action, "file": 0, **request})
    return opening.view()


def name_column(opening, letter, role, of=""):
    return do(opening, "column", block=0, letter=letter, role=role, of=of)


def languages(view):
    return [x["name"] for x in view["result"]["languages"]]


def test_a_dropped_sheet_is_shown_by_our_best_reading(opened, tmp_path):
    assert opened().needs_a_look and opened().view()["file"] is None
    view = opened(notes=WIDE).view()
    assert view["file"]["doubt"] == "each language seems to have a column"
    assert view["result"]["counts"] == {
        "word": 18,
        "language": 3,
        "concept": 6,
        "set": 0,
        "loan": 0,
    }
    (block,) = view["file"]["grid"]["blocks"]
    assert [x["role"] for x in block["columns"]] == ["concepts", "words", "words", "words"]
    assert block["rows"][1] == {
        "number": 2,
        "role": "words",
        "of": "",
        "cells": ["hand", "lima", "rima", "lima"],
    }
    assert not view["obstacle"] and tmp_path.name not in json.dumps(view)


def test_only_a_doubt_needs_a_look(opened, save):
    wide, mine = save(WIDE, "wide.csv"), save(MINE, "mine.csv")
    assert opened(wide).needs_a_look and opened(wide).name == "wide"
    assert not opened(wide, options={"layout": "wide"}).needs_a_look
    assert opened(wide, mine, options={"layout": "wide"}).needs_a_look  # for its glosses
    assert opened(mine).needs_a_look  # for a second language
    long = save(LONG, "long.csv")
    assert not opened(long).needs_a_look
    assert opened(wide, long, options={"one_family": True}).needs_a_look
    with pytest.raises(InputError, match="no such file"):
        opened(wide.with_name("missing.csv"))


def test_the_files_that_it_writes_give_the_same_words(opened, save, tmp_path):
    named = save(WIDE, "wide.csv")
    opening = opened(named, mine=MINE)
    name_column(opening, "D", "kept")
    do(opening, "setting", file=1, name="language_name", value="Dumo")
    view = do(opening, "match", source="mine.csv", gloss="white (of hair)", concept="white")
    assert languages(view) == ["Aru", "Beko", "Dumo"] and view["result"]["counts"]["concept"] == 7
    lexicon, files = opening.finish(folder := tmp_path / "work")
    again = lingpy_em.read(
        [named, folder / "sources" / "mine.csv"],
        reading=folder / "reading.txt",
        concepts=folder / "concepts.tsv",
    )
    assert again.words == lexicon.words and files == [named]
    assert ("Dumo", "white") in {(x.language, x.concept) for x in lexicon.words}


def test_a_role_passes_from_one_column_to_another(opened, tmp_path):
    opening = opened(long=LONG)
    view = name_column(opening, "D", "forms")
    assert "tangan" in [x[1] for x in view["result"]["languages"][0]["examples"]]
    view = name_column(opening, "B", "kept")
    assert view["file"]["problem"] == "choose the column that holds the concepts"
    with pytest.raises(InputError, match="holds the concepts"):
        opening.finish(tmp_path / "work")
    assert not do(opening, "reset")["obstacle"]


def test_the_sets_of_a_language_go_where_its_words_go(opened):
    opening = opened(notes=WITH_SETS)
    view = name_column(opening, "B", "words", "Aro")
    assert languages(view) == ["Aro", "Beko", "Cela"] and view["result"]["counts"]["set"] == 6
    view = name_column(opening, "F", "kept")
    assert not view["obstacle"] and view["result"]["counts"]["set"] == 4


def test_the_layout_is_the_users_even_against_our_advice(opened):
    opening = opened(notes=WIDE)
    view = do(opening, "layout", layout="transposed")
    assert "hand" in languages(view) and "“wide” seems to fit" in view["file"]["doubt"]
    assert do(opening, "layout", layout="long")["file"]["grid"]["settings"]["layout"] == "long"
    assert not do(opening, "layout", layout="wide")["file"]["doubt"]


def test_rows_take_roles(opened):
    opening = opened(notes=WIDE)
    assert do(opening, "row", row=7, role="kept")["result"]["counts"]["concept"] == 5
    with pytest.raises(InputError, match="needs a header"):
        do(opening, "row", row=1, role="kept")
    view = do(opening, "row", row=5, role="header of a further table")
    assert len(view["file"]["grid"]["blocks"]) == 2 and "api" in languages(view)
    assert languages(do(opening, "row", row=5, role="words")) == ["Aru", "Beko", "Cela"]
    view = do(opening, "row", row=2, role="header")
    assert [x["role"] for x in view["file"]["grid"]["blocks"][0]["rows"]][1] == "header"


def test_a_language_is_left_out_and_taken_back(opened):
    opening = opened(notes=WIDE)
    view = do(opening, "setting", name="exclude_language", value=["Cela"])
    assert languages(view) == ["Aru", "Beko"] and "Cela" in view["file"]["grid"]["languages"]
    assert len(languages(do(opening, "setting", name="exclude_language", value=[]))) == 3


def test_a_sheet_is_chosen(opened, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for sheet, text in (book.active, WIDE), (book.create_sheet("Second"), WITH_SETS):
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(path := tmp_path / "book.xlsx")
    opening = opened(path)
    assert opening.needs_a_look and "several sheets" in opening.view()["file"]["doubt"]
    assert do(opening, "sheet", sheet="Second")["result"]["counts"]["set"] == 6


def test_a_language_of_two_files_is_joined_until_one_is_removed(opened):
    opening = opened(notes=WIDE, Aru=MINE)
    assert opening.view()["inSeveral"] == [{"name": "Aru", "joined": False}]
    assert len(languages(opening.view())) == 4
    assert len(languages(do(opening, "join", language="Aru", value=True))) == 3
    do(opening, "match", source="Aru.csv", gloss="boat", concept="dog")
    view = do(opening, "remove", file=1)
    assert not view["obstacle"] and not view["matches"] and view["result"]["counts"]["word"] == 18


def test_the_grid_of_a_long_sheet_has_few_rows(opened):
    rows = "".join(f"{x},thing {n},lima,\n" for n in range(500) for x in ("Aru", "Beko"))
    opening = opened(long=LONG + rows)
    (block,) = do(opening, "show", row=900)["file"]["grid"]["blocks"]
    assert [x["number"] for x in block["rows"]] == [1, *range(900, 940)]


@pytest.mark.parametrize(
    "given, kept",
    [
        ("../../up.csv", "up.csv"),
        ("C:\\data\\a:b?.csv", "a_b_.csv"),
        ("NUL.csv. ", "_NUL.csv"),
        ("ö" * 300 + ".csv", "ö" * 48 + ".csv"),
    ],
)
def test_a_dropped_file_gets_a_safe_name(opened, tmp_path, given, kept):
    opened().receive(given, WIDE.encode())
    assert list(tmp_path.rglob("*.csv")) == [tmp_path / "scratch" / "sources" / kept]


@pytest.mark.parametrize(
    "name, message",
    [("..", "no name"), ("x.py.", "CLDF"), ("x.json", "CLDF"), ("x.pdf", "^x.pdf: .* a PDF")],
)
def test_a_file_that_is_no_list_is_not_kept(opened, name, message):
    opening = opened()
    with pytest.raises(InputError, match=message):
        opening.receive(name, WIDE.encode())
    assert not opening.view()["files"]


def test_a_file_dropped_again_replaces_itself_and_files_are_limited(opened, monkeypatch):
    monkeypatch.setattr(module, "MOST_FILES", 1)
    opening = opened(notes=WIDE)
    opening.receive("notes.csv", WITH_SETS.encode())
    assert opening.view()["result"]["counts"]["set"] == 6
    with pytest.raises(InputError, match="at most 1"):
        opening.receive("more.csv", MINE.encode())


@pytest.mark.parametrize(
    "sent",
    [
        [],
        {"action": ["row"]},
        {"action": "remove", "file": 1},
        {"action": "remove", "file": False},
        {"action": "setting", "file": 0, "name": "profile", "value": "profile.tsv"},
        {"action": "setting", "file": 0, "name": "forms", "value": "profile"},
        {"action": "setting", "file": 0, "name": "exclude_language", "value": [1]},
        {"action": "column", "file": 0, "block": 0, "letter": "Z", "role": "kept", "of": ""},
        {"action": "row", "file": 0, "row": 2, "role": "forms"},
        {"action": "match", "source": "notes.csv", "gloss": "hand", "concept": ""},
    ],
)
def test_a_malformed_request_changes_nothing(opened, sent):
    opening = opened(notes=WIDE)
    before = opening.view()
    with pytest.raises(InputError, match="no valid"):
        opening.change(sent)
    assert opening.view() == before


def test_messages_name_the_controls_of_the_page():
    said = "the forms are in ASJP code; add --asjp"
    assert for_page(said) == "the forms are in ASJP code; choose ASJP under “Forms”"
    said = "Rows without a concept (for the one above, add --fill-down): 3, 4"
    assert for_page(said) == "Rows without a concept (for the one above, tick “Fill down”): 3, 4"


def test_dictionaries_need_no_gloss_in_common(opened, tmp_path):
    other = "Gloss,IPA\nfive,rima\nriver,vai\nhead,fatu\n"
    opening = opened(mine=MINE, other=other)
    assert (opening.view()["across"], opening.view()["obstacle"]) == (True, "")
    assert "tick “Compare words with any glosses”" in do(opening, "across", value=False)["obstacle"]
    do(opening, "across", value=True)
    lexicon, _ = opening.finish(tmp_path / "work")
    assert first_project(lexicon, {"across_meanings": True}).model.across_meanings
