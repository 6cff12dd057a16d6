"""Our two CLDF tables about loans: the loanwords, and the other words that contact concerns.

CLDF's BorrowingTable may have only a loanword as its target. So it holds the words that we suspect
to be from a donor, and the loans that the linguist has confirmed. The table of contacts holds the
sets that passed between families in an unknown direction, and the suspicions that they rejected.

In either table the linguist judges a row by changing its method. The next run moves the row to the
table where it then belongs, with all that they have written in it.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

import csvw
from pycldf import Dataset
from pycldf.terms import term_uri

from lingpy_em.data.analysis import PROBABLE_LOAN, Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import Table
from lingpy_em.formats.cldf.cognates import FILES, free_file
from lingpy_em.formats.cldf.methods import has_first_rules
from lingpy_em.formats.cldf.tables import (
    BORROWINGS,
    CONTACTS,
    OURS,
    add_columns,
    as_saved,
    is_ours,
    table_described,
    write_all_cells,
)
from lingpy_em.formats.columns.loans import (
    CONFIRMED,
    IS_INHERITED,
    IS_LOAN,
    OVERRULED,
    denies_loan,
    says_loan,
)
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.support.errors import InputError
from lingpy_em.support.names import unused
from lingpy_em.support.version import PROGRAM, VERSION

_FORM, _TARGET, _SOURCE = "Form_ID", "Target_Form_ID", "Source_Form_ID"
_METHOD, _SET, _PROBABILITY, _REASON = "Method", "Borrowing_ID", "Probability", "Reason"
#: These show what the ids stand for. The prefix keeps them from a column of the linguist's.
_WORD, _SOURCE_WORD = ("EM_Language", "EM_Concept", "EM_Form"), "EM_Source_Form"
_OUR_ID = "em-"
#: Each has its type and description.
_COLUMNS = {
    **dict.fromkeys((*_WORD, _SOURCE_WORD), ("string", "Only for reading; edits are ignored.")),
    _METHOD: (
        "string",
        f"'{PROGRAM}' for a suspicion; 'inherited' for no loan; any other text for a loan.",
    ),
    _SET: ("string", "Forms with one id passed between families, in either direction."),
    _PROBABILITY: ("decimal", "That the form is a loan from a donor that was named."),
    _REASON: ("string", "Why the form seems to be a loan."),
    "Comment": ("string", "For the linguist's remarks."),
}

#: The filled cells by their headers. The word is under `_FORM`, whichever table the row is from.
Row = dict[str, Any]


def linguists_rows(dataset: Dataset) -> list[Row]:
    """These are their own rows in our earlier tables, and their notes on our rows."""
    found = []
    if (loans := dataset.get(BORROWINGS)) is not None and is_ours(loans):
        for row in _filled_cells(dataset, loans, _TARGET):
            # A row that they have added to this table is a loan.
            row.setdefault(_METHOD, PROGRAM if row.get("ID", "").startswith(_OUR_ID) else CONFIRMED)
            found.append(row | {_FORM: row.pop(_TARGET)})
    if (contacts := table_described(dataset, CONTACTS)) is not None:
        found += [{_METHOD: PROGRAM} | row for row in _filled_cells(dataset, contacts, _FORM)]
    return list(filter(None, map(_linguists_part, found)))


def _filled_cells(dataset: Dataset, table: csvw.Table, form: str) -> list[Row]:
    saved, first_rules = as_saved(table, form), has_first_rules(dataset)
    for n, method in enumerate(saved.cells(_METHOD)):
        if _is_unclear(method.strip(), first_rules):
            raise InputError(
                f"{saved.place(n)}: {method!r} under {_METHOD} is unclear; write {IS_INHERITED} "
                f"for no loan, {CONFIRMED} for a loan, or {PROGRAM} to leave it open"
            )
    rows = (
        {name: x.strip() for name, x in zip(saved.header, cells, strict=True) if x.strip()}
        for cells in saved.rows
    )
    return [row for row in rows if form in row]


def _is_unclear(method: str, first_rules: bool) -> bool:
    """Such a text would confirm the loan, but looks like a rejection or a doubt."""
    if not method or denies_loan(method):
        return False
    words, rejections = re.findall(r"\w+", method.casefold()), (IS_INHERITED, OVERRULED, "rejected")
    is_near_miss = any(get_close_matches(word, rejections, cutoff=0.8) for word in words)
    return is_near_miss or (says_loan(method) is False and not first_rules)


def _linguists_part(row: Row) -> Row | None:
    ours = "ID", _TARGET, _SET, _PROBABILITY, _SOURCE_WORD, *_WORD
    own = {name: x for name, x in row.items() if name not in ours}
    if row[_METHOD].casefold() != PROGRAM:
        return own
    notes = {name: x for name, x in own.items() if name not in (_FORM, _METHOD, _SOURCE, _REASON)}
    return notes | {_FORM: row[_FORM], _METHOD: PROGRAM} if notes else None


def _is_confirmed(row: Row) -> bool:
    return row[_METHOD] != PROGRAM and not denies_loan(row[_METHOD])


def linguists_marks(theirs: list[Row]) -> dict[str, str]:
    """The result has, by a form's id, what would stand under LOAN."""
    rejected = {row[_FORM]: IS_INHERITED for row in theirs if denies_loan(row[_METHOD])}
    rejected |= {row[_FORM]: OVERRULED for row in theirs if row[_METHOD].casefold() == OVERRULED}
    return rejected | {row[_FORM]: IS_LOAN for row in theirs if _is_confirmed(row)}


def with_methods(theirs: list[Row], methods: Mapping[str, str]) -> list[Row]:
    """The rows of these forms get a new method. A form that has no row gets one."""
    present = {row[_FORM] for row in theirs}
    rows = theirs + [{_FORM: key} for key in methods if key not in present]
    return [row | {_METHOD: methods.get(row[_FORM]) or row[_METHOD]} for row in rows]


def with_notes_on_loans(forms: Table, form_ids: Sequence[str], theirs: list[Row]) -> Table:
    """Each of their columns, such as Comment, joins the forms, so that a wordlist has it too."""
    notes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in theirs:
        for name in (name for name in row if name not in (_FORM, _METHOD, _SOURCE, _REASON)):
            notes[name][row[_FORM]].append(row[name])
    for name, texts in notes.items():
        cells = ("; ".join(texts[form_id]) for form_id in form_ids)
        forms = forms.with_column(unused(f"NOTE_ON_LOAN_{name.upper()}", forms.header), cells)
    return forms


def has_loanwords(analysis: Analysis, theirs: list[Row]) -> bool:
    """If so, the output gets a BorrowingTable of ours."""
    return analysis.suspected_loans is not None or any(map(_is_confirmed, theirs))


def add_borrowings(
    dataset: Dataset,
    lexicon: Lexicon,
    analysis: Analysis,
    form_ids: Sequence[str],
    theirs: list[Row],
) -> None:
    """:param theirs: As `linguists_rows` gave them. They are kept, whatever we now suspect."""
    loans, contacts, by_form = list[Row](), list[Row](), defaultdict(list)
    for own in theirs:
        by_form[own[_FORM]].append(own)
    for word, form_id in enumerate(form_ids):
        suspicion, ours = _suspicion(analysis, word, form_ids), {_FORM: form_id, _METHOD: PROGRAM}
        as_loan, others = list[Row](), list[Row]()
        for own in by_form[form_id]:
            is_loanword = _is_confirmed(own) or (suspicion and own[_METHOD] == PROGRAM)
            (as_loan if is_loanword else others).append(own)
        if suspicion:
            as_loan = [suspicion | row for row in as_loan or [ours]]
        if ids := " ".join(str(x) for x in analysis.borrowing_ids(word) if x):
            others = [row | {_SET: ids} for row in others or [ours]]
        loans += as_loan
        contacts += others
    forms = zip(form_ids, lexicon.words, written_forms(lexicon), strict=True)
    shown = {key: (word.language, word.concept, text) for key, word, text in forms}
    for row in loans + contacts:
        row |= zip(_WORD, shown[row[_FORM]], strict=True)
        if source := shown.get(row.get(_SOURCE, "")):
            row[_SOURCE_WORD] = f"{source[0]} {source[2]}"
    if has_loanwords(analysis, theirs):
        _add_loanwords(dataset, loans)
    if contacts or analysis.borrowings is not None:
        _add_contacts(dataset, contacts)


def _suspicion(analysis: Analysis, word: int, form_ids: Sequence[str]) -> Row:
    """It is empty unless the word is probably a loan from a donor, and is not yet marked."""
    loan = (analysis.suspected_loans or {}).get(word)
    is_marked = analysis.is_loan(word, analysis.words[word].span)
    if not loan or loan.probability < PROBABLE_LOAN or is_marked:
        return {}
    cells: Row = {_PROBABILITY: Decimal(f"{loan.probability:.2f}"), _REASON: loan.reason}
    return cells if loan.source is None else cells | {_SOURCE: form_ids[loan.source]}


def _add_loanwords(dataset: Dataset, loans: list[Row]) -> None:
    table = dataset.add_component(
        BORROWINGS,
        url=free_file(dataset, FILES[BORROWINGS]),
        description=f"{OURS} {VERSION}, where the method is '{PROGRAM}'.",
    )
    for term in "targetFormReference", "sourceFormReference":  # the type of the id referred to
        dataset[BORROWINGS, term].datatype = dataset["FormTable", "id"].datatype
    rows = [
        {name: x for name, x in row.items() if name != _FORM}
        | {_TARGET: row[_FORM], "Source": list(filter(None, row.get("Source", "").split(";")))}
        for row in loans
    ]
    _write(dataset, table, (*_WORD, _SOURCE_WORD, _METHOD, _PROBABILITY, _REASON), rows)


def _add_contacts(dataset: Dataset, contacts: list[Row]) -> None:
    form = {"name": _FORM, "propertyUrl": term_uri("formReference")}
    table = dataset.add_table(free_file(dataset, "contacts"), "ID", form, primaryKey="ID")
    table.common_props["dc:description"] = f"{CONTACTS}, but that are not known to be loanwords."
    dataset[table, _FORM].datatype = dataset["FormTable", "id"].datatype
    _write(dataset, table, (*_WORD, _SET, _METHOD, "Comment"), contacts)


def _write(dataset: Dataset, table: csvw.Table, columns: Sequence[str], rows: list[Row]) -> None:
    """The table gets these columns of ours, and then any others that the rows have."""
    add_columns(dataset, table, {name: _COLUMNS[name] for name in columns})
    rows = [{"ID": f"{_OUR_ID}{number}"} | row for number, row in enumerate(rows, 1)]
    write_all_cells(dataset, table, rows)
