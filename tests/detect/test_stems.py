"""Stems and affixes of one language."""

import random

import pytest

from lingpy_em.detect.stems import find_stems

ENDINGS = "", "", "", "nu", "mek", "lar", "ti", "sho"


def roots(count, seed=0):
    rng = random.Random(seed)
    sounds = {"C": "ptkbdgmnslrhvzfj", "V": "aeiou"}
    shapes = rng.choices(["CVCV", "CVCVC", "CVCCV", "VCVC", "CVCVCV"], k=count)
    return ["".join(rng.choice(sounds[kind]) for kind in shape) for shape in shapes]


def stems_of(words, given=None):
    found = find_stems(words, given or [()] * len(words))
    return [word[start:end] for word, (start, end) in zip(words, found, strict=True)]


@pytest.mark.parametrize("count", [150, 2000])
def test_frequent_affixes_are_no_part_of_the_stem(count):
    rng, stems = random.Random(1), roots(count)
    words = [rng.choice(["", "", "wa"]) + stem + rng.choice(ENDINGS) for stem in stems]
    assert sum(map(str.__eq__, stems_of(words), stems)) > 0.85 * count


def test_words_without_affixes_stay_whole():
    words = roots(300)
    assert sum(map(str.__eq__, stems_of(words), words)) > 0.97 * len(words)


def test_a_linguists_boundaries_win_and_teach():
    plain = roots(150)
    marked = [stem + "ak" for stem in roots(12, seed=1)]
    words = [*plain, *marked, "pitusak", "bolenak"]
    given = [()] * len(plain) + [(len(x) - 2,) for x in marked] + [(), (1,)]
    assert stems_of(words, given)[-2:] == ["pitus", "olenak"]
    assert stems_of([*plain, "pitusak"])[-1] == "pitusak"


def test_the_order_of_the_words_does_not_matter():
    words = [stem + ENDINGS[n % 8] for n, stem in enumerate(roots(200))] + ["", "a", "ab" * 100]
    assert stems_of(words[::-1])[::-1] == stems_of(words)
    assert find_stems([], []) == []
