"""From a table's rows to its words, in every format."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.lexicon import Columns
from lingpy_em.data.reading import SOUNDS
from lingpy_em.data.table import Table
from lingpy_em.data.word import ExcludedWord, Word, WordId, share_concepts
from lingpy_em.formats.columns import headers
from lingpy_em.formats.edits.form_edits import Segmented, with_form_edits
from lingpy_em.formats.edits.record import Record
from lingpy_em.formats.spelling.asjp import looks_like_asjp
from lingpy_em.formats.tables.cells import is_no_word, items_in, most
from lingpy_em.formats.wordlists.options import Options
from lingpy_em.formats.wordlists.sounds_in_columns import sounds_in, texts_in
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import IPA_LETTER, is_unspaced, segment_cell, segment_ipa
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM, check_counts, check_limit

#: A word's id, language and concept.
Label = tuple[WordId, str, str]


class Words(NamedTuple):
    words: list[Word]
    #: Whether each form is itself marked as a loan.
    loans: list[bool]
    #: These three are as in `Lexicon`.
    transcriptions: list[str]
    languages: LanguageNames
    spelt: frozenset[int]
    #: With the segments that follow from forms that were mended in an output of ours.
    table: Table
    #: Those of the further columns that were read.
    roles: dict[int, str]
    notes: list[str]


def words_of(
    table: Table,
    columns: Columns,
    labels: Sequence[Label],
    options: Options,
    names: LanguageNames,
    records: Sequence[Record | None],
    between: str | None = None,
) -> Words:
    """:param records: Empty, unless the table is from an output of ours.

    :param between: What separates the items of a CLDF dataset's Segments.
    """
    transcription, languages = options.transcription, [language for _, language, _ in labels]
    excluded = set(names.several(options.exclude_language, table.name))
    compared = [x[1:] for x in labels if all(x[1:]) and x[1] not in excluded]
    # A single language is checked again when it is joined with others.
    is_dictionary = len(names.names) == 1 or not share_concepts(set(compared))
    check_counts(table.name, compared, is_dictionary=is_dictionary)
    given = transcription.given(_segments(table, columns.segments, languages, between, options))
    given, texts, spelt, taken = sounds_in(table, columns, options, records, given)
    cells = [transcription.variants(text) if text else [] for text in texts]
    forms = [variants[0] if variants else "" for variants in cells]
    transcription.survey(forms, languages, names)
    unsegmented = [i for i, form in enumerate(forms) if form and not given[i]]
    if transcription.must_apply and not unsegmented and not records:
        raise InputError(
            f"{table.name}: every word has segments, so the profile would change nothing; "
            "leave it out, or name the column of spellings by --form-column"
        )

    def cut(row: int, text: str) -> Form:
        check_limit(table.place(row), len(text), "characters in a form", MAX_CHARACTERS_IN_FORM)
        variants = [] if not text or is_no_word(text) else transcription.variants(text)
        return transcription.segment(variants[0], languages[row]) if variants else ()

    found = Segmented(
        table,
        [
            x or (transcription.segment(form, language) if form else ())
            for x, form, language in zip(given, forms, languages, strict=True)
        ],
        ["" if x or row in spelt else transcription.name for row, x in enumerate(given)],
        transcription.notes(),
    )
    if records:
        found = with_form_edits(found, columns, records, transcription.name, cut, between or " ")
    words = [
        (ExcludedWord if label[1] in excluded else Word)(*label, segments)
        for label, segments in zip(labels, found.segments, strict=True)
    ]
    findings = {
        "Rows with several forms in a cell, of which the first was used (give each a row)": (
            table.numbers_of(i for i in unsegmented if len(cells[i]) > 1)
        ),
        "Rows with ~ within one word (for two words, put spaces around it)": table.numbers_of(
            i for i in unsegmented if "~" in forms[i] and "+" in found.segments[i]
        ),
        "Read as words, but suspiciously frequent (for no word, write ?)": _placeholders(words),
    }
    notes = [f"{what}: {some(items)}" for what, items in findings.items() if items]
    if excluded:
        notes.append(f"Languages left unjudged, as asked: {some(sorted(excluded))}")
    if not options.asjp and looks_like_asjp(
        ["".join(x) or y for x, y in zip(given, forms, strict=True)]
    ):
        notes.append("The forms look like ASJP code; if they are, add --asjp")
    if not (options.ipa or options.recorded()) and _look_spelt([forms[i] for i in unsegmented]):
        notes.append("Many forms have ch, sh, ng or tz; if they are a spelling, add --profile")
    loans = list(map(transcription.is_loan, forms))
    for at, rows in taken.items():
        whose = some(sorted({languages[row] for row in rows}))
        notes.append(f"Sounds taken from the column {table.header[at]}: {whose}")
    roles = dict.fromkeys(taken, SOUNDS)
    notes += found.notes
    return Words(words, loans, found.transcriptions, names, spelt, found.table, roles, notes)


def entries_in(table: Table) -> dict[int, str]:
    """As `Lexicon.entries`."""
    at = table.column(headers.ENTRY)
    return (
        {} if at is None else {i: x for i, row in enumerate(table.rows) if (x := row[at].strip())}
    )


def per_concept(options: Options, records: Sequence[Record | None]) -> bool | None:
    """What the user says of the ids of their sets, or said in the run that wrote this output."""
    earlier = next((record.per_concept for record in records if record), None)
    return earlier if options.set_ids is None else options.per_concept


def _segments(
    table: Table,
    column: int | None,
    languages: Sequence[str],
    between: str | None,
    options: Options,
) -> list[Form]:
    """A language whose cells hardly have spaces has whole forms there, and not segments."""
    texts = texts_in(table, column)
    if between not in (None, " "):
        joint = " + " if between == "+" else " "
        texts = [joint.join(map(" ".join, items_in(text, between or " "))) for text in texts]
    spaced = Counter(x for x, text in zip(languages, texts, strict=True) if " " in text)
    unspaced = Counter(
        language
        for language, text in zip(languages, texts, strict=True)
        if " " not in text and is_unspaced([text])
    )
    if options.asjp:
        return [tuple(text.split()) for text in texts]
    return [
        segment_ipa(text)
        if unspaced[language] > spaced[language]
        else tuple(text.split())  # CLDF's slices count them as they stand
        if between and " " in text
        else segment_cell(text)
        for language, text in zip(languages, texts, strict=True)
    ]


def _look_spelt(forms: Sequence[str]) -> bool:
    digraphs = most(forms, lambda text: any(x in text for x in ("ch", "sh", "ng", "tz")), 0.1)
    return digraphs and not any(map(IPA_LETTER.search, forms))


def _placeholders(words: list[Word]) -> list[str]:
    """Forms that a language has for more concepts than homonymy explains."""
    sizes = Counter(word.language for word in words)
    uses = Counter((word.language, word.segments) for word in words if word.usable)
    return sorted({"".join(form) for (x, form), n in uses.items() if n > 2 + sizes[x] / 20})
