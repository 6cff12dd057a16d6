"""The decisions that answer a question, add a word or a note, or shape the tree."""

import pytest

from lingpy_em import Decision, InputError, Origin, Project, cognate_detect, read, reconstruct
from tests.api.test_project import GERMANIC, ROMANCE, grouping, of
from tests.helpers import EXAMPLE, rows_of


@pytest.fixture
def plain(save):
    return save([{x: row[x] for x in ("DOCULECT", "CONCEPT", "IPA")} for row in rows_of(EXAMPLE)])


def judged(analysis):
    return sorted(analysis.words[row].language for row, _ in analysis.judged())


def written(project, path):
    project.write(path, force=True)
    return path


def test_a_yes_joins_the_sets_and_settles_only_its_two_words(plain, tmp_path):
    project = Project(plain)
    project.apply(Decision("cognate", "hand", "German; Italian"))
    everyone = [" ".join(sorted(f"{GERMANIC} {ROMANCE}".split()))]
    assert grouping(project.analysis) == everyone
    assert judged(project.analysis) == ["German", "Italian"]
    again = cognate_detect(written(project, tmp_path / "out.tsv")).analysis
    assert (grouping(again), judged(again)) == (everyone, ["German", "Italian"])


def test_a_no_takes_the_followers_along_as_guesses(plain, tmp_path):
    project = Project(plain)
    project.apply(Decision("apart", "hand", "German; Dutch", to="English"))
    assert grouping(project.analysis) == ["Dutch German", "English Swedish", ROMANCE]
    assert judged(project.analysis) == ["English", "German"]
    again = cognate_detect(written(project, tmp_path / "out.tsv")).analysis
    assert of(again, "German").set_id != of(again, "English").set_id


def test_a_later_decision_overrules_an_answer_and_undo_brings_it_back(plain):
    project = Project(plain)
    project.apply(Decision("apart", "hand", "German", to="Italian"))
    assert grouping(project.analysis) == [GERMANIC, ROMANCE]
    assert of(project.analysis, "German").origin == Origin.CHECKED
    project.apply(Decision("merge", "hand", "English; French"))
    assert not project.sheet.answers and not project.sheet.only_asked
    project.undo()
    assert list(project.sheet.answers.values()) == [False] and len(project.sheet.only_asked) == 2


@pytest.mark.parametrize("is_output", [False, True])
@pytest.mark.parametrize("has_own_sets", [False, True])
def test_an_added_word_and_a_note_reach_the_output(plain, tmp_path, is_output, has_own_sets):
    source = EXAMPLE if has_own_sets else plain
    project = Project(written(Project(source), tmp_path / "a.tsv") if is_output else source)
    size = len(project.lexicon.words)
    add = Decision("add", "hand", "German", to="pfoːtə")
    project.apply_all([add, add, Decision("move", "hand", "German pfoːtə", to="French")])
    project.apply(Decision("note", "hand", "German pfoːtə", to="=of animals"))
    output = written(project, tmp_path / "b.tsv")
    back = Project(output).analysis
    assert len(back.words) == size + 1 and back.words[-1].segments == ("p", "f", "oː", "t", "ə")
    assert grouping(back) == [GERMANIC, "French German Italian Spanish"]
    assert read(output).table.cells("NOTE")[-1] == "=of animals"
    project.undo_last(4)
    assert len(read(written(project, tmp_path / "c.tsv")).words) == size


def test_the_detector_places_a_word_that_a_table_adds(plain):
    found = cognate_detect(plain, decisions=[Decision("add", "hand", "Spanish", to="manu")])
    assert grouping(found.analysis) == [GERMANIC, f"{ROMANCE} Spanish"]


def test_a_note_reaches_a_cldf_dataset_but_a_new_word_is_refused(plain, tmp_path):
    project = Project(written(Project(plain), tmp_path / "cldf"))
    project.apply(Decision("note", "hand", "German", to="as in Gothic"))
    forms = (written(project, tmp_path / "next") / "forms.csv").read_text("utf-8")
    assert forms.count("as in Gothic") == 1
    with pytest.raises(InputError, match="cannot be added to a CLDF dataset"):
        project.apply(Decision("add", "hand", "German", to="pfoːtə"))


def test_an_answer_follows_its_morpheme_when_the_form_is_mended(save):
    forms = {"A": "m a + k u", "B": "m a + l i", "C": "m a + k u"}
    rows = [{"DOCULECT": x, "CONCEPT": "c", "TOKENS": y} for x, y in forms.items()]
    project = Project(save(rows), partial=True)
    project.apply(Decision("apart", "c", "A #2", to="B #2"))
    project.apply(Decision("form", "c", "A", to="m a n + k u"))
    assert project.sheet.answers == {((0, 4), (1, 3)): False}


def test_decisions_on_the_tree_do_what_the_options_do(plain, save):
    romance = "French; Italian; Spanish"
    decisions = [
        Decision("root", words=romance),
        Decision("clade", words="Dutch; German", to="Wrong"),
        Decision("clade", words="German; Dutch", to="Continental"),
        Decision("laws", words="Dutch; German", to="s > z / # _ V; θ > d"),
    ]
    laws = save("Continental:\ns > z / # _ V\nθ > d", "laws.txt")
    options = {"outgroup": romance.split("; "), "clade": "Continental=Dutch,German", "laws": laws}
    decided, told = reconstruct(plain, decisions=decisions), reconstruct(plain, **options)
    assert "Continental" in decided.tree and decided.tree == told.tree
    assert [x.text for x in decided.changes] == [x.text for x in told.changes]
    assert sum(x.given for x in decided.changes) == 2


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        (Decision("laws", words="German", to="t to s"), "a law needs one >"),
        (Decision("clade", words="German; English", to="B"), "neither is within the other"),
        (Decision("root", words="Klingon"), "no language 'Klingon'"),
    ],
)
def test_a_step_with_a_mistake_changes_nothing(plain, decision, message):
    project = Project(plain)
    project.apply(first := Decision("clade", words="Dutch; German", to="A"))
    with pytest.raises(InputError, match=message):
        project.apply_all([Decision("split", "hand", "Dutch"), decision])
    assert project.decisions == [first] and grouping(project.analysis) == [GERMANIC, ROMANCE]
    project.apply(Decision("clade", words="Dutch; German", to="(none)"))
    assert not project.guidance.clades


def test_a_merged_set_of_the_linguist_s_own_stays_merged_under_either_number(tmp_path):
    project = Project(EXAMPLE)
    project.apply(Decision("move", "blood", "Dutch; Swedish", to="Italian"))
    project.apply(Decision("merge", "blood", "English; Italian"))
    back = Project(written(project, tmp_path / "out.tsv")).analysis
    assert len(grouping(back, "blood")) == 1
