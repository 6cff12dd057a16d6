"""Predicting the reflexes that the languages of a wordlist lack."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache, partial

from lingpy_em.data.analysis import concepts_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word
from lingpy_em.reflex.default.explanation import Explained
from lingpy_em.reflex.field_list import PredictedSound, Prediction
from lingpy_em.reflex.model import Question
from lingpy_em.reflex.sets import ReflexSets
from lingpy_em.reflex.shifts import Vocabularies
from lingpy_em.reflex.witnesses import Witnesses
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers

ALTERNATIVES = 4
MAX_PREDICTIONS = 300_000


def fill_gaps(
    lexicon: Lexicon,
    reflex_sets: ReflexSets,
    languages: Collection[str],
    top: int | None,
    workers: Workers,
) -> list[Prediction]:
    """The likeliest first."""
    targets = reflex_sets.numbers(languages)
    gaps = [
        (number, Question(reflexes, target))
        for number, reflexes in enumerate(reflex_sets.reflexes)
        for target in targets
        if target not in reflexes and not reflex_sets.relatives[target].isdisjoint(reflexes)
    ]
    if len(gaps) > MAX_PREDICTIONS:
        raise InputError(
            f"{lexicon.table.name}: {len(gaps)} words to predict; the limit is {MAX_PREDICTIONS}, "
            "so name some languages with --language"
        )
    answers = reflex_sets.counts(workers).explain([question for _, question in gaps], workers)
    order = sorted(range(len(gaps)), key=lambda i: -answers[i].candidates[0].probability)

    recorded: dict[tuple[str, str], list[Word]] = defaultdict(list)
    for word in sorted(
        (w for w in lexicon.words if w.usable and not w.is_prediction),
        key=lambda word: word.segments,
    ):
        recorded[word.language, word.concept].append(word)
    shared = (
        one for one, x in zip(reflex_sets.sets, reflex_sets.reflexes, strict=True) if len(x) > 1
    )
    explained = {member.word for one in shared for member in one}
    vocabularies, predictions = Vocabularies(lexicon, explained), []
    witnesses = cache(partial(Witnesses, reflex_sets.correspondences))
    for i in order[:top]:
        (number, question), answer = gaps[i], answers[i]
        language, concepts = (
            reflex_sets.languages[question.target],
            concepts_of(reflex_sets.sets[number]),
        )
        best, *others = ((reflex_sets.spelt(form), p) for form, p in answer.candidates)
        predictions.append(
            Prediction(
                language,
                concepts,
                reflex_sets.ids[number],
                *best,
                others[:ALTERNATIVES],
                [word for concept in concepts for word in recorded[language, concept]],
                vocabularies.similar(language, answer.candidates, concepts),
                reflex_sets.members(number, answer.sources),
                _sounds(answer, reflex_sets, witnesses(language)),
            )
        )
    return predictions


def _sounds(
    answer: Explained, reflex_sets: ReflexSets, witnesses: Witnesses
) -> list[PredictedSound]:
    sources = [reflex_sets.languages[source] for source in answer.sources]
    return [
        PredictedSound(
            reflex_sets.spelt(segments),
            probability,
            witnesses.of(
                segments, list(zip(sources, reflex_sets.spelt(tuple(cells)), strict=True))
            ),
        )
        for segments, probability, cells in answer.steps
    ]
