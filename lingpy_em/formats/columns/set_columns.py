"""Reading the sets that the user names with `--known` or `--sets`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lingpy_em.data.analysis import Analysis, LocalId, label_of
from lingpy_em.data.lexicon import Given, Lexicon
from lingpy_em.formats.columns.headers import SETS, is_among
from lingpy_em.formats.columns.ids import Ids, TypedId
from lingpy_em.formats.columns.judgements import Judgements, given_in, ids_under
from lingpy_em.formats.columns.own_columns import COGID, COGID_COPY, EMID, kind_named
from lingpy_em.support.errors import InputError, did_you_mean


def ours_named(lexicon: Lexicon, column: str) -> bool | None:
    """If the column is one of ours: whether its sets are of morphemes."""
    is_ours = lexicon.output and lexicon.table.column([column]) is None
    return kind_named(column, EMID, COGID, COGID_COPY) if is_ours else None


def header_now(lexicon: Lexicon, column: str) -> str:
    """Reading gives the column of sets its usual header, but the user knows it by their own."""
    theirs = [x.header for x in lexicon.roles if x.role.startswith("sets")]
    is_renamed = is_among(column, theirs) and not is_among(column, SETS)
    return lexicon.given.column if is_renamed else column


def given_under(lexicon: Lexicon, column: str) -> Given:
    return _given(lexicon, ids_under(lexicon.table, column))._replace(column=column)


def _given(lexicon: Lexicon, ids: Sequence[Ids]) -> Given:
    marked = lexicon.given.sets[False].loans
    loans = [row in marked for row in range(len(lexicon.words))]
    judgements = Judgements(ids, ids)
    return given_in(lexicon.table, lexicon.words, loans, judgements, lexicon.given.per_concept)


def known_sets(lexicon: Lexicon, column: str | bool, partial: bool) -> Analysis:
    """What a detection with `--known` starts from. :param column: True for the dataset's own."""
    name, given = lexicon.table.name, lexicon.given
    column = "" if column is True else header_now(lexicon, str(column))
    if kind_named(column, EMID, COGID_COPY) is not None:
        raise InputError(f"{name}: {column} holds guesses; name your own column, or COGID")
    if column and ours_named(lexicon, column) is None:
        if lexicon.table.column([column]) is None:
            hint = did_you_mean(column, lexicon.table.header)
            raise InputError(f"{name}: no column {column!r} of known judgements{hint}")
        given = given_under(lexicon, column)
    elif not (given.column or given.filled or lexicon.output):
        advice = f"{name}: no known judgements; name their column"
        raise InputError(given.objections[partial] or advice)
    elif partial and not given.sets[True] and given.column:
        given = given_under(lexicon, given.column)
    elif partial and not given.sets[True]:
        ids = [
            tuple(TypedId(label_of(m.set_id), m.loan, m.doubtful) for m in found)
            for found in given.sets[False].memberships
        ]
        given = _given(lexicon, ids)
    if given.objections[partial]:
        raise InputError(given.objections[partial])
    output = lexicon.output
    if output and given.sets[partial].memberships != lexicon.given.sets[partial].memberships:
        # Our record is not of this column, so it cannot tell what was changed later.
        _refuse_conflict(lexicon, given, partial)
        output = output._replace(own_cells=())
    return replace(lexicon, given=given, output=output).analysis(partial)


def _refuse_conflict(lexicon: Lexicon, given: Given, partial: bool) -> None:
    """The column would silently overrule what the linguist has corrected in our own."""
    ours = COGID if lexicon.output and lexicon.output.in_cogid else EMID
    theirs = given.sets[partial].by_place()
    pairs: dict[str, set[tuple]] = defaultdict(set)
    judged = lexicon.ours(partial).judged()
    is_local = any(isinstance(m.set_id, LocalId) for m in theirs.values())
    for (row, start), m in judged.by_place().items():
        if other := theirs.get((row, start)):
            seen = pairs[lexicon.words[row].concept if is_local else judged.scope(row)]
            seen.add((m.set_id, other.set_id))
            if any((a == m.set_id) != (b == other.set_id) for a, b in seen):
                raise InputError(
                    f"{lexicon.table.place(row)}: your {ours[partial]} and {given.column} group "
                    f"‘{lexicon.words[row].concept}’ differently; make them agree, or empty one"
                )
