"""Where a recorded word departs from its prediction, and how surprising that is."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import tone_or_boundary
from lingpy_em.reflex.default.batch import QuestionBatch, Ranking
from lingpy_em.reflex.model import Candidate

#: Set by hand. Of the probability of all labels that are no candidates, the share of any one. The
#: recorded label is always a candidate, unless it is a cluster that was never counted.
_UNLISTED = 0.03


class Match(NamedTuple):
    """The two forms in one place: a column, or the part of it on one side of a boundary."""

    recorded: Form
    expected: Form
    #: The log to base 2 of how much likelier the expected segments are.
    bits: float


class Compared(NamedTuple):
    prediction: Candidate
    #: The places between the boundaries that either form has. Empty if the forms are the same.
    morphemes: list[list[Match]]
    sources: list[int]


def compare(batch: QuestionBatch, ranking: Ranking, labels: Sequence[Form]) -> Iterator[Compared]:
    """:param labels: What the recorded words have in each column."""
    candidates, shares = batch.candidates.tolist(), ranking.shares.tolist()
    for span, (sources, _), words in zip(
        batch.columns(), batch.grids(), ranking.words, strict=True
    ):
        best, recorded = words[0], labels[span]
        form = sum(recorded, ())
        morphemes: list[list[Match]] = []
        for word in words:
            if word.form == form:  # the alignment may take a worse path to the same word
                recorded = [batch.forms[label] for label in word.labels]
        if form != best.form:
            morphemes.append([])
            columns = zip(recorded, best.labels, candidates[span], shares[span], strict=True)
            for found, due, numbers, row in columns:
                listed = ((batch.forms[n], p) for n, p in zip(numbers, row, strict=True))
                first, *others = _places(found, batch.forms[due], listed)
                morphemes[-1].append(first)
                morphemes += ([place] for place in others)
        filled = ([x for x in places if x.recorded or x.expected] for places in morphemes)
        yield Compared(Candidate(best.form, best.probability), list(filter(None, filled)), sources)


def _places(recorded: Form, expected: Form, listed: Iterator[tuple[Form, float]]) -> list[Match]:
    """A column's labels, cut at boundaries. Each piece is judged whatever the others are."""
    if recorded == expected:
        return [Match(piece, piece, 0.0) for piece in _pieces(recorded)]
    cut = [(_pieces(label), share) for label, share in listed]
    rest = max(1 - sum(share for _, share in cut), 1e-5)

    def probability(n: int, piece: Form) -> float:
        same = sum(share for pieces, share in cut if sum(pieces[n : n + 1], ()) == piece)
        return same or rest * _UNLISTED

    pairs = enumerate(zip_longest(_pieces(recorded), _pieces(expected), fillvalue=()))
    return [
        Match(a, b, math.log2(max(probability(n, b) / probability(n, a), 1))) for n, (a, b) in pairs
    ]


@lru_cache(maxsize=2**14)
def _pieces(label: Form) -> tuple[Form, ...]:
    """What stands before, between and after its boundaries. A tone ends a morpheme too."""
    pieces: list[Form] = [()]
    for segment in label:
        sign = tone_or_boundary(segment)
        pieces[-1] += (segment,) * (sign != "+")
        pieces += [()] * bool(sign)
    return tuple(pieces)
