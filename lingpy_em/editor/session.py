"""One run of the editor. It is at one of three stages: opening, working, or ready."""

import gc
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock, Thread
from typing import Any

from lingpy_em.api.options import ReadingOptions, among
from lingpy_em.api.sets import has_rival_sets
from lingpy_em.detect.fitted import Fitted
from lingpy_em.editor.background import Background, logged_failure
from lingpy_em.editor.desk import Desk
from lingpy_em.editor.folder import ENDING, OUTPUT, WorkFolder, is_work
from lingpy_em.editor.opening import Opening
from lingpy_em.editor.outside import bring_up_to_date
from lingpy_em.editor.projects import (
    check_own_sets,
    first_project,
    project_on,
    read_output,
    write_output,
)
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import PathName
from lingpy_em.support.names import unused


class Session:
    def __init__(
        self,
        sources: Sequence[PathName],
        output: PathName | None,
        options: Mapping[str, Any],
        scratch: Path,
    ) -> None:
        """Whatever is wrong with the command's own words is raised here, before a page opens."""
        self._options, self.scratch, self.lock = options, scratch, RLock()
        self.desk: Desk | None = None
        self.background: Background | None = None
        self.folder: WorkFolder | None = None
        #: It grows each time that the page must be loaded anew.
        self.edition = 0
        #: What is being done, and the share of it that is done.
        self.progress: tuple[str, float] | None = None
        #: For the page: why the last long task failed, and what else it should say once.
        self.problem, self.notices = "", list[str]()
        self._farewell = "No work was begun"
        check_own_sets(options)
        paths = [Path(x).expanduser() for x in sources]
        self._path = Path(output).expanduser() if output else _folder_for(paths)
        self.opening: Opening | None = None
        if self._path and is_work(self._path) and self._take_up(self._path, paths):
            return
        (dropped := scratch / "dropped").mkdir()
        is_settled = any(map(options.get, ("across_meanings", "partial", "model")))
        across = bool(options.get("across_meanings")) if is_settled else None
        self.opening = Opening(paths, among(options, ReadingOptions), dropped, across)
        if not self.opening.needs_a_look:
            self.begin()

    def _take_up(self, path: Path, sources: Sequence[Path] = ()) -> bool:
        """Open an earlier work, unless it was stopped before it had its first sets."""
        self.folder = folder = WorkFolder(path, self._options)
        try:
            if not folder.has_begun:
                return False
            folder.go_on_with(sources)
        except InputError:
            self._let_go()
            raise
        if changed := folder.changed_sources():
            self.notices.append(
                f"{some(changed)} has changed since this work began. The work does not have those "
                f"changes. Make them here, or in {folder.output}."
            )
        self._start(lambda: None)
        return True

    def _let_go(self) -> None:
        if self.folder:
            self.folder.close()
        self.folder = None

    def works(self) -> list[str]:
        return sorted(x.name for x in Path().glob(f"*{ENDING}") if is_work(x))

    def begin(self, work: str | None = None) -> None:
        """Begin with the files of the opening; or go on with one of `works`."""
        if not self.opening or self.progress:
            raise InputError("a work is open already")
        self._let_go()
        if work is not None:
            if work not in self.works() or not self._take_up(Path(work)):
                raise InputError(f"there is no work {work!r} to go on with")
            return
        path = self._path or _free_folder(self.opening.name)
        chosen = {"across_meanings": True} if self.opening.across_meanings else {}
        self.folder = folder = WorkFolder(path, options := {**self._options, **chosen})
        try:
            if folder.has_begun:
                raise InputError(f"{path} holds a work already")
            lexicon, files = self.opening.finish(path)
            project = first_project(lexicon, options)
            if has_rival_sets(lexicon) and not project.start.known:
                self.notices.append(
                    "Several files have their own sets for one concept, and nothing says which of "
                    "those are one set. So all sets were detected anew. Yours stay under COGID."
                )
        except InputError:
            self._let_go()
            raise

        def prepare() -> Fitted:
            project.watched(self._watch)
            self._tell_of(folder.begin(project, files))
            return project.fitted

        self._start(prepare)

    def _tell_of(self, misfits: list[str]) -> None:
        if misfits:
            self.notices.append(f"These are left out of the history: {'; '.join(misfits)}.")

    def _watch(self, activity: str, share: float) -> None:
        if activity:
            self.progress = activity, share

    def _start(self, prepare: Callable[[], Fitted | None]) -> None:
        """Prepare the journal and open it, in a thread, while the page shows the progress."""
        assert self.folder
        folder, self.progress, self.problem = self.folder, ("Starting", 0), ""

        def run() -> None:
            try:
                fit = prepare()
            except InputError as error:
                if not folder.has_begun:
                    raise
                fit, self.problem = None, str(error)  # the work goes on as it was
            desk = Desk(folder, self._watch, fit)
            self._tell_of(desk.misfits)
            gc.freeze()  # or a search through all its objects would fall on some key
            self.background, self.opening = Background(desk, self.notices), None
            self.desk, self.edition = desk, self.edition + 1

        Thread(target=self._reporting()(run), daemon=True).start()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            logging.getLogger("lingpy_em").error("Error: %s", error)
            self.problem = str(error)
        except MemoryError:
            self.problem = "out of memory; start again with fewer cores, by --jobs"
        except Exception:
            self.problem = logged_failure()
        finally:
            self.progress = None

    @contextmanager
    def at_desk(self) -> Iterator[Desk]:
        if not (desk := self.desk):
            raise InputError("the work is not open as yet; please wait a moment")
        with desk.lock:
            if desk is not self.desk:
                raise InputError("the work is being opened again; please wait a moment")
            yield desk

    def _close_desk(self, save: bool) -> Desk:
        with self.at_desk() as desk:
            background, self.desk = self.background, None
            self.progress = "Saving", 0
        assert background
        background.stop(save)
        return desk

    def take_in(self) -> None:
        """Go on from the output as another program has left it."""
        with self.at_desk() as desk:
            folder = desk.folder
        copy = folder.keep(folder.output)
        theirs = project_on(read_output(copy), folder.options)  # a mistake in it shows at once
        self._close_desk(save=False)

        def prepare() -> Fitted:
            folder.keep_own(desk.project)
            theirs.watched(self._watch)
            theirs.earlier_fit = desk.project.fitted
            notices = bring_up_to_date(theirs, desk.journal)
            self._tell_of(
                folder.start_from(theirs, desk.project, **folder.as_ours(folder.output, copy))
            )
            taken = (
                f"The changes of {OUTPUT} were taken in. Both versions are kept in {copy.parent}."
            )
            self.notices.extend([taken, *notices])
            return theirs.fitted

        self._start(prepare)

    def keep_mine(self) -> None:
        with self.at_desk() as desk:
            copy = desk.folder.set_aside(desk.folder.output)
        self.notices.append(f"The file that the other program saved is kept as {copy}.")
        assert self.background
        self.background.save_soon()

    def reopen(self) -> None:
        desk = self._close_desk(save=False)
        self._start(lambda: desk.project.fitted)

    def detect_again(self) -> None:
        """Let the model place all guesses anew, with what the linguist has decided."""
        desk = self._close_desk(save=False)

        def prepare() -> Fitted:
            desk.folder.keep_own(desk.project)
            write_output(desk.project, output := self.scratch / OUTPUT)
            project = project_on(read_output(output), desk.folder.options, anew=desk.project)
            project.watched(self._watch)
            self._tell_of(desk.folder.start_from(project, desk.project))
            return project.fitted

        self._start(prepare)

    def state(self) -> dict[str, Any]:
        stage = "working" if self.progress else "ready" if self.desk else "opening"
        return {
            "stage": "failed" if stage == "opening" and not self.opening else stage,
            "edition": self.edition,
            "progress": self.progress,
            "problem": self.problem,
            "notices": self.notices,
            "folder": str(self.folder.path.resolve()) if self.folder else "",
        }

    def close(self) -> str:
        """Save the output, and tell where the work is."""
        with self.lock:
            folder, background = self.folder, self.desk and self.background
            if background:
                self._close_desk(save=True)
            if folder and folder.has_begun:
                saved = f"Saved as {folder.output}" if background else "Your decisions are safe"
                if background and background.unsaved:
                    saved = f"Your decisions are safe, but {background.unsaved}"
                self._farewell = f"{saved}\nTo go on: lingpy-em edit {_quoted(folder.path)}"
            self._let_go()
            return self._farewell


def _folder_for(sources: Sequence[Path]) -> Path | None:
    """A work stands beside its first source, so that the same command finds it again."""
    if not sources:
        return None
    first = sources[0]
    if is_work(first) or (first.name == OUTPUT and is_work(first.parent)):
        return first if is_work(first) else first.parent
    if first.suffix.lower() == ".json" or first.name == "forms.csv":
        first = first.resolve().parent
    first = first.resolve() if first.is_dir() else first
    first = first.parent if first.is_dir() and first.name == "cldf" else first
    return first.with_name((first.name if first.is_dir() else first.stem) + ENDING)


def _free_folder(name: str) -> Path:
    taken = (x.name.removesuffix(ENDING) for x in Path().glob(f"*{ENDING}"))
    return Path(unused(name, taken) + ENDING)


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
