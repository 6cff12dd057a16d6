"""The columns and comments that we add to a wordlist, and parting them from the linguist's own."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from lingpy_em.data.table import Table, header_key
from lingpy_em.formats.columns.headers import ALIGNMENT
from lingpy_em.support.errors import InputError
from lingpy_em.support.version import PROGRAM, VERSION

#: Each pair is for whole words, and for morphemes.
EMID = "EMID", "EMIDS"
#: Where EDICTOR looks for sets. They are ours only beside our copy of what we put there.
COGID, COGID_COPY = ("COGID", "COGIDS"), ("EM_COGID", "EM_COGIDS")
#: Likewise ALIGNMENT is ours only beside this copy. If it is the linguist's, ours has another name.
ALIGNMENT_COPY, OUR_ALIGNMENT = "EM_ALIGNED", "EM_ALIGNMENT"
CHECKED, CONFIDENCE, ORIGIN, RECORD = "CHECKED", "EM_CONFIDENCE", "EM_ORIGIN", "EM_RECORD"
NEXT_BEST = "EM_NEXT_SET", "EM_NEXT_PROBABILITY"
MERGER = "EM_MERGER", "EM_MERGER_PROBABILITY"
BORID, DONOR_LOAN = "EM_BORID", ("EM_LOAN", "EM_LOAN_SOURCE", "EM_LOAN_REASON")
#: The segments with a `+` at each boundary that we have guessed.
MORPHEMES = "EM_MORPHEMES"
#: In the editor's own output: its last step.
STEP = "EM_STEP"
_ALWAYS_OURS = (
    *COGID_COPY, ALIGNMENT_COPY, OUR_ALIGNMENT, CONFIDENCE, ORIGIN, RECORD, *NEXT_BEST, *MERGER,
    BORID, *DONOR_LOAN, MORPHEMES, STEP,
)  # fmt: skip

#: Opens the comments in which a wordlist records what made it.
STAMP = f"# {PROGRAM}"
#: The comment in a wordlist to which we added the segments.
SEGMENTED = f"# TOKENS was segmented from the forms by {PROGRAM}."

#: By header, without the spaces around the cells.
OwnColumns = dict[str, list[str]]


def own_positions(table: Table) -> dict[str, int]:
    found = {name: table.column([name]) for name in _ALWAYS_OURS}
    for name in EMID:  # a linguist's EM_ID is not ours
        matches = [at for at, text in enumerate(table.header) if text.upper() == name]
        if matches[1:]:
            raise InputError(f"{table.name}: two columns are named {name!r}; rename one")
        found[name] = next(iter(matches), None)
    for name, copy in (*zip(COGID, COGID_COPY, strict=True), (ALIGNMENT, ALIGNMENT_COPY)):
        if found[copy] is not None:
            found[name] = table.column([name])
    if any(found[copy] is not None for copy in COGID_COPY):
        found[CHECKED] = table.column([CHECKED])
    return {name: at for name, at in found.items() if at is not None}


def is_output(table: Table) -> bool:
    """Whether it is a wordlist of ours, of any format version."""
    return not own_positions(table).keys().isdisjoint((*EMID, *COGID, RECORD))


def parted(table: Table) -> tuple[Table, OwnColumns]:
    """The linguist's part of the table, and ours."""
    if not (positions := own_positions(table)):
        return table, {}
    kept = [at for at in range(len(table.header)) if at not in positions.values()]
    own = {name: [row[at].strip() for row in table.rows] for name, at in positions.items()}
    rows = [[row[at] for at in kept] for row in table.rows]
    return replace(table, header=[table.header[at] for at in kept], rows=rows), own


def kind_named(header: str, *names: tuple[str, str]) -> bool | None:
    """Whether it is the second of one of these pairs; None if it is in none."""
    found = (bool(k) for pair in names for k in (0, 1) if header_key(pair[k]) == header_key(header))
    return next(found, None)


def settings_text(settings: Mapping[str, Any]) -> str:
    return json.dumps(settings, ensure_ascii=False, default=float)  # NumPy's numbers too


def stamp(settings: Mapping[str, Any]) -> str:
    return f"{STAMP} {VERSION} {settings_text(settings)}"


def settings_from(texts: Iterable[str]) -> dict[str, Any]:
    """From the last text that ends in `settings_text`; none if an editor has spoilt it."""
    try:
        return json.loads("{" + [text for text in texts if "{" in text][-1].partition("{")[2])
    except (IndexError, ValueError):
        return {}
