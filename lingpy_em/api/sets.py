"""A dataset's cognate sets: the experts', a column's, or detected ones."""

from statistics import fmean
from typing import NamedTuple

from lingpy_em.api.detection import cognate_detect
from lingpy_em.cognacy import Cognacy, CognateSet, cognate_sets, whole_words
from lingpy_em.errors import InputError
from lingpy_em.formats.cells import cell
from lingpy_em.formats.judgements import judgement, part_of, parts_by_morpheme
from lingpy_em.formats.proposals import guessed_columns
from lingpy_em.lexicon import Lexicon
from lingpy_em.parallel import Workers


class ChosenSets(NamedTuple):
    #: Whose sets they are, as part of a sentence.
    origin: str
    sets: list[CognateSet]
    #: On the words that were left out, a sentence each.
    notes: list[str]


#: A list is finished if no more of its words than this are unjudged.
UNFINISHED = 0.1


def default_choice(lexicon: Lexicon, partial: bool = False) -> str:
    """The experts' sets if they are finished, else completed by detection, else detected."""
    table = lexicon.table
    for at, memory in guessed_columns(table).items():
        # An output of ours, perhaps corrected: its sets are used as the user sees them.
        rows = (row for row in table.rows if set(cell(row, memory).split()) != {"0"})
        unjudged = [not judgement(cell(row, at).split()) for row in rows]
        if sum(unjudged) <= UNFINISHED * len(unjudged) and (
            not partial or at == table.column(["COGIDS"])
        ):
            return table.header[at]
    if partial and any(lexicon.judgements) and not any(lexicon.parts):
        raise InputError(
            f"{table.name}: its sets are of whole words; for others, add --sets detected"
        )
    partial = partial or _only_partial(lexicon)
    judged = lexicon.parts if partial else lexicon.judgements
    lacking = [not found for word, found in zip(lexicon.words, judged, strict=True) if word.usable]
    if all(lacking):
        return "detected"
    return "completed" if fmean(lacking) > UNFINISHED else "partial" if partial else "expert"


def _only_partial(lexicon: Lexicon) -> bool:
    # A word's judgement is then all its ids together.
    return any(lexicon.parts) and any(" " in label for label in lexicon.judgements)


def choose_sets(lexicon: Lexicon, choice: str | None, workers: Workers) -> ChosenSets:
    """:param choice: "expert", "partial", "completed", "detected" or a column."""
    origin, cognacy = choose_cognacy(lexicon, choice or default_choice(lexicon), False, workers)
    unjudged = sum(w.usable and not parts for w, parts in zip(lexicon.words, cognacy, strict=True))
    counts = {
        "Words left out as unjudged (--sets completed would use them)": unjudged,
        "Words left out as predictions, since they begin with ?": sum(
            w.is_guess for w in lexicon.words
        ),
    }
    notes = [f"{what}: {count}" for what, count in counts.items() if count]
    return ChosenSets(origin, cognate_sets(lexicon, cognacy), notes)


def choose_cognacy(
    lexicon: Lexicon, choice: str, partial: bool, workers: Workers
) -> tuple[str, Cognacy]:
    """Whose sets they are, and each word's. :param partial: Whether those of morphemes."""
    origin, cognacy = _cognacy(lexicon, choice, partial, workers)
    if not any(cognacy):
        raise InputError(f"{lexicon.table.name}: there are no {origin}; try --sets detected")
    return origin, cognacy


def _cognacy(lexicon: Lexicon, choice: str, partial: bool, workers: Workers) -> tuple[str, Cognacy]:
    if choice == "partial" or (partial and choice == "expert"):
        return "experts' partial sets", lexicon.parts
    if choice == "expert":
        return "experts' sets", whole_words(lexicon, lexicon.judgements)
    if choice in ("detected", "completed"):
        known = choice == "completed"
        partial = partial or (known and _only_partial(lexicon))
        result = cognate_detect(
            lexicon, partial=partial, known=known, jobs=workers.jobs, progress=workers.progress
        )
        return (
            "experts' sets, completed by detection" if known else "detected sets",
            result.cognacy(),
        )
    if lexicon.table.column([choice]) is None:
        raise InputError(
            f"{lexicon.table.name}: no column {choice!r}; "
            "sets must be expert, partial, completed, detected or a column"
        )
    origin = f"sets in the column {choice}"
    set_ids = [text.split() for text in lexicon.table.cells(choice)]
    parts = list(map(parts_by_morpheme, lexicon.words, set_ids))
    if any(len(found) > 1 for found in parts):
        return origin, parts
    return origin, [
        (part_of(ids, 0, len(w.segments)),) * bool(judgement(ids))
        for w, ids in zip(lexicon.words, set_ids, strict=True)
    ]
