"""What the report shows of an analysis, as plain data."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from newick import Node

from lingpy_em.align.correspondences import CorrespondenceTable, counted_as
from lingpy_em.data.analysis import (
    DOUBTFUL_GUESS,
    Alternative,
    Analysis,
    Member,
    Membership,
    Origin,
    label_of,
)
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.characters import Characters
from lingpy_em.history.trees import build_tree
from lingpy_em.numeric.partitions import BCubed
from lingpy_em.phonetics.form import BRACKETS
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.phonetics.sounds import GAP, pronounce, said, tone_or_boundary
from lingpy_em.report.correspondences import correspondence_data
from lingpy_em.support.workers import Workers

#: The sound classes that get a colour, by Dolgopolsky's.
CLASSES = {
    "V": "vowel", "P": "labial", "T": "dental", "S": "sibilant", "K": "velar", "M": "nasal",
    "N": "nasal", "R": "liquid", "W": "glide", "J": "glide", "H": "laryngeal",
}  # fmt: skip


class Step(NamedTuple):
    """Of the model."""

    name: str
    sets: int
    confidence: float
    scores: BCubed | None


class About(NamedTuple):
    """How an analysis came about."""

    lexicon: Lexicon
    summary: list[str]
    steps: list[Step]
    #: The experts' sets to compare it with, if any.
    experts: Analysis


def overview(analysis: Analysis, about: About) -> dict[str, Any]:
    """What the page shows without its script."""
    path = Path(about.lexicon.table.name)
    return {
        "name": (about.lexicon.cldf_metadata and _dataset_folder(path)) or path.name,
        "headline": about.summary[0],
        "notes": about.summary[1:],
        "settings": analysis.settings,
        "scores": about.steps[-1].scores,
        "steps": about.steps,
    }


def _dataset_folder(forms: Path) -> str:
    return (forms.parent.parent if forms.parent.name == "cldf" else forms.parent).name


class _WordRow(NamedTuple):
    """The page holds it as a list, which is far shorter, and gives the script these names."""

    language: int
    confidence: float
    cells: list[str]
    word: str
    expert: str
    remark: str
    yours: bool
    next: list
    #: Its set's number in the table of correspondences, then its cells that are no evidence there.
    counted: list[int]


def details(analysis: Analysis, about: About, workers: Workers) -> dict[str, Any]:
    """For the script. A set is its id, rows and merger."""
    characters = Characters(analysis.exported(), about.lexicon.table.name)
    languages = {name: number for number, name in enumerate(characters.languages)}
    table, shared = CorrespondenceTable(analysis), characters.shared()
    sets: dict[str, dict[Any, list]] = defaultdict(lambda: defaultdict(list))
    brackets = {
        (m.set_id, j) for _, m in analysis for j, x in enumerate(m.alignment or ()) if x in BRACKETS
    }
    for i, m in analysis:
        word = analysis.words[i]
        if m.confidence is not None and m.alignment and word.language in languages:
            shown = [j for j in range(len(m.alignment)) if (m.set_id, j) not in brackets]
            theirs = (x for x in about.experts.memberships[i] if x.span[0] <= m.span[0] < x.span[1])
            sets[word.concept][m.set_id].append(
                _WordRow(
                    language=languages[word.language],
                    confidence=round(m.confidence, 2),
                    cells=[m.alignment[j] for j in shown],
                    word=word.spelling,
                    expert=next((label_of(x.set_id) for x in theirs), ""),
                    remark=_remark(analysis, i, m),
                    yours=m.origin.is_linguists,
                    next=_alternative(m.next_best),
                    counted=_counted(table, Member(word, m), shown),
                )
            )
    segments = {s for _, m in analysis for s in m.alignment or ()}
    return {
        "languages": characters.languages,
        "shared": np.nan_to_num(100 * shared, nan=-1).round().astype(int).tolist(),
        "tree": _nested(build_tree(characters, workers), languages),
        "correspondences": correspondence_data(table, characters.languages, shared),
        "segments": {segment: _describe(segment) for segment in sorted(segments)},
        "concepts": [
            [
                concept,
                sorted(
                    (
                        [label_of(key), sorted(rows), _alternative(analysis.mergers.get(key))]
                        for key, rows in found.items()
                    ),
                    key=lambda s: (-len(s[1]), s[1]),
                ),
            ]
            for concept, found in sorted(
                sets.items(), key=lambda item: (item[0].casefold(), item[0])
            )
        ],
        "partial": analysis.partial,
        "rowFields": _WordRow._fields,
        "doubtful": DOUBTFUL_GUESS,
    }


def _remark(analysis: Analysis, row: int, membership: Membership) -> str:
    """Why it is no evidence of the languages' history."""
    if analysis.is_loan(row, membership.span):
        return "loan"
    if membership.origin == Origin.WITHHELD:
        return "withheld"
    return "prediction" if analysis.words[row].is_prediction else ""


def _alternative(other: Alternative | None) -> list:
    return [label_of(other.set_id), round(other.probability, 2)] if other else []


def _counted(table: CorrespondenceTable, member: Member, shown: list[int]) -> list[int]:
    if member not in table.rows:
        return []
    number, sounds = table.rows[member]
    return [number, *(place for place, j in enumerate(shown) if not sounds[j])]


def _nested(node: Node, languages: dict[str, int]) -> list:
    """The language, the length, the support and the children."""
    if node.is_leaf:
        return [languages[node.unquoted_name], node.length, None, []]
    children = [_nested(child, languages) for child in node.descendants]
    return [None, node.length, node.name and int(node.name), children]


def _describe(segment: str) -> tuple[str, str, str]:
    """How it is shown, what it counts as in a correspondence, and its class."""
    shown, kind = said(segment) or segment, "other"
    if sounds := pronounce((segment,)).sounds:
        kind = CLASSES.get(sound_classes(sounds[0]).dolgopolsky, kind)
    elif tone_or_boundary(segment).isdecimal():
        kind = "tone"
    elif segment == GAP:
        shown, kind = "–", "gap"
    return shown, counted_as(segment), kind
