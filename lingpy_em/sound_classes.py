"""A sound's class in LingPy's three schemes, from the finest to the coarsest."""

import unicodedata
from functools import cache
from typing import NamedTuple

from lingpy import rc

from lingpy_em.sounds import VOWELS, is_letter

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
def sound_classes(sound: str) -> SoundClasses:
    # NFD would take the cedilla off ç, and make a stop of it.
    spelt = (c if c == "ç" else unicodedata.normalize("NFD", c) for c in sound.lower())
    letters = "".join(filter(is_letter, "".join(spelt)))
    if len(letters) > 1 and letters[0] in _NASALS and letters[1] not in _NASALS + "hjw":
        letters = letters[1:]  # prenasalised
    letter = _AFFRICATES.get(letters[:2], letters[:1])
    converters = (rc(scheme).converter for scheme in ("asjp", "sca", "dolgo"))
    fallback = "ə" if letter in VOWELS else ""
    return SoundClasses(letter, *(c.get(letter) or c.get(fallback, UNKNOWN) for c in converters))
