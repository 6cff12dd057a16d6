"""What the page's script gets, in parts. It unpacks a part only when a view needs it."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.data.analysis import DOUBTFUL_GUESS
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sharing import Sharing
from lingpy_em.data.sources import SOURCE
from lingpy_em.report.correspondences import paired, tables_of
from lingpy_em.report.evidence import (
    GLOSSES_IN_PART,
    LIKELY,
    ConceptEvidence,
    Finding,
    by_concept,
    irregular_sounds,
    signs_of_loans,
)
from lingpy_em.report.experts import experts_data
from lingpy_em.report.history import law_data, pattern_data, protoform_data, tree_data
from lingpy_em.report.questions import first_questions
from lingpy_em.report.rows import CLASSES, Rows, hundredths
from lingpy_em.report.subject import History, Step, Subject
from lingpy_em.support.errors import counted

_METHODS = {
    "upgma": "by their mean",
    "single": "by their best pair",
    "complete": "by their worst pair",
}


class Parts(NamedTuple):
    """Some parts, each made when it is asked for. `script/types.d.ts` gives their shapes."""

    #: What they add to the part "core".
    core: dict[str, Any]
    makers: dict[str, Callable[[], Any]]
    #: For the evidence on single rows.
    findings: list[Finding]


def parts_of(subject: Subject) -> Iterator[tuple[str, Any]]:
    """Give all that a saved report holds, each part with its name."""
    rows, table = Rows(subject.analysis), CorrespondenceTable(subject.analysis)
    counts, history = counted_parts(subject, rows, table), history_parts(subject.history, rows)
    cells = list(zip(subject.typed, subject.notes, strict=True))
    yield "words", (words := rows.words(range(len(rows.placed)), table, cells.__getitem__))
    yield from ((name, make()) for name, make in (counts.makers | history.makers).items())
    findings = by_concept(rows, counts.findings, history.findings)
    groups = subject.history.groups
    evidence = ConceptEvidence(rows, subject.weighed, groups, findings, subject.candidates)
    for n in range(0, len(rows.concepts), GLOSSES_IN_PART if subject.candidates else 1):
        yield f"concept-{n}", evidence.of(n)
    yield "questions", first_questions(subject, rows)
    # A browser keeps the reader's decisions under this name. They name rows and sets by number.
    name = zlib.crc32(repr([words["rows"][x] for x in ("word", "set", "origin")]).encode())
    yield "core", {"id": f"lingpy-em {name}"} | fixed_core(rows) | counts.core | history.core


def fixed_core(rows: Rows) -> dict[str, Any]:
    return {
        "languages": rows.languages,
        "concepts": rows.concepts,
        "classes": ["vowel", *CLASSES, "tone"],
        "partial": rows.analysis.partial,
        "doubtful": hundredths(DOUBTFUL_GUESS),
        "likely": hundredths(LIKELY),
    }


def counted_parts(subject: Subject, rows: Rows, table: CorrespondenceTable) -> Parts:
    """These follow from all the sets together."""
    is_across = subject.weighed.model.across_meanings
    are_dictionaries = is_across and not subject.weighed.lexicon.has_concepts
    count = Sharing.of_dictionaries if are_dictionaries else Sharing.of
    sharing = count(subject.analysis, rows.languages)
    experts, is_paired = experts_data(subject.experts, rows, is_across), paired(sharing.shares)
    theirs, groups = experts.pop("rows") if experts else {}, subject.history.groups
    makers: dict[str, Callable[[], Any]] = {
        "sharing": lambda: {name: x.tolist() for name, x in sharing._asdict().items()},
        "experts": theirs.copy,
    }
    for n, sounds in enumerate(rows.inventories()):
        makers[f"pairs-{n}"] = partial(tables_of, table, rows.languages, is_paired, n)
        makers[f"sounds-{n}"] = sounds.copy
    core = {
        "across": is_across,
        "areDictionaries": are_dictionaries,
        "conceptsInPart": GLOSSES_IN_PART if is_across else 1,
        "senses": _senses(subject.weighed.lexicon, rows) if is_across else [],
        "headline": subject.summary[0],
        "notes": subject.summary[1:],
        "groups": [[rows.language[x] for x in own] for own in groups.only(rows.languages)],
        "steps": [_step(x, bool(experts)) for x in subject.steps],
        "experts": experts and experts | {"words": len(theirs)},
    }
    return Parts(core, makers, list(signs_of_loans(subject, rows)))


def _senses(lexicon: Lexicon, rows: Rows) -> list[list[int]]:
    """Give the rows of each entry that has several senses."""
    entries = (own for word, own in lexicon.senses.items() if word == own[0])
    return sorted(sorted(n for n in map(rows.of_word, own) if n is not None) for own in entries)


def history_parts(history: History, rows: Rows) -> Parts:
    makers: dict[str, Callable[[], Any]] = {
        "trees": tree_data(history, rows).copy,
        "protoforms": protoform_data(history, rows).copy,
        "patterns": pattern_data(history, rows).copy,
    }
    makers |= {f"laws-{n}": laws.copy for n, laws in enumerate(law_data(history, rows))}
    tips = (name for family in history.families for name in sorted(family.tree.languages))
    about = {
        "known": bool(history.families),
        "daughters": [rows.language[name] for name in tips if name in rows.language],
        "remark": history.remark,
    }
    return Parts({"history": about}, makers, list(irregular_sounds(history, rows)))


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
            "across_meanings": "sets across meanings",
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
