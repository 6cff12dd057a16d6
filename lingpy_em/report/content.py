"""What the report shows of a detection, as plain data."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from lingpy_em.characters import Characters
from lingpy_em.detect.bcubed import bcubed
from lingpy_em.detect.result import Detection
from lingpy_em.lexicon import Part
from lingpy_em.sound_classes import sound_classes
from lingpy_em.sounds import GAP, pronounce, tone_or_boundary
from lingpy_em.trees import Node, build_tree

#: The sound classes that get a colour, by Dolgopolsky's.
CLASSES = {
    "V": "vowel", "P": "labial", "T": "dental", "S": "sibilant", "K": "velar", "M": "nasal",
    "N": "nasal", "R": "liquid", "W": "glide", "J": "glide", "H": "laryngeal",
}  # fmt: skip
_DEFAULT_STEPS = (
    "EM alone",
    "each pair weighed",
    "each concept weighed",
    "fitted to your judgements",
)


def overview(result: Detection) -> dict[str, Any]:
    """What the page shows without its script."""
    headline, *notes = result.summary().splitlines()
    path, steps = Path(result.lexicon.table.name), result.history
    scored = has_experts(result)
    scores = [bcubed(result.lexicon, step.sets).all_words if scored else None for step in steps]
    return {
        "name": (result.lexicon.cldf_metadata and _dataset_folder(path)) or path.name,
        "headline": headline,
        "notes": notes,
        "settings": result.settings,
        "scores": scores[-1],
        "steps": [
            {
                "name": _DEFAULT_STEPS[i]
                if result.model.name == "default"
                else f"iteration {i + 1}",
                "sets": len(step.cognate_sets()),
                "confidence": np.mean([x for x in step.confidence.values() if x is not None]),
                "f": score and score.f,
            }
            for i, (step, score) in enumerate(zip(steps, scores, strict=True))
        ],
    }


def _dataset_folder(forms: Path) -> str:
    return (forms.parent.parent if forms.parent.name == "cldf" else forms.parent).name


def has_experts(result: Detection) -> bool:
    """Whether there are experts' sets that the model has not seen."""
    sets = result.lexicon.parts if result.partial else result.lexicon.judgements
    return any(sets) and "known" not in result.settings


def details(result: Detection) -> dict[str, Any]:
    """For the script. A row is its language, confidence, cells, word, experts' set and remark."""
    lexicon, memberships = result.lexicon, result.memberships(aligned=True)
    characters = Characters(lexicon, result.cognacy())
    languages = {name: number for number, name in enumerate(characters.languages)}
    scored = has_experts(result)
    sets: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for i, word in enumerate(lexicon.words):
        for found in memberships[i]:
            part, _, _, confidence, alignment = found
            if confidence is not None and alignment and word.language in languages:
                theirs = (
                    _experts_set(lexicon.parts[i], part)
                    if result.partial
                    else lexicon.judgements[i]
                )
                row = [languages[word.language], round(confidence, 2), alignment, word.spelling]
                remark = (
                    "loan" if lexicon.is_loan(i, part) else "prediction" if word.is_guess else ""
                )
                sets[word.concept][found.unsigned_id].append(
                    [*row, theirs if scored else "", remark]
                )
    segments = {s for found in memberships for m in found for s in m.alignment or ()}
    return {
        "languages": characters.languages,
        "shared": np.nan_to_num(100 * characters.shared(), nan=-1).round().astype(int).tolist(),
        "tree": _nested(build_tree(characters, result.workers)),
        "segments": {segment: _describe(segment) for segment in sorted(segments)},
        "concepts": [
            [
                concept,
                sorted(
                    ([i, sorted(rows)] for i, rows in found.items()),
                    key=lambda s: (-len(s[1]), s[1]),
                ),
            ]
            for concept, found in sorted(
                sets.items(), key=lambda item: (item[0].casefold(), item[0])
            )
        ],
        "partial": result.partial,
    }


def _experts_set(theirs: tuple[Part, ...], ours: Part) -> str:
    return next((part.label for part in theirs if part.start <= ours.start < part.stop), "")


def _nested(node: Node) -> list:
    return [node.leaf, round(node.length, 4), node.support, list(map(_nested, node.children))]


def _describe(segment: str) -> tuple[str, str, str]:
    """How it is shown, what it counts as in a correspondence, and its class."""
    shown = segment.rpartition("/")[2] or segment
    if sounds := pronounce((segment,)).sounds:
        return shown, "".join(sounds), CLASSES.get(sound_classes(sounds[0]).dolgopolsky, "other")
    if tone_or_boundary(segment).isdecimal():
        return shown, shown, "tone"
    return ("–", "∅", "gap") if segment == GAP else (shown, "", "other")
