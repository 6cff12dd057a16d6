"""Little data, and languages that are not related."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean

import numpy as np

from lingpy_em import bcubed, cognate_detect
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import WordId
from testbed import data
from testbed.subsets import Judged, judged, pick, shuffled
from testbed.tools import peer_sets, show

#: Lists of eight families in train/ that name their concepts in plain English.
UNRELATED = (
    "birchallchapacuran", "chaconnorthwestarawakan", "crossandean", "galuciotupi", "gaotb",
    "leekoreanic", "savelyevturkic", "starostinhmongmien",
)  # fmt: skip
DRAWS = 5
MOST_LANGUAGES = 12  # LexStat's time grows with the square

Sets = dict[WordId, int]


def both_methods(words: Judged) -> tuple[Lexicon, list[Sets]]:
    lexicon = data.lexicon_of("hard case", words)
    return lexicon, [cognate_detect(lexicon).sets, peer_sets("lexstat", lexicon)]


def f_scores(words: Judged) -> list[float]:
    lexicon, methods = both_methods(words)
    return [bcubed(lexicon, sets).all_words.f for sets in methods]


def short_list(words: Judged, rng: np.random.Generator) -> list[float]:
    """One language keeps 20 words. Returns the F of the pairs that those words are in."""
    language = pick(words, "language", 1, rng)[0][0].language
    own = [item for item in words if item[0].language == language]
    others = [item for item in words if item[0].language != language]
    lexicon, methods = both_methods([own[i] for i in rng.permutation(len(own))[:20]] + others)
    judged_words = judged(lexicon)
    pairs = [
        (a.id, b.id, gold_a == gold_b)
        for a, gold_a in judged_words[:20]
        for b, gold_b in judged_words[20:]
        if a.concept == b.concept
    ]
    counts = [Counter((sets[a] == sets[b], gold) for a, b, gold in pairs) for sets in methods]
    return [
        2 * n[True, True] / max(len(pairs) - n[False, False] + n[True, True], 1) for n in counts
    ]


def joined_pairs(lexicon: Lexicon, sets: Sets) -> float:
    """The share of the pairs from two languages that end in one set."""
    concepts = defaultdict(list)
    for word in filter(lambda word: word.usable, lexicon.words):
        concepts[word.concept].append(word)
    pairs = [
        p for c in concepts.values() for p in combinations(c, 2) if p[0].language != p[1].language
    ]
    return fmean(sets.get(a.id, 0) == sets.get(b.id) for a, b in pairs)


def joined_share(words: Judged) -> list[float]:
    lexicon, methods = both_methods(words)
    return [joined_pairs(lexicon, sets) for sets in methods]


def plain_concept(concept: str) -> str:
    return re.sub(r"\(.*?\)|^(to|the) ", "", concept.lower()).strip()


def one_of_each_family(lists: list[Judged], rng: np.random.Generator) -> Judged:
    return [
        (word._replace(language=str(number), concept=plain_concept(word.concept)), str(number))
        for number, words in enumerate(lists, 1)
        for word, _ in pick(words, "language", 1, rng)
    ]


def main() -> None:
    rng = np.random.default_rng(0)
    lists = [judged(lexicon) for lexicon in (data.list2014() | data.wordlists("suite")).values()]
    lists = [pick(words, "language", MOST_LANGUAGES, rng) for words in lists]
    train = data.wordlists("train")
    families = [judged(train[name]) for name in UNRELATED]
    cases = {
        "two languages: F": [f_scores(pick(words, "language", 2, rng)) for words in lists],
        "30 concepts: F": [f_scores(pick(words, "concept", 30, rng)) for words in lists],
        "a language with 20 words: F of its pairs": [short_list(words, rng) for words in lists],
        "eight families: pairs joined": [
            joined_share(one_of_each_family(families, rng)) for _ in range(DRAWS)
        ],
        "shuffled concepts: pairs joined": [joined_share(shuffled(words, rng)) for words in lists],
    }
    rows = [[name, len(runs), *np.mean(runs, axis=0)] for name, runs in cases.items()]
    show("Small and hard cases", ["case", "lists", "ours", "LexStat"], rows, digits=4)
