"""A reconstruction as a CLDF Wordlist.

Each node of the tree is a language, and its proto-forms are forms in the sets of their reflexes.
"""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from newick import Node
from pycldf import Wordlist

from lingpy_em.data.analysis import Member, id_order
from lingpy_em.data.word import Word, places_in
from lingpy_em.formats.cldf.forms import VALID_ID
from lingpy_em.formats.cldf.tables import METHOD, METHODS, RECONSTRUCTED, SLICE, add_columns
from lingpy_em.formats.exports.taxa import plain
from lingpy_em.history.clades import Clade
from lingpy_em.history.findings import Ancestor, Protoform
from lingpy_em.support.names import UniqueNames
from lingpy_em.support.version import PROGRAM, VERSION

_TREES, _CODE = "tree.nwk", re.compile("[a-z0-9]{4}[1-9][0-9]{3}")
#: Beside the standard ones, each with its type and description.
_COLUMNS = {
    "LanguageTable": {"Is_Ancestor": ("boolean", "It is an inner node of the tree.")},
    "FormTable": {
        "Origin": ("string", f"record, linguist or guess. A guess of {PROGRAM} begins with ?*."),
    },
    "CognatesetTable": {
        "Name": ("string", "The proto-form, in the sounds of the root."),
        "Probability": ("decimal", "That a linguist would reconstruct exactly this guess."),
    },
    "CognateTable": {METHOD: ("string", "Who has put the form into the set.")},
}


def reconstruction_files(
    trees: Sequence[Clade],
    protoforms: Sequence[Protoform],
    ancestors: Sequence[Ancestor],
    glottocodes: Mapping[str, Collection[str]],
) -> dict[str, bytes]:
    """Give the files by their names. :param glottocodes: The languages of each code."""
    nodes = [x for tree in trees for x in tree]
    protoforms = sorted(protoforms, key=lambda x: id_order(x.set_id))
    languages, sets = _ids(x.name for x in nodes), _ids(x.set_id for x in protoforms)
    concepts = _ids(sorted({x.word.concept for form in protoforms for x in form.reflexes}))
    codes = {x: code for code, own in glottocodes.items() if _CODE.fullmatch(code) for x in own}
    by_word: dict[Word, str] = {}
    forms, cognates = list[dict[str, Any]](), list[dict[str, Any]]()

    def add_form(word: Word, text: str, origin: str) -> str:
        ids = {"Language_ID": languages[word.language], "Parameter_ID": concepts[word.concept]}
        row = {"Form": text, "Segments": " ".join(word.segments), "Origin": origin}
        forms.append({"ID": str(len(forms) + 1), **ids, **row})
        return str(len(forms))

    def add_cognate(form_id: str, form: Protoform, method: str, **more: str) -> None:
        ids = {"ID": len(cognates) + 1, "Form_ID": form_id, "Cognateset_ID": sets[form.set_id]}
        cognates.append({**ids, METHOD: method, **more})

    recorded = {(x.set_id, m.word.language) for x in protoforms for m in x.reflexes}
    starred = {x.node for x in ancestors if x.given and x.text.startswith("*")}
    for form in protoforms:
        for member in form.reflexes:
            word, method = member.word, METHODS[member.membership.origin]
            if word not in by_word:
                star = "*" * (word.language in starred and not word.spelling.startswith("*"))
                by_word[word] = add_form(
                    word, star + word.spelling, "linguist" if star else "record"
                )
            add_cognate(by_word[word], form, method, **{SLICE: _slice(member)})
    for x in sorted(ancestors, key=lambda x: id_order(x.protoform.set_id)):
        if (x.protoform.set_id, x.node) not in recorded:
            word = Word("", x.node, x.protoform.concepts[0], x.segments)
            form_id = add_form(word, x.text, "linguist" if x.given else "guess")
            add_cognate(form_id, x.protoform, "expert" if x.given else PROGRAM)

    def newick(clade: Clade) -> Node:
        length = None if clade.length is None else f"{clade.length:.5f}"
        return Node(languages[clade.name], length, descendants=list(map(newick, clade.children)))

    tables: dict[str, list[dict[str, Any]]] = {
        "LanguageTable": [
            {"ID": languages[x.name], "Name": x.name, "Glottocode": codes.get(x.name)}
            | {"Is_Ancestor": "true" if x.children else "false"}
            for x in nodes
        ],
        "ParameterTable": [{"ID": key, "Name": name} for name, key in concepts.items()],
        "FormTable": forms,
        "CognatesetTable": [
            {"ID": sets[x.set_id], "Name": x.text, "Description": "; ".join(x.concepts)}
            | {"Probability": None if x.probability is None else f"{x.probability:.2f}"}
            for x in protoforms
        ],
        "CognateTable": cognates,
        "MediaTable": [{"ID": "trees", "Media_Type": "text/x-nh", "Download_URL": _TREES}],
        # In a Newick file, a tree's name is its position.
        "TreeTable": [
            {"ID": languages[x.name], "Name": n, "Tree_Is_Rooted": "Yes", "Media_ID": "trees"}
            for n, x in enumerate(trees, 1)
        ],
    }
    text = "".join(f"{newick(x).newick};\n" for x in trees)
    return _dataset(tables) | {_TREES: text.encode()}


def _ids(names: Iterable[str]) -> dict[str, str]:
    taken = UniqueNames()
    return {x: taken.add(x if VALID_ID.fullmatch(x) else plain(x)) for x in names}


def _slice(member: Member) -> str:
    return "" if member.whole else " ".join(str(x + 1) for x in places_in(member.membership.span))


def _dataset(tables: Mapping[str, Sequence[Mapping[str, Any]]]) -> dict[str, bytes]:
    dataset, files = Wordlist.from_metadata(Path()), {}
    dataset.properties.pop("dc:source", None)
    dataset.properties["dc:description"] = f"{RECONSTRUCTED} {VERSION}."
    for component, rows in tables.items():
        if component not in dataset:
            dataset.add_component(component)
        table, file = dataset[component], io.StringIO()
        add_columns(dataset, table, _COLUMNS.get(component, {}))
        writer = csv.DictWriter(file, [x.header for x in table.tableSchema.columns])
        writer.writeheader()
        writer.writerows(rows)
        files[table.url.string] = file.getvalue().encode("utf-8-sig")  # as in `write_table`
    dataset.auto_constraints()
    metadata = json.dumps(dataset.tablegroup.asdict(omit_defaults=True), indent=4)
    return files | {"cldf-metadata.json": metadata.encode()}
