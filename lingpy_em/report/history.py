"""Trees, proto-forms, patterns and sound laws, as the page's script takes them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import starmap
from typing import Any

from lingpy_em.history.findings import Instance, Protoform
from lingpy_em.report.rows import Rows, hundredths
from lingpy_em.report.subject import History


def tree_data(history: History, rows: Rows) -> list[list[dict[str, Any]]]:
    """For each tree its clades, each before its children. Nesting would be too deep for JSON."""
    innovations = defaultdict(list)
    for x in history.innovations:
        innovations[x.clade].append(
            {
                "kind": x.kind,
                "text": x.text,
                "weakness": x.weakness,
                "sets": _sets(x.examples, rows),
            }
        )
    trees = []
    for tree in history.trees:
        numbers = {clade: n for n, clade in enumerate(tree)}
        trees.append(
            [
                {
                    "name": clade.name,
                    "isNamed": clade.name in history.named,
                    "language": None if clade.children else rows.language.get(clade.name),
                    "children": [numbers[child] for child in clade.children],
                    "length": clade.length,
                    "support": clade.support,
                    "innovations": innovations[clade.name] if clade.children else [],
                }
                for clade in tree
            ]
        )
    return trees


def _sets(forms: Iterable[Protoform], rows: Rows) -> list[int]:
    return [rows.set[form.set_id] for form in forms if form.set_id in rows.set]


def protoform_data(history: History, rows: Rows) -> dict[int, list]:
    """By the set's number. A set that spans groups has one for each."""
    forms = defaultdict(list)
    sizes = {clade.name: len(clade.languages) for tree in history.trees for clade in tree}
    for x in (x for family in history.families for x in family.protoforms if x.set_id in rows.set):
        others = [(text, hundredths(p)) for text, _, p in x.alternatives]
        forms[rows.set[x.set_id]].append(
            [x.text, hundredths(x.probability), x.node, sizes[x.node], others]
        )
    return dict(sorted(forms.items()))


def _instances(instances: Iterable[Instance], rows: Rows) -> list[tuple[int, str, str]]:
    """Each one's row, proto-form and reflex."""
    placed = ((rows.of_member(x.member), x.protoform.text, x.reflex) for x in instances)
    return [(row, text, reflex) for row, text, reflex in placed if row is not None]


def pattern_data(history: History, rows: Rows) -> list[dict[str, Any]]:
    patterns = []
    for family, x in ((own, one) for own in history.families for one in own.patterns):
        reflexes = defaultdict(list)
        for name, reflex in x.reflexes.items():
            reflexes[reflex].append(rows.language[name])
        patterns.append(
            {
                "number": x.number,
                "proto": x.proto,
                "given": x.given,
                "environment": x.environment,
                "count": len(x.sets),
                "reflexes": sorted(reflexes.items(), key=lambda item: (-len(item[1]), item[0])),
                "once": sorted(rows.language[name] for name in x.seen_once),
                "sites": list(filter(None, starmap(rows.site, family.of_patterns.words_of(x)))),
                "exceptions": _instances(x.exceptions, rows),
            }
        )
    return patterns


def law_data(history: History, rows: Rows) -> list[list[dict[str, Any]]]:
    """For each language."""
    laws: list[list] = [[] for _ in rows.languages]
    given = {x.number for own in history.families for x in own.changes.ordered.values() if x.given}
    for x in (x for family in history.families for x in family.changes.laws):
        laws[rows.language[x.language]].append(
            {
                "text": str(x),
                "change": x.change,
                "given": x.change in given,
                "branch": x.clade,
                "examples": _instances(x.examples, rows),
                "exceptions": _instances(x.exceptions, rows),
            }
        )
    return laws
