"""Reading the loans in a BorrowingTable that is not ours.

Not every row there says that its target is a loan. UraLex has rows whose likelihood is only
`possible`. Seabor has a program's rows, and lists the source of a loan among the targets.
"""

import re
from collections import Counter, defaultdict

from pycldf import Dataset

from lingpy_em.data.table import Table, header_key
from lingpy_em.formats.cldf.methods import has_first_rules, means_person, names_program, on_methods
from lingpy_em.formats.cldf.tables import BORROWINGS, as_text, find_column, others_tables
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.loans import IS_LOAN, says_loan
from lingpy_em.support.errors import some

#: Each is for the `header_key` of a column.
_METHOD = re.compile(r".*detectionmethod")
#: A column that is only called so may also describe a person's way of working.
_ANY_METHOD = re.compile("method")
_LIKELIHOOD = re.compile("|".join(("likelihood", "certainty", *map(header_key, headers.LOAN))))
_CLUSTER = re.compile(r"(xenolog|borrowing|loan)?cluster(id)?|(xenolog|borrowing(set)?|bor)id")


def expert_marks(dataset: Dataset) -> tuple[dict[str, str], list[str]]:
    """The first result has, by a form's id, what would stand under LOAN. The second has notes."""
    marks: dict[str, str] = {}
    notes: list[str] = []
    for table in others_tables(dataset, BORROWINGS):
        if target := find_column(table, "targetFormReference"):
            source, rows = find_column(table, "sourceFormReference"), as_text(table)
            sources = rows.cells(source.header) if source else [""] * len(rows.rows)
            targets = rows.cells(target.header)
            if has_first_rules(dataset):
                marks |= dict.fromkeys(targets, IS_LOAN)
            else:
                notes += _add_marks(marks, rows, targets, sources, table.url.string)
    return marks, notes


def _cells(table: Table, pattern: re.Pattern[str]) -> list[str]:
    name = next((name for name in table.header if pattern.fullmatch(header_key(name))), None)
    return table.cells(name) if name else [""] * len(table.rows)


def _add_marks(
    marks: dict[str, str], table: Table, targets: list[str], sources: list[str], file: str
) -> list[str]:
    """It returns notes on the rows that mark nothing."""
    methods, likelihoods, clusters = (_cells(table, x) for x in (_METHOD, _LIKELIHOOD, _CLUSTER))
    members = defaultdict(set)
    for cluster, target in zip(clusters, targets, strict=True):
        members[cluster].add(target)
    programs, strange, undirected = Counter[str](), set[str](), set[str]()
    unlikely = Counter[str]()
    for target, source, method, way, likelihood, cluster in zip(
        targets, sources, methods, _cells(table, _ANY_METHOD), likelihoods, clusters, strict=True
    ):
        if not means_person(method):
            programs[method] += 1
        elif names_program(way):
            programs[way] += 1
        elif source == target or (cluster and not source and len(members[cluster]) > 1):
            undirected.add(target)
        elif not likelihood or says_loan(likelihood):
            marks[target] = IS_LOAN
        elif says_loan(likelihood) is None:
            strange.add(likelihood)
        else:
            marks.setdefault(target, likelihood)
            unlikely[likelihood] += 1
    findings = {
        f"Rows in {file} whose likelihood marks no loan (to accept one, write probable)": [
            f"{likelihood} ({rows:,})" for likelihood, rows in sorted(unlikely.items())
        ],
        f"Likelihoods in {file} that mark no loan, since they are not understood (write "
        "clear, probable or possible)": sorted(strange),
        f"Forms in {file} that are not taken as loans, since they may be the source of their "
        "cluster (give each loan its Source_Form_ID)": sorted(undirected - marks.keys()),
    }
    notes = [f"{what}: {some(items, 5)}" for what, items in findings.items() if items]
    return on_methods("Borrowings", file, programs) + notes
