"""The languages in which glosses are written, and the glosses of Concepticon's lists (pysem)."""

import re
from collections.abc import Mapping
from functools import cache

#: Those in which pysem knows over 2,000 glosses, each with the name of its stemmer.
GLOSSING = {
    "en": "english", "es": "spanish", "fr": "french", "pt": "portuguese", "de": "german",
    "ru": "russian", "zh": "",
}  # fmt: skip
#: In a gloss: a Chinese character, or all that stands between spaces and punctuation. `\w` would
#: cut a word at each vowel sign of an Indian script.
GLOSS_WORD = re.compile(
    r"[\u3400-\u9fff]|[^\s!-/:-@\[-`{-¿।\u2000-\u2bff\u3000-\u303f\u3400-\u9fff\uff00-\uff65]+"
)


@cache
def known_glosses(language: str) -> Mapping[str, list[list]]:
    """For each gloss, rows of a Concepticon id, its name, a count, and a part of speech."""
    from pysem.data import get_concepticon  # most commands need it, but `--help` does not

    return get_concepticon()[language]
