"""Words and sets are never filed as remarks, and a reading with a slip in it loses nothing."""

import pytest

from lingpy_em import InputError, inspect, read
from tests.formats.test_doubts import (
    LANGUAGES,
    LONG,
    ROWS,
    WIDE,
    advised,
    text,
    turned,
    with_column,
    words,
)
from tests.formats.test_readings import ALL_SETS, SETS, below, sizes_of_sets

SPANISH = "Spanish ojo oreja cielo pájaro piojo sangre nombre noche"
RUSSIAN = "Russian глаз ухо небо птица вошь кровь имя ночь"


def sets_of(lexicon):
    places = lexicon.judgements().places().values()
    return sorted(sorted(lexicon.words[row][1:3] for row, _ in own) for own in places)


def beside():
    header = ["Gloss", *(x for name in LANGUAGES for x in (name, "Cog"))]
    pairs = (zip(row[1:], map(str, ids), strict=True) for row, ids in zip(ROWS, SETS, strict=True))
    lines = ([x for pair in own for x in pair] for own in pairs)
    return [header, *([row[0], *line] for row, line in zip(ROWS, lines, strict=True))]


@pytest.mark.parametrize("form", ["ˈ{}", "[{}]", "ʔ{}"])
@pytest.mark.parametrize("layout", ["wide", "transposed"])
def test_a_concept_that_could_head_a_remark_keeps_its_words(save, form, layout):
    rows = [*WIDE, ["year", *map(form.format, ["tau", "kau", "tahun", "tawn"])]]
    lexicon = read(save(text(rows if layout == "wide" else turned(rows))), layout=layout)
    assert sorted(x.language for x in lexicon.words if x.concept == "year") == LANGUAGES


def test_a_language_whose_header_is_like_that_of_remarks(save):
    path = save(text([[*WIDE[0][:-1], "Tovi speaker 2"], *ROWS]))
    assert advised(path, layout="wide").languages.names == [*LANGUAGES[:3], "Tovi speaker 2"]
    assert read(path, layout="wide", exclude_column="E").languages.names == LANGUAGES[:3]


def test_a_row_of_words_that_we_would_keep_stops(save):
    path = save(text([*WIDE, ["latitude", "laŋi", "ʃira", "liŋa", "ɣara"]]))
    with pytest.raises(InputError, match="row 10: these cells look like words"):
        read(path, layout="wide")


@pytest.mark.parametrize(("titles", "step"), [("K1 K2 K3 K4", 1), ("TOV SER LOM IKA", -1)])
def test_sets_that_stand_together_at_the_right(save, titles, step):
    rows = [[*row, *map(str, ids[::step])] for row, ids in zip(ROWS, SETS, strict=True)]
    path = save(text([WIDE[0] + titles.split(), *rows]))
    expected = sets_of(read(save(text(beside()), "beside.tsv"), layout="wide"))
    assert sets_of(advised(path, layout="wide")) == expected and len(expected) == len(ALL_SETS)
    assert sets_of(read(path, layout="wide", set_column="F-I")) == expected


def test_a_further_column_of_words_in_a_long_table_is_named(save):
    rows = [["Language", "Gloss", "IPA", "Variante"], *([*x, x[2] + "ka"] for x in LONG)]
    assert read(save(text(rows))).problems()[-1].endswith("but are only kept: Variante")


@pytest.mark.parametrize("glosses", [SPANISH, RUSSIAN])
@pytest.mark.parametrize("label", ["", " (IPA)"])
def test_glosses_beside_the_concepts_are_no_language(save, glosses, label):
    header, *rows = with_column(glosses)
    lexicon = read(save(text([header[:2] + [x + label for x in header[2:]], *rows])), layout="wide")
    assert lexicon.languages.names == LANGUAGES and words(lexicon) == sorted(LONG)


def test_headings_and_footnotes_are_no_concepts(save):
    rows = [WIDE[0], ["BODY"], *ROWS, ["rain"], ["Sources: Lee 1959; Mill 1966"]]
    lexicon = read(save(text(rows)), layout="wide")
    assert {x.concept for x in lexicon.words} == {"rain", *(row[0] for row in ROWS)}
    assert "Rows kept as remarks: 2 (BODY), 12 (Sources: Lee 1959; M)" in lexicon.problems()


def test_blocks_whose_corners_differ(save):
    left, right = [row[:3] for row in WIDE], [[row[0], *row[3:]] for row in ROWS]
    rows = [*left, [], ["Meaning", *LANGUAGES[2:]], *right]
    assert words(read(save(text(rows)), layout="wide")) == sorted(LONG)
    first, second = ([[f"Table {i}", *LANGUAGES], *ROWS[i : i + 4]] for i in (0, 4))
    rows = [*turned(first), [], *turned(second)]
    assert words(read(save(text(rows)), layout="transposed")) == sorted(LONG)


def test_a_reading_with_an_unsettled_doubt_is_refused(save, tmp_path):
    halves = zip(WIDE[:5], [WIDE[0], *ROWS[4:]], strict=True)
    path, how = save(text([*a, "", *b] for a, b in halves)), tmp_path / "how.txt"
    with pytest.raises(InputError, match="move the second below the first"):
        inspect(path, layout="wide", output=how)
    with pytest.raises(InputError, match=r"how.txt, line \d+: .*two columns.*delete this line"):
        read(path, reading=how)


def test_all_doubts_of_a_header_come_at_once(save):
    rows = [["eye", "laŋi", "laŋi", "ɣara", "ʃipa"], *ROWS[1:]]
    with pytest.raises(InputError, match=r"has no header.*two columns are named 'laŋi'"):
        read(save(text(rows)), layout="wide")


def test_concepts_as_headings_get_advice_that_can_be_followed(save):
    rows = [x for row in ROWS for x in ([row[0]], *zip(LANGUAGES, row[1:], strict=True))]
    with pytest.raises(InputError, match="row 1: the concepts seem to be headings above"):
        read(save(text(rows)))


def test_advice_does_not_exclude_languages_by_the_dozen(save):
    odd = [[f"L{i}", row[0], f"{i}{n}"] for i in range(1, 9) for n, row in enumerate(ROWS)]
    with pytest.raises(InputError, match="seem to be codes") as refusal:
        read(save(text([["Language", "Gloss", "IPA"], *LONG, *odd])))
    assert "--exclude-language" not in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sets of Lomu", "sets of Lom", "no column has the words of Lom .did you mean 'Lomu'"),
        ("words of Lomu", "words of Lōmu", 'column E = sets of Lomu", but no column'),
        ("sets of Lomu", "sets of Ika", 'column E = sets of Ika", but another column has'),
        ("words of Lomu", "words of Lomu  # check", ""),
        ("layout = wide", "layout = wide #sure", ""),
    ],
)
def test_a_slip_in_a_reading(save, tmp_path, old, new, message):
    path, how = save(text(beside())), tmp_path / "how.txt"
    inspect(path, layout="wide", output=how)
    save(how.read_text("utf-8").replace(old, new), how.name)
    if message:
        with pytest.raises(InputError, match=message):
            read(path, reading=how)
    else:
        lexicon = read(path, reading=how)
        assert lexicon.languages.names == LANGUAGES and sizes_of_sets(lexicon) == ALL_SETS


def test_rows_that_were_added_after_the_reading(save):
    readings = inspect(save(text(below()[:-2])), layout="wide").readings
    with pytest.raises(InputError, match=r'row 17: .* write "row 17 = sets"'):
        read(save(text(below())), reading=readings)
    readings = inspect(save(text(WIDE[:5])), layout="wide").readings
    assert words(read(save(text(WIDE)), reading=readings)) == sorted(LONG)
    more = [[row[0], *row[:0:-1]] for row in (WIDE[0], *ROWS[4:])]
    with pytest.raises(InputError, match=r"row 6: .* a further header.*next block"):
        read(save(text(WIDE[:5] + more)), reading=readings)
