"""What is written reads back the same, and no input gives a traceback."""

import csv
import io
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_em import InputError, cognate_detect, export, read, write
from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.data.table import clean
from lingpy_em.formats.exports.weights import read_weights
from lingpy_em.formats.shared_task.tables import read_cognate_table, table_bytes
from lingpy_em.formats.spelling.orthography import Orthography
from tests.helpers import SMALL

AWKWARD = "ptaiŋʃːʰ⁵5 ̃͡+-_/.,;()[]?*'\"=@#~$%<\\ßİ中☃\u2028\xa0"
texts = st.text(AWKWARD, max_size=8)
names = texts.map(lambda text: clean(f"n{text}"))
#: A language, a concept, a form and a note. Two rows see to it that there is something to compare.
rows = st.lists(st.tuples(names, st.just("one") | names, texts, texts), max_size=6).map(
    lambda drawn: [("A", "one", "pa", ""), ("B", "one", "fa", ""), *drawn]
)
HEADER = ("DOCULECT", "CONCEPT", "IPA", "NOTE")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def saved(path, table, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


@given(
    rows,
    st.sampled_from("\t,;"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_every_way_to_save_a_table_gives_its_words(
    folder, table, delimiter, encoding, end, quoting
):
    expected = read(saved(folder / "plain.csv", [HEADER, *table])).words
    dialect = {"delimiter": delimiter, "lineterminator": end, "quoting": quoting}
    assert (
        read(saved(folder / "a.txt", [["Title"], HEADER, *table], encoding, **dialect)).words
        == expected
    )
    book = openpyxl.Workbook()
    for row in HEADER, *table:
        book.active.append([f" {cell}" for cell in row])  # or openpyxl would write formulas
    book.save(folder / "a.xlsx")
    assert read(folder / "a.xlsx").words == expected


@settings(max_examples=30)
@given(rows, st.sampled_from(["IPA", "TOKENS"]), st.booleans())
def test_an_output_reads_back_the_same(table, column, partial):
    with TemporaryDirectory() as name:
        source = saved(Path(name, "a.csv"), [(*HEADER[:2], column, "NOTE"), *table])
        result = cognate_detect(source, partial=partial)
        for output in Path(name, "out.tsv"), Path(name, "out"):
            write(result, output)
            back = read(output)
            assert back.words == [
                w._replace(id=b.id) for w, b in zip(result.lexicon.words, back.words, strict=True)
            ]
            assert back.table.cells("NOTE") == [row[3].strip() for row in table]
        lines = Path(name, "out.tsv").read_text("utf-8").split("\n")
        for cell in (cell for line in lines for cell in line.split("\t")):
            assert cell[:1] not in tuple('=+-@"') or not cell.strip("-0123456789. ")
        assert export(source, "beast").text and result.report()


forms = st.lists(st.sampled_from(["p", "aː", "ts", "+", "⁵⁵", "á/a", '"']), min_size=2).map(tuple)


@given(st.lists(st.dictionaries(st.sampled_from("ABC"), forms), min_size=1, max_size=5))
def test_the_tasks_tables_read_back_the_same(folder, sets):
    table = CognateTable("", tuple("ABC"), [Row(str(i), one) for i, one in enumerate(sets)])
    (folder / "task.tsv").write_bytes(table_bytes(table))
    assert [row.forms for row in read_cognate_table(folder / "task.tsv").rows] == sets


SAMPLES = [
    SMALL,
    SMALL.replace("\t", ","),
    "Gloss;A;B;Notes\nhand;ma, mo;ma;x\neye;ko;;\n",
    "COGID\tA\tB\n1\tp a\tf a\n2\t?\tt o\n",
    "SOUND_A\tSOUND_B\tWEIGHT\nt\ts\t500\n",
    "Grapheme\tIPA\nch\ttʃ\na\ta\n",
]
READERS = [
    read,
    lambda path: read(path, layout="wide"),
    lambda path: read(path, asjp=True),
    read_cognate_table,
    read_weights,
    lambda path: Orthography(path).segment("chá-a", ""),
]
#: Where to cut, how much, and what to put there.
splices = st.lists(
    st.tuples(
        st.integers(0, 200),
        st.integers(0, 12),
        st.text(AWKWARD + '\t\t\n\n\r""\0', max_size=4).map(str.encode) | st.binary(max_size=2),
    ),
    max_size=4,
)


def spliced(content, changes):
    for at, length, new in changes:
        at %= len(content) + 1
        content = content[:at] + new + content[at + length :]
    return content


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), splices)
def test_a_damaged_table_is_read_or_refused_in_one_line(folder, sample, changes):
    path = folder / "damaged.tsv"
    path.write_bytes(spliced(sample.encode(), changes))
    for reader in READERS:
        try:
            reader(path)
        except InputError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)


@pytest.fixture(scope="module")
def dataset(folder):
    cognate_detect(
        saved(folder / "small.csv", csv.reader(SMALL.splitlines(), "excel-tab")),
        output=folder / "cldf",
    )
    return folder / "cldf"


@given(st.sampled_from(["forms.csv", "cognates.csv", "languages.csv"]), splices)
def test_a_damaged_dataset_is_read_whole_or_refused(dataset, name, changes):
    before = (dataset / name).read_bytes()
    (dataset / name).write_bytes(spliced(before, changes))
    try:
        with suppress(InputError), TemporaryDirectory() as output:
            result = cognate_detect(dataset, output=Path(output, "out"))
            assert read(Path(output, "out")).words == result.lexicon.words
    finally:
        (dataset / name).write_bytes(before)
