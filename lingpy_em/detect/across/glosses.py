"""How near two glosses are in meaning, and what links them.

A gloss is a bag of *terms*, each weighted by its rarity. There are three kinds of link:

- the same words, compared by their stems, so that "cuts" meets "to cut";
- the same concept in Concepticon, or the same field in STARLING's graph of senses (both by pysem);
- words that these dictionaries often give as senses of one entry.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import snowballstemmer
from pysem.data import DATA_DIR
from scipy.sparse import csr_array

from lingpy_em.data.glossing import GLOSS_WORD, GLOSSING, known_glosses
from lingpy_em.numeric.arrays import Floats, Indices, starts_of
from lingpy_em.numeric.kernel import kernel

INPUTS = (
    "same_words",
    "same_concepts",
    "same_fields",
    "associated",
    "contained",
    "wording",
    "gloss_length",
)
SAME_WORDS, SAME_CONCEPTS = range(2)

_REMARK = re.compile(r"[(\[（]([^)\]）]*)[)\]）]?")
_SENSE_END = re.compile(r"[,;:/，；、]| or ")
#: A word in brackets counts for this share.
_IN_REMARK = 0.4
#: A short list cannot show that these say little.
_EMPTY = {
    "en": "a an the to of be is are in on at for with by as or and from it its he she him his her "
    "one's someone something s o t sth sb e g etc sp kind k v n adj",
    "es": "el la los las un una de del en a o y se ser estar por con",
    "fr": "le la les l un une de du des d en à ou et se s être",
    "pt": "o a os as um uma de do da em ou e se ser estar",
    "de": "der die das ein eine von zu in oder und sich sein",
    "ru": "в на и или с быть",
}
_IF_EMPTY = 0.15
#: These count a little in the search, but a linguist would take none for a reason.
_PARTICLES = {"up", "down", "out", "off", "into", "over", "away", "that", "this", "which", "not"}
#: Concepts or fields are named as a reason only if they are this share of both glosses' own.
_REASON = 0.45
#: Glosses are in a language if it has this share of their words.
_KNOWN = 0.3
#: A concept with less than this share of a gloss's uses is one list's accident.
_STRAY = 0.1
#: A word keeps so many of the words that share an entry with it.
_ASSOCIATES = 12

Bag = dict[str, float]


class Terms(NamedTuple):
    words: Bag
    concepts: Bag
    fields: Bag


class Glosses:
    """The glosses of some dictionaries, numbered from 0 through all of them."""

    def __init__(self, dictionaries: Sequence[Sequence[str]]) -> None:
        terms = []
        for glosses in dictionaries:
            language = glossing_language(glosses)
            read = {gloss: terms_of(gloss, language) for gloss in set(glosses)}
            terms += [read[gloss] for gloss in glosses]
        self.words, self.concepts, self.fields = map(_vectors, zip(*terms, strict=True))
        self._associates = _unit_rows(self.words @ _associations(self.words))
        self._present, self._squares = self.words.sign(), self.words.power(2)

    def inputs(self, a: Indices, b: Indices) -> Floats:
        """Give a row of INPUTS for each pair of glosses. It is quickest if `a` is sorted."""
        words, present, squares = self.words, self._present, self._squares
        sizes = np.sqrt(np.diff(words.indptr)[np.array([a, b])].prod(0), dtype=np.float32)
        return np.column_stack([
            *(np.sqrt(dots(x, x, a, b)) for x in (words, self.concepts, self.fields)),
            np.sqrt(dots(self._associates, words, a, b) + dots(words, self._associates, a, b)),
            np.maximum(dots(squares, present, a, b), dots(present, squares, a, b)),
            dots(present, present, a, b) / np.maximum(sizes, 1),
            np.log1p(sizes),
        ])  # fmt: skip


def shared_meaning(a: str, b: str, languages: tuple[str, str] = ("en", "en")) -> str:
    """Say what links two glosses, as part of a sentence.

    :param languages: The `glossing_language` of each one's dictionary.
    """
    if a == b:
        return "the same gloss"
    words, others = map(content_words, (a, b), languages)
    if shared := [
        word for stem, word in words.items() if stem in others and word not in _PARTICLES
    ]:
        return "both glosses have " + ", ".join(f"‘{x}’" for x in shared[:3])
    bare = (" ".join(x for x in gloss.split(" ") if x not in _PARTICLES) for gloss in (a, b))
    one, other = map(terms_of, bare, languages)
    concepts = {x: share * other.concepts.get(x, 0) for x, share in one.concepts.items()}
    if max(concepts.values(), default=0) >= _REASON:
        return f"both can mean ‘{max(concepts, key=concepts.__getitem__).lower()}’"
    # Many words have some odd field, so one among many is no reason.
    fields = [x for x in one.fields if x in other.fields]
    if len(fields) > _REASON * (len(one.fields) * len(other.fields)) ** 0.5:
        return "both can have to do with " + ", ".join(f"‘{x}’" for x in fields[:3])
    return "no known link between the meanings"


def glossing_language(glosses: Sequence[str]) -> str:
    """Give the language of GLOSSING in which most of their words are known, or else nothing."""
    words = Counter(x for gloss in glosses for x in GLOSS_WORD.findall(gloss.casefold()))
    known = {
        name: sum(n for x, n in words.items() if x in known_glosses(name)) for name in GLOSSING
    }
    best = max(known, key=known.__getitem__)
    return best if known[best] >= _KNOWN * words.total() else ""


def terms_of(gloss: str, language: str) -> Terms:
    terms, (concepts, fields) = Terms({}, {}, {}), _known(language)
    for sense, weight in _senses(gloss):
        words = content_words(sense, language)
        phrase = " ".join(words)
        each = weight / len(words) ** 0.5
        shares = dict.fromkeys(map(_stem(language), GLOSS_WORD.findall(sense)), each * _IF_EMPTY)
        shares |= dict.fromkeys(words, each)
        _raise(terms.words, shares, 1)
        for key, share in (dict.fromkeys(words, each) | {phrase: weight}).items():
            _raise(terms.concepts, concepts.get(key, {}), share)
            _raise(terms.fields, fields.get(key, {}), share)
    return terms


def content_words(text: str, language: str) -> dict[str, str]:
    """Give the stem of each word that says something, with that word."""
    words, empty = GLOSS_WORD.findall(text.casefold()), _EMPTY.get(language, "").split()
    return {_stem(language)(x): x for x in [x for x in words if x not in empty] or words[-1:]}


def _senses(gloss: str) -> Iterator[tuple[str, float]]:
    gloss = gloss.casefold()
    for text, weight in (
        (_REMARK.sub(" ", gloss), 1),
        (";".join(_REMARK.findall(gloss)), _IN_REMARK),
    ):
        yield from ((sense, weight) for sense in _SENSE_END.split(text) if GLOSS_WORD.search(sense))


def _raise(bag: Bag, others: Mapping[str, float], factor: float) -> None:
    for term, weight in others.items():
        bag[term] = max(bag.get(term, 0), factor * weight)


@cache
def _stem(language: str) -> Callable[[str], str]:
    name = GLOSSING.get(language)
    # A stemmer holds its word while it works, so threads cannot share one.
    return cache(lambda word: snowballstemmer.stemmer(name).stemWord(word) if name else word)


@cache
def _known(language: str) -> tuple[dict[str, Bag], dict[str, Bag]]:
    """Give the concepts and the fields of each known gloss, by the stems of its content words."""

    def key(gloss: str, language: str) -> str:
        return " ".join(content_words(_REMARK.sub(" ", gloss), language))

    if not language:
        return {}, {}
    english = defaultdict[str, Bag](dict)
    # pysem's own `get_sense` reads this file in the system's encoding, and fails on Windows.
    table = csv.DictReader((DATA_DIR / "sense.csv").read_text("utf-8").splitlines())
    for gloss, names in {x["HEADWORD"]: set(x["ITEMS"].split(";")[:-1]) for x in table}.items():
        for name in sorted(names):
            english[key(gloss, "en")][name] = english[key(name, "en")][name] = 1
    uses = defaultdict[str, Counter[str]](Counter)
    for gloss, rows in known_glosses(language).items():
        for _, name, count, *_ in rows:
            uses[key(gloss, language)][name] += max(count, 1)
    concepts = {
        gloss: {x: (n / own.total()) ** 0.5 for x, n in own.items() if n >= _STRAY * own.total()}
        for gloss, own in uses.items()
    }
    fields = defaultdict[str, Bag](dict, english if language == "en" else {})
    for gloss in concepts.keys() - fields.keys():
        for name, share in concepts[gloss].items():
            _raise(fields[gloss], english.get(key(name, "en"), {}), share)
    return concepts, dict(fields)


def _vectors(bags: Sequence[Bag]) -> csr_array:
    """A row of length 1 for each. Columns follow the terms' first use, whatever their names."""
    columns: dict[str, int] = {}
    places = np.array([columns.setdefault(x, len(columns)) for bag in bags for x in bag], np.int32)
    rarity = np.log((len(bags) + 100) / (np.bincount(places) + 1))
    weights = np.array([x for bag in bags for x in bag.values()]) * rarity[places]
    starts = starts_of([len(bag) for bag in bags], np.int32)
    return _unit_rows(csr_array((weights, places, starts), (len(bags), len(columns) + 1)))


def _unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt((matrix * matrix).sum(1)) + 1e-9
    return csr_array(matrix * (1 / lengths)[:, None], dtype=np.float32)


def _associations(words: csr_array) -> csr_array:
    """For each word, the others that are most often in one gloss with it."""
    together = (words.T @ words).tocoo()
    uses, (one, other) = together.diagonal() + 0.5, together.coords
    strength = together.data / np.sqrt(uses[one] * uses[other]) * (one != other)
    order = np.lexsort((-strength, one))
    kept = order[np.arange(len(order)) - np.searchsorted(one[order], one[order]) < _ASSOCIATES]
    return csr_array((strength[kept], (one[kept], other[kept])), together.shape)


def rows_of(matrix: csr_array) -> tuple[Indices, Indices, Floats]:
    """Give its arrays in fixed types, so that a kernel is compiled only once."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data


def dots(left: csr_array, right: csr_array, a: Indices, b: Indices) -> Floats:
    """Give the product of each row `a` of one matrix with the row `b` of the other."""
    return _dots(*rows_of(left), *rows_of(right), left.shape[1], a, b)


@kernel
def _dots(
    starts_a: Indices,
    columns_a: Indices,
    values_a: Floats,
    starts_b: Indices,
    columns_b: Indices,
    values_b: Floats,
    width: int,
    a: Indices,
    b: Indices,
) -> Floats:
    products, row = np.zeros(len(a), np.float32), np.zeros(width, np.float32)
    for pair in range(len(a)):
        if pair == 0 or a[pair] != a[pair - 1]:
            for k in range(starts_a[a[pair]], starts_a[a[pair] + 1]):
                row[columns_a[k]] = values_a[k]
        for k in range(starts_b[b[pair]], starts_b[b[pair] + 1]):
            products[pair] += row[columns_b[k]] * values_b[k]
        if pair == len(a) - 1 or a[pair] != a[pair + 1]:
            for k in range(starts_a[a[pair]], starts_a[a[pair] + 1]):
                row[columns_a[k]] = 0
    return products
