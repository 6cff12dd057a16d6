"""A reading can be written, changed and given back. It is then followed, and nothing is guessed."""

import pytest

from lingpy_em import InputError, cognate_detect, inspect, read
from tests.formats.test_doubts import (
    LANGUAGES,
    LONG,
    ROWS,
    SHEETS,
    WIDE,
    advised,
    text,
    turned,
    with_column,
    with_sets_beside,
    words,
)
from tests.helpers import EXAMPLE, contents, rows_of, run

SETS = [[1, 1, 1, 2], [1, 1, 1, 2], [1, 1, 1, 1], [1, 1, 2, 1]] * 2
CODED = [[*x, str(n)] for x, n in zip(LONG, (n for row in SETS for n in row), strict=True)]


def sizes_of_sets(lexicon):
    places = lexicon.judgements().places().values()
    return sorted(sum(lexicon.words[row].usable for row, _ in own) for own in places)


ALL_SETS = sorted(row.count(n) for row in SETS for n in set(row))


def below(first=1):
    codes = ([""] + [str(n - 1 + first) for n in row] for row in SETS)
    return [WIDE[0], *(line for both in zip(ROWS, codes, strict=True) for line in both)]


def test_the_commands_write_a_reading_and_follow_the_changed_one(save, tmp_path):
    path, how = save(text(SHEETS["Spanish glosses"])), tmp_path / "how.txt"
    done = run("cldfbench", "em.inspect", path, "--output", how)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "glosses" in done.stderr
    lines = [" ".join(line.split()) for line in how.read_text("utf-8").splitlines()]
    assert {"layout = wide", "column C (Spanish) = kept", "column B (Ika) = words of Ika"} <= {
        *lines
    }
    changed = "\r\n".join(lines).replace("words of Ika", "Words of Ika (North)")
    how.write_text(changed.replace("words of Tovi", "kept"), "utf-8-sig")
    done = run("cldfbench", "em.detect", path, "--reading", how, "-o", tmp_path / "out.tsv")
    assert done.returncode == 0 and "Languages: Ika (North), Lomu, Sera\n" in done.stdout
    first = rows_of(tmp_path / "out.tsv")[0]
    assert (first["IPA"], first["Spanish"], first["Tovi"]) == ("mata", "ojo", "wolo")
    assert words(read(tmp_path / "out.tsv", reading=how)) == words(read(path, reading=how))


def test_no_doubt_is_raised_of_a_reading(save):
    path = save(text(SHEETS["Spanish glosses"]))
    how = "layout = wide\nrow 1 = header\ncolumn A = concepts\ncolumns B, C, D, E, F = words"
    assert read(path, reading=save(how, "how.txt")).languages.names == sorted(
        [*LANGUAGES, "Spanish"]
    )


def test_a_reading_is_data_that_python_can_change(save):
    path = save(
        text([["Language", "Gloss", "IPA", "Reflex"], *([*x[:2], "x", x[2]] for x in LONG)])
    )
    (reading,) = inspect(path, ipa=True).readings
    (block,) = reading.blocks
    new = {"C": "kept", "D": "forms"}
    columns = [x._replace(role=new.get(x.letter, x.role)) for x in block.columns]
    lexicon = read(path, reading=reading._replace(blocks=[block._replace(columns=columns)]))
    assert words(lexicon) == sorted(LONG) and lexicon.table.cells("ORIGINAL_IPA")[0] == "x"


def test_the_reading_of_a_long_table_changes_nothing(tmp_path):
    inspect(EXAMPLE, output=tmp_path / "how.txt")
    plain, followed = read(EXAMPLE), read(EXAMPLE, reading=tmp_path / "how.txt")
    assert (plain.words, plain.table.header) == (followed.words, followed.table.header)
    assert plain.judgements().labels() == followed.judgements().labels()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (with_column("Notes a b c d e f g h"), "column B has the header 'Notes', but the reading"),
        ([["My", "list"], *WIDE], "row 1: it begins with 'My', but the reading has 'Gloss'"),
        (
            with_column("Uma mata keli lani manu kutu dara ara boŋi", 5),
            "column F seems to hold words",
        ),
    ],
)
def test_a_sheet_that_has_changed_is_refused(save, rows, message):
    readings = inspect(save(text(WIDE)), layout="wide").readings
    with pytest.raises(InputError, match=message):
        read(save(text(rows)), reading=readings)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("column C = wrods", "line 5: no role 'wrods' .did you mean 'words'"),
        ("column C words", "line 5: expected a line such as"),
        ("column B = kept", "line 5: column B has a role already"),
        ("column 3 = words", "line 5: name a row by its number, and a column by its letter"),
        ("set-id = per-row", "line 5: no setting 'set_id' .did you mean 'set-ids'"),
        ("zero = yes", "zero must be one of set, unjudged"),
        ("column C = forms", "column C cannot be 'forms' in this layout"),
        ("column C = concepts", "needs one column of concepts"),
        ("row 2 = header", "needs one row that is the header"),
        ("row 2 = sets", "row 2: no row of words stands above these sets"),
        ("column Q = words", "column Q is empty"),
        ("next block", "needs one row that is the header"),
    ],
)
def test_a_slip_in_a_reading_is_named(save, line, message):
    how = f"layout = wide\nrow 1 = header\ncolumn A = concepts\ncolumn B = words\n{line}"
    with pytest.raises(InputError, match=message):
        read(save(text([row[:3] for row in WIDE[:3]])), reading=save(how, "how.txt"))


def test_an_option_for_a_column_does_not_go_with_a_reading(save):
    path = save(text(WIDE))
    with pytest.raises(InputError, match="leave out --exclude-column, and change the reading"):
        read(path, reading=inspect(path, layout="wide").readings, exclude_column="B")


def test_no_file_of_the_users_is_replaced_by_a_reading(save, tmp_path):
    path, other, how = save(text(WIDE)), save("my notes", "notes.txt"), tmp_path / "how.txt"
    inspect(path, layout="wide", output=how)
    before = contents(tmp_path)
    for output, force in (path, True), (other, True), (how, False):
        with pytest.raises(InputError):
            inspect(path, layout="wide", output=output, force=force)
    with pytest.raises(InputError, match="input"):
        inspect(path, reading=how, output=how, force=True)
    assert contents(tmp_path) == before


def test_a_reading_is_written_even_if_it_gives_no_words(save, tmp_path):
    path, how = save(text([["Wer", "Was", "IPA"], *LONG])), tmp_path / "how.txt"
    with pytest.raises(InputError, match="no language column"):
        inspect(path, output=how)
    mended = how.read_text("utf-8")
    mended = "\n".join(x for x in mended.splitlines() if not x.startswith("doubt ="))
    mended = mended.replace("(Wer) = kept", "= languages").replace("(Was) = kept", "= concepts")
    assert words(read(path, reading=save(mended, "how.txt"))) == sorted(LONG)


@pytest.mark.parametrize(
    ("layout", "rows"),
    [
        ("wide", [*WIDE[:5], *([row[0], *row[:0:-1]] for row in (WIDE[0], *WIDE[5:]))]),
        ("wide", [*(row[:3] for row in WIDE), *([row[0], *row[3:]] for row in WIDE)]),
        ("transposed", [*turned(WIDE[:5]), *turned([WIDE[0], *WIDE[5:]])]),
        ("transposed", [["", *map(str, range(8))], *turned(WIDE)]),
        ("transposed", [turned(WIDE)[0], ["", *["Noun"] * 8], *turned(WIDE)[1:]]),
    ],
)
def test_blocks_and_rows_that_hold_no_words(save, layout, rows):
    assert words(read(save(text(rows)), layout=layout)) == sorted(LONG)


def test_stray_cells_are_named_and_stay_in_the_output(save, tmp_path):
    rows = [[*row, "ask Ana" * (i == 3)] for i, row in enumerate(WIDE)]
    result = cognate_detect(save(text(rows)), layout="wide", output=tmp_path / "out.tsv")
    assert "Cells that were not understood, and are only kept: F4" in result.summary()
    assert "ask Ana" in (tmp_path / "out.tsv").read_text("utf-8")


def test_sets_that_are_not_read_stop_the_command_unless_an_option_names_them(save):
    path = save(text([["Language", "Gloss", "IPA", "Klasse"], *CODED]))
    assert sizes_of_sets(advised(path)) == ALL_SETS
    assert not read(path, exclude_column="Klasse").judgements()
    assert "Known judgements kept: 32" in cognate_detect(path, known="Klasse").summary()


def test_the_numbers_of_concepts_and_of_subgroups_are_no_sets(save):
    rows = [[*x, str(i // 4 + 1), str(1 + (x[0] == "Tovi"))] for i, x in enumerate(LONG)]
    assert words(read(save(text([["Language", "Gloss", "IPA", "Nr", "Zweig"], *rows])))) == sorted(
        LONG
    )


@pytest.mark.parametrize(
    "rows",
    [
        below(first=0),
        [["Language", "Gloss", "IPA", "COGID"], *([*x[:3], str(int(x[3]) - 1)] for x in CODED)],
    ],
)
def test_sets_that_are_numbered_from_zero(save, tmp_path, rows):
    path = save(text(rows))
    assert sizes_of_sets(advised(path, layout="wide")) == ALL_SETS
    assert sum(sizes_of_sets(read(path, layout="wide", zero="unjudged"))) == 6
    cognate_detect(path, layout="wide", zero="set", output=tmp_path / "out.tsv")
    assert sizes_of_sets(read(tmp_path / "out.tsv", layout="wide", zero="set")) == ALL_SETS


def test_sets_before_their_words_go_with_those_words(save):
    header = ["Gloss", *(x for name in LANGUAGES for x in ("Nr", name))]
    rows = (
        [row[0], *(x for n, form in zip(own, row[1:], strict=True) for x in (str(n), form))]
        for row, own in zip(ROWS, SETS, strict=True)
    )
    lexicon = read(save(text([header, *rows])), layout="wide")
    assert lexicon.judgements().labels() == [x[3] for x in CODED]


def test_all_doubts_come_in_one_message(save):
    spanish, rows = turned(SHEETS["Spanish glosses"])[2], below(first=0)
    spanish = [spanish[0], *(x for gloss in spanish[1:] for x in (gloss, ""))]
    path = save(text([[*row, x] for row, x in zip(rows, spanish, strict=True)]))
    with pytest.raises(InputError, match=r"Spanish seem to be glosses.*numbered from 0"):
        read(path)
    assert sizes_of_sets(advised(path)) == ALL_SETS


def test_advice_names_a_column_as_the_file_does_and_keeps_its_sets(save):
    rows = [[*x[:3], "see above" if i == 5 else x[3]] for i, x in enumerate(CODED)]
    with pytest.raises(InputError, match="row 7: 'see above' under Klasse") as error:
        read(save(text([["Language", "Gloss", "IPA", "Klasse"], *rows])), set_column="D")
    assert "exclude" not in str(error.value)


def test_ids_with_two_letters_or_two_choices(save):
    rows = with_sets_beside(lambda i: "a")
    rows[1][2], rows[2][2], rows[3][2] = "ab", "a or b", "#"
    sets = read(save(text(rows)), layout="wide").judgements().memberships
    assert [(len(m.set_ids), m.doubtful) for row in (0, 4, 8) for m in sets[row]] == [
        (1, False),
        (2, True),
    ]


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        (["ri³³/1", "ma⁵⁵/2, mo⁵⁵/2"], ["r i ³³", "m a ⁵⁵", "m o ⁵⁵"]),
        (["na|lima|", "|wai|ku"], ["n a + l i m a", "w a i + k u"]),
    ],
)
def test_a_class_after_a_slash_and_the_bars_round_a_stem(save, forms, expected):
    rows = [["Gloss", "Ika", "Lomu"], ["eye", forms[0], "mata"], ["ear", forms[1], "tali"]]
    found = read(save(text(rows)), layout="wide").words
    assert [" ".join(word.segments) for word in found if word.language == "Ika"] == expected


def test_bars_that_stand_alone_are_clicks(save):
    rows = [
        ["Gloss", "Ika", "Lomu"],
        ["one", "|ui", "|ui"],
        ["two", "|am", "|a|am"],
        ["eye", "mu", "||o"],
    ]
    assert not any("+" in word.segments for word in read(save(text(rows)), layout="wide").words)


def test_numbers_after_the_forms_are_sets_only_if_each_concept_starts_at_one(save):
    def sheet(numbers):
        lines = zip(ROWS, numbers, strict=True)
        rows = ([x[0], *(f"{a}{b}" for a, b in zip(x[1:], own, strict=True))] for x, own in lines)
        return save(text([WIDE[0], *rows]))

    lexicon = advised(sheet(SETS))
    assert words(lexicon) == sorted(LONG) and sizes_of_sets(lexicon) == ALL_SETS
    tonal = read(sheet([[n % 4 + 1] * 4 for n in range(8)]), layout="wide")
    assert tonal.words[4].segments[-1] == "2" and not tonal.judgements()


def test_a_column_of_marks_is_no_language(save):
    lexicon = advised(save(text(with_column("Typ *m *C-b *p *s-l *C-l *b *l *ʔm"))))
    assert words(lexicon) == sorted(LONG)


def test_a_column_of_ids_is_no_language(save):
    rows = with_column("Kennung " + " ".join(f"Liste-2019-{n}" for n in range(8)), 0)
    assert words(read(save(text(rows)), layout="wide")) == sorted(LONG)


def test_a_column_that_numbers_the_rows_as_sets_is_not_passed_over(save):
    lexicon = advised(save(text(with_column("Set_no. 18 8 183 95 104 31 194 199", 0))))
    assert words(lexicon) == sorted(LONG) and sizes_of_sets(lexicon) == [4] * 8


def test_blocks_behind_a_column_that_numbers_the_rows(save):
    rows = [*turned(WIDE[:5]), *turned([WIDE[0], *WIDE[5:]])]
    path = save(text([str(n or "No"), *row] for n, row in enumerate(rows)))
    assert words(read(path, layout="transposed")) == sorted(LONG)


def test_the_advice_finds_the_glosses_of_a_long_table(save):
    assert words(advised(save(text([["Language", "Anglais", "Form"], *LONG])))) == sorted(LONG)


def test_a_header_that_is_repeated_at_the_foot(save):
    rows = [*WIDE, ["", *LANGUAGES[:-1], "Tovian"]]
    assert words(advised(save(text(rows)))) == sorted(LONG)


def test_a_gloss_in_two_scripts_is_known(save):
    glosses = ["Item", *(f"{x} {row[0]}" for x, row in zip("眼耳天鸟虱血名夜", ROWS, strict=True))]
    rows = [glosses, ["Chinese", "眼", "", "天", "鸟", *[""] * 4], *turned(WIDE)[1:]]
    found = words(read(save(text(rows)), layout="transposed", exclude_language="Chinese"))
    assert sorted([x, gloss[2:], form] for x, gloss, form in found) == sorted(LONG)


def test_no_layout_is_advised_that_the_next_message_takes_back(save):
    rows = [["Sense", "Heard", "By", "Place"], *([c, form, "mj", x] for x, c, form in LONG)]
    with pytest.raises(InputError, match="--language-column") as refusal:
        read(save(text(rows)))
    assert "; add --layout wide" not in str(refusal.value)


def test_dialects_may_be_named_like_glosses(save):
    names = dict(zip(LANGUAGES, ["North", "South", "East", "West"], strict=True))
    rows = [[names[x], f"c{n // 4}", form] for n, (x, _, form) in enumerate(LONG)]
    assert words(read(save(text([["Language", "Concept", "IPA"], *rows])))) == sorted(rows)
