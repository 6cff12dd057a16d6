"""Tables with a column for each language, and Excel's workbooks."""

import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from lingpy_em import InputError, cognate_detect, read
from lingpy_em.formats.shared_task.tables import read_cognate_table
from tests.helpers import EXAMPLE, SMALL, rows_of, run

WIDE = "CONCEPT\tEnglish\tGerman\tItalian\nhand\thænd\thant\tmano\nfish\tfɪʃ\tfɪʃ\tpeʃːe\n"


def words(lexicon):
    return sorted(word[1:] for word in lexicon.words)


def with_column(name, *cells, first=False):
    rows = zip(WIDE.splitlines(), (name, *cells), strict=True)
    return "".join("\t".join(row[::-1] if first else row) + "\n" for row in rows)


@pytest.fixture
def workbook(tmp_path):
    def write(change=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, text in sheets.items():
            sheet = book.create_sheet(name)
            for line in text.splitlines():
                sheet.append([float(x) if x.isdecimal() else x for x in line.split("\t")])
        if change:
            change(sheet)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        WIDE.replace("\t", ";"),
        WIDE.replace("CONCEPT", ""),
        WIDE.replace("CONCEPT", "Español"),
        WIDE.replace("CONCEPT", "Language"),
        "Words, collected in 2019, by us\n\n" + WIDE.replace("CONCEPT", "Item"),
        "\tGermanic\tGermanic\tRomance\n" + WIDE,
        with_column("No.", "1", "2", first=True).replace("CONCEPT", "Item"),
        with_column("Liste", "1", "2a", first=True),
        with_column("Nr", "A1", "A2", first=True).replace("CONCEPT", "Item"),
        with_column("Gloss (Spanish)", "mano", "pez"),
        with_column("Dialect", "north", ""),
        with_column("German IPA", "hant", "fɪʃ").replace("\thant\tm", "\tHand\tm"),
        "List,2019,J. Smith,draft\n".replace(",", "\t") + WIDE.replace("CONCEPT", "Word"),
        with_column("Notes", "ask again", ""),
        with_column("Semantic field", "body", "animals"),
    ],
)
def test_a_wide_table_has_the_long_ones_words(save, workbook, text):
    expected = words(read(save(SMALL)))
    assert words(read(save(text, "wide.csv"), layout="wide")) == expected
    assert words(read(workbook(A=text.replace(";", "\t")), layout="wide")) == expected


@pytest.mark.parametrize(
    "cell",
    [
        *(f"mano{between}palma" for between in (", ", ";", " / ", "/", " ~ ", " or ")),
        "/mano/, /palma/",
        "[mano] (old, rare); *palma",
        "/mano/ (a/b), palma",
        "[mano, palma]",
        '"mano\npalma"',
    ],
)
def test_several_forms_in_a_cell(save, cell):
    lexicon = read(save(WIDE.replace("mano", cell)), layout="wide")
    assert [word.spelling for word in lexicon.words] == [
        *("hænd", "hant", "mano", "palma"),
        *("fɪʃ", "fɪʃ", "peʃːe"),
    ]


def test_a_concept_called_meaning_is_no_header(save):
    text = WIDE.replace("CONCEPT", "Item") + "".join(
        f"c{i}\tka{x}\tke{x}\tki{x}\n" for i, x in enumerate("mnps")
    )
    assert len(read(save(text + "meaning\tmi\tme\tma\n"), layout="wide").words) == 21


def test_no_cell_of_a_wide_table_is_lost(save, tmp_path):
    text = (
        "ID,Gloss,A,COGID,B,COGID,B notes,Source\n"
        "7,hand,ma (old),1,ma; mo,2; 3,rare,p. 4\n8,eye,,,,,ask,\n9,ear,,,,,,p. 5\n10,,ko,,?,,,\n"
    )
    result = cognate_detect(save(text, "a.csv"), layout="wide", output=tmp_path / "out.tsv")
    columns = "DOCULECT", "CONCEPT", "IPA", "ORIGINAL_ID", "COGID", "notes", "Source"
    assert [[row[name] for name in columns] for row in rows_of(tmp_path / "out.tsv")] == [
        ["A", "hand", "ma (old)", "7", "1", "", "p. 4"],
        ["B", "hand", "ma", "7", "2", "rare", "p. 4"],
        ["B", "hand", "mo", "7", "3", "rare", "p. 4"],
        ["B", "eye", "", "8", "", "ask", ""],
        ["A", "ear", "", "9", "", "", "p. 5"],
        ["A", "", "ko", "10", "", "", ""],
        ["B", "", "?", "10", "", "", ""],
    ]
    assert "--fill-down): 5" in result.summary()
    assert cognate_detect(tmp_path / "out.tsv", layout="wide").sets == result.sets


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("Italian", "German"), "two columns are named 'German'"),
        (WIDE.replace("\tItalian", "\t"), "column D seems to hold words, but is not read"),
        (WIDE.replace("\thant", ""), "row 2: 3 cells, but the header has 4"),
        ("A\tB\tC\nfɪʃ\tfɪʃ\tpeʃːe\n", "the column A seems to hold words"),
        ("CONCEPT\tNotes\nhand\task\n", "needs a column of concepts, and one of words"),
    ],
)
def test_an_ambiguous_wide_table_is_named(save, text, message):
    with pytest.raises(InputError, match=message):
        read(save(text), layout="wide")


def test_a_workbook_is_read_as_its_text(save, workbook):
    def decorate(sheet):
        sheet["XFD1048576"].fill = PatternFill("solid", fgColor="FFFF00")
        sheet.merge_cells("A1:E1")
        sheet.merge_cells("C4:C6")  # "hand", over its three words

    clean = read(save(SMALL))
    found = read(workbook(decorate, About="By us\nin 2019", Words="My words\n\n" + SMALL))
    assert (found.words, found.judgements().labels()) == (clean.words, clean.judgements().labels())
    assert found.table.row_numbers[0] == 4 and found.table.remarks == ["My words"]


def test_what_excel_made_of_a_cell_is_text_again(workbook):
    def convert(sheet):
        sheet["C2"] = sheet["C3"] = True
        sheet["C4"], sheet["D5"] = datetime.datetime(2020, 3, 1), "=1+1"

    lexicon = read(workbook(convert, A=SMALL))
    assert [word.concept for word in lexicon.words[:3]] == ["TRUE", "TRUE", "2020-03-01"]
    assert lexicon.words[3].segments == ()  # no value was saved, and none is worked out


def test_of_two_tables_the_user_chooses(workbook):
    path = workbook(Old=SMALL.replace("mano", "manu"), New=SMALL)
    with pytest.raises(InputError, match=r"'Old', 'New' each hold a table.*--sheet"):
        read(path)
    with pytest.raises(InputError, match="did you mean 'New'"):
        read(path, sheet="Neww")
    assert read(path, sheet="old").words[2].spelling == "manu"


def test_the_tasks_files_may_be_workbooks(workbook):
    table = read_cognate_table(workbook(A="COGID\tA\tB\n1\tp a\t\n2\t?\tf a"))
    assert [row[:3] for row in table.rows] == [
        ("1", {"A": ("p", "a")}, ()),
        ("2", {"B": ("f", "a")}, ("A",)),
    ]


def test_a_damaged_or_huge_workbook_is_refused(save, tmp_path):
    with pytest.raises(InputError, match="not a workbook"):
        read(save(SMALL, "text.xlsx"))
    with zipfile.ZipFile(tmp_path / "huge.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(201 * 10**6))
    with pytest.raises(InputError, match="201 MB of data; the limit is 200"):
        read(tmp_path / "huge.xlsx")


def test_the_command_on_a_wide_workbook(workbook, tmp_path):
    rows = rows_of(EXAMPLE)
    languages, concepts = (list(dict.fromkeys(r[x] for r in rows)) for x in ("DOCULECT", "CONCEPT"))
    forms = {(row["DOCULECT"], row["CONCEPT"]): row["IPA"] for row in rows}
    lines = [["Gloss", *languages], *([c, *(forms[x, c] for x in languages)] for c in concepts)]
    path, output = workbook(A="\n".join(map("\t".join, lines))), tmp_path / "out.tsv"
    options = "--layout", "wide", "--exclude-language", "english"
    assert run("cldfbench", "em.detect", path, "-o", output, *options).returncode == 0
    long = cognate_detect(EXAMPLE, exclude_language="English", exclude_column="COGID")
    expected = {word[1:3]: str(long.sets[word.id]) for word in long.lexicon.words}
    assert {(r["DOCULECT"], r["CONCEPT"]): r["EMID"] for r in rows_of(output)} == expected


def test_languages_may_go_by_their_codes(save):
    lexicon = read(save(WIDE.replace("German\tItalian", "no\tid")), layout="wide")
    assert {word.language for word in lexicon.words} == {"English", "no", "id"}
