"""Writing what changed since an earlier output, as a table."""

from collections.abc import Iterable

from lingpy_em.data.analysis import label_of
from lingpy_em.data.changes import Change

HEADER = ("CHANGE", "CONCEPT", "FROM_SET", "TO_SET", "BY", "WORDS", "WORD_IDS")


def change_cells(changes: Iterable[Change]) -> list[list[str]]:
    return [
        [
            change.kind,
            "; ".join(sorted({member.word.concept for member in change.members})),
            "" if change.earlier is None else label_of(change.earlier),
            label_of(change.later),
            "linguist" if change.by_linguist else "model",
            "; ".join(
                f"{member.word.language} {''.join(member.form)}" for member in change.members
            ),
            "; ".join(str(member.word.id) for member in change.members),
        ]
        for change in changes
    ]
