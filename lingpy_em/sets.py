"""A dataset's cognate sets: the experts', a column's, or detected ones."""

from typing import NamedTuple

from lingpy_em.api import cognate_detect
from lingpy_em.cognacy import Cognacy, CognateSet, cognate_sets, whole_words
from lingpy_em.errors import InputError
from lingpy_em.formats.judgements import judgement, parts_in, set_ids_in
from lingpy_em.lexicon import Lexicon
from lingpy_em.parallel import Workers


class ChosenSets(NamedTuple):
    #: Whose sets they are, as part of a sentence.
    origin: str
    sets: list[CognateSet]
    #: On the words that were left out, a sentence each.
    notes: list[str]


def choose_sets(lexicon: Lexicon, choice: str | None, workers: Workers) -> ChosenSets:
    """:param choice: "expert", "partial", "detected" or a column; else the first that there is."""
    if choice is None:
        # Where there are only partial sets, a word's judgement is all its ids together.
        only_partial = any(lexicon.parts) and any(" " in label for label in lexicon.judgements)
        choice = "partial" if only_partial else "expert" if any(lexicon.judgements) else "detected"
    origin, cognacy = _cognacy(lexicon, choice, workers)
    if not any(cognacy):
        raise InputError(f"{lexicon.table.name}: there are no {origin}; try --sets detected")
    unjudged = sum(w.usable and not parts for w, parts in zip(lexicon.words, cognacy, strict=True))
    counts = {
        "Words left out as unjudged (--sets detected would use them)": unjudged,
        "Words left out as predictions, since they begin with ?": sum(
            w.is_guess for w in lexicon.words
        ),
    }
    notes = [f"{what}: {count}" for what, count in counts.items() if count]
    return ChosenSets(origin, cognate_sets(lexicon, cognacy), notes)


def _cognacy(lexicon: Lexicon, choice: str, workers: Workers) -> tuple[str, Cognacy]:
    if choice == "partial":
        return "experts' partial sets", lexicon.parts
    if choice == "expert":
        return "experts' sets", whole_words(lexicon, lexicon.judgements)
    if choice == "detected":
        found = cognate_detect(lexicon, jobs=workers.jobs, progress=workers.progress).sets
        return "detected sets", whole_words(lexicon, [str(n or "") for n in found.values()])
    if lexicon.table.column([choice]) is None:
        raise InputError(
            f"{lexicon.table.name}: no column {choice!r}; "
            "sets must be expert, partial, detected or the name of a column"
        )
    origin, set_ids = (
        f"sets in the column {choice}",
        set_ids_in(lexicon.table, lexicon.words, [choice]),
    )
    parts = parts_in(lexicon.table, lexicon.words, [choice])
    if any(len(found) > 1 for found in parts):
        return origin, parts
    return origin, whole_words(lexicon, list(map(judgement, set_ids)))
