"""Drawing a wordlist from dictionaries, so that they can be tested like one.

A permutation test is sound only if no pair was chosen by its forms (Kessler 2001). So only the
glosses decide which entries meet. The sets that were found across meanings would prove nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from lingpy_em.data.content_order import digest
from lingpy_em.data.word import Word, has_concepts
from lingpy_em.detect.corpus import Corpus

#: A language keeps so many entries for a concept, and so many concepts in all. The test's limits
#: were set on wordlists. In a far longer list, sound symbolism would connect any two languages.
_SYNONYMS, _CONCEPTS = 2, 500
#: A concept of Concepticon joins synonyms, so a mere word of the gloss counts only by this share.
_PLAIN_WORD = 0.5


def tested_corpus(words: Sequence[Word], at_hand: Corpus | None = None) -> Corpus:
    """:param at_hand: The corpus of these words. It serves if they are a wordlist."""
    if has_concepts(words):
        return at_hand or Corpus(words)
    cells = _by_main_sense(words)
    spread, own = Counter(concept for _, concept in cells), defaultdict(list)
    for language, concept in cells:
        own[language].append(concept)
    drawn = [word._replace(segments=()) for word in words]
    for language, concepts in own.items():
        concepts.sort(key=lambda x: (-spread[x], digest(x)))
        # A language that shares no concept must still be there.
        for concept in [x for x in concepts[:_CONCEPTS] if spread[x] > 1] or concepts[:1]:
            for *_, row in sorted(cells[language, concept])[:_SYNONYMS]:
                drawn[row] = words[row]._replace(concept=concept)
    return Corpus(drawn)


def _by_main_sense(words: Sequence[Word]) -> dict[tuple[str, str], list[tuple]]:
    """By language and concept, the entries' rows. Each follows a key by which the best is first."""
    from lingpy_em.detect.across.glosses import glossing_language, terms_of  # a slow import

    @cache
    def main_sense(gloss: str, language: str) -> tuple[str, float]:
        terms = terms_of(gloss, language)
        plain = ((x, _PLAIN_WORD * weight) for x, weight in terms.words.items())
        return max((*terms.concepts.items(), *plain, (gloss, 0)), key=lambda x: x[1])

    dictionaries, cells = defaultdict(dict), defaultdict(list)  # type: ignore[var-annotated]
    for row, word in enumerate(words):
        if word.usable:
            dictionaries[word.language][row] = word
    for name, entries in dictionaries.items():
        language = glossing_language([word.concept for word in entries.values()])
        for row, word in entries.items():
            concept, fit = main_sense(word.concept, language)
            key = word.is_prediction, -fit, len(word.concept), word.concept, word.segments
            cells[name, concept].append((*key, row))
    return cells
