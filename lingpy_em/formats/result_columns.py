"""The columns in which a wordlist holds a detection, without harm to anyone's judgements."""

from lingpy_em.formats.analysis import Analysis
from lingpy_em.formats.cells import cell, is_marked
from lingpy_em.formats.judgements import JUDGEMENT, judgement
from lingpy_em.formats.proposals import (
    ALIGNMENT,
    CHECKED,
    GUESSED_ALIGNMENT,
    GUESSES,
    OUR_ALIGNMENT,
    guessed_columns,
    realigned_concepts,
    reviewed_concepts,
)
from lingpy_em.table import Table

#: Put under CHECKED, so that a concept still counts as reviewed once our guesses agree with it.
CHANGED = "changed"


def result_columns(analysis: Analysis) -> dict[str, list[str]]:
    """By header. Each takes the place of the input's column of that name."""
    table, alignments = analysis.lexicon.table, analysis.alignments()
    columns = {
        "EMIDS" if analysis.partial else "EMID": analysis.set_ids(),
        "EM_CONFIDENCE": analysis.confidences(),
    }
    if _has_expert_sets(table):
        return columns | ({OUR_ALIGNMENT: alignments} if alignments else {})

    concepts = [word.concept for word in analysis.lexicon.words]
    checked = _cells(table, CHECKED)
    if guessed_columns(table):
        done = reviewed_concepts(table, concepts)
    else:
        done = {concept for concept, mark in zip(concepts, checked, strict=True) if is_marked(mark)}
    reviewed = [concept in done for concept in concepts]
    name = "COGIDS" if analysis.partial else "COGID"
    columns[name] = columns[GUESSES[name]] = _proposed(analysis, _cells(table, name), reviewed)
    columns[CHECKED] = [
        CHANGED if keep and not is_marked(mark) else mark
        for mark, keep in zip(checked, reviewed, strict=True)
    ]
    theirs = _cells(table, ALIGNMENT)
    if any(theirs) and table.column([GUESSED_ALIGNMENT]) is None:
        return columns | ({OUR_ALIGNMENT: alignments} if alignments else {})
    if alignments or any(theirs):
        # Ours are of no use to a concept whose sets, as the linguist left them, are other sets.
        ids = zip(concepts, reviewed, columns[name], analysis.set_ids(), strict=True)
        kept = {concept for concept, keep, a, b in ids if keep and (a != b or not alignments)}
        kept |= realigned_concepts(table, concepts)
        for header in ALIGNMENT, GUESSED_ALIGNMENT:
            rows = zip(
                concepts, _cells(table, header), alignments or [""] * len(theirs), strict=True
            )
            columns[header] = [
                old if concept in kept and old else new for concept, old, new in rows
            ]
    return columns


def _cells(table: Table, name: str) -> list[str]:
    at = table.column([name])
    return [cell(row, at) for row in table.rows]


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
