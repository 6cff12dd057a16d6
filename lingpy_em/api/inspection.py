"""Showing how a dataset is read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple, Unpack

from lingpy_em.api.options import ReadingOptions, among, takes_options
from lingpy_em.api.outputs import Content, Inputs, files_in, guard
from lingpy_em.data.analysis import Analysis, LocalId
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import KEPT, OURS, SOUNDS, UNUSED, ColumnRole, Reading
from lingpy_em.data.sources import ConceptMatch
from lingpy_em.formats.columns import headers
from lingpy_em.formats.dataset import Source, read_with_doubts
from lingpy_em.formats.sheets.advice import Read
from lingpy_em.formats.sheets.reading_file import is_reading, reading_text
from lingpy_em.formats.sources import match_table
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.formats.wordlists.options import Options
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.support.errors import InputError, counted, some
from lingpy_em.support.files import PathName

#: With more languages, the table of shared concepts is too wide for a terminal.
_MOST_IN_TABLE = 15
_DESCRIPTIONS = {
    KEPT: "not read, but kept",
    UNUSED: "not understood, but kept",
    OURS: "written by lingpy-em detect",
    SOUNDS: "sounds, where a word has no others",
}
_EXAMPLES = 3
_WIDTH = 100


class LanguageReading(NamedTuple):
    """How the words of one language were read.

    Attributes
    ----------
    name : str
        The name of the language. It is empty for the rows that have none.
    words : int
        The number of its words that are compared.
    sounds : dict
        Each of its sounds with its count, the most frequent first.
    tones : list of str
        Its tones, in digits.
    examples : list of (concept, form, segments)
        A few of its words. Those that were the hardest to read come first.
    judged : int
        The number of its words that are in one of your sets.
    loans : int
        The number of its words that are marked as loans.
    left_out : dict
        For each cause, such as "no word", the rows of the file that are not compared.
    """

    name: str
    words: int
    sounds: dict[str, int]
    tones: list[str]
    examples: list[tuple[str, str, tuple[str, ...]]]
    judged: int
    loans: int
    left_out: dict[str, list[int]]


class Inspection(NamedTuple):
    """How a dataset was read.

    Attributes
    ----------
    lexicon : Lexicon
        The words.
    columns : list of ColumnRole
        What each column was read as.
    languages : list of LanguageReading
        The languages, in alphabetical order.
    doubt : str
        Why the reading is not believable, and the option that settles it. The other functions
        raise this as an error. It is empty if there is no doubt.
    readings : list of Reading
        One for each table, to change and to give back as the option `reading`. They follow the
        advice of the doubt. CLDF and our own outputs have none.
    matches : list of ConceptMatch
        With several sources, the concept that each of their glosses has.
    shared : dict
        For each two languages, in alphabetical order, the number of concepts that both have.
    """

    lexicon: Lexicon
    columns: list[ColumnRole]
    languages: list[LanguageReading]
    doubt: str
    readings: list[Reading]
    matches: list[ConceptMatch]
    shared: dict[tuple[str, str], int]

    def summary(self) -> str:
        """Give the text that the command `lingpy-em inspect` prints.

        Returns
        -------
        str
            The columns, the languages, the sets and loans, and then all notes.
        """
        words, lexicon = [word for word in self.lexicon.words if word.usable], self.lexicon
        names = [x.name for x in self.languages if x.words]
        is_list, glosses = lexicon.has_concepts, len({word.concept for word in words})
        sizes = (
            counted(len(words), "word"),
            counted(len(names), "language"),
            counted(glosses, "concept" if is_list else "different meaning"),
        )
        # Parts of speech count where glosses are matched, and within the list of one language.
        at = lexicon.table.column(headers.PART_OF_SPEECH)
        by_class = at is not None and bool(lexicon.joining or len(names) == 1)
        parts = {"Columns": _column_lines(self.columns, by_class)}
        if lexicon.joining:
            parts = {
                f"Columns of {x.source}": _column_lines(
                    [y for z in x.blocks for y in z.columns], by_class
                )
                for x in lexicon.readings
            }
        parts["Languages"] = (line for x in self.languages for line in _language_lines(x))
        title = f"{'Concepts' if is_list else 'Glosses'} that two languages share"
        parts[title] = _shared_lines(names, self.shared)
        if not is_list:
            parts["Dictionaries"] = _dictionary_lines(lexicon)
        parts |= {"Sets and loans": _set_lines(lexicon), "Notes": iter(lexicon.problems())}
        texts = ("\n  ".join([title, *lines]) for title, lines in parts.items())
        return "\n\n".join([f"{self.lexicon.table.name}: {', '.join(sizes)}", *texts])


@takes_options
def inspect(
    source: Source,
    *,
    output: PathName | None = None,
    concepts_output: PathName | None = None,
    force: bool = False,
    **options: Unpack[ReadingOptions],
) -> Inspection:
    """Show how a wordlist or a CLDF dataset is read. Nothing is detected.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    output : path
        Where to write the reading, as a text file for the option `reading`. It follows the advice
        of any doubt, and so do the words that are returned.
    concepts_output : path
        With several sources, where to write the matching of their glosses, as a table for the
        option `concepts`. The name must end in `.tsv` or `.csv`.
    force : bool
        Whether to replace an output that exists already.

    Returns
    -------
    Inspection
        The role of each column, and each language with its sounds and some of its words.

    Examples
    --------
    >>> found = lingpy_em.inspect("examples/fieldnotes.csv", layout="wide")
    >>> found.columns[0]
    ColumnRole(letter='A', header='Gloss', role='concepts', of='')
    """
    said = Options(**among(options, ReadingOptions))
    opened = read_with_doubts(source, said, as_advised=output is not None)
    lexicon, doubt = opened.lexicon, "; and ".join(opened.doubts)
    _write(opened, output, concepts_output, force, options)
    if doubt and output is not None:
        doubt += f"; {output} has the best reading that we found: check it, and add --reading"
    if lexicon is None:
        raise InputError(doubt)
    matches = list(lexicon.joining.matches) if lexicon.joining else []
    columns, languages = list(lexicon.roles), list(_languages(lexicon))
    return Inspection(
        lexicon, columns, languages, doubt, list(opened.readings), matches, _shared(lexicon)
    )


def _write(
    opened: Read,
    output: PathName | None,
    concepts_output: PathName | None,
    force: bool,
    options: Mapping[str, Any],
) -> None:
    """A reading is written even if it gives no words, so that the user can mend it."""
    lexicon, readings = opened.lexicon, opened.readings
    spared = [*files_in(options), *(Path(x.source) for x in readings)]
    inputs = Inputs([*spared, *(lexicon.files() if lexicon else ())])
    with ExitStack() as stack:
        if output is not None:
            if not readings:
                problem = "only a table or a single sheet has a reading; CLDF and outputs need none"
                raise InputError("; and ".join(opened.doubts) or problem)
            file = guard(output, Content.TEXT, force, inputs)
            if file.path.is_file() and not is_reading(file.path):
                raise InputError(f"{output} exists, and is no reading; choose another name")
            text = reading_text(readings, opened.doubts)
            stack.enter_context(file.staged()).write_bytes(text.encode())
        if concepts_output is not None and lexicon:
            if not lexicon.joining:
                raise InputError("--concepts-output is for several sources; name a further one")
            table = guard(concepts_output, Content.TABLE, force, inputs, match_table.HEADER)
            if output is not None and table.path.resolve() == file.path.resolve():
                raise InputError(f"{output}: the reading and the concepts each need their own file")
            rows = match_table.match_rows(lexicon.joining.matches)
            stack.enter_context(table.staged()).write_bytes(
                sheet_bytes(table.path, match_table.HEADER, rows)
            )


def _shared(lexicon: Lexicon) -> dict[tuple[str, str], int]:
    places: dict[str, int] = {}
    concepts: dict[str, int] = defaultdict(int)  # with a bit for each concept
    for language, concept in {word[1:3] for word in lexicon.words if word.usable}:
        concepts[language] |= 1 << places.setdefault(concept, len(places))
    pairs = combinations(sorted(concepts), 2)
    return {(a, b): (concepts[a] & concepts[b]).bit_count() for a, b in pairs}


def _shared_lines(names: Sequence[str], shared: Mapping[tuple[str, str], int]) -> Iterator[str]:
    if not shared:
        yield "There is only one language. To compare it, name a further source beside this one."
    elif len(names) <= _MOST_IN_TABLE:
        width = max(map(len, names))
        yield " " * (width + 3) + "".join(f"{n:>5}" for n in range(1, len(names)))
        for n, name in enumerate(names):
            counts = "".join(f"{shared[other, name]:>5}" for other in names[:n])
            yield f"{n + 1:>2} {name:<{width}}{counts}".rstrip()
    else:
        for name in names:
            own = [(shared[min(x, name), max(x, name)], x) for x in names if x != name]
            (fewest, a), (most, b) = min(own), max(own)
            yield f"{name}: from {fewest:,} (with {a}) to {most:,} (with {b})"


def _dictionary_lines(lexicon: Lexicon) -> Iterator[str]:
    yield "The languages share few glosses. To compare them, add --across-meanings."
    senses = Counter(lexicon.entry_of(row) for row, word in enumerate(lexicon.words) if word.usable)
    if lexicon.entries:
        several = sum(n > 1 for n in senses.values())
        yield f"Entries: {len(senses):,}; with several senses, which stay in one set: {several:,}"
    else:
        yield "Each row is an entry. If the senses of one have several rows, add a column ENTRY."


def _languages(lexicon: Lexicon) -> Iterator[LanguageReading]:
    words, forms, loans = lexicon.words, written_forms(lexicon), lexicon.loans()
    judged = lexicon.judgements(lexicon.partial).memberships
    rows: dict[str, list[int]] = defaultdict(list)
    for row, word in enumerate(words):
        rows[word.language] += [row] * word.usable
    left_out: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for cause, found in lexicon.left_out().items():
        for row in found:
            left_out[words[row].language][cause.value].append(lexicon.table.row_numbers[row])
    for name, own in sorted(rows.items()):
        sounds = Counter(sound for row in own for sound in words[row].sounds)

        def ease(row: int, sounds: Counter[str] = sounds) -> tuple:
            """A form that lost a part, or has a rare sound, is the likeliest to be misread."""
            word = words[row]
            return forms[row] == word.spelling, min(map(sounds.__getitem__, word.sounds)), word[2:]

        yield LanguageReading(
            name,
            len(own),
            dict(sorted(sounds.items(), key=lambda item: (-item[1], item[0]))),
            sorted({x for row in own for x in pronounce(words[row].segments).tones} - {""}),
            [
                (words[i].concept, forms[i], words[i].segments)
                for i in sorted(own, key=ease)[:_EXAMPLES]
            ],
            sum(bool(judged[row]) for row in own),
            sum(row in loans for row in own),
            dict(left_out[name]),
        )


def _column_lines(columns: Sequence[ColumnRole], by_class: bool) -> Iterator[str]:
    width = min(30, max((len(x.header) for x in columns), default=0))
    for letter, header, role, of in columns:
        said = _DESCRIPTIONS.get(role) or role + (f" of {of}" if of else "")
        if by_class and role == KEPT and headers.is_among(header, headers.PART_OF_SPEECH):
            said = "parts of speech, which tell glosses apart"
        yield f"{letter:<3} {header:<{width}}  {said}"


def _language_lines(language: LanguageReading) -> Iterator[str]:
    counts = counted(language.words, "word")
    counts += f", {language.judged:,} in your sets" * bool(language.judged)
    counts += f", {counted(language.loans, 'loan')}" * bool(language.loans)
    yield f"{language.name or '(no language)'}: {counts}"
    for title, items in ("sounds", list(language.sounds)), ("tones", language.tones):
        if items:
            yield "  " + fill(f"{title}: {' '.join(items)}", _WIDTH - 4, subsequent_indent=" " * 6)
    for concept, form, segments in language.examples:
        yield f"  ‘{concept}’ {' '.join(form.split())}  →  {' '.join(segments)}"
    for cause, rows in language.left_out.items():
        numbers = list(map(str, dict.fromkeys(rows)))
        where = f"row{'s' * bool(numbers[1:])} {some(numbers, 6)}"
        yield f"  left out, {cause}: {len(rows):,} ({where})"


def _set_lines(lexicon: Lexicon) -> Iterator[str]:
    kinds = [True] if lexicon.given.of_morphemes else [False, True]
    found = [x for x in map(lexicon.judgements, kinds) if x]
    yield from (f"Your {_sets(analysis)}" for analysis in found)
    if not found:
        yield "No cognate sets of your own"
    if lexicon.output:
        ours = lexicon.ours(lexicon.output.written.partial)
        yield f"An output of lingpy-em detect, with {_sets(ours)}"
    yield f"Words marked as loans: {len(lexicon.loans()):,}"


def _sets(analysis: Analysis) -> str:
    placed = [(row, m) for row, m in analysis if analysis.words[row].usable]
    ids = {set_id for _, m in placed for set_id in m.set_ids}
    unit = "morphemes" if analysis.partial else "whole words"
    counts = {
        "doubtful": sum(m.doubtful for _, m in placed),
        "in several sets": sum(bool(m.also) for _, m in placed),
    }
    anew = any(isinstance(set_id, LocalId) for set_id in ids)
    return (
        f"sets of {unit}: {len(ids):,}, for {counted(len(dict(placed)), 'word')}"
        + "".join(f"; {what}: {number:,}" for what, number in counts.items() if number)
        + "; the ids start anew for each concept" * anew
    )
