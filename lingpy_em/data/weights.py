"""Sound correspondences that the user knows beforehand."""

from typing import NamedTuple


class Weight(NamedTuple):
    """A sound correspondence that you know already, and how strong it is.

    It is a hint and not a rule: the model starts from it, and goes on learning from the data.

    Attributes
    ----------
    sound_a : str
        A sound of the first language, or `-` for a gap.
    sound_b : str
        The sound that corresponds to it in the second language, or `-` for a gap.
    weight : float
        The strength, on the scale of MacSween & Caines (2020, section 5.2). Identical sounds have
        25,000, and a vowel against a consonant has 1.
    language_a : str, optional
        The first language. If it is empty, the weight holds for any language.
    language_b : str, optional
        The second language, in the same way.
    place : str, optional
        Where the weight was written, for error messages.

    Examples
    --------
    >>> weight = lingpy_em.Weight("t", "ts", 25000, "English", "German")
    >>> result = lingpy_em.cognate_detect("examples/european.tsv", weights=[weight])
    """

    sound_a: str
    sound_b: str
    weight: float
    language_a: str = ""
    language_b: str = ""
    place: str = "weights"
