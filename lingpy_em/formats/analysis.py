"""What the writers need to know of a detection."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar

from lingpy_em.lexicon import Lexicon
from lingpy_em.version import PROGRAM, VERSION

#: Opens the comment in which a wordlist records what made it.
STAMP = f"# {PROGRAM}"
#: The comment in a wordlist to which we added the segments.
SEGMENTED = f"# TOKENS was segmented from the forms by {PROGRAM}."


def settings_text(settings: dict[str, Any]) -> str:
    return json.dumps(settings, ensure_ascii=False, default=float)  # NumPy's numbers too


def stamp(settings: dict[str, Any]) -> str:
    return f"{STAMP} {VERSION} {settings_text(settings)}"


@dataclass(frozen=True)
class Analysis:
    #: In lower case. A run on our own output replaces these.
    OWN_COLUMNS: ClassVar[tuple[str, ...]] = ("emid", "em_confidence")

    lexicon: Lexicon
    #: The set of each word of the lexicon; 0 for unjudged.
    sets: list[int]
    confidences: list[float | None]
    settings: dict[str, Any]

    def columns(self) -> dict[str, list[str]]:
        return {
            "EMID": [str(label) for label in self.sets],
            "EM_CONFIDENCE": [
                "" if value is None else f"{value:.2f}" for value in self.confidences
            ],
        }
