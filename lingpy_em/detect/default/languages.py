"""Each language's words, with all that the default model needs to know of them."""

from typing import NamedTuple

import numpy as np

from lingpy_em.arrays import Floats, Indices
from lingpy_em.detect.corpus import Corpus, Spellings
from lingpy_em.detect.default.chance import Panel, choose_panel
from lingpy_em.detect.default.labels import label_sounds, number_tones
from lingpy_em.detect.default.roles import role_inputs, roles_from
from lingpy_em.detect.default.similarity import Sounds
from lingpy_em.network import Network
from lingpy_em.parallel import Workers


class Language(NamedTuple):
    number: int
    words: Spellings
    #: Its sounds, as places among those of the corpus, and their relative frequencies.
    inventory: Indices
    frequencies: Floats
    #: These two have a row for each sound of each word.
    roles: Floats
    labels: Floats
    panel: Panel
    #: For each word, the set that the user has put it in, or UNJUDGED, or LOAN.
    judged: Indices


def prepare_languages(
    corpus: Corpus, sounds: Sounds, network: Network, judged: Indices, seed: int, workers: Workers
) -> list[Language]:
    tones = number_tones(corpus.spoken)

    def prepare(number: int) -> Language:
        words, inventory = corpus.spellings[number], corpus.inventories[number]
        own = slice(*corpus.language_starts[number : number + 2])
        labels = label_sounds(corpus.spoken[own], inventory[words.sounds], sounds, tones)
        roles = roles_from(network(role_inputs(words, labels)), words.starts)
        frequencies = (np.bincount(words.sounds) / len(labels)).astype(np.float32)
        panel = choose_panel(words, roles, np.random.default_rng([seed, number]))
        return Language(number, words, inventory, frequencies, roles, labels, panel, judged[own])

    return list(workers.map(prepare, range(len(corpus.languages)), "Reading the words"))
