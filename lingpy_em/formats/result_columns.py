"""The columns in which a wordlist holds a detection, without harm to anyone's judgements."""

from lingpy_em.formats.analysis import CONFIDENCE, PARTIAL, WHOLE, Analysis
from lingpy_em.formats.cells import cell, is_marked
from lingpy_em.formats.judgements import JUDGEMENT, judgement
from lingpy_em.formats.proposals import (
    ALIGNMENT,
    CHECKED,
    GUESSED_ALIGNMENT,
    GUESSES,
    OUR_ALIGNMENT,
    edited_alignments,
    guessed_columns,
    reviewed_concepts,
)
from lingpy_em.table import Table, unused

#: Put under CHECKED, so that the linguist sees which concepts count as theirs.
CHANGED = "changed"


def result_columns(analysis: Analysis) -> dict[str, list[str]]:
    """By header. Each takes the place of the input's column of that name."""
    table, set_ids, alignments = analysis.lexicon.table, analysis.set_ids(), analysis.alignments()
    columns = {
        (PARTIAL if analysis.partial else WHOLE).upper(): set_ids,
        CONFIDENCE.upper(): analysis.confidences(),
    }
    if not _has_expert_sets(table):
        columns |= _for_edictor(analysis, set_ids, alignments)
    if alignments and ALIGNMENT not in columns:
        columns[OUR_ALIGNMENT] = alignments
    return columns


def _for_edictor(
    analysis: Analysis, set_ids: list[str], alignments: list[str] | None
) -> dict[str, list[str]]:
    table = analysis.lexicon.table
    concepts = [word.concept for word in analysis.lexicon.words]
    columns, checked = {}, table.cells(CHECKED)
    guessed = guessed_columns(table)
    if not guessed and any(checked):  # it was not these sets that were checked
        columns[unused(f"ORIGINAL_{CHECKED}", table.header)], checked = checked, [""] * len(checked)
    done = reviewed_concepts(table, concepts) if guessed else set()
    reviewed = [concept in done for concept in concepts]
    name = "COGIDS" if analysis.partial else "COGID"
    for header, memory in GUESSES.items():
        # Guesses of the other kind are dropped, or a review of these would adopt them too.
        if header == name or table.column([memory]) is not None:
            old = table.cells(header)
            new = _proposed(analysis, old, reviewed) if header == name else [""] * len(old)
            columns[header] = [
                a if keep and a else b for a, b, keep in zip(old, new, reviewed, strict=True)
            ]
            # Our first guess stays beside a correction, which so outlasts its mark.
            rows = zip(table.cells(memory), new, reviewed, strict=True)
            columns[memory] = [a if keep and a else b for a, b, keep in rows]
    unmarked = done - {
        concept for concept, mark in zip(concepts, checked, strict=True) if is_marked(mark)
    }
    columns[CHECKED] = [
        CHANGED if concept in unmarked else mark
        for concept, mark in zip(concepts, checked, strict=True)
    ]

    shown = table.cells(ALIGNMENT)
    is_theirs = any(shown) and table.column([GUESSED_ALIGNMENT]) is None
    if is_theirs or not (alignments or any(shown)):
        return columns
    # A reviewed concept is aligned anew only if its sets changed, and ours are now those sets.
    ids = list(zip(concepts, columns[name], table.cells(GUESSES[name]), set_ids, strict=True))
    regrouped = {concept for concept, now, then, _ in ids if now != then}
    ours_differ = {concept for concept, now, _, ours in ids if now != ours or not alignments}
    kept = done - (regrouped - ours_differ) | {
        edit[0] for edit in edited_alignments(table, concepts)
    }
    for header in ALIGNMENT, GUESSED_ALIGNMENT:
        cells = zip(
            concepts, shown, table.cells(header), alignments or [""] * len(shown), strict=True
        )
        columns[header] = [old if c in kept and there else new for c, there, old, new in cells]
    return columns


def _has_expert_sets(table: Table) -> bool:
    theirs = {table.column([name]) for name in JUDGEMENT} - {None, *guessed_columns(table)}
    return any(judgement(cell(row, at).split()) for at in theirs for row in table.rows)


def _proposed(analysis: Analysis, old: list[str], reviewed: list[bool]) -> list[str]:
    """The linguist's ids in reviewed concepts, even where they gave none; and elsewhere ours."""
    kept = {
        i.lstrip("-")
        for text, keep in zip(old, reviewed, strict=True)
        if keep
        for i in text.split()
    }
    ours = {
        m.set_id
        for found, keep in zip(analysis.memberships, reviewed, strict=True)
        if not keep
        for m in found
    }
    clash = kept & ours - {"0"}
    offset = max((int(i) for i in kept if i.isdecimal()), default=0) if clash else 0

    def shifted(set_id: str) -> str:
        return str(int(set_id) + offset) if set_id.isdecimal() and int(set_id) else set_id

    return [
        (text or " ".join("0" for _ in found))
        if keep
        else " ".join(shifted(m.set_id) for m in found)
        for text, found, keep in zip(old, analysis.memberships, reviewed, strict=True)
    ]
