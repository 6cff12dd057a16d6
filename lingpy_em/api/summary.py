"""The text that tells what a detection has found, and what the user should know of it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lingpy_em.api.newcomers import on_relatives
from lingpy_em.api.sets import Placing
from lingpy_em.api.work import Work
from lingpy_em.data.analysis import PROBABLE_LOAN, Origin, SetId
from lingpy_em.data.changes import RENUMBERED, Change, compare, summarise
from lingpy_em.data.word import Boundaries, Word
from lingpy_em.detect.default.sample import FEWEST_CONCEPTS
from lingpy_em.detect.iteration import shown_id
from lingpy_em.support.errors import InputError, counted, some

#: A known judgement is doubted below this confidence. The summary shows so many.
DOUBTFUL_JUDGEMENT, DOUBTS_SHOWN = 0.2, 10


class Doubt(NamedTuple):
    """One of your judgements that the model would not have made.

    Attributes
    ----------
    word : Word
        The word, or the morpheme.
    set_id : int or str
        The set that you put it in. It is still there.
    confidence : float
        The model's probability that the word is well placed in that set.
    """

    word: Word
    set_id: SetId
    confidence: float


def doubts_in(work: Work) -> list[Doubt]:
    doubts = [
        Doubt(word, shown_id(m), m.confidence)
        for word, m in work.fitted.units.placed_in(work.weighed)
        if m.origin.is_linguists and m.confidence is not None and m.confidence < DOUBTFUL_JUDGEMENT
    ]
    return sorted(doubts, key=lambda doubt: doubt.confidence)


def _has_earlier_sets(work: Work) -> bool:
    output = work.lexicon.output
    return bool(output and output.written and output.written.partial == work.start.analysis.partial)


def require_earlier(work: Work) -> None:
    name, output, partial = (
        work.lexicon.table.name,
        work.lexicon.output,
        work.start.analysis.partial,
    )
    if output and output.written.partial != partial:
        raise InputError(
            f"{name}: to list the changes, {'leave out' if partial else 'add'} --partial"
        )
    if not _has_earlier_sets(work):
        raise InputError(
            f"{name}: changes can only be listed in a run on an earlier output of lingpy-em detect"
        )


def changes_in(work: Work) -> list[Change]:
    require_earlier(work)
    assert work.lexicon.output
    judged = work.chosen.judged() if work.has_decisions else work.start.analysis
    changes = compare(work.lexicon.output.written, work.weighed, judged)
    # It is we who give our sets the numbers of the linguist's own column.
    is_ours = work.lexicon.given.filled
    return [
        x._replace(by_linguist=False) if is_ours and x.kind == RENUMBERED else x for x in changes
    ]


def summary_of(work: Work) -> list[str]:
    units, sets = work.fitted.units, work.weighed
    corpus, unit = units.corpus, "morpheme" if sets.partial else "word"
    added = [m for own in sets.memberships[len(units.lexicon.words) :] for m in own]
    placed = [m for _, m in units.placed_in(sets)] + added
    sizes = Counter(Counter(m.set_id for m in placed).values())
    size = len(corpus.words) + len(added)
    lines = [
        f"{counted(size, unit)}, {counted(len(corpus.languages), 'language')}, "
        f"{_meanings(work, len(corpus.holding))}: {counted(sizes.total(), 'cognate set')} "
        f"({sizes[1]:,} with one {unit})"
    ]
    if sets.partial:
        lines += Boundaries.of(sets.words).notes(len(sets.cuts()))
    if _has_earlier_sets(work):
        lines.append(f"Since this file was written: {summarise(changes_in(work))}")
    lines += [*work.on_decisions(), *_on_uncompared(work), *work.grouping.notes(), *_on_loans(work)]
    lines += on_relatives(work.lexicon, sets)
    lines += [*_on_options(work), *_on_judgements(work), *_on_senses(work)]
    return lines + work.lexicon.problems()


def _meanings(work: Work, number: int) -> str:
    return counted(number, "concept" if work.lexicon.has_concepts else "different meaning")


def _on_senses(work: Work) -> Iterator[str]:
    """In a table, a move holds for one row, and the other senses are easily forgotten."""
    sets, parted = work.weighed, set()
    for rows in work.lexicon.senses.values() if work.model.across_meanings else ():
        own = [m for row in rows for m in sets.memberships[row]]
        if len({m.set_id for m in own}) > 1 and any(m.origin == Origin.CHANGED for m in own):
            parted.add(f"{sets.words[rows[0]].language} {sets.words[rows[0]].spelling}")
    if parted:
        yield (
            "Entries whose senses you have put in different sets (to move an entry, "
            f"move each of its rows): {some(sorted(parted))}"
        )


def _on_uncompared(work: Work) -> Iterator[str]:
    units = work.fitted.units
    corpus = units.corpus
    alone = [n for n in range(len(corpus.concepts)) if not corpus.is_compared(n)]
    if rows := {row for n in alone for row in units.rows[corpus.members(n)].tolist()}:
        names = some(sorted(f"‘{corpus.concepts[n]}’" for n in alone), 5)
        yield (
            "Words without a confidence, since no other language has their concept: "
            f"{len(rows):,} ({names})"
        )


def _on_loans(work: Work) -> Iterator[str]:
    analysis = work.final_analysis(align=False)
    if analysis.borrowings is not None:
        count = len(set(analysis.borrowings.values()))
        yield f"Words that may have passed between families: {counted(count, 'set')}"
    if analysis.suspected_loans is None:
        return
    loans = Counter(
        analysis.words[row].language
        for row, loan in analysis.suspected_loans.items()
        if loan.probability >= PROBABLE_LOAN and not analysis.is_loan(row, analysis.words[row].span)
    )
    ranked = sorted(loans.items(), key=lambda x: (-x[1], x[0]))
    counts = some([f"{name} ({n:,})" for name, n in ranked]) or "none"
    yield f"Probable loans from {' or '.join(work.donors)}, as yet unmarked: {counts}"
    if not work.lexicon.families.keys() >= set(work.fitted.units.corpus.languages):
        yield (
            "It was guessed which languages are related to the donor, and that decides "
            "what counts as a loan; to say it, fill a column FAMILY or add --one-family"
        )
    families, relatives = work.lexicon.families, work.suspicions.relatives
    for donor, names in relatives.items():
        if guessed := sorted(x for x in names if not (x in families and donor in families)):
            yield f"Taken for relatives of {donor}: {some(guessed)}"
    if any(relatives.values()):
        yield "Most loans from a relative are missed; sort by EM_LOAN and read further down."


def _on_options(work: Work) -> Iterator[str]:
    """Name the options that the earlier run had, and that may have been forgotten."""
    output, given, partial = work.lexicon.output, work.lexicon.given, work.weighed.partial
    if not output or work.start.placing != Placing.ALL_GUESSES:
        return
    if output.written and output.written.partial != partial:
        yield (
            f"The file was made {'without' if partial else 'with'} --partial. Your "
            "judgements of that kind are kept for later, and our guesses are dropped."
        )
    for name in "one_family", "donor", "across_meanings":
        if output.written.settings.get(name) and name not in work.settings:
            yield f"The file was made with --{name.replace('_', '-')}, but this run is not."
    if work.lexicon.across_meanings and not work.model.across_meanings:
        yield "Your judgements are kept, but our guesses between different meanings are dropped."
    if given.sets[partial] and not work.start.known:
        where = f" under {given.column}" if given.column else ""
        yield f"Your own sets{where} were not used; to keep them, add --known."


def _on_judgements(work: Work) -> Iterator[str]:
    sets, fitted = work.weighed, work.fitted
    kept = [word for word, m in fitted.units.placed_in(sets) if m.origin.is_linguists]
    if kept or work.start.known:
        doubts, concepts = doubts_in(work), _meanings(work, len({x.concept for x in kept}))
        yield f"Known judgements kept: {len(kept):,}, in {concepts}; doubted: {len(doubts)}"
        for word, set_id, confidence in doubts[:DOUBTS_SHOWN]:
            yield (
                f"  {word.language} {word.spelling} ‘{word.concept}’ (id {word.id}) "
                f"in set {set_id}: confidence {confidence:.2f}"
            )
    if work.start.placing == Placing.ALL_GUESSES:
        if fitted.fit.others_unchanged is False:
            yield "They are a fair sample, so the other concepts follow your way of judging."
        elif fitted.fit.others_unchanged and kept:
            yield (
                "They did not change the other concepts. To teach the model your way of judging, "
                f"check {FEWEST_CONCEPTS} concepts or more in a row, the right ones too."
            )
    counts = {
        "Words that you keep out of exports": sum(m.origin == Origin.WITHHELD for _, m in sets),
        "Judgements that you have marked as doubtful, and that teach the model nothing": sum(
            m.doubtful for _, m in sets
        ),
    }
    if work.lexicon.output or work.donors or work.has_decisions:
        counts["Words that you have marked as loans"] = len(sets.loans)
        counts["Words that you have marked as no loans"] = len(work.lexicon.inherited)
    yield from (f"{what}: {number:,}" for what, number in counts.items() if number)
