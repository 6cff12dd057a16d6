"""Handing a dataset's cognate sets on: as NEXUS, as a tree, or as correspondences."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lingpy_em.api.sets import choose_cognacy, default_choice
from lingpy_em.characters import LOAN, Characters
from lingpy_em.cognacy import whole_word
from lingpy_em.detect import detect
from lingpy_em.detect.default import DefaultModel
from lingpy_em.detect.recurrent import recurrent_weights
from lingpy_em.detect.units import Units
from lingpy_em.errors import InputError, some
from lingpy_em.files import PathName, check_file, staged
from lingpy_em.formats import Source, read
from lingpy_em.formats.nexus import for_beast, for_mrbayes, for_splitstree, newick, renamed
from lingpy_em.formats.weights import weights_text
from lingpy_em.lexicon import Lexicon
from lingpy_em.parallel import Workers
from lingpy_em.trees import build_tree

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
    path = None if output is None else Path(output).expanduser()
    if path:
        check_file(path, force, lexicon.files())
    choice = sets or default_choice(lexicon, partial)
    if to == "correspondences":
        made = _correspondences(lexicon, choice, partial, workers)
    else:
        made = _characters(lexicon, choice, partial, to, workers)
    if path:
        with staged(path) as new:
            new.write_bytes(made.text.encode())
    return made._replace(notes=made.notes + lexicon.problems())


def _characters(lexicon: Lexicon, choice: str, partial: bool, to: str, workers: Workers) -> Export:
    origin, cognacy = choose_cognacy(lexicon, choice, partial, workers)
    characters = Characters(lexicon, cognacy)
    languages, size = characters.languages, len(characters.sets)
    counts = f"{len(languages)} languages, {len(characters.concepts)} concepts, {size} sets"
    notes = [f"From the {origin}: {counts}"]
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
    text = (
        NEXUS[to](characters) if to in NEXUS else newick(build_tree(characters, workers), languages)
    )
    return Export(text, notes)


def _correspondences(lexicon: Lexicon, choice: str, partial: bool, workers: Workers) -> Export:
    origin, cognacy = choose_cognacy(lexicon, choice, partial, workers)
    # As loans, predictions and unjudged words count for nothing.
    known = [
        tuple(
            p._replace(loan=p.loan or w.is_guess or not p.label) for p in parts or [whole_word(w)]
        )
        for w, parts in zip(lexicon.words, cognacy, strict=True)
    ]
    units = Units(lexicon, any(len(parts) > 1 for parts in cognacy), known)
    rows = list(recurrent_weights(detect(units, DefaultModel(), [], workers), workers))
    if not rows:
        raise InputError(f"{lexicon.table.name}: no correspondence recurs in the {origin}")
    return Export(weights_text(rows), [f"From the {origin}: {len(rows)} correspondences"])
