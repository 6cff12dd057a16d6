"""How well two sounds suit one column of an alignment, before any data has been seen.

A score is the sum of a term for the two sounds, and one for their positions in their words.
`Scoring` has all that was fitted. The few numbers in the functions were set by hand.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Doubles
from lingpy_em.phonetics.features import feature_distances, feature_matrix, feature_names
from lingpy_em.phonetics.form import BRACKETS
from lingpy_em.phonetics.sound_classes import sca_score, sound_classes
from lingpy_em.phonetics.sounds import NON_SYLLABIC, is_letter, pronounce, tone_or_boundary

#: The kinds of sound. A bracket has a column to itself.
CONSONANT, LARYNGEAL, GLIDE, SYLLABIC, VOWEL, TONE, BOUNDARY, BRACKET = range(8)
#: The positions in a morpheme. A coda is followed by no vowel or glide.
INITIAL, ONSET, CODA, NUCLEUS, INITIAL_NUCLEUS, NO_POSITION, POSITIONS = range(7)
#: After the positions, in a table of scores: a gap within a morpheme, and one at its edge.
INNER_GAP, EDGE_GAP = POSITIONS, POSITIONS + 1

_SYLLABIC_MARK = "\u0329"
_NEVER = -9.0


class Scoring(NamedTuple):
    """`python -m training.aligner` fitted these to experts' alignments of five groups of dialects.

    They are log odds, up to a common factor.
    """

    # For two sounds of these kinds.
    consonants: float = -0.91
    vowels: float = 0.82
    glides: float = 0.51
    syllabics: float = 0.47
    glide_vowel: float = -0.74
    glide_consonant: float = -0.9
    syllabic_consonant: float = -0.39
    syllabic_vowel: float = -1.6
    laryngeal_consonant: float = -0.63
    laryngeal_vowel: float = -2.08
    # Added for what they share. Classes count only where neither is a vowel.
    same_letter: float = 0.61
    same_sca_class: float = 0.71
    same_dolgopolsky_class: float = 0.93
    sca_score: float = 1.01
    both_sonorants: float = 0.33
    both_codas: float = 0.76
    # Factors for the closeness of their features.
    features: float = 1.71
    vowel_features: float = 1.06
    # For a sound of this kind against a gap. A syllabic consonant counts as a vowel.
    consonant_gap: float = -0.79
    laryngeal_gap: float = -0.57
    glide_gap: float = -0.8
    vowel_gap: float = -1.18
    tone_gap: float = -1.44
    # Added for the sound's position, and for a gap at the edge of a morpheme, as for an affix.
    initial_gap: float = -0.18
    coda_gap: float = 0.42
    edge_gap: float = 0.44


@cache
def sound_of(segment: str) -> str:
    """What the aligner sees: a segment's first sound, a tone's first digits, `+` or a bracket."""
    if segment in BRACKETS:
        return BRACKETS[0]
    return next(iter(pronounce((segment,)).sounds), tone_or_boundary(segment)[:2] or "?")


@cache
def kind_of(sound: str) -> int:
    if sound.isdecimal():
        return TONE
    if sound in ("+", BRACKETS[0]):
        return BOUNDARY if sound == "+" else BRACKET
    classes, spelt = sound_classes(sound), unicodedata.normalize("NFD", sound)
    if classes.dolgopolsky == "V":
        return GLIDE if NON_SYLLABIC in spelt and sum(map(is_letter, spelt)) == 1 else VOWEL
    if _SYLLABIC_MARK in spelt:
        return SYLLABIC
    if classes.letter in ("j", "w", "ɥ", "ɰ"):
        return GLIDE
    return LARYNGEAL if classes.letter in ("h", "ɦ", "ʔ") else CONSONANT


def position_of(before: int, kind: int, after: int) -> int:
    """From the kinds of a sound and of its neighbours. The ends of a word count as boundaries."""
    if kind >= TONE:
        return NO_POSITION
    if kind == VOWEL:
        return INITIAL_NUCLEUS if before >= TONE else NUCLEUS
    if kind == SYLLABIC:
        return CODA
    if before >= TONE:
        return INITIAL
    return ONSET if after in (GLIDE, SYLLABIC, VOWEL) else CODA


def position_scores(scoring: Scoring) -> Doubles:
    """A row for each position, and a column for each position and each kind of gap."""
    scores = np.zeros((POSITIONS, POSITIONS + 2))
    scores[CODA, CODA] = scoring.both_codas
    scores[[INITIAL, INITIAL_NUCLEUS], INNER_GAP] = scoring.initial_gap
    scores[CODA, INNER_GAP] = scoring.coda_gap
    scores[:, EDGE_GAP] = scores[:, INNER_GAP] + scoring.edge_gap
    return scores


def sound_scores(sounds: Sequence[str], s: Scoring) -> Doubles:
    """A row and a column for each sound, and then for the gap."""
    kinds = np.array(list(map(kind_of, sounds)), int)
    scores = np.zeros((len(sounds) + 1, len(sounds) + 1))
    scores[:-1, :-1] = _kind_scores(s)[kinds[:, None], kinds]
    spoken = np.flatnonzero(kinds < TONE)
    likeness = _likeness([sounds[i] for i in spoken.tolist()], kinds[spoken] == VOWEL, s)
    scores[spoken[:, None], spoken] += likeness
    gaps = s.consonant_gap, s.laryngeal_gap, s.glide_gap, s.vowel_gap, s.vowel_gap, s.tone_gap
    scores[-1, :-1] = scores[:-1, -1] = np.array([*gaps, -0.5, 0])[kinds]
    return scores


def _kind_scores(s: Scoring) -> Doubles:
    scores = np.full((BRACKET + 1, BRACKET + 1), _NEVER)
    rows = {
        CONSONANT: [s.consonants],
        LARYNGEAL: [s.laryngeal_consonant, s.consonants],
        GLIDE: [s.glide_consonant, s.laryngeal_consonant, s.glides],
        SYLLABIC: [s.syllabic_consonant, s.laryngeal_vowel, s.glide_consonant, s.syllabics],
        VOWEL: [-4, s.laryngeal_vowel, s.glide_vowel, s.syllabic_vowel, s.vowels],
    }
    for kind, row in rows.items():
        scores[kind, : kind + 1] = scores[: kind + 1, kind] = row
    scores[TONE, TONE] = scores[BOUNDARY, BOUNDARY] = scores[BRACKET, BRACKET] = 2
    return scores


def _likeness(sounds: list[str], is_vowel: np.ndarray, s: Scoring) -> Doubles:
    def same(names: Sequence[str]) -> np.ndarray:
        numbers = np.unique(np.array(names, str), return_inverse=True)[1]
        return numbers[:, None] == numbers

    classes, features = list(map(sound_classes, sounds)), feature_matrix(sounds)
    closeness = 1 / (1 + feature_distances(features) / 3)

    names, sca = np.unique(np.array([c.sca for c in classes], str), return_inverse=True)
    by_sca = np.array([max(sca_score(a, b), 0) / 10 for a in names for b in names])
    sonorant = features[:, feature_names().index("son")] > 0
    of_consonants = (
        s.same_sca_class * (sca[:, None] == sca)
        + s.same_dolgopolsky_class * same([c.dolgopolsky for c in classes])
        + s.sca_score * by_sca[sca[:, None] * len(names) + sca]
        + s.both_sonorants * np.outer(sonorant, sonorant)
    )
    return (
        np.outer(~is_vowel, ~is_vowel) * of_consonants
        + s.same_letter * (same([c.letter for c in classes]) + np.eye(len(sounds)) / 2)
        + closeness * np.where(np.outer(is_vowel, is_vowel), s.vowel_features, s.features)
    )
