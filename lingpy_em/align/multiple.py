"""Aligning the words of cognate sets, with correspondences that are learnt from the same sets.

Words join an alignment one by one, by the sum of their scores with all that are in it; then each
is taken out and aligned again (Barton & Sternberg 1987).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.pairwise import needleman_wunsch
from lingpy_em.align.segments import BEGIN, FINISH, GAP, Numbers, Segments
from lingpy_em.numeric.arrays import Floats, starts_of
from lingpy_em.numeric.kernel import kernel
from lingpy_em.phonetics.form import AlignedForm, Form

#: The words of one cognate set, by language.
Reflexes = dict[int, Form]

GAP_COST = 1.0
LEARNING_ROUNDS = 2
#: Bounds the table of scores for each two of them.
MAX_PHONES = 6_000
#: In place of a column, for a word that the linguist has not aligned.
FREE = -1


class Words(NamedTuple):
    """Cognate sets, in flat arrays. A `start` has one entry more than there are words or sets."""

    #: Once aligned, with gaps, and from BEGIN to FINISH.
    segments: Numbers
    word_start: Numbers
    language: Numbers
    set_start: Numbers


class LogOdds(NamedTuple):
    """Log odds that two segments stand in one column. A *phone* is a segment of one language."""

    #: By segment, in any two languages.
    general: Floats
    #: By language and segment: its phone, the most frequent first, or -1.
    phone: Numbers
    #: By phone, up to MAX_PHONES.
    specific: Floats


def number_words(sets: Sequence[Reflexes], segments: Segments) -> Words:
    forms = [form for reflexes in sets for form in reflexes.values()]
    return Words(
        np.array([segments.numbers[segment] for form in forms for segment in form], np.int32),
        starts([len(form) for form in forms]),
        np.array([language for reflexes in sets for language in reflexes], np.int32),
        starts([len(reflexes) for reflexes in sets]),
    )


def given_columns(sets: Sequence[Reflexes], last_apart: bool = False) -> Numbers:
    """For each segment of `number_words`, the column that the linguist gave it, or FREE."""
    columns: list[int] = []
    for reflexes in sets:
        forms = list(reflexes.values())
        # The last word's columns mean nothing once other words have added theirs.
        if last_apart and not all(isinstance(form, AlignedForm) for form in forms):
            forms[-1] = tuple(forms[-1])
        for form in forms:
            columns += form.columns if isinstance(form, AlignedForm) else [FREE] * len(form)
    return np.array(columns, np.int32)


def starts(lengths: Sequence[int] | np.ndarray) -> Numbers:
    return starts_of(lengths, np.int32)


def align(words: Words, scores: LogOdds, given: Numbers, last_apart: bool = False) -> Words:
    """:param given: As `given_columns`.

    :param last_apart: Whether each set's last word joins the others without moving them.
    """
    columns, widths = _columns(words, scores, given, last_apart)
    word_start = starts(np.repeat(widths + 2, np.diff(words.set_start)))
    cells = np.full(word_start[-1], GAP, np.int32)
    cells[word_start[:-1]], cells[word_start[1:] - 1] = BEGIN, FINISH
    cells[np.repeat(word_start[:-1], np.diff(words.word_start)) + 1 + columns] = words.segments
    return words._replace(segments=cells, word_start=word_start)


def learn(words: Words, given: Numbers, likeness: Floats, languages: int) -> tuple[Words, LogOdds]:
    """The sets aligned, and the scores that they give."""
    uses = np.zeros((languages, len(likeness)), np.int64)
    np.add.at(uses, (np.repeat(words.language, np.diff(words.word_start)), words.segments), 1)
    uses[:, [GAP, BEGIN, FINISH]] = len(words.language)
    order = np.argsort(-uses, axis=None, kind="stable")[: np.count_nonzero(uses)]
    phone = np.full(uses.shape, -1, np.int32)
    phone.flat[order] = np.arange(len(order))
    owners, segments = np.divmod(order[:MAX_PHONES].astype(np.int32), len(likeness))

    scores = LogOdds(likeness, phone, np.zeros((0, 0), np.float32))
    for _ in range(LEARNING_ROUNDS):
        pooled, specific, shared = _count(align(words, scores, given), phone, len(segments))
        totals = pooled.sum(1)
        expected = totals[:, None] * totals / max(totals.sum(), 1)
        general = np.log((pooled + 2 * np.exp(likeness)) / (expected + 2)).astype(np.float32)
        _to_log_odds(specific, shared, general, owners, segments)
        scores = LogOdds(general, phone, specific)
    return align(words, scores, given), scores


def with_new_segments(scores: LogOdds, likeness: Floats) -> LogOdds:
    general, known = likeness.copy(), len(scores.general)
    general[:known, :known] = scores.general
    phone = np.pad(scores.phone, ((0, 0), (0, len(general) - known)), constant_values=-1)
    return LogOdds(general, phone, scores.specific)


@kernel
def _count(aligned: Words, phone: Numbers, phones: int) -> tuple[np.ndarray, Floats, Floats]:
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


@kernel
def _columns(
    words: Words, scores: LogOdds, given: Numbers, last_apart: bool
) -> tuple[Numbers, Numbers]:
    """The column of each segment, and the number of columns of each set."""
    columns = np.zeros(len(words.segments), np.int32)
    widths = np.zeros(len(words.set_start) - 1, np.int32)
    placed = np.zeros(len(words.language), np.bool_)
    for s in range(len(widths)):
        first, stop = words.set_start[s], words.set_start[s + 1]
        widths[s] = _place_given(words, given, first, stop, placed, columns)
        free = stop - first - last_apart
        steps = free if free < 3 else 2 * free
        for step in range(steps + last_apart):
            word = first + step % free if step < steps else stop - 1
            if given[words.word_start[word]] != FREE:
                continue
            placed[word] = False
            widths[s] = _place(words, scores, word, first, stop, placed, columns, widths[s])
            placed[word] = True
    return columns, widths


@kernel
def _place_given(
    words: Words, given: Numbers, first: int, stop: int, placed: np.ndarray, columns: Numbers
) -> int:
    """Put the words that the linguist has aligned in their columns, and drop the empty ones."""
    start, end, width = words.word_start[first], words.word_start[stop], 0
    for i in range(start, end):
        width = max(width, given[i] + 1)
    renumbered = np.zeros(width + 1, np.int32)
    for i in range(start, end):
        renumbered[given[i] + 1] = given[i] != FREE
    for j in range(width):
        renumbered[j + 1] += renumbered[j]
    for word in range(first, stop):
        placed[word] = given[words.word_start[word]] != FREE
        for i in range(words.word_start[word], words.word_start[word + 1]):
            columns[i] = renumbered[max(given[i], 0)]
    return renumbered[width]


@kernel
def _place(
    words: Words,
    scores: LogOdds,
    word: int,
    first: int,
    stop: int,
    placed: np.ndarray,
    columns: Numbers,
    width: int,
) -> int:
    """Align a word with those of its set that are placed. Returns the new number of columns."""
    segments, word_start, language, _ = words
    general, phone, specific = scores
    start, length = word_start[word], word_start[word + 1] - word_start[word]
    # Columns that only this word filled are dropped.
    renumbered = np.zeros(width + 1, np.int32)
    for other in range(first, stop):
        if placed[other]:
            for i in range(word_start[other], word_start[other + 1]):
                renumbered[columns[i] + 1] = 1
    for j in range(width):
        renumbered[j + 1] += renumbered[j]
    width = renumbered[width]

    table, row = np.zeros((width + 1, length + 1)), np.empty(width + 1, np.int32)
    for other in range(first, stop):
        if not placed[other]:
            continue
        row[:] = GAP
        for i in range(word_start[other], word_start[other + 1]):
            columns[i] = renumbered[columns[i]]
            row[columns[i]] = segments[i]
        for i in range(length + 1):
            y = segments[start + i] if i < length else GAP
            q = phone[language[word], y]
            for j in range(width + 1):
                x = row[j]
                if x != GAP or y != GAP:
                    p = phone[language[other], x]
                    known = 0 <= p < len(specific) and 0 <= q < len(specific)
                    score = specific[q, p] if known else general[y, x]
                    if x == GAP or y == GAP:
                        table[j, i] += min(score, 0.5) - GAP_COST
                    else:  # like sounds stay together even where these languages never pair them
                        table[j, i] += max(score, min(general[y, x] + 1, 0.0))

    order = np.arange(max(width, length)).astype(np.int32)
    path, best = np.empty((width + length, 2), np.int32), np.empty((width + 1, length + 1))
    steps = needleman_wunsch(order[:width], order[:length], table, best, path)
    for step in range(steps):
        row[path[step, 0]] = steps - 1 - step
        if path[step, 1] < length:
            columns[start + path[step, 1]] = steps - 1 - step
    for other in range(first, stop):
        if placed[other]:
            for i in range(word_start[other], word_start[other + 1]):
                columns[i] = row[columns[i]]
    return steps
