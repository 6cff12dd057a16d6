"""Searching a language for the reflex that is predicted from a word, whatever its meaning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS, CorrespondenceTable, counted_rows
from lingpy_em.align.scores import Scoring, sound_of, sound_scores
from lingpy_em.data.analysis import Analysis
from lingpy_em.detect.cognate_candidates import CognateCandidate, CognateCandidates
from lingpy_em.history.family import Family
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP, pronounce
from lingpy_em.reflex.default.words import tidy

MOST_MATCHES = 10
#: A column before or after all that two forms have in common may be an affix, and counts so much.
_AT_EDGE = 0.5


class ReflexMatch(NamedTuple):
    """A recorded word that resembles a predicted reflex.

    Attributes
    ----------
    match : float
        From 0 to 1: the share of the sounds that agree with the prediction. A similar sound counts
        in part. It is no probability.
    reasons : CognateCandidate
        Its `candidate` is the recorded word, which is compared there with the word that you gave.
    """

    match: float
    reasons: CognateCandidate


class ReflexSearch(NamedTuple):
    """The reflex that is predicted in a language, and the words there that are most like it.

    Attributes
    ----------
    predicted : tuple of str
        Its segments.
    protoform : str
        The proto-form from which the sound laws give it. It is empty if the set has none, and the
        prediction then follows from the sound correspondences.
    matches : list of ReflexMatch
        The best comes first.
    """

    predicted: Form
    protoform: str
    matches: list[ReflexMatch]


def search_reflex(
    analysis: Analysis,
    row: int,
    language: str,
    families: Iterable[Family],
    table: CorrespondenceTable,
    candidates: CognateCandidates,
) -> tuple[ReflexSearch, list[int]]:
    """With it come the rows of the matches. :param analysis: With alignments."""
    words, probabilities = analysis.words, candidates.probabilities(analysis, row)
    predicted, protoform = _by_laws(analysis, row, language, families)
    predicted = predicted or _by_correspondences(analysis, row, language, table)
    own = [n for n, x in enumerate(words) if x.language == language and x.usable and n != row]
    own = [n for n in own if analysis.memberships[n] and not words[n].is_prediction]
    expected = pronounce(predicted).sounds
    aligned = candidates.aligner.pairs([(expected, words[n].sounds) for n in own])
    match = dict(zip(own, _matches(aligned), strict=True))
    own.sort(key=lambda n: (-match[n], -probabilities.get(n, 0), words[n].sort_key))
    # Of the senses that one form has in one set, the first stands for all.
    first = {(words[n].segments, analysis.memberships[n][0].set_id): n for n in reversed(own)}
    best = [n for n in filter(set(first.values()).__contains__, own) if match[n]][:MOST_MATCHES]
    reasons = candidates.explained(words, [(row, n, probabilities.get(n, 0)) for n in best], table)
    matches = list(map(ReflexMatch, map(match.__getitem__, best), reasons))
    return ReflexSearch(predicted, protoform, matches), best


def _by_laws(
    analysis: Analysis, row: int, language: str, families: Iterable[Family]
) -> tuple[Form, str]:
    for family in (x for x in families if language in x.tree.languages):
        for protoform in family.protoforms:
            if any(x.word == analysis.words[row] for x in protoform.reflexes):
                reflex = tidy(family.lineage.derive(protoform.segments, language) or ())
                if pronounce(reflex).sounds:
                    return reflex, protoform.text
    return (), ""


def _by_correspondences(
    analysis: Analysis, row: int, language: str, table: CorrespondenceTable
) -> Form:
    """In each column of the word's set, every other language votes for its usual counterparts."""
    sets = {m.set_id for m in analysis.memberships[row]}
    members = [
        (analysis.words[n].language, m.alignment)
        for n, m in analysis
        if m.set_id in sets and m.alignment and analysis.words[n].usable
        if n == row or analysis.is_reflex(n, m)
    ]
    members = sorted(x for x in members if x[0] != language)
    counted = table.of_language(language, {name for name, _ in members})

    @cache
    def votes(name: str, sound: str) -> Counter[str]:
        """The table does not count a gap against a gap, so a gap votes for itself."""
        own = {x.sound_a: x.count for x in counted.get(name, ()) if x.sound_b == sound != LOSS}
        own[sound] = own.get(sound, 0) + 1  # a sound that is not seen to change stays
        return Counter({x: count / sum(own.values()) for x, count in own.items()})

    predicted = []
    for column in zip(*counted_rows([cells for _, cells in members]), strict=True):
        cells = [(name, x) for (name, _), x in zip(members, column, strict=True) if x]
        predicted += [x for x, _ in sum((votes(*x) for x in cells), Counter()).most_common(1)]
    reflex = tuple(x for x in predicted if x != LOSS)
    return reflex if pronounce(reflex).sounds else analysis.words[row].segments


def _matches(alignments: Sequence[tuple[Form, Form]]) -> list[float]:
    """Two sounds agree by the aligner's score for them, over its scores for each with itself."""
    sounds = sorted({x for rows in alignments for row in rows for x in row} - {GAP})
    numbers = {sound: n for n, sound in enumerate(sounds)}
    scores = sound_scores(list(map(sound_of, sounds)), Scoring())
    own = scores.diagonal()
    alike = (2 * scores / (own[:, None] + own + 1e-9)).clip(0, 1).tolist()
    matches = []
    for rows in alignments:
        pairs = {j: x for j, x in enumerate(zip(*rows, strict=True)) if GAP not in x}
        inside = np.ptp(list(pairs)) + 1 if pairs else 0
        agreeing = sum(alike[numbers[x]][numbers[y]] for x, y in pairs.values())
        matches.append(round(float(agreeing / (inside + _AT_EDGE * (len(rows[0]) - inside))), 4))
    return matches
