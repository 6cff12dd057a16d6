"""The test of relatedness, and the groups of languages that the other functions keep apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Unpack

from lingpy_em.api.options import (
    ForReading,
    RunOptions,
    among,
    takes_options,
)
from lingpy_em.api.outputs import Content, Inputs, files_in, guard
from lingpy_em.api.reading import read_source
from lingpy_em.data.groups import Groups
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import header_key
from lingpy_em.detect.relatedness.connections import (
    FEWEST_CONCEPTS,
    Connections,
    limit_of_p,
)
from lingpy_em.detect.relatedness.grouping import Grouping, joined
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.exports.relatedness import HEADER, NO, TOO_FEW, YES, PairTest, pair_rows
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.formats.wordlists.options import as_names
from lingpy_em.reflex.sets import chosen_languages
from lingpy_em.support.errors import InputError, counted, some
from lingpy_em.support.files import PathName
from lingpy_em.support.limits import MAX_LANGUAGES_IN_TABLE, check_limit
from lingpy_em.support.workers import Workers

#: For each test, the words that are shown.
WORDS = 10


@dataclass(frozen=True, repr=False)
class Relatedness:
    """What `relate` has found.

    Attributes
    ----------
    pairs : list of PairTest
        One for each two languages, in the order of the alphabet; or one for the two groups.
    groups : list of lists of str
        The languages that have a shown connection, directly or through others. The largest group
        comes first. It is empty if you have tested two groups.
    notes : list of str
        What was found, and what you should know about the data, one sentence each.
    """

    pairs: list[PairTest]
    groups: list[list[str]]
    notes: list[str]

    def __repr__(self) -> str:
        return f"<Relatedness: {self.notes[0]}>"

    def summary(self) -> str:
        """Give the notes as one text, as the command `lingpy-em relate` prints them."""
        return "\n".join(self.notes)


@takes_options
def relate(
    source: Source,
    *,
    group: Sequence[str | Sequence[str]] = (),
    output: PathName | None = None,
    force: bool = False,
    **options: Unpack[ForReading],
) -> Relatedness:
    """Test whether the words of each two languages are more alike than chance would make them.

    A connection may be descent or contact. Finding none proves nothing. The list's cognate sets
    and families play no part in the test, and marked loans are left out.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    group : two lists of str
        Test only these two groups of languages, as wholes. A family's name stands for its
        languages.
    output : path
        Where to write the tests as a table. The name must end in `.tsv` or `.csv`.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.

    Returns
    -------
    Relatedness
        The tests, and the groups that follow from them.

    Examples
    --------
    >>> found = lingpy_em.relate("examples/polynesian.tsv")
    >>> {pair.related for pair in found.pairs}
    {'yes'}
    """
    lexicon, workers = read_source(source, options), Workers(**among(options, RunOptions))
    names = chosen_languages(lexicon, [])
    if group:
        tasks = [_two_groups(lexicon, group, names)]
    else:
        what = "languages for a table of all pairs"
        check_limit(lexicon.table.name, len(names), what, MAX_LANGUAGES_IN_TABLE)
        tasks = [([a], [b]) for a, b in combinations(names, 2)]
    inputs = Inputs(files_in(options), lexicon)
    table = None if output is None else guard(output, Content.TABLE, force, inputs, HEADER)

    analysis = lexicon.analysis(lexicon.partial)
    tests = Connections(analysis, workers)
    numbers, limit = {x: n for n, x in enumerate(tests.corpus.languages)}, limit_of_p(len(tasks))

    def test(task: tuple[list[str], list[str]]) -> PairTest:
        one, other = ([numbers[name] for name in side] for side in task)
        outcome, words = tests.explained(one, other, WORDS)
        related = (
            YES if outcome.p <= limit else NO if outcome.concepts >= FEWEST_CONCEPTS else TOO_FEW
        )
        return PairTest(" + ".join(task[0]), " + ".join(task[1]), *outcome, related, words)

    pairs = list(workers.map(test, tasks, "Testing the languages"))
    if group:
        (one,) = pairs
        groups, notes = (
            [],
            [f"Connection shown: {one.related} (P = {one.p:.2g}; it takes {limit:g})"],
        )
    else:
        links = ((numbers[x.language_a], numbers[x.language_b]) for x in pairs if x.related == YES)
        parts = joined(len(names), links)
        groups = list(Groups([tests.corpus.languages[x] for x in part] for part in parts))
        notes = _on_groups(pairs, groups, limit)
        if groups[1:] and len(tests.corpus.concepts) < FEWEST_CONCEPTS:
            notes.append(
                "The list is too short to tell, so the other commands take it as one group"
            )
        elif groups[1:]:
            without_sets = analysis.revised(lambda *_: None)
            notes += Grouping(without_sets, {}, workers, tests.corpus).on_wholes()
    if not lexicon.has_concepts:
        notes.append("These are dictionaries, so entries with the same main sense were compared")
    notes.append("A connection may be descent or contact. Finding none proves nothing.")
    if table:
        table.write(sheet_bytes(table.path, HEADER, pair_rows(pairs)))
    return Relatedness(pairs, groups, notes + lexicon.problems())


def _two_groups(
    lexicon: Lexicon, groups: Sequence[str | Sequence[str]], names: Sequence[str]
) -> tuple[list[str], list[str]]:
    place = lexicon.table.name
    if isinstance(groups, str) or len(groups) != 2:
        raise InputError("it takes two groups, such as --group English German --group French")

    def languages(text: str) -> list[str]:
        family = [x for x, own in lexicon.families.items() if header_key(own) == header_key(text)]
        if family and not lexicon.languages.get(text):
            return family
        if (name := lexicon.languages.one(text, place)) not in names:
            raise InputError(f"{place}: {name} is excluded, or has no word that can be compared")
        return [name]

    one, other = ({x for text in as_names(own) for x in languages(text)} for own in groups)
    if not (one and other) or one & other:
        both = f"{some(sorted(one & other))} cannot be in both groups"
        raise InputError(both if one & other else "each group needs a language")
    return sorted(one), sorted(other)


def _on_groups(pairs: Sequence[PairTest], groups: list[list[str]], limit: float) -> list[str]:
    shown = sum(x.related == YES for x in pairs)
    tested = {name for x in pairs if x.related != TOO_FEW for name in x[:2]}
    alone = [names[0] for names in groups if not names[1:]]
    findings = {f"Group {n}": names for n, names in enumerate(groups, 1) if names[1:]} | {
        "Alone, with no shown connection": [x for x in alone if x in tested],
        "Too few words to tell": [x for x in alone if x not in tested],
    }
    return [
        f"{counted(len(pairs), 'pair')} of languages; connected (P ≤ {limit:.2g}): {shown:,}",
        *(f"{what}: {', '.join(names)}" for what, names in findings.items() if names),
    ]
