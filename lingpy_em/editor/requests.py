"""What the page may ask, and what it is told. `script/server.js` is the other side."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.data.decision import Decision
from lingpy_em.editor.colleague import agreeing
from lingpy_em.editor.desk import Desk
from lingpy_em.editor.exports import OFFERS, Snapshot, exported
from lingpy_em.editor.opening import Opening
from lingpy_em.editor.page import editor_page
from lingpy_em.editor.session import Session
from lingpy_em.formats.exports.decision_table import read_table_of_decisions
from lingpy_em.support.errors import InputError, counted
from lingpy_em.support.files import file_errors

_ELSEWHERE = (
    "the work was changed in another tab, so this was not done. This page is up to date now; "
    "please look again"
)


class BadRequest(InputError):
    """Our own page would never send this."""


class Query(NamedTuple):
    values: Mapping[str, Any]
    #: Of a file that is uploaded.
    content: bytes

    def text(self, name: str) -> str:
        if not isinstance(value := self.values.get(name), str):
            raise BadRequest(f"the request has no {name}")
        return value

    def seen(self, session: Session) -> int | None:
        """Give the version that the page shows, unless that is of another edition."""
        edition, _, version = str(self.values.get("seen", "")).partition(".")
        is_ours = edition == str(session.edition) and version.isdecimal() and len(version) < 9
        return int(version) if is_ours else None


def page(session: Session) -> str:
    return editor_page(session.folder.name if session.folder else "", session.state()["stage"])


def _state(session: Session, query: Query) -> dict[str, Any]:
    """It has the words that have changed since the version that the page shows."""
    state, desk, background = session.state(), session.desk, session.background
    if not (desk and background) or state["stage"] != "ready":
        return state
    with desk.lock:
        background.want(str(query.values.get("wants", "")))
        seen = query.seen(session)
        if seen is not None and seen < desk.version:
            changed = desk.changed_since(seen)
            state |= {"words": desk.shown.words(changed), "steered": desk.shown.steered()}
        return state | desk.state() | background.state()


def _part(session: Session, query: Query) -> Any:
    with session.at_desk() as desk:
        if (name := query.text("name")) == "decisions":
            return [x.cells for x in desk.journal.decisions]
        if name == "exports":
            return [(kind, x.title, f"{desk.folder.name}-{x.ending}") for kind, x in OFFERS.items()]
        return desk.shown.part(name)


def _change(change: Callable[[Desk, Query], None]) -> Callable[[Session, Query], Any]:
    """A decision means what its author saw, so a page that is behind may change nothing."""

    def answer(session: Session, query: Query) -> Any:
        with session.at_desk() as desk:
            if query.seen(session) != desk.version or desk.must_reopen:
                raise InputError(_ELSEWHERE)
            change(desk, query)
            must_reopen = desk.must_reopen
        if must_reopen:
            with session.lock:
                session.reopen()
        return _state(session, query)

    return answer


def _decide(desk: Desk, query: Query) -> None:
    def is_decision(x: Any) -> bool:
        fits = isinstance(x, list) and 4 <= len(x) <= 6 and isinstance(x[2], list)
        return fits and all(isinstance(text, str) for text in (*x[:2], *x[2], *x[3:]))

    rows = query.values.get("decisions")
    if not (rows and isinstance(rows, list) and all(map(is_decision, rows))):
        raise BadRequest("the request has no decisions")
    desk.decide([Decision(*x) for x in rows])


def _take_table(session: Session, query: Query) -> Any:
    """A colleague's table of decisions is one step, so that one undo takes it back."""
    ending = Path(name := query.text("name")).suffix.lower()
    path = session.scratch / f"decisions{ending if ending[1:].isalpha() else '.tsv'}"

    def decide(desk: Desk, _: Query) -> None:
        try:
            with file_errors(path, "read"):
                path.write_bytes(query.content)
                if not (decisions := read_table_of_decisions(path)):
                    raise InputError(f"{path} has no decision")
            followed, refused = agreeing(desk.project, decisions)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
        if followed:
            desk.decide(followed)
        session.notices.append(f"{name}: {counted(len(followed), 'decision')} added, as one step.")
        session.notices.extend(
            f"Not followed, since you have decided otherwise: {x} (row {x.place.split()[-1]})."
            for x in refused
        )

    return _change(decide)(session, query)


def _of_session(act: Callable[[Session, Query], None]) -> Callable[[Session, Query], Any]:
    def answer(session: Session, query: Query) -> Any:
        with session.lock:
            act(session, query)
        return _state(session, query)

    return answer


def _dismiss(session: Session, _: Query) -> None:
    session.notices.clear()
    session.problem = ""


def _begin(session: Session, query: Query) -> None:
    session.begin(query.text("work") if "work" in query.values else None)


def _of_opening(act: Callable[[Opening, Query], None]) -> Callable[[Session, Query], Any]:
    def answer(session: Session, query: Query) -> Any:
        with session.lock:
            if not (opening := session.opening) or session.progress:
                raise InputError("a work has been opened already, perhaps in another tab")
            act(opening, query)
            return opening.view() | {"works": session.works()}

    return answer


def export(session: Session, query: Query, folder: Path) -> Path:
    with session.at_desk() as desk:
        background = session.background
        is_fresh = background and background.reconstructed == desk.version
        project = (background and is_fresh and background.with_history) or desk.project.frozen()
        work = Snapshot(project, desk.journal.decisions)
    return exported(work, query.text("kind"), folder)


ANSWERS: dict[tuple[str, str], Callable[[Session, Query], Any]] = {
    ("GET", "state"): _state,
    ("GET", "part"): _part,
    ("POST", "decide"): _change(_decide),
    ("POST", "undo"): _change(lambda desk, _: desk.undo()),
    ("POST", "redo"): _change(lambda desk, _: desk.redo()),
    ("POST", "skip"): _change(lambda desk, _: desk.skip()),
    ("POST", "unskip"): _change(lambda desk, _: desk.skip(again=True)),
    ("POST", "decisions/file"): _take_table,
    ("POST", "take-in"): _of_session(lambda session, _: session.take_in()),
    ("POST", "keep-mine"): _of_session(lambda session, _: session.keep_mine()),
    ("POST", "detect-again"): _of_session(lambda session, _: session.detect_again()),
    ("POST", "dismiss"): _of_session(_dismiss),
    ("POST", "begin"): _of_session(_begin),
    ("GET", "opening"): _of_opening(lambda *_: None),
    ("POST", "opening"): _of_opening(lambda opening, query: opening.change(query.values)),
    ("POST", "opening/file"): _of_opening(
        lambda opening, query: opening.receive(query.text("name"), query.content)
    ),
}
