"""The family of each language, where the dataset gives it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from lingpy_em.data.table import Table, clean, header_key
from lingpy_em.data.word import Word
from lingpy_em.formats.columns import headers

_UNKNOWN = re.compile(r"\W*|0|#?n/?a|none|null|nan|unknown|unclassifi\w+|unattested|bookkeeping")


def families_in(
    table: Table, words: Sequence[Word], one_family: bool
) -> tuple[dict[str, str], list[str]]:
    """By language; and a note if the column holds something else, such as families of words."""
    if one_family:
        return {word.language: "" for word in words}, []
    if (at := table.column(headers.FAMILY)) is None:
        return {}, []
    votes, spellings = defaultdict[str, Counter[str]](Counter), defaultdict(set)
    for word, row in zip(words, table.rows, strict=True):
        if word.usable and not _UNKNOWN.fullmatch(key := header_key(text := clean(row[at]))):
            votes[word.language][key] += 1
            spellings[key].add(text)
    found = {}
    for language, own in sorted(votes.items()):
        ((key, count),) = own.most_common(1)
        if 2 * count <= own.total():
            return {}, [f"{table.title(at)} was not read, since {language} has several families"]
        is_isolate = re.fullmatch("(language)?isolate", key)
        found[language] = f"{language}, an isolate" if is_isolate else min(spellings[key])
    return found, []
