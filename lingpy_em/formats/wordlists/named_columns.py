"""In a table with a row for each word, giving the usual headers to the columns that the user names.

Everything later goes by the headers. So an output, which has them, needs no options.
"""

from collections import defaultdict
from collections.abc import Sequence

from lingpy_em.data.reading import CONCEPTS
from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.loans import with_donors
from lingpy_em.formats.columns.roles import HEADERS
from lingpy_em.formats.tables.cells import names_in
from lingpy_em.formats.wordlists.options import COLUMNS, Options, as_typed
from lingpy_em.support.errors import InputError, some


def roles_named(table: Table, options: Options, lower: Sequence[str] = ()) -> dict[int, str]:
    """For each column that an option names, in their order: its role, such as "set".

    :param lower: The second row of the header.
    """
    found: dict[int, str] = {}
    for option in COLUMNS:
        role = option.removesuffix("_column")
        for at in table.columns_named(getattr(options, option), lower):
            if found.setdefault(at, role) != role:
                raise InputError(f"{table.name}: two options name the column {table.title(at)}")
    return found


def named_or_usual(table: Table, named: Sequence[str], usual: Sequence[str]) -> int | None:
    """The first column that an option names; or without the option, that with a usual header."""
    return table.columns_named(named)[0] if named else table.column(usual)


def with_named_columns(table: Table, options: Options) -> Table:
    """The columns keep their places. Any new ones come last."""
    named = roles_named(table, options)
    by_role = {role: [at for at in named if named[at] == role] for role in named.values()}
    for role, columns in by_role.items():
        if columns[1:] and role not in ("language", "exclude"):
            raise InputError(
                f"{table.name}: --{role}-column takes one column here, but names "
                f"{some(list(map(table.letter, columns)))}; name one by its letter"
            )
    usual = {
        "language": headers.LANGUAGE[0],
        "concept": headers.CONCEPT[0],
        "form": options.transcription.headers[0],
        "set": headers.SETS[0],
        "loan": headers.LOAN[0],
    }
    # These would be read in place of the named column. Segments, and the sets of morphemes, are
    # kinds of their own, so a named column with such a header keeps it.
    rivals = {"form": headers.SEGMENTS, "set": headers.SETS}
    own_kinds = {"form": headers.SEGMENTS, "set": headers.PARTIAL}
    outranking = [name for role in by_role for name in rivals.get(role, ())]
    new = {
        columns[0]: usual[role]
        for role, columns in by_role.items()
        if role in usual and not columns[1:]
        if not headers.is_among(table.header[columns[0]], own_kinds.get(role, ()))
    }
    table = table.set_aside(
        at
        for at, name in enumerate(table.header)
        if (named.get(at) == "exclude" and headers.has_role(name))
        or (at not in named and headers.is_among(name, outranking))
    )
    for at, name in new.items():
        table = table.renamed(at, name)
    if (languages := by_role.get("language", []))[1:]:
        table = table.with_column("", joined_names(table, languages, options.fill_down))
        table = table.renamed(len(table.header) - 1, headers.LANGUAGE[0])
    return with_donors(table, by_role["donor"][0]) if "donor" in by_role else table


def joined_names(table: Table, columns: Sequence[int], fill_down: bool) -> list[str]:
    """Such as "German (North)"."""
    others = (names_in(table.rows, at) for at in columns[1:])
    names = []
    for name, *more in zip(names_in(table.rows, columns[0], fill_down), *others, strict=True):
        rest = ", ".join(x for x in more if x and x != name)
        names.append(f"{name} ({rest})" if name and rest else name or rest)
    return names


def with_dialects_apart(table: Table, options: Options) -> tuple[Options, list[str]]:
    """A language's dialects are lists of their own if they have words for the same concepts."""
    language, dialect = table.column(headers.LANGUAGE), table.column(headers.DIALECT)
    concept = named_or_usual(table, options.concept_column, HEADERS[CONCEPTS])
    excluded = table.columns_named(options.exclude_column)
    if language is None or concept is None or dialect is None or dialect == language:
        return options, []
    if options.language_column or language in excluded or dialect in excluded:
        return options, []
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    columns = (names_in(table.rows, at, options.fill_down) for at in (language, concept))
    for name, meaning, variety in zip(*columns, names_in(table.rows, dialect), strict=True):
        found[name][meaning].add(variety)
    both = {"language_column": [table.header[language], table.header[dialect]]}
    if any(sum(len(x) > 1 for x in own.values()) > len(own) / 2 for own in found.values()):
        return options.with_more(both), []
    if any(len(set().union(*own.values())) > 1 for own in found.values()):
        return options, [f"To keep the dialects apart, add {as_typed(both)}"]
    return options, []
