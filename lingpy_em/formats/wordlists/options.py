"""What the user says of how a dataset is to be read."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from lingpy_em.data.reading import Reading
from lingpy_em.data.word import ExcludedWord, Word
from lingpy_em.formats.spelling.asjp import Asjp
from lingpy_em.formats.spelling.orthography import Orthography
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, file_errors
from lingpy_em.support.settings import Settings

LONG, WIDE, TRANSPOSED = LAYOUTS = "long", "wide", "transposed"
PER_LIST, PER_CONCEPT, PER_ROW, AFTER_FORMS, STARLING = SET_IDS = (
    "per-list", "per-concept", "per-row", "after-forms", "starling",
)  # fmt: skip
A_SET, UNJUDGED = ZEROS = "set", "unjudged"
#: The options that name columns.
COLUMNS = tuple(
    f"{role}_column" for role in ("language", "concept", "form", "set", "loan", "donor", "exclude")
)
#: The options that hold for one source as a whole. A reading has them beside its rows and columns.
SETTINGS = (
    "layout", "sheet", "language_name", "set_ids", "zero", "fill_down", "ipa", "asjp", "profile",
    "exclude_language",
)  # fmt: skip


@dataclass(frozen=True)
class Options(Settings):
    """`api.options` describes each. Those of `COLUMNS` are tuples once they are checked."""

    reading: PathName | Reading | Sequence[Reading] | None = None
    layout: str = LONG
    sheet: str | None = None
    header_row: int | str | None = None
    language_column: str | Sequence[str] = ()
    concept_column: str | Sequence[str] = ()
    form_column: str | Sequence[str] = ()
    set_column: str | Sequence[str] = ()
    loan_column: str | Sequence[str] = ()
    donor_column: str | Sequence[str] = ()
    exclude_column: str | Sequence[str] = ()
    language_name: str | None = None
    set_ids: str | None = None
    zero: str | None = None
    fill_down: bool = False
    ipa: bool = False
    asjp: bool = False
    profile: PathName | None = None
    exclude_language: str | Sequence[str] = ()
    one_family: bool = False
    concepts: PathName | None = None
    join: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        self._check_choice("layout", LAYOUTS)
        if self.set_ids is not None:
            self._check_choice("set_ids", SET_IDS)
        if self.zero is not None:
            self._check_choice("zero", ZEROS)
        if bool(self.ipa) + bool(self.asjp) + (self.profile is not None) > 1:
            raise InputError(
                "forms are in IPA, in ASJP code or in a profile's spelling; choose one"
            )
        for name in "profile", "concepts":
            if not isinstance(value := getattr(self, name), str | PathLike | None):
                raise InputError(f"{name} must be the path of a table, not {value!r}")
        for name in COLUMNS:
            value = getattr(self, name)
            texts = tuple(value) if isinstance(value, list | tuple) else (value,)
            if not all(isinstance(text, str) and text.strip() for text in texts):
                raise InputError(f"{name} must be a header or a letter, such as 'C', not {value!r}")
            object.__setattr__(self, name, texts)
        rows = self.header_rows
        if self.header_row is not None and not (len(rows) == 1 or 0 < min(rows or [0]) < rows[1]):
            raise InputError(
                "header_row must be a row's number, two such as '2-3', or 0 for no header, "
                f"not {self.header_row!r}"
            )

    @property
    def header_rows(self) -> list[int]:
        found = re.fullmatch(r"(\d{1,9})(?: ?[-–,:] ?(\d{1,9}))?", str(self.header_row))
        return [int(number) for number in found.groups() if number] if found else []

    @property
    def per_concept(self) -> bool | None:
        return None if self.set_ids is None else self.set_ids in (PER_CONCEPT, STARLING)

    @cached_property
    def transcription(self) -> Transcription:
        if self.profile is None:
            return Asjp() if self.asjp else Transcription()
        with file_errors(self.profile, "read"):
            return Orthography(Path(self.profile).expanduser())

    def with_more(self, said: Mapping[str, Any]) -> "Options":
        more: dict[str, Any] = {
            name: (*as_names(getattr(self, name)), *value) if name.startswith("exclude") else value
            for name, value in said.items()
        }
        return replace(self, **more)

    def without_layout(self) -> "Options":
        """For a table that has its usual headers by now, as our outputs have."""
        names = "layout", "header_row", "language_name", "zero", *COLUMNS
        plain: dict[str, Any] = {x.name: x.default for x in fields(self) if x.name in names}
        set_ids = {PER_ROW: None, AFTER_FORMS: None, STARLING: PER_CONCEPT}.get(
            str(self.set_ids), self.set_ids
        )
        return replace(self, **plain, set_ids=set_ids)

    def settings(self, sheet: str = "") -> dict[str, Any]:
        """Those that a reading has. :param sheet: The one that was read, in a workbook."""
        found = {name: getattr(self, name) for name in SETTINGS} | {"sheet": sheet}
        found["exclude_language"] = list(dict.fromkeys(as_names(self.exclude_language)))
        found["profile"] = self.profile and str(self.profile)
        return {name: value for name, value in found.items() if value}

    def recorded(self, words: Sequence[Word] = ()) -> dict[str, Any]:
        """Those that an output's own rows do not show, for its record of the settings."""
        profile = self.profile and Path(self.profile).name
        excluded = sorted({word.language for word in words if isinstance(word, ExcludedWord)})
        found = {"asjp": bool(self.asjp), "profile": profile, "exclude_language": excluded}
        found["one_family"] = bool(self.one_family)
        return {name: value for name, value in found.items() if value}


def as_names(value: str | Iterable[str]) -> tuple[str, ...]:
    """Of an option that takes one name or several."""
    is_many = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(str, value if is_many else [value]))


def as_typed(options: Mapping[str, Any]) -> str:
    """As on a command line. Double quotes work in the shells of all systems."""
    words = []
    for name, value in options.items():
        for one in value if isinstance(value, list | tuple) else [value]:
            words.append("--" + name.replace("_", "-"))
            if one is not True:
                words.append(str(one) if re.fullmatch(r"[\w.,-]+", str(one)) else f'"{one}"')
    return " ".join(words)
