"""Each sheet in the shape of a published one gives its right result after at most one message."""

import pytest

from lingpy_em import InputError, inspect, read
from tests.formats.test_doubts import advised

WIDE, TRANSPOSED = {"layout": "wide"}, {"layout": "transposed"}
#: The options; whether a message comes first; and the words, languages, concepts, sets and loans.
CASES = {
    "zero-is-a-set.tsv": (WIDE, True, (48, 4, 12, 20, 0)),
    "word-and-gloss-swapped.tsv": ({}, True, (48, 4, 12, 0, 0)),
    "counts-above-header.tsv": (TRANSPOSED, False, (48, 4, 12, 20, 0)),
    "gloss-languages.tsv": (WIDE, True, (48, 4, 12, 0, 0)),
    "gloss-rows.tsv": (TRANSPOSED, False, (48, 4, 12, 0, 0)),
    "root-column.tsv": (WIDE | {"set_ids": "per-row"}, False, (48, 4, 12, 20, 0)),
    "tone-class-after-slash.tsv": (WIDE, False, (48, 4, 12, 0, 0)),
    "starling.tsv": (WIDE, False, (48, 4, 12, 19, 1)),
    "repeated-header-hash.tsv": (TRANSPOSED, False, (42, 4, 12, 19, 0)),
    "row-per-set-no-root.tsv": (WIDE, True, (60, 4, 12, 16, 0)),
    "romanised-names.tsv": (TRANSPOSED, False, (48, 4, 12, 0, 0)),
    "asjp-sheet.tsv": (WIDE, False, (48, 4, 12, 0, 0)),
    "asjp-list.txt": ({"asjp": True}, False, (48, 4, 12, 0, 0)),
    "cog-stem-bars.tsv": ({}, False, (48, 4, 12, 0, 0)),
    "row-per-set-count.tsv": (WIDE | {"set_column": "B"}, False, (48, 4, 12, 20, 0)),
    "letters-past-z.tsv": ({"set_column": "D"}, False, (48, 4, 12, 20, 0)),
    "spacer-columns.tsv": (WIDE, False, (48, 4, 12, 0, 0)),
    "stacked-blocks.tsv": (TRANSPOSED, False, (48, 4, 12, 20, 0)),
    "1-or-2.tsv": (WIDE, False, (48, 4, 12, 20, 0)),
    "root-with-remark.tsv": (WIDE, False, (48, 4, 12, 20, 0)),
    "cog-category-row.tsv": (TRANSPOSED, False, (48, 4, 12, 0, 0)),
    "flex.lift": ({}, False, (12, 1, 12, 0, 0)),
    "toolbox.sfm": ({}, False, (12, 1, 12, 0, 0)),
    "file-per-language": ({}, False, (48, 4, 12, 0, 0)),
}


@pytest.fixture
def cases(data):
    return data.parent / "cases" / "reading"


def sizes(lexicon):
    words = {row: word for row, word in enumerate(lexicon.words) if word.usable}
    sets = {key for row, m in lexicon.judgements() if row in words for key in m.set_ids}
    languages, concepts = ({word[at] for word in words.values()} for at in (1, 2))
    assert len(languages) == 1 or {x[:3].title() for x in languages} == {"Aru", "Bek", "Cel", "Dum"}
    assert any("water" in concept for concept in concepts)
    return len(words), len(languages), len(concepts), len(sets), len(lexicon.loans())


@pytest.mark.parametrize("name", CASES)
def test_with_the_options_that_a_user_would_give(cases, name):
    options, stops, expected = CASES[name]
    assert sizes((advised if stops else read)(cases / name, **options)) == expected


@pytest.mark.parametrize("name", CASES)
def test_without_any_option_the_written_reading_is_right(cases, name, tmp_path):
    assert sizes(inspect(cases / name, output=tmp_path / "how.txt").lexicon) == CASES[name][2]
    assert sizes(read(cases / name, reading=tmp_path / "how.txt")) == CASES[name][2]


def test_the_format_that_we_do_not_read_is_named(cases):
    with pytest.raises(InputError, match="WordSurv's; export"):
        read(cases / "wordsurv.wsv")
