"""One list, written in every layout, is read as the same analysis; and so is its output."""

import csv
import random
from typing import NamedTuple

import openpyxl
import pytest

from lingpy_em import cognate_detect, read

GLOSSES = "hand", "Wasser", "to sleep", "long", "piedra", "leg/foot", "root", "name", "I"
NAMES = "Aru", "Beko", "Old Cela", "Doma", "Eku (West)"


class Entry(NamedTuple):
    language: str
    concept: str
    form: str
    #: It starts anew for each concept.
    set: int
    loan: bool


class Sheet:
    def __init__(self, rng, synonyms, loans):
        self.languages = rng.sample(NAMES, rng.randint(3, 5))
        self.concepts = rng.sample(GLOSSES, rng.randint(6, 9))
        self.entries = []
        for concept in self.concepts:
            roots = [[rng.choice(x) for x in ("ptkmnŋʔs", "aeiouə") * 2] for _ in range(3)]
            gap, numbers = rng.choice(self.languages + [None] * 5), {}
            for language in (x for x in self.languages if x != gap):
                for n in rng.sample(range(3), 1 + (synonyms and rng.random() < 0.15)):
                    form = "".join(roots[n]) + rng.choice(["", "n", "ʃi"])
                    loan = loans and rng.random() < 0.1
                    number = numbers.setdefault(n, len(numbers) + 1)
                    self.entries.append(Entry(language, concept, form, number, loan))

    def cell(self, language, concept, text):
        return ", ".join(text(x) for x in self.entries if x[:2] == (language, concept))


def form(entry):
    return entry.form


def number(entry):
    return str(entry.set)


def letter(entry):
    return "abc"[entry.set - 1]


def mark(entry):
    return "yes" if entry.loan else "no"


def long_rows(sheet):
    return [
        [x.concept, x.language, x.form.upper(), x.form, number(x), mark(x)] for x in sheet.entries
    ]


def long_with_other_headers(sheet):
    header = ["Bedeutung", "Sprache", "IPA", "Laut", "Klasse", "Lehnwort"]
    names = {
        "concept": "bedeutung",
        "language": "B",
        "form": "Laut",
        "set": "E",
        "loan": "Lehnwort",
    }
    options = {f"{role}_column": name for role, name in names.items()}
    return [header, *long_rows(sheet)], options | {"set_ids": "per-concept"}


def long_without_header(sheet):
    roles = zip(["concept", "language", "form", "set", "loan"], "ABDEF", strict=True)
    options = {f"{role}_column": name for role, name in roles}
    return long_rows(sheet), options | {"header_row": 0, "set_ids": "per-concept"}


def long_with_empty_cells_for_repeats(sheet):
    rows = long_rows(sheet)
    for row, above in zip(rows[:0:-1], rows[-2::-1], strict=True):
        row[0] = "" if row[0] == above[0] else row[0]
    header = ["Gloss", "Language", "Spelling", "IPA", "COGID", "Loan"]
    return [header, *rows], {"fill_down": True}


def grid(sheet, transposed, *texts):
    """The names across the top, and the rows with a cell for each text under each name."""
    rows, tops = (sheet.concepts, sheet.languages)[:: -1 if transposed else 1]
    pair = (lambda row, top: (row, top)) if transposed else (lambda row, top: (top, row))
    body = [
        [row, *(sheet.cell(*pair(row, x), text) for x in tops for text in texts)] for row in rows
    ]
    return tops, body, {"layout": "transposed" if transposed else "wide"}


def unheaded_sets(sheet, transposed):
    tops, body, options = grid(sheet, transposed, form, number)
    return [["", *(text for x in tops for text in (x, ""))], *body], options


def headed_sets(sheet, transposed):
    tops, body, options = grid(sheet, transposed, form, letter, mark)
    header = (text for x in tops for text in (x, f"{x} cog", f"{x} loan"))
    return [["Language" if transposed else "Gloss", *header], *body], options


def two_rows(sheet, transposed):
    tops, body, options = grid(sheet, transposed, lambda x: x.form.upper(), form, number, mark)
    header = ["", *(text for x in tops for text in (x, "", "", ""))]
    return [header, ["", *["Spelling", "IPA", "COGID", "Loan"] * len(tops)], *body], options


def two_rows_with_other_headers(sheet, transposed):
    tops, body, options = grid(sheet, transposed, number, lambda x: x.form.upper(), form, mark)
    header = ["Liste", *(x for x in tops for _ in range(4))]
    second = ["Name", *["Nr", "Schrift", "Laut", "Entl."] * len(tops)]
    options |= {"form_column": "Laut", "set_column": "Nr", "loan_column": "Entl."}
    return [header, second, *body], options | {"header_row": "1-2"}


def rows_of_codes(sheet, transposed):
    tops, words, options = grid(sheet, transposed, form)
    codes = [["", *row[1:]] for row in grid(sheet, transposed, letter)[1]]
    if transposed:  # a letter stands for a set of the concept above it
        codes = [["cognacy", *row[1:]] for row in codes]
    return [["", *tops], *(row for both in zip(words, codes, strict=True) for row in both)], options


def column_of_codes(sheet, _):
    tops, body, options = grid(sheet, False, form)
    codes = ("".join(sheet.cell(x, row[0], letter) or "*" for x in tops) for row in body)
    rows = (
        [str(n), row[0], text, *row[1:]]
        for n, (row, text) in enumerate(zip(body, codes, strict=True))
    )
    return [["No", "Meaning", "Scores", *tops], *rows], options | {"set_column": "Scores"}


def set_rows(sheet):
    sets = sorted({(x.concept, x.set) for x in sheet.entries})
    forms = {(x.concept, x.set, x.language): x.form for x in sheet.entries}
    return [
        [concept, f"*root{n}", *(forms.get((concept, n, x), "") for x in sheet.languages)]
        for concept, n in sets
    ]


def row_for_each_named_set(sheet, _):
    options = {"layout": "wide", "set_column": "Wurzel"}
    return [["Gloss", "Wurzel", *sheet.languages], *set_rows(sheet)], options


def row_for_each_set(sheet, _):
    rows = ([row[0], *row[2:]] for row in set_rows(sheet))
    return [["Gloss", *sheet.languages], *rows], {"layout": "wide", "set_ids": "per-row"}


#: Each with whether it can hold synonyms and loans, and whether it can be transposed.
GRIDS = {
    unheaded_sets: (True, False, True),
    headed_sets: (True, True, True),
    two_rows: (True, True, True),
    two_rows_with_other_headers: (True, True, True),
    rows_of_codes: (True, False, True),
    column_of_codes: (False, False, False),
    row_for_each_named_set: (True, False, False),
    row_for_each_set: (True, False, False),
}
LAYOUTS = [
    *(
        pytest.param(lambda sheet, write=write: write(sheet), True, True, id=write.__name__)
        for write in (
            long_with_other_headers,
            long_without_header,
            long_with_empty_cells_for_repeats,
        )
    ),
    *(
        pytest.param(
            lambda sheet, write=write, turned=turned: write(sheet, turned),
            synonyms,
            loans,
            id=write.__name__ + "-transposed" * turned,
        )
        for write, (synonyms, loans, turns) in GRIDS.items()
        for turned in (False, True)[: 1 + turns]
    ),
]


def saved(rows, options, rng, folder):
    """With or without a title, as text or as a workbook."""
    if rng.random() < 0.5:
        rows = [["A survey"], [], *rows]
        options = options | ({"header_row": "3-4"} if options.get("header_row") else {})
    path = folder / f"list.{rng.choice(['tsv', 'csv', 'xlsx'])}"
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([int(x) if x.isdecimal() else x for x in row])
        book.save(path)
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            delimiter = "\t" if path.suffix == ".tsv" else rng.choice(",;")
            csv.writer(file, delimiter=delimiter).writerows(rows)
    return path, options


def analysis_of(lexicon):
    sets = {}
    analysis = lexicon.judgements()
    for row, word in enumerate(lexicon.words):
        if word.usable:
            (membership,) = analysis.memberships[row]
            entry = word.language, word.concept, word.spelling, analysis.is_loan(row, word.span)
            sets.setdefault(membership.set_id, []).append(entry)
    return sorted(map(sorted, sets.values()))


@pytest.mark.parametrize(("write", "synonyms", "loans"), LAYOUTS)
def test_every_layout_gives_the_same_analysis(tmp_path, write, synonyms, loans):
    for seed in range(25):
        rng = random.Random(seed)
        sheet, sets = Sheet(rng, synonyms, loans), {}
        for x in sheet.entries:
            sets.setdefault((x.concept, x.set), []).append((*x[:3], x.loan))
        expected = sorted(map(sorted, sets.values()))
        path, options = saved(*write(sheet), rng, tmp_path)
        assert analysis_of(read(path, **options)) == expected, seed
        if seed < 2:  # our output needs none of the options, and takes them too
            output = tmp_path / ("out.tsv", "out")[seed]
            cognate_detect(path, output=output, **options)
            assert analysis_of(read(output)) == analysis_of(read(output, **options)) == expected
