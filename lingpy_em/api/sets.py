"""A dataset's cognate sets: the experts', a column's, those of an earlier run, or detected ones."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Boundaries
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.models import detect
from lingpy_em.detect.relatedness.grouping import Grouping
from lingpy_em.detect.units import Units
from lingpy_em.formats.columns.set_columns import given_under, header_now, known_sets, ours_named
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers

#: A list is finished if no more of its words than this are unjudged.
UNFINISHED = 0.1


class ChosenSets(NamedTuple):
    #: Whose sets they are, as part of a sentence.
    whose: str
    analysis: Analysis
    #: On the words that were left out, a sentence each.
    notes: list[str]
    grouping: Grouping


def choose_sets(
    lexicon: Lexicon,
    choice: str | None,
    partial: bool,
    workers: Workers,
    unused: Collection[str] = (),
) -> ChosenSets:
    """Sets that the dataset has are never detected again; words that have none may be placed.

    :param choice: "expert", "partial", "completed", "detected" or a column; None for what there is.
    :param partial: Whether sets of morphemes are asked for.
    :param unused: Languages that must have no bearing on a detection.
    """
    choice = choice or _default_choice(lexicon, partial)
    whose, found = _chosen(lexicon, choice, partial)
    if choice in ("completed", "detected"):
        found = _placed(lexicon, found, unused, workers)
    if not (analysis := found.exported()):
        problem = f"{lexicon.table.name}: there are no {whose}; try --sets detected"
        raise InputError((choice == "expert" and lexicon.given.objections[partial]) or problem)
    words = list(zip(lexicon.words, found.memberships, analysis.memberships, strict=True))
    counts = {
        "Words left out as unjudged (--sets completed would use them)": sum(
            word.usable and word.language not in unused and not any_set
            for word, any_set, _ in words
        ),
        "Words left out, since you took them out of their set": sum(a != b for _, a, b in words),
        "Judgements that are marked as doubtful, and count like the others": sum(
            m.doubtful for _, m in analysis
        ),
        "Words left out as predictions, since they begin with ?": sum(
            word.is_prediction for word in lexicon.words
        ),
    }
    notes = [f"{what}: {n}" for what, n in counts.items() if n]
    if partial and whose == "detected sets":
        notes += Boundaries.of(lexicon.words).notes()
    return ChosenSets(
        whose, analysis, notes, Grouping(analysis, lexicon.as_written().families, workers)
    )


def _default_choice(lexicon: Lexicon, partial: bool) -> str:
    """The experts' sets if they are finished, else completed by ours, else ours."""
    given, output = lexicon.given, lexicon.output
    kind = partial or lexicon.partial
    if not (theirs := given.sets[kind]):
        if kind and given.sets[False] and not lexicon.ours(kind):
            raise InputError(
                f"{lexicon.table.name}: its sets are of whole words; "
                "for others, add --sets detected"
            )
        return "detected"
    usable = [
        found for word, found in zip(lexicon.words, theirs.memberships, strict=True) if word.usable
    ]
    ours = lexicon.ours(kind)
    continued = ours and output and (output.kept_known or ours.judged())
    if continued or usable.count(()) > UNFINISHED * len(usable):
        return "completed"
    return "partial" if kind else "expert"


def _chosen(lexicon: Lexicon, choice: str, partial: bool) -> tuple[str, Analysis]:
    if choice in ("expert", "partial"):
        kind = partial or choice == "partial"
        whose = "experts' partial sets" if kind else "experts' sets"
        return whose, lexicon.judgements(kind)
    if choice == "completed":
        start = known_sets(lexicon, True, partial or lexicon.partial)
        return "experts' sets, completed by detection", start
    if choice == "detected":
        start = lexicon.ours(partial or bool(lexicon.output and lexicon.output.written.partial))
        whose = "sets in the file, with your corrections" if start.judged() else "sets in the file"
        return whose if start else "detected sets", start
    whose, choice = f"sets in the column {choice}", header_now(lexicon, choice)
    if (ours := ours_named(lexicon, choice)) is not None:
        return whose, lexicon.ours(ours)
    if lexicon.table.column([choice]) is None:
        raise InputError(
            f"{lexicon.table.name}: no column {choice!r}; "
            "sets must be expert, partial, completed, detected or a column"
        )
    given = given_under(lexicon, choice)
    return whose, replace(given.sets[given.of_morphemes], loans=lexicon.loans())


def _placed(
    lexicon: Lexicon, start: Analysis, unused: Collection[str], workers: Workers
) -> Analysis:
    excluded = {*unused, *(lexicon.output.excluded if lexicon.output else ())}
    if all(lexicon.words[row].language in excluded for row in start.unplaced()):
        return start
    units = Units.holding(lexicon, start, unused=unused)
    return detect(units, DefaultDetector(), [], workers).analysis
