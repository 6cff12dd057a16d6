"""Fit the four networks that reconstruct proto-forms.

python -m training.reconstruction            # fits them, and writes the shipped file
python -m training.reconstruction --check    # leaves out families in turn, and scores them
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.sites import symbol_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.reconstruction.choices import EMPTY, SHIPPED, Inputs, stacked
from lingpy_em.history.reconstruction.evidence import RAREST, SOUND_SHARES, SiteEvidence
from lingpy_em.history.reconstruction.model import FIRST, SECOND, STEERED, WORDS, ProtoModel, ranked
from lingpy_em.history.reconstruction.steering import (
    Steering,
    aligned_with,
    labels_in,
)
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.shipped import Arrays, network_arrays, save_arrays
from lingpy_em.phonetics.form import Form
from lingpy_em.support.workers import Workers
from testbed import data
from testbed.protoforms import TUNING, ListScores, ProtoList, list_scores, proto_lists
from testbed.sound_change import PROTO, roots_of, simulate
from testbed.tools import MEAN, means, show
from training.network import fit_ranker
from training.records import as_recorded

#: For each kind of simulated family: how many there are, and the sizes that one may have.
FAMILIES = {
    "simulated": (120, (2, 3, 4, 5, 6, 8, 10, 14)),
    "recorded": (300, (3, 4, 5, 6, 8, 10, 14, 20, 28)),
}
#: The numbers of changes that may recur in such a family.
TENDENCIES = 0, 6, 12, 20
#: The numbers of forms that a trial gives. A larger one than a list has means nine in ten.
GIVEN = 1, 3, 5, 10, 10, 25, 25, 50, 120, 1000
#: The sets that a trial asks for.
ASKED = 40
#: For each kind of list, its share of the examples: of the draft, and of the steering.
SHARES = {
    "real": (0.1, 0.35),
    "simulated": (0.25, 0.3),
    "recorded": (0.65, 0.0),
    "daughter": (0.0, 0.35),
}
#: Each network's hidden layers, steps, and the noise on its inputs.
PLANS = {
    FIRST: ((48, 24), 10_000, 0.7),
    SECOND: ((48, 24), 10_000, 0.5),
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
    source: TrainingList
    names: list[str]
    rows: Floats
    candidates: Indices
    #: The right candidate, or one that is not listed.
    right: Indices


def sources() -> Iterator[TrainingList]:
    for one in proto_lists(TUNING):
        yield TrainingList("real", one)
    rng, lists = random.Random(0), data.wordlists("train")
    # The reflex predictor, whose answers the steering weighs, has never seen these two.
    for name in "birchallchapacuran", "bodtkhobwa":
        del lists[name]
    real = {file.rpartition("/")[2] for file, _, _ in TUNING.values()}
    for name, lexicon in lists.items():
        if name not in real and len(lexicon.languages.names) < 40:
            for language in rng.sample(lexicon.languages.names, 2):
                others = [x for x in lexicon.languages.names if x != language]
                left_out = rng.sample(others, len(others) - min(len(others), rng.randint(3, 9)))
                one = ProtoList(name, lexicon, language, left_out)
                if len(one.experts) >= 60:
                    yield TrainingList("daughter", one)
    for kind, (count, sizes) in FAMILIES.items():
        for _ in range(count):
            family = simulate(_roots(lists, rng), rng.choice(sizes), rng, rng.choice(TENDENCIES))
            lexicon = as_recorded(family.lexicon, rng) if kind == "recorded" else family.lexicon
            yield TrainingList(kind, ProtoList(kind, lexicon, PROTO))


def _roots(lists: Mapping[str, Lexicon], rng: random.Random) -> list[Form]:
    roots: list[Form] = []
    while len(roots) < 80:
        lexicon = lists[rng.choice(sorted(lists))]
        roots = roots_of(lexicon, rng.choice(lexicon.languages.names))
    return rng.sample(roots, min(len(roots), rng.choice([60, 150, 400])))


def sound_shares() -> Arrays:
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


def _examples(
    source: TrainingList, inputs: Inputs, candidates: Indices, chosen: Indices, right: list[int]
) -> Rankings:
    own = {name: x[chosen] if np.ndim(x) else x for name, x in inputs.items()}
    return Rankings(
        source, list(own), stacked(own, candidates[chosen]), candidates[chosen], np.array(right)
    )


def _true_symbols(source: TrainingList) -> tuple[Indices, list[int]]:
    """The sites of the experts' sets, and the first sound of the experts' label for each."""
    sites = source.words.sites
    numbers = {symbol: n for n, symbol in enumerate(sites.symbols)}
    rows = aligned_with(sites, source.words.experts)
    labels = (label for found in rows.values() for label in labels_in(found)[1:-1])
    right = [numbers.get(symbol_of(label[0]) if label else LOSS, len(numbers)) for label in labels]
    return np.array([site for number in rows for site in sites.of_set(number)]), right


def _fit(name: str, examples: Sequence[Rankings], steering: bool) -> Arrays:
    """Each list of a kind weighs the same, however long it is."""
    sizes: dict[str, dict[int, int]] = {kind: {} for kind in SHARES}
    for x in examples:
        own = sizes[x.source.kind]
        own[id(x.source)] = own.get(id(x.source), 0) + len(x.right)
    weights = [
        np.full(len(x.right), SHARES[x.source.kind][steering] / len(own) / own[id(x.source)])
        for x in examples
        for own in [sizes[x.source.kind]]
    ]
    candidates = np.concatenate([x.candidates for x in examples])
    listed = candidates != EMPTY
    places = np.where(listed, np.cumsum(listed).reshape(listed.shape) - 1, EMPTY)
    right = (candidates == np.concatenate([x.right for x in examples])[:, None]) & listed
    rows = np.concatenate([x.rows for x in examples])
    hidden, steps, noise = PLANS[name]
    start = np.where(listed, rows[places, 0], -np.inf).astype(np.float32)
    network = fit_ranker(rows, places, start, right, hidden, steps, np.concatenate(weights), noise)
    return network_arrays(name, network, examples[0].names)


def fit_draft(chosen: Sequence[TrainingList]) -> dict[str, np.ndarray]:
    chosen = [source for source in chosen if SHARES[source.kind][0]]
    evidence = [SiteEvidence(source.words.patterns, source.words.tree) for source in chosen]
    every = list(zip(chosen, evidence, map(_true_symbols, chosen), strict=True))
    networks = dict(
        _fit(FIRST, [_examples(s, e.inputs, e.candidates, *t) for s, e, t in every], False)
    )
    second = [
        _examples(
            s, e.second_inputs(ranked(FIRST, networks, e.inputs, e.candidates)), e.candidates, *t
        )
        for s, e, t in every
    ]
    return networks | dict(_fit(SECOND, second, False))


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
    return _examples(source, *model.word_inputs(guess, asked, words), np.arange(len(asked)), right)


def fit(chosen: Sequence[TrainingList]) -> dict[str, np.ndarray]:
    networks, rng = fit_draft(chosen), random.Random(0)
    steering = (source for source in chosen if SHARES[source.kind][1])
    every = [trial for source in steering for trial in trials(source, networks, rng)]
    networks |= _fit(
        STEERED,
        [
            _examples(
                e.source, e.steering.inputs, e.steering.candidates, np.arange(len(e.right)), e.right
            )
            for e in every
        ],
        True,
    )
    examples = [_word_examples(trial, True) for trial in every]
    examples += [_word_examples(e, False) for e in every[::4] if e.source.kind == "real"]
    return networks | dict(_fit(WORDS, examples, True))


def check(every: Sequence[TrainingList]) -> None:
    rows = {}
    for fold in FOLDS:
        networks = fit([x for x in every if x.kind != "real" or x.words.name not in fold])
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
        check(list(sources()))
    else:
        save_arrays(SOUND_SHARES, sound_shares())
        save_arrays(SHIPPED, fit(list(sources())))


if __name__ == "__main__":
    main()
