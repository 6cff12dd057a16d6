"""The family of each language, where the dataset gives it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from lingpy_em.data.table import Table, clean, header_key
from lingpy_em.data.word import Word
from lingpy_em.formats.columns import headers

# Glottolog files languages under eight pseudo-families, which say nothing of their descent. They
# are here by name and by Glottocode, with the like classes of other catalogues.
_UNKNOWN = re.compile(
    r"\W*|0|#?n/?a|none|null|nan|unknown|other"
    r"|(bookkeeping|unattested|unclassifi(able|ed)|(deaf)?sign|artificial|constructed|mixed"
    r"|speechregister|(pidgins?|creoles?)((and|&|/)(pidgin|creole))?)(language)?s?"
    r"|book1242|unat1236|uncl1493|sign1238|arti1236|spee1234|pidg1258|mixe1287"
)


def with_families(table: Table, families: list[str]) -> Table:
    """The rows get these families as a column, unless the table has its own."""
    at = table.column(headers.FAMILY)
    if not any(families) or (at is not None and any(row[at].strip() for row in table.rows)):
        return table
    if at is None:
        return table.with_column(headers.FAMILY[0], families)
    return table.with_cells(at, families)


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
