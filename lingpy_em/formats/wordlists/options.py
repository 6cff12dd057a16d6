"""What the user says of how a dataset is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from lingpy_em.data.word import ExcludedWord, Word
from lingpy_em.formats.spelling.asjp import Asjp
from lingpy_em.formats.spelling.orthography import Orthography
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, file_errors
from lingpy_em.support.settings import Settings


@dataclass(frozen=True)
class Reading(Settings):
    #: "long" has a row for each word; "wide" one for each concept, and a column for each language.
    layout: str = "long"
    #: Of a workbook in which several hold a table.
    sheet: str | None = None
    #: Whether the forms are in ASJP code.
    asjp: bool = False
    #: An orthography profile, or a folder with one for each language.
    profile: PathName | None = None
    #: One or several, to leave unjudged.
    exclude_language: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        self._check_choice("layout", ["long", "wide"])
        if self.asjp and self.profile is not None:
            raise InputError("forms are either in ASJP code or in a profile's spelling; choose one")
        if not isinstance(self.profile, str | PathLike | None):
            raise InputError(f"profile must be the path of a table, not {self.profile!r}")

    @cached_property
    def transcription(self) -> Transcription:
        if self.profile is None:
            return Asjp() if self.asjp else Transcription()
        with file_errors(self.profile, "read"):
            return Orthography(Path(self.profile).expanduser())

    def recorded(self, words: Sequence[Word] = ()) -> dict[str, Any]:
        """Those that an output's own rows do not show, for its record of the settings."""
        profile = self.profile and Path(self.profile).name
        excluded = sorted({word.language for word in words if isinstance(word, ExcludedWord)})
        found = {"asjp": bool(self.asjp), "profile": profile, "exclude_language": excluded}
        return {name: value for name, value in found.items() if value}
