"""Predicting each recorded word from its cognates, to find those that do not fit."""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.field_list import Surprise
from lingpy_em.reflex.forms import plain
from lingpy_em.reflex.model import Question
from lingpy_em.reflex.sets import ReflexSets, reflex
from lingpy_em.support.workers import Workers, progress_bar

#: The sets are left out in this many parts, so that nothing of a word bears on its own prediction.
FOLDS = 10


def find_surprises(
    reflex_sets: ReflexSets, languages: Collection[str], workers: Workers
) -> list[Surprise]:
    """Every word that has a cognate in another language, the most surprising first.

    A word is as surprising as its oddest place: a sum would bury typos under long compounds.
    """
    shared = [i for i, reflexes in enumerate(reflex_sets.reflexes) if len(reflexes) > 1]
    folds = [shared[fold::FOLDS] for fold in range(min(FOLDS, len(shared)))]
    found: list[Surprise] = []
    with progress_bar("Checking", len(folds), workers.progress) as bar:
        for fold in folds:
            found += _check(reflex_sets, fold, languages, workers.silent())
            bar.update()
    return sorted(found, key=lambda surprise: -surprise.bits)


def _check(
    reflex_sets: ReflexSets, fold: list[int], languages: Collection[str], workers: Workers
) -> Iterator[Surprise]:
    words = [(i, m) for i in fold for m in reflex_sets.sets[i] if m.word.language in languages]
    questions = []
    for i, member in words:
        (target,) = reflex_sets.numbers([member.word.language])
        questions.append(
            Question({k: w for k, w in reflex_sets.reflexes[i].items() if k != target}, target)
        )
    recorded = [reflex(member) for _, member in words]
    answers = reflex_sets.counts(workers, without=set(fold)).check(questions, recorded, workers)
    for (i, member), (prediction, bits, sources) in zip(words, answers, strict=True):
        expected = reflex_sets.spelt(prediction.form)
        yield Surprise(
            member,
            reflex_sets.ids[i],
            bits,
            expected,
            prediction.probability,
            _differences(reflex_sets.spelt(plain(member.form)), expected),
            reflex_sets.members(i, sources),
        )


def _differences(recorded: Form, expected: Form) -> list[tuple[Form, Form]]:
    stretches = SequenceMatcher(None, recorded, expected).get_opcodes()
    return [(recorded[a:b], expected[c:d]) for kind, a, b, c, d in stretches if kind != "equal"]
