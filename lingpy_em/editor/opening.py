"""The editor's first step: from the user's files to one list of words."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from lingpy_em.api.inspection import inspect
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import Reading
from lingpy_em.data.sources import DOUBTFUL, ConceptMatch
from lingpy_em.data.table import clean, name_key
from lingpy_em.data.word import without_partners
from lingpy_em.editor.opening_draft import SheetDraft, field
from lingpy_em.editor.opening_messages import for_page
from lingpy_em.formats.cldf.locate import locate
from lingpy_em.formats.dataset import read, read_with_doubts
from lingpy_em.formats.sheets.advice import Read
from lingpy_em.formats.sheets.reading_file import reading_text
from lingpy_em.formats.sources import match_table
from lingpy_em.formats.sources.folders import lists_in
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.spreadsheet import read_sheet, sheet_bytes
from lingpy_em.formats.wordlists.options import SETTINGS, Options, as_names
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, file_errors
from lingpy_em.support.memory import no_cycle_search
from lingpy_em.support.names import unused

MOST_FILES = 100
SOURCES, READING, CONCEPTS = "sources", "reading.txt", "concepts.tsv"
#: The readers would run a module, and follow the paths in CLDF's metadata.
_OF_CLDF = re.compile(r"(?i).*\.(py|json)|forms\.csv")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)")
#: Even in letters of four bytes, a name is then within any system's limit.
_LONGEST_STEM, _LONGEST_SUFFIX = 48, 12


class Opening:
    """The files, how each is read, and how their glosses and languages are joined."""

    def __init__(
        self,
        sources: Sequence[PathName],
        options: Mapping[str, Any],
        scratch: Path,
        across: bool | None = None,
    ) -> None:
        """:param scratch: An empty folder, for the files that are dropped.

        :param across: Whether the sets are across meanings, if the command has settled that.
        """
        self._scratch, self._shown, self._may_cross = scratch, 0, across is None
        self._is_across, self._are_dictionaries = across, False
        typed = Options(**options)
        self._glosses = set[tuple[str, str]]()
        self._joined = list(as_names(typed.join))
        self._matches: dict[tuple[str, str], str] = {}
        if typed.concepts is not None:
            names = match_table.HEADER[:3]
            table = read_sheet(Path(typed.concepts).expanduser(), Shape.of(*names))
            rows = zip(*(map(clean, table.cells(x)) for x in names), strict=True)
            self._matches = {(source, gloss): concept for source, gloss, concept in rows}
        of_file = {x: y for x, y in options.items() if x not in ("concepts", "join")}
        self._for_dropped = Options(one_family=typed.one_family) if sources else Options(**of_file)
        #: A folder is one source with several files.
        self._sources = {Path(x): _files_of(x) for x in sources}
        files = [x for own in self._sources.values() for x in own]
        said = dict.fromkeys(files, Options() if files[1:] else Options(**of_file))
        if sources[1:] and len(self._sources) < len(sources):
            raise InputError("a source is named twice")
        found = Read(None)
        if (files[1:] and typed != Options()) or (files and (self._matches or self._joined)):
            # The readers know which option is for which table, and refuse one that fits none.
            found = read_with_doubts(list(sources), typed, across=bool(across))
        said |= {Path(x.source): Options(reading=x._replace(doubts=())) for x in found.readings}
        self._drafts = {x: SheetDraft(x, said[x]) for x in files}
        for path, draft in self._drafts.items():
            own = [x for x in found.doubts if x.startswith((f"{path}:", f"{path},"))]
            draft.doubt = draft.worded(own, is_followed=True) or draft.doubt
        taken = {x for y in self._drafts.values() if y.reading for x in y.reading.settings}
        #: The options that no reading holds, such as a profile for CLDF.
        self._others = {
            x: y for x, y in options.items() if x in (*SETTINGS, "one_family") and x not in taken
        }
        self._others = self._others if sources else {"one_family": typed.one_family}
        self._join()
        self._is_doubtful = any(x.doubt or x.problem for x in self._drafts.values()) or any(
            x.how == DOUBTFUL for x in self._found_matches()
        )

    @property
    def needs_a_look(self) -> bool:
        return self._is_doubtful or bool(self._obstacle() or self.across_meanings)

    @property
    def across_meanings(self) -> bool | None:
        """It is None where there is no choice. Until the user chooses, dictionaries have it."""
        if not self._may_cross or (self._lexicon and self._lexicon.across_meanings):
            return None
        return self._reads_across

    @property
    def _reads_across(self) -> bool:
        return self._are_dictionaries if self._is_across is None else self._is_across

    @property
    def name(self) -> str:
        first = next(iter(self._sources), Path("words")).resolve()
        if _OF_CLDF.fullmatch(first.name):
            first = first.parent
        first = first.parent if first.name == "cldf" else first
        return _safe(first.name if first.is_dir() else first.stem) or "words"

    @no_cycle_search()
    def receive(self, name: str, content: bytes) -> None:
        """A file that is dropped again replaces the earlier one: the user has mended it."""
        given = PureWindowsPath(name.replace(":", "_"))  # it knows both kinds of slash
        if not (name := _safe(given.name)):
            raise InputError("this file has no name that we can use; rename it")
        if _OF_CLDF.fullmatch(name):
            raise InputError(
                f"{name} seems to be a part of a CLDF dataset, which has several files; name its "
                "folder when you start the editor, as in: lingpy-em edit FOLDER"
            )
        path = self._scratch / SOURCES / name
        if path not in self._drafts:
            stems = [x.stem for x in self._drafts if x.suffix.lower() == path.suffix.lower()]
            path = path.with_stem(unused(path.stem, stems))
        if path not in self._drafts and len(self._dropped()) >= MOST_FILES:
            raise InputError(f"at most {MOST_FILES} files can be dropped; name their folder")
        with file_errors(name, "keep"):
            path.parent.mkdir(exist_ok=True)
            earlier = path.read_bytes() if path in self._drafts else b""
            path.write_bytes(content)
            try:
                self._drafts[path] = SheetDraft(path, self._for_dropped)
            except InputError as error:
                path.write_bytes(earlier)
                raise InputError(self._worded(str(error))) from None
        self._sources[path] = [path]
        self._shown = list(self._drafts).index(path)
        self._join()

    def _dropped(self) -> list[Path]:
        return [x for x in self._sources if x.parent == self._scratch / SOURCES]

    @no_cycle_search()
    def change(self, request: Mapping[str, Any]) -> None:
        if not isinstance(request, Mapping):
            raise InputError("the page has sent no valid request; reload it")
        action = field(request, "action", str)
        if action == "match":
            self._match(request)
            self._join(has_new_words=False)
        elif action == "across":
            self._is_across = field(request, "value", bool) if self._may_cross else self._is_across
            self._join()
        elif action == "join":
            name = field(request, "language", self._in_several())
            now = [name] if field(request, "value", bool) else []
            self._joined = [x for x in self._joined if name_key(x) != name_key(name)] + now
            self._join(has_new_words=False)
        else:
            at = field(request, "file", range(len(self._drafts)))
            path = list(self._drafts)[at]
            if action == "remove":
                source = next(x for x, own in self._sources.items() if path in own)
                for file in self._sources.pop(source):
                    del self._drafts[file]
            else:
                self._drafts[path].change(request)
            self._shown = min(at, max(0, len(self._drafts) - 1))
            if action != "show":
                self._join()

    def _match(self, request: Mapping[str, Any]) -> None:
        matches = self._found_matches()
        source = field(request, "source", {x.source for x in matches})
        gloss = field(request, "gloss", {x.gloss for x in matches if x.source == source})
        others = {x.concept: x for x in reversed(matches) if x.source != source}
        concept = field(request, "concept", {"", *others})
        if concept:  # two glosses of one source stay apart, so the later choice holds
            self._matches = {
                x: y for x, y in self._matches.items() if (x[0], y) != (source, concept)
            }
            if others[concept].gloss != concept:  # the name is of our making, and may change
                self._matches[others[concept][:2]] = concept
        self._matches[source, gloss] = concept

    def _found_matches(self) -> Sequence[ConceptMatch]:
        """Dictionaries keep their glosses, unless the user wants them matched."""
        if not (self._lexicon and self._lexicon.joining):
            return ()
        is_unmatched = self._are_dictionaries and self._reads_across and not self._matches
        return () if is_unmatched else self._lexicon.joining.matches

    def _in_several(self) -> list[str]:
        """The languages that more than one file has."""
        lexicons = filter(None, (x.lexicon for x in self._drafts.values()))
        own = [{name_key(name): name for name in x.languages.names} for x in lexicons]
        uses, names = Counter(x for y in own for x in y), {k: v for x in own for k, v in x.items()}
        return sorted(names[key] for key, number in uses.items() if number > 1)

    def _join(self, has_new_words: bool = True) -> None:
        """Find the words that the page shows, or why there are none."""
        drafts, self._problem = list(self._drafts.values()), ""
        self._lexicon: Lexicon | None = None
        self._result: dict[str, Any] | None = None
        if not drafts or any(x.problem or not x.lexicon for x in drafts):
            return
        try:
            if has_new_words:  # a match of a gloss that is gone must not stop the work
                self._are_dictionaries = False
                self._lexicon = self._read({}, is_plain=True) if drafts[1:] else drafts[0].lexicon
                self._are_dictionaries = _are_dictionaries(self._lexicon)
                if drafts[1:] and self._is_across is None and self._are_dictionaries:
                    self._lexicon = self._read({}, is_plain=True)  # now across meanings
                self._glosses = {x[:2] for x in self._found_matches()}
            if self._glosses and (self._matches or self._joined or not has_new_words):
                self._lexicon = self._read({})
        except InputError as error:
            self._lexicon, self._problem = None, self._worded(str(error))

    def _read(self, moved: Mapping[Path, Path], is_plain: bool = False) -> Lexicon:
        """As any command would. :param is_plain: Whether to leave out the user's matches."""
        options: dict[str, Any] = self._others | {"reading": self._readings(moved) or None}
        if not is_plain and self._glosses:
            twice = set(map(name_key, self._in_several()))
            options["join"] = [x for x in self._joined if name_key(x) in twice]
            rows = [[*x, y] for x, y in self._matches.items() if x in self._glosses]
            options["concepts"] = table = self._scratch / CONCEPTS
            with file_errors(table, "write"):
                table.write_bytes(sheet_bytes(table, match_table.HEADER[:3], rows))
        return read([moved.get(x, x) for x in self._sources], (), self._reads_across, **options)

    def _readings(self, moved: Mapping[Path, Path]) -> list[Reading]:
        return [
            draft.reading._replace(source=str(moved.get(path, path)))
            for path, draft in self._drafts.items()
            if draft.reading
        ]

    def _worded(self, message: str) -> str:
        return for_page(message.replace(f"{self._scratch / SOURCES}{os.sep}", ""))

    @no_cycle_search()
    def view(self) -> dict[str, Any]:
        """Only the file that is shown has its grid here."""
        drafts, matches = list(self._drafts.values()), self._found_matches()
        # While any file has a problem, the words are those of the file that is shown.
        words = self._lexicon or (drafts[self._shown].lexicon if drafts else None)
        if words and not (self._result and self._lexicon):
            self._result = self._result_of(words)
        joined = set(map(name_key, self._joined))
        return {
            "files": [
                {"name": x.path.name, "needsLook": bool(x.doubt or x.problem)} for x in drafts
            ],
            "shown": self._shown,
            "file": drafts[self._shown].view() if drafts else None,
            "result": self._result if words else None,
            "obstacle": self._obstacle(),
            "across": self.across_meanings,
            "areDictionaries": self._are_dictionaries,
            "matches": [x._asdict() for x in matches],
            "inSeveral": [{"name": x, "joined": name_key(x) in joined} for x in self._in_several()],
        }

    def _result_of(self, lexicon: Lexicon) -> dict[str, Any]:
        words, sets = lexicon.words, lexicon.analysis(lexicon.partial)
        languages = [x for x in inspect(lexicon).languages if x.words]
        ids = {x for row, m in sets if words[row].usable for x in m.set_ids}
        counts = {
            "word": sum(x.words for x in languages),
            "language": len(languages),
            "concept": len({x.concept for x in words if x.usable}),
            "set": len(ids),
            "loan": sum(x.loans for x in languages),
        }
        return {
            "counts": counts,
            "languages": [
                {"name": x.name, "words": x.words, "examples": x.examples} for x in languages
            ],
            "notes": list(filter(None, map(self._worded, lexicon.problems()))),
        }

    def _obstacle(self) -> str:
        """Why the work cannot begin, if it cannot."""
        for draft in self._drafts.values():
            if draft.problem:
                return f"{draft.path.name}: {draft.problem}"
        if not self._lexicon:
            return self._problem or "no file is open"
        if len({x.language for x in self._lexicon.words if x.usable}) < 2:
            return "there is only one language; add a file with another one"
        try:
            self._lexicon.check_comparable(any_glosses=self._reads_across)
        except InputError as error:
            return self._worded(str(error).removeprefix(f"{self._lexicon.table.name}: "))
        is_new = not (self._lexicon.output or self._lexicon.analysis(self._lexicon.partial))
        if self.across_meanings is False and is_new and without_partners(self._lexicon.words):
            return "most words have a gloss that no other language has; tick the box above"
        return ""

    def finish(self, folder: Path) -> tuple[Lexicon, list[Path]]:
        """The words as they are shown, and the files of the sources that were named."""
        if obstacle := self._obstacle():
            raise InputError(obstacle)
        moved = {x: folder / SOURCES / x.name for x in self._dropped()}
        with file_errors(folder, "write"):
            (folder / SOURCES if moved else folder).mkdir(parents=True, exist_ok=True)
            for old, new in moved.items():
                shutil.copyfile(old, new)
            lexicon = self._read(moved) if moved else self._lexicon
            assert lexicon
            if readings := self._readings(moved):
                (folder / READING).write_bytes(reading_text(readings).encode())
            if lexicon.joining and self._glosses:
                table, rows = folder / CONCEPTS, match_table.match_rows(lexicon.joining.matches)
                table.write_bytes(sheet_bytes(table, match_table.HEADER, rows))
        return lexicon, [x for x in lexicon.files() if x not in moved.values()]


def _are_dictionaries(lexicon: Lexicon | None) -> bool:
    if not lexicon or lexicon.output or lexicon.partial:
        return False
    return not lexicon.has_concepts or bool(without_partners(lexicon.words))


def _files_of(source: PathName) -> list[Path]:
    with file_errors(source, "read"):
        path = locate(Path(source))
        return lists_in(path)[0] if path.is_dir() else [path]


def _safe(name: str) -> str:
    """As a file may be called on every system."""
    name = "".join(x if x.isprintable() and x not in '<>:"/\\|?*' else "_" for x in clean(name))
    stem, dot, suffix = name.strip(". ").rpartition(".")
    if not dot or len(suffix) > _LONGEST_SUFFIX:
        stem, dot, suffix = name.strip(". "), "", ""
    name = (stem[:_LONGEST_STEM] + dot + suffix).rstrip(". ")
    return f"_{name}" if _DEVICE.match(name) else name
