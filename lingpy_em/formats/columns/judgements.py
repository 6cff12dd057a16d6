"""Reading the sets that the linguist brought along: of whole words, of morphemes; and loans."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lingpy_em.data.analysis import Analysis, Membership, Origin, id_order, label_of, set_id_of
from lingpy_em.data.gapped import cut_alignment
from lingpy_em.data.lexicon import Given
from lingpy_em.data.table import Table
from lingpy_em.data.word import ExcludedWord, Span, Word, has_concepts, so_many_morphemes
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import Ids, ids_from, label_from, refuse_strange_ids
from lingpy_em.formats.columns.marks import says_yes
from lingpy_em.phonetics.sounds import morpheme_spans

#: In dictionaries, a set may have so many glosses, even if hardly any other word is judged yet.
_GLOSSES_IN_SET = 20


class Judgements(NamedTuple):
    """For each word, what the linguist has typed."""

    whole: Sequence[Ids]
    #: An id for each morpheme in turn.
    partial: Sequence[Ids]
    #: The sets of morphemes, where they do not come as ids.
    slices: Sequence[tuple[Membership, ...]] | None = None


def ids_under(table: Table, header: str, strict: bool = True) -> list[Ids]:
    """:param strict: Whether to refuse what is no plausible id."""
    cells, of_morphemes = table.cells(header), headers.is_among(header, headers.PARTIAL)
    if strict:
        refuse_strange_ids(cells, table.titles.get(header, header), of_morphemes, table.place)
    return [ids_from(text, of_morphemes) for text in cells]


def judgements_in(table: Table, words: Sequence[Word], strict: bool = True) -> Judgements:
    """Of each kind, from the first of its usual columns that holds any."""

    def first(names: Sequence[str]) -> list[Ids]:
        columns = (table.column([name]) for name in names)
        found = (ids_under(table, table.header[at], strict) for at in columns if at is not None)
        return next((ids for ids in found if any(map(label_from, ids))), [])

    whole, none = first(headers.SETS), [()] * len(words)
    partial = first(headers.PARTIAL) or (whole if are_of_morphemes(whole, words) else [])
    return Judgements(whole or none, partial or none)


def are_of_morphemes(cells: Sequence[Ids], words: Sequence[Word]) -> bool:
    """Whether several ids in a cell are for the word's morphemes, and not all for the word."""
    if not any(ids[1:] for ids in cells):
        return False
    fitting = [
        so_many_morphemes(word, len(ids)) is not None
        for word, ids in zip(words, cells, strict=True)
        if ids[1:] or (label_from(ids) and not so_many_morphemes(word, 1))
    ]
    return sum(fitting) > len(fitting) / 2


def in_sets(ids: Ids, span: Span) -> tuple[Membership, ...]:
    """One membership; or none, if the ids say nothing. A loan counts with its source."""
    if not (judged := [x for x in ids if x.label]):
        return ()
    if judged[1:]:
        judged.sort(key=lambda x: (x.doubtful, x.loan, id_order(x.label)))
    first, *others = dict.fromkeys(set_id_of(x.label) for x in judged)
    loan, doubtful = judged[0].loan, judged[0].doubtful
    return (Membership(span, first, Origin.KNOWN, loan, doubtful=doubtful, also=tuple(others)),)


def as_a_whole(ids: Ids, span: Span) -> tuple[Membership, ...]:
    """A compound is in one set with the words that have all the same morphemes."""
    if not (label := label_from(ids)):
        return ()
    loan, doubtful = all(x.loan for x in ids), any(x.doubtful for x in ids)
    return (Membership(span, set_id_of(label), Origin.KNOWN, loan, doubtful=doubtful),)


def by_morpheme(word: Word, ids: Ids) -> tuple[Membership, ...]:
    """A set for each morpheme in turn. Where the numbers disagree, the word is unjudged."""
    spans = (so_many_morphemes(word, len(ids)) or []) if ids else []
    return tuple(m for i, span in zip(ids, spans, strict=False) for m in in_sets((i,), span))


def morpheme_ids(word: Word, ids: Mapping[Span, str]) -> list[str]:
    """The reverse of `by_morpheme`. It gives none if a stretch is not one of the morphemes."""
    cuts = (morpheme_spans(word.segments, at_tones) for at_tones in (False, True))
    spans = next((spans for spans in cuts if ids and ids.keys() <= set(spans)), [])
    return [ids.get(span, "0") for span in spans]


def given_in(
    table: Table,
    words: Sequence[Word],
    loans: Sequence[bool],
    judgements: Judgements,
    per_concept: bool | None = None,
) -> Given:
    """:param per_concept: Whether the ids start anew for each concept; None to go by the ids."""
    whole_ids, partial_ids, slices = judgements
    partial = slices or list(map(by_morpheme, words, partial_ids))
    is_split = slices or (whole_ids == partial_ids and are_of_morphemes(whole_ids, words))
    compounds = [row for row, ids in enumerate(whole_ids) if ids[1:]] if is_split else []
    of_word = as_a_whole if compounds else in_sets
    whole = [of_word(ids, word.span) for word, ids in zip(words, whole_ids, strict=True)]
    objections = ["", ""]
    for row in reversed(compounds):
        if partial[row][1:] and not isinstance(words[row], ExcludedWord):
            objections[0] = f"{table.place(row)}: an id for each morpheme needs --partial"
    for row, word in reversed(list(enumerate(words))) if not slices else ():
        if word.usable and not partial[row] and label_from(partial_ids[row]):
            typed = " ".join(x.label or "0" for x in partial_ids[row])
            objections[1] = (
                f"{table.place(row)}: --partial needs a known id for each morpheme, "
                f"but {word.spelling!r} has {typed!r}"
            )
    marked = {row: [word.span] for row, word in enumerate(words) if loans[row]}
    doubted = {
        row for row, text in enumerate(table.cells(headers.DOUBT)) if text and says_yes(text)
    }

    def analysis(memberships: Sequence[tuple[Membership, ...]], kind: bool) -> Analysis:
        found = _without_excluded(Analysis(words, memberships, kind, marked))
        if doubted:
            found = found.revised(lambda row, m: m._replace(doubtful=m.doubtful or row in doubted))
        return with_alignments(table, with_unique_ids(found, per_concept))

    at = table.column(headers.SETS)
    return Given(
        (analysis(whole, False), analysis(partial, True)),
        bool(compounds),
        (objections[0], objections[1]),
        "" if at is None else table.header[at],
        any(map(label_from, whole_ids)),
        per_concept,
    )


def _without_excluded(analysis: Analysis) -> Analysis:
    kept = zip(analysis.words, analysis.memberships, strict=True)
    memberships = [() if isinstance(word, ExcludedWord) else own for word, own in kept]
    return replace(analysis, memberships=memberships, retired=analysis.last_id)


def with_unique_ids(analysis: Analysis, per_concept: bool | None = None) -> Analysis:
    if not (numbered_within_concepts(analysis) if per_concept is None else per_concept):
        return analysis
    concepts = [word.concept for word in analysis.words]
    return analysis.revised(
        lambda row, m: m.with_ids(lambda key: set_id_of(label_of(key), concepts[row]))
    )


def numbered_within_concepts(analysis: Analysis) -> bool:
    """Whether each concept counts its sets anew.

    An affix may occur in most concepts; but then most words have some other part that does not.
    """
    concepts = defaultdict(set)
    for row, m in analysis:
        concepts[m.set_id].add(analysis.words[row].concept)
    half = max(1, len(set().union(*concepts.values())) / 2)
    if any(len(own) > half for own in concepts.values()) and not has_concepts(analysis.words):
        half = max(half, _GLOSSES_IN_SET)
    particular = {row for row, m in analysis if len(concepts[m.set_id]) <= half}
    return len(particular) < sum(map(bool, analysis.memberships)) / 2


def with_alignments(table: Table, analysis: Analysis) -> Analysis:
    """With the linguist's own column of alignments, in each of their sets where it lines up."""
    if not analysis or table.column([headers.ALIGNMENT]) is None:
        return analysis
    rows, widths = {}, defaultdict(list)
    for row, text in enumerate(table.cells(headers.ALIGNMENT)):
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
