"""Reading the experts' judgements in a CLDF dataset: sets, their slices and doubts."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pycldf import Dataset

from lingpy_em.data.analysis import Membership, Origin, label_of
from lingpy_em.data.table import ORIGINAL, Table
from lingpy_em.data.word import Span, Word, span_over
from lingpy_em.formats.cldf.methods import has_first_rules, means_person, on_methods
from lingpy_em.formats.cldf.tables import METHOD, METHODS, SLICE, find_column, others_tables
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import Ids, TypedId, label_from, typed_id
from lingpy_em.formats.columns.judgements import Judgements, in_sets, morpheme_ids
from lingpy_em.formats.columns.marks import says_yes
from lingpy_em.formats.tables.cells import lingpy_id
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import morpheme_spans
from lingpy_em.support.names import unused


class Cognate(NamedTuple):
    """A row of the experts' table."""

    set_id: TypedId
    #: The numbers of the items that its slice names, from 1; none for the whole form.
    items: tuple[int, ...]
    #: The ontology's slices count the items of Segments. Lexibank's, which only have that header,
    #: count morphemes.
    of_segments: bool


#: The rows of each form, by its id.
ByForm = dict[str, list[Cognate]]


class TableSets(NamedTuple):
    """The sets in a dataset's own table."""

    experts: ByForm
    #: These are by their method, which is not known to mean a person.
    others: dict[str, ByForm]
    notes: list[str]


def table_sets(dataset: Dataset) -> TableSets:
    """The tables are read up to the first that holds any set of the experts."""
    sets = TableSets(defaultdict(list), defaultdict(lambda: defaultdict(list)), [])
    first_rules = has_first_rules(dataset)
    for table in [*others_tables(dataset, "CognateTable"), dataset["FormTable"]]:
        form = find_column(table, "id" if table is dataset["FormTable"] else "formReference")
        cognate_set = find_column(table, "cognatesetReference")
        if form is None or cognate_set is None:
            continue
        slices, unused_rows = find_column(table, "segmentSlice"), Counter[str]()
        for row in table:
            method, set_ids = str(row.get(METHOD) or ""), row[cognate_set.header]
            if set_ids is None or method == METHODS[Origin.KNOWN]:
                continue
            by_form = sets.experts
            if not means_person(method, first_rules):
                by_form = sets.others[method]
                unused_rows[method] += 1
            items = items_of(str(row.get(slices.header if slices else SLICE) or ""))
            doubtful = bool(says_yes(str(row.get("Doubt") or "")))
            for text in set_ids if isinstance(set_ids, list) else [set_ids]:
                set_id = typed_id(str(text))._replace(doubtful=doubtful)
                found = Cognate(set_id, items, bool(slices and slices.propertyUrl))
                by_form[str(row[form.header])].append(found)
        sets.notes.extend(on_methods("Cognate sets", table.url.string, unused_rows))
        if sets.experts:
            break
    return sets


def with_other_sets(forms: Table, form_ids: Sequence[str], others: dict[str, ByForm]) -> Table:
    """The forms get a column for each method, so that a wordlist output has those sets too."""
    for method, by_form in sorted(others.items()):
        name = "_".join(["SETS_BY", *re.findall(r"[^\W_]+", method.upper())])
        in_order = (sorted(by_form.get(key, []), key=lambda x: x.items) for key in form_ids)
        cells = (" ".join(_as_typed(x.set_id) for x in found) for found in in_order)
        forms = forms.with_column(unused(name, forms.header), cells)
    return forms


def _as_typed(set_id: TypedId) -> str:
    return f"{'-' if set_id.loan else ''}{set_id.label or 0}{'?' if set_id.doubtful else ''}"


def items_of(text: str) -> tuple[int, ...]:
    """`1:2 5` gives 1, 2 and 5."""
    stretches = re.findall(r"(\d{1,4})(?::(\d{1,4}))?", text)
    return tuple(n for first, last in stretches for n in range(int(first), int(last or first) + 1))


def judgements_of(
    words: Sequence[Word], cognates: Sequence[list[Cognate]], items: Sequence[list[Form]]
) -> Judgements:
    """:param items: For each word, the segments in each item of its cell under Segments."""
    cognates = list(map(sorted, cognates))
    ids = [tuple(x.set_id for x in found) for found in cognates]
    sliced = any(x.items for found in cognates for x in found)
    slices = list(map(_slices, words, cognates, items)) if sliced else None
    return Judgements(ids, [()] * len(ids), slices)


def _slices(word: Word, cognates: list[Cognate], items: list[Form]) -> tuple[Membership, ...]:
    by_span: dict[Span, Ids] = defaultdict(tuple)
    last = max((n for x in cognates for n in x.items), default=0)
    for cognate in cognates:
        spans = _item_spans(word, items) if cognate.of_segments else _morphemes(word, last)
        if not cognate.items:
            by_span[word.span] += (cognate.set_id,)
        elif min(cognate.items) > 0 and max(cognate.items) <= len(spans):
            places = {i for n in cognate.items for i in range(*spans[n - 1])}
            # The boundary between two of its morphemes is part of it.
            places |= {spans[n - 1][1] for n in cognate.items if n + 1 in cognate.items}
            by_span[span_over(places) if places else word.span] += (cognate.set_id,)
    # Two stretches cannot start at one place. The shorter is the morpheme.
    first = {span[0]: span for span in sorted(by_span, reverse=True)}
    return tuple(m for _, span in sorted(first.items()) for m in in_sets(by_span[span], span))


def _item_spans(word: Word, items: list[Form]) -> list[Span]:
    spans: list[Span] = []
    for item in items:
        start = spans[-1][1] if spans else 0
        start += word.segments[start : start + 1] == ("+",) != item[:1]
        spans.append((start, start + len(item)))
    fit = bool(spans) and spans[-1][1] == len(word.segments)  # or we have cut the form ourselves
    return spans if fit else [(i, i + 1) for i in range(len(word.segments))]


def _morphemes(word: Word, last: int) -> list[Span]:
    """They end at `+`; and at other boundaries too, if the slices count more than that."""
    cuts = [-1, *(i for i, x in enumerate(word.segments) if x == "+"), len(word.segments)]
    spans: list[Span] = [(a + 1, b) for a, b in pairwise(cuts) if a + 1 < b]
    return spans if len(spans) >= last else morpheme_spans(word.segments, at_tones=False)


def with_set_columns(
    forms: Table, words: Sequence[Word], judgements: Judgements
) -> tuple[Table, int]:
    """Add the experts' sets as columns, so that a wordlist output has them too.

    The highest number in them is returned too, since no new set may have any of these numbers.
    """
    cells = [
        [label_from(ids)] if judgements.slices else [x.label for x in sorted(ids, key=_doubt)]
        for ids in judgements.whole
    ]
    columns = {headers.SETS[0]: [list(filter(None, labels)) for labels in cells]}
    if judgements.slices:
        columns[headers.PARTIAL[0]] = list(map(_by_morpheme, words, judgements.slices))
    # LingPy can only hold numbers, so other ids get those that follow the experts' own.
    labels = {label for column in columns.values() for cell in column for label in cell} - {"0"}
    highest = max([0, *filter(None, map(lingpy_id, labels))])
    texts = sorted(label for label in labels if not lingpy_id(label))
    numbers = {label: str(number) for number, label in enumerate(texts, highest + 1)}
    added = {}
    for name, column in columns.items():
        added[name] = [" ".join(numbers.get(label, label) for label in cell) for cell in column]
        if added[name] != (as_typed := list(map(" ".join, column))):
            added[ORIGINAL + name] = as_typed
    doubts = ["true" * (bool(ids) and all(map(_doubt, ids))) for ids in judgements.whole]
    added |= {headers.DOUBT: doubts} if any(doubts) else {}
    header = [
        unused(f"FORM_{name}", forms.header) if name.upper() in added else name
        for name in forms.header
    ]
    rows = [[*row, *more] for row, *more in zip(forms.rows, *added.values(), strict=True)]
    return Table(forms.name, [*header, *added], rows, forms.row_numbers), highest + len(numbers)


def _by_morpheme(word: Word, memberships: Sequence[Membership]) -> list[str]:
    return morpheme_ids(word, {m.span: label_of(m.set_id) for m in memberships})


def _doubt(set_id: TypedId) -> bool:
    return set_id.doubtful
