"""Parts of wordlists, and lists without cognates."""

import numpy as np

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word

#: Words, each with the experts' set.
Judged = list[tuple[Word, str]]


def judged(lexicon: Lexicon) -> Judged:
    words = zip(lexicon.words, lexicon.judgements().labels(), strict=True)
    return [(word, gold) for word, gold in words if gold and word.usable]


def pick(words: Judged, field: str, most: int, rng: np.random.Generator) -> Judged:
    """The words of some languages or concepts, drawn at random."""
    names = sorted({getattr(word, field) for word, _ in words})
    kept = set(rng.permutation(names)[:most].tolist())
    return [(word, gold) for word, gold in words if getattr(word, field) in kept]


def shuffled(words: Judged, rng: np.random.Generator) -> Judged:
    """Each language's forms dealt out anew among its concepts, so that none is cognate."""
    dealt: Judged = []
    for language in sorted({word.language for word, _ in words}):
        own = [word for word, _ in words if word.language == language]
        for word, other in zip(own, rng.permutation(len(own)), strict=True):
            dealt.append((word._replace(segments=own[other].segments), str(len(dealt) + 1)))
    return dealt
