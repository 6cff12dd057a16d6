import pytest

from lingpy_em import InputError, read
from lingpy_em.support.names import UniqueNames


def test_names_are_numbered_past_those_that_are_taken():
    names = UniqueNames(["Hand", "hand_3"])
    given = [names.add(name) for name in ("hand", "HAND", "foot", "hand_2", "foot")]
    assert given == ["hand_2", "HAND_4", "foot", "hand_2_2", "foot_2"]


def test_a_header_as_it_is_written_comes_before_one_that_is_alike(save):
    table = read(
        save("DOCULECT\tCONCEPT\tIPA\tMy note\tMy_note\nA\tsun\tpa\tx\ty\nB\tsun\tpa\tx\ty")
    ).table
    assert [table.columns_named([x]) for x in ("My_note", "my note")] == [[4], [3, 4]]


def test_words_without_a_language_are_named_when_nothing_can_be_compared(save):
    with pytest.raises(InputError, match=r"row.* 3"):
        read(save("DOCULECT\tCONCEPT\tIPA\nA\tsun\tpa\n\tsun\tba"))
