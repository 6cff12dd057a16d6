"""Handing a dataset's cognate sets on: as NEXUS, as a tree, or as correspondences."""

from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.align.sets import aligned
from lingpy_em.api.outputs import file_path
from lingpy_em.api.sets import ChosenSets, choose_sets
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.dataset import Source, read
from lingpy_em.formats.exports.correspondences import HEADER, correspondence_rows
from lingpy_em.formats.exports.nexus import for_beast, for_mrbayes, for_splitstree, renamed
from lingpy_em.formats.tables.spreadsheet import ENCODING, sheet_text
from lingpy_em.history.characters import LOAN, Characters
from lingpy_em.history.trees import build_tree
from lingpy_em.support.errors import InputError, counted, some
from lingpy_em.support.files import PathName, staged
from lingpy_em.support.workers import Workers

NEXUS = {"beast": for_beast, "mrbayes": for_mrbayes, "splitstree": for_splitstree}
KINDS = (*NEXUS, "newick", "correspondences")


class Export(NamedTuple):
    text: str
    #: What it was made of, and what the user should know, a sentence each.
    notes: list[str]


def export(
    source: Source,
    to: str,
    *,
    sets: str | None = None,
    partial: bool = False,
    output: PathName | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: bool = False,
    **reading: Any,
) -> Export:
    """Make the text of a file for another program, and write it if an output is named.

    :param to: "beast", "mrbayes", "splitstree", "newick" or "correspondences".
    :param sets: As for `split`.
    :param partial: Whether sets that are detected are those of morphemes.
    :param reading: The options of `read`.
    """
    if to not in KINDS:
        raise InputError(f"to must be one of {', '.join(KINDS)}, not {to!r}")
    lexicon, workers = read(source, **reading), Workers(jobs, progress)
    path = None if output is None else file_path(output, force, lexicon)
    chosen = choose_sets(lexicon, sets, partial, workers)
    if is_table := to == "correspondences":
        made = _correspondences(lexicon, chosen, path, workers)
    else:
        made = _characters(lexicon, chosen, to, workers)
    if path:
        with staged(path) as new:
            new.write_bytes(made.text.encode(ENCODING if is_table else "utf-8"))
    return made._replace(notes=made.notes + chosen.notes + lexicon.problems())


def _characters(lexicon: Lexicon, chosen: ChosenSets, to: str, workers: Workers) -> Export:
    characters = Characters(chosen.analysis, lexicon.table.name)
    languages, size = characters.languages, len(characters.sets)
    counts = f"{len(languages)} languages, {len(characters.concepts)} concepts, {size} sets"
    notes = [f"From the {chosen.whose}: {counts}"]
    apart = np.argwhere(np.triu(np.isnan(characters.shared()))).tolist() if to == "newick" else []
    lists = {
        "Renamed": renamed(languages) if to in NEXUS else [],
        "Without a common concept, so their distance is estimated": [
            f"{languages[a]} and {languages[b]}" for a, b in apart
        ],
        "Left out, without any set": sorted({w.language for w in lexicon.words} - {"", *languages}),
    }
    notes += [f"{what}: {some(items)}" for what, items in lists.items() if items]
    if loans := sum(label.startswith(LOAN) for label in characters.sets):
        notes.append(f"Marked loans, each in a set of its own: {loans}")
    # A tree has no last line break, which some readers take for a second tree.
    text = NEXUS[to](characters) if to in NEXUS else build_tree(characters, workers).newick + ";"
    return Export(text, notes)


def _correspondences(
    lexicon: Lexicon, chosen: ChosenSets, path: Path | None, workers: Workers
) -> Export:
    table = CorrespondenceTable(aligned(chosen.analysis))
    parts = workers.serial().map(
        lambda name: correspondence_rows(table, name), table.languages, "Counting correspondences"
    )
    text = sheet_text(path, HEADER, chain.from_iterable(parts))
    if not (size := text.count("\n") - 1):
        raise InputError(
            f"{lexicon.table.name}: no two languages share a set in the {chosen.whose}"
        )
    return Export(text, [f"From the {chosen.whose}: {counted(size, 'correspondence')}"])
