"""What a row or a column holds, to judge by its cells alone."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum

from lingpy_em.formats.columns.glosses import glossed_in, languages_of, sample_of
from lingpy_em.formats.columns.ids import ids_from, is_code
from lingpy_em.formats.tables.cells import is_blank, most
from lingpy_em.phonetics.sounds import IPA_LETTER

#: Fewer cells show no habit.
FEWEST = 5
#: The share of a line that must agree where a few words could do so by chance.
CLEARLY = 0.7
#: Names seldom have a letter of IPA. Words do more often than this, even in a plain language.
WITH_IPA = 0.25
#: A line has labels, such as parts of speech, if each stands this often on average.
_REPEATS = 4
NUMBER = re.compile(r"#?[A-Z]{0,3}[-\d.,/% ]*\d[a-z]?[.)?%]?")
_FINAL_NUMBER = re.compile(r"([^0-9]*[^0-9\s(\[])\s*[(\[]?([0-9]{1,3})[)\]]?")
#: A small letter needs both a space and brackets, since `mat(a)` has a sound that may be missing.
_FINAL_LETTER = re.compile(r"(.*\S)(?:\s*[(\[]([A-Z])[)\]]|\s+[(\[]([a-z])[)\]]|\s+([A-Z]))")
#: Tone 1 is in most concepts of a list with few tones, but not in this share of them.
_NEARLY_ALL = 0.9
#: Stands for a word that is not judged, in a string of codes.
NO_CODE = "*?-–0."
#: These may part the codes of such a string, and are never codes themselves.
_ONLY_BETWEEN = re.compile(r"[\s,;/|]")


class Kind(Enum):
    """Each value can end the sentence "They seem to be …"."""

    EMPTY = "empty"
    CODES = "codes or numbers"
    CODE_STRINGS = "codes of cognate sets"
    GLOSSES = "glosses"
    SCRIPT = "in another script than IPA"
    LABELS = "a few labels"
    PROSE = "remarks"
    NAMES = "names"
    WORDS = "words"


def kind_of(cells: Iterable[str]) -> Kind:
    texts = [text.strip() for text in cells if not is_blank(text)]
    if not texts:
        return Kind.EMPTY
    sample = sample_of(texts)
    if most(texts, lambda text: is_code(text) or NUMBER.fullmatch(text)):
        return Kind.CODES
    if codes_length(texts) > 2:
        return Kind.CODE_STRINGS
    if glossed_in(sample):
        return Kind.GLOSSES
    if most(sample, _is_other_script):
        return Kind.SCRIPT
    if len(texts) >= max(FEWEST, _REPEATS * len(set(texts))):
        return Kind.LABELS
    if most(texts, _is_prose):
        return Kind.PROSE
    return Kind.NAMES if most(sample, _is_name, CLEARLY) else Kind.WORDS


def _is_other_script(text: str) -> bool:
    letters = [x for x in text if x.isalpha()]
    return most(letters, lambda x: not (x.isascii() or IPA_LETTER.match(x) or _is_latin(x)))


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith(("LATIN", "MODIFIER"))


def _is_prose(text: str) -> bool:
    """Segments and syllables have spaces too, but are short."""
    if " " not in text:
        return False
    words = re.findall(r"[^\W\d]{3,}", re.sub(r"\(.*?\)|[‘“\"].*", "", text))
    return bool(words[1:]) and most(words, lambda word: "en" in languages_of(word))


def _is_name(text: str) -> bool:
    return text[0].isupper() and not IPA_LETTER.search(text)


def codes_length(cells: Sequence[str]) -> int:
    """Of a column like `aaab` or `1-1-2`, with a code for each language in turn; else 0."""
    return _length_of_codes([list(x) for x in cells]) or _length_of_codes(list(map(_parted, cells)))


def codes_in(text: str, size: int) -> list[str]:
    """A dash parts the codes, unless the text has just one character for each language."""
    return list(text) if len(text) == size and not _ONLY_BETWEEN.search(text) else _parted(text)


def _parted(text: str) -> list[str]:
    return re.split(
        f"(?:{_ONLY_BETWEEN.pattern})+" if _ONLY_BETWEEN.search(text) else "[-–.]", text
    )


def _length_of_codes(rows: Sequence[Sequence[str]]) -> int:
    length = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    allowed = {*"abcdefghijklmnopqrstuvwxyz"[:length], *map(str, range(1, length + 1)), *NO_CODE}
    fits = most(rows, lambda x: len(x) == length and {*map(str.casefold, x)} <= allowed, CLEARLY)
    return length if length > 1 and fits else 0


def _labels_by_concept(cells: Iterable[tuple[str, str]]) -> list[list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for concept, text in cells:
        found[concept] += [x.label.casefold() for x in ids_from(text) if x.label]
    return list(filter(None, found.values()))


def look_like_sets(cells: Iterable[tuple[str, str]]) -> bool:
    """Whether ids are shared, and either are mostly of one concept, or start at 1 in each.

    The classes of nouns, tones and the numbers of pages are not so.

    :param cells: Each with its concept.
    """
    concepts = _labels_by_concept(cells)
    uses = Counter(label for labels in concepts for label in set(labels))
    starts = most(concepts, lambda own: any(re.fullmatch(r"1[a-z]?|a|i", x) for x in own))
    are_shared = any(len(set(labels)) < len(labels) for labels in concepts)
    return are_shared and (starts or most(list(uses.values()), lambda n: n == 1, CLEARLY))


def with_final_id(form: str) -> tuple[str, str]:
    """As in `mata1`, `mata (1)`, `mata A` and `mata [a]`. Without an id, the second is empty."""
    found = _FINAL_NUMBER.fullmatch(form) or _FINAL_LETTER.fullmatch(form)
    return (found[1], "".join(found.groups("")[1:]).upper()) if found else (form, "")


def end_in_sets(cells: Iterable[tuple[str, str]]) -> bool:
    """Whether the forms end in ids that start at 1 or A in nearly each concept, as no tones do.

    :param cells: Each form with its concept.
    """
    numbered = [(concept, with_final_id(form)[1]) for concept, form in cells]
    concepts = _labels_by_concept(numbered)
    if len(concepts) < FEWEST or not most(numbered, lambda cell: cell[1], CLEARLY):
        return False
    return most(concepts, lambda own: "1" in own or "a" in own, _NEARLY_ALL)


def count_from_zero(cells: Iterable[tuple[str, str]]) -> bool:
    """Whether most concepts have a set 0, and the next id in them is 1.

    Where 0 means "unjudged", the other ids mostly run on through the list.
    """
    numbers = defaultdict(set)
    for concept, text in cells:
        if text.isdecimal():
            numbers[concept].add(text)
    others = [own for own in numbers.values() if own != {"0"}]
    has_zero = most(list(numbers.values()), lambda own: "0" in own, CLEARLY)
    return has_zero and len(others) > 1 and most(others, lambda own: {"0", "1"} <= own, CLEARLY)
