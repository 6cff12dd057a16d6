"""Scoring patterns by the hidden cells that they predict, and sound laws by simulated families."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import fmean

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.sites import JOINT, Sites, symbol_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.protolanguages import sounding
from lingpy_em.history.reconstruction.model import ProtoModel
from testbed.protoforms import ProtoList, draws, steered
from testbed.sound_change import PROTO, SimulatedFamily, roots_of, simulate

#: A site's other cells by the language's number, a language, and its hidden cell.
HiddenCell = tuple[dict[int, str], int, str]
Predictor = Callable[[dict[int, str], int], str]
#: A true change counts from this number of words on. A law is right with this overlap of cases.
FEWEST_CASES, OVERLAP = 3, 0.8


def split_sites(sites: Sites, most: int) -> tuple[Sites, list[HiddenCell]]:
    """Nine in ten of up to `most` sets; and one hidden cell of each site of the others."""
    rng = random.Random(0)
    order = rng.sample(range(len(sites.sets)), min(len(sites.sets), most))
    held, hidden = len(order) // 10, []
    for site in (x for number in order[:held] for x in sites.of_set(number)):
        own = range(*sites.cell_starts[site : site + 2])
        cells = {
            int(sites.language[i]): sites.symbols[sites.symbol[i]]
            for i in own
            if not sites.absent[i]
        }
        if not sites.is_affix[site] and sites.commonest[site] != JOINT:
            language = rng.choice(sorted(cells))
            right = cells.pop(language)
            hidden += [(cells, language, right)] * (set(cells.values()) != {LOSS})
    return Sites(sites.languages, [sites.sets[number] for number in sorted(order[held:])]), hidden


def by_mixture(patterns: Patterns) -> Predictor:
    """Each pattern counts by its posterior. Its cells are smoothed by one of its core's."""
    sites, usual = patterns.sites, patterns.usual
    numbers = {symbol: n for n, symbol in enumerate(sites.symbols)}

    @cache
    def reflexes(language: int) -> np.ndarray:
        """By symbol and pattern."""
        pattern = patterns.of_site[sites.site]
        own = (sites.language == language) & (pattern != NONE) & ~sites.absent
        counts = patterns.base.of_language(language)[:, usual.core]
        np.add.at(counts, (sites.symbol[own], pattern[own]), 1)
        return counts / (usual.total[language] + 1)

    def predict(cells: dict[int, str], language: int) -> str:
        known = [np.log(reflexes(n)[numbers[x]]) for n, x in cells.items() if x in numbers]
        weights = np.log(usual.size) + sum(known)
        best = (reflexes(language) @ np.exp(weights - weights.max())).argmax()
        return sites.symbols[best] if known else min(cells.values())

    return predict


def by_lookup(patterns: Sequence[tuple[dict[int, str], int]]) -> Predictor:
    """As `CoPaR.predict_words`: the patterns that contradict no cell vote by their size.

    Where none has an answer, it is the site's commonest cell.
    """

    def predict(cells: dict[int, str], language: int) -> str:
        votes = Counter[str]()
        for own, size in patterns:
            both = cells.keys() & own.keys()
            is_alike = any(cells[n] != LOSS for n in both) and all(cells[n] == own[n] for n in both)
            if is_alike and language in own:
                votes[own[language]] += size
        return (votes or Counter(cells.values())).most_common(1)[0][0]

    return predict


def usual_cells(patterns: Patterns) -> list[tuple[dict[int, str], int]]:
    """Each pattern's, with its size."""
    symbols, usual = patterns.sites.symbols, patterns.usual
    cells = ({n: symbols[x] for n, x in enumerate(own) if x != NONE} for own in usual.symbol.T)
    return list(zip(cells, usual.size.tolist(), strict=True))


def share_right(predict: Predictor, hidden: Sequence[HiddenCell]) -> float:
    return fmean(predict(cells, language) == right for cells, language, right in hidden)


def simulated_families(
    lists: Sequence[Lexicon], count: int, seed: int
) -> Iterator[SimulatedFamily]:
    """Of 6 languages and 300 roots."""
    rng = random.Random(seed)
    while count:
        lexicon = rng.choice(lists)
        if len(roots := roots_of(lexicon, rng.choice(lexicon.languages.names))) >= 300:
            yield simulate(rng.sample(roots, 300), 6, rng)
            count -= 1


def law_counts(family: SimulatedFamily) -> tuple[int, int, int, int]:
    """Our changes that are right, and all of ours; the true ones that we have, and all of those.

    A *change* is all laws of one language from one sound to one other. It is right if the places
    that it applies to, in the words that the language has, are those where the sound did change so.
    """
    source = ProtoList("simulated", family.lexicon, PROTO)
    laws = steered(source, ProtoModel(source.patterns, source.tree), source.experts).laws
    used = {int(source.sites.sets[number].set_id) for number in source.experts}
    counts = [0, 0, 0, 0]
    for number, name in enumerate(source.sites.languages):
        true, ours = defaultdict(set), defaultdict(set)
        for key in used & family.histories[name].keys():
            form, word = family.protoforms[key], family.histories[name][key]
            tokens = {token.origin: token for token in word}
            for i, (sound, outcome) in enumerate(
                zip(form, laws.outcomes(form, number)[1::2], strict=True)
            ):
                if i not in tokens or tokens[i].regular:
                    real = symbol_of(tokens[i].sound) if i in tokens else LOSS
                    true[sound, real].add((key, i))
                    ours[sound, outcome].add((key, i))
        stated = {(x, str(rule.outcome)) for x, own in laws.rules[number].items() for rule in own}
        stated = {change for change in stated if change[0] != change[1]}
        due = {x for x, cases in true.items() if x[0] != x[1] and len(cases) >= FEWEST_CASES}
        right = {
            x for x in stated if len(true[x] & ours[x]) >= OVERLAP * max(len(true[x] | ours[x]), 1)
        }
        for k, found in enumerate((right, stated, right & due, due)):
            counts[k] += len(found)
    return counts[0], counts[1], counts[2], counts[3]


def derived_share(source: ProtoList, model: ProtoModel) -> tuple[float, float]:
    """Of the reflexes of a tenth of the experts' sets: those that laws from the others derive
    exactly, and those that are the proto-form unchanged."""
    (given,) = draws(source, None, 1)
    known = source.of_sets(given)
    laws = steered(
        known, ProtoModel(known.patterns, known.tree, model.networks), known.experts
    ).laws
    found = [
        (
            laws.derive(form, language),
            tuple(map(symbol_of, form)),
            tuple(map(symbol_of, sounding(member.form))),
        )
        for number, form in source.experts.items()
        if number not in given
        for language, member in source.sites.sets[number].members.items()
        if language in laws.rules
    ]
    return fmean(x == real for x, _, real in found), fmean(x == real for _, x, real in found)
