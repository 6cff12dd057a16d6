"""Sound correspondences that the user knows beforehand."""

from typing import NamedTuple


class Weight(NamedTuple):
    """How strongly `sound_a` in `language_a` answers to `sound_b` in `language_b`.

    The scale is that of MacSween & Caines (2020: section 5.2): 25,000 for identical sounds, 1 for
    a vowel against a consonant. `-` is the gap. A language left empty means any language.
    """

    sound_a: str
    sound_b: str
    weight: float
    language_a: str = ""
    language_b: str = ""
    #: Where the user wrote it, for messages.
    place: str = "weights"
