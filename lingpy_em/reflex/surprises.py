"""Predicting each recorded word from its cognates, to find those that do not fit."""

from collections.abc import Collection

from lingpy_em.reflex.default.model import Recorded
from lingpy_em.reflex.departures import departures, doubt_about
from lingpy_em.reflex.field_list import Surprise
from lingpy_em.reflex.sets import ReflexSets, reflex
from lingpy_em.support.workers import Workers


def find_surprises(
    sets: ReflexSets, languages: Collection[str], workers: Workers
) -> list[Surprise]:
    """Every word that has a cognate in another language, the most surprising first."""
    targets = dict(zip(languages, sets.numbers(languages), strict=True))
    words = [
        (number, member)
        for number, members in enumerate(sets.sets)
        for member in members
        if len(sets.reflexes[number]) > 1 and member.word.language in targets
    ]
    recorded = [Recorded(sets.reflexes[n], targets[m.word.language], reflex(m)) for n, m in words]
    answers = sets.counts(workers).check(recorded, workers)
    found = [
        Surprise(
            member,
            sets.ids[number],
            *doubt_about(morphemes),
            sets.spelt(prediction.form),
            prediction.probability,
            [(sets.spelt(a), sets.spelt(b)) for a, b in departures(morphemes)],
            sets.members(number, sources),
        )
        for (number, member), (prediction, morphemes, sources) in zip(words, answers, strict=True)
    ]
    return sorted(found, key=lambda surprise: -surprise.bits)
