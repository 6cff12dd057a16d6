"""What the daughters say of each candidate for a site's proto-sound.

The small numbers here, such as pseudo-counts, were set by hand. The networks were fitted with them.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.scores import GLIDE, LARYNGEAL, TONE, VOWEL, kind_of, sound_of
from lingpy_em.align.sites import JOINT, LOST, Sites
from lingpy_em.history.clades import Clade
from lingpy_em.history.reconstruction.choices import EMPTY, Choices, Inputs, group_sums, log
from lingpy_em.numeric.arrays import Doubles, Indices
from lingpy_em.numeric.shipped import load_arrays
from lingpy_em.phonetics.features import feature_matrix, feature_names
from lingpy_em.phonetics.sound_changes import change_costs, parts_of

#: A site's candidates: a loss, its commonest reflexes, and two that it lacks.
REFLEXES = 5
_FEATURES = "son cont delrel nas lat voi sg cg cor lab hi lo back round long strid".split()  # noqa: SIM905
#: How common each sound is in the world's languages. `python -m training.reconstruction` counts it.
SOUND_SHARES = Path(__file__).with_name("sound_shares.npz")
#: Below this share, the count of a sound says little.
RAREST = 0.001


@cache
def sound_shares() -> dict[str, float]:
    arrays = load_arrays(SOUND_SHARES)
    return dict(zip(arrays["sounds"].tolist(), arrays["shares"].tolist(), strict=True))


def _commonness(symbols: Sequence[str]) -> Doubles:
    """A rare sound is more often new than old, and a reconstruction is written in plain letters."""
    shares = [0 if kind_of(sound_of(x)) >= TONE else sound_shares().get(x, 0) for x in symbols]
    return np.log1p(np.array(shares) / RAREST)


def descriptions(symbols: Sequence[str]) -> dict[str, np.ndarray]:
    """For each symbol. The first is a loss."""
    kinds = np.array([-1, *(kind_of(sound_of(symbol)) for symbol in symbols[1:])])
    parts = list(map(parts_of, symbols))
    features = feature_matrix(list(symbols)) * ((kinds >= 0) & (kinds < TONE))[:, None]
    named = {"loss": -1, "vowel": VOWEL, "tone": TONE, "glide": GLIDE, "laryngeal": LARYNGEAL}
    return (
        {name: 1.0 * (kinds == kind) for name, kind in named.items()}
        | {"boundary": 1.0 * (kinds > TONE)}
        | {"marks": np.array([len(marks) for _, marks in parts], float)}
        | {"letters": np.array([len(letters) for letters, _ in parts]) * (kinds < TONE) * 1.0}
        | {"common": _commonness(symbols), "common_letters": _commonness([x for x, _ in parts])}
        | {name: features[:, feature_names().index(name)] * 1.0 for name in _FEATURES}
    )


class SiteEvidence:
    def __init__(self, patterns: Patterns, tree: Clade) -> None:
        self.patterns, self.sites = patterns, patterns.sites
        sites = self.sites
        #: A site in no pattern is in a group of its own.
        self.group = np.where(
            patterns.of_site == NONE, len(patterns) + np.arange(len(sites)), patterns.of_site
        )
        self._languages = _language_weights(sites)
        #: For each cell. A site's add up to 1.
        self._weights = self._normalised(self._languages[sites.language])
        self._flow = _flow(sites, tree)
        self._costs = change_costs(sites.symbols)
        self._phones = sites.language * len(sites.symbols) + sites.symbol
        self.candidates, self._in_pattern = self._candidates()
        #: By cell and place: whether the cell has that candidate.
        self._shows = self.candidates[sites.site] == sites.symbol[:, None]
        #: The inputs that the steering needs too. The others are large, and are not kept.
        self.support = self._support()

    def first_inputs(self) -> Inputs:
        inputs = self.support.copy()
        for more in self._contrasts, self._phonetics, self._position, self._gaps:
            inputs |= _compact(more())
        return inputs

    def _normalised(self, weights: Doubles) -> Doubles:
        return weights / self.sites.summed(weights)[self.sites.site]

    def _candidates(self) -> tuple[Indices, Doubles]:
        """With the share of each among the usual reflexes of the site's pattern."""
        sites, usual, size = self.sites, self.patterns.usual, len(self.sites.symbols)
        found = np.full((len(sites), REFLEXES + 3), EMPTY)
        found[:, 0], sounding = LOST, sites.symbol != LOST
        found[:, 1:-2] = _commonest(
            sites.site[sounding], sites.symbol[sounding], self._weights[sounding], len(sites), size
        )
        language, pattern = np.nonzero(usual.symbol != NONE)
        symbol, total = usual.symbol[language, pattern].astype(int), usual.total[language, pattern]
        weight = self._languages[language] * usual.agreeing[language, pattern] / (total + 0.5)
        weight /= np.bincount(pattern, weight)[pattern]
        common = _commonest(pattern, symbol, weight, len(self.patterns) + 1, size)
        # The first sound of its pattern that it lacks; and its commonest without a mark.
        for others in common[self.patterns.of_site].T[::-1]:
            lacking = (found[:, :-2] != others[:, None]).all(1) & (others != EMPTY)
            found[lacking, -2] = others[lacking]
        numbers = {symbol: n for n, symbol in enumerate(sites.symbols)}
        plain = np.array([numbers.get(parts_of(x)[0], EMPTY) for x in sites.symbols])[found[:, 1]]
        found[:, -1] = np.where((found == plain[:, None]).any(1), EMPTY, plain)
        keys, inverse = np.unique(np.append(pattern * size + symbol, 2**62), return_inverse=True)
        wanted = self.patterns.of_site[:, None] * size + found
        places = np.searchsorted(keys, wanted)
        sums = np.bincount(inverse, np.append(weight, 0))
        return found, np.where(keys[places] == wanted, sums[places], 0)

    def _mean(self, values: np.ndarray, among: np.ndarray) -> Doubles:
        """Of a value for each cell, or for each cell and place, over the cells that are chosen."""
        weights = among * self._weights[:, None]
        values = values if values.ndim == 2 else values[:, None]
        return self.sites.summed(weights * values) / (self.sites.summed(weights) + 1e-3)

    def _highest(self, values: np.ndarray) -> Doubles:
        """Among the cells that show the candidate."""
        return np.maximum.reduceat(self._shows * values[:, None], self.sites.cell_starts[:-1])

    def _support(self) -> Inputs:
        sites, shows = self.sites, self._shows
        self._share = share = sites.summed(shows * self._weights[:, None])
        present = self._normalised(self._weights * ~sites.absent + 1e-9)
        in_pattern = self.patterns.of_site != NONE
        sizes = np.bincount(self.group)[self.group]
        flow = sites.summed(shows * self._flow[:, None])
        return {
            "start": _first_odds(share),
            "share": share,
            "behind": share.max(1, keepdims=True) - share,
            "share_among_sounds": share / (1 - share[:, :1] + 0.01) * (self.candidates != LOST),
            "share_among_present": sites.summed(shows * present[:, None]),
            "share_on_tree": flow,
            "languages_showing": log(sites.summed(shows.astype(int)), 0.5),
            "languages": log(np.diff(sites.cell_starts)),
            "variety": (share > 0).sum(1),
            "absent": sites.summed(sites.absent * self._weights),
            "lost": share[:, 0],
            "is_affix": sites.is_affix,
            "share_in_pattern": np.where(in_pattern[:, None], self._in_pattern, share),
            "mean_share_in_pattern": self.pattern_mean(share),
            "mean_share_on_tree": self.pattern_mean(flow),
            "pattern_size": log(sizes),
            "pattern_share": log(sizes / np.bincount(sites.commonest)[sites.commonest]),
            "shown_by_exceptions": self._mean(self.patterns.is_exception, shows),
        }

    def pattern_mean(self, values: Doubles) -> Doubles:
        sums = group_sums(values, self.group[:, None], self.candidates)
        return sums / np.bincount(self.group)[self.group, None]

    def _contrasts(self) -> Inputs:
        """A merger can be predicted one way only, so a language that keeps a contrast is older."""
        sites, shows, size = self.sites, self._shows, len(self.sites.symbols)
        count, present = len(sites.languages), 1.0 * ~sites.absent
        uses = np.bincount(self._phones, present, count * size).reshape(count, size)
        totals = uses.sum(1) + 1
        frequency = uses / totals[:, None]
        own = uses.ravel()[self._phones]
        in_pattern = group_sums(present, self._phones, self.group[sites.site]) / (own + 1)
        with_core = group_sums(present, self._phones, sites.commonest[sites.site]) / (own + 1)
        agreement = sites.summed(self._shows * self._weights[:, None])[sites.site]
        agreement = (agreement * shows).sum(1) - self._weights
        of_language = {
            "agreement": np.bincount(sites.language, agreement * present, count) / totals,
            "entropy": -(frequency * log(frequency, 1e-9)).sum(1),
            "losses": frequency[:, LOST],
            "plainness": frequency @ _commonness(sites.symbols) / (1.01 - frequency[:, LOST]),
        }
        others, inputs = ~shows & (sites.symbol != LOST)[:, None], {}
        for name, values in of_language.items():
            values = (values - values.mean()) / (values.std() + 0.05)
            inputs[f"{name}_of_showing"] = self._mean(values[sites.language], shows)
            inputs[f"highest_{name}"] = self._highest(values[sites.language] + 3)
        for name, values in {"in_pattern": in_pattern, "with_core": with_core}.items():
            inputs[f"{name}_showing"] = self._mean(values, shows)
            inputs[f"{name}_highest"] = self._highest(values)
            inputs[f"{name}_others"] = self._mean(values, others)
        mean = frequency.mean(0)
        # Whether the languages with another reflex have the candidate elsewhere; and the reverse.
        has = np.minimum(frequency / (mean + 1e-6), 1)
        inputs["others_have_it"] = self._mean(
            has[sites.language[:, None], self.candidates[sites.site]], others
        )
        rivals = self._share * (self.candidates > LOST)
        theirs = has[sites.language[:, None], self.candidates[sites.site]] * rivals[sites.site]
        rest = (rivals[sites.site] * ~shows).sum(1)
        inputs["it_has_the_others"] = self._mean((theirs * ~shows).sum(1) / (rest + 0.01), shows)
        inputs["frequency"] = log(mean, 1e-3)[self.candidates]
        inputs["spread"] = has.mean(0)[self.candidates]
        return inputs

    def _phonetics(self) -> Inputs:
        found, share = self.candidates, self._share
        costs = self._costs[found[:, :, None], found[:, None, :]]
        rivals = share[:, None, :] * ~np.eye(found.shape[1], dtype=bool)
        sounds = rivals * (found != LOST)[:, None, :]
        sounds /= sounds.sum(2, keepdims=True) + 1e-3
        # A change is made once, however many languages show it.
        once = (costs * (share > 0)[:, None, :]).sum(2)
        spread = (costs * np.sqrt(share)[:, None, :]).sum(2)
        listed = np.where(found == EMPTY, np.inf, 0)
        inputs = {
            "cost": (costs * rivals).sum(2),
            "cost_forward": (costs * sounds).sum(2),
            "cost_backward": (costs.transpose(0, 2, 1) * sounds).sum(2),
            "cost_of_loss": costs[:, :, 0],
            "cost_once": once - (once + listed).min(1, keepdims=True),
            "cost_spread": spread - (spread + listed).min(1, keepdims=True),
        }
        for name, values in descriptions(self.sites.symbols).items():
            own = values[found]
            inputs[name] = own
            if name in _FEATURES or name in (
                "marks",
                "letters",
                "vowel",
                "common",
                "common_letters",
            ):
                inputs[f"{name}_beyond"] = (sounds * (own[:, :, None] - own[:, None, :])).sum(2)
        kinds = self.sites.kinds[self.sites.commonest]
        return inputs | {"of_vowels": kinds == VOWEL, "of_tones": kinds == TONE}

    def _position(self) -> Inputs:
        sites, lost = self.sites, self._share[:, 0]
        first, stop = sites.set_starts[sites.set_of], sites.set_starts[sites.set_of + 1]
        here, sums = np.arange(len(sites)), np.append(0, np.cumsum(1 - lost))
        inputs = {
            "sounds_before": np.minimum(sums[here] - sums[first], 4),
            "sounds_after": np.minimum(sums[stop] - sums[here + 1], 4),
            "of_boundaries": sites.commonest == JOINT,
        }
        vowel = sites.kinds[sites.commonest] == VOWEL
        for name, step in ("before", -1), ("after", 1):
            inputs[f"lost_{name}"] = self.beside(lost, step, 1.0)
            inputs[f"vowel_{name}"] = self.beside(vowel, step, 0.5)
            inputs[f"boundary_{name}"] = self.beside(sites.commonest == JOINT, step, 1.0)
        return inputs

    def _gaps(self) -> Inputs:
        """A sound is lost by law in the same languages each time. An affix comes and goes."""
        sites, is_gap = self.sites, self.sites.symbol == LOST
        after = self.beside(sites.kinds[sites.commonest] + 1.0, 1, 0).astype(int)
        is_first = self.beside(np.zeros(len(sites)), -1, 1).astype(int)
        place = (2 * after + is_first)[sites.site], sites.commonest[sites.site]
        ones, inputs = np.ones(len(is_gap)), Inputs()
        anywhere = group_sums(is_gap, *place) / group_sums(ones, *place)
        for name, keys in ("sound", place), ("kind", (place[0], sites.kinds[place[1]])):
            gaps, total = (group_sums(x, sites.language, *keys) - x for x in (is_gap * 1.0, ones))
            rate = (gaps + anywhere) / (total + 1)
            lacking, having = (self._mean(rate, x[:, None])[:, 0] for x in (is_gap, ~is_gap))
            inputs |= {f"{name}_gaps_of_lacking": lacking, f"{name}_gaps_of_having": having}
        # Whether the same languages lack the sites beside it.
        size = np.diff(sites.cell_starts)[sites.site]
        for name, step in ("before", -1), ("after", 1):
            other = (np.arange(len(size)) + step * size).clip(0, len(size) - 1)
            within = sites.set_of[sites.site[other]] == sites.set_of[sites.site]
            within &= sites.site[other] == sites.site + step
            inputs[f"gaps_go_on_{name}"] = self._mean(is_gap[other] & within, is_gap[:, None])[:, 0]
            inputs[f"alone_{name}"] = self._mean(is_gap[other] | ~within, ~is_gap[:, None])[:, 0]
        minority = self._share[:, 0] > 0.5
        return inputs | {f"rare_run_{n}": sites.at_edge(minority, n) for n in (1, 2, 3)}

    def beside(self, values: np.ndarray, step: int, edge: float) -> Doubles:
        """For each site, the value of its neighbour in the set."""
        set_of = np.pad(self.sites.set_of, 1, constant_values=EMPTY)
        other = np.arange(len(values)) + 1 + step
        return np.where(set_of[other] == self.sites.set_of, np.pad(values, 1)[other], edge)

    def second_inputs(self, first_inputs: Inputs, first: Choices) -> Inputs:
        """How each candidate fits the proto-language that a first choice has given."""
        sites, found, shares, group = self.sites, self.candidates, first.shares, self.group[:, None]
        sizes = np.bincount(self.group)[self.group, None]
        # Of the sites in other patterns that have this proto-sound:
        mass = group_sums(shares, found) - group_sums(shares, found, group)
        by_cell = (x[sites.site] for x in (shares, found, group))
        own, candidate, pattern = by_cell
        phone, language = self._phones[:, None], sites.language[:, None]
        alike, total = (
            group_sums(own, key, candidate) - group_sums(own, key, candidate, pattern)
            for key in (phone, language)
        )
        usual = self._mean((alike + 0.3 * self._shows + 0.01) / (total + 0.5), own > -1)
        inputs = {
            "first": log(shares, 1e-3),
            "first_in_pattern": self.pattern_mean(shares),
            "first_unlisted": 1 - shares.sum(1),
            "taken": log(mass / sizes, 0.05),
            "inventory": log(group_sums(shares, found) / len(sites), 1e-3),
            "usual_elsewhere": usual,
        }
        # A mark belongs to a series, so a lone tʰ is less likely than one beside pʰ and kʰ.
        uses = np.bincount(found[found != EMPTY], shares[found != EMPTY], len(sites.symbols))
        parts = [(a, "".join(sorted(b))) for a, b in map(parts_of, sites.symbols)]
        for name, keys in zip(("letters", "marks"), zip(*parts, strict=True), strict=True):
            others = group_sums(uses, np.unique(keys, return_inverse=True)[1], sites.kinds) - uses
            inputs[f"others_with_its_{name}"] = log(others / len(sites), 2e-3)[found]
        best = first.best
        kinds = np.where(best == JOINT, EMPTY, sites.kinds[best] + 1)
        for name, step in ("before", -1), ("after", 1):
            inputs[f"first_lost_{name}"] = self.beside(shares[:, 0], step, 1.0)
            for level, values in ("kind", kinds), ("sound", best):
                context = self._sounding_beside(values, best != LOST, step)[:, None]
                there = group_sums(shares, found, context) - group_sums(
                    shares, found, context, group
                )
                ones = np.ones((len(sites), 1))
                all_there = group_sums(ones, context) - group_sums(ones, context, group)
                expected = mass * all_there / len(sites)
                fit = np.log((there + 0.5) / (expected + 0.5))
                inputs[f"fits_{level}_{name}"] = fit
                inputs[f"pattern_fits_{level}_{name}"] = self.pattern_mean(fit)
        unlisted = 1 - shares.sum(1, keepdims=True)
        start = log(shares, 1e-3) - log(unlisted, 1e-3)
        return first_inputs | _compact(inputs) | {"start": start}

    def _sounding_beside(self, values: Indices, sounding: np.ndarray, step: int) -> Indices:
        """The value of the nearest site on that side that has a proto-sound; else EMPTY."""
        set_of, places = self.sites.set_of, np.flatnonzero(sounding)
        if not len(places):
            return np.full(len(values), EMPTY)
        here = np.arange(len(values))
        at = np.searchsorted(places, here, "right" if step > 0 else "left") - (step < 0)
        other = places[at.clip(0, len(places) - 1)]
        return np.where(
            (set_of[other] == set_of) & ((other - here) * step > 0), values[other], EMPTY
        )


def _compact(inputs: Inputs) -> Inputs:
    """The networks take single precision anyway, and a large list has many sites."""
    return {name: np.asarray(x, np.float32) for name, x in inputs.items()}


def _first_odds(share: Doubles) -> Doubles:
    """All reflexes speak together against a loss, however they differ among themselves."""
    odds, lost = (share + 0.1) ** 2, share[:, :1]
    sounds = odds[:, 1:] * (share[:, 1:] > 0)
    odds[:, 1:] *= (1.1 - lost) ** 2 / sounds.sum(1, keepdims=True)
    return np.log(odds) + 3


def _commonest(group: Indices, symbol: Indices, weight: Doubles, groups: int, size: int) -> Indices:
    """By group, its symbols with the most weight."""
    keys, inverse = np.unique(group * size + symbol, return_inverse=True)
    group, symbol = np.divmod(keys, size)
    order = np.lexsort((-np.bincount(inverse, weight).round(9), group))
    rank = np.arange(len(order)) - np.searchsorted(group, group[order])
    found, top = np.full((groups, REFLEXES), EMPTY), rank < REFLEXES
    found[group[order][top], rank[top]] = symbol[order][top]
    return found


def _language_weights(sites: Sites) -> Doubles:
    """Near dialects share one language's weight, since they repeat each other."""
    count = len(sites.languages)
    same, shared = np.eye(count), np.eye(count)
    for number, one in enumerate(sites.sets):
        cells = slice(*sites.cell_starts[sites.set_starts[number : number + 2]])
        grid, own = sites.symbol[cells].reshape(one.width, -1), np.ix_(*[list(one.rows)] * 2)
        counted = (grid[:, :, None] != LOST) | (grid[:, None, :] != LOST)
        same[own] += ((grid[:, :, None] == grid[:, None, :]) & counted).sum(0)
        shared[own] += counted.sum(0)
    likeness = np.where(np.eye(count), 1, same / (shared + 5))
    return 1 / (likeness**6).sum(1)


def _flow(sites: Sites, tree: Clade) -> Doubles:
    """Each cell's share, if each node divides its own among the branches that have words."""
    numbers = {name: n for n, name in enumerate(sites.languages)}
    has = np.zeros((len(sites.languages), len(sites.sets)), bool)
    has[sites.language, sites.set_of[sites.site]] = True
    shares = np.zeros(has.shape, np.float32)
    waiting = [(tree, np.ones(len(sites.sets)))]
    while waiting:
        clade, share = waiting.pop()
        below = [
            has[[numbers[x] for x in c.languages if x in numbers]].any(0) for c in clade.children
        ]
        if below:
            part = share / np.maximum(sum(below), 1)
            waiting += [(child, part * x) for child, x in zip(clade.children, below, strict=True)]
        elif clade.name in numbers:
            shares[numbers[clade.name]] = share
    return shares[sites.language, sites.set_of[sites.site]].astype(float)
