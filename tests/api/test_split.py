from dataclasses import replace

import pytest

from lingpy_em import InputError, read, split
from lingpy_em.data.cognate_table import Row
from lingpy_em.formats.shared_task.tables import read_cognate_table, table_bytes
from lingpy_em.reflex.split import Split, split_table
from testbed.data import lexicon_of
from testbed.sigtyp import tasks
from tests.helpers import EXAMPLE, contents, family, shuffled_text


def test_it_makes_the_tasks_own_files(data):
    for task in tasks("dev", "0.10"):
        files = Split(*(read_cognate_table(task.file(kind)) for kind in Split._fields))
        whole = {}
        for row, solution in zip(files.test.rows, files.solutions.rows, strict=True):
            whole[row.id.rpartition("-")[0]] = row.forms | solution.forms
        rows = [Row(*item) for item in whole.items()] + files.training.rows
        made = split_table(replace(files.training, rows=rows), 0.1)
        assert table_bytes(made.training) == task.file("training").read_bytes()
        for ours, theirs in zip(made[1:], files[1:], strict=True):
            assert {r.id: r[1:3] for r in ours.rows} == {r.id: r[1:3] for r in theirs.rows}


def sets_of(source, **options):
    return {row.id: row.forms for row in split(source, 0.5, **options).cognates.rows}


WORDS = """DOCULECT\tCONCEPT\tTOKENS\tCOGID\tCOGIDS\tLOAN\tMINE
A\tsun\tn i ⁵⁵ t a ³¹\t1\t1 2\t\t1
B\tsun\tn í/i + d a\t1\t1 2\t\t1
C\tsun\ts o l\t1\t1\ttrue\t1
A\tday\tt a ³¹\t2\t2\t\t2
C\tday\td a g a\t2\t2\t\t2
C\tday\td a\t2\t2\t\t2
B\tday\td i a\t-2\t-2\t\t0
A\teye\tm i\t3\t3\t\t3
B\teye\tm i k\t3\t3\t\t3
A\tear\tn a\t4\t4\t\t4
B\tear\tn o\t0\t0\t\t4
"""


def test_expert_sets_leave_out_loans_synonyms_and_lone_words(save):
    assert sets_of(save(WORDS), sets="expert") == {
        "1": {"A": ("n", "i", "⁵⁵", "t", "a", "³¹"), "B": ("n", "i", "+", "d", "a")},
        "2": {"A": ("t", "a", "³¹"), "C": ("d", "a")},
        "3": {"A": ("m", "i"), "B": ("m", "i", "k")},
    }


def test_partial_sets_cross_concepts(save):
    sets = sets_of(save(WORDS.replace("COGID\t", "OLD\t")))
    assert sets["1"] == {"A": ("n", "i", "⁵⁵"), "B": ("n", "i")}
    assert sets["2"] == {"A": ("t", "a", "³¹"), "B": ("d", "a"), "C": ("d", "a")}
    assert sets == sets_of(save(WORDS), sets="cogids")


def test_a_named_column(save):
    assert sets_of(save(WORDS), sets="MINE")["4"] == {"A": ("n", "a"), "B": ("n", "o")}
    with pytest.raises(InputError, match="no column 'YOURS'"):
        split(save(WORDS), sets="YOURS")


def test_ids_that_start_anew_for_each_concept():
    sets = sets_of(family(10, replaced=0))
    assert sorted(sets) == [f"c{number}:old" for number in range(10)]


def test_an_affix_in_every_concept_does_not_break_up_the_sets(save):
    rows = [f"{name}\tc{n}\tk u + p a\t100 {n}\n" for name in "AB" for n in range(1, 5)]
    assert set(sets_of(save("DOCULECT\tCONCEPT\tTOKENS\tCOGIDS\n" + "".join(rows)))) == {
        "1",
        "2",
        "3",
        "4",
        "100",
    }


def test_a_list_without_judgements_is_split_by_detected_sets():
    lexicon = lexicon_of("plain", [(word, "") for word in family(40, replaced=0).words])
    made = split(lexicon, 0.25)
    assert made.origin == "detected sets"
    assert len(made.by_proportion[0.25].test.rows) == 10 * 4
    with pytest.raises(InputError, match="there are no experts' sets"):
        split(lexicon, sets="expert")


def test_lexibanks_slices_give_the_same_parts_as_a_column(data):
    def parts(lexicon):
        return sorted(lexicon.words[row].stretch(m.span) for row, m in lexicon.analysis(True))

    assert parts(read(data / "cldf" / "kahd")) == parts(read(data / "train" / "kahd.tsv")) != []


def test_the_order_of_rows_has_no_bearing(save, tmp_path):
    split(EXAMPLE, [0.1, 0.5], output=tmp_path / "a")
    split(save(shuffled_text(EXAMPLE.read_text("utf-8"))), [0.1, 0.5], output=tmp_path / "b")
    assert len(contents(tmp_path / "a")) == 6
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_files_are_added_to_a_folder_but_not_replaced(tmp_path):
    split(EXAMPLE, 0.1, output=tmp_path)
    with pytest.raises(InputError, match=r"training-0\.10\.tsv exists"):
        split(EXAMPLE, [0.2, 0.1], output=tmp_path)
    assert len(contents(tmp_path)) == 3
    split(EXAMPLE, 0.2, output=tmp_path)
    assert len(contents(tmp_path)) == 6


@pytest.mark.parametrize("proportion", [0, 1, 10, 0.125, float("nan"), "0.1", 0.01])
def test_impossible_proportions(save, proportion):
    with pytest.raises(InputError, match="proportion"):
        split(save(WORDS), proportion)
