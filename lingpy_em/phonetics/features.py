"""PanPhon's phonological features (Mortensen et al. 2016), for any sound.

`panphon.FeatureTable` knows a closed list of sounds, and silently drops or splits the others. We
take a sound from that list where it is there, and else compose it of letters and diacritics.
"""

import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from lingpy_em.phonetics.sounds import NON_SYLLABIC, is_letter

Features = dict[str, int]

_VALUES = {"+": 1, "0": 0, "-": -1}
_TIE = "\u0361"
# Letters and marks that PanPhon lacks, as the nearest that it has.
_NEAREST = str.maketrans({
    "g": "ɡ", "ɿ": "ɨ", "ʅ": "ɨ˞", "ʮ": "ʉ", "ʯ": "ʉ˞", "ᴀ": "a", "ᴇ": "e", "ȵ": "ɲ", "ȶ": "c",
    "ȡ": "ɟ", "ȴ": "ʎ", "đ": "ɗ", "ǥ": "ɣ", "ⱱ": "ʋ", "ʜ": "ħ", "ʢ": "ʕ", "ʡ": "ʔ", "ᶑ": "ɗ",
    "ß": "s", "ʱ": "ʰ", "ˑ": "ː", "\u0348": "ˀ",
    "ᵐ": "ⁿ", "ᵑ": "ⁿ", "ᶮ": "ⁿ", "ᶯ": "ⁿ", "ᶬ": "ⁿ", "ᶰ": "ⁿ",
})  # fmt: skip


def _panphon_file(name: str) -> str:
    # Importing PanPhon would import pandas, which takes longer than most detections.
    package = find_spec("panphon")  # not by its distribution, whose name depends on the Python
    assert package and package.origin
    return Path(package.origin).with_name("data").joinpath(name).read_text(encoding="utf-8")


@cache
def _table(name: str) -> tuple[list[str], dict[str, str]]:
    """The names of a table's features, and the rest of each row by its sound, in our spelling."""
    text = unicodedata.normalize("NFD", _panphon_file(name)).replace(_TIE, "")
    header, *rows = text.splitlines()
    return header.split(",")[1:], dict(row.split(",", 1) for row in rows)


def _listed() -> dict[str, str]:
    return _table("ipa_all.csv")[1]


def _look_up(sound: str) -> Features:
    signs = _listed()[sound].split(",")
    return {name: _VALUES[sign] for name, sign in zip(feature_names(), signs, strict=True)}


@cache
def _letters() -> dict[str, Features]:
    # The table of letters disagrees with the full list, which is the one that PanPhon uses.
    _, letters = _table("ipa_bases.csv")
    return {letter: _look_up(letter) for letter in letters if letter in _listed()}


@cache
def _diacritics() -> dict[str, Features]:
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader  # C is far faster
    definitions = yaml.load(_panphon_file("diacritic_definitions.yml"), loader)["diacritics"]
    return {
        entry["marker"]: {name: _VALUES[value] for name, value in entry["content"].items()}
        for entry in definitions
    }


def feature_names() -> list[str]:
    return _table("ipa_all.csv")[0]


@cache
def features(sound: str) -> Features | None:
    """Each feature's value (1, 0 or -1), or None where no letter of the sound is IPA."""
    text = unicodedata.normalize("NFD", sound).lower().translate(_NEAREST)
    if text in _listed():
        return _look_up(text)
    parts: list[tuple[str, str]] = []  # a letter or a known cluster, and the marks that follow it
    opening = ""
    while text:
        base = max(filter(text.startswith, _letters()), key=len, default="")
        if base and is_letter(base[0]):
            parts.append((base, ""))
        elif parts:
            parts[-1] = (parts[-1][0], parts[-1][1] + text[0])
        else:
            opening += text[0]
        text = text[len(base) or 1 :]
    if not parts:
        return None
    parts[0] = (parts[0][0], opening + parts[0][1])
    values = _combine([_with_marks(_letters()[base], marks) for base, marks in parts])
    if len(parts) > 1:  # a mark on any part of a complex sound colours all of it
        marks = "".join(marks for _, marks in parts).replace(NON_SYLLABIC, "")
        values = _with_marks(values, marks)
    return values


def _with_marks(values: Features, marks: str) -> Features:
    for mark in marks:
        values = values | _diacritics().get(mark, {})
    return values


def _combine(parts: list[Features]) -> Features:
    """One set of features for a sound of several letters that PanPhon does not list."""
    first, last = parts[0], parts[-1]
    if len(parts) == 1:
        return first
    nuclei = [part for part in parts if part["syl"] == 1]
    if nuclei or first == last:  # a diphthong is a long vowel, as a geminate is a long consonant
        return (nuclei or parts)[0] | {"long": 1}
    if first["nas"] == 1 and last["son"] == -1:  # prenasalised: mb, ndʒ
        return _combine(parts[1:]) | {"nas": 1}
    if first["cont"] == -1 and last["cont"] == 1 and last["son"] == -1:  # an affricate: tʂ
        return last | {"cont": -1, "delrel": 1, "voi": first["voi"]}
    return first


def feature_matrix(sounds: list[str]) -> NDArray[np.int8]:
    """A row of features for each sound; all zero for one that is not IPA."""
    blank = dict.fromkeys(feature_names(), 0)
    rows = [list((features(sound) or blank).values()) for sound in sounds]
    return np.array(rows, np.int8).reshape(len(sounds), len(blank))


def feature_distances(matrix: NDArray[np.int8]) -> NDArray[np.float32]:
    """For each two rows of a `feature_matrix`, count the features that differ. A 0 counts half."""
    steps = np.hstack([matrix >= 0, matrix > 0]).astype(np.float32)
    lacking = np.einsum("ik,jk->ij", steps, 1 - steps)  # `@` would wait for BLAS's threads
    return (lacking + lacking.T) / 2
