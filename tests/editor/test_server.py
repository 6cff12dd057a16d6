"""The real server: whom it answers, and what survives its end. These also run on Windows."""

import json
import re
import socket
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from lingpy_em import Project, edit
from lingpy_em.editor import launch
from testbed.editor import Editor
from tests.api.test_project import grouping
from tests.helpers import ROOT, program

MERGE = {"seen": "1.0", "decisions": [["merge", "hand", ["German", "French"], ""]]}


def request(address, path="", body=None, **headers):
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc, timeout=240)
    if body is not None:
        headers = {"Origin": f"http://{url.netloc}"} | headers
        body = body if isinstance(body, bytes) else json.dumps(body)
    sent = {name.replace("_", "-"): value for name, value in headers.items() if value}
    connection.request("GET" if body is None else "POST", url.path + path, body, sent)
    response = connection.getresponse()
    return response.status, response.getheader("Location") or response.read().decode()


def when_ready(address):
    while (state := json.loads(request(address, "state")[1]))["progress"]:
        time.sleep(0.1)
    assert state["stage"] == "ready", state["problem"]
    return state


def test_only_the_editor_s_own_page_is_answered_and_a_decision_survives_a_kill(plain):
    with Editor(plain.parent, plain.name) as editor:
        address, url = editor.address, urlsplit(editor.address)
        when_ready(address)
        assert url.hostname == "127.0.0.1"
        refused = [
            request(f"http://{url.netloc}/", "state"),
            request(address[:-2] + "/", "state"),
            request(address, "state", Host=f"example.org:{url.port}"),
            request(address, "decide", MERGE, Origin="http://example.org"),
            request(address, "decide", MERGE, Origin="null"),
            request(address, "decide", MERGE, Origin=""),
        ]
        assert [status for status, _ in refused] == [403] * 6
        faults = [
            (404, "../journal.sqlite", None, {}),
            (404, "decide", None, {}),
            (409, "part?name=../words.tsv", None, {}),
            (409, "export", {"kind": "../words.tsv"}, {}),
            (409, "begin", {"work": ".."}, {}),
            (400, "decide", b"[", {}),
            (400, "decide", MERGE | {"decisions": [["merge", 1, [], ""]]}, {}),
            (413, "decide", b"", {"Content_Length": "3000000"}),
            (413, "decisions/file?name=a.tsv", b"", {"Content_Length": "101000000"}),
        ]
        for status, path, body, headers in faults:
            assert request(address, path, body, **headers)[0] == status, path
        assert when_ready(address)["steps"] == 0
        assert request(address, "decide", MERGE)[0] == 200
    with Editor(plain.parent, "words-work") as editor:
        assert when_ready(editor.address)["undo"][0][0] == "merge"
        assert request(editor.address, "export", {"kind": "beast"})[1].startswith("#NEXUS")
        assert request(editor.address, "quit", {})[0] == 200
        said, complaints = editor.process.communicate(timeout=60)
        assert (editor.process.returncode, complaints) == (0, "") and "Saved as" in said
    assert len(grouping(Project(plain.parent / "words-work" / "cognates.tsv").analysis)) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="there, to terminate is to kill")
def test_it_runs_through_cldfbench_and_a_signal_saves_the_output_first(plain):
    with Editor(plain.parent, plain.name, program=[program("cldfbench"), "em.edit"]) as editor:
        when_ready(editor.address)
        request(editor.address, "decide", MERGE)
        editor.process.terminate()
        assert "Saved as" in editor.process.communicate(timeout=60)[0]
    assert len(grouping(Project(plain.parent / "words-work" / "cognates.tsv").analysis)) == 1


def test_the_address_that_the_browser_is_started_with_works_once(tmp_path, monkeypatch):
    answers, lines = [], []

    def browse(first):
        answers.extend([request(first), request(first)])
        request(answers[0][1], "quit", {})

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch.webbrowser, "open", browse)
    edit(say=lines.append)
    assert answers[0] == (303, lines[0].split()[-1]) and answers[1][0] == 403
    assert lines[-1] == "No work was begun" and not list(tmp_path.iterdir())


def test_a_mistake_in_the_command_gets_one_line_and_leaves_no_folder(plain):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, message in [
            (["missing.tsv"], "missing.tsv"),
            ([plain, "--outgroup", "Klingon"], "no language 'Klingon'"),
            ([plain, "--port", taken.getsockname()[1]], "cannot listen on port"),
        ]:
            with pytest.raises(RuntimeError, match=rf"^Error: .*{message}.*\n$"):
                Editor(plain.parent, *words)
    assert list(plain.parent.iterdir()) == [plain]


def test_no_two_files_of_the_script_declare_one_name():
    """The later of two functions would silently take the place of the other."""
    texts = (x.read_text("utf-8") for x in (ROOT / "lingpy_em").glob("*/script/*.js"))
    names = [x for text in texts for x in re.findall(r"(?m)^(?:async )?function (\w+)", text)]
    assert len(names) == len(set(names)) > 100
