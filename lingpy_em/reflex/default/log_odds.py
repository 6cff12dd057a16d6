"""How readily two segments share a column of the aligned training sets."""

import math
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.reflex.default.segments import BEGIN, FINISH, GAP, Numbers
from lingpy_em.reflex.default.sites import AlignedSets

#: Bounds the table of scores for each two of them.
MAX_PHONES = 6_000


class LogOdds(NamedTuple):
    """Log odds that two segments stand in one column. A *phone* is a segment of one language."""

    #: By segment, in any two languages.
    general: Floats
    #: By language and segment: its phone, the most frequent first, or -1.
    phone: Numbers
    #: By phone, up to MAX_PHONES.
    specific: Floats
    #: By language: the length of the path between them, on a tree of their correspondences.
    paths: Floats


def learn_log_odds(aligned: AlignedSets, likeness: Floats, precedence: Indices) -> LogOdds:
    uses = np.zeros((len(precedence), len(likeness)), np.int64)
    np.add.at(uses, (np.repeat(aligned.language, np.diff(aligned.word_start)), aligned.segments), 1)
    uses[:, [GAP, BEGIN, FINISH]] = len(aligned.language)
    order = np.lexsort((precedence.repeat(len(likeness)), -uses.ravel()))[: np.count_nonzero(uses)]
    phone = np.full(uses.shape, -1, np.int32)
    phone.flat[order] = np.arange(len(order))
    owners, segments = np.divmod(order[:MAX_PHONES].astype(np.int32), len(likeness))

    pooled, specific, shared = _count(aligned, phone, len(segments))
    totals = pooled.sum(1)
    expected = totals[:, None] * totals / max(totals.sum(), 1)
    general = np.log((pooled + 2 * np.exp(likeness)) / (expected + 2)).astype(np.float32)
    paths = _paths(_irregularity(specific, shared, owners), precedence.argsort())
    _to_log_odds(specific, shared, general, owners, segments)
    return LogOdds(general, phone, specific, paths)


def _paths(distances: Doubles, order: Indices) -> Floats:
    """On the UPGMA tree. The order of the languages decides its ties."""
    # Slow to import, and commands that predict nothing load this module too.
    from scipy.cluster.hierarchy import cophenet, linkage
    from scipy.spatial.distance import squareform

    pairs = squareform((distances + distances.T)[np.ix_(order, order)] / 2, checks=False)
    paths = np.empty(distances.shape, np.float32)
    paths[np.ix_(order, order)] = squareform(cophenet(linkage(pairs, "average")))
    return paths


def with_new_segments(scores: LogOdds, likeness: Floats) -> LogOdds:
    general, known = likeness.copy(), len(scores.general)
    general[:known, :known] = scores.general
    phone = np.pad(scores.phone, ((0, 0), (0, len(general) - known)), constant_values=-1)
    return scores._replace(general=general, phone=phone)


@kernel
def _count(aligned: AlignedSets, phone: Numbers, phones: int) -> tuple[np.ndarray, Floats, Floats]:
    """How often two segments share a column; two phones; and a phone with any of a language."""
    cells, word_start, language, set_start = aligned
    pooled = np.zeros((phone.shape[1], phone.shape[1]))
    specific = np.zeros((phones, phones), np.float32)
    shared = np.zeros((phones, len(phone)), np.float32)
    for s in range(len(set_start) - 1):
        weight = 1 / (set_start[s + 1] - set_start[s])  # so that full sets do not drown the rest
        for a in range(set_start[s], set_start[s + 1]):
            for b in range(set_start[s], set_start[s + 1]):
                for j in range(1, word_start[a + 1] - word_start[a] - 1):
                    x, y = cells[word_start[a] + j], cells[word_start[b] + j]
                    if a != b and (x != GAP or y != GAP):
                        pooled[x, y] += weight
                        p, q = phone[language[a], x], phone[language[b], y]
                        if p < phones and q < phones:
                            specific[p, q] += 1
                            shared[p, language[b]] += 1
    return pooled, specific, shared


@kernel
def _irregularity(counts: Floats, shared: Floats, owners: Numbers) -> Doubles:
    """For two languages: how often a segment of one lacks its usual counterpart in the other."""
    languages = shared.shape[1]
    right, totals = np.full((languages, languages), 4.0), np.full((languages, languages), 10.0)
    usual = np.empty(languages)
    for p in range(len(counts)):
        usual[:] = 0
        for q in range(len(counts)):
            usual[owners[q]] = max(usual[owners[q]], counts[p, q] - 0.7)
        for other in range(languages):
            right[owners[p], other] += usual[other]
            totals[owners[p], other] += shared[p, other]
    for a in range(languages):
        for b in range(languages):
            right[a, b] = 1 - right[a, b] / totals[a, b]
    return right


@kernel
def _to_log_odds(
    counts: Floats, shared: Floats, general: Floats, owners: Numbers, segments: Numbers
) -> None:
    """Observed over expected, drawn towards the general odds where both are small."""
    totals = np.ones((shared.shape[1], shared.shape[1]))
    for p in range(len(counts)):
        for other in range(shared.shape[1]):
            totals[owners[p], other] += shared[p, other]
    for p in range(len(counts)):
        for q in range(len(counts)):
            expected = shared[p, owners[q]] * shared[q, owners[p]] / totals[owners[p], owners[q]]
            # A pair that was seen once may owe that to a wrong alignment, which it must not fix.
            observed = max(counts[p, q] - 0.7, 0.0)
            prior = math.exp(general[segments[p], segments[q]])
            counts[p, q] = math.log((observed + 2 * prior) / (expected + 2))
