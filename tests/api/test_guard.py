"""Even `force` replaces no input, and loses nothing that a person has typed."""

import pytest

from lingpy_em import (
    Decision,
    InputError,
    Project,
    cognate_detect,
    export,
    fill,
    read,
    reconstruct,
    relate,
    split,
)
from lingpy_em.api.outputs import Content, Inputs, guard
from lingpy_em.formats.shared_task.submission import find_tasks
from tests.helpers import EXAMPLE, SMALL, contents, descendants, run


def changes(path, force):
    earlier = path.with_name("earlier.tsv")
    cognate_detect(EXAMPLE, output=earlier, force=True)
    cognate_detect(earlier, threshold=0.1, changes=path, force=force)


WRITERS = {
    "fill": lambda path, force: fill(EXAMPLE, top=2, output=path, force=force),
    "relate": lambda path, force: relate(EXAMPLE, output=path, force=force),
    "export": lambda path, force: export(EXAMPLE, "mrbayes", output=path, force=force),
    "changes": changes,
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_an_edited_cell_is_kept_in_a_copy(write, tmp_path, caplog):
    path, copies, edits = tmp_path / "list.tsv", tmp_path / "replaced", []
    write(path, False)
    ours = path.read_bytes()
    with pytest.raises(InputError, match="replace it with --force"):
        write(path, False)
    write(path, True)
    assert not copies.exists()
    for note in b" heard\n", b" not heard\n", b" heard\n":
        edits.append(ours.removesuffix(b"\n") + note)
        path.write_bytes(edits[-1])
        write(path, True)
    assert path.read_bytes() == ours
    assert sorted(contents(copies).values()) == sorted(edits[:2])
    assert f"kept as {copies / 'list_2.tsv'}" in caplog.text


def test_a_command_says_where_the_copy_is(save, tmp_path):
    save("my notes", "out.tsv")
    done = run("lingpy-em", "detect", save(SMALL), "-o", "out.tsv", "--force", cwd=tmp_path)
    assert done.stderr.count("kept as replaced") == 1
    assert (tmp_path / "replaced" / "out.tsv").read_text() == "my notes"


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("weights", "SOUND_A\tSOUND_B\tWEIGHT\nd\tt\t2\n"),
        ("decisions", "DECISION\tCONCEPT\tWORDS\nconfirm\thand\tEnglish\n"),
        ("profile", "Grapheme\tIPA\n" + "".join(f"{x}\t{x}\n" for x in set(SMALL) - set("\t\n "))),
        ("tree", "((English,German),Italian);"),
        ("patterns", "PATTERN\tPROTO\n1\tk\n"),
    ],
)
def test_a_file_of_an_option_is_not_replaced(save, option, text):
    given = save(text, "given.tsv")
    project = Project(save(SMALL), **{option: given})
    with pytest.raises(InputError, match="is the input"):
        project.write(given, force=True)


def test_decisions_that_stand_only_in_an_output_are_kept(tmp_path):
    project, path = Project(EXAMPLE, sets="detected"), tmp_path / "out.tsv"
    project.apply(Decision("move", "hand", "Italian", to="English"))
    project.write(path)
    decided = path.read_bytes()
    cognate_detect(EXAMPLE, output=path, force=True)
    assert (tmp_path / "replaced" / "out.tsv").read_bytes() == decided


def test_a_table_of_decisions_can_grow(save, tmp_path):
    table = save("DECISION\tCONCEPT\tWORDS\nconfirm\thand\tEnglish\n", "mine.tsv")
    project = Project(EXAMPLE, sets="detected", decisions=table)
    project.apply(Decision("move", "hand", "Italian", to="English"))
    project.write_decisions(table, force=True)
    assert len(Project(EXAMPLE, sets="detected", decisions=table).decisions) == 2


def test_a_copy_is_no_task(tmp_path):
    split(EXAMPLE, 0.1, output=tmp_path)
    (tmp_path / "test-0.10.tsv").write_text("mine")
    split(EXAMPLE, 0.1, output=tmp_path, force=True)
    assert (tmp_path / "replaced" / "test-0.10.tsv").read_text() == "mine"
    assert [task.folder for task in find_tasks(tmp_path, "test")] == [tmp_path]


def test_notes_in_about_txt_are_kept(save, tmp_path):
    words, folder = save(descendants({"A": [], "B": [], "C": []}, 20)), tmp_path / "draft"
    for _ in range(2):
        reconstruct(words, output=folder, force=True)
    assert not (folder / "edited").exists()
    ours = (folder / "about.txt").read_bytes()
    edits = {b"Ask MK\n" + ours, ours + b"Ask MK\n", ours.replace(b"\n\n", b"\nAsk MK\n", 1)}
    for edited in edits:
        (folder / "about.txt").write_bytes(edited)
        reconstruct(words, output=folder, force=True)
    assert set(contents(folder / "edited").values()) == edits


@pytest.mark.parametrize(
    ("content", "wrong", "right"),
    [
        (Content.ANALYSIS, "a.xlsx", "a.tsv"),
        (Content.TABLE, "a.txt", "a.csv"),
        (Content.PAGE, "a.pdf", "a.HTML"),
        (Content.PREDICTIONS, "a.csv", "test-0.10.tsv"),
    ],
)
def test_a_name_must_suit_its_content(tmp_path, content, wrong, right):
    with pytest.raises(InputError, match=r"end .* name in \."):
        guard(tmp_path / wrong, content, False, Inputs([]))
    guard(tmp_path / right, content, False, Inputs([])).write(b"text")
    assert (tmp_path / right).read_bytes() == b"text"


@pytest.mark.parametrize("content", [Content.ANALYSIS, Content.TABLE, Content.TEXT])
def test_only_a_detection_may_replace_its_source_and_only_if_that_is_an_output(save, content):
    words = save(SMALL)
    with pytest.raises(InputError, match="is the input"):
        guard(words, content, True, Inputs([], read(words)))
    cognate_detect(words, output=(output := words.with_name("out.tsv")))
    if content == Content.ANALYSIS:
        assert guard(output, content, True, Inputs([], read(output))).check() == []
    else:
        with pytest.raises(InputError, match="is the input"):
            guard(output, content, True, Inputs([], read(output)))


def test_an_export_does_not_replace_an_output_with_decisions(save, tmp_path):
    path = tmp_path / "out.tsv"
    cognate_detect(save(SMALL), decisions=[Decision("split", "hand", "German")], output=path)
    with pytest.raises(InputError, match="holds edits"):
        export(EXAMPLE, "mrbayes", output=path, force=True)


def test_what_a_file_manager_leaves_in_a_folder_is_no_obstacle(save, tmp_path):
    for force in False, True:
        save("", "cldf/Thumbs.db")
        cognate_detect(save(SMALL), output=tmp_path / "cldf", force=force)
    save("mine", "cldf/notes/ask.txt")
    with pytest.raises(InputError, match=r"holds notes.ask\.txt"):
        cognate_detect(save(SMALL), output=tmp_path / "cldf", force=True)


def test_each_replaced_file_has_a_copy_under_its_own_name(save, tmp_path):
    for name in "a.txt", "b.txt", "b.nex":
        guard(save("mine", name), Content.TEXT, True, Inputs([])).write(b"ours")
    assert sorted(x.name for x in (tmp_path / "replaced").iterdir()) == ["a.txt", "b.nex", "b.txt"]
