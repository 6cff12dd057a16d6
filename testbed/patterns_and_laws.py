"""Scoring patterns by the hidden cells that they predict, and sound laws by held-out words."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from lingpy_em import Project, read
from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.sites import JOINT, Sites, symbol_of
from lingpy_em.api.ancestry import Ancestry
from lingpy_em.data.analysis import Member
from lingpy_em.history.lineage import Lineage
from lingpy_em.history.protolanguages import sounding
from lingpy_em.phonetics.form import Form
from testbed.data import lexicon_of
from testbed.protoforms import ProtoList, draws, steered

#: A site's other cells by the language's number, a language, and its hidden cell.
HiddenCell = tuple[dict[int, str], int, str]
Predictor = Callable[[dict[int, str], int], str]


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


def derived_share(source: ProtoList) -> tuple[float, float]:
    """Score the reflexes of a tenth of the experts' sets, by the laws of the other sets.

    Give the share that the laws derive exactly, and the share that is the proto-form unchanged.
    """
    (given,) = draws(source, None, 1)
    known = source.of_sets(given)
    lineage = steered(known, known.model(), known.experts).lineage
    return _shares(lineage, (
        (form, member)
        for number, form in source.experts.items()
        if number not in given
        for member in source.sites.sets[number].members.values()
    ))  # fmt: skip


def derived_in_one_daughter(path: Path, proto: str) -> tuple[float, float]:
    """Do the same for a list of an ancestor and one daughter."""
    lexicon = read(path)
    sets = list(lexicon.judgements().reflexes().values())
    random.Random(0).shuffle(sets)
    held, known = sets[: len(sets) // 10], sets[len(sets) // 10 :]
    words = [(x.word, str(n)) for n, members in enumerate(known, 1) for x in members]
    project = Project(lexicon_of(path.stem, words), proto=proto)
    (family,) = Ancestry(project, project.guidance).families
    pairs = (
        (a.form, b)
        for x in held
        for a in x
        for b in x
        if a.word.language == proto != b.word.language
    )
    return _shares(family.lineage, pairs)


def _shares(lineage: Lineage, pairs: Iterable[tuple[Form, Member]]) -> tuple[float, float]:
    def plain(form: Form) -> Form:
        return tuple(map(symbol_of, sounding(form)))

    results = [
        (lineage.derive(form, member.word.language), plain(form), plain(member.form))
        for form, member in pairs
    ]
    return fmean(x == real for x, _, real in results), fmean(x == real for _, x, real in results)
