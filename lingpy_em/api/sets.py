"""Which cognate sets a piece of work starts from. This is decided here, and nowhere else."""

from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.columns.set_columns import given_under, header_now, known_sets, ours_named
from lingpy_em.support.errors import InputError

ANEW, DETECTED, COMPLETED = "anew", "detected", "completed"
#: Any other value of the option `sets` names a column.
CHOICES = ANEW, DETECTED, COMPLETED, "expert", "partial"
#: A list is finished if no more of its words than this are unjudged.
UNFINISHED = 0.1


class Placing(Enum):
    """The words for which the detector is to find a set."""

    NONE = auto()
    THOSE_WITHOUT = auto()
    ALL_GUESSES = auto()


class Start(NamedTuple):
    analysis: Analysis
    #: Whose sets they are, as part of a sentence.
    whose: str
    placing: Placing
    #: Whether the linguist's own column or table is among them.
    known: bool


def starting_sets(
    lexicon: Lexicon, choice: str | None, partial: bool, known: str | bool | None
) -> Start:
    """:param choice: The option `sets`; None for what there is."""
    choice = choice or _default_choice(lexicon, partial)
    if choice == ANEW:
        sets = known_sets(lexicon, known, partial) if known else lexicon.ours(partial)
        return Start(sets, "detected sets", Placing.ALL_GUESSES, bool(known))
    if choice == COMPLETED:
        sets = known_sets(lexicon, True, partial or lexicon.partial)
        return Start(sets, "experts' sets, completed by detection", Placing.THOSE_WITHOUT, True)
    if choice == DETECTED:
        sets = lexicon.ours(partial or bool(lexicon.output and lexicon.output.written.partial))
        whose = "sets in the file, with your corrections" if sets.judged() else "sets in the file"
        return Start(sets, whose if sets else "detected sets", Placing.THOSE_WITHOUT, False)
    if choice in ("expert", "partial"):
        partial = partial or choice == "partial"
        whose = "experts' partial sets" if partial else "experts' sets"
        start = Start(lexicon.judgements(partial), whose, Placing.NONE, True)
    else:
        start = _in_column(lexicon, choice)
    if not start.analysis.exported():
        problem = f"{lexicon.table.name}: there are no {start.whose}; try --sets detected"
        raise InputError((choice == "expert" and lexicon.given.objections[partial]) or problem)
    return start


def as_in_output(lexicon: Lexicon) -> str:
    """Name the choice that gives an output's sets as they stand."""
    return COMPLETED if lexicon.output and lexicon.output.kept_known else DETECTED


def choice_for_editing(lexicon: Lexicon, partial: bool) -> tuple[str, bool]:
    """Name the choice that leaves no word without a set, and tell whether it is of morphemes."""
    if lexicon.output and partial in (False, lexicon.output.written.partial):
        return as_in_output(lexicon), lexicon.output.written.partial
    has_own = lexicon.given.sets[partial or lexicon.partial] and not has_rival_sets(lexicon)
    return COMPLETED if has_own else DETECTED, partial


def has_rival_sets(lexicon: Lexicon) -> bool:
    """Such sets would count as judged apart, so they are no default. Corrections always count."""
    joining = lexicon.joining
    return bool(joining and joining.has_rival_sets and not joining.has_corrections)


def _default_choice(lexicon: Lexicon, partial: bool) -> str:
    """Take the experts' sets if they are finished, else completed by ours, else ours."""
    given, output = lexicon.given, lexicon.output
    partial = partial or lexicon.partial
    if has_rival_sets(lexicon):
        return DETECTED
    if not (theirs := given.sets[partial]):
        if partial and given.sets[False] and not lexicon.ours(partial):
            raise InputError(
                f"{lexicon.table.name}: its sets are of whole words; "
                "for others, add --sets detected"
            )
        return DETECTED
    rows = zip(lexicon.words, theirs.memberships, strict=True)
    usable, ours = [sets for word, sets in rows if word.usable], lexicon.ours(partial)
    continued = ours and output and (output.kept_known or ours.judged())
    if continued or usable.count(()) > UNFINISHED * len(usable):
        return COMPLETED
    return "partial" if partial else "expert"


def _in_column(lexicon: Lexicon, name: str) -> Start:
    whose, header = f"sets in the column {name}", header_now(lexicon, name)
    if (partial := ours_named(lexicon, header)) is not None:
        return Start(lexicon.ours(partial), whose, Placing.NONE, False)
    if lexicon.table.column([header]) is None:
        raise InputError(
            f"{lexicon.table.name}: no column {header!r}; "
            "sets must be expert, partial, completed, detected, anew or a column"
        )
    given = given_under(lexicon, header)
    sets = replace(given.sets[given.of_morphemes], loans=lexicon.loans())
    return Start(sets, whose, Placing.NONE, True)
