"""Reading outputs of format version 1, which kept no record of each word.

There a concept was the linguist's as a whole: if it was marked, if its words were grouped otherwise
than in our copy of COGID, or if a gap had moved.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from lingpy_em.data.analysis import Analysis, Membership, Origin
from lingpy_em.data.gapped import cut_alignment, gapless, pattern_of
from lingpy_em.data.lexicon import Given, Output
from lingpy_em.data.set_ids import UsedIds
from lingpy_em.data.table import ORIGINAL, Table
from lingpy_em.data.typed_ids import Mark
from lingpy_em.data.word import Word
from lingpy_em.formats.columns.headers import ALIGNMENT, LOAN
from lingpy_em.formats.columns.ids import ids_from, label_from
from lingpy_em.formats.columns.judgements import (
    as_a_whole,
    by_morpheme,
    numbered_within_concepts,
    with_unique_ids,
)
from lingpy_em.formats.columns.loans import says_loan, with_donors
from lingpy_em.formats.columns.marks import CHANGED, says_yes
from lingpy_em.formats.columns.own_columns import (
    ALIGNMENT_COPY,
    CHECKED,
    COGID,
    COGID_COPY,
    CONFIDENCE,
    EMID,
    OUR_ALIGNMENT,
    OwnColumns,
)
from lingpy_em.formats.edits.set_edits import with_edits
from lingpy_em.formats.edits.version1_traces import with_traced_edits
from lingpy_em.support.errors import some
from lingpy_em.support.names import unused

#: EMID and COGID share their numbers if this share of the rows agree. Else LingPy has replaced one.
_SHARED_NUMBERS = 0.8


def with_version1_loans(table: Table) -> Table:
    """Any remark marked a loan then."""
    at = table.column(LOAN)
    is_plain = at is None or all(says_loan(row[at]) is not None for row in table.rows)
    return table if at is None or is_plain else with_donors(table, at)


def _is_judged(text: str) -> bool:
    return bool(label_from(ids_from(text, True)))


def read_version1(
    table: Table, own: OwnColumns, given: Given, settings: Mapping[str, Any]
) -> tuple[Table, Output, list[str]]:
    """The table gets a column for cells of ours that were edited, but fit no word."""
    words = given.sets[0].words
    kinds = [kind for kind in (False, True) if COGID[kind] in own]
    partial = EMID[True] in own or (EMID[False] not in own and kinds == [True])
    if not kinds:
        guesses = _aligned(_sets(words, own.get(EMID[partial]), partial), own.get(OUR_ALIGNMENT))
        guesses = _with_confidences(with_unique_ids(guesses), own.get(CONFIDENCE))
        output = unrecorded_output(replace(guesses, settings=settings), given)
        if OUR_ALIGNMENT not in own:  # a plain Wordlist that was clustered has nobody's edits
            return table, output._replace(used=UsedIds()), []
        return table, *with_traced_edits(output, has_all_words=False)

    concepts, texts = [word.concept for word in words], own.get(CHECKED) or [""] * len(words)
    # Any remark was a mark then.
    checks = [text != CHANGED and says_yes(text) is not False for text in texts]
    changed = {c for c, text in zip(concepts, texts, strict=True) if text == CHANGED}
    changed |= _realigned(own, concepts)
    for kind in kinds:
        changed |= _regrouped(own[COGID[kind]], own[COGID_COPY[kind]], concepts)
    origins = {c: Origin.CHECKED for c, yes in zip(concepts, checks, strict=True) if yes}
    origins |= dict.fromkeys(changed, Origin.CHANGED)

    written, shown = ([Analysis.empty(words, kind) for kind in (False, True)] for _ in range(2))
    for kind in kinds:
        written[kind], shown[kind] = _read_kind(words, own, kind, origins)
    written[partial], shown[partial] = _with_alignments(written[partial], shown[partial], own)
    written[partial] = replace(written[partial], settings=settings)
    shown[partial] = replace(shown[partial], settings=settings)
    linked = set().union(*map(_linked, shown))
    marks = [
        (text * (text != CHANGED), Mark(yes, yes, True, row in linked))
        for row, (text, yes) in enumerate(zip(texts, checks, strict=True))
    ]
    unedited = Output(
        written[partial],
        (written[False], written[True]),
        (),
        in_cogid=True,
        kept_known=False,
        used=_used(written[partial]),
    )
    output, notes = with_edits(
        table, given, unedited, (shown[False], shown[True]), marks, table.place
    )
    # A gap that was moved in an earlier round says nothing of the words that we placed since.
    ours = {
        place
        for place, m in shown[partial].by_place().items()
        if m.origin == Origin.GUESS and concepts[place[0]] in origins
    }
    whole, of_morphemes = (
        x.revised(lambda row, m: m._replace(origin=Origin.GUESS) if (row, m.span[0]) in ours else m)
        if x.partial == partial
        else x
        for x in output.sets
    )
    zeros = (not _is_judged(text) and bool(text) for text in own.get(EMID[partial], ()))
    placed = {word.language for word, zero in zip(words, zeros, strict=False) if not zero}
    excluded = {word.language for word in words} - placed if placed else set()
    output = output._replace(sets=(whole, of_morphemes), excluded=frozenset(excluded))
    table, set_aside = _with_misfits(table, own, words)
    return table, output, notes + set_aside


def unrecorded_output(sets: Analysis, given: Given) -> Output:
    """For sets of which there is no copy to compare with."""
    plain = sets.revised(lambda _, m: Membership(m.span, m.set_id, m.origin))
    other = replace(Analysis.empty(sets.words, not sets.partial), retired=sets.last_id)
    theirs, ours = given.sets[sets.partial].labels(), sets.labels()
    kept_known = any(theirs) and all(a == b for a, b in zip(theirs, ours, strict=True) if a and b)
    return Output(
        sets,
        (other, plain) if sets.partial else (plain, other),
        [("", False)] * len(sets.words),
        in_cogid=False,
        kept_known=kept_known or bool(sets.settings.get("known")),
        used=_used(sets),
        excluded=frozenset(sets.settings.get("exclude_language", ())),
    )


def _used(written: Analysis) -> UsedIds:
    numbers = {written.last_id, *(m.set_id for _, m in written)}
    return UsedIds().including((n, n) for n in numbers if isinstance(n, int) and n)


def _sets(words: Sequence[Word], cells: Sequence[str] | None, partial: bool) -> Analysis:
    ids = [ids_from(text, True) for text in cells or [""] * len(words)]
    found = [
        by_morpheme(word, own) if partial else as_a_whole(own, word.span)
        for word, own in zip(words, ids, strict=True)
    ]
    return Analysis(words, found, partial).revised(lambda _, m: m._replace(origin=Origin.GUESS))


class _Cells(NamedTuple):
    """COGID, our copy of it, and EMID. The first two take in what only the third says."""

    now: list[str]
    then: list[str]
    emids: list[str]

    def take_guesses(self, rows: list[int]) -> set[int]:
        """A run with `--known` wrote 0 for a concept's new words, and placed them in EMID."""
        new = {i for i in rows if self.then[i] and not _is_judged(f"{self.then[i]} {self.now[i]}")}
        for row in rows:
            self.now[row] = self.emids[row] if row in new else self.now[row]
            self.then[row] = self.emids[row] or self.then[row]
        return new

    def take_edits(self, rows: list[int], offset: int, reviewed: bool) -> None:
        typed = {row: _shifted(self.emids[row], offset) for row in rows if self.emids[row]}
        edits = {row: ids for row, ids in typed.items() if self.then[row] == self.now[row] != ids}
        # In a reviewed concept, EMID may instead be a new guess with other numbers.
        if not reviewed or 2 * len(edits) < len(rows):
            for row, ids in edits.items():
                if _is_judged(self.then[row]):
                    self.now[row] = ids


def _read_kind(
    words: Sequence[Word], own: OwnColumns, partial: bool, origins: Mapping[str, Origin]
) -> tuple[Analysis, Analysis]:
    """As we wrote it, and as it stands."""
    cells = _Cells(
        list(own[COGID[partial]]), list(own[COGID_COPY[partial]]), own.get(EMID[partial], [])
    )
    now, then, placed_later = cells.now, cells.then, set()
    rows = defaultdict(list)
    for row, word in enumerate(words if cells.emids else ()):
        rows[word.concept].append(row)
    offset = _offset(cells.emids, then, [w.concept not in origins for w in words])
    for concept, own_rows in rows.items():
        judged = [row for row in own_rows if _is_judged(now[row])]
        if concept in origins and judged and all(cells.emids[row] == now[row] for row in judged):
            placed_later |= cells.take_guesses(own_rows)
        elif offset is not None:
            cells.take_edits(own_rows, 0 if concept in origins else offset, concept in origins)

    def with_origin(row: int, m: Membership) -> Membership:
        origin = origins.get(words[row].concept, Origin.GUESS)
        return m if row in placed_later else m._replace(origin=origin)

    written, shown = (_sets(words, cells, partial).revised(with_origin) for cells in (then, now))
    memberships = list(shown.memberships)
    for row, m in written:
        if now[row] and all(m.span != other.span for other in shown.memberships[row]):
            withheld = m._replace(origin=Origin.WITHHELD, loan=False)
            memberships[row] = tuple(sorted([*memberships[row], withheld], key=lambda x: x.span))
    return written, replace(shown, memberships=memberships)


def _offset(emids: Sequence[str], copies: Sequence[str], unreviewed: Sequence[bool]) -> int | None:
    """Our numbers under COGID were all raised by one amount, if any clashed with the linguist's."""
    rows = [
        (a.split(), b.split()) for a, b, use in zip(emids, copies, unreviewed, strict=False) if use
    ]
    pairs = [(a[0], b[0]) for a, b in rows if a and b and a[0].isdecimal() and b[0].isdecimal()]
    offsets = Counter(int(b) - int(a) for a, b in pairs if int(a))
    offset, count = (offsets.most_common(1) or [(0, 0)])[0]
    return offset if count >= _SHARED_NUMBERS * offsets.total() else None


def _shifted(text: str, offset: int) -> str:
    return " ".join(str(int(i) + offset) if i.isdecimal() and int(i) else i for i in text.split())


def _linked(shown: Analysis) -> set[int]:
    """The words of sets that span two reviewed concepts."""
    judged = shown.judged()
    if numbered_within_concepts(judged):
        return set()
    sets = ([row for row, _ in places] for places in judged.places().values())
    return {row for rows in sets if len({shown.words[i].concept for i in rows}) > 1 for row in rows}


def _aligned(analysis: Analysis, cells: Sequence[str] | None) -> Analysis:
    if not cells:
        return analysis
    memberships = []
    for word, found, text in zip(analysis.words, analysis.memberships, cells, strict=True):
        pieces = cut_alignment(text.split(), word, [m.span for m in found]) or [None] * len(found)
        memberships.append(
            tuple(m._replace(alignment=x) for m, x in zip(found, pieces, strict=True))
        )
    return replace(analysis, memberships=memberships)


def _with_confidences(analysis: Analysis, cells: Sequence[str] | None) -> Analysis:
    return analysis.revised(
        lambda row, m: m._replace(confidence=confidence_from(cells[row] if cells else ""))
    )


def confidence_from(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _with_alignments(
    written: Analysis, shown: Analysis, own: OwnColumns
) -> tuple[Analysis, Analysis]:
    if ALIGNMENT not in own:
        return written, shown
    now, then = own[ALIGNMENT], own[ALIGNMENT_COPY]
    # Only a moved gap was work on the set. Any other edit was merely kept.
    moved = [gapless(a.split()) == gapless(b.split()) for a, b in zip(now, then, strict=True)]
    before = [b if same else a for a, b, same in zip(now, then, moved, strict=True)]
    return _aligned(written, before), _aligned(shown, now).revised(
        lambda row, m: m if then[row] else m._replace(alignment_origin=Origin.CHANGED)
    )


def _realigned(own: OwnColumns, concepts: Sequence[str]) -> set[str]:
    rows = zip(concepts, own.get(ALIGNMENT, ()), own.get(ALIGNMENT_COPY, ()), strict=False)
    cells = ((concept, a.split(), b.split()) for concept, a, b in rows)
    return {c for c, now, then in cells if now and now != then and gapless(now) == gapless(then)}


def _regrouped(now: Sequence[str], then: Sequence[str], concepts: Sequence[str]) -> set[str]:
    grouped, before = _groupings(now, concepts), _groupings(then, concepts)
    edited = {c for c, a, b in zip(concepts, now, then, strict=True) if a != b}
    return {c for c in edited if grouped[c][0] != before[c][0] or not grouped[c][1] <= before[c][1]}


def _groupings(cells: Sequence[str], concepts: Sequence[str]) -> dict[str, tuple[list, set[str]]]:
    """For each concept: how its words are grouped, whatever the ids, and with what concepts."""
    numbers: dict[str, dict[str, int]] = defaultdict(lambda: {"0": 0})
    patterns: dict[str, list] = defaultdict(list)
    spans: dict[str, set[str]] = defaultdict(set)
    for text, concept in zip(cells, concepts, strict=True):
        own, pattern = numbers[concept], []
        for set_id in text.split():
            label = set_id.lstrip("-").removesuffix(".0")
            pattern.append((own.setdefault(label, len(own)), set_id.startswith("-")))
            spans[label].add(concept)
        patterns[concept].append(pattern if any(number for number, _ in pattern) else [])
    return {
        concept: (pattern, {c for label in numbers[concept].keys() - {"0"} for c in spans[label]})
        for concept, pattern in patterns.items()
    }


def _with_misfits(table: Table, own: OwnColumns, words: Sequence[Word]) -> tuple[Table, list[str]]:
    fits = {
        (ALIGNMENT, ALIGNMENT_COPY): lambda word, text: pattern_of(text.split(), word.segments),
        (COGID[True], COGID_COPY[True]): lambda word, text: (
            by_morpheme(word, ids_from(text, True)) or not _is_judged(text)
        ),
    }
    notes = []
    for (name, copy), fit in fits.items():
        rows = zip(words, own.get(name, ()), own.get(copy, ()), strict=False)
        kept = [now * (now != then and not fit(word, now)) for word, now, then in rows]
        if any(kept):
            header = unused(ORIGINAL + name, table.header)
            table = table.with_column(header, kept)
            numbers = table.numbers_of(row for row, text in enumerate(kept) if text)
            notes.append(
                f"Rows whose {name} does not fit, and is kept under {header}: {some(numbers)}"
            )
    return table, notes
