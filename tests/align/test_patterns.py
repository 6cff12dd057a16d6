"""Sites and correspondence patterns."""

import math
import random

import numpy as np
import pytest

from lingpy_em import read, reconstruct
from lingpy_em.align import patterns as mixture
from lingpy_em.align.patterns import NONE, Patterns
from lingpy_em.align.phonotactics import Phonotactics
from lingpy_em.align.sets import aligned
from lingpy_em.align.sites import LOST, Sites
from testbed.sound_change import simulate
from tests.helpers import LAWS, family, table_of


def sites_of(lexicon):
    return Sites.of(aligned(lexicon.judgements(False)))


@pytest.fixture(scope="module", params=range(3))
def simulated(request):
    rng = random.Random(request.param)
    roots = [tuple(rng.choice(x) for x in ("ptkmnsl", "aiu") * 2) for _ in range(60)]
    return Patterns(sites_of(simulate(roots, 5, rng).lexicon))


def cells_of(rows, row):
    own = slice(*rows.starts[row : row + 2])
    return dict(zip(rows.language[own].tolist(), rows.symbol[own].tolist(), strict=True))


def test_the_first_groups_are_those_of_a_plain_search(simulated):
    rows, kinds, groups, expected = simulated._rows, simulated.sites.kinds, [], []
    for row, core in enumerate(rows.core):
        cells = cells_of(rows, row)
        scores = [
            sum(x != LOST for n, x in cells.items() if n in usual)
            * (kind == kinds[core] and all(usual.get(n, x) == x for n, x in cells.items()))
            for kind, usual in groups
        ]
        if not any(scores):
            groups.append((kinds[core], {}))
        expected.append(int(np.argmax(scores)) if any(scores) else len(groups) - 1)
        groups[expected[-1]][1].update(cells)
    found = mixture._grouped(rows, np.arange(len(rows.core)), len(simulated.sites.languages), kinds)
    assert found.tolist() == expected


def test_the_e_step_finds_the_pattern_with_the_highest_likelihood(simulated):
    rows, usual, base = simulated._rows, simulated.usual, simulated.base
    weights, own = usual.size * 1.0, simulated._of_row

    def odds(row, k):
        cells, found = cells_of(rows, row), weights[k]
        seen = {n: usual.total[n, k] - (k == own[row]) for n in cells}
        agrees = {n: usual.symbol[n, k] == x for n, x in cells.items()}
        if 2 * sum(seen[n] > 0 and not agrees[n] for n in cells) >= len(cells):
            return 0
        for n, x in cells.items():
            slip = (mixture.DOUBT + mixture.EXCEPTION * seen[n]) / (mixture.DOUBT + seen[n])
            by_core = base.of_language(n)[x]
            found *= slip * by_core[usual.core[k]] + (1 - slip) * agrees[n]
            found /= by_core[rows.core[row]]
        return found * any(agrees[n] and x != LOST for n, x in cells.items())

    kinds = simulated.sites.kinds
    found = mixture._likeliest(rows, own, usual, weights, base.phones, base.table, kinds)
    for row, chosen in enumerate(found):
        best = max(mixture.NOVELTY, *(odds(row, k) for k in range(len(weights))))
        ours = mixture.NOVELTY if chosen == NONE else odds(row, chosen)
        assert math.isclose(ours, best, rel_tol=1e-4)


def test_a_regular_family_has_one_pattern_for_each_sound():
    patterns = Patterns(sites_of(family()))
    sites = patterns.sites
    found = {
        tuple(sites.symbols[x] for _, x in sorted(zip(sites.languages, column, strict=True)))
        for column in patterns.usual.symbol.T
    }
    assert found == {tuple(LAWS[n].get(x, x) for n in sorted(LAWS)) for x in "ptkmnslbgaeiou"}
    assert not patterns.is_exception.any()


def test_a_slip_is_an_exception_and_no_pattern(save):
    words = table_of(family(replaced=0))
    slip = next(row for row in words if row["DOCULECT"] == "Beta" and row["TOKENS"][0] == "m")
    slip["TOKENS"] = "n" + slip["TOKENS"][1:]
    found = reconstruct(save(words)).patterns
    exceptions = [
        (x.proto, one.member.word.concept, one.reflex) for x in found for one in x.exceptions
    ]
    assert len(found) == 14 and exceptions == [("m", slip["CONCEPT"], "n")]


def test_tones_and_losses_have_patterns_and_an_affix_has_none(save):
    rng, words = random.Random(0), []
    for n in range(40):
        onset, vowel, high = rng.choice("ptmh"), rng.choice("aiu"), n % 2
        for language, tones in {"A": ("²¹", "⁵⁵"), "B": ("¹³", "⁴⁴"), "C": ("²¹", "⁵³")}.items():
            form = f"{onset * (onset != 'h' or language != 'B')} {vowel} {tones[high]}"
            form += " + ʃ o ³³" * (language == "C" and n < 6)
            words.append({"DOCULECT": language, "CONCEPT": n, "TOKENS": form, "COGID": n + 1})
    found = {" ".join(x.reflexes.values()) for x in reconstruct(read(save(words))).patterns}
    assert found == {"²¹ ¹³ ²¹", "⁵⁵ ⁴⁴ ⁵³", "h ∅ h", *(f"{x} {x} {x}" for x in "ptmaiu")}


@pytest.mark.parametrize("form", ["k l i", "h h u l u", "m a k", "k"])
def test_a_shape_that_no_word_has_fits_badly(form):
    rng = random.Random(0)
    words = [tuple(rng.choice(x) for x in ("hklmn", "aiu") * (n % 3 + 1)) for n in range(100)]
    shapes = Phonotactics(words)
    assert shapes.fit(tuple(form.split())) < 0.1 and shapes.fit(("n", "u", "k", "i")) == 1
