"""Going on from an output that was changed in a spreadsheet or in EDICTOR.

That program may have opened the file before the last decisions were saved in it. The file's
records show how far it had come, and the later decisions are made again on top of its edits.
"""

from collections.abc import Sequence

from lingpy_em.api.project import Project
from lingpy_em.data.analysis import Membership
from lingpy_em.data.decision import OF_HISTORY
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.editor.journal import Step
from lingpy_em.formats.edits.decided import notes_of
from lingpy_em.support.errors import InputError


def steps_unseen(project: Project, steps: Sequence[Step], file: Lexicon) -> list[Step]:
    """List the steps that the file lacks. This undoes all of the project's steps."""
    assert file.output
    sheet, written = project.open_sheet, file.output.written
    rows_there = {str(word.id): row for row, word in enumerate(file.words)}
    notes, loans = notes_of(file), file.loans()
    first_notes = notes_of(project.as_read)

    def cells_of(sheet: Worksheet, row: int) -> tuple:
        note = sheet.notes.get(row, first_notes[row] if row < len(first_notes) else "")
        return sheet.words[row].segments, note, row in sheet.loans

    def gained(before: Worksheet, after: Worksheet, row: int) -> int:
        """Tell how much nearer to the file a step has brought this word."""
        there = rows_there.get(str(after.words[row].id))
        if row >= len(before.words):  # it was added
            return -1 if there is None or not written.memberships[there] else 1
        if there is None:
            return 0
        said = _said(written.memberships[there])
        nearer = (said == _said(after.memberships[row])) - (said == _said(before.memberships[row]))
        # The records do not show these cells. One that is not as it was before must stay as it is.
        theirs = file.words[there].segments, notes[there], there in loans
        cells = zip(theirs, cells_of(before, row), cells_of(after, row), strict=True)
        return nearer + sum(1 if x != old else -1 for x, old, new in cells if old != new)

    # Going back, find the state that is most like the file's.
    seen, distance, least = len(steps), 0, 0
    for number in reversed(range(len(steps))):
        after = sheet.frozen()
        rows = project.undo_last(len(steps[number]))
        distance += sum(gained(sheet, after, row) for row in rows)
        if distance < least:
            seen, least = number, distance
    of_history = ([x for x in step if x.kind in OF_HISTORY] for step in steps[:seen])
    return [*filter(None, of_history), *steps[seen:]]


def _said(memberships: Sequence[Membership]) -> list[tuple]:
    return [(m.label, m.origin.is_linguists, m.given_alignment) for m in memberships]


def steps_that_fit(project: Project, steps: Sequence[Step]) -> tuple[list[Step], list[str]]:
    """Give those that can be made on this project, and a line on each of the others."""
    fitting, problems = [], []
    for step in steps:
        try:
            project.apply_all(step)
            fitting.append(step)
        except InputError as error:
            problems.append(f"{step[0]}: {error}")
    project.undo_last(sum(map(len, fitting)))
    return fitting, problems
