"""What the page's script gets, in parts. It unpacks a part only when a view needs it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.data.analysis import DOUBTFUL_GUESS
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sharing import Sharing
from lingpy_em.data.sources import SOURCE
from lingpy_em.report.correspondences import tables_of
from lingpy_em.report.evidence import LIKELY, Evidence
from lingpy_em.report.experts import experts_data
from lingpy_em.report.history import law_data, pattern_data, protoform_data, tree_data
from lingpy_em.report.rows import CLASSES, Rows, hundredths
from lingpy_em.report.subject import Step, Subject
from lingpy_em.support.errors import counted

_METHODS = {
    "upgma": "by their mean",
    "single": "by their best pair",
    "complete": "by their worst pair",
}


def parts_of(subject: Subject) -> Iterator[tuple[str, Any]]:
    """Each with its name. `script/types.d.ts` gives their shapes."""
    analysis, history = subject.analysis, subject.history
    rows, table = Rows(analysis), CorrespondenceTable(analysis)
    sharing, experts = Sharing.of(analysis, rows.languages), experts_data(subject.experts, rows)
    yield "words", {"rows": rows.columns(table, subject.typed), "sets": rows.sets()}
    yield "sharing", {name: x.tolist() for name, x in sharing._asdict().items()}
    theirs = experts.pop("rows") if experts else {}
    yield "experts", theirs
    yield "trees", tree_data(history, rows)
    yield "protoforms", protoform_data(history, rows)
    yield "patterns", pattern_data(history, rows)
    evidence = Evidence(subject, rows)
    for n in range(len(rows.concepts)):
        yield f"concept-{n}", evidence.of(n)
    for n, tables in enumerate(tables_of(table, rows.languages, sharing.shares)):
        yield f"pairs-{n}", tables
    for n, (sounds, laws) in enumerate(
        zip(rows.inventories(), law_data(history, rows), strict=True)
    ):
        yield f"language-{n}", {"sounds": sounds, "laws": laws}
    core = {
        "languages": rows.languages,
        "concepts": rows.concepts,
        "groups": [[rows.language[x] for x in own] for own in history.groups.only(rows.languages)],
        "segments": rows.segments(),
        "classes": ["vowel", *CLASSES, "tone"],
        "partial": analysis.partial,
        "doubtful": hundredths(DOUBTFUL_GUESS),
        "likely": hundredths(LIKELY),
        "notes": subject.summary[1:],
        "steps": [_step(x, bool(experts)) for x in subject.steps],
        "experts": experts and experts | {"words": len(theirs)},
        "history": {
            "known": bool(history.families),
            "daughters": [
                rows.language[x]
                for family in history.families
                for x in sorted(family.tree.languages)
                if x in rows.language
            ],
            "remark": history.remark,
        },
    }
    yield "core", core


def _step(step: Step, is_scored: bool) -> list:
    scores = [round(x, 3) for x in step.scores] if step.scores and is_scored else None
    return [step.name, step.sets, round(step.confidence, 2), scores]


def name_of(lexicon: Lexicon) -> str:
    if lexicon.joining:
        return " + ".join(dict.fromkeys(lexicon.table.cells(SOURCE)))
    path = Path(lexicon.table.name)
    if not lexicon.cldf_metadata:
        return path.name
    return (path.parent.parent if path.parent.name == "cldf" else path.parent).name


def in_words(settings: Mapping[str, Any]) -> str:
    """All that decided the result, for someone who would cite or repeat it."""

    def plain(value: Any) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(map(plain, value))
        return f"{value:g}" if isinstance(value, float) else str(value)

    def phrase(name: str, value: Any) -> str:
        return {
            "model": f"the {value} model",
            "cluster_method": f"groups of words joined {_METHODS.get(str(value))}",
            "partial": "sets of morphemes",
            "known": "the dataset's own sets kept",
            "sets": f"the {value}",
            "proto": f"the proto-forms of {value}",
            "patterns": f"the proto-sounds of {value}",
            "tree": f"the tree of {value}",
            "laws": f"the laws of {value}",
            "answers": f"the proto-forms of {value}",
            "asjp": "forms in ASJP code",
            "one_family": "all languages taken as one family",
            "exclude_language": f"without {plain(value)}",
            "weights": counted(len(value), "known correspondence") if name == "weights" else "",
        }.get(name, f"{name.replace('_', ' ')} {plain(value)}")

    return "; ".join(phrase(name, value) for name, value in settings.items() if value is not None)
