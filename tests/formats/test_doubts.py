"""A reading that is not believable is refused, and the advice leads to the right one."""

import os
import re
import shlex
from argparse import ArgumentParser

import openpyxl
import pytest

from cldfbench_commands.em.shared.arguments import add_options, options
from lingpy_em import InputError, cognate_detect, inspect, read
from tests.helpers import EXAMPLE, ROOT, contents, rows_of, run

LANGUAGES = ["Ika", "Lomu", "Sera", "Tovi"]
WORDS = {
    "eye": "mata maka mata wolo", "ear": "taliŋa kaliŋa tariŋa kupi", "sky": "laŋi lani raŋi laŋi",
    "bird": "manu manu ʃipa manu", "louse": "kutu ʔuku kutu kut", "blood": "toto koko toto rara",
    "name": "iŋoa inoa iŋoa ɣara", "night": "poŋi poni poŋi boŋ",
}  # fmt: skip
ROWS = [[concept, *forms.split()] for concept, forms in WORDS.items()]
WIDE = [["Gloss", *LANGUAGES], *ROWS]
LONG = [[x, row[0], form] for row in ROWS for x, form in zip(LANGUAGES, row[1:], strict=True)]
GERMAN = ["Begriff", "Auge", "Ohr", "Himmel", "Vogel", "Laus", "Blut", "Name", "Nacht"]


def text(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def turned(rows):
    return list(map(list, zip(*rows, strict=True)))


def with_column(cells, at=1):
    return [[*row[:at], x, *row[at:]] for row, x in zip(WIDE, cells.split(), strict=True)]


def advised(path, **given):
    """Read with the options that the first message advises."""
    with pytest.raises(InputError) as refusal:
        read(path, **given)
    assert "\n" not in str(refusal.value)
    parser = ArgumentParser()
    add_options(parser, "reading")
    advice = re.search(r"; add (--[^;]*)", str(refusal.value))[1]
    return read(path, **given | options(parser.parse_args(shlex.split(advice))))


def words(lexicon):
    return sorted([w.language, w.concept, w.spelling] for w in lexicon.words if w.usable)


SHEETS = {
    "wide": WIDE,
    "transposed": turned(WIDE),
    "transposed, with an empty corner": turned([["", *LANGUAGES], *ROWS]),
    "transposed, with subgroups": [
        [x, *row] for x, row in zip(["", *"NNSS"], turned([["", *LANGUAGES], *ROWS]), strict=True)
    ],
    "codes": with_column("Codes aaab aaab aaaa aaba aaaa aaab aaab aaaa"),
    "parts of speech": with_column("Wortart nom nom nom nom vrb nom nom nom"),
    "Spanish glosses": with_column("Spanish ojo oreja cielo ave piojo sangre nombre noche", 2),
    "English glosses": with_column("Englisch eye ear sky bird louse blood name night", 3),
    "another script": with_column("Перевод глаз ухо небо птица вошь кровь имя ночь", 2),
    "a full title": [["Liste", "Nord", "Ost", "West", "Süd"], ["Begriff", *LANGUAGES], *ROWS],
    "an unknown header": [["Language", "Gloss", "Reflex"], *LONG],
    "swapped headers": [["Concept", "Language", "IPA"], *LONG],
    "concepts that were merged": [
        ["Language", "Gloss", "IPA"],
        *([x, concept * (x == "Ika"), form] for x, concept, form in LONG),
    ],
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_first_advice_gives_the_right_result(save, name):
    assert words(advised(save(text(SHEETS[name])))) == sorted(LONG)


@pytest.mark.parametrize("name", list(SHEETS)[1:10])
def test_so_it_does_after_layout_wide(save, name):
    assert words(advised(save(text(SHEETS[name])), layout="wide")) == sorted(LONG)


@pytest.mark.parametrize("layout", ["wide", "transposed"])
def test_the_words_tell_languages_from_concepts_whatever_their_names(save, layout):
    rows = [[x, *row[1:]] for x, row in zip(GERMAN, WIDE, strict=True)]
    path = save(text(turned(rows) if layout == "wide" else rows))
    assert advised(path, layout=layout).languages.names == LANGUAGES


def test_where_both_layouts_are_believable_both_are_named(save):
    with pytest.raises(InputError, match="wide if the languages are A, B, or --layout transposed"):
        read(save("\tA\tB\nx\tma\tko\ny\tpi\ttu\n"))


def test_what_the_user_says_is_not_doubted(save):
    path = save(text(SHEETS["Spanish glosses"]))
    for said in {"ipa": True}, {"language_column": "B-F"}:
        assert "Spanish" in read(path, layout="wide", **said).languages.names
    swapped = read(save(text(turned(WIDE))), layout="wide", concept_column="A")
    assert swapped.languages.names == sorted(WORDS)


@pytest.mark.parametrize("layout", ["long", "wide", "transposed"])
def test_a_table_without_a_header_is_refused(save, layout):
    for rows in LONG, ROWS if layout == "wide" else [[str(i), *x] for i, x in enumerate(LONG)]:
        with pytest.raises(InputError, match=r"row 1: .* has no header"):
            read(save(text(rows)), layout=layout)


def test_rows_of_one_gloss(save):
    def concepts(*more):
        lexicon = read(save(text([*WIDE, *more])), layout="wide")
        return {word.concept for word in lexicon.words} - WORDS.keys()

    assert concepts(["night", "hua", "hua", "fua", ""]) == {"night (1)", "night (2)"}
    assert concepts(["night", "hua", "", "", ""]) == set()
    assert concepts(['"', "hua", "hua", "fua", "fua"]) == set()


def test_dialects_stay_apart_also_in_the_output(save, tmp_path):
    varieties = {"Ika": ["Ika", "North"], "Lomu": ["Ika", "South"]}
    rows = [[*varieties.get(x, [x, ""]), *rest] for x, *rest in LONG]
    path = save(text([["Language", "Dialect", "Gloss", "IPA"], *rows]))
    cognate_detect(path, output=tmp_path / "out.tsv")
    for source in path, tmp_path / "out.tsv":
        assert read(source).languages.names == ["Ika (North)", "Ika (South)", "Sera", "Tovi"]
    assert read(path, language_column="Language").languages.names == ["Ika", "Sera", "Tovi"]


def test_the_id_of_a_concept_wins_over_a_free_gloss(save, tmp_path):
    path = save("Language_ID,Parameter_ID,Form,Gloss\nA,eye,mata,eye\nB,eye,maka,face\n", "a.csv")
    cognate_detect(path, output=tmp_path / "out.tsv")
    for source in path, tmp_path / "out.tsv":
        assert {word.concept for word in read(source).words} == {"eye"}


def test_all_rows_with_a_stray_cell_are_named(save):
    rows = [[*row, "x"] if i in (3, 9) else row for i, row in enumerate(LONG)]
    with pytest.raises(InputError, match="rows 5, 11: more cells"):
        read(save(text([["Language", "Gloss", "IPA"], *rows])))


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ({"set_column": "Glos"}, "no column 'Glos' .did you mean 'Gloss'"),
        ({"form_column": "A-B"}, "--form-column takes one column here, but names A, B"),
        ({"form_column": "C", "exclude_column": "IPA"}, "two options name the column IPA"),
        ({"header_row": "x"}, "header_row must be"),
        ({"header_row": "3-2"}, "header_row must be"),
        ({"header_row": 99}, "row 99 is no header"),
        ({"form_column": 3}, "must be a header or a letter"),
        ({"set_ids": "per-row"}, "is not for a table with a row for each word"),
    ],
)
def test_a_wrong_option_is_named(save, said, message):
    with pytest.raises(InputError, match=message):
        read(save(text([["Language", "Gloss", "IPA"], *LONG])), **said)


def test_a_gap_is_no_problem_but_a_language_without_words_is(save):
    rows = [[*row[:3], "---" if i % 2 else "[no equivalent]", row[4]] for i, row in enumerate(ROWS)]
    rows[0][1] = "--"
    problems = read(save(text([WIDE[0], *rows])), layout="wide").problems()
    assert problems[2:] == ["Languages without any word: Sera"]


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_workbooks_with_their_merged_cells(suffix):
    lexicon = read(ROOT / "tests" / "saved" / f"merged.{suffix}", layout="wide")
    found = zip(lexicon.words, lexicon.judgements().labels(), strict=True)
    assert [(w.language, w.concept, w.spelling, label) for w, label in found] == [
        ("Ika", "eye", "mata", "1"), ("Lomu", "eye", "maka", "1"),
        ("Ika", "eye", "ʃola", "2"), ("Lomu", "eye", "sola", "2"),
        ("Ika", "ear", "taliŋa", "3"), ("Lomu", "ear", "kupi", "4"),
    ]  # fmt: skip


def test_the_published_sheets_are_read_whole(data):
    folder = data.parent / "cases" / "reading" / "real"
    japonic, khasian = (advised(folder / x) for x in ("leejaponic.xlsx", "nagarajakhasian.tsv"))
    assert len(japonic.languages.names) == 59 and len(japonic.words) >= 59 * 210
    assert not any(word.is_prediction for word in japonic.words)
    assert len(khasian.languages.names) == 6 and len({w.concept for w in khasian.words}) == 200
    belly = zip(khasian.words, khasian.judgements().labels(), strict=True)
    sets = [label for word, label in belly if word.concept == "belly"]
    assert [sets.index(label) for label in sets] == [0, 1, 0, 0, 4, 5]


def test_inspect_shows_the_reading_and_writes_nothing(save, tmp_path):
    rows = with_column("Codes aaab aaab aaaa aaba aaaa aaab aaab aaa*")
    rows[1][2], rows[2][2] = "[mata] (loan)", "?"
    path, before = save(text(rows)), contents(tmp_path)
    done = run("cldfbench", "em.inspect", path, "--layout", "wide", cwd=tmp_path)
    assert done.returncode == 1 and "words of Codes" in done.stdout
    assert done.stderr.count("\n") == 1 and "add --set-column Codes" in done.stderr
    done = run("cldfbench", "em.inspect", path, "--layout", "wide", "--set-column", "B")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 0 and contents(tmp_path) == before
    assert {
        "A Gloss concepts", "B Codes codes", "C Ika words of Ika",
        "Ika: 7 words, 7 in your sets, 1 loan", "‘eye’ [mata] (loan) → m a t a",
        "left out, no word: 1 (row 3)", "Your sets of whole words: 13, for 30 words",
    } <= set(lines)  # fmt: skip
    assert inspect(path, layout="wide", set_column="B").languages[0].sounds["ŋ"] == 3


def test_a_named_column_of_sets_can_be_known_by_its_own_name(save, tmp_path):
    path = save(text([["Language", "Gloss", "IPA", "Klasse"], *([*x, "7"] for x in LONG[:4])]))
    cognate_detect(path, set_column="Klasse", known="Klasse", output=tmp_path / "out.tsv")
    assert {(x["COGID"], x["EMID"]) for x in rows_of(tmp_path / "out.tsv")} == {("7", "7")}


def with_sets_beside(cells):
    rows = (
        [row[0], *(x for form in row[1:] for x in (form, cells(i)))] for i, row in enumerate(ROWS)
    )
    return [["Gloss", *(x for name in LANGUAGES for x in (name, ""))], *rows]


def test_the_classes_of_nouns_are_no_sets(save):
    lexicon = advised(save(text(with_sets_beside(lambda i: ("3/4", "5/6", "9")[i % 3]))))
    assert words(lexicon) == sorted(LONG) and not lexicon.judgements()


def test_a_row_of_placeholders_is_no_row_of_codes(save):
    rows = [
        *with_sets_beside(lambda _: "I"),
        ["night", *["?", ""] * 4],
        ["night", "o", "II", *[""] * 6],
    ]
    lexicon = read(save(text(rows)), layout="wide")
    assert len(lexicon.judgements().places()) == 9 and len(words(lexicon)) == 33


@pytest.mark.parametrize("layout", ["wide", "transposed"])
def test_lines_that_describe_the_languages_are_no_concepts(save, layout):
    about = [
        ["ISO 639-3", *["ika", "lom", "ser", "tov"]],
        ["Village", *["Ata", "Ebu", "Ilo", "Oma"]],
    ]
    rows = [["", *LANGUAGES], *about, *ROWS]
    path = save(text(rows if layout == "wide" else turned(rows)))
    assert words(read(path, layout=layout)) == sorted(LONG)


def test_a_glossing_language_that_resembles_the_others_is_compared(save):
    assert (
        len(
            read(
                save(text(WIDE).replace("Ika", "Malay").replace("ŋ", "n")), layout="wide"
            ).languages.names
        )
        == 4
    )


@pytest.mark.parametrize(
    "rows",
    [
        "Gloss,A,A IPA,B,C,C IPA|knee,Knie,kniː,knee,knie,kni",
        "Gloss,A,,B,,C,|,Form,Segments,Form,Segments,Form,Segments|"
        "knee,Knie,k n iː,knee,,knie,k n i",
    ],
)
def test_a_spelling_in_a_grid_is_not_taken_for_ipa(save, rows):
    path = save(rows.replace("|", "\n"), "a.csv")
    for ipa in False, True:
        lexicon = read(path, layout="wide", ipa=ipa)
        assert [word.spelling for word in lexicon.words] == ["kniː", "knee" * ipa, "kni"]


@pytest.mark.parametrize(
    ("rows", "sets"),
    [
        (
            "water,111,wai,vai,|water,112,,,danum|dog,121,asu,ahu,|dog,122,,,kuri",
            [0, 0, 2, 3, 3, 5],
        ),
        ("water,*wai,wai,,|water,*wai?,,vai,|dog,*asu,asu,ahu,|dog,*kuri,,,kuri", [0, 0, 2, 2, 4]),
    ],
)
def test_the_ids_of_rows(save, rows, sets):
    path = save(f"Gloss,COGID,A,B,C|{rows}".replace("|", "\n"), "a.csv")
    labels = read(path, layout="wide").judgements().labels()
    assert [labels.index(label) for label in labels] == sets


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*WIDE, ["hand", "lima", "id.", "", ""]], "row 10, Lomu: 'id.' may mean"),
        ([WIDE[0], *([x[0], *(f"{y} 1" for y in x[1:])] for x in ROWS)], "ids of their sets"),
        (
            [WIDE[0], *(y for x in ROWS for y in (x, ["", *(f"[{z}]" for z in x[1:])]))],
            "IPA of the",
        ),
        (with_column("COGID a a #REF! b b a a a"), "row 4: '#REF!' under COGID"),
        (
            with_column("COGID aaab aaab aab aaaa aaba aaaa aaab aaaa"),
            "rows 4: COGID needs one code",
        ),
    ],
)
def test_what_cannot_be_known_of_a_grid_is_refused(save, rows, message):
    with pytest.raises(InputError, match=message):
        read(save(text(rows)), layout="wide")


def test_a_first_row_without_a_gloss_is_reported(save):
    lexicon = read(save(text([WIDE[0], ["", *ROWS[0][1:]], *ROWS[1:]])), layout="wide")
    assert lexicon.problems()[-1].endswith("--fill-down): 2")


def test_a_word_that_is_merged_over_two_languages_belongs_to_both(tmp_path):
    book = openpyxl.Workbook()
    for row in WIDE:
        book.active.append(row)
    book.active.merge_cells("B5:C5")
    book.save(tmp_path / "a.xlsx")
    assert words(read(tmp_path / "a.xlsx", layout="wide")) == sorted(LONG)


def test_a_column_that_may_hold_sets_is_pointed_out(save):
    path = save(text([["Language", "Gloss", "IPA", "Cognate class"], *([*x, "A"] for x in LONG)]))
    assert "If Cognate class holds your sets, add --set-column D" in read(path).problems()


def test_ipa_is_printed_whatever_the_encoding_of_the_terminal():
    done = run("cldfbench", "em.inspect", EXAMPLE, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and "ʃ" in done.stdout


CODES = ["aaab", "aaab", "aaaa", "aaba", "aaaa", "aaab", "aaab", "aaaa"]


def coded_sets(lexicon):
    """For each concept in turn, the sets of its words as a string such as `aaab`."""
    cells = [
        (lexicon.words[row], key)
        for key, own in lexicon.judgements().places().items()
        for row, _ in own
    ]
    labels = {(word.concept, word.language): key for word, key in cells}
    assert len(labels) == len(cells)
    rows = [[labels[concept, name] for name in LANGUAGES] for concept in WORDS]
    assert len(set(labels.values())) == sum(len(set(row)) for row in rows)
    return ["".join("abcd"[list(dict.fromkeys(row)).index(x)] for x in row) for row in rows]


@pytest.mark.parametrize("layout", ["wide", "transposed"])
@pytest.mark.parametrize("shape", ["{} ({big})", "{}[{big}]", "{} {big}", "{} [{small}]"])
def test_letters_after_the_forms_are_sets(save, layout, shape):
    rows = [WIDE[0]]
    for (gloss, *forms), codes in zip(ROWS, CODES, strict=True):
        cells = zip(forms, codes, strict=True)
        rows.append([gloss, *(shape.format(x, big=y.upper(), small=y) for x, y in cells)])
    lexicon = advised(save(text(rows if layout == "wide" else turned(rows))), layout=layout)
    assert words(lexicon) == sorted(LONG) and coded_sets(lexicon) == CODES


def test_parts_of_speech_after_the_forms_are_no_sets(save):
    rows = [WIDE[0], *([x[0], *(f"{y} (N)" for y in x[1:])] for x in ROWS)]
    assert not inspect(save(text(rows)), layout="wide").doubt


@pytest.mark.parametrize("between", ["", "-", " ", ", ", "/", "."])
@pytest.mark.parametrize("signs", ["12", "ab"])
def test_codes_may_stand_apart(save, between, signs):
    cells = ["Cognacy", *(between.join(x.translate(str.maketrans("ab", signs))) for x in CODES)]
    path = save(text([[*row, x] for row, x in zip(WIDE, cells, strict=True)]))
    assert coded_sets(read(path, layout="wide")) == CODES
    cells[1] = between.join(signs[0] * 3)
    with pytest.raises(InputError, match="rows 2: Cognacy needs one code for each of the 4"):
        read(save(text([[*row, x] for row, x in zip(WIDE, cells, strict=True)])), layout="wide")
