"""Lists with their boundaries taken out or put in, and a score that holds for any cutting."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

from lingpy_em.data.analysis import Analysis, Membership
from lingpy_em.data.word import Word, places_in
from lingpy_em.numeric.partitions import compare
from lingpy_em.phonetics.sounds import pronounce


def unmarked(word: Word) -> Word:
    """Without its boundaries; and without its tones, since these would show them."""
    return word._replace(segments=tuple(filter(has_sound, word.segments)))


def has_sound(segment: str) -> bool:
    return bool(pronounce((segment,)).sounds)


def marked(words: Sequence[Word], cuts: Mapping[int, Iterable[int]]) -> list[Word]:
    """With a `+` before these segments of the words in these rows."""
    found = list(words)
    for row, places in cuts.items():
        segments = list(words[row].segments)
        for at in sorted(places, reverse=True):
            segments.insert(at, "+")
        found[row] = words[row]._replace(segments=tuple(segments))
    return found


def f_by_segments(ours: Analysis, experts: Analysis) -> float:
    """B-cubed F within concepts, where each judged sound is an item, with its morpheme's set."""
    test: list[Hashable] = []
    gold: list[Hashable] = []
    for row, word in enumerate(experts.words):
        sides = (_sets_of_sounds(x.words[row], x.memberships[row]) for x in (ours, experts))
        for own, theirs in zip(*sides, strict=True):
            if theirs is not None:
                test.append((word.concept, own))
                gold.append((word.concept, theirs))
    return compare(test, gold, range(len(gold))).f


def _sets_of_sounds(word: Word, memberships: Sequence[Membership]) -> list[Hashable]:
    sets = {at: m.set_id for m in memberships for at in places_in(m.span)}
    return [sets.get(at) for at, segment in enumerate(word.segments) if has_sound(segment)]
