"""Handing a dataset's cognate sets on: as NEXUS, as a tree, or as correspondences."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from lingpy_em.characters import Characters
from lingpy_em.detect import detect
from lingpy_em.detect.default import DefaultModel
from lingpy_em.detect.default.known import IDENTICAL, POWER
from lingpy_em.detect.result import Detection
from lingpy_em.detect.units import Units
from lingpy_em.errors import InputError, some
from lingpy_em.files import PathName, check_file, staged
from lingpy_em.formats import Source, read
from lingpy_em.formats.nexus import for_beast, for_mrbayes, for_splitstree, newick, safe_names
from lingpy_em.formats.weights import weights_text
from lingpy_em.lexicon import Lexicon
from lingpy_em.parallel import Workers, progress_bar
from lingpy_em.sets import choose_cognacy, default_choice
from lingpy_em.sounds import pronounce
from lingpy_em.trees import build_tree
from lingpy_em.weights import Weight

NEXUS = {"beast": for_beast, "mrbayes": for_mrbayes, "splitstree": for_splitstree}
KINDS = (*NEXUS, "newick", "correspondences")
#: A correspondence is exported if it is expected this often.
RECURRENT = 1.5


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
) -> Export:
    """Make the text of a file for another program, and write it if an output is named.

    :param to: "beast", "mrbayes", "splitstree", "newick" or "correspondences".
    :param sets: As for `split`.
    :param partial: Whether sets that are detected are those of morphemes.
    """
    if to not in KINDS:
        raise InputError(f"to must be one of {', '.join(KINDS)}, not {to!r}")
    lexicon, workers = read(source), Workers(jobs, progress)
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
    languages, size = (
        characters.languages,
        sum(len(concept.sets) for concept in characters.concepts),
    )
    counts = f"{len(languages)} languages, {len(characters.concepts)} concepts, {size} sets"
    notes = [f"From the {origin}: {counts}"]
    renamed = zip(languages, safe_names(languages), strict=True)
    lists = {
        "Renamed": [f"{a} → {b}" for a, b in renamed if a.replace(" ", "_") != b],
        "Left out, without any set": sorted({w.language for w in lexicon.words} - {"", *languages}),
    }
    notes += [f"{what}: {some(items, len(items))}" for what, items in lists.items() if items]
    if loans := sum(lexicon.loans):
        notes.append(f"Marked loans, each in a set of its own: {loans}")
    text = NEXUS[to](characters) if to in NEXUS else newick(build_tree(characters), languages)
    return Export(text, notes)


def _correspondences(lexicon: Lexicon, choice: str, partial: bool, workers: Workers) -> Export:
    origin, cognacy = choose_cognacy(lexicon, choice, partial, workers)
    units = Units(lexicon, any(len(parts) > 1 for parts in cognacy), cognacy)
    rows = list(_weights(detect(units, DefaultModel(), [], workers), workers))
    if not rows:
        raise InputError(f"{lexicon.table.name}: no correspondence recurs in the {origin}")
    return Export(weights_text(rows), [f"From the {origin}: {len(rows)} correspondences"])


def _weights(result: Detection, workers: Workers) -> Iterator[tuple[Weight, float, float]]:
    """Each with its count and strength. Sounds that always go together weigh as identical ones."""
    pairs = list(combinations(sorted({w.language for w in result.lexicon.words if w.usable}), 2))
    with progress_bar("Counting correspondences", len(pairs), workers.progress) as bar:
        for a, b in pairs:
            found = result.correspondences(a, b)
            totals: dict[tuple[str, str], float] = defaultdict(float)
            for x, y, count, _ in found:
                totals[a, x] += count
                totals[b, y] += count
            for x, y, count, _ in found:
                if count >= RECURRENT and all(pronounce((s,)).sounds == (s,) for s in (x, y)):
                    strength = 2 * count / (totals[a, x] + totals[b, y])
                    weight = max(round(IDENTICAL * strength ** (1 / POWER)), 1)
                    yield Weight(x, y, weight, a, b), count, strength
            bar.update()
