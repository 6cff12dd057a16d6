"""A sound's class in LingPy's three schemes, from the finest to the coarsest."""

import unicodedata
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from lingpy_em.phonetics.sounds import VOWELS, is_letter

# LingPy knows affricates only as ligatures, and would class `tʃ` with `t`.
_AFFRICATES = {
    "ts": "ʦ", "dz": "ʣ", "tʃ": "ʧ", "dʒ": "ʤ", "tɕ": "ʨ", "dʑ": "ʥ",
    "tʂ": "ʧ", "ʈʂ": "ʧ", "dʐ": "ʤ", "ɖʐ": "ʤ",
}  # fmt: skip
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
    """Each letter's class, from LingPy's file.

    LingPy's own `rc(scheme)` takes seconds to import, and changes with `rc(schema="asjp")`.
    """
    path = distribution("lingpy").locate_file(f"lingpy/data/models/{scheme}/converter")
    text = unicodedata.normalize("NFC", Path(str(path)).read_text(encoding="utf-8-sig"))
    lines = (line.split(" : ") for line in text.splitlines() if line)
    return {letter: name for name, letters in lines for letter in letters.split(", ")}


@cache
def sound_classes(sound: str) -> SoundClasses:
    # NFD would take the cedilla off ç, and make a stop of it.
    spelt = (c if c == "ç" else unicodedata.normalize("NFD", c) for c in sound.lower())
    letters = "".join(filter(is_letter, "".join(spelt)))
    if len(letters) > 1 and letters[0] in _NASALS and letters[1] not in _NASALS + "hjw":
        letters = letters[1:]  # prenasalised
    letter = _AFFRICATES.get(letters[:2], letters[:1])
    converters = map(converter, ("asjp", "sca", "dolgo"))
    fallback = "ə" if letter in VOWELS else ""
    return SoundClasses(letter, *(c.get(letter) or c.get(fallback, UNKNOWN) for c in converters))
