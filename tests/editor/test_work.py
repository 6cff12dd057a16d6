"""A work in the editor, without a browser: what is kept, and what happens when things go wrong."""

import errno
import json
import os
import random
import re
import shutil
import time
import zipfile
from contextlib import contextmanager
from tempfile import mkdtemp

import pytest

from lingpy_em import InputError, Project, cognate_detect, export, read, reconstruct
from lingpy_em.editor import background, requests
from lingpy_em.editor.exports import OFFERS
from lingpy_em.editor.requests import ANSWERS, Query
from lingpy_em.editor.session import Session
from lingpy_em.report.page import to_json
from testbed.browser import part_of
from tests.api.test_project import GERMANIC, ROMANCE, grouping
from tests.helpers import EXAMPLE, ROOT, rows_of
from tests.report.test_report import tonal_compounds

MERGE = "merge", "hand", ["German", "French"], ""
ALL = " ".join(sorted(f"{GERMANIC} {ROMANCE}".split()))


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    for name in "_SHORT", "_BEFORE_SAVING", "_LONG":
        monkeypatch.setattr(background, name, 0.05)


class Page:
    """It asks what the script asks."""

    def __init__(self, session):
        self.session, self.folder = session, session.folder
        self.wait(lambda state: not state["progress"])
        assert self.state["stage"] == "ready", self.state["problem"]

    def ask(self, method, path, **values):
        return json.loads(to_json(ANSWERS[method, path](self.session, Query(values, b""))))

    def wait(self, is_done, **values):
        deadline = time.monotonic() + 240
        while not is_done(state := self.ask("GET", "state", **values)):
            assert time.monotonic() < deadline, state
            time.sleep(0.02)
        self.state = state
        return state

    def send(self, name, **values):
        seen = f"{self.state['edition']}.{self.state['version']}"
        answer = self.ask("POST", name, seen=seen, **values)
        self.wait(lambda state: not state["progress"])
        return answer

    def decide(self, *decisions):
        return self.send("decide", decisions=[list(x) for x in decisions])

    def saved(self):
        self.wait(lambda state: state["isSaved"])
        return self.folder.output

    def sets(self, concept="hand"):
        return grouping(self.session.desk.project.analysis, concept)

    def words(self):
        """All that the page knows of each word, without the numbers of this opening."""
        part, core = (self.ask("GET", "part", name=x) for x in ("words", "core"))
        labels, rows = {n: label for n, label, _ in part["sets"]}, part["rows"]
        rows["set"] = [labels[x] for x in rows["set"]]
        rows["cells"] = [[part["segments"][x][3] for x in own] for own in rows["cells"]]
        rows["pieces"] = [[text for text, _ in own] for own in rows["pieces"]]
        rows["next"] = [own and [labels[own[0]], own[1]] for own in rows["next"]]
        assert len(core["concepts"]) > max(rows["concept"])
        return sorted(zip(*rows.values(), strict=True), key=repr)


@pytest.fixture
def editing(tmp_path):
    @contextmanager
    def start(source, output=None, **options):
        session = Session([source], output, options, tmp_path / mkdtemp(dir=tmp_path))
        try:
            yield Page(session)
        finally:
            session.close()

    return start


def edit_cell(path, language, concept, column, text):
    """As in a spreadsheet."""
    header, *lines = (x.split("\t") for x in path.read_text("utf-8-sig").splitlines())
    for cells in (x for x in lines if x[1:3] == [language, concept]):
        cells[header.index(column)] = text
    path.write_text(
        "".join("\t".join(x) + "\r\n" for x in (header, *lines)), "utf-8-sig", newline=""
    )


def test_undo_and_redo_reach_across_a_restart_and_the_input_stays(editing, plain):
    before = plain.read_bytes()
    with editing(plain) as page:
        page.decide(MERGE)
        page.decide(("split", "hand", ["Dutch"], ""), ("note", "hand", ["Dutch"], "odd"))
        page.send("undo")
        page.send("skip")
        question = page.state["question"]
    assert grouping(Project(page.folder.output).analysis) == [ALL]
    with editing(plain) as page:
        assert (page.sets(), page.state["question"], page.state["skipped"]) == ([ALL], question, 1)
        page.send("redo")
        assert "Dutch" in page.sets() and "odd" in read(page.saved()).table.cells("NOTE")
        page.send("undo"), page.send("undo")
        assert page.sets() == [GERMANIC, ROMANCE] and not page.state["undo"]
    assert plain.read_bytes() == before


def random_decision(page, rng):
    analysis = page.session.desk.project.analysis
    concept = rng.choice(sorted({word.concept for word in analysis.words})[:3])
    own = [(row, word) for row, word in enumerate(analysis.words) if word.concept == concept]
    (_, word), _ = pair = rng.sample(own, 2)
    a, b = (
        f"{w.language} {w.spelling}" + " #1" * (len(analysis.memberships[row]) > 1)
        for row, w in pair
    )
    form = " ".join(["s", *word.segments])
    return rng.choice([
        ("move", concept, [a], b), ("merge", concept, [a, b], ""), ("split", concept, [a], ""),
        ("cognate", concept, [a, b], ""), ("apart", concept, [a], b), ("loan", concept, [a], ""),
        ("withhold", concept, [a], ""), ("confirm", concept, [], ""), ("note", concept, [a], "n"),
        ("form", concept, [a.removesuffix(" #1")], form), ("add", concept, [word.language], form),
    ])  # fmt: skip


@pytest.mark.parametrize("kind", ["plain", "own sets", "anew", "morphemes", "cldf"])
def test_the_page_a_restart_and_the_output_agree_after_any_decisions(editing, plain, save, kind):
    with_sets = save(EXAMPLE.read_bytes(), "sets.tsv")
    source, options = {
        "plain": (plain, {}),
        "own sets": (with_sets, {}),
        "anew": (with_sets, {"sets": "anew"}),
        "morphemes": (save(tonal_compounds(), "tones.tsv"), {"partial": True}),
        "cldf": (plain.with_name("dataset"), {}),
    }[kind]
    if kind == "cldf":
        cognate_detect(plain, output=source)
    rng = random.Random(kind)
    with editing(source, **options) as page:
        for _ in range(60):
            try:
                page.decide(random_decision(page, rng))
            except InputError as error:
                assert "apart from itself" in str(error) or "give the form too" in str(error)
            if page.state["undo"] and rng.random() < 0.3:
                page.send("undo")
        shown, analysis = page.words(), page.session.desk.project.analysis
        assert page.state["steps"] > 30
        page.wait(lambda state: state["isReconstructed"] or state["unsaved"])
        for name in "concept-0", "forms-0", "derivations-0", "changes", "unreconstructed":
            assert page.ask("GET", "part", name=name) is not None
        report = requests.export(page.session, Query({"kind": "report"}, b""), plain.parent)
        assert part_of(report.read_text("utf-8"), "words")["size"] == len(shown)
        assert page.ask("GET", "part", name="core")["headline"].startswith(f"{len(shown)} ")
    with editing(source) as page:
        assert page.words() == shown

    def said(sets):
        places = sets.exported().places().values()
        members = ([(sets.words[row][1:], start) for row, start in x] for x in places)
        marks = (
            (sets.words[n][1:], m.origin.is_linguists, sets.is_loan(n, m.span)) for n, m in sets
        )
        return sorted(map(sorted, members)), sorted(marks)

    with editing(shutil.copy(page.folder.output, plain.with_name("copy.tsv"))) as page:
        assert said(page.session.desk.project.analysis) == said(analysis)


def test_a_page_that_is_behind_changes_nothing_and_then_catches_up(editing, plain):
    with editing(plain) as page:
        other = Page(page.session)
        page.decide(MERGE)
        with pytest.raises(InputError, match="another tab"):
            other.decide(("split", "hand", ["Dutch"], ""))
        assert page.sets() == [ALL]
        news = other.ask("GET", "state", seen="1.0")["words"]
        assert len(news["numbers"]) == 7 and len(set(news["rows"]["set"])) == 1


def test_a_colleague_s_table_settles_guesses_and_overrules_nothing(editing, plain):
    table = """DECISION,CONCEPT,WORDS,TO
split,hand,Dutch,
split,blood,Dutch,
note,blood,Dutch,theirs
merge,dog,English; Spanish,
move,dog,French,German
"""
    with editing(plain) as page:
        page.decide(MERGE, ("note", "blood", ["Dutch"], "mine"))
        page.decide(("apart", "dog", ["English"], "Spanish"))
        query = Query({"name": "theirs.csv", "seen": "1.2"}, table.encode())
        state = ANSWERS["POST", "decisions/file"](page.session, query)
        assert re.findall(r"row (\d)", str(state["notices"])) == ["2", "4", "5"]
        assert page.sets() == [ALL] and "Dutch" in page.sets("blood") and len(state["undo"]) == 2


def test_a_second_editor_and_other_options_are_refused(editing, plain, save):
    with editing(plain) as page, pytest.raises(InputError, match="another editor has it open"):
        editing(plain).__enter__()
    mine = save(EXAMPLE.read_text("utf-8").replace("COGID", "MINE"), "mine.tsv")
    for source, options, message in [
        (plain, {"partial": True}, "leave out --partial"),
        (
            save(EXAMPLE.read_bytes(), "other/words.tsv"),
            {"output": page.folder.path},
            "begun without",
        ),
        (plain, {"output": plain.parent}, "is no work of the editor"),
        (mine, {"sets": "MINE"}, "with --set-column MINE"),
    ]:
        with pytest.raises(InputError, match=message), editing(source, **options):
            pass
    plain.write_bytes(plain.read_bytes() + "German\thand\tfaʊst\n".encode())
    with editing(plain) as page:
        assert "has changed since this work began" in page.state["notices"][0]


def test_edits_in_a_spreadsheet_are_taken_in_with_the_decisions_that_it_never_saw(editing, plain):
    with editing(plain) as page:
        page.decide(("note", "hand", ["Dutch"], "first"), ("root", "", ["French"], ""))
        page.decide(("split", "hand", ["Dutch"], ""))
        in_excel = shutil.copy(page.saved(), plain.with_name("in Excel"))
        page.decide(("move", "hand", ["Dutch"], "French"))
        page.decide(("add", "hand", ["German"], "faʊst"))
        edit_cell(in_excel, "Dutch", "hand", "NOTE", "second")
        edit_cell(in_excel, "English", "blood", "COGID", "new")
        shutil.copy(in_excel, page.saved())
        page.decide(("loan", "hand", ["English"], ""))
        page.wait(lambda state: state["changedOutside"] and state["unsaved"])
        assert page.folder.output.read_bytes() == in_excel.read_bytes()

        page.send("take-in")
        assert "your later decisions on ‘hand’" in page.state["notices"][1]
        assert page.sets() == [f"Dutch {ROMANCE}", "English German Swedish", "German"]
        assert "English" in page.sets("blood")
        saved = read(page.saved())
        assert "second" in saved.table.cells("NOTE") and len(saved.loans()) == 1
        assert page.session.desk.project.guidance.outgroup == ["French"]
    assert (page.folder.path / "replaced" / "cognates.tsv").read_bytes() == in_excel.read_bytes()


def test_a_spreadsheet_that_stays_open_loses_no_later_decision(editing, plain):
    with editing(plain) as page:
        page.decide(("split", "blood", ["Dutch"], ""))
        in_excel = shutil.copy(page.saved(), plain.with_name("in Excel"))
        page.send("undo"), page.decide(MERGE), page.send("detect-again")
        for number, concept in enumerate(("dog", "tooth"), 1):
            page.decide(("loan", concept, ["English"], ""))
            edit_cell(in_excel, "Swedish", concept, "COGID", "new")
            shutil.copy(in_excel, page.saved())
            page.send("take-in")
            assert page.sets() == [ALL] and "Swedish" in page.sets(concept)
            assert len(read(page.saved()).loans()) == number
        assert "undone since, so that one is back" in page.state["notices"][-1]
        assert not page.state["undo"] and len(page.ask("GET", "part", name="decisions")) == 3


def test_a_file_that_was_spoilt_outside_is_named_and_can_be_set_aside(editing, plain):
    with editing(plain) as page:
        page.decide(MERGE)
    page.folder.output.write_bytes(b"nothing\n")
    with editing(plain) as page:
        assert page.state["changedOutside"]
        with pytest.raises(InputError, match=r"cognates\.tsv"):
            page.send("take-in")
        page.send("keep-mine")
        assert grouping(Project(page.saved()).analysis) == [ALL]
    assert [x.read_bytes() for x in (page.folder.path / "replaced").iterdir()] == [b"nothing\n"]


def test_on_a_full_disk_a_decision_is_refused_and_the_output_stays(editing, plain, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with editing(plain) as page:
        before, database = page.saved().read_bytes(), page.folder.journal._file
        database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(InputError, match="the disk is full"):
            page.decide((*MERGE, "a long reason" * 1000))
        assert page.sets() == [GERMANIC, ROMANCE] and page.state["steps"] == 0
        database.execute("PRAGMA max_page_count = 100000")
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", no_room)
            page.decide(MERGE)
            assert "No space" in page.wait(lambda state: state["unsaved"])["unsaved"]
        assert page.folder.output.read_bytes() == before
    assert grouping(Project(page.folder.output).analysis) == [ALL]


def test_detecting_again_places_a_new_word_and_keeps_the_decisions(editing, plain):
    with editing(plain) as page:
        page.decide(("add", "hand", ["Spanish"], "manu"), ("split", "blood", ["English"], ""))
        page.decide(("proto-form", "hand", ["German"], "handu"))
        page.send("detect-again")
        assert page.sets() == [GERMANIC, f"{ROMANCE} Spanish"] and "English" in page.sets("blood")
        assert list(page.ask("GET", "part", name="steered")["protoforms"].values()) == ["handu"]


def test_a_proto_form_stays_with_its_set_and_an_answer_stays_an_answer(editing, plain, tmp_path):
    options = {"model": "paper", "threshold": 0.3, "exclude_language": ["Spanish"]}
    with editing(plain, **options) as page:
        page.decide(("proto-form", "hand", ["German hant"], "handu"))
        page.decide(("form", "hand", ["German"], "hand"), ("move", "hand", ["German"], "French"))
        page.decide(("cognate", "blood", ["English", "Dutch"], ""))
        settings = page.session.desk.project.settings
        page.send("detect-again")
        project = page.session.desk.project
        assert project.settings == settings and not page.state["notices"]
        assert len(project.sheet.answers) == 1 and len(project.sheet.only_asked) == 2
    history = page.folder.path / "history.tsv"
    (given,) = (x for x in reconstruct(page.folder.output, decisions=history).protoforms if x.given)
    assert given.text == "*handu" and "German" not in {x.word.language for x in given.reflexes}


def test_a_slip_in_an_option_or_a_note_spoils_nothing(editing, plain):
    with editing(plain, outgroup=["French"]) as page:
        for text in "a\0b", "a" * 200_000:
            with pytest.raises(InputError, match=r"control character|the limit is"):
                page.decide(("note", "hand", ["Dutch"], text))
        page.saved().unlink()
    assert page.folder.output.exists()
    with pytest.raises(AssertionError, match="no language 'Typo'"), editing(plain, proto="Typo"):
        pass
    for options, outgroup in ({}, ["French"]), ({"outgroup": [""]}, []), ({}, []):
        with editing(plain, **options) as page:
            assert list(page.session.desk.project.guidance.outgroup) == outgroup


def test_the_history_follows_and_the_exports_are_those_of_the_commands(editing, plain, tmp_path):
    with editing(plain) as page:
        page.decide(("laws", "", ["German"], "t > ts / # _"), ("root", "", ROMANCE.split(), ""))
        assert not page.decide(("proto-form", "tooth", ["German"], "dant"))["isReconstructed"]
        page.wait(lambda state: state["isReconstructed"])
        changes = page.ask("GET", "part", name="changes")["German"]
        assert [x["text"] for x in changes if x["probability"] is None] == ["*t > ts / # _"]
        output, files = page.saved(), {}
        for kind in OFFERS:
            (folder := tmp_path / kind).mkdir()
            files[kind] = requests.export(page.session, Query({"kind": kind}, b""), folder)
    history = page.folder.path / "history.tsv"
    reconstruct(output, decisions=history, output=tmp_path / "command")
    with zipfile.ZipFile(files["history"]) as zipped:
        for name in "protoforms.tsv", "changes.tsv", "tree.nwk":
            assert zipped.read(name) == (tmp_path / "command" / name).read_bytes()
    assert files["tree"].read_bytes() == (tmp_path / "command" / "tree.nwk").read_bytes()
    for kind in "beast", "newick":
        assert files[kind].read_text("utf-8") == export(output, kind, decisions=history).text
    assert rows_of(files["wordlist"]) == [
        {name: x for name, x in row.items() if name != "EM_STEP"} for row in rows_of(output)
    ]
    assert len(rows_of(files["decisions"])) == 3 and all(x.stat().st_size for x in files.values())
    assert all(str(tmp_path).encode() not in x.read_bytes() for x in files.values())


def test_a_work_of_the_first_format_still_opens(editing, tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "saved" / "work-1", tmp_path / "old-work")
    with editing(folder) as page:
        assert page.sets() == [ALL] and not page.state["changedOutside"]
        page.send("redo")
        assert "Dutch" in page.sets()
