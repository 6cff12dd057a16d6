"""Predicting the reflexes that the languages of a wordlist lack."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache, partial

import numpy as np

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word
from lingpy_em.phonetics.form import spoken
from lingpy_em.reflex.default.explanation import Explained
from lingpy_em.reflex.field_list import PredictedSound, Prediction
from lingpy_em.reflex.model import Question
from lingpy_em.reflex.possible import PossibleForms
from lingpy_em.reflex.presence import presence_in
from lingpy_em.reflex.sets import ReflexSets
from lingpy_em.reflex.shifts import Vocabularies
from lingpy_em.reflex.witnesses import Witnesses
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers

ALTERNATIVES = 4
MAX_PREDICTIONS = 300_000
#: Set by hand. A set is worth asking for if the language's relatives make it this likely. Beside
#: another word, more is needed: it must probably have had the set, to keep it in any meaning.
WORTH, WORTH_BESIDE_ANOTHER = 0.05, 0.3


def fill_gaps(
    lexicon: Lexicon,
    reflex_sets: ReflexSets,
    languages: Collection[str],
    top: int | None,
    all_sets: bool,
    workers: Workers,
) -> list[Prediction]:
    """Those that the linguist is likeliest to hear come first."""
    targets = reflex_sets.numbers(languages)
    presence = presence_in(reflex_sets, targets)
    is_worth = presence.expected >= np.where(presence.is_recorded, WORTH_BESIDE_ANOTHER, WORTH)
    if not reflex_sets.has_concepts:  # most entries are of one language alone, and need not be old
        fewest = [min(len(reflex_sets.relatives[x]) - 1, 2) for x in targets]
        is_worth &= reflex_sets.present.sum(1, keepdims=True) >= fewest
    places = {target: place for place, target in enumerate(targets)}
    gaps = [
        (number, Question(reflexes, target))
        for number, reflexes in enumerate(reflex_sets.reflexes)
        for target, place in places.items()
        if target not in reflexes
        and (all_sets or is_worth[number, place])
        and not reflex_sets.relatives[target].isdisjoint(reflexes)
    ]
    if len(gaps) > MAX_PREDICTIONS:
        raise InputError(
            f"{lexicon.table.name}: {len(gaps)} words to predict; the limit is {MAX_PREDICTIONS}, "
            "so name some languages with --language"
        )
    possible = dict(zip(targets, _possible_forms(lexicon, languages), strict=True))
    answers = reflex_sets.counts(workers).explain(
        [question for _, question in gaps],
        lambda target, form: form in possible[target],
        workers,
    )
    has = [float(presence.probability[number, places[x.target]]) for number, x in gaps]
    order = sorted(range(len(gaps)), key=lambda i: -has[i] * answers[i].candidates[0].probability)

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
        language, concepts = reflex_sets.languages[question.target], reflex_sets.concepts(number)
        best, *others = ((reflex_sets.spelt(form), p) for form, p in answer.candidates)
        predictions.append(
            Prediction(
                language,
                concepts,
                reflex_sets.ids[number],
                *best,
                has[i],
                others[:ALTERNATIVES],
                [word for concept in concepts for word in recorded[language, concept]],
                vocabularies.similar(language, answer.candidates, concepts),
                reflex_sets.members(number, answer.sources),
                _sounds(answer, reflex_sets, witnesses(language)),
            )
        )
    return predictions


def _possible_forms(lexicon: Lexicon, languages: Collection[str]) -> list[PossibleForms]:
    forms = defaultdict(list)
    for word in lexicon.words:
        if word.usable and not word.is_prediction:
            forms[word.language].append(spoken(word.segments))
    return [PossibleForms(forms[name]) for name in languages]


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
