"""Ids that can be cited, and the list of what changed."""

import pytest

from lingpy_em.data.analysis import Analysis, Membership, Origin
from lingpy_em.data.changes import compare
from lingpy_em.data.set_ids import UsedIds, inherit
from lingpy_em.data.word import Word
from tests.editing import Project


@pytest.mark.parametrize(
    ("earlier", "groups", "ids"),
    [
        ("1122", "aabb", {"a": 1, "b": 2}),
        ("11122", "abbcc", {"a": 10, "b": 1, "c": 2}),
        ("11222", "aaaaa", {"a": 2}),
        ("11100", "aaaab", {"a": 1, "b": 10}),
        # Most of set 1 went to the heir of set 2, so its id is retired.
        ("111222", "abbbbb", {"a": 10, "b": 2}),
        ("11222", "abbbb", {"a": 1, "b": 2}),
    ],
)
def test_an_id_passes_to_the_largest_heir(earlier, groups, ids):
    assert inherit([zip((int(x) or None for x in earlier), groups, strict=True)], {}, 9) == ids


def test_the_ids_that_were_used_fit_in_a_cell():
    used = UsedIds().including([(1, 3), (9, 9), (4, 5), (2, 2)])
    assert str(used) == "1-5.9-9" and UsedIds.parse("1-5.9-9") == used and 7 not in used
    many = used.including((n, n) for n in (20, 100, 103, 200, 300, 900))
    assert str(many) == "1-20.100-103.200-200.300-300.900-900"


def analysis(ids):
    words = [Word(n, f"L{n}", "hand", ("a",)) for n in range(len(ids))]
    return Analysis(words, [(Membership((0, 1), int(x), Origin.GUESS),) * (x != "0") for x in ids])


@pytest.mark.parametrize(
    ("earlier", "later", "changes"),
    [
        ("1122", "1122", []),
        ("11122", "11111", [("merge", 2, 1, [3, 4])]),
        ("11111", "11133", [("split", 1, 3, [3, 4])]),
        ("11122", "11222", [("move", 1, 2, [2])]),
        ("1120", "1152", [("added", None, 2, [3]), ("renumbered", 2, 5, [2])]),
        ("111222", "113322", [("split", 1, 3, [2]), ("move", 2, 3, [3])]),
    ],
)
def test_each_change_is_named(earlier, later, changes):
    found = compare(analysis(earlier), analysis(later))
    assert [(*change[:3], [m.word.id for m in change.members]) for change in found] == changes


def test_an_id_stays_retired_when_its_words_are_deleted(tmp_path):
    project = Project(tmp_path, ".tsv")
    last = max(project.result.sets.values())
    project.sheet.rows = [row for row in project.sheet.rows if row["COGID"] != str(last)]
    last = max(last, *project.rerun().sets.values())
    project.sheet.add("Finnish", "hand", "kæsi")
    project.rerun("")
    assert project.sheet.sets("Finnish", "hand") == [str(last + 1)]
