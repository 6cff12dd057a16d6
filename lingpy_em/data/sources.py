"""What a list that was joined from several sources knows of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

#: The columns in which each word keeps its source, and its id and its gloss there.
SOURCE, ID_THERE, GLOSS_THERE = "FROM_SOURCE", "ID_IN_SOURCE", "GLOSS_IN_SOURCE"
BY_ID, BY_GLOSS, BY_USER = "by Concepticon", "by gloss", "by you"
DOUBTFUL, UNMATCHED = "doubtful", "unmatched"


class ConceptMatch(NamedTuple):
    """The concept that one gloss of one source has in the joined list.

    Attributes
    ----------
    source : str
        The name of the file or the folder.
    gloss : str
        The name of the concept there.
    concept : str
        Its name in the joined list. Glosses with the same name here are compared.
    how : str
        "by Concepticon", "by gloss" or "by you". If it is "doubtful" or "unmatched", the gloss has
        stayed a concept of its own.
    near : list of str
        The concepts of other sources that such a gloss may belong to, with the likeliest first.
    """

    source: str
    gloss: str
    concept: str
    how: str
    near: list[str]


class Joining(NamedTuple):
    matches: Sequence[ConceptMatch]
    #: All that were read, and that no output may replace.
    files: Sequence[Path]
    #: Whether a source was an output of ours with the linguist's corrections, which are to be kept.
    has_corrections: bool
    #: Whether two sources have sets for one concept. Nothing says which of those are one set.
    has_rival_sets: bool
