"""Handing a dataset's cognate sets on: as NEXUS, as a tree, or as correspondences."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.align.sets import aligned
from lingpy_em.api.guidance import ancestors_in, outgroup_in
from lingpy_em.api.options import (
    ForSets,
    takes_options,
)
from lingpy_em.api.outputs import Content
from lingpy_em.api.project import Project
from lingpy_em.api.reconstruction import for_history
from lingpy_em.api.studies import PICTURES
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.exports.candidate_table import HEADER as CANDIDATES
from lingpy_em.formats.exports.candidate_table import candidate_row
from lingpy_em.formats.exports.correspondences import HEADER, correspondence_rows
from lingpy_em.formats.exports.newick import trees_text
from lingpy_em.formats.exports.nexus import for_beast, for_mrbayes, for_splitstree
from lingpy_em.formats.exports.taxa import renamed, taxa_of
from lingpy_em.formats.tables.spreadsheet import ENCODING, sheet_text
from lingpy_em.history.characters import LOAN_PREFIX, Characters
from lingpy_em.history.protolanguages import without_languages
from lingpy_em.history.trees import build_trees, on_unresolved
from lingpy_em.reflex.sets import chosen_languages
from lingpy_em.support.errors import InputError, counted, some
from lingpy_em.support.files import PathName
from lingpy_em.support.limits import MAX_LANGUAGES_IN_TABLE, check_limit

NEXUS = {"beast": for_beast, "mrbayes": for_mrbayes, "splitstree": for_splitstree}
KINDS = (*NEXUS, "newick", *PICTURES, "correspondences", "candidates")


class Export(NamedTuple):
    """A file for another program, as `export` made it.

    Attributes
    ----------
    text : str
        The content of the file. It is empty for PDF, which is no text.
    notes : list of str
        What it was made of, and what you should know about the data. Each is one sentence.
    """

    text: str
    notes: list[str]


@takes_options
def export(
    source: Source,
    to: str,
    *,
    partial: bool = False,
    outgroup: str | Sequence[str] = (),
    output: PathName | None = None,
    force: bool = False,
    **options: Unpack[ForSets],
) -> Export:
    """Turn the cognate sets into a NEXUS file, a tree, or a table of sound correspondences.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    to : "beast", "mrbayes", "splitstree", "newick", "svg", "pdf", "correspondences" or "candidates"
        The first three give NEXUS for that program. "newick" gives a neighbour-joining tree.
        "svg" and "pdf" draw the tree of `reconstruct`, with its innovations.
        "correspondences" gives a table, which `cognate_detect` takes back as its `weights`.
        "candidates" gives a table of each word's best candidates outside its set, with reasons.
    partial : bool
        Whether you want sets of morphemes, if the source has both kinds or has no sets.
    outgroup : str or list of str
        The language that was the first to split off from the others; or a branch of several. The
        root of the tree is put there.
    output : path
        Where to write the file. Without it, nothing is written.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.

    Returns
    -------
    Export
        The text of the file, and notes about it.

    Examples
    --------
    >>> made = lingpy_em.export("examples/european.tsv", "mrbayes", output="european.nex")
    >>> made.text.splitlines()[0]
    '#NEXUS'
    """
    if to not in KINDS:
        raise InputError(f"to must be one of {', '.join(KINDS)}, not {to!r}")
    if to in PICTURES:
        if output is None and to == "pdf":
            raise InputError("a PDF is no text, so name an output")
        project = for_history(Project(source, partial=partial, outgroup=outgroup or (), **options))
        content, notes = project.write_study(output, to, (), force)
        return Export(content.decode() if to == "svg" else "", project.history.notes + notes)
    project = Project(source, partial=partial, **options)
    lexicon = project.lexicon
    destination = None if output is None else project.guard(output, Content.TEXT, force)
    if is_table := to == "correspondences":
        languages = len(chosen_languages(lexicon, []))
        what = "languages for a table of correspondences"
        check_limit(lexicon.table.name, languages, what, MAX_LANGUAGES_IN_TABLE)
    if outgroup and to != "newick":
        raise InputError("only a tree has a root; leave out --outgroup, or use --to newick")
    if to == "candidates":
        text, notes = candidate_table(project, destination.path if destination else None)
        if destination:
            destination.write(text.encode(ENCODING))
        return Export(text, notes + project.on_decisions() + lexicon.problems())
    ancestors = ancestors_in(lexicon) if to == "newick" else []
    outgroup = outgroup or (project.guidance.outgroup if to == "newick" else ())  # as decided
    roots = outgroup_in(
        lexicon, outgroup, [x for x in chosen_languages(lexicon, []) if x not in ancestors]
    )
    if is_table:
        path = destination.path if destination else None
        made, on_groups = _correspondences(project, path), project.grouping.notes()
    else:
        made = _characters(project, to, ancestors, roots)
        on_groups = project.grouping.notes() + project.grouping.cautions()
    if destination:
        destination.write(made.text.encode(ENCODING if is_table else "utf-8"))
    return made._replace(notes=made.notes + on_groups + project.on_exported())


def _characters(project: Project, to: str, ancestors: list[str], outgroup: list[str]) -> Export:
    project.refuse_dictionaries(
        "this export counts cognates by concept",
        "for a tree by their sounds, use lingpy-em reconstruct",
    )
    lexicon, groups = project.lexicon, project.grouping.of_descent
    analysis = groups.parted(without_languages(project.exported(), ancestors))
    characters = Characters(analysis, lexicon.table.name)
    languages, size = characters.languages, len(characters.sets)
    counts = f"{len(languages)} languages, {len(characters.concepts)} concepts, {size} sets"
    notes = [f"From the {project.whose}: {counts}"]
    apart = np.argwhere(np.triu(np.isnan(characters.shared()))).tolist() if to == "newick" else []
    taxa = taxa_of(lexicon.languages.names)
    lists = {
        "Renamed": renamed(languages, taxa),
        "Without a common concept, so their distance is estimated": [
            f"{languages[a]} and {languages[b]}"
            for a, b in apart
            if groups.of.get(languages[a]) == groups.of.get(languages[b])
        ],
        "Left out, since a proto-language is an ancestor and no tip of the tree": ancestors,
        "Left out, without any set": sorted(
            set(lexicon.languages.names) - {*ancestors, *languages}
        ),
    }
    notes += [f"{what}: {some(items)}" for what, items in lists.items() if items]
    if loans := sum(label.startswith(LOAN_PREFIX) for label in characters.sets):
        notes.append(f"Marked loans, each in a set of its own: {loans}")
    if to in NEXUS:
        return Export(NEXUS[to](characters, groups.only(languages), taxa), notes)
    notes += on_unresolved(characters, groups)
    trees = build_trees(characters, groups, project.workers, outgroup=outgroup)
    return Export(trees_text(trees, taxa), notes)


def candidate_table(project: Project, path: Path | None) -> Export:
    found, analysis = project.cognate_candidates, project.analysis
    words = analysis.words
    rows = sorted(range(len(words)), key=lambda row: words[row].sort_key)
    links = [link for row in rows for link in found.best(analysis, row)]
    explained = found.explained(words, links, project.correspondence_table)
    text = sheet_text(path, CANDIDATES, map(candidate_row, explained))
    return Export(text, [f"Beside the {project.whose}: {counted(len(links), 'candidate')}"])


def _correspondences(project: Project, path: Path | None) -> Export:
    table = CorrespondenceTable(aligned(project.grouping.of_descent.parted(project.exported())))
    parts = project.workers.serial().map(
        lambda name: correspondence_rows(table, name), table.languages, "Counting correspondences"
    )
    text = sheet_text(path, HEADER, chain.from_iterable(parts))
    if not (size := text.count("\n") - 1):
        raise InputError(
            f"{project.lexicon.table.name}: no two languages share a set in the {project.whose}"
        )
    return Export(text, [f"From the {project.whose}: {counted(size, 'correspondence')}"])
