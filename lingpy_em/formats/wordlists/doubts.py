"""Whether a reading of a table is believable. No doubt is raised of what the user has said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from lingpy_em.data.lexicon import Cause, Lexicon
from lingpy_em.data.table import UNNAMED, Table
from lingpy_em.data.word import Word
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.glosses import GLOSSING_LANGUAGES, are_glosses, is_basic_gloss
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.tables.cells import cell, most, written_forms
from lingpy_em.formats.wordlists.grid import SETS, Grid, describes
from lingpy_em.formats.wordlists.grid_sets import codes_length, look_like_sets
from lingpy_em.formats.wordlists.options import TRANSPOSED, WIDE, Reading, as_typed
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.phonetics.sounds import IPA_LETTER, pronounce, segment_ipa
from lingpy_em.support.errors import InputError, Misreading, some

#: The headers that stand above the concepts, or in the corner of a table.
CORNERS = (*headers.CONCEPT, "ENGLISH", "WORD", "ITEM")

#: Fewer words of a language show nothing.
_FEWEST_WORDS = 5


def check_header(grid: Grid, reading: Reading) -> None:
    """Raises what is wrong with the names across the top of a grid."""
    table, names = grid.header.table, [group.name for group in grid.groups]
    place = f"{table.name}, row {table.header_number}"
    for row, cells in enumerate(table.rows):
        if names[2:] and set(names) <= set(map(str.strip, cells)):
            raise InputError(
                f"{table.place(row)}: the header stands here again, in another order; move the "
                "words below it into the columns of the first header"
            )
    if reading.header_row is None and table.rows:
        if _holds_words(grid, names):
            raise no_header(table, names)
        if not any(grid.header.lower) and _holds_names(grid):
            raise Misreading(
                f"{table.place(0)}: this row seems to be the header, not the one above it",
                {"header_row": table.row_numbers[0]},
                otherwise=f"if it holds words, add --header-row {table.header_number}",
            )
    if unheaded := _unheaded(grid):
        columns = ",".join(map(table.letter, unheaded))
        raise Misreading(
            f"{place}: there is text but no header in column {columns}",
            {"exclude_column": [columns]},
            otherwise=f"if that is a {grid.group_kind}, write its name above it",
        )
    if len(names) < (1 if grid.transposed else 2):
        raise Misreading(f"{place}: a wide table needs a column of concepts, and two languages")
    twice = [name for name, n in Counter(map(str.casefold, names)).items() if n > 1]
    if twice and not grid.transposed:
        name = next(x for x in names if x.casefold() == twice[0])
        below = f"{table.header_number}-{table.row_numbers[0]}" if table.rows else ""
        raise Misreading(
            f"{place}: two columns are named {name!r}; rename one; "
            f"if the header has two rows, add --header-row {below}"
        )
    _check_sets(grid)


def _unheaded(grid: Grid) -> list[int]:
    """Where the user has named the groups, the other columns may hold anything."""
    columns = [x for group in grid.groups for x in group.beside.items()]
    columns += [] if grid.group_kind in grid.named.values() else grid.shared.items()
    return sorted(
        at
        for name, at in columns
        if name.startswith(UNNAMED) and at > grid.keys[0] and at not in grid.named
        if not most(grid.header.cells(at), is_code)
    )


def _check_sets(grid: Grid) -> None:
    """Of those beside the words whose header does not say that they are sets."""
    header = grid.header
    taken = [group.beside[SETS] for group in grid.groups if SETS in group.beside]
    said = any(
        at in grid.named or "cog" in (header.upper[at] + header.lower[at]).lower() for at in taken
    )
    lines = [[cell(row, at) for at in taken] for row in header.table.rows]
    if taken and not said and not look_like_sets(lines, grid.transposed):
        columns = ",".join(map(header.table.letter, taken))
        cells = list(dict.fromkeys(text for at in taken for text in header.cells(at)))
        raise Misreading(
            f"{header.table.name}: the codes in column {columns} ({some(cells[:3])}) do not look "
            "like the ids of cognate sets",
            {"exclude_column": [columns]},
            otherwise="if they are sets or loans, name them by --set-column or --loan-column",
        )


def no_header(table: Table, cells: Sequence[str]) -> Misreading:
    number = table.header_number
    return Misreading(
        f"{table.name}, row {number}: {some(list(cells), 4)} seem to be words of the list, so the "
        "table has no header",
        advice="add a first row that names the columns, such as CONCEPT, DOCULECT and IPA; "
        f"if row {number} is the header, add --header-row {number}",
    )


def repeats_its_header(table: Table) -> bool:
    """A language's or a concept's name stands in its column again and again."""
    columns = range(len(table.header))
    return sum(any(row[at] == table.header[at] for row in table.rows) for at in columns) > 1


def _holds_words(grid: Grid, names: list[str]) -> bool:
    corner = grid.header.label(grid.keys[0])
    if headers.is_among(corner, CORNERS, headers.LANGUAGE) or not corner:
        return False
    if repeats_its_header(grid.header.table) or most(names, IPA_LETTER.search, 0.3):
        return True
    # The names of languages have capitals, though their codes have none.
    plain = all(name.islower() for name in names) and not all(len(name) < 4 for name in names)
    return not grid.transposed and (is_basic_gloss(corner) or (plain and not are_glosses(names)))


def _holds_names(grid: Grid) -> bool:
    """Whether the first row under the header has names, where the others have words."""
    first, *others = (
        [cell(row, x.words) for x in grid.groups] for row in grid.header.table.rows[:20]
    )
    if grid.transposed:
        return are_glosses(first) and not are_glosses([x.name for x in grid.groups])
    if describes(cell(grid.header.table.rows[0], grid.keys[0]), list(filter(None, first))):
        return False
    words = [text for row in others for text in row if text]
    return all(text[:1].isupper() for text in first) and most(words, str.islower, 0.8)


def doubt_of(lexicon: Lexicon, reading: Reading, grid: Grid | None) -> Misreading | None:
    doubts = _swapped, _forms_as_concepts, _no_words, _lost_rows
    return next((found for test in doubts for found in test(lexicon, reading, grid)), None)


def orientation(lexicon: Lexicon, by_words: bool = True) -> int:
    """1 if its languages and concepts look like what they are; -1 if like each other; or else 0."""
    words = [word for word in lexicon.words if word.usable]
    by_names = are_glosses({w.concept for w in words}) - are_glosses({w.language for w in words})
    if by_names or not by_words:
        return by_names
    concept, language = _likeness(words, "concept"), _likeness(words, "language")
    return (concept > max(0.2, 2 * language)) - (language > max(0.2, 2 * concept))


def _swapped(lexicon: Lexicon, reading: Reading, grid: Grid | None) -> Iterator[Misreading]:
    if reading.language_column or reading.concept_column:
        return
    found = orientation(lexicon, by_words=grid is not None)  # headers outweigh the words
    if grid and not found:  # a corner may name either the rows or the columns, so it counts last
        others = headers.CONCEPT if grid.transposed else headers.LANGUAGE
        found = -headers.is_among(grid.header.label(grid.keys[0]), others)
    if found < 0:
        problem = (
            f"{lexicon.table.name}: languages and concepts seem to be swapped, since the "
            f"languages would be {some(lexicon.languages.names, 3)}"
        )
        if grid:
            settled = as_typed(
                {f"{grid.row_kind}_column": grid.header.table.reference(grid.keys[0])}
            )
            remedy: dict = {"layout": WIDE if grid.transposed else TRANSPOSED}
        else:
            at = lexicon.columns.language, lexicon.columns.concept
            language, concept = map(lexicon.table.reference, at)
            settled = as_typed({"language_column": language})
            remedy = {"language_column": [concept], "concept_column": [language]}
        yield Misreading(problem, remedy, otherwise=f"if they are not, add {settled}")


def _likeness(words: Sequence[Word], of: str) -> float:
    """Among the words of one language or concept: the share of pairs that might be cognate.

    Those begin with two consonants of the same classes (Turchin, Peiros & Gell-Mann 2010).
    """
    groups: dict[str, Counter] = defaultdict(Counter)
    for word in words:
        groups[getattr(word, of)][_opening(word.sounds)] += 1
    alike = sum(n * (n - 1) for found in groups.values() for key, n in found.items() if key[1:])
    pairs = sum(found.total() * (found.total() - 1) for found in groups.values())
    return alike / pairs if pairs > 2 * _FEWEST_WORDS**2 else 0


def _opening(sounds: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(_consonant_class, sounds)))[:2]


def _resembles(
    words: Iterable[tuple[str, Sequence[str]]], others: Iterable[Word], share: float
) -> bool:
    """Whether this share of the words, each with its concept, might be cognate with another."""
    known = {(word.concept, _opening(word.sounds)) for word in others}
    keys = [(concept, _opening(sounds)) for concept, sounds in words]
    return most(keys, lambda key: key[1][1:] and key in known, share)


@cache
def _consonant_class(sound: str) -> str:
    return sound_classes(sound).dolgopolsky.strip("V")


def _forms_as_concepts(
    lexicon: Lexicon, reading: Reading, grid: Grid | None
) -> Iterator[Misreading]:
    """Or as languages, in a transposed table."""
    if not grid or grid.keys[0] in grid.named:
        return
    table, names = grid.header.table, grid.header.cells(grid.keys[0])
    label = grid.header.label(grid.keys[0])
    if headers.is_among(label, headers.LANGUAGE, headers.CONCEPT, GLOSSING_LANGUAGES):
        seem_words = False
    elif grid.transposed:
        seem_words = most(names, lambda name: name.islower() and name.isalpha() and name[3:], 0.7)
    else:
        spoken = [(name, pronounce(segment_ipa(name[:50])).sounds) for name in names[:200]]
        seem_words = _resembles(spoken, lexicon.words, 0.4) and not are_glosses(names)
    if seem_words or most(names, IPA_LETTER.search, 0.5 if grid.transposed else 0.2):
        yield Misreading(
            f"{table.name}: the column {table.title(grid.keys[0])} seems to hold words, not "
            f"{grid.row_kind}s",
            advice=f"name the column of {grid.row_kind}s, by --{grid.row_kind}-column",
        )


def _no_words(lexicon: Lexicon, reading: Reading, grid: Grid | None) -> Iterator[Misreading]:
    """Of a "language" of codes, glosses or letters of another script."""
    is_wide = grid is not None and not grid.transposed
    if reading.ipa or (is_wide and reading.language_column):
        return
    forms, rows = written_forms(lexicon), defaultdict(list)
    for row, word in enumerate(lexicon.words):
        if word.segments and lexicon.transcriptions[row] and type(word) is Word:
            rows[word.language].append(row)
    own = {name: [forms[row] for row in found] for name, found in rows.items()}
    words = {name: [lexicon.words[row] for row in found] for name, found in rows.items()}
    # A glossing language is one only beside others, to which it seems unrelated.
    others = [w for name in words if name.casefold() not in GLOSSING_LANGUAGES for w in words[name]]

    def may_gloss(name: str) -> bool:
        if not (is_wide and others and lexicon.in_ipa and name.casefold() in GLOSSING_LANGUAGES):
            return False
        return not _resembles(((w.concept, w.sounds) for w in words[name]), others, 0.15)

    kinds = {
        name: _kind(name, own[name], words[name], may_gloss(name))
        for name in rows
        if len(rows[name]) >= _FEWEST_WORDS
    }
    if not (odd := [name for name, kind in kinds.items() if kind]):
        return
    kind = kinds[odd[0]]
    odd = [name for name in odd if kinds[name] == kind]
    start = f"{lexicon.table.name}: the words of {some(odd, 5)} seem to be {kind}"
    problem = f"{start} ({some(list(dict.fromkeys(own[odd[0]]))[:3])})"
    otherwise = "if they are words, add --ipa, or --profile for a spelling"
    if kind == _NUMBERED:
        advice = "move them to a column of their own beside the words; if they are tones, add --ipa"
        yield Misreading(problem, advice=advice)
    elif len(odd) == len(rows):
        yield Misreading(problem, advice=f"name the column of words, by --form-column; {otherwise}")
    elif grid and is_wide:
        starts = {group.name: grid.header.table.reference(group.start) for group in grid.groups}
        columns = [starts.get(name, name) for name in odd]
        option = "set_column" if kind == _SET_CODES and len(odd) == 1 else "exclude_column"
        yield Misreading(problem, {option: columns}, otherwise=otherwise)
    else:
        excluded = lexicon.languages.several(reading.exclude_language, lexicon.table.name)
        yield Misreading(problem, {"exclude_language": excluded + odd}, otherwise=otherwise)


_SET_CODES, _NUMBERED = "codes of cognate sets", "followed by numbers"


def _kind(name: str, forms: list[str], words: list[Word], may_gloss: bool) -> str:
    if codes_length(forms) > 2:
        return _SET_CODES
    if most(forms, re.compile(r"[^\W\d]\s+\(?\d+\)?$").search, 0.3):
        return _NUMBERED
    if most(forms, is_code, 0.4) or len(set(forms)) <= len({w.concept for w in words}) / 4:
        return "codes or numbers"
    if most(words, lambda word: any(features(sound) is None for sound in word.sounds)):
        return "in another script than IPA"
    is_plain = not any(map(IPA_LETTER.search, forms))
    if is_plain and are_glosses(forms) and name.casefold() != "english":
        return "glosses"
    return "glosses" * (is_plain and may_gloss)


def _lost_rows(lexicon: Lexicon, reading: Reading, grid: Grid | None) -> Iterator[Misreading]:
    words, left_out = lexicon.words, lexicon.left_out()
    kept = Counter(word.language for word in words if word.usable)
    forms = written_forms(lexicon) if left_out else []
    causes = Cause.NO_CONCEPT, Cause.NO_LANGUAGE, Cause.NO_SOUND
    for cause in causes:
        lost = Counter(words[row].language for row in left_out.get(cause, ()))
        for name, number in lost.most_common():
            left = kept[name] if name else kept.total()
            if number >= left and number >= _FEWEST_WORDS:
                rows = (row for row in left_out[cause] if words[row].language == name)
                problem = (
                    f"{lexicon.table.name}: {number:,} of the {number + left:,} words"
                    f"{f' of {name}' * bool(name)} have {cause.value} "
                    f"(rows {some(lexicon.table.numbers_of(rows), 3)})"
                )
                if cause == Cause.NO_SOUND:
                    excluded = lexicon.languages.several(reading.exclude_language, "")
                    yield Misreading(problem, {"exclude_language": [*excluded, name]})
                elif most(left_out[cause], lambda row: re.match(r"[\[/]", forms[row])):
                    advice = "if they are the IPA of the rows above, put them in those words' place"
                    yield Misreading(problem, advice=advice)
                else:
                    otherwise = "or fill them in, if an empty cell does not mean the one above"
                    yield Misreading(problem, {"fill_down": True}, otherwise=otherwise)
