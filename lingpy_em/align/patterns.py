"""Correspondence patterns across all languages (List 2019), as a mixture that is fitted by EM.

Each site belongs to one pattern. In it, each language has a usual reflex, and a small chance of
another, which is an exception. Where a pattern has not yet been seen in a language, the language
does what it does in other sites with the pattern's commonest sound, its *core*.

The first patterns are groups of sites without any disagreement. Then each site moves to the pattern
that explains it best. A small pattern pays a fee, as in Figueiredo & Jain (2002), so those that
only differ from a large one by a few slips dissolve into it.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.align.scores import TONE
from lingpy_em.align.sites import JOINT, LOST, Sites
from lingpy_em.numeric.arrays import Doubles, Indices, ranges, starts_of
from lingpy_em.numeric.kernel import kernel

#: For a site in no pattern, and for a language of which a pattern has no cell.
NONE = -1

# Set by hand. On the training lists, a third or three times as much predicts hidden cells as well.
#: The chance of an exception; and the cells that it takes to be half sure of a usual reflex.
EXCEPTION, DOUBT = 0.1, 0.3
#: A pattern's fee: one site, and this share of the sites with its core.
FEE = 0.01
#: The weight of a pattern of its own for a site.
NOVELTY = 0.02
ITERATIONS = 4


class DistinctSites(NamedTuple):
    """Some sites by their cells."""

    starts: Indices
    language: Indices
    symbol: Indices
    #: For each site: its commonest sound, and how many sites it stands for.
    core: Indices
    times: Indices


class Usual(NamedTuple):
    """By language and pattern: the usual reflex, its cells, and all cells."""

    symbol: NDArray[np.int16]
    agreeing: NDArray[np.int32]
    total: NDArray[np.int32]
    #: For each pattern.
    core: Indices
    size: Indices


class Patterns:
    """They are numbered from the largest."""

    def __init__(self, sites: Sites) -> None:
        self.sites = sites
        chosen = np.flatnonzero(~sites.is_affix & (sites.commonest != JOINT))
        self._rows, row_of = _distinct(sites, chosen)
        rows = self._rows
        self.base = _Base(rows, len(sites.languages), len(sites.symbols))
        of_row = _grouped(rows, np.arange(len(rows.core)), len(sites.languages), sites.kinds)
        for _ in range(ITERATIONS):
            of_row = self._reassigned(of_row)
        of_row = np.unique(of_row, return_inverse=True)[1]
        sizes = np.bincount(of_row, rows.times)
        self._of_row = np.argsort(np.argsort(-sizes, kind="stable"))[of_row]
        self.usual = self._usual(self._of_row)
        #: For each site.
        self.of_site = np.full(len(sites), NONE)
        self.of_site[chosen] = self._of_row[row_of]

    def __len__(self) -> int:
        return len(self.usual.size)

    @cached_property
    def is_exception(self) -> np.ndarray:
        """For each cell."""
        sites, pattern = self.sites, self.of_site[self.sites.site]
        if not len(self):
            return np.zeros(len(pattern), bool)
        differs = self.usual.symbol[sites.language, pattern] != sites.symbol
        return differs & (pattern != NONE) & ~sites.absent

    def _usual(self, of_row: Indices) -> Usual:
        rows, languages = self._rows, len(self.sites.languages)
        size, count = len(self.sites.symbols), of_row.max(initial=NONE) + 1
        lengths = np.diff(rows.starts)
        pattern, weight = np.repeat(of_row, lengths), np.repeat(rows.times, lengths)
        place = rows.language * count + pattern
        symbol, agreeing = commonest(place, rows.symbol, weight, size, languages * count)
        sounding = rows.symbol != LOST
        core, _ = commonest(pattern[sounding], rows.symbol[sounding], weight[sounding], size, count)
        total = np.bincount(place, weight, languages * count)
        return Usual(
            symbol.astype(np.int16).reshape(languages, count),
            agreeing.astype(np.int32).reshape(languages, count),
            total.astype(np.int32).reshape(languages, count),
            core,
            np.bincount(of_row, rows.times, count).astype(np.int64),
        )

    def _reassigned(self, of_row: Indices) -> Indices:
        of_row = np.unique(of_row, return_inverse=True)[1]
        rows, usual, base = self._rows, self._usual(of_row), self.base
        with_core = np.bincount(rows.core, rows.times, len(self.sites.symbols))
        weights = np.maximum(usual.size - 1 - FEE * with_core[usual.core], 0)
        # Only the patterns that can pay are tried.
        live = np.flatnonzero(weights)
        tried = Usual(*(np.ascontiguousarray(x[..., live]) for x in usual))  # type: ignore[arg-type]
        own = np.where(weights[of_row] > 0, np.searchsorted(live, of_row), NONE)
        moved = _likeliest(
            rows, own, tried, weights[live], base.phones, base.table, self.sites.kinds
        )
        left = np.flatnonzero(moved == NONE)
        moved[left] = len(live) + _grouped(rows, left, len(usual.symbol), self.sites.kinds)
        return moved


class _Base:
    """P(a language's symbol | the site's core). A *phone* is a symbol of one language."""

    def __init__(self, rows: DistinctSites, languages: int, size: int) -> None:
        lengths = np.diff(rows.starts)
        core, weight = np.repeat(rows.core, lengths), np.repeat(rows.times, lengths)
        keys, self.phones = np.unique(rows.language * size + rows.symbol, return_inverse=True)
        self._language, self._symbol = np.divmod(keys, size)
        counts = np.zeros((len(keys), size), np.float32)
        np.add.at(counts, (self.phones, core), weight)
        anywhere = np.zeros((size, size), np.float32)
        np.add.at(anywhere, (rows.symbol, core), weight)
        anywhere = (anywhere + np.eye(size) + 1 / size) / (anywhere.sum(0) + 2)
        totals = np.zeros((languages, size), np.float32)
        np.add.at(totals, self._language, counts)
        #: By phone and core.
        self.table = (counts + 2 * anywhere[self._symbol]) / (totals[self._language] + 2)
        self._unseen = anywhere, totals

    def of_language(self, language: int) -> Doubles:
        """By symbol and core, also for the symbols that it lacks."""
        anywhere, totals = self._unseen
        table, own = 2 * anywhere / (totals[language] + 2), self._language == language
        table[self._symbol[own]] = self.table[own]
        return table


def _distinct(sites: Sites, chosen: Indices) -> tuple[DistinctSites, Indices]:
    """Each different site once, the fullest and commonest first; and the row of each chosen."""
    present = np.flatnonzero(~sites.absent)
    starts = np.searchsorted(present, sites.cell_starts)
    phones = (sites.language * len(sites.symbols) + sites.symbol)[present]
    numbers: dict[bytes, int] = {}
    spans = zip(starts[chosen].tolist(), starts[chosen + 1].tolist(), strict=True)
    numbered = [numbers.setdefault(phones[a:b].tobytes(), len(numbers)) for a, b in spans]
    _, first, row_of, counts = np.unique(np.array(numbered, int), True, True, True)
    lengths = np.diff(starts)[chosen[first]]
    order = np.argsort(-lengths * np.sqrt(counts), kind="stable")
    site = chosen[first[order]]
    cells = present[ranges(starts[site], lengths[order])]
    language, symbol = sites.language[cells], sites.symbol[cells]
    rows = DistinctSites(
        starts_of(lengths[order]), language, symbol, sites.commonest[site], counts[order]
    )
    return rows, np.argsort(order)[row_of]


def commonest(
    group: Indices, symbol: Indices, weight: Indices, size: int, groups: int
) -> tuple[Indices, Indices]:
    """For each group, the symbol with the most weight, or NONE; and that weight."""
    keys, inverse = np.unique(group * size + symbol, return_inverse=True)
    sums, (group, symbol) = np.bincount(inverse, weight), np.divmod(keys, size)
    order = np.lexsort((symbol != LOST, sums, group))  # the last of a group is set last
    best, most = np.full(groups, NONE), np.zeros(groups, np.int64)
    last = order[np.append(group[order][1:] != group[order][:-1], True)[: len(order)]]
    best[group[last]], most[group[last]] = symbol[last], sums[last]
    return best, most


@kernel
def _grouped(rows: DistinctSites, chosen: Indices, languages: int, kinds: Indices) -> Indices:
    """Each joins the group that shares most sounds with it and disagrees in none, or starts one."""
    groups, count = np.empty(len(chosen), np.int64), 0
    usual = np.full((languages, len(chosen)), NONE, np.int16)
    kind, scores = np.empty(len(chosen), np.int64), np.empty(len(chosen), np.int32)
    for n in range(len(chosen)):
        row = chosen[n]
        for k in range(count):
            scores[k] = 0
        for i in range(rows.starts[row], rows.starts[row + 1]):
            theirs, symbol = usual[rows.language[i]], np.int16(rows.symbol[i])
            gain = np.int32(symbol != LOST)
            for k in range(count):
                scores[k] += gain if theirs[k] == symbol else 0 if theirs[k] == NONE else -(2**16)
        best, most = count, 0
        for k in range(count):
            if scores[k] > most and kind[k] == kinds[rows.core[row]]:
                best, most = k, scores[k]
        if best == count:
            kind[count] = kinds[rows.core[row]]
            count += 1
        groups[n] = best
        for i in range(rows.starts[row], rows.starts[row + 1]):
            usual[rows.language[i], best] = rows.symbol[i]
    return groups


@kernel
def _likeliest(
    rows: DistinctSites,
    own: Indices,
    usual: Usual,
    weights: Doubles,
    phones: Indices,
    base: np.ndarray,
    kinds: Indices,
) -> Indices:
    """The E-step. A site is no evidence for itself in its own pattern."""
    best_of, count = np.full(len(own), NONE, np.int64), len(weights)
    shared = np.empty(count, np.int32)
    for row in range(len(own)):
        first, stop = rows.starts[row], rows.starts[row + 1]
        for k in range(count):
            shared[k] = 0
        for i in range(first, stop):
            theirs, symbol = usual.symbol[rows.language[i]], np.int16(rows.symbol[i])
            for k in range(count):
                shared[k] += np.int32(theirs[k] == symbol and symbol != LOST)
        best = NOVELTY  # the odds are against a pattern of its own
        for k in range(count):
            if shared[k] == 0 or (kinds[usual.core[k]] == TONE) != (kinds[rows.core[row]] == TONE):
                continue
            odds, mine, exceptions = weights[k], np.int32(k == own[row]), 0
            for i in range(first, stop):
                language = rows.language[i]
                total = usual.total[language, k] - mine
                agrees = usual.symbol[language, k] == rows.symbol[i]
                slip = (DOUBT + EXCEPTION * total) / (DOUBT + total)
                likelihood = slip * base[phones[i], usual.core[k]] + (1 - slip) * agrees
                odds *= likelihood / base[phones[i], rows.core[row]]
                exceptions += total > 0 and not agrees
            if odds > best and 2 * exceptions < stop - first:
                best_of[row], best = k, odds
    return best_of
