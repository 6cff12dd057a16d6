"""In a table with a row for each word, giving the usual headers to the columns that the user names.

Everything later goes by the headers. So an output, which has them, needs no options.
"""

from collections import defaultdict
from collections.abc import Sequence

from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.loans import with_donors
from lingpy_em.formats.tables.cells import names_in
from lingpy_em.formats.wordlists.options import Reading, as_typed
from lingpy_em.support.errors import InputError, some


def one_column(
    table: Table, reading: Reading, option: str, second: Sequence[str] = ()
) -> int | None:
    found = table.columns_named(getattr(reading, option), second)
    if found[1:]:
        raise InputError(
            f"{table.name}: {as_typed({option: True})} takes one column here, but names "
            f"{some(list(map(table.letter, found)))}; name one by its letter"
        )
    return next(iter(found), None)


def with_named_columns(table: Table, reading: Reading) -> Table:
    """The columns keep their places. Any new ones come last."""
    languages = table.columns_named(reading.language_column)
    excluded = table.columns_named(reading.exclude_column)
    concept, form, sets, loan, donor = (
        one_column(table, reading, f"{role}_column")
        for role in ("concept", "form", "set", "loan", "donor")
    )
    named = [at for at in (*languages, *excluded, concept, form, sets, loan) if at is not None]
    if twice := [at for at in named if named.count(at) > 1]:
        raise InputError(f"{table.name}: two options name the column {table.title(twice[0])}")

    def rivals(at: int | None, *names: Sequence[str]) -> list[int]:
        found = (i for i, header in enumerate(table.header) if headers.is_among(header, *names))
        return [] if at is None else [i for i in found if i not in named]

    forms = headers.SEGMENTS, reading.transcription.headers
    usual = {
        languages[0] if len(languages) == 1 else None: (headers.LANGUAGE,),
        concept: (headers.CONCEPT,),
        form: forms[::-1],
        sets: (headers.SETS, headers.PARTIAL),
        loan: (headers.LOAN,),
    }
    # The last list of a role is a kind of its own, whose headers must stay.
    new = {
        at: table.header[at]
        if kinds[1:] and headers.is_among(table.header[at], kinds[-1])
        else kinds[0][0]
        for at, kinds in usual.items()
        if at is not None
    }
    aside = [at for at in excluded if headers.has_role(table.header[at])]
    aside += rivals(form, headers.SEGMENTS) + rivals(sets, headers.SETS)
    table = table.set_aside(aside)
    for at, name in new.items():
        table = table.renamed(at, name)
    if languages[1:]:
        table = _with_joined_names(table, languages, reading)
    return table if donor is None else with_donors(table, donor)


def _with_joined_names(table: Table, columns: Sequence[int], reading: Reading) -> Table:
    first = names_in(table.rows, columns[0], reading.fill_down)
    others = (names_in(table.rows, at) for at in columns[1:])
    names = []
    for name, *more in zip(first, *others, strict=True):
        rest = ", ".join(x for x in more if x and x != name)
        names.append(f"{name} ({rest})" if name and rest else name or rest)
    table = table.with_column("", names)
    return table.renamed(len(table.header) - 1, headers.LANGUAGE[0])


def with_dialects_apart(table: Table, reading: Reading) -> tuple[Reading, list[str]]:
    """A language's dialects are lists of their own if they have words for the same concepts."""
    language, dialect = table.column(headers.LANGUAGE), table.column(headers.DIALECT)
    concept = one_column(table, reading, "concept_column")
    concept = table.column(headers.CONCEPT + headers.GLOSS_LANGUAGE) if concept is None else concept
    excluded = table.columns_named(reading.exclude_column)
    if language is None or concept is None or dialect is None or dialect == language:
        return reading, []
    if reading.language_column or language in excluded or dialect in excluded:
        return reading, []
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    columns = (names_in(table.rows, at, reading.fill_down) for at in (language, concept))
    for name, meaning, variety in zip(*columns, names_in(table.rows, dialect), strict=True):
        found[name][meaning].add(variety)
    both = {"language_column": [table.header[language], table.header[dialect]]}
    if any(sum(len(x) > 1 for x in own.values()) > len(own) / 2 for own in found.values()):
        return reading.with_more(both), []
    if any(len(set().union(*own.values())) > 1 for own in found.values()):
        return reading, [f"To keep the dialects apart, add {as_typed(both)}"]
    return reading, []
