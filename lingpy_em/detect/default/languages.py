"""Each language's words, with all that the default model needs to know of them."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from lingpy_em.data.content_order import digest
from lingpy_em.detect.corpus import UNJUDGED, Corpus, NumberedWords
from lingpy_em.detect.default.chance import Panel, choose_panel
from lingpy_em.detect.default.labels import label_sounds, number_tones
from lingpy_em.detect.default.roles import role_inputs, roles_from
from lingpy_em.detect.default.similarity import Sounds
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.network import Network
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import Pronunciation
from lingpy_em.support.workers import Workers


class Language(NamedTuple):
    number: int
    words: NumberedWords
    #: Its sounds, as places among those of the corpus, and their relative frequencies.
    inventory: Indices
    frequencies: Floats
    #: These two have a row for each sound of each word.
    roles: Floats
    labels: Floats
    panel: Panel
    #: A random number, drawn by so few of its words that most edits leave it as it is.
    draw: int
    #: For each word, the set that the user has put it in, or UNJUDGED, or LOAN.
    judged: Indices


class _Languages(list[Language]):
    #: The map that gave their roles.
    network: Network


#: By corpus and seed, those that are still in use. So the test of relatedness gets the detector's.
_prepared = WeakValueDictionary[tuple[Corpus, int], _Languages]()


def prepare_languages(
    corpus: Corpus, sounds: Sounds, network: Network, seed: int, workers: Workers
) -> list[Language]:
    """Describe each language's words. All are UNJUDGED."""
    if (earlier := _prepared.get((corpus, seed))) and earlier.network is network:
        return earlier
    tones = number_tones(corpus.spoken)

    def prepare(number: int) -> Language:
        words, inventory = corpus.numbered[number], corpus.inventories[number]
        own = slice(*corpus.language_starts[number : number + 2])
        labels = label_sounds(corpus.spoken[own], inventory[words.sounds], sounds, tones)
        roles = roles_from(np.ascontiguousarray(network(role_inputs(words, labels))), words.starts)
        frequencies = (np.bincount(words.sounds) / len(labels)).astype(np.float32)
        draws = _draws(corpus.spoken[own], seed)
        drawn = choose_panel(words, roles, draws), digest(*np.sort(draws)[:8].tolist()) >> 1
        judged = np.full(len(draws), UNJUDGED)
        return Language(number, words, inventory, frequencies, roles, labels, *drawn, judged)

    # Most of this is Python's work, which threads would only slow down.
    numbers = range(len(corpus.languages))
    languages = _Languages(workers.serial().map(prepare, numbers, "Reading the words"))
    languages.network, _prepared[corpus, seed] = network, languages
    return languages


def _draws(words: list[Pronunciation], seed: int) -> Indices:
    """A random number for each word, drawn by its sounds. Homonyms each have their own."""
    seen: dict[Form, int] = defaultdict(int)
    draws = []
    for word in words:
        seen[word.sounds] += 1
        draws.append(digest(seed, "".join(word.sounds), seen[word.sounds]) >> 1)
    return np.array(draws, np.int64)
