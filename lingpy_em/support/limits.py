"""The sizes beyond which input is refused, before any work is spent on it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lingpy_em.support.errors import InputError

MAX_SOUNDS_IN_WORD = 100
MAX_CHARACTERS_IN_FORM = 2_000
# Memory grows with the squares of these.
MAX_WORDS_IN_CONCEPT = 5_000
#: Of one language, with one gloss. A dictionary may have hundreds of kinds of tree.
MAX_SYNONYMS, MAX_ENTRIES_WITH_GLOSS = 100, 1_000
MAX_LANGUAGES = 10_000
MAX_DISTINCT_SOUNDS = 5_000
MAX_PAIRS = 1_000_000_000
#: Across meanings, the words times the languages: each word has candidates in each language.
MAX_SEARCH = 2_000_000
#: In an exported table of correspondences, which then has millions of rows.
MAX_LANGUAGES_IN_TABLE = 500
#: In the linguist's file. Each two of one branch are tested for their order.
MAX_LAWS = 1_000
#: Once unpacked. A workbook takes far more time and memory for its size.
MAX_MEGABYTES, MAX_WORKBOOK_MEGABYTES = 500, 200
#: In the editor: of a file that is dropped on the page, and of any other request.
MAX_UPLOAD_MEGABYTES, MAX_REQUEST_MEGABYTES = 100, 2
#: From the corner of a workbook's sheet to its last value.
MAX_CELLS = 20_000_000


def check_limit(place: str, size: int, what: str, limit: int) -> None:
    if size > limit:
        raise InputError(f"{place}: {size:,} {what}; the limit is {limit:,}")


def check_file_size(place: object, size: int, limit: int = MAX_MEGABYTES) -> None:
    check_limit(str(place), -(-size // 10**6), "MB of data", limit)


def check_search(place: str, languages: Sequence[str]) -> None:
    """:param languages: That of each word."""
    words, count = len(languages), len(set(languages))
    what = f"words × languages to search across meanings ({words:,} × {count:,})"
    check_limit(place, words * count, what, MAX_SEARCH)


def check_counts(
    place: str, words: Iterable[tuple[str, str]], noun: str = "words", is_dictionary: bool = False
) -> None:
    """:param words: The language and the concept of each."""
    cells = Counter(word for word in words if all(word))
    concepts: Counter[str] = Counter()
    for (_, concept), size in cells.items():
        concepts[concept] += size
    for concept, size in concepts.most_common(1):
        check_limit(place, size, f"{noun} for the concept {concept!r}", MAX_WORDS_IN_CONCEPT)
    for (language, concept), size in cells.most_common(1) if noun == "words" else ():
        limit = MAX_ENTRIES_WITH_GLOSS if is_dictionary else MAX_SYNONYMS
        check_limit(place, size, f"words of {language} for the concept {concept!r}", limit)
    check_limit(place, len({language for language, _ in cells}), "languages", MAX_LANGUAGES)
    pairs = sum(size * (size - 1) // 2 for size in concepts.values())
    check_limit(place, pairs, f"pairs of {noun} to compare", MAX_PAIRS)
