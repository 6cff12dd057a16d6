"""Reading a CLDF output of format version 1, which kept no copy of its sets.

Its table of sets still shows those that were added or emptied. Other edits leave traces.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from lingpy_em.data.analysis import Analysis, Membership, Origin, SetId, set_id_of
from lingpy_em.data.completion import completed
from lingpy_em.data.gapped import pattern_of, with_pattern
from lingpy_em.data.lexicon import Given, Output
from lingpy_em.data.own_sets import OwnSets
from lingpy_em.data.word import Word
from lingpy_em.formats.cldf.edits import CognateRow, origin_of, rows_by_word, span_of
from lingpy_em.formats.cldf.tables import METHOD, METHODS, OurTables
from lingpy_em.formats.edits.version1 import confidence_from, unrecorded_output
from lingpy_em.formats.edits.version1_traces import with_traced_edits


def read_cldf_version1(
    ours: OurTables, given: Given, in_forms: Output | None, settings: Mapping[str, Any]
) -> tuple[Output, list[str]]:
    """:param in_forms: What the FormTable holds, if it came from a wordlist of ours."""
    words, partial = given.sets[False].words, bool(settings.get("partial"))
    rows = rows_by_word(ours.cognates, words)
    described = dict(zip(ours.sets.cells("ID"), ours.sets.cells("Description"), strict=True))
    retired = max((int(key) for key in described if key.isdecimal()), default=0)
    sets = Analysis(
        words, list(map(_memberships, words, rows)), partial, retired=retired, settings=settings
    )
    is_whole = sum(map(len, rows)) >= ours.rows_written

    used, changed = set(ours.cognates.cells("Cognateset_ID")), set()
    if is_whole:  # else a set may have gone with its words
        changed = {concept for key, concept in described.items() if key not in used}
    fresh: dict[tuple[SetId, str], int] = {}
    free = count(sets.last_id + 1)
    for key, concepts in _guessed_concepts(words, rows).items():
        if key not in described:
            changed.update(concepts)
        # A guess never spanned concepts, so the id was typed for a new set.
        owner = (
            described.get(key)
            if described.get(key) in concepts
            else max(sorted(concepts), key=concepts.__getitem__)
        )
        for concept in sorted(concepts.keys() - {owner}):
            changed.add(concept)
            fresh[set_id_of(key), concept] = next(free)
    sets = sets.revised(
        lambda row, m: m._replace(
            set_id=fresh.get((m.set_id, words[row].concept), m.set_id),
            origin=Origin.CHANGED if words[row].concept in changed else m.origin,
        )
    )
    output = unrecorded_output(sets, given)
    if in_forms:
        edited = (
            x.revised(lambda _, m: m if m.origin != Origin.GUESS else None) for x in in_forms.sets
        )
        whole, of_morphemes = (
            completed(theirs, OwnSets(theirs).in_charge_of(mine))
            for theirs, mine in zip(edited, output.sets, strict=True)
        )
        output = output._replace(sets=(whole, of_morphemes), marks=in_forms.marks)
    return with_traced_edits(output, is_whole)


def _memberships(word: Word, rows: list[CognateRow]) -> tuple[Membership, ...]:
    found = {}
    for row in rows:
        if (span := span_of(word, row)) and (label := row["Cognateset_ID"]) not in ("", "0"):
            pattern = pattern_of(row["Alignment"].split(), word.stretch(span))
            found[span] = Membership(
                span,
                set_id_of(label),
                origin_of(row),
                alignment=with_pattern(pattern or "", word.stretch(span)),
                confidence=confidence_from(row["Confidence"]),
            )
    return tuple(found[span] for span in sorted(found))


def _guessed_concepts(
    words: Sequence[Word], rows: list[list[CognateRow]]
) -> dict[str, Counter[str]]:
    """For each set that only we have made, its words in each concept."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    theirs = {"", "0"}
    for word, own in zip(words, rows, strict=True):
        for row in own:
            found[row["Cognateset_ID"]][word.concept] += 1
            if row[METHOD] != METHODS[Origin.GUESS]:
                theirs.add(row["Cognateset_ID"])
    return {key: concepts for key, concepts in found.items() if key not in theirs}
