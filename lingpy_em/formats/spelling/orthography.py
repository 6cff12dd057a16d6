"""Practical spellings, read through orthography profiles (Moran & Cysouw 2018: chapter 7)."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.table import clean
from lingpy_em.formats.columns import headers
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP, NO_WORD, continued, is_letter, without_outer_boundaries
from lingpy_em.phonetics.variants import SEPARATORS, bare
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.limits import MAX_SOUNDS_IN_WORD, check_limit

_GRAPHEME, _SOUNDS = ("Grapheme", "Graphemes"), ("IPA", "Segments", "Mapping")
#: Lexibank's marks for the two ends of a word.
_START, _END = "^", "$"
_APOSTROPHES = "'’‘"
_SILENT = ("NULL", GAP, *NO_WORD)
_CONTEXTS = ("Left", "Right", "Left_Context", "Right_Context")
_EVERY_LANGUAGE = ""


class Orthography(Transcription):
    """One profile for all languages, or a folder with one for each that is not in IPA."""

    name = "profile"
    headers = headers.FORM[:1] + headers.ORTHOGRAPHY + headers.FORM[1:] + headers.IPA
    must_apply = True

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._unused: list[str] = []
        files = {_EVERY_LANGUAGE: path}
        if path.is_dir():
            tables = (x for x in sorted(path.iterdir()) if x.suffix in (".tsv", ".csv", ".xlsx"))
            if not (files := {x.stem: x for x in tables}):
                raise InputError(f"{path}: no profile, such as German.tsv, in this folder")
        self._profiles = {language: _Profile(file) for language, file in files.items()}
        graphemes = {x for profile in self._profiles.values() for x in profile.sounds}
        letters = graphemes | {"~" for grapheme in graphemes if "~" in grapheme}
        self.separators = "".join(c for c in SEPARATORS if c not in letters)

    def segment(self, variant: str, language: str) -> Form:
        profile = self._profiles.get(language) or self._profiles.get(_EVERY_LANGUAGE)
        return profile.segment(variant) if profile else super().segment(variant, language)

    def survey(self, forms: Sequence[str], languages: Sequence[str], names: LanguageNames) -> None:
        """A file is named after its language's name or, as in Lexibank, its id."""
        super().survey(forms, languages, names)
        if _EVERY_LANGUAGE in self._profiles:
            return
        found = {stem: names.get(stem) for stem in self._profiles}
        lacking = LanguageNames(set(names.names) - set(found.values()))
        strangers = [stem for stem, name in found.items() if not name]
        for stem in strangers:
            if lacking.hint(stem) or len(strangers) == len(found):
                names.one(stem, str(self._profiles[stem].path))
        self._unused = [self._profiles[stem].path.name for stem in strangers]
        self._profiles = {name: self._profiles[stem] for stem, name in found.items() if name}

    def notes(self) -> list[str]:
        findings = {"Profiles that are for no language of the data": self._unused}
        for profile in self._profiles.values():
            name = profile.path.name
            lacking = sorted(filter(is_letter, profile.lacking))
            findings[f"Letters that {name} lacks, so read as IPA"] = lacking
            findings[f"Graphemes that {name} repeats, of which the first counts"] = profile.repeated
        return super().notes() + [f"{what}: {some(x, 40)}" for what, x in findings.items() if x]


class _Profile:
    def __init__(self, path: Path) -> None:
        from segments import Profile  # it is slow to import, and few lists need it

        self.path, self.lacking = path, set[str]()
        self.sounds, self.repeated = _read_profile(path)
        self._tree = Profile(*({Profile.GRAPHEME_COL: g} for g in self.sounds)).tree
        self._longest, self._alphabet = max(map(len, self.sounds)), set("".join(self.sounds))

    def segment(self, variant: str) -> Form:
        form = unicodedata.normalize("NFC", bare(variant))
        # A capital that the profile does not know opens a name, or was put there by a spreadsheet,
        # which also curls apostrophes.
        form = "".join(c if c in self._alphabet else c.lower() for c in form)
        if own := next((c for c in _APOSTROPHES if c in self._alphabet), ""):
            form = "".join(
                own if c in _APOSTROPHES and c not in self._alphabet else c for c in form
            )
        form = form if "!" in self._alphabet else form.rstrip("!")
        if not re.search(r"\w", form) and form not in self.sounds:
            return ()
        segments: list[str] = []
        for known, run in groupby(self._graphemes(_START + form + _END), self.sounds.__contains__):
            if known:
                segments += [sound for grapheme in run for sound in self.sounds[grapheme]]
            else:
                text = "".join(run).strip(_START + _END)
                self.lacking.update(text)
                segments = continued(segments, text)
        return without_outer_boundaries(segments)

    def _graphemes(self, form: str) -> Iterator[str]:
        """One at a time: on a whole form, the library's time doubles with each digraph."""
        while form:
            grapheme = self._tree.parse(form[: self._longest], error=str)[0]
            yield grapheme
            form = form[len(grapheme) :]


def _read_profile(path: Path) -> tuple[dict[str, Form], list[str]]:
    """With the graphemes that have other sounds further down.

    As in the library `segments`, a grapheme's first row counts, and an empty cell is silent.
    """
    table = read_table(path, Shape({"grapheme": _GRAPHEME, "IPA": _SOUNDS}))
    grapheme_at, sounds_at = table.column(_GRAPHEME), table.column(_SOUNDS)
    assert grapheme_at is not None and sounds_at is not None
    for name in _CONTEXTS:
        if rows := [i for i, text in enumerate(table.cells(name)) if text]:
            raise InputError(
                f"{table.place(rows[0])}: contexts, as under {name}, are not read; write the "
                "context into the grapheme and its sounds, such as ci for tʃ i"
            )
    found: dict[str, Form] = {}
    repeated = []
    for i, row in enumerate(table.rows):
        grapheme = clean(row[grapheme_at]) or " "
        check_limit(table.place(i), len(grapheme), "letters in a grapheme", MAX_SOUNDS_IN_WORD)
        sounds = tuple(sound for sound in clean(row[sounds_at]).split() if sound not in _SILENT)
        if re.search(r"\([a-z ]{4,}\)", row[sounds_at]):
            raise InputError(
                f"{table.place(i)}: {grapheme!r} has a remark for its IPA; if it is silent, "
                "write NULL"
            )
        if found.setdefault(grapheme, sounds) != sounds:
            repeated.append(grapheme)
    if not found:
        raise InputError(f"{path}: the profile has a header, but no graphemes")
    return found, repeated
