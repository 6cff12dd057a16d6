"""The shared task's four scores, as its own program computes them (List et al. 2022)."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from lingpy_em.data.cognate_table import CognateTable
from lingpy_em.numeric.partitions import compare
from lingpy_em.phonetics.form import Form, composed
from lingpy_em.support.errors import InputError
from lingpy_em.support.on_demand import import_lingpy

BLEU_ORDER = 4
MISSING = "Ø"


class Scores(NamedTuple):
    """The scores of the SIGTYP 2022 shared task.

    Attributes
    ----------
    ed : float
        The mean edit distance from the right word, in segments. Lower is better.
    normalised_ed : float
        The same, as a share of the length of the alignment.
    bcubed_f : float
        How regularly the predicted segments correspond to the right ones. 1 is best.
    bleu : float
        The overlap with the right word, in stretches of up to four segments. 1 is best.
    words : int
        The number of words that were scored.
    missing : int
        How many of them had no prediction.
    """

    ed: float
    normalised_ed: float
    bcubed_f: float
    bleu: float
    words: int
    missing: int


def score_table(result: CognateTable, solutions: CognateTable) -> dict[str, Scores]:
    """For each language that has solutions."""
    _check(result, solutions)
    predicted = {row.id: row.forms for row in result.rows}
    scores = {}
    for language in solutions.languages:
        pairs = [
            (composed(row.forms[language]), composed(predicted.get(row.id, {}).get(language, ())))
            for row in solutions.rows
            if language in row.forms
        ]
        if pairs:
            scores[language] = score_words(pairs)
    return scores


def total(scores: Sequence[Scores], divisor: int) -> Scores:
    """The task divides by all languages of the header, even those that have no solution."""
    *measures, words, missing = map(sum, zip(*scores, strict=True))
    ed, normalised_ed, bcubed_f, bleu = (measure / divisor for measure in measures)
    return Scores(ed, normalised_ed, bcubed_f, bleu, words, missing)


def _check(result: CognateTable, solutions: CognateTable) -> None:
    result.require_languages(solutions.languages, solutions.name)
    for table in result, solutions:
        for row in table.rows:
            if row.hidden and row.forms:
                raise InputError(f"{table.place(row)}: a ? among words; is this the test file?")
    ids = {row.id for row in solutions.rows}
    for row in result.rows:
        if row.id not in ids:
            raise InputError(f"{result.place(row)}: {solutions.name} has no row {row.id!r}")
    if not any(row.forms for row in solutions.rows):
        raise InputError(f"{solutions.name}: the table holds no word")


def score_words(pairs: list[tuple[Form, Form]]) -> Scores:
    missing = sum(not prediction for _, prediction in pairs)
    pairs = [(word, prediction or (MISSING,) * 2 * len(word)) for word, prediction in pairs]
    nw_align = import_lingpy().nw_align
    alignments = [list(zip(*nw_align(list(a), list(b))[:2], strict=True)) for a, b in pairs]
    edits = [sum(x != y for x, y in alignment) for alignment in alignments]
    right, guessed = zip(*(column for alignment in alignments for column in alignment), strict=True)
    return Scores(
        fmean(edits),
        fmean(n / len(alignment) for n, alignment in zip(edits, alignments, strict=True)),
        compare(guessed, right, range(len(right))).f,
        fmean(bleu(word, prediction) for word, prediction in pairs),
        len(pairs),
        missing,
    )


def bleu(solution: Form, prediction: Form) -> float:
    """The task's variant of Papineni et al. (2002).

    Words are padded, counts are not clipped, and the prediction stands as the reference.
    """
    precisions = []
    for n in range(1, BLEU_ORDER + 1):
        wanted, found = _ngrams(solution, n), _ngrams(prediction, n)
        precisions.append(sum(found[ngram] for ngram in wanted) / wanted.total())
    brevity = math.exp(min(0, 1 - len(prediction) / len(solution)))
    return brevity * math.prod(precisions) ** (1 / BLEU_ORDER)


def _ngrams(form: Form, n: int) -> Counter[Form]:
    padded = ("",) * (n - 1) + form + ("",) * (n - 1)
    return Counter(padded[i : i + n] for i in range(len(padded) - n + 1))
