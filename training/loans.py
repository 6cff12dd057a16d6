"""Fit the network that finds the loans from a named donor, and score it on other lists.

python -m training.loans
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import PROBABLE_LOAN, Analysis, Membership, Origin
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sharing import Sharing
from lingpy_em.data.word import Word
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.loans.donors import (
    INPUTS,
    NETWORK,
    SHIPPED,
    Donors,
    first_guess,
    probabilities,
)
from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from lingpy_em.support.workers import Workers
from testbed import data
from testbed.borrowing import with_loans
from testbed.tools import show
from training.network import fit_ranker

#: Of simulated pairs of languages for each list; and of real ones, from Turkic and its neighbours.
PAIRS, REAL_PAIRS = 60, 120
#: The shares of the words that are borrowed, from a related donor and from another.
SHARES = (0, 0, 0.02, 0.05, 0.1, 0.2), (0, 0.02, 0.05, 0.1, 0.2, 0.35)
#: The shares of those that the language's relatives borrow too.
SPREAD = 0, 0.1, 0.3, 0.8
HIDDEN, STEPS, NOISE = (32, 16), 8_000, 0.15
#: Training lists that hold several families in contact, whose real loans would pass for inherited.
MIXED = "blumpanotacana", "crossandean", "kahd", "utoaztecan"


class LoanExamples(NamedTuple):
    kind: str
    inputs: Floats
    is_loan: np.ndarray
    #: With those that resemble their source too little to be looked at.
    loans: int


def _by_language(lexicon: Lexicon) -> list[list[Word]]:
    """In place of its id, each word has its experts' sets."""
    found = defaultdict(list)
    for word, sets in zip(lexicon.words, lexicon.judgements(lexicon.partial).labels(), strict=True):
        if word.usable:
            found[word.language].append(word._replace(id=sets))
    return [words for _, words in sorted(found.items()) if len(words) >= 60]


def _examples(
    kind: str, languages: list[list[Word]], is_loan: list[bool], families: Mapping[str, str]
) -> Iterator[LoanExamples]:
    """:param languages: The one that borrows, the donor, and any others."""
    words = [word for own in languages for word in own]
    sets = [
        tuple(Membership(x.span, key, Origin.KNOWN) for key in str(x.id).split()) for x in words
    ]
    corpus = Corpus(words)
    model = Donors(
        corpus, families, Sharing.of(Analysis(words, sets), corpus.languages).shares, Workers(1)
    )
    own, donor = (corpus.languages.index(x[0].language) for x in languages[:2])
    if found := model.candidates(donor, own):
        outcomes = np.array([is_loan[corpus.rows[i]] for i in found.words])
        yield LoanExamples(kind, found.inputs, outcomes, sum(is_loan))


def simulated(name: str, lists: Mapping[str, list[list[Word]]]) -> Iterator[LoanExamples]:
    rng = random.Random(name)
    for number in range(PAIRS):
        own, donor, *others = rng.sample(
            lists[name], min(rng.choice([2, 4, 6, 8]), len(lists[name]))
        )
        if is_foreign := number % 3 == 0:  # any words will do, as long as they are not cognate
            other = rng.choice(lists[rng.choice(sorted(lists.keys() - {name}))])
            pairs = zip({x.concept: 0 for x in own}, rng.sample(other, len(other)), strict=False)
            donor = [
                Word(f"new{n}", "donor", concept, x.segments)
                for n, (concept, x) in enumerate(pairs)
            ]
        share, spread = rng.choice(SHARES[is_foreign]), rng.choice(SPREAD)
        lent = [x for x in sorted({word.concept for word in own}) if rng.random() < share]
        changed = [with_loans(donor, own, lent, rng)]
        changed += [
            with_loans(donor, x, [c for c in lent if rng.random() < spread], rng) for x in others
        ]
        own, *others = ([w._replace(id=x.id) if x else w for w, x in found] for found in changed)
        families = {donor[0].language: "other" if is_foreign else name, own[0].language: name}
        yield from _examples(
            "unrelated donor" if is_foreign else "related donor",
            [own, donor, *others],
            [source is not None for _, source in changed[0]],
            families if rng.random() < 0.4 else {},
        )


def real() -> Iterator[LoanExamples]:
    lexicon, rng = data.wordlists("loans/tune")["cals"], random.Random(0)
    languages = _by_language(lexicon)
    while True:
        own, donor, *_ = chosen = rng.sample(languages, rng.choice([2, 4, 6]))
        if lexicon.families[donor[0].language] != lexicon.families[own[0].language]:
            theirs = {(word.concept, word.id) for word in donor}
            is_loan = [(word.concept, word.id) in theirs for word in own]
            yield from _examples("real", chosen, is_loan, rng.choice([lexicon.families, {}]))


def fit(examples: Iterable[LoanExamples]) -> Network:
    inputs, outcomes = map(np.concatenate, zip(*(x[1:3] for x in examples), strict=True))
    places, start = np.arange(len(inputs))[:, None], first_guess(inputs)[:, None]
    return fit_ranker(inputs, places, start, outcomes[:, None], HIDDEN, STEPS, noise=NOISE)


def main() -> None:
    lists = {name: _by_language(x) for name, x in data.wordlists("train").items()}
    examples = {name: list(simulated(name, lists)) for name in lists if name not in MIXED}
    examples["cals"] = [x for _, x in zip(range(REAL_PAIRS), real(), strict=False)]
    network = fit(x for own in examples.values() for x in own)
    save_arrays(SHIPPED, network_arrays(NETWORK, network, INPUTS))
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(3))
    for fold in (list(examples)[k::3] for k in range(3)):
        network = fit(x for name, own in examples.items() if name not in fold for x in own)
        for x in (x for name in fold for x in examples[name]):
            chosen = probabilities(network, x.inputs) >= PROBABLE_LOAN
            counts[x.kind] += (chosen & x.is_loan).sum(), chosen.sum(), x.loans
    rows = ([kind, right / ours, right / true] for kind, (right, ours, true) in counts.items())
    show("With each list left out", ["loans", "precision", "recall"], rows)


if __name__ == "__main__":
    main()
