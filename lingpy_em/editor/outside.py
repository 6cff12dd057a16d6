"""Going on from an output that was changed in a spreadsheet or in EDICTOR.

That program may have opened the file before the last decisions were saved in it. The file names
its last step, and the later steps are made again on top of its edits.
"""

import re
from collections import Counter

from lingpy_em.api.project import Project
from lingpy_em.data.decision import OF_HISTORY
from lingpy_em.editor.journal import Journal
from lingpy_em.support.errors import InputError, some


def bring_up_to_date(theirs: Project, journal: Journal) -> list[str]:
    """Make the steps that the file lacks. Give what the linguist should know, a sentence each."""
    output = theirs.as_read.output
    cells = (re.fullmatch(r"(\d{1,15})([.,]0+)?", x) for x in (output.steps if output else ()))
    named = Counter(cell[1] for cell in cells if cell)
    last = int(named.most_common(1)[0][0]) if named else journal.fact("saved") or 0
    holding, repeated, refused = journal.holding, set[str](), list[str]()
    for step in (step for serial, step in holding.items() if serial > last):
        decisions = [x for x in step if x.kind not in OF_HISTORY]
        try:
            theirs.apply_all(decisions)
            repeated |= {f"‘{x.concept}’" for x in decisions}
        except InputError as error:
            refused.append(f"{step[0]} ({error})")
    notices = []
    if repeated:
        notices.append(
            f"It lacked your later decisions on {some(sorted(repeated))}, so those were made "
            "again, after its own edits."
        )
    if refused:
        notices.append(f"These no longer fit: {'; '.join(refused)}.")
    if last and last not in holding:
        notices.append("It still had a decision that you have undone since, so that one is back.")
    return notices
