"""Fit the networks that find the loans from a named donor, and score them on other lists.

python -m training.loans
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import PROBABLE_LOAN, Analysis, Membership, Origin
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sharing import Sharing
from lingpy_em.data.word import Word
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.loans.donors import (
    NETWORK_INPUTS,
    SHIPPED,
    Candidates,
    Donors,
    LoanNetworks,
    first_guess,
)
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from lingpy_em.support.workers import Workers
from testbed import data
from testbed.borrowing import with_loans
from testbed.tools import show
from training.network import fit_ranker

#: Of simulated pairs of languages for each list; and of real ones, from Turkic and its neighbours.
PAIRS, REAL_PAIRS = 180, 240
#: The shares of the words that are borrowed, from a related donor and from another.
SHARES = (0, 0, 0.02, 0.05, 0.1, 0.2), (0, 0.02, 0.05, 0.1, 0.2, 0.35)
#: The shares of those that the language's relatives borrow too.
SPREAD = 0, 0.1, 0.3, 0.8
#: The shares of a donor's words that are made unrelated. Most training lists have only basic
#: words, and in a longer list even close relatives share far fewer.
THINNED = 0, 0, 0.2, 0.4, 0.6
#: Of the strangers in `cals`, 98% share no more. Simulated ones that do would teach that relatives
#: with so many cognates may be strangers.
MOST_ALIKE = 0.3
RELATED, UNRELATED = "related donor", "unrelated donor"
HIDDEN, STEPS, NOISE = (32, 16), 8_000, 0.15
#: Lists of several families in contact, whose real loans would pass for inherited; and lists that
#: mark their loans, on which `benchmarks.relatedness` counts false alarms.
LEFT_OUT = "blumpanotacana", "crossandean", "davletshinaztecan", "kahd", "utoaztecan"


class LoanExamples(NamedTuple):
    kind: str
    candidates: Candidates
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
    kind: str, languages: list[list[Word]], is_loan: list[bool]
) -> Iterator[LoanExamples]:
    """:param languages: The one that borrows, the donor, and any others."""
    words = [word for own in languages for word in own]
    sets = [
        tuple(Membership(x.span, key, Origin.KNOWN) for key in str(x.id).split()) for x in words
    ]
    corpus = Corpus(words)
    model = Donors(
        corpus, {}, Sharing.of(Analysis(words, sets), corpus.languages).shares, Workers(1)
    )
    own, donor = (corpus.languages.index(x[0].language) for x in languages[:2])
    if found := model.candidates(donor, own):
        outcomes = np.array([is_loan[corpus.rows[i]] for i in found.words])
        yield LoanExamples(kind, found, outcomes, sum(is_loan))


def _thinned(words: list[Word], share: float, rng: random.Random) -> list[Word]:
    """Give some words the form of another, and a set of their own."""
    return [
        word._replace(id=rng.getrandbits(60), segments=rng.choice(words).segments)
        if rng.random() < share
        else word
        for word in words
    ]


def simulated(name: str, lists: Mapping[str, list[list[Word]]]) -> Iterator[LoanExamples]:
    rng = random.Random(name)
    for number in range(PAIRS):
        own, donor, *others = rng.sample(
            lists[name], min(rng.choice([2, 4, 6, 8]), len(lists[name]))
        )
        donor = _thinned(donor, rng.choice(THINNED), rng)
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
        yield from _examples(
            UNRELATED if is_foreign else RELATED,
            [own, donor, *others],
            [source is not None for _, source in changed[0]],
        )


def real() -> Iterator[LoanExamples]:
    lexicon, rng = data.wordlists("loans/tune")["cals"], random.Random(0)
    languages = _by_language(lexicon)
    while True:
        own, donor, *_ = chosen = rng.sample(languages, rng.choice([2, 4, 6]))
        if lexicon.families[donor[0].language] != lexicon.families[own[0].language]:
            theirs = {(word.concept, word.id) for word in donor}
            is_loan = [(word.concept, word.id) in theirs for word in own]
            yield from _examples("real", chosen, is_loan)


def _fit_words(examples: Sequence[LoanExamples]) -> Network:
    inputs = np.concatenate([x.candidates.inputs for x in examples])
    outcomes = np.concatenate([x.is_loan for x in examples])
    places, start = np.arange(len(inputs))[:, None], first_guess(inputs)[:, None]
    return fit_ranker(inputs, places, start, outcomes[:, None], HIDDEN, STEPS, noise=NOISE)


def _fit_languages(examples: Sequence[LoanExamples]) -> Network:
    """It is linear. With hidden layers it learnt to tell simulated languages from real ones."""
    examples = [
        x for x in examples if x.kind != UNRELATED or x.candidates.of_languages[0, 0] <= MOST_ALIKE
    ]
    inputs = np.concatenate([x.candidates.of_languages for x in examples])
    outcomes = np.array([[x.kind != RELATED] for x in examples])
    places, start = np.arange(len(inputs))[:, None], np.zeros((len(inputs), 1), np.float32)
    return fit_ranker(inputs, places, start, outcomes, (), STEPS)


def fit(examples: Sequence[LoanExamples]) -> LoanNetworks:
    return LoanNetworks(
        _fit_words([x for x in examples if x.kind != RELATED]),
        _fit_words([x for x in examples if x.kind == RELATED]),
        _fit_languages(examples),
    )


def examples_by_list() -> dict[str, list[LoanExamples]]:
    lists = {name: _by_language(x) for name, x in data.wordlists("train").items()}
    examples = {name: list(simulated(name, lists)) for name in lists if name not in LEFT_OUT}
    return examples | {"cals": list(islice(real(), REAL_PAIRS))}


def cross_validate(examples: Mapping[str, list[LoanExamples]]) -> None:
    counts: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.zeros(3))
    for fold in (list(examples)[k::3] for k in range(3)):
        networks = fit([x for name, own in examples.items() if name not in fold for x in own])
        for x in (x for name in fold for x in examples[name]):
            guess = networks.chance_of_stranger(x.candidates)
            for families, stranger in ("known", x.kind != RELATED), ("unknown", guess):
                chosen = networks.probabilities(x.candidates, stranger) >= PROBABLE_LOAN
                counts[x.kind, families] += (chosen & x.is_loan).sum(), chosen.sum(), x.loans
    rows = ([*case, right / ours, right / true] for case, (right, ours, true) in counts.items())
    show("With each list left out", ["loans", "families", "precision", "recall"], rows)


def main() -> None:
    examples = examples_by_list()
    networks, arrays = fit([x for own in examples.values() for x in own]), dict[str, np.ndarray]()
    for network, (name, inputs) in zip(networks, NETWORK_INPUTS.items(), strict=True):
        arrays |= network_arrays(name, network, inputs)
    save_arrays(SHIPPED, arrays)
    cross_validate(examples)


if __name__ == "__main__":
    main()
