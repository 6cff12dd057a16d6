"""Reading the sets that the linguist brought along: of whole words, of morphemes; and loans."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lingpy_em.data.analysis import Analysis, Membership, Origin, label_of, set_id_of
from lingpy_em.data.gapped import cut_alignment
from lingpy_em.data.lexicon import Given
from lingpy_em.data.table import Table, clean
from lingpy_em.data.word import ExcludedWord, Span, Word, so_many_morphemes
from lingpy_em.formats.columns.marks import is_marked
from lingpy_em.formats.tables.cells import cell
from lingpy_em.phonetics.sounds import morpheme_spans

PARTIAL = ("COGIDS", "PARTIAL_COGNACY")
JUDGEMENT = ("COGID", "COGNATESET_ID", "COGNATE_SET", "COGNACY", *PARTIAL)
LOAN = ("LOAN", "BORROWED")
ALIGNMENT = "ALIGNMENT"

_UNJUDGED = {"", "0", "?", "-", "NA", "None"}

#: For each word, the ids in its cell.
Ids = Sequence[Sequence[str]]


def ids_in(table: Table, names: Sequence[str]) -> Ids:
    """From the first of these columns that holds any."""
    for name in names:
        if table.column([name]) is not None:
            ids = [text.split() for text in table.cells(name)]
            if any(map(label_from, ids)):
                return ids
    return [()] * len(table.rows)


def label_from(ids: Sequence[str]) -> str:
    """A word that is in several sets at once is in one of its own, with an id made of theirs.

    A loan (a negative id) counts with its source; 0 and the signs for "missing" mean unjudged.
    """
    labels = list(map(_label, ids))
    return "-".join(labels) if set(labels) - _UNJUDGED else ""


@lru_cache(maxsize=2**14)
def _label(set_id: str) -> str:
    return re.sub(r"^-?0*(\d+)(\.0+)?$", r"\1", clean(set_id))


def in_set(ids: Sequence[str], span: Span) -> tuple[Membership, ...]:
    """One membership; or none, if the ids say nothing."""
    if not (label := label_from(ids)):
        return ()
    loan = all(set_id[:1] == "-" and re.fullmatch(r"-0*[1-9]\d*(\.0+)?", set_id) for set_id in ids)
    return (Membership(span, set_id_of(label), Origin.KNOWN, loan),)


def by_morpheme(word: Word, ids: Sequence[str]) -> tuple[Membership, ...]:
    """A set for each morpheme in turn. Where the numbers disagree, the word is unjudged."""
    spans = (so_many_morphemes(word, len(ids)) or []) if ids else []
    return tuple(m for i, span in zip(ids, spans, strict=False) for m in in_set([i], span))


def span_of_slice(word: Word, numbers: str, of_segments: bool) -> Span | None:
    """From CLDF's `1:3 5`, which counts segments or morphemes from 1. Empty means all."""
    places = [int(number) for number in re.findall(r"\d+", numbers)]
    if not places:
        return word.span
    if of_segments:
        spans = [(i, i + 1) for i in range(len(word.segments))]
    else:
        spans = morpheme_spans(word.segments, at_tones=False)
    if not 1 <= min(places) <= max(places) <= len(spans):
        return None
    return spans[min(places) - 1][0], spans[max(places) - 1][1]


def given_in(
    table: Table,
    words: Sequence[Word],
    loans: Sequence[bool],
    whole_ids: Ids | None = None,
    partial_ids: Ids | None = None,
    slices: Sequence[tuple[Membership, ...]] | None = None,
) -> Given:
    """:param loans: Whether each form is itself marked as one.

    :param whole_ids: In place of those in the table's usual columns; and `partial_ids` likewise.
    :param slices: The sets of morphemes, where they do not come as ids.
    """
    whole_ids, partial_ids = (
        whole_ids or ids_in(table, JUDGEMENT),
        partial_ids or ids_in(table, PARTIAL),
    )
    whole = [in_set(ids, word.span) for word, ids in zip(words, whole_ids, strict=True)]
    partial = slices or list(map(by_morpheme, words, partial_ids))
    objections = ["", ""]
    for row, word in reversed(list(enumerate(words))):
        if isinstance(word, ExcludedWord):
            continue
        if len(ids := whole_ids[row]) > 1 and (
            len(slices[row]) > 1 if slices else by_morpheme(word, ids)
        ):
            objections[0] = f"{table.place(row)}: an id for each morpheme needs --partial"
        if not slices and word.usable and not partial[row] and label_from(partial_ids[row]):
            objections[1] = (
                f"{table.place(row)}: --partial needs a known id for each morpheme, "
                f"but {word.spelling!r} has {' '.join(partial_ids[row])!r}"
            )
    at = table.column(LOAN)
    marked = {
        row: [word.span]
        for row, word in enumerate(words)
        if loans[row] or (at is not None and is_marked(cell(table.rows[row], at)))
    }
    of_words, of_morphemes = (
        with_alignments(table, with_unique_ids(_without_excluded(Analysis(words, *kind, marked))))
        for kind in ((whole, False), (partial, True))
    )
    at = table.column(JUDGEMENT)
    return Given(
        (of_words, of_morphemes),
        bool(of_morphemes) and any(len(ids) > 1 for ids in whole_ids),
        (objections[0], objections[1]),
        "" if at is None else table.header[at],
        any(map(label_from, whole_ids)),
    )


def _without_excluded(analysis: Analysis) -> Analysis:
    kept = zip(analysis.words, analysis.memberships, strict=True)
    return replace(
        analysis, memberships=[() if isinstance(w, ExcludedWord) else m for w, m in kept]
    )


def with_unique_ids(analysis: Analysis) -> Analysis:
    if not numbered_within_concepts(analysis):
        return analysis
    return analysis.revised(
        lambda row, m: m._replace(set_id=set_id_of(label_of(m.set_id), analysis.words[row].concept))
    )


def numbered_within_concepts(analysis: Analysis) -> bool:
    """Whether each concept counts its sets anew.

    An affix may occur in most concepts; but then most words have some other part that does not.
    """
    concepts = defaultdict(set)
    for row, m in analysis:
        concepts[m.set_id].add(analysis.words[row].concept)
    half = max(1, len(set().union(*concepts.values())) / 2)
    particular = {row for row, m in analysis if len(concepts[m.set_id]) <= half}
    return len(particular) < sum(map(bool, analysis.memberships)) / 2


def with_alignments(table: Table, analysis: Analysis) -> Analysis:
    """With the linguist's own column of alignments, in each of their sets where it lines up."""
    if not analysis or table.column([ALIGNMENT]) is None:
        return analysis
    rows, widths = {}, defaultdict(list)
    for row, text in enumerate(table.cells(ALIGNMENT)):
        found = analysis.memberships[row]
        pieces = cut_alignment(text.split(), analysis.words[row], [m.span for m in found])
        for m, piece in zip(found, pieces or (), strict=False):
            if piece and m.origin.is_linguists and not m.given_alignment:
                rows[row, m.span] = piece
                widths[m.set_id].append(len(piece))
    lined_up = {key for key, found in widths.items() if len(found) > 1 and len(set(found)) == 1}
    return analysis.revised(
        lambda row, m: (
            m._replace(alignment=rows[row, m.span], alignment_origin=Origin.KNOWN)
            if m.set_id in lined_up and (row, m.span) in rows
            else m
        )
    )
