"""Fit the four networks that reconstruct proto-forms.

python -m training.reconstruction            # fits them, and writes the shipped file
python -m training.reconstruction --check    # leaves out families in turn, and scores them
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.sites import symbol_of
from lingpy_em.history.reconstruction.choices import EMPTY, SHIPPED, Inputs, shipped, stacked
from lingpy_em.history.reconstruction.evidence import RAREST, SOUND_SHARES, SiteEvidence
from lingpy_em.history.reconstruction.model import FIRST, SECOND, STEERED, WORDS, ProtoModel, ranked
from lingpy_em.history.reconstruction.steering import (
    Steering,
    aligned_with,
    labels_in,
)
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.shipped import Arrays, network_arrays, save_arrays
from lingpy_em.support.workers import Workers
from testbed import data
from testbed.protoforms import TUNING, ListScores, ProtoList, list_scores, proto_lists
from testbed.sound_change import PROTO
from testbed.tools import MEAN, means, show
from training.families import DRIFTING, REGULAR, any_kind, family_of, for_seeds, root_lists
from training.network import fit_ranker

#: The simulated families that each network of the draft learns from; and the sites taken of each.
#: The sites of one family are much alike, so many families count for more than many sites.
FAMILIES, SITES = {FIRST: range(1_200), SECOND: range(1_200, 4_000)}, 150
#: The numbers of forms that a trial gives. A larger one than a list has means nine in ten.
GIVEN = 1, 3, 5, 10, 10, 25, 25, 50, 120, 1000
#: The sets that a trial asks for.
ASKED = 40
#: For each kind of list, its share of the examples of the steering.
SHARES = {"real": 0.35, "simulated": 0.3, "daughter": 0.35}
#: So many of those lists are simulated.
STEERED_FAMILIES = 120
#: Each network's hidden layers, steps, and the noise on its inputs.
PLANS = {
    FIRST: ((64, 32), 30_000, 0.5),
    SECOND: ((64, 32), 40_000, 0.4),
    STEERED: ((48, 24), 5_000, 0.3),
    WORDS: ((12,), 1_500, 0.05),
}
#: The lists that `--check` leaves out together.
FOLDS = (
    ("Tukanoan", "Aztecan"),
    ("Panoan", "Alor-Pantar"),
    ("Micronesian", "Chuukic", "Arawan", "Oceanic", "Polynesian"),
)
_ONE_CORE = Workers(1)


class TrainingList(NamedTuple):
    #: A key of SHARES. In a "daughter", one real language stands in for the proto-language.
    kind: str
    words: ProtoList


class Rankings(NamedTuple):
    names: list[str]
    rows: Floats
    candidates: Indices
    #: The right candidate, or one that is not listed.
    right: Indices


def sources() -> Iterator[TrainingList]:
    for one in proto_lists(TUNING):
        yield TrainingList("real", one)
    rng = random.Random(0)
    real = {file.rpartition("/")[2] for file, _, _ in TUNING.values()}
    for name, lexicon in root_lists().items():
        if name not in real and len(lexicon.languages.names) < 40:
            for language in rng.sample(lexicon.languages.names, 2):
                others = [x for x in lexicon.languages.names if x != language]
                left_out = rng.sample(others, len(others) - min(len(others), rng.randint(3, 9)))
                one = ProtoList(name, lexicon, language, left_out)
                if len(one.experts) >= 60:
                    yield TrainingList("daughter", one)
    for _ in range(STEERED_FAMILIES):
        family = family_of(kind := rng.choice([REGULAR, DRIFTING]), rng)
        yield TrainingList("simulated", ProtoList(kind, family.lexicon, PROTO))


def counted_sounds() -> Arrays:
    """Give each sound's share of a language's sounds, in the mean of the training lists."""
    lists, shares = data.wordlists("train").values(), defaultdict[str, float](float)
    for lexicon in lists:
        counts = defaultdict[str, Counter[str]](Counter)
        for word in (x for x in lexicon.words if x.usable):
            counts[word.language].update(map(symbol_of, word.segments))
        for own in counts.values():
            for sound, count in own.items():
                shares[sound] += count / own.total() / len(counts) / len(lists)
    sounds = sorted(x for x in shares if shares[x] > RAREST / 10)
    return {"sounds": np.array(sounds), "shares": np.array([shares[x] for x in sounds], np.float32)}


def _examples(inputs: Inputs, candidates: Indices, chosen: Indices, right: ArrayLike) -> Rankings:
    own = {name: x[chosen] if np.ndim(x) else x for name, x in inputs.items()}
    return Rankings(
        list(own), stacked(own, candidates[chosen]), candidates[chosen], np.array(right, np.int64)
    )


def _true_symbols(words: ProtoList) -> tuple[Indices, Indices]:
    """The sites of the experts' sets, and the first sound of the experts' label for each."""
    sites = words.sites
    numbers = {symbol: n for n, symbol in enumerate(sites.symbols)}
    rows = aligned_with(sites, words.experts)
    labels = (label for found in rows.values() for label in labels_in(found)[1:-1])
    right = [numbers.get(symbol_of(label[0]) if label else LOSS, len(numbers)) for label in labels]
    return np.array([site for number in rows for site in sites.of_set(number)]), np.array(right)


def _fit(name: str, examples: Sequence[Rankings], weights: Sequence[float]) -> Arrays:
    """:param weights: For each of these, how often each of its choices is drawn."""
    candidates = np.concatenate([x.candidates for x in examples])
    listed = candidates != EMPTY
    places = np.where(listed, np.cumsum(listed).reshape(listed.shape) - 1, EMPTY)
    right = (candidates == np.concatenate([x.right for x in examples])[:, None]) & listed
    rows = np.concatenate([x.rows for x in examples])
    hidden, steps, noise = PLANS[name]
    start = np.where(listed, rows[places, 0], -np.inf).astype(np.float32)
    chances = np.repeat(weights, [len(x.right) for x in examples])
    network = fit_ranker(rows, places, start, right, hidden, steps, chances, noise)
    return network_arrays(name, network, examples[0].names)


def _draft_examples(networks: Arrays, seed: int) -> Rankings | None:
    """Give those of the first network that is not yet fitted. A family may have no set left."""
    rng = random.Random(seed)
    family = family_of(kind := any_kind(rng), rng)
    if not (words := ProtoList(kind, family.lexicon, PROTO)).experts:
        return None
    # A linguist may give the tree, but mostly we have only our guess.
    evidence = SiteEvidence(words.patterns, family.tree if kind == REGULAR else words.tree)
    inputs, candidates = evidence.first_inputs(), evidence.candidates
    if networks:
        inputs = evidence.second_inputs(inputs, ranked(FIRST, networks, inputs, candidates))
    sites, right = _true_symbols(words)
    chosen = rng.sample(range(len(sites)), min(len(sites), SITES))
    return _examples(inputs, candidates, sites[chosen], right[chosen])


def fit_draft() -> Arrays:
    """No expert's proto-forms are used. The networks would learn his or her habits by heart."""
    networks: dict[str, np.ndarray] = {}
    for name, seeds in FAMILIES.items():
        examples = [x for x in for_seeds(partial(_draft_examples, networks), seeds) if x]
        networks |= _fit(name, examples, [1] * len(examples))
    return networks


class Trial(NamedTuple):
    source: TrainingList
    model: ProtoModel
    asked: list[int]
    steering: Steering
    right: list[int]


def trials(source: TrainingList, networks: Arrays, rng: random.Random) -> Iterator[Trial]:
    words = source.words
    model = ProtoModel(words.patterns, words.tree, networks)
    sizes = {"real": GIVEN * 3, "daughter": rng.sample(GIVEN, 6)}.get(
        source.kind, rng.sample(GIVEN, 2)
    )
    truth = aligned_with(words.sites, words.experts)
    for size in sizes:
        order = rng.sample(sorted(words.experts), len(words.experts))
        size = min(size, int(0.9 * len(order)))
        given, asked = sorted(order[:size]), sorted(order[size:][:ASKED])
        rows = aligned_with(words.sites, {number: words.experts[number] for number in given})
        steering = Steering(model.evidence, model.draft, rows, asked, _ONE_CORE)
        right = [steering.labels.number(x) for number in asked for x in labels_in(truth[number])]
        yield Trial(source, model, asked, steering, right)


def _word_examples(trial: Trial, steered: bool) -> Rankings:
    source, model, asked, steering, _ = trial
    guess = model.steered(steering) if steered else model.guess({}, _ONE_CORE)
    words = model.spelt(guess, asked)
    right = [
        next(
            (i for i, x in enumerate(found) if x.form == source.words.experts[number]),
            len(found) + 99,
        )
        for number, found in zip(asked, words, strict=True)
    ]
    return _examples(*model.word_inputs(guess, asked, words), np.arange(len(asked)), right)


def _steering_examples(trial: Trial) -> Rankings:
    steering = trial.steering
    return _examples(steering.inputs, steering.candidates, np.arange(len(trial.right)), trial.right)


def _fit_to_trials(name: str, every: Sequence[Trial], examples: Sequence[Rankings]) -> Arrays:
    """Each list of a kind weighs the same, however long it is."""
    sizes = {kind: Counter[ProtoList]() for kind in SHARES}
    for trial, own in zip(every, examples, strict=True):
        sizes[trial.source.kind][trial.source.words] += len(own.right)
    lists = (trial.source for trial in every)
    weights = [SHARES[kind] / len(sizes[kind]) / sizes[kind][words] for kind, words in lists]
    return _fit(name, examples, weights)


def fit_steering(chosen: Sequence[TrainingList], draft: Arrays) -> Arrays:
    networks, rng = dict(draft), random.Random(0)
    every = [trial for source in chosen for trial in trials(source, networks, rng)]
    networks |= _fit_to_trials(STEERED, every, list(map(_steering_examples, every)))
    drafts = [x for x in every[::4] if x.source.kind == "real"]
    examples = [_word_examples(x, True) for x in every] + [_word_examples(x, False) for x in drafts]
    return networks | dict(_fit_to_trials(WORDS, every + drafts, examples))


def check(every: Sequence[TrainingList], draft: Arrays) -> None:
    rows = {}
    for fold in FOLDS:
        chosen = [x for x in every if x.kind != "real" or x.words.name not in fold]
        networks = fit_steering(chosen, draft)
        for words in (x.words for x in every if x.kind == "real" and x.words.name in fold):
            rows[words.name] = list_scores(words, words.model(networks), 3)
    table = {**rows, MEAN: means(rows.values())}
    show(
        "Each list left out",
        ["list", *ListScores._fields],
        ([name, *x] for name, x in table.items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if parser.parse_args().check:
        check(list(sources()), shipped())
    else:
        save_arrays(SOUND_SHARES, counted_sounds())
        draft = fit_draft()
        save_arrays(SHIPPED, fit_steering(list(sources()), draft))


if __name__ == "__main__":
    main()
