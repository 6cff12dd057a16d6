"""What the writers need to know of a detection."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar

from lingpy_em.cognacy import Membership, whole_alignment
from lingpy_em.lexicon import Lexicon
from lingpy_em.version import PROGRAM, VERSION

WHOLE, PARTIAL, CONFIDENCE = "emid", "emids", "em_confidence"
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
    OWN_COLUMNS: ClassVar[tuple[str, ...]] = (WHOLE, PARTIAL, CONFIDENCE, "em_alignment")

    lexicon: Lexicon
    #: For each word of the lexicon.
    memberships: list[tuple[Membership, ...]]
    partial: bool
    settings: dict[str, Any]

    def set_ids(self) -> list[str]:
        return [" ".join(m.set_id for m in found) for found in self.memberships]

    def confidences(self) -> list[str]:
        known = (
            [m.confidence for m in found if m.confidence is not None] for found in self.memberships
        )
        return [f"{min(values):.2f}" if values else "" for values in known]

    def alignments(self) -> list[str] | None:
        if self.memberships[0][0].alignment is None:
            return None
        return [" ".join(row) for row in map(whole_alignment, self.lexicon.words, self.memberships)]
