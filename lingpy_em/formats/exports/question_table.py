"""The table of questions, which comes back with the linguist's proto-forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lingpy_em.data.analysis import Member, SetId, concepts_of
from lingpy_em.data.deciding import segments_of
from lingpy_em.data.table import clean
from lingpy_em.formats.exports.pattern_table import listed, reflex_texts
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.spreadsheet import read_sheet
from lingpy_em.history.findings import OpenQuestion, Protoform
from lingpy_em.phonetics.form import Form
from lingpy_em.support.errors import InputError

FILE = "questions.tsv"
HEADER = "RANK", "SET", "CONCEPT", "REFLEXES", "GUESS", "PROBABILITY", "PATTERNS", "ANSWER"


class Answer(NamedTuple):
    place: str
    #: These three are as in its row.
    set_id: str
    concept: str
    reflexes: str
    #: With one asterisk.
    text: str
    segments: Form


def question_rows(
    questions: Sequence[OpenQuestion], answers: Sequence[tuple[Answer, Protoform | None]]
) -> Iterator[list[str]]:
    """:param answers: They follow the questions, each with the set that it fits now, if any."""
    for rank, (form, patterns) in enumerate(questions, 1):
        guess = form.text, f"{form.probability:.2f}", listed(map(str, patterns))
        yield [str(rank), *_about(form), *guess, ""]
    for answer, fitting in answers:
        about = _about(fitting) if fitting else (answer.set_id, answer.concept, answer.reflexes)
        yield ["", *about, "", "", "", answer.text]


def _about(form: Protoform) -> tuple[str, str, str]:
    return form.set_id, listed(form.concepts), listed(reflex_texts(form.reflexes))


def read_answers(path: Path) -> list[Answer]:
    table = read_sheet(path, Shape.of("REFLEXES"))
    if table.column(["ANSWER"]) is None:
        raise InputError(f"{path}: the table needs a column ANSWER, with your proto-forms")
    answers = []
    for row, cells in enumerate(zip(*map(table.cells, (*HEADER[1:4], "ANSWER")), strict=True)):
        set_id, concept, reflexes, text = map(clean, cells)
        # Whoever copies our guess into this column makes it their own. A lone sign is no answer.
        if bare := text.lstrip("?* ").strip("-–— "):
            if "*" not in text[:2]:
                raise InputError(
                    f"{table.place(row)}: begin a proto-form with *, as in *{bare}; "
                    "a note needs a column of its own"
                )
            if re.search(r"[,/~{|]", bare):
                raise InputError(
                    f"{table.place(row)}: {text!r} has several forms or sounds; give one"
                )
            try:
                segments = segments_of(bare.rstrip("? "))
            except InputError as error:
                raise InputError(f"{table.place(row)}: {error}".replace("TO: ", "")) from None
            about = set_id.removesuffix(".0"), concept, reflexes
            answers.append(Answer(table.place(row), *about, "*" + text.lstrip("?* "), segments))
    return answers


def sets_of(answers: Sequence[Answer], sets: Mapping[SetId, list[Member]]) -> list[SetId | None]:
    """Ids may change with the list, so a row's set is the one that has most of its words.

    Words that have left the list do not count. A row without any goes by its id and its concept.
    """
    having, by_id = defaultdict(list), {str(set_id): set_id for set_id in sets}
    for set_id, members in sets.items():
        for text in set(reflex_texts(members)):
            having[clean(text)].append(set_id)
    chosen: list[SetId | None] = []
    for answer in answers:
        words, concept = (
            set(answer.reflexes.split("; ")) & having.keys(),
            answer.concept.split("; ")[0],
        )
        counts = Counter(set_id for word in words for set_id in having[word])
        counts.update([by_id[answer.set_id]] if not words and answer.set_id in by_id else [])
        fitting = [x for x, n in counts.items() if 2 * n > len(words)]
        # The word for another concept may be a mere homonym, unless all the row's words are there.
        is_whole = len(words) > answer.reflexes.count("; ") > 0
        starts = {x: {own.split("; ")[0] for own in concepts_of(sets[x])} for x in fitting}
        ranks = {
            x: (concept in starts[x], counts[x], str(x) == answer.set_id, str(x)) for x in fitting
        }
        chosen.append(
            max((x for x in ranks if ranks[x][0] or is_whole), key=ranks.__getitem__, default=None)
        )
        for other in (x for x, own in zip(answers, chosen[:-1], strict=False) if own == chosen[-1]):
            if chosen[-1] is not None and other.segments != answer.segments:
                both = f"{other.place} and {answer.place.rpartition(', ')[2]}"
                raise InputError(f"{both}: these rows give one set two proto-forms")
    return chosen
