"""Showing how a dataset is read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import NamedTuple, Unpack

from lingpy_em.api.options import (
    ReadingOptions,
    among,
    takes_options,
)
from lingpy_em.data.analysis import Analysis, LocalId
from lingpy_em.data.lexicon import ColumnRole, Lexicon
from lingpy_em.formats.columns.roles import KEPT
from lingpy_em.formats.dataset import Source, read_with_doubt
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.support.errors import counted, some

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
    """

    lexicon: Lexicon
    columns: list[ColumnRole]
    languages: list[LanguageReading]
    doubt: str

    def summary(self) -> str:
        """Give the text that the command `lingpy-em inspect` prints.

        Returns
        -------
        str
            The columns, the languages, the sets and loans, and then all notes.
        """
        words = [word for word in self.lexicon.words if word.usable]
        sizes = (
            counted(len(words), "word"),
            counted(len({word.language for word in words}), "language"),
            counted(len({word.concept for word in words}), "concept"),
        )
        parts = {
            "Columns": _column_lines(self.columns),
            "Languages": (line for x in self.languages for line in _language_lines(x)),
            "Sets and loans": _set_lines(self.lexicon),
            "Notes": self.lexicon.problems(),
        }
        texts = ("\n  ".join([title, *lines]) for title, lines in parts.items())
        return "\n\n".join([f"{self.lexicon.table.name}: {', '.join(sizes)}", *texts])


@takes_options
def inspect(source: Source, **options: Unpack[ReadingOptions]) -> Inspection:
    """Show how a wordlist or a CLDF dataset is read. Nothing is detected, and nothing is written.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.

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
    lexicon, doubt = read_with_doubt(source, Reading(**among(options, ReadingOptions)))
    return Inspection(lexicon, list(lexicon.roles), list(_languages(lexicon)), str(doubt or ""))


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


def _column_lines(columns: Sequence[ColumnRole]) -> Iterator[str]:
    width = min(30, max((len(x.header) for x in columns), default=0))
    for letter, header, role, of in columns:
        said = {KEPT: "not read, but kept", "ours": "written by lingpy-em detect"}.get(role)
        said = said or role + f" of {of}" * bool(of)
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
    ids = {set_id for _, m in analysis for set_id in m.set_ids}
    unit = "morphemes" if analysis.partial else "whole words"
    counts = {
        "doubtful": sum(m.doubtful for _, m in analysis),
        "in several sets": sum(bool(m.also) for _, m in analysis),
    }
    anew = any(isinstance(set_id, LocalId) for set_id in ids)
    return (
        f"sets of {unit}: {len(ids):,}, for {counted(sum(map(bool, analysis.memberships)), 'word')}"
        + "".join(f"; {what}: {number:,}" for what, number in counts.items() if number)
        + "; the ids start anew for each concept" * anew
    )
