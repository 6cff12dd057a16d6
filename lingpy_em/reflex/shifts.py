"""Finding a predicted form among a language's words for other concepts."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from lingpy_em.align.pairwise import needleman_wunsch
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word, has_concepts
from lingpy_em.numeric.arrays import Doubles
from lingpy_em.numeric.kernel import kernel
from lingpy_em.phonetics.form import Form, spoken
from lingpy_em.phonetics.sounds import morpheme_spans, pronounce
from lingpy_em.reflex.model import Candidate

# These were set by hand.
#: A match may differ in one of this many sounds. A shorter word would then match by chance.
SOUNDS_PER_EDIT = 4
#: A dictionary has so many words that chance gives a near match to longer ones too.
SOUNDS_PER_EDIT_IN_DICTIONARY = 7
#: An alternative prediction is looked for too, exactly, if it is at least this likely.
LIKELY = 0.05


class Vocabularies:
    def __init__(self, lexicon: Lexicon, explained: Collection[Word]) -> None:
        """:param explained: Words that have cognates of their own, and so must match exactly."""
        self._explained = explained
        is_list = has_concepts(lexicon.words)
        self._per_edit = SOUNDS_PER_EDIT if is_list else SOUNDS_PER_EDIT_IN_DICTIONARY
        self._words: dict[str, list[Word]] = defaultdict(list)
        for word in sorted(lexicon.words, key=lambda word: (word.concept, word.segments)):
            if word.usable and not word.is_prediction:
                self._words[word.language].append(word)
        self._vocabularies: dict[str, _Vocabulary] = {}

    def similar(
        self, language: str, candidates: Sequence[Candidate], concepts: Collection[str]
    ) -> Word | None:
        """The closest word, or word with such a morpheme, that is not for one of these concepts."""
        if language not in self._vocabularies:
            self._vocabularies[language] = _Vocabulary(self._words[language])
        best, *others = candidates
        allowed = len(_sounds(best.form)) // self._per_edit
        searches = [(best.form, 0), *((form, 0) for form, p in others if p >= LIKELY)]
        for form, edits in searches + [(best.form, allowed)] * bool(allowed):
            for word in self._vocabularies[language].within(form, edits):
                if word.concept not in concepts and not (edits and word in self._explained):
                    return word
        return None


class _Vocabulary:
    def __init__(self, words: list[Word]) -> None:
        self._words: dict[Form, list[Word]] = defaultdict(list)
        for word in words:
            self._words[_sounds(word.segments)].append(word)
        for word in words:
            for span in morpheme_spans(word.segments, at_tones=True):
                if len(sounds := _sounds(spoken(word.stretch(span)))) > 2:
                    self._words[sounds].append(word)
        self._forms = list(self._words)
        self._numbers = {s: n for n, s in enumerate({s: None for f in self._forms for s in f})}
        self._sounds = self._number([sound for form in self._forms for sound in form])
        self._starts = np.cumsum([0, *map(len, self._forms)])
        # The last but one stands for a sound that the language lacks, and the last for a gap.
        self._scores = np.eye(len(self._numbers) + 2) - 1

    def _number(self, sounds: Sequence[str]) -> NDArray[np.int32]:
        return np.array([self._numbers.get(s, len(self._numbers)) for s in sounds], np.int32)

    def within(self, form: Form, edits: int) -> Iterator[Word]:
        """The nearest first."""
        if not edits:
            yield from self._words.get(_sounds(form), [])
            return
        found = _distances(
            self._number(_sounds(form)), self._sounds, self._starts, self._scores, edits
        )
        for i in sorted(np.flatnonzero(found <= edits), key=found.__getitem__):
            yield from self._words[self._forms[i]]


def _sounds(form: Form) -> Form:
    """With each tone as one more, but without boundaries."""
    word = pronounce(form)
    return (
        *word.sounds,
        *filter(None, dict(zip(word.morphemes, word.tones, strict=True)).values()),
    )


@kernel
def _distances(
    word: NDArray[np.int32],
    sounds: NDArray[np.int32],
    starts: NDArray[np.int64],
    scores: Doubles,
    most: int,
) -> Doubles:
    """The edit distance to each other word whose length lets it be `most` or less."""
    distances = np.full(len(starts) - 1, np.inf)
    best = np.empty((len(word) + 1, len(word) + most + 1))
    columns = np.empty((2 * len(word) + most, 2), np.int32)
    for i in range(len(distances)):
        other = sounds[starts[i] : starts[i + 1]]
        if abs(len(other) - len(word)) <= most:
            needleman_wunsch(word, other, scores, best, columns)
            distances[i] = -best[len(word), len(other)]
    return distances
