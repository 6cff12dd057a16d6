"""A sound's class in LingPy's three schemes, from the finest to the coarsest."""

import unicodedata
from functools import cache
from typing import NamedTuple

from lingpy_em.phonetics.lingpy_files import lingpy_lines
from lingpy_em.phonetics.sounds import VOWELS, is_letter

# LingPy knows affricates only as ligatures, and would class `tʃ` with `t`.
_AFFRICATES = {
    "ts": "ʦ", "dz": "ʣ", "tʃ": "ʧ", "dʒ": "ʤ", "tɕ": "ʨ", "dʑ": "ʥ",
    "tʂ": "ʧ", "ʈʂ": "ʧ", "dʐ": "ʤ", "ɖʐ": "ʤ",
}  # fmt: skip
# Letters that LingPy lacks, as the nearest that it has.
_NEAREST = {"ʜ": "ħ", "ʢ": "ʕ", "ᶑ": "ɗ"}
_NASALS = "mɱnɳɲȵŋɴ"
UNKNOWN = "?"


class SoundClasses(NamedTuple):
    #: The sound's main letter, without its marks.
    letter: str
    asjp: str
    sca: str
    dolgopolsky: str


@cache
def converter(scheme: str) -> dict[str, str]:
    """Each letter's class."""
    lines = (line.split(" : ") for line in lingpy_lines(f"models/{scheme}/converter"))
    return {letter: name for name, letters in lines for letter in letters.split(", ")}


@cache
def sca_score(class_a: str, class_b: str) -> float:
    """From -100 up to 10 for the same class (List 2012); 0 for one that is unknown."""
    rows = _sca_matrix()
    if class_a not in rows or class_b not in rows:
        return 0
    return float(rows[class_a][list(rows).index(class_b)])


@cache
def _sca_matrix() -> dict[str, list[str]]:
    return {name: row for name, *row in map(str.split, lingpy_lines("models/sca/matrix"))}


@cache
def sound_classes(sound: str) -> SoundClasses:
    # NFD would take the cedilla off ç, and make a stop of it.
    spelt = (c if c == "ç" else unicodedata.normalize("NFD", c) for c in sound.lower())
    letters = "".join(filter(is_letter, "".join(spelt)))
    if len(letters) > 1 and letters[0] in _NASALS and letters[1] not in _NASALS + "hjw":
        letters = letters[1:]  # prenasalised
    letter = _AFFRICATES.get(letters[:2], letters[:1])
    converters = map(converter, ("asjp", "sca", "dolgo"))
    fallback = "ə" if letter in VOWELS else _NEAREST.get(letter, "")
    return SoundClasses(letter, *(c.get(letter) or c.get(fallback, UNKNOWN) for c in converters))
