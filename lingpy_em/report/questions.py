"""Questions about the sets, as the page's script takes them."""

from itertools import islice
from typing import Any

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.sets import align_forms
from lingpy_em.data.analysis import SetId
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.detect.cognate_candidates import CognateCandidates
from lingpy_em.detect.questions import Questions, SetQuestion
from lingpy_em.report.rows import Rows, hundredths
from lingpy_em.report.subject import Subject

#: So many words of each group are shown. A saved report has so many questions at most.
WORDS_SHOWN, MOST_QUESTIONS = 7, 200


def question_data(
    questions: list[SetQuestion], rows: Rows, candidates: CognateCandidates | None
) -> list[dict[str, Any]]:
    """The words of both groups are aligned with each other.

    :param candidates: Across meanings.
    """
    groups = [[[rows.at[place] for place in group] for group in x.groups] for x in questions]
    shown = [[rows.placed[n] for group in own for n in group[:WORDS_SHOWN]] for own in groups]
    words = rows.analysis.words
    sets = [CognateForms([words[i].stretch(m.span) for i, m in own]) for own in shown]
    data = []
    for question, own, forms in zip(
        questions, groups, align_forms(sets) if sets else (), strict=True
    ):
        cells, first = list(map(rows.cells, forms)), len(own[0][:WORDS_SHOWN])
        asked = (words[group[0][0]] for group in question.groups)
        data.append(
            {
                "isMerger": question.is_merger,
                "groups": own,
                "probability": hundredths(question.probability),
                "cells": (cells[:first], cells[first:]),
                "meaning": candidates.meaning(*asked) if candidates else "",
            }
        )
    return data


def first_questions(subject: Subject, rows: Rows) -> list[dict[str, Any]]:
    """A saved report cannot think again after an answer, so no two of these share a set."""
    if all(m.origin.is_linguists for _, m in rows.placed):
        return []
    ranked = Questions(subject.weighed.fitted, Worksheet(subject.analysis)).ranked()
    chosen, taken = [], set[SetId]()
    for question in islice(ranked, 2 * MOST_QUESTIONS):
        sets = {rows.placed[rows.at[group[0]]][1].set_id for group in question.groups}
        if taken.isdisjoint(sets):
            chosen.append(question)
            taken |= sets
    return question_data(chosen[:MOST_QUESTIONS], rows, subject.candidates)
