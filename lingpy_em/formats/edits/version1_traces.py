"""Finding the edits in an output of format version 1 that kept no copy of its sets.

Those are its CLDF folders, and its wordlists with experts' sets. A moved word takes its alignment
and its confidence along, and they do not fit its new set. No fitted model has a part in this, so a
refit cannot change what a stored file means.
"""

import unicodedata
from collections import defaultdict

from lingpy_em.data.analysis import Analysis, Membership, Origin, Place
from lingpy_em.data.lexicon import Output
from lingpy_em.formats.edits.version1_alignments import version1_alignment
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.support.errors import some

#: At this confidence, `_with_strays` wrongly names 2 of 1,530 concepts in nine unedited outputs.
_SURE = 0.9


def with_traced_edits(output: Output, has_all_words: bool) -> tuple[Output, list[str]]:
    """:param has_all_words: Whether it is sure that no word was deleted."""
    written = output.written
    rows, concepts = _realigned(written, has_all_words)
    concepts |= _with_strays(written)
    if not concepts:
        return output, []

    def revise(row: int, m: Membership) -> Membership:
        if m.origin == Origin.GUESS and written.words[row].concept in concepts:
            m = m._replace(origin=Origin.CHANGED)
        if (alignment := rows.get((row, m.span[0]))) and not m.given_alignment:
            m = m._replace(alignment=alignment, alignment_origin=Origin.CHANGED)
        return m

    whole, partial = (x.revised(revise) if x.partial == written.partial else x for x in output.sets)
    return output._replace(sets=(whole, partial)), [
        "An earlier release wrote this file. These concepts seem to have been edited since, and "
        f"count as yours: {some(sorted(concepts))}"
    ]


def _realigned(written: Analysis, has_all_words: bool) -> tuple[dict[Place, Form], set[str]]:
    """Find the rows that the linguist has aligned, and the concepts whose alignments are not ours.

    Rows of several lengths show that a word came. Any other difference might be from a deleted one.
    """
    stored, concepts = written.by_place(), set()
    theirs: dict[Place, Form] = {}
    for places in written.places().values():
        rows = {p: stored[p].alignment or () for p in places if written.words[p[0]].usable}
        ragged = len(set(map(len, rows.values()))) > 1
        if not (rows and all(rows.values())):
            continue
        forms = [written.words[p[0]].stretch(stored[p].span) for p in rows]
        comparable = has_all_words and not any(stored[p].given_alignment for p in rows)
        if ragged or (comparable and list(rows.values()) != version1_alignment(forms)):
            concepts |= {written.words[p[0]].concept for p in rows}
            if not ragged and all(set(x) != {GAP} for x in zip(*rows.values(), strict=True)):
                theirs |= rows
    return theirs, concepts


def _with_strays(written: Analysis) -> set[str]:
    """Find the concepts in which a word was sure of its set, but shares no letter with it.

    Its alignment must also have the length and the first sound of one in another set.
    """
    by_concept: dict[str, list[tuple[Membership, Form]]] = defaultdict(list)
    for row, m in written:
        if m.alignment:
            by_concept[written.words[row].concept].append((m, m.alignment))

    def is_stray(m: Membership, row: Form, others: list[tuple[Membership, Form]]) -> bool:
        own = "".join(x for other, form in others if other.set_id == m.set_id for x in form)
        if not own or _letters(own) & _letters("".join(row)):
            return False
        return any(len(form) == len(row) and form[0] == row[0] != GAP for _, form in others)

    return {
        concept
        for concept, rows in by_concept.items()
        for n, (m, row) in enumerate(rows)
        if (m.confidence or 0) >= _SURE and is_stray(m, row, rows[:n] + rows[n + 1 :])
    }


def _letters(text: str) -> set[str]:
    return {x for x in unicodedata.normalize("NFD", text) if unicodedata.category(x) == "Ll"}
