"""How probably a language has a word of a set for the set's concept.

The evidence is which of its relatives have one, and how near they are. Two logistic regressions
weigh this. They are fitted to the list itself, with each language's own words left out in turn.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from lingpy_em.data.sharing import Sharing
from lingpy_em.numeric.arrays import Doubles, Floats, logistic
from lingpy_em.numeric.regression import fit_logistic
from lingpy_em.reflex.forms import by_vocabulary
from lingpy_em.reflex.sets import ReflexSets

#: A relative's vote is its share of cognates to these powers: by the branch, and by the nearest.
_POWERS = 2, 8
#: The weights that a short list stays near: of each vote, of the voters' nearness, and the bias.
_START = np.array([0.6, 0.4, 0.0, 0.0])
#: The bias, where the language has another word.
_SECOND_WORD = -3.0
#: The regressions are fitted to a sample, which bounds the time.
_MOST_LANGUAGES, _MOST_EXAMPLES = 50, 100_000


class Presence(NamedTuple):
    """All by set and target."""

    #: Whether it has any word for the set's concepts.
    is_recorded: np.ndarray
    #: The probability that its word is of this set, before we look at any that it has.
    expected: Floats
    #: The same where it has none; else the probability of a second word.
    probability: Floats


def presence_in(sets: ReflexSets, targets: Sequence[int]) -> Presence:
    if not sets.has_concepts:
        return _in_dictionaries(sets, targets)
    has, has_other, is_recorded = _words_of(sets)
    shares = Sharing.of(sets.analysis, sets.languages).shares
    languages = list(by_vocabulary(sets.reflexes))
    sample = languages[:: 1 + len(languages) // _MOST_LANGUAGES]
    inputs, outcomes = _inputs(has, is_recorded, shares, sample), has[:, sample]
    # Without the language itself, a set of its own would not be there to ask about.
    is_shared = has.sum(1, keepdims=True) > outcomes
    fits = [
        _fitted(inputs[among], outcomes[among], start)
        for among, start in (
            (is_shared & is_recorded[:, sample], _START),
            (is_shared & has_other[:, sample], np.append(_START[:-1], _SECOND_WORD)),
        )
    ]
    inputs, is_recorded = _inputs(has, is_recorded, shares, targets), is_recorded[:, targets]
    first, second = (logistic(np.einsum("slk,k->sl", inputs, x.astype(np.float32))) for x in fits)
    # Some languages were recorded with many synonyms, and some with none.
    asked = has_other[:, targets] & (has.sum(1, keepdims=True) > has[:, targets])
    found, due = (np.sum(x, 0, float, where=asked) for x in (has[:, targets], second))
    second = np.minimum(first, second * ((found + 2) / (due + 2)).astype(np.float32))
    return Presence(is_recorded, first, np.where(is_recorded, second, first))


def _in_dictionaries(sets: ReflexSets, targets: Sequence[int]) -> Presence:
    """Give the chance of an entry with any meaning. No gloss tells where one is lacking."""
    has, chances = sets.present > 0, []
    for target in targets:  # each has a fit of its own, since dictionaries differ so much in size
        inputs = _inputs(has, np.ones_like(has), sets.overlaps, [target])[:, 0]
        is_shared = has.sum(1) > has[:, target]
        weights = _fitted(inputs[is_shared], has[is_shared, target], _START)
        chances.append(logistic(np.einsum("sk,k->s", inputs, weights.astype(np.float32))))
    chance = np.column_stack(chances)
    return Presence(np.zeros(chance.shape, bool), chance, chance)


def _words_of(sets: ReflexSets) -> np.ndarray:
    """By set and language: whether it has a word of the set, one of a rival set, and any word."""
    numbers = {name: number for number, name in enumerate(sets.languages)}
    places = [{(m.word.concept, numbers[m.word.language]) for m in own} for own in sets.sets]
    in_sets, recorded = (defaultdict(lambda: np.zeros(len(numbers), int)) for _ in range(2))  # type: ignore[var-annotated]
    for concept, language in chain.from_iterable(places):
        in_sets[concept][language] += 1
    for word in sets.analysis.words:  # a loan or an unjudged word is one too
        if word.usable and not word.is_prediction:
            recorded[word.concept][numbers[word.language]] = 1
    found = np.zeros((3, len(places), len(numbers)), bool)
    for number, own in enumerate(places):
        concepts = {concept for concept, _ in own}
        count = np.bincount([language for _, language in own], minlength=len(numbers))
        every, any_word = (sum(x[concept] for concept in concepts) for x in (in_sets, recorded))
        found[:, number] = count, every > count, any_word
    return found


def _inputs(
    has: np.ndarray, is_recorded: np.ndarray, shares: Doubles, languages: Sequence[int]
) -> Floats:
    """By set, one of these languages, and input."""
    inputs = np.ones((len(has), len(languages), len(_START)), np.float32)
    nearness = ((shares + 0.01) * ~np.eye(len(shares), dtype=bool))[:, languages]
    for k, power in enumerate(_POWERS):
        # Whole numbers, so that their sums are exact in any order.
        weights = np.round(2**30 * (nearness / nearness.max(0)) ** power)
        votes, voters = has @ weights, is_recorded @ weights
        share = np.minimum(votes / (voters + 1), 1)
        inputs[..., k] = np.log((share + 0.01) / (1.01 - share))
    inputs[..., len(_POWERS)] = np.log((voters / 2**30) ** (1 / power) * nearness.max(0) + 0.01)
    return inputs


def _fitted(inputs: Floats, outcomes: np.ndarray, start: Doubles) -> Doubles:
    """The examples are sorted, so that their order in the list has no bearing on the sample."""
    order = np.lexsort((outcomes, *inputs.T))[:: 1 + len(outcomes) // _MOST_EXAMPLES]
    return fit_logistic(inputs[order].astype(float), outcomes[order], start, steps=25)
